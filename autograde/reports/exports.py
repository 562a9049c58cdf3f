"""Grades as JSON, as a spreadsheet, or as the file that an LMS imports."""

import csv
import io
import json
import re
from collections import Counter
from typing import Any

from autograde.course import Course, CourseError
from autograde.records import downloads, grades, roster
from autograde.records.roster import Student, folded

KEYS = {  # the headings that say whose row it is
    "canvas": ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"],
    "moodle": ["Full name", "ID number", "Username", "Email address"],
    "worksheet": ["Identifier", "Full name", "Email address", "Last modified (grade)"],
    "blackboard": ["Username", "Student ID"],
    "brightspace": ["OrgDefinedId", "Username"],
}


def export(course: Course, level: str, form: str, column: str, zeros: bool) -> list[str]:
    """The file's text, then what the instructor should know of it."""
    students = roster.everyone(course)
    maxima, given = grades.of(course, level, zeros)
    given = [{"student": g["student"], "name": students[g["student"]].name} | g for g in given]
    notes = [f"The total counts {', '.join(maxima)}."] if level == "total" else []
    if unsure := [grade["student"] for grade in given if "late-no-time" in grade["flags"]]:
        notes.append(f"Late, but with no time for your policy to go by: {', '.join(unsure)}.")
    if form == "json":
        return [json.dumps(given, indent=1) + "\n", *notes]
    if empty := Counter(_standing(grade) for grade in given if _final(grade) is None):
        reasons = ", ".join(f"{count} {standing}" for standing, count in sorted(empty.items()))
        notes.append(f"{empty.total()} of {len(given)} students have an empty grade: {reasons}.")
    if form == "csv":
        head = ["student", "name", "status", "score", "max_score", "late_percent", "flags"]
        return [_csv([[*head, *maxima], *map(_row, given)]), *notes]
    scores = [(students[grade["student"]], _final(grade)) for grade in given]
    rows, note = _for_lms(course, level, form, column, scores, sum(maxima.values()))
    return [_csv(rows, csv.QUOTE_ALL if form == "blackboard" else csv.QUOTE_MINIMAL), note, *notes]


def inert(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[-=+@].", cell, re.S) else cell


def _standing(grade: grades.Grade) -> str:
    return "pending" if grade["status"] == "graded" and grade["pending"] else grade["status"]


def _final(grade: grades.Grade) -> float | None:
    """A score, or None while it still waits for a person."""
    return None if grade["pending"] else grade["score"]


def _row(g: grades.Grade) -> list[Any]:
    overall = [_standing(g), _final(g), g["max_score"], g["late_percent"], " ".join(g["flags"])]
    return [g["student"], g["name"], *overall, *map(_final, g["exercises"].values())]


def _csv(rows: list[list[Any]], quoting: Any = csv.QUOTE_MINIMAL) -> str:
    cells = ([f"{c:.10g}" if isinstance(c, float) else inert(c) for c in row] for row in rows)
    csv.writer(text := io.StringIO(), quoting=quoting).writerows(cells)
    return text.getvalue()


def _for_lms(
    course: Course, level: str, lms: str, title: str, scores: list[tuple[Student, Any]], most: float
) -> tuple[list[list[Any]], str]:
    """The table, scaled to the LMS's own maximum where that is known, and a line about it."""
    download = downloads.load(course, level)
    heading, points = _column(course, level, lms, title or download.title, most)
    listed = {s.id: s.columns for s, _ in scores if "identifier" in s.columns and level != "total"}
    if sheet := (download.worksheet or listed) if lms == "moodle" else {}:
        lms, scores = "worksheet", [(s, score) for s, score in scores if s.id in sheet]
        heading, points = "Grade", next(iter(sheet.values())).get("maximumgrade", "")
    stated = re.fullmatch(r"[1-9]\d*([.,]\d+)?", points)
    out_of, keys = float(points.replace(",", ".") if stated else most), KEYS[lms]
    if lms == "brightspace":  # which wants no empty key
        keys = [k for k in keys if all(folded(k) in s.columns for s, _ in scores)] or ["Username"]
    table: list[list[Any]] = [[*keys, heading]]
    table += [["Points Possible", "", "", "", "", out_of]] if lms == "canvas" else []
    for student, score in scores:
        cells = _cells(student, lms) | sheet.get(student.id, {})
        grade = score and round(score * out_of / most, 2)
        table.append([*(cells.get(folded(key), "") for key in keys), grade])
    if lms == "brightspace":
        table = [[*row, "#" if n else "End-of-Line Indicator"] for n, row in enumerate(table)]
    return table, f"The grades are in the column {heading!r}, out of {out_of:g}."


def _column(course: Course, level: str, lms: str, title: str, most: float) -> tuple[str, str]:
    """The assignment's heading and points in the roster file, or else a new heading."""
    wanted = {folded(title)} if title else {folded(level), folded(f"level {level}")}
    columns = downloads.columns(course)
    ending = r" ?(\(\d+\)$|\[Total Pts.*|Points Grade.*)"
    found = [h for h in columns if {folded(h), folded(re.sub(ending, "", h))} & wanted]
    if len(found) > 1:
        raise CourseError(f"Several columns fit: {', '.join(found)}. Choose one with --column.")
    heading = found[0] if found else title or level
    if lms == "brightspace":
        return f"{re.sub(ending, '', heading)} Points Grade", columns.get(heading, "")
    is_new = lms == "blackboard" and "|" not in heading
    return f"{heading} [Total Pts: {most:g} Score]" if is_new else heading, columns.get(heading, "")


def _cells(student: Student, lms: str) -> dict[str, str]:
    """By folded heading. The course's ID stands in for one that the roster did not have."""
    key = {"moodle": "idnumber", "canvas": "sisuserid"}.get(lms, "username")
    cells = {"student": student.name, "fullname": student.name, "emailaddress": student.email}
    cells |= {} if lms == "canvas" and "canvasid" in student.columns else {key: student.id}
    cells |= {"username": login} if (login := student.columns.get("sisloginid")) else {}
    return cells | student.columns | {"id": student.columns.get("canvasid", student.id)}
