"""Rubric lines of which the instructor said that only the words changed.

Ticks keep the key of the words that their marker saw, and are read through this.
"""

from pathlib import Path

from autograde.course import Course
from autograde.records import stored

Keys = dict[str, str]  # from a line's former key to its latest
Levels = dict[str, dict[str, Keys]]  # by level, then by exercise


def path(course: Course) -> Path:
    return course.root / "rewordings.json"


def load(course: Course, level: str) -> dict[str, Keys]:
    return stored.read(path(course), Levels, {}).get(level, {})


def accept(course: Course, level: str, exercise: str, new: Keys) -> None:
    levels = stored.read(path(course), Levels, {})
    earlier = levels.setdefault(level, {}).get(exercise, {})
    keys = {old: new.get(latest, latest) for old, latest in earlier.items()} | new
    levels[level][exercise] = {old: latest for old, latest in keys.items() if old != latest}
    stored.write(path(course), levels)
