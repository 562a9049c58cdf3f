"""Drawing rows of numbers that nothing else in the course has."""

from collections import defaultdict
from dataclasses import dataclass, field
from random import Random

from autograde.exercises import Choice
from autograde.exercises.exercise import Drawn
from autograde.publish.drawing import MOST_DRAWS, PATIENCE, Group, Row, Sieve
from autograde.publish.telling_rows import hiding_mistakes, rewards_a_guess
from autograde.publish.traces import figures, shape
from dtlesson.variants import Numbers, Variant
from dtlesson.verdicts import agrees

TO_CHOOSE_FROM = 8  # rows beyond those wanted, so that versions can have different answers
FEW = 8  # from a small pool, a draw takes this many if need be, and otherwise at most half
SAME_QUESTION = 10  # two versions of a choice with one question are as alike as this many answers


@dataclass
class SpareRows:
    group: Group
    taken: set[str]  # the traces of all that is in use
    kept: list[Row]  # from an earlier draw; the new rows must go with these
    alike: bool  # whether all rows must be equally hard
    left_for_homework: int = 0  # rows that a level which is not released yet will need
    _by_shape: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    _own: set[str] = field(default_factory=set)  # the traces of the rows so far
    _is_small: bool = False  # whether the pool has repeated itself

    def draw(self, random: Random, wanted: int) -> list[Row]:
        """Fewer, if the pool is small."""
        self._fill(random, wanted)
        rows = self._fitting()
        if self._is_small:
            spare = max(0, sum(map(len, self._by_shape.values())) - self.left_for_homework)
            wanted = min(wanted, spare, max(FEW, spare // 2))
        last_resort = hiding_mistakes(rows) if self.alike else set()
        return _far_apart(rows, self.kept, wanted, last_resort)

    def _fill(self, random: Random, wanted: int) -> None:
        sieve = Sieve(self.group)
        draws = self.group.owner.spare_draws(random)
        last_kept = 0
        for attempt in range(MOST_DRAWS):
            if self._has_enough(wanted) or attempt - last_kept > PATIENCE:
                return
            numbers = sieve.next_numbers(draws)
            if numbers is not None and self._keep(sieve, numbers):
                last_kept = attempt

    def _keep(self, sieve: Sieve, numbers: Numbers) -> bool:
        is_drawn = isinstance(self.group.owner, Drawn)
        if is_drawn and figures(numbers) in self.taken:
            return False  # before the key is worked out, which takes far longer
        row = sieve.new_row(numbers)
        if row is None:
            self._is_small = is_drawn
            return False
        its_traces = self.group.traces(row)
        if its_traces & self._own or its_traces & self.taken:
            return False
        if rewards_a_guess(row) or sieve.objection(row):
            return False
        self._own |= its_traces
        self._by_shape[self._shape(row)].append(row)
        return True

    def _has_enough(self, wanted: int) -> bool:
        found = sum(map(len, self._by_shape.values()))
        if self._is_small and found < 2 * wanted + self.left_for_homework:
            return False
        if isinstance(self.group.owner, Choice):
            wanted *= 2  # they are quick to draw, and up to half may hide a mistake
        return len(self._fitting()) >= wanted + TO_CHOOSE_FROM

    def _fitting(self) -> list[Row]:
        if self.kept:
            return self._by_shape[self._shape(self.kept[0])]
        return max(self._by_shape.values(), key=len, default=[])

    def _shape(self, row: Row) -> str:
        return " ".join(map(shape, row.values())) if self.alike else ""


def _far_apart(rows: list[Row], chosen: list[Row], wanted: int, last_resort: set[int]) -> list[Row]:
    """Each next row is the one that shares the fewest answers with those before it.

    `last_resort` has the places of rows that are taken only when no others are left.
    """
    shared = {place: sum(_shared(row, one) for one in chosen) for place, row in enumerate(rows)}
    found: list[Row] = []
    while shared and len(found) < wanted:
        best = min(shared, key=lambda place: (place in last_resort, shared[place]))
        del shared[best]
        found.append(rows[best])
        for place in shared:
            shared[place] += _shared(rows[place], rows[best])
    return found


def _shared(row: Row, other: Row) -> int:
    return sum(_shared_answers(row[name], other[name]) for name in row)


def _shared_answers(variant: Variant, other: Variant) -> int:
    pairs = zip(variant.get("steps", []), other.get("steps", []), strict=False)
    count = sum(agrees(a["value"], b["value"], 3 * a["tolerance"]) for a, b in pairs)
    question = variant["numbers"].get("question")
    if question and question == other["numbers"].get("question"):
        count += SAME_QUESTION
    return count
