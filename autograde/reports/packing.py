"""Feedback in one zip, named so that the LMS hands each file to its student."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from autograde.course import Course, write_whole
from autograde.publish.archive import zipped
from autograde.records import downloads
from autograde.records.roster import Student
from autograde.records.submissions import RECEIPTS
from autograde.reports.notices import notice

TAKE_A_ZIP = ("canvas", "moodle", "brightspace")


@dataclass(frozen=True)
class Letter:
    """One student's feedback, in each form that an LMS may need."""

    student: Student
    page: bytes
    for_jupyter: Callable[[], str]
    why_unmarked: list[str]  # empty if the work was marked


@dataclass(frozen=True)
class Pack:
    path: Path
    lms: str
    left_out: list[str]  # students whose work did not come through the LMS


def pack(course: Course, level: str, letters: list[Letter]) -> Pack | None:
    """Replaces any earlier zip. None if the level did not come from an LMS that takes one."""
    download = downloads.load(course, level)
    files = {one.student.id: _file(course, level, download, one) for one in letters}
    paths = {lms: course.folder("feedback", f"{level}-for-{lms}.zip") for lms in TAKE_A_ZIP}
    for path in paths.values():
        path.unlink(missing_ok=True)
    if download.lms not in paths or not any(files.values()):
        return None
    write_whole(paths[download.lms], zipped(filter(None, files.values())))
    left_out = [student for student, file in files.items() if not file]
    return Pack(paths[download.lms], download.lms, left_out)


def _file(
    course: Course, level: str, download: downloads.Download, letter: Letter
) -> tuple[str, bytes] | None:
    reply = download.replies.get(letter.student.id)
    if download.lms != "canvas":
        return (f"{reply}{level}-feedback.html", letter.page) if reply else None
    reply = reply or _canvas_name(course, level, download, letter.student)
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
        return zipped([(f"{level}.html", letter.page)])
    if kind in ("html", "htm"):
        return letter.page
    if kind != "ipynb" and letter.why_unmarked:
        return notice(letter.why_unmarked, kind)
    return _notebook(letter.for_jupyter())


def _notebook(html: str) -> bytes:
    output = {"output_type": "display_data", "data": {"text/html": html}, "metadata": {}}
    cell: dict = {"cell_type": "code", "id": "feedback", "metadata": {}, "execution_count": None}
    cell |= {"source": "# Your feedback is below.", "outputs": [output]}
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook).encode()
