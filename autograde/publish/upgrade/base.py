"""The lessons that this version ships, and the base: those that a course last took from us.

`status` asks this module whether there is something to take, so it imports nothing slow.
"""

import hashlib
from pathlib import Path

from msgspec import Struct

import autograde
from autograde.course import Course
from autograde.model.advice import command
from autograde.records import stored
from autograde.records.fingerprints import CLUTTER, files_under
from autograde.records.migrations import texts

Files = dict[str, bytes]  # by their paths within solutions/

IN_A_WHEEL = autograde.PACKAGES / "autograde" / ".solutions"  # see pyproject.toml
SHIPPED = IN_A_WHEEL if IN_A_WHEEL.is_dir() else autograde.PACKAGES / "solutions"
FORMAT_1 = SHIPPED / ".format-1.tar.xz"  # what dtcourse 0.1.0 shipped


class Base(Struct, frozen=True):
    version: str  # of the dtcourse that last offered its lessons
    offered: str  # a digest of those lessons
    files: Files  # the same, except that what was held back is still as it was before


def shipped() -> Files:
    return read(SHIPPED, ignored=(*CLUTTER, "*.ipynb"))


def read(folder: Path, ignored: tuple[str, ...] = CLUTTER) -> Files:
    return {name: path.read_bytes() for name, path in files_under(folder, ignored).items()}


def digest_of(files: Files) -> str:
    whole = hashlib.sha256()
    for name in sorted(files):
        whole.update(name.encode() + b"\0" + files[name] + b"\0")
    return whole.hexdigest()


def path_of(course: Course) -> Path:
    """Inside solutions/, so that a copy from a backup brings its own base along."""
    return course.root / "solutions" / ".base.json"


def load(course: Course) -> Base:
    return stored.read(path_of(course), Base, None) or _of_format_1()


def _of_format_1() -> Base:
    """Migrated as the course's copy is, so that the migration does not count as an edit."""
    import tarfile

    files = {}
    with tarfile.open(FORMAT_1) as archive:
        for member in archive:
            if file := archive.extractfile(member):
                files[member.name] = texts.migrated(f"solutions/{member.name}", file.read())
    return Base("0.1.0", digest_of(files), files)


def has_news(course: Course) -> bool:
    """Whether this version has lessons that `upgrade` has not yet offered to this course."""
    if not (course.root / "solutions").is_dir():
        return False
    base = stored.read(path_of(course), Base, None)
    return base is None or (base.offered != digest_of(shipped()) and not is_newer(base))


def is_newer(base: Base) -> bool:
    """Whether the course has the lessons of a later dtcourse than this one."""
    return _numbers(base.version) > _numbers(autograde.__version__)


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdigit()]


def conflicts_folder(course: Course) -> Path:
    return course.root / "upgrades" / "conflicts"


def conflict_lines(course: Course) -> list[str]:
    """A conflict is open for as long as its file exists."""
    paths = files_under(conflicts_folder(course)).values()
    if not paths:
        return []
    return [
        "Conflicts: your text is in use, and these files show the other version.",
        *(f"    {path.relative_to(course.root).as_posix()}" for path in paths),
        "To settle one, copy what you want from it into solutions/, then delete it.",
    ]


def notices(course: Course) -> list[str]:
    """The lines that `status` adds: lessons to take, and conflicts to settle."""
    lines = conflict_lines(course)
    if has_news(course):
        lines.append(f"This dtcourse has newer lessons. To take them: {command('upgrade')}")
    return lines
