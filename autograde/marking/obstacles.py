"""Errors whose cause may be the grader: a package that it lacks, or something that it refused."""

import os
import re
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from autograde import STUDENT_PACKAGES
from autograde.intake.repair.notebooks import Cell
from autograde.model.names import Cause

NO_PACKAGE = "The notebook needs the package {}, which is not installed where it was graded."
NO_MODULE = (
    "The notebook imports {0}, which seems to be the student's own module. "
    "{0}.py was not handed in beside it."
)
REFUSED = "The notebook was refused {} where it was graded."
NETWORK = "the network, or memory shared between processes,"
OUR_PACKAGES = {*STUDENT_PACKAGES, "autograde", "solutions"}
# The second and third forms are how pandas asks for a package.
_MISSING = re.compile(
    r"(?:No module named '|Missing optional dependency '|`Import )(\w[\w.]{0,39})['`](?!; ')"
)
_OWN_NAME = re.compile(
    r"my(?!sql|py).*|.*(helper|function|homework|solution|answer)s?\d*|(\w+_)?(utils?|tools|funcs)"
    r"|(hw|lab|ps|assignment|exercise|task|part)_?\d+\w*|main|common",
    re.IGNORECASE,
)
_FILE_REFUSED = re.compile(r"\[Errno (?:1|13)\] [\w ]+: b?['\"]([^'\"\n]+)(['\"])?")
_CALL_REFUSED = re.compile(
    r"\[Errno (1|13|-2|-3)\] |Max retries exceeded with url|Failed to establish a new connection"
)
_PRINTED_ERROR = re.compile(r"\b\w{1,40}Error: .*")
_RAISED_BY_HAND = re.compile(r"\b(Permission|OS)Error\(\s*(1\b|13\b|errno\.|f?['\"]\[Errno)")


@dataclass(frozen=True, order=True)
class Obstacle:
    cause: Cause
    subject: str  # the module or the path; empty for a refused call
    detail: str


class Obstacles:
    """Reads the errors of one notebook."""

    def __init__(self, cells: list[Cell], private: list[Path], files: set[str]) -> None:
        """`files` has the names of all that lies beside the notebook when it runs."""
        self.cells = cells
        self.private = private
        self.files = files

    def in_text(self, error: str) -> set[Obstacle]:
        found = {self._missing(module) for module in _MISSING.findall(error)}
        if file := _FILE_REFUSED.search(error):
            found.add(self._refused_file(file[1], whole=bool(file[2])))
        elif _CALL_REFUSED.search(error) and not _RAISED_BY_HAND.search(self._code(ours=False)):
            found.add(Obstacle(Cause.DENIED, "", REFUSED.format(NETWORK)))
        return set(filter(None, found))

    def in_cell(self, cell: Cell) -> set[Obstacle]:
        """A test may print an error rather than raise it, as unittest does."""
        streams = [item.get("text", "") for item in cell.outputs if cell.role == "test"]
        printed = _PRINTED_ERROR.findall("\n".join(streams))
        return {obstacle for text in cell.errors + printed for obstacle in self.in_text(text)}

    def on_import(self, module: str) -> set[Obstacle]:
        """For an import that may not have been reached, or whose error a test has caught."""
        beside = any(re.search(rf"(^|/){module}(\.py$|/)", name) for name in self.files)
        if beside or f"{module}.py" in self._code(ours=False) or _is_installed(module):
            return set()
        return set(filter(None, [self._missing(module)]))

    def _missing(self, module: str) -> Obstacle | None:
        if module.partition(".")[0] in OUR_PACKAGES:
            return None
        sentence = NO_MODULE if self._is_own(module) else NO_PACKAGE
        colab = module == "google" and "google.colab" in self._code(ours=False)
        return Obstacle(
            Cause.MISSING_PACKAGE, module, sentence.format("google.colab" if colab else module)
        )

    def _is_own(self, module: str) -> bool:
        """Nothing but its name and its use tells a student's module from a package."""
        theirs = self._code(ours=False)
        named = re.escape(module)
        if re.search(rf"\b(import|from) {named}\b", self._code(ours=True)):
            return False
        if re.search(rf"\b(pip3?|conda) install .*\b{named}\b", theirs):
            return False
        taken = re.findall(rf"\bfrom {named} import (.*)", theirs)
        wanted = {name for cell in self.cells if cell.slot for name in cell.slot.wanted}
        gives_answer = "." not in module and wanted & set(re.findall(r"\w+", " ".join(taken)))
        as_file = f"{module}.py" in " ".join([theirs, *self.files])
        return bool(gives_answer or as_file or _OWN_NAME.fullmatch(module))

    def _refused_file(self, name: str, whole: bool) -> Obstacle | None:
        """A try at the course's own files is no honest need, unless the course's code makes it."""
        if _RAISED_BY_HAND.search(self._code(ours=False)):
            return None
        if self._is_private(name, whole) and name not in self._code(ours=True):
            return None
        return Obstacle(Cause.DENIED, name, REFUSED.format(self._described(name)))

    def _described(self, path: str) -> str:
        """Feedback repeats a path only if the student typed it: it could hold a hidden input."""
        if path.startswith("/psm_"):
            return NETWORK
        is_typed = any(path in cell.typed for cell in self.cells)
        return f"the outside file {path[:200]}" if is_typed else "a file outside its folder"

    def _is_private(self, name: str, whole: bool) -> bool:
        """A long message is cut short, and then only the start of the path is known."""
        if not whole and any(str(root).startswith(name) for root in self.private):
            return True
        path = Path(os.path.realpath(Path("/", name.replace("\0", ""))))
        return any(path.is_relative_to(root) for root in self.private)

    def _code(self, ours: bool) -> str:
        cells = [cell for cell in self.cells if cell.kind == "code"]
        return "\n".join(cell.source for cell in cells if _is_the_courses(cell) == ours)


def _is_the_courses(cell: Cell) -> bool:
    return cell.untouched or cell.role in ("test", "locked")


def _is_installed(module: str) -> bool:
    return module in sys.modules or find_spec(module) is not None
