"""The variant bank of a level: the numbers that were released, each with its key."""

import json
from pathlib import Path
from typing import TypedDict

import msgspec

from autograde.course import Course
from autograde.model.advice import command
from autograde.model.bank import Bank
from autograde.model.errors import CourseError
from autograde.records import assignment
from dtlesson.variants import Entry, Kind


class Outline(TypedDict):
    """What is checked of a stored bank. Checking each variant would slow every command."""

    salt: str
    frozen: dict[str, dict]
    exercises: dict[str, dict]


def path_of(course: Course, level: str) -> Path:
    return course.root / "bank" / f"{level}.json"


def load(course: Course, level: str) -> Bank:
    if bank := find(course, level):
        return bank
    raise CourseError(f"{level} is not released. Run `{command('release', level)}` first.")


def entries(course: Course, level: str) -> dict[str, Entry]:
    """None at all for a plain nbgrader assignment."""
    bank = find(course, level)
    return bank["exercises"] if bank else {}


def find(course: Course, level: str) -> Bank | None:
    """None for a plain nbgrader assignment, and for a level that is not released."""
    path = path_of(course, level)
    if is_lost(course, level):
        raise CourseError(
            f"{path} is gone. Restore it from your backup. If you have none, "
            f"`{command('release', level)}` tries to draw the same numbers again."
        )
    if not path.exists():
        return None
    try:
        bank = json.loads(path.read_bytes())  # not msgspec: a key may hold NaN or infinity
        msgspec.convert(bank, Outline)
    except (ValueError, msgspec.ValidationError):
        raise CourseError(
            f"{path} is damaged. Restore it from your backup. If you have none, delete it, and "
            f"`{command('release', level)}` tries to draw the same numbers again."
        ) from None
    return bank


def is_lost(course: Course, level: str) -> bool:
    gone = course.has_lesson(level) and not path_of(course, level).exists()
    return gone and level in assignment.released(course)


def hidden_cases(bank: Bank) -> dict[str, list]:
    return cases_in(bank["exercises"])


def cases_in(entries: dict[str, Entry]) -> dict[str, list]:
    """Each function's hidden inputs, without the results expected of them."""
    return {
        name: e["variants"][0]["cases"]
        for name, e in entries.items()
        if e["kind"] == Kind.CODE and e["variants"]
    }
