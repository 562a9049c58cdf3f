"""The table that an LMS imports. It has a row only where we know the grade.

An LMS may post an empty cell over the grade or the excusal that it holds.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from autograde.course import Course
from autograde.intake.rosters.columns import column as column_of
from autograde.model.errors import CourseError
from autograde.records import columns, downloads
from autograde.records.grades import TOTAL, Grade
from autograde.records.roster import Student, folded

KEYS = {  # the headings that say whose row it is
    "canvas": ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"],
    "moodle": ["Full name", "ID number", "Username", "Email address"],
    "blackboard": ["Username", "Student ID"],
    "brightspace": ["OrgDefinedId", "Username"],
}
WORKSHEET_KEYS = ["Identifier", "Full name", "Email address", "Last modified (grade)"]
# These put grades into the assignment of the same title, whatever its points are. Each is given
# with the column that tells that a roster came from it.
MATCH_BY_TITLE = {"canvas": "canvasid", "brightspace": "orgdefinedid"}
GRADES_FIRST = (
    "In Moodle, upload the grades first and the feedback zip after them: "
    "once it has the zip, Moodle skips those students' grades as outdated."
)
Cells = dict[str, str]  # by folded heading


@dataclass(frozen=True)
class Target:
    """The LMS's column that the grades go into."""

    heading: str
    out_of: float
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Table:
    rows: list[list[Any]]
    notes: list[str]


def table(
    course: Course,
    level: str,
    lms: str,
    given: list[Grade],
    most: float,
    column: str,
    points: float | None,
) -> Table:
    """Scaled from `most` to the LMS's own maximum, which `points` states if it is given."""
    students = [grade.student for grade in given]
    known = [grade for grade in given if grade.final is not None]
    if lms == "moodle" and (worksheet := _worksheet(course, level, students)):
        return _filled_worksheet(worksheet, known, most, points)
    target = _target(
        _of_lms(columns.find(course, level, column), lms), level, lms, students, most, points
    )
    senders = _canvas_senders(course) if lms == "canvas" else set()
    cells = {student.id: _cells(student, lms, senders) for student in students}
    filled = _filled(_keys(lms, students), cells, known, most, target)
    return Table(_framed(filled.rows, lms, target), filled.notes)


def named(given: list[Grade]) -> str:
    students = (grade.student for grade in given)
    return "; ".join(f"{s.name} ({s.id})" if s.name else s.id for s in students)


def _filled(
    keys: list[str], cells: dict[str, Cells], known: list[Grade], most: float, target: Target
) -> Table:
    rows: list[list[Any]] = [[*keys, target.heading]]
    wanted = list(map(folded, keys))
    for grade in known:
        scaled = round((grade.final or 0) * target.out_of / (most or 1), 2)
        who = [cells[grade.student.id].get(key, "") for key in wanted]
        rows.append([*who, min(scaled, target.out_of)])
    notes = [f"The grades are in the column {target.heading!r}, out of {target.out_of:g}."]
    if above := [grade for grade in known if round((grade.final or 0) - most, 4) > 0]:
        notes.append(f"Given the maximum; add their extra credit in the LMS: {named(above)}.")
    return Table(rows, [*notes, *target.notes])


def _framed(rows: list[list[Any]], lms: str, target: Target) -> list[list[Any]]:
    head, *body = rows
    if lms == "canvas":
        return [head, ["Points Possible", "", "", "", "", target.out_of], *body]
    if lms == "brightspace":
        return [[*head, "End-of-Line Indicator"], *([*row, "#"] for row in body)]
    return rows


def _worksheet(course: Course, level: str, students: list[Student]) -> dict[str, Cells]:
    """Moodle's rows for this assignment. A total has none: it goes in through the gradebook."""
    if level == TOTAL:
        return {}
    in_roster = {s.id: s.columns for s in students if "identifier" in s.columns}
    return downloads.load(course, level).worksheet or in_roster


def _filled_worksheet(
    worksheet: dict[str, Cells], known: list[Grade], most: float, points: float | None
) -> Table:
    listed = [grade for grade in known if grade.student.id in worksheet]
    rows = [worksheet[grade.student.id] for grade in listed] or list(worksheet.values())
    target = _worksheet_target(rows[0], points)
    cells = {g.student.id: _cells(g.student, "moodle") | worksheet[g.student.id] for g in listed}
    filled = _filled(WORKSHEET_KEYS, cells, listed, most, target)
    notes = [*filled.notes, GRADES_FIRST]
    if unlisted := [grade for grade in known if grade.student.id not in worksheet]:
        notes.append(f"Left out, because the worksheet does not list them: {named(unlisted)}.")
    return Table(filled.rows, notes)


def _worksheet_target(row: Cells, points: float | None) -> Target:
    """On a scale, the worksheet has the scale's labels in place of a maximum."""
    spelt = row.get("maximumgrade", "")
    if "scale" in row or any(map(str.isalpha, spelt)) or not (spelt or points):
        raise CourseError(
            "The worksheet has no maximum grade: the assignment is graded on a scale, and Moodle "
            "would skip numbers. Set its grade type to Point, then collect with a fresh worksheet."
        )
    return _stated("Grade", spelt, points)


def _of_lms(found: columns.Column, lms: str) -> columns.Column:
    """Rosters of several LMSs may each have brought a column of this title."""
    own = {h: points for h, points in found.fitting.items() if (c := column_of(h)) and c.lms == lms}
    return columns.Column(found.title, own or found.fitting)


def _target(
    column: columns.Column,
    level: str,
    lms: str,
    students: list[Student],
    most: float,
    points: float | None,
) -> Target:
    if heading := column.heading():
        target = _stated(heading, column.fitting[heading], points)
    elif points or lms == "blackboard":
        target = Target(column.title or level, points or most)
    elif lms in MATCH_BY_TITLE and (column.title or _came_from(lms, students)):
        raise _unknown_points(f"The roster has no column for {column.title or level}")
    else:  # no assignment has this title yet, and whoever imports it sees what it is out of
        target = Target(f"{column.title or level} (out of {most:g})", most)
    return Target(_spelt(target, lms), target.out_of, target.notes)


def _came_from(lms: str, students: list[Student]) -> bool:
    return any(MATCH_BY_TITLE[lms] in student.columns for student in students)


def _stated(heading: str, spelt: str, points: float | None) -> Target:
    """The instructor's word is newer than the LMS's file."""
    stated = _number(spelt)
    if not (out_of := points or stated):
        raise _unknown_points(f"The column {heading!r} has {spelt!r} for its points")
    if stated and stated != out_of:
        return Target(heading, out_of, [f"The LMS's file had that column out of {stated:g}."])
    return Target(heading, out_of)


def _unknown_points(cause: str) -> CourseError:
    return CourseError(
        f"{cause}, so its maximum in the LMS is not known. Export the LMS's gradebook again and "
        "give it to `dtcourse roster`; or add --points N, the assignment's points in the LMS. "
        "If it has another name there, add --column NAME."
    )


def _number(spelt: str) -> float | None:
    """`1,000.00` or `1.000,00`, by the LMS's locale. A bare `1.000` could be either: None."""
    digits = re.sub(r"[\s'’]", "", spelt)
    parts = re.fullmatch(r"(\d+(?:[.,]\d{3})*?)(?:[.,](\d+))?", digits)
    if not parts or re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*", digits):
        return None
    return float(f"{re.sub('[.,]', '', parts[1])}.{parts[2] or 0}")


def _spelt(target: Target, lms: str) -> str:
    if lms == "brightspace":
        return f"{columns.title_in(target.heading)} Points Grade"
    if lms == "blackboard" and "|" not in target.heading:
        return f"{target.heading} [Total Pts: {target.out_of:g} Score]"
    return target.heading


def _keys(lms: str, students: list[Student]) -> list[str]:
    if lms != "brightspace":
        return KEYS[lms]
    # Brightspace wants no empty key.
    filled = [key for key in KEYS[lms] if all(folded(key) in s.columns for s in students)]
    return filled or ["Username"]


def _canvas_senders(course: Course) -> set[str]:
    """Without a roster, a student's ID is the one in the name of their Canvas file."""

    def senders(download: downloads.Download) -> Iterator[str]:
        for student, reply in download.replies.items():
            if download.lms == "canvas" and re.findall(r"_(\d+)(?=_\d+_)", reply)[:1] == [student]:
                yield student

    return {s for level in course.levels for s in senders(downloads.load(course, level))}


def _cells(student: Student, lms: str, canvas_senders: set[str] | None = None) -> Cells:
    """The course's ID stands in for one that the roster did not have."""
    cells = {"student": student.name, "fullname": student.name, "emailaddress": student.email}
    login = student.columns.get("sisloginid") or student.columns.get("username", "")
    # Canvas matches ID first, so any number there but its own would name somebody else.
    sent_as = student.id if student.id in (canvas_senders or ()) else ""
    canvas_id = student.columns.get("canvasid", sent_as)
    cells["idnumber"] = student.id
    cells["sisuserid"] = "" if canvas_id else student.id
    cells["sisloginid"] = login
    cells["username"] = login or ("" if lms == "moodle" else student.id)
    return cells | student.columns | {"id": canvas_id}
