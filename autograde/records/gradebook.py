"""Reading the gradebook: what a level is worth, and where each student stands."""

import json
import sqlite3
from collections import Counter
from dataclasses import replace

import msgspec

from autograde.course import Course
from autograde.model.marks import Mark, Pending, Result, unmarked
from autograde.model.names import Cause, Status
from autograde.records import roster
from autograde.records.assignment import Item, items, released
from autograde.records.database import connect
from autograde.records.key import key_digest
from autograde.records.submissions import Submission, submissions

SUBMITTED = """JOIN submitted_notebook sn ON sn.id = row.notebook_id
JOIN submitted_assignment s ON s.id = sn.assignment_id
JOIN assignment a ON a.id = s.assignment_id WHERE a.name = ?"""


def marked_by_hand(course: Course, level: str) -> Counter[str]:
    """How many students have a mark given by hand, for each exercise."""
    exercises = items(course, level) if level in released(course) else {}
    names = {item.cell_id: name for name, item in exercises.items()}
    students = _by_student(course, level, "grade").values() if names else []
    rows = (row for theirs in students for row in theirs.values())
    return Counter(names[row["cell_id"]] for row in rows if row["manual_score"] is not None)


def stored(course: Course, level: str) -> dict[str, sqlite3.Row]:
    """What `grade` last wrote about each student."""
    with connect(course) as db:
        rows = db.execute("SELECT * FROM dtcourse_result WHERE level = ?", [level])
        return {row["student"]: row for row in rows}


def is_about(row: sqlite3.Row, submission: Submission, key: str) -> bool:
    """Whether the row was written for these files under this key. The stamp spares reading them."""
    same_files = row["stamp"] == submission.stamp or row["digest"] == submission.digest
    return row["key"] == key and same_files


def result_in(row: sqlite3.Row) -> Result:
    return msgspec.convert(json.loads(row["result"]), Result)


def results(course: Course, level: str) -> list[Result]:
    """Every student who has not dropped, with the marks given by hand taken in."""
    exercises, key = items(course, level), key_digest(course, level)
    handed_in, rows = submissions(course, level), stored(course, level)
    grades, comments = (_by_student(course, level, table) for table in ("grade", "comment"))
    total, found = sum(item.points for item in exercises.values()), []
    for student in (s.id for s in roster.everyone(course).values() if not s.dropped):
        row, submission, theirs = rows.get(student), handed_in.get(student), grades.get(student, {})
        if submission is None:
            result, row = Result(student, Status.MISSING), None
        elif row is None:  # stock nbgrader may have marked it
            by_stock = theirs and course.folder("autograded", student, level).exists()
            time = next(iter(theirs.values()))["timestamp"] if theirs else None
            result = Result(student, Status.GRADED if by_stock else Status.UNGRADED, timestamp=time)
        elif is_about(row, submission, key):
            result = result_in(row)
        else:
            result = Result(student, Status.UNGRADED)
        recheck = json.loads(row["recheck"]) if row else []
        said, marks = comments.get(student, {}), {}
        for name, item in exercises.items():
            marks[name] = _merged(result.marks.get(name), item, theirs, said, name in recheck)
        all_by_hand = result.status != Status.UNGRADED and {m.by_hand for m in marks.values()} == {
            True
        }
        if result.status == Status.GRADED or all_by_hand:
            result = replace(result, status=Status.GRADED, marks=marks)
        found.append(replace(result, max_score=total))
    return found


def _by_student(course: Course, level: str, table: str) -> dict[str, dict[str, sqlite3.Row]]:
    found: dict[str, dict] = {}
    query = f"SELECT s.student_id, s.timestamp, row.* FROM {table} row {SUBMITTED}"
    with connect(course) as db:
        for row in db.execute(query, [level]):
            found.setdefault(row["student_id"], {})[row["cell_id"]] = row
    return found


def _merged(mark: Mark | None, item: Item, grades: dict, comments: dict, recheck: bool) -> Mark:
    """Scores come from nbgrader's own columns, where formgrader writes too."""
    mark, grade = mark or unmarked(item.points), grades.get(item.cell_id)
    if grade is None:
        return replace(mark, score=None, awaits=Pending(Cause.TO_MARK))
    by_hand = grade["manual_score"] is not None
    score = grade["manual_score"] if by_hand else grade["auto_score"]
    pending = recheck and grade["needs_manual_grade"] if by_hand else score is None or mark.pending
    score = None if score is None else score + (grade["extra_credit"] or 0)
    row = comments.get(item.comment_cell_id)
    comment = row and row["manual_comment"] or ""
    awaits = (mark.awaits or Pending(Cause.TO_MARK)) if pending else None
    message = mark.message or ("" if mark.parts or mark.is_full else "Marked by nbgrader.")
    return replace(
        mark, score=score, awaits=awaits, by_hand=by_hand, comment=comment, message=message
    )
