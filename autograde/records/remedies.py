"""What the instructor decided after a fault in a level: marks for everyone, or no mark lowered."""

from dataclasses import replace

from msgspec import Struct

from autograde.course import Course
from autograde.model.marks import Mark, Remedy, Result
from autograde.records import returned, stored


class Remedies(Struct, frozen=True, omit_defaults=True):
    credited: list[str] = []  # the exercises on which everyone has full marks
    kept: list[str] = []  # those on which no mark falls below the one that was returned


FILE = stored.ByLevel("remedies.json", Remedies)
load = FILE.load
save = FILE.save


def applied(course: Course, level: str, results: list[Result]) -> list[Result]:
    remedies = load(course, level)
    if remedies == Remedies():
        return results
    given_out = returned.load(course, level) if remedies.kept else {}
    return [_remedied(r, remedies, given_out.get(r.student, {})) for r in results]


def lowered(course: Course, level: str, results: list[Result]) -> list[str]:
    """The students who have less for some answer than was returned to them."""
    given_out = returned.load(course, level)
    return [
        result.student
        for result in results
        if (shares := given_out.get(result.student))
        if any(returned.higher_score(shares, *pair) for pair in result.marks.items())
    ]


def _remedied(result: Result, remedies: Remedies, shares: returned.Shares) -> Result:
    marks = dict(result.marks)
    for exercise, mark in result.marks.items():
        if exercise in remedies.credited:
            marks[exercise] = _credited(mark)
        elif exercise in remedies.kept and (score := returned.higher_score(shares, exercise, mark)):
            marks[exercise] = replace(mark, score=score, remedy=Remedy.KEPT)
    return replace(result, marks=marks)


def _credited(mark: Mark) -> Mark:
    score = max(mark.score or 0, mark.max_score)  # extra credit stays
    return replace(mark, score=score, awaits=None, remedy=Remedy.CREDITED)
