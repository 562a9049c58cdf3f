"""Deciding on a remedy for a faulty exercise, and saying what follows from it."""

from msgspec.structs import replace

from autograde.course import Course
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.model.marks import Remedy
from autograde.model.names import Status
from autograde.records import assignment, gradebook, remedies, returned
from autograde.records.remedies import Remedies


def credit(course: Course, level: str, exercises: tuple[str, ...], undo: bool) -> list[str]:
    """Without exercises, it only says which are credited."""
    before = remedies.load(course, level)
    known = [*assignment.maxima(course, level)]
    for name in exercises:
        if name not in known and not (undo and name in before.credited):
            raise CourseError(f"{level} has no exercise {name!r}, only: {', '.join(known)}.")
    if undo:
        credited = {*before.credited} - {*(exercises or before.credited)}
    else:
        credited = {*before.credited, *exercises}
    moves = _decide(course, level, replace(before, credited=sorted(credited)))
    if not credited:
        return [f"No exercise of {level} has marks for everyone.", *moves]
    return [f"Everyone who handed in has full marks for {', '.join(sorted(credited))}.", *moves]


def keep(course: Course, level: str, undo: bool) -> list[str]:
    assignment.maxima(course, level)  # which refuses a level that is not released
    if not undo and not returned.load(course, level):
        raise CourseError(
            f"Neither `feedback` nor `export` has given out a mark of {level}, so there is none "
            "to keep. To keep today's marks, run one of them before you mend the key."
        )
    moves = _decide(course, level, replace(remedies.load(course, level), keeps_returned=not undo))
    if undo:
        return [f"The marks of {level} follow the key again, even where that is lower.", *moves]
    return [f"No answer in {level} gets less than was returned for it.", *moves]


def after_moves(course: Course, level: str) -> list[str]:
    """What the table of automatic scores does not show."""
    results = gradebook.results(course, level)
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
