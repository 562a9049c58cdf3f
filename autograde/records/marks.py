"""What marking finds out, about one exercise and about one submission."""

from dataclasses import dataclass, field
from typing import Any

NO_ANSWER = "No answer given."
LONGEST_ANSWER = 50_000  # characters of an answer cell that are kept with its mark


@dataclass(frozen=True)
class Mark:
    """One exercise of one student. Everything that a student wrote is plain text here."""

    score: float | None  # None: nobody has marked it yet
    max_score: float
    mistake: str | None = None
    message: str = ""
    hint: str = ""  # Markdown from the course
    answer: str = ""  # the source of the answer cell
    variant: int | None = None  # the place in the bank of the numbers that it was marked against
    # The steps of a number, or the nodes of a tree: fields of dtlesson.verdicts.Verdict.
    parts: list[dict[str, Any]] = field(default_factory=list)
    # For a function, the smallest failing input: "arguments" (name -> text), "expected", "got".
    failure: dict[str, Any] | None = None
    pictures: list[str] = field(default_factory=list)  # what the answer drew, as base64 PNG
    pending: bool = False
    by_hand: bool = False
    comment: str = ""  # the marker's


@dataclass(frozen=True)
class Result:
    """One student on one level."""

    student: str
    status: str  # "graded", "missing", "unreadable", or "ungraded" until `grade` has seen it
    marks: dict[str, Mark] = field(default_factory=dict)
    flags: dict[str, str] = field(default_factory=dict)  # a short name -> a sentence
    repairs: list[str] = field(default_factory=list)
    typed_id: str = ""  # as written in the notebook
    numbers_of: str = ""  # the ID whose numbers it was marked against
    timestamp: str | None = None  # of timestamp.txt, as "YYYY-MM-DD HH:MM:SS.ffffff" in UTC
    max_score: float = 0.0

    @property
    def score(self) -> float | None:
        """The marks given so far, before any late penalty."""
        if self.status != "graded":
            return None
        return round(sum(mark.score or 0 for mark in self.marks.values()), 6)

    @property
    def pending(self) -> bool:
        return any(mark.pending for mark in self.marks.values())
