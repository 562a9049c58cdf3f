"""Other learners on the student's split: C4.5 with gaps, an oblivious tree and scikit-learn."""

from functools import cache

import pandas as pd

from autograde.exercises import Mistake, Number, Step
from dtlib import information_gain
from dtlib.working import operands

from ..limits import BITS, COUNT, SHARE
from ..wording import paragraphs
from . import fieldwork as field
from .cuts import other_than
from .fieldwork import MASS, TEST, TRAIN, VOTES
from .studies import DECIMAL, WHOLE, error_step, number_criteria

VOTE = "education_spending"
COMPLETE = VOTES.dropna().index  # the rows with no gap


@cache
def known_rows(seed: int) -> pd.DataFrame:
    return field.votes(seed)[TRAIN][[VOTE, "party"]].dropna()


@cache
def complete_rows(seed: int) -> int:
    return int(field.votes(seed)[TRAIN].index.isin(COMPLETE).sum())


def votes_working(seed: int, gain: float) -> str:
    known = known_rows(seed)
    total = len(field.votes(seed)[TRAIN])
    whole = information_gain(known, VOTE, "party")
    [shown] = operands(lambda bits: len(known) / total * bits, whole)
    return paragraphs(
        f"`dropna` keeps only the rows that have all their votes. This one vote is known in "
        f"{len(known)} of the {total} training rows, so its gain on those rows is scaled down:",
        rf"$\frac{{{len(known)}}}{{{total}}} \times {shown} = {gain:.3f}$",
        f"From all the rows, C4.5 grows this tree:\n\n```text\n{field.party_tree(seed)}\n```",
    )


number_votes = Number(
    "number-votes",
    title="Real gaps",
    points=1,
    numbers_of=number_criteria,
    prompt="""
        Use `split(votes, {seed})`. How many training rows would be left if you dropped every row
        with a gap? Now keep them all. What is the gain of `education_spending` about `party`, by
        C4.5's rule? And what is the test accuracy of `grow(train, "party", "c45")`, which has no
        depth limit? Give three decimals.
        """,
    working=votes_working,
    steps=[
        Step(
            "complete",
            "Training rows with no gap",
            complete_rows,
            [
                Mistake(
                    "whole-table",
                    "Which of the three parts does the question ask about?",
                    lambda: len(COMPLETE),
                    sentence="You used the whole table, not just the training rows.",
                )
            ],
            limits=COUNT,
            **WHOLE,
        ),
        Step(
            "gain",
            "The gain of education_spending",
            lambda seed: information_gain(field.votes(seed)[TRAIN], VOTE, "party"),
            [
                Mistake(
                    "gaps-cost-nothing",
                    "That is the gain on the rows whose vote is known. What of the others?",
                    lambda seed: information_gain(known_rows(seed), VOTE, "party"),
                    sentence="You did not scale the gain down for the rows with a gap.",
                )
            ],
            limits=BITS,
            **DECIMAL,
        ),
        Step(
            "accuracy",
            "The test accuracy",
            field.party_accuracy,
            [
                Mistake(
                    "error-rate",
                    "Did you count the rows that it gets right, or those that it gets wrong?",
                    lambda seed: 1 - field.party_accuracy(seed),
                    sentence="You gave the error rate, not the accuracy.",
                ),
                Mistake(
                    "depth-limited",
                    "The lesson's picture has `max_depth=3`. Does the question set a limit?",
                    lambda seed: other_than(
                        field.party_accuracy(seed), field.party_accuracy(seed, 3)
                    ),
                    sentence="Your accuracy is that of a tree limited to depth 3.",
                ),
            ],
            limits=SHARE,
            **DECIMAL,
        ),
    ],
)

number_oblivious = Number(
    "number-oblivious",
    title="An oblivious tree",
    points=0.5,
    numbers_of=number_criteria,
    prompt="""
        Use `split(penguins, {seed})`. Grow an oblivious tree of depth 3 for `body_mass_g`, with
        `criterion="variance"`. What is its test RMSE, to the nearest gram?
        """,
    working=lambda seed: f"```text\n{field.mass_tree(seed, 3, 'oblivious')}\n```",
    steps=[error_step("error", "Test RMSE", lambda seed: field.mass_tree(seed, 3, "oblivious"))],
)


@cache
def mass_variance(seed: int) -> float:
    return float(field.penguins(seed)[TEST][MASS].var(ddof=0))


number_library = Number(
    "number-library",
    title="The same in scikit-learn",
    points=1,
    numbers_of=number_criteria,
    prompt="""
        Use `split(penguins, {seed})`. Fit scikit-learn's `DecisionTreeRegressor(max_depth=2)` to
        predict `body_mass_g` from `bill_length_mm`, `bill_depth_mm` and `flipper_length_mm` alone.
        Give its test RMSE to the nearest gram, and its test $R^2$ to three decimals.
        """,
    working=lambda seed, error: paragraphs(
        f"Both libraries grow this tree:\n\n```text\n{field.numeric_tree(seed)}\n```",
        f"The test masses have a variance of {mass_variance(seed):.0f}, so "
        f"$R^2 = 1 - {error:.1f}^2 / {mass_variance(seed):.0f}$.",
    ),
    steps=[
        error_step("error", "Test RMSE", field.numeric_tree),
        Step(
            "score",
            "Test R squared",
            lambda seed, error: 1 - error**2 / mass_variance(seed),
            [
                Mistake(
                    "unexplained-share",
                    "What would your formula give to a model that makes no errors?",
                    lambda seed, error: error**2 / mass_variance(seed),
                    sentence="You gave the share of the variance that is left unexplained.",
                )
            ],
            **DECIMAL,
        ),
    ],
)
