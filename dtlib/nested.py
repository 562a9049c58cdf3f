"""Trees as nested dicts: a label, or {attribute: {value: subtree}}.

The keys of a two-way test are '<= 2.5' and '> 2.5', or 'Sunny' and '!= Sunny'.
"""

import re
from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from .checks import unknown
from .nodes import MAX_DEPTH, Condition, Node, Test, branch_for_each, cut_at, one_against_rest


def predict(tree: Any, row: Any, default: Any = None) -> Any:
    """Follow the row down a nested dict; `default` where its value has no branch."""
    if not isinstance(row, Mapping | pd.Series):
        raise TypeError(f"Expected one row, such as table.iloc[0], not {type(row).__name__}.")
    tree = tree.to_dict() if hasattr(tree, "to_dict") else tree
    while isinstance(tree, Mapping):
        attribute, subtrees = unpack(tree)
        if attribute not in row:
            raise ValueError(unknown("column", attribute, row.keys()))
        key = row[attribute]
        if key not in subtrees:
            keys = list(subtrees)
            last = parse(attribute, keys)[-1]
            if last.operator == "=" or pd.isna(key):
                return default
            below_threshold = last.numeric and key <= last.value
            key = keys[0] if below_threshold else keys[1]
        tree = subtrees[key]
    return tree


def to_nested(node: Node, label: Callable[[Node], Any]) -> Any:
    if not node.children:
        return label(node)
    branches = zip(node.conditions, node.children, strict=True)
    subtrees = {_key(condition): to_nested(child, label) for condition, child in branches}
    return {node.conditions[0].attribute: subtrees}


def _key(condition: Condition) -> Any:
    if condition.operator == "=":
        return condition.value
    return f"{condition.operator} {condition.value}"


def from_nested(tree: Any, classes: list[Any]) -> Node:
    """With no data to count, each leaf weighs 1. With no classes, a leaf is a quantity."""
    if not isinstance(tree, Mapping):
        shares = tuple(float(label == tree) for label in classes)
        return Node(1.0, shares if classes else (tree,), 0.0)
    attribute, subtrees = unpack(tree)
    children = [from_nested(subtree, classes) for subtree in subtrees.values()]
    weights = [child.weight for child in children]
    mean = np.average([child.value for child in children], axis=0, weights=weights)
    test = parse(attribute, list(subtrees))
    return Node(sum(weights), tuple(mean.tolist()), 0.0).split(test, children)


def labels_in(tree: Any, depth: int = 0) -> list[Any]:
    if depth > MAX_DEPTH:
        raise ValueError(f"The tree passes {MAX_DEPTH} levels. Does it contain itself?")
    if isinstance(tree, Mapping):
        _, subtrees = unpack(tree)
        return [label for subtree in subtrees.values() for label in labels_in(subtree, depth + 1)]
    if not isinstance(tree, Hashable):
        raise ValueError(f"A leaf must be a single label, not {tree!r:.60}.")
    return [tree]


def unpack(tree: Mapping) -> tuple[Any, Mapping]:
    """A node's attribute and its subtrees. Of two, the '<=' or '=' branch comes first."""
    match list(tree.items()):
        case [(attribute, Mapping() as subtrees)] if subtrees:
            first_key = str(next(iter(subtrees)))
            if len(subtrees) == 2 and first_key.startswith(("> ", "!= ")):
                subtrees = dict(reversed(list(subtrees.items())))
            return attribute, subtrees
    raise ValueError(f"Expected a label or {{attribute: {{value: subtree}}}}, not {tree!r:.60}.")


def parse(attribute: Hashable, keys: list[Any]) -> Test:
    """The test that a node's keys spell."""
    cut = re.fullmatch(r"<= (-?\d+\.?\d*(?:e[-+]?\d+)?)", str(keys[0]))
    if cut and keys[1:] == [f"> {cut[1]}"]:
        return cut_at(attribute, float(cut[1]))
    if keys[1:] == [f"!= {keys[0]}"]:
        return one_against_rest(attribute, keys[0])
    return branch_for_each(attribute, keys)
