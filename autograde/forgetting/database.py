"""Taking a student out of a gradebook: the course's own, a backup, or one in a zip."""

import json
import sqlite3
from contextlib import closing
from sqlite3 import Connection

from autograde.forgetting.digests import rekeyed
from autograde.forgetting.subject import Subject
from autograde.records.database import tables

HEADER = b"SQLite format 3\0"
HAND_INS = """SELECT s.id, s.student_id, a.name FROM submitted_assignment s
JOIN assignment a ON a.id = s.assignment_id"""
LEVELS_OF_CELLS = """SELECT c.id, a.name FROM base_cell c JOIN notebook n ON n.id = c.notebook_id
JOIN assignment a ON a.id = n.assignment_id"""
ITS_NOTEBOOKS = "SELECT id FROM submitted_notebook WHERE assignment_id = ?"
JSON_COLUMNS = ("result", "opinions")
WORD_COLUMNS = ("comment", "manual_comment", "auto_comment", "sheet")
DIGEST_COLUMNS = ("about", "digest", "ref")


def cleaned_copy(subject: Subject, data: bytes) -> bytes:
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        db.deserialize(data)
        db.row_factory = sqlite3.Row
        if "submitted_assignment" not in tables(db):
            raise ValueError("it is a database, but not a gradebook")
        erase(subject, db)
        db.execute("VACUUM")  # or deleted rows linger in its free pages
        return db.serialize()


def erase(subject: Subject, db: Connection) -> None:
    _erase_from_nbgraders(subject, db)
    levels = dict(map(tuple, db.execute(LEVELS_OF_CELLS)))
    for table in ["comment", *(name for name in tables(db) if name.startswith("dtcourse_"))]:
        for found in db.execute(f"SELECT rowid AS place, * FROM {table}").fetchall():
            row = dict(found)
            place = row.pop("place")
            level = row.get("level") or levels.get(row.get("cell_id"), "")
            if subject.is_gone(row.get("student", ""), level) or subject.is_ref(row.get("ref", "")):
                db.execute(f"DELETE FROM {table} WHERE rowid = ?", [place])
            elif (new := _cleaned(subject, row)) != row:
                changes = ", ".join(f'"{column}" = ?' for column in new)
                change = f"UPDATE OR REPLACE {table} SET {changes} WHERE rowid = ?"
                db.execute(change, [*new.values(), place])


def _erase_from_nbgraders(subject: Subject, db: Connection) -> None:
    for hand_in, student, level in db.execute(HAND_INS).fetchall():
        if subject.is_gone(student, level):
            for table in ("grade", "comment"):
                db.execute(f"DELETE FROM {table} WHERE notebook_id IN ({ITS_NOTEBOOKS})", [hand_in])
            db.execute("DELETE FROM submitted_notebook WHERE assignment_id = ?", [hand_in])
            db.execute("DELETE FROM submitted_assignment WHERE id = ?", [hand_in])
    renaming = "UPDATE submitted_assignment SET student_id = ? WHERE student_id = ?"
    if db.execute(renaming, [subject.stand_in, subject.id]).rowcount:
        db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", [subject.stand_in])
    db.execute("DELETE FROM student WHERE id = ?", [subject.id])


def _cleaned(subject: Subject, row: dict) -> dict:
    new = dict(row)
    for column, text in row.items():
        if not (text and isinstance(text, str)):
            continue
        if column == "student":
            new[column] = subject.renamed(text)
        elif column in JSON_COLUMNS:
            new[column] = _cleaned_json(subject, text)
        elif column in WORD_COLUMNS:
            new[column] = subject.traces.scrubbed(text)
        elif column in DIGEST_COLUMNS:
            new[column] = rekeyed(subject, text)
    if "setup" in row and new != row:
        new["setup"] = ""  # it lists IDs; without it, `grade` marks this work once more
    return new


def _cleaned_json(subject: Subject, text: str) -> str:
    if not subject.traces.may_be_in(text):
        return text
    old = json.loads(text)
    new = subject.traces.scrubbed_json(old)
    if "marked_with" in new:
        new["marked_with"].sort()  # as a group's members are
    return text if new == old else json.dumps(new, ensure_ascii=False)
