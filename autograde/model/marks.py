"""What marking finds out, about one exercise and about one submission."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from autograde.model.names import Cause, Flag, Status
from autograde.model.rubric import Opinion, Tick, differ

NO_ANSWER = "No answer given."
LONGEST_ANSWER = 50_000  # characters of an answer cell that are kept with its mark


@dataclass(frozen=True)
class Pending:
    cause: Cause
    detail: str = ""  # a sentence for both the instructor and the student


class Remedy(StrEnum):
    """Why a mark is more than its answer earns."""

    CREDITED = "credited"  # everyone was given the exercise's marks
    KEPT = "kept"  # it was returned before the key was mended


@dataclass(frozen=True)
class Mark:
    """One exercise of one student: final with its reason, or pending with its cause.

    Everything that a student wrote is plain text here.
    """

    score: float | None  # provisional, or None, while it is pending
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
    pictures: list[str] = field(default_factory=list)  # what the answer drew, as base64
    pasted: dict[str, str] = field(default_factory=dict)  # likewise, by their names in its text
    awaits: Pending | None = None
    by_hand: bool = False
    is_own: bool = False  # given to one member of a group, in place of the group's
    comment: str = ""  # the marker's
    remedy: Remedy | None = None
    ticks: list[Tick] = field(default_factory=list)  # the rubric's lines, met and missed
    marker: str = ""  # who gave it, which students are not told
    opinions: list[Opinion] = field(default_factory=list)  # each marker's, from marking pages
    is_set: bool = False  # by a sheet, an override or formgrader, whatever those opinions are

    def __post_init__(self) -> None:
        if self.pending:
            return
        if self.score is None:
            raise ValueError("a mark without a score must say what it awaits")
        if self.score < self.max_score and not (self.message or self.parts or self.by_hand):
            raise ValueError("a final mark that loses points must say why")

    @property
    def pending(self) -> bool:
        return self.awaits is not None

    @property
    def cause(self) -> Cause | None:
        return self.awaits.cause if self.awaits else None

    @property
    def is_full(self) -> bool:
        return self.score is not None and self.score >= self.max_score

    @property
    def is_overruled(self) -> bool:
        """Whether a person gave it full marks, so that nothing the grader found counts."""
        return self.by_hand and self.is_full or self.remedy == Remedy.CREDITED

    @property
    def is_disputed(self) -> bool:
        """Whether its markers gave different marks, and nobody has settled it."""
        return differ(self.opinions) and not (
            self.is_set or self.pending or self.remedy == Remedy.CREDITED
        )

    @property
    def flagged_by(self) -> list[str]:
        """The markers who ask the instructor to look at it. A mark that is set answers them."""
        return [one.marker for one in self.opinions if one.is_flagged and not self.is_set]

    @property
    def mistakes(self) -> dict[str, str]:
        """Each mistake that counts, with the first hint that was given for it."""
        found: dict[str, str] = {}
        made = [(part.get("mistake"), part.get("hint", "")) for part in self.parts]
        for mistake, hint in [*made, (self.mistake, self.hint)]:
            if mistake and not self.is_overruled:
                found.setdefault(mistake, hint)
        return found

    def held(self, cause: Cause, detail: str = "") -> "Mark":
        """The same mark, no longer final."""
        return replace(self, awaits=Pending(cause, detail))


def unmarked(points: float, cause: Cause = Cause.TO_MARK, detail: str = "") -> Mark:
    return Mark(None, points, awaits=Pending(cause, detail))


@dataclass(frozen=True)
class Result:
    """One student on one level."""

    student: str
    status: Status
    marks: dict[str, Mark] = field(default_factory=dict)
    flags: dict[Flag, str] = field(default_factory=dict)  # each with a sentence
    repairs: list[str] = field(default_factory=list)
    typed_id: str = ""  # as written in the notebook
    numbers_of: str = ""  # the ID whose numbers it was marked against, or most of it
    seen_ids: list[str] = field(default_factory=list)  # all that the notebook names
    decidable_ids: list[str] = field(default_factory=list)  # what `accept` and `reject` are about
    comments: list[str] = field(default_factory=list)  # a marker's, on no one exercise
    timestamp: str | None = None  # of timestamp.txt, as "YYYY-MM-DD HH:MM:SS.ffffff" in UTC
    max_score: float = 0.0
    missing: list[str] = field(default_factory=list)  # modules whose lack may have cost marks
    libraries: dict[str, str] = field(default_factory=dict)  # the versions that its code ran on
    marked_with: list[str] = field(default_factory=list)  # partners, whose IDs were as good as own
    # Only where work is shared:
    group: str = ""
    members: list[str] = field(default_factory=list)  # all for whom it counts, less the dropped
    work_of: str = ""  # whose folder holds it

    @property
    def holder(self) -> str:
        return self.work_of or self.student

    @property
    def students(self) -> list[str]:
        return self.members or [self.student]

    @property
    def handed_in_at(self) -> datetime | None:
        return datetime.fromisoformat(f"{self.timestamp}Z") if self.timestamp else None

    @property
    def score(self) -> float | None:
        """The marks given so far, before any late penalty."""
        if self.status != Status.GRADED:
            return None
        return round(sum(mark.score or 0 for mark in self.marks.values()), 6)

    @property
    def pending(self) -> bool:
        return any(mark.pending for mark in self.marks.values())
