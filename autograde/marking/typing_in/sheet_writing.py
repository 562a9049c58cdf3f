"""The sheet into which papers are typed: a row for each student, a column for each box."""

import io
import time
from pathlib import Path
from typing import NamedTuple

from autograde import disk
from autograde.course import Course, write_whole
from autograde.marking.by_hand.typed import score_in
from autograde.marking.exams.boxes import (
    VERSION,
    Cells,
    boxes_of,
    comment_key,
    mark_key,
    takes_a_mark,
)
from autograde.marking.exams.tree_notation import EXAMPLE
from autograde.marking.typing_in import saving, sheet_reading
from autograde.model.advice import command
from autograde.model.box_labels import box_labels
from autograde.model.errors import CourseError
from autograde.model.spreadsheets import inert, legal
from autograde.records import bank, exams, roster
from dtlesson.variants import Entry, Kind

HOW_TO = [
    "Type each paper's version, or absent. Then type each box just as the student wrote it.",
    "Type - where they left a question blank. An empty cell means that nobody has typed it yet.",
]
HOW_TO_TREE = f"Give a tree a mark, or type it like this: {EXAMPLE}"
TEXT_FORMAT = "@"  # so that 3/4 does not become a date


class Column(NamedTuple):
    key: str
    heading: str  # by which it is read back
    question: str = ""  # these two are for the typist
    label: str = ""
    width: int = 13
    out_of: float = 0  # of a mark


def write_sheet(course: Course, exam: str) -> Path:
    """It shows what is saved. Nothing typed is overwritten: it must be saved first."""
    path = course.root / "marking" / exam / "papers.xlsx"
    deal = exams.load_deal(course, exam)
    saving.mark_all(course, exam)
    saved = saving.saved_cells(course, exam)
    if not saved:
        raise CourseError("The sheet has a row for each student. Run `dtcourse roster FILE` first.")
    if path.exists() and sheet_reading.has_news(course, exam, path):
        raise CourseError(f"{path} has cells that are not saved. Run `{command('marks', exam)}`.")
    disk.require_closed([path])
    entries = bank.entries(course, exam)
    columns = _columns(entries)
    students = roster.everyone(course)
    edition = f"{time.time_ns() // 10**6:x}"
    rows = []
    for student, cells in saved.items():
        cells = {VERSION: deal.usual_version(student)} | cells
        ref = sheet_reading.ref_of(exam, student, edition, cells)
        shown = [_shown(column, cells) for column in columns]
        rows.append([student, inert(students[student].name), *shown, ref])
    has_tree = any(entry["kind"] == Kind.TREE for entry in entries.values())
    how_to = [*HOW_TO, HOW_TO_TREE] if has_tree else HOW_TO
    whose = [Column("", "student"), Column("", "name", width=22)]
    write_whole(path, _workbook(how_to, [*whose, *columns, Column("", "ref")], rows))
    return path


def _columns(entries: dict[str, Entry]) -> list[Column]:
    columns = [Column(VERSION, VERSION, label="Version", width=9)]
    for number, (name, entry) in enumerate(entries.items(), 1):
        width = 50 if entry["kind"] == Kind.TREE else 13
        boxes = zip(
            box_labels(number, entry["variants"][0]) or [""], boxes_of(name, entry), strict=False
        )
        own = [Column(b.key, b.key, "", f"{tag} {b.label}".strip(), width) for tag, b in boxes]
        if takes_a_mark(entry):
            points = entry["points"]
            heading = f"{mark_key(name)} of {points:g}"
            own.append(Column(mark_key(name), heading, "", f"Mark of {points:g}", out_of=points))
            own.append(Column(comment_key(name), comment_key(name), "", "Comment", 24))
        columns += [own[0]._replace(question=f"{number}. {entry['title']}"), *own[1:]]
    return columns


def _shown(column: Column, cells: Cells) -> str:
    text = cells.get(column.key, "")
    return f"{score_in(text, column.out_of, column.key):.10g}" if text and column.out_of else text


def _workbook(how_to: list[str], columns: list[Column], rows: list[list[str]]) -> bytes:
    from openpyxl import Workbook, styles

    book = Workbook()
    sheet = book.worksheets[0]
    for line in how_to:
        sheet.append([line])
    headings = [
        [c.question for c in columns],
        [c.label for c in columns],
        [c.heading for c in columns],
    ]
    for row in [*headings, *rows]:
        sheet.append([legal(text) or None for text in row])
    first = len(how_to) + len(headings) + 1
    rule = styles.Border(left=styles.Side("thin"))
    wrapped = styles.Alignment(wrap_text=True, vertical="top")
    for column, cells in zip(columns, sheet.iter_cols(min_row=len(how_to) + 1), strict=True):
        sheet.column_dimensions[cells[0].column_letter].width = column.width
        cells[0].font = styles.Font(bold=True)
        cells[2].font = styles.Font(size=8, color="666666")
        for cell in cells[:3]:
            cell.alignment = wrapped
        for cell in cells:
            cell.number_format = TEXT_FORMAT
            cell.data_type = "s" if cell.value else cell.data_type  # even if it starts with =
            if column.question:
                cell.border = rule
    sheet.column_dimensions[sheet.cell(1, len(columns)).column_letter].hidden = True
    sheet.freeze_panes = sheet.cell(first, 4)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()
