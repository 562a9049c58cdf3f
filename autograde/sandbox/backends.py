"""Choosing a back end. To add one, write a class that fits `Sandbox` and list it in CONFINING."""

from autograde.model.errors import CourseError
from autograde.sandbox.interface import Sandbox, Setup
from autograde.sandbox.trusted.local import LocalSandbox, UnconfinedSandbox

CONFINING: list[type[Sandbox]] = [LocalSandbox]  # in order of preference


def open_sandbox(setup: Setup, confined: bool) -> Sandbox:
    """The first back end that can confine code here, or else, if asked for, an unconfined one."""
    backend = require_confinement() if confined else UnconfinedSandbox
    return backend(setup)


def can_confine() -> bool:
    return any(backend.obstacle() is None for backend in CONFINING)


def require_confinement() -> type[Sandbox]:
    """The back end that will confine code. Raises CourseError if none can."""
    obstacles = []
    for backend in CONFINING:
        obstacle = backend.obstacle()
        if obstacle is None:
            return backend
        obstacles.append(obstacle)
    raise CourseError(
        f"Student code cannot be confined here: {'; '.join(obstacles)}. Unconfined, it can read "
        "the key and change your files. Grade on Linux 6.2 or later, or accept that with "
        "--no-sandbox."
    )
