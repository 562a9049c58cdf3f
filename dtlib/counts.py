"""The measures, from counts. Each function is its formula.

`counts` holds a node's rows of each class, such as [9, 5]. `children` holds such counts for
each branch of a split, such as [[2, 3], [4, 0], [3, 2]].
"""

from collections.abc import Iterable, Mapping
from math import inf, log2, nan
from typing import Any, TypeVar

Counts = Iterable[float]
Children = Iterable[Counts]
Count = TypeVar("Count", int, float)


def self_information(p: float, base: float = 2) -> float:
    """I(p) = -log p: the surprise of an outcome that has probability p."""
    if not 0 <= p <= 1:
        raise ValueError(f"A probability lies between 0 and 1, but got {p}.")
    return in_base(abs(log2(p)) if p else inf, base)


def entropy_of_counts(counts: Counts, base: float = 2) -> float:
    """H = -sum p log p: the mean surprise, where 0 log 0 = 0."""
    return in_base(bits(as_counts(counts)), base)


def gini_of_counts(counts: Counts) -> float:
    """G = 1 - sum p^2: the chance that two rows, drawn with replacement, differ in class."""
    counts = as_counts(counts)
    total = sum(counts)
    return 1 - sum([(count / total) ** 2 for count in counts])


def mean_information_of_counts(children: Children, base: float = 2) -> float:
    """sum (n_i / n) H(child i): the entropy that is left after a split."""
    return in_base(mean_bits(as_children(children)), base)


def gain_of_counts(children: Children, base: float = 2) -> float:
    """Gain = H(parent) - mean information. It is never negative."""
    children = as_children(children)
    gain = bits(parent_of(children)) - mean_bits(children)
    return in_base(gain if gain > 1e-14 else 0.0, base)  # anything smaller is rounding


def split_info_of_counts(children: Children, base: float = 2) -> float:
    """The entropy of the branch sizes, whatever their classes."""
    return in_base(bits([sum(child) for child in as_children(children)]), base)


def gain_ratio_of_counts(children: Children) -> float:
    """Gain / split info. It is NaN when all rows take one branch, which makes it 0 / 0."""
    children = as_children(children)
    return ratio(gain_of_counts(children), split_info_of_counts(children))


def ratio(gain: float, split_info: float) -> float:
    return gain / split_info if split_info else nan


def bits(counts: list[float]) -> float:
    total, entropy = sum(counts), 0.0
    for count in counts:
        if count:
            entropy -= count / total * log2(count / total)
    return entropy


def mean_bits(children: list[list[float]]) -> float:
    return sum([sum(child) * bits(child) for child in children]) / sum(map(sum, children))


def parent_of(children: Iterable[Iterable[Count]]) -> list[Count]:
    return list(map(sum, zip(*children, strict=True)))


def in_base(bits: float, base: float) -> float:
    """A change of base only changes the unit: base 2 gives bits, and base e gives nats."""
    if not 1 < base < inf:
        raise ValueError(f"The base must be above 1, such as 2 or math.e, but got {base}.")
    return bits / log2(base)


def as_counts(counts: Any, may_be_empty: bool = False) -> list[float]:
    """Counts as a list, from a list, an array, a Series or a Counter."""
    if not isinstance(counts, list | tuple):
        if hasattr(counts, "columns"):
            raise TypeError("Expected counts, such as [9, 5], not a table. Take one row of it.")
        counts = counts.values() if isinstance(counts, Mapping) else counts
        counts = counts.tolist() if hasattr(counts, "tolist") else counts
    try:
        counts = list(counts)
        total = sum(counts)
    except TypeError:
        raise TypeError(f"Expected counts, such as [9, 5], but got {counts!r:.60}.") from None
    if not total < inf or (counts and min(counts) < 0):
        raise ValueError(f"Counts must be finite and not negative, but got {counts}.")
    if not (total or may_be_empty):
        raise ValueError("There are no rows: the counts add up to 0. A node needs at least one.")
    return counts


def as_children(children: Any) -> list[list[float]]:
    """One list of counts a branch, from lists, an array, a table, or each one's `value_counts`."""
    rows = list(children.to_numpy() if hasattr(children, "to_numpy") else children)
    if all(hasattr(child, "keys") for child in rows):  # each has its own order of classes
        rows = [dict(child.items()) for child in rows]
        classes = dict.fromkeys(label for child in rows for label in child)
        rows = [[child.get(label, 0) for label in classes] for child in rows]
    rows = [as_counts(child, True) for child in rows]
    if len(set(map(len, rows))) > 1:
        raise ValueError(f"Give every branch one count for each class, 0 included: {rows}.")
    as_counts(parent_of(rows))  # refuses a split with no rows
    return rows
