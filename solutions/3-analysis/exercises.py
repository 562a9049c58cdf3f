"""Level 3: the information gain of a split, and the choice between splits."""

from random import Random

from autograde.exercises import Choice, Number, Step, Written
from dtlib import entropy_of_counts, gain_of_counts, parent_of, working

from ..composing import IN_A_LONE_GAIN, IN_A_NODE, joined
from ..draws import Numbers, named, named_split
from ..functions.gain import code_best_attribute, code_information_gain  # noqa: F401
from ..limits import BITS
from ..mistake_words import worded
from ..mistakes import (
    made_on,
    misplaced_in_child,
    parent_entropy,
    parent_entropy_one,
    parent_from_child,
    stale_parent_entropy,
    whole_table_denominator,
)
from ..wording import DECIMALS, held, paragraphs, split_grid
from . import classmate, questions
from .sentences import SENTENCES


def child_step(name: str, label: str, branch: int) -> Step:
    slips = made_on(lambda children: children[branch], IN_A_NODE)
    return Step(
        name,
        label,
        lambda children: entropy_of_counts(children[branch]),
        [*slips, whole_table_denominator(branch), *misplaced_in_child(branch)],
        limits=BITS,
        paper_label=lambda values: f"Entropy of the child {values[branch]}",
    )


def mean_information(children: list[list[int]], first: float, second: float) -> float:
    first_rows, second_rows = map(sum, children)
    return (first_rows * first + second_rows * second) / (first_rows + second_rows)


def plain_mean(children: list[list[int]], first: float, second: float) -> float | None:
    first_rows, second_rows = map(sum, children)
    return None if first_rows == second_rows else (first + second) / 2


gain_in_steps = Number(
    "number-split",
    title="The gain of a split",
    points=5,
    prompt=lambda attribute, values, children: paragraphs(
        f"A node holds {held(parent_of(children))}. A test on {attribute} divides them like this.",
        split_grid(attribute, values, children),
        f"Work out the information gain step by step, in bits. {DECIMALS}",
    ),
    practice={"attribute": "Side", "values": ["Left", "Right"], "children": [[9, 3], [1, 7]]},
    draw=lambda random: named_split(random, branches=2),
    steps=[
        Step(
            "parent",
            "Entropy of the parent",
            parent_entropy,
            [
                *made_on(parent_of, [*IN_A_NODE, parent_entropy_one]),
                *map(parent_from_child, (0, 1)),
            ],
            limits=BITS,
        ),
        child_step("first", "Entropy of the first child", 0),
        child_step("second", "Entropy of the second child", 1),
        Step(
            "mean",
            "Mean information (conditional entropy)",
            mean_information,
            [
                worded("unweighted-children", plain_mean),
                worded("children-summed", lambda first, second: first + second),
            ],
            limits=BITS,
        ),
        Step(
            "gain",
            "Information gain",
            lambda parent, mean: parent - mean,
            [
                worded("remainder-not-gain", lambda mean: mean),
                worded("subtracts-backwards", lambda parent, mean: mean - parent),
            ],
            limits=BITS,
        ),
    ],
    working=lambda children, values: working.gain(children, values),
)

better_split = Choice(
    "choice-better-split",
    title="Which split, and why?",
    points=2,
    practice=questions.BETTER_PRACTICE,
    pool=questions.BETTER_POOL,
    sentences=SENTENCES,
)

root_choice = Choice(
    "choice-root",
    title="Choosing the root",
    points=1,
    practice=questions.ROOT_PRACTICE,
    pool=questions.ROOT_POOL,
    sentences=SENTENCES,
    retired=questions.ROOT_RETIRED,
)

find_the_slip = Number(
    "number-slip",
    title="Find the slip",
    points=2,
    prompt=lambda attribute, values, children, claim: paragraphs(
        f"A classmate works out the gain of {attribute}, and slips once.",
        split_grid(attribute, values, children),
        classmate.working(children, claim),
        "Which line is the first to go wrong: `parent`, `children`, `mean` or `gain`? "
        f"And what is the true gain, in bits? {DECIMALS}",
    ),
    practice={
        "attribute": "Outlook",
        "values": ["Sunny", "Overcast", "Rain"],
        "children": [[2, 3], [4, 0], [3, 2]],
        "claim": 0.277,
    },
    draw=classmate.draw,
    steps=[
        Step(
            "line",
            "The first wrong line",
            classmate.wrong_line,
            classmate.FALSE_ACCUSATIONS,
            options=lambda: list(classmate.SLIPS),
        ),
        Step(
            "gain",
            "The true gain",
            gain_of_counts,
            joined(list(classmate.SLIPS.values()), IN_A_LONE_GAIN),
            limits=BITS,
            weight=2,
        ),
    ],
    working=lambda children, values: working.gain(children, values),
)


def node_below_the_root(random: Random) -> Numbers | None:
    if not (numbers := named_split(random, branches=2)):
        return None
    above = named(random, branches=3)
    node = parent_of(numbers["children"])
    root = [count + random.randint(2, 14) for count in node]
    path = f"{above['attribute']} = {random.choice(above['values'])}"
    distinct = abs(entropy_of_counts(root) - entropy_of_counts(node)) > 0.02
    return numbers | {"root": root, "path": path} if distinct else None


gain_below = Number(
    "number-below",
    title="A split further down",
    points=2,
    prompt=lambda root, path, attribute, values, children: paragraphs(
        f"A table holds {held(root)}, so its entropy is {entropy_of_counts(root):.3f} bits. "
        f"The root has been split. The rows on the branch {path} divide like this.",
        split_grid(attribute, values, children),
        f"What does a test on {attribute} gain at that node, in bits? {DECIMALS}",
    ),
    practice={
        "root": [9, 5],
        "path": "Outlook = Sunny",
        "attribute": "Humidity",
        "values": ["High", "Normal"],
        "children": [[0, 3], [2, 0]],
    },
    draw=node_below_the_root,
    answer=gain_of_counts,
    working=lambda children, values: working.gain(children, values),
    mistakes=[stale_parent_entropy, *IN_A_LONE_GAIN],
    limits=BITS,
)

why_weights = Written(
    "written-weights",
    title="Why the children are weighted",
    points=2,
    prompt="""
    A node holds 50 Yes and 50 No. One test sends a single Yes row to the left, and the other 99
    rows to the right. A friend averages the two children's entropies without weights, and declares
    a gain of about half a bit. In two or three sentences, say roughly what the gain really is, and
    why weighting by size is the right thing to do.
    """,
    rubric=[
        (1, "The true gain is close to 0: nearly all rows are as mixed as they were before."),
        (1, "A weight is the chance that a row takes that branch, so tiny children count little."),
    ],
    model="""
    The gain is only about 0.01 bits, because 99 of the 100 rows land in a child whose entropy is
    still almost 1. Mean information is the uncertainty that a random row can expect after the test,
    so each child must count by the chance of reaching it. The pure child helps just one row in a
    hundred, not one in two.
    """,
)
