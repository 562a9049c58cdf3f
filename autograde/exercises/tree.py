"""A whole ID3 tree grown by hand, marked node by node."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

import dtlib
from autograde.exercises.exercise import Drawn, Numbers, Variant, fill
from autograde.model.marks import NO_ANSWER, Mark
from dtlesson.reading import Unreadable, is_blank, is_test, outline
from dtlesson.verdicts import BY_HAND, Verdict, gains_on, judge_hand_tree

WEIGHTS = {"test": 2, "leaf": 1}  # choosing a test is the larger part of the work


@dataclass(frozen=True, eq=False, kw_only=True)
class Tree(Drawn):
    """The numbers hold `table`, a dict of columns, and `target`. Mistakes make nested dicts."""

    kind = "tree"

    def variant(self, numbers: Numbers) -> Variant:
        table, target = numbers["table"], numbers["target"]
        tree = dtlib.id3(pd.DataFrame(table), [name for name in table if name != target], target)
        made = [mistake.made_on(numbers) for mistake in self.mistakes]
        working = fill(self.working, numbers | {"tree": tree})
        return {
            "numbers": numbers,
            "prompt": fill(self.prompt, numbers),
            "tree": tree,
            "mistakes": [mistake for mistake in made if mistake["value"] not in (None, tree)],
            "working": f"{working}\n\n```text\n{outline(tree)}```".strip(),
        }

    def flaw(self, variant: Variant) -> str | None:
        table, target = variant["numbers"]["table"], variant["numbers"]["target"]
        for gains in _contests(variant["tree"], table, target, list(range(len(table[target])))):
            if any(1e-9 < max(gains) - rival <= 2 * BY_HAND for rival in [*gains, 0]):
                return "two splits are too close to rank by hand"
        for mistake in variant["mistakes"]:
            if (
                self.judge(variant, {self.variables[0]: mistake["value"]}).mistake
                != mistake["name"]
            ):
                return f"{mistake['name']} gives a right tree, or that of another mistake"
        return None

    def public(self, variant: Variant) -> Variant:
        return {"prompt": variant["prompt"], "numbers": variant["numbers"]}

    def stub(self) -> str:
        return self._cell("\n")

    def practice_fields(self) -> list[str]:
        return ['answer="""\n\n    """,']

    def solved(self, variant: Variant, mistake: str | None = None) -> str:
        wrong = [made["value"] for made in variant["mistakes"] if made["name"] == mistake]
        return self._cell(outline(wrong[0] if wrong else variant["tree"]))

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
        whole = max(_weight(nodes), _weight(judge_hand_tree(variant, variant["tree"])[1]))
        return self.mark(_weight([node for node in nodes if node.credit]) / whole, nodes)

    def _cell(self, text: str) -> str:
        return f'# One line a branch, as in the practice.\n{self.variables[0]} = """\n{text}"""'


def _weight(nodes: list[Verdict]) -> int:
    return sum(WEIGHTS[node.value] for node in nodes)


def _contests(tree: Any, table: dict, target: str, rows: list[int]) -> Iterator[list[float]]:
    """The gains of all attributes at each test of the tree."""
    if is_test(tree) and rows:
        yield list(
            gains_on(table, rows, [name for name in table if name != target], target).values()
        )
        [(name, branches)] = tree.items()
        for value, child in branches.items():
            yield from _contests(child, table, target, [r for r in rows if table[name][r] == value])
