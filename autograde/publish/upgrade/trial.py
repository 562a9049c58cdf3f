"""Releasing and marking the merged levels in the scratch copy."""

from contextlib import suppress
from dataclasses import dataclass, field

from autograde.course import Course
from autograde.exercises.level import load
from autograde.marking import changes, whole_class
from autograde.model.errors import CourseError
from autograde.model.marks import Result
from autograde.model.names import Status
from autograde.publish.refresh import release_if_edited
from autograde.publish.release import release
from autograde.publish.upgrade.base import Files
from autograde.publish.upgrade.merging import changed, folder_of
from autograde.publish.upgrade.scratch import Scratch
from autograde.records import assignment, bank, gradebook
from autograde.sandbox.interface import Backend


@dataclass
class Trial:
    """What would follow from the change."""

    released: list[str] = field(default_factory=list)  # the released levels that it touches
    typed_in: list[str] = field(default_factory=list)  # the exams that have papers to mark again
    moved: list[list[str]] = field(default_factory=list)  # level, student, was, now, why
    notes: list[str] = field(default_factory=list)


def try_out(scratch: Scratch, before: Files, after: Files, backends: list[Backend]) -> Trial:
    """Raises if a level that works now would stop working."""
    scratch.use(after)
    edits = changed(before, after)
    levels = [level for level in scratch.levels if _is_touched(scratch, level, edits)]
    released = assignment.released(scratch.original)
    trial = Trial(released=[level for level in levels if level in released])
    handed_in = [level for level in trial.released if scratch.submitters(level)]
    exams = [name for name in scratch.exams if name in released]
    trial.typed_in = [name for name in exams if scratch.submitters(name)]
    handed_in += trial.typed_in
    scratch.use(before)
    marks = {level: _marks_before(scratch, level, backends) for level in handed_in}
    for level in levels:
        if level in released:
            scratch.use(after)
            _release_with_same_numbers(scratch, level)
        else:
            trial.notes += _release_first_time(scratch, level, before, after)
    scratch.use(after)
    for name in exams:
        _key_exam(scratch, name)
    for level in handed_in:
        moved = changes.rows(marks[level], _graded(scratch, level, backends), {})
        trial.moved += [[level, *row] for row in moved]
    return trial


def _is_touched(scratch: Scratch, level: str, edits: list[str]) -> bool:
    if not scratch.has_lesson(level):
        return False
    try:
        modules = load(scratch, level).modules
    except CourseError:
        return True
    for name in edits:
        is_imported = scratch.root / "solutions" / name in modules
        is_data = not name.endswith((".py", "/lesson.md"))  # which any level may read
        if folder_of(name) == level or is_imported or is_data:
            return True
    return False


def _release_with_same_numbers(scratch: Scratch, level: str) -> None:
    before = _numbers(scratch.original, level)
    _release(scratch, level)
    after = _numbers(scratch, level)
    for exercise in before.keys() & after.keys():
        if before[exercise] != after[exercise]:
            raise CourseError(f"{level} is released, and {exercise} would get other numbers.")


def _key_exam(scratch: Scratch, name: str) -> None:
    """Raises if its numbers would no longer work."""
    try:
        release_if_edited(scratch, name)
    except CourseError as error:
        raise CourseError(f"The exam {name} could not be marked any more: {error}") from error


def _numbers(course: Course, level: str) -> dict[str, list]:
    entries = bank.entries(course, level).items()
    return {
        name: [variant["numbers"] for variant in entry["variants"]]
        for name, entry in entries
        if entry["variants"]
    }


def _release_first_time(scratch: Scratch, level: str, before: Files, after: Files) -> list[str]:
    """A level that the instructor is still writing must not stop the upgrade."""
    scratch.use(after)
    try:
        _release(scratch, level)
    except CourseError as error:
        scratch.use(before)
        if not scratch.has_lesson(level) or _releases(scratch, level):
            raise
        return [f"With or without this change, {scratch.as_original(error)}"]
    return []


def _release(scratch: Scratch, level: str) -> None:
    try:
        release(scratch, level)
    except CourseError as error:
        raise CourseError(f"{level} does not release: {error}") from error


def _releases(scratch: Scratch, level: str) -> bool:
    try:
        release(scratch, level)
    except CourseError:
        return False
    return True


def _marks_before(scratch: Scratch, level: str, backends: list[Backend]) -> list[Result]:
    """The stored marks. Work that `grade` has not yet seen is first marked by the present key."""
    results = gradebook.results(scratch.original, level)
    if any(result.status == Status.UNGRADED for result in results):
        with suppress(CourseError):  # the change may be what mends the level
            release_if_edited(scratch, level)
            return _graded(scratch, level, backends)
    return results


def _graded(scratch: Scratch, level: str, backends: list[Backend]) -> list[Result]:
    whole_class.grade(scratch, level, backends)
    return gradebook.results(scratch, level)
