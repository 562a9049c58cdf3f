"""Starting and ending the process of one job: by fork where there is one, else afresh."""

import contextlib
import json
import os
import select
import signal
import socket
import subprocess
from collections.abc import Callable
from typing import IO, Protocol

import psutil

from autograde.model.errors import CourseError
from autograde.sandbox.interface import Unusable
from autograde.sandbox.shared import seccomp
from autograde.sandbox.shared.messages import CANNOT_FORK, Wall
from autograde.sandbox.trusted import machine
from autograde.sandbox.trusted.home import Home

LOG_TAIL = 1500  # characters that are quoted in an error
MOST_THINNINGS = 10


class Launcher(Protocol):
    """Runs one job's process at a time."""

    def start(self, request: IO[bytes], events: IO[bytes], preload: list[str]) -> int:
        """Returns the pid. `preload` names modules that are worth importing for later jobs too."""

    def wait(self, seconds: float, may_fork: Callable[[], bool]) -> bool:
        """Wait so long at most. True once the job has ended."""

    def family(self) -> list[int]:
        """The job's process and those that it started."""

    def thin_out(self, most: float) -> bool:
        """If nothing refuses its forks, kill a job's children once they are too many.

        False if that has not helped.
        """

    def stop(self) -> None:
        """Kill the family."""

    def close(self) -> None: ...


def launcher(home: Home, preload: list[str]) -> Launcher:
    return Forking(home, preload) if home.can_fork else Spawning(home)


def failure(home: Home) -> CourseError:
    """Why the warm process ended, going by its log."""
    machine.check_disk(home.root)  # on a full disk, the log is empty
    log = home.logged()[-LOG_TAIL:]
    if CANNOT_FORK in log:
        return machine.no_process(log.partition(CANNOT_FORK)[2].strip())
    if not home.logged_an_error():
        return machine.failure("the process that runs notebooks was killed", machine.FREE_MEMORY)
    return Unusable(f"The process that runs notebooks failed, and no mark came of that.\n{log}")


class Forking:
    """Jobs are children of one warm process."""

    def __init__(self, home: Home, preload: list[str]) -> None:
        self.home = home
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.forkserver = home.python(*preload, stdin=theirs, stdout=subprocess.DEVNULL)

    def start(self, request: IO[bytes], events: IO[bytes], preload: list[str]) -> int:
        self.line, theirs = socket.socketpair()  # to the child
        self.listeners: list[int] = []  # its seccomp listener, if it has one
        self.has_greeted = False
        try:
            with theirs:
                files = [request.fileno(), events.fileno(), theirs.fileno()]
                socket.send_fds(self.control, [json.dumps(preload).encode()], files)
            self.pid = int(self.control.recv(32))
        except (ConnectionError, ValueError):
            raise failure(self.home) from None
        return self.pid

    def wait(self, seconds: float, may_fork: Callable[[], bool]) -> bool:
        poll = select.poll()
        for descriptor in [self.line.fileno(), *self.listeners]:
            poll.register(descriptor, select.POLLIN)
        for descriptor, event in poll.poll(seconds * 1000):
            if descriptor not in self.listeners:
                return self._line_has_closed()
            if not event & select.POLLIN:  # no process is left under the filter
                return True
            seccomp.answer_fork(descriptor, may_fork())
        return False

    def _line_has_closed(self) -> bool:
        """Read from the child. Its first message brings its listener; later ones are ignored."""
        wanted = 0 if self.has_greeted else 1
        self.has_greeted = True
        message, descriptors, *_ = socket.recv_fds(self.line, bufsize=65536, maxfds=wanted)
        self.listeners += descriptors
        return not message

    def family(self) -> list[int]:
        return [pid for pid in psutil.pids() if _group_of(pid) == self.pid]

    def thin_out(self, most: float) -> bool:
        if self.listeners or self.home.wall == Wall.NONE or len(self.family()) <= most:
            return True
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGSTOP)  # or they could fork faster than they are killed
        family = self.family()
        for pid in sorted(family, key=lambda pid: pid == self.pid):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGCONT if pid == self.pid else signal.SIGKILL)
        return len(family) <= most * MOST_THINNINGS  # the dead count until they are waited for

    def stop(self) -> None:
        answer = b""
        with contextlib.suppress(ConnectionError):
            self.control.send(b".")
            answer = self.control.recv(1)
        self.line.close()
        for listener in self.listeners:
            os.close(listener)
        if not answer:  # the warm process is gone, and has left the job running
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
            raise failure(self.home)

    def close(self) -> None:
        self.control.close()
        self.forkserver.wait()


def _group_of(pid: int) -> int | None:
    with contextlib.suppress(OSError):
        return os.getpgid(pid)
    return None


class Spawning:
    """Each job has an interpreter of its own: slower, and never confined."""

    def __init__(self, home: Home) -> None:
        self.home = home

    def start(self, request: IO[bytes], events: IO[bytes], preload: list[str]) -> int:
        self.process = self.home.python(*preload, stdin=request, stdout=events)
        return self.process.pid

    def wait(self, seconds: float, may_fork: Callable[[], bool]) -> bool:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(seconds)
        return self.process.returncode is not None

    def family(self) -> list[int]:
        with contextlib.suppress(psutil.Error):
            children = psutil.Process(self.process.pid).children(recursive=True)
            return [self.process.pid, *(child.pid for child in children)]
        return []

    def thin_out(self, most: float) -> bool:
        return True

    def stop(self) -> None:
        if self.process.poll() is not None:
            return
        killed = []
        for pid in self.family():
            with contextlib.suppress(psutil.Error):
                killed.append(psutil.Process(pid))
                killed[-1].kill()
        self.process.wait()
        psutil.wait_procs(killed, timeout=2)  # Windows deletes no file that they still hold

    def close(self) -> None:
        pass
