"""Level 5: a contest between attributes, and whole ID3 trees by hand and in code."""

from math import e, log
from random import Random

from autograde.exercises import Choice, Mistake, Number, Step, Tree, Written
from dtlib import datasets, gain_of_counts, mean_information_of_counts, parent_of, working

from ..composing import BELOW_A_PARENT, IN_A_NODE
from ..draws import Numbers, divide, is_telling, named, parts
from ..functions.trees import code_id3, code_predict  # noqa: F401
from ..limits import BITS
from ..mistakes import (
    lowest_gain_chosen,
    made_on,
    parent_entropy,
    parent_entropy_one,
    parent_from_child,
    runner_up_chosen,
)
from ..wording import DECIMALS, held, paragraphs, split_grid
from . import greedy_questions, mushrooms, questions, wrong_trees
from .sentences import SENTENCES

PARENT_SLIPS = [*made_on(parent_of, [*IN_A_NODE, parent_entropy_one]), parent_from_child(0)]
TENNIS = {
    "splits": [
        {
            "attribute": "Outlook",
            "values": ["Sunny", "Overcast", "Rain"],
            "children": [[2, 3], [4, 0], [3, 2]],
        },
        {"attribute": "Humidity", "values": ["High", "Normal"], "children": [[3, 4], [6, 1]]},
    ]
}


def two_splits(random: Random) -> Numbers | None:
    """Two splits of one parent, into three branches and into two. Either may win."""
    parent = parts(random, random.randint(13, 22), 2)
    first = divide(random, parent, 3)
    second = divide(random, parent, 2)
    if not (is_telling(first) and is_telling(second)):
        return None
    if not 0.03 < abs(gain_of_counts(first) - gain_of_counts(second)) < 0.25:
        return None
    return {
        "splits": [named(random, len(split)) | {"children": split} for split in (first, second)]
    }


def names(splits: list[Numbers]) -> list[str]:
    return [split["attribute"] for split in splits]


def gains(splits: list[Numbers]) -> dict[str, float]:
    return {split["attribute"]: gain_of_counts(split["children"]) for split in splits}


def winner(splits: list[Numbers], first: float, second: float) -> str:
    return names(splits)[first < second]


def rival_step(name: str, place: int) -> Step:
    return Step(
        name,
        f"Gain of the {name} attribute",
        lambda splits, parent: parent - mean_information_of_counts(splits[place]["children"]),
        made_on(lambda splits: splits[place]["children"], BELOW_A_PARENT),
        limits=BITS,
        paper_label=lambda splits: f"Gain of {names(splits)[place]}",
        weight=2,
    )


contest = Number(
    "number-contest",
    title="Two attributes compete",
    points=4,
    prompt=lambda splits: paragraphs(
        f"A node holds {held(parent_of(splits[0]['children']))}. It could be split on "
        f"{' or on '.join(names(splits))}.",
        *(split_grid(**split) for split in splits),
        f"Work out both gains, in bits, and name the attribute that ID3 chooses. {DECIMALS}",
    ),
    practice=TENNIS,
    draw=two_splits,
    steps=[
        Step(
            "parent",
            "Entropy of the parent",
            lambda splits: parent_entropy(splits[0]["children"]),
            made_on(lambda splits: splits[0]["children"], PARENT_SLIPS),
            limits=BITS,
        ),
        rival_step("first", 0),
        rival_step("second", 1),
        Step("winner", "ID3 chooses", winner, made_on(gains, [lowest_gain_chosen]), options=names),
    ],
    working=lambda splits: paragraphs(
        *(
            f"**{split['attribute']}**\n\n{working.gain(split['children'], split['values'])}"
            for split in splits
        )
    ),
)

UNIT_SLIPS = [
    Mistake(
        "left-in-bits",
        "Which unit was requested?",
        gain_of_counts,
        sentence="You left the gain in bits.",
    ),
    Mistake(
        "converts-backwards",
        "A nat is larger than a bit. Do you need more of them, or fewer?",
        lambda children: gain_of_counts(children) / log(2),
        sentence="You divided by ln 2, where bits must be multiplied by it.",
    ),
    Mistake(
        "log-base-10",
        "Which key of your calculator gives the natural logarithm?",
        lambda children: gain_of_counts(children, 10),
        sentence="You took logarithms in base 10.",
    ),
]


def nats_step(name: str, place: int) -> Step:
    return Step(
        name,
        f"Gain of the {name} attribute, in nats",
        lambda splits: gain_of_counts(splits[place]["children"], e),
        made_on(lambda splits: splits[place]["children"], UNIT_SLIPS),
        limits=BITS,
        paper_label=lambda splits: f"Gain of {names(splits)[place]}, in nats",
    )


base_changes_choice = Mistake(
    "base-changes-the-choice",
    "Both gains were multiplied by one positive number. Can that change their order?",
    lambda splits: lowest_gain_chosen.make(gains(splits)),
    sentence="You chose the attribute with the smaller gain.",
)


def converted(name: str, bits: float) -> str:
    [shown] = working.operands(lambda bits: bits * log(2), bits)
    return rf"{name}: ${shown} \times \ln 2 = {bits * log(2):.3f}$"


in_nats = Number(
    "number-nats",
    title="A contest in nats",
    points=2,
    # With the numbers of the contest above, a slip made there would be charged again here.
    practice=TENNIS,
    draw=two_splits,
    prompt=lambda splits: paragraphs(
        "At one node, "
        + " and ".join(f"{name} gains {bits:.3f} bits" for name, bits in gains(splits).items())
        + ".",
        f"Give both gains in nats, and name the attribute that ID3 then chooses. {DECIMALS}",
    ),
    steps=[
        nats_step("first", 0),
        nats_step("second", 1),
        Step("winner", "ID3 chooses", winner, [base_changes_choice], options=names),
    ],
    working=lambda splits: paragraphs(
        *(converted(name, bits) for name, bits in gains(splits).items()),
        "Both gains shrink by the same factor, so the choice does not change.",
    ),
)

when_to_stop = Choice(
    "choice-stopping",
    title="When to stop",
    points=2,
    practice=questions.STOPPING_PRACTICE,
    pool=questions.STOPPING_POOL,
    sentences=SENTENCES,
)


def column_step(name: str, place: int) -> Step:
    return Step(
        name,
        f"Gain of the {name} attribute",
        lambda table, parent: parent - mean_information_of_counts(mushrooms.split(table, place)),
        made_on(lambda table: mushrooms.split(table, place), BELOW_A_PARENT),
        limits=BITS,
        paper_label=lambda table: f"Gain of {mushrooms.attributes(table)[place]}",
        weight=2,
    )


def root(table: mushrooms.Table, first: float, second: float, third: float) -> str:
    scores = [first, second, third]
    return mushrooms.attributes(table)[scores.index(max(scores))]


mushroom_root = Number(
    "number-mushrooms",
    title="The root of the mushroom tree",
    points=8,
    prompt=lambda table: paragraphs(
        mushrooms.shown(table),
        f"Work out the entropy of {mushrooms.TARGET}, then the gains of "
        f"{', '.join(mushrooms.attributes(table))}, in that order and in bits. "
        f"Which attribute goes at the root? {DECIMALS}",
    ),
    practice={"table": datasets.mushrooms().to_dict("list"), "target": mushrooms.TARGET},
    draw=mushrooms.draw,
    variants=90,  # such tables are slow to find
    steps=[
        Step(
            "parent",
            "Entropy of the whole table",
            lambda table: parent_entropy(mushrooms.split(table, 0)),
            made_on(lambda table: mushrooms.split(table, 0), PARENT_SLIPS),
            limits=BITS,
        ),
        column_step("first", 0),
        column_step("second", 1),
        column_step("third", 2),
        Step(
            "root",
            "The attribute at the root",
            root,
            made_on(mushrooms.gains, [lowest_gain_chosen, runner_up_chosen]),
            options=mushrooms.attributes,
        ),
    ],
    working=mushrooms.root_working,
)

mushroom_tree = Tree(
    "tree-mushrooms",
    title="The whole mushroom tree",
    points=12,
    numbers_of=mushroom_root,
    prompt=lambda table: paragraphs(
        mushrooms.shown(table),
        "Grow the whole ID3 tree, and type it as an outline. Make a leaf when a node is pure, or "
        "when no attribute gains anything. Label each leaf with its commoner class, and keep a "
        "test even if its leaves agree. In a tie, either choice is right.",
    ),
    paper_wording={"type it as an outline": "draw it in the box"},
    working=mushrooms.tree_working,
    mistakes=wrong_trees.MISTAKES,
)

impure_leaves = Choice(
    "choice-impure-leaf",
    title="Rows that disagree",
    points=1,
    practice=questions.IMPURE_PRACTICE,
    pool=questions.IMPURE_POOL,
    sentences=SENTENCES,
    retired=questions.IMPURE_RETIRED,
    paper_wording={"the practice mushrooms": "a table of mushrooms"},
)

greedy_search = Choice(
    "choice-greedy",
    title="What ID3 promises",
    points=1,
    practice=greedy_questions.GREEDY_PRACTICE,
    pool=greedy_questions.GREEDY_POOL,
    sentences=SENTENCES,
)

trust = Written(
    "written-trust",
    title="How far to trust your tree",
    rests_on=mushroom_tree,
    points=2,
    prompt="""
    A friend wants to take your mushroom tree into the woods: "ID3 grew it in full, so it must be
    right." In three or four sentences, give two different reasons not to trust it, each tied to
    something in your own table or tree, and say what would help.
    """,
    rubric=[
        (3, "Identical rows disagree, so a leaf is impure and the tree errs even on its own rows."),
        (3, "A second reason: leaves rest on very few rows, or it is untested on new mushrooms."),
        (2, "A remedy that fits a reason: another attribute, more rows, or a test on new rows."),
    ],
    model="""
    Some mushrooms in my table agree in all three attributes and yet differ in their label, so a
    leaf is impure and the tree is wrong even on rows that it has seen. Also, some leaves rest on
    only a few rows, so they may reflect luck. A further attribute could tell the look-alikes apart,
    and the tree should be grown on many more mushrooms and tested on others.
    """,
)
