"""A simulated class, for the demo and for benchmarks. Its notebooks are graded like any others."""

import copy
import json
from enum import StrEnum
from pathlib import Path
from random import Random

from autograde.course import Course, write_whole
from autograde.exercises import Exercise
from autograde.exercises.function import functions_among
from autograde.exercises.level import load
from autograde.model.names import Flag
from autograde.publish.notebook import Notebook, answered, variant_for
from autograde.publish.start import create
from autograde.records import bank, roster
from dtlesson.variants import Variant

MISTAKE_CHANCE = 0.35  # in each exercise, for a student who is partly wrong
DEMO_STUDENTS = 30


class Habit(StrEnum):
    """How a simulated student works."""

    PERFECT = "perfect"
    BLANK = "blank"
    LOOPING = "looping"  # the last function never returns
    COPYING = "copying"  # a classmate's answers, under their own ID
    BORROWING_ID = Flag.CLASSMATE_ID.value  # it raises that flag
    MISTYPING_ID = "mistyped-id"
    PARTLY_WRONG = "partly-wrong"


def habit_of(place: int) -> Habit:
    """One student of each habit comes first. Of the rest, a fifth are perfect."""
    if place < len(Habit):
        return list(Habit)[place]
    return Habit.PERFECT if place % 5 == 0 else Habit.PARTLY_WRONG


class Simulator:
    def __init__(self, course: Course, level: str) -> None:
        self.course = course
        self.level = load(course, level)
        self.bank = bank.load(course, level)
        self.released = json.loads(course.folder("release", level, f"{level}.ipynb").read_bytes())

    def notebook(self, student: str, habit: str = Habit.PERFECT, classmate: str = "") -> Notebook:
        random = Random(f"{student}/{self.level.name}")
        functions = functions_among(self.level.graded.values())

        def write(exercise: Exercise, variant: Variant) -> str:
            if habit == Habit.BLANK:
                return exercise.stub()
            if habit == Habit.COPYING:
                return exercise.solved(variant_for(self.bank, exercise.id, classmate))
            if habit == Habit.LOOPING and functions and exercise is functions[-1]:
                return _endless(exercise)
            if habit == Habit.PARTLY_WRONG:
                return exercise.solved(variant, _mistake(exercise, variant, random))
            return exercise.solved(variant)

        typed = _typed_id(student, habit, classmate)
        return copy.deepcopy(answered(self.released, self.level, self.bank, typed, write))

    def hand_in(self, student: str, notebook: Notebook) -> None:
        name = self.level.name
        path = self.course.folder("submitted", student, name, f"{name}.ipynb")
        write_whole(path, json.dumps(notebook))


def _typed_id(student: str, habit: str, classmate: str) -> str:
    if habit == Habit.BORROWING_ID:
        return classmate
    return f"{student}x" if habit == Habit.MISTYPING_ID else student


def _endless(function: Exercise) -> str:
    return function.stub().replace("raise NotImplementedError()", "while True:\n        pass")


def _mistake(exercise: Exercise, variant: Variant, random: Random) -> str | None:
    """The mistake that a student makes here, if any. As in a real class, one is the commonest."""
    names = [known["name"] for known in exercise.known_mistakes(variant)]
    if not names or random.random() >= MISTAKE_CHANCE:
        return None
    return names[0] if random.random() < 0.5 else random.choice(names)


def simulate(course: Course, level: str, students: list[str]) -> None:
    """Hand in a notebook for each student. Those who copy do so from the first."""
    simulator = Simulator(course, level)
    for place, student in enumerate(students):
        simulator.hand_in(student, simulator.notebook(student, habit_of(place), students[0]))


def open_demo(root: Path) -> tuple[Course, list[str]]:
    """A new course with a simulated roster, or the one that an earlier demo made there."""
    course = Course(root)
    students = [f"s{number:02}" for number in range(1, DEMO_STUDENTS + 1)]
    if not (root / ".demo").exists():
        create(root)
        enrolled = [roster.Student(name, f"Simulated student {name[1:]}") for name in students]
        roster.save(course, enrolled)
        (root / ".demo").touch()
    return course, students
