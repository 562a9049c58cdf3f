"""The versions that students' code runs on here, found without importing any library."""

import re
import sys
from contextlib import suppress
from importlib import metadata

from autograde.model.container import Container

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
