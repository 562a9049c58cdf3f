"""Which files student code may read: Python, its packages and the system's, but no key."""

import os
import site
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograde import PACKAGES, STUDENT_PACKAGES

SHIPPED = [PACKAGES / name for name in STUDENT_PACKAGES]
SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/local/bin
    /usr/local/lib /etc/ld.so.cache /etc/localtime /etc/fonts /etc/mime.types /dev/urandom
    /dev/zero /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu /sys/fs/cgroup
"""


def package_folders() -> list[Path]:
    """Where packages are installed, also if a `.pth` file or PYTHONPATH leads there."""
    added = [folder for folder in _existing(sys.path) if any(folder.glob("*.dist-info"))]
    return _existing([*site.getsitepackages(), site.getusersitepackages(), *added, *SHIPPED])


def readable_roots(also: Iterable[str]) -> list[Path]:
    python: list[str | Path] = [sys.prefix, sys.base_prefix, *sys.path, *package_folders()]
    return list(dict.fromkeys(_existing([*SYSTEM.split(), *python, *also])))


def private_paths(course: Iterable[Path]) -> set[Path]:
    """The course, the package's own copy of it, and the source of the loaded reference."""
    installed = PACKAGES in package_folders()
    ours = [PACKAGES / "solutions", PACKAGES / "autograde"] if installed else [PACKAGES]
    # Unreadable, or a fresh import would get round the ban on ready-made functions.
    loaded = [m.__file__ for n, m in sys.modules.items() if n.partition(".")[0] in STUDENT_PACKAGES]
    compiled = [folder / "__pycache__" for folder in SHIPPED]
    return set(_existing([*course, *ours, *filter(None, loaded), *compiled]))


def without(root: Path, private: set[Path]) -> Iterator[Path]:
    """The largest parts of `root` that hold nothing private. Landlock can only allow."""
    if root in private:
        return
    if not any(root in path.parents for path in private):
        yield root
        return
    for child in root.iterdir():
        if not child.is_symlink():
            yield from without(child, private)


def _existing(paths: Iterable[str | Path]) -> list[Path]:
    return [Path(path).resolve() for path in paths if os.access(path, os.F_OK)]
