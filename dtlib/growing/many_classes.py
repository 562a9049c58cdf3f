"""Gini at every threshold, in a time that does not grow with the number of classes.

Gini needs only the sum of the squared counts. When a threshold passes a row, one class's count on
the left goes from c to c + 1, so that sum grows by 2c + 1. On the right it shrinks likewise. A cell
therefore needs just three totals: its rows, and what they do to each side's sum of squares.
"""

from functools import partial

import numpy as np

from ..methods import Method
from .layers import Layer
from .tallies import AddUp, Sides, Tally, gini_weight

N_TOTALS = 3
FEWEST_CLASSES = 6  # with fewer, counting each class is as fast
ROWS_A_CELL = 4  # so it is if cells hold more rows than this


def suited(layer: Layer, method: Method) -> np.ndarray:
    """The attributes to score so. Every row must be whole and have a value, for exact sums."""
    data = layer.data
    is_plain_gini = method.criterion == "gini" and not method.c45_rules
    if len(data.classes) < FEWEST_CLASSES or not is_plain_gini or not layer.has_unit_weights:
        return np.zeros(len(data.names), bool)
    most_cells = layer.size * np.array(list(map(len, data.values)))
    return data.numeric & ~data.has_gaps & (ROWS_A_CELL * most_cells > len(layer.rows))


def adder(layer: Layer) -> AddUp:
    """In order of class and then node, the rows make the same changes for every attribute."""
    groups = layer.data.y[layer.rows] * layer.size + layer.nodes
    sizes = np.bincount(groups)
    before = np.arange(len(groups)) - (sizes.cumsum() - sizes).repeat(sizes)
    to_left = 2.0 * before + 1
    from_right = 2.0 * sizes.repeat(sizes) - to_left
    return partial(_changes, to_left, from_right)


def _changes(
    to_left: np.ndarray,
    from_right: np.ndarray,
    cells: np.ndarray,
    n_cells: int,
    y: np.ndarray,
    _weights: np.ndarray,
) -> np.ndarray:
    bits = n_cells.bit_length()
    keys = (y << bits) | cells
    keys = np.sort(keys.astype(np.int32) if keys.max() < 2**31 else keys)  # short ones sort faster
    by_class = (keys.ravel() & ((1 << bits) - 1)).astype(np.intp)
    amounts = [None, np.resize(to_left, cells.size), np.resize(from_right, cells.size)]
    return np.array([np.bincount(by_class, amount, n_cells) for amount in amounts], dtype=int)


def sides(cells: Tally) -> Sides:
    n_left, squares_left, taken = cells.running()
    known, squares, _ = cells.sum_runs(cells.totals)
    n_right = cells.to_cells(known) - n_left
    after_left = gini_weight(n_left, squares_left)
    after_right = gini_weight(n_right, cells.to_cells(squares) - taken)
    return Sides(known, gini_weight(known, squares), n_left, after_left, n_right, after_right)
