"""The versions that students' code runs on here, found without importing any library."""

import re
import sys
from contextlib import suppress
from dataclasses import replace
from importlib import metadata

from autograde.model.container import Container
from autograde.model.marks import Mark, Result
from autograde.model.names import Cause, Flag

Versions = dict[str, str]  # by library
WATCHED = ("pandas", "numpy", "scipy", "scikit-learn", "matplotlib")


def installed() -> Versions:
    versions = {"Python": f"{sys.version_info.major}.{sys.version_info.minor}"}
    for name in WATCHED:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


def in_image(container: Container) -> Versions:
    """An image has what is installed here, unless the course asks for something else."""
    versions = installed()
    if container.base != Container().base:
        versions["Python"] = f"of {container.base}"
    for requirement in container.packages:
        if asked := re.fullmatch(r"([\w.-]+)(?:\[.*\])?([<>=].*)", requirement):
            versions[asked[1].lower()] = asked[2].removeprefix("==")
    return versions


def changes(before: Versions, now: Versions) -> list[str]:
    """Empty too if the earlier versions were not recorded."""
    names = [name for name in before | now if before and before.get(name) != now.get(name)]
    return [f"{name} {before.get(name, 'none')} → {now.get(name, 'none')}" for name in names]


def best_of_both(before: Result, now: Result) -> Result:
    """For the same work and key under two sets of versions. No final mark falls."""
    marks = {name: _better(before.marks.get(name), mark) for name, mark in now.marks.items()}
    is_held = any(mark.cause == Cause.OTHER_VERSION for mark in marks.values())
    flags = {flag: why for flag, why in now.flags.items() if is_held or flag != Flag.OTHER_VERSION}
    return replace(now, marks=marks, flags=flags)


def _better(before: Mark | None, now: Mark) -> Mark:
    if before is None or before.pending:
        return now
    return now if (now.score or 0) > (before.score or 0) else before
