"""One submission's way from its files to its result, and to the folder that formgrader reads."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

from autograde.course import Course, CourseError
from autograde.engine.marker import Marker
from autograde.engine.worker import Worker, copy_files
from autograde.intake.handin import HandIn, open_hand_in
from autograde.intake.identity import Directory
from autograde.intake.notebooks import Unreadable, as_notebook
from autograde.intake.template import templates
from autograde.model.marks import Result
from autograde.model.names import Flag, Status
from autograde.records.key import key_digest
from autograde.records.submissions import OUR_STAMP, Submission


class Grader:
    def __init__(self, course: Course, level: str, bank: dict, directory: Directory) -> None:
        self.course, self.level = course, level
        self.key = key_digest(course, level)
        self.templates, self.marker = (
            templates(course, level),
            _marker(course, level, bank, directory),
        )

    def mark(self, worker: Worker, submission: Submission) -> Result:
        folder = self.course.folder("autograded", submission.student, self.level)
        shutil.rmtree(folder, ignore_errors=True)
        result = _dated(submission)
        try:
            hand_in = open_hand_in(submission.files, self.templates, worker.limits.files_mb)
            result = self.marker.mark(worker, hand_in, result)
            self._write(folder, hand_in, submission.digest + self.key)
            return result
        except Unreadable as cause:
            flags = {Flag.UNREADABLE: f"{cause}."}
        except CourseError:
            raise
        except Exception as error:  # whatever it is, it must not cost the class their marks
            flags = {
                Flag.NOT_MARKED: f"The grader failed with {type(error).__name__}: {error}"[:300]
            }
        return Result(result.student, Status.UNREADABLE, {}, flags, timestamp=result.timestamp)

    def _write(self, folder: Path, hand_in: HandIn, stamp: str) -> None:
        """It appears whole or not at all."""
        draft = folder.with_name(f".{folder.name}.part")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        copy_files(hand_in.companions | self.marker.shown, draft)
        for template in self.templates:
            notebook = as_notebook(hand_in.notebooks[template.name], template)
            (draft / f"{template.name}.ipynb").write_text(json.dumps(notebook))
        (draft / OUR_STAMP).write_text(stamp)
        draft.rename(folder)


def _marker(course: Course, level: str, bank: dict, directory: Directory) -> Marker:
    """Each brings slow imports that the other does not need."""
    if not course.has_lesson(level):
        from autograde.engine.assignments import AssignmentMarker

        return AssignmentMarker(course, level)
    from autograde.build.level import load
    from autograde.engine.levels import LevelMarker

    return LevelMarker(load(course, level), bank, course.folder("source", level), directory)


def _dated(submission: Submission) -> Result:
    _ = submission.stamp, submission.digest  # taken before the files are read, in case they change
    result = Result(submission.student, Status.GRADED)
    try:
        return replace(result, timestamp=submission.timestamp())
    except (ValueError, OverflowError, OSError):
        return replace(result, flags={Flag.TIMESTAMP: "timestamp.txt holds no time."})
