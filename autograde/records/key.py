"""Telling when the instructor's side of a level has changed, so that its marks are outdated."""

import re

from autograde.course import Course
from autograde.records import assignment, unreceipted
from autograde.records import receipt as receipts
from autograde.records.fingerprints import Fingerprints, digest, fingerprints
from autograde.records.receipt import Receipt

# The parts of a lesson that bear on marks: the lines that place exercises, and locked cells.
OUTLINE = re.compile(rb"^\{\{[^\n]*\}\}|^(`{3,}|~{3,})[^\n]*locked.*?^\1", re.MULTILINE | re.DOTALL)


def key_digest(course: Course, level: str) -> str:
    """Changes with whatever decides marks on the instructor's side."""
    receipt = receipts.load(course, level)
    if receipt is None:
        return unreceipted.key_digest(course, level)
    key = key_under(course, level, receipt)
    return receipt.former_keys.get(key, key)


def key_under(course: Course, level: str, receipt: Receipt) -> str:
    """It covers the files as they were released and as they are, since `grade` uses both."""
    now = fingerprints(receipts.input_files(course, level, receipt.inputs), receipt.inputs)
    # An exam has no lesson, and is made from the exercises of other levels.
    lessons = course.levels if course.has_exam(level) else [level]
    wording = {name for lesson in lessons for name in receipts.wording(lesson)}
    files = [_deciding(receipt.inputs, wording), _deciding(now, wording)]
    points = list(assignment.points(course, level).items())
    if not course.has_lesson(level):
        return digest([files, points, assignment.source_cells(course, level)])
    lesson = (course.root / "solutions" / level / "lesson.md").read_bytes()
    outline = [ascii(part[0]) for part in OUTLINE.finditer(lesson)]
    return digest([files, points, outline, receipt.numbers])


def _deciding(inputs: Fingerprints, reworded_freely: set[str]) -> dict[str, str]:
    return {name: inputs[name].text for name in sorted(inputs) if name not in reworded_freely}
