"""The IDs that the instructor has accepted or rejected."""

from pathlib import Path

from msgspec import Struct

from autograde.course import Course
from autograde.records import stored


class IdDecision(Struct, frozen=True):
    student: str
    id: str  # as `plain_id` spells it
    accepted: bool
    level: str  # on which it was decided


def path(course: Course) -> Path:
    return course.root / "id-decisions.json"


def load(course: Course) -> list[IdDecision]:
    """The oldest comes first."""
    return stored.read(path(course), list[IdDecision], [])


def save(course: Course, decisions: list[IdDecision]) -> None:
    stored.write(path(course), decisions)
