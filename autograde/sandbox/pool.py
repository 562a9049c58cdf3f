"""Several sandboxes that serve as one, for several threads."""

import queue

from autograde.sandbox.interface import Files, Sandbox
from autograde.sandbox.results import Report
from autograde.sandbox.steps import Job


class Pool:
    """A thread holds a sandbox only while its jobs run, so none idles while results are judged."""

    def __init__(self, sandboxes: list[Sandbox]) -> None:
        self.limits = sandboxes[0].limits
        self.forbidden = sandboxes[0].forbidden
        self._sandboxes = sandboxes
        self._idle = queue.SimpleQueue[Sandbox]()
        for sandbox in sandboxes:
            self._idle.put(sandbox)

    def run(self, jobs: list[Job], files: Files, within: str = "") -> list[Report]:
        sandbox = self._idle.get()
        try:
            return sandbox.run(jobs, files, within)
        finally:
            self._idle.put(sandbox)

    def cancel(self) -> None:
        for sandbox in self._sandboxes:
            sandbox.cancel()

    def close(self) -> None:
        """The sandboxes are closed by whoever opened them."""
