"""Level 2: the entropy and Gini impurity of one node, by hand and in code."""

from collections.abc import Callable
from random import Random

from autograde.exercises import Choice, Number, Step
from dtlib import entropy_of_counts, gini_of_counts, working

from ..composing import overlapping
from ..draws import (
    Numbers,
    spare_three_class_node,
    spare_two_class_node,
    three_class_node,
    two_class_node,
)
from ..functions.impurity import code_entropy, code_gini  # noqa: F401
from ..limits import BITS, SHARE
from ..mistakes import (
    NODE_SLIPS,
    Counts,
    entropy_instead,
    false_accusations,
    gini_instead,
    later_term_only,
    log_base_10,
    misclassification_error,
    missing_one_minus,
    natural_log,
    one_term_only,
    squared_counts,
    unweighted_surprises,
)
from ..wording import DECIMALS, grid, held, paragraphs
from . import questions
from .sentences import SENTENCES

TWO_CLASS_SLIPS = [*NODE_SLIPS, *overlapping([later_term_only(1), unweighted_surprises])]

node_entropy = Number(
    "number-entropy",
    title="The entropy of a node",
    points=3,
    prompt=lambda counts: f"A node holds {held(counts)}. What is its entropy, in bits? {DECIMALS}",
    # The last three are solved in the lesson; listing them keeps them out of the graded bank.
    practice=[{"counts": c} for c in ([3, 1], [9, 1], [5, 5], [10, 0], [9, 5], [7, 2], [11, 4])],
    draw=two_class_node,
    spare=spare_two_class_node,
    answer=entropy_of_counts,
    working=working.entropy,
    mistakes=TWO_CLASS_SLIPS,
    limits=BITS,
)

three_classes = Number(
    "number-three-classes",
    title="Entropy with three classes",
    points=3,
    prompt=lambda counts: f"A node holds {held(counts)}. What is its entropy, in bits? {DECIMALS}",
    practice=[{"counts": [2, 2, 4]}, {"counts": [5, 3, 2]}],
    draw=three_class_node,
    spare=spare_three_class_node,
    answer=entropy_of_counts,
    working=working.entropy,
    mistakes=[*TWO_CLASS_SLIPS, *overlapping([later_term_only(2)])],
    limits=BITS,
)

entropy_range = Choice(
    "choice-range",
    title="How large can entropy be?",
    points=1,
    practice=questions.RANGE_PRACTICE,
    pool=questions.RANGE_POOL,
    sentences=SENTENCES,
    retired=questions.RANGE_RETIRED,
)

node_gini = Number(
    "number-gini",
    title="The Gini impurity of a node",
    points=3,
    prompt=lambda counts: f"A node holds {held(counts)}. What is its Gini impurity? {DECIMALS}",
    practice=[{"counts": [2, 2, 4]}, {"counts": [5, 3, 2]}],
    draw=three_class_node,
    spare=spare_three_class_node,
    answer=gini_of_counts,
    working=working.gini,
    mistakes=[missing_one_minus, misclassification_error, entropy_instead, squared_counts],
    limits=SHARE,
)

gini_meaning = Choice(
    "choice-gini",
    title="What Gini impurity means",
    points=1,
    practice=questions.GINI_PRACTICE,
    pool=questions.GINI_POOL,
    sentences=SENTENCES,
    retired=questions.GINI_RETIRED,
)

SUSPECTS = {
    "ln": (natural_log, "used the natural logarithm"),
    "log10": (log_base_10, "used the logarithm in base 10"),
    "term": (one_term_only, "kept only the Yes term"),
    "gini": (gini_instead, "worked out the Gini impurity"),
}


def claims(counts: Counts) -> dict[str, float]:
    return {name: mistake.make(counts) for name, (mistake, _) in SUSPECTS.items()}


def culprit(counts: Counts, claim: float) -> str:
    return min(SUSPECTS, key=lambda name: abs(claims(counts)[name] - claim))


def wrong_claim(random: Random, draw_node: Callable = two_class_node) -> Numbers | None:
    """A node and a wrong entropy that, even in two decimals, only one suspect explains."""
    if not (node := draw_node(random)):
        return None
    claim, *others = random.sample(list(claims(node["counts"]).values()), len(SUSPECTS))
    clear = all(abs(claim - other) > 0.025 for other in others)
    return node | {"claim": round(claim, 2)} if clear else None


find_the_slip = Number(
    "number-slip",
    title="Find the slip",
    paper_wording={"| Answer |": "| The slip is |"},
    points=3,
    prompt=lambda counts, claim: paragraphs(
        f"A classmate says that a node with {held(counts)} has an entropy of {claim:.2f} bits. "
        f"Name the slip, and work out the true entropy. {DECIMALS}",
        grid(
            ["Answer", "if your classmate"],
            [[f"`{name}`", did] for name, (_, did) in SUSPECTS.items()],
        ),
    ),
    practice={"counts": [5, 3], "claim": 0.29},
    draw=wrong_claim,
    spare=lambda random: wrong_claim(random, spare_two_class_node),
    steps=[
        Step(
            "cause",
            "The slip",
            culprit,
            false_accusations(
                culprit,
                {
                    "ln": "Make that slip on purpose, with ln. Do you get their number?",
                    "log10": "Make that slip on purpose, in base 10. Do you get their number?",
                    "term": "Work out the Yes term alone. Is it their number?",
                    "gini": "Work out the Gini impurity. Is it their number?",
                },
            ),
            options=lambda: list(SUSPECTS),
        ),
        Step(
            "bits",
            "The true entropy",
            entropy_of_counts,
            TWO_CLASS_SLIPS,
            limits=BITS,
            weight=2,
        ),
    ],
    working=lambda counts: paragraphs(
        working.entropy(counts),
        "Now make each slip on purpose, and see which one gives their number:",
        grid(["Slip", "Result"], [[f"`{k}`", f"{v:.2f}"] for k, v in claims(counts).items()]),
    ),
)
