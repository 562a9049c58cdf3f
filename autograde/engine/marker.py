"""What the marker of a level and the marker of a plain assignment share."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from autograde.engine.events import Events, outputs_in
from autograde.engine.worker import Worker
from autograde.intake.handin import HandIn
from autograde.intake.notebooks import Cell
from autograde.model.marks import Result
from autograde.model.names import Flag

Plan = list[tuple[Any, dict]]  # each step, after its cell or the name of what it observes


class Marker(Protocol):
    shown: dict[str, Path]  # the course's files that formgrader needs beside the notebook

    def mark(self, worker: Worker, work: HandIn, result: Result) -> Result: ...


def run_plans(worker: Worker, plans: list[Plan], files: dict[str, Path]) -> list[Events]:
    return worker.run([[step for _, step in plan] for plan in plans], files)


def noted(result: Result, work: HandIn, plans: list[Plan], runs: list[Events]) -> Result:
    """Give each cell that ran its outputs, and tell what was repaired or had to be stopped."""
    stopped, errors = dict[str, None](), list[str]()
    for plan, run in zip(plans, runs, strict=True):
        for place, (what, step) in enumerate(plan):
            if isinstance(what, Cell):
                what.outputs = outputs_in(run.saw.get(place))
                errors += what.errors
                what = what.name or "an extra cell"
            stopped |= {f"In {what}: {why}": None for why in step.get("cuts", {}).values()}
    flags = {Flag.FAULT: " ".join(list(stopped)[:5]), Flag.NOTEBOOK_MISSING: " ".join(work.absent)}
    flags[Flag.DENIED] = next((e[:200] for e in errors if e.startswith("PermissionError")), "")
    names = sorted({name for run in runs for name in run.restored})
    reused = [
        f"The name {name} was reused for a value, and lent its old meaning." for name in names
    ]
    flags = result.flags | {flag: why for flag, why in flags.items() if why}
    return replace(result, flags=flags, repairs=work.repairs + reused)
