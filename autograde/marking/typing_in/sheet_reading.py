"""Reading sheets of typed papers. Each row's `ref` says whose it is, and what it showed."""

import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from autograde.course import Course
from autograde.intake import tables
from autograde.marking.by_hand import refs
from autograde.marking.by_hand.page_rows import instant
from autograde.marking.by_hand.typed import name_of
from autograde.marking.exams.boxes import CLEAR, VERSION, Cells, is_ticks
from autograde.marking.typing_in.checking import Checker
from autograde.marking.typing_in.typings import Typing, refusal, stamp, stamps, still_seen
from autograde.model.errors import CourseError
from autograde.records import roster
from autograde.records.database import connect

MARK_HEADING = re.compile(r"(?P<question>\S+) mark(?: of (?P<out_of>[\d.]+))?")
CLEARED = "cleared"  # a page's column: when the row was last cleared there
ABOUT_THE_STUDENT = ("student", "name", "ref", "marker", "changed", CLEARED)
FROM_A_PAGE = "page"  # in place of a sheet's name, since a page saves under many


@dataclass(frozen=True)
class Row:
    sheet: str
    number: int
    texts: dict[str, str]  # by heading

    @property
    def place(self) -> str:
        return f"{self.sheet}, row {self.number}"

    @property
    def ref(self) -> list[str]:
        """Whose it is, its edition, and the stamps of what it showed."""
        return [*self.texts.get("ref", "").casefold().split("/"), "", ""][:3]

    @property
    def changed(self) -> str:
        """Empty unless a page saved it."""
        return instant(self.texts.get("changed", ""))


class LastRead(NamedTuple):
    stamps: str
    changed: str  # of a page's row: when, in ISO 8601


def last_read(course: Course, exam: str) -> dict[tuple[str, str], LastRead]:
    """What each row held, by its sheet and by its ref without the stamps."""
    query = "SELECT sheet, ref, mark, comment FROM dtcourse_sheet_row WHERE level = ?"
    with connect(course) as db:
        return {(sheet, ref): LastRead(*rest) for sheet, ref, *rest in db.execute(query, [exam])}


def ref_of(exam: str, student: str, edition: str, cells: Cells) -> str:
    shown = stamps({key: text for key, text in cells.items() if text})
    return f"{refs.whose(student, exam)}/{edition}/{'.'.join(sorted(shown))}"


def has_news(course: Course, exam: str, path: Path) -> bool:
    reader = SheetReader(course, exam)
    return any(typing.changed for typing in reader.read([path]))


@dataclass
class SheetReader:
    course: Course
    exam: str
    notes: list[str] = field(default_factory=list)
    rows_read: list[list[str]] = field(default_factory=list)  # as `Ledger.give` takes them

    def __post_init__(self) -> None:
        self._checker = Checker(self.course, self.exam)
        self._keys = {key.casefold(): key for key in self._checker.names}
        self._faults: list[str] = []
        students = roster.everyone(self.course)
        self._students = students
        self._by_id = roster.by_any_id(students.values())
        self._by_ref = {refs.whose(student, self.exam): student for student in students}
        self._last = last_read(self.course, self.exam)

    def read(self, paths: list[Path]) -> list[Typing]:
        rows = [row for path in paths for row in self._rows_in(path)]
        typings = list(map(self._typing, _without_outdated(rows)))
        if self._faults:
            raise refusal(self._faults, "Mend what is named above, and run this again.")
        return [typing for typing in typings if typing]

    def _rows_in(self, path: Path) -> list[Row]:
        table = tables.table(path, ["student"], [VERSION, "ref"])
        headings = [" ".join(heading.casefold().split()) for heading in table.headings]
        sheet = name_of(self.course, path)
        self._check_headings(sheet, headings, table)
        rows = table.rows.items()
        return [Row(sheet, number, dict(zip(headings, row, strict=True))) for number, row in rows]

    def _check_headings(self, sheet: str, headings: list[str], table: tables.Table) -> None:
        for place, heading in enumerate(headings):
            if heading in ABOUT_THE_STUDENT or not any(row[place] for row in table.rows.values()):
                continue
            if not self._key(heading):
                self.notes.append(f"{sheet}: {heading!r} is no box of {self.exam}. It is left out.")
            elif headings.count(heading) > 1:
                raise CourseError(f"{sheet} has two columns headed {heading!r}. Keep one.")

    def _key(self, heading: str) -> str | None:
        mark = MARK_HEADING.fullmatch(heading)
        return self._keys.get(f"{mark['question']} mark" if mark else heading)

    def _typing(self, row: Row) -> Typing | None:
        whose, edition, shown = row.ref
        texts = {heading: text.removeprefix("'").strip() for heading, text in row.texts.items()}
        keys = {heading: key for heading in texts if texts[heading] and (key := self._key(heading))}
        if not keys or not (student := self._student(whose, texts["student"], row.place)):
            return None
        sheet = FROM_A_PAGE if row.changed else row.sheet
        ref = f"{refs.whose(student, self.exam)}/{edition}"
        last = self._last.get((sheet, ref), LastRead(shown, ""))
        if row.changed < last.changed:
            return None
        cells = self._cells(row, student, texts, keys)
        seen = last_seen = frozenset(last.stamps.split("."))
        if stamp(VERSION, CLEAR) in seen and cells.get(VERSION) != CLEAR:
            seen = frozenset()  # nothing that the row held before is saved any more
        # An emptied cell, or one whose question is out of the exam for now, is still as last seen.
        ticks = filter(is_ticks, filter(None, map(self._key, texts)))
        clearing = stamps({CLEARED: texts[CLEARED]} if texts.get(CLEARED) else {})
        is_afresh = not clearing <= last_seen
        still = frozenset() if is_afresh else still_seen(seen, [*cells, *ticks, CLEARED])
        now_seen = stamps(cells) | clearing | still
        self.rows_read.append([sheet, ref, ".".join(sorted(now_seen)), row.changed])
        marker = texts.get("marker") or f"the sheet {PurePosixPath(row.sheet).name}"
        return Typing(student, row.place, cells, seen, marker, is_afresh)

    def _cells(self, row: Row, student: str, texts: dict[str, str], keys: dict[str, str]) -> Cells:
        """`texts` and `keys` are by heading. Each bad cell is noted, so that all can be named."""
        name = self._students[student].name
        whose = f"{row.place}, {name} ({student})" if name else f"{row.place}, {student}"
        cells = {}
        for heading, key in keys.items():
            place = f"{whose}, {self._checker.names[key]}"
            try:
                cells[key] = self._cell(key, heading, texts[heading], place)
            except CourseError as error:
                self._faults.append(str(error))
        return cells

    def _cell(self, key: str, heading: str, text: str, place: str) -> str:
        if not (mark := MARK_HEADING.fullmatch(heading)):
            return self._checker.cell(key, text, place)
        points = self._checker.entries[key.split()[0]]["points"]
        return self._checker.mark(text, float(mark["out_of"] or 0) or points, place)

    def _student(self, whose: str, typed: str, place: str) -> str | None:
        """The ref still tells after a spreadsheet has dropped an ID's zeros."""
        named = roster.find_in(self._by_id, typed)
        made_for = self._by_ref.get(whose)
        if named and made_for and named.id != made_for:
            raise CourseError(
                f"{place} was made for {made_for}, and now says {typed}. If only some columns "
                "were sorted, undo that. If the row is right, empty its hidden ref column."
            )
        if named and whose and not made_for:
            raise CourseError(f"{place} was not made for {self.exam}. Use that exam's own sheet.")
        if whose and not made_for:
            self.notes.append(f"{place} is left out: its student is no longer in the course.")
        elif not (named or made_for):
            raise CourseError(
                f"{place}: no one student has the ID {typed!r}. Mend it, or add them with "
                "`dtcourse roster FILE`. Nothing was saved."
            )
        return named.id if named else made_for


def _without_outdated(rows: list[Row]) -> list[Row]:
    """Each file that a page saves has all its rows, so only a row's newest state counts."""
    newest = {tuple(row.ref): row.changed for row in sorted(rows, key=lambda row: row.changed)}
    return [row for row in rows if not row.changed or row.changed == newest[tuple(row.ref)]]
