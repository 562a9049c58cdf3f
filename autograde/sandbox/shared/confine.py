"""What a process on Linux can give up: files by Landlock, capabilities and resources."""

import contextlib
import ctypes
import os
import struct
from functools import cache
from pathlib import Path

from autograde.model.limits import Limits

GUARDED_TRUNCATION = 3  # Linux 6.2: the first Landlock that can forbid truncating a file
SCOPED_SIGNALS = 6  # Linux 6.12: the first Landlock that keeps signals inside
MOST_OPEN_FILES = 256
# From linux/capability.h and linux/prctl.h.
CAPABILITY_VERSION_3 = 0x20080522
CAPABILITY_DATA_BYTES = 24
PR_SET_DUMPABLE = 4


def landlock_version() -> int:
    """0 if the kernel has none, or a container refuses it."""
    import py_landlock

    try:
        return py_landlock.get_abi_version()
    except py_landlock.LandlockError:
        return 0


class FileRules:
    """The paths that Landlock is to allow. Naming one is slow, so most are named before a fork."""

    def __init__(self) -> None:
        from py_landlock import AccessFs, Landlock

        self._rules = Landlock(strict=False)
        self._rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
        self._reading = AccessFs.READ_FILE | AccessFs.EXECUTE
        self._listing = AccessFs.READ_DIR
        self._writing = ~(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK)

    def allow_reading(self, *paths: Path) -> None:
        for path in paths:
            access = self._reading | self._listing if path.is_dir() else self._reading
            self._rules.add_path_rule(path, access=access)

    def allow_listing(self, *folders: Path) -> None:
        self._rules.add_path_rule(*folders, access=self._listing)

    def allow_writing(self, *folders: Path) -> None:
        self._rules.add_path_rule(*folders, access=self._writing)

    def enforce(self) -> None:
        """On this process and its descendants. Later rules can only narrow these."""
        self._rules.apply()


def drop_privileges() -> None:
    """Drop all capabilities. Root keeps its files, but can no longer raise its own limits."""
    header = ctypes.create_string_buffer(struct.pack("Ii", CAPABILITY_VERSION_3, 0))
    no_capabilities = bytes(CAPABILITY_DATA_BYTES)
    checked(libc().capset(header, no_capabilities))


def allow_inspection(allowed: bool) -> None:
    """Whether processes of the same user may read this one's memory and files, through /proc."""
    checked(libc().prctl(PR_SET_DUMPABLE, int(allowed), 0, 0, 0))


def restrict_resources(limits: Limits, already_mapped: int) -> None:
    import resource

    for kind, most in [
        (resource.RLIMIT_AS, already_mapped + limits.memory_mb * 2**20),
        (resource.RLIMIT_FSIZE, limits.files_mb * 2**20),
        (resource.RLIMIT_NOFILE, MOST_OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ]:
        with contextlib.suppress(ValueError):  # the system's own limit is lower still
            resource.setrlimit(kind, (int(most), int(most)))


@cache
def libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
