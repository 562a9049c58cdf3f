"""The one grower. It takes the textbook's steps, but for all nodes of one depth at once."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import count
from typing import NamedTuple

import numpy as np

from ..methods import EPSILON, Method
from ..nodes import MAX_DEPTH, Node, Test, branch_for_each, cut_at, one_against_rest
from . import c45
from .layers import TINY, Data, Layer, descend, one_node, summarise
from .many_classes import FEWEST_CLASSES
from .scores import Scores, score
from .tallies import first_best


class Splits(NamedTuple):
    """The nodes of a layer that found a test, and that test in codes (see `Scores`)."""

    layer: Layer  # of those nodes alone
    places: np.ndarray  # their numbers in the whole layer
    attribute: np.ndarray
    code: np.ndarray
    next_code: np.ndarray


def grow_root(data: Data, method: Method) -> Node:
    rng = np.random.default_rng(method.seed)
    make_leaf = cache(Node)  # many leaves are alike, and so are many tests
    make_test = cache(partial(_test, data, method))
    nodes: list[Node] = []  # depth by depth
    tests: dict[int, Test] = {}  # by the place of their node in that list
    layer = one_node(data, data.merged_rows)
    parent_value = np.zeros(1)
    for depth in count():
        # Every node starts as a leaf. An empty one predicts as its parent.
        weight, value, error = summarise(layer)
        value = np.where(weight > 0, value, parent_value)
        layer_start = len(nodes)
        nodes += map(make_leaf, weight.tolist(), _by_node(value), error.tolist())
        if depth == method.max_depth:
            break

        # Those that are impure, and large enough, look for their best test.
        splits = best_splits(layer, may_split(weight, error, method), method, rng)
        if splits is None:
            break
        if depth == MAX_DEPTH:
            raise ValueError(f"Over {MAX_DEPTH} levels. Drop ID-like columns, or set max_depth.")
        in_codes = (splits.attribute.tolist(), splits.code.tolist(), splits.next_code.tolist())
        chosen = list(map(make_test, *in_codes))
        tests.update(zip((layer_start + splits.places).tolist(), chosen, strict=True))

        # Those that found one send their rows down its branches.
        n_branches = np.array(list(map(len, chosen)))
        layer = descend(splits.layer, _branches(splits, method), n_branches)
        parent_value = value[:, splits.places].repeat(n_branches, axis=1)
    return link(nodes, tests)


def _by_node(value: np.ndarray) -> Iterator[tuple[float, ...]]:
    """Among many classes most shares are 0, and one Python float can stand for them all."""
    if len(value) >= FEWEST_CLASSES:
        shares = np.empty(value.shape, object)
        shares.fill(0.0)
        present = value > 0
        shares[present] = value[present]
        value = shares
    return zip(*value.tolist(), strict=True)


def may_split(weight: np.ndarray, error: np.ndarray, method: Method) -> np.ndarray:
    """Whether each node is impure enough, and large enough, to look for a test."""
    least_rows = max(method.min_samples_split, 2 * method.min_samples_leaf)
    return (error > _tolerated_error(method)) & (weight > least_rows - EPSILON)


def _tolerated_error(method: Method) -> float:
    """Less than one row of another class is not worth a split. C4.5 splits, and prunes later."""
    if method.regression:
        return 0
    return EPSILON if method.c45_rules else 1 - EPSILON


def best_splits(
    layer: Layer, candidates: np.ndarray, method: Method, rng: np.random.Generator
) -> Splits | None:
    """The best test at each of the candidate nodes, or None if no node has one worth making."""
    if not layer.data.names or not candidates.any():
        return None
    layer = layer.only(candidates)
    scores = score(layer, method)
    attribute = choose(scores, layer, method, rng)
    found = attribute >= 0
    if not found.any():
        return None
    attribute = attribute[found]
    return Splits(
        layer=layer.only(found),
        places=candidates.nonzero()[0][found],
        attribute=attribute,
        code=scores.code[attribute, found],
        next_code=scores.next_code[attribute, found],
    )


def choose(scores: Scores, layer: Layer, method: Method, rng: np.random.Generator) -> np.ndarray:
    """The attribute for each node, or -1 where none is worth testing."""
    gain = scores.gain
    if method.max_features:
        gain = _random_few(gain, method.max_features, rng)
    merit = _merit(gain, scores, layer.data, method)
    enough = gain > method.min_gain / scores.unit + EPSILON
    if method.oblivious:
        return _one_for_all(merit * scores.unit, enough, layer)
    nodes = np.arange(layer.size)
    n_attributes = len(gain)
    starts = nodes * n_attributes  # each node's merits make one run
    best = first_best(merit.T.ravel(), starts, n_attributes, method.tolerance) - starts
    worthwhile = enough & (merit > -np.inf)
    return np.where(worthwhile[best, nodes], best, -1)


def _random_few(gain: np.ndarray, how_many: int, rng: np.random.Generator) -> np.ndarray:
    """Let only a few attributes, drawn by lot from those with a test, compete at each node."""
    lots = np.where(gain > -np.inf, rng.random(gain.shape), np.inf)
    rank = lots.argsort(axis=0).argsort(axis=0)
    return np.where(rank < how_many, gain, -np.inf)


def _merit(gain: np.ndarray, scores: Scores, data: Data, method: Method) -> np.ndarray:
    """What the attributes are ranked by: the gain, or the gain ratio."""
    if method.criterion != "gain_ratio":
        return gain
    averaged = gain > -np.inf
    if method.c45_rules:
        averaged &= c45.in_average(data)[:, None]
    return c45.ratios(gain, scores.split_info, averaged)


def _one_for_all(merit: np.ndarray, enough: np.ndarray, layer: Layer) -> np.ndarray:
    """An oblivious tree tests the attribute that does the whole layer most good, where it can."""
    benefit = np.where(enough, merit.clip(min=TINY), 0)
    best = np.argmax(benefit @ layer.total())
    if not enough[best].any():
        return np.full(layer.size, -1)
    if layer.data.numeric[best]:  # a node without a threshold stays a leaf
        return np.where(merit[best] > -np.inf, best, -1)
    return np.full(layer.size, best)


def _test(data: Data, method: Method, attribute: int, code: int, next_code: int) -> Test:
    """Turn a test from codes into the table's own names and values."""
    name = data.names[attribute]
    values = data.values[attribute]
    if not data.numeric[attribute]:
        if method.binary:
            return one_against_rest(name, values[code])
        return branch_for_each(name, values)
    below = values.item(code)
    above = values.item(next_code)
    middle = below / 2 + above / 2
    if method.c45_rules:
        return cut_at(name, c45.threshold(middle, values, data.codes[attribute]), slack=EPSILON)
    return cut_at(name, middle if middle < above else below)  # there may be no float between them


def _branches(splits: Splits, method: Method) -> np.ndarray:
    """The branch that each row takes under its node's test, or -1 if its value is missing."""
    layer = splits.layer
    tested = splits.attribute[layer.nodes]
    pivot = splits.code[layer.nodes]
    codes = layer.data.codes.take(tested * len(layer.data.y) + layer.rows)
    if_nominal = (codes != pivot) if method.binary else codes
    branch = np.where(layer.data.numeric[tested], codes > pivot, if_nominal)
    return np.where(codes < 0, -1, branch)


def link(nodes: list[Node], tests: dict[int, Test]) -> Node:
    """Give each tested node its children, and return the root.

    Nodes were made depth by depth, so the last test's children are the last nodes.
    """
    for place, test in reversed(tests.items()):
        children = slice(-len(test), None)
        nodes[place] = Node._make(nodes[place][:3] + (test, tuple(nodes[children])))
        del nodes[children]
    return nodes[0]
