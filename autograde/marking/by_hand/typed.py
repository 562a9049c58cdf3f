"""What markers have typed into sheets, and which of it the gradebook has taken in."""

import os
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autograde.course import Course, write_whole
from autograde.intake import tables
from autograde.marking.by_hand import refs
from autograde.model.errors import CourseError
from autograde.records.database import connect

NUMBER = r"\d*\.?\d+(?:[Ee][-+]?\d+)?"
EARLIER = "earlier"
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


def rows_in(path: Path) -> dict[int, tuple[str, Cells]]:
    """By number: the ref and cells of each row in which something is typed."""
    headings, rows = tables.read(path, ["ref"])
    if "mark" not in map(str.lower, headings):
        raise CourseError(f"{path} has no column headed 'mark'. Put the heading back.")
    cells = {number: _cells(row) for number, row in rows.items()}
    return {n: (rows[n]["ref"].lower(), cells[n]) for n in rows if any(cells[n])}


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
    return sorted(path for path in kept if _name(course, path) not in known)


def keep_aside(course: Course, level: str, sheet: Path, edition: str) -> None:
    """Its rows have all been read. A row without a ref notes that."""
    copy = sheet.parent / EARLIER / f"{sheet.stem}-{edition}.xlsx"
    write_whole(copy, sheet.read_bytes())
    with connect(course, writing=True) as db:
        note = "INSERT OR REPLACE INTO dtcourse_sheet_row VALUES (?, ?, '', '', '')"
        db.execute(note, [level, _name(course, copy)])


def unread(course: Course, level: str, paths: list[Path]) -> list[Typed]:
    """Rows read before are passed over, so that an old sheet never undoes a later change."""
    with connect(course) as db:
        query = "SELECT sheet, ref, mark, comment FROM dtcourse_sheet_row WHERE level = ?"
        read = {(s, ref): (mark, said) for s, ref, mark, said in db.execute(query, [level])}
    in_any_sheet = {(ref, cells) for (_, ref), cells in read.items()}
    found = []
    for path in paths:
        sheet = _name(course, path)
        for number, (ref, cells) in rows_in(path).items():
            before = read.get((sheet, ref))
            is_read = before == cells if before else (ref, cells) in in_any_sheet
            if not is_read:
                found.append(Typed(sheet, number, ref, *cells, before))
    return found


def _name(course: Course, path: Path) -> str:
    """It stays the same when the course folder is moved."""
    path = path.resolve()
    inside = path.is_relative_to(course.root)
    return os.fsencode((path.relative_to(course.root) if inside else path).as_posix()).decode(
        errors="replace"
    )
