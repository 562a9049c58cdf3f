"""Telling what was edited since a release that left no receipt: stock's, or dtcourse 0.1's.

Gradebooks and banks of format 1 hold these digests, so their formulas must stay as they are.
"""

import hashlib
import re

from autograde.course import Course
from autograde.model.bank import Bank
from autograde.model.cells import LOCKED_PREFIX
from autograde.records import assignment, notebook_file
from autograde.records.fingerprints import digest
from autograde.records.notebook_file import Cell
from autograde.records.source_files import source_files
from autograde.records.submissions import digest_of

REWRITTEN = re.compile("AUTOTEST|BEGIN SOLUTION")  # nbgrader records such a cell in other words


def key_digest(course: Course, level: str) -> str:
    cells = assignment.source_cells(course, level)
    if course.has_lesson(level):
        locked = [name for name in cells.get(level, {}) if name.startswith(LOCKED_PREFIX)]
        return digest(
            [solutions_digest(course, level, "*.py"), locked, assignment.maxima(course, level)]
        )
    parts: list = [digest_of(source_files(course, level)), cells]
    if edited := edited_notebooks(course, level):
        parts.append(edited)
    return digest(parts)


def solutions_were_edited(course: Course, level: str, bank: Bank | None) -> bool:
    return not bank or bank.get("source") != solutions_digest(course, level, "*")


def generated_notebook_is_intact(course: Course, level: str, bank: Bank | None) -> bool:
    cells = notebook_file.cells_in(course.folder("source", level, f"{level}.ipynb")) or []
    texts = [(cell.text, float(cell.labels.points or 0)) for cell in cells]
    now = hashlib.sha256(ascii(texts).encode()).hexdigest()
    return bank is not None and now == bank.get("generated")


def edited_notebooks(course: Course, level: str) -> list[str]:
    """The notebooks of a plain assignment that no longer have the cells in the gradebook."""
    recorded = assignment.source_cells(course, level)
    points = assignment.points(course, level)
    framed = bool(course.nbgrader.get("IncludeHeaderFooter"))  # it adds cells of its own
    source = course.folder("source", level)
    present = [path.stem for path in source.glob("[!.]*.ipynb")]
    edited = []
    for name in sorted({*recorded, *present}):
        cells = notebook_file.cells_in(source / f"{name}.ipynb")
        tracked = {cell.labels.grade_id: cell for cell in cells or [] if _is_tracked(cell)}
        known = recorded.get(name, {})
        dropped = known.keys() - tracked.keys() and not framed
        unchanged = all(
            word in known and _is_as_recorded(cell, known[word][0], points.get((name, word)))
            for word, cell in tracked.items()
        )
        if cells is None or dropped or not unchanged:
            edited.append(f"{name}.ipynb")
    return edited


def _is_tracked(cell: Cell) -> bool:
    return cell.labels.grade or cell.labels.solution or cell.labels.locked or cell.labels.task


def _is_as_recorded(cell: Cell, text: str, points: float | None) -> bool:
    labels = cell.labels
    worth = float(labels.points or 0) if labels.grade or labels.task else None
    comparable = not (labels.solution or REWRITTEN.search(cell.text))
    return worth == points and (cell.text == text or not comparable)


def solutions_digest(course: Course, level: str, pattern: str) -> str:
    """A digest of the files of `solutions` that are not in another level's folder."""
    root = course.root / "solutions"
    others = {path.parent.name for path in root.glob("*/lesson.md")} - {level}
    whole = hashlib.sha256()
    for path in sorted(root.rglob(pattern)):
        parts = path.relative_to(root).parts
        clutter = any(part[0] == "." or part == "__pycache__" for part in parts)
        if path.is_file() and parts[0] not in others and not clutter:
            whole.update("/".join(parts).encode() + b"\0" + path.read_bytes())
    return whole.hexdigest()
