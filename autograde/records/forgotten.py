"""Stand-ins for students who were erased, where other students' marks still rest on them.

An ID picks its numbers by a hash, so each stand-in lists the numbers that its real ID had.
"""

from itertools import count
from pathlib import Path

from autograde.course import Course
from autograde.records import stored

Places = dict[str, int]  # in a level's bank, by the exercise that drew the numbers
StandIns = dict[str, dict[str, Places]]  # for each of one student's IDs, by level
Forgotten = dict[str, StandIns]  # by the stand-in for the student's own ID


def path(course: Course) -> Path:
    return course.root / "forgotten.json"


def load(course: Course) -> Forgotten:
    return stored.read(path(course), Forgotten, {})


def places(course: Course, level: str) -> dict[str, Places]:
    """By stand-in."""
    everyone = load(course).values()
    return {name: levels.get(level, {}) for ids in everyone for name, levels in ids.items()}


def unused_name(course: Course) -> str:
    """It is a name in Python too, so that code which has it in place of an ID still runs."""
    taken = load(course)
    return next(name for number in count(1) if (name := f"forgotten{number}") not in taken)
