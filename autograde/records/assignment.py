"""What the gradebook records of a released level: its cells, exercises and points."""

import sqlite3
from collections import Counter

from msgspec import Struct

from autograde.course import Course
from autograde.model.advice import command
from autograde.model.cells import exercise_of
from autograde.model.errors import CourseError
from autograde.records import notebook_file, receipt
from autograde.records.database import connect
from autograde.records.fingerprints import digest
from autograde.records.submissions import OUR_STAMP

IN_LEVEL = """JOIN notebook n ON n.id = c.notebook_id JOIN assignment a ON a.id = n.assignment_id
WHERE a.name = ?"""
CELLS = """SELECT n.name AS notebook, c.name, c.id, c.type, n.id AS notebook_id,
COALESCE(g.max_score, t.max_score) AS points FROM base_cell c
LEFT JOIN grade_cells g ON g.id = c.id LEFT JOIN task_cells t ON t.id = c.id"""


class Item(Struct, frozen=True):
    """An exercise, as nbgrader's rows know it."""

    notebook: str
    cell: str
    points: float
    notebook_id: str
    cell_id: str
    comment_cell_id: str | None  # the answer's cell, which takes the marker's comment


def released(course: Course) -> list[str]:
    """With any that an older gradebook lacks. A gradebook that was lost is refused."""
    known = in_gradebook(course)
    banked = _banked(course)
    if not known and (banked or any(course.folder("autograded").glob(f"*/*/{OUR_STAMP}"))):
        level = next(iter(sorted(banked)), "LEVEL")
        raise CourseError(
            f"{course.gradebook} is gone or empty, and it held the marks given by hand. Restore it "
            "from your backup. If you have none, go on without those marks: "
            f"`{command('release', level, '--new-gradebook')}`."
        )
    lacking = banked.difference(known)
    return sorted([*known, *(lacking and lacking.intersection(course.levels))])


def in_gradebook(course: Course) -> list[str]:
    if not has_tables(course):
        return []
    with connect(course) as db:
        query = "SELECT DISTINCT a.name FROM assignment a JOIN notebook n ON n.assignment_id = a.id"
        return [name for (name,) in db.execute(query)]


def has_tables(course: Course) -> bool:
    if not course.gradebook.exists() or not course.gradebook.stat().st_size:
        return False
    with connect(course) as db:
        return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = 'notebook'").fetchone())


def _banked(course: Course) -> set[str]:
    """The levels of which a release has left a bank or a receipt."""
    folders = [course.root / "bank", receipt.folder(course)]
    return {path.stem for folder in folders for path in folder.glob("[!.]*.json")}


def _level_rows(course: Course, level: str, query: str) -> list[sqlite3.Row]:
    if level in in_gradebook(course):
        with connect(course) as db:
            return db.execute(f"{query} {IN_LEVEL} ORDER BY n.name, c.name", [level]).fetchall()
    if level in released(course):
        raise CourseError(
            f"{course.gradebook} is from before {level} was released. Restore a newer one from "
            f"your backup, or bring this one in step with `{command('grade', level)}`."
        )
    if course.has_exam(level):
        raise CourseError(f"{level} has no papers yet. Run `{command('exam', level)}` first.")
    raise CourseError(f"{level} is not released. Run `{command('release', level)}` first.")


def source_cells(course: Course, level: str) -> dict[str, dict[str, tuple[str, str]]]:
    """For each notebook, each tracked cell's source (with hidden tests) and checksum."""
    cells: dict[str, dict] = {}
    query = "SELECT n.name, c.name, c.source, c.checksum FROM source_cell c"
    for notebook, name, source, checksum in _level_rows(course, level, query):
        cells.setdefault(notebook, {})[name] = (source, checksum)
    return cells


def points(course: Course, level: str) -> dict[tuple[str, str], float]:
    """What each graded cell is worth, by its notebook and its name."""
    rows = _level_rows(course, level, CELLS)
    return {(r["notebook"], r["name"]): r["points"] for r in rows if r["points"] is not None}


def cells_digest(course: Course, level: str) -> str:
    return digest([source_cells(course, level), list(points(course, level).items())])


def items(course: Course, level: str) -> dict[str, Item]:
    """The level's exercises by name, in the order of their notebooks."""
    rows = _level_rows(course, level, CELLS)
    order = {name: _cell_order(course, level, name) for name in {row["notebook"] for row in rows}}
    rows.sort(key=lambda r: (r[0], order[r[0]].get(r["name"], 0), r["type"] == "GradeCell"))
    uses = Counter(row["name"] for row in rows if row["points"] is not None)
    is_level = course.has_lesson(level)
    found: dict[str, Item] = {}
    answer: dict[str, str] = {}
    for notebook, cell, cell_id, kind, notebook_id, worth in rows:
        if kind != "GradeCell":
            answer[notebook] = cell_id
        if worth is not None:
            name = exercise_of(cell) if is_level else cell
            name = name if uses[cell] == 1 else f"{notebook}/{cell}"
            found[name] = Item(notebook, cell, worth, notebook_id, cell_id, answer.get(notebook))
    return found


def _cell_order(course: Course, level: str, notebook: str) -> dict[str, int]:
    """The release has the gradebook's cells. While it is gone or damaged, the source will do."""
    if course.has_exam(level):  # each of its cells holds its place on the paper
        questions = source_cells(course, level)[notebook]
        return {name: int(place) for name, (place, _) in questions.items()}
    for step in ("release", "source"):
        if cells := notebook_file.cells_in(course.folder(step, level, f"{notebook}.ipynb")):
            return {cell.labels.grade_id: place for place, cell in enumerate(cells)}
    return {}


def maxima(course: Course, level: str) -> dict[str, float]:
    return {name: item.points for name, item in items(course, level).items()}
