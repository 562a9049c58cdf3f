"""Which student a row of a list of groups or of times is about. In doubt, nobody."""

from pathlib import Path

from autograde.course import Course
from autograde.intake.rosters import enrolling
from autograde.intake.rosters.matching import IDS
from autograde.intake.tables import Table
from autograde.model.errors import CourseError
from autograde.records import roster
from autograde.records.roster import Student

# Folded headings. The first is Canvas's own number, which may be somebody else's student number.
CANVAS_ID = "canvasuserid"
ID_HEADINGS = [CANVAS_ID, "loginid", "sisid", "studentsisid", *IDS, "student", "member"]
HEADINGS = [*ID_HEADINGS, *enrolling.NAMES]


class Class:
    def __init__(self, course: Course) -> None:
        students = roster.everyone(course).values()
        self.by_id = roster.by_any_id(students)
        self.by_canvas = roster.index(students, lambda s: [s.columns.get("canvasid", "")])
        self.by_name = roster.index(students, lambda s: [roster.name_key(s.name)])

    def find(self, row: dict[str, str], where: str) -> Student | None:
        """By an ID, if the row's name does not gainsay it. By name only if it has no ID."""
        ids = enrolling.ids_in(row, where, ID_HEADINGS)
        either = [ids.pop(key) for key in ("student", "member") if key in ids]  # an ID or a name
        if found := next(filter(None, (roster.find_in(self.by_id, t) for t in either)), None):
            return found
        name = enrolling.name_in(row) or next(iter(either), "")
        for key, cell in ids.items():
            on_canvas = roster.lookup(self.by_canvas, cell) if key == CANVAS_ID else []
            holders = on_canvas or roster.lookup(self.by_id, cell)
            if len(holders) == 1 and roster.names_agree(holders[0].name, name):
                return holders[0]
        return None if ids else roster.find_in(self.by_name, roster.name_key(name))


def called(row: dict[str, str]) -> str:
    """How the row names its student. Empty for a row that is no student's."""
    name = enrolling.name_in(row)
    ids = [row[key] for key in ID_HEADINGS if row.get(key) and row[key] != name]
    if roster.folded(name) in enrolling.NOT_STUDENTS:
        return ""
    return " ".join(filter(None, [name, *ids[:1]]))


def require_students(path: Path, table: Table) -> None:
    if not any(row.keys() & HEADINGS for row in table.by_heading().values()):
        lack = "no column headed 'student'. Add one" if table.rows else "no rows. Check the file"
        raise CourseError(f"{path} has {lack}.")
