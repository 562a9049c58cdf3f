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
    lengths: np.ndarray

    def sum_runs(self, of_cells: np.ndarray) -> np.ndarray:
        return np.add.reduceat(of_cells, self.starts, axis=-1)

    def to_cells(self, of_runs: np.ndarray) -> np.ndarray:
        return of_runs.repeat(self.lengths, axis=-1)

    def running(self) -> np.ndarray:
        """The totals of each run, up to and including each cell."""
        sums = self.totals.cumsum(axis=1)
        sums -= self.to_cells(sums[:, self.starts] - self.totals[:, self.starts])
        return sums


def tally(layer: Layer, attributes: np.ndarray, y: np.ndarray) -> Tally:
    """Give each (attribute, node, value) a number, and count them all in one `bincount`."""
    data, k, weights = layer.data, len(layer.data.classes), layer.weights
    width = 1 + max(len(data.values[a]) for a in attributes.tolist())
    runs = np.arange(len(attributes) * layer.size + 1) * width
    keys = data.codes.take(attributes[:, None] * len(data.y) + layer.rows)
    keys += layer.nodes * width + 1
    keys += runs[: -1 : layer.size, None]
    if runs[-1] <= keys.size:
        totals = count(keys, runs[-1], y, weights, k)
        cells = np.flatnonzero(totals.any(axis=0))
        totals = totals.take(cells, axis=1)
    else:  # most cells would be empty, so sort, and number only those that occur
        keys, order = sort(keys, int(runs[-1]))
        is_new = np.concatenate([[True], keys[1:] != keys[:-1]])
        cells, numbers = keys[is_new], is_new.cumsum().reshape(order.shape) - 1
        totals = count(numbers, len(cells), y.take(order), weights.take(order), k)
    bounds = cells.searchsorted(runs)
    starts, lengths = bounds[:-1], bounds[1:] - bounds[:-1]
    codes = cells - (runs[:-1] + 1).repeat(lengths)
    totals[:, starts[codes[starts] < 0]] = 0
    return Tally(totals, codes, starts, lengths)


def count(cells: np.ndarray, n: int, y: np.ndarray, weights: np.ndarray, k: int) -> np.ndarray:
    """The totals of n cells, for k classes. `cells` is [attribute, row]."""
    whole = weights.min() == 1  # whole numbers add up faster
    amounts = None if whole else np.resize(weights, cells.size)
    if k:
        return np.bincount((y * n + cells).ravel(), amounts, k * n).reshape(k, n)
    sums = np.bincount(cells.ravel(), np.resize(weights * y, cells.size), n)
    return np.array([np.bincount(cells.ravel(), amounts, n), sums])


def sort(keys: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """The keys sorted, and their `argsort`, thrice as fast: positions ride in the low bits."""
    bits = keys.shape[1].bit_length()
    if limit << bits >= 2**63:
        return np.sort(keys).ravel(), np.argsort(keys)
    packed = np.sort(keys << bits | np.arange(keys.shape[1]))
    return packed.ravel() >> bits, packed & (1 << bits) - 1


def first_best(
    merit: np.ndarray, starts: np.ndarray, lengths: np.ndarray | int, tolerance: float
) -> np.ndarray:
    """Each run's winner, where a later candidate must beat the leader by over the tolerance."""
    floor = np.maximum.reduceat(merit, starts) - 100 * tolerance  # the rest are out of the race
    ahead, winners = (merit > floor.repeat(lengths)).nonzero()[0], starts.copy()
    while len(ahead):  # only a chain of near ties needs a second round
        runs = starts.searchsorted(ahead, side="right") - 1
        winners[runs] = leaders = ahead[runs.searchsorted(runs)]
        ahead = ahead[merit[ahead] > merit[leaders] + tolerance]
    return winners


def weigh(totals: np.ndarray, criterion: str) -> tuple[np.ndarray, np.ndarray]:
    """The weight n of each group of rows, and n times its impurity.

    With class counts c, entropy gives n log n - sum c log c, and Gini gives n - sum c^2 / n.
    Variance gives sum y^2 - (sum y)^2 / n, whose first term no split changes, so it is left out.
    """
    if criterion == "variance":
        return totals[0], -(totals[1] ** 2) / np.maximum(totals[0], 1e-9)
    n = totals.sum(axis=0)
    if criterion == "gini":
        return n, n - np.einsum("ij,ij->j", totals, totals) / np.maximum(n, 1e-9)
    return n, x_log_x(n) - x_log_x(totals).sum(axis=0)


def x_log_x(x: np.ndarray) -> np.ndarray:
    return x * np.log2(np.maximum(x, TINY))
