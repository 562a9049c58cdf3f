"""Which answers went to which marker. A page knows an answer only by a token; this knows whose."""

import hashlib
import re
import secrets
from pathlib import Path

from msgspec import Struct

from autograde.course import Course
from autograde.model import windows
from autograde.model.marks import Mark
from autograde.model.rubric import Opinion
from autograde.records import stored

FILE = "pages.json"


class Pile(Struct, frozen=True):
    """What one page holds."""

    marker: str
    section: str
    tokens: list[str]


class Handout(Struct):
    """A token stays known after its page is replaced, since a marker may still have that page."""

    salt: str
    piles: list[Pile] = []
    shared: list[str] = []  # the tokens that went to every marker
    # By student, then by token: the exercise, and what a mark on that answer is about.
    students: dict[str, dict[str, tuple[str, str]]] = {}


class Answer(Struct, frozen=True):
    """An answer to be marked once, for all who gave it."""

    token: str
    exercise: str
    students: list[str]
    found: Mark  # by `grade`, for the first of them
    rests_on: int | None  # the variant of the exercise whose numbers it speaks of
    opinions: list[Opinion]  # that were read
    is_marked: bool  # for all of them
    earlier: Mark | None  # what a person gave an identical answer, or the one that this replaced
    read: dict[str, str]  # by marker: when the last row was changed that was read and is no use


def folder(course: Course, level: str) -> Path:
    return course.root / "marking" / level


def page_name(pile: Pile) -> str:
    is_said = not pile.section or pile.marker.endswith(f" of {pile.section}")
    words = re.findall(r"\w+", pile.marker if is_said else f"{pile.marker} of {pile.section}")
    return windows.storable("-".join(words).lower()[:100] + ".html")


def remove_pages(course: Course, level: str, old: list[Pile], but: list[Pile]) -> list[str]:
    names = set(map(page_name, old)) - set(map(page_name, but))
    paths = [path for name in sorted(names) if (path := folder(course, level) / name).exists()]
    for path in paths:
        path.unlink()
    return [path.name for path in paths]


def load(course: Course, level: str) -> Handout:
    return stored.read(folder(course, level) / FILE, Handout, Handout(_salt(course, level)))


def _salt(course: Course, level: str) -> str:
    """From the course's secret, if it has one, so that lost pages are made again as they were."""
    if not (course.root / "secret.txt").exists():
        return secrets.token_hex(16)
    return hashlib.sha256(ascii(["pages", course.secret, level]).encode()).hexdigest()[:32]


def save(course: Course, level: str, handout: Handout) -> None:
    stored.write(folder(course, level) / FILE, handout)
