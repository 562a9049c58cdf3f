"""Random nodes and splits that are comfortable by hand. A draw returns None to try again."""

from functools import partial
from itertools import pairwise
from math import isclose
from random import Random
from typing import Any

from dtlib import gain_of_counts, gini_of_counts, parent_of

from .mistakes import unweighted_children

Numbers = dict[str, Any]
MOST_ON_PAPER = 60  # rows; an exam's table of logarithms covers these

# What might decide whether a match is played, a shop is busy or a bus is late.
TWO_VALUES = {
    "Crowd": ["Thin", "Packed"],
    "Daylight": ["Light", "Dark"],
    "Ground": ["Dry", "Muddy"],
    "Pollen": ["Low", "High"],
    "Roads": ["Clear", "Icy"],
    "Term": ["School", "Holiday"],
    "Tickets": ["Free", "Paid"],
    "Venue": ["Home", "Away"],
}
THREE_VALUES = {
    "Distance": ["Near", "Middling", "Far"],
    "Forecast": ["Fair", "Showers", "Storm"],
    "Opponent": ["Weaker", "Equal", "Stronger"],
    "Season": ["Spring", "Summer", "Autumn"],
    "Surface": ["Grass", "Clay", "Hard"],
    "Time": ["Morning", "Noon", "Evening"],
    "Traffic": ["Light", "Steady", "Heavy"],
    "Transport": ["Bus", "Bike", "Car"],
}


def parts(random: Random, total: int, how_many: int) -> list[int]:
    """Positive whole numbers that add up to the total."""
    cuts = [0, *sorted(random.sample(range(1, total), how_many - 1)), total]
    return [high - low for low, high in pairwise(cuts)]


def two_class_node(random: Random, fewest: int = 5, most: int = 32) -> Numbers | None:
    counts = parts(random, random.randint(fewest, most), 2)
    return {"counts": counts} if counts[0] != counts[1] else None


def three_class_node(random: Random, fewest: int = 7, most: int = 24) -> Numbers | None:
    counts = parts(random, random.randint(fewest, most), 3)
    # At a Gini impurity of one half, forgetting the "1 -" would go unnoticed.
    telling = len(set(counts)) > 1 and not isclose(gini_of_counts(counts), 0.5)
    return {"counts": counts} if telling else None


# Homework uses up nearly all the small nodes, so exams and quizzes take the next larger ones.
spare_two_class_node = partial(two_class_node, fewest=33, most=MOST_ON_PAPER)
spare_three_class_node = partial(three_class_node, fewest=25, most=40)


def divide(random: Random, parent: list[int], branches: int) -> list[list[int]]:
    """Deal each class's rows out among the branches; some may get none."""
    dealt = [[n - 1 for n in parts(random, count + branches, branches)] for count in parent]
    return [list(child) for child in zip(*dealt, strict=True)]


def is_telling(children: list[list[int]], least_gain: float = 0.05) -> bool:
    """Whether the split has work in it, and no coincidence that would hide a wrong method."""
    yes, no = parent_of(children)
    if min(map(sum, children)) < 2 or yes == no or gain_of_counts(children) < least_gain:
        return False
    return unweighted_children.make(children) is not None


def split(random: Random, branches: int, most_rows: int = 24) -> Numbers | None:
    parent = parts(random, random.randint(4 + 3 * branches, most_rows), 2)
    children = divide(random, parent, branches)
    # A pure child has the same entropy for everyone, so most splits that have one are dropped.
    wanted = all(map(all, children)) or random.random() < 0.3
    return {"children": children} if wanted and is_telling(children) else None


def named(random: Random, branches: int) -> Numbers:
    """An attribute with this many values."""
    attribute, values = random.choice(list({2: TWO_VALUES, 3: THREE_VALUES}[branches].items()))
    return {"attribute": attribute, "values": values}


def named_split(random: Random, branches: int) -> Numbers | None:
    numbers = split(random, branches)
    return numbers and numbers | named(random, branches)
