"""One submission's way from its files to its result, and to the folder that formgrader reads."""

import errno
import json
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from autograde import disk
from autograde.course import Course
from autograde.intake.repair.handin import HandIn, open_hand_in
from autograde.intake.repair.notebooks import Unreadable, as_notebook
from autograde.intake.repair.template import templates
from autograde.marking.doubts import Doubts
from autograde.marking.identity import Directory
from autograde.marking.libraries import Versions, installed
from autograde.model.advice import command
from autograde.model.bank import Bank
from autograde.model.errors import CourseError
from autograde.model.marks import Result
from autograde.model.names import Flag, Status
from autograde.records import assignment
from autograde.records.key import key_digest
from autograde.records.submissions import OUR_STAMP, Submission
from autograde.sandbox.interface import Files, Sandbox, copy_files

# What a handed-in file can cause by its name, as when it is also the name of a folder.
ODD_NAME = {errno.EISDIR, errno.ENOTDIR, errno.EEXIST, errno.ENAMETOOLONG, errno.EILSEQ}
LONGEST_FAILURE = 300


class HandInMarker(Protocol):
    """A LevelMarker or an AssignmentMarker."""

    shown: Files  # the course's files that formgrader needs beside the notebook

    def mark(self, sandbox: Sandbox, hand_in: HandIn, result: Result) -> Result: ...


class SubmissionMarker:
    def __init__(
        self,
        course: Course,
        level: str,
        bank: Bank | None,
        directory: Directory,
        libraries: Versions | None = None,
    ) -> None:
        self.libraries = libraries or installed()
        self.course = course
        self.level = level
        self.templates = templates(course, level)
        self.key_digest = key_digest(course, level)
        self.marker = _marker(course, level, bank, directory)
        self.doubts = Doubts(course, level, self.templates, assignment.items(course, level))

    def mark(self, sandbox: Sandbox, submission: Submission) -> Result:
        """A failure of this machine stops the run. It is never a student's status."""
        folder = self.course.folder("autograded", submission.student, self.level)
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            return self._mark(sandbox, submission, folder)
        except OSError as error:
            places = f"{folder.parents[1]} and of the temporary folder"
            step = disk.remedy(error, f"Check the free space and the permissions of {places}.")
            raise CourseError(
                f"Grading stopped at {submission.student}, and no mark was changed by that: "
                f"{error}. {step} Then run `{command('grade', self.level)}` again."
            ) from None

    def _mark(self, sandbox: Sandbox, submission: Submission, folder: Path) -> Result:
        result = replace(_dated(submission), libraries=self.libraries)
        try:
            hand_in = open_hand_in(submission.files, self.templates, sandbox.limits.files_mb)
            result = self.marker.mark(sandbox, hand_in, result)
            result = self.doubts.raised(result, hand_in, sandbox.forbidden)
            self._write(folder, hand_in, submission.digest + self.key_digest)
            return result
        except Unreadable as cause:
            flags = {Flag.UNREADABLE: f"{cause}."}
        except Exception as error:  # one student's odd file must not cost the class their marks
            if _would_recur(error, submission):
                raise
            why = f"The grader failed with {type(error).__name__}: {error}"
            flags = {Flag.NOT_MARKED: why[:LONGEST_FAILURE]}
        disk.tidy_away(folder)
        return Result(result.student, Status.UNREADABLE, {}, flags, timestamp=result.timestamp)

    def _write(self, folder: Path, hand_in: HandIn, stamp: str) -> None:
        """Write formgrader's folder as a draft, which replaces the earlier one once it is whole."""
        draft = folder.with_name(f".{folder.name}.part")
        disk.tidy_away(draft)
        try:
            self._fill(draft, hand_in)
            (draft / OUR_STAMP).write_text(stamp, "utf-8")
            disk.remove_folder(folder)
            disk.patiently(draft.rename, folder)
        finally:
            disk.tidy_away(draft)

    def _fill(self, draft: Path, hand_in: HandIn) -> None:
        draft.mkdir()
        copy_files(hand_in.companions | self.marker.shown, draft)
        for template in self.templates:
            notebook = as_notebook(hand_in.notebooks[template.name], template)
            (draft / f"{template.name}.ipynb").write_text(json.dumps(notebook), "utf-8")


def _would_recur(error: Exception, submission: Submission) -> bool:
    """Whether the next student would meet it too."""
    if not isinstance(error, OSError):
        return isinstance(error, CourseError)
    if isinstance(error, PermissionError | FileNotFoundError):
        return Path(error.filename or "") not in submission.files.values()
    return error.errno not in ODD_NAME


def _marker(course: Course, level: str, bank: Bank | None, directory: Directory) -> HandInMarker:
    """Each marker is imported here, as it has slow imports that the other does not need."""
    if bank is None or not course.has_lesson(level):
        from autograde.marking.plain import AssignmentMarker

        return AssignmentMarker(course, level)
    from autograde.exercises.level import load
    from autograde.marking.level import LevelMarker

    return LevelMarker(load(course, level), bank, course.folder("source", level), directory)


def _dated(submission: Submission) -> Result:
    """A result that holds only the time of the hand-in."""
    # Both are cached. Take them before the files are read, so that a later change is noticed.
    _ = submission.stamp, submission.digest
    result = Result(submission.student, Status.GRADED)
    try:
        return replace(result, timestamp=submission.timestamp())
    except (ValueError, OverflowError, OSError):
        return replace(result, flags={Flag.TIMESTAMP: "timestamp.txt holds no time."})
