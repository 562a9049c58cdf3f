"""Whose code is running: standard error fails a test, unless the student's own code wrote it."""

import sys
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from IPython.core.compilerop import CachingCompiler


class Authorship:
    def __init__(self) -> None:
        self.students_turn = False  # whether the statement in hand is the student's
        self.folder = ""  # the job's
        self.students_files: set[Path] = set()
        # For each code object, whether the student wrote it. It is looked up by id, as equal code
        # may have two authors, and it is kept so that its id is not used again.
        self._compiled: dict[int, tuple[CodeType, bool]] = {}

    def note(self, code: CodeType) -> None:
        self._compiled[id(code)] = (code, self.students_turn)
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                self.note(constant)

    def student_is_running(self) -> bool:
        """The innermost cell or file of the assignment decides. Libraries act for their caller."""
        frame: FrameType | None = sys._getframe()
        while frame:
            code = frame.f_code
            if id(code) in self._compiled:
                _, is_students = self._compiled[id(code)]
                return is_students
            if code.co_filename.startswith(self.folder):
                return Path(code.co_filename) in self.students_files
            frame = frame.f_back
        return False


class Compiler(CachingCompiler):
    """Cells, and the bodies of magics such as `%%time`, are all compiled here."""

    authorship: Authorship | None = None

    def __call__(self, *arguments: Any, **options: Any) -> CodeType:
        code = super().__call__(*arguments, **options)
        if self.authorship:
            self.authorship.note(code)
        return code
