"""Checking the numbers and names that people pass. `columns` does the same for tables."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from math import inf
from typing import Any

Counts = Iterable[float]
Children = Iterable[Counts]
NO_ROWS = "There are no rows: the counts add up to 0. A node needs at least one."


def as_probability(p: float) -> float:
    if not 0 <= p <= 1:
        raise ValueError(f"A probability lies between 0 and 1, but got {p}.")
    return p


def as_base(base: float) -> float:
    if not 1 < base < inf:
        raise ValueError(f"The base must be above 1, such as 2 or math.e, but got {base}.")
    return base


def as_counts(counts: Any, may_be_empty: bool = False) -> list[float]:
    """Counts as a list, from a list, an array, a Series or a Counter."""
    if not isinstance(counts, list | tuple):
        counts = _without_labels(counts)
    try:
        counts = list(counts)
        total = sum(counts)
    except TypeError:
        raise TypeError(f"Expected counts, such as [9, 5], but got {counts!r:.60}.") from None
    finite = total < inf  # false for NaN too
    if not finite or (counts and min(counts) < 0):
        raise ValueError(f"Counts must be finite and not negative, but got {counts}.")
    if total == 0 and not may_be_empty:
        raise ValueError(NO_ROWS)
    return counts


def _without_labels(counts: Any) -> Any:
    if hasattr(counts, "columns"):
        raise TypeError("Expected counts, such as [9, 5], not a table. Take one row of it.")
    if isinstance(counts, Mapping):
        return counts.values()
    return counts.tolist() if hasattr(counts, "tolist") else counts


def as_children(children: Any) -> list[list[float]]:
    """One list of counts a branch, from lists, an array, a table, or each one's `value_counts`."""
    rows = list(children.to_numpy() if hasattr(children, "to_numpy") else children)
    if all(hasattr(child, "keys") for child in rows):
        rows = _aligned(rows)
    rows = [as_counts(child, may_be_empty=True) for child in rows]
    if len(set(map(len, rows))) > 1:
        raise ValueError(f"Give every branch one count for each class, 0 included: {rows}.")
    if not any(map(any, rows)):
        raise ValueError(NO_ROWS)
    return rows


def _aligned(children: list[Any]) -> list[list[float]]:
    """Put labelled counts in one order of classes, since each child comes with its own."""
    by_label = [dict(child.items()) for child in children]
    classes = dict.fromkeys(label for child in by_label for label in child)
    return [[child.get(label, 0) for label in classes] for child in by_label]


def unknown(kind: str, name: Any, choices: Iterable[Any]) -> str:
    """The message for a name that is not among the choices, with the nearest one."""
    by_text = {str(choice).lower(): choice for choice in choices}
    nearest = get_close_matches(str(name).lower(), by_text, n=1)
    hint = f" Did you mean {by_text[nearest[0]]!r}?" if nearest else ""
    return f"There is no {kind} {name!r}.{hint} Choose from {list(by_text.values())[:30]}."
