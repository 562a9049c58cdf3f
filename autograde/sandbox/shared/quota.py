"""How much a job holds on disk."""

import contextlib
import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

ENTRY_COST = 16384  # of each file or folder, so that a flood of empty ones counts too


@dataclass(frozen=True)
class Quota:
    folder: str
    most_bytes: float  # counting the files that the job began with
    strict: bool  # measure after every statement, to find the one that exceeds it

    def is_exceeded(self, pids: Iterable[int]) -> bool:
        nameless = {file.st_ino: _bytes(file) for pid in pids for file in _nameless_files(pid)}
        return bytes_in(self.folder) + sum(nameless.values()) > self.most_bytes


def bytes_in(folder: Path | str) -> int:
    total = 0
    folders = [str(folder)]
    while folders:
        for entry in _entries(folders.pop()):
            with contextlib.suppress(OSError):  # it has just been deleted
                total += ENTRY_COST + _bytes(entry.stat(follow_symlinks=False))
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
    return total


def _nameless_files(pid: int) -> Iterator[os.stat_result]:
    """Open files that no folder lists, such as a `tempfile.TemporaryFile`."""
    for entry in _entries(f"/proc/{pid}/fd"):
        with contextlib.suppress(OSError):
            file = entry.stat()
            if stat.S_ISREG(file.st_mode) and file.st_nlink == 0:
                yield file


def _entries(folder: str) -> Iterator[os.DirEntry]:
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        yield from entries


def _bytes(file: os.stat_result) -> int:
    """Its length or its blocks, since space can be reserved past a file's end."""
    return max(file.st_size, getattr(file, "st_blocks", 0) * 512)
