"""Reading a handed-in file as a list of cells, and writing the marked notebook."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograde.intake.repair import names
from autograde.intake.repair.template import Slot, Template, grade_id
from autograde.model.cells import Role
from autograde.model.packed_cell import without_pack

LARGEST_MB = 100
MOST_CELLS = 2000
SIGNS = {b"<": "a web page", b"%PDF": "a PDF", b"PK": "a zip or an office document"}
# Colab and Deepnote each add a cell that only links back to them.
_BADGE = re.compile(
    r"<a [^>]{0,200}https://(colab\.research\.google|deepnote)\.com((?!</a>).)*</a>", re.DOTALL
)


class Unreadable(Exception):
    """The message is the cause, for both the instructor and the student."""


@dataclass(eq=False)
class Cell:
    kind: str  # nbformat's cell type: code, markdown or raw
    source: str
    original: dict[str, Any] = field(default_factory=dict)
    slot: Slot | None = None  # the released cell that this is
    part_of: Slot | None = None  # the answer that this further cell belongs to
    slip: str = ""  # the syntax error that it came with
    outputs: list[dict] = field(default_factory=list)
    call_errors: list[str] = field(default_factory=list)  # what its function raised when tried
    typed: str = ""  # its source as it was handed in
    copy_of: Slot | None = None  # the answer whose label it bears, under another question
    label: str = field(init=False)  # the `grade_id` that it came with

    def __post_init__(self) -> None:
        self.label = grade_id(self.original)

    @property
    def metadata(self) -> dict[str, Any]:
        metadata = self.original.get("metadata")
        return metadata if isinstance(metadata, dict) else {}

    @property
    def was_put_back(self) -> bool:
        """Whether it is the course's own cell, in place of one that was not handed in."""
        return self.slot is not None and self.original is self.slot.cell

    @property
    def attachments(self) -> dict[str, dict]:
        """Its pasted pictures: for each name, the data by MIME type."""
        found = self.original.get("attachments")
        sound = isinstance(found, dict) and all(isinstance(data, dict) for data in found.values())
        return self.original["attachments"] if sound else {}

    @property
    def name(self) -> str:
        """The `grade_id` of the released cell that this is, or is part of."""
        slot = self.part_of or self.slot
        return slot.name if slot else ""

    @property
    def role(self) -> Role:
        return self.slot.role if self.slot else Role.ADDED

    @property
    def errors(self) -> list[str]:
        """What it raised when it ran, each as `Name: message`."""
        return [item["traceback"][0] for item in self.outputs if item["output_type"] == "error"]

    @property
    def untouched(self) -> bool:
        return self.slot is not None and self.source.strip() == self.slot.released.strip()

    @property
    def blank(self) -> bool:
        """Whether it is just the stub of its answer."""
        if self.slip:
            return False
        if self.untouched or not self.source.strip():
            return True
        if self.slot is None or self.slot.kind != "code":
            return False
        return names.gist(self.source) == names.gist(self.slot.released)


class CellsByName:
    """The cells of a repaired notebook. An answer may be made up of several."""

    def __init__(self, cells: list[Cell]) -> None:
        self._cells: dict[str, list[Cell]] = {}
        for cell in cells:
            self._cells.setdefault(cell.name, []).append(cell)

    def __getitem__(self, name: str) -> list[Cell]:
        return self._cells.get(name, [])


def read(path: Path) -> dict[str, Any]:
    if path.stat().st_size > LARGEST_MB * 2**20:
        raise Unreadable(f"{path.name} is over {LARGEST_MB} MB, and needs its outputs cleared")
    data = path.read_bytes()
    try:
        notebook = json.loads(data, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"{path.name} {_what_it_is(data, error)}") from None
    match notebook:
        case {"worksheets": [{"cells": list(cells)}, *_]}:  # format 3
            return notebook | {"cells": cells}
        case {"cells": list()}:
            return notebook
    raise Unreadable(f"{path.name} is not a notebook: it has no cells")


def _what_it_is(data: bytes, error: Exception) -> str:
    start = data[:200].lstrip(b"\xef\xbb\xbf \t\r\n")
    if not start:
        return "is empty"
    if start.startswith(b"{"):
        return "is not UTF-8 text" if isinstance(error, UnicodeError) else "is cut off or damaged"
    kinds = [kind for sign, kind in SIGNS.items() if start.startswith(sign)]
    return f"is {kinds[0]}, not a notebook" if kinds else "is not a notebook"


def cells_of(notebook: dict[str, Any]) -> list[Cell]:
    if len(notebook["cells"]) > MOST_CELLS:
        raise Unreadable(f"the notebook has over {MOST_CELLS} cells")
    cells = [_cell(cell) for cell in notebook["cells"] if isinstance(cell, dict)]
    return [cell for cell in cells if cell.label or not _BADGE.fullmatch(cell.source.strip())]


def _cell(cell: dict[str, Any]) -> Cell:
    kind = cell.get("cell_type")
    source = cell.get("source", cell.get("input")) or ""  # format 3 calls it input
    text = "".join(map(str, source)) if isinstance(source, list) else str(source)
    text = without_pack(text.replace("\r\n", "\n")).encode(errors="replace").decode()
    return Cell(kind if kind in ("code", "raw") else "markdown", text, cell, typed=text)


def as_notebook(cells: list[Cell], template: Template) -> dict[str, Any]:
    """What formgrader shows. All metadata is the course's, none the student's."""
    written = []
    for place, cell in enumerate(cells):
        metadata = cell.slot.cell["metadata"] if cell.slot else {}
        entry = {"cell_type": cell.kind, "id": f"cell-{place}", "metadata": metadata}
        if cell.kind == "code":
            entry |= {"outputs": cell.outputs, "execution_count": None}
        elif cell.attachments:
            entry["attachments"] = cell.attachments
        written.append(entry | {"source": cell.source})
    return {"cells": written, "metadata": template.metadata, "nbformat": 4, "nbformat_minor": 5}
