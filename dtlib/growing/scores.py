"""The best test on every attribute, at every node of a layer."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..methods import EPSILON, Method
from . import c45, many_classes
from .layers import Data, Layer, Rows, one_node, summarise
from .tallies import AddUp, Sides, Tally, adder, first_best, sides, tally, weigh, x_log_x

BATCH = 60_000  # attributes are scored together up to this many counts, which fit the CPU's cache


class Scores(NamedTuple):
    """The first five are [attribute, node]."""

    gain: np.ndarray  # -inf where the attribute offers no test
    known: np.ndarray  # as in `BestOfRuns`
    branch_terms: np.ndarray
    code: np.ndarray  # in a two-way test, the last value that takes the first branch
    next_code: np.ndarray  # and the value after it
    unit: np.ndarray  # what a gain of 1 is worth at each node: 1, or its variance in regression
    weight: np.ndarray  # of each node

    @property
    def split_info(self) -> np.ndarray:
        """Missing values count as one more branch."""
        missing = self.weight - self.known
        return (x_log_x(self.weight) - self.branch_terms - x_log_x(missing)) / self.weight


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
    by_squares = many_classes.suited(layer, method)
    for batch, add_up in _batches(layer, by_squares):
        # Keep each tally alive until the next is made. If a batch frees all its arrays at once,
        # the memory goes back to the system, and fetching it again adds half to the time.
        cells = tally(layer, batch, y, add_up)
        best = _score_batch(cells, layer, batch, weight, method, by_squares[batch[0]])
        results[:, batch] = np.array(best).reshape(n_fields, len(batch), layer.size)
    gain, known, branch_terms, code, next_code = results
    if method.min_gain < 0 and not method.c45_rules:
        # Even here a column with gaps must gain something: no test parts rows that lack its value.
        has_gaps = known < weight - EPSILON
        gain[has_gaps & (gain < EPSILON)] = -np.inf
    return Scores(gain, known, branch_terms, code.astype(int), next_code.astype(int), unit, weight)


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


def _batches(layer: Layer, by_squares: np.ndarray) -> Iterator[tuple[np.ndarray, AddUp]]:
    """The attributes, in groups that are all numeric or all nominal, and are added up alike."""
    numeric = layer.data.numeric
    n_totals = max(2, len(layer.data.classes))
    kinds = [
        (by_squares, many_classes.adder, many_classes.N_TOTALS),
        (numeric & ~by_squares, adder, n_totals),
        (~numeric, adder, n_totals),
    ]
    for of_one_kind, adder_for, totals_a_cell in kinds:
        attributes = of_one_kind.nonzero()[0]
        if len(attributes):
            add_up = adder_for(layer)
            size = max(1, BATCH // (len(layer.rows) * totals_a_cell))
            for start in range(0, len(attributes), size):
                yield attributes[start : start + size], add_up


def _score_batch(
    cells: Tally,
    layer: Layer,
    batch: np.ndarray,
    node_weight: np.ndarray,
    method: Method,
    by_squares: bool,
) -> BestOfRuns:
    weight = np.concatenate([node_weight] * len(batch))  # of each run
    numeric = layer.data.numeric[batch[0]]
    if not numeric and not method.binary:
        return _multiway(cells, weight, method)
    least: np.ndarray | int = method.min_samples_leaf
    if numeric and method.c45_rules:
        least = c45.least_side(cells, layer, batch, method.min_samples_leaf)
    weighed = many_classes.sides(cells) if by_squares else sides(cells, method.criterion, numeric)
    return _two_way(cells, weighed, weight, method, numeric, least)


def _multiway(cells: Tally, weight: np.ndarray, method: Method) -> BestOfRuns:
    """A branch for each value. Dividing by the node's whole weight discounts missing values."""
    known, before = weigh(cells.sum_runs(cells.totals), method.criterion)
    sizes, after = weigh(cells.totals, method.criterion)
    large_branches = cells.sum_runs(sizes > method.min_samples_leaf - EPSILON)
    gain = np.where(large_branches >= 2, (before - cells.sum_runs(after)) / weight, -np.inf)
    no_code = np.zeros(len(gain))
    return BestOfRuns(gain, known, cells.sum_runs(x_log_x(sizes)), no_code, no_code)


def _two_way(
    cells: Tally,
    weighed: Sides,
    weight: np.ndarray,
    method: Method,
    numeric: bool,
    least: np.ndarray | int,
) -> BestOfRuns:
    """Score the test at each cell, and keep each run's best."""
    known, before, n_left, after_left, n_right, after_right = weighed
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
