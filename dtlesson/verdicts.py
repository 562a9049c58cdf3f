"""Comparing an answer with a key. Practice and grading both use this."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from dtlesson.reading import (
    Unreadable,
    is_blank,
    is_test,
    read_number,
    read_option,
    read_tree,
)
from dtlib import gain_of_counts

BY_HAND = 0.006  # the right value, rounded to two decimals, must still pass
WIDE = 0.05  # a tolerance that takes in all that working in two decimals can cost
ROUNDED_EARLY = "Close: the method looks right, but keep three decimals in every step."
TREE_HINTS = {
    "stops-early": "These rows disagree, and a further test would still gain something.",
    "wrong-label": "Count the labels of the rows that end here.",
    "splits-pure-node": "These rows already agree. What could another test tell you?",
    "unavailable-attribute": "Test a column of the table that is not yet used on this path.",
    "wrong-attribute": "Another attribute gains more on the rows that reach this node.",
    "missing-branch": "Some rows have this value, so it needs a branch.",
}


@dataclass(frozen=True)
class Verdict:
    """On one step of a calculation, one choice, or one node of a tree."""

    label: str
    given: str = ""
    value: Any = None  # None if blank or unreadable
    credit: float = 0.0
    mistake: str | None = None
    hint: str = ""


def read_step(step: dict, given: Any) -> Verdict:
    """Read the answer to one step, without judging it."""
    if is_blank(given):
        return Verdict(step["label"], hint="No answer given.")
    try:
        value = read_option(given, step["options"]) if "options" in step else read_number(given)
    except Unreadable as error:
        return Verdict(step["label"], str(given)[:100], hint=str(error))
    return Verdict(step["label"], f"{given:.6g}" if isinstance(given, float) else str(given), value)


def agrees(value: Any, expected: Any, tolerance: float) -> bool:
    return value == expected if isinstance(expected, str) else abs(value - expected) <= tolerance


def judge_step(step: dict, given: Any) -> Verdict:
    verdict = read_step(step, given)
    value, tolerance = verdict.value, step["tolerance"]
    if value is None:
        return verdict
    if agrees(value, step["value"], tolerance):
        return replace(verdict, credit=1.0)
    for mistake in step["mistakes"]:
        if agrees(value, mistake["value"], tolerance):
            return replace(verdict, mistake=mistake["name"], hint=mistake["hint"])
    if _is_rounded_early(step, value):
        return replace(verdict, credit=0.75, mistake="rounded-early", hint=ROUNDED_EARLY)
    return replace(verdict, hint="This matches no mistake that I know. Redo it term by term.")


def _is_rounded_early(step: dict, value: Any) -> bool:
    """Rounding explains neither a 0, nor the wrong sign, nor missing a wide tolerance."""
    if not step["by_hand"] or step["tolerance"] >= WIDE or value * step["value"] <= 0:
        return False
    return value == round(value, 2) and agrees(value, step["value"], 3 * step["tolerance"])


def gains_on(table: dict[str, list], rows: list[int], attributes: list[str], target: str) -> dict:
    """The information gain of each attribute on some rows of a table of plain lists."""
    gains = {}
    for name in attributes:
        cells = Counter((table[name][row], table[target][row]) for row in rows)
        values, labels = map(dict.fromkeys, zip(*cells, strict=True))
        gains[name] = gain_of_counts(
            [[cells[value, label] for label in labels] for value in values]
        )
    return gains


def judge_tree(
    tree: Any, table: dict[str, list], attributes: list[str], target: str, tolerance: float
) -> list[Verdict]:
    """Judge each node on the rows that this very tree sends there. Every tie is accepted."""
    labels = table[target]

    def visit(node: Any, rows: list[int], unused: list[str], path: list[str]) -> Iterator[Verdict]:
        counts = Counter(labels[row] for row in rows)
        gains = gains_on(table, rows, unused, target) if len(counts) > 1 else {}
        fault = _fault(node, counts, gains, tolerance, labels)
        if rows or fault:  # a sound leaf for a value that no row has is optional
            yield _node_verdict(path, node, fault)
        if is_test(node) and fault in (None, "wrong-attribute"):
            [(name, branches)] = node.items()
            for value in dict.fromkeys([*branches, *(table[name][row] for row in rows)]):
                part = [row for row in rows if table[name][row] == value]
                below = [*path, f"{name} = {value}"]
                if value in branches:
                    yield from visit(branches[value], part, [a for a in unused if a != name], below)
                else:
                    yield _node_verdict(below, None, "missing-branch")

    return list(visit(tree, list(range(len(labels))), attributes, []))


def _fault(node: Any, counts: Counter, gains: dict, tolerance: float, labels: list) -> str | None:
    best = max(gains.values(), default=0.0)
    if is_test(node):
        [attribute] = node
        if len(counts) <= 1:
            return "splits-pure-node"
        if attribute not in gains:
            return "unavailable-attribute"
        return "wrong-attribute" if gains[attribute] < best - tolerance else None
    if best > tolerance:
        return "stops-early"
    commonest = [label for label in labels if counts[label] == max(counts.values(), default=0)]
    return None if isinstance(node, str | int | float) and node in commonest else "wrong-label"


def _node_verdict(path: list[str], node: Any, fault: str | None) -> Verdict:
    kind, name = ("test", next(iter(node))) if is_test(node) else ("leaf", node)
    given = "" if fault == "missing-branch" else f"{kind} {name}"
    hint = TREE_HINTS[fault] if fault else ""
    return Verdict(", ".join(path) or "The root", given, kind, float(not fault), fault, hint)


def judge_hand_tree(key: dict, given: Any) -> tuple[Any, list[Verdict]]:
    """Read and judge a typed tree. If a known wrong method grows it, its faults take that name."""
    table, target = key["numbers"]["table"], key["numbers"]["target"]
    tree = read_tree(given, table)
    verdicts = judge_tree(tree, table, [name for name in table if name != target], target, BY_HAND)
    known = next((mistake for mistake in key["mistakes"] if mistake["value"] == tree), None)
    return tree, [
        replace(node, mistake=known["name"], hint=known["hint"]) if known and node.mistake else node
        for node in verdicts
    ]
