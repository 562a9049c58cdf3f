"""Trees as nested dicts: a label, or {attribute: {value: subtree}}.

The keys of a two-way test are '<= 2.5' and '> 2.5', or 'Sunny' and '!= Sunny'.
"""

import re
from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from .columns import unknown
from .nodes import MAX_DEPTH, Condition, Node, Test


def predict(tree: Any, row: Any, default: Any = None) -> Any:
    """Follow the row down a nested dict; `default` where its value has no branch."""
    if not isinstance(row, Mapping | pd.Series):
        raise TypeError(f"Expected one row, such as table.iloc[0], not {type(row).__name__}.")
    tree = tree.to_dict() if hasattr(tree, "to_dict") else tree
    while isinstance(tree, Mapping):
        attribute, subtrees = unpack(tree)
        if attribute not in row:
            raise ValueError(unknown("column", attribute, row.keys()))
        if (key := row[attribute]) not in subtrees:
            last = parse(attribute, keys := list(subtrees))[-1]
            if last.operator == "=" or pd.isna(key):
                return default
            key = keys[0] if last.numeric and key <= last.value else keys[1]
        tree = subtrees[key]
    return tree


def to_nested(node: Node, label: Callable[[Node], Any]) -> Any:
    if not node.children:
        return label(node)
    keys = [c.value if c.operator == "=" else f"{c.operator} {c.value}" for c in node.conditions]
    subtrees = [to_nested(child, label) for child in node.children]
    return {node.conditions[0].attribute: dict(zip(keys, subtrees, strict=True))}


def from_nested(tree: Any, classes: list[Any]) -> Node:
    """With no data to count, each leaf weighs 1. With no classes, a leaf is a quantity."""
    if not isinstance(tree, Mapping):
        return Node(1.0, tuple(float(label == tree) for label in classes) or (tree,), 0.0)
    attribute, subtrees = unpack(tree)
    children = [from_nested(subtree, classes) for subtree in subtrees.values()]
    weights, values, *_ = zip(*children, strict=True)
    value = tuple(np.average(values, axis=0, weights=weights).tolist())
    return Node(sum(weights), value, 0.0).split(parse(attribute, list(subtrees)), children)


def labels_in(tree: Any, depth: int = 0) -> list[Any]:
    if depth > MAX_DEPTH:
        raise ValueError(f"The tree passes {MAX_DEPTH} levels. Does it contain itself?")
    if isinstance(tree, Mapping):
        return [label for sub in unpack(tree)[1].values() for label in labels_in(sub, depth + 1)]
    if not isinstance(tree, Hashable):
        raise ValueError(f"A leaf must be a single label, not {tree!r:.60}.")
    return [tree]


def unpack(tree: Mapping) -> tuple[Any, Mapping]:
    match list(tree.items()):
        case [(attribute, Mapping() as subtrees)] if subtrees:
            swapped = len(subtrees) == 2 and str(next(iter(subtrees))).startswith(("> ", "!= "))
            return attribute, dict(reversed(list(subtrees.items()))) if swapped else subtrees
    raise ValueError(f"Expected a label or {{attribute: {{value: subtree}}}}, not {tree!r:.60}.")


def parse(attribute: Hashable, keys: list[Any]) -> Test:
    cut = re.fullmatch(r"<= (-?\d+\.?\d*(?:e[-+]?\d+)?)", str(keys[0]))
    if cut and keys[1:] == [f"> {cut[1]}"]:
        return Condition(attribute, "<=", float(cut[1])), Condition(attribute, ">", float(cut[1]))
    if keys[1:] == [f"!= {keys[0]}"]:
        return Condition(attribute, "=", keys[0]), Condition(attribute, "!=", keys[0])
    return tuple(Condition(attribute, "=", key) for key in keys)
