"""What is to be printed."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from pathlib import Path

from autograde.exercises import Exercise
from dtlesson.variants import Entry, Variant


class PageSize(StrEnum):
    A4 = "a4"
    LETTER = "letter"


@dataclass(frozen=True)
class Question:
    name: str  # of the exercise, for messages
    entry: Entry
    variant: Variant
    points: float  # a rubric is scaled to them; 0 prints none
    folder: Path | None = None  # the level's, in which a picture `files/NAME` is found
    exercise: Exercise | None = None  # for a function with several right results, which it judges

    @property
    def model(self) -> Variant:
        """The variant by which room and formulas are given, so that all versions are alike."""
        return (self.entry["variants"] or self.entry["practice"] or [self.variant])[0]


@dataclass(frozen=True)
class Paper:
    title: str
    questions: Sequence[Question]
    _: KW_ONLY
    subtitle: str = ""
    instructions: str = ""  # in Markdown
    version: str = ""  # such as "A"; it is on every page
    student_name: str = ""  # with neither of these two, the paper has lines to write them on
    student_id: str = ""
    size: PageSize = PageSize.A4
    formulas: bool = True  # those that its calculations need
    logarithms: bool = True  # the table, if a calculation needs it
