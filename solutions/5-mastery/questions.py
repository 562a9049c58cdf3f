"""The choice questions of level 5."""

from functools import partial

from autograde.exercises import Question, Right, Wrong

from ..wording import grid, held, one_of, paragraphs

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
    )
]


def best_fit(groups: list[list[int]]) -> Question:
    kinds = [["Flat", "Short"], ["Flat", "Tall"], ["Domed", "Short"], ["Domed", "Tall"]]
    rows = sum(map(sum, groups))
    best = sum(map(max, groups))
    in_pure = sum(sum(group) for group in groups if not all(group))
    commoner = max(map(sum, zip(*groups, strict=True)))
    counted = [[*kind, *group] for kind, group in zip(kinds, groups, strict=True)]
    return Question(
        f"fit-{rows}",
        paragraphs(
            f"A table of {rows} mushrooms has only two attributes. Here are its rows, counted.",
            grid(["Cap", "Stem", "Yes", "No"], counted),
            "How many of these rows can the best possible tree get right?",
        ),
        [
            Right(
                f"{best} rows",
                "Rows of one kind share a leaf, which is right for the commoner label: "
                f"{' + '.join(str(max(group)) for group in groups)}.",
            ),
            always_fits(f"{rows} rows"),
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
        ],
    )


IMPURE_POOL = [
    best_fit(groups)
    for groups in [
        [[5, 1], [0, 4], [2, 3], [6, 0]],
        [[0, 6], [4, 2], [5, 0], [1, 4]],
        [[7, 2], [0, 5], [1, 3], [6, 0]],
        [[2, 6], [7, 0], [0, 4], [5, 1]],
        [[8, 0], [3, 5], [6, 1], [0, 3]],
    ]
]

greedy_is_optimal = partial(
    Wrong,
    mistake="greedy-is-optimal",
    reply="Each test is the best one step ahead. Did that give the smallest tree for the lamp?",
)
backtracks = partial(
    Wrong,
    mistake="id3-backtracks",
    reply="Reread the steps of ID3. Does any of them return to a node above?",
)
tries_all = partial(
    Wrong,
    mistake="tries-every-tree",
    reply="ID3 compares the attributes at one node. Does it ever compare two finished trees?",
)

GREEDY_PRACTICE = [
    Question(
        "kind-of-search",
        "Which of these describes the way that ID3 searches for a tree?",
        [
            Right(
                "It adds the test that looks best now, and keeps it",
                "The search is greedy, runs from simple to complex, and never goes back.",
            ),
            greedy_is_optimal("It adds the test that leads to the smallest final tree"),
            backtracks("It adds a test, and undoes it if it turns out badly"),
            tries_all("It grows every possible tree, and keeps the best"),
        ],
    )
]

GREEDY_POOL = [
    Question(
        "smaller",
        "ID3 grows a tree with 11 leaves that fits every row. A friend shows you one with 8 leaves "
        "and another root, and says that it fits every row too. Can that be?",
        [
            Right(
                "Yes: the best first test need not begin the best tree",
                "ID3 looks one test ahead. To be sure of the smallest tree is NP-hard.",
            ),
            greedy_is_optimal("No: the best test at each node makes the smallest tree"),
            backtracks("No: ID3 would have gone back and changed its root"),
            tries_all("No: ID3 compared that tree with its own, and refused it"),
        ],
    ),
    Question(
        "better-fit",
        "ID3 splits until each leaf is pure or has no attribute left, and gets 3 of its rows "
        "wrong. A friend says that a tree with another root gets them all right. Can that be?",
        [
            Right(
                "No: those errors come from rows that no test can part",
                "Greed can cost extra leaves. But a leaf with no attribute left holds rows that "
                "agree in everything, and they share a leaf in every tree.",
            ),
            Wrong(
                "Yes: the best first test need not begin the best tree",
                "blames-greedy-search",
                "Look at the rows in an impure leaf. Which order of tests would part them?",
            ),
            backtracks("No: ID3 would have gone back and changed its root"),
            tries_all("No: ID3 compared that tree with its own, and refused it"),
        ],
    ),
    Question(
        "runner-up",
        "At the root, Cap gains 0.30 and Stem gains 0.28. Starting with Cap leads to 12 leaves, "
        "and starting with Stem would lead to 7. What does ID3 do?",
        [
            Right(
                "It takes Cap, and never learns of the smaller tree",
                "ID3 compares the gains at one node, and never returns to a choice.",
            ),
            greedy_is_optimal("It takes Stem, since it aims at the fewest leaves"),
            backtracks("It takes Cap, and changes to Stem as the tree grows"),
            tries_all("It grows both of the trees, and keeps the smaller"),
        ],
    ),
    Question(
        "why-greedy",
        "ID3 may miss the smallest tree that fits. Why do we use it all the same?",
        [
            Right(
                "No known way to find the smallest is always fast",
                "That problem is NP-hard, so on a large table we settle for a good tree, quickly.",
            ),
            greedy_is_optimal("It misses the smallest only when two gains are tied"),
            backtracks("It mends its poor choices once it reaches the leaves"),
            tries_all("It has scored every other tree by the time it stops"),
        ],
    ),
]
