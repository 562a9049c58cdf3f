"""The back ends. To add one, write a class that fits `Backend` and list it in `confining`."""

from functools import cache

from autograde.sandbox.container.backend import InContainer
from autograde.sandbox.interface import Backend
from autograde.sandbox.trusted.backend import AnotherUser, Bubblewrap, Landlock, Unconfined

LOCAL: list[Backend] = [Landlock(), Bubblewrap()]
UNCONFINED: list[Backend] = [Unconfined()]
# Only for a machine that is thrown away afterwards, as the last of them changes permissions.
ON_A_THROWAWAY_MACHINE: list[Backend] = [*LOCAL, AnotherUser()]


class AskedOnce:
    """A back end for one command. To find its obstacle, it may have to start a program."""

    def __init__(self, backend: Backend) -> None:
        self.name: str = backend.name
        self.confines: bool = backend.confines
        self.obstacle = cache(backend.obstacle)
        self.open = backend.open


def confining() -> list[Backend]:
    """The best first. They are made anew, as each remembers what its engine has said."""
    return [*LOCAL, InContainer("docker"), InContainer("podman")]


def allowed(on: str | None = None, unconfined: bool = False) -> list[Backend]:
    """Those that may be tried, by the user's options."""
    if unconfined:
        return UNCONFINED
    return [AskedOnce(backend) for backend in confining() if on in (None, backend.name)]
