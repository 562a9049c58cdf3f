"""The warm process from which each submission is forked. Run as a program, by `launch`.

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
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import numpy as np
import pandas as pd
import psutil

from autograde.model.limits import Limits
from autograde.sandbox import access, confine
from autograde.sandbox.events import CANNOT_FORK
from autograde.sandbox.probe import Probe
from autograde.sandbox.scratch import Quota

# As in a kernel, imports look in the working folder after the standard library, before packages.
FIRST_PACKAGES = next((n for n, path in enumerate(sys.path) if path.endswith("-packages")), 0)
WARM_UP = """
import math, numpy as np, pandas as pd, dtlesson.lesson
table = pd.DataFrame({"a": ["x", "y"], "b": [0, 1]})
[part["a"].value_counts(normalize=True).sum() for _, part in table.groupby("a")]
table[table["a"] == "x"]["b"].mode().iloc[0], table["a"].unique(), np.unique(table["b"])
"""


def run_job(probe: Probe, job: int, events: int, lock_in: Callable[[Path], None]) -> None:
    with open(job, "rb") as file:
        work = json.load(file)
    quota = Quota(**work["quota"])
    os.chdir(work["folder"])
    os.environ.update(HOME=quota.folder, TMPDIR=quota.folder)
    tempfile.tempdir = quota.folder
    sys.path[FIRST_PACKAGES:FIRST_PACKAGES] = ["", work["folder"]]
    random.seed(0)  # so that grading is repeatable
    np.random.seed(0)
    home = Path(quota.folder)
    lock_in(home)
    probe.shell.settle(home)
    probe.run(work["steps"], events, quota)


def silence(*descriptors: int) -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(null, descriptor)
    os.close(null)


class ForkServer:
    def __init__(self, setup: dict, probe: Probe) -> None:
        self.probe, self.limits, self.confined = probe, Limits(**setup["limits"]), setup["confined"]
        self.scratch, self.control = Path(setup["scratch"]), socket.socket(fileno=os.dup(0))
        silence(0, 1)
        exec(WARM_UP, {})
        probe.shell.warm_up()
        if self.confined:
            self.roots = [
                *access.readable_roots(self.limits.readable),
                Path(os.environ["MPLCONFIGDIR"]),
            ]
            private = access.private_paths(map(Path, setup["private"]))
            parts = [part for root in self.roots for part in access.without(root, private)]
            confine.call_filter()
            writable = [self.scratch, self.roots[-1]]
            confine.restrict_files([*parts, Path("/proc")], writable, access.package_folders())
            confine.drop_privileges()
            Path(
                pd.__file__
            ).read_bytes()  # if packages are out of reach, stop: marks would be wrong
        self.preload([])

    def preload(self, modules: list[str]) -> None:
        for module in modules:
            with contextlib.suppress(Exception):  # the notebook will meet the same error itself
                importlib.import_module(module)
        self.mapped = psutil.Process().memory_info().vms
        gc.freeze()  # or each child's first collection would copy every page

    def serve(self) -> None:
        """For each request: fork, tell the child's pid, wait for the word, and end its family."""
        while True:
            request, descriptors, *_ = socket.recv_fds(self.control, 4096, 3)
            if not request:
                return shutil.rmtree(self.scratch, ignore_errors=True)
            if modules := [name for name in json.loads(request) if name not in sys.modules]:
                self.preload(modules)
            try:
                pid = os.fork()
            except OSError as error:
                sys.exit(f"{CANNOT_FORK}{error}")
            if pid == 0:
                self.be_the_child(*descriptors)
            for descriptor in descriptors:
                os.close(descriptor)
            with contextlib.suppress(ConnectionError):  # the grader was killed
                self.control.send(str(pid).encode())
                self.control.recv(1)
            os.kill(pid, signal.SIGKILL)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
            with contextlib.suppress(ConnectionError):
                self.control.send(b".")

    def be_the_child(self, job: int, events: int, line: int) -> NoReturn:
        def lock_in(folder: Path) -> None:
            confine.restrict_resources(self.limits, self.mapped)
            if self.confined:
                confine.restrict_files([*self.roots, Path("/proc/self")], [folder])
                listener = confine.restrict_calls()
                socket.send_fds(grader, [b"L"], [listener])
                os.close(listener)
            silence(2)

        try:
            self.control.close()
            os.setsid()
            grader = socket.socket(fileno=line)  # its closing tells the grader that the job ended
            run_job(self.probe, job, events, lock_in)
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(0)


def main(setup_file: str) -> None:
    setup = json.loads(Path(setup_file).read_bytes())
    sys.dont_write_bytecode = True
    pd.set_option("display.max_columns", 20)  # as in a kernel, not a terminal
    probe = Probe(setup["cases"], Limits(**setup["limits"]))
    if setup["fork"]:
        return ForkServer(setup, probe).serve()
    job, events = os.dup(0), os.dup(1)
    silence(0, 1, 2)
    run_job(probe, job, events, lambda folder: None)
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1])
