"""Finding out which of the course's files an author's code reads."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

EVENTS = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}  # each names a path first
_seen: ContextVar[set[str] | None] = ContextVar("seen", default=None)


@contextmanager
def noting_reads(root: Path) -> Iterator[set[Path]]:
    """After the block, the set has the files opened and the folders listed under `root`."""
    _install_hook()
    names: set[str] = set()
    found: set[Path] = set()
    token = _seen.set(names)
    try:
        yield found
    finally:
        _seen.reset(token)
    for path in map(Path, names):
        installed = path.is_relative_to(sys.prefix) and not root.is_relative_to(sys.prefix)
        if not installed:  # Python's environment may lie in the course folder
            found.update(_under(root, path))


def _under(root: Path, path: Path) -> list[Path]:
    """The path as one under `root`, whether or not the author's code resolved links."""
    spellings = {Path(os.path.abspath(root)), root.resolve()}  # noqa: PTH100
    return [root / path.relative_to(top) for top in spellings if top in path.parents]


@cache
def _install_hook() -> None:
    """Cached so that it runs once, since an audit hook cannot be removed."""
    sys.addaudithook(_note_read)


def _note_read(event: str, arguments: tuple) -> None:
    if event not in EVENTS or (names := _seen.get()) is None:
        return
    caller = sys._getframe(1).f_globals.get("__name__", "")
    # An import lists whole folders. Modules are known from `sys.modules` instead.
    importing = caller.startswith(("importlib", "_frozen_importlib"))
    if isinstance(arguments[0], str | bytes | os.PathLike) and not importing:
        names.add(os.path.abspath(os.fsdecode(arguments[0])))  # noqa: PTH100


@contextmanager
def unnoted() -> Iterator[None]:
    """Within the block, reads are not noted: they are dtcourse's own, not the author's."""
    token = _seen.set(None)
    try:
        yield
    finally:
        _seen.reset(token)
