"""Checking each typed cell, and spelling it in one way."""

import re

from autograde.course import Course
from autograde.marking.by_hand.typed import TAKE_BACK, score_in
from autograde.marking.exams.boxes import (
    CLEAR,
    LEFT_BLANK,
    REST_BLANK,
    VERSION,
    is_box,
    names_of,
)
from autograde.model.errors import CourseError
from autograde.records import bank, exams
from autograde.records.exams import ABSENT

LONGEST = 5000  # characters of one cell
# What a spreadsheet makes of 3/4 or 1.12: 2027-03-04 00:00:00, 04-Mar, Mar-04, 04. Mrz, 3/4/2027.
DATE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}( [\d:]+)?|\d\d?[-./] ?[^\W\d]{3,5}\.?(-\d+)?|[^\W\d]{3,5}-\d\d?"
)


class Checker:
    def __init__(self, course: Course, exam: str) -> None:
        self.deal = exams.load_deal(course, exam)
        self.entries = bank.entries(course, exam)
        self.versions = exams.known_versions(course, self.deal)
        self.names = names_of(self.entries)

    def cell(self, key: str, text: str, place: str) -> str:
        """For any key but a mark's. `place` names the row, the student and the box."""
        if key == VERSION:
            return self._version(text, place)
        if len(text) > LONGEST:
            raise CourseError(f"{place} has over {LONGEST} characters. Shorten it.")
        if is_box(key) and DATE.fullmatch(text):
            raise CourseError(
                f"{place} is {text!r}. The spreadsheet may have made a date of a fraction. "
                "Type it again with an apostrophe first, as in '3/4."
            )
        return text

    def mark(self, text: str, out_of: float, place: str) -> str:
        """As a per cent, which stays right if the question's points change."""
        if text.casefold() == TAKE_BACK:
            return TAKE_BACK
        score = 0 if text in (*LEFT_BLANK, REST_BLANK) else score_in(text, out_of, place)
        return as_per_cent(score, out_of)

    def _version(self, text: str, place: str) -> str:
        if text.casefold() in (ABSENT, CLEAR):
            return text.casefold()
        version = "".join(text.upper().split()).removeprefix("VERSION")
        if version.removesuffix(exams.CHECKED) not in self.versions:
            wanted = ", ".join(self.deal.letters) or "the code that is printed on the paper"
            raise CourseError(f"{place}: there is no version {text!r}. Type {wanted} or {ABSENT}.")
        return version


def as_per_cent(score: float, out_of: float) -> str:
    return f"{100 * score / out_of:.10g}%"
