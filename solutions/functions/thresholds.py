"""`best_threshold`."""

import math
from itertools import pairwise
from typing import Any

import pandas as pd

import dtlib
from autograde.exercises import AnyOf, Between, Function, Verdict
from dtlib import entropy, gain_of_counts

from . import cuts
from .criteria import (
    Criterion,
    by_accuracy,
    by_gini,
    by_lowest_gain,
    by_mean_entropy,
    by_ratio,
)
from .cuts import cut_scores
from .declaring import LEARNERS, TABLE, calls, known, paragraphs, spelt_out
from .drafts import NOISE, one_attribute, winners
from .shapes import chosen_for

EVERY_CUT = "Print each candidate with its gain, and see which one is kept."


def best_threshold(table: pd.DataFrame, attribute: str, target: str) -> float:
    """A number t for which the test `attribute <= t` gains most."""
    labels = table[target]

    def remainder(t: float) -> float:
        low = table[attribute] <= t
        return low.mean() * entropy(labels[low]) + (1 - low.mean()) * entropy(labels[~low])

    values = sorted(set(table[attribute]))
    midpoints = [(below + above) / 2 for below, above in pairwise(values)]
    return min(midpoints, key=remainder)  # the least entropy left is the most gain


def best_gaps(table: pd.DataFrame, attribute: str, target: str) -> Any:
    values = table[attribute].tolist()
    gaps = dict(pairwise(sorted(set(values))))
    gains = cut_scores(values, table[target].tolist(), dtlib.gain_of_counts, gaps)
    if max(gains.values()) < NOISE:
        return Between(-math.inf, math.inf)
    return AnyOf([Between(low, gaps[low]) for low in winners(gains)])


def worse_cut(t: Any, table: pd.DataFrame, attribute: str, target: str) -> Verdict:
    """Two thresholds in the same gap are the same mistake."""
    if not isinstance(t, int | float) or math.isnan(t):
        return Verdict("the result is not a number.", repr(t))
    low = sum(value <= t for value in table[attribute].tolist())
    given = f"{low} rows" if 0 < low < len(table) else f"{t:.4f}"
    label = f"your cut has {low} of the {len(table)} rows at or below it."
    values = table[attribute].tolist()
    if len({value for value in values if value <= t}) == 1:
        return Verdict(label, given, mistake="lowest-cut", hint=EVERY_CUT)
    if len({value for value in values if value > t}) == 1:
        return Verdict(label, given, mistake="highest-cut", hint=EVERY_CUT)
    if low in (0, len(table)):
        return Verdict(label, given, mistake="empty-side", hint="Such a cut gains nothing.")
    return Verdict(label, given)


def midpoints_of(values: list) -> list[float]:
    return [(below + above) / 2 for below, above in pairwise(values)]


def cut_by(
    score: Criterion, table: pd.DataFrame, attribute: str, target: str, among: list | None = None
) -> float:
    values = table[attribute].tolist()
    among = among or midpoints_of(sorted(set(values)))
    scores = cut_scores(values, table[target].tolist(), score, among)
    return max(scores, key=lambda t: round(scores[t], 9))


def unsorted_midpoints(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Your function takes its candidates from between neighbouring rows. Sort the values
    first."""
    among = midpoints_of(list(dict.fromkeys(table[attribute])))
    return cut_by(gain_of_counts, table, attribute, target, among)


def unsorted_midpoints__last_tie(table: pd.DataFrame, attribute: str, target: str) -> float:
    among = midpoints_of(list(dict.fromkeys(table[attribute])))
    return cut_by(gain_of_counts, table, attribute, target, among[::-1])


def unsorted_midpoints__every_row(table: pd.DataFrame, attribute: str, target: str) -> float:
    return cut_by(gain_of_counts, table, attribute, target, midpoints_of(table[attribute].tolist()))


def midpoint_without_brackets(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Your function halves only one of the two neighbouring values. Add first, then halve."""
    among = [a + b / 2 for a, b in pairwise(sorted(set(table[attribute])))]
    return cut_by(gain_of_counts, table, attribute, target, among)


def midpoint_without_brackets__other(table: pd.DataFrame, attribute: str, target: str) -> float:
    among = [b + a / 2 for a, b in pairwise(sorted(set(table[attribute])))]
    return cut_by(gain_of_counts, table, attribute, target, among)


def best_gain_not_updated(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Your function returns the last cut that gains anything. Keep the best gain so far, too."""
    values = table[attribute].tolist()
    among = midpoints_of(sorted(set(values)))
    gains = cut_scores(values, table[target].tolist(), gain_of_counts, among)
    return max((t for t in among if gains[t] > 0), default=among[0])


def strict_less_than(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Your function returns a t that is one value too high. It is best for `< t`, but the test is
    `<= t`."""
    t = cut_by(gain_of_counts, table, attribute, target)
    return min(value for value in table[attribute] if value > t)


def strict_less_than__not_the_largest(table: pd.DataFrame, attribute: str, target: str) -> float:
    values = sorted(set(table[attribute]))
    t = cut_by(gain_of_counts, table, attribute, target, values[:-2] or values[:1])
    return values[values.index(t) + 1] if len(values) > 2 else t


def gain_for_threshold(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Your function returns the highest gain, not a threshold. Return the threshold that has it."""
    values = table[attribute].tolist()
    return max(cut_scores(values, table[target].tolist(), gain_of_counts, values).values())


def position_for_threshold(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Your function returns the best cut's place among the candidates. Return the cut itself."""
    among = midpoints_of(sorted(set(table[attribute])))
    return among.index(cut_by(gain_of_counts, table, attribute, target))


def first_peak(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Your function ends its search where the gain first falls. It can rise again, so try every
    cut."""
    values = table[attribute].tolist()
    among = midpoints_of(sorted(set(values)))
    gains = cut_scores(values, table[target].tolist(), gain_of_counts, among)
    return next((t for t, after in pairwise(among) if gains[after] < gains[t]), among[-1])


def lowest_gain_chosen(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Your function chooses the cut that gains least. Gain measures entropy removed, not entropy
    left."""
    return cut_by(by_lowest_gain, table, attribute, target)


def unweighted_children(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Your function chooses as if the two sides were not weighted. Does a side of one row matter as
    much?"""
    return cut_by(by_mean_entropy, table, attribute, target)


def gini_for_entropy(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Your function chooses as Gini impurity would. Rank by information gain, which uses
    entropy."""
    return cut_by(by_gini, table, attribute, target)


def gain_ratio_for_gain(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Your function chooses as gain ratio would. Plain information gain was asked for."""
    return cut_by(by_ratio, table, attribute, target)


def accuracy_for_gain(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Your function chooses the cut that makes the fewest errors. That need not be the one that
    gains most."""
    return cut_by(by_accuracy, table, attribute, target)


code_best_threshold = Function(
    "code-best-threshold",
    points=3,
    title="The best threshold in code",
    paper_wording=spelt_out("entropy", "information_gain"),
    prompt=paragraphs(
        """Write `best_threshold(table, attribute, target)`, which returns a number `t` such that
        the test `table[attribute] <= t` has the highest information gain. Any `t` that parts the
        rows in a best way is right, such as a midpoint. Return a number even if no cut gains
        anything.""",
        f"""{TABLE} The column `attribute` holds at least two different numbers, in any order. They
        may repeat, and be negative or fractional.""",
        """`entropy` and `information_gain` are supplied. Calling a ready-made search, such as
        `dtlib.best_threshold`, `dtlib.grow` or a scikit-learn tree, earns nothing.""",
    ),
    solution=best_threshold,
    answer=best_gaps,
    fault=worse_cut,
    sentences={
        "lowest-cut": "Wherever your function is wrong, it returns the lowest cut.",
        "highest-cut": "Wherever your function is wrong, it returns the highest cut.",
        "empty-side": "Wherever your function is wrong, its cut leaves one side empty.",
    },
    examples=calls(
        "best_threshold",
        "pd.DataFrame({'x': [1, 2, 3, 4], 'y': ['a', 'a', 'b', 'b']}), 'x', 'y'",
        "pd.DataFrame({'x': [10, 20, 30, 40, 50], 'y': ['a', 'b', 'a', 'b', 'b']}), 'x', 'y'",
        "pd.DataFrame({'y': [7, 0, -1, 0], 'x': [0.5, -2, 0.25, -2]}, index=[9, 4, 6, 2]), "
        "'x', 'y'",
        "pd.DataFrame({'x': [20, 40, 21, 30, 22], 'y': ['a', 'b', 'a', 'b', 'b']}), 'x', 'y'",
        "pd.DataFrame({'x': [1, 2], 'y': ['a', 'a']}), 'x', 'y'",
    ),
    arguments=one_attribute,
    ordinary=[*cuts.ORDINARY, *chosen_for("best_threshold", number_values=True)],
    inputs=cuts.INPUTS,
    allows=lambda table, attribute, target: table[attribute].nunique() > 1,
    mistakes=known(
        *(unsorted_midpoints, strict_less_than, lowest_gain_chosen, unweighted_children),
        *(gini_for_entropy, gain_ratio_for_gain, accuracy_for_gain, gain_for_threshold, first_peak),
        *(unsorted_midpoints__last_tie, strict_less_than__not_the_largest, position_for_threshold),
        *(unsorted_midpoints__every_row, best_gain_not_updated),
        *(midpoint_without_brackets, midpoint_without_brackets__other),
    ),
    ready_made=LEARNERS,
)
