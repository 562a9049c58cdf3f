"""The warm process from which each job is forked.

It holds no key, and never reads a job, so its children find no classmate's work in memory.
"""

import contextlib
import gc
import importlib
import json
import os
import random
import shutil
import signal
import socket
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

import numpy.random
import psutil

from autograde.model.limits import Limits
from autograde.sandbox.shared import confine, seccomp
from autograde.sandbox.shared.messages import CANNOT_FORK, Request, Wall, WarmSetup
from autograde.sandbox.shared.quota import Quota
from autograde.sandbox.untrusted.probe import Probe
from autograde.sandbox.untrusted.walls import WALLS

STDIN = 0
STDOUT = 1
STDERR = 2
# As in a kernel, imports look in the working folder after the standard library, before packages.
FIRST_PACKAGES = next((n for n, path in enumerate(sys.path) if path.endswith("-packages")), 0)


def main(setup_file: str, preload: list[str]) -> NoReturn:
    setup: WarmSetup = json.loads(Path(setup_file).read_bytes())
    sys.dont_write_bytecode = True
    probe = _probe(setup)
    if setup["fork"]:
        ForkServer(setup, probe, preload).serve()
    else:
        _run_one_job(probe, preload)
    os._exit(0)  # an orderly exit would spend time on taking pandas apart


def _probe(setup: WarmSetup) -> Probe:
    limits = Limits(**setup["limits"])
    if setup["cases"] is None:  # without pandas in memory, a fork costs much less
        return Probe(limits)
    from autograde.sandbox.untrusted.value_probe import ValueProbe

    return ValueProbe(limits, setup["cases"])


def _import(modules: list[str]) -> None:
    for module in modules:
        with contextlib.suppress(Exception):  # the notebook will meet the same error itself
            importlib.import_module(module)
    if pandas := sys.modules.get("pandas"):
        pandas.set_option("display.max_columns", 20)  # as in a kernel, not a terminal


class ForkServer:
    def __init__(self, setup: WarmSetup, probe: Probe, preload: list[str]) -> None:
        self.probe = probe
        self.limits = Limits(**setup["limits"])
        self.wall = WALLS[setup["wall"]](setup)
        self.scratch = Path(setup["scratch"])
        self.control = socket.socket(fileno=os.dup(STDIN))
        _silence(STDIN, STDOUT)
        probe.shell.warm_up()
        self.filter = None if setup["wall"] == Wall.NONE else self._filter()
        self.wall.build()
        self._preload(preload)

    def serve(self) -> None:
        """Fork a child for each message, until the grader hangs up."""
        while True:
            message, descriptors, *_ = socket.recv_fds(self.control, bufsize=4096, maxfds=3)
            if not message:
                break
            if modules := [name for name in json.loads(message) if name not in sys.modules]:
                self._preload(modules)
            with self.wall.while_a_job_runs():
                self._supervise(self._fork(descriptors))
            with contextlib.suppress(ConnectionError):
                self.control.send(b".")  # the job is over
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _filter(self) -> seccomp.CallFilter:
        return seccomp.call_filter(
            guard_signals=not self.wall.keeps_signals_in,
            guard_truncation=not self.wall.guards_truncation,
        )

    def _preload(self, modules: list[str]) -> None:
        _import(modules)
        self.mapped_bytes = psutil.Process().memory_info().vms
        gc.freeze()  # or each child's first collection would copy every page

    def _fork(self, descriptors: list[int]) -> int:
        try:
            pid = os.fork()
        except OSError as error:
            sys.exit(f"{CANNOT_FORK}{error}")
        if pid == 0:
            self._be_the_child(*descriptors)
        for descriptor in descriptors:
            os.close(descriptor)
        return pid

    def _supervise(self, pid: int) -> None:
        """Tell the grader the child's pid. When it answers, kill the child's group."""
        with contextlib.suppress(ConnectionError):  # the grader was killed
            self.control.send(str(pid).encode())
            self.control.recv(1)
        os.kill(pid, signal.SIGKILL)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
        os.waitpid(pid, 0)

    def _be_the_child(self, request_file: int, events_file: int, line: int) -> NoReturn:
        try:
            self.control.close()
            os.setsid()
            grader = socket.socket(fileno=line)  # its closing tells the grader that the job ended
            request, quota = _enter_job(request_file)
            self._confine_child(Path(quota.folder), grader)
            _silence(STDERR)
            self.probe.run(request["steps"], events_file, quota)
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(0)

    def _confine_child(self, folder: Path, grader: socket.socket) -> None:
        confine.restrict_resources(self.limits, self.mapped_bytes)
        self.wall.enter(folder)
        listeners = self.filter.install() if self.filter else []
        socket.send_fds(grader, [b"L"], listeners)
        for listener in listeners:
            os.close(listener)


def _run_one_job(probe: Probe, preload: list[str]) -> None:
    """Where there is no fork, the request comes on standard input and events go to the output."""
    request_file = os.dup(STDIN)
    events_file = os.dup(STDOUT)
    _silence(STDIN, STDOUT, STDERR)
    _import(preload)
    request, quota = _enter_job(request_file)
    probe.run(request["steps"], events_file, quota)


def _enter_job(request_file: int) -> tuple[Request, Quota]:
    """Read the request, and give this process the job's folders and a fresh interpreter's state."""
    with open(request_file, "rb") as file:
        request: Request = json.load(file)
    quota = Quota(**request["quota"])
    os.chdir(request["folder"])
    os.environ.update(HOME=quota.folder, TMPDIR=quota.folder)
    tempfile.tempdir = quota.folder
    sys.path[FIRST_PACKAGES:FIRST_PACKAGES] = ["", request["folder"]]
    random.seed(0)  # so that grading is repeatable
    numpy.random.seed(0)
    gc.enable()
    return request, quota


def _silence(*descriptors: int) -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(null, descriptor)
    os.close(null)
