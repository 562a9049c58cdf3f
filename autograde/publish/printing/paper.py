"""What is to be printed."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from pathlib import Path
from string import ascii_lowercase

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


def box_labels(number: int, variant: Variant) -> list[str]:
    """What stands beside each step's box in the question of this number: 2a, 2b, or just 2."""
    count = len(variant.get("steps", []))
    if count == 1:
        return [str(number)]
    return [f"{number}{_letters(place)}" for place in range(count)]


def _letters(place: int) -> str:
    """a to z, then aa to zz."""
    rounds, letter = divmod(place, len(ascii_lowercase))
    return ascii_lowercase[letter] * (rounds + 1)
