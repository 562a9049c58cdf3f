"""Choice questions on stopping, and on rows that disagree."""

from functools import partial

from autograde.exercises import Question, Right, Wrong
from dtlib import datasets

from ..wording import flanked, grid, held, one_of, paragraphs

useless = partial(
    Wrong, mistake="zero-gain-means-useless", reply="What happens after a second split?"
)
no_gain_is_pure = partial(
    Wrong, mistake="no-gain-means-pure", reply="Count the labels at this node. Do they agree?"
)
one_is_enough = partial(
    Wrong,
    mistake="stops-early",
    reply="Make that one split on paper. What does each child hold?",
)

STOPPING_PRACTICE = [
    Question(
        "xor",
        "A table has four rows, one for each setting of two switches. The label is Yes when "
        "exactly one switch is up. Both switches gain 0 at the root. What is the best that a tree "
        "can do on these rows?",
        [
            Right(
                "All 4 right, by testing both switches",
                "Neither switch tells you anything alone. Once one is known, the other gains a "
                "whole bit. A learner that stops at no gain never finds that out.",
            ),
            useless("Only 2 right, whichever tests it makes"),
            no_gain_is_pure("All 4 right, with no test of a switch"),
            one_is_enough("All 4 right, by testing either switch"),
        ],
    )
]


def stop_or_split(counts: list[int], low: float, threshold: float, high: float) -> list[Question]:
    leaf = "Leaf Yes" if counts[0] > counts[1] else "Leaf No"
    options = [
        Wrong(
            f"{leaf}, though an unused attribute might help",
            "threshold-misread",
            "Is there an attribute left to test here, and does the threshold hold it back?",
        ),
        Wrong(
            f"{leaf}, as no attribute could help any further",
            "zero-gain-means-useless",
            "Two attributes are still unused. What might they do, alone or together?",
        ),
        Wrong(
            "A test, as no rule for stopping applies",
            "ignores-a-stop",
            "Go through the three ways to stop. Does one of them fit this node?",
        ),
        no_gain_is_pure(f"{leaf}, as the node counts as pure"),
    ]
    cases = {
        f"Two attributes are unused, and the better one gains {low}.": (
            "The gain is below the threshold, so the node takes its commoner label. Gain looks "
            "just one test ahead, and two tests together may do what neither does alone."
        ),
        "Every attribute has been tested on the path to it.": (
            "These rows agree in every attribute, so no test could part them."
        ),
        f"Two attributes are unused, and the better one gains {high}.": (
            "The node is mixed, an attribute is left, and its gain is above the threshold."
        ),
    }
    start = f"ID3 is run with a gain threshold of {threshold}. A node holds {held(counts)}."
    return [
        one_of(
            options, f"stop-{counts[0]}-{right}", f"{start} {case} What does it become?", right, why
        )
        for right, (case, why) in enumerate(cases.items())
    ]


STOPPING_POOL = [*stop_or_split([7, 5], 0.02, 0.05, 0.1), *stop_or_split([6, 10], 0.04, 0.1, 0.16)]

always_fits = partial(
    Wrong,
    mistake="full-tree-always-fits",
    reply="Follow two rows that agree in every attribute. Can any test part them?",
)
too_few_errors = partial(
    Wrong,
    mistake="errors-overlooked",
    reply="Go through the kinds one by one. How many rows have the rarer label in each?",
)

MUSHROOMS = datasets.mushrooms().rename(lambda row: row + 1).reset_index(names="Row")

IMPURE_PRACTICE = [
    Question(
        "thirteen",
        "The full tree for the practice mushrooms gets 13 of its own 16 rows right. Why not all?",
        [
            Right(
                "Some rows agree in every attribute but not in label",
                "The small, round, yellow ones are 4 Yes and 1 No, and the large, round, yellow "
                "ones 2 Yes and 4 No. Each group shares a leaf, so 1 + 2 rows must be wrong.",
            ),
            always_fits("It is too shallow: testing Size again would mend it"),
            Wrong(
                "ID3 is greedy: another order of tests would fit all 16",
                "blames-greedy-search",
                "Compare rows 1 and 2. Which order of tests would send them different ways?",
            ),
            Wrong(
                "It overfits: it follows these 16 rows much too closely",
                "overfitting-misread",
                "Does overfitting show on the rows that a tree has seen, or on new ones?",
            ),
        ],
        scene=paragraphs(
            "These are the practice mushrooms.",
            grid(MUSHROOMS.columns.tolist(), MUSHROOMS.to_numpy()),
        ),
    )
]


def best_fit(groups: list[list[int]], below: int) -> Question:
    kinds = [["Flat", "Short"], ["Flat", "Tall"], ["Domed", "Short"], ["Domed", "Tall"]]
    rows = sum(map(sum, groups))
    best = sum(map(max, groups))
    in_pure = sum(sum(group) for group in groups if not all(group))
    commoner = max(map(sum, zip(*groups, strict=True)))
    counted = [[*kind, *group] for kind, group in zip(kinds, groups, strict=True)]
    errors = [min(group) for group in groups if all(group)]
    added = " + ".join(str(max(group)) for group in groups)
    why = f"Rows of one kind share a leaf, which is right for the commoner label: {added}."
    lower = [
        Wrong(
            f"{in_pure} rows",
            "impure-leaf-all-wrong",
            "An impure leaf still predicts a label. Is it wrong for all of its rows?",
        ),
        Wrong(
            f"{commoner} rows",
            "stops-early",
            "A single leaf does that well. Can each kind of mushroom have a leaf of its own?",
        ),
        Wrong(f"{sum(errors)} rows", "counts-the-errors", "Are those rows right, or wrong?"),
    ]
    higher = [
        always_fits(f"{rows} rows"),
        too_few_errors(f"{rows - len(errors)} rows"),
        too_few_errors(f"{rows - max(errors)} rows"),
    ]
    return Question(
        f"fit-{rows}",
        paragraphs(
            f"A table of {rows} mushrooms has only two attributes. Here are its rows, counted.",
            grid(["Cap", "Stem", "Yes", "No"], counted),
            "How many of these rows can the best possible tree get right?",
        ),
        flanked(Right(f"{best} rows", why), lower, higher, below),
    )


IMPURE_POOL = [
    best_fit([[5, 1], [0, 4], [2, 3], [6, 0]], below=2),
    best_fit([[7, 2], [0, 5], [1, 3], [6, 0]], below=2),
    best_fit([[6, 3], [0, 7], [2, 5], [4, 0]], below=0),
    best_fit([[0, 5], [4, 7], [6, 0], [5, 1]], below=0),
    best_fit([[3, 8], [7, 0], [0, 4], [6, 2]], below=1),
    best_fit([[6, 0], [1, 5], [7, 4], [0, 6]], below=1),
    best_fit([[4, 1], [0, 6], [2, 5], [5, 0]], below=3),
    best_fit([[0, 7], [8, 3], [2, 6], [5, 0]], below=3),
]
IMPURE_RETIRED = [
    best_fit([[0, 6], [4, 2], [5, 0], [1, 4]], below=2),
    best_fit([[2, 6], [7, 0], [0, 4], [5, 1]], below=2),
    best_fit([[8, 0], [3, 5], [6, 1], [0, 3]], below=2),
]
