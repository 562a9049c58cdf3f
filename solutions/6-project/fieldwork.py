"""What a student finds on their own split of the real data. A split is known by its seed."""

from dataclasses import replace
from functools import cache
from random import Random
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from dtlib import Tree, best_threshold, datasets, grow, split_counts

from ..draws import Numbers

PENGUINS = datasets.penguins().drop(columns="year").dropna()
VOTES = datasets.votes()
MASS = "body_mass_g"
MEASUREMENTS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]
TRAIN, VALID, TEST = range(3)
DEPTHS = range(1, 7)
PRACTICE_SEED = 1


def split(table: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, ...]:
    """As in the lesson. Python promises never to change what `random()` gives for a seed."""
    random = Random(seed)
    fifth = len(table) // 5
    rows = table.iloc[np.argsort([random.random() for _ in table.index])]
    return rows.iloc[2 * fifth :], rows.iloc[:fifth], rows.iloc[fifth : 2 * fifth]


@cache
def penguins(seed: int) -> tuple[pd.DataFrame, ...]:
    return split(PENGUINS, seed)


@cache
def votes(seed: int) -> tuple[pd.DataFrame, ...]:
    return split(VOTES, seed)


def draw_seed(random: Random) -> Numbers | None:
    seed = random.randrange(1000, 100_000)
    fair = cuts_unevenly(seed) and has_one_best_cut(seed) and clears_thresholds(seed)
    return {"seed": seed} if fair else None


def cuts_unevenly(seed: int) -> bool:
    """Two even sides have a split info of 1, which would make gain and gain ratio alike."""
    train = penguins(seed)[TRAIN]
    return light_birds(train, seed) > 0.6 * len(train)


def has_one_best_cut(seed: int) -> bool:
    """A student's function may return any of a tie. Mirrored, the highest becomes the lowest."""
    train = penguins(seed)[TRAIN]
    mirrored = {MASS: -train[MASS], "species": train["species"]}
    return mass_cut(seed) == -best_threshold(mirrored, MASS, "species")


def clears_thresholds(seed: int) -> bool:
    """scikit-learn rounds to 32 bits, so it may send a row that lies on a threshold either way."""
    tests = [node.conditions[0] for _, node in numeric_tree(seed).root.walk() if node.children]
    rows = penguins(seed)[TEST]
    return not any(np.isclose(rows[test.attribute], test.value).any() for test in tests)


@cache
def mass_cut(seed: int) -> float:
    return best_threshold(penguins(seed)[TRAIN], MASS, "species")


def light_birds(table: pd.DataFrame, seed: int) -> int:
    return int((table[MASS].to_numpy() <= mass_cut(seed)).sum())


@cache
def mass_children(seed: int, left: float) -> list[list[int]]:
    """The species of the `left` lightest birds in training, and of the rest."""
    train = penguins(seed)[TRAIN]
    sides = {"heavy": train[MASS].rank(method="first") > left, "species": train["species"]}
    return split_counts(sides, "heavy", "species").to_numpy().tolist()


@cache
def mass_tree(seed: int, depth: float | None = None, method: str = "cart") -> Tree:
    limit = None if depth is None else int(depth)  # a student's answer arrives as a float
    if method == "cart" and limit is not None and limit in DEPTHS:
        whole = mass_tree(seed)  # a limit only stops the same tree earlier
        return replace(whole, root=top_of(whole.root, limit))
    return grow(penguins(seed)[TRAIN], MASS, method, criterion="variance", max_depth=limit)


def top_of(node: Any, depth: int) -> Any:
    if depth == 0:
        return node.as_leaf()
    return node.split(node.conditions, [top_of(child, depth - 1) for child in node.children])


@cache
def pruned_tree(seed: int, part: int = VALID) -> Tree:
    return mass_tree(seed).prune_reduced_error(penguins(seed)[part])


@cache
def numeric_tree(seed: int) -> Tree:
    """The tree that scikit-learn grows. This near the root, ties between tests do not arise."""
    return grow(penguins(seed)[TRAIN][[*MEASUREMENTS, MASS]], MASS, "cart", max_depth=2)


def rmse(guesses: np.ndarray, table: pd.DataFrame) -> float:
    return float(np.sqrt(np.mean((guesses - table[MASS].to_numpy()) ** 2)))


@cache
def error_of(tree: Tree, seed: int, part: int = TEST) -> float:
    return rmse(tree.predict(penguins(seed)[part]), penguins(seed)[part])


def depth_error(seed: int, depth: float | None, part: int = TEST) -> float:
    return error_of(mass_tree(seed, depth), seed, part)


def best_depth(seed: int, part: int = VALID) -> int:
    return min(DEPTHS, key=lambda depth: depth_error(seed, depth, part))


@cache
def party_tree(seed: int, depth: int | None = None) -> Tree:
    return grow(votes(seed)[TRAIN], "party", "c45", max_depth=depth)


@cache
def party_accuracy(seed: int, depth: int | None = None) -> float:
    test = votes(seed)[TEST]
    tree = party_tree(seed) if depth is None else party_tree(seed, depth)  # as the cache knows it
    return fmean(tree.predict(test) == test["party"].to_numpy())


def error_with_lines(seed: int) -> float:
    """The model write-up's improvement: each leaf of a small tree holds a line, not a mean."""
    train, _, test = penguins(seed)
    tree = mass_tree(seed, 2)
    trained = tree.predict(train)
    guesses = tree.predict(test)
    for mean in set(trained):  # a leaf is known by what it predicts
        rows = train[trained == mean]
        here = guesses == mean
        line = np.polyfit(rows["flipper_length_mm"], rows[MASS], 1)
        guesses[here] = np.polyval(line, test["flipper_length_mm"][here])
    return rmse(guesses, test)
