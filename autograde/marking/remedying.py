"""Deciding on a remedy for a faulty exercise, and saying what follows from it."""

from msgspec.structs import replace

from autograde.course import Course
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.model.marks import Remedy, Result
from autograde.model.names import Status
from autograde.records import assignment, gradebook, remedies, returned
from autograde.records.remedies import Remedies


def credit(course: Course, level: str, exercises: tuple[str, ...], undo: bool) -> list[str]:
    """Without exercises, it only says which are credited, or takes them all back."""
    before = remedies.load(course, level)
    named = _checked(course, level, exercises, before.credited if undo else [])
    credited = _less(before.credited, named) if undo else sorted({*before.credited, *named})
    moves = _decide(course, level, replace(before, credited=credited))
    if credited != before.credited and undo and returned.load(course, level):
        moves.append("Students may have seen those full marks already. `keep` does not hold them.")
    if not credited:
        return [f"No exercise of {level} is credited to everyone.", *moves]
    return [f"Everyone who handed in has full marks for {', '.join(credited)}.", *moves]


def keep(course: Course, level: str, exercises: tuple[str, ...], undo: bool) -> list[str]:
    """Without exercises, it is about all of the level's."""
    before = remedies.load(course, level)
    named = _checked(course, level, exercises, before.kept if undo else [])
    if not undo and not returned.load(course, level):
        raise CourseError(
            f"No mark of {level} has been returned, so there is none to keep. To keep today's "
            f"marks, run `{command('feedback', level)}` before you mend the key."
        )
    every = sorted(assignment.maxima(course, level))
    kept = _less(before.kept, named) if undo else sorted({*before.kept, *(named or every)})
    moves = _decide(course, level, replace(before, kept=kept))
    if not kept:
        return [f"The marks of {level} follow the key again, even where that is lower.", *moves]
    where = f"in {level}" if kept == every else f"for {', '.join(kept)}"
    return [f"From now on, no mark {where} falls below the one that was returned.", *moves]


def _checked(course: Course, level: str, names: tuple[str, ...], gone: list[str]) -> set[str]:
    """A decision can be taken back even if its exercise is `gone` from the level."""
    known = assignment.maxima(course, level)
    for name in sorted({*names} - {*known, *gone}):
        raise CourseError(f"{level} has no exercise {name!r}, only: {', '.join(known)}.")
    return set(names)


def _less(exercises: list[str], named: set[str]) -> list[str]:
    return sorted({*exercises} - named) if named else []


def after_moves(course: Course, level: str, results: list[Result]) -> list[str]:
    """What a table of the scores that moved does not show."""
    lines = []
    if students := remedies.lowered(course, level, results):
        lines.append(
            f"Students with a mark that is lower than the one returned to them: {len(students)}. "
            f"To let them keep it: {command('keep', level)}"
        )
    marks = [mark for result in results for mark in result.marks.values()]
    if kept := sum(mark.remedy == Remedy.KEPT for mark in marks):
        lines.append(f"Marks that stay as they were returned, as you decided: {kept}.")
    if credited := remedies.load(course, level).credited:
        lines.append(f"Everyone still has full marks for {', '.join(credited)}.")
    return lines


def _decide(course: Course, level: str, decided: Remedies) -> list[str]:
    if decided == remedies.load(course, level):
        return []
    before = gradebook.results(course, level)
    remedies.save(course, level, decided)
    after = gradebook.results(course, level)
    if any(result.status == Status.UNGRADED for result in after):
        return [f"Next: {command('grade', level)}"]
    moved = sum(old.score != new.score for old, new in zip(before, after, strict=True))
    step = f" Next: {command('feedback', level)}, and export again." if before != after else ""
    return [f"Scores that moved: {moved}.{step}"]
