"""The hidden test, for when stock `nbgrader autograde` runs it: the same judging, unconfined."""

import contextlib
import io
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

import dtlib
from autograde.build.level import Level, load
from autograde.build.notebook import variant_for
from autograde.course import Course
from autograde.engine.levels import carried, lenders, summary
from autograde.exercises import Exercise
from autograde.intake.identity import Directory
from autograde.model.marks import Mark
from autograde.records import bank
from dtlesson.calls import call_each
from dtlesson.values import pack, unpack

_marks: dict[str, Mark] = {}


def mark(level: str, name: str, namespace: dict[str, Any]) -> float:
    """The score, which nbgrader takes as partial credit."""
    loaded, released, student = _context(level, str(namespace.get("STUDENT_ID") or ""))
    exercise, variant = loaded.graded[name], variant_for(released, name, student)

    def judge(lent: list[str]) -> Mark:
        return exercise.judge(variant, _observe(exercise, variant, namespace, lent))

    _marks[name] = judge([])
    if _marks[name].score != exercise.points and (lent := lenders(exercise, _marks)):
        _marks[name] = carried(_marks[name], judge(lent), lent)
    print(summary(_marks[name]))
    return float(_marks[name].score or 0)


def _observe(exercise: Exercise, variant: dict, namespace: dict, lent: list[str]) -> Any:
    """What the probe would report."""
    if exercise.kind != "code":
        return {name: unpack(pack(namespace.get(name))) for name in exercise.variables}
    inputs, reference = map(unpack, variant["cases"]), {f: getattr(dtlib, f) for f in lent}
    # To nbgrader, anything on standard error is a failed test.
    with contextlib.redirect_stderr(io.StringIO()), patch.dict(namespace, reference):
        return list(call_each(namespace, exercise.variables[0], inputs, variant["ready_made"]))


@cache
def _context(level: str, typed: str) -> tuple[Level, dict, str]:
    """nbgrader runs a notebook in autograded/STUDENT/LEVEL, or the instructor's in source/LEVEL."""
    here = Path.cwd()
    course = Course(next(folder for folder in here.parents if (folder / "course.toml").exists()))
    if here.parents[1] == course.folder("autograded"):
        typed = Directory(course).identify(here.parent.name, typed).numbers_of
    return load(course, level), bank.load(course, level), typed
