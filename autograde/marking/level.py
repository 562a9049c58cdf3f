"""Marking one notebook of a level: the probe reports what it sees, and the judge marks that."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from autograde import STUDENT_PACKAGES
from autograde.exercises.function import functions_among
from autograde.exercises.level import Level
from autograde.intake.repair.handin import HandIn
from autograde.intake.repair.notebooks import Cell
from autograde.intake.repair.pictures import shortened
from autograde.marking import computed
from autograde.marking.identity import Directory
from autograde.marking.judge import Judge, Sightings, better_of, summary
from autograde.marking.lines import located
from autograde.marking.other_version import BY_POSITION, OtherVersion
from autograde.marking.paper import Paper
from autograde.marking.plan import READ_ID, code_beside, plan_for, second_chances
from autograde.marking.runs import Plan, PlannedStep, noted, run_plans
from autograde.marking.unread import held_if_unread
from autograde.model.bank import Bank
from autograde.model.cells import Part
from autograde.model.marks import NO_ANSWER, Mark, Result
from autograde.model.names import Cause, Flag
from autograde.records.submissions import files_in
from autograde.sandbox.interface import Sandbox
from autograde.sandbox.results import Report, outcomes_in
from autograde.sandbox.steps import CallStep, ReadStep, Step
from dtlesson.function_check import passes
from dtlesson.ids import ID_VARIABLE
from dtlesson.outcomes import STOPPED
from dtlesson.unwritten import why_unwritten
from dtlesson.values import Other, unpack
from dtlesson.variants import Kind

Run = Callable[[Plan], Report]
NOT_BY_A_LIBRARY = (STOPPED, "NameError", "NotImplementedError")


class LevelMarker:
    def __init__(
        self, level: Level, bank: Bank, source: Path, directory: Directory | None = None
    ) -> None:
        self.level = level
        self.entries = bank["exercises"]
        self.judge = Judge(level, bank, directory or Directory(level.name, [], []))
        self.files = files_in(source, ["*.ipynb", *STUDENT_PACKAGES, "START-HERE.md"])
        self.shown = {name: path for name, path in self.files.items() if name.startswith("files/")}

    def mark(self, sandbox: Sandbox, hand_in: HandIn, result: Result) -> Result:
        def run(plan: Plan) -> Report:
            return run_plans(sandbox, [plan], hand_in.companions | self.files)[0]

        [cells] = hand_in.notebooks.values()
        plan = plan_for(cells, self._probe)
        report = run(plan)
        result = noted(result, hand_in, [plan], [report])
        seen = self._sightings(cells, plan, report)
        paper = self.judge.paper(result.student, seen)
        marks = {n: self._mark(n, paper, seen) for n in self.level.graded}
        failed = [p.about for p in plan if p.is_call and not marks[p.about].is_full]
        again = {name: self._tried_again(run, plan, paper, marks, name) for name in failed}
        for name, mark in again.items():
            marks[name] = self._shrunk(run, plan, seen, mark, name) if mark is marks[name] else mark
        other_version = OtherVersion(cells, result.libraries)
        for name in failed:
            if why := self._why_other_version(run, plan, seen, other_version, marks[name], name):
                marks[name] = marks[name].held(Cause.OTHER_VERSION, why)
        for name in self._computed(run, plan, paper, seen):
            marks[name] = marks[name].held(Cause.COMPUTED, computed.COMPUTED)
        for name in self.judge.drawn:
            marks[name] = held_if_unread(name, marks[name], self.judge, paper, seen)
        self._show(seen, marks)
        return replace(
            result,
            marks=marks,
            flags=result.flags | paper.flags | _flags(marks),
            typed_id=seen.typed_id,
            numbers_of=paper.main,
            marked_with=self.judge.directory.grouping.partners(result.student),
            seen_ids=sorted({n for ids in seen.claims(self.judge.drawn).values() for n in ids}),
            decidable_ids=paper.decidable,
        )

    def _probe(self, name: str, lend: dict[str, str] | None = None) -> Step:
        entry = self.entries[name]
        if entry["kind"] != Kind.CODE:
            return ReadStep(read=entry["variables"])
        banned = entry["variants"][0]["ready_made"]
        return CallStep(call=entry["variables"][0], cases=name, ready_made=banned, lend=lend or {})

    def _sightings(self, cells: list[Cell], plan: Plan, report: Report) -> Sightings:
        seen = Sightings(cells)
        for place, planned in enumerate(plan):
            if planned.step.get("read") == READ_ID["read"]:
                typed = _value(report.saw.get(place), ID_VARIABLE)
                if planned.about in self.entries:
                    seen.ids[planned.about] = typed
                else:
                    seen.typed.insert(0, typed)
        seen.answers.update(self._answers(plan, report))
        return seen

    def _answers(self, plan: Plan, report: Report) -> Iterator[tuple[str, Any]]:
        for place, planned in enumerate(plan):
            name = planned.about
            step = planned.step
            saw = report.saw.get(place)
            if "call" in step:
                cases = step.get("inputs", self.entries[name]["variants"][0]["cases"])
                cells = [planned.cell for planned in plan if planned.cell]
                yield name, located(outcomes_in(saw, len(cases)), cells, name)
            elif "read" in step and step["read"] != READ_ID["read"]:
                yield name, {word: _value(saw, word) for word in step["read"]}

    def _mark(self, name: str, paper: Paper, seen: Sightings) -> Mark:
        own = seen.cells_of(name)
        shown = seen.answers.get(name)
        if isinstance(shown, list):
            own[0].call_errors += [f"{o['error']}: {o['message']}" for o in shown if "error" in o]
        answer = "\n\n".join(cell.source.strip() for cell in own)
        if shown is None:
            mark = self.judge.mark(name, paper, answer)
        else:
            mark = self.judge.mark_seen(name, paper, seen)
        if mark.score is None:
            answer = "\n\n".join([answer, *code_beside(seen.cells, own[0])])
        elif not mark.is_full and (problem := _problem(own)):
            message = f"{problem} {mark.message.removeprefix(NO_ANSWER)}".strip()
            mark = replace(mark, message=message)
        elif mark.message == NO_ANSWER and isinstance(shown, list):
            why = why_unwritten(self.entries[name]["variables"][0], answer)
            mark = replace(mark, message=why.replace("`", "") or NO_ANSWER)
        if any(cell.slip for cell in own):  # as the student wrote it, not as it was mended
            answer = "\n\n".join((cell.typed or cell.source).strip() for cell in own)
        return replace(mark, answer=shortened(answer))

    def _tried_again(
        self, run: Run, plan: Plan, paper: Paper, marks: dict[str, Mark], name: str
    ) -> Mark:
        """A function that lost marks, tried wherever it may fare better.

        It has a run of its own, so that what it is lent cannot help the student's own version.
        """
        retry = [planned for planned in plan if planned.cell]
        cells = [planned.cell for planned in plan if planned.cell]
        exercise = self.level.graded[name]
        lent = self.judge.stand_ins(name, marks)
        may_borrow = bool(lent) and marks[name].answer != exercise.stub()
        places = second_chances(retry, name, exercise.variables[0], may_borrow)
        for place in places:
            retry.insert(place, PlannedStep(self._probe(name, lent), about=name))
        best = marks[name]
        for _, outcomes in self._answers(retry, run(retry)) if places else ():
            best = better_of(
                best, self._mark(name, paper, Sightings(cells, {name: outcomes})), lent
            )
        return best

    def _shrunk(self, run: Run, plan: Plan, seen: Sightings, mark: Mark, name: str) -> Mark:
        """The function is tried on smaller inputs, in the place where it was marked."""
        call = partial(self._called, run, plan, name)
        [function] = functions_among([self.level.graded[name]])
        variant = self.entries[name]["variants"][0]
        return function.on_fewer_rows(mark, variant, seen.answers[name], call)

    def _called(self, run: Run, plan: Plan, name: str, inputs: list) -> list:
        place = next(n for n, step in enumerate(plan) if step.is_call and step.about == name)
        above = [planned for planned in plan[:place] if planned.cell]
        step = cast(CallStep, self._probe(name) | {"inputs": inputs})
        trial = [*above, PlannedStep(step, about=name)]
        return dict(self._answers(trial, run(trial)))[name]

    def _why_other_version(
        self,
        run: Run,
        plan: Plan,
        seen: Sightings,
        other_version: OtherVersion,
        mark: Mark,
        name: str,
    ) -> str:
        """Why the function may do better with the student's pandas or numpy. Else empty."""
        if mark.is_full or mark.pending or mark.mistake == Flag.READY_MADE:
            return ""
        variant = self.entries[name]["variants"][0]
        outcomes = seen.answers[name]
        if any(outcome.get("by_position") for outcome in outcomes):
            at_best = [
                {"value": right} if outcome.get("by_position") else outcome
                for outcome, right in zip(outcomes, variant["expected"], strict=False)
            ]
            best = self.level.graded[name].judge(variant, at_best)
            if (best.score or 0) > (mark.score or 0) and (why := other_version.about(BY_POSITION)):
                return why
        if any(outcome.get("error") in NOT_BY_A_LIBRARY for outcome in outcomes):
            return ""
        if not (why := other_version.may_pass_elsewhere(name, mark.answer)):
            return ""
        examples = variant["examples"]
        here = self._called(run, plan, name, [example["arguments"] for example in examples])
        return "" if all(map(passes, examples, here)) else why

    def _computed(self, run: Run, plan: Plan, paper: Paper, seen: Sightings) -> list[str]:
        if not (suspects := computed.suspects(self.judge, seen)):
            return []
        data_file = f"{self.level.name}.json"
        other = computed.on_other_numbers(plan, self.judge, paper, suspects, data_file)
        answers = dict(self._answers(other, run(other)))
        return [name for name in suspects if repr(answers[name]) != repr(seen.answers[name])]

    def _show(self, seen: Sightings, marks: dict[str, Mark]) -> None:
        """Give formgrader the question that was marked, and each test's score."""
        for name, mark in marks.items():
            for cell in seen.cells_of(Part.QUESTION.of(name)):
                variant = self.entries[name]["variants"][mark.variant or 0]
                cell.outputs = [_display("text/markdown", variant["prompt"])]
            for cell in seen.cells_of(Part.TEST.of(name)):
                cell.outputs = [_display("text/plain", summary(mark))]


def _display(mime_type: str, text: str) -> dict[str, Any]:
    return {"output_type": "display_data", "data": {mime_type: text}, "metadata": {}}


def _flags(marks: dict[str, Mark]) -> dict[Flag, str]:
    flags = {}
    if used := [name for name, mark in marks.items() if mark.mistake == Flag.READY_MADE]:
        flags[Flag.READY_MADE] = f"A ready-made function was called in {', '.join(used)}."
    if held := [name for name, mark in marks.items() if mark.cause == Cause.COMPUTED]:
        flags[Flag.COMPUTED] = f"The notebook computes its answer to {', '.join(held)}."
    return flags


def _problem(cells: list[Cell]) -> str:
    """The first error in an answer's own cell, which may be why it seems empty."""
    errors = [cell.slip for cell in cells if cell.slip] + [e for c in cells for e in c.errors]
    return f"Your cell has an error: {errors[0].rstrip('.')}." if errors else ""


def _value(saw: Any, name: str) -> Any:
    try:
        return unpack(saw[name]) if saw else None
    except Exception:  # forged by the student's code, in any shape at all
        return Other("something that is not plain data")
