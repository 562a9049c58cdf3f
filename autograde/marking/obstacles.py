"""Errors whose cause may be the grader: a package that it lacks or has otherwise, or a refusal."""

import os
import re
import shutil
import sys
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from autograde import STUDENT_PACKAGES
from autograde.intake.repair.notebooks import Cell
from autograde.marking.other_version import OtherVersion
from autograde.model import windows
from autograde.model.cells import Role
from autograde.model.names import Cause

NO_PACKAGE = "The notebook needs the package {}, which is not installed where it was graded."
NO_MODULE = (
    "The notebook imports {0}, which seems to be the student's own module. "
    "{0}.py was not handed in beside it."
)
REFUSED = "The notebook was refused {} where it was graded."
NO_PROGRAM = "The notebook runs the program {}, which cannot be had where it was graded."
PROGRAM_REFUSED = "A program that the notebook runs was refused something where it was graded."
RENAMED = "The notebook opens a file that had to be stored as {} where it was graded."
NETWORK = "the network, or memory shared between processes,"
OUR_PACKAGES = {*STUDENT_PACKAGES, "autograde", "solutions"}
# The second and third forms are how pandas asks for a package.
_MISSING = re.compile(
    r"(?:No module named '|Missing optional dependency '|`Import )(\w[\w.]{0,39})['`](?!; ')"
)
# Names that students tend to give their own modules.
_OWN_NAME = re.compile(
    r"my(?!sql|py).*|.*(helper|function|homework|solution|answer)s?\d*|(\w+_)?(utils?|tools|funcs)"
    r"|(hw|lab|ps|assignment|exercise|task|part)_?\d+\w*|main|common",
    re.IGNORECASE,
)
# The second group, the closing quote, is absent if the message was cut short.
_NAMED = r"[\w -]+: b?['\"]([^'\"\n]+)(['\"])?"
# 18 is a move to another folder, which the first Landlock refuses. 30 is a read-only file system.
_FILE_REFUSED = re.compile(rf"\[Errno (?:1|13|18|30)\] {_NAMED}")
_FILE_ABSENT = re.compile(rf"\[Errno 2\] {_NAMED}")
_CALL_REFUSED = re.compile(
    r"\[Errno (1|13|-2|-3)\] |Max retries exceeded with url|Failed to establish a new connection"
)
# As subprocess says it, or a shell.
_PROGRAM_ABSENT = re.compile(
    r"(?:\[Errno 2\] No such file or directory: '|sh: (?:line )?\d+: )([\w.+-]{1,40})"
    r"(?:'|: (?:command )?not found|: Permission denied)"
)
# As a program says it, which may then go on, or fail with no error of Python's.
_PROGRAM_COMPLAINS = re.compile(
    r"^.{0,300}: (?:Permission denied|Operation not permitted|Read-only file system)$", re.MULTILINE
)
_PRINTED_ERROR = re.compile(r"\b\w{1,40}Error: .*")
_RAISED_BY_HAND = re.compile(r"\b(Permission|OS)Error\(\s*(1\b|13\b|errno\.|f?['\"]\[Errno)")


@dataclass(frozen=True, order=True)
class Obstacle:
    cause: Cause
    subject: str  # the module or the path; empty for a refused call
    detail: str
    lasts: bool = False  # a program may have been meant to make a file for any later cell


class Obstacles:
    """Reads the errors of one notebook."""

    def __init__(
        self, cells: list[Cell], forbidden: list[Path], files: set[str], other_version: OtherVersion
    ) -> None:
        """`forbidden` is the sandbox's. `files` names all that lies beside the running notebook."""
        self.cells = cells
        self.forbidden = forbidden
        self.files = files
        self.other_version = other_version

    def in_text(self, error: str) -> set[Obstacle]:
        found = {self._missing(module) for module in _MISSING.findall(error)}
        if file := _FILE_REFUSED.search(error) or _hidden_file(error):
            found.add(self._refused_file(file[1], whole=bool(file[2])))
        elif _CALL_REFUSED.search(error) and not self._raises_refusals():
            found.add(Obstacle(Cause.DENIED, "", REFUSED.format(NETWORK)))
        if why := self.other_version.explain(error):
            found.add(Obstacle(Cause.OTHER_VERSION, _last_quoted(error), why))
        return set(filter(None, found)) | _missing_programs(error) | self._renamed(error)

    def _renamed(self, error: str) -> set[Obstacle]:
        """A file that was handed in under a name which Windows cannot store."""
        file = _FILE_ABSENT.search(error)
        if not file or (stored := windows.storable(file[1])) == file[1] or stored not in self.files:
            return set()
        return {Obstacle(Cause.DENIED, file[1], RENAMED.format(stored))}

    def in_cell(self, cell: Cell) -> set[Obstacle]:
        if not cell.outputs:
            return set()
        errors = cell.errors
        printed = "\n".join(output.get("text", "") for output in cell.outputs)
        if cell.role == Role.TEST:  # it may print an error rather than raise it, as unittest does
            errors = errors + _PRINTED_ERROR.findall(printed)
        found = {obstacle for error in errors for obstacle in self.in_text(error)}
        return found | (_missing_programs(printed) or self._refused_to_a_program(printed))

    def _refused_to_a_program(self, printed: str) -> set[Obstacle]:
        forbidden = list(map(str, self.forbidden))
        complaints = _PROGRAM_COMPLAINS.findall(printed)
        if all(any(path in line for path in forbidden) for line in complaints):
            return set()
        return {Obstacle(Cause.DENIED, "", PROGRAM_REFUSED)}

    def on_import(self, module: str) -> set[Obstacle]:
        """For an import that may not have been reached, or whose error a test has caught."""
        if _is_installed(module) or f"{module}.py" in self._students_code:
            return set()
        if any(re.search(rf"(^|/){module}(\.py$|/)", name) for name in self.files):
            return set()
        obstacle = self._missing(module)
        return {obstacle} if obstacle else set()

    def _missing(self, module: str) -> Obstacle | None:
        if module.partition(".")[0] in OUR_PACKAGES:
            return None
        sentence = NO_MODULE if self._is_own(module) else NO_PACKAGE
        is_colab = module == "google" and "google.colab" in self._students_code
        shown = "google.colab" if is_colab else module
        return Obstacle(Cause.MISSING_PACKAGE, module, sentence.format(shown))

    def _is_own(self, module: str) -> bool:
        """Guess from its name and its use whether it is the student's module, not a package."""
        escaped = re.escape(module)
        if re.search(rf"\b(import|from) {escaped}\b", self._courses_code):
            return False
        if re.search(rf"\b(pip3?|conda) install .*\b{escaped}\b", self._students_code):
            return False
        named_as_file = f"{module}.py" in " ".join([self._students_code, *self.files])
        return named_as_file or self._gives_an_answer(module) or bool(_OWN_NAME.fullmatch(module))

    def _gives_an_answer(self, module: str) -> bool:
        """Whether the student imports from it a name that an answer is to define."""
        if "." in module:
            return False
        lists = re.findall(rf"\bfrom {re.escape(module)} import (.*)", self._students_code)
        imported = re.findall(r"\w+", " ".join(lists))
        wanted = {name for cell in self.cells if cell.slot for name in cell.slot.wanted}
        return not wanted.isdisjoint(imported)

    def _raises_refusals(self) -> bool:
        """Whether the student's own code may have made a refusal up."""
        return bool(_RAISED_BY_HAND.search(self._students_code))

    def _refused_file(self, name: str, whole: bool) -> Obstacle | None:
        """None for a forbidden file, which honest work needs only if the course's code names it."""
        if self._raises_refusals():
            return None
        if self._is_forbidden(name, whole) and name not in self._courses_code:
            return None
        return Obstacle(Cause.DENIED, name, REFUSED.format(self._described(name)))

    def _described(self, path: str) -> str:
        """Feedback repeats a path only if the student typed it: it could hold a hidden input."""
        if path.startswith("/psm_"):
            return NETWORK
        is_typed = any(path in cell.typed for cell in self.cells)
        return f"the outside file {path[:200]}" if is_typed else "a file outside its folder"

    def _is_forbidden(self, name: str, whole: bool) -> bool:
        """Unless `whole`, the message was cut short and `name` is only the start of the path."""
        if _is_on_the_network(name):
            return False
        if not whole and any(str(root).startswith(name) for root in self.forbidden):
            return True
        path = Path(os.path.realpath(Path("/", name.replace("\0", ""))))
        return any(path.is_relative_to(root) for root in self.forbidden)

    @cached_property
    def _courses_code(self) -> str:
        return _code_of([cell for cell in self.cells if is_the_courses(cell)])

    @cached_property
    def _students_code(self) -> str:
        return _code_of([cell for cell in self.cells if not is_the_courses(cell)])


def is_the_courses(cell: Cell) -> bool:
    """Whether the student wrote none of it."""
    return cell.untouched or cell.role in (Role.TEST, Role.LOCKED)


def _code_of(cells: list[Cell]) -> str:
    return "\n".join(cell.source for cell in cells if cell.kind == "code")


def _last_quoted(error: str) -> str:
    """The name that is missing, by which the statement that raised the error is found."""
    return "".join(re.findall(r"'(\w+)'", error)[-1:])


def _hidden_file(error: str) -> re.Match[str] | None:
    """A file that is on this machine, and that the sandbox's own file system lacks."""
    file = _FILE_ABSENT.search(error)
    if not file or _is_on_the_network(file[1]):
        return None
    is_here = Path(file[1]).is_absolute() and os.path.lexists(file[1])
    return file if is_here else None


def _missing_programs(text: str) -> set[Obstacle]:
    """Those that this machine has, and the sandbox does not."""
    names = [name for name in set(_PROGRAM_ABSENT.findall(text)) if shutil.which(name)]
    return {Obstacle(Cause.DENIED, name, NO_PROGRAM.format(name), lasts=True) for name in names}


def _is_on_the_network(name: str) -> bool:
    """On Windows, merely asking about such a path would call the machine that it names."""
    return sys.platform == "win32" and name.replace("\\", "/").startswith("//")


def _is_installed(module: str) -> bool:
    return module in sys.modules or find_spec(module) is not None
