"""The scores that students use in place of information gain. The highest is taken as best."""

from collections import Counter
from collections.abc import Callable, Iterable

from dtlib import (
    entropy_of_counts,
    gain_of_counts,
    gini_of_counts,
    mean_information_of_counts,
    parent_of,
)

Criterion = Callable[[list], float]


def bits(counts: list) -> float:
    return entropy_of_counts(counts) if any(counts) else 0.0


def mean_bits(children: list) -> float:
    return mean_information_of_counts(children)


def branch_counts(values: Iterable, labels: Iterable) -> list[list[int]]:
    cells = Counter(zip(values, labels, strict=True))
    branches, classes = map(dict.fromkeys, zip(*cells, strict=True))
    return [[cells[value, label] for label in classes] for value in branches]


def by_gini(children: list) -> float:
    return -sum(sum(child) * gini_of_counts(child) for child in children) / sum(map(sum, children))


def by_ratio(children: list) -> float:
    return gain_of_counts(children) / (bits([sum(child) for child in children]) or 1)


def by_mean_entropy(children: list) -> float:
    return bits(parent_of(children)) - sum(map(bits, children)) / len(children)


def by_summed_entropy(children: list) -> float:
    return bits(parent_of(children)) - sum(map(bits, children))


def by_accuracy(children: list) -> float:
    return sum(map(max, children)) / sum(map(sum, children))


def by_lowest_gain(children: list) -> float:
    return -gain_of_counts(children)


def by_two_classes(children: list) -> float:
    """The gain when each node is taken as its commonest class against all the rest."""
    nodes = [parent_of(children), *children]
    parent, *parts = [sum(node) * bits([max(node), sum(node) - max(node)]) for node in nodes]
    return (parent - sum(parts)) / sum(nodes[0])


RIVALS = [by_gini, by_ratio, by_mean_entropy]
