"""What the gradebook records of a released level: its cells, exercises and points."""

import json
import sqlite3
from collections import Counter
from dataclasses import dataclass

from autograde.course import Course, CourseError
from autograde.records.database import connect

IN_LEVEL = """JOIN notebook n ON n.id = c.notebook_id JOIN assignment a ON a.id = n.assignment_id
WHERE a.name = ?"""


@dataclass(frozen=True)
class Item:
    """An exercise, as nbgrader's rows know it."""

    notebook: str
    cell: str
    points: float
    notebook_id: str
    cell_id: str
    comment_cell_id: str | None  # the answer's cell, which takes the marker's comment


def released(course: Course) -> list[str]:
    if not course.gradebook.exists():
        return []
    with connect(course) as db:
        if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'notebook'").fetchone():
            return []
        query = "SELECT DISTINCT a.name FROM assignment a JOIN notebook n ON n.assignment_id = a.id"
        return sorted(name for (name,) in db.execute(query))


def _level_rows(course: Course, level: str, query: str) -> list[sqlite3.Row]:
    if level not in released(course):
        raise CourseError(f"{level} is not released. Run `dtcourse release {level}` first.")
    with connect(course) as db:
        return db.execute(f"{query} {IN_LEVEL} ORDER BY n.name, c.name", [level]).fetchall()


def source_cells(course: Course, level: str) -> dict[str, dict[str, tuple[str, str]]]:
    """For each notebook, each tracked cell's source (with hidden tests) and checksum."""
    cells: dict[str, dict] = {}
    query = "SELECT n.name, c.name, c.source, c.checksum FROM source_cell c"
    for notebook, name, source, checksum in _level_rows(course, level, query):
        cells.setdefault(notebook, {})[name] = (source, checksum)
    return cells


def items(course: Course, level: str) -> dict[str, Item]:
    """The level's exercises by name, in the order of their notebooks."""
    query = """SELECT n.name AS notebook, c.name, c.id, c.type, n.id AS notebook_id,
        COALESCE(g.max_score, t.max_score) AS points FROM base_cell c
        LEFT JOIN grade_cells g ON g.id = c.id LEFT JOIN task_cells t ON t.id = c.id"""
    rows = _level_rows(course, level, query)
    order = {name: _cell_order(course, level, name) for name in {row["notebook"] for row in rows}}
    rows.sort(key=lambda r: (r[0], order[r[0]].get(r["name"], 0), r["type"] == "GradeCell"))
    uses = Counter(row["name"] for row in rows if row["points"] is not None)
    found, answer, is_level = {}, dict[str, str](), course.has_lesson(level)
    for notebook, cell, cell_id, kind, notebook_id, points in rows:
        if kind != "GradeCell":
            answer[notebook] = cell_id
        if points is not None:
            name = cell.removesuffix("-test") if is_level else cell
            name = name if uses[cell] == 1 else f"{notebook}/{cell}"
            found[name] = Item(notebook, cell, points, notebook_id, cell_id, answer.get(notebook))
    return found


def _cell_order(course: Course, level: str, notebook: str) -> dict[str, int]:
    path = course.folder("source", level, f"{notebook}.ipynb")
    cells = json.loads(path.read_bytes())["cells"] if path.exists() else []
    return {cell["metadata"].get("nbgrader", {}).get("grade_id"): n for n, cell in enumerate(cells)}


def maxima(course: Course, level: str) -> dict[str, float]:
    return {name: item.points for name, item in items(course, level).items()}
