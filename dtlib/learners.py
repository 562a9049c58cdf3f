"""From a table to a tree: `grow`, the course's own functions, and the search for the smallest."""

from collections.abc import Hashable, Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .columns import as_numbers, as_table, column, is_numeric, select
from .growing.grower import grow_root
from .growing.layers import Data, read_data
from .growing.refitting import refit
from .measures import information_gain
from .methods import METHODS, configure
from .nodes import Node, branch_for_each
from .pruning import collapse, pessimistic
from .tree import Tree

MOST_NUMERIC_CLASSES = 20  # a numeric target with more values is a quantity


def grow(table: Any, target: Hashable, method: str = "id3", **options: Any) -> Tree:
    """Learn to predict the target from all other columns.

    `method` is 'id3', 'c45', 'cart', 'oblivious' or 'random'; `Method` lists the options.
    Without a `criterion`, a numeric target means regression if it has over 20 values or,
    for CART, if it holds floats.
    """
    table = as_table(table)
    if _is_quantity(column(table, target), method) and options.get("criterion") is None:
        options["criterion"] = "variance"
    settings = configure(method, options)
    data = read_data(table, target, settings)
    root = grow_root(data, settings)
    if settings.c45_rules:
        root = collapse(root)
    if settings.prune:
        root = pessimistic(root, data, data.all_rows)
    tree = Tree(root, data.classes, settings, data)
    return tree.prune_cost_complexity(settings.ccp_alpha) if settings.ccp_alpha else tree


def _is_quantity(target: pd.Series, method: str) -> bool:
    if not is_numeric(target):
        return False
    if method == "cart" and target.dtype.kind == "f":
        return True
    return target.nunique() > MOST_NUMERIC_CLASSES


def id3(table: Any, attributes: Iterable[Hashable], target: Hashable) -> Any:
    """The ID3 tree on these attributes: a label, or {attribute: {value: subtree}}."""
    return grow(select(table, attributes, target), target, "id3", criterion="gain").to_dict()


def best_attribute(table: Any, attributes: Iterable[Hashable], target: Hashable) -> Hashable:
    """The attribute with the highest gain; the earliest of a tie."""
    table = select(table, attributes, target)
    gains = {name: information_gain(table, name, target) for name in table if name != target}
    if not gains:
        raise ValueError("There are no attributes to choose from. Name at least one.")
    floor = max(gains.values()) - METHODS["id3"].tolerance
    return next(name for name, gain in gains.items() if gain > floor)


def best_threshold(table: Any, attribute: Hashable, target: Hashable) -> float:
    """The midpoint t whose test `attribute <= t` gains most; the lowest of a tie.

    With only one value there is nothing to cut, and t is that value.
    """
    table = select(table, [attribute], target)
    numbers = as_numbers(table[attribute])
    table[attribute] = numbers
    stump = grow(table, target, "cart", criterion="gain", max_depth=1)
    if stump.root.conditions:
        return stump.root.conditions[0].value
    return float(np.fmin.reduce(numbers))  # fmin passes over missing values


def smallest_tree(table: Any, target: Hashable) -> Tree:
    """Among the trees with the fewest errors, one with the fewest leaves, by trying them all.

    Every column is nominal, as in ID3. The problem is NP-hard, so only tiny tables are taken.
    """
    table = as_table(table)
    method = METHODS["id3"]
    data = read_data(table, column(table, target).name, method)
    if len(data.names) > 8 or len(data.y) > 256 or (data.codes < 0).any():
        raise ValueError("Exact search takes up to 8 attributes and 256 complete rows. Use grow.")
    root = refit(_smallest_shape(data), data, data.all_rows)
    return Tree(root, data.classes, method, data)


class _Candidate(NamedTuple):
    cost: tuple[int, int]  # its errors, then its leaves, which break a tie
    shape: Node


def _smallest_shape(data: Data) -> Node:
    """The tests of the smallest tree. Its nodes hold no counts yet."""
    y = data.y.tolist()
    columns = data.codes.tolist()
    tests = list(map(branch_for_each, data.names, data.values))
    leaf = Node(0, (), 0)

    @cache
    def search(rows: tuple[int, ...]) -> _Candidate:
        labels = [y[row] for row in rows]
        majority = max(map(labels.count, set(labels)), default=0)
        best = _Candidate((len(rows) - majority, 1), leaf)
        for test, codes in zip(tests, columns, strict=True):
            least_cost = (0, len(test))  # no error, and a leaf on each branch
            if best.cost <= least_cost or len({codes[row] for row in rows}) < 2:
                continue
            parts = [tuple(row for row in rows if codes[row] == code) for code in range(len(test))]
            costs, shapes = zip(*map(search, parts), strict=True)
            errors, leaves = map(sum, zip(*costs, strict=True))
            if (errors, leaves) < best.cost:
                best = _Candidate((errors, leaves), leaf.split(test, shapes))
        return best

    return search(tuple(range(len(y)))).shape
