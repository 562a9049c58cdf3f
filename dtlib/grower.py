"""The one grower. It takes the textbook's steps, but for all nodes of one depth at once.

| The textbook, at one node              | Here, for a whole `Layer` of nodes |
| if the rows agree, make a leaf         | `summarise`, `may_split`           |
| work out the gain of each attribute    | `score`                            |
| choose the best                        | `choose`                           |
| divide the rows, and grow each child   | `descend`, and the next turn       |
"""

from functools import cache, partial
from itertools import count

import numpy as np

from . import c45
from .layers import TINY, Data, Layer, descend, one_node, summarise
from .methods import EPSILON, Method
from .nodes import MAX_DEPTH, Condition, Node, Test
from .scores import Scores, score
from .tallies import first_best


def grow_root(data: Data, method: Method) -> Node:
    rng = np.random.default_rng(method.seed)
    make_leaf, make_test = cache(Node), cache(partial(conditions, data, method))  # many are alike
    nodes, tests = list[Node](), dict[int, Test]()
    layer, parent_value = one_node(data, data.all_rows), np.zeros(1)
    for depth in count():
        # Every node starts as a leaf. An empty one predicts as its parent.
        weight, value, error = summarise(layer)
        value, first = np.where(weight > 0, value, parent_value), len(nodes)
        nodes += map(make_leaf, weight.tolist(), zip(*value.tolist(), strict=True), error.tolist())
        growing = may_split(weight, error, method)
        if depth == method.max_depth or not data.names or not growing.any():
            break

        # Those that are impure, and large enough, look for their best test.
        layer = layer.only(growing)
        scores = score(layer, method)
        attribute = choose(scores, layer, method, rng)
        if not (splits := attribute >= 0).any():
            break
        if depth == MAX_DEPTH:
            raise ValueError(f"Over {MAX_DEPTH} levels. Drop ID-like columns, or set max_depth.")

        # Those that found one send their rows down its branches.
        layer, attribute = layer.only(splits), attribute[splits]
        code, next_code = scores.code[attribute, splits], scores.next_code[attribute, splits]
        chosen = list(map(make_test, attribute.tolist(), code.tolist(), next_code.tolist()))
        parents, n_branches = growing.nonzero()[0][splits], np.array(list(map(len, chosen)))
        tests.update(zip((first + parents).tolist(), chosen, strict=True))
        layer = descend(layer, branches(layer, attribute, code, method), n_branches)
        parent_value = value[:, parents].repeat(n_branches, axis=1)
    return joined(nodes, tests)


def may_split(weight: np.ndarray, error: np.ndarray, method: Method) -> np.ndarray:
    """Less than one row of another class is not worth chasing. C4.5 does, and later undoes it."""
    pure = 0 if method.criterion == "variance" else EPSILON if method.c45_rules else 1 - EPSILON
    least = max(method.min_samples_split, 2 * method.min_samples_leaf)
    return (error > pure) & (weight > least - EPSILON)


def choose(scores: Scores, layer: Layer, method: Method, rng: np.random.Generator) -> np.ndarray:
    """The attribute for each node, or -1 where none is worth testing."""
    merit = gain = drawn(scores.gain, method.max_features, rng)
    if method.criterion == "gain_ratio":
        averaged = c45.in_average(layer.data)[:, None] if method.c45_rules else True
        merit = c45.ratios(gain, scores.split_info, averaged & (gain > -np.inf))
    enough = gain > method.min_gain / scores.unit + EPSILON
    if method.oblivious:
        return one_for_all(merit * scores.unit, enough, layer)
    nodes, n = np.arange(layer.size), len(gain)  # each node's n merits make one run
    best = first_best(merit.T.ravel(), nodes * n, n, method.tolerance) % n
    return np.where((enough & (merit > -np.inf))[best, nodes], best, -1)


def drawn(gain: np.ndarray, how_many: int | None, rng: np.random.Generator) -> np.ndarray:
    """A random tree lets only a few attributes, drawn by lot, compete at each node."""
    if not how_many:
        return gain
    lots = np.where(gain > -np.inf, rng.random(gain.shape), np.inf)
    return np.where(lots.argsort(axis=0).argsort(axis=0) < how_many, gain, -np.inf)


def one_for_all(merit: np.ndarray, enough: np.ndarray, layer: Layer) -> np.ndarray:
    """An oblivious tree tests the attribute that does the whole layer most good, where it can."""
    a = np.argmax(np.where(enough, merit.clip(min=TINY), 0) @ layer.total())
    can_test = merit[a] > -np.inf if layer.data.numeric[a] else True
    return np.where(enough[a].any() & can_test, np.full(layer.size, a), -1)


def conditions(data: Data, method: Method, a: int, code: int, next_code: int) -> Test:
    """A test on attribute `a` in the table's own words: one `Condition` for each branch."""
    name, values = data.names[a], data.values[a]
    if not data.numeric[a] and not method.binary:
        return tuple(Condition(name, "=", value) for value in values)
    if not data.numeric[a]:
        return Condition(name, "=", values[code]), Condition(name, "!=", values[code])
    below, above = values.item(code), values.item(next_code)
    middle, slack = below / 2 + above / 2, 0.0
    cut = middle if middle < above else below  # there may be no float between them
    if method.c45_rules:
        cut, slack = float(c45.lowered(middle, values, data.codes[a])), EPSILON
    return Condition(name, "<=", cut, slack), Condition(name, ">", cut, slack)


def branches(layer: Layer, attribute: np.ndarray, code: np.ndarray, method: Method) -> np.ndarray:
    """The branch that each row takes under its node's test, or -1 if its value is missing."""
    tested, pivot = attribute[layer.nodes], code[layer.nodes]
    codes = layer.data.codes[tested, layer.rows]
    nominal = codes != pivot if method.binary else codes
    branch = np.where(layer.data.numeric[tested], codes > pivot, nominal)
    return np.where(codes < 0, -1, branch)


def joined(nodes: list[Node], tests: dict[int, Test]) -> Node:
    """The root. Nodes were made depth by depth, so the last test's children are the last nodes."""
    for i, test in reversed(tests.items()):
        nodes[i] = nodes[i].split(test, nodes[-len(test) :])
        del nodes[-len(test) :]
    return nodes[0]
