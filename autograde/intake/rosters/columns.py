"""The columns of an LMS's gradebook: their points, and who is excused from which."""

import re
import unicodedata
from dataclasses import dataclass

from autograde.intake.tables import Table
from autograde.records.roster import folded

POINTS = r"(?P<points>\d(?:[\d.,'’\s]*\d)?)?"
HEADINGS = {
    "canvas": r"(?P<title>.*)\((?P<number>\d+)\)",
    "blackboard": rf"(?P<title>.*)Total Pts: ?(?:up to )?{POINTS}.*?(?:\|(?P<number>\d+))?",
    "brightspace": rf"(?P<title>.*)MaxPoints: ?{POINTS}.*",
}
EXCUSED = {"ex", "excused", "exempt"}


@dataclass(frozen=True)
class Column:
    lms: str
    title: str
    number: str  # the LMS's ID for it
    points: str


def column(heading: str) -> Column | None:
    """None unless this is how an LMS heads an assignment's grades."""
    for lms, pattern in HEADINGS.items():
        if match := re.fullmatch(pattern, unicodedata.normalize("NFKC", heading), re.DOTALL):
            said = match.groupdict("")
            return Column(lms, said["title"], said.get("number", ""), said.get("points", ""))
    return None


def points(table: Table) -> dict[str, str]:
    """The headings of assignments, each with its points as spelt. Canvas has those in a row."""
    rows = (row for row in table.rows.values() if "pointspossible" in map(folded, row))
    cells = dict(zip(table.headings, next(rows, []), strict=False))
    return {h: c.points or cells.get(h, "") for h in table.headings if (c := column(h))}


def excused(headings: list[str], row: list[str]) -> list[str]:
    cells = zip(headings, row, strict=True)
    return [heading for heading, cell in cells if cell.lower() in EXCUSED and column(heading)]


def successors(old: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    """The new heading of each old column that was renamed, given other points or made anew."""
    found = {}
    for heading in old.keys() - new.keys():
        for candidate in (h for h in new if h not in old):
            if _is_same(column(heading), column(candidate)):
                found[heading] = candidate
    return found


def _is_same(one: Column | None, other: Column | None) -> bool:
    if not (one and other and one.lms == other.lms):
        return False
    return one.title == other.title or (one.number != "" and one.number == other.number)


def merged(old: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    """A file that lacks a column, or its points, says nothing about them."""
    gone = successors(old, new)
    kept = {heading: most for heading, most in old.items() if heading not in gone}
    return kept | {heading: most or old.get(heading, "") for heading, most in new.items()}
