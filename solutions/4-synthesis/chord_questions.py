"""Choice questions on why gain is never negative."""

from functools import partial

from autograde.exercises import Question, Right, Wrong
from dtlib import parent_of

from ..mistakes import Children
from ..wording import held, one_of

every_child_purer = partial(
    Wrong,
    mistake="every-child-purer",
    reply="Look back at the strong-wind days. Were they less mixed than the whole diary?",
)
chord_above = partial(
    Wrong,
    mistake="chord-above-curve",
    reply="Join two points of the arch with a ruler. On which side of the arch is your line?",
)

CHORD_PRACTICE = [
    Question(
        "never-negative",
        "Why is information gain never negative?",
        [
            Right(
                "The children's mean lies on a chord under the curve",
                "The parent lies on the curve at the same $p$. The curve is concave, so no chord "
                "rises above it.",
            ),
            every_child_purer("Each child lies lower on the curve than its parent does"),
            chord_above("The children's mean lies on a chord over the curve"),
            Wrong(
                "It is a difference of entropies, which are positive",
                "positive-parts",
                "Both 2 and 5 are positive. Is 2 - 5?",
            ),
        ],
    )
]


def on_the_chord(children: Children) -> list[Question]:
    parent = parent_of(children)
    low, high = (yes / (yes + no) for yes, no in children)
    p = parent[0] / sum(parent)
    middle = (low + high) / 2
    halfway = "That is halfway between the children. Are they equally large?"
    options = [
        Wrong(
            f"On the chord, at $p = {p:.2f}$",
            "mean-of-the-entropies",
            "The curve gives the entropy of any single node. Is the parent a single node?",
        ),
        Wrong(
            f"On the curve, at $p = {p:.2f}$",
            "entropy-of-the-mean",
            "Pool the two children's rows. Whose entropy is that point?",
        ),
        Wrong(f"On the chord, at $p = {middle:.2f}$", "unweighted-children", halfway),
        Wrong(f"On the curve, at $p = {middle:.2f}$", "unweighted-children", halfway),
    ]
    return [
        one_of(
            options,
            f"chord-{parent[0]}-{parent[1]}-{right}",
            f"A split has one child with {held(children[0])}, and one with {held(children[1])}. "
            "You mark both on the entropy curve, and join them by a chord. Where do you read off "
            f"{wanted}?",
            right,
            f"The parent has {held(parent)}, so $p = {p:.2f}$. The curve there gives its entropy, "
            "and the chord below gives the mean information.",
        )
        for right, wanted in enumerate(["the mean information", "the parent's entropy"])
    ]


CHORD_POOL = [
    *on_the_chord([[1, 4], [12, 3]]),
    *on_the_chord([[3, 12], [4, 1]]),
    *on_the_chord([[2, 18], [7, 3]]),
    *on_the_chord([[2, 3], [18, 2]]),
]
