"""The gradebook and the ID decisions of format 1."""

import json
import re
from sqlite3 import Connection, Row
from typing import Any

from autograde.course import Course
from autograde.model.names import Cause
from autograde.records import assignment, database, gradebook, hand_marks, id_decisions, returned
from autograde.records.assignment import Item
from autograde.records.id_decisions import IdDecision
from autograde.records.submissions import submissions
from dtlesson.ids import plain_id


def gradebook_is_outdated(course: Course) -> bool:
    if not course.gradebook.exists():
        return False
    with database.transaction(course) as db:
        columns = [row["name"] for row in db.execute("PRAGMA table_info(dtcourse_result)")]
    return "recheck" in columns


def id_decisions_are_outdated(course: Course) -> bool:
    """Format 1 kept them as a JSON object. Now they are a list."""
    path = id_decisions.path(course)
    return path.exists() and bool(re.fullmatch(rb"(?s)\{.*\n\}\s*", path.read_bytes()))


def migrate_gradebook(course: Course) -> None:
    levels = {level: assignment.items(course, level) for level in assignment.in_gradebook(course)}
    with database.transaction(course, writing=True) as db:
        rows = db.execute("SELECT * FROM dtcourse_result").fetchall()
        db.execute("DROP TABLE dtcourse_result")
        database.make_our_tables(db)
        for row in rows:
            kept = [row[column] for column in ("level", "student", "stamp", "digest", "key")]
            result = _typed(json.loads(row["result"]))
            new = [*kept, "0.1.0", row["setup"], gradebook.as_json(result)]
            db.execute("INSERT INTO dtcourse_result VALUES (?,?,?,?,?,?,?,?)", new)
        for level, items in levels.items():
            results = {row["student"]: row for row in rows if row["level"] == level}
            _tie_marks_to_answers(db, course, level, items, results)
            _take_in_sheet_rows(db, course, level)
    for level in levels:
        _note_returned(course, level)


def _note_returned(course: Course, level: str) -> None:
    """Format 1 did not note which marks were given out. Those with a feedback page were."""
    results = [stored.result for stored in gradebook.stored(course, level).values()]
    answered = [r for r in results if course.folder("feedback", r.student, level).is_dir()]
    returned.note(course, level, answered)


def _typed(result: dict[str, Any]) -> dict[str, Any]:
    """Format 1 knew that a mark was pending, and not why."""
    for mark in result["marks"].values():
        if mark.pop("pending"):
            mark["awaits"] = {"cause": Cause.WHICH_PAPER}
        elif mark["score"] is None:
            mark["awaits"] = {"cause": Cause.TO_MARK}
        elif mark["score"] < mark["max_score"] and not (mark["message"] or mark["parts"]):
            mark["message"] = f"The test gave {mark['score']:g}."
    result["flags"].pop("numpy-result", None)
    typed = plain_id(result["typed_id"])
    return result | {"decidable_ids": [typed] if typed else []}


def _tie_marks_to_answers(
    db: Connection, course: Course, level: str, items: dict[str, Item], results: dict[str, Row]
) -> None:
    handed_in = submissions(course, level)
    for student, own in gradebook.entered(db, level).items():
        if student not in results and course.folder("autograded", student, level).exists():
            continue  # stock nbgrader marked it, and `grade` will see what it showed
        unmarked = hand_marks.EARLIER_WORK if student in handed_in else hand_marks.NOTHING
        for name, item in items.items():
            grade = own.grades.get(item.cell_id)
            if grade and grade["manual_score"] is not None:
                about = _about(results[student], name, grade) if student in results else unmarked
                history = hand_marks.with_latest({}, about, grade["manual_score"])
                hand_marks.save(db, student, item, history, about)


def _about(row: Row, exercise: str, grade: Row) -> str:
    if exercise in json.loads(row["recheck"]) and grade["needs_manual_grade"]:
        return hand_marks.EARLIER_WORK
    marks = json.loads(row["result"])["marks"]
    if exercise not in marks:
        return row["digest"]
    return hand_marks.about_answer(row["student"], exercise, marks[exercise]["answer"])


def _take_in_sheet_rows(db: Connection, course: Course, level: str) -> None:
    """Format 1 noted beside the sheets which rows had been read. A note counts if its mark did."""
    ledger = course.root / "marking" / level / ".read.json"
    if not ledger.exists():
        return
    saved = {about for (about,) in db.execute("SELECT about FROM dtcourse_mark")}
    rows = db.execute("SELECT * FROM dtcourse_result WHERE level = ?", [level]).fetchall()
    results = map(gradebook.Stored, rows)
    unmarked = {one.about(name) for one in results for name in one.result.marks} - saved
    for place, cells in json.loads(ledger.read_bytes()).items():
        sheet, _, ref = place.rpartition(" ")
        if ref.partition("/")[0] not in unmarked:
            row = [level, f"marking/{level}/{sheet}", ref, *cells]
            db.execute("INSERT INTO dtcourse_sheet_row VALUES (?, ?, ?, ?, ?)", row)


def migrate_id_decisions(course: Course) -> None:
    """Format 1 named no level. It asked only once, so take the first on which the ID was typed."""
    first: dict[tuple[str, str], str] = {}
    for level in assignment.in_gradebook(course):
        for student, stored in gradebook.stored(course, level).items():
            first.setdefault((student, plain_id(stored.result.typed_id)), level)
    decisions = [
        IdDecision(student, typed, accepted, first.get((student, typed), ""))
        for student, theirs in json.loads(id_decisions.path(course).read_bytes()).items()
        for typed, accepted in theirs.items()
    ]
    id_decisions.save(course, decisions)
