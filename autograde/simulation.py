"""A simulated class, for the demo and for benchmarks. Its notebooks are graded like any others."""

import copy
import json
from pathlib import Path
from random import Random

from autograde.course import Course, write_whole
from autograde.exercises import Exercise, Function
from autograde.exercises.exercise import Variant
from autograde.exercises.level import load
from autograde.publish.notebook import answered, variant_for
from autograde.publish.start import create
from autograde.records import bank, roster

HABITS = ["perfect", "blank", "looping", "copying", "classmate-id", "mistyped-id"]


def habit_of(place: int) -> str:
    """One student of each habit comes first. Of the rest, a fifth are perfect."""
    return HABITS[place] if place < len(HABITS) else "perfect" if place % 5 == 0 else "partly-wrong"


class Simulator:
    def __init__(self, course: Course, level: str) -> None:
        self.course, self.level, self.bank = course, load(course, level), bank.load(course, level)
        self.released = json.loads(course.folder("release", level, f"{level}.ipynb").read_bytes())

    def notebook(self, student: str, habit: str = "perfect", classmate: str = "") -> dict:
        random = Random(f"{student}/{self.level.name}")
        functions = [
            exercise for exercise in self.level.graded.values() if isinstance(exercise, Function)
        ]

        def write(exercise: Exercise, variant: Variant) -> str:
            if habit == "blank":
                return exercise.stub()
            if habit == "copying":
                return exercise.solved(variant_for(self.bank, exercise.id, classmate))
            if habit == "looping" and functions[-1:] == [exercise]:
                return exercise.stub().replace(
                    "raise NotImplementedError()", "while True:\n        pass"
                )
            mistakes = exercise.known_mistakes(variant)
            if habit == "partly-wrong" and mistakes and random.random() < 0.35:
                common = random.random() < 0.5  # as in a real class, one mistake stands out
                return exercise.solved(
                    variant, (mistakes[0] if common else random.choice(mistakes))["name"]
                )
            return exercise.solved(variant)

        typed = {"classmate-id": classmate, "mistyped-id": f"{student}x"}.get(habit, student)
        return copy.deepcopy(answered(self.released, self.level, self.bank, typed, write))

    def hand_in(self, student: str, notebook: dict) -> None:
        name = self.level.name
        write_whole(
            self.course.folder("submitted", student, name, f"{name}.ipynb"), json.dumps(notebook)
        )


def simulate(course: Course, level: str, students: list[str]) -> None:
    """Hand in a notebook for each student. Those who copy do so from the first."""
    simulator = Simulator(course, level)
    for place, student in enumerate(students):
        simulator.hand_in(student, simulator.notebook(student, habit_of(place), students[0]))


def open_demo(root: Path) -> tuple[Course, list[str]]:
    """A new course with a simulated roster, or the one that an earlier demo made there."""
    course, students = Course(root), [f"s{number:02}" for number in range(1, 31)]
    if not (root / ".demo").exists():
        create(root)
        roster.save(
            course, [roster.Student(name, f"Simulated student {name[1:]}") for name in students]
        )
        (root / ".demo").touch()
    return course, students
