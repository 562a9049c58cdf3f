"""The trusted end of the engine: runs a submission, and again without whatever stopped it."""

import contextlib
import errno
import json
import re
import shutil
import stat
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import IO

from msgspec.structs import asdict

from autograde.model.errors import CourseError
from autograde.model.limits import Limits
from autograde.sandbox import launch, machine
from autograde.sandbox.events import TOO_MANY_FILES, Events
from autograde.sandbox.meter import ENDED, Meter
from autograde.sandbox.scratch import Quota, bytes_in
from autograde.sandbox.tries import Tries

READING_INTERVAL = 0.1
# Imported once in the warm process, when the first notebook that mentions them comes by.
SLOW_IMPORTS = {
    r"\bmatplotlib\b|\.plot\b|\.draw\(": ["matplotlib.pyplot"],
    r"\bdtlesson import .{0,200}\b(figures|play)\b": ["dtlesson.figures", "dtlesson.play"],
    r"\bnbformat\b|%run .{0,200}\.ipynb": ["nbformat"],
    r"\bseaborn\b": ["seaborn"],
    r"\bsympy\b": ["sympy"],
    r"\bscipy\b": ["scipy.stats"],
    r"\bsklearn\b": ["sklearn.tree", "sklearn.metrics", "sklearn.model_selection"],
}
# Copying fails in these ways for one submission's own files, which must not stop the class.
ABOUT_THE_FILES = {errno.EACCES, errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.ENAMETOOLONG}


class Worker:
    """Runs one submission at a time. `cases` are the hidden inputs, without their results.

    Raises CourseError when the machine fails, so that no mark comes of it.
    """

    def __init__(
        self,
        limits: Limits,
        confined: bool,
        private: Iterable[Path] = (),
        cases: dict | None = None,
    ):
        self.limits = limits
        self.cancelled = False
        self._oom_kills = machine.oom_kills()
        setup = {
            "limits": asdict(limits),
            "confined": confined,
            "fork": launch.CAN_FORK,
            "private": list(map(str, private)),
            "cases": cases or {},
        }
        with machine.blamed():
            self._temporary = TemporaryDirectory(prefix="dtcourse-", ignore_cleanup_errors=True)
            self._home = Path(self._temporary.name).resolve()
            (self._home / "scratch").mkdir()
            setup["scratch"] = str(self._home / "scratch")
            (self._home / "setup.json").write_text(json.dumps(setup))
            self._launcher = (launch.Forking if launch.CAN_FORK else launch.Spawning)(self._home)

    def cancel(self) -> None:
        """From another thread: end the present job at its next reading."""
        self.cancelled = True

    def close(self) -> None:
        self._launcher.close()
        self._temporary.cleanup()

    def run(
        self, notebooks: list[list[dict]], files: dict[str, Path], within: str = ""
    ) -> list[Events]:
        """Run the notebooks in one scratch folder, whose path ends in `within`.

        Faults are noted in the steps' "cuts".
        """
        everyone = [Tries(steps, self.limits) for steps in notebooks]
        while True:
            with self._scratch(files, within) as root, machine.blamed():
                if self._try_all(everyone, root, within):
                    return [tries.outcome() for tries in everyone]

    def _try_all(self, everyone: list[Tries], root: Path, within: str) -> bool:
        """False once one must be tried again, as what it left behind could hurt the next."""
        most = bytes_in(root) + self.limits.files_mb * 2**20
        for tries in everyone:
            if tries.has_time:
                self._try(tries, root / within, Quota(str(root), most, tries.strict))
            if tries.again:
                return False
        return True

    @contextlib.contextmanager
    def _scratch(self, files: dict[str, Path], within: str) -> Iterator[Path]:
        with machine.blamed():
            root = Path(mkdtemp(dir=self._home / "scratch"))
        try:
            with machine.blamed(unless=ABOUT_THE_FILES):
                (root / within).mkdir(parents=True, exist_ok=True)
                copy_files(files, root / within)
            yield root
        finally:
            with contextlib.suppress(RecursionError):  # what stays is out of others' reach
                shutil.rmtree(root, ignore_errors=True)

    def _try(self, tries: Tries, folder: Path, quota: Quota) -> None:
        job = self._home / "job"
        log = self._home / "events"
        for stale in (job, log):
            stale.unlink(missing_ok=True)
        work = {"folder": str(folder), "quota": vars(quota), "steps": tries.steps}
        job.write_text(json.dumps(work))
        events = Events(len(tries.steps))
        with job.open("rb") as given, log.open("ab") as written, log.open("rb") as heard:
            pid = self._launcher.start(given, written, _slow_imports(tries.steps))
            try:
                meter = Meter(pid, self._launcher.family, quota, self.limits, tries.seconds_left)
                breach = self._watch(meter, events, heard)
            finally:
                self._launcher.stop()
            if breach in (None, ENDED, TOO_MANY_FILES):
                events.catch_up(heard)
        events.fault = events.fault or breach or ENDED if events.step < events.steps else None
        self._check_machine(events, log)
        tries.note(events, meter.left)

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

    def _check_machine(self, events: Events, log: Path) -> None:
        """Raise if the machine, rather than the notebook, may explain how this try went."""
        if events.fault != TOO_MANY_FILES:
            if events.fault or machine.is_nearly_full(self._home):
                machine.check_disk(self._home)
            machine.check_complaints(log, self.limits)
        if events.fault == ENDED and machine.oom_kills() > self._oom_kills:
            raise machine.stopped("the system killed a notebook's process", machine.FREE_MEMORY)
        if events.step < 0:
            # Student code can wipe its events, but it cannot write to the log.
            broken = "Traceback" in (self._home / "log").read_text(errors="replace")
            raise launch.failure(self._home) if broken else RuntimeError("it reported nothing")


def copy_files(files: dict[str, Path], folder: Path) -> None:
    """With ordinary permissions, but a script that could be run still can."""
    for name, path in files.items():
        copy = folder / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
        if path.stat().st_mode & stat.S_IXUSR:
            copy.chmod(copy.stat().st_mode | stat.S_IXUSR)


def _slow_imports(steps: list[dict]) -> list[str]:
    code = "\n".join(step.get("run", "") for step in steps)
    return [name for sign, names in SLOW_IMPORTS.items() if re.search(sign, code) for name in names]
