"""What `marks --reworded` does: each tick stays with its line, now and whenever it is read."""

from autograde.course import Course
from autograde.model.names import Cause
from autograde.model.rubric import Opinion, Rubric
from autograde.model.wording import counted, some
from autograde.records import grades, rewordings
from autograde.records.entry import Ledger, Opinions
from autograde.records.hand_marks import about_answer

NOTHING_REWORDED = (
    "--reworded changed nothing: no tick that has been read is for a line "
    "that has other words in the same place."
)


def accept(course: Course, level: str) -> list[str]:
    held = _held(course, level)
    rubrics = Ledger(course, level).rubrics
    found: dict[str, rewordings.Keys] = {}
    for (_, name), (_, opinions) in held.items():
        for opinion in opinions:
            if keys := _reworded(opinion, rubrics[name]):
                found.setdefault(name, {}).update(keys)
    if not found:
        return [NOTHING_REWORDED]
    for name, keys in found.items():
        rewordings.accept(course, level, name, keys)
    # Formgrader's boxes are filled again.
    Ledger(course, level).give(Opinions(*whose, about, {}) for whose, (about, _) in held.items())
    settled = sorted(held.keys() - _held(course, level).keys())
    return [_told(name, [student for student, its in settled if its == name]) for name in found]


def _told(exercise: str, students: list[str]) -> str:
    marks = counted(len(students), "mark is", "marks are")
    whose = f": {some(students)}" if students else ""
    return f"{exercise}: ticks for the old words count from now on. {marks} final again{whose}."


def _held(course: Course, level: str) -> dict[tuple[str, str], tuple[str, list[Opinion]]]:
    """By student and exercise: what the mark is about, and its markers' opinions."""
    return {
        (result.student, name): (about_answer(result.student, name, mark.answer), mark.opinions)
        for result in grades.to_mark(course, level)
        for name, mark in result.marks.items()
        if mark.cause == Cause.RUBRIC_CHANGED
    }


def _reworded(opinion: Opinion, rubric: Rubric) -> rewordings.Keys:
    """Nothing if a line was added, removed or moved as well."""
    old = list(opinion.ticks)
    new = [line.key for line in rubric.lines]
    kept = set(old) & set(new)
    if len(old) != len(new) or any(old.index(key) != new.index(key) for key in kept):
        return {}
    return {was: now for was, now in zip(old, new, strict=True) if was != now}
