"""Sending new rows down a finished tree."""

from collections.abc import Hashable, Iterator
from itertools import compress

import numpy as np
import pandas as pd

from .columns import as_numbers, encode, respell, unknown
from .layers import TINY, share_out
from .nodes import Node, Test, branches_of, likeliest

BATCH = 2**20  # rows times branches that step down together


class Plan:
    """A tree as arrays, so that many rows can step down at once. Nodes go depth by depth."""

    def __init__(self, root: Node) -> None:
        self.nodes = nodes = root.by_depth()
        *numbers, tests, children = zip(*nodes, strict=True)
        self.weight, self.value, self.error = map(np.array, numbers)
        self.likeliest, self.width = likeliest(self.value), np.array(list(map(len, children)))
        self.parent = np.append(0, np.arange(len(nodes)).repeat(self.width))
        siblings = np.bincount(self.parent[1:], self.weight[1:], 1)[self.parent]
        self.share = self.weight / (siblings + TINY)

        # A leaf is its own first child, and nothing passes its threshold: its rows stay there.
        self.first = np.where(self.width, 1 + self.width.cumsum() - self.width, range(len(nodes)))
        self.threshold, self.slack = np.full(len(nodes), np.inf), 0.0
        self.question, self.widest = np.zeros(len(nodes), int), self.width.max()
        self.questions: dict[Hashable, tuple[int, Test]] = {}  # all cuts of a column ask the same
        for i, test in compress(enumerate(tests), children):
            key = test[0].attribute if test[0].numeric else test
            self.question[i], _ = self.questions.setdefault(key, (len(self.questions), test))
            self.threshold[i] = test[0].value if test[0].numeric else 0.5  # branch 1 passes
            self.slack = max(self.slack, test[0].slack)
        self.known: dict[Hashable, set] = {}  # each nominal column's values that a test names
        for _, test in self.questions.values():
            if not test[0].numeric:
                self.known.setdefault(test[0].attribute, set()).update(c.value for c in test)

    def answers(self, table: pd.DataFrame) -> np.ndarray:
        """[question, row]: a number, or the branch of a nominal test. NaN if there is none."""
        answers = np.full((len(self.questions), len(table)), np.nan)
        read = {name: self.nominal(table, name) for name in self.known if name in table}
        for q, test in self.questions.values():
            if (name := test[0].attribute) in table:
                numeric = test[0].numeric
                answers[q] = as_numbers(table[name]) if numeric else branches_of(test, *read[name])
        return answers

    def nominal(self, table: pd.DataFrame, name: Hashable) -> tuple[np.ndarray, list]:
        codes, values = encode(table[name])
        return codes, respell(values, self.known[name])

    def trail(self, i: int) -> list[int]:
        """The nodes from the root down to node i."""
        return [*self.trail(self.parent[i]), i] if i else [0]


def route(plan: Plan, table: pd.DataFrame) -> Iterator[tuple[np.ndarray, ...]]:
    """Rows, the leaves that they reach and their weights there, batch by batch."""
    answers, n = plan.answers(table).ravel(), len(table)
    absent = [(q, c) for q, (c, *_) in plan.questions.values() if c.attribute not in table]
    waiting = [(np.arange(n), np.zeros(n, int), np.ones(n))]
    while waiting:
        rows, nodes, weights = batch = waiting.pop()
        if len(rows) > 1 + BATCH // max(64, plan.widest):
            waiting += zip(*(np.array_split(a, 2) for a in batch), strict=True)
            continue
        width = plan.width.take(nodes)
        if 2 * np.count_nonzero(width) <= len(rows):  # most have arrived, so set them aside
            done, rest = (width == 0).nonzero()[0], width.nonzero()[0]
            yield rows[done], nodes[done], weights[done]
            waiting += [(rows[rest], nodes[rest], weights[rest])] if len(rest) else []
            continue
        for q, condition in absent:  # a column may be left out, until a row needs it
            if q in plan.question[nodes[width > 0]]:
                raise ValueError(unknown("column", condition.attribute, table.columns))
        answer = answers.take(plan.question.take(nodes) * n + rows)
        branch, lost = answer - plan.threshold.take(nodes) > plan.slack, np.isnan(answer)
        if plan.widest > 2:
            branch = np.where((width > 2) & ~lost, answer, branch).astype(int)
        nodes = plan.first.take(nodes) + branch
        if lost.any():
            copy, nodes, part = share_out(nodes, (lost * width).clip(min=1), plan.share)
            rows, weights = rows[copy], weights[copy] * part
        waiting.append((rows, nodes, weights))
