"""Taking a student's rows out of class lists, exports and marking sheets."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from autograde.forgetting.digests import rekeyed
from autograde.forgetting.subject import Subject
from autograde.intake.rosters.matching import KEYS
from autograde.intake.tables import key_of

ID_HEADINGS = {*KEYS, "student"}
Row = list[str]


def has_headings(text: str) -> bool:
    """Excel saves a table as .txt too."""
    cells = re.split("[,;\t]", text.partition("\n")[0])
    return not ID_HEADINGS.isdisjoint(map(key_of, cells))


def cleaned_text(subject: Subject, text: str, level: str) -> str:
    """`level` is that of a marking sheet, whose row may be of a group's work."""
    separator = max(",;\t", key=text.count)
    lines = list(io.StringIO(text, newline=""))
    reader = csv.reader(lines, delimiter=separator)
    rows = [(row, reader.line_num) for row in reader]
    out = io.StringIO(newline="")
    start = 0
    for (old, end), new in zip(rows, _cleaned(subject, (r for r, _ in rows), level), strict=True):
        if new == old:
            out.writelines(lines[start:end])
        elif new is not None or level:  # a sheet's other rows keep their numbers
            csv.writer(out, delimiter=separator).writerow(new or [""] * len(old))
        start = end
    return out.getvalue()


def cleaned_workbook(subject: Subject, data: bytes, level: str) -> bytes:
    """Their rows are emptied, so that every other row keeps its number and its formulas."""
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(data))
    is_changed = False
    for sheet in book.worksheets:
        grid = list(sheet.iter_rows())
        rows = [["" if cell.value is None else str(cell.value) for cell in row] for row in grid]
        for cells, old, new in zip(grid, rows, _cleaned(subject, rows, level), strict=True):
            for cell, was, now in zip(cells, old, new or [""] * len(old), strict=True):
                if now != was:
                    _rewrite(cell, now)
                    is_changed = True
    if not is_changed:
        return data
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _rewrite(cell: Any, text: str) -> None:
    """Text that begins with = stays text."""
    was_text = cell.data_type == "s"
    cell.value = text or None
    if text and was_text:
        cell.data_type = "s"


def _cleaned(subject: Subject, rows: Iterable[Row], level: str) -> Iterator[Row | None]:
    """Each row as it is to be, or None if it goes."""
    id_columns: set[int] = set()
    for row in rows:
        id_columns = id_columns or {n for n, cell in enumerate(row) if key_of(cell) in ID_HEADINGS}
        ids = {n: cell.strip("#'\"= ") for n, cell in enumerate(row) if n in id_columns}
        yield _cleaned_row(subject, row, ids, level)


def _cleaned_row(subject: Subject, row: Row, ids: dict[int, str], level: str) -> Row | None:
    """`ids` has the cells of the columns that hold IDs. A classmate's row may mention them."""
    traces = subject.traces
    own = [place for place, cell in ids.items() if traces.is_id(cell)]
    is_classmates = sum(map(traces.is_classmates_id, ids.values())) > len(own)
    is_theirs = not is_classmates and bool(own or not level and any(map(traces.is_sure_name, row)))
    if any(map(subject.is_ref, row)) or is_theirs and level not in subject.partners:
        return None
    cells = [traces.renamed(c) if is_theirs and n in own else c for n, c in enumerate(row)]
    return [rekeyed(subject, traces.scrubbed(cell)) for cell in cells]
