"""The table that a marking page saves. Each row becomes a sheet's row for each of its students."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from autograde.course import Course
from autograde.marking.by_hand import refs
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.records import piles
from autograde.records.database import connect

PAGE = "page of "  # with the marker's name, where `dtcourse_sheet_row` has a sheet's
REF = re.compile(r"(p[0-9a-f]{16})/(\d+(?:\.\d+)?)")  # the token, and the exercise's points
TICK = re.compile(r"([0-9a-f]{6})=(no|-?\d+(?:\.\d+)?)")
MISSED = "no"
Row = dict[str, str]


@dataclass(frozen=True)
class FromPage:
    """What a page's row says beyond a sheet's."""

    marker: str
    changed: str
    ticks: dict[str, float | None]  # by line: what it earned; None if it was missed
    is_shared: bool
    is_flagged: bool


class Tokens:
    """Whom each token on a level's pages stands for."""

    def __init__(self, course: Course, level: str) -> None:
        self.course = course
        self.level = level
        handout = piles.load(course, level)
        self.shared = set(handout.shared)
        self.members = defaultdict[str, list[tuple[str, str]]](list)
        for student, theirs in handout.students.items():
            for token, (exercise, about) in theirs.items():
                self.members[token].append((about, refs.whose(student, exercise)))

    def refs_of(self, row: Row, place: str) -> list[str]:
        """As a sheet would have them. One that fits nothing, if the token is unknown."""
        found = REF.fullmatch(row["ref"].lower())
        if not found:
            raise _altered(place, "ref")
        out_of = float(found[2])
        members = self.members.get(found[1]) or [(found[1], "")]
        return [str(refs.Ref(about, None, whose, out_of)) for about, whose in members]

    def require_known(self, path: Path, rows: list[Row]) -> None:
        if not rows or self._knows_any(rows):
            return
        for level in self.course.levels:
            if Tokens(self.course, level)._knows_any(rows):
                raise _misfiled(self.course, path, level, self.level)
        record = piles.folder(self.course, self.level) / piles.FILE
        raise CourseError(
            f"{path} is from a page that this course folder does not know. Take it to its own "
            f"course. If {record} was deleted, restore it, or move this file away and run "
            f"`{command('review', self.level)}` first. Nothing was saved."
        )

    def _knows_any(self, rows: list[Row]) -> bool:
        return any(_token(row) in self.members for row in rows)


def _misfiled(course: Course, path: Path, its_level: str, level: str) -> CourseError:
    step = f"Run `{command('marks', its_level, str(path))}`."
    if path.resolve().parent == piles.folder(course, level).resolve():
        again = command("marks", its_level)
        step = f"Move it into {piles.folder(course, its_level)}, and run `{again}` and this again."
    return CourseError(
        f"{path} is from a page of {its_level}, not {level}. Nothing was saved. {step}"
    )


def is_from_page(row: Row) -> bool:
    return bool(row.get("changed") or REF.match(row["ref"].lower()))


def read(row: Row, place: str, tokens: Tokens) -> FromPage:
    ticks = [TICK.fullmatch(word) for word in row.get("ticks", "").lower().split()]
    changed = instant(row.get("changed", ""))
    whole = {
        "comment": "comment" in row,
        "ticks": "ticks" in row and all(ticks),
        "marker": row.get("marker"),
        "changed": changed,
    }
    for column in (column for column, is_whole in whole.items() if not is_whole):
        raise _altered(place, column)
    earned = {t[1]: None if t[2] == MISSED else float(t[2]) for t in ticks if t}
    is_shared = _token(row) in tokens.shared
    return FromPage(row["marker"], changed, earned, is_shared, bool(row.get("flag")))


def comment_in(row: Row) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return re.sub(r"^'(?=[-=+@])", "", row.get("comment", ""))


def note(page: FromPage, ref: str, score: float | None, comment: str) -> tuple[str, str]:
    """The sheet and ref under which this version of a row is noted as read, in whichever file."""
    cells = ascii([score and round(score, 2), comment.split()])
    version = hashlib.sha256(cells.encode()).hexdigest()[:8]
    return PAGE + page.marker, f"{refs.parse(ref).about}/{page.changed}/{version}"


def last_read(course: Course, level: str) -> dict[str, dict[str, str]]:
    """By what it is about, then by marker: when the newest row that was read had been changed."""
    found = defaultdict[str, dict[str, str]](dict)
    query = (
        "SELECT sheet, ref FROM dtcourse_sheet_row WHERE level = ? AND sheet GLOB ? ORDER BY ref"
    )
    with connect(course) as db:
        for sheet, ref in db.execute(query, [level, f"{PAGE}*"]):
            if ref.count("/") == 2:
                about, changed, _ = ref.split("/")
                found[about][sheet.removeprefix(PAGE)] = changed
    return found


def _altered(place: str, column: str) -> CourseError:
    return CourseError(
        f"{place}: the column {column!r} is not as the page wrote it. "
        "Save the file from the page again. Nothing was saved."
    )


def _token(row: Row) -> str:
    return row["ref"].lower().partition("/")[0]


def instant(text: str) -> str:
    """As JavaScript writes it, so that the later one sorts last. Empty if it is no time."""
    try:
        time = datetime.fromisoformat(text.upper())
    except ValueError:
        return ""
    in_utc = time.astimezone(UTC) if time.tzinfo else time
    return f"{in_utc.replace(tzinfo=None).isoformat(timespec='milliseconds')}Z"
