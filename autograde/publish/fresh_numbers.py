"""Variants for an exam or a quiz, whose numbers nothing else in the course has or will have."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from autograde.course import Course
from autograde.exercises import Choice, Exercise
from autograde.exercises.exercise import Drawn
from autograde.exercises.level import Level, load
from autograde.model.errors import CourseError
from autograde.publish.drawing import Group, Row, variant_of
from autograde.publish.explaining import add_explanations
from autograde.publish.spare_rows import SpareRows
from autograde.publish.traces import figures, traces
from autograde.publish.variants import entry_of, groups_of
from autograde.records import bank, reserved
from autograde.records.reserved import Reservation
from dtlesson.variants import Entry, Kind, Numbers

Asked = tuple[Level, Exercise]


@dataclass(frozen=True)
class Fresh:
    level: Level
    exercise: Exercise
    # Its `variants` are the new ones: fewer than were wanted, or none, if the pool is small.
    # Exercises that share their numbers have them in the same order.
    entry: Entry
    sections: dict[str, str]  # the text that its explanations name, as in a bank

    @property
    def has_own_numbers(self) -> bool:
        """If not, it is worded as in the level: a choice of its pool, a function, or prose."""
        return isinstance(self.exercise, Drawn)


def draw_fresh(
    course: Course, name: str, asked: Sequence[Asked], count: int, alike: bool = False
) -> list[Fresh]:
    """Draw `count` variants of each exercise, and reserve them under a name that can be a file's.

    What the name already holds is kept, in its order, and keyed afresh. With `alike`, the variants
    of one exercise are equally hard. Hold the course's lock.
    """
    before = reserved.load(course, name)
    numbers = dict(before.numbers)
    wished = dict(before.asked)
    held = set(before.traces)
    groups = {_key(level, group): (level, group) for level, group in map(_group_of, asked)}
    taken: set[str] | None = None
    for key, (level, group) in groups.items():
        kept = _kept_rows(name, group, numbers.get(key, []))
        wanted = _most(group, count) - len(kept)
        if wanted > 0 and (not kept or count > wished.get(key, 0)):
            wished[key] = count
            taken = _taken(course, list(groups.values())) if taken is None else taken
            random = Random(f"{course.secret}/{name}/{key}/{len(kept)}")
            spare = SpareRows(group, taken | held, kept, alike, _for_homework(course, level, group))
            kept = kept + spare.draw(random, wanted)
        numbers[key] = [group.numbers(row) for row in kept]
        held.update(*map(group.traces, kept))
    if (after := Reservation(numbers, wished, sorted(held))) != before:
        reserved.save(course, name, after)
    return [_fresh(one, numbers[_key(*_group_of(one))][:count]) for one in asked]


def _group_of(asked: Asked) -> tuple[Level, Group]:
    """With all its members, so that the numbers suit one that is asked for later."""
    level, exercise = asked
    placed = level.exercises[exercise.id]
    return level, next(group for group in groups_of(level) if placed in group.members)


def _key(level: Level, group: Group) -> str:
    return f"{level.name}/{group.owner.id}"


def _most(group: Group, count: int) -> int:
    return count if isinstance(group.owner, Drawn | Choice) else 1


def _kept_rows(name: str, group: Group, kept: list[Numbers]) -> list[Row]:
    try:
        return [group.row(numbers) for numbers in kept]
    except CourseError as error:
        raise CourseError(
            f"{error}\nThese numbers were drawn for {name}, and must still work. Undo that edit."
        ) from None


def _for_homework(course: Course, level: Level, group: Group) -> int:
    owner = group.owner
    if not isinstance(owner, Drawn) or owner.spare or bank.path_of(course, level.name).exists():
        return 0
    return owner.practice_variants + owner.fewest_variants


def _taken(course: Course, groups: list[tuple[Level, Group]]) -> set[str]:
    """The traces of every bank, every reservation, and the numbers that authors chose."""
    members = {one.id: one for _, group in groups for one in group.members}
    taken = set(reserved.holders(course))
    for exercise in members.values():
        given = (variant_of(exercise, numbers) for numbers in exercise.given_practice())
        taken |= traces(exercise, given)
    for level in filter(course.has_lesson, course.levels):
        taken |= _chosen_by_authors(course, level)
        for name, entry in bank.entries(course, level).items():
            if entry["kind"] in (Kind.NUMBER, Kind.TREE):
                variants = [*entry["practice"], *entry["variants"]]
                taken.update(figures(variant["numbers"]) for variant in variants)
                taken |= traces(members[name], variants) if name in members else set()
    return taken


def _chosen_by_authors(course: Course, level: str) -> set[str]:
    with suppress(CourseError):  # a level that is still being written must not stop an exam
        drawn = (one for one in load(course, level).exercises.values() if isinstance(one, Drawn))
        return {figures(numbers) for one in drawn for numbers in one.given_practice()}
    return set()


def _fresh(asked: Asked, numbers: list[Numbers]) -> Fresh:
    level, exercise = asked
    practice = [variant_of(exercise, given) for given in exercise.given_practice()]
    variants = [variant_of(exercise, one) for one in numbers]
    entry = entry_of(exercise, _group_of(asked)[1], practice, variants)
    sections = add_explanations(level, {exercise.id: entry}, is_elsewhere=True)
    return Fresh(level, exercise, entry, sections)
