"""Telling when the instructor's side of a level has changed, so that its marks are outdated."""

import hashlib
import json

from autograde.course import Course
from autograde.records.assignment import maxima, source_cells
from autograde.records.bank import source_digest
from autograde.records.submissions import digest_of, source_files


def key_digest(course: Course, level: str) -> str:
    """Changes with whatever decides marks on the instructor's side."""
    cells = source_cells(course, level)
    if course.has_lesson(level):
        locked = [name for name in cells[level] if name.startswith("lesson-")]  # named by content
        parts = [source_digest(course, level, "*.py"), locked, maxima(course, level)]
    else:
        parts = [digest_of(source_files(course, level)), cells]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
