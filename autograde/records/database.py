"""nbgrader's `gradebook.db`, reached directly: importing nbgrader takes longer than most commands.

nbgrader makes its tables, at release. Ours lie in the same file, so that they change in one
transaction with nbgrader's, and come back in step with them from a backup.
"""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from sqlite3 import Connection

from autograde.course import Course
from autograde.model.errors import CourseError

OUR_TABLES = {
    # What `grade` found out about each submission, and all that it rests on.
    "dtcourse_result": """level TEXT, student TEXT, stamp TEXT, digest TEXT, key TEXT,
        version TEXT, setup TEXT, result TEXT, PRIMARY KEY (level, student)""",
    # Each mark that a person gave, with what it was about. The mirrored one is in nbgrader's row.
    # `opinions` is JSON: each marker's ticks and comment, from marking pages.
    "dtcourse_mark": """student TEXT, cell_id TEXT, about TEXT, score REAL, out_of REAL,
        mirrored INTEGER, set_by TEXT, opinions TEXT, PRIMARY KEY (student, cell_id, about)""",
    # Comments on exercises for which nbgrader has no box of their own.
    "dtcourse_comment": "student TEXT, cell_id TEXT, comment TEXT, PRIMARY KEY (student, cell_id)",
    # The comment that went with a mark, while that mark's answer is not the one handed in.
    "dtcourse_kept_comment": """student TEXT, cell_id TEXT, about TEXT, comment TEXT,
        PRIMARY KEY (student, cell_id, about)""",
    # What each row of each marking sheet held when it was last read.
    "dtcourse_sheet_row": """level TEXT, sheet TEXT, ref TEXT, mark TEXT, comment TEXT,
        PRIMARY KEY (level, sheet, ref)""",
    # The last `grade --timeout`, and the setting that it replaced.
    "dtcourse_timeout": "level TEXT PRIMARY KEY, seconds REAL, setting REAL",
}
REMEDIES = {
    "SQLITE_FULL": "Free some disk space, and try again.",
    "SQLITE_IOERR": "Check that the disk has room, and try again.",
    "SQLITE_BUSY": "Close the program that holds it, and try again.",
    "SQLITE_READONLY": "Check its permissions, and those of its folder.",
    "SQLITE_CANTOPEN": "Check its permissions, and those of its folder.",
}


@contextmanager
def transaction(course: Course, writing: bool = False) -> Iterator[Connection]:
    """It waits its turn if formgrader is writing. Reading a lost gradebook does not create one."""
    path = course.gradebook if writing or course.gradebook.exists() else ":memory:"
    try:
        with closing(sqlite3.connect(path, timeout=120, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield db
            db.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        kind = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        remedy = REMEDIES.get(kind, "Restore it from your backup.")
        raise CourseError(f"{course.gradebook} cannot be used: {error}. {remedy}") from error


@contextmanager
def connect(course: Course, writing: bool = False) -> Iterator[Connection]:
    """One transaction, in which our tables exist. Reading leaves the file as it was."""
    with transaction(course, writing) as db:
        make_our_tables(db, temporary=not writing)
        yield db


def tables(db: Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def make_our_tables(db: Connection, temporary: bool = False) -> None:
    kind = "TEMPORARY TABLE" if temporary else "TABLE"
    for name in sorted(OUR_TABLES.keys() - tables(db)):
        db.execute(f"CREATE {kind} {name} ({OUR_TABLES[name]})")


def upsert(db: Connection, table: str, key: dict, values: dict, new: dict | None = None) -> str:
    """Set `values` in the row with this key; if there is none, make it with `new` too. Its id."""
    # Without RETURNING, which the SQLite of RHEL 9 lacks.
    where = " AND ".join(f"{column} = ?" for column in key)
    found = db.execute(f"SELECT id FROM {table} WHERE {where}", list(key.values())).fetchone()
    if found is None:
        # Ids come from the key, so that the same work always gives the same gradebook.
        made = hashlib.sha256(ascii([table, key]).encode()).hexdigest()[:32]
        row = {"id": made} | key | (new or {}) | values
        slots = ", ".join("?" * len(row))
        db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({slots})", list(row.values()))
        return row["id"]
    if values:
        changes = ", ".join(f"{column} = ?" for column in values)
        db.execute(f"UPDATE {table} SET {changes} WHERE id = ?", [*values.values(), found["id"]])
    return found["id"]
