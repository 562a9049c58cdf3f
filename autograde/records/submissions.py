"""The files under `submitted`, and how to tell that they have changed."""

import fnmatch
import hashlib
import io
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC
from functools import cache, cached_property
from pathlib import Path

from autograde.course import Course
from autograde.model import windows
from autograde.records import moves

IGNORED = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]  # nbgrader's default
JUNK = ["._*", ".DS_Store", "__MACOSX"]
RECEIPTS = ["timestamp.txt", "submission_secret.txt"]  # written by the exchange, not the student
OUR_STAMP = ".dtcourse"  # in an autograded folder that we wrote: what it was made from
MOST_FILES = 2000


def files_in(folder: Path, ignored: list[str]) -> dict[str, Path]:
    """Files by relative name, up to just past the limit. No links: one could lead to the key."""
    unwanted = _matcher((*ignored, *JUNK))
    found: dict[str, Path] = {}
    folders = [(str(folder), "")] if folder.is_dir() else []
    while folders and len(found) <= MOST_FILES:
        inner, prefix = folders.pop()
        for entry in os.scandir(inner):
            # Windows would open a device for an `aux.txt` that another system put on the disk.
            if unwanted(entry.name) or windows.storable(entry.name) != entry.name:
                continue
            if entry.is_file(follow_symlinks=False):
                found[prefix + entry.name] = Path(entry)
            # A folder that cannot be opened must not stop the whole class.
            elif entry.is_dir(follow_symlinks=False) and os.access(entry, os.R_OK | os.X_OK):
                folders.append((entry.path, f"{prefix}{entry.name}/"))
    return dict(sorted(found.items()))


@cache
def _matcher(patterns: tuple[str, ...]) -> Callable[[str], object]:
    return re.compile("|".join(map(fnmatch.translate, patterns))).match


def stamp_of(files: dict[str, Path]) -> str:
    stats = {name: path.stat() for name, path in files.items()}
    stamps = [(name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in stats.items()]
    return hashlib.sha256(ascii(stamps).encode()).hexdigest()


def digest_of(files: Mapping[str, Path | bytes]) -> str:
    """Each file is given by its path or by its contents."""
    whole = hashlib.sha256()
    for name, source in files.items():
        with suppress(OSError), _opened(source) as file:  # the grader reports such a file
            whole.update(ascii(name).encode() + hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()


def _opened(source: Path | bytes) -> io.BufferedIOBase:
    return source.open("rb") if isinstance(source, Path) else io.BytesIO(source)


@dataclass(frozen=True)
class Submission:
    student: str
    files: dict[str, Path]

    @cached_property
    def stamp(self) -> str:
        """On Windows, sizes and times can miss a change: see `fingerprints.change_stamp`."""
        return self.digest if windows.HERE else stamp_of(self.files)

    @cached_property
    def digest(self) -> str:
        return digest_of(self.files)

    def timestamp(self) -> str | None:
        """As the gradebook keeps it. Raises ValueError if timestamp.txt holds no time."""
        from dateutil import parser, tz

        if "timestamp.txt" not in self.files:
            return None
        text = self.files["timestamp.txt"].read_text("utf-8-sig").strip()
        words = text.split(" ")
        names_a_zone = len(words) == 3 and words[2][:1].isalpha()
        if names_a_zone and (zone := tz.gettz(words[2])):
            time = parser.parse(" ".join(words[:2])).replace(tzinfo=zone)
        else:
            time = parser.parse(text)
        in_utc = time.astimezone(UTC) if time.tzinfo else time
        return in_utc.strftime("%Y-%m-%d %H:%M:%S.%f")


def submissions(course: Course, level: str) -> dict[str, Submission]:
    """Everyone who has handed in at least one file."""
    moves.finish(course)
    ignored = course.directory_setting("ignore", IGNORED)
    found = {}
    for student in course.submitters(level):
        files = files_in(course.folder("submitted", student, level), ignored)
        if files.keys() - set(RECEIPTS):
            found[student] = Submission(student, files)
    return found
