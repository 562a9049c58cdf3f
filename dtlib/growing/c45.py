"""The rules of thumb that C4.5 adds to the gain ratio. Its pruning is in `dtlib.pruning`."""

from bisect import bisect_left

import numpy as np

from ..methods import EPSILON
from .layers import Data, Layer
from .tallies import Tally, first_best

MANY_VALUES = 0.3  # an attribute with this many values per row is like an ID
NEARLY_AVERAGE = 1e-3  # a gain this little below the average still competes
LEAST_GAP = 1e-5  # no cut goes between numbers that lie closer
LEAST_SHARE = 0.1  # each side of a cut needs this share of the mean class's rows
ENOUGH_ROWS = 25  # but never more than this


def ratios(gain: np.ndarray, split_info: np.ndarray, averaged: np.ndarray) -> np.ndarray:
    """Gain / split info, but only at average gain or more: a tiny split info must not win alone."""
    average = gain.sum(axis=0, where=averaged) / averaged.sum(axis=0).clip(min=1)
    ratio = gain / split_info.clip(min=EPSILON)
    competes = averaged.any(axis=0) & (gain >= average - NEARLY_AVERAGE) & (ratio > EPSILON)
    return np.where(competes, ratio, -np.inf)


def in_average(data: Data) -> np.ndarray:
    """The attributes that count in the average gain. One like an ID would lift it out of reach."""
    many = MANY_VALUES * len(data.y) - EPSILON
    counted = data.numeric | [len(values) < many for values in data.values]
    return counted if counted.any() else np.ones_like(counted)


def charged(gain: np.ndarray, n_cuts: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """A threshold's gain, less the bits a row that it takes to name one cut among all."""
    gain = gain - np.log2(n_cuts.clip(min=1)) / weight
    gain[gain < EPSILON] = -np.inf
    return gain


def least_side(cells: Tally, layer: Layer, attributes: np.ndarray, least_leaf: int) -> np.ndarray:
    """The weight that both sides need for a cut after each cell."""
    codes_by_attribute = np.split(cells.codes, cells.starts[layer.size :: layer.size])
    pairs = zip(attributes, codes_by_attribute, strict=True)
    values = np.concatenate([layer.data.values[attribute][codes] for attribute, codes in pairs])
    share = LEAST_SHARE * cells.sum_runs(cells.totals).mean(axis=0)
    least = np.where(share > least_leaf, share.clip(max=ENOUGH_ROWS), least_leaf)
    far_from_next = values + LEAST_GAP < np.roll(values, -1)
    return np.where(far_from_next, cells.to_cells(least), np.inf)


def threshold(middle: float, values: np.ndarray, codes: np.ndarray) -> float:
    """The table's largest value up to the midpoint, the earliest of a tie."""
    top = bisect_left(values, EPSILON, key=lambda value: value - middle) - 1
    if top == 0 or values[top] - values[top - 1] > EPSILON:
        return values.item(top)
    below = values[codes[(codes >= 0) & (codes <= top)]]
    [largest] = first_best(below, np.array([0]), len(below), EPSILON)
    return below.item(largest)
