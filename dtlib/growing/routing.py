"""Sending new rows down a finished tree, all of them one step at a time."""

from collections.abc import Hashable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..checks import unknown
from ..columns import as_numbers, encode, respell
from ..nodes import Condition, Node, Test, likeliest
from .layers import TINY, share_out
from .refitting import nominal_branches

BATCH = 2**20  # rows times branches that step down together
STRIDE = 4  # steps that rows without gaps take between two looks at which have arrived


class FlatTree:
    """A tree as arrays, with one entry for each node. Nodes go depth by depth.

    Tests that read the same thing from a row share a question, which is answered once for the
    whole table. All cuts of a column share one, whose answer is the row's number. The answer to
    a nominal test is the row's branch.
    """

    def __init__(self, root: Node) -> None:
        self.nodes = root.by_depth()
        weights, values, errors, tests, children = zip(*self.nodes, strict=True)
        self.weight = np.fromiter(weights, float)
        self.value = np.fromiter(chain(*values), float).reshape(len(values), -1)  # [node, class]
        self.error = np.fromiter(errors, float)
        self.likeliest = likeliest(self.value)
        self.n_branches = np.fromiter(map(len, children), int)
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
        made = list(filter(None, tests))
        firsts = [test[0] for test in made]
        cuts = [first.numeric for first in firsts]
        keys = [test[0].attribute if cut else test for test, cut in zip(made, cuts, strict=True)]
        asked = dict(zip(keys, made, strict=True))
        numbers = {key: number for number, key in enumerate(asked)}
        self.questions: list[Test] = list(asked.values())
        inner = self.n_branches.nonzero()
        self.question = np.zeros(len(tests), int)
        self.question[inner] = list(map(numbers.get, keys))
        self.threshold = np.full(len(tests), np.inf)  # nothing is above a leaf's
        pairs = zip(firsts, cuts, strict=True)
        self.threshold[inner] = [first.value if cut else 0.5 for first, cut in pairs]
        self.slack = max((first.slack for first in firsts), default=0)
        self.named_values = _named_values(self.questions)

    def answers(self, table: pd.DataFrame) -> np.ndarray:
        """[question, row]. NaN where the value is missing or unseen, or the column is absent."""
        nominal = {}
        for name, named in self.named_values.items():
            if name in table:
                codes, values = encode(table[name])
                nominal[name] = (codes, respell(values, named))
        answers = np.empty((len(self.questions), len(table)))
        for question, test in enumerate(self.questions):
            name = test[0].attribute
            if name not in table:
                answers[question] = np.nan
            elif test[0].numeric:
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


class Answers(NamedTuple):
    by_question: np.ndarray  # [question, row]
    starts: np.ndarray  # for each node, where its question's answers begin

    def at(self, nodes: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Every place is valid, and `take` is faster if it need not check that."""
        places = self.starts.take(nodes, mode="clip")
        places += rows
        return self.by_question.take(places, mode="clip")


def route(tree: FlatTree, table: pd.DataFrame) -> Iterator[Batch]:
    """The rows at their leaves. A row with a missing or unseen value reaches several."""
    answers = Answers(tree.answers(table), tree.question * len(table))
    absent = [n for n, test in enumerate(tree.questions) if test[0].attribute not in table]
    has_gaps = np.isnan(answers.by_question.min(initial=0))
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
        if has_gaps:
            waiting.append(_step_with_gaps(tree, batch, n_branches, answers))
        else:
            waiting.append(_stride(tree, batch, answers))


def _stride(tree: FlatTree, batch: Batch, answers: Answers) -> Batch:
    rows, nodes, weights = batch
    for _ in range(STRIDE):
        nodes = _children(tree, nodes, answers.at(nodes, rows))
    return Batch(rows, nodes, weights)


def _step_with_gaps(
    tree: FlatTree, batch: Batch, n_branches: np.ndarray, answers: Answers
) -> Batch:
    rows, nodes, weights = batch
    answer = answers.at(nodes, rows)
    unanswered = np.isnan(answer)
    children = _children(tree, nodes, answer)
    if not unanswered.any():
        return Batch(rows, children, weights)
    n_copies = (unanswered * n_branches).clip(min=1)
    original, children, part = share_out(children, n_copies, tree.share)
    return Batch(rows[original], children, weights[original] * part)


def _children(tree: FlatTree, nodes: np.ndarray, answer: np.ndarray) -> np.ndarray:
    """The child that each answer leads to. NaN leads to the first."""
    threshold = tree.threshold.take(nodes, mode="clip")
    branch = answer - threshold > tree.slack if tree.slack else answer > threshold
    if tree.most_branches > 2:
        is_many_way = branch & (tree.n_branches.take(nodes) > 2)
        branch = np.where(is_many_way, answer, branch).astype(int)
    children = tree.first_child.take(nodes, mode="clip")
    children += branch
    return children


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
    blends = np.zeros((0, tree.value.shape[1]))
    for batch in route(tree, table):
        is_shared = batch.weights < 1
        leaf[batch.rows] = batch.nodes
        if is_shared.any():
            rows, nodes, weights = batch.part(is_shared)
            leaf[rows] = -1
            blends = blends if len(blends) else np.zeros((len(table), blends.shape[1]))
            for column, blend in enumerate(blends.T):
                np.add.at(blend, rows, weights * tree.value[nodes, column])
    return leaf, blends[leaf < 0] if len(blends) else blends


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
