"""Telling which answers are the same work, so that they get the same mark."""

from collections import defaultdict
from collections.abc import Iterable

from autograde.model.marks import Result
from autograde.model.rubric import is_same_score
from autograde.records.fingerprints import digest
from dtlesson.variants import Entry

Scores = dict[str, float]  # by student


def variant_behind(result: Result, exercise: str, entries: dict[str, Entry]) -> int | None:
    """The student's variant of the exercise that a written answer `rests_on`, if it does."""
    other = entries[exercise]["variants"][0].get("rests_on") if exercise in entries else None
    return result.marks[other].variant if other and other in result.marks else None


def likeness(result: Result, exercise: str, entries: dict[str, Entry]) -> str:
    """The same for the same text, pictures and numbers. Indentation counts, for code's sake."""
    mark = result.marks[exercise]
    lines = [line.rstrip() for line in mark.answer.strip().splitlines() if line.strip()]
    numbers = [mark.variant, variant_behind(result, exercise, entries)]
    return digest([exercise, lines, numbers, mark.pictures, mark.pasted])


def marked_differently(
    results: Iterable[Result], entries: dict[str, Entry]
) -> list[tuple[str, Scores]]:
    """Each exercise with a set of identical answers to which people gave different marks."""
    found = defaultdict[tuple[str, str], Scores](dict)
    for result in results:
        for name, mark in result.marks.items():
            if mark.by_hand and mark.answer and not (mark.pending or mark.is_own):
                found[name, likeness(result, name, entries)][result.student] = mark.score or 0
    return [
        (name, scores)
        for (name, _), scores in found.items()
        if not is_same_score(min(scores.values()), max(scores.values()))
    ]
