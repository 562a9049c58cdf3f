"""A mushroom table for each student, and the working of its tree."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import Any

from autograde.exercises import gains_on, is_test
from dtlib import entropy_of_counts, gain_of_counts, working

from ..draws import Numbers, is_telling
from ..mistakes import Children
from ..wording import grid, paragraphs
from . import wrong_trees
from .wrong_trees import Table

TARGET = "Edible"
CLASSES = ["Yes", "No"]
ROWS = 16
FEATURES = {
    "Base": ["Bulbous", "Slim"],
    "Cap": ["Flat", "Domed"],
    "Flesh": ["Firm", "Soft"],
    "Gills": ["Crowded", "Spaced"],
    "Growth": ["Single", "Clustered"],
    "Habitat": ["Wood", "Meadow"],
    "Ring": ["Present", "Absent"],
    "Season": ["Summer", "Autumn"],
    "Skin": ["Smooth", "Scaly"],
    "Smell": ["Sweet", "Sharp"],
    "Spores": ["Pale", "Dark"],
    "Stem": ["Short", "Tall"],
}


def attributes(table: Table) -> list[str]:
    return [name for name in table if name != TARGET]


def branches(table: Table, attribute: str) -> dict[str, list[int]]:
    counts: dict[str, list[int]] = {value: [0, 0] for value in dict.fromkeys(table[attribute])}
    for value, label in zip(table[attribute], table[TARGET], strict=True):
        counts[value][CLASSES.index(label)] += 1
    return counts


def split(table: Table, place: int) -> Children:
    return list(branches(table, attributes(table)[place]).values())


def splits(table: Table) -> list[Children]:
    return [split(table, place) for place in range(len(attributes(table)))]


def gains(table: Table) -> dict[str, float]:
    return dict(zip(attributes(table), map(gain_of_counts, splits(table)), strict=True))


def draw(random: Random) -> Numbers | None:
    """Few tables teach all that this one must, so each draw tries several."""
    tables = (random_table(random) for _ in range(40))
    table = next((t for t in tables if has_clear_root(t) and has_telling_tree(t)), None)
    return table and {"table": table, "target": TARGET}


def random_table(random: Random) -> Table:
    """Every attribute sways the label a little, and so does luck."""
    table = {}
    scores = [random.gauss(0, 1) for _ in range(ROWS)]
    for name in random.sample(list(FEATURES), 3):
        leaning, other = random.sample(FEATURES[name], 2)
        count = random.choice([5, 6, 7, 9, 10, 11])
        sway = random.uniform(0.6, 1.4)
        table[name] = random.sample([leaning] * count + [other] * (ROWS - count), ROWS)
        scores = [s + sway * (v == leaning) for s, v in zip(scores, table[name], strict=True)]
    cut = sorted(scores)[random.choice([5, 6, 10, 11])]
    return table | {TARGET: [CLASSES[score < cut] for score in scores]}


def has_clear_root(table: Table) -> bool:
    """No child of the root is pure, and no two gains are close."""
    for name in attributes(table):
        if len(set(zip(table[name], table[TARGET], strict=True))) < 2 * len(CLASSES):
            return False  # one of its two values lacks a class
    children = splits(table)
    scores = sorted(map(gain_of_counts, children))
    apart = scores[0] > 0.04 and all(high - low > 0.015 for low, high in pairwise(scores))
    return apart and all(is_telling(split, least_gain=0) for split in children)


def has_telling_tree(table: Table) -> bool:
    """Five leaves or more, one impure, none tied; and the root's ranking fails further down."""
    tree = wrong_trees.grown(table, TARGET, wrong_trees.highest)
    leaves = [tally(table, rows) for _, node, rows in walk(table, tree) if not is_test(node)]
    if len(leaves) < 5 or not any(map(all, leaves)) or any(yes == no for yes, no in leaves):
        return False
    return wrong_trees.ranked_once(table, TARGET) != tree


def tally(table: Table, rows: list[int]) -> list[int]:
    return [sum(table[TARGET][row] == label for row in rows) for label in CLASSES]


def walk(table: Table, node: Any, path: tuple = ()) -> Iterator[tuple[dict, Any, list[int]]]:
    """Each node, with the attribute values that lead to it and the rows that have them."""
    rows = range(len(table[TARGET]))
    yield dict(path), node, [r for r in rows if all(table[name][r] == v for name, v in path)]
    if is_test(node):
        [(name, children)] = node.items()
        for value, child in children.items():
            yield from walk(table, child, (*path, (name, value)))


def shown(table: Table) -> str:
    rows = [[number, *row] for number, row in enumerate(zip(*table.values(), strict=True), 1)]
    return grid(["Row", *table], rows)


def root_working(table: Table) -> str:
    split_by = {name: branches(table, name) for name in attributes(table)}
    return paragraphs(
        "Counts are (Yes, No).",
        *(
            f"**{name}**\n\n{working.gain(list(split.values()), list(split))}"
            for name, split in split_by.items()
        ),
    )


def tree_working(table: Table, tree: Any) -> str:
    lines = []
    for path, node, rows in walk(table, tree):
        counts = tally(table, rows)
        unused = [a for a in attributes(table) if a not in path]
        scores = gains_on(table, rows, unused, TARGET) if all(counts) else {}
        listed = ", ".join(f"{name} {gain:.3f}" for name, gain in scores.items())
        lines.append(
            [
                ", ".join(path.values()) or "The root",
                f"({counts[0]}, {counts[1]})",
                f"{entropy_of_counts(counts):.3f}" if rows else "no rows",
                listed or ("no attribute is left" if all(counts) else "none needed"),
                f"test {next(iter(node))}" if is_test(node) else f"leaf {node}",
            ]
        )
    return grid(["Node", "(Yes, No)", "Entropy", "Gains", "Decision"], lines)
