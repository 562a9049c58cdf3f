"""Measuring a running job against its limits."""

import contextlib
from collections.abc import Callable

import psutil

from autograde.model.limits import Limits
from autograde.sandbox.events import OUT_OF_MEMORY, TOO_MANY_FILES
from autograde.sandbox.scratch import Quota

BUSY = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
ENDED = "It ended or crashed the Python process."
START_UP = 20  # further seconds before the first step, for an interpreter that is not forked
OUT_OF_TIME = "The notebook as a whole ran out of time."


class Meter:
    """A step is charged for computing and for sleeping, never for waiting on a busy machine."""

    def __init__(
        self, pid: int, family: Callable[[], list[int]], quota: Quota, limits: Limits, left: float
    ):
        self.pid = pid
        self.family = family
        self.quota = quota
        self.limits = limits
        self.left = left  # seconds, of the notebook's total
        self.step: int | None = None
        self.seconds = 0.0
        self.clocks: dict[int, float] = {}

    def may_fork(self) -> bool:
        return sum(member["num_threads"] for member in self._members()) < self.limits.processes

    def breach(self, step: int, interval: float) -> str | None:
        """Take a reading, `interval` seconds after the last. Says why the job must stop, if so."""
        members = self._members()
        main = next((member for member in members if member["pid"] == self.pid), None)
        if main is None or main["status"] == psutil.STATUS_ZOMBIE:
            return ENDED
        spent = self._charge(main, members, interval)
        self.seconds = self.seconds + spent if step == self.step else 0.0
        self.step = step
        if step >= 0:
            self.left -= spent
        if self.seconds > self.limits.timeout + (START_UP if step < 0 else 0):
            return f"It did not finish within {self.limits.timeout:g} seconds."
        if self.left <= 0:
            return OUT_OF_TIME
        if self.quota.is_passed([member["pid"] for member in members]):
            return TOO_MANY_FILES
        return self._check_memory(main, members)

    def _charge(self, main: dict, members: list[dict], interval: float) -> float:
        before, self.clocks = self.clocks, {m["pid"]: sum(m["cpu_times"][:2]) for m in members}
        used = {pid: clock - before.get(pid, clock) for pid, clock in self.clocks.items()}
        if main["status"] in BUSY:
            return used[self.pid]
        threads_work = main["num_threads"] > 1 and used[self.pid] > 0
        working = threads_work or any(member["status"] in BUSY for member in members)
        # A floor, since a stream of short-lived children shows on no clock.
        return max(min(sum(used.values()), 2 * interval), interval / 10) if working else interval

    def _check_memory(self, main: dict, members: list[dict]) -> str | None:
        most = self.limits.memory_mb * 2**20
        strays = [member for member in members if member is not main]
        if sum(member["memory_info"].rss for member in strays) > most:
            self._end_strays(strays, most)
        # Where there is an rlimit it speaks first; the margin is for what was preloaded.
        return OUT_OF_MEMORY if main["memory_info"].rss > most + 2**29 else None

    def _end_strays(self, strays: list[dict], most: float) -> None:
        """Their cell may be long over, so end them and let the present cell go on."""
        with contextlib.suppress(psutil.Error):
            processes = [psutil.Process(stray["pid"]) for stray in strays]
            if sum(process.memory_full_info().uss for process in processes) > most:
                for process in processes:
                    process.kill()

    def _members(self) -> list[dict]:
        wanted, members = ["pid", "status", "cpu_times", "memory_info", "num_threads"], []
        for pid in {self.pid, *self.family()}:
            with contextlib.suppress(psutil.Error):
                members.append(psutil.Process(pid).as_dict(wanted))
        return [member for member in members if None not in member.values()]
