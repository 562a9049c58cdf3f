"""The sheet into which papers are typed: a row for each student, a column for each box."""

import io
import time
from pathlib import Path

from autograde import disk
from autograde.course import Course, write_whole
from autograde.marking.exams.tree_notation import EXAMPLE
from autograde.marking.typing_in import layout, sheet_reading
from autograde.marking.typing_in.layout import VERSION_COLUMN, Column
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.model.spreadsheets import inert, legal
from autograde.records import bank, roster
from dtlesson.variants import Kind

HOW_TO = [
    "Type each paper's version, or absent. Then type each box just as the student wrote it.",
    "Type - for a blank box, or -- if the rest of its question is blank too. An empty cell is "
    "not typed yet. To take back a whole row, type clear as its version.",
]
HOW_TO_TREE = f"Give a tree a mark, or type it like this: {EXAMPLE}"
TEXT_FORMAT = "@"  # so that 3/4 does not become a date


def write_sheet(course: Course, exam: str) -> Path:
    """It shows what is saved. Nothing typed is overwritten: it must be saved first."""
    path = course.root / "marking" / exam / "papers.xlsx"
    shown = layout.cells_to_show(course, exam)
    if path.exists() and sheet_reading.has_news(course, exam, path):
        raise CourseError(f"{path} has cells that are not saved. Run `{command('marks', exam)}`.")
    disk.require_closed([path])
    entries = bank.entries(course, exam)
    columns = [VERSION_COLUMN]
    titles = {}  # by the key of each question's first column
    for number, (name, entry) in enumerate(entries.items(), 1):
        own = layout.columns_of(number, name, entry)
        titles[own[0].key] = f"{number}. {entry['title']}"
        columns += own
    students = roster.everyone(course)
    edition = f"{time.time_ns() // 10**6:x}"
    rows = []
    for student, cells in shown.items():
        ref = sheet_reading.ref_of(exam, student, edition, cells)
        texts = [column.shown(cells) for column in columns]
        rows.append([student, inert(students[student].name), *texts, ref])
    has_tree = any(entry["kind"] == Kind.TREE for entry in entries.values())
    how_to = [*HOW_TO, HOW_TO_TREE] if has_tree else HOW_TO
    columns = [Column("student"), Column("name", is_long=True), *columns, Column("ref")]
    write_whole(path, _workbook(how_to, titles, columns, rows))
    return path


def _workbook(
    how_to: list[str], titles: dict[str, str], columns: list[Column], rows: list[list[str]]
) -> bytes:
    from openpyxl import Workbook, styles

    book = Workbook()
    sheet = book.worksheets[0]
    for line in how_to:
        sheet.append([line])
    headings = [
        [titles.get(c.key, "") for c in columns],
        [c.label for c in columns],
        [c.heading for c in columns],
    ]
    for row in [*headings, *rows]:
        sheet.append([legal(text) or None for text in row])
    first = len(how_to) + len(headings) + 1
    rule = styles.Border(left=styles.Side("thin"))
    wrapped = styles.Alignment(wrap_text=True, vertical="top")
    for column, cells in zip(columns, sheet.iter_cols(min_row=len(how_to) + 1), strict=True):
        sheet.column_dimensions[cells[0].column_letter].width = 30 if column.is_long else 14
        cells[0].font = styles.Font(bold=True)
        cells[2].font = styles.Font(size=8, color="666666")
        for cell in cells[:3]:
            cell.alignment = wrapped
        for cell in cells:
            cell.number_format = TEXT_FORMAT
            cell.data_type = "s" if cell.value else cell.data_type  # even if it starts with =
            if column.key in titles:
                cell.border = rule
    sheet.column_dimensions[sheet.cell(1, len(columns)).column_letter].hidden = True
    sheet.freeze_panes = sheet.cell(first, 4)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()
