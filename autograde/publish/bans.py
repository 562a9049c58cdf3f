"""Checking that each name in `ready_made` can be switched off, so that no ban lapses unseen."""

import json
import pkgutil
import re
import subprocess
import sys
from collections.abc import Sequence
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


def found_sound_elsewhere(level: Level, checked: list[str]) -> list[str]:
    """Have another process import the slow libraries. What it doubts is left to `check_bans`."""
    unchecked = {dotted for _, dotted in _bans(level) if dotted not in checked}
    if all(_library(dotted) in sys.modules for dotted in unchecked):
        return []
    lists = [list(exercise.ready_made) for exercise in functions_among(level.graded.values())]
    command = [sys.executable, "-P", "-m", __name__, json.dumps(lists)]
    said = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).stdout
    return [dotted for dotted in unchecked if dotted.encode() in said.splitlines()]


def _print_sound(lists: list[list[str]]) -> None:
    lapsing = {dotted for names in lists for dotted in names if _lapse(dotted, names)}
    print("", *set().union(*lists) - lapsing, sep="\n")


def _bans(level: Level) -> list[tuple[Function, str]]:
    functions = functions_among(level.graded.values())
    return [(exercise, dotted) for exercise in functions for dotted in exercise.ready_made]


def _check(exercise: Function, dotted: str) -> None:
    with blaming(f"{dotted} cannot be imported"):
        fault = _lapse(dotted, exercise.ready_made)
    if fault:
        raise CourseError(
            f"{exercise.id} lists {dotted!r} in ready_made=, but {fault}, so the ban would not "
            "hold. Give the full dotted name of a function that is written in Python, or take it "
            "out. Nothing was released."
        )


def _lapse(dotted: str, ready_made: Sequence[str]) -> str | None:
    """Why this ban would not hold, if it would not."""
    fault = _fault(dotted)
    # Another library may keep a function in different places from one version to the next.
    namesakes = [other for other in ready_made if _are_namesakes(dotted, other)]
    return fault if fault and all(map(_fault, namesakes)) else None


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


if __name__ == "__main__":
    _print_sound(json.loads(sys.argv[1]))
