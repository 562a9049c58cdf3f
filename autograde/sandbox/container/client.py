"""The grader's side of one container."""

import base64
import json
import os
import secrets
import stat
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from autograde.model.errors import CourseError
from autograde.sandbox.container import image
from autograde.sandbox.container.engine import QUOTED, Engine
from autograde.sandbox.container.messages import File, Greeting, Order, Reply, line_of, send
from autograde.sandbox.interface import Cancelled, Files, Setup
from autograde.sandbox.results import Report
from autograde.sandbox.shared import access
from autograde.sandbox.steps import Job
from autograde.sandbox.trusted import machine

# The server needs these to run each job as another user, to measure it and to clear up after it.
CAPABILITIES = ["CHOWN", "DAC_OVERRIDE", "FOWNER", "KILL", "SETGID", "SETUID", "SYS_PTRACE"]
OPTIONS = [
    *("--rm", "--interactive", "--pull=never", "--network=none", "--log-driver=none"),
    *("--security-opt=no-new-privileges", "--cap-drop=ALL", "--tmpfs=/tmp:rw,exec"),
    *(f"--cap-add={name}" for name in CAPABILITIES),
]
# The shell stays, as the first process of a container has to reap the orphans.
SERVER = f"{image.PYTHON} -P -m autograde.sandbox.container.server; exit $?"
CLOSING_SECONDS = 10


class ContainerSandbox:
    def __init__(self, engine: Engine, tag: str, setup: Setup) -> None:
        self.limits = setup.limits
        self.forbidden = [*access.forbidden_paths(setup.private), Path(image.CODE)]
        self._engine = engine
        self._name = f"dtcourse-{secrets.token_hex(6)}"
        self._sent: set[str] = set()
        self._cancelled = False
        self._is_busy = False
        mounts = [_mount(Path(folder), setup.private) for folder in setup.limits.readable]
        words = ["run", f"--name={self._name}", *OPTIONS, *mounts, "--entrypoint=sh", tag]
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the container)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._log}
        self._process = engine.start(*words, "-c", SERVER, **pipes)
        inside = [_inside(Path(folder)) for folder in setup.limits.readable]
        limits = structs.asdict(structs.replace(setup.limits, readable=tuple(inside)))
        greeting = line_of(Greeting(limits=limits, cases=setup.cases))
        # It may be more than a pipe holds, and the other containers should start meanwhile.
        self._greeter = threading.Thread(target=self._send, args=[greeting], daemon=True)
        self._greeter.start()

    def run(self, jobs: list[Job], files: Files, within: str = "") -> list[Report]:
        keys = {name: _key(path) for name, path in files.items()}
        new = {key: _packed(files[name]) for name, key in keys.items() if key not in self._sent}
        self._is_busy = True
        self._greeter.join()
        self._send(line_of(Order(jobs=jobs, within=within, keys=keys, new_files=new)))
        self._sent = set(keys.values())
        reply = self._receive()
        self._is_busy = False
        return self._reports(reply)

    def cancel(self) -> None:
        self._cancelled = True
        if self._is_busy or self._greeter.is_alive():  # an engine that hangs would never reply
            self._process.kill()
        self._hang_up()

    def close(self) -> None:
        self.cancel()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(CLOSING_SECONDS)
        if self._process.returncode != 0:
            self._process.kill()
            with suppress(CourseError):
                self._engine.ask("rm", "--force", self._name)
        with self._process, self._log:  # closes the pipe and the log
            pass

    def _hang_up(self) -> None:
        """The server ends as soon as its input does, as it would if the grader were killed."""
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def _send(self, line: bytes) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # it has ended or was cancelled, as `_receive` tells
            send(line, self._process.stdin)

    def _receive(self) -> Reply:
        assert self._process.stdout
        line = self._process.stdout.readline()
        if line.endswith(b"\n"):
            return json.loads(line)
        if self._cancelled:
            raise Cancelled
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(CLOSING_SECONDS)
        self._log.seek(0)
        said = " ".join(self._log.read().decode(errors="replace").split())[-QUOTED:]
        raise machine.failure(
            f"the container that runs notebooks has ended ({said or 'it was killed'})",
            f"See that {self._engine.name.capitalize()} is running, and has memory to spare",
        )

    def _reports(self, reply: Reply) -> list[Report]:
        if "stop" in reply:
            raise CourseError(f"In the container: {reply['stop']}")
        if "os_error" in reply:
            raise OSError(*reply["os_error"])
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return [_report(fields) for fields in reply["reports"]]


def _report(fields: dict) -> Report:
    """JSON has made text of the steps' numbers."""
    saw = {int(step): value for step, value in fields["saw"].items()}
    cuts = {int(step): value for step, value in fields["cuts"].items()}
    return Report(fields["finished"], saw, fields["restored"], cuts)


def _key(path: Path) -> str:
    file = path.stat()
    return ascii([str(path), file.st_size, file.st_mtime_ns])


def _packed(path: Path) -> File:
    """Windows has no mode that tells a script, so there its first line does."""
    data = path.read_bytes()
    is_script = bool(path.stat().st_mode & stat.S_IXUSR) or data.startswith(b"#!")
    return File(data=base64.b64encode(data).decode(), is_script=is_script)


def _mount(folder: Path, private: list[Path]) -> str:
    """A folder that the settings open to student code. Its option is a line of CSV."""
    if any(path.resolve().is_relative_to(folder.resolve()) for path in private):
        raise CourseError(
            f"course.toml: `readable` has {folder}, which holds the course and so its key. "
            "A container sees all of a folder: name only the folders that hold data."
        )
    fields = ["type=bind", f"source={folder}", f"target={_inside(folder)}", "readonly"]
    return "--mount=" + ",".join('"{}"'.format(field.replace('"', '""')) for field in fields)


def _inside(folder: Path) -> str:
    """The same path, less any drive."""
    return "/" + "/".join(Path(os.path.normpath(folder)).parts[1:])
