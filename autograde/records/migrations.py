"""Opening a course folder that an earlier release stored.

Each file is told by its own shape, so that one restored from an old backup is migrated again.
What is changed is first copied to `backups/`.
"""

import json
import re
import shutil
import tempfile
from pathlib import Path
from sqlite3 import Connection, Row
from typing import Any

from autograde.course import Course, write_whole
from autograde.model.names import Cause
from autograde.model.settings import FORMAT
from autograde.records import assignment, database, gradebook, hand_marks, id_decisions
from autograde.records.assignment import Item
from autograde.records.id_decisions import IdDecision
from autograde.records.submissions import submissions
from dtlesson.ids import plain_id

FORMAT_LINE = re.compile(rb"""^((?:\xef\xbb\xbf)?format\s*=\s*)["']?1\b["']?""", re.MULTILINE)
FEEDBACK_STEPS = re.compile(  # format 1's, which let mark schemes and tracebacks through
    rb'GetGrades",(\s+)(?="nbgrader.preprocessors.ClearHiddenTests",\s+"nbconvert)'
)
OLD_PACKAGE = b"autograde.build."  # which format 1's nbgrader_config.py names
MORE_STEPS = (
    rb'\g<0>"nbgrader.preprocessors.ClearMarkScheme",\1'
    rb'"autograde.publish.stock_feedback.ClearTracebacks",\1'
)


def migrate(course: Course) -> Path | None:
    """Gives the folder of the backup, if anything had to be changed."""
    if not _outdated(course):
        return None
    with course.lock():
        if not (outdated := _outdated(course)):
            return None
        settings = course.root / "course.toml"
        backup = _backed_up(course, [*outdated, settings])
        if course.gradebook in outdated:
            _migrate_gradebook(course)
        if id_decisions.path(course) in outdated:
            _migrate_id_decisions(course)
        if (config := course.root / "nbgrader_config.py") in outdated:
            steps = FEEDBACK_STEPS.sub(MORE_STEPS, config.read_bytes())
            write_whole(config, steps.replace(OLD_PACKAGE, b"autograde.publish."))
        if settings.exists():  # so that an earlier release stops, rather than misreads
            write_whole(settings, FORMAT_LINE.sub(rb"\g<1>%d" % FORMAT, settings.read_bytes()))
    return backup


def _outdated(course: Course) -> list[Path]:
    found = []
    if course.gradebook.exists():
        with database.transaction(course) as db:
            columns = [row["name"] for row in db.execute("PRAGMA table_info(dtcourse_result)")]
        if "recheck" in columns:
            found.append(course.gradebook)
    decisions = id_decisions.path(course)
    if decisions.exists() and re.fullmatch(rb"(?s)\{.*\n\}\s*", decisions.read_bytes()):
        found.append(decisions)
    config = course.root / "nbgrader_config.py"
    if config.exists() and OLD_PACKAGE in config.read_bytes():
        found.append(config)
    return found


def _backed_up(course: Course, paths: list[Path]) -> Path:
    (course.root / "backups").mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="format-1-", dir=course.root / "backups"))
    for path in filter(Path.exists, paths):
        shutil.copy2(path, folder)
    return folder


def _migrate_gradebook(course: Course) -> None:
    levels = {level: assignment.items(course, level) for level in assignment.in_gradebook(course)}
    with database.transaction(course, writing=True) as db:
        rows = db.execute("SELECT * FROM dtcourse_result").fetchall()
        db.execute("DROP TABLE dtcourse_result")
        database.make_our_tables(db)
        for row in rows:
            kept = [row[column] for column in ("level", "student", "stamp", "digest", "key")]
            new = [*kept, "0.1.0", row["setup"], json.dumps(_typed(json.loads(row["result"])))]
            db.execute("INSERT INTO dtcourse_result VALUES (?,?,?,?,?,?,?,?)", new)
        for level, items in levels.items():
            results = {row["student"]: row for row in rows if row["level"] == level}
            _tie_marks_to_answers(db, course, level, items, results)
            _take_in_sheet_rows(db, course, level)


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
                hand_marks.save(db, student, item, {about: grade["manual_score"]}, about)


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


def _migrate_id_decisions(course: Course) -> None:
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
