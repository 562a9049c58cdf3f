"""The best test on every attribute, at every node of a layer."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from .layers import Layer, summarise
from .methods import EPSILON, Method
from .tallies import Tally, tally, weigh, x_log_x

BATCH = 60_000  # attributes are scored together up to this many counts, which fit the CPU's cache


class Scores(NamedTuple):
    """The first four are [attribute, node]."""

    gain: np.ndarray  # -inf where the attribute offers no test
    split_info: np.ndarray  # missing values count as one more branch
    code: np.ndarray  # in a two-way test, the last value that takes the first branch
    next_code: np.ndarray  # and the value after it
    unit: np.ndarray  # what a gain of 1 is worth at each node: 1, or its variance in regression


def score(layer: Layer, method: Method) -> Scores:
    y, weight, unit = layer.data.y[layer.rows], layer.total(), np.ones(layer.size)
    if method.criterion == "variance":  # in standard units, rounding is harmless at any scale
        _, (mean,), error = summarise(layer)
        unit = np.where(error > 0, error / weight, 1)
        y = (y - mean[layer.nodes]) / np.sqrt(unit)[layer.nodes]
    results = np.empty((5, len(layer.data.names), layer.size))
    for batch in batches(layer):
        cells, weights = tally(layer, batch, y), np.concatenate([weight] * len(batch))
        if layer.data.numeric[batch[0]]:
            result = two_way(cells, weights, method, *cuts(cells, layer, batch, method))
        elif method.binary:  # each value against the rest
            result = two_way(cells, weights, method, cells.totals, None)
        else:
            result = multiway(cells, weights, method)
        results[:, batch] = np.array(result).reshape(5, len(batch), layer.size)
    gain, known, branch_terms, code, next_code = results  # a branch's term is n log n
    split_info = (x_log_x(weight) - branch_terms - x_log_x(weight - known)) / weight
    return Scores(gain, split_info, code.astype(int), next_code.astype(int), unit)


def batches(layer: Layer) -> Iterator[np.ndarray]:
    step = max(1, BATCH // (len(layer.rows) * max(2, len(layer.data.classes))))
    for (alike,) in (layer.data.numeric.nonzero(), (~layer.data.numeric).nonzero()):
        yield from (alike[i : i + step] for i in range(0, len(alike), step))


def multiway(cells: Tally, weight: np.ndarray, method: Method) -> list[np.ndarray]:
    """A branch for each value. Dividing by the node's whole weight discounts missing values."""
    known, before = weigh(cells.sum_runs(cells.totals), method.criterion)
    sizes, after = weigh(cells.totals, method.criterion)
    valid = cells.sum_runs(sizes > method.min_samples_leaf - EPSILON) >= 2
    gain = np.where(valid, (before - cells.sum_runs(after)) / weight, -np.inf)
    return [gain, known, cells.sum_runs(x_log_x(sizes)), np.zeros(len(gain)), np.zeros(len(gain))]


def cuts(cells: Tally, layer: Layer, batch: np.ndarray, method: Method) -> tuple[np.ndarray, Any]:
    """The totals up to and including each cell, and C4.5's minimum size for a cut there."""
    running = cells.totals.cumsum(axis=1)
    running -= cells.to_cells(running[:, cells.starts] - cells.totals[:, cells.starts])
    if not method.c45_rules:
        return running, None
    by_column = np.split(cells.codes, cells.starts[layer.size :: layer.size])
    values = np.concatenate([layer.data.values[a][by_column[i]] for i, a in enumerate(batch)])
    tenth = 0.1 * cells.sum_runs(cells.totals).mean(axis=0)
    least = np.where(tenth > method.min_samples_leaf, tenth.clip(max=25), method.min_samples_leaf)
    return running, np.where(values + 1e-5 < np.roll(values, -1), cells.to_cells(least), np.inf)


def two_way(
    cells: Tally, weight: np.ndarray, method: Method, left: np.ndarray, least: np.ndarray | None
) -> list[np.ndarray]:
    """Score every cell's test, and keep the best of each run."""
    totals = cells.sum_runs(cells.totals)
    known, before = weigh(totals, method.criterion)
    n_left, after_left = weigh(left, method.criterion)
    n_right, after_right = weigh(cells.to_cells(totals) - left, method.criterion)
    gain = (cells.to_cells(before) - after_left - after_right) / cells.to_cells(weight)
    minimum = method.min_samples_leaf if least is None else least
    valid = np.minimum(n_left, n_right) > minimum - EPSILON
    gain[~valid] = -np.inf
    best = first_best(gain, cells.starts, cells.lengths, method.tolerance)
    gain = gain[best]
    if least is not None:  # C4.5 charges the bits that it takes to name one cut among them all
        gain -= np.log2(cells.sum_runs(valid).clip(min=1)) / weight
        gain[gain < EPSILON] = -np.inf
    branch_terms = x_log_x(n_left[best]) + x_log_x(n_right[best])
    return [gain, known, branch_terms, cells.codes[best], cells.codes.take(best + 1, mode="clip")]


def first_best(
    merit: np.ndarray, starts: np.ndarray, lengths: np.ndarray | int, tolerance: float
) -> np.ndarray:
    """Each run's winner, where a later candidate must beat the leader by over the tolerance."""
    floor = np.maximum.reduceat(merit, starts) - 100 * tolerance
    ahead, winners = (merit > floor.repeat(lengths)).nonzero()[0], starts.copy()
    while len(ahead):  # only a chain of near ties needs a second round
        runs = starts.searchsorted(ahead, side="right") - 1
        winners[runs] = leaders = ahead[runs.searchsorted(runs)]
        ahead = ahead[merit[ahead] > merit[leaders] + tolerance]
    return winners
