"""What keeps a job from the files outside its folder. Seccomp does the rest, behind each."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograde import PACKAGES
from autograde.sandbox.shared import access, confine
from autograde.sandbox.shared.messages import Wall, WarmSetup

SPARE_USERS = range(20_000, 60_000)  # within what a rootless container has


class Open:
    """No wall. The others say what they add, and when."""

    keeps_signals_in = False
    guards_truncation = True

    def __init__(self, setup: WarmSetup) -> None:
        self.scratch = Path(setup["scratch"])
        self.setup = setup

    def build(self) -> None:
        """Once, in the warm process, when it has loaded all that no child may read."""

    @contextmanager
    def while_a_job_runs(self) -> Iterator[None]:
        """In the warm process."""
        yield

    def enter(self, folder: Path) -> None:
        """In the child, before any student code."""


class Landlocked(Open):
    def __init__(self, setup: WarmSetup) -> None:
        super().__init__(setup)
        self.keeps_signals_in = confine.landlock_version() >= confine.SCOPED_SIGNALS
        self.guards_truncation = confine.landlock_version() >= confine.GUARDED_TRUNCATION

    def build(self) -> None:
        font_cache = Path(os.environ["MPLCONFIGDIR"])
        readable = access.existing(access.readable_paths(self.setup["limits"]["readable"]))
        roots = [*dict.fromkeys(readable), font_cache]
        private = access.private_paths(map(Path, self.setup["private"]))
        public = [part for root in roots for part in access.without(root, private)]
        rules = confine.FileRules()
        rules.allow_reading(*public, Path("/proc"))
        rules.allow_writing(self.scratch, font_cache)
        rules.allow_listing(*access.package_folders())
        rules.enforce()
        confine.drop_privileges()
        self.job_rules = confine.FileRules()  # each child completes its own copy
        self.job_rules.allow_reading(*roots)

    def enter(self, folder: Path) -> None:
        self.job_rules.allow_reading(Path("/proc/self"))
        self.job_rules.allow_writing(folder)
        self.job_rules.enforce()


class _ByPermissions(Open):
    """Files are closed by their modes, which seccomp keeps a job from changing.

    It runs on a copy of our packages that is thrown away afterwards.
    """

    def build(self) -> None:
        for path in [PACKAGES / "autograde", *access.loaded_student_code()]:
            path.chmod(0)
        confine.allow_inspection(False)

    @contextmanager
    def while_a_job_runs(self) -> Iterator[None]:
        """The job can pass through the scratch folder to its own, and do nothing else there."""
        own_home = Path(self.setup["home"])
        own_home.chmod(0)
        self.scratch.chmod(0o111)
        yield
        self.scratch.chmod(0o711)
        own_home.chmod(0o700)

    def enter(self, folder: Path) -> None:
        os.environ["MPLCONFIGDIR"] = str(folder / ".matplotlib")
        confine.allow_inspection(True)


class Bubblewrapped(_ByPermissions):
    """bubblewrap shows no file of the grader's, and only our copy and the scratch are writable."""

    def build(self) -> None:
        for path in [*PACKAGES.rglob("*"), PACKAGES]:
            path.chmod(0o555)
        super().build()


class AsAnotherUser(_ByPermissions):
    keeps_signals_in = True

    def build(self) -> None:
        super().build()
        self.user = secrets.choice(SPARE_USERS)

    def enter(self, folder: Path) -> None:
        if folder.stat().st_uid != self.user:  # or else an earlier job has had its turn in it
            for path in [*folder.rglob("*"), folder]:
                os.lchown(path, self.user, self.user)
        os.setgroups([])
        os.setgid(self.user)
        os.setuid(self.user)
        super().enter(folder)


WALLS: dict[str, type[Open]] = {
    Wall.NONE: Open,
    Wall.LANDLOCK: Landlocked,
    Wall.BUBBLEWRAP: Bubblewrapped,
    Wall.ANOTHER_USER: AsAnotherUser,
}
