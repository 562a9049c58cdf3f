"""Telling when two variants are the same question in another guise, and when equally hard."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from autograde.exercises import Exercise
from autograde.exercises.exercise import Drawn
from autograde.records.fingerprints import digest
from dtlesson.variants import Numbers, Variant


def traces(exercise: Exercise, variants: Iterable[Variant]) -> set[str]:
    """Variants that share a trace have the same figures, or the same answer to one exercise."""
    if not isinstance(exercise, Drawn):
        return set()  # its wording is fixed
    found = set()
    for variant in variants:
        found.add(figures(variant["numbers"]))
        found.add(_short([exercise.id, exercise.likeness(variant)]))
    return found


def figures(numbers: Numbers) -> str:
    """The largest table or list of numbers, whatever its names, its order and its scale.

    So 4 Yes and 17 No are the figures of 34 Yes and 8 No too, in any exercise.
    """
    blocks = list(_blocks("", numbers))
    if not blocks:
        return _short(sorted(numbers.items()))
    name, block = max(blocks, key=lambda named: len(_cells(named[1])))
    cells = _cells(block)
    is_counts = all(isinstance(cell, int) for cell in cells)
    scale = math.gcd(*cells) if is_counts else 1
    return _short([name, _in_order(block, scale)])


def shape(variant: Variant) -> str:
    """How many steps, options, classes, branches, rows, empty counts and nodes it has."""
    steps = [len(step.get("options", ())) for step in variant.get("steps", [])]
    zeros = _cells(variant["numbers"]).count(0) if steps else 0  # each saves a logarithm
    return repr([steps, _sizes(variant["numbers"]), zeros, _sizes(variant.get("tree"))])


def _blocks(name: str, value: Any) -> Iterator[tuple[str, list]]:
    """Each table, as its rows, and each list that holds only numbers, with its name."""
    if isinstance(value, dict) and name and _is_table(value):
        yield name, [list(row) for row in zip(*value.values(), strict=True)]
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _blocks(key, inner)
    elif isinstance(value, list) and value:
        if all(isinstance(cell, int | float) for cell in _cells(value)):
            yield name, value
        else:
            for inner in value:
                yield from _blocks(name, inner)


def _is_table(columns: dict) -> bool:
    are_lists = all(isinstance(column, list) for column in columns.values())
    return are_lists and len(set(map(len, columns.values()))) == 1


def _cells(value: Any) -> list:
    if isinstance(value, dict):
        return _cells(list(value.values()))
    if isinstance(value, list):
        return [cell for inner in value for cell in _cells(inner)]
    return [value]


def _in_order(value: Any, scale: int) -> Any:
    if isinstance(value, list):
        return sorted((_in_order(inner, scale) for inner in value), key=repr)
    return value // scale if scale > 1 and isinstance(value, int) else value


def _sizes(value: Any) -> list:
    """The nesting alone, in no particular order."""
    if isinstance(value, dict):
        return _sizes(list(value.values()))
    return sorted(map(_sizes, value), key=repr) if isinstance(value, list) else []


def _short(value: Any) -> str:
    return digest(repr(value))[:16]
