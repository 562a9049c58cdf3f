"""A tree's nodes, and how they divide the training rows."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from .layers import Data, Rows, descend, one_node, summarise
from .methods import EPSILON

MAX_DEPTH = 200  # keeps every recursion over a tree inside Python's limit


class Condition(NamedTuple):
    attribute: Hashable
    operator: str
    value: Any
    slack: float = 0  # C4.5 counts a number this little above its threshold as equal to it

    @property
    def numeric(self) -> bool:
        return self.operator in ("<=", ">")

    @property
    def label(self) -> str:
        """What to write on the branch, such as 'Sunny' or '<= 2.5'."""
        digits = 16 if self.numeric and abs(self.value) > 1e9 else 12  # 12 hide a float's noise
        value = f"{self.value:.{digits}g}" if self.numeric else str(self.value)
        return value if self.operator == "=" else f"{self.operator} {value}"

    def __str__(self) -> str:
        return f"{self.attribute} {'= ' if self.operator == '=' else ''}{self.label}"


Test = tuple[Condition, ...]  # one for each branch


class Node(NamedTuple):
    weight: float  # the training rows that arrive here
    value: tuple[float, ...]  # each class's share of them, or their mean; the parent's if none
    error: float  # as a leaf: the weight of the other classes, or the sum of squared errors
    conditions: Test = ()  # a leaf has neither conditions nor children
    children: tuple["Node", ...] = ()

    def split(self, conditions: Test, children: Iterable["Node"]) -> "Node":
        return Node(self.weight, self.value, self.error, conditions, tuple(children))

    def as_leaf(self) -> "Node":
        return Node(self.weight, self.value, self.error)

    def __deepcopy__(self, memo: dict) -> "Node":
        return self  # it never changes, and copying a deep one would pass the recursion limit

    def walk(self, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], "Node"]]:
        """Every node from here down, parents first, with the conditions that lead to it."""
        yield path, self
        for condition, child in zip(self.conditions, self.children, strict=True):
            yield from child.walk((*path, str(condition)))

    def by_depth(self) -> list["Node"]:
        """This node, then its children, then theirs."""
        nodes = [self]
        for node in nodes:
            nodes += node.children
        return nodes

    def leaves(self) -> list["Node"]:
        return [node for node in self.by_depth() if not node.children]


def likeliest(shares: Any) -> Any:
    """The class with the largest share, along the last axis; the earliest of a tie."""
    return np.argmax(shares > np.max(shares, axis=-1, keepdims=True) - EPSILON, axis=-1)


def branches_of(test: Test, codes: np.ndarray, values: list[Any]) -> np.ndarray:
    """Each row's branch under a nominal test; NaN if its value is missing or has no branch."""
    branch_of = {c.value: i for i, c in enumerate(test) if c.operator == "="}
    otherwise = 1 if test[-1].operator == "!=" else np.nan
    return np.array([*(branch_of.get(value, otherwise) for value in values), np.nan])[codes]


def divide(node: Node, data: Data, rows: Rows) -> list[Rows]:
    """The training rows of each child."""
    first, n = node.conditions[0], len(node.children)
    a = data.names.index(first.attribute)
    codes, values = data.codes[a][rows[0]], data.values[a]
    if first.numeric:
        branch = np.where(codes < 0, -1, values[codes] - first.value > first.slack)
    else:
        branch = np.fmax(branches_of(node.conditions, codes, values), -1).astype(int)
    below = descend(one_node(data, rows), branch, np.array([n]))
    parts = [(below.nodes == i).nonzero() for i in range(n)]
    return [(below.rows[part], below.weights[part]) for part in parts]


def refit(node: Node, data: Data, rows: Rows, parent_value: tuple[float, ...] = ()) -> Node:
    """The same tests, with every count taken afresh from these rows."""
    if len(rows[0]) == 0:
        return Node(0.0, parent_value, 0.0)
    weight, value, error = summarise(one_node(data, rows))
    fresh = Node(weight.item(), tuple(value[:, 0].tolist()), error.item())
    if not node.children:
        return fresh
    parts = zip(node.children, divide(node, data, rows), strict=True)
    return fresh.split(node.conditions, [refit(c, data, part, fresh.value) for c, part in parts])
