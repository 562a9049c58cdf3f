"""The best test on every attribute, at every node of a layer."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..methods import EPSILON, Method
from . import c45
from .layers import Data, Layer, Rows, one_node, summarise
from .tallies import Tally, first_best, tally, weigh, x_log_x

BATCH = 60_000  # attributes are scored together up to this many counts, which fit the CPU's cache


class Scores(NamedTuple):
    """The first four are [attribute, node]."""

    gain: np.ndarray  # -inf where the attribute offers no test
    split_info: np.ndarray  # missing values count as one more branch
    code: np.ndarray  # in a two-way test, the last value that takes the first branch
    next_code: np.ndarray  # and the value after it
    unit: np.ndarray  # what a gain of 1 is worth at each node: 1, or its variance in regression


class BestOfRuns(NamedTuple):
    """The best test of each run in a `Tally`."""

    gain: np.ndarray
    known: np.ndarray  # the weight of the rows whose value is not missing
    branch_terms: np.ndarray  # sum n log n over the branch sizes n, for the split info
    code: np.ndarray
    next_code: np.ndarray


def score(layer: Layer, method: Method) -> Scores:
    weight = layer.total()
    y, unit = _target(layer, method)
    n_fields = len(BestOfRuns._fields)
    results = np.empty((n_fields, len(layer.data.names), layer.size))
    for batch in _batches(layer):
        # Keep each tally alive until the next is made. If a batch frees all its arrays at once,
        # the memory goes back to the system, and fetching it again adds half to the time.
        cells = tally(layer, batch, y)
        best = _score_batch(cells, layer, batch, weight, method)
        results[:, batch] = np.array(best).reshape(n_fields, len(batch), layer.size)
    gain, known, branch_terms, code, next_code = results
    split_info = (x_log_x(weight) - branch_terms - x_log_x(weight - known)) / weight
    if method.min_gain < 0 and not method.c45_rules:
        # Even here a column with gaps must gain something: no test parts rows that lack its value.
        has_gaps = known < weight - EPSILON
        gain[has_gaps & (gain < EPSILON)] = -np.inf
    return Scores(gain, split_info, code.astype(int), next_code.astype(int), unit)


def score_table(data: Data, rows: Rows, method: Method) -> pd.DataFrame:
    """Each attribute's scores on the rows of one node. NaN where it offers no test."""
    scores = score(one_node(data, rows), method)
    has_test = scores.gain[:, 0] > -np.inf
    gain = np.where(has_test, scores.gain[:, 0].clip(min=0) * scores.unit, np.nan)
    split_info = np.where(has_test, scores.split_info[:, 0], np.nan)
    columns = {"gain": gain, "split_info": split_info, "gain_ratio": gain / split_info}
    return pd.DataFrame(columns, data.names)


def _target(layer: Layer, method: Method) -> tuple[np.ndarray, np.ndarray]:
    """Each row's target, and each node's `unit`.

    Quantities are standardised within their node, so that one tolerance suits every scale.
    """
    y = layer.data.y[layer.rows]
    if not method.regression:
        return y, np.ones(layer.size)
    weight, [mean], error = summarise(layer)
    variance = np.where(error > 0, error / weight, 1)
    return (y - mean[layer.nodes]) / np.sqrt(variance)[layer.nodes], variance


def _batches(layer: Layer) -> Iterator[np.ndarray]:
    """The attributes, in groups that are all numeric or all nominal."""
    counts_each = len(layer.rows) * max(2, len(layer.data.classes))
    size = max(1, BATCH // counts_each)
    for of_one_type in (layer.data.numeric, ~layer.data.numeric):
        attributes = of_one_type.nonzero()[0]
        for start in range(0, len(attributes), size):
            yield attributes[start : start + size]


def _score_batch(
    cells: Tally, layer: Layer, batch: np.ndarray, node_weight: np.ndarray, method: Method
) -> BestOfRuns:
    weight = np.concatenate([node_weight] * len(batch))  # of each run
    numeric = layer.data.numeric[batch[0]]
    if not numeric and not method.binary:
        return _multiway(cells, weight, method)
    least: np.ndarray | int = method.min_samples_leaf
    if numeric and method.c45_rules:
        least = c45.least_side(cells, layer, batch, method.min_samples_leaf)
    return _two_way(cells, weight, method, numeric, least)


def _multiway(cells: Tally, weight: np.ndarray, method: Method) -> BestOfRuns:
    """A branch for each value. Dividing by the node's whole weight discounts missing values."""
    known, before = weigh(cells.sum_runs(cells.totals), method.criterion)
    sizes, after = weigh(cells.totals, method.criterion)
    large_branches = cells.sum_runs(sizes > method.min_samples_leaf - EPSILON)
    gain = np.where(large_branches >= 2, (before - cells.sum_runs(after)) / weight, -np.inf)
    no_code = np.zeros(len(gain))
    return BestOfRuns(gain, known, cells.sum_runs(x_log_x(sizes)), no_code, no_code)


def _two_way(
    cells: Tally, weight: np.ndarray, method: Method, numeric: bool, least: np.ndarray | int
) -> BestOfRuns:
    """Score a cut after each cell, or if nominal each cell against the rest; keep the best."""
    left = cells.running() if numeric else cells.totals
    totals = cells.sum_runs(cells.totals)
    known, before = weigh(totals, method.criterion)
    n_left, after_left = weigh(left, method.criterion)
    n_right, after_right = weigh(cells.to_cells(totals) - left, method.criterion)
    gain = (cells.to_cells(before) - after_left - after_right) / cells.to_cells(weight)
    valid = np.minimum(n_left, n_right) > least - EPSILON
    gain[~valid] = -np.inf

    best = first_best(gain, cells.starts, cells.lengths, method.tolerance)
    gain = gain[best]
    if numeric and method.c45_rules:
        gain = c45.charged(gain, cells.sum_runs(valid), weight)
    branch_terms = x_log_x(n_left[best]) + x_log_x(n_right[best])
    next_code = cells.codes.take(best + 1, mode="clip")
    return BestOfRuns(gain, known, branch_terms, cells.codes[best], next_code)
