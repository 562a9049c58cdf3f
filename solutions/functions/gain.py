"""`information_gain` and `best_attribute`."""

from typing import Any

import pandas as pd

import dtlib
from autograde.exercises import AnyOf, Function
from dtlib import entropy, gain_of_counts

from . import choices, splits
from .criteria import (
    Criterion,
    branch_counts,
    by_accuracy,
    by_gini,
    by_lowest_gain,
    by_mean_entropy,
    by_ratio,
    by_summed_entropy,
)
from .declaring import (
    EXACT,
    LEARNERS,
    MUTUAL_INFORMATION,
    TABLE,
    TENNIS,
    UNUSUAL,
    calls,
    has_a_row,
    known,
    paragraphs,
    spelt_out,
)
from .drafts import all_attributes, one_attribute, winners
from .shapes import chosen_for
from .slips import in_choice, slips_in
from .wrong_gains import WRONG_GAINS


def information_gain(table: pd.DataFrame, attribute: str, target: str) -> float:
    """How many bits of the target's entropy a split on the attribute removes."""
    remainder = 0.0
    for _, labels in table.groupby(attribute)[target]:
        remainder += len(labels) / len(table) * entropy(labels)
    return entropy(table[target]) - remainder


def best_attribute(table: pd.DataFrame, attributes: list[str], target: str) -> str:
    """The one among the attributes with the highest information gain."""
    return max(attributes, key=lambda attribute: information_gain(table, attribute, target))


def best_attributes(table: pd.DataFrame, attributes: list[str], target: str) -> AnyOf:
    return AnyOf(
        winners({name: dtlib.information_gain(table, name, target) for name in attributes})
    )


def scores_by(criterion: Criterion, table: pd.DataFrame, names: list[str], target: str) -> list:
    labels = table[target].tolist()
    return [criterion(branch_counts(table[name].tolist(), labels)) for name in names]


def first_by(criterion: Criterion, table: pd.DataFrame, names: list[str], target: str) -> str:
    scores = scores_by(criterion, table, names, target)
    return names[scores.index(max(scores))]


def lowest_gain_chosen(table: pd.DataFrame, attributes: list[str], target: str) -> str:
    """Your function chooses the attribute that gains least. Gain measures entropy removed, not
    entropy left."""
    return first_by(by_lowest_gain, table, attributes, target)


def gain_ratio_for_gain(table: pd.DataFrame, attributes: list[str], target: str) -> str:
    """Your function chooses as gain ratio would. Plain information gain was asked for."""
    return first_by(by_ratio, table, attributes, target)


def gini_for_entropy(table: pd.DataFrame, attributes: list[str], target: str) -> str:
    """Your function chooses as Gini impurity would. Rank by information gain, which uses
    entropy."""
    return first_by(by_gini, table, attributes, target)


def accuracy_for_gain(table: pd.DataFrame, attributes: list[str], target: str) -> str:
    """Your function chooses the split that makes the fewest errors. That need not be the one that
    gains most."""
    return first_by(by_accuracy, table, attributes, target)


def unweighted_children(table: pd.DataFrame, attributes: list[str], target: str) -> str:
    """Your function chooses as if the branches were averaged without weights. Do all branches
    matter equally?"""
    return first_by(by_mean_entropy, table, attributes, target)


def children_summed(table: pd.DataFrame, attributes: list[str], target: str) -> str:
    """Your function chooses as if the branches were added without weights. How many rows reach each
    branch?"""
    return first_by(by_summed_entropy, table, attributes, target)


def max_over_names(table: pd.DataFrame, attributes: list[str], target: str) -> str:
    """Your function returns the last name in the alphabet. `max` compares the names, unless it is
    given a `key`."""
    return max(attributes)


def best_gain_not_updated(table: pd.DataFrame, attributes: list[str], target: str) -> str:
    """Your function returns the last attribute that gains anything. Do you keep the best gain so
    far?"""
    gains = scores_by(gain_of_counts, table, attributes, target)
    useful = [name for name, gain in zip(attributes, gains, strict=True) if gain > 0]
    return (useful or attributes)[-1]


def duplicate_rows_dropped(table: pd.DataFrame, attributes: list[str], target: str) -> str:
    """Your function chooses as if rows that repeat counted once. Each is an observation, and adds
    to its branch."""
    return first_by(gain_of_counts, table.drop_duplicates(), attributes, target)


def gain_for_name(table: pd.DataFrame, attributes: list[str], target: str) -> Any:
    """Your function returns the highest gain, not a name. Return the name of the attribute that has
    it."""
    return max(scores_by(gain_of_counts, table, attributes, target))


def position_for_name(table: pd.DataFrame, attributes: list[str], target: str) -> Any:
    """Your function returns the best attribute's place in the list. Return its name."""
    return attributes.index(first_by(gain_of_counts, table, attributes, target))


def own_entropy_highest(table: pd.DataFrame, attributes: list[str], target: str) -> Any:
    """Your function chooses the attribute whose own values are most mixed. Gain is about the
    target's entropy in each branch."""
    return max(attributes, key=lambda name: entropy(table[name]))


def own_entropy_highest__any(table: pd.DataFrame, attributes: list[str], target: str) -> AnyOf:
    return AnyOf(winners({name: entropy(table[name]) for name in attributes}))


code_information_gain = Function(
    "code-information-gain",
    points=3,
    title="Information gain in code",
    prompt=paragraphs(
        f"""Write `information_gain(table, attribute, target)`, which returns the gain in bits of a
        split with one branch for each value in the column `attribute`. {EXACT}""",
        f"{TABLE} The attribute has one or more values, also strings or whole numbers.",
        """`entropy(labels)` is supplied. Calling a ready-made gain, such as that of `dtlib` or
        scikit-learn's mutual information, earns nothing.""",
    ),
    solution=information_gain,
    answer=dtlib.information_gain,
    examples=calls(
        "information_gain",
        f"{TENNIS}, 'Outlook', 'Play'",
        f"{TENNIS}, 'Wind', 'Play'",
        f"{UNUSUAL}, 'a', 'y'",
        f"{UNUSUAL}, 'b', 'y'",
    ),
    arguments=one_attribute,
    ordinary=[splits.ORDINARY[0], *chosen_for("information_gain")],
    inputs=[
        *splits.ON_LABELS,
        *splits.ON_VALUES,
        splits.constant_column("It is as mixed as its parent, so the gain is 0."),
    ],
    allows=has_a_row,
    mistakes=WRONG_GAINS,
    ready_made=["dtlib.gain_of_counts", MUTUAL_INFORMATION, *LEARNERS],
)

code_best_attribute = Function(
    "code-best-attribute",
    points=3,
    title="Choosing the best attribute",
    paper_wording=spelt_out(own="information_gain"),
    prompt=paragraphs(
        """Write `best_attribute(table, attributes, target)`, which returns the name in the list
        `attributes` that has the highest information gain. In a tie, any of the tied names is
        right, even when every gain is 0.""",
        f"{TABLE} `attributes` names one or more columns, but perhaps not all of them.",
        """You may call your `information_gain`; a slip in it is not charged twice. Calling a
        ready-made choice, such as `dtlib.best_attribute` or `dtlib.grow`, earns nothing.""",
    ),
    solution=best_attribute,
    answer=best_attributes,
    examples=calls(
        "best_attribute",
        f"{TENNIS}, ['Humidity', 'Outlook', 'Wind'], 'Play'",
        f"{TENNIS}, ['Temperature', 'Wind', 'Humidity'], 'Play'",
        f"{UNUSUAL}, ['b', 'a'], 'y'",
        "pd.DataFrame({'a': [1, 1], 'b': [2, 2], 'y': ['p', 'q']}), ['a', 'b'], 'y'",
    ),
    arguments=all_attributes,
    ordinary=[*choices.ORDINARY, *chosen_for("best_attribute")],
    inputs=choices.INPUTS,
    allows=has_a_row,
    mistakes=[
        *known(
            *(lowest_gain_chosen, gain_ratio_for_gain, gini_for_entropy, accuracy_for_gain),
            *(unweighted_children, children_summed),
            taught_with="choice-root",
        ),
        *known(max_over_names, gain_for_name, position_for_name),
        *known(best_gain_not_updated, duplicate_rows_dropped),
        *known(own_entropy_highest, own_entropy_highest__any),
        # A change of base changes no choice, and many faults choose as one term alone would.
        *slips_in(
            in_choice,
            but=["natural-log", "log-base-10", "missing-minus", "gini-instead", "one-term-only"],
        ),
    ],
    ready_made=["dtlib.best_attribute", *LEARNERS],
    after=[code_information_gain],
)
