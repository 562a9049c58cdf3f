"""Drawing a level's variants. Numbers that were released before are kept, and keyed afresh."""

import hashlib
import json
from collections import Counter
from random import Random
from typing import Any

import numpy as np

from autograde.exercises import Exercise
from autograde.exercises.exercise import Numbers, Variant
from autograde.exercises.level import Level, blaming
from autograde.model.errors import CourseError
from autograde.model.settings import FORMAT
from autograde.publish.stand_ins import add_stand_ins
from autograde.records.fingerprints import digest
from dtlesson.verdicts import ROUNDED_EARLY, TREE_HINTS

MOST_DRAWS = 20_000
PATIENCE = 3_000  # draws in a row that bring nothing new
Row = dict[str, Variant]  # one set of numbers, as each exercise that shares them sees it


def build_bank(level: Level, secret: str, released: dict[str, Any]) -> dict[str, Any]:
    """`released` is the level's earlier bank, if any."""
    frozen = dict(released.get("frozen", {}))  # of dropped exercises too, in case they return
    entries: dict[str, dict] = {}
    for owner, group in _groups(level).items():
        random = Random(f"{secret}/{level.name}/{owner.id}")
        kept = frozen.setdefault(owner.id, {})
        practice = _practice(owner, group, random, kept)
        graded = [exercise for exercise in group if exercise.id in level.graded]
        rows = _graded(owner, graded, random, kept, practice) if graded else []
        entries |= {e.id: _entry(e, owner, practice, rows if e in graded else []) for e in group}
    add_stand_ins(level, entries)
    return {
        "format": FORMAT,
        "title": level.title,
        "salt": released.get("salt") or hashlib.sha256(f"salt/{secret}".encode()).hexdigest()[:16],
        "frozen": frozen,
        "exercises": {name: entries[name] for name in level.exercises},
        "hints": _hints(level, entries),
    }


def numbers_digest(bank: dict[str, Any]) -> str:
    return digest([bank["salt"], bank["frozen"]])


def for_students(level: Level, bank: dict[str, Any]) -> dict[str, Any]:
    """The bank without its graded answers and hidden cases."""
    exercises = {
        name: entry | {"variants": list(map(level.exercises[name].public, entry["variants"]))}
        for name, entry in bank["exercises"].items()
    }
    return {"salt": bank["salt"], "exercises": exercises}


def _groups(level: Level) -> dict[Exercise, list[Exercise]]:
    groups: dict[Exercise, list[Exercise]] = {}
    for exercise in level.exercises.values():
        owner = exercise
        while owner.numbers_of:
            owner = owner.numbers_of
        groups.setdefault(owner, []).append(exercise)
    return groups


def _practice(
    owner: Exercise, group: list[Exercise], random: Random, kept: dict
) -> dict[str, list]:
    """The author's own numbers, then drawn ones."""
    wanted = owner.practice_variants
    if "practice" in kept:
        rows = [_released_row(group, numbers) for numbers in kept["practice"]]
    else:
        given = {
            _text(numbers): None for exercise in group for numbers in exercise.given_practice()
        }
        rows = _draw(owner, group, random, wanted, wanted, set(given), {})
    kept["practice"] = [row[group[0].id]["numbers"] for row in rows]
    return {
        e.id: [*(_row([e], n)[e.id] for n in e.given_practice()), *(row[e.id] for row in rows)]
        for e in group
    }


def _graded(
    owner: Exercise, group: list[Exercise], random: Random, kept: dict, practice: dict
) -> list[Row]:
    if "graded" in kept:
        rows = [_released_row(group, numbers) for numbers in kept["graded"]]
        _refuse_leniency(group, rows, droppable=0)  # students may have any of them
    else:
        practised = {e.id: set(map(e.likeness, practice[e.id])) for e in group}
        fewest = min(owner.fewest_variants, owner.variants)
        rows = _draw(owner, group, random, owner.variants, fewest, set(), practised)
    kept["graded"] = [row[group[0].id]["numbers"] for row in rows]
    return rows


def _refuse_leniency(group: list[Exercise], rows: list[Row], droppable: float) -> None:
    """A rare lenient variant is dropped, but only this share of them."""
    for exercise in group:
        variants = [row[exercise.id] for row in rows]
        lenient = [variant for variant in variants if exercise.leniency([variant])]
        if len(lenient) > droppable * len(variants):
            raise CourseError(
                f"In {len(lenient)} of {len(variants)} variants of {exercise.id}, "
                f"{exercise.leniency(lenient)}. Released numbers stay as they are."
            )


def _draw(
    owner: Exercise,
    group: list[Exercise],
    random: Random,
    wanted: int,
    fewest: int,
    seen: set,
    practised: dict,
) -> list[Row]:
    rows: list[Row] = []
    drawn: list[Row] = []
    refusals = Counter[str]()
    last_new = 0
    for tries in range(MOST_DRAWS):
        if len(rows) == wanted or tries - last_new > PATIENCE:
            break
        with blaming(f"{owner.id} cannot draw its numbers"):
            numbers = owner.draw_numbers(random)
            if numbers is None or _text(numbers) in seen:
                continue
        seen.add(_text(numbers))
        row = _row(group, numbers)
        drawn.append(row)
        if refusal := _refusal(group, row, practised):
            refusals[refusal] += 1
        else:
            rows.append(row)
            last_new = tries
    _refuse_leniency(group, drawn, droppable=0.25)
    if len(rows) < fewest:
        reasons = "".join(f"\n  {n} dropped: {why}" for why, n in refusals.most_common(4))
        raise CourseError(
            f"Too few variants of {owner.id} survive: {len(rows)} "
            f"{'graded' if practised else 'practice'} ones, and it needs {fewest}. Its draw gave "
            f"{len(seen)} different sets of numbers.{reasons}\n"
            "Mend that, draw from a wider range, or let a mistake return None where it cannot "
            "be told apart."
        )
    return rows


def _refusal(group: list[Exercise], row: Row, practised: dict) -> str | None:
    for exercise in group:
        with blaming(f"{exercise.id} fails on {_text(row[exercise.id]['numbers'])[:200]}"):
            if exercise.likeness(row[exercise.id]) in practised.get(exercise.id, ()):
                return f"{exercise.id} has the same answer in practice"
            if flaw := exercise.flaw(row[exercise.id]):
                return f"{exercise.id}: {flaw}"
    return None


def _row(group: list[Exercise], numbers: Numbers) -> Row:
    row = {}
    for exercise in group:
        with blaming(f"{exercise.id} fails on {_text(numbers)[:200]}"):
            row[exercise.id] = json.loads(_text(exercise.variant(json.loads(_text(numbers)))))
    return row


def _released_row(group: list[Exercise], numbers: Numbers) -> Row:
    try:
        return _row(group, numbers)
    except CourseError as error:
        raise CourseError(
            f"{error}\nThese numbers were released before, and must still work. If no student has "
            "them yet, `release --redraw` draws new ones."
        ) from None


def _text(value: Any) -> str:
    return json.dumps(value, default=_plain)


def _plain(value: Any) -> Any:
    """numpy's numbers and arrays are kept as numbers and lists."""
    if not isinstance(value, np.generic | np.ndarray):
        raise TypeError(f"a {type(value).__name__} cannot be kept: use numbers, text, lists, dicts")
    return value.tolist()


def _entry(exercise: Exercise, owner: Exercise, practice: dict, rows: list[Row]) -> dict[str, Any]:
    return {
        "kind": exercise.kind,
        "title": exercise.title or exercise.id.partition("-")[2].replace("-", " ").capitalize(),
        "points": exercise.points if rows else 0,
        "variables": exercise.variables,
        "numbers_of": owner.id,
        "practice": practice[exercise.id],
        "variants": [row[exercise.id] for row in rows],
    }


def _hints(level: Level, entries: dict) -> dict[str, str]:
    hints = TREE_HINTS | {"rounded-early": ROUNDED_EARLY}
    for name, exercise in level.graded.items():
        for variant in entries[name]["variants"]:
            hints |= variant.get("hints", {})
            hints |= {known["name"]: known["hint"] for known in exercise.known_mistakes(variant)}
    return hints
