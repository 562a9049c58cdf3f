"""Holding back changes that would alter what a released level grades.

A change is held back by leaving it out of what is offered. The base then lacks it too, so the next
upgrade offers it again.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from autograde.course import Course
from autograde.exercises.level import MARKER, load
from autograde.model.errors import CourseError
from autograde.publish.upgrade import git
from autograde.publish.upgrade.base import Files
from autograde.publish.upgrade.merging import changed, folder_of, merge
from autograde.publish.upgrade.scratch import Scratch
from autograde.records import bank


@dataclass(frozen=True)
class Graded:
    """What must stay of an exercise in a released level."""

    points: float
    numbers_of: str  # under another draw, students would get other numbers


Outline = dict[str, Graded]  # by exercise


def outline(course: Course, level: str) -> Outline:
    if not course.has_lesson(level):
        return {}
    found = {}
    for name, exercise in load(course, level).graded.items():
        owner = exercise
        while owner.numbers_of:
            owner = owner.numbers_of
        found[name] = Graded(exercise.points, owner.id)
    return found


def outline_to_keep(course: Course, level: str) -> Outline:
    """With the instructor's edits since the release. If those do not load, as it was released."""
    try:
        return outline(course, level)
    except CourseError:
        entries = bank.entries(course, level).items()
        return {name: Graded(e["points"], e["numbers_of"]) for name, e in entries if e["points"]}


def held_back(base: Files, offered: Files, names: Collection[str]) -> Files:
    """`offered`, with these files as they are in `base`. A renamed one keeps its old name."""
    held = set(names)
    for pair in git.renames(base, offered).items():
        if held.intersection(pair):
            held.update(pair)
    taken = {name: data for name, data in offered.items() if name not in held}
    return taken | {name: data for name, data in base.items() if name in held}


@dataclass(frozen=True)
class Guard:
    """Keeps the outline of one released level."""

    scratch: Scratch
    level: str
    wanted: Outline
    base: Files
    yours: Files

    def narrowed(self, offered: Files) -> tuple[Files, list[str]]:
        """As much of `offered` as keeps the outline, and a note on what was left out."""
        found = self._outline_after(offered)
        if found == self.wanted:
            return offered, []
        why = "; ".join(_differences(self.wanted, found))
        for less in self._smaller_offers(offered, found):
            if self._keeps_outline(less):
                files = ", ".join(changed(less, offered))
                return less, [f"{self.level} is released, and {why}. Held back in: {files}."]
        raise CourseError(f"{self.level} is released, and {why}.")

    def _outline_after(self, offered: Files) -> Outline:
        self.scratch.use(merge(self.base, self.yours, offered).files)
        return outline(self.scratch, self.level)

    def _keeps_outline(self, offered: Files) -> bool:
        try:
            return self._outline_after(offered) == self.wanted
        except CourseError:
            return False  # what was taken needs what was held back

    def _smaller_offers(self, offered: Files, found: Outline) -> Iterator[Files]:
        """Each holds back more than the one before."""
        lesson = f"{self.level}/lesson.md"
        news = changed(self.base, offered)
        differing = [n for n in {*self.wanted, *found} if self.wanted.get(n) != found.get(n)]
        declaring = [name for name in news if self._declares(name, offered, differing)]
        own = [name for name in news if folder_of(name) == self.level]
        if lesson in offered:
            added = found.keys() - self.wanted.keys()
            offered = offered | {lesson: _without_placements(offered[lesson], added)}
        for names in ([], declaring, [*declaring, lesson], [*declaring, *own], news):
            yield held_back(self.base, offered, names)

    def _declares(self, name: str, offered: Files, exercises: list[str]) -> bool:
        code = self.base.get(name, b"") + offered.get(name, b"")
        return name.endswith(".py") and any(f'"{word}"'.encode() in code for word in exercises)


def _without_placements(lesson: bytes, exercises: Collection[str]) -> bytes:
    def replacement(line: re.Match[str]) -> str:
        return "" if line[1] in exercises else line[0]

    return MARKER.sub(replacement, lesson.decode(errors="replace")).encode()


def _differences(before: Outline, after: Outline) -> Iterator[str]:
    for name in before | after:
        if name not in before:
            yield f"{name} would be added"
        elif name not in after:
            yield f"{name} would be dropped"
        elif before[name].points != after[name].points:
            yield f"{name} would go from {before[name].points:g} to {after[name].points:g} points"
        elif before[name] != after[name]:
            yield f"{name} would get other numbers"
