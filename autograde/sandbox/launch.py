"""Starting and ending the process of one job: by fork where there is one, else afresh."""

import contextlib
import json
import os
import select
import signal
import site
import socket
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import psutil

from autograde.model.errors import CourseError
from autograde.sandbox import confine, machine
from autograde.sandbox.events import CANNOT_FORK

CAN_FORK = sys.platform == "linux"
PASSED_ON = ["PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "SYSTEMROOT", "TZ", "OPENBLAS_CORETYPE"]


def _python(home: Path, **streams: Any) -> subprocess.Popen:
    """A new interpreter that knows nothing of the grader's environment."""
    fonts = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "dtcourse-fonts")
    try:
        fonts.mkdir(parents=True, exist_ok=True)  # matplotlib takes seconds to list them anew
    except OSError:
        (fonts := home / "fonts").mkdir(exist_ok=True)
    environment = {name: os.environ[name] for name in PASSED_ON if name in os.environ} | {
        **dict.fromkeys(["HOME", "USERPROFILE", "IPYTHONDIR"], str(home / "scratch")),
        **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
        **dict.fromkeys(["PYTHONUTF8", "PIP_NO_INDEX", "MALLOC_ARENA_MAX"], "1"),
        "PYTHONHASHSEED": "0",
        "PYTHONUSERBASE": site.getuserbase(),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPLCONFIGDIR": str(fonts),
        "NBGRADER_EXECUTION": "autograde",
    }
    command = [sys.executable, "-P", "-m", "autograde.sandbox.forkserver", str(home / "setup.json")]
    with (home / "log").open("ab") as log:
        return subprocess.Popen(
            command, env=environment, stderr=log, start_new_session=True, **streams
        )


def failure(home: Path) -> CourseError:
    machine.check_disk(home)  # on a full one, the log is empty
    log = (home / "log").read_text(errors="replace")[-1500:]
    if CANNOT_FORK in log:
        return machine.no_process(log.partition(CANNOT_FORK)[2].strip())
    if "Traceback" not in log:
        return machine.stopped("the process that runs notebooks was killed", machine.FREE_MEMORY)
    return machine.stopped(
        f"the process that runs notebooks failed.\n{log.rstrip('.')}",
        "If this system refuses confinement, use another, or accept the risks of --no-sandbox",
    )


class Forking:
    """Jobs are children of one warm process."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.forkserver = _python(home, stdin=theirs, stdout=subprocess.DEVNULL)

    def start(self, job: IO[bytes], events: IO[bytes], preload: list[str]) -> int:
        self.line, theirs = socket.socketpair()
        self.listeners: list[int] = []
        try:
            with theirs:
                files = [job.fileno(), events.fileno(), theirs.fileno()]
                socket.send_fds(self.control, [json.dumps(preload).encode()], files)
            self.pid = int(self.control.recv(32))
        except (ConnectionError, ValueError):
            raise failure(self.home) from None
        return self.pid

    def wait(self, seconds: float, may_fork: Callable[[], bool]) -> bool:
        """Wait for a while at most. True once the job has ended."""
        poll = select.poll()
        for descriptor in [self.line.fileno(), *self.listeners]:
            poll.register(descriptor, select.POLLIN)
        for descriptor, event in poll.poll(seconds * 1000):
            if descriptor in self.listeners and event & select.POLLIN:
                confine.answer_fork(descriptor, may_fork())
            elif descriptor in self.listeners:
                return True
            else:  # the child's first word brings its listener; any later one is just noise
                word, sent, *_ = socket.recv_fds(self.line, 65536, 0 if self.listeners else 1)
                self.listeners += sent
                return not word
        return False

    def family(self) -> list[int]:
        return [pid for pid in psutil.pids() if _group_of(pid) == self.pid]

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

    def __init__(self, home: Path) -> None:
        self.home = home

    def start(self, job: IO[bytes], events: IO[bytes], preload: list[str]) -> int:
        self.process = _python(self.home, stdin=job, stdout=events)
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

    def stop(self) -> None:
        for pid in self.family() if self.process.poll() is None else []:
            with contextlib.suppress(psutil.Error):
                psutil.Process(pid).kill()
        self.process.wait()

    def close(self) -> None:
        pass
