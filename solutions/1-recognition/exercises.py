"""Level 1: the parts of a tree, surprise, and the shape of the entropy curve."""

from dataclasses import replace
from math import e
from random import Random

from autograde.exercises import Choice, Mistake, Number, Written
from dtlib import entropy_of_counts, self_information

from ..draws import MOST_ON_PAPER, Numbers
from ..limits import MANY_BITS
from ..mistake_words import worded
from ..wording import DECIMALS, paragraphs
from . import curve_questions as curve
from . import formula_questions as formula
from . import tree_questions as trees
from .sentences import SENTENCES

anatomy = Choice(
    "choice-anatomy",
    title="The parts of a tree",
    points=2,
    practice=trees.ANATOMY_PRACTICE,
    pool=trees.ANATOMY_POOL,
    sentences=SENTENCES,
)

follow = Choice(
    "choice-follow",
    title="Follow a row",
    points=2,
    practice=trees.FOLLOW_PRACTICE,
    pool=trees.FOLLOW_POOL,
    sentences=SENTENCES,
    retired=trees.FOLLOW_RETIRED,
)


def chance(random: Random, fewest: int = 5, most: int = 30) -> Numbers | None:
    rows = random.randint(fewest, most)
    yes = random.randint(1, rows - 1)
    return {"yes": yes, "rows": rows} if 2 * yes != rows else None


def in_base(name: str, base: float) -> Mistake:
    mistake = worded(name, lambda yes, rows: self_information(yes / rows, base))
    return replace(mistake, taught_with="")  # this level comes before the one that it names


surprise = Number(
    "number-surprise",
    title="The surprise of one outcome",
    points=2,
    prompt="A node has {rows} rows, with Yes in {yes} of them. You draw a row at random, and "
    "it says Yes. What is the self-information of that outcome, in bits? " + DECIMALS,
    practice=[{"yes": 2, "rows": 16}, {"yes": 3, "rows": 10}],
    draw=chance,
    spare=lambda random: chance(random, 31, MOST_ON_PAPER),
    limits=MANY_BITS,
    answer=lambda yes, rows: self_information(yes / rows),
    working=lambda yes, rows: paragraphs(
        rf"The outcome has probability $p = \frac{{{yes}}}{{{rows}}}$.",
        rf"$I = -\log_2 p = \log_2 {rows} - \log_2 {yes} = {self_information(yes / rows):.3f}$",
    ),
    mistakes=[
        in_base("natural-log", e),
        in_base("log-base-10", 10),
        Mistake(
            "missing-minus",
            "Can surprise be negative?",
            lambda yes, rows: -self_information(yes / rows),
            sentence="You dropped the minus sign.",
        ),
        Mistake(
            "other-outcome",
            "Which label did you draw? How likely was that one?",
            lambda yes, rows: self_information(1 - yes / rows),
            sentence="You gave the surprise of the label that was not drawn.",
        ),
        Mistake(
            "weighted-surprise",
            "Weights belong in an average. Is this an average, or one outcome?",
            lambda yes, rows: yes / rows * self_information(yes / rows),
            sentence="You multiplied the surprise by its probability.",
        ),
        Mistake(
            "probability-for-surprise",
            "That is the first step. What does the formula do with it next?",
            lambda yes, rows: yes / rows,
            sentence="You gave the outcome's probability, not its surprise.",
            overlaps=True,
        ),
        Mistake(
            "no-logarithm",
            "You are one step short. What turns that number into bits?",
            lambda yes, rows: rows / yes,
            sentence="You gave 1/p, without taking its logarithm.",
            overlaps=True,
        ),
        Mistake(
            "entropy-for-surprise",
            "Entropy averages over both labels. Which one label did you draw?",
            lambda yes, rows: entropy_of_counts([yes, rows - yes]),
            sentence="You gave the node's entropy, not the surprise of one outcome.",
            overlaps=True,
        ),
    ],
)

minus_sign = Choice(
    "choice-minus",
    title="The minus sign",
    points=2,
    practice=formula.MINUS_PRACTICE,
    pool=formula.MINUS_POOL,
    sentences=SENTENCES,
)

pure_node = Choice(
    "choice-pure",
    title="No uncertainty at all",
    points=2,
    practice=curve.PURE_PRACTICE,
    pool=curve.PURE_POOL,
    sentences=SENTENCES,
    retired=curve.PURE_RETIRED,
)

peak = Choice(
    "choice-peak",
    title="The top of the curve",
    points=2,
    practice=curve.PEAK_PRACTICE,
    pool=curve.PEAK_POOL,
    sentences=SENTENCES,
    retired=curve.PEAK_RETIRED,
)

symmetry = Choice(
    "choice-symmetry",
    title="Mirror images",
    points=2,
    practice=curve.SYMMETRY_PRACTICE,
    pool=curve.SYMMETRY_POOL,
    sentences=SENTENCES,
    retired=curve.SYMMETRY_RETIRED,
)

absent_class = Choice(
    "choice-absent-class",
    title="A class with no rows",
    points=2,
    practice=formula.ABSENT_PRACTICE,
    pool=formula.ABSENT_POOL,
    sentences=SENTENCES,
    retired=formula.ABSENT_RETIRED,
)

good_leaf = Choice(
    "choice-leaf",
    title="What low entropy tells you",
    points=2,
    practice=trees.LEAF_PRACTICE,
    pool=trees.LEAF_POOL,
    sentences=SENTENCES,
    retired=trees.LEAF_RETIRED,
)

rare_event = Written(
    "written-rare",
    title="Surprising, yet predictable",
    points=2,
    prompt="""
    In a desert town it rains on 1 day in 100. A friend says: "Rain there is hugely surprising, so
    the town's weather must have a high entropy." In two or three sentences, say what is right and
    what is wrong in that.
    """,
    rubric=[
        (1, "Agrees that rain has high self-information, because it is improbable."),
        (1, "Says that entropy is low: it weights each surprise by its chance, and rain is rare."),
    ],
    model="""
    One rainy day is indeed very surprising: it carries about 6.6 bits. But entropy is the average
    surprise, and those bits are weighted by 0.01, while the other 99 days carry almost none. So the
    entropy is low, about 0.08 bits, and the weather is easy to predict.
    """,
)
