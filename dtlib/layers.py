"""A table as whole numbers, and where its rows are at one depth of a growing tree."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .columns import as_numbers, encode, is_numeric, read_labels
from .methods import EPSILON, Method

TINY = 1e-300  # stands in for 0 under a division or a logarithm
MAX_NODES, MAX_COPIES = 2_000_000, 5_000_000  # at one depth; gaps make the copies of rows
MAX_COUNTS = 50_000_000  # rows times classes: the grower may hold that many counts at once
Rows = tuple[np.ndarray, np.ndarray]  # positions in a table, and their weights


@dataclass(frozen=True, eq=False)
class Data:
    names: list[Hashable]  # of the attributes
    numeric: np.ndarray  # whether each is cut at a threshold
    values: list[Any]  # each one's distinct values, in order
    codes: np.ndarray  # [attribute, row]: the place of the row's value among them; -1 if missing
    target: Hashable
    y: np.ndarray  # each row's class number, or its quantity in regression
    classes: list[Any]  # empty in regression

    @property
    def all_rows(self) -> Rows:
        return np.arange(len(self.y)), np.ones(len(self.y))


class Layer(NamedTuple):
    """Row `rows[i]` is in node `nodes[i]` with weight `weights[i]`; there are `size` nodes.

    A weight is 1 until a missing value makes the branches of a test share the row.
    """

    data: Data
    rows: np.ndarray
    nodes: np.ndarray
    weights: np.ndarray
    size: int

    def total(self, amounts: Any = 1) -> np.ndarray:
        """The weighted sum of the amounts, for each node."""
        return np.bincount(self.nodes, self.weights * amounts, self.size)

    def only(self, wanted: np.ndarray) -> "Layer":
        """The nodes where `wanted` is true, numbered afresh."""
        kept, size = wanted[self.nodes].nonzero()[0], int(np.count_nonzero(wanted))
        nodes = (wanted.cumsum() - 1)[self.nodes[kept]]
        return Layer(self.data, self.rows[kept], nodes, self.weights[kept], size)


def read_data(table: pd.DataFrame, target: Hashable, method: Method) -> Data:
    """Number every column's values once, so that all later work is counting."""
    y, classes = read_labels(table[target], method.criterion == "variance")
    if len(y) * len(classes) > MAX_COUNTS:
        raise ValueError(f"{len(classes)} classes are too many. Is criterion='variance' meant?")
    columns = {name: cells for name, cells in table.items() if name != target}
    numeric = np.array([method.thresholds and is_numeric(c) for c in columns.values()], dtype=bool)
    codes = np.empty((len(columns), len(y)), dtype=int)
    values: list[Any] = [None] * len(columns)
    for a, cells in enumerate(columns.values()):
        if numeric[a]:
            distinct, places = np.unique(numbers := as_numbers(cells), return_inverse=True)
            codes[a], values[a] = np.where(np.isnan(numbers), -1, places), distinct + 0.0  # not -0
        else:
            codes[a], values[a] = encode(cells)
    return Data(list(columns), numeric, values, codes, target, y, classes)


def one_node(data: Data, rows: Rows) -> Layer:
    return Layer(data, rows[0], np.zeros(len(rows[0]), int), rows[1], 1)


def summarise(layer: Layer) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each node's weight, value and error as a leaf; see `Node`. Values are [class, node]."""
    y, n_classes = layer.data.y[layer.rows], len(layer.data.classes)
    if n_classes:
        counts = np.bincount(y * layer.size + layer.nodes, layer.weights, n_classes * layer.size)
        counts = counts.reshape(n_classes, -1)
        weight = counts.sum(axis=0)
        return weight, counts / (weight + TINY), weight - counts.max(axis=0)
    weight, anchor = layer.total(), np.zeros(layer.size)
    anchor[layer.nodes] = y  # measured from one of its own rows, a pure node's error is exactly 0
    mean = anchor + layer.total(y - anchor[layer.nodes]) / (weight + TINY)
    return weight, mean[None], layer.total((y - mean[layer.nodes]) ** 2)


def descend(layer: Layer, branch: np.ndarray, n_branches: np.ndarray) -> Layer:
    """The next layer. A row whose branch is -1 takes them all, in proportion to their weight."""
    first, size = n_branches.cumsum() - n_branches, int(n_branches.sum())
    child, known = first[layer.nodes] + branch.clip(min=0), branch >= 0
    if size > MAX_NODES:
        raise ValueError("The tree has too many branches. Drop ID-like columns, or use 'cart'.")
    if known.all():
        return Layer(layer.data, layer.rows, child, layer.weights, size)
    n_copies, data = np.where(known, 1, n_branches[layer.nodes]), layer.data
    if n_copies.sum() > min(len(data.y) + MAX_COPIES, MAX_COUNTS // max(1, len(data.classes))):
        raise ValueError("Rows with gaps go down too many branches. Set max_depth, or fill gaps.")
    weight = np.bincount(child[known], layer.weights[known], size) + TINY
    share = weight / np.repeat(np.add.reduceat(weight, first), n_branches)
    copy, child, part = share_out(child, n_copies, share)
    return Layer(data, layer.rows[copy], child, layer.weights[copy] * part, size)


def share_out(child: np.ndarray, n_copies: np.ndarray, share: np.ndarray) -> tuple[np.ndarray, ...]:
    """Copy each row to n children, from `child` on. Returns each copy's row, child and part."""
    copy = np.repeat(np.arange(len(child)), n_copies)
    child = (child + n_copies - n_copies.cumsum())[copy] + np.arange(len(copy))
    part = np.where(n_copies[copy] > 1, share[child], 1)
    kept = np.flatnonzero(part > EPSILON)
    return copy[kept], child[kept], part[kept]
