"""A course folder: where its parts are, and its settings."""

import os
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograde import disk
from autograde.model.errors import BadSetting, CourseError
from autograde.model.toml_faults import explained

if TYPE_CHECKING:  # the settings take long to import, and `--help` needs none
    from autograde.model.settings import Settings

KEPT = """course.toml nbgrader_config.py secret.txt roster.json id-decisions.json lms-columns.json
groups.json member-marks.json excusals.json times.json rewordings.json
forgotten.json remedies.json returned solutions exams bank collected marking backups""".split()  # noqa: SIM905


@contextmanager
def refusing_bad_settings() -> Iterator[None]:
    try:
        yield
    except BadSetting as error:
        raise CourseError(f"course.toml: {error}") from None


@dataclass(frozen=True)
class Course:
    """An nbgrader course folder. One made by `dtcourse init` also has `course.toml`."""

    root: Path

    @cached_property
    def _toml(self) -> dict[str, Any]:
        path = self.root / "course.toml"
        try:
            text = path.read_text("utf-8-sig") if path.exists() else ""
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise CourseError(f"{path} cannot be read: {explained(error, text)}") from None
        except ValueError as error:
            raise CourseError(f"{path} cannot be read: {error}. Mend it, as UTF-8 TOML.") from None

    @cached_property
    def settings(self) -> "Settings":
        from autograde.model.settings import parse

        with refusing_bad_settings():
            return parse(self._toml)

    def sets(self, table: str, name: str) -> bool:
        """Whether the instructor chose this setting, rather than left it at its default."""
        return name in self._toml.get(table, {})

    def check(self) -> None:
        """Refuse settings that are wrong, before a command has done anything."""
        from autograde.model.settings import check_levels

        with refusing_bad_settings():
            check_levels(self.settings, self.levels, self.exams)
        if (self.root / "secret.txt").exists():
            _ = self.secret

    def check_roster(self) -> None:
        """Without the roster, names and excusals would be missing from every export."""
        roster = self.root / "roster.json"
        if (self.root / "collected" / "columns.json").exists() and not roster.exists():
            raise CourseError(
                f"{roster} is gone. Restore it from your backup, or import the class list again "
                "with `dtcourse roster FILE`."
            )

    def keeps(self, path: Path) -> bool:
        """Whether writing there would overwrite a fact or a decision."""
        own = [*(self.root / name for name in KEPT), self.gradebook]
        own += [self.folder("source"), self.folder("submitted")]
        if not path.exists():
            return False
        places = [path, *path.resolve().parents]
        # Not by name: on some disks, Roster.json is roster.json.
        return any(place.samefile(one) for one in filter(Path.exists, own) for place in places)

    @cached_property
    def nbgrader(self) -> dict[str, dict[str, Any]]:
        """What `nbgrader_config.py` sets, by class name."""
        from traitlets.config.loader import PyFileConfigLoader

        path = self.root / "nbgrader_config.py"
        try:
            return dict(PyFileConfigLoader(str(path)).load_config()) if path.exists() else {}
        except Exception as error:
            raise CourseError(f"{path} fails: {error!r}. Mend it and try again.") from None

    def directory_setting(self, name: str, default: Any) -> Any:
        return self.nbgrader.get("CourseDirectory", {}).get(name, default)

    def folder(self, step: str, *parts: str) -> Path:
        """For example `folder("source", level)` or `folder("submitted", student, level)`."""
        return self.root.joinpath(self.directory_setting(f"{step}_directory", step), *parts)

    def name_of(self, path: Path) -> str:
        """Its path from the course folder, spelt alike on every system."""
        return os.path.relpath(path, self.root).replace(os.sep, "/")

    @property
    def gradebook(self) -> Path:
        url = self.directory_setting("db_url", "sqlite:///gradebook.db")
        if not url.startswith("sqlite:///"):
            raise CourseError("dtcourse needs an SQLite gradebook: change CourseDirectory.db_url.")
        return self.root / url.removeprefix("sqlite:///")

    @property
    def private_paths(self) -> list[Path]:
        """All that student code must not reach. nbgrader lets some of it lie outside the root."""
        steps = ("source", "submitted", "autograded", "feedback")
        return [self.root, self.gradebook, *map(self.folder, steps)]

    @property
    def secret(self) -> str:
        path = self.root / "secret.txt"
        if not path.exists():
            raise CourseError(f"{path} is gone. Restore it from your backup of the course folder.")
        if not (secret := path.read_text("utf-8", errors="replace").strip()):
            raise CourseError(
                f"{path} is empty, so anyone could work out the numbers. Restore it from your "
                "backup, or write a long random text into it. Released levels keep their numbers."
            )
        return secret

    def has_lesson(self, level: str) -> bool:
        """False for a plain nbgrader assignment."""
        return (self.root / "solutions" / level / "lesson.md").exists()

    def has_exam(self, name: str) -> bool:
        """Its file may be gone while its numbers are still there, and the other way round."""
        paths = (f"exams/{name}/exam.toml", f"bank/exams/{name}.json")
        return any((self.root / path).exists() for path in paths)

    @property
    def exams(self) -> list[str]:
        planned = {path.parent.name for path in self.root.glob("exams/*/exam.toml")}
        return sorted(planned | {path.stem for path in self.root.glob("bank/exams/[!.]*.json")})

    @property
    def levels(self) -> list[str]:
        """The levels, released or not, and any plain nbgrader assignments. Then the exams."""
        files = [*self.root.glob("solutions/*/lesson.md"), *self.folder("source").glob("*/*.ipynb")]
        return [*sorted({path.parent.name for path in files}), *self.exams]

    def level(self, name: str) -> str:
        """The level that `name` stands for: `2` will do for `2-application`."""
        name = name.rstrip("/\\")
        levels = self.levels
        if not levels:
            raise CourseError(
                f"{self.root} is not a course folder. Go to one, name it with "
                "`dtcourse --course DIR`, or make one with `dtcourse init DIR`."
            )
        fitting = [n for n in levels if name.lower() in n.split("-", 1) and not self.has_exam(n)]
        found = [name] if name in levels else fitting
        if len(found) != 1:
            raise CourseError(f"There is no level {name!r}. Choose from: {', '.join(levels)}.")
        return found[0]

    def submitters(self, level: str = "") -> list[str]:
        """The students with a folder under `submitted` for this level, or for any."""
        submitted = self.folder("submitted")
        names = sorted(os.listdir(submitted)) if submitted.is_dir() else []  # noqa: PTH208
        # Not pathlib, which is several times slower, and each command asks this several times.
        return [n for n in names if n[0] != "." and os.path.isdir(f"{submitted}/{n}/{level}")]  # noqa: PTH112

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Wait until no other dtcourse command is changing this course. May be nested."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.root / ".lock", is_singleton=True)
        try:
            held = lock.acquire(timeout=1)
        except Timeout:
            print("Waiting for another dtcourse command on this course to end.", file=sys.stderr)
            held = lock.acquire()
        with held:
            yield


def write_whole(path: Path, data: str | bytes, mode: int = 0o644) -> None:
    """Replace a file in one step, so that a killed run never leaves half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.unlink(missing_ok=True)
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data.encode(errors="replace") if isinstance(data, str) else data)
        disk.patiently(draft.replace, path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None  # a full disk names no file
