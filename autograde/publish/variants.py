"""Building a level's bank. Numbers that were released before are kept, and keyed afresh."""

import hashlib
from collections.abc import Mapping, Set
from random import Random
from typing import Any

from autograde.exercises import Exercise
from autograde.exercises.function import functions_among
from autograde.exercises.level import Level
from autograde.model.bank import Bank, Frozen
from autograde.model.errors import CourseError
from autograde.model.settings import FORMAT
from autograde.publish.drawing import Group, Row, draw_graded, draw_practice, variant_of
from autograde.publish.explaining import add_explanations
from autograde.publish.stand_ins import add_stand_ins
from autograde.publish.traces import traces
from autograde.records.fingerprints import digest
from dtlesson.explanations import ANY_OTHER
from dtlesson.variants import Entry, Explanation, Numbers, Variant

Variants = dict[str, list[Variant]]  # by exercise id


class BankBuilder:
    """`earlier` is the bank whose numbers are kept. New ones avoid the `reserved` traces.

    Each group has random numbers of its own, so the groups may be drawn in any order.
    """

    def __init__(self, level: Level, secret: str, earlier: Bank | None, reserved: Set[str]) -> None:
        self.level = level
        self.secret = secret
        self.reserved = reserved
        self.salt = earlier["salt"] if earlier else _salt(secret)
        self.groups = groups_of(level)
        # The numbers of a dropped exercise stay too, in case it returns.
        self.frozen = dict(earlier["frozen"]) if earlier else {}
        for group in self.groups:
            # No mark rests on the numbers of mere practice.
            if any(exercise.id in level.graded for exercise in group.members):
                self.frozen.setdefault(group.owner.id, Frozen())
        self.entries: dict[str, Entry] = {}

    def functions(self) -> dict[str, Entry]:
        """Draw only what the functions need, and return the entries so far."""
        for group in self.groups:
            if functions_among(group.members):
                self._draw(group)
        return self.entries

    def whole(self) -> Bank:
        for group in self.groups:
            self._draw(group)
        add_stand_ins(self.level, self.entries)
        return Bank(
            format=FORMAT,
            title=self.level.title,
            salt=self.salt,
            frozen=self.frozen,
            exercises={name: self.entries[name] for name in self.level.exercises},
            sections=add_explanations(self.level, self.entries),
        )

    def _draw(self, group: Group) -> None:
        if group.members[0].id not in self.entries:
            random = Random(f"{self.secret}/{self.level.name}/{group.owner.id}")
            numbers = self.frozen.get(group.owner.id, Frozen())
            self.entries |= _entries(self.level, group, random, numbers, self.reserved)


def build_bank(
    level: Level, secret: str, earlier: Bank | None, reserved: Set[str] = frozenset()
) -> Bank:
    return BankBuilder(level, secret, earlier, reserved).whole()


def shared_with_reserved(level: Level, bank: Bank, holders: Mapping[str, str]) -> list[str]:
    """A note for each exercise whose pool was too small to do without an exam's or a quiz's."""
    notes = []
    for name, entry in bank["exercises"].items() if holders else ():
        used = traces(level.exercises[name], [*entry["practice"], *entry["variants"]])
        if names := sorted({holders[trace] for trace in used & holders.keys()}):
            notes.append(f"{name} has too few numbers, so it shares some with {', '.join(names)}.")
    return notes


def numbers_digest(bank: Bank) -> str:
    return digest([bank["salt"], bank["frozen"]])


def for_students(level: Level, bank: Bank) -> dict[str, Any]:
    """The bank without its graded answers and hidden cases."""
    exercises = {}
    for name, entry in bank["exercises"].items():
        public = [level.exercises[name].public(variant) for variant in entry["variants"]]
        explanations = _for_practice(level.exercises[name], entry)
        exercises[name] = {**entry, "variants": public, "explanations": explanations}
    return {"salt": bank["salt"], "exercises": exercises}


def _for_practice(exercise: Exercise, entry: Entry) -> dict[str, Explanation]:
    """The sentence for a mistake in a graded question would show which option is wrong."""
    made = {known["name"] for key in entry["practice"] for known in exercise.known_mistakes(key)}
    explanations = entry.get("explanations", {}).items()
    return {name: words for name, words in explanations if name in made or name == ANY_OTHER}


def _salt(secret: str) -> str:
    return hashlib.sha256(f"salt/{secret}".encode()).hexdigest()[:16]


def groups_of(level: Level) -> list[Group]:
    members: dict[Exercise, list[Exercise]] = {}
    for exercise in level.exercises.values():
        owner = exercise
        while owner.numbers_of:
            owner = owner.numbers_of
        members.setdefault(owner, []).append(exercise)
    return [Group(owner, exercises) for owner, exercises in members.items()]


def _entries(
    level: Level, group: Group, random: Random, frozen: Frozen, reserved: Set[str]
) -> dict[str, Entry]:
    """Numbers that have to be drawn are added to `frozen`."""
    practice = _practice(group, random, frozen, reserved)
    counted = [exercise for exercise in group.members if exercise.id in level.graded]
    graded: Variants = {}
    if counted:
        graded = _graded(Group(group.owner, counted), random, frozen, practice, reserved)
    return {
        exercise.id: entry_of(exercise, group, practice[exercise.id], graded.get(exercise.id, []))
        for exercise in group.members
    }


def entry_of(
    exercise: Exercise, group: Group, practice: list[Variant], graded: list[Variant]
) -> Entry:
    entry = Entry(
        kind=exercise.kind,
        title=title_of(exercise),
        points=exercise.points if graded else 0,
        variables=exercise.variables,
        numbers_of=group.owner.id,
        practice=practice,
        variants=graded,
    )
    if exercise.paper_wording:
        entry["paper_wording"] = dict(exercise.paper_wording)
    return entry


def _practice(group: Group, random: Random, frozen: Frozen, reserved: Set[str]) -> Variants:
    """The author's own numbers, then drawn ones."""
    if "practice" in frozen:
        rows = _released_rows(group, frozen["practice"])
    else:
        rows = draw_practice(group, random, reserved)
    frozen["practice"] = [group.numbers(row) for row in rows]
    practice = {}
    for exercise in group.members:
        given = [variant_of(exercise, numbers) for numbers in exercise.given_practice()]
        practice[exercise.id] = given + [row[exercise.id] for row in rows]
    return practice


def _graded(
    group: Group, random: Random, frozen: Frozen, practice: Variants, reserved: Set[str]
) -> Variants:
    if "graded" in frozen:
        rows = _released_rows(group, frozen["graded"])
        group.refuse_leniency(rows, allowed_share=0)  # students may have any of them
    else:
        rows = draw_graded(group, random, practice, reserved)
    frozen["graded"] = [group.numbers(row) for row in rows]
    return {exercise.id: [row[exercise.id] for row in rows] for exercise in group.members}


def _released_rows(group: Group, released: list[Numbers]) -> list[Row]:
    try:
        return [group.row(numbers) for numbers in released]
    except CourseError as error:
        raise CourseError(
            f"{error}\nThese numbers were released before, and must still work. If no student has "
            "them yet, `release --redraw` draws new ones."
        ) from None


def title_of(exercise: Exercise) -> str:
    return exercise.title or _title_from(exercise.id)


def _title_from(exercise_id: str) -> str:
    _kind, *words = exercise_id.split("-")
    return " ".join(words).capitalize()
