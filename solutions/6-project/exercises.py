"""Level 6: the project. Numbers, regression, overfitting and gaps, on real data."""

# ruff: noqa: F401
from statistics import fmean

from autograde.exercises import Choice, Written

from ..functions.thresholds import code_best_threshold
from . import cases, fieldwork, growing, pruning_questions
from .averages import number_gap, number_variance
from .cart import tree_cart
from .cuts import number_threshold
from .other_learners import number_library, number_oblivious, number_votes
from .sentences import SENTENCES
from .studies import number_criteria, number_depth, number_pruning
from .ties import number_ties

VARIANTS = 44  # of a choice: one round of each of its 11 questions

choice_regression = Choice(
    "choice-regression",
    title="What a regression tree can say",
    points=0.5,
    practice=growing.REGRESSION_PRACTICE,
    pool=[*growing.REGRESSION_POOL, *cases.REGRESSION],
    sentences=SENTENCES,
    variants=60,  # one round of each of its 15 questions
)

choice_stopping = Choice(
    "choice-stopping",
    title="When to stop",
    points=0.5,
    practice=growing.STOPPING_PRACTICE,
    pool=[*growing.STOPPING_POOL, *cases.STOPPING],
    sentences=SENTENCES,
    variants=VARIANTS,
)

choice_overfitting = Choice(
    "choice-overfitting",
    title="Reading the two errors",
    points=0.5,
    practice=growing.OVERFITTING_PRACTICE,
    pool=[*growing.OVERFITTING_POOL, *cases.OVERFITTING],
    sentences=SENTENCES,
    variants=VARIANTS,
)

choice_pruning = Choice(
    "choice-pruning",
    title="Why pruning works",
    points=0.5,
    practice=pruning_questions.PRUNING_PRACTICE,
    pool=[*pruning_questions.PRUNING_POOL, *cases.PRUNING],
    sentences=SENTENCES,
    variants=VARIANTS,
)

choice_relatives = Choice(
    "choice-relatives",
    title="Oblivious and random trees",
    points=0.5,
    practice=pruning_questions.RELATIVES_PRACTICE,
    pool=[*pruning_questions.RELATIVES_POOL, *cases.RELATIVES],
    sentences=SENTENCES,
    variants=VARIANTS,
)


def model_report() -> str:
    seeds = range(1, 11)
    baseline = [fieldwork.depth_error(seed, fieldwork.best_depth(seed)) for seed in seeds]
    mine = list(map(fieldwork.error_with_lines, seeds))
    savings = [before - after for before, after in zip(baseline, mine, strict=True)]
    full = fmean(fieldwork.depth_error(seed, None) for seed in seeds)
    return f"""
**Findings.** Over seeds 1 to 10, the tree with no limit has a mean test RMSE of {full:.0f} g,
although it fits its training rows exactly. With its depth chosen on the validation rows it has
{fmean(baseline):.0f} g. The deep splits rest on two or three birds each, so they record what those
birds happened to weigh, and that does not carry over to others.

**Idea.** Within one species and sex, mass still rises with flipper length. A tree can follow that
slope only by many small steps, each estimated from few rows. A line needs just two numbers. So I
grew a tree of depth 2, and in each leaf fitted a line in flipper length with `np.polyfit`.

**Experiment.** I fixed this design before I looked at any test rows, and fitted it to the training
rows alone. The baseline is CART with its depth chosen on the validation rows. Both were scored on
the same test rows, for each of the ten seeds.

| Model | Mean test RMSE |
|:--|:--|
| Baseline | {fmean(baseline):.0f} g |
| Lines in the leaves | {fmean(mine):.0f} g |

**Verdict.** The lines won on {sum(saving > 0 for saving in savings)} of the 10 splits. They saved
{fmean(savings):.0f} g on average, ranging from {min(savings):.0f} to {max(savings):.0f} g. That is
small beside the error that remains, and the splits share their birds, so they are not ten
independent trials. Lines also extrapolate: a mistyped flipper length now gives an absurd mass,
which a plain leaf never does.
"""


written_report = Written(
    "written-report",
    title="Your report",
    rests_on=number_depth,
    paper_wording={"Leave your code in the cells above.": "Attach your code."},
    points=3,
    prompt="""
        Report on predicting body mass, in 200 to 400 words and one small table.

        1. **Findings.** How did the tree with no limit compare with a smaller one, and why?
        2. **Idea.** What is your improvement, and which weakness of trees should it mend?
        3. **Experiment.** Compare it with the baseline on at least ten seeds. Say which rows you
           used for fitting, for choosing and for scoring. Leave your code in the cells above.
        4. **Verdict.** Did it help, by more than luck would? Name one cost or limit.

        Each part carries a quarter of the points. An idea that fails can earn them all.
        """,
    rubric=[
        (
            1,
            "Findings: quotes their errors, and blames the gap on small leaves.",
        ),
        (
            1,
            "Idea: goes beyond the lesson, and names the weakness that it mends.",
        ),
        (
            1,
            "Experiment: has code; compares with the baseline on the same ten or more splits; "
            "makes no choice on test rows.",
        ),
        (
            1,
            "Verdict: follows from the numbers, weighs the difference against its spread between "
            "splits, and names a cost or limit. A negative result earns full marks.",
        ),
    ],
    model=model_report,
)
