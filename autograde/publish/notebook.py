"""A level's lesson and exercises as the cells of one notebook."""

import copy
import hashlib
from collections.abc import Callable, Iterator
from typing import Any

from autograde.exercises import Exercise
from autograde.exercises.exercise import Variant
from autograde.exercises.level import MARKER, Level
from autograde.intake.repair.template import ID_CELL, grade_id
from autograde.publish.flashcards import flippable
from dtlesson.ids import pick

Cell = dict[str, Any]
KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
PYTHON = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
START = """\
## Before you start

Type your student ID between the quotes below, then choose **Run ▸ Run All Cells**. Your ID picks
your own numbers for the graded exercises, so check it. To run one cell, press **Shift + Enter**."""
SET_UP = """\
import math

import numpy as np
import pandas as pd

import dtlib
from dtlesson.lesson import Lesson

lesson = Lesson("{name}.json", globals())"""
TEST = """\
lesson.check("{id}")
### BEGIN HIDDEN TESTS
from autograde.stock import mark

mark("{level}", "{id}", globals())
### END HIDDEN TESTS"""
FINISH = """\
## Before you hand in

Choose **Run ▸ Run All Cells** once more and read the list below. Then save this notebook, and hand
in just this one file."""


def blank_notebook(level: Level, bank: dict) -> dict[str, Any]:
    """With empty answers, and with the hidden tests still in."""
    import jupytext

    cells: list[Cell] = []
    for cell in jupytext.reads(level.lesson, fmt="md").cells:
        if cell.cell_type == "markdown":
            cells += _prose(level, bank, cell.source)
        elif "locked" in cell.metadata.get("tags", []):
            cells.append(_cell("code", cell.source, f"lesson-{_digest(cell.source)}"))
        else:
            cells.append(_cell(cell.cell_type, cell.source))
    taken: set[str] = set()
    for cell in cells:
        while cell["id"] in taken:  # two cells with the same text
            cell["id"] = _digest(cell["id"])
        taken.add(cell["id"])
    metadata = PYTHON | {"dtcourse": {"level": level.name}}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def answered(
    notebook: dict,
    level: Level,
    bank: dict,
    student: str,
    write: Callable[[Exercise, Variant], str] = lambda exercise, variant: exercise.solved(variant),
) -> dict[str, Any]:
    """The notebook as this student would hand it in: perfect, unless `write` says otherwise."""
    answers = {ID_CELL: f'STUDENT_ID = "{_quoted(student)}"'} | {
        name: write(exercise, variant_for(bank, name, student))
        for name, exercise in level.graded.items()
    }
    cells = [
        cell | {"source": answers.get(grade_id(cell), cell["source"])} for cell in notebook["cells"]
    ]
    return notebook | {"cells": cells}


def instructors_copy(blank: dict, level: Level, bank: dict) -> dict[str, Any]:
    """What goes under `source`: solved, each answer cell remembering its stub."""
    solved = copy.deepcopy(answered(blank, level, bank, "instructor"))
    for cell, empty in zip(solved["cells"], blank["cells"], strict=True):
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            cell["metadata"]["dtcourse"] = {"stub": empty["source"]}
    return solved


def variant_for(bank: dict, name: str, student: str) -> Variant:
    entry = bank["exercises"][name]
    return entry["variants"][pick(bank["salt"], entry, student)]


def _prose(level: Level, bank: dict, text: str) -> Iterator[Cell]:
    *pieces, rest = MARKER.split(text)
    for before, word, half in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        yield from _markdown(before)
        if word == "start":
            yield from _markdown(START)
            yield _cell("code", 'STUDENT_ID = ""', ID_CELL, solution=True)
            yield _cell("code", SET_UP.format(name=level.name), "set-up")
        elif word == "flashcards":
            yield from _markdown(flippable(level.folder.parent, level.name))
        elif word == "finish":
            yield from _markdown(FINISH)
            yield _cell("code", "lesson.summary()", "summary-question")
        else:
            exercise, entry = level.exercises[word], bank["exercises"][word]
            if half != "graded" and entry["practice"]:
                yield from _practice(exercise, entry)
            if half != "practice" and entry["variants"]:
                yield from _graded(level, exercise, entry)
    yield from _markdown(rest)


def _practice(exercise: Exercise, entry: dict) -> Iterator[Cell]:
    yield from _markdown(f"#### ✏️ Practice: {entry['title']}\n\n{entry['practice'][0]['prompt']}")
    last = len(entry["practice"]) - 1
    fresh = "other numbers" if exercise.practice_variants else "another question"
    lines = [
        f'"{exercise.id}",',
        *exercise.practice_fields(),
        *([f"variant=0,  # {f'1 to {last}' if last > 1 else 1}: {fresh}"] if last else []),
        "working=False,  # True: show the working",
    ]
    yield _cell("code", "lesson.practice(\n" + "".join(f"    {line}\n" for line in lines) + ")")


def _graded(level: Level, exercise: Exercise, entry: dict) -> Iterator[Cell]:
    name, points = exercise.id, exercise.points
    heading = f"#### 🎓 Graded: {entry['title']} ({points:g} point{'s' * (points != 1)})"
    [first, *others], question = entry["variants"], f"{name}-question"
    if others:
        yield from _markdown(heading)
        yield _cell("code", f'lesson.ask("{name}")  # run this to see your question', question)
    else:
        yield _cell("markdown", f"{heading}\n\n{first['prompt']}", question)
    if exercise.kind == "written":
        yield _cell("markdown", exercise.stub(), name, solution=True, points=points)
    else:
        yield _cell("code", exercise.stub(), name, solution=True)
        yield _cell("code", TEST.format(level=level.name, id=name), f"{name}-test", points=points)


def _markdown(text: str) -> Iterator[Cell]:
    if text.strip():
        yield _cell("markdown", text.strip()) | {"metadata": {"editable": False}}


def _cell(kind: str, text: str, name: str = "", solution: bool = False, points: float = 0) -> Cell:
    """A cell with a name is known to nbgrader, and is locked unless it takes an answer."""
    cell: Cell = {"cell_type": kind, "id": name or _digest(text), "metadata": {}, "source": text}
    if name:
        flags = {"grade": bool(points), "solution": solution, "locked": not solution, "task": False}
        worth = {"points": points} if points else {}
        cell["metadata"]["nbgrader"] = {"schema_version": 3, "grade_id": name, **flags, **worth}
    return cell | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def _quoted(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
