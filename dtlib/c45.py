"""The rules of thumb that C4.5 adds to the gain ratio. Its pruning is in `pruning`."""

from bisect import bisect_left

import numpy as np

from .layers import Data, Layer
from .methods import EPSILON
from .tallies import Tally, first_best

MANY_VALUES = 0.3  # an attribute with this many values per row is like an ID
NEARLY_AVERAGE = 1e-3  # a gain this little below the average still competes
LEAST_GAP = 1e-5  # no cut goes between numbers that lie closer
LEAST_SHARE, ENOUGH_ROWS = 0.1, 25  # a cut's side needs this share of a mean class, up to 25 rows


def ratios(gain: np.ndarray, split_info: np.ndarray, averaged: np.ndarray) -> np.ndarray:
    """Gain / split info, but only at average gain or more: a tiny split info must not win alone."""
    average = gain.sum(axis=0, where=averaged) / averaged.sum(axis=0).clip(min=1)
    ratio = gain / split_info.clip(min=EPSILON)
    competes = averaged.any(axis=0) & (gain >= average - NEARLY_AVERAGE) & (ratio > EPSILON)
    return np.where(competes, ratio, -np.inf)


def in_average(data: Data) -> np.ndarray:
    """The attributes that count in the average gain. One like an ID would lift it out of reach."""
    few = data.numeric | [len(v) < MANY_VALUES * len(data.y) - EPSILON for v in data.values]
    return few if few.any() else ~few


def least_side(cells: Tally, layer: Layer, attributes: np.ndarray, least_leaf: int) -> np.ndarray:
    """The weight that both sides need for a cut after each cell."""
    codes = np.split(cells.codes, cells.starts[layer.size :: layer.size])
    values = np.concatenate([layer.data.values[a][codes[i]] for i, a in enumerate(attributes)])
    share = LEAST_SHARE * cells.sum_runs(cells.totals).mean(axis=0)
    least = np.where(share > least_leaf, share.clip(max=ENOUGH_ROWS), least_leaf)
    return np.where(values + LEAST_GAP < np.roll(values, -1), cells.to_cells(least), np.inf)


def lowered(middle: float, values: np.ndarray, codes: np.ndarray) -> float:
    """The threshold: the table's largest value up to the midpoint, the earliest of a tie."""
    top = bisect_left(values, EPSILON, key=lambda value: value - middle) - 1
    if top == 0 or values[top] - values[top - 1] > EPSILON:
        return values[top]
    below = values[codes[(codes >= 0) & (codes <= top)]]
    return below[first_best(below, np.array([0]), len(below), EPSILON)[0]]
