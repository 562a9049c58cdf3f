"""A table as whole numbers, and where its rows are at one depth of a growing tree."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..columns import as_numbers, encode, is_numeric, read_labels, read_quantities
from ..methods import EPSILON, Method

TINY = 1e-300  # stands in for 0 under a division or a logarithm
MAX_NODES = 2_000_000  # at one depth
MAX_COPIES = 5_000_000  # of rows with gaps, at one depth
MAX_COUNTS = 50_000_000  # rows times classes: the grower may hold that many counts at once


class Rows(NamedTuple):
    """The training rows of one node."""

    positions: np.ndarray  # in the table
    weights: np.ndarray


@dataclass(frozen=True, eq=False)
class Data:
    """The training table, with a code in place of each value."""

    names: list[Hashable]  # of the attributes
    numeric: np.ndarray  # whether each is cut at a threshold
    values: list[Any]  # each one's distinct values, in order
    codes: np.ndarray  # [attribute, row]: the place of the row's value among them; -1 if missing
    target: Hashable
    y: np.ndarray  # each row's class number, or its quantity in regression
    classes: list[Any]  # empty in regression

    @property
    def all_rows(self) -> Rows:
        return Rows(np.arange(len(self.y)), np.ones(len(self.y)))

    @cached_property
    def has_gaps(self) -> np.ndarray:
        """Whether each attribute has a missing value."""
        return self.codes.min(axis=1) < 0

    @property
    def merged_rows(self) -> Rows:
        """Where few different rows are possible, one stands for all its copies, as their weight.

        Not with gaps or quantities, whose sums would be rounded differently.
        """
        sizes = [len(self.classes), *map(len, self.values)]
        if not 0 < prod(sizes) <= len(self.y) or self.has_gaps.any():
            return self.all_rows
        keys = self.y
        for codes, values in zip(self.codes, self.values, strict=True):
            keys = keys * len(values) + codes
        copies = np.bincount(keys)
        position = np.empty(len(copies), int)
        position[keys] = np.arange(len(keys))
        return Rows(position[copies > 0], copies[copies > 0].astype(float))


class Layer(NamedTuple):
    """Row `rows[i]` is in node `nodes[i]` with weight `weights[i]`; there are `size` nodes.

    A weight is 1 until a missing value makes the branches of a test share the row, unless
    the row stands for its copies too.
    """

    data: Data
    rows: np.ndarray
    nodes: np.ndarray
    weights: np.ndarray
    size: int

    @property
    def has_unit_weights(self) -> bool:
        return bool((self.weights == 1).all())

    def total(self, amounts: Any = 1) -> np.ndarray:
        """The weighted sum of the amounts, for each node."""
        return np.bincount(self.nodes, self.weights * amounts, self.size)

    def only(self, wanted: np.ndarray) -> "Layer":
        """The nodes where `wanted` is true, numbered afresh."""
        if wanted.all():
            return self
        kept = wanted[self.nodes].nonzero()[0]
        new_number = wanted.cumsum() - 1
        nodes = new_number[self.nodes[kept]]
        size = int(np.count_nonzero(wanted))
        return Layer(self.data, self.rows[kept], nodes, self.weights[kept], size)


class Summary(NamedTuple):
    """Each node of a layer as a leaf. The fields are those of `Node`."""

    weight: np.ndarray
    value: np.ndarray  # [class, node]; in regression, one row of means
    error: np.ndarray


def read_data(table: pd.DataFrame, target: Hashable, method: Method) -> Data:
    """Number every column's values once, so that all later work is counting."""
    y, classes = _read_target(table[target], method)
    columns = {name: cells for name, cells in table.items() if name != target}
    numeric = np.array([method.thresholds and is_numeric(c) for c in columns.values()], dtype=bool)
    codes = np.empty((len(columns), len(y)), dtype=int)
    values = []
    for attribute, cells in enumerate(columns.values()):
        read = _encode_numbers if numeric[attribute] else encode
        codes[attribute], distinct = read(cells)
        values.append(distinct)
    return Data(list(columns), numeric, values, codes, target, y, classes)


def _read_target(cells: pd.Series, method: Method) -> tuple[np.ndarray, list[Any]]:
    if method.regression:
        return read_quantities(cells), []
    y, classes = read_labels(cells)
    if len(y) * len(classes) > MAX_COUNTS:
        raise ValueError(f"{len(classes)} classes are too many. Is criterion='variance' meant?")
    return y, classes


def _encode_numbers(cells: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    numbers = as_numbers(cells)
    if cells.dtype.kind in "iu" and np.ptp(numbers) < len(numbers):  # counting beats sorting
        offsets = (numbers - numbers.min()).astype(int)
        occurs = np.bincount(offsets) > 0
        return (occurs.cumsum() - 1)[offsets], occurs.nonzero()[0] + numbers.min()
    distinct, places = np.unique(numbers, return_inverse=True)
    codes = np.where(np.isnan(numbers), -1, places)
    return codes, distinct + 0.0  # adding 0 turns -0.0 into 0.0


def one_node(data: Data, rows: Rows) -> Layer:
    nodes = np.zeros(len(rows.positions), int)
    return Layer(data, rows.positions, nodes, rows.weights, size=1)


def summarise(layer: Layer) -> Summary:
    y = layer.data.y[layer.rows]
    n_classes = len(layer.data.classes)
    if not n_classes:
        return _summarise_quantities(layer, y)
    counts = np.bincount(y * layer.size + layer.nodes, layer.weights, n_classes * layer.size)
    counts = counts.reshape(n_classes, -1)
    weight = counts.sum(axis=0)
    return Summary(weight, counts / (weight + TINY), weight - counts.max(axis=0))


def _summarise_quantities(layer: Layer, y: np.ndarray) -> Summary:
    """Measure each mean from one of the node's own rows, so that a pure node's error is just 0."""
    weight = layer.total()
    anchor = np.zeros(layer.size)
    anchor[layer.nodes] = y
    mean = anchor + layer.total(y - anchor[layer.nodes]) / (weight + TINY)
    error = layer.total((y - mean[layer.nodes]) ** 2)
    return Summary(weight, mean[None], error)


def descend(layer: Layer, branch: np.ndarray, n_branches: np.ndarray) -> Layer:
    """The next layer. A row whose branch is -1 takes them all, in proportion to their weight."""
    size = int(n_branches.sum())
    if size > MAX_NODES:
        raise ValueError("The tree has too many branches. Drop ID-like columns, or use 'cart'.")
    first_child = n_branches.cumsum() - n_branches
    child = first_child[layer.nodes] + branch.clip(min=0)
    known = branch >= 0
    if known.all():
        return Layer(layer.data, layer.rows, child, layer.weights, size)

    n_copies = np.where(known, 1, n_branches[layer.nodes])
    _check_copies(n_copies.sum(), layer.data)
    weight = np.bincount(child[known], layer.weights[known], size) + TINY
    parent_weight = np.add.reduceat(weight, first_child).repeat(n_branches)
    original, child, part = share_out(child, n_copies, weight / parent_weight)
    return Layer(layer.data, layer.rows[original], child, layer.weights[original] * part, size)


def _check_copies(n_rows: int, data: Data) -> None:
    copies = n_rows - len(data.y)
    counts = n_rows * max(1, len(data.classes))
    if copies > MAX_COPIES or counts > MAX_COUNTS:
        raise ValueError("Rows with gaps go down too many branches. Set max_depth, or fill gaps.")


def share_out(child: np.ndarray, n_copies: np.ndarray, share: np.ndarray) -> tuple[np.ndarray, ...]:
    """Copy row i to `n_copies[i]` children, from `child[i]` on, each taking its `share`.

    Returns, for each copy, the row that it came from, its child, and its part of that row.
    """
    original = np.repeat(np.arange(len(child)), n_copies)
    first_copy = n_copies.cumsum() - n_copies
    child = (child - first_copy)[original] + np.arange(len(original))
    part = np.where(n_copies[original] > 1, share[child], 1)
    kept = np.flatnonzero(part > EPSILON)
    return original[kept], child[kept], part[kept]
