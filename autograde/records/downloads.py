"""What is remembered of LMS downloads, so that grades and feedback can go back the same way."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from autograde.course import Course, write_whole


@dataclass(frozen=True)
class Receipt:
    """What the LMS said of the attempt that is to be marked."""

    time: str = ""  # ISO, on the LMS's clock, so that a corrected time zone needs no new collect
    late: bool = False  # the LMS's own marker
    serial: int = 0  # Canvas's file ID, which grows with each upload
    digest: str = ""  # of the files
    timestamp: str = ""  # what went into timestamp.txt
    draft: bool = False  # Moodle says that it was never submitted


@dataclass
class Download:
    """All that has been collected for one level. The dictionaries are by student ID."""

    lms: str = ""
    title: str = ""  # the assignment's name in Blackboard
    receipts: dict[str, Receipt] = field(default_factory=dict)
    replies: dict[str, str] = field(default_factory=dict)  # how a feedback file's name must begin
    worksheet: dict[str, dict[str, str]] = field(default_factory=dict)  # Moodle's rows
    seen: dict[str, list[str]] = field(default_factory=dict)  # every attempt collected so far
    unplaced: dict[str, str] = field(default_factory=dict)  # a file's name -> why


def folder(course: Course, *parts: str) -> Path:
    return course.root.joinpath("collected", *parts)


def recall(path: Path) -> dict:
    return json.loads(path.read_bytes()) if path.exists() else {}


def columns(course: Course) -> dict[str, str]:
    """The LMS's headings for its assignments, each with its points as the roster spelt them."""
    return recall(folder(course, "columns.json"))


def load(course: Course, level: str) -> Download:
    stored = recall(folder(course, level, "download.json"))
    receipts = {student: Receipt(**row) for student, row in stored.pop("receipts", {}).items()}
    return Download(**stored, receipts=receipts)


def save(course: Course, level: str, download: Download) -> None:
    write_whole(folder(course, level, "download.json"), json.dumps(asdict(download), indent=1))
