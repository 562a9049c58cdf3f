"""What the marker of a level and the marker of a plain assignment share."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from autograde.intake.repair.handin import HandIn
from autograde.intake.repair.notebooks import Cell
from autograde.model.marks import Result
from autograde.model.names import Flag
from autograde.sandbox.events import Events, outputs_in
from autograde.sandbox.worker import Worker

Plan = list[tuple[Any, dict]]  # each step, after its cell or the name of what it observes


class Marker(Protocol):
    shown: dict[str, Path]  # the course's files that formgrader needs beside the notebook

    def mark(self, worker: Worker, work: HandIn, result: Result) -> Result: ...


def run_plans(
    worker: Worker, plans: list[Plan], files: dict[str, Path], within: str = ""
) -> list[Events]:
    runs = worker.run([[step for _, step in plan] for plan in plans], files, within)
    for plan, run in zip(plans, runs, strict=True):
        if any("call" in step for _, step in plan):
            _check_stops(plan, run)
            _keep_inputs_hidden(worker, plan, run, files)
    return runs


def _check_stops(plan: Plan, run: Events) -> None:
    """Feedback says why a function was stopped, so the reason must be ours and not a forged one."""
    ours = [why for _, step in plan for why in step.get("cuts", {}).values()]
    for place, (_, step) in enumerate(plan):
        saw = run.saw.get(place)
        for outcome in saw if "call" in step and isinstance(saw, list) else []:
            match outcome:
                case {"error": "Stopped", "message": why} if why not in ours:
                    outcome["message"] = "It did not finish."


def _keep_inputs_hidden(worker: Worker, plan: Plan, run: Events, files: dict[str, Path]) -> None:
    """Cells share a process with the hidden inputs, and could pass them on to the feedback.

    So if one said anything that could hold them, take what the cells say in a run without them.
    """
    source = "\n".join(step.get("run", "") for _, step in plan)
    run.restored = {name for name in run.restored if name in source}
    reached = plan[: max(run.step, 0)]
    places = [place for place, (_, step) in enumerate(reached) if "call" not in step]
    if not any(_may_quote(*plan[place], run.saw.get(place), source) for place in places):
        return
    [clean] = worker.run([[plan[place][1] for place in places]], files)
    for clean_place, place in enumerate(places):
        run.saw[place] = clean.saw.get(clean_place)


def _may_quote(what: Any, step: dict, saw: Any, source: str) -> bool:
    if "read" in step:
        values = saw.values() if isinstance(saw, dict) else []
        return not all(_is_plain(value, source) for value in values)
    outputs = outputs_in(saw or [])
    if what.untouched:  # what the lesson's own cells print is no reason to run it twice
        outputs = [output for output in outputs if output["output_type"] == "error"]
    our_reasons = list(step.get("cuts", {}).values())
    return any(
        output.get("evalue") not in our_reasons or output["ename"] != "Stopped"
        for output in outputs
    )


def _is_plain(value: Any, source: str) -> bool:
    """A number, or text that the student typed."""
    return value in source if isinstance(value, str) else isinstance(value, int | float | None)


def noted(result: Result, work: HandIn, plans: list[Plan], runs: list[Events]) -> Result:
    """Give each cell that ran its outputs, and tell what was repaired or had to be stopped."""
    stopped: dict[str, None] = {}
    errors: list[str] = []
    for plan, run in zip(plans, runs, strict=True):
        for place, (what, step) in enumerate(plan):
            if isinstance(what, Cell):
                what.outputs = outputs_in(run.saw.get(place))
                errors += what.errors
                what = what.name or "an extra cell"
            stopped |= {f"In {what}: {why}": None for why in step.get("cuts", {}).values()}
    first_and_last = [*stopped][:4] + [*stopped][4:][-1:]  # the last may say that time ran out
    flags = {Flag.FAULT: " ".join(first_and_last), Flag.NOTEBOOK_MISSING: " ".join(work.absent)}
    flags[Flag.DENIED] = next((e[:200] for e in errors if e.startswith("PermissionError")), "")
    names = sorted({name for run in runs for name in run.restored})
    reused = [
        f"The name {name} was reused for a value, and lent its old meaning." for name in names
    ]
    flags = result.flags | {flag: why for flag, why in flags.items() if why}
    return replace(result, flags=flags, repairs=work.repairs + reused)
