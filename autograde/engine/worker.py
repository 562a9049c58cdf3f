"""The trusted end of the engine: runs a submission, and again without whatever stopped it."""

import contextlib
import json
import re
import shutil
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import IO

from msgspec.structs import asdict

from autograde.course import CourseError
from autograde.engine import launch
from autograde.engine.events import Events
from autograde.engine.meter import ENDED, Meter
from autograde.model.limits import Limits

READING_INTERVAL = 0.1
MOST_FAULTS = 40
# Imported once in the warm process, when the first notebook that mentions them comes by.
SLOW_IMPORTS = {
    r"\bmatplotlib\b|\.plot\b|\.draw\(": ["matplotlib.pyplot"],
    r"\bdtlesson import .{0,200}\b(figures|play)\b": ["dtlesson.figures", "dtlesson.play"],
    r"\bseaborn\b": ["seaborn"],
    r"\bsympy\b": ["sympy"],
    r"\bscipy\b": ["scipy.stats"],
    r"\bsklearn\b": ["sklearn.tree", "sklearn.metrics", "sklearn.model_selection"],
}


class Worker:
    """Runs one submission at a time. `cases` are the hidden inputs, without their results."""

    def __init__(
        self,
        limits: Limits,
        confined: bool,
        private: Iterable[Path] = (),
        cases: dict | None = None,
    ):
        self.limits, self.cancelled = limits, False
        self._temporary = TemporaryDirectory(prefix="dtcourse-", ignore_cleanup_errors=True)
        self._home = Path(self._temporary.name).resolve()
        (self._home / "scratch").mkdir()
        setup = {
            "limits": asdict(limits),
            "confined": confined,
            "fork": launch.CAN_FORK,
            "private": list(map(str, private)),
            "scratch": str(self._home / "scratch"),
            "cases": cases or {},
        }
        (self._home / "setup.json").write_text(json.dumps(setup))
        self._launcher = (launch.Forking if launch.CAN_FORK else launch.Spawning)(self._home)

    def cancel(self) -> None:
        """From another thread: end the present job at its next reading."""
        self.cancelled = True

    def close(self) -> None:
        self._launcher.close()
        self._temporary.cleanup()

    def run(self, notebooks: list[list[dict]], files: dict[str, Path]) -> list[Events]:
        """Run the notebooks in one scratch folder. Faults are noted in the steps' "cuts"."""
        for faults in range(MOST_FAULTS + 1):
            with self._scratch(files) as folder:
                runs = [self._run_once(steps, folder) for steps in notebooks]
            cut = [_cut(steps, run) for steps, run in zip(notebooks, runs, strict=True)]
            if not any(cut) or faults == MOST_FAULTS:
                break
        return runs

    @contextlib.contextmanager
    def _scratch(self, files: dict[str, Path]) -> Iterator[Path]:
        folder = Path(mkdtemp(dir=self._home / "scratch"))
        copy_files(files, folder)
        yield folder
        with contextlib.suppress(RecursionError):  # what stays is out of the next student's reach
            shutil.rmtree(folder, ignore_errors=True)

    def _run_once(self, steps: list[dict], folder: Path) -> Events:
        code = "\n".join(step.get("run", "") for step in steps)
        slow = [m for sign in SLOW_IMPORTS if re.search(sign, code) for m in SLOW_IMPORTS[sign]]
        job, log = self._home / "job", self._home / "events"
        for stale in (job, log):
            stale.unlink(missing_ok=True)
        job.write_text(json.dumps({"folder": str(folder), "steps": steps}))
        events = Events(len(steps))
        with job.open("rb") as given, log.open("ab") as written, log.open("rb") as heard:
            pid = self._launcher.start(given, written, slow)
            try:
                meter = Meter(pid, self._launcher.family, folder, self.limits)
                breach = self._watch(meter, events, heard)
            finally:
                self._launcher.stop()
            if not breach or breach == ENDED:
                events.catch_up(heard)
        if events.step < 0:
            # Student code can wipe its events, but it cannot write to the log.
            broken = "Traceback" in (self._home / "log").read_text(errors="replace")
            raise launch.failure(self._home) if broken else RuntimeError("it reported nothing")
        events.fault = events.fault or breach or ENDED if events.step < len(steps) else None
        return events

    def _watch(self, meter: Meter, events: Events, heard: IO[bytes]) -> str | None:
        due = time.monotonic() + READING_INTERVAL
        while not self._launcher.wait(max(due - time.monotonic(), 0), meter.may_fork):
            if self.cancelled:
                raise CourseError("Grading was interrupted.")
            if time.monotonic() >= due:
                events.catch_up(heard)
                breach = events.fault or meter.breach(events.step, READING_INTERVAL)
                if breach:
                    return breach
                due = time.monotonic() + READING_INTERVAL
        return None


def copy_files(files: dict[str, Path], folder: Path) -> None:
    for name, path in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)


def _cut(steps: list[dict], run: Events) -> bool:
    """Note where the run was stopped. False if it was not, or if another try would not help."""
    if run.fault is None or run.place in steps[run.step].setdefault("cuts", {}):
        return False
    steps[run.step]["cuts"][run.place] = run.fault
    return True
