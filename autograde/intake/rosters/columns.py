"""The columns of an LMS's gradebook: their points, and who is excused from which."""

from autograde.intake.tables import Table
from autograde.model.lms import Heading, parse_heading
from autograde.records.roster import folded

EXCUSED = {"ex", "excused", "exempt"}


def points(table: Table) -> dict[str, str]:
    """The headings of assignments, each with its points as spelt. Canvas has those in a row."""
    rows = (row for row in table.rows.values() if "pointspossible" in map(folded, row))
    cells = dict(zip(table.headings, next(rows, []), strict=False))
    return {
        text: heading.points or cells.get(text, "")
        for text in table.headings
        if (heading := parse_heading(text))
    }


def excused(headings: list[str], row: list[str]) -> list[str]:
    cells = zip(headings, row, strict=True)
    return [
        heading for heading, cell in cells if cell.lower() in EXCUSED and parse_heading(heading)
    ]


def successors(old: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    """The new heading of each old column that was renamed, given other points or made anew."""
    found = {}
    for heading in old.keys() - new.keys():
        for candidate in (h for h in new if h not in old):
            if _is_same(parse_heading(heading), parse_heading(candidate)):
                found[heading] = candidate
    return found


def _is_same(one: Heading | None, other: Heading | None) -> bool:
    if not (one and other and one.lms == other.lms):
        return False
    return one.title == other.title or (one.number != "" and one.number == other.number)


def merged(old: dict[str, str], new: dict[str, str]) -> dict[str, str]:
    """A file that lacks a column, or its points, says nothing about them."""
    gone = successors(old, new)
    kept = {heading: most for heading, most in old.items() if heading not in gone}
    return kept | {heading: most or old.get(heading, "") for heading, most in new.items()}
