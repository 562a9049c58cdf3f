"""Level 4: where gain misleads, the gain ratio, and why gain is never negative."""

from math import log2
from operator import truediv
from random import Random
from statistics import mean

from autograde.exercises import Choice, Mistake, Number, Step, Written
from dtlib import entropy_of_counts, gain_of_counts, split_info_of_counts, working

from ..composing import IN_A_GAIN, IN_SPLIT_INFO
from ..draws import Numbers, named_split, spare_two_class_node, two_class_node
from ..functions.ratio import code_gain_ratio, code_split_info  # noqa: F401
from ..limits import BITS, MANY_BITS, SHARE
from ..mistake_words import worded
from ..mistakes import (
    RATIO_SLIPS,
    Children,
    Counts,
    class_entropy_as_split_info,
    log_of_branch_count,
    made_on,
)
from ..wording import DECIMALS, grid, held, paragraphs, split_grid
from . import chord_questions, questions
from .sentences import SENTENCES

Scores = dict[str, list[float]]  # each attribute's gain and split info
CANDIDATES = ["Brand", "City", "Device", "Job", "Language", "Month", "Plan", "Region", "Shop"]


def ratio_step(mistakes: list[Mistake]) -> Step:
    return Step(
        "ratio",
        "Gain ratio",
        lambda gain, split_info: gain / split_info,
        mistakes,
        limits=SHARE,
        tolerance=lambda split_info: 0.006 / min(1, split_info),
    )


def one_row_each(counts: Counts) -> Children:
    yes, no = counts
    return [[1, 0]] * yes + [[0, 1]] * no


def id_working(counts: Counts) -> str:
    rows = sum(counts)
    parent = entropy_of_counts(counts)
    top, bottom = working.operands(truediv, parent, log2(rows))
    return paragraphs(
        "Each child holds one row, so it is pure, and the gain is the parent's whole entropy:",
        working.entropy(counts),
        rf"There are {rows} equal branches, so the split info is "
        rf"$-{rows} \times \frac{{1}}{{{rows}}} \log_2 \frac{{1}}{{{rows}}} = \log_2 {rows} "
        rf"= {log2(rows):.3f}$.",
        rf"Gain ratio: $\frac{{{top}}}{{{bottom}}} = {parent / log2(rows):.3f}$",
    )


# Every child scores 0 here, so a child's entropy for the parent's would look like the remainder.
ID_GAIN_SLIPS = [mistake for mistake in IN_A_GAIN if mistake.name != "parent-from-child"]
SPLIT_INFO_SLIPS = [class_entropy_as_split_info, *IN_SPLIT_INFO]

id_column = Number(
    "number-id-column",
    title="Scoring an ID column",
    points=3,
    prompt=lambda counts: (
        f"A table holds {held(counts)}. Its ID column has a different value in each of the "
        f"{sum(counts)} rows. Work out that column's gain, split info and gain ratio. {DECIMALS}"
    ),
    practice=[{"counts": [3, 3]}, {"counts": [9, 5]}],
    draw=two_class_node,
    spare=spare_two_class_node,
    steps=[
        Step(
            "gain",
            "Information gain",
            entropy_of_counts,
            made_on(one_row_each, ID_GAIN_SLIPS),
            limits=BITS,
        ),
        Step(
            "split_info",
            "Split info",
            lambda counts: log2(sum(counts)),
            [
                *made_on(one_row_each, SPLIT_INFO_SLIPS),
                worded("rows-for-split-info", lambda counts: sum(counts)),
            ],
            limits=MANY_BITS,
        ),
        ratio_step(made_on(one_row_each, RATIO_SLIPS)),
    ],
    working=id_working,
)

why_gain_misleads = Choice(
    "choice-identifier",
    title="Too good to be true",
    points=1,
    practice=questions.IDENTIFIER_PRACTICE,
    pool=questions.IDENTIFIER_POOL,
    sentences=SENTENCES,
    variants=72,  # whole rounds of its nine questions
)

uneven_split = Number(
    "number-uneven",
    title="The gain ratio of an uneven split",
    points=3,
    prompt=lambda attribute, values, children: paragraphs(
        f"A test on {attribute} divides a node like this.",
        split_grid(attribute, values, children),
        f"Work out its gain, split info and gain ratio. {DECIMALS}",
    ),
    practice={
        "attribute": "Surface",
        "values": ["Grass", "Clay", "Hard"],
        "children": [[7, 1], [0, 2], [1, 1]],
    },
    draw=lambda random: named_split(random, branches=3),
    steps=[
        Step("gain", "Information gain", gain_of_counts, IN_A_GAIN, limits=BITS),
        Step(
            "split_info",
            "Split info",
            split_info_of_counts,
            [log_of_branch_count, *SPLIT_INFO_SLIPS],
            limits=MANY_BITS,
        ),
        ratio_step(RATIO_SLIPS),
    ],
    working=lambda children, values: working.gain_ratio(children, values),
)

undefined_ratio = Choice(
    "choice-undefined",
    title="When the ratio breaks",
    points=2,
    practice=questions.UNDEFINED_PRACTICE,
    pool=questions.UNDEFINED_POOL,
    sentences=SENTENCES,
    variants=72,  # whole rounds of its nine questions
)


def ratios(scores: Scores) -> dict[str, float]:
    return {name: gain / split_info for name, (gain, split_info) in scores.items()}


def mean_gain(scores: Scores) -> float:
    return mean(gain for gain, _ in scores.values())


def c45_choice(scores: Scores, average: float) -> str:
    return max(
        (name for name in scores if scores[name][0] >= average), key=ratios(scores).__getitem__
    )


def four_candidates(random: Random) -> Numbers | None:
    """Gain, gain ratio and C4.5 each favour a different attribute, by a clear margin."""
    top = random.uniform(0.2, 0.75)
    bounds = [(1, 1, 2.2, 3), (0.7, 0.95, 0.8, 1), (0.3, 0.55, 0.25, 0.5), (0.05, 0.4, 0.8, 1.5)]
    drawn = [
        [round(top * random.uniform(low, high), 2), round(random.uniform(least, most), 2)]
        for low, high, least, most in bounds
    ]
    names = random.sample(CANDIDATES, len(drawn))
    scores = dict(zip(names, drawn, strict=True))
    widest, sound, lopsided, _ = ratios(scores).values()
    average = mean_gain(scores)
    if widest + 0.03 < sound < lopsided - 0.03 < 0.9 and (
        drawn[2][0] + 0.02 < average < drawn[1][0] - 0.02
    ):
        return {"scores": dict(sorted(scores.items()))}
    return None


def c45_working(scores: Scores, average: float) -> str:
    rows = [
        [name, "yes" if scores[name][0] >= average else "no", f"{ratio:.3f}"]
        for name, ratio in ratios(scores).items()
    ]
    added = " + ".join(f"{gain:.2f}" for gain, _ in scores.values())
    return paragraphs(
        f"Average gain: $({added}) / {len(scores)} = {average:.3f}$",
        grid(["Attribute", "At least average gain?", "Gain ratio"], rows),
        "Of those that pass, the one with the highest ratio wins.",
    )


as_c45 = Number(
    "number-shortlist",
    title="Choose as C4.5 does",
    points=2,
    prompt=lambda scores: paragraphs(
        "Four attributes compete at a node.",
        grid(
            ["Attribute", "Gain", "Split info"],
            [[name, f"{gain:.2f}", f"{info:.2f}"] for name, (gain, info) in scores.items()],
        ),
        "What gain must an attribute reach to be considered? Which attribute does C4.5 choose?",
    ),
    practice={
        "scores": {
            "Device": [0.30, 0.95],
            "Plan": [0.14, 0.35],
            "Region": [0.40, 2.00],
            "Shop": [0.04, 1.00],
        }
    },
    draw=four_candidates,
    steps=[
        Step(
            "average",
            "The gain to reach",
            mean_gain,
            [
                Mistake(
                    "averages-the-ratios",
                    "The shortlist is drawn up before any division. Which column does it use?",
                    lambda scores: mean(ratios(scores).values()),
                    sentence="You averaged the gain ratios, not the gains.",
                ),
                Mistake(
                    "sum-for-mean",
                    "Could any one attribute reach that? What turns a sum into an average?",
                    lambda scores: sum(gain for gain, _ in scores.values()),
                    sentence="You added the gains, but did not divide by how many there are.",
                ),
            ],
            limits=BITS,
        ),
        Step(
            "chosen",
            "The attribute chosen",
            c45_choice,
            [
                Mistake(
                    "highest-gain-chosen",
                    "That one wins on gain alone. What does C4.5 do with the split info?",
                    lambda scores: max(scores, key=lambda name: scores[name][0]),
                    sentence="You chose by gain alone.",
                ),
                Mistake(
                    "skips-the-shortlist",
                    "Its ratio is fine. Was it allowed to compete?",
                    lambda scores: max(scores, key=ratios(scores).__getitem__),
                    sentence="You chose the highest ratio, though its gain is below average.",
                ),
                Mistake(
                    "lowest-gain-chosen",
                    "Is the average a floor, or a ceiling?",
                    lambda scores: min(scores, key=lambda name: scores[name][0]),
                    sentence="You chose the attribute that gains least.",
                ),
            ],
            options=lambda scores: list(scores),
        ),
    ],
    working=c45_working,
)

never_negative = Choice(
    "choice-chord",
    title="The curve and the chord",
    points=1,
    practice=chord_questions.CHORD_PRACTICE,
    pool=chord_questions.CHORD_POOL,
    sentences=SENTENCES,
)

chord_in_words = Written(
    "written-chord",
    title="Why gain is never negative",
    points=2,
    prompt="""
    A friend finds a split in which one child has a higher entropy than its parent, and concludes
    that a gain can be negative. Use the entropy curve to put them right, in three or four
    sentences. Say also when the gain is exactly 0.
    """,
    rubric=[
        (2, "Puts the parent on the curve and the weighted mean on the chord, at the same p."),
        (1, "The curve is concave, so the chord is never above it, even if one child is higher."),
        (1, "The gain is 0 exactly when every child has the parent's shares."),
    ],
    model="""
    One child may be higher, but gain compares the parent with the weighted mean of the children.
    That mean lies on the chord between them, and the parent lies on the curve at the same p,
    because its share of Yes is the same weighted mean of theirs. The curve is concave, so the chord
    is never above it and the gain is never negative. It is 0 only when the chord shrinks to a
    point, that is, when every child has the parent's shares.
    """,
)
