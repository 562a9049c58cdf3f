"""What markers have typed into sheets, and which of it the gradebook has taken in."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autograde.course import Course, write_whole
from autograde.intake import tables
from autograde.marking.by_hand import page_rows, refs
from autograde.marking.by_hand.page_rows import FromPage
from autograde.model import windows
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.records import piles
from autograde.records.database import connect

NUMBER = r"\d*\.?\d+(?:[Ee][-+]?\d+)?"
EARLIER = "earlier"
TAKE_BACK = "auto"  # in place of a mark
Cells = tuple[str, str]  # the mark and the comment


@dataclass(frozen=True)
class Typed:
    """A row in which something is typed."""

    sheet: str  # its path from the course folder
    number: int
    ref: str
    mark: str
    comment: str
    before: Cells | None  # what this very row held when it was last read
    marker: str = ""
    page: FromPage | None = None

    def score(self, points: float | None = None) -> float:
        """Out of these points, which may have changed since; or else as it was typed."""
        return in_points(self.mark, self, points)

    @property
    def note(self) -> tuple[str, str, str, str]:
        """How the gradebook notes that it was read."""
        if self.page is None:
            return self.sheet, self.ref, self.mark, self.comment
        score = self.score() if self.mark else None
        return *page_rows.note(self.page, self.ref, score, self.comment), self.mark, ""

    @property
    def is_kept(self) -> bool:
        return PurePosixPath(self.sheet).parent.name == EARLIER

    @property
    def place(self) -> str:
        return f"{self.sheet}, row {self.number}"


def score_in(text: str, most: float, place: str) -> float:
    """A number of points, or a per cent of them."""
    match = re.fullmatch(rf"({NUMBER}) ?(%)?", text.replace(",", "."))
    score = match and float(match[1]) * (most / 100 if match[2] else 1)
    if score is None or round(score, 6) > most:
        raise CourseError(f"{place}: {text!r} is not a mark. Give a number from 0 to {most:g}.")
    return round(score, 6)


def in_points(text: str, row: Typed, points: float | None) -> float:
    out_of = refs.parse(row.ref).out_of or points or 0
    score = score_in(text, out_of, row.place)
    return score if points in (None, out_of) else round(score * (points or 0) / out_of, 6)


def differently(row: Typed, other: Typed) -> CourseError:
    return CourseError(
        f"{row.place} is marked differently in {other.place}. Clear one. Nothing was saved."
    )


def files_of(course: Course, level: str) -> list[Path]:
    return files_in(piles.folder(course, level))


def files_in(folder: Path) -> list[Path]:
    """Without the lock files that editors leave beside them."""
    paths = folder.glob("[!.~]*")
    return sorted(path for path in paths if path.is_file() and may_hold_marks(path))


def may_hold_marks(path: Path) -> bool:
    is_clutter = any(map(path.match, windows.LEFT_BEHIND))
    return not (is_clutter or is_page(path) or path.name == piles.FILE)


def is_page(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm")


def rows_in(path: Path) -> tables.Rows:
    """Those in which something is typed. A page's row without a mark takes one back."""
    headings, rows = tables.read(path, ["ref"])
    if "mark" not in map(str.lower, headings):
        raise CourseError(f"{path} has no column headed 'mark'. Put the heading back.")
    return {n: row for n, row in rows.items() if any(_cells(row)) or page_rows.is_from_page(row)}


def _cells(row: dict[str, str]) -> Cells:
    """People also correct a mark or a comment where the sheet shows the saved one."""
    ref = refs.parse(row["ref"].lower())
    mark = row["mark"]
    comment = row.get("comment", "")
    if ref.said:
        saved_mark = row.get("savedmark", "")
        saved_comment = row.get("savedcomment", "")
        if not mark and saved_mark and not _is_number(saved_mark, ref.shown):
            mark = saved_mark
        if not comment and refs.digest_of_comment(saved_comment) != ref.said:
            comment = saved_comment
    return mark, comment


def _is_number(text: str, number: float | None) -> bool:
    """A spreadsheet may save fewer decimals than it was given."""
    text = text.replace(",", ".")
    if number is None or not re.fullmatch(NUMBER, text):
        return False
    return abs(float(text) - number) < 0.006


def kept_since_backup(course: Course, level: str) -> list[Path]:
    """The sheets that were kept aside after this gradebook was saved, if it is a restored one."""
    with connect(course) as db:
        query = "SELECT sheet FROM dtcourse_sheet_row WHERE level = ? AND ref = ''"
        known = {sheet for (sheet,) in db.execute(query, [level])}
    kept = (course.root / "marking" / level / EARLIER).glob("[!.~]*.xlsx")
    return sorted(path for path in kept if name_of(course, path) not in known)


def keep_aside(course: Course, level: str, sheet: Path, edition: str) -> None:
    """Its rows have all been read. A row without a ref notes that."""
    copy = sheet.parent / EARLIER / f"{sheet.stem}-{edition}.xlsx"
    write_whole(copy, sheet.read_bytes())
    with connect(course, writing=True) as db:
        note = "INSERT OR REPLACE INTO dtcourse_sheet_row VALUES (?, ?, '', '', '')"
        db.execute(note, [level, name_of(course, copy)])


def unread(course: Course, level: str, paths: list[Path]) -> list[Typed]:
    """Rows read before are passed over, so that an old sheet never undoes a later change."""
    with connect(course) as db:
        query = "SELECT sheet, ref, mark, comment FROM dtcourse_sheet_row WHERE level = ?"
        read = {(s, ref): (mark, said) for s, ref, mark, said in db.execute(query, [level])}
    in_any_sheet = {(ref, cells) for (_, ref), cells in read.items()}
    newest = page_rows.last_read(course, level)
    tokens = page_rows.Tokens(course, level)
    found = []
    for row in (row for path in paths for row in _typed_in(course, path, tokens, read)):
        cells = (row.mark, row.comment)
        if row.page:
            last = newest[refs.parse(row.ref).about].get(row.page.marker, "")
            is_read = row.page.changed < last or row.note[:2] in read
        else:
            is_read = row.before == cells if row.before else (row.ref, cells) in in_any_sheet
        if not is_read:
            found.append(row)
    return found


def require_read(course: Course, level: str, paths: list[Path]) -> None:
    if rows := unread(course, level, paths):
        advice = command("marks", level)
        raise CourseError(f"{rows[0].sheet} has marks that are not saved. Run `{advice}`.")


def _typed_in(
    course: Course, path: Path, tokens: page_rows.Tokens, read: dict[tuple[str, str], Cells]
) -> Iterator[Typed]:
    sheet = name_of(course, path)
    rows = rows_in(path)
    tokens.require_known(path, list(filter(page_rows.is_from_page, rows.values())))
    for number, row in rows.items():
        if page_rows.is_from_page(row):
            place = f"{sheet}, row {number}"
            page = page_rows.read(row, place, tokens)
            cells = (row["mark"], page_rows.comment_in(row))
            for ref in tokens.refs_of(row, place):
                yield Typed(sheet, number, ref, *cells, None, page.marker, page)
        else:
            ref = row["ref"].lower()
            marker = row.get("marker") or f"the sheet {PurePosixPath(sheet).name}"
            yield Typed(sheet, number, ref, *_cells(row), read.get((sheet, ref)), marker)


def name_of(course: Course, path: Path) -> str:
    """It stays the same when the course folder is moved."""
    path = path.resolve()
    inside = path.is_relative_to(course.root)
    return os.fsencode((path.relative_to(course.root) if inside else path).as_posix()).decode(
        errors="replace"
    )
