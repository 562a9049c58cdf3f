"""Sending new rows down a finished tree, all of them one step at a time."""

from collections.abc import Hashable, Iterator
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..checks import unknown
from ..columns import as_numbers, encode, respell
from ..nodes import Condition, Node, Test, likeliest
from .layers import TINY, share_out
from .refitting import nominal_branches

BATCH = 2**20  # rows times branches that step down together


class FlatTree:
    """A tree as arrays, with one entry for each node. Nodes go depth by depth.

    Tests that read the same thing from a row share a question, which is answered once for the
    whole table. All cuts of a column share one, whose answer is the row's number. The answer to
    a nominal test is the row's branch.
    """

    def __init__(self, root: Node) -> None:
        self.nodes = root.by_depth()
        weights, values, errors, tests, children = zip(*self.nodes, strict=True)
        self.weight = np.array(weights)
        self.value = np.array(values)  # [node, class]
        self.error = np.array(errors)
        self.likeliest = likeliest(self.value)
        self.n_branches = np.array(list(map(len, children)))
        self.most_branches = self.n_branches.max()
        self._link_nodes()
        self._number_questions(tests)

    def _link_nodes(self) -> None:
        """The root is its own parent. A leaf is its own first child, so that its rows stay."""
        places = np.arange(len(self.nodes))
        self.parent = np.append(0, places.repeat(self.n_branches))
        first_child = 1 + self.n_branches.cumsum() - self.n_branches
        self.first_child = np.where(self.n_branches, first_child, places)
        children_weight = np.bincount(self.parent[1:], self.weight[1:], 1)
        self.share = self.weight / (children_weight[self.parent] + TINY)  # among its siblings

    def _number_questions(self, tests: tuple[Test, ...]) -> None:
        """At a two-way test, an answer above the threshold takes the second branch."""
        self.questions: list[Test] = []
        self.question = np.zeros(len(tests), int)
        self.threshold = np.full(len(tests), np.inf)  # nothing is above a leaf's
        self.slack = 0.0
        numbers: dict[Hashable, int] = {}
        for node, test in compress(enumerate(tests), tests):
            condition = test[0]
            key = condition.attribute if condition.numeric else test
            if key not in numbers:
                numbers[key] = len(self.questions)
                self.questions.append(test)
            self.question[node] = numbers[key]
            self.threshold[node] = condition.value if condition.numeric else 0.5
            self.slack = max(self.slack, condition.slack)
        self.named_values = _named_values(self.questions)

    def answers(self, table: pd.DataFrame) -> np.ndarray:
        """[question, row]. NaN where the value is missing or unseen, or the column is absent."""
        nominal = {}
        for name, named in self.named_values.items():
            if name in table:
                codes, values = encode(table[name])
                nominal[name] = (codes, respell(values, named))
        answers = np.full((len(self.questions), len(table)), np.nan)
        for question, test in enumerate(self.questions):
            name = test[0].attribute
            if name not in table:
                continue
            if test[0].numeric:
                answers[question] = as_numbers(table[name])
            else:
                answers[question] = nominal_branches(test, *nominal[name])
        return answers

    def trail(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        return [*self.trail(self.parent[node]), node] if node else [0]

    def path(self, trail: list[int]) -> list[Condition]:
        """The conditions along a trail."""
        return [
            self.nodes[parent].conditions[child - self.first_child[parent]]
            for parent, child in pairwise(trail)
        ]


def _named_values(tests: list[Test]) -> dict[Hashable, set]:
    """The values that these tests name, for each nominal column."""
    named: dict[Hashable, set] = {}
    for test in tests:
        if not test[0].numeric:
            named.setdefault(test[0].attribute, set()).update(c.value for c in test)
    return named


class Batch(NamedTuple):
    """Row `rows[i]` has reached node `nodes[i]` with weight `weights[i]`."""

    rows: np.ndarray
    nodes: np.ndarray
    weights: np.ndarray

    def part(self, which: np.ndarray | slice) -> "Batch":
        return Batch(self.rows[which], self.nodes[which], self.weights[which])


def route(tree: FlatTree, table: pd.DataFrame) -> Iterator[Batch]:
    """The rows at their leaves. A row with a missing or unseen value reaches several."""
    answers = tree.answers(table)
    absent = [n for n, test in enumerate(tree.questions) if test[0].attribute not in table]
    most_rows = 1 + BATCH // max(64, tree.most_branches)
    waiting = [Batch(np.arange(len(table)), np.zeros(len(table), int), np.ones(len(table)))]
    while waiting:
        batch = waiting.pop()
        size = len(batch.rows)
        if size > most_rows:
            half = (size + 1) // 2
            waiting += [batch.part(slice(half)), batch.part(slice(half, size))]
            continue
        n_branches = tree.n_branches.take(batch.nodes)
        n_moving = np.count_nonzero(n_branches)
        if 2 * n_moving <= size:  # most have arrived, so it pays to set them aside
            yield batch.part((n_branches == 0).nonzero()[0])
            if n_moving:
                waiting.append(batch.part(n_branches.nonzero()[0]))
            continue
        for question in absent:  # a column may be left out, until a row needs it
            if question in tree.question[batch.nodes[n_branches > 0]]:
                name = tree.questions[question][0].attribute
                raise ValueError(unknown("column", name, table.columns))
        waiting.append(_step_down(tree, batch, n_branches, answers))


def _step_down(tree: FlatTree, batch: Batch, n_branches: np.ndarray, answers: np.ndarray) -> Batch:
    rows, nodes, weights = batch
    answer = answers.take(tree.question.take(nodes) * answers.shape[1] + rows)
    unanswered = np.isnan(answer)
    branch = answer - tree.threshold.take(nodes) > tree.slack
    if tree.most_branches > 2:
        branch = np.where((n_branches > 2) & ~unanswered, answer, branch).astype(int)
    children = tree.first_child.take(nodes) + branch
    if not unanswered.any():
        return Batch(rows, children, weights)
    n_copies = (unanswered * n_branches).clip(min=1)
    original, children, part = share_out(children, n_copies, tree.share)
    return Batch(rows[original], children, weights[original] * part)


def predicted_values(tree: FlatTree, table: pd.DataFrame) -> np.ndarray:
    """[row, class]: each row's probabilities. In regression, the one column is its quantity."""
    leaf, blends = _leaves_and_blends(tree, table)
    values = tree.value.take(leaf, axis=0)
    values[leaf < 0] = blends
    return values


def predicted_classes(tree: FlatTree, table: pd.DataFrame) -> np.ndarray:
    """The number of each row's most probable class."""
    leaf, blends = _leaves_and_blends(tree, table)
    classes = tree.likeliest[leaf]
    classes[leaf < 0] = likeliest(blends)
    return classes


def _leaves_and_blends(tree: FlatTree, table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each row's leaf, or -1 if it reaches several; then the mean value for each such row."""
    leaf = np.full(len(table), -1)
    blends = np.zeros((len(table), tree.value.shape[1]))
    for batch in route(tree, table):
        is_shared = batch.weights < 1
        leaf[batch.rows] = np.where(is_shared, -1, batch.nodes)
        if is_shared.any():
            rows, nodes, weights = batch.part(is_shared)
            for column, blend in enumerate(blends.T):
                np.add.at(blend, rows, weights * tree.value[nodes, column])
    return leaf, blends[leaf < 0]


def trails_taken(tree: FlatTree, row: pd.DataFrame) -> list[tuple[list[int], float]]:
    """Each trail that one row follows, from left to right, with the row's share in it."""
    taken = []
    for batch in route(tree, row):
        for leaf, share in zip(batch.nodes.tolist(), batch.weights.tolist(), strict=True):
            taken.append((tree.trail(leaf), share))
    return sorted(taken)


def losses(tree: FlatTree, table: pd.DataFrame, y: np.ndarray, classify: bool) -> list[float]:
    """Each node's wrong rows, or its squared error, on this table if it were a leaf."""
    guess = tree.likeliest if classify else tree.value[:, 0]
    totals = np.zeros(len(tree.nodes))
    for batch in route(tree, table):
        while len(batch.rows):  # a row counts at its leaf, and at every node above it
            rows, nodes, weights = batch
            miss = (y[rows] != guess[nodes]) if classify else (y[rows] - guess[nodes])
            np.add.at(totals, nodes, weights * miss**2)
            batch = Batch(rows, tree.parent[nodes], weights).part(nodes > 0)
    return totals.tolist()
