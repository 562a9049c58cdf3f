"""What a tree is made of: nodes, and the tests that they make."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from .methods import EPSILON

MAX_DEPTH = 200  # keeps every recursion over a tree inside Python's limit


class Condition(NamedTuple):
    """What a row must meet to take one branch, such as Outlook = Sunny."""

    attribute: Hashable
    operator: str  # "=", "!=", "<=" or ">"
    value: Any
    slack: float = 0  # C4.5 counts a number this little above its threshold as equal to it

    @property
    def numeric(self) -> bool:
        return self.operator in ("<=", ">")

    @property
    def label(self) -> str:
        """What to write on the branch, such as 'Sunny' or '<= 2.5'."""
        if self.operator == "=":
            return str(self.value)
        if self.operator == "!=":
            return f"!= {self.value!s}"
        digits = 16 if abs(self.value) > 1e9 else 12  # 12 hide a float's noise
        return f"{self.operator} {self.value:.{digits}g}"

    def __str__(self) -> str:
        if self.operator == "=":
            return f"{self.attribute} = {self.label}"
        return f"{self.attribute} {self.label}"


Test = tuple[Condition, ...]  # one for each branch


def branch_for_each(attribute: Hashable, values: Iterable[Any]) -> Test:
    return tuple(Condition(attribute, "=", value) for value in values)


def one_against_rest(attribute: Hashable, value: Any) -> Test:
    return Condition(attribute, "=", value), Condition(attribute, "!=", value)


def cut_at(attribute: Hashable, threshold: float, slack: float = 0) -> Test:
    return Condition(attribute, "<=", threshold, slack), Condition(attribute, ">", threshold, slack)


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
    largest = np.max(shares, axis=-1, keepdims=True)
    return np.argmax(shares > largest - EPSILON, axis=-1)
