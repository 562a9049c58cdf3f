"""How strongly a student's answers say that they saw the numbers of one ID."""

import math
from collections.abc import Callable
from statistics import fmean

from autograde.model.marks import Mark

FITTING = 0.7  # the share of a student's answers that we expect to fit the paper that they saw
Judged = Callable[[str, int], Mark]  # an exercise, marked on the variant at this place in the bank


class Evidence:
    """Odds against guessing. A guesser reaches odds of N at most about one time in N."""

    def __init__(self, judged: Judged, place: Callable[[str, str], int], variants: dict[str, int]):
        """`place` gives an exercise's variant for an ID, and `variants` how many each has."""
        self._judged = judged
        self._place = place
        self._variants = variants

    def mark(self, exercise: str, name: str) -> Mark:
        return self._judged(exercise, self._place(exercise, name))

    def fits(self, exercise: str, name: str) -> bool:
        return _fit(self.mark(exercise, name)) >= 1 / 2

    def is_answered(self, exercise: str, name: str) -> bool:
        return any(part["given"] for part in self.mark(exercise, name).parts)

    def luck(self, exercise: str, name: str) -> float:
        """The share of all variants that the answer fits as well as it fits this ID's."""
        fit = _fit(self.mark(exercise, name))
        places = range(self._variants[exercise])
        return fmean(_fit(self._judged(exercise, place)) >= fit for place in places)

    def odds(self, paper: dict[str, str]) -> float:
        """That each of these exercises was answered under its ID, rather than guessed."""
        return math.prod(self._ratio(exercise, name) for exercise, name in paper.items())

    def _ratio(self, exercise: str, name: str) -> float:
        explained = FITTING / self.luck(exercise, name) if self.fits(exercise, name) else 0
        return explained + 1 - FITTING


def _fit(mark: Mark) -> float:
    """A known slip in a calculation counts half. A wrong choice or tree says nothing."""
    if mark.is_full:
        return 1
    if not any(isinstance(part["value"], float) for part in mark.parts):
        return 0
    return fmean(1 if part["credit"] else 1 / 2 if part["mistake"] else 0 for part in mark.parts)
