"""Checking that each name in `ready_made` can be switched off, so that no ban lapses unseen."""

import pkgutil
import re
from importlib.util import find_spec

from autograde import STUDENT_PACKAGES
from autograde.exercises import Function
from autograde.exercises.function import functions_among
from autograde.exercises.level import Level, blaming
from autograde.model.errors import CourseError
from dtlesson.calls import loaded


def check_our_bans(level: Level) -> None:
    """The quick checks: names in our own packages, and names that are not dotted at all."""
    for exercise, dotted in _bans(level):
        if _library(dotted) in STUDENT_PACKAGES or not re.fullmatch(r"\w+(\.\w+)+", dotted):
            _check(exercise, dotted)


def check_bans(level: Level, checked: list[str]) -> tuple[list[str], list[str]]:
    """Check the names in other libraries. These are slow to import, so skip those `checked`.

    Returns the names that are now checked, and notes on those that could not be.
    """
    sound = set()
    notes = []
    for exercise, dotted in _bans(level):
        if dotted in checked or _library(dotted) in STUDENT_PACKAGES:
            sound.add(dotted)
        elif find_spec(_library(dotted)):
            _check(exercise, dotted)
            sound.add(dotted)
        else:
            notes.append(f"{exercise.id} bans {dotted}, but {_library(dotted)} is not installed.")
    return sorted(sound), notes


def _bans(level: Level) -> list[tuple[Function, str]]:
    functions = functions_among(level.graded.values())
    return [(exercise, dotted) for exercise in functions for dotted in exercise.ready_made]


def _check(exercise: Function, dotted: str) -> None:
    with blaming(f"{dotted} cannot be imported"):
        fault = _fault(dotted)
    # Another library may keep a function in different places from one version to the next.
    namesakes = [other for other in exercise.ready_made if _are_namesakes(dotted, other)]
    if fault and all(map(_fault, namesakes)):
        raise CourseError(
            f"{exercise.id} lists {dotted!r} in ready_made=, but {fault}, so the ban would not "
            "hold. Give the full dotted name of a function that is written in Python, or take it "
            "out. Nothing was released."
        )


def _are_namesakes(one: str, other: str) -> bool:
    """Whether these may be one function, in two versions of another library."""
    last_words = {dotted.rpartition(".")[2].lstrip("_") for dotted in (one, other)}
    same_library = _library(one) == _library(other)
    return same_library and len(last_words) == 1 and _library(one) not in STUDENT_PACKAGES


def _fault(dotted: str) -> str | None:
    try:
        pkgutil.resolve_name(dotted)
    except (ImportError, AttributeError, ValueError):
        return "there is no such function"
    return None if loaded(dotted) else "that is not a plain Python function"


def _library(dotted: str) -> str:
    return dotted.partition(".")[0]
