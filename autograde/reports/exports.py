"""Grades as JSON, as a spreadsheet, or as the file that an LMS imports."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from autograde.course import Course
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.model.marks import Result
from autograde.model.names import Flag, Status
from autograde.model.spreadsheets import inert
from autograde.records import assignment, gradebook, grades, pages
from autograde.records.grades import TOTAL, Grade
from autograde.reports import lms_tables
from autograde.reports.causes import for_staff

HEADINGS = ["student", "name", "status", "score", "max_score", "late_percent", "flags"]
DRAFTS = 'a draft; under [drafts] in course.toml, set the level to "count" or "missing"'


@dataclass(frozen=True)
class Export:
    text: str
    notes: list[str]  # what the instructor should know of it


def export(
    course: Course, level: str, form: str, column: str, zeros: bool, points: float | None
) -> Export:
    _check_points(points, form)
    if level == TOTAL:
        maxima = grades.counted(course)
        given = grades.totals(course, maxima, zeros, column)
        notes = [f"The total counts {', '.join(maxima)}."]
    else:
        maxima = assignment.maxima(course, level)
        results = grades.marked(course, level)
        given = grades.of(course, level, results, zeros, column)
        notes = list(_stale_pages(course, level, results))
    notes += _earlier_version(course, list(maxima) if level == TOTAL else [level])
    notes = [*_remarks(given), *notes]
    if form == "json":
        return Export(json.dumps(list(map(_entry, given)), indent=1) + "\n", notes)
    if form == "csv":
        text = _csv([[*HEADINGS, *maxima], *map(_row, given)])
        return Export(text, [*_unknown(given, "have an empty grade"), *notes])
    table = lms_tables.table(course, level, form, given, sum(maxima.values()), column, points)
    text = _csv(table.rows, csv.QUOTE_ALL if form == "blackboard" else csv.QUOTE_MINIMAL)
    return Export(text, [*table.notes, *_unknown(given, "are left out"), *notes])


def _check_points(points: float | None, form: str) -> None:
    if points is None:
        return
    if not 0 < points < 1e9:
        raise CourseError(f"--points is {points:g}. Give a positive number.")
    if form not in lms_tables.KEYS:
        raise CourseError("--points is for an LMS's column. Add --format with your LMS's name.")


def _entry(grade: Grade) -> dict[str, Any]:
    entry = {
        "student": grade.student.id,
        "name": grade.student.name,
        "status": grade.status,
        "flags": grade.flags,
        "score": grade.score,
        "max_score": grade.max_score,
        "late_percent": grade.lateness.percent,
        "pending": grade.pending,
        "exercises": {name: vars(part) for name, part in grade.parts.items()},
    }
    return entry | {"excused": grade.excused_from} if grade.excused_from else entry


def _row(grade: Grade) -> list[Any]:
    who = [grade.student.id, grade.student.name]
    overall = [_standing(grade), grade.final, grade.max_score, grade.lateness.percent]
    parts = [Status.EXCUSED if n in grade.excused_from else p.final for n, p in grade.parts.items()]
    return [*who, *overall, " ".join(grade.flags), *parts]


def _standing(grade: Grade) -> str:
    return "pending" if grade.status == Status.GRADED and grade.pending else grade.status


def _csv(rows: list[list[Any]], quoting: Any = csv.QUOTE_MINIMAL) -> str:
    cells = ([f"{c:.10g}" if isinstance(c, float) else inert(c) for c in row] for row in rows)
    csv.writer(text := io.StringIO(), quoting=quoting).writerows(cells)
    return text.getvalue()


def _unknown(given: list[Grade], fate: str) -> Iterator[str]:
    """How many have no grade to give, and then who, by cause."""
    unknown = [grade for grade in given if grade.final is None]
    if counts := Counter(map(_standing, unknown)):
        standings = ", ".join(f"{count} {standing}" for standing, count in sorted(counts.items()))
        yield f"{len(unknown)} of {len(given)} students {fate}: {standings}."
    by_reason: dict[str, list[Grade]] = {}
    for grade in unknown:
        for reason in _reasons(grade):
            by_reason.setdefault(reason, []).append(grade)
    for reason, theirs in sorted(by_reason.items()):
        yield f"  {reason}: {lms_tables.named(theirs)}"


def _reasons(grade: Grade) -> list[str]:
    if grade.status == Status.UNREADABLE and Flag.NOT_MARKED in grade.flags:
        return ["unreadable (the grader failed; run `grade` again)"]
    if grade.status == Status.MISSING and Flag.UNPLACED in grade.flags:
        return ["missing (a file that `collect` could not place may be theirs)"]
    if grade.status != Status.GRADED:
        return [grade.status]
    reasons = list(map(for_staff, grade.causes))
    if grade.undecided_draft:
        reasons.append(DRAFTS)
    return [f"pending ({reason})" for reason in reasons]


def _remarks(given: list[Grade]) -> Iterator[str]:
    graded = [grade for grade in given if grade.status == Status.GRADED]
    if unsure := [grade.student.id for grade in graded if Flag.LATE_NO_TIME in grade.flags]:
        yield f"Late, but with no time for your policy to go by: {', '.join(unsure)}."
    if unjudged := sum(grade.lateness.unjudged for grade in graded):
        yield f"Taken as on time, for lack of a due date or a time of hand-in: {unjudged} students."
    if scaled := [grade for grade in graded if grade.excused_from]:
        yield f"Excused from a level, so the others are scaled up: {lms_tables.named(scaled)}."


def _earlier_version(course: Course, levels: list[str]) -> Iterator[str]:
    for level in levels:
        if gradebook.marked_by_earlier_version(course, level):
            yield f"An earlier dtcourse marked {level}. `{command('grade', level)}` marks it anew."


def _stale_pages(course: Course, level: str, results: list[Result]) -> Iterator[str]:
    if pages.written(course, level) and (stale := pages.stale(course, level, results)):
        yield (
            f"The feedback of {len(stale)} students is stale. "
            f"Run `{command('feedback', level)}` before you return it."
        )
