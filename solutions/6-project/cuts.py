"""The best threshold, by hand."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from random import Random

from autograde.exercises import Mistake, Number, Step
from dtlib import best_threshold, gain_of_counts, working

from ..composing import IN_A_LONE_GAIN
from ..draws import Numbers
from ..limits import BITS
from ..mistakes import (
    Children,
    made_on,
)
from ..wording import DECIMALS, grid, paragraphs

CLEAR_LEAD = 0.05
MOST_TRIPS = 8
UNSORTED = "Place the values on a number line. Which of them are neighbours?"


def other_than(right: float, wrong: float) -> float | None:
    """What a wrong method gives, unless it happens to give the right value."""
    return None if abs(wrong - right) < 1e-9 else wrong


def trips(values: list[int], labels: list[str]) -> str:
    return grid(["Distance (km)", *map(str, values)], [["Caught a fish", *labels]])


def cut_after(values: list[int], labels: list[str], left: float) -> Children:
    """The (Yes, No) counts of the `left` lowest rows, and of the rest."""
    ordered = [label for _, label in sorted(zip(values, labels, strict=True))]
    sides = ordered[: int(left)], ordered[int(left) :]
    return [[side.count("Yes"), side.count("No")] for side in sides]


def cut_at(values: list[int], labels: list[str], threshold: float) -> Children:
    return cut_after(values, labels, sum(value <= threshold for value in values))


def gain_at(values: list[int], labels: list[str], threshold: float) -> float:
    return gain_of_counts(cut_at(values, labels, threshold))


def midpoints(values: Sequence[int]) -> list[float]:
    return [(one + other) / 2 for one, other in pairwise(values)]


@cache
def all_cuts(values: tuple, labels: tuple) -> dict[float, list[tuple]]:
    """The counts on each side of each midpoint."""
    return {t: [*map(tuple, cut_at([*values], [*labels], t))] for t in midpoints(sorted(values))}


@cache
def right_cut(values: tuple, labels: tuple) -> float:
    return best_threshold({"distance": [*values], "caught": [*labels]}, "distance", "caught")


def best_cut(values: list[int], labels: list[str]) -> float:
    return right_cut(tuple(values), tuple(labels))


def best_unsorted_cut(values: list[int], labels: list[str]) -> float:
    return max(midpoints(values), key=lambda threshold: gain_at(values, labels, threshold))


def off_the_midpoints(values: list[int], labels: list[str]) -> float | None:
    """The best unsorted cut, unless sorting gives it too: it then shows nothing about sorting."""
    cut = best_unsorted_cut(values, labels)
    return None if cut in midpoints(sorted(values)) else cut


def gain_off_the_midpoints(values: list[int], labels: list[str]) -> float | None:
    cut = off_the_midpoints(values, labels)
    return None if cut is None else gain_at(values, labels, cut)


def lesser_midpoint(place: int) -> Mistake:
    def make(values: list[int], labels: list[str]) -> float | None:
        others = [cut for cut in midpoints(sorted(values)) if cut != best_cut(values, labels)]
        return others[place] if place < len(others) else None

    return Mistake(
        "lesser-midpoint",
        "Work out the gain of every midpoint, and compare them.",
        make,
        sentence="You chose a real midpoint, but another gains more.",
    )


def misled_by(slip: Mistake) -> tuple[Mistake, Mistake]:
    """If a wrong way to get gains prefers another midpoint: that midpoint, and its wrong gain.

    There are few midpoints, so one says nothing about its cause without the gain beside it.
    """

    @cache
    def score(left: tuple, right: tuple) -> float:
        children: Children = [[*left], [*right]]
        wrong = slip.make(children)
        return gain_of_counts(children) if wrong is None else wrong

    @cache
    def preferred(values: tuple, labels: tuple) -> tuple[float | None, float | None]:
        scores = {t: score(*sides) for t, sides in all_cuts(values, labels).items()}
        cut = max(scores, key=lambda t: round(scores[t], 9))
        return (None, None) if cut == right_cut(values, labels) else (cut, scores[cut])

    def part(place: int) -> Mistake:
        def make(values: list[int], labels: list[str]) -> float | None:
            return preferred(tuple(values), tuple(labels))[place]

        return replace(slip, make=make, inputs=(), faint=True)

    return part(0), part(1)


MISLED = list(map(misled_by, IN_A_LONE_GAIN))


def hides_a_slip(values: list[int], labels: list[str]) -> bool:
    """Whether a slip leads to another midpoint and to its true gain, as a guess might."""
    misled = [(cut.make(values, labels), gain.make(values, labels)) for cut, gain in MISLED]
    return any(cut and abs(gain - gain_at(values, labels, cut)) < 0.02 for cut, gain in misled)


@cache
def best_gain_if_fit(in_order: tuple[str, ...]) -> float | None:
    """None unless the best cut of these sorted labels is clear, imperfect, and hides no slip."""
    labels = list(in_order)
    values = list(range(1, len(labels) + 1))
    *_, (second, _), (best, cut) = sorted(
        (gain_at(values, labels, t), t) for t in midpoints(values)
    )
    is_imperfect = any(map(all, cut_at(values, labels, cut)))
    if best - second < CLEAR_LEAD or not is_imperfect or hides_a_slip(values, labels):
        return None
    return best


def draw_trips(random: Random) -> Numbers | None:
    """A few trips, with a best cut that row order would miss."""
    count = random.randint(6, MOST_TRIPS)
    values = random.sample(range(2, 40), count)
    labels = random.choices(["Yes", "No"], k=count)
    best = best_gain_if_fit(tuple(label for _, label in sorted(zip(values, labels, strict=True))))
    if best is None:
        return None
    unsorted = gain_at(values, labels, best_unsorted_cut(values, labels))
    return {"values": values, "labels": labels} if best - unsorted >= CLEAR_LEAD else None


def every_cut(values: list[int], labels: list[str], threshold: float) -> str:
    rows = [
        [f"{t:g}", *map(tuple, cut_at(values, labels, t)), f"{gain_at(values, labels, t):.3f}"]
        for t in midpoints(sorted(values))
    ]
    return paragraphs(
        f"In order, the distances are {', '.join(map(str, sorted(values)))}.",
        grid(["Midpoint", "Left (Yes, No)", "Right (Yes, No)", "Gain"], rows),
        working.gain(cut_at(values, labels, threshold), ["Left", "Right"]),
    )


number_threshold = Number(
    "number-threshold",
    title="The best threshold by hand",
    points=1,
    variants=60,
    prompt=lambda values, labels: paragraphs(
        f"A tag on a penguin recorded {len(values)} trips to sea.",
        trips(values, labels),
        r"Which midpoint $t$ gives the test $\text{distance} \le t$ the highest information gain, "
        f"and what is that gain? {DECIMALS}",
    ),
    practice={"values": [1, 8, 2, 9], "labels": ["No", "Yes", "Yes", "Yes"]},
    draw=draw_trips,
    working=every_cut,
    steps=[
        Step(
            "threshold",
            "The best midpoint",
            best_cut,
            [
                Mistake(
                    "unsorted-midpoints",
                    UNSORTED,
                    off_the_midpoints,
                    sentence="You took midpoints between rows without sorting them first.",
                ),
                Mistake(
                    "value-for-midpoint",
                    "That divides these rows well, but does it lie halfway between two of them?",
                    lambda values, labels: max(v for v in values if v < best_cut(values, labels)),
                    sentence="You gave one of the values, not the midpoint above it.",
                ),
                *map(lesser_midpoint, range(MOST_TRIPS - 2)),
                *(threshold for threshold, _ in MISLED),
            ],
            by_hand=False,
            advice="Sort the rows, and work out the gain of every midpoint.",
        ),
        Step(
            "gain",
            "Its gain, in bits",
            gain_at,
            [
                Mistake(
                    "unsorted-midpoints",
                    UNSORTED,
                    gain_off_the_midpoints,
                    sentence="You took midpoints between rows without sorting them first.",
                ),
                *made_on(cut_at, IN_A_LONE_GAIN),
                *(gain for _, gain in MISLED),
            ],
            limits=BITS,
        ),
    ],
)
