"""The variant bank of a level: the numbers that were released, each with its key."""

import json
from pathlib import Path
from typing import Any, TypedDict

import msgspec

from autograde.course import Course
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.records import assignment


class Entry(TypedDict):
    kind: str
    title: str
    points: float
    variables: list[str]
    numbers_of: str
    practice: list
    variants: list


class Bank(TypedDict):
    title: str
    salt: str
    frozen: dict[str, dict[str, list]]
    exercises: dict[str, Entry]
    hints: dict


def path_of(course: Course, level: str) -> Path:
    return course.root / "bank" / f"{level}.json"


def load(course: Course, level: str) -> dict[str, Any]:
    """Empty for a plain nbgrader assignment, and for a level that is not released."""
    path = path_of(course, level)
    if is_lost(course, level):
        raise CourseError(
            f"{path} is gone. Restore it from your backup. If you have none, "
            f"`{command('release', level)}` tries to draw the same numbers again."
        )
    if not path.exists():
        return {}
    try:
        bank = json.loads(path.read_bytes())  # not msgspec: a key may hold NaN or infinity
        msgspec.convert(bank, Bank)
    except (ValueError, msgspec.ValidationError):
        raise CourseError(
            f"{path} is damaged. Restore it from your backup. If you have none, delete it, and "
            f"`{command('release', level)}` tries to draw the same numbers again."
        ) from None
    return bank


def is_lost(course: Course, level: str) -> bool:
    gone = course.has_lesson(level) and not path_of(course, level).exists()
    return gone and level in assignment.released(course)


def hidden_cases(bank: dict[str, Any]) -> dict[str, list]:
    """Each function's hidden inputs, without the results expected of them."""
    entries = bank.get("exercises", {}).items()
    return {
        name: e["variants"][0]["cases"]
        for name, e in entries
        if e["kind"] == "code" and e["variants"]
    }
