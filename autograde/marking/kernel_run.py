"""Marking inside stock nbgrader's kernel: the same judge as `grade` has, unconfined."""

import contextlib
import io
from pathlib import Path
from typing import Any
from unittest.mock import patch

from autograde.course import Course
from autograde.exercises.level import load
from autograde.intake.repair import notebooks
from autograde.intake.repair.notebooks import Cell
from autograde.intake.repair.steps import repair
from autograde.intake.repair.template import templates
from autograde.marking.computed import typed_values
from autograde.marking.identity import Directory
from autograde.marking.judge import Judge, Sightings, better_of, summary
from autograde.model.cells import ID_CELL
from autograde.model.marks import Mark
from autograde.records import bank, migrations
from dtlesson.calls import call_each, stand_ins
from dtlesson.ids import ID_VARIABLE
from dtlesson.values import pack, unpack
from dtlesson.variants import Kind


class KernelRun:
    """One notebook, seen a test at a time. Answers that have not run yet count as typed."""

    def __init__(self, judge: Judge, student: str, cells: list[Cell]) -> None:
        self.judge = judge
        self.student = student
        self.marks: dict[str, Mark] = {}
        self.seen = Sightings(cells)
        self.seen.answers = {name: typed_values(self.seen.cells_of(name)) for name in judge.drawn}
        self.seen.typed = [typed_values(self.seen.cells_of(ID_CELL)).get(ID_VARIABLE)]

    def score(self, name: str, namespace: dict[str, Any]) -> float:
        """Its reason is printed, for formgrader and stock's feedback."""
        mark = self._mark(name, namespace)
        print(summary(mark))
        return float(mark.score or 0)

    def _mark(self, name: str, namespace: dict[str, Any]) -> Mark:
        self.seen.typed[:-1] = [namespace.get(ID_VARIABLE)]
        self.seen.ids[name] = namespace.get(ID_VARIABLE)
        self.seen.answers[name] = self._observe(name, namespace, {})
        paper = self.judge.paper(self.student, self.seen)
        mark = self.judge.mark(name, paper, self.seen.answers[name])
        if not mark.is_full and (lent := self.judge.stand_ins(name, self.marks)):
            second = self.judge.mark(name, paper, self._observe(name, namespace, lent))
            mark = better_of(mark, second, lent)
        self.marks[name] = mark
        return mark

    def _observe(self, name: str, namespace: dict[str, Any], lent: dict[str, str]) -> Any:
        """What the probe would report."""
        entry = self.judge.entries[name]
        if entry["kind"] != Kind.CODE:
            return {word: unpack(pack(namespace.get(word))) for word in entry["variables"]}
        [variant] = entry["variants"]
        inputs = map(unpack, variant["cases"])
        # To nbgrader, anything on standard error is a failed test.
        with contextlib.redirect_stderr(io.StringIO()), patch.dict(namespace, stand_ins(lent)):
            return list(call_each(namespace, entry["variables"][0], inputs, variant["ready_made"]))


def run_here(level: str) -> KernelRun:
    """nbgrader runs a notebook in autograded/STUDENT/LEVEL, or the instructor's in source/LEVEL."""
    here = Path.cwd()
    course = Course(next(folder for folder in here.parents if (folder / "course.toml").exists()))
    migrations.migrate(course)
    student = here.parent.name
    if here.parents[1] == course.folder("autograded"):
        here = course.folder("submitted", student, level)  # its saved outputs are still there
    [template] = templates(course, level)
    cells, _ = repair(notebooks.cells_of(notebooks.read(here / f"{level}.ipynb")), template)
    judge = Judge(load(course, level), bank.load(course, level), Directory.of(course, level))
    return KernelRun(judge, student, cells)
