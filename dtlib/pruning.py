"""Ways to cut a tree back. Each compares a subtree with the leaf that could replace it."""

from functools import lru_cache
from math import sqrt
from statistics import NormalDist

from .growing.layers import Data, Rows
from .growing.refitting import divide, refit
from .growing.routing import FlatTree
from .growing.tallies import weigh
from .methods import EPSILON
from .nodes import Node

CONFIDENCE = 0.25
Z = NormalDist().inv_cdf(1 - CONFIDENCE)
MARGIN = 0.1  # C4.5 prefers the simpler tree unless it expects this many more errors of it


def collapse(node: Node) -> Node:
    """Undo each split whose leaves make no fewer training errors than the node alone."""
    if not node.children:
        return node
    if sum([leaf.error for leaf in node.leaves()]) >= node.error - 1e-3:
        return node.as_leaf()
    return node.split(node.conditions, [collapse(child) for child in node.children])


def pessimistic(node: Node, data: Data, rows: Rows) -> Node:
    """C4.5: keep the node, make it a leaf, or let its heaviest child take its place."""
    if any(child.children for child in node.children):
        parts = zip(node.children, divide(node, data, rows), strict=True)
        children = [pessimistic(child, data, part) for child, part in parts]
        node = node.split(node.conditions, children)
    if not node.children:
        return node
    heaviest = _heaviest_child(node)
    raised = refit(heaviest, data, rows) if heaviest.children else node.as_leaf()
    as_leaf = estimated_errors(node.as_leaf())
    as_tree = estimated_errors(node)
    as_raised = estimated_errors(raised)
    if as_leaf < min(as_tree, as_raised) + MARGIN + EPSILON:
        return node.as_leaf()
    if as_raised < as_tree + MARGIN + EPSILON:
        return pessimistic(raised, data, rows)
    return node


def _heaviest_child(node: Node) -> Node:
    """The last of a tie, as in C4.5."""
    most = max(child.weight for child in node.children)
    return [child for child in node.children if child.weight > most - EPSILON][-1]


def estimated_errors(node: Node) -> float:
    """C4.5's pessimistic estimate of the errors that a subtree makes on new rows."""
    return sum([upper_bound(leaf.weight, leaf.error) for leaf in node.leaves() if leaf.weight])


@lru_cache(4096)  # most leaves are small, and so alike
def upper_bound(n: float, errors: float) -> float:
    """The upper confidence limit on the errors among n rows, given the errors that were seen."""
    if errors < 1:
        flawless = n * (1 - CONFIDENCE ** (1 / n))
        return flawless + errors * (upper_bound(n, 1) - flawless)
    if errors + 0.5 >= n:
        return max(n, errors)
    f = (errors + 0.5) / n
    spread = Z * sqrt(f * (1 - f) / n + Z**2 / (4 * n**2))
    return n * (f + Z**2 / (2 * n) + spread) / (1 + Z**2 / n)


def cost_complexity(tree: FlatTree, criterion: str, n_rows: int, alpha: float) -> Node:
    """CART: a leaf costs its part of the mean impurity, plus alpha."""
    if criterion == "variance":
        impurity = tree.error
    else:
        _, impurity = weigh(tree.value.T * tree.weight, criterion)
    return cheapest(tree, (impurity / n_rows + alpha).tolist())


def cheapest(tree: FlatTree, costs: list[float]) -> Node:
    """The smallest subtree whose leaves cost least in total, given each node's cost as a leaf."""
    nodes = list(tree.nodes)
    inner_nodes = tree.n_branches.nonzero()[0].tolist()
    for place in reversed(inner_nodes):  # children before their parents
        node = nodes[place]
        first = tree.first_child[place]
        children = slice(first, first + len(node.children))
        as_tree = sum(costs[children])
        if costs[place] <= as_tree * (1 + 1e-12):  # a tie, up to rounding, goes to the leaf
            nodes[place] = node.as_leaf()
        else:
            nodes[place] = node.split(node.conditions, nodes[children])
            costs[place] = as_tree
    return nodes[0]
