"""The sandbox that runs jobs on this machine."""

import contextlib
import errno
import json
import shutil
import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import IO

from autograde.sandbox.interface import Cancelled, Files, Setup, copy_files
from autograde.sandbox.results import Report
from autograde.sandbox.shared import access
from autograde.sandbox.shared.messages import Request, Wall
from autograde.sandbox.shared.quota import Quota, bytes_in
from autograde.sandbox.steps import Job
from autograde.sandbox.trusted import launch, machine
from autograde.sandbox.trusted.events import ENDED, TOO_MANY_FILES, TOO_MANY_PROCESSES, Events
from autograde.sandbox.trusted.home import Home
from autograde.sandbox.trusted.imports import slow_imports
from autograde.sandbox.trusted.meter import Meter
from autograde.sandbox.trusted.tries import Tries

READING_INTERVAL = 0.1  # seconds
# Copying fails in these ways for one submission's own files, which must not stop the class.
ABOUT_THE_FILES = {errno.EACCES, errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.ENAMETOOLONG}


class LocalSandbox:
    """A `Sandbox` that confines each job by a wall and by seccomp, unless it has no wall."""

    def __init__(self, setup: Setup, wall: Wall) -> None:
        self.limits = setup.limits
        self.forbidden = access.forbidden_paths(setup.private)
        self._cancelled = False
        self._oom_kills = machine.oom_kills()
        with machine.stopping_on_failure():
            self._temporary = TemporaryDirectory(prefix="dtcourse-", ignore_cleanup_errors=True)
            self._home = Home(Path(self._temporary.name).resolve(), setup, wall)
            self._launcher = launch.launcher(self._home, slow_imports([{"run": setup.foreseen}]))

    def run(self, jobs: list[Job], files: Files, within: str = "") -> list[Report]:
        all_tries = [Tries(job, self.limits) for job in jobs]
        while True:
            with self._scratch(files, within) as root, machine.stopping_on_failure():
                if self._try_all(all_tries, root, within):
                    return [tries.report() for tries in all_tries]

    def cancel(self) -> None:
        self._cancelled = True

    def close(self) -> None:
        self._launcher.close()
        self._temporary.cleanup()

    @contextlib.contextmanager
    def _scratch(self, files: Files, within: str) -> Iterator[Path]:
        """A new folder, with the files in its subfolder `within`."""
        with machine.stopping_on_failure():
            root = Path(mkdtemp(dir=self._home.scratch))
        try:
            with machine.stopping_on_failure(unless=ABOUT_THE_FILES):
                (root / within).mkdir(parents=True, exist_ok=True)
                copy_files(files, root / within)
            yield root
        finally:
            with contextlib.suppress(RecursionError):  # later jobs cannot reach what stays
                shutil.rmtree(root, ignore_errors=True)

    def _try_all(self, all_tries: list[Tries], root: Path, within: str) -> bool:
        """False once a job needs a rerun. All then start afresh, as its files could harm others."""
        most_bytes = bytes_in(root) + self.limits.files_mb * 2**20
        for tries in all_tries:
            if tries.has_time:
                self._try(tries, root / within, Quota(str(root), most_bytes, tries.strict_quota))
            if tries.needs_rerun:
                return False
        return True

    def _try(self, tries: Tries, folder: Path, quota: Quota) -> None:
        home = self._home
        # New files, in case a process of the last job still holds the old ones open.
        home.request.unlink(missing_ok=True)
        home.events.unlink(missing_ok=True)
        request = Request(folder=str(folder), quota=asdict(quota), steps=tries.steps)
        home.request.write_text(json.dumps(request), "utf-8")
        events = Events(len(tries.steps))
        with (
            home.request.open("rb") as request_file,
            home.events.open("ab") as writer,
            home.events.open("rb") as reader,
        ):
            pid = self._launcher.start(request_file, writer, slow_imports(tries.steps))
            try:
                meter = Meter(pid, self._launcher.family, quota, self.limits, tries.seconds_left)
                breach = self._watch(meter, events, reader)
            finally:
                self._launcher.stop()
            if breach in (None, ENDED, TOO_MANY_FILES):  # otherwise blame the step that was metered
                events.catch_up(reader)
        if events.is_complete:
            events.fault = None
        else:
            events.fault = events.fault or breach or ENDED
        self._check_machine(events)
        tries.note(events, meter.seconds_left)

    def _watch(self, meter: Meter, events: Events, reader: IO[bytes]) -> str | None:
        """Wait until the job ends, or says why it must be stopped."""
        due = time.monotonic() + READING_INTERVAL
        while not self._launcher.wait(max(due - time.monotonic(), 0), meter.may_fork):
            if self._cancelled:
                raise Cancelled
            if time.monotonic() >= due:
                events.catch_up(reader)
                if not self._launcher.thin_out(self.limits.processes):
                    return TOO_MANY_PROCESSES
                breach = events.fault or meter.breach(events.step, READING_INTERVAL)
                if breach:
                    return breach
                due = time.monotonic() + READING_INTERVAL
        return None

    def _check_machine(self, events: Events) -> None:
        """Raise if the machine, rather than the job, may explain how this try went."""
        home = self._home
        if events.fault != TOO_MANY_FILES:
            if events.fault or machine.is_nearly_full(home.root):
                machine.check_disk(home.root)
            machine.check_complaints(home.events, self.limits)
        if events.fault == ENDED and machine.oom_kills() > self._oom_kills:
            raise machine.failure("the system killed a notebook's process", machine.FREE_MEMORY)
        if not events.has_begun:
            if home.logged_an_error():  # student code can wipe its events, but not write the log
                raise launch.failure(home)
            raise RuntimeError("it reported nothing")
