"""Finding the exercises that an exam names, and refusing those that cannot be done on paper."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from autograde.course import Course
from autograde.exercises import Exercise, Written
from autograde.exercises.exercise import Drawn
from autograde.exercises.level import Level, blaming, load
from autograde.exercises.reads import noting_reads
from autograde.model.errors import CourseError
from autograde.publish.drawing import MOST_DRAWS
from autograde.publish.fresh_numbers import Asked
from autograde.publish.variants import groups_of, title_of

PRACTICE_POINTS = 2  # for an exercise that is worth none in its level
SEED = "seed"  # numbers that hold one stand for rows that only a computer can draw


@dataclass
class Finder:
    """Loads each level once."""

    course: Course
    levels: dict[str, Level] = field(default_factory=dict)
    read: list[Path] = field(default_factory=list)  # the course's files that they are made from

    def find_all(self, sources: Iterable[str]) -> dict[str, Asked]:
        """By "LEVEL/EXERCISE", with the level's name in full."""
        found: dict[str, Asked] = {}
        for level, exercise in map(self._find, sources):
            source = f"{level.name}/{exercise.id}"
            if source in found:
                raise CourseError(f"{source} is named twice. An exam asks each exercise once.")
            if why := _obstacle(level, exercise, found):
                raise CourseError(f"{source} cannot stand on this paper: {why}")
            found[source] = (level, exercise)
        return found

    def with_points(self, questions: Mapping[str, float]) -> list[Asked]:
        """`questions` is a plan's."""
        pairs = zip(self.find_all(questions).values(), questions.values(), strict=True)
        return [(level, replace(exercise, points=points)) for (level, exercise), points in pairs]

    def in_full(self, source: str) -> str:
        short, _, wanted = source.replace("\\", "/").partition("/")
        if not wanted and "-" in short and short not in self.course.levels:
            raise CourseError(f"Write {source!r} as LEVEL/EXERCISE, such as 2/number-entropy.")
        return f"{self.course.level(short)}/{wanted}"

    def level(self, name: str) -> Level:
        if not self.course.has_lesson(name):
            raise CourseError(f"{name} is no lesson, so it has no exercises with numbers to draw.")
        if name not in self.levels:
            with noting_reads(self.course.root) as read:
                self.levels[name] = load(self.course, name, afresh=True).for_exams()
            self.read += [*read, *self.levels[name].modules]
        return self.levels[name]

    def _find(self, source: str) -> Asked:
        name, _, wanted = self.in_full(source).partition("/")
        level = self.level(name)
        if wanted not in level.exercises:
            choices = ", ".join(level.exercises)
            raise CourseError(
                f"There is no exercise {source!r}. After {name}/ write one of: {choices}.\n"
                f"If an exam has it already, put it back into solutions/{name}/exercises.py. "
                "It needs no line in lesson.md."
            )
        return level, level.exercises[wanted]


def points_on_paper(exercise: Exercise) -> float:
    return exercise.points or PRACTICE_POINTS


def on_offer(course: Course, short: str) -> list[list[str]]:
    """For each exercise of a level: its name as the command takes it, title, kind and points."""
    level = Finder(course).level(course.level(short))
    return [
        [
            f"{short}/{exercise.id}",
            title_of(exercise),
            exercise.kind,
            "needs a computer"
            if is_for_computers(level, exercise)
            else f"{points_on_paper(exercise):g}",
        ]
        for exercise in level.exercises.values()
    ]


def _obstacle(level: Level, exercise: Exercise, before: dict[str, Asked]) -> str:
    if isinstance(exercise, Drawn) and _needs_computer(level, exercise):
        return "it is worked on a data set, with a computer. Leave it out."
    earlier = exercise.rests_on if isinstance(exercise, Written) else None
    if earlier is None or earlier.id not in level.exercises:
        return ""
    source = f"{level.name}/{earlier.id}"
    if is_for_computers(level, exercise):
        return f"it is about {source}, which needs a computer. Leave it out."
    return "" if source in before else f"it is about the student's {source}. Put that before it."


def is_for_computers(level: Level, exercise: Exercise) -> bool:
    """Whether it is worked on a data set, or is about an exercise that is."""
    earlier = exercise.rests_on if isinstance(exercise, Written) else None
    if earlier and earlier.id in level.exercises:
        return is_for_computers(level, level.exercises[earlier.id])
    return isinstance(exercise, Drawn) and _needs_computer(level, exercise)


def _needs_computer(level: Level, exercise: Drawn) -> bool:
    owner = next(group.owner for group in groups_of(level) if exercise in group.members)
    if given := owner.given_practice():
        return SEED in given[0]
    with blaming(f"{owner.id} cannot draw its numbers"):
        random = Random(0)
        drawn = (owner.draw_numbers(random) for _ in range(MOST_DRAWS))
        return SEED in next(filter(None, drawn), {})
