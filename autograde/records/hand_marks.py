"""Marks that a person gave. Each is about one answer, and counts only while that is the answer.

The mark that counts is mirrored in nbgrader's `manual_score`, where formgrader shows and changes
it. The others are kept, for the day that their answer comes back.
"""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from sqlite3 import Connection, Row

import msgspec

from autograde.model.rubric import Opinion, Rubric, is_same_score, middle
from autograde.records.assignment import Item
from autograde.records.submissions import Submission

NOTHING = "nothing handed in"
EARLIER_WORK = "earlier work"  # of which no more is known
INSTRUCTOR = "the instructor"
FORMGRADER = "formgrader"


@dataclass(frozen=True)
class HandMark:
    """A score that somebody set, or else the one that the opinions from marking pages gave."""

    score: float
    set_by: str = ""
    opinions: list[Opinion] = field(default_factory=list)  # in the order of their markers

    def under(self, rubric: Rubric) -> "HandMark | None":
        """At today's points. None if any of its markers never decided a line of the rubric."""
        if self.set_by:
            return self
        opinions = rubric.rescored(self.opinions)
        counting = middle(opinions)
        if counting is None or len(opinions) < len(self.opinions):  # the middle of fewer may differ
            return None
        return replace(self, score=counting.score)

    def backers(self, rubric: Rubric) -> list[Opinion]:
        """The opinions that give the score which counts."""
        now = self.under(rubric)
        score = (now or self).score
        opinions = now and rubric.rescored(self.opinions) or self.opinions
        return [opinion for opinion in opinions if is_same_score(opinion.score, score)]


History = dict[str, HandMark]  # by what each was about; the latest comes last


def about_answer(student: str, exercise: str, answer: str) -> str:
    return "r" + hashlib.sha256(ascii((student, exercise, answer)).encode()).hexdigest()[:12]


def about_files(submission: Submission | None) -> str:
    """For a mark on work in which no answer has been found, or not yet."""
    return submission.digest if submission else NOTHING


def history(rows: Sequence[Row], item: Item, manual_score: float | None, shown: str) -> History:
    """Our rows, and any change that formgrader has made since, to the work that it has `shown`."""
    marks = {row["about"]: _mark_in(row, item.points) for row in rows}
    if manual_score is None:
        return {} if any(row["mirrored"] for row in rows) else marks
    if is_recorded(rows, item, manual_score):
        return marks
    return with_latest(marks, shown, manual_score, FORMGRADER)


def is_recorded(rows: Sequence[Row], item: Item, manual_score: float) -> bool:
    mirrored = (_scaled(row["score"], row, item.points) for row in rows if row["mirrored"])
    return any(math.isclose(score, manual_score, abs_tol=1e-4) for score in mirrored)


def with_latest(marks: History, about: str, score: float, set_by: str = INSTRUCTOR) -> History:
    """Any opinions of that answer are kept, and no longer decide."""
    opinions = marks[about].opinions if about in marks else []
    return _without(marks, about) | {about: HandMark(score, set_by, opinions)}


def with_opinions(marks: History, about: str, new: Mapping[str, Opinion | None]) -> History:
    """Each replaces its marker's earlier one. None takes that back."""
    old = marks.get(about, HandMark(0))
    by_marker = {opinion.marker: opinion for opinion in old.opinions} | dict(new)
    opinions = [opinion for marker in sorted(by_marker) if (opinion := by_marker[marker])]
    if old.set_by:
        return marks | {about: replace(old, opinions=opinions)}
    if counting := middle(opinions):
        return _without(marks, about) | {about: HandMark(counting.score, "", opinions)}
    return _without(marks, about)


def latest_about(marks: History, subjects: Sequence[str]) -> str | None:
    """Which of these subjects was marked last, if any was."""
    return next((about for about in reversed(marks) if about in subjects), None)


def rows_of(db: Connection, student: str, item: Item) -> list[Row]:
    query = "SELECT * FROM dtcourse_mark WHERE student = ? AND cell_id = ? ORDER BY rowid"
    return db.execute(query, [student, item.cell_id]).fetchall()


def save(db: Connection, student: str, item: Item, marks: History, mirrored: str | None) -> None:
    whose = [student, item.cell_id]
    db.execute("DELETE FROM dtcourse_mark WHERE student = ? AND cell_id = ?", whose)
    for about, mark in marks.items():
        row = [*whose, about, mark.score, item.points, about == mirrored]
        row += [mark.set_by, msgspec.json.encode(mark.opinions).decode()]
        db.execute("INSERT INTO dtcourse_mark VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)


def _without(marks: History, about: str) -> History:
    return {other: mark for other, mark in marks.items() if other != about}


def _mark_in(row: Row, points: float) -> HandMark:
    opinions = msgspec.json.decode(row["opinions"], type=list[Opinion])
    opinions = [replace(one, score=_scaled(one.score, row, points)) for one in opinions]
    return HandMark(_scaled(row["score"], row, points), row["set_by"], opinions)


def _scaled(score: float, row: Row, points: float) -> float:
    """A mark keeps its share when the exercise's points change."""
    if points == row["out_of"] or not row["out_of"]:
        return score
    return score / row["out_of"] * points
