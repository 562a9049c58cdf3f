"""`split_info` and `gain_ratio`."""

import math
from dataclasses import replace
from typing import Any

import pandas as pd

import dtlib
from autograde.exercises import AnyOf, Function, Mistake
from dtlib import entropy, information_gain

from . import kinds, splits
from .declaring import (
    EXACT,
    INDEX,
    LEARNERS,
    TABLE,
    TENNIS,
    UNUSUAL,
    calls,
    has_a_row,
    known,
    paragraphs,
    spelt_out,
)
from .drafts import one_attribute
from .loop_slips import bits_in
from .shapes import chosen_for
from .slips import (
    PURE_AS_ONE,
    in_denominator,
    in_numerator,
    in_whole_ratio,
    loop_slips_in,
    slips_in,
    split_info_by,
)
from .wrong_gains import IN_A_SPLIT


def split_info(table: pd.DataFrame, attribute: str) -> float:
    """The entropy of the branch sizes, in bits."""
    return entropy(table[attribute])


def gain_ratio(table: pd.DataFrame, attribute: str, target: str) -> float | None:
    """Information gain over split information; None where that is undefined."""
    if table[attribute].nunique() == 1:
        return None
    return information_gain(table, attribute, target) / split_info(table, attribute)


def ratio_or_undefined(table: pd.DataFrame, attribute: str, target: str) -> Any:
    ratio = dtlib.gain_ratio(table, attribute, target)
    return AnyOf([None, ratio]) if math.isnan(ratio) else ratio


def class_entropy_for_split_info(table: pd.DataFrame, attribute: str) -> float:
    """Your function gives the entropy of the last column. Split information looks only at the
    attribute."""
    return entropy(table.iloc[:, -1])


def first_column_for_attribute(table: pd.DataFrame, attribute: str) -> float:
    """Your function gives the entropy of the first column. The `attribute` argument names the one
    to use."""
    return entropy(table.iloc[:, 0])


def log_of_branch_count(table: pd.DataFrame, attribute: str) -> float:
    """Your function takes all branches to be of one size. Would a 13 to 1 split score the same as 7
    to 7?"""
    return math.log2(table[attribute].nunique())


def entropy_of_the_counts(table: pd.DataFrame, attribute: str) -> float:
    """Your function gives entropy() the branches' sizes, as if they were labels. `entropy` does the
    counting for you: give it the attribute's column, without `value_counts`."""
    return entropy(table[attribute].value_counts())


def cells_for_rows(table: pd.DataFrame, attribute: str) -> float:
    """Your function divides by the number of cells. `table.size` counts cells: use `len(table)`,
    which counts rows."""
    return bits_in([size / table.size for size in table[attribute].value_counts()])


def quotient(above: float, below: float) -> float | None:
    return above / below if below > 1e-9 else None


def divided_by_class_entropy(table: pd.DataFrame, attribute: str, target: str) -> float | None:
    """Your function divides the gain by the entropy of the labels. Should the divisor depend on the
    attribute?"""
    return quotient(information_gain(table, attribute, target), entropy(table[target]))


def ratio_inverted(table: pd.DataFrame, attribute: str, target: str) -> float | None:
    """Your function divides the split information by the gain. Should a higher gain give a lower
    score?"""
    return quotient(entropy(table[attribute]), information_gain(table, attribute, target))


def missing_brackets(table: pd.DataFrame, attribute: str, target: str) -> float | None:
    """Your function divides only the entropy that is left. Subtract first, then divide the whole
    gain."""
    before, info = entropy(table[target]), entropy(table[attribute])
    return before - (before - information_gain(table, attribute, target)) / info if info else None


def divided_by_log_of_branch_count(table: pd.DataFrame, attribute: str, target: str) -> Any:
    """Your function divides as if all branches were of one size. Divide by the split information,
    which uses each branch's share of the rows."""
    branches = table[attribute].nunique()
    return quotient(information_gain(table, attribute, target), math.log2(branches))


def mixed_log_bases(table: pd.DataFrame, attribute: str, target: str) -> float | None:
    """Your function takes natural logarithms in the split information, but base 2 in the gain. Use
    `log2` for both."""
    nats = entropy(table[attribute]) * math.log(2)
    return quotient(information_gain(table, attribute, target), nats)


def gain_not_divided(table: pd.DataFrame, attribute: str, target: str) -> float | None:
    """Your function gives the plain gain. What is it to be divided by?"""
    return information_gain(table, attribute, target) if entropy(table[attribute]) else None


def multiplied_by_split_info(table: pd.DataFrame, attribute: str, target: str) -> float | None:
    """Your function multiplies the gain by the split information. Should many branches raise the
    score?"""
    info = entropy(table[attribute])
    return information_gain(table, attribute, target) * info if info else None


def divided_by_branch_count(table: pd.DataFrame, attribute: str, target: str) -> float | None:
    """Your function divides the gain by the number of branches. Divide it by the split
    information."""
    branches = table[attribute].nunique()
    return information_gain(table, attribute, target) / branches if branches > 1 else None


def one_added_to_split_info(table: pd.DataFrame, attribute: str, target: str) -> float | None:
    """Your function adds 1 to the split information. Test for 0, and leave the divisor as it is."""
    info = entropy(table[attribute])
    return information_gain(table, attribute, target) / (1 + info) if info else None


def ratio_sign_flipped(table: pd.DataFrame, attribute: str, target: str) -> float | None:
    """Your function gives the ratio with the wrong sign. Neither the gain nor the split information
    can be negative: print both."""
    return quotient(-information_gain(table, attribute, target), entropy(table[attribute]))


def undefined_as_zero(table: pd.DataFrame, attribute: str, target: str) -> float:
    """Your function gives 0 where the ratio is undefined. With one branch it is 0 / 0. Return None
    or NaN."""
    return quotient(information_gain(table, attribute, target), entropy(table[attribute])) or 0.0


def divided(wrong_gain: Mistake) -> Mistake:
    """The same mistake, in the gain that a ratio is made from."""
    gain = wrong_gain.make

    def slipped(table: pd.DataFrame, attribute: str, target: str) -> float | None:
        return quotient(gain(table, attribute, target), entropy(table[attribute]))

    return replace(wrong_gain, make=slipped, taught_with="3-analysis/number-split")


code_split_info = Function(
    "code-split-info",
    points=3,
    title="Split information in code",
    prompt=paragraphs(
        f"""Write `split_info(table, attribute)`, which returns the split information in bits of a
        split with one branch for each value in the column `attribute`. {EXACT}""",
        f"""`table` is a DataFrame with at least one row and no missing values. {INDEX} The
        attribute may stand anywhere, and has one or more values: strings or whole numbers.""",
        """`entropy(labels)` is supplied. Calling a ready-made split information or gain ratio,
        such as those of `dtlib`, earns nothing.""",
    ),
    solution=split_info,
    answer=dtlib.split_info,
    examples=calls(
        "split_info",
        f"{TENNIS}, 'Outlook'",
        f"{TENNIS}, 'Wind'",
        f"{UNUSUAL}, 'a'",
        f"{UNUSUAL}, 'b'",
    ),
    arguments=lambda draft: one_attribute(draft)[:2],
    ordinary=splits.ORDINARY,
    inputs=[
        *splits.ON_VALUES,
        splits.constant_column("Its share is 1, so the split information is 0."),
        splits.LONE_COLUMN,
        kinds.look_alikes(draws=[splits.LOOK_ALIKE_VALUES]),
    ],
    allows=has_a_row,
    mistakes=[
        *known(
            *(class_entropy_for_split_info, log_of_branch_count),
            taught_with="number-id-column",
        ),
        *known(entropy_of_the_counts, first_column_for_attribute, cells_for_rows),
        *slips_in(split_info_by),
        *loop_slips_in(split_info_by),
    ],
    ready_made=[
        "dtlib.split_info",
        "dtlib.split_info_of_counts",
        "dtlib.gain_ratio",
        *LEARNERS,
    ],
)

code_gain_ratio = Function(
    "code-gain-ratio",
    points=3,
    title="Gain ratio in code",
    paper_wording=spelt_out("entropy", "information_gain", own="split_info"),
    prompt=paragraphs(
        f"""Write `gain_ratio(table, attribute, target)`, which returns the attribute's information
        gain divided by its split information. If the attribute has only one value, the ratio is
        undefined: return `None` or NaN. {EXACT}""",
        f"{TABLE} The attribute's values are strings or whole numbers too.",
        """`entropy` and `information_gain` are supplied. You may call your `split_info`; a slip in
        it is not charged twice. Calling a ready-made gain ratio, such as that of `dtlib`, earns
        nothing.""",
    ),
    solution=gain_ratio,
    answer=ratio_or_undefined,
    examples=calls(
        "gain_ratio",
        f"{TENNIS}, 'Outlook', 'Play'",
        f"{TENNIS}, 'Wind', 'Play'",
        f"{UNUSUAL}, 'a', 'y'",
        f"{UNUSUAL}, 'b', 'y'",
    ),
    arguments=one_attribute,
    ordinary=[splits.ORDINARY[0], *chosen_for("gain_ratio")],
    inputs=[
        *splits.ON_LABELS,
        *splits.ON_VALUES,
        splits.constant_column("The ratio is 0 / 0, which is undefined: return None or NaN."),
    ],
    allows=has_a_row,
    mistakes=[
        *known(
            *(divided_by_class_entropy, ratio_inverted, missing_brackets, mixed_log_bases),
            *(divided_by_log_of_branch_count, gain_not_divided, multiplied_by_split_info),
            *(divided_by_branch_count, one_added_to_split_info, ratio_sign_flipped),
            taught_with="number-id-column",
        ),
        *known(undefined_as_zero, taught_with="choice-undefined"),
        *map(divided, IN_A_SPLIT),
        # Made throughout, a wrong base or sign cancels out.
        *slips_in(in_whole_ratio, but=["natural-log", "log-base-10", "missing-minus"]),
        *slips_in(in_numerator, "gain", but=["missing-minus", PURE_AS_ONE]),
        *slips_in(in_denominator, "split info", but=["natural-log", "missing-minus", PURE_AS_ONE]),
    ],
    ready_made=[
        "dtlib.gain_ratio",
        "dtlib.gain_ratio_of_counts",
        "sklearn.metrics.homogeneity_completeness_v_measure",
        *LEARNERS,
    ],
    after=[code_split_info],
)
