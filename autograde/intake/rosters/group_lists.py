"""Read who is in which group: a plain list, Canvas's group set, or Moodle's grading worksheet."""

from pathlib import Path

from autograde.course import Course
from autograde.intake import tables
from autograde.intake.rosters import naming
from autograde.model.errors import CourseError
from autograde.model.wording import some
from autograde.records.groups import Listing

# Folded headings. Canvas's `group_id` is often empty, so the name comes first.
GROUPS = ["group", "groupname", "team", "teamname", "pair", "groupnumber", "groupno", "groupid"]
NO_GROUP = {"", "-", "n/a", "none", "default group"}  # the last is Moodle's


def read(course: Course, path: Path) -> Listing:
    table = tables.table(path, GROUPS, naming.HEADINGS)
    naming.require_students(path, table)
    students = naming.Class(course)
    spellings: dict[str, str] = {}
    listing: Listing = {}
    unknown = []
    for number, row in table.by_heading().items():
        where = f"{path}, row {number}"
        name = group_in(row)
        name = spellings.setdefault(name.casefold(), name)
        student = students.find(row, where)
        if student and name and listing.get(student.id) not in (None, "", name):
            raise CourseError(
                f"{where}: {student.id} is in both {listing[student.id]!r} and {name!r}. "
                "Leave them in one. Nothing was changed."
            )
        if student:
            listing[student.id] = name or listing.get(student.id, "")
        elif name and naming.called(row):
            unknown.append(f"{naming.called(row)!r} (row {number})")
    _check(path, listing, unknown)
    return listing


def group_in(row: dict[str, str]) -> str:
    name = " ".join(next((row[key] for key in GROUPS if key in row), "").split())
    return "" if name.casefold() in NO_GROUP else name


def _check(path: Path, listing: Listing, unknown: list[str]) -> None:
    if unknown:
        raise CourseError(
            f"{path}: no one student on the roster is {some(unknown)}. "
            "Give each row one student's ID, or add the students with `dtcourse roster FILE`. "
            "Nothing was changed."
        )
    if not listing:
        raise CourseError(f"{path} lists nobody who is on the roster. Check the file.")
    names = [name for name in listing.values() if name]
    if 1 < len(names) == len(set(names)) <= len(listing) / 2:  # as merged cells leave it
        raise CourseError(
            f"{path} names each group on one row only. Write its name on every member's row."
        )
