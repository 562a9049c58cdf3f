"""The best test on every attribute, at every node of a layer."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .c45 import least_side
from .layers import Layer, summarise
from .methods import EPSILON, Method
from .tallies import Tally, first_best, tally, weigh, x_log_x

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
        numeric = layer.data.numeric[batch[0]]
        least: np.ndarray | int = method.min_samples_leaf
        if numeric and method.c45_rules:
            least = least_side(cells, layer, batch, method.min_samples_leaf)
        if numeric or method.binary:
            result = two_way(cells, weights, method, numeric, least)
        else:
            result = multiway(cells, weights, method)
        results[:, batch] = np.array(result).reshape(5, len(batch), layer.size)
    gain, known, branch_terms, code, next_code = results  # a branch's term is n log n
    split_info = (x_log_x(weight) - branch_terms - x_log_x(weight - known)) / weight
    if method.min_gain < 0 and not method.c45_rules:  # no test can part rows that lack its value
        gain[(gain < EPSILON) & (known < weight - EPSILON)] = -np.inf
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


def two_way(
    cells: Tally, weight: np.ndarray, method: Method, numeric: bool, least: np.ndarray | int
) -> list[np.ndarray]:
    """Score a cut after each cell, or else each cell against the rest; keep each run's best."""
    left, totals = cells.running() if numeric else cells.totals, cells.sum_runs(cells.totals)
    known, before = weigh(totals, method.criterion)
    n_left, after_left = weigh(left, method.criterion)
    n_right, after_right = weigh(cells.to_cells(totals) - left, method.criterion)
    gain = (cells.to_cells(before) - after_left - after_right) / cells.to_cells(weight)
    valid = np.minimum(n_left, n_right) > least - EPSILON
    gain[~valid] = -np.inf
    best = first_best(gain, cells.starts, cells.lengths, method.tolerance)
    gain = gain[best]
    if numeric and method.c45_rules:  # charge the bits that it takes to name one cut of them all
        gain -= np.log2(cells.sum_runs(valid).clip(min=1)) / weight
        gain[gain < EPSILON] = -np.inf
    branch_terms = x_log_x(n_left[best]) + x_log_x(n_right[best])
    return [gain, known, branch_terms, cells.codes[best], cells.codes.take(best + 1, mode="clip")]
