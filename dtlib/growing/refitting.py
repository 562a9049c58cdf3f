"""Sending the training rows down a finished tree, one node at a time."""

from typing import Any

import numpy as np

from ..nodes import Node, Test
from .layers import Data, Rows, descend, one_node, summarise


def refit(node: Node, data: Data, rows: Rows, parent_value: tuple[float, ...] = ()) -> Node:
    """The same tests, with every count taken afresh from these rows."""
    if len(rows.positions) == 0:
        return Node(0.0, parent_value, 0.0)
    weight, value, error = summarise(one_node(data, rows))
    leaf = Node(weight.item(), tuple(value[:, 0].tolist()), error.item())
    if not node.children:
        return leaf
    parts = zip(node.children, divide(node, data, rows), strict=True)
    children = [refit(child, data, part, leaf.value) for child, part in parts]
    return leaf.split(node.conditions, children)


def divide(node: Node, data: Data, rows: Rows) -> list[Rows]:
    """The training rows of each child."""
    n_branches = len(node.children)
    branch = _branches(node.conditions, data, rows)
    below = descend(one_node(data, rows), branch, np.array([n_branches]))
    parts = [(below.nodes == child).nonzero() for child in range(n_branches)]
    return [Rows(below.rows[part], below.weights[part]) for part in parts]


def _branches(test: Test, data: Data, rows: Rows) -> np.ndarray:
    """The branch that each row takes, or -1 if it takes them all."""
    condition = test[0]
    attribute = data.names.index(condition.attribute)
    codes = data.codes[attribute][rows.positions]
    values = data.values[attribute]
    if condition.numeric:
        above = values[codes] - condition.value > condition.slack
        return np.where(codes < 0, -1, above)
    branch = nominal_branches(test, codes, values)
    return np.fmax(branch, -1).astype(int)  # fmax turns NaN into -1


def nominal_branches(test: Test, codes: np.ndarray, values: list[Any]) -> np.ndarray:
    """Each row's branch under a nominal test; NaN if its value is missing or has no branch."""
    branch_of = {c.value: branch for branch, c in enumerate(test) if c.operator == "="}
    otherwise = 1 if test[-1].operator == "!=" else np.nan
    by_code = [branch_of.get(value, otherwise) for value in values]
    return np.array([*by_code, np.nan])[codes]  # the code -1 picks the NaN
