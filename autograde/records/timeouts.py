"""The time limit that `grade --timeout` chose for a level, so that later runs mark alike."""

from autograde.course import Course
from autograde.records.database import connect


def last_chosen(course: Course, level: str, setting: float) -> float | None:
    """None once the `setting` that it replaced has been changed."""
    query = "SELECT seconds FROM dtcourse_timeout WHERE level = ? AND setting = ?"
    with connect(course) as db:
        row = db.execute(query, [level, setting]).fetchone()
    return row["seconds"] if row else None


def remember(course: Course, level: str, seconds: float, setting: float) -> None:
    change = "INSERT OR REPLACE INTO dtcourse_timeout VALUES (?, ?, ?)"
    with connect(course, writing=True) as db:
        db.execute(change, [level, seconds, setting])
