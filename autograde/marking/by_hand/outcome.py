"""What the instructor should know once marks have been read."""

from collections import Counter
from collections.abc import Iterator

from autograde.course import Course
from autograde.model.advice import command
from autograde.model.marks import Mark, Result
from autograde.model.names import Cause
from autograde.model.wording import counted, some
from autograde.records import bank, gradebook, identical

MOST_NAMED = 6


def lines(course: Course, level: str, before: list[Result], after: list[Result]) -> Iterator[str]:
    for old, new in zip(before, after, strict=True):
        for name in (name for name in old.marks if name in new.marks):
            if change := _change(old.marks[name], new.marks[name]):
                yield f"{old.student}, {name}: {change}."
    entries = bank.entries(course, level)
    for name, scores in identical.marked_differently(after, entries):
        yield _unequal(name, scores)
    found = [(result, name, mark) for result in after for name, mark in result.marks.items()]
    marks = [mark for _, _, mark in found]
    advice = command("report", level)
    if disputed := {(n, identical.likeness(r, n, entries)) for r, n, m in found if m.is_disputed}:
        answers = counted(len(disputed), "answer")
        rule = "The middle mark counts, or of two the higher"
        yield f"The markers differ on {answers}. {rule}. See `{advice}`."
    for result, name, mark in found:
        if mark.flagged_by:
            who = " and ".join(mark.flagged_by)
            yield f"{result.student}, {name}: flagged for you by {who}. See `{advice}`."
    causes = Counter(mark.cause for mark in marks if mark.pending)
    if changed := causes[Cause.RUBRIC_CHANGED]:
        yield (
            f"Marks whose rubric has a new or reworded line: {changed}. Run "
            f"`{command('review', level)}`, or if only words changed, add --reworded."
        )
    if waiting := sum(result.pending for result in after):
        yield f"Marks still pending: {causes.total()}, in {counted(waiting, 'hand-in')}."


def on_twins(course: Course, level: str, student: str, exercise: str) -> list[str]:
    """A line if others gave this student's answer, and were given another mark."""
    results = gradebook.hand_ins(course, level)
    found = identical.marked_differently(results, bank.entries(course, level))
    return [
        _unequal(name, scores) for name, scores in found if name == exercise and student in scores
    ]


def _unequal(exercise: str, scores: identical.Scores) -> str:
    counts = Counter(scores.values())
    rarest_first = sorted(scores, key=lambda student: counts[scores[student]])
    named = some([f"{student} {scores[student]:g}" for student in rarest_first], MOST_NAMED)
    return f"Identical answers to {exercise} have different marks: {named}. Use `override`."


def _change(old: Mark, new: Mark) -> str:
    if not old.by_hand or old.cause not in (None, Cause.RUBRIC_CHANGED):
        return ""
    if new.cause == Cause.RUBRIC_CHANGED:
        return (
            "" if old.pending else f"{old.score:g} is pending, as new ticks are for an old rubric"
        )
    if new.pending or not new.by_hand:
        return f"{old.score:g} is taken back"
    return "" if old.score == new.score else f"{old.score:g} is now {new.score:g}"
