"""The best mark that was given out for each answer, on a feedback page or in an export."""

import os
from collections.abc import Iterable
from pathlib import Path

from autograde.course import Course
from autograde.model.marks import Mark, Result
from autograde.records import stored
from autograde.records.fingerprints import digest

Shares = dict[str, float]  # by `subject`: the share of the exercise's points
Returned = dict[str, Shares]  # by student


def path(course: Course, level: str) -> Path:
    return course.root / "returned" / f"{level}.json"


def load(course: Course, level: str) -> Returned:
    return stored.read(path(course, level), Returned, {})


def note(course: Course, level: str, results: Iterable[Result]) -> None:
    if not os.access(course.root, os.W_OK):  # an archived course can still be exported
        return
    with course.lock():
        before = load(course, level)
        after = before | {r.student: _best(before.get(r.student, {}), r) for r in results}
        after = {student: shares for student, shares in after.items() if shares}
        if after != before:
            stored.write(path(course, level), after)


def higher_score(shares: Shares, exercise: str, mark: Mark) -> float | None:
    """What was returned for this very answer, out of today's points, if that was more."""
    if not _follows_the_key(mark):
        return None
    score = round(shares.get(_subject(exercise, mark), 0) * mark.max_score, 6)
    return score if score > (mark.score or 0) + 0.01 else None  # marks are in hundredths


def basis(mark: Mark) -> str:
    """A digest of all that a mark rests on, but for the key and the rubric's points."""
    ticks = [list(opinion.ticks.values()) for opinion in mark.opinions]
    return digest([mark.answer, mark.variant, *ticks])[:12]


def _best(earlier: Shares, result: Result) -> Shares:
    shares = dict(earlier)
    for exercise, mark in result.marks.items():
        if mark.score and mark.max_score and _follows_the_key(mark) and not mark.remedy:
            subject = _subject(exercise, mark)
            shares[subject] = max(shares.get(subject, 0), mark.score / mark.max_score)
    return shares


def _follows_the_key(mark: Mark) -> bool:
    """Ticks follow the rubric's points. A number that a person typed is their decision."""
    is_ticked = bool(mark.ticks) and not mark.is_set
    return not mark.pending and (is_ticked or not mark.by_hand)


def _subject(exercise: str, mark: Mark) -> str:
    return f"{exercise} {basis(mark)}"
