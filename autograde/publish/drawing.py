"""Drawing numbers for exercises, and keeping only those that make a fair question."""

import json
from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from random import Random
from typing import Any

import numpy as np

from autograde.exercises import Exercise
from autograde.exercises.level import blaming
from autograde.model.errors import CourseError
from autograde.publish.traces import traces
from dtlesson.variants import Numbers, Variant

MOST_DRAWS = 20_000
PATIENCE = 3_000  # draws in a row that bring nothing new
MOST_LENIENT = 0.25  # the share of the drawn variants that may be dropped for being lenient
Row = dict[str, Variant]  # one set of numbers, as each exercise that shares it asks it, by id


@dataclass(frozen=True)
class Group:
    """Exercises that share their numbers. The owner draws them, and need not be a member."""

    owner: Exercise
    members: list[Exercise]

    def row(self, numbers: Numbers) -> Row:
        return {exercise.id: variant_of(exercise, numbers) for exercise in self.members}

    def numbers(self, row: Row) -> Numbers:
        return row[self.members[0].id]["numbers"]

    def traces(self, row: Row) -> set[str]:
        return {trace for one in self.members for trace in traces(one, [row[one.id]])}

    def refuse_leniency(self, rows: list[Row], allowed_share: float) -> None:
        """Stop the release if too many variants would give marks for no work."""
        for exercise in self.members:
            variants = [row[exercise.id] for row in rows]
            lenient = [variant for variant in variants if exercise.leniency([variant])]
            if len(lenient) > allowed_share * len(variants):
                raise CourseError(
                    f"In {len(lenient)} of {len(variants)} variants of {exercise.id}, "
                    f"{exercise.leniency(lenient)}. Released numbers stay as they are."
                )


def variant_of(exercise: Exercise, numbers: Numbers) -> Variant:
    """The numbers and the variant both pass through JSON, to be as the bank will give them back."""
    text = _as_json(numbers)
    with blaming(f"{exercise.id} fails on {text[:200]}"):
        variant = exercise.variant(json.loads(text))
        return json.loads(_as_json(variant))


def draw_practice(group: Group, random: Random, reserved: Set[str]) -> list[Row]:
    """They differ from the numbers that the author chose for practice."""
    given = [numbers for exercise in group.members for numbers in exercise.given_practice()]
    wanted = group.owner.practice_variants
    sieve = Sieve(group, reserved, seen=set(map(_as_json, given)))
    sieve.fill(random, wanted)
    sieve.require(wanted, "practice")
    return sieve.kept


def draw_graded(
    group: Group,
    random: Random,
    practice: dict[str, list[Variant]],
    reserved: Set[str] = frozenset(),
) -> list[Row]:
    """None is like a variant in `practice`, which is by exercise id."""
    owner = group.owner
    practised = {
        exercise.id: set(map(exercise.likeness, practice[exercise.id]))
        for exercise in group.members
    }
    sieve = Sieve(group, reserved, practised=practised)
    sieve.fill(random, owner.variants)
    sieve.require(min(owner.fewest_variants, owner.variants), "graded")
    return sieve.kept


@dataclass
class Sieve:
    """Draws rows for a group. It keeps the fair ones, and counts why it drops the others."""

    group: Group
    reserved: Set[str] = frozenset()  # the traces of exams and quizzes
    seen: set[str] = field(default_factory=set)  # the numbers so far, as JSON
    practised: dict[str, set] = field(default_factory=dict)  # likenesses, by exercise id
    drawn: list[Row] = field(default_factory=list)
    kept: list[Row] = field(default_factory=list)
    set_aside: list[Row] = field(default_factory=list)  # fair, but reserved
    dropped: Counter[str] = field(default_factory=Counter)

    def fill(self, random: Random, wanted: int) -> None:
        draws = self.group.owner.draws(random)
        last_kept = 0
        for attempt in range(MOST_DRAWS):
            if len(self.kept) == wanted or attempt - last_kept > PATIENCE:
                return
            numbers = self.next_numbers(draws)
            row = None if numbers is None else self.new_row(numbers)
            if row is None:
                continue
            self.drawn.append(row)
            if objection := self.objection(row):
                self.dropped[objection] += 1
            elif self.reserved and not self.reserved.isdisjoint(self.group.traces(row)):
                self.set_aside.append(row)
            else:
                self.kept.append(row)
                last_kept = attempt

    def require(self, fewest: int, purpose: str) -> None:
        """Stop the release if too much was dropped. Reserved numbers are the last resort."""
        self.kept += self.set_aside[: max(0, fewest - len(self.kept))]
        self.group.refuse_leniency(self.drawn, MOST_LENIENT)
        if len(self.kept) >= fewest:
            return
        commonest = self.dropped.most_common(4)
        reasons = "".join(f"\n  {count} dropped: {why}" for why, count in commonest)
        raise CourseError(
            f"Too few variants of {self.group.owner.id} survive: {len(self.kept)} "
            f"{purpose} ones, and it needs {fewest}. Its draw gave "
            f"{len(self.seen)} different sets of numbers.{reasons}\n"
            "Mend that, draw from a wider range, or let a mistake return None where it cannot "
            "be told apart."
        )

    def next_numbers(self, draws: Iterator[Numbers | None]) -> Numbers | None:
        """As the bank will give them back."""
        with blaming(f"{self.group.owner.id} cannot draw its numbers"):
            numbers = next(draws)
            return None if numbers is None else json.loads(_as_json(numbers))

    def new_row(self, numbers: Numbers) -> Row | None:
        """None for numbers that were drawn before."""
        text = _as_json(numbers)
        if text in self.seen:
            return None
        self.seen.add(text)
        return self.group.row(numbers)

    def objection(self, row: Row) -> str | None:
        for exercise in self.group.members:
            variant = row[exercise.id]
            with blaming(f"{exercise.id} fails on {_as_json(variant['numbers'])[:200]}"):
                if exercise.likeness(variant) in self.practised.get(exercise.id, ()):
                    return f"{exercise.id} has the same answer in practice"
                if flaw := exercise.flaw(variant):
                    return f"{exercise.id}: {flaw}"
        return None


def _as_json(value: Any) -> str:
    return json.dumps(value, default=_plain)


def _plain(value: Any) -> Any:
    """numpy's numbers and arrays are kept as numbers and lists."""
    if not isinstance(value, np.generic | np.ndarray):
        raise TypeError(f"a {type(value).__name__} cannot be kept: use numbers, text, lists, dicts")
    return value.tolist()
