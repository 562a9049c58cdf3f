"""Feedback in one zip, named so that the LMS hands each file to its student."""

import json
from dataclasses import dataclass
from pathlib import Path

from autograde.course import Course, write_whole
from autograde.model.lms import Lms
from autograde.publish.archive import zipped
from autograde.records import downloads, groups, roster
from autograde.records.roster import Student
from autograde.records.submissions import RECEIPTS
from autograde.reports.letters import Letter
from autograde.reports.notices import notice
from autograde.reports.replies import Replies

TAKE_A_ZIP = (Lms.CANVAS, Lms.MOODLE, Lms.BRIGHTSPACE)


@dataclass(frozen=True)
class Pack:
    path: Path | None  # None if every page is left out
    lms: Lms
    left_out: list[str]  # students whose work did not come through the LMS


def pack(course: Course, level: str, letters: list[Letter]) -> Pack | None:
    """Replaces any earlier zip. None if the level did not come from an LMS that takes one."""
    download = downloads.load(course, level)
    replies = Replies(download, groups.load(course, level, download), roster.everyone(course))
    files = {
        one.page.result.student: _file(course, level, download, one, replies.to(one.page))
        for one in letters
    }
    paths = {lms: course.folder("feedback", f"{level}-for-{lms}.zip") for lms in TAKE_A_ZIP}
    for path in paths.values():
        path.unlink(missing_ok=True)
    if download.lms not in TAKE_A_ZIP:
        return None
    lms = Lms(download.lms)
    if not any(files.values()):
        return Pack(None, lms, list(files))
    write_whole(paths[lms], zipped(dict(filter(None, files.values())).items()))  # a group's once
    left_out = [student for student, file in files.items() if not file]
    return Pack(paths[lms], lms, left_out)


def _file(
    course: Course, level: str, download: downloads.Download, letter: Letter, reply: str | None
) -> tuple[str, bytes] | None:
    """The name and content of one student's file. None if there is no upload to reply to."""
    student = letter.page.grade.student
    if download.lms != Lms.CANVAS or reply is None:
        return (f"{reply}{level}-feedback.html", letter.html) if reply else None
    reply = reply or _canvas_name(course, level, download, student)
    return (reply, _of_same_kind(reply, level, letter)) if reply else None


def _canvas_name(course: Course, level: str, download: downloads.Download, student: Student) -> str:
    """For work that is neither a notebook nor a zip. Canvas goes by the two numbers alone."""
    serial = download.receipts.get(student.id, downloads.Receipt()).serial
    files = course.folder("submitted", student.id, level).glob("*")
    sent = sorted(file.name for file in files if file.name not in RECEIPTS)
    if not (serial and sent):
        return ""
    name = "".join(filter(str.isalpha, student.name)).lower() or "student"
    return f"{name}_{student.columns.get('canvasid', student.id)}_{serial}_{sent[0]}"


def _of_same_kind(reply: str, level: str, letter: Letter) -> bytes:
    """Canvas gives the file the name of the student's own, so it must open as that would."""
    kind = reply.rpartition(".")[2].lower()
    if kind == "zip":
        return zipped([(f"{level}.html", letter.html)])
    if kind in ("html", "htm"):
        return letter.html
    if kind != "ipynb" and letter.why_unmarked:
        return notice(letter.why_unmarked, kind)
    return _notebook(letter.for_jupyter())


def _notebook(html: str) -> bytes:
    output = {"output_type": "display_data", "data": {"text/html": html}, "metadata": {}}
    cell: dict[str, object] = {
        "cell_type": "code",
        "id": "feedback",
        "metadata": {},
        "execution_count": None,
        "source": "# Your feedback is below.",
        "outputs": [output],
    }
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook).encode()
