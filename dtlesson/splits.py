"""The tests that a node of a hand-grown tree may make, and what each of them scores."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from dtlesson.variants import Variant
from dtlesson.words import bare, meant_by

# Only public names: stock nbgrader runs this beside the dtlib that a level was released with.
from dtlib import gain_of_counts, gain_ratio_of_counts, gini_of_counts

Rows = list[int]
Children = list[list[float]]
CUT = re.compile(r"(?P<sign><=|>=|[<>≤≥])\s*(?P<threshold>[-−]?(?:\d+(?:[.,]\d+)?|\.\d+))")
SIGNS = {"<=": operator.le, ">": operator.gt, "<": operator.lt, ">=": operator.ge}
OPPOSITE = {"<=": ">", ">": "<=", "<": ">=", ">=": "<"}


def _fall_in_gini(children: Children) -> float:
    parent = [sum(column) for column in zip(*children, strict=True)]
    weighted = sum(sum(child) * gini_of_counts(child) for child in children if any(child))
    return gini_of_counts(parent) - weighted / sum(parent)


def _gain_ratio(children: Children) -> float:
    """A test that sends all rows one way has no ratio, and is worth nothing."""
    return gain_ratio_of_counts(children) if len(children) > 1 else 0.0


CRITERIA: dict[str, Callable[[Children], float]] = {
    "gain": gain_of_counts,
    "gini": _fall_in_gini,
    "gain_ratio": _gain_ratio,
}


@lru_cache(10_000)
def _score(criterion: str, children: tuple[tuple[int, ...], ...]) -> float:
    """Cached, since small tables give the same few counts again and again."""
    return CRITERIA[criterion]([list(child) for child in children]) if children else 0.0


class Cut(NamedTuple):
    """One side of a threshold. As text, it is the branch's key in a nested dict."""

    sign: str
    threshold: float

    def __str__(self) -> str:
        return f"{self.sign} {f'{self.threshold:.10f}'.rstrip('0').rstrip('.')}"

    @property
    def other_side(self) -> "Cut":
        return Cut(OPPOSITE[self.sign], self.threshold)


def read_cut(key: Any) -> Cut | None:
    if not (match := CUT.fullmatch(str(key).strip())):
        return None
    sign = {"≤": "<=", "≥": ">="}.get(match["sign"], match["sign"])
    return Cut(sign, float(match["threshold"].replace(",", ".").replace("−", "-")))


def is_test(tree: Any) -> bool:
    """Whether `tree` has the shape `{attribute: {value: subtree, ...}}`."""
    if not isinstance(tree, dict) or len(tree) != 1:
        return False
    [branches] = tree.values()
    return isinstance(branches, dict) and bool(branches)


class Test(NamedTuple):
    attribute: str
    parts: dict[Any, Rows]  # the rows of each branch, by its key
    score: float


@dataclass(frozen=True)
class Splits:
    """A table of plain lists, and the rules by which its tree is grown."""

    table: dict[str, list]
    target: str
    criterion: str = "gain"
    numeric: Sequence[str] = ()  # the columns that are cut at a threshold

    @classmethod
    def of(cls, variant: Variant) -> "Splits":
        numbers = variant["numbers"]
        return cls(numbers["table"], numbers["target"], **variant.get("rules", {}))

    @cached_property
    def attributes(self) -> list[str]:
        return [name for name in self.table if name != self.target]

    @cached_property
    def labels(self) -> list[Any]:
        return list(dict.fromkeys(self.table[self.target]))

    @property
    def rows(self) -> Rows:
        return list(range(len(self.table[self.target])))

    def counts(self, rows: Rows) -> Counter:
        return Counter(self.table[self.target][row] for row in rows)

    def column_meant_by(self, name: str) -> str | None:
        found = [column for column in self.table if bare(column) == bare(name)]
        found = found or meant_by(name, self.attributes)
        return found[0] if len(found) == 1 else None

    def tests(self, rows: Rows, attributes: Iterable[str]) -> list[Test]:
        """One for each attribute, or for each midpoint of a numeric one."""
        found = []
        for name in attributes:
            if name in self.numeric:
                values = sorted({self.table[name][row] for row in rows})
                cuts = [Cut("<=", (low + high) / 2) for low, high in pairwise(values)]
                found += [self.test(rows, name, cut) for cut in cuts]
            else:
                found.append(self.test(rows, name))
        return found

    def test(self, rows: Rows, attribute: str, cut: Cut | None = None) -> Test:
        column = self.table[attribute]
        parts: dict[Any, Rows] = {}
        if cut:
            for side in (cut, cut.other_side):
                passes = SIGNS[side.sign]
                parts[str(side)] = [row for row in rows if passes(column[row], side.threshold)]
        else:
            for row in rows:
                parts.setdefault(column[row], []).append(row)
        children = tuple(self._tally(part) for part in parts.values() if part)
        return Test(attribute, parts, _score(self.criterion, children))

    def _tally(self, rows: Rows) -> tuple[int, ...]:
        """How many of these rows have each of `labels`."""
        column = self.table[self.target]
        found = [column[row] for row in rows]
        return tuple(map(found.count, self.labels))

    def made_at(self, node: dict, rows: Rows) -> Test:
        """The test that this node of a nested dict makes."""
        [(attribute, branches)] = node.items()
        cut = read_cut(next(iter(branches))) if attribute in self.numeric else None
        return self.test(rows, attribute, cut)

    def left_after(self, attribute: str, unused: list[str]) -> list[str]:
        """A numeric column can be cut again."""
        return [name for name in unused if name != attribute or name in self.numeric]

    def branch(self, attribute: str, key: Any) -> str:
        """Such as `Wind = Weak`, or `Depth <= 2.5`."""
        return f"{attribute} {key}" if attribute in self.numeric else f"{attribute} = {key}"

    def name_of(self, test: Test) -> str:
        """Such as `Wind`, or `Depth <= 2.5`."""
        if test.attribute not in self.numeric:
            return test.attribute
        return self.branch(test.attribute, next(iter(test.parts)))
