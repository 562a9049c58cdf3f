"""Marking a plain nbgrader assignment: its own tests run, and nbgrader's rules score them."""

from dataclasses import replace

from nbformat import from_dict
from nbgrader.utils import determine_grade

from autograde.course import Course
from autograde.engine.marker import Plan, noted, run_plans
from autograde.engine.worker import Worker
from autograde.intake.handin import HandIn
from autograde.intake.notebooks import Cell
from autograde.intake.template import Slot
from autograde.model.marks import LONGEST_ANSWER, NO_ANSWER, Mark, Result, unmarked
from autograde.model.names import Cause, Flag
from autograde.records import assignment
from autograde.records.submissions import source_files

NUMPY_RESULT = "The test {} ends in a numpy value, which nbgrader takes as full marks. Use float()."


class AssignmentMarker:
    def __init__(self, course: Course, level: str) -> None:
        items = assignment.items(course, level)
        self.names = {(item.notebook, item.cell): name for name, item in items.items()}
        self.shown = source_files(course, level)

    def mark(self, worker: Worker, work: HandIn, result: Result) -> Result:
        plans = list(map(_plan, work.notebooks.values()))
        result = noted(result, work, plans, run_plans(worker, plans, work.companions | self.shown))
        marks, answer, odd = {}, Cell("code", ""), []
        for notebook, cells in work.notebooks.items():
            for cell in cells:
                answer = cell if cell.role == "answer" else answer
                if cell.slot and (name := self.names.get((notebook, cell.slot.name))):
                    marks[name] = _with_answer(_score(cell, cell.slot), answer, cell.role)
                    odd += [name] * (cell.role == "test" and _ends_in_numpy(cell))
        flags = {Flag.NUMPY_RESULT: NUMPY_RESULT.format(", ".join(odd))} if odd else {}
        return replace(result, marks=marks, flags=result.flags | flags)


def _plan(cells: list[Cell]) -> Plan:
    """A tracked cell's tags are the course's, so a student cannot tag a test away."""
    tags = [
        (c.slot.cell["metadata"] if c.name and c.slot else c.metadata).get("tags") for c in cells
    ]
    run = [c for c, tag in zip(cells, tags, strict=True) if "skip-execution" not in str(tag)]
    return [
        (c, {"run": c.source, "ours": c.untouched or c.role == "test"})
        for c in run
        if c.kind == "code"
    ]


def _score(cell: Cell, slot: Slot) -> Mark:
    points = float(slot.points or 0)
    if cell.role != "test":
        blank = cell.role == "answer" and cell.untouched
        return Mark(0.0, points, message=NO_ANSWER) if blank else unmarked(points)
    errors = [item for item in cell.outputs if item["output_type"] == "error"]
    # The message of a hidden assertion is part of the hidden test.
    hush = slot.source.strip() != slot.released.strip()
    said = [e["ename"] if hush and e["ename"] != "Stopped" else e["traceback"][0] for e in errors]
    try:
        score, _ = determine_grade(from_dict(slot.cell | {"outputs": cell.outputs}))
    except (ValueError, KeyError):
        why = "The test gave more than its points, or an empty result."
        return unmarked(points, Cause.BAD_TEST, why)
    said.append(f"The test gave {score:g}." if score < points else "")
    return Mark(float(score), points, message=said[0])


def _ends_in_numpy(cell: Cell) -> bool:
    results = [item["data"] for item in cell.outputs if item["output_type"] == "execute_result"]
    return any(str(data.get("text/plain")).startswith("np.") for data in results)


def _with_answer(mark: Mark, answer: Cell, role: str) -> Mark:
    """A task has no answer cell. A plot is kept where a person marks it."""
    drawn = [item.get("data", {}).get("image/png") for item in answer.outputs if role == "answer"]
    text = answer.source[:LONGEST_ANSWER] if role != "locked" else ""
    return replace(mark, answer=text, pictures=list(filter(None, drawn))[:3])
