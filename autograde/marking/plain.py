"""Marking a plain nbgrader assignment: its own tests run, and nbgrader's rules score them."""

import json
import re
from dataclasses import replace

from nbformat import from_dict
from nbgrader.utils import determine_grade

from autograde.course import Course
from autograde.intake.repair.handin import HandIn
from autograde.intake.repair.notebooks import Cell, as_notebook
from autograde.intake.repair.template import Slot, templates
from autograde.marking.runs import Plan, noted, run_plans
from autograde.model.marks import LONGEST_ANSWER, NO_ANSWER, Mark, Result, unmarked
from autograde.model.names import Cause
from autograde.records import assignment
from autograde.records.links import source_links
from autograde.records.submissions import source_files
from autograde.sandbox.worker import Worker

WRITES_FILE = re.compile(r"\s*%%(?:write)?file +(?:-\S+ +)?(\S+)")


class AssignmentMarker:
    def __init__(self, course: Course, level: str) -> None:
        items = assignment.items(course, level)
        self.level = level
        self.names = {(item.notebook, item.cell): name for name, item in items.items()}
        self.templates = {template.name: template for template in templates(course, level)}
        self.shown = source_files(course, level) | source_links(course, level)

    def mark(self, worker: Worker, work: HandIn, result: Result) -> Result:
        plans = [
            [("the set-up", self._kernel(work, name)), *_plan(cells)]
            for name, cells in work.notebooks.items()
        ]
        within = f"autograded/{result.student}/{self.level}"  # some tests read the ID from it
        runs = run_plans(worker, plans, work.companions | self.shown, within)
        result = noted(result, work, plans, runs)
        marks = {}
        answer = Cell("code", "")
        for notebook, cells in work.notebooks.items():
            for cell in cells:
                answer = cell if cell.role == "answer" else answer
                if cell.slot and (name := self.names.get((notebook, cell.slot.name))):
                    marks[name] = _with_answer(_score(cell, cell.slot), answer, cell.role)
        return replace(result, marks=marks)

    def _kernel(self, work: HandIn, running: str) -> dict:
        """The step that lays out the student's notebooks, for cells that open or `%run` them.

        As under nbgrader, the hidden tests of a notebook are there only once its turn has come.
        """
        files = {}
        is_later = False
        for name, cells in work.notebooks.items():
            shown = list(map(_without_hidden_tests, cells)) if is_later else cells
            files[f"{name}.ipynb"] = json.dumps(as_notebook(shown, self.templates[name]))
            is_later = is_later or name == running
        own = [name for name in work.companions if name not in self.shown]
        return {"kernel": files, "students_files": own + _written_by_student(work)}


def _without_hidden_tests(cell: Cell) -> Cell:
    is_locked = cell.role in ("test", "locked")
    return replace(cell, source=cell.slot.released) if cell.slot and is_locked else cell


def _written_by_student(work: HandIn) -> list[str]:
    answers = [c for cells in work.notebooks.values() for c in cells if c.role == "answer"]
    return [found[1] for cell in answers if (found := WRITES_FILE.match(cell.source))]


def _plan(cells: list[Cell]) -> Plan:
    return [(cell, _step(cell)) for cell in cells if cell.kind == "code" and not _is_skipped(cell)]


def _is_skipped(cell: Cell) -> bool:
    """A tracked cell's tags are the course's, so a student cannot tag a test away."""
    metadata = cell.slot.cell["metadata"] if cell.name and cell.slot else cell.metadata
    return "skip-execution" in str(metadata.get("tags"))


def _step(cell: Cell) -> dict:
    if cell.untouched or cell.role in ("test", "locked"):
        return {"run": cell.source, "ours": True}
    return {"run": cell.source, "given": cell.slot.released if cell.slot else ""}


def _score(cell: Cell, slot: Slot) -> Mark:
    points = float(slot.points or 0)
    if cell.role != "test":
        blank = cell.role == "answer" and cell.untouched
        return Mark(0.0, points, message=NO_ANSWER) if blank else unmarked(points)
    try:
        score, _ = determine_grade(from_dict(slot.cell | {"outputs": cell.outputs}))
    except (ValueError, KeyError):
        why = "The test gave more than its points, or an empty result."
        return unmarked(points, Cause.BAD_TEST, why)
    return Mark(float(score), points, message=_why(cell, slot, score) if score < points else "")


def _why(test: Cell, slot: Slot, score: float) -> str:
    # The message of a hidden assertion is part of the hidden test.
    is_hidden = slot.source.strip() != slot.released.strip()
    for output in test.outputs:
        if output["output_type"] == "error":
            hush = is_hidden and output["ename"] != "Stopped"
            return output["ename"] if hush else output["traceback"][0]
    if not score and any(output.get("name") == "stderr" for output in test.outputs):
        return "The test reported a failure on standard error."
    return f"The test gave {score:g}."


def _with_answer(mark: Mark, answer: Cell, role: str) -> Mark:
    """A task has no answer cell. A plot is kept where a person marks it."""
    drawn = [item.get("data", {}).get("image/png") for item in answer.outputs if role == "answer"]
    text = answer.source[:LONGEST_ANSWER] if role != "locked" else ""
    return replace(mark, answer=text, pictures=list(filter(None, drawn))[:3])
