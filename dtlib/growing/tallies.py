"""Counting a layer's rows by attribute, node and value, and the impurity of such counts."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from .layers import TINY, Layer

# Gives `Tally.totals`, from each [attribute, row]'s cell, the number of cells, y and the weights.
AddUp = Callable[[np.ndarray, int, np.ndarray, np.ndarray], np.ndarray]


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


class Sides(NamedTuple):
    """What `weigh` gives for each run, and for the two sides of the test at each cell."""

    known: np.ndarray
    before: np.ndarray
    n_left: np.ndarray
    after_left: np.ndarray
    n_right: np.ndarray
    after_right: np.ndarray


def sides(cells: Tally, criterion: str, numeric: bool) -> Sides:
    """A cut goes after each cell. If nominal, each cell stands against the rest."""
    left = cells.running() if numeric else cells.totals
    totals = cells.sum_runs(cells.totals)
    right = cells.to_cells(totals) - left
    return Sides(*weigh(totals, criterion), *weigh(left, criterion), *weigh(right, criterion))


def adder(layer: Layer) -> AddUp:
    return partial(_totals, len(layer.data.classes), layer.has_unit_weights)


def tally(layer: Layer, attributes: np.ndarray, y: np.ndarray, add_up: AddUp) -> Tally:
    """Give each possible cell a key, and count the rows of all cells in one `bincount`.

    Every run gets the same number of keys: one for missing values, then one for each code.
    """
    data = layer.data
    keys_a_run = 1 + max(len(data.values[attribute]) for attribute in attributes.tolist())
    n_runs = len(attributes) * layer.size
    n_keys = n_runs * keys_a_run

    places = attributes[:, None] * len(data.y) + layer.rows  # [attribute, row]
    keys = data.codes.take(places, mode="clip")  # all are valid, and clip is faster than a check
    keys += layer.nodes * keys_a_run + 1
    keys += np.arange(0, n_keys, layer.size * keys_a_run)[:, None]  # where each one's runs begin
    count = _count_dense if n_keys <= keys.size else _count_sparse
    cell_keys, totals = count(keys, n_keys, y, layer, add_up)

    run_edges = np.arange(n_runs + 1) * keys_a_run
    bounds = cell_keys.searchsorted(run_edges)
    starts = bounds[:-1]
    lengths = bounds[1:] - starts
    codes = cell_keys - (run_edges[:-1] + 1).repeat(lengths)
    if data.has_gaps[attributes].any():
        totals[:, starts[codes[starts] < 0]] = 0
    return Tally(totals, codes, starts, lengths)


def _count_dense(
    keys: np.ndarray, n_keys: int, y: np.ndarray, layer: Layer, add_up: AddUp
) -> tuple[np.ndarray, np.ndarray]:
    """The keys that occur, and their totals: count every key, then drop the empty ones."""
    totals = add_up(keys, n_keys, y, layer.weights)
    cell_keys = np.flatnonzero(totals.any(axis=0))
    return cell_keys, totals.take(cell_keys, axis=1)


def _count_sparse(
    keys: np.ndarray, n_keys: int, y: np.ndarray, layer: Layer, add_up: AddUp
) -> tuple[np.ndarray, np.ndarray]:
    """The same where most keys are unused: sort them, and number only those that occur."""
    keys, order = sort(keys, n_keys)
    is_new = np.concatenate([[True], keys[1:] != keys[:-1]])
    cell_keys = keys[is_new]
    cells = is_new.cumsum().reshape(order.shape) - 1
    return cell_keys, add_up(cells, len(cell_keys), y.take(order), layer.weights.take(order))


def _totals(
    n_classes: int,
    unit_weights: bool,
    cells: np.ndarray,
    n_cells: int,
    y: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """`Tally.totals`, from the cell that each [attribute, row] is in."""
    amounts = None if unit_weights else np.resize(weights, cells.size)  # counting is faster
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
        return n, gini_weight(n, np.einsum("ij,ij->j", totals, totals))
    return n, x_log_x(n) - x_log_x(totals).sum(axis=0)


def gini_weight(n: np.ndarray, sum_of_squares: np.ndarray) -> np.ndarray:
    return n - sum_of_squares / np.maximum(n, 1e-9)


def x_log_x(x: np.ndarray) -> np.ndarray:
    return x * np.log2(np.maximum(x, TINY))
