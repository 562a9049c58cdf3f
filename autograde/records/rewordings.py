"""Rubric lines of which the instructor said that only the words changed.

Ticks keep the key of the words that their marker saw, and are read through this.
"""

from autograde.course import Course
from autograde.records import stored

Keys = dict[str, str]  # from a line's former key to its latest
FILE = stored.ByLevel("rewordings.json", dict[str, Keys])  # by exercise
load = FILE.load


def accept(course: Course, level: str, exercise: str, new: Keys) -> None:
    exercises = load(course, level)
    earlier = exercises.get(exercise, {})
    keys = {old: new.get(latest, latest) for old, latest in earlier.items()} | new
    exercises[exercise] = {old: latest for old, latest in keys.items() if old != latest}
    FILE.save(course, level, exercises)
