"""Writing marks into the gradebook, in bulk. Automatic marking never touches a manual column."""

import json
from sqlite3 import Connection

from autograde.course import Course, CourseError
from autograde.model.marks import NO_ANSWER, Result
from autograde.records import assignment, gradebook
from autograde.records.database import connect, upsert
from autograde.records.key import key_digest
from autograde.records.roster import Student
from autograde.records.submissions import Submission

# For a submitted notebook ?1 of notebook ?2: the rows that nbgrader would have made with it.
EMPTY_ROWS = [
    """INSERT OR IGNORE INTO grade (id, notebook_id, cell_id, needs_manual_grade)
    SELECT substr(?1, 1, 16) || substr(id, 1, 16), ?1, id, 1 FROM base_cell
    WHERE notebook_id = ?2 AND type != 'SolutionCell'""",
    """INSERT OR IGNORE INTO comment (id, notebook_id, cell_id)
    SELECT substr(?1, 1, 16) || substr(id, 1, 16), ?1, id FROM base_cell
    WHERE notebook_id = ?2 AND type != 'GradeCell'""",
]
ITS_ROW = "WHERE cell_id = ? AND notebook_id = ?"
Given = dict[tuple[str, str], tuple[float | None, str | None]]


class Ledger:
    """Enters the results of one run of `grade`."""

    def __init__(self, course: Course, level: str, students: dict[str, Student]) -> None:
        self.course, self.level, self.students = course, level, students
        self.items, self.key = assignment.items(course, level), key_digest(course, level)

    def enter(self, batch: list[tuple[Submission, Result, str]]) -> None:
        """Each entry ends in a note of the settings that it was marked under."""
        with connect(self.course, writing=True) as db:
            for submission, result, setup in batch:
                recheck = json.dumps(self._enter_marks(db, result))
                row = [self.level, result.student, submission.stamp, submission.digest, self.key]
                row += [setup, recheck, json.dumps(result, default=vars)]
                db.execute("INSERT OR REPLACE INTO dtcourse_result VALUES (?,?,?,?,?,?,?,?)", row)

    def _enter_marks(self, db: Connection, result: Result) -> list[str]:
        """Returns the exercises whose answer has changed since a person marked it."""
        query = "SELECT * FROM dtcourse_result WHERE level = ? AND student = ?"
        row = db.execute(query, [self.level, result.student]).fetchone()
        before = {n: m.answer for n, m in gradebook.result_in(row).marks.items()} if row else {}
        doubted, recheck = json.loads(row["recheck"]) if row else [], []
        student = self.students.get(result.student, Student(result.student))
        notebooks = _submission_rows(db, self.level, student, {"timestamp": result.timestamp})
        for name, item in self.items.items():
            mark, its = result.marks.get(name), [item.cell_id, notebooks[item.notebook_id]]
            grade = db.execute(f"SELECT * FROM grade {ITS_ROW}", its).fetchone()
            if grade["manual_score"] is None:
                needs_person = mark is None or mark.score is None or mark.pending
            else:
                changed = mark and row and before.get(name) != mark.answer
                needs_person = bool(changed or name in doubted and grade["needs_manual_grade"])
                recheck += [name] * needs_person
            change = f"UPDATE grade SET auto_score = ?, needs_manual_grade = ? {ITS_ROW}"
            db.execute(change, [mark and mark.score, needs_person, *its])
            said = "No response." if mark and mark.message == NO_ANSWER else None
            change = f"UPDATE comment SET auto_comment = ? {ITS_ROW}"
            db.execute(change, [said, item.comment_cell_id, its[1]])
        return recheck


def _submission_rows(db: Connection, level: str, student: Student, values: dict) -> dict[str, str]:
    """Make the rows that nbgrader expects of a submission. Returns its row for each notebook."""
    known = {"first_name": student.name, "last_name": "", "email": student.email or None}
    upsert(db, "student", {"id": student.id}, {}, known if student.name else {})
    (level_id,) = db.execute("SELECT id FROM assignment WHERE name = ?", [level]).fetchone()
    key = {"assignment_id": level_id, "student_id": student.id}
    submitted, rows = upsert(db, "submitted_assignment", key, values), {}
    query = "SELECT id FROM notebook WHERE assignment_id = ?"
    for (notebook,) in db.execute(query, [level_id]).fetchall():
        key = {"notebook_id": notebook, "assignment_id": submitted}
        rows[notebook] = upsert(db, "submitted_notebook", key, {}, {"flagged": False})
        for statement in EMPTY_ROWS:
            db.execute(statement, [rows[notebook], notebook])
    return rows


def set_marks(course: Course, level: str, given: Given) -> None:
    """Marks by hand, by student and exercise. No score clears one; no comment leaves it be."""
    items = assignment.items(course, level)
    with connect(course, writing=True) as db:
        for (student, name), (score, comment) in given.items():
            if name not in items:
                raise CourseError(f"{level} has no exercise {name!r}, only: {', '.join(items)}.")
            notebook = _submission_rows(db, level, Student(student), {})[items[name].notebook_id]
            db.execute(
                f"""UPDATE grade SET manual_score = ?,
                needs_manual_grade = ? IS NULL AND auto_score IS NULL {ITS_ROW}""",
                [score, score, items[name].cell_id, notebook],
            )
            change = f"UPDATE comment SET manual_comment = COALESCE(?, manual_comment) {ITS_ROW}"
            db.execute(change, [comment, items[name].comment_cell_id, notebook])
