"""The formats of `dtcourse export`.

To add one, add a record to FORMATS at the end of this file. For a new LMS, also name it in
`autograde/model/lms.py`. The `--format` option reads FORMATS.
"""

import csv
import json
from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from autograde.course import Course
from autograde.intake.file_names import sender_in
from autograde.model.lms import POINTS_GRADE, Lms, title_in
from autograde.model.names import Status
from autograde.records import downloads
from autograde.records.grades import Grade, Part
from autograde.records.roster import Student
from autograde.reports.lms_tables import Cells, LmsFormat, Rows, Target, as_csv, login_of

CSV_HEADINGS = ["student", "name", "status", "score", "max_score", "late_percent", "flags"]


class Listing(Struct, frozen=True):
    """A format that lists every student, with a score for each exercise or level."""

    write: Callable[[list[Grade], list[str]], str]  # from the grades, and their parts' names
    omits_unknown_grades: bool  # if so, the instructor is told whose are empty


def status_in_words(grade: Grade) -> str:
    return "pending" if grade.status == Status.GRADED and grade.pending else grade.status


def _json(grades: list[Grade], parts: list[str]) -> str:
    return json.dumps([_json_entry(grade) for grade in grades], indent=1) + "\n"


def _json_part(part: Part) -> dict[str, Any]:
    return {key: value for key, value in asdict(part).items() if value or key != "comment"}


def _json_entry(grade: Grade) -> dict[str, Any]:
    entry: dict[str, Any] = {
        "student": grade.student.id,
        "name": grade.student.name,
        "status": grade.status,
        "flags": grade.flags,
        "score": grade.score,
        "max_score": grade.max_score,
        "late_percent": grade.lateness.percent,
        "pending": grade.pending,
        "exercises": {name: _json_part(part) for name, part in grade.parts.items()},
    }
    if grade.dropped:
        entry["dropped"] = grade.dropped
    if grade.group:
        entry["group"] = grade.group
    if grade.excused_from:
        entry["excused"] = grade.excused_from
    return entry


def _csv(grades: list[Grade], parts: list[str]) -> str:
    rows = [[*CSV_HEADINGS, *parts], *map(_csv_row, grades)]
    if any(grade.dropped for grade in grades):
        dropped = ["" if grade.pending else " ".join(grade.dropped) for grade in grades]
        rows = [[*row, cell] for row, cell in zip(rows, ["dropped", *dropped], strict=True)]
    return as_csv(rows)


def _csv_row(grade: Grade) -> list[Any]:
    who = [grade.student.id, grade.student.name]
    overall = [status_in_words(grade), grade.final, grade.max_score, grade.lateness.percent]
    parts = [
        Status.EXCUSED if name in grade.excused_from else part.final
        for name, part in grade.parts.items()
    ]
    return [*who, *overall, " ".join(grade.flags), *parts]


def _canvas_cells(course: Course, students: list[Student]) -> list[Cells]:
    """Canvas matches `ID` first, so any number there but its own would name somebody else."""
    all_on_roster = all("canvasid" in student.columns for student in students)
    known = {} if all_on_roster else _canvas_ids_from_downloads(course)
    rows = []
    for student in students:
        canvas_id = student.columns.get("canvasid", known.get(student.id, ""))
        defaults = {
            "student": student.name,
            "sisuserid": "" if canvas_id else student.id,
            "sisloginid": login_of(student),
        }
        rows.append(defaults | student.columns | {"id": canvas_id})
    return rows


def _canvas_ids_from_downloads(course: Course) -> dict[str, str]:
    """Without a roster, a student's ID in the course is the one in their Canvas file's name."""
    return {
        student: student
        for download in downloads.load_all(course).values()
        if download.lms == Lms.CANVAS
        for student, reply in download.replies.items()
        if student.isdigit() and sender_in(reply) == student
    }


def _canvas_frame(rows: Rows, target: Target) -> Rows:
    headings, *body = rows
    return [headings, ["Points Possible", "", "", "", "", target.out_of], *body]


def _moodle_cells(course: Course, students: list[Student]) -> list[Cells]:
    return [
        {
            "fullname": student.name,
            "idnumber": student.id,
            "username": login_of(student),
            "emailaddress": student.email,
            **student.columns,
        }
        for student in students
    ]


def _blackboard_heading(target: Target) -> str:
    exists = "|" in target.heading  # then the column's ID follows
    return target.heading if exists else f"{target.heading} [Total Pts: {target.out_of:g} Score]"


def _brightspace_heading(target: Target) -> str:
    return f"{title_in(target.heading)} {POINTS_GRADE}"


def _brightspace_frame(rows: Rows, target: Target) -> Rows:
    headings, *body = rows
    return [[*headings, "End-of-Line Indicator"], *([*row, "#"] for row in body)]


FORMATS: dict[str, Listing | LmsFormat] = {
    "json": Listing(_json, omits_unknown_grades=False),
    "csv": Listing(_csv, omits_unknown_grades=True),
    Lms.CANVAS: LmsFormat(
        Lms.CANVAS,
        id_columns=["Student", "ID", "SIS User ID", "SIS Login ID", "Section"],
        cells=_canvas_cells,
        frame=_canvas_frame,
        matches_by_title=True,
        roster_column="canvasid",
    ),
    Lms.MOODLE: LmsFormat(
        Lms.MOODLE,
        id_columns=["Full name", "ID number", "Username", "Email address"],
        cells=_moodle_cells,
        worksheet_id_columns=["Identifier", "Full name", "Email address", "Last modified (grade)"],
    ),
    Lms.BLACKBOARD: LmsFormat(
        Lms.BLACKBOARD,
        id_columns=["Username", "Student ID"],
        heading=_blackboard_heading,
        quoting=csv.QUOTE_ALL,
        heading_states_points=True,
    ),
    Lms.BRIGHTSPACE: LmsFormat(
        Lms.BRIGHTSPACE,
        id_columns=["OrgDefinedId", "Username"],
        heading=_brightspace_heading,
        frame=_brightspace_frame,
        refuses_empty_ids=True,
        matches_by_title=True,
        roster_column="orgdefinedid",
    ),
}
