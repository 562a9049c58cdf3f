"""Putting a release's cells into the gradebook, in one transaction, keeping what markers gave."""

from sqlite3 import Connection, Row

from msgspec import Struct

from autograde.course import Course
from autograde.model.advice import command
from autograde.model.cells import exercise_of
from autograde.model.errors import CourseError
from autograde.records.database import connect, upsert
from autograde.records.entry import EMPTY_ROWS

KEPT_COMMENTS = "dtcourse_kept_comment"
TABLES = {"GradeCell": "grade_cells", "SolutionCell": "solution_cells", "TaskCell": "task_cells"}
OLD_CELLS = """SELECT c.*, COALESCE(g.max_score, t.max_score) AS points FROM base_cell c
LEFT JOIN grade_cells g ON g.id = c.id LEFT JOIN task_cells t ON t.id = c.id
WHERE c.notebook_id = ?"""
MARKED_BY_HAND = """SELECT COUNT(*) FROM (
SELECT s.student_id FROM submitted_assignment s JOIN submitted_notebook n ON n.assignment_id = s.id
WHERE n.id IN (
SELECT notebook_id FROM grade WHERE cell_id = ?1 AND (manual_score NOT NULL OR extra_credit != 0)
UNION SELECT notebook_id FROM comment WHERE cell_id = ?1 AND manual_comment != '')
UNION SELECT student FROM dtcourse_mark WHERE cell_id = ?1 AND NOT mirrored
UNION SELECT student FROM dtcourse_comment WHERE cell_id = ?1 AND comment != '')"""


class TrackedCell(Struct, frozen=True):
    name: str
    cell_type: str
    source: str  # with any hidden tests
    checksum: str | None
    locked: bool
    points: float
    roles: list[str]  # keys of TABLES


class TrackedNotebook(Struct, frozen=True):
    name: str
    kernelspec: str
    cells: list[TrackedCell]


def record(
    course: Course, level: str, notebooks: list[TrackedNotebook], forget: bool, whole: bool = True
) -> list[str]:
    """Returns what became of marks by hand. If `whole`, the level's other notebooks are dropped."""
    with connect(course, writing=True) as db:
        course_id = course.directory_setting("course_id", "")
        db.execute("INSERT OR IGNORE INTO course (id) VALUES (?)", [course_id])
        level_id = upsert(db, "assignment", {"name": level}, {}, {"course_id": course_id})
        change = Change(db, level, forget, course.has_lesson(level), course.has_exam(level))
        for notebook in notebooks:
            key = {"name": notebook.name, "assignment_id": level_id}
            row_id = upsert(db, "notebook", key, {"kernelspec": notebook.kernelspec})
            change.set_cells(row_id, notebook.cells)
        if whole:
            change.drop_notebooks(level_id, but=[notebook.name for notebook in notebooks])
    return list(dict.fromkeys(change.notes))


class Change:
    """Marks by hand are counted inside the transaction, as formgrader may be saving more."""

    def __init__(
        self, db: Connection, level: str, forget: bool, is_lesson: bool, is_exam: bool
    ) -> None:
        self.db = db
        self.level = level
        self.forget = forget
        self.is_lesson = is_lesson
        self.remaker = "exam" if is_exam else "release"  # the command
        self.notes: list[str] = []
        self._gone = ""  # why, if a whole notebook is being dropped

    def set_cells(self, notebook_id: str, cells: list[TrackedCell]) -> None:
        points = {(cell.name, role): cell.points for cell in cells for role in cell.roles}
        for old in self.db.execute(OLD_CELLS, [notebook_id]).fetchall():
            new_points = points.get((old["name"], old["type"]))
            if new_points is None or (old["points"] and not new_points):
                self._drop_cell(old)
            elif old["points"] and new_points != old["points"]:
                self._scale(old, new_points)
        self.db.execute("DELETE FROM source_cell WHERE notebook_id = ?", [notebook_id])
        for cell in cells:
            self._add_cell(notebook_id, cell)
        self._add_empty_rows(notebook_id)

    def drop_notebooks(self, level_id: str, but: list[str]) -> None:
        rows = self.db.execute("SELECT id, name FROM notebook WHERE assignment_id = ?", [level_id])
        for notebook_id, name in [row for row in rows if row["name"] not in but]:
            self._gone = f" ({name}.ipynb is no longer under source/; was it renamed?)"
            self.set_cells(notebook_id, [])
            self.db.execute("DELETE FROM submitted_notebook WHERE notebook_id = ?", [notebook_id])
            self.db.execute("DELETE FROM notebook WHERE id = ?", [notebook_id])

    def _drop_cell(self, cell: Row) -> None:
        (students,) = self.db.execute(MARKED_BY_HAND, [cell["id"]]).fetchone()
        if students and not self.forget:
            raise CourseError(
                f"{self._name(cell)} is no longer graded in {self.level}{self._gone}, but has "
                f"marks or comments given by hand (students: {students}). Put it back, or delete "
                f"them with `{command(self.remaker, self.level, '--forget-marks')}`."
            )
        if students:
            self.notes.append(f"What was given by hand in {self._name(cell)} was deleted.")
        for table in ("grade", "comment", "dtcourse_mark", "dtcourse_comment", KEPT_COMMENTS):
            self.db.execute(f"DELETE FROM {table} WHERE cell_id = ?", [cell["id"]])
        for table in (TABLES[cell["type"]], "base_cell"):
            self.db.execute(f"DELETE FROM {table} WHERE id = ?", [cell["id"]])

    def _scale(self, cell: Row, points: float) -> None:
        """A mark given by hand keeps its share. Dividing first keeps full marks exactly full."""
        scaled = self.db.execute(
            "UPDATE grade SET manual_score = manual_score / ? * ? "
            "WHERE cell_id = ? AND manual_score NOT NULL",
            [cell["points"], points, cell["id"]],
        ).rowcount
        if scaled:
            name = self._name(cell)
            self.notes.append(f"Marks by hand in {name} were scaled to its new points: {scaled}.")

    def _add_cell(self, notebook_id: str, cell: TrackedCell) -> None:
        key = {"name": cell.name, "notebook_id": notebook_id}
        columns = ("cell_type", "locked", "source", "checksum")
        upsert(self.db, "source_cell", key, {name: getattr(cell, name) for name in columns})
        for role in cell.roles:
            cell_id = upsert(self.db, "base_cell", key | {"type": role}, {})
            graded = role != "SolutionCell"
            worth = {"max_score": cell.points, "cell_type": cell.cell_type} if graded else {}
            upsert(self.db, TABLES[role], {"id": cell_id}, worth)

    def _add_empty_rows(self, notebook_id: str) -> None:
        """Formgrader expects a row for each cell in every notebook that was handed in."""
        query = "SELECT id, notebook_id FROM submitted_notebook WHERE notebook_id = ?"
        submitted = self.db.execute(query, [notebook_id]).fetchall()
        for statement in EMPTY_ROWS:
            self.db.executemany(statement, submitted)

    def _name(self, cell: Row) -> str:
        return exercise_of(cell["name"]) if self.is_lesson else cell["name"]
