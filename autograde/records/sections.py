"""Who is in which section of the class, by the roster.

Canvas lists a student's sections in one cell, as `A and B` or `A, B, and C`, and a section's own
name may hold a comma or an `and`. So a cell is never cut up for good: a student is in a section if
its name stands in their cell between two such separators.
"""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache

from autograde.course import Course
from autograde.model import windows
from autograde.model.errors import CourseError
from autograde.model.wording import some
from autograde.records import roster
from autograde.records.roster import Stay, Student

SEPARATOR = re.compile(r"\s*[,;|]\s*(?:and )?| and ")
MOST_LISTED = 20


@cache
def parts(cell: str) -> tuple[str, ...]:
    """Whatever its case and spacing."""
    return tuple(filter(None, SEPARATOR.split(" ".join(cell.casefold().split()))))


def holds(cell: str, section: str) -> bool:
    listed = parts(cell)
    wanted = parts(section)
    runs = (listed[start : start + len(wanted)] for start in range(len(listed)))
    return bool(wanted) and wanted in runs


def members(course: Course, section: str) -> set[str]:
    """The IDs of a section's students. A section that nobody is in is refused."""
    students = [student for student in roster.load(course) if not student.dropped]
    if found := {student.id for student in students if holds(student.section, section)}:
        return found
    raise CourseError(f"Nobody is in a section {section!r}. {choices(students)}")


def choices(students: Iterable[Student]) -> str:
    """A sentence that lists the sections, as the roster spells them."""
    cells = sorted({student.section for student in students} - {""})
    if not cells:
        return "The roster has no sections: give `dtcourse roster` a list with a column Section."
    return f"The roster has: {some(list(map(repr, cells)), MOST_LISTED)}."


def stays(old: Student, section: str) -> list[Stay]:
    """Their former sections, once a class list has put them in this one."""
    if not _has_left(old, section):
        return old.former_sections
    return [*old.former_sections, Stay(old.section, datetime.now(UTC).replace(microsecond=0))]


def _has_left(old: Student, section: str) -> bool:
    return bool(old.section) and set(parts(old.section)) != set(parts(section))


def moves(before: dict[str, Student], after: dict[str, Student]) -> list[str]:
    """A line about those who have changed section, if any have."""
    moved = [
        f"{student.id} ({before[student.id].section} → {student.section or 'none'})"
        for student in after.values()
        if student.id in before and _has_left(before[student.id], student.section)
    ]
    return [f"Changed section: {some(moved)}."] if moved else []


def described(student: Student) -> list[str]:
    """Their section and their former ones, for the list of students."""
    former = [
        f"was in {stay.section} until {stay.until:%Y-%m-%d}" for stay in student.former_sections
    ]
    return [f"section {student.section}", *former] if student.section else former


def in_file_name(section: str) -> str:
    """The same for each spelling that names the section."""
    words = re.findall(r"\w+", " ".join(parts(section)))
    return windows.storable("-".join(["section", *words])[:80])
