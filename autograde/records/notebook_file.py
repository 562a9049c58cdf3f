"""The cells of one of the course's own notebooks, read quickly and without their outputs."""

from pathlib import Path

import msgspec
from msgspec import Struct


class Labels(Struct, frozen=True):
    """What nbgrader notes on a cell."""

    grade_id: str = ""
    grade: bool = False
    solution: bool = False
    locked: bool = False
    task: bool = False
    points: float | str | None = None  # old toolbars saved it as text


class Metadata(Struct, frozen=True):
    nbgrader: Labels = Labels()
    tags: tuple[str, ...] = ()


class Cell(Struct, frozen=True):
    cell_type: str
    source: str | list[str]
    metadata: Metadata = Metadata()

    @property
    def text(self) -> str:
        return "".join(self.source)

    @property
    def labels(self) -> Labels:
        return self.metadata.nbgrader

    @property
    def essence(self) -> list:
        """All that a person can have put there."""
        return [self.cell_type, self.text, msgspec.to_builtins(self.metadata)]


class Notebook(Struct):
    cells: list[Cell]


def cells_in(path: Path) -> list[Cell] | None:
    """None if the file is gone or damaged."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=Notebook).cells
    except (FileNotFoundError, msgspec.DecodeError, UnicodeError):
        return None
