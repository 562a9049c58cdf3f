"""Whom the instructor has excused from which level. The LMS's own excusals are on the roster."""

from collections.abc import Collection
from dataclasses import replace

from autograde.course import Course
from autograde.model.marks import Result
from autograde.model.names import Status
from autograde.records import columns, roster, stored

FILE = stored.ByLevel("excusals.json", list[str])


def load(course: Course, level: str) -> set[str]:
    return set(FILE.load(course, level))


def save(course: Course, level: str, students: Collection[str]) -> None:
    FILE.save(course, level, sorted(students))


def in_lms(course: Course, level: str) -> set[str]:
    """Less those of whom it is unclear, because several columns fit. An export asks about them."""
    students = [student for student in roster.load(course) if student.excused]
    headings = columns.excusing(course, level).fitting.keys() if students else set[str]()
    return {student.id for student in students if headings and headings <= set(student.excused)}


def not_missing(course: Course, level: str, results: list[Result]) -> list[Result]:
    """With the status `excused` for those who need not hand anything in, and have not."""
    excused = load(course, level) | in_lms(course, level)
    return [
        replace(result, status=Status.EXCUSED)
        if result.student in excused and result.status == Status.MISSING
        else result
        for result in results
    ]
