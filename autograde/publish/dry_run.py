"""Grading in a copy of the course, to see whose marks would move."""

from dataclasses import dataclass

from autograde.course import Course
from autograde.marking import changes, remedying, whole_class
from autograde.model.errors import CourseError
from autograde.model.marks import Result
from autograde.model.names import Status
from autograde.model.progress import Progress
from autograde.publish.refresh import release_if_edited
from autograde.publish.upgrade import base
from autograde.publish.upgrade.scratch import Scratch, scratch_copy
from autograde.records import assignment, gradebook
from autograde.sandbox.interface import Backend


@dataclass(frozen=True)
class Preview:
    moved: list[list[str]]  # student, was, now, why
    lines: list[str]


def try_grading(
    course: Course, level: str, backends: list[Backend], timeout: float | None, progress: Progress
) -> Preview:
    before = gradebook.as_last_graded(course, level)
    with scratch_copy(course) as scratch:
        try:
            _bring_in_step(scratch, level)
            run = whole_class.grade(scratch, level, backends, timeout, progress)
        except CourseError as error:
            raise CourseError(scratch.as_original(error)) from None
        after = gradebook.results(scratch, level)
        remarks = remedying.after_moves(scratch, level, after)
    moved = changes.rows(before, after, run.causes)
    lines = [*run.notes, f"{level}: scores that would move: {len(moved)}."]
    waited = {result.student for result in before if result.status == Status.MISSING}
    if first := [r for r in after if r.student in waited and r.status != Status.MISSING]:
        lines.append(_first_marks(first))
    return Preview(moved, [*lines, *changes.new_maximum(before, after), *remarks])


def _bring_in_step(scratch: Scratch, level: str) -> None:
    scratch.use(base.read(scratch.original.root / "solutions"))
    if level in assignment.released(scratch):
        release_if_edited(scratch, level)


def _first_marks(results: list[Result]) -> str:
    scores = [result.score for result in results if result.score is not None]
    mean = f", with a mean of {sum(scores) / len(scores):.1f}" if scores else ""
    return f"Students who would be marked for the first time: {len(results)}{mean}."
