"""A whole tree grown by hand, marked node by node."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

import dtlib
from autograde.exercises.exercise import Drawn, fill, value_of
from autograde.model.marks import NO_ANSWER, Mark
from dtlesson.reading import Unreadable, is_blank, outline, spell_tree
from dtlesson.splits import CRITERIA, Rows, Splits, Test, is_test
from dtlesson.tree_verdicts import judge_hand_tree
from dtlesson.variants import Kind, Numbers, Variant
from dtlesson.verdicts import BY_HAND, Verdict

WEIGHTS = {"test": 2, "leaf": 1}  # choosing a test is the larger part of the work
TIE = 1e-9  # scores that differ by less are equal


@dataclass(frozen=True, eq=False, kw_only=True)
class Tree(Drawn):
    """The numbers hold `table`, a dict of columns, and `target`. Mistakes make nested dicts."""

    kind = Kind.TREE

    criterion: str = "gain"  # or "gini", or "gain_ratio"
    numeric: Sequence[str] = ()  # the columns that are cut at a threshold

    def __post_init__(self) -> None:
        if self.criterion not in CRITERIA:
            raise ValueError(f"criterion= is one of {', '.join(CRITERIA)}, not {self.criterion!r}")
        if isinstance(self.numeric, str):
            raise ValueError(f"numeric= takes a list: write [{self.numeric!r}]")

    def variant(self, numbers: Numbers) -> Variant:
        variant = Variant(numbers=numbers, prompt=fill(self.prompt, numbers))
        if self.criterion != "gain" or self.numeric:
            variant["rules"] = {"criterion": self.criterion, "numeric": list(self.numeric)}
        splits = Splits.of(variant)
        _check_columns(splits)
        if "rules" in variant:
            tree = _grown(splits, splits.rows, splits.attributes)
        else:
            tree = dtlib.id3(pd.DataFrame(splits.table), splits.attributes, splits.target)
        made = [mistake.made_on(numbers) for mistake in self.mistakes]
        working = fill(self.working, numbers | {"tree": tree})
        if "rules" in variant and not working:
            working = _scores_shown(tree, splits)
        return variant | {
            "tree": tree,
            "mistakes": [mistake for mistake in made if mistake["value"] not in (None, tree)],
            "working": f"{working}\n\n```text\n{self._outline(tree)}```".strip(),
        }

    def flaw(self, variant: Variant) -> str | None:
        splits = Splits.of(variant)
        contests = _contests(variant["tree"], splits, splits.rows, splits.attributes)
        if any(_is_close_call([test.score for test in tests]) for _, tests in contests):
            return "two splits are too close to rank by hand"
        for mistake in variant["mistakes"]:
            mark = self.judge(variant, {self.variables[0]: mistake["value"]})
            if mark.mistake != mistake["name"]:
                return f"{mistake['name']} gives a right tree, or that of another mistake"
        return None

    def public(self, variant: Variant) -> dict[str, Any]:
        rules = {"rules": variant["rules"]} if "rules" in variant else {}
        return {"prompt": variant["prompt"], "numbers": variant["numbers"], **rules}

    def stub(self) -> str:
        return self._cell("\n")

    def practice_fields(self) -> list[str]:
        return ['answer="""\n\n    """,']

    def solved(self, variant: Variant, mistake: str | None = None) -> str:
        wrong = value_of(mistake, variant["mistakes"])
        return self._cell(self._outline(variant["tree"] if wrong is None else wrong))

    def judge(self, variant: Variant, seen: dict[str, Any]) -> Mark:
        given = seen.get(self.variables[0])
        if is_blank(given):
            return self.mark(0, message=NO_ANSWER)
        try:
            nodes = judge_hand_tree(variant, spell_tree(given, Splits.of(variant)).tree)
        except Unreadable as error:
            return self.mark(0, message=str(error))
        return self.mark(share_of(variant, nodes), nodes)

    def _outline(self, tree: Any) -> str:
        return outline(tree, numeric=self.numeric)

    def _cell(self, text: str) -> str:
        return f'# One line a branch, as in the practice.\n{self.variables[0]} = """\n{text}"""'


def share_of(variant: Variant, nodes: list[Verdict]) -> float:
    """What a tree with these verdicts earns."""
    if all(node.credit for node in nodes):
        return 1
    # A tree that stops early has few nodes, so weigh it against the whole one.
    key_nodes = judge_hand_tree(variant, variant["tree"])
    whole = max(_weight(nodes), _weight(key_nodes))
    return _weight([node for node in nodes if node.credit]) / whole


def _weight(nodes: list[Verdict]) -> int:
    return sum(WEIGHTS[node.value] for node in nodes)


def _check_columns(splits: Splits) -> None:
    for name in splits.numeric:
        if name not in splits.attributes:
            raise ValueError(f"numeric= names {name!r}, which is not an attribute of the table")
        if not all(isinstance(value, int | float) for value in splits.table[name]):
            raise ValueError(f"numeric= names {name!r}, which holds something other than numbers")


def _grown(splits: Splits, rows: Rows, unused: list[str]) -> Any:
    """The best test at each node, until none scores above 0. The earliest wins a tie."""
    tests = splits.tests(rows, unused)
    most = max((test.score for test in tests), default=0.0)
    if most < TIE:
        [(label, _count)] = splits.counts(rows).most_common(1)
        return label
    best = next(test for test in tests if test.score > most - TIE)
    left = splits.left_after(best.attribute, unused)
    return {best.attribute: {key: _grown(splits, part, left) for key, part in best.parts.items()}}


def _contests(
    tree: Any, splits: Splits, rows: Rows, unused: list[str], path: tuple[str, ...] = ()
) -> Iterator[tuple[str, list[Test]]]:
    """Each test of the tree: where it is, and all the tests that could have been made there."""
    if not (is_test(tree) and rows):
        return
    yield ", ".join(path) or "The root", splits.tests(rows, unused)
    [(name, branches)] = tree.items()
    parts = splits.made_at(tree, rows).parts
    left = splits.left_after(name, unused)
    for key, child in branches.items():
        below = (*path, splits.branch(name, key))
        yield from _contests(child, splits, parts.get(key, []), left, below)


def _scores_shown(tree: Any, splits: Splits) -> str:
    """A Markdown table of every test at every node."""
    lines = ["| Node | The score of each test |", "|:--|:--|"]
    for place, tests in _contests(tree, splits, splits.rows, splits.attributes):
        scores = [f"{splits.name_of(test)}: {test.score:.3f}" for test in tests]
        lines.append(f"| {place} | {'; '.join(scores)} |")
    return "\n".join(lines)


def _is_close_call(scores: list[float]) -> bool:
    """Whether the best split only just beats another, or only just beats not splitting."""
    best = max(scores)
    return any(TIE < best - score <= 2 * BY_HAND for score in [*scores, 0])
