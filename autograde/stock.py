"""The hidden test, for stock `nbgrader autograde`. Released notebooks name this module."""

import sys
from functools import cache
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

from autograde import PACKAGES

if TYPE_CHECKING:
    from autograde.marking.kernel_run import KernelRun


def mark(level: str, name: str, namespace: dict[str, Any]) -> float:
    """The score, which nbgrader takes as partial credit."""
    return _run_of(level).score(name, namespace)


@cache
def _run_of(level: str) -> "KernelRun":
    """The notebook has loaded the `dtlesson` that was released with it. Marking needs our own."""
    for module in [name for name in sys.modules if name.partition(".")[0] == "dtlesson"]:
        del sys.modules[module]
    with patch.object(sys, "path", [str(PACKAGES), *sys.path]):
        from autograde.marking.kernel_run import run_here

        return run_here(level)
