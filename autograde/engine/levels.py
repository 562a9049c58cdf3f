"""Marking one notebook of a level: the probe reports, and the exercises judge."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograde import STUDENT_PACKAGES
from autograde.build.level import Level
from autograde.engine.events import Events, outcomes_in
from autograde.engine.marker import Plan, noted, run_plans
from autograde.engine.plan import code_beside, plan_for, second_chances
from autograde.engine.worker import Worker
from autograde.exercises import Exercise, Function
from autograde.intake.handin import HandIn
from autograde.intake.identity import Directory, Identity
from autograde.intake.notebooks import Cell
from autograde.intake.template import ID_CELL
from autograde.model.marks import LONGEST_ANSWER, NO_ANSWER, Mark, Result
from autograde.model.names import Cause, Flag
from autograde.records.submissions import files_in
from dtlesson.ids import pick
from dtlesson.values import Other, unpack

LENT = "An earlier function of yours lost marks, so this one was tried with a correct {}."
REWRITTEN = "Other cells of yours change this function, so it was marked where it does best."


class LevelMarker:
    def __init__(
        self, level: Level, bank: dict, source: Path, directory: Directory | None = None
    ) -> None:
        self.directory = directory
        self.graded, self.salt, self.entries = level.graded, bank["salt"], bank["exercises"]
        self.files = files_in(source, ["*.ipynb", *STUDENT_PACKAGES, "START-HERE.md"])
        self.shown = {name: path for name, path in self.files.items() if name.startswith("files/")}

    def mark(self, worker: Worker, work: HandIn, result: Result) -> Result:
        [cells] = work.notebooks.values()
        plan, files = plan_for(cells, self._probe), work.companions | self.files
        [run] = run_plans(worker, [plan], files)
        result, seen = noted(result, work, [plan], [run]), dict(self._seen(plan, run))
        typed = seen[ID_CELL]["STUDENT_ID"]
        typed = str(typed)[:200] if isinstance(typed, str | int | float) else ""
        who = self.directory.identify(result.student, typed) if self.directory else Identity(typed)
        marks = {name: self._judge(name, who, seen.get(name), cells) for name in self.graded}
        if retry := self._plan_retry(plan, marks):
            for name, outcomes in self._seen(retry, *run_plans(worker, [retry], files)):
                second = self._judge(name, who, outcomes, cells)
                marks[name] = carried(marks[name], second, lenders(self.graded[name], marks))
        self._show(cells, marks)
        flags = result.flags | who.flags
        if used := [name for name, mark in marks.items() if mark.mistake == "ready-made"]:
            flags[Flag.READY_MADE] = f"A ready-made function was called in {', '.join(used)}."
        return replace(result, marks=marks, flags=flags, typed_id=typed, numbers_of=who.numbers_of)

    def _probe(self, name: str) -> dict[str, Any]:
        entry = self.entries[name]
        if entry["kind"] != "code":
            return {"read": entry["variables"]}
        banned = entry["variants"][0]["ready_made"]
        return {"call": entry["variables"][0], "cases": name, "ready_made": banned, "lend": {}}

    def _plan_retry(self, plan: Plan, marks: dict[str, Mark]) -> Plan:
        """The cells again, with each function that lost marks tried wherever it may fare better."""
        retry: Plan = [(what, step) for what, step in plan if isinstance(what, Cell)]
        for name in (name for name, step in plan if "call" in step):
            if marks[name].score != marks[name].max_score:
                lent = lenders(self.graded[name], marks)
                tried = marks[name].answer != self.graded[name].stub()
                [function] = self.graded[name].variables
                for place in second_chances(retry, name, function, tried and bool(lent)):
                    retry.insert(place, (name, self._probe(name) | {"lend": self._stand_ins(lent)}))
        return retry if any("call" in step for _, step in retry) else []

    def _stand_ins(self, lent: list[str]) -> dict[str, str]:
        functions = [e for e in self.graded.values() if isinstance(e, Function)]
        return {
            e.variables[0]: e.stand_in(self.entries[e.id]["variants"][0])
            for e in functions
            if e.variables[0] in lent
        }

    def _seen(self, plan: Plan, run: Events) -> Iterator[tuple[str, Any]]:
        for place, (name, step) in enumerate(plan):
            saw = run.saw.get(place)
            if "call" in step:
                yield name, outcomes_in(saw, len(self.entries[name]["variants"][0]["cases"]))
            elif "read" in step:
                yield name, {word: _value(saw, word) for word in step["read"]}

    def _judge(self, name: str, who: Identity, seen: Any, cells: list[Cell]) -> Mark:
        variants, own = self.entries[name]["variants"], [c for c in cells if c.name == name]
        place = pick(self.salt, self.entries[name], who.numbers_of)
        answer = "\n\n".join(cell.source.strip() for cell in own)
        mark = self.graded[name].judge(variants[place], answer if seen is None else seen)
        if mark.score is None:
            answer = "\n\n".join([answer, *code_beside(cells, own[0])])
        elif mark.score < mark.max_score and (problem := _problem(own)):
            message = f"{problem} {mark.message.removeprefix(NO_ANSWER)}".strip()
            mark = replace(mark, message=message)
        if who.held and len(variants) > 1:
            mark = mark.held(Cause.WHICH_PAPER)
        return replace(mark, answer=answer[:LONGEST_ANSWER], variant=place)

    def _show(self, cells: list[Cell], marks: dict[str, Mark]) -> None:
        """Give formgrader the question that was marked, and each test's score."""
        for cell in cells:
            name, _, part = cell.name.rpartition("-")
            if name in marks and part in ("question", "test"):
                prompt = self.entries[name]["variants"][marks[name].variant]["prompt"]
                asks = {"text/markdown": prompt}
                data = asks if part == "question" else {"text/plain": summary(marks[name])}
                cell.outputs = [{"output_type": "display_data", "data": data, "metadata": {}}]


def lenders(exercise: Exercise, marks: dict[str, Mark]) -> list[str]:
    """The student's earlier functions that this one may call and that have lost marks already."""
    earlier = exercise.after if isinstance(exercise, Function) else []
    lost = [e for e in earlier if e.id not in marks or marks[e.id].score != marks[e.id].max_score]
    return [exercise.variables[0] for exercise in lost]


def carried(first: Mark, second: Mark, lent: list[str]) -> Mark:
    """One error is charged once."""
    if (second.score or 0) <= (first.score or 0):
        return first
    why = LENT.format(" and ".join(lent)) if lent else REWRITTEN
    return replace(second, message=f"{why} {second.message}".strip())


def summary(mark: Mark) -> str:
    named = f" ({mark.mistake})" if mark.mistake else ""
    return f"{mark.score:g} of {mark.max_score:g}{named}. {mark.message}".strip()


def _problem(cells: list[Cell]) -> str:
    """The first error in an answer's own cell, which may be why it seems empty."""
    errors = [cell.slip for cell in cells if cell.slip] + [e for c in cells for e in c.errors]
    return f"Your cell has an error: {errors[0].rstrip('.')}." if errors else ""


def _value(saw: Any, name: str) -> Any:
    try:
        return unpack(saw[name]) if saw else None
    except Exception:  # forged by the student's code, in any shape at all
        return Other("something that is not plain data")
