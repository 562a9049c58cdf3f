"""Counting a layer's rows by attribute, node and value, and the impurity of such counts."""

from typing import NamedTuple

import numpy as np

from .layers import TINY, Layer


class Tally(NamedTuple):
    """A cell is the rows of one node with one value. A run is one attribute's cells at one node.

    At PlayTennis's root, Outlook's run has the cells Overcast, Rain and Sunny.
    Runs go attribute by attribute, node by node; their cells go by increasing value.
    """

    totals: np.ndarray  # [class, cell] weights; in regression, the weight and the weighted sum
    codes: np.ndarray  # each cell's value; the cell of missing values has totals of 0
    starts: np.ndarray  # each run's first cell
    lengths: np.ndarray  # each run's number of cells

    def sum_runs(self, of_cells: np.ndarray) -> np.ndarray:
        return np.add.reduceat(of_cells, self.starts, axis=-1)

    def to_cells(self, of_runs: np.ndarray) -> np.ndarray:
        return of_runs.repeat(self.lengths, axis=-1)

    def running(self) -> np.ndarray:
        """The totals of each run, up to and including each cell."""
        sums = self.totals.cumsum(axis=1)
        before_run = sums[:, self.starts] - self.totals[:, self.starts]
        sums -= self.to_cells(before_run)
        return sums


def tally(layer: Layer, attributes: np.ndarray, y: np.ndarray) -> Tally:
    """Give each possible cell a key, and count the rows of all cells in one `bincount`.

    Every run gets the same number of keys: one for missing values, then one for each code.
    """
    data = layer.data
    keys_a_run = 1 + max(len(data.values[attribute]) for attribute in attributes.tolist())
    run_edges = np.arange(len(attributes) * layer.size + 1) * keys_a_run
    first_keys = run_edges[:-1]
    n_keys = int(run_edges[-1])

    keys = data.codes.take(attributes[:, None] * len(data.y) + layer.rows)  # [attribute, row]
    keys += layer.nodes * keys_a_run + 1
    keys += first_keys[:: layer.size, None]  # where each attribute's runs begin
    count = _count_dense if n_keys <= keys.size else _count_sparse
    cell_keys, totals = count(keys, n_keys, y, layer)

    bounds = cell_keys.searchsorted(run_edges)
    starts = bounds[:-1]
    lengths = bounds[1:] - starts
    codes = cell_keys - (first_keys + 1).repeat(lengths)
    missing = starts[codes[starts] < 0]
    totals[:, missing] = 0
    return Tally(totals, codes, starts, lengths)


def _count_dense(
    keys: np.ndarray, n_keys: int, y: np.ndarray, layer: Layer
) -> tuple[np.ndarray, np.ndarray]:
    """The keys that occur, and their totals: count every key, then drop the empty ones."""
    totals = _totals(keys, n_keys, y, layer.weights, len(layer.data.classes))
    cell_keys = np.flatnonzero(totals.any(axis=0))
    return cell_keys, totals.take(cell_keys, axis=1)


def _count_sparse(
    keys: np.ndarray, n_keys: int, y: np.ndarray, layer: Layer
) -> tuple[np.ndarray, np.ndarray]:
    """The same where most keys are unused: sort them, and number only those that occur."""
    keys, order = sort(keys, n_keys)
    is_new = np.concatenate([[True], keys[1:] != keys[:-1]])
    cell_keys = keys[is_new]
    cells = is_new.cumsum().reshape(order.shape) - 1
    weights = layer.weights.take(order)
    totals = _totals(cells, len(cell_keys), y.take(order), weights, len(layer.data.classes))
    return cell_keys, totals


def _totals(
    cells: np.ndarray, n_cells: int, y: np.ndarray, weights: np.ndarray, n_classes: int
) -> np.ndarray:
    """`Tally.totals`, from the cell that each [attribute, row] is in."""
    whole_rows = weights.min() == 1  # counting is faster than adding weights
    amounts = None if whole_rows else np.resize(weights, cells.size)
    if n_classes:
        bins = (y * n_cells + cells).ravel()
        return np.bincount(bins, amounts, n_classes * n_cells).reshape(n_classes, n_cells)
    sizes = np.bincount(cells.ravel(), amounts, n_cells)
    sums = np.bincount(cells.ravel(), np.resize(weights * y, cells.size), n_cells)
    return np.array([sizes, sums])


def sort(keys: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row of keys sorted, end to end, and their `argsort`. All keys are below `limit`.

    Packing each position into its key's low bits is three times as fast as `argsort`.
    """
    n_positions = keys.shape[1]
    bits = n_positions.bit_length()
    if (limit << bits) >= 2**63:  # the packed keys would overflow
        return np.sort(keys).ravel(), np.argsort(keys)
    packed = np.sort((keys << bits) | np.arange(n_positions))
    low_bits = (1 << bits) - 1
    return packed.ravel() >> bits, packed & low_bits


def first_best(
    merit: np.ndarray, starts: np.ndarray, lengths: np.ndarray | int, tolerance: float
) -> np.ndarray:
    """Each run's winner, where a later candidate must beat the leader by over the tolerance."""
    floor = np.maximum.reduceat(merit, starts) - 100 * tolerance  # nothing below it can win
    contenders = (merit > floor.repeat(lengths)).nonzero()[0]
    winners = starts.copy()
    while len(contenders):  # only a chain of near ties needs a second round
        runs = starts.searchsorted(contenders, side="right") - 1
        leaders = contenders[runs.searchsorted(runs)]  # the first contender of each one's run
        winners[runs] = leaders
        contenders = contenders[merit[contenders] > merit[leaders] + tolerance]
    return winners


def weigh(totals: np.ndarray, criterion: str) -> tuple[np.ndarray, np.ndarray]:
    """The weight n of each group of rows, and n times its impurity.

    These are the measures of `dtlib.formulas`, with c / n for the share p of a class.
    Entropy gives n log n - sum c log c, and Gini gives n - sum c^2 / n.
    Variance gives sum y^2 - (sum y)^2 / n, whose first term no split changes, so it is left out.
    """
    if criterion == "variance":
        n, sum_of_y = totals
        return n, -(sum_of_y**2) / np.maximum(n, 1e-9)
    n = totals.sum(axis=0)
    if criterion == "gini":
        sum_of_squares = np.einsum("ij,ij->j", totals, totals)
        return n, n - sum_of_squares / np.maximum(n, 1e-9)
    return n, x_log_x(n) - x_log_x(totals).sum(axis=0)


def x_log_x(x: np.ndarray) -> np.ndarray:
    return x * np.log2(np.maximum(x, TINY))
