"""When a level is due, from `course.toml` and from the dates that nbgrader keeps."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from autograde.course import Course, refusing_bad_settings
from autograde.model.errors import CourseError
from autograde.model.settings import fault
from autograde.model.times import local
from autograde.records import roster
from autograde.records.database import connect
from autograde.records.section_dates import SectionDates

EXTENSIONS = """SELECT s.student_id, s.extension FROM submitted_assignment s
JOIN assignment a ON a.id = s.assignment_id WHERE a.name = ? AND s.extension IS NOT NULL"""
EPOCH = datetime(1970, 1, 1)  # in SQLite, SQLAlchemy keeps a length of time as a date after this


class Deadlines(Struct, frozen=True):
    """All on the course's clock."""

    due: datetime | None
    extended: dict[str, datetime | None]  # None for more time after a date that we do not know
    by_section: dict[str, datetime | None] = {}  # by student, if any section has a date
    moved: list[str] = []  # those who have the date of a section that they have left

    def of(self, students: Collection[str]) -> datetime | None:
        """A group has the latest date of any member. None if that is not known."""
        dates = [self.extended.get(s, self.by_section.get(s, self.due)) for s in students]
        return None if None in dates else max(filter(None, dates))


def stated(course: Course, level: str) -> datetime | None:
    """One of the level's dates in course.toml."""
    of_sections = course.settings.sections.get(level, {}).values()
    return course.settings.due.get(level) or next(iter(of_sections), None)


def load(course: Course, level: str) -> Deadlines:
    their_due, more_time = _in_gradebook(course, level)
    due = _agreed(course, f"due.{level}", course.settings.due.get(level), their_due)
    extended: dict[str, datetime | None] = dict(_extensions(course, level))
    dates = SectionDates(course, level, due)
    by_section = {student.id: dates.of(student) for student in dates.students}
    for student, length in more_time.items():
        own = by_section.get(student, due)
        theirs = own.astimezone(UTC) + length if own else None
        setting = f"extensions.{level} for {student}"
        extended[student] = _agreed(course, setting, extended.get(student), theirs)
    moved = [s.id for s in dates.students if dates.is_from_former_section(s)]
    return Deadlines(due, extended, by_section, [s for s in moved if s not in extended])


def _in_gradebook(course: Course, level: str) -> tuple[datetime | None, dict[str, timedelta]]:
    with connect(course) as db:
        row = db.execute("SELECT duedate FROM assignment WHERE name = ?", [level]).fetchone()
        granted = db.execute(EXTENSIONS, [level]).fetchall()
    due = datetime.fromisoformat(row[0]).replace(tzinfo=UTC) if row and row[0] else None
    return due, {student: datetime.fromisoformat(end) - EPOCH for student, end in granted}


def _agreed(
    course: Course, setting: str, ours: datetime | None, theirs: datetime | None
) -> datetime | None:
    """Whichever date is set. If both are, neither may silently win."""
    dates = [local(date, course.settings.clock) for date in (ours, theirs) if date]
    shown = [f"{date:%Y-%m-%d %H:%M %Z}" for date in dates]
    if len(set(shown)) > 1:
        raise CourseError(
            f"course.toml: {setting} is {shown[0]}, but formgrader's gradebook has {shown[1]}. "
            "Make them agree, or remove one."
        )
    return dates[0] if dates else None


def _extensions(course: Course, level: str) -> dict[str, datetime]:
    """IDs are checked only here, so that an unknown one does not stop `roster` from adding it."""
    dates = course.settings.extensions.get(level, {})
    students = roster.by_any_id(roster.everyone(course).values()) if dates else {}
    found = {}
    with refusing_bad_settings():
        for typed, date in dates.items():
            named = roster.lookup(students, typed)
            if len(named) != 1:
                raise fault(("extensions", level), typed, "a student's ID, in quotes")
            if named[0].id in found:
                raise fault(("extensions", level), typed, f"one date only for {named[0].id}")
            found[named[0].id] = local(date, course.settings.clock)
    return found
