"""Running a plan in the sandbox, for a level and for a plain assignment alike."""

from dataclasses import dataclass, replace
from typing import Any

from autograde.intake.repair.handin import HandIn
from autograde.intake.repair.notebooks import Cell
from autograde.model.marks import Result
from autograde.model.names import Flag
from autograde.sandbox.interface import Files, Sandbox
from autograde.sandbox.results import Output, Report, outputs_in
from autograde.sandbox.steps import Step, cuts_of, source_of
from dtlesson.outcomes import STOPPED, UNFINISHED

MOST_STOPS = 5  # that a flag lists
LONGEST_REFUSAL = 200
REUSED = "The name {} was reused for a value, and lent its old meaning."


@dataclass(frozen=True)
class PlannedStep:
    """A step, with the cell that it runs or else the name of what it is about."""

    step: Step
    cell: Cell | None = None
    about: str = ""  # such as the exercise whose answer it reads

    @property
    def source(self) -> str:
        return source_of(self.step)

    @property
    def is_call(self) -> bool:
        return "call" in self.step

    @property
    def stops(self) -> list[str]:
        """Why it was stopped, at each place where it was."""
        return list(cuts_of(self.step).values())

    @property
    def label(self) -> str:
        if self.cell:
            return self.cell.name or "an extra cell"
        return self.about


Plan = list[PlannedStep]


def run_plans(sandbox: Sandbox, plans: list[Plan], files: Files, within: str = "") -> list[Report]:
    """A report on each plan, in which nothing that feedback quotes can hold a hidden input."""
    reports = _run(sandbox, plans, files, within)
    for index, plan in enumerate(plans):
        if any(planned.is_call for planned in plan):
            _replace_forged_stops(plan, reports[index])
            reports[index] = _without_hidden_inputs(sandbox, plan, reports[index], files)
    return reports


def _run(sandbox: Sandbox, plans: list[Plan], files: Files, within: str = "") -> list[Report]:
    """Each step keeps its cuts, so that a later plan made from it does not wait there again."""
    jobs = [[planned.step for planned in plan] for plan in plans]
    reports = sandbox.run(jobs, files, within)
    for job, report in zip(jobs, reports, strict=True):
        for index, cuts in report.cuts.items():
            job[index]["cuts"] = cuts
    return reports


def _replace_forged_stops(plan: Plan, report: Report) -> None:
    """Feedback says why a function was stopped, so the reason must be one of ours."""
    ours = [reason for planned in plan for reason in planned.stops]
    for index, planned in enumerate(plan):
        saw = report.saw.get(index)
        if not (planned.is_call and isinstance(saw, list)):
            continue
        for outcome in saw:
            match outcome:
                case {"error": error, "message": reason} if error == STOPPED and reason not in ours:
                    outcome["message"] = UNFINISHED


def _without_hidden_inputs(sandbox: Sandbox, plan: Plan, report: Report, files: Files) -> Report:
    """If a cell said anything that could quote a hidden input, use a run that holds none.

    Cells share a process with those inputs, and could pass them on to the feedback.
    """
    source = "\n".join(planned.source for planned in plan)
    report = replace(report, restored=[name for name in report.restored if name in source])
    others = [index for index in range(report.finished) if not plan[index].is_call]
    if not any(_may_quote(plan[index], report.saw.get(index), source) for index in others):
        return report
    [clean] = _run(sandbox, [[plan[index] for index in others]], files)
    clean_saw = {index: clean.saw.get(place) for place, index in enumerate(others)}
    return replace(report, saw=report.saw | clean_saw)


def _may_quote(planned: PlannedStep, saw: Any, source: str) -> bool:
    if "read" in planned.step:
        values = saw.values() if isinstance(saw, dict) else []
        return not all(_is_plain(value, source) for value in values)
    if not saw:
        return False
    outputs = outputs_in(saw)
    if planned.cell and planned.cell.untouched:  # the lesson's own printing needs no second run
        outputs = [output for output in outputs if output["output_type"] == "error"]
    return not all(_is_our_stop(output, planned) for output in outputs)


def _is_our_stop(output: Output, planned: PlannedStep) -> bool:
    return output.get("ename") == STOPPED and output["evalue"] in planned.stops


def _is_plain(value: Any, source: str) -> bool:
    """Whether it is a number, or text that the student typed."""
    if isinstance(value, str):
        return value in source
    return isinstance(value, int | float | None)


def noted(result: Result, hand_in: HandIn, plans: list[Plan], reports: list[Report]) -> Result:
    """Give each cell that ran its outputs, and tell what was repaired or had to be stopped."""
    for plan, report in zip(plans, reports, strict=True):
        for index, planned in enumerate(plan):
            if planned.cell:
                planned.cell.outputs = outputs_in(report.saw.get(index))
    steps = [planned for plan in plans for planned in plan]
    sentences = {
        Flag.FAULT: _about_stops(steps),
        Flag.NOTEBOOK_MISSING: " ".join(hand_in.absent),
        Flag.DENIED: _first_refusal(steps),
    }
    flags = {flag: sentence for flag, sentence in sentences.items() if sentence}
    reused = sorted({name for report in reports for name in report.restored})
    repairs = hand_in.repairs + [REUSED.format(name) for name in reused]
    return replace(result, flags=result.flags | flags, repairs=repairs)


def _about_stops(steps: Plan) -> str:
    every = (f"In {planned.label}: {reason}" for planned in steps for reason in planned.stops)
    stops = list(dict.fromkeys(every))
    if len(stops) > MOST_STOPS:
        stops = [*stops[: MOST_STOPS - 1], stops[-1]]  # the last may say that time ran out
    return " ".join(stops)


def _first_refusal(steps: Plan) -> str:
    errors = (error for planned in steps if planned.cell for error in planned.cell.errors)
    refusals = (error for error in errors if error.startswith("PermissionError"))
    return next(refusals, "")[:LONGEST_REFUSAL]
