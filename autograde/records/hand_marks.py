"""Marks that a person gave. Each is about one answer, and counts only while that is the answer.

The mark that counts is mirrored in nbgrader's `manual_score`, where formgrader shows and changes
it. The others are kept, for the day that their answer comes back.
"""

import hashlib
import math
from collections.abc import Sequence
from sqlite3 import Connection, Row

from autograde.records.assignment import Item
from autograde.records.submissions import Submission

History = dict[str, float]  # what a mark was about -> its score; the latest comes last
NOTHING = "nothing handed in"
EARLIER_WORK = "earlier work"  # of which no more is known


def about_answer(student: str, exercise: str, answer: str) -> str:
    return "r" + hashlib.sha256(ascii((student, exercise, answer)).encode()).hexdigest()[:12]


def about_files(submission: Submission | None) -> str:
    """For a mark on work in which no answer has been found, or not yet."""
    return submission.digest if submission else NOTHING


def history(rows: Sequence[Row], item: Item, manual_score: float | None, shown: str) -> History:
    """Our rows, and any change that formgrader has made since, to the work that it has `shown`."""
    marks = {row["about"]: _scaled(row, item.points) for row in rows}
    if manual_score is None:
        return {} if any(row["mirrored"] for row in rows) else marks
    return (
        marks if is_recorded(rows, item, manual_score) else with_latest(marks, shown, manual_score)
    )


def is_recorded(rows: Sequence[Row], item: Item, manual_score: float) -> bool:
    mirrored = (_scaled(row, item.points) for row in rows if row["mirrored"])
    return any(math.isclose(score, manual_score, abs_tol=1e-4) for score in mirrored)


def with_latest(marks: History, about: str, score: float) -> History:
    return {other: marks[other] for other in marks if other != about} | {about: score}


def latest_about(marks: History, subjects: Sequence[str]) -> str | None:
    """Which of these subjects was marked last, if any was."""
    return next((about for about in reversed(marks) if about in subjects), None)


def rows_of(db: Connection, student: str, item: Item) -> list[Row]:
    query = "SELECT * FROM dtcourse_mark WHERE student = ? AND cell_id = ? ORDER BY rowid"
    return db.execute(query, [student, item.cell_id]).fetchall()


def save(db: Connection, student: str, item: Item, marks: History, mirrored: str | None) -> None:
    whose = [student, item.cell_id]
    db.execute("DELETE FROM dtcourse_mark WHERE student = ? AND cell_id = ?", whose)
    rows = [[*whose, about, marks[about], item.points, about == mirrored] for about in marks]
    db.executemany("INSERT INTO dtcourse_mark VALUES (?, ?, ?, ?, ?, ?)", rows)


def _scaled(row: Row, points: float) -> float:
    """A mark keeps its share when the exercise's points change."""
    if points == row["out_of"] or not row["out_of"]:
        return row["score"]
    return row["score"] / row["out_of"] * points
