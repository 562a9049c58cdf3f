"""A whole ID3 tree grown by hand, marked node by node."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

import dtlib
from autograde.exercises.exercise import Drawn, fill, value_of
from autograde.model.marks import NO_ANSWER, Mark
from dtlesson.reading import Unreadable, is_blank, is_test, outline
from dtlesson.variants import Kind, Numbers, Variant
from dtlesson.verdicts import BY_HAND, Verdict, gains_on, judge_hand_tree

WEIGHTS = {"test": 2, "leaf": 1}  # choosing a test is the larger part of the work
TIE = 1e-9  # gains that differ by less are equal


@dataclass(frozen=True, eq=False, kw_only=True)
class Tree(Drawn):
    """The numbers hold `table`, a dict of columns, and `target`. Mistakes make nested dicts."""

    kind = Kind.TREE

    def variant(self, numbers: Numbers) -> Variant:
        tree = dtlib.id3(pd.DataFrame(numbers["table"]), _attributes(numbers), numbers["target"])
        made = [mistake.made_on(numbers) for mistake in self.mistakes]
        working = fill(self.working, numbers | {"tree": tree})
        return Variant(
            numbers=numbers,
            prompt=fill(self.prompt, numbers),
            tree=tree,
            mistakes=[mistake for mistake in made if mistake["value"] not in (None, tree)],
            working=f"{working}\n\n```text\n{outline(tree)}```".strip(),
        )

    def flaw(self, variant: Variant) -> str | None:
        numbers = variant["numbers"]
        labels = numbers["table"][numbers["target"]]
        rows = list(range(len(labels)))
        if any(map(_is_close_call, _gains_at_tests(variant["tree"], numbers, rows))):
            return "two splits are too close to rank by hand"
        for mistake in variant["mistakes"]:
            mark = self.judge(variant, {self.variables[0]: mistake["value"]})
            if mark.mistake != mistake["name"]:
                return f"{mistake['name']} gives a right tree, or that of another mistake"
        return None

    def public(self, variant: Variant) -> dict[str, Any]:
        return {"prompt": variant["prompt"], "numbers": variant["numbers"]}

    def stub(self) -> str:
        return self._cell("\n")

    def practice_fields(self) -> list[str]:
        return ['answer="""\n\n    """,']

    def solved(self, variant: Variant, mistake: str | None = None) -> str:
        wrong = value_of(mistake, variant["mistakes"])
        return self._cell(outline(variant["tree"] if wrong is None else wrong))

    def judge(self, variant: Variant, seen: dict[str, Any]) -> Mark:
        given = seen.get(self.variables[0])
        if is_blank(given):
            return self.mark(0, message=NO_ANSWER)
        try:
            _, nodes = judge_hand_tree(variant, given)
        except Unreadable as error:
            return self.mark(0, message=str(error))
        if all(node.credit for node in nodes):
            return self.mark(1, nodes)
        # A tree that stops early has few nodes, so weigh it against the whole one.
        _, key_nodes = judge_hand_tree(variant, variant["tree"])
        whole = max(_weight(nodes), _weight(key_nodes))
        earned = _weight([node for node in nodes if node.credit])
        return self.mark(earned / whole, nodes)

    def _cell(self, text: str) -> str:
        return f'# One line a branch, as in the practice.\n{self.variables[0]} = """\n{text}"""'


def _weight(nodes: list[Verdict]) -> int:
    return sum(WEIGHTS[node.value] for node in nodes)


def _attributes(numbers: Numbers) -> list[str]:
    return [name for name in numbers["table"] if name != numbers["target"]]


def _gains_at_tests(tree: Any, numbers: Numbers, rows: list[int]) -> Iterator[list[float]]:
    """The gains of all attributes at each test of the tree."""
    if not (is_test(tree) and rows):
        return
    table = numbers["table"]
    gains = gains_on(table, rows, _attributes(numbers), numbers["target"])
    yield list(gains.values())
    [(attribute, branches)] = tree.items()
    for value, child in branches.items():
        reaching = [row for row in rows if table[attribute][row] == value]
        yield from _gains_at_tests(child, numbers, reaching)


def _is_close_call(gains: list[float]) -> bool:
    """Whether the best split only just beats another, or only just beats not splitting."""
    best = max(gains)
    return any(TIE < best - gain <= 2 * BY_HAND for gain in [*gains, 0])
