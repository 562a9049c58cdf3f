"""Ways to cut a tree back. Each compares a subtree with the leaf that could replace it."""

from functools import lru_cache
from math import sqrt
from statistics import NormalDist

import numpy as np
import pandas as pd

from .layers import Data, Rows
from .methods import EPSILON
from .nodes import Node, divide, refit
from .routing import Plan, route

CONFIDENCE = 0.25
Z = NormalDist().inv_cdf(1 - CONFIDENCE)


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
        node = node.split(node.conditions, [pessimistic(c, data, part) for c, part in parts])
    if not node.children:
        return node
    most = max(child.weight for child in node.children)
    heaviest = [child for child in node.children if child.weight > most - EPSILON][-1]
    raised = refit(heaviest, data, rows) if heaviest.children else node.as_leaf()
    as_leaf, as_tree, as_raised = map(feared_errors, (node.as_leaf(), node, raised))
    if as_leaf < min(as_tree, as_raised) + 0.1 + EPSILON:
        return node.as_leaf()
    return pessimistic(raised, data, rows) if as_raised < as_tree + 0.1 + EPSILON else node


def feared_errors(node: Node) -> float:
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


def held_out_losses(plan: Plan, table: pd.DataFrame, y: np.ndarray, classify: bool) -> list[float]:
    """Each node's wrong rows, or squared error, if it were a leaf."""
    guess, losses = plan.likeliest if classify else plan.value[:, 0], np.zeros(len(plan.nodes))
    for rows, nodes, weights in route(plan, table):
        while len(rows):  # a row counts at its leaf, and at every node above it
            miss = y[rows] != guess[nodes] if classify else y[rows] - guess[nodes]
            np.add.at(losses, nodes, weights * miss**2)
            rows, nodes, weights = (a[nodes > 0] for a in (rows, plan.parent[nodes], weights))
    return losses.tolist()


def cheapest(plan: Plan, costs: list[float]) -> Node:
    """The smallest subtree whose leaves cost least in total, given each node's cost as a leaf."""
    nodes = list(plan.nodes)
    for i in plan.width.nonzero()[0][::-1].tolist():  # children before their parents
        below = slice(plan.first[i], plan.first[i] + plan.width[i])
        node, as_tree = nodes[i], sum(costs[below])
        if costs[i] <= as_tree * (1 + 1e-12):
            nodes[i] = node.as_leaf()
        else:
            nodes[i], costs[i] = node.split(node.conditions, nodes[below]), as_tree
    return nodes[0]
