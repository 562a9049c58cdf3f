"""Trying a level before it is released, with the code that will grade it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograde.exercises.function import functions_among
from autograde.exercises.level import Level
from autograde.intake.repair.handin import HandIn
from autograde.intake.repair.notebooks import cells_of
from autograde.intake.repair.steps import repair
from autograde.intake.repair.template import Template, grade_id
from autograde.marking.level import LevelMarker
from autograde.model.bank import Bank
from autograde.model.cells import Part
from autograde.model.errors import CourseError
from autograde.model.limits import Limits
from autograde.model.marks import Result
from autograde.model.names import Status
from autograde.publish.notebook import answered
from autograde.records.bank import cases_in
from autograde.sandbox import backends, opening
from autograde.sandbox.interface import Sandbox, Setup
from autograde.sandbox.results import outputs_in
from dtlesson.variants import Entry

PYTHON_FENCE = re.compile(r"^```python.*?^```", re.MULTILINE | re.DOTALL)


@contextmanager
def sandbox_for(level: Level, functions: dict[str, Entry]) -> Iterator[Sandbox]:
    """It warms up on another core, so open it as soon as the functions' inputs are drawn."""
    code = "".join(PYTHON_FENCE.findall(level.lesson))
    setup = Setup(Limits(timeout=120), cases=cases_in(functions), foreseen=code)
    with opening.sandboxes(backends.UNCONFINED, setup) as [sandbox]:
        yield sandbox


def rehearse(
    sandbox: Sandbox, level: Level, bank: Bank, blank: dict, source: Path
) -> dict[str, list]:
    """The key must earn every mark, and the lesson must run. Returns its outputs by cell id."""
    marker = LevelMarker(level, bank, source)
    solved = cells_of(answered(blank, level, bank, "instructor"))
    key, _ = repair(solved, Template(level.name, blank, key=blank, recorded={}))
    result = marker.mark(sandbox, HandIn({level.name: key}), Result("instructor", Status.GRADED))
    _check_key(level, result)
    return _run_lesson(level, sandbox, blank, marker.files)


def _check_key(level: Level, result: Result) -> None:
    for name, mark in result.marks.items():
        if mark.score is not None and mark.score < mark.max_score:
            wrong_parts = [part for part in mark.parts if part["credit"] < 1]
            why = mark.failure or mark.message or wrong_parts
            raise CourseError(
                f"The key fails its own test: {name} earns {mark.score:g} of {mark.max_score:g}. "
                f"{why}\n{_advice(level, name)} Nothing was released."
            )


def _advice(level: Level, name: str) -> str:
    names = list(level.graded)
    above = names[: names.index(name)]
    for function in functions_among([level.graded[name]]):
        if misplaced := [earlier.id for earlier in function.after if earlier.id not in above]:
            return (
                f"{misplaced[0]} is not graded above it: place it there, or take it out of after=."
            )
    return f"Mend it under {level.folder.parent}."


def _run_lesson(level: Level, sandbox: Sandbox, blank: dict, files: dict) -> dict[str, list]:
    code = [cell for cell in blank["cells"] if cell["cell_type"] == "code"]
    cells = [cell for cell in code if not Part.TEST.exercise_in(grade_id(cell))]
    [run] = sandbox.run([[{"run": cell["source"]} for cell in cells]], files)
    outputs = {cell["id"]: outputs_in(run.saw.get(step)) for step, cell in enumerate(cells)}
    for cell in cells:
        for error in (item for item in outputs[cell["id"]] if item["output_type"] == "error"):
            raise CourseError(
                f"A cell of {level.folder / 'lesson.md'} fails with {error['traceback'][0]}\n"
                f"{cell['source']}\nMend it. Nothing was released."
            )
    return {name: list(filter(_outlives_its_kernel, items)) for name, items in outputs.items()}


def _outlives_its_kernel(output: dict) -> bool:
    return not any("widget-view" in mime_type for mime_type in output.get("data", {}))
