"""The numbers that exams and quizzes have taken, which no later draw may give again."""

from itertools import count
from pathlib import Path

import msgspec
from msgspec import Struct

from autograde import disk
from autograde.course import Course, write_whole
from autograde.records import stored
from dtlesson.variants import Numbers


class Reservation(Struct, frozen=True):
    numbers: dict[str, list[Numbers]] = {}  # by "LEVEL/EXERCISE" of the exercise that drew them
    asked: dict[str, int] = {}  # likewise, how many were wanted; a small pool gave fewer
    traces: list[str] = []  # by which the same question is known in another draw


def path_of(course: Course, name: str) -> Path:
    return course.root / "bank" / "reserved" / f"{name}.json"


def load(course: Course, name: str) -> Reservation:
    return stored.read(path_of(course, name), Reservation, Reservation())


def save(course: Course, name: str, reservation: Reservation) -> None:
    write_whole(path_of(course, name), msgspec.json.encode(reservation), mode=0o600)


def names(course: Course) -> list[str]:
    return sorted(path.stem for path in path_of(course, "any").parent.glob("[!.]*.json"))


def holders(course: Course) -> dict[str, str]:
    """For each trace, the name under which it is reserved."""
    return {trace: name for name in names(course) for trace in load(course, name).traces}


def retire(course: Course, name: str) -> None:
    """Free the name. Students may have seen its numbers, so they stay out of every draw."""
    path = path_of(course, name)
    others = (path_of(course, f"former-{number}-{name}") for number in count(1))
    if path.exists():
        disk.patiently(path.rename, next(other for other in others if not other.exists()))
