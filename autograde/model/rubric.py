"""A rubric, what each marker made of an answer, and which of their opinions counts."""

import hashlib
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Line:
    text: str  # Markdown from the course
    points: float

    @property
    def key(self) -> str:
        """A line is known by its words, so it may move and its points may change."""
        words = " ".join(self.text.casefold().split()).rstrip(".")
        return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:6]


@dataclass(frozen=True)
class Tick:
    line: Line
    met: bool


@dataclass(frozen=True)
class Opinion:
    """What one marker gave one answer on a marking page."""

    marker: str
    score: float
    ticks: dict[str, bool] = field(default_factory=dict)  # by key; none if the mark was typed
    comment: str = ""
    changed: str = ""  # when, in ISO 8601
    is_flagged: bool = False  # for the instructor to look at


@dataclass(frozen=True)
class Rubric:
    points: float
    lines: list[Line] = field(default_factory=list)
    reworded: dict[str, str] = field(default_factory=dict)  # a line's former keys, to its latest

    @classmethod
    def of_shares(cls, points: float, shares: Sequence[Sequence]) -> "Rubric":
        """From pairs of a share and its words. The shares are scaled to add up to the points."""
        total = sum(share for share, _ in shares) or 1
        return cls(points, [Line(text, share * points / total) for share, text in shares])

    def in_todays_words(self, opinion: Opinion) -> Opinion:
        """With each tick under its line's latest key."""
        today = {line.key for line in self.lines}
        moved = {
            old: new
            for old, new in self.reworded.items()
            if old not in today and new not in opinion.ticks
        }
        return replace(opinion, ticks={moved.get(k, k): met for k, met in opinion.ticks.items()})

    def explains(self, ticks: Mapping[str, bool]) -> bool:
        """Whether the marker decided every line that the rubric has now."""
        return bool(self.lines) and all(line.key in ticks for line in self.lines)

    def ticks(self, opinion: Opinion) -> list[Tick]:
        if not self.explains(opinion.ticks):
            return []
        return [Tick(line, opinion.ticks[line.key]) for line in self.lines]

    def rescored(self, opinions: Iterable[Opinion]) -> list[Opinion]:
        """At today's points, without those whose ticks leave a line undecided."""
        opinions = map(self.in_todays_words, opinions)
        valid = [one for one in opinions if not one.ticks or self.explains(one.ticks)]
        return [replace(one, score=self._score(one)) if one.ticks else one for one in valid]

    def _score(self, opinion: Opinion) -> float:
        ticks = self.ticks(opinion)
        if all(tick.met for tick in ticks):
            return self.points
        earned = sum(tick.line.points for tick in ticks if tick.met)
        return min(max(round(earned, 6), 0.0), self.points)


def middle(opinions: Sequence[Opinion]) -> Opinion | None:
    """The one that counts: the middle mark, and of two middle ones the higher."""
    in_order = sorted(opinions, key=lambda opinion: (opinion.score, opinion.marker))
    return in_order[len(in_order) // 2] if in_order else None


def differ(opinions: Sequence[Opinion]) -> bool:
    return not all(is_same_score(opinion.score, opinions[0].score) for opinion in opinions)


def is_same_score(one: float | None, other: float | None) -> bool:
    """To the two decimals that people are shown, and so may type."""
    return math.isclose(one or 0, other or 0, abs_tol=0.005)
