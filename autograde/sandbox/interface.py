"""What every back end offers. Nothing here assumes that jobs run on this machine."""

import shutil
import stat
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from autograde.model.container import Container
from autograde.model.errors import CourseError
from autograde.model.limits import Limits
from autograde.model.progress import Progress
from autograde.sandbox.results import Report
from autograde.sandbox.steps import Job

Files = dict[str, Path]  # for each name in the working folder, the file to copy there


@dataclass(frozen=True)
class Setup:
    """What all the jobs of one sandbox share. It holds no expected result."""

    limits: Limits
    private: list[Path] = field(default_factory=list)  # what student code must not read
    # Lists of hidden inputs, by name. None if no job will read a variable or call a function.
    cases: dict[str, list] | None = field(default_factory=dict)
    container: Container = Container()
    code: list[Path] = field(default_factory=list)  # folders whose imports the jobs may share
    foreseen: str = ""  # code that a job will run, whose slow imports may be begun at once


class Unusable(CourseError):
    """A back end cannot run here, though another might."""


class Cancelled(CourseError):
    def __init__(self) -> None:
        super().__init__("Grading was interrupted.")


class Sandbox(Protocol):
    """Runs one submission at a time, and stays warm between them. Open one for each core."""

    limits: Limits
    forbidden: list[Path]  # what it refuses on purpose, under the paths that student code sees

    def run(self, jobs: list[Job], files: Files, within: str = "") -> list[Report]:
        """Run the jobs in turn, each in a new process, and report on each.

        They share a new working folder, which holds `files` and whose path ends in `within`.
        The arguments are left as they are. If the machine fails, this raises CourseError, so
        that no mark comes of it.
        """

    def cancel(self) -> None:
        """From another thread: make `run` end its job and raise Cancelled."""

    def close(self) -> None:
        """End its processes and delete its files."""


class Backend(Protocol):
    """One way to run student code."""

    @property
    def name(self) -> str:
        """As `--on` and `doctor` spell it."""

    @property
    def confines(self) -> bool: ...

    def obstacle(self) -> str | None:
        """Why it cannot be used on this machine and what would mend that, if it cannot."""

    def open(self, setup: Setup, most: int, progress: Progress) -> Iterator[Sandbox]:
        """From one to `most` sandboxes, each of which has begun to warm up."""


def copy_files(files: Files, folder: Path) -> None:
    """The copies get ordinary permissions, but an executable script stays executable."""
    for name, path in files.items():
        copy = folder / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
        if path.stat().st_mode & stat.S_IXUSR:
            copy.chmod(copy.stat().st_mode | stat.S_IXUSR)
