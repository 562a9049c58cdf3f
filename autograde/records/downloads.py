"""What is remembered of LMS downloads, so that grades and feedback can go back the same way."""

from enum import StrEnum
from pathlib import Path

from msgspec import Struct

from autograde.course import Course
from autograde.records import moves, stored


class Receipt(Struct, frozen=True):
    """What the LMS said of an attempt."""

    time: str = ""  # ISO, on the LMS's clock, so that a corrected time zone needs no new collect
    late: bool = False  # the LMS's own marker
    serial: int = 0  # Canvas's file ID, which grows with each upload
    digest: str = ""  # of the files
    timestamp: str = ""  # what went into timestamp.txt
    draft: bool = False  # Moodle says that it was never submitted
    group: str = ""  # the Moodle group that uploaded it, as `groups.moodle_name` spells it


class Content(StrEnum):
    """The best that an attempt holds."""

    NO_NOTEBOOK = "no-notebook"
    OTHER_LEVEL = "other-level"
    DAMAGED = "damaged"
    UNKNOWN = "unknown"  # a readable notebook that does not tell its level
    THIS_LEVEL = "this-level"


class Source(StrEnum):
    """How attempts came in. Only the first two can be undone."""

    DOWNLOAD = "download"
    ONE_FILE = "one-file"
    BY_HAND = "by-hand"  # found in `submitted`, where a person or nbgrader's exchange put it
    FORMAT_1 = "format-1"  # collected before each collect was recorded


class Attempt(Struct, frozen=True):
    student: str
    receipt: Receipt  # without a digest, it records that their folder was removed
    content: Content = Content.NO_NOTEBOOK
    lms: str = ""
    sender: str = ""
    reply: str = ""


class Unplaced(Struct, frozen=True):
    why: str
    sender: str = ""  # if an LMS named one
    candidates: list[str] = []  # the students whose it may be
    label: str = ""  # what `--assign` calls its sender
    typed_ids: list[str] = []  # in its notebooks


class Collect(Struct, frozen=True):
    """What one run of `collect` brought."""

    source: Source
    attempts: list[Attempt]  # each student's oldest first
    number: int = 0  # counted over all levels
    path: str = ""
    files: dict[str, int] = {}  # a name in the download -> its checksum
    lms: str = ""
    title: str = ""
    worksheet: dict[str, dict[str, str]] = {}
    assigned: dict[str, str] = {}  # a sender -> a student
    unplaced: dict[str, Unplaced] = {}  # by the file's name
    ignored: list[str] = []  # the names of further unplaced files, which are no student's work


class Download(Struct):
    """One level's collects, and what follows from them. Dictionaries are by student ID."""

    lms: str = ""
    title: str = ""  # the assignment's name in Blackboard
    receipts: dict[str, Receipt] = {}  # of the attempts to be marked
    replies: dict[str, str] = {}  # how a feedback file's name must begin
    worksheet: dict[str, dict[str, str]] = {}  # Moodle's rows
    unplaced: dict[str, str] = {}  # a file's name -> why
    passed_over: dict[str, str] = {}  # why a newer attempt is not marked
    collects: list[Collect] = []  # oldest first
    seen: dict[str, list[str]] = {}  # format 1's receipts, as text


def folder(course: Course, *parts: str) -> Path:
    return course.root.joinpath("collected", *parts)


def columns(course: Course) -> dict[str, str]:
    """The LMS's headings for its assignments, each with its points as the roster spelt them."""
    return stored.read(folder(course, "columns.json"), dict[str, str], {})


def save_columns(course: Course, points: dict[str, str]) -> None:
    stored.write(folder(course, "columns.json"), points)


def path(course: Course, level: str) -> Path:
    return folder(course, level, "download.json")


def load(course: Course, level: str) -> Download:
    moves.finish(course)
    return stored.read(path(course, level), Download, Download())


def save(course: Course, level: str, download: Download) -> None:
    stored.write(path(course, level), download)


def load_all(course: Course) -> dict[str, Download]:
    return {level: load(course, level) for level in course.levels}


def assigned(course: Course, collects: list[Collect]) -> dict[str, str]:
    """Who the instructor said that each of an LMS's senders is. Their latest word holds."""
    students = stored.read(folder(course, "assigned.json"), dict[str, str], {})  # of format 1
    for collect in sorted(collects, key=lambda collect: collect.number):
        lasting = {attempt.sender for attempt in collect.attempts if attempt.lms}
        students |= {sender: s for sender, s in collect.assigned.items() if sender in lasting}
    return students
