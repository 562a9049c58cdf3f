"""Which level a handed-in notebook is of, at a glance. Its outputs are never decoded."""

import json
from dataclasses import dataclass
from typing import Any

import msgspec

from autograde.course import Course
from autograde.records.downloads import Content

FOREIGN = "another assignment"
Files = dict[str, bytes]


class _Label(msgspec.Struct):
    grade_id: str = ""
    level: str = ""


class _Metadata(msgspec.Struct):
    nbgrader: _Label | None = None
    dtcourse: _Label | None = None


class _Cell(msgspec.Struct):
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


class _Outline(msgspec.Struct):
    cells: list[_Cell]
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)

    @property
    def cell_ids(self) -> set[str]:
        labels = (cell.metadata.nbgrader for cell in self.cells)
        return {label.grade_id for label in labels if label and label.grade_id}


@dataclass(frozen=True)
class Finding:
    content: Content
    level: str = ""


class Levels:
    """Tells whether files are this level's notebook, by the cell ids of all the course's levels."""

    def __init__(self, course: Course, level: str) -> None:
        self.level = level
        self.cell_ids: dict[str, set[str]] = {name: set() for name in course.levels}
        self.notebooks = [path.name for path in course.folder("source", level).glob("*.ipynb")]
        for path in course.folder("source").glob("*/*.ipynb"):
            if outline := _outline(path.read_bytes()):
                self.cell_ids[path.parent.name] |= outline.cell_ids

    def examine(self, files: Files) -> Finding:
        """The best of the files that claim to be notebooks; or if none does, that prove to be."""
        claimed = [data for name, data in files.items() if ".ipynb" in name.lower()]
        findings = [self._examine(data) for data in claimed or files.values()]
        if not claimed:
            findings = [finding for finding in findings if finding.content != Content.DAMAGED]
        nothing = Finding(Content.NO_NOTEBOOK)
        return max(findings, key=lambda f: list(Content).index(f.content), default=nothing)

    def _examine(self, data: bytes) -> Finding:
        if not (outline := _outline(data)):
            return Finding(Content.DAMAGED)
        levels = self._likeliest(outline)
        if levels == [self.level]:
            return Finding(Content.THIS_LEVEL, self.level)
        if not levels or self.level in levels:
            return Finding(Content.UNKNOWN)
        return Finding(Content.OTHER_LEVEL, levels[0])

    def _likeliest(self, outline: _Outline) -> list[str]:
        """Cells count for more than metadata, since they can be pasted into any notebook."""
        ids = outline.cell_ids
        stated = outline.metadata.dtcourse.level if outline.metadata.dtcourse else ""
        shared = {level: len(ids & known) for level, known in self.cell_ids.items()}
        most = max(shared.values(), default=0)
        if most and most >= len(ids) / 2:
            fitting = [level for level, count in shared.items() if count == most]
            return [stated] if stated in fitting else fitting
        if stated:
            return [stated if stated in shared else FOREIGN]
        return [FOREIGN] if ids and self.cell_ids.get(self.level) else []


def _outline(data: bytes) -> _Outline | None:
    """None for a file that the grader cannot read either."""
    try:
        return msgspec.json.decode(data, type=_Outline)
    except (ValueError, RecursionError):
        return _outline_of_odd(data)


def _outline_of_odd(data: bytes) -> _Outline | None:
    """The grader also takes UTF-16, raw control codes, NaN, odd metadata and format 3."""
    try:
        notebook: Any = json.loads(data, strict=False)
    except (ValueError, RecursionError):
        return None
    try:
        return msgspec.convert(notebook, _Outline)
    except ValueError:
        readable = isinstance(notebook, dict) and notebook.keys() & {"cells", "worksheets"}
        return _Outline([]) if readable else None
