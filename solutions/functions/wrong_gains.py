"""The known wrong methods for `information_gain`."""

import math
from itertools import permutations
from operator import mul

import pandas as pd

from autograde.exercises import AnyOf
from dtlib import gini_of_counts, parent_of

from .criteria import (
    bits,
    branch_counts,
    by_gini,
    by_mean_entropy,
    by_summed_entropy,
    by_two_classes,
    mean_bits,
)
from .declaring import known


def children_of(table: pd.DataFrame, attribute: str, target: str) -> list:
    return branch_counts(table[attribute].tolist(), table[target].tolist())


def bits_removed(children: list) -> float:
    return bits(parent_of(children)) - mean_bits(children)


def unweighted_children(table: pd.DataFrame, attribute: str, target: str) -> float:
    """The branches' entropies are averaged without weights. Do all branches matter equally?"""
    return by_mean_entropy(children_of(table, attribute, target))


def children_summed(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Each branch's entropy is subtracted whole. How many rows reach each branch?"""
    return by_summed_entropy(children_of(table, attribute, target))


def remainder_not_gain(table: pd.DataFrame, attribute: str, target: str) -> float:
    """This is the entropy that remains after the split. The gain is what was removed."""
    return mean_bits(children_of(table, attribute, target))


def gain_sign_flipped(table: pd.DataFrame, attribute: str, target: str) -> float:
    """This is the entropy after minus the entropy before. Can a gain be negative?"""
    return -bits_removed(children_of(table, attribute, target))


def parent_entropy_one(table: pd.DataFrame, attribute: str, target: str) -> float:
    """The parent's entropy is taken to be 1. Are the classes balanced before the split?"""
    return 1 - mean_bits(children_of(table, attribute, target))


def hard_coded_parent_entropy(table: pd.DataFrame, attribute: str, target: str) -> float:
    """The parent's entropy is taken to be 0.940, as in PlayTennis. Work it out from `table`."""
    return 0.940286 - mean_bits(children_of(table, attribute, target))


def hard_coded_parent_entropy__rounded(table: pd.DataFrame, attribute: str, target: str) -> float:
    return 0.94 - mean_bits(children_of(table, attribute, target))


def attribute_entropy_as_parent(table: pd.DataFrame, attribute: str, target: str) -> float:
    """The gain starts from the attribute's entropy. Whose uncertainty is the split to remove?"""
    children = children_of(table, attribute, target)
    return bits([sum(child) for child in children]) - mean_bits(children)


def nothing_subtracted(table: pd.DataFrame, attribute: str, target: str) -> float:
    """This is the parent's entropy: every branch scores 0. Which column do you measure there?"""
    return bits(parent_of(children_of(table, attribute, target)))


def pure_node_entropy_one(table: pd.DataFrame, attribute: str, target: str) -> float:
    """A pure branch is scored 1. How uncertain is its outcome?"""
    children = children_of(table, attribute, target)
    after = sum(sum(child) * (bits(child) or 1) for child in children)
    return bits(parent_of(children)) - after / len(table)


def term_for_each_row(table: pd.DataFrame, attribute: str, target: str) -> float:
    """A branch is counted again for each of its rows. Loop over the distinct values."""
    children = children_of(table, attribute, target)
    after = sum(sum(child) ** 2 * bits(child) for child in children)
    return bits(parent_of(children)) - after / len(table)


def counts_for_weights(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Each branch is weighted by its number of rows. What should the weights total?"""
    children = children_of(table, attribute, target)
    return bits(parent_of(children)) - len(table) * mean_bits(children)


def cells_for_rows(table: pd.DataFrame, attribute: str, target: str) -> float:
    """The weights are divided by `table.size`, which counts cells. `len(table)` counts rows."""
    children = children_of(table, attribute, target)
    return bits(parent_of(children)) - mean_bits(children) / table.shape[1]


def whole_table_denominator(table: pd.DataFrame, attribute: str, target: str) -> float:
    """A branch's counts are divided by the size of the whole table. Add up its shares."""
    children, rows = children_of(table, attribute, target), len(table)
    terms = [sum(child) * n * math.log2(n / rows) for child in children for n in child if n]
    return bits(parent_of(children)) + sum(terms) / rows**2


def natural_log(table: pd.DataFrame, attribute: str, target: str) -> float:
    """These are nats: `log` has base e unless told otherwise. Which base measures bits?"""
    return bits_removed(children_of(table, attribute, target)) * math.log(2)


def gini_for_entropy(table: pd.DataFrame, attribute: str, target: str) -> float:
    """This is the drop in Gini impurity. Information gain is a drop in entropy."""
    children = children_of(table, attribute, target)
    return gini_of_counts(parent_of(children)) + by_gini(children)


def binary_only(table: pd.DataFrame, attribute: str, target: str) -> float:
    """All classes but the commonest are merged into one. How many different labels appear?"""
    return by_two_classes(children_of(table, attribute, target))


def zero_count_means_pure(table: pd.DataFrame, attribute: str, target: str) -> float:
    """A branch that lacks a class is scored 0. With three classes, it can still hold two."""
    children = children_of(table, attribute, target)
    after = sum(sum(child) * bits(child) for child in children if all(child))
    return bits(parent_of(children)) - after / len(table)


def duplicate_rows_dropped(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Rows that repeat are counted once. Each is an observation, and adds to its branch."""
    return bits_removed(children_of(table.drop_duplicates(), attribute, target))


def one_branch_only(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Only one branch is counted. Look for a `return` inside the loop, or `=` in place of `+=`."""
    children = children_of(table, attribute, target)
    return bits(parent_of(children)) - sum(children[0]) / len(table) * bits(children[0])


def one_branch_only__any(table: pd.DataFrame, attribute: str, target: str) -> AnyOf:
    children = children_of(table, attribute, target)
    before = bits(parent_of(children))
    return AnyOf([before - sum(child) / len(table) * bits(child) for child in children])


def weights_in_other_order(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Some branch gets the weight of another. `value_counts`, `unique` and `groupby` each have
    their own order, so take a branch's weight and its entropy from the same rows."""
    children = children_of(table, attribute, target)
    after = sum(sum(a) * bits(b) for a, b in zip(children, reversed(children), strict=True))
    return bits(parent_of(children)) - after / len(table)


def weights_in_other_order__any(table: pd.DataFrame, attribute: str, target: str) -> AnyOf:
    children = children_of(table, attribute, target)
    entropies = [entropy for entropy in map(bits, children) if entropy]  # far fewer orders
    orders = set(permutations(map(sum, children), len(entropies)))
    after = {round(sum(map(mul, order, entropies)) / len(table), 6) for order in orders}
    return AnyOf(sorted(bits(parent_of(children)) - left for left in after))


WRONG_GAINS = known(
    *(unweighted_children, children_summed, remainder_not_gain, gain_sign_flipped),
    *(parent_entropy_one, hard_coded_parent_entropy, hard_coded_parent_entropy__rounded),
    *(nothing_subtracted, pure_node_entropy_one, term_for_each_row, cells_for_rows),
    *(attribute_entropy_as_parent, counts_for_weights, whole_table_denominator, natural_log),
    *(gini_for_entropy, binary_only, zero_count_means_pure, duplicate_rows_dropped),
    *(one_branch_only, one_branch_only__any, weights_in_other_order, weights_in_other_order__any),
)
