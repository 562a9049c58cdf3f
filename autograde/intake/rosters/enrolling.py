"""Bring a class list, from an LMS or a spreadsheet, into the course's roster."""

import re
from pathlib import Path

from msgspec.structs import replace

from autograde.course import Course
from autograde.intake import tables
from autograde.intake.file_names import prefix_of
from autograde.intake.rosters import columns, matching
from autograde.intake.rosters.matching import EMAILS, IDS, KEYS
from autograde.intake.tables import Table
from autograde.model.errors import CourseError
from autograde.model.lms import Lms, parse_heading
from autograde.model.wording import agreeing, counted, some
from autograde.records import downloads, roster, sections
from autograde.records.roster import Student, folded
from dtlesson.ids import plain_id

# Folded headings.
FIRST_NAMES = ["firstname", "givenname", "vorname"]
LAST_NAMES = ["lastname", "surname", "familyname", "nachname"]
NAMES = ["name", "fullname", "student", "studentname", *LAST_NAMES, *FIRST_NAMES]
SECTIONS = ["section", "sections", "sectionname", "sectionmembership"]
GROUPS = ["groups", "group"]  # Moodle's word for sections, except in a grading worksheet
KEPT = "identifier|status|maximumgrade|scale|lastmodified.*"  # for Canvas and Moodle

PADDING = r"""^[#']|^="(.*)"$|(?<=\d)\.0$"""  # what Brightspace and spreadsheets add to an ID
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
FORMULA_ERROR = re.compile(r"#(REF!|VALUE!|NAME\?|NUM!|DIV/0!|#+)")
NOT_STUDENTS = {"pointspossible", "studenttest", "teststudent", "total", "totals", "average"}
MOST_LISTED = 12


def enrol(course: Course, path: Path, drop_others: bool = False, all_term: bool = False) -> str:
    """Add and update the students in a file, and say what changed.

    With `all_term`, any other section that we had for one of them was a mistake.
    """
    with course.lock():
        before = roster.everyone(course)
        listed, table = read(path, before | _newcomers(course, before))
        if all_term:
            listed = {s.id: replace(s, former_sections=[]) for s in listed.values()}
        absent = [s for s in before.values() if s.id not in listed and not s.dropped]
        dropped = {s.id: replace(s, dropped=True) for s in absent if drop_others}
        students = {s.id: s for s in roster.load(course)} | listed | dropped
        _save(course, list(students.values()), columns.points(table))
    new = [student for student in listed.values() if student.id not in before]
    fate = "dropped" if drop_others else "kept (--drop-others drops them)"
    were = agreeing(len(absent), "was", "were")
    others = f" {len(absent)} not in the file {were} {fate}." if absent else ""
    head = f"Roster: {counted(len(listed), 'student')}, {len(new)} of them new.{others}"
    doubles = _doubles(list(listed.values()), new, absent)
    moves = sections.moves(before, listed)
    return "\n".join([head, *_use_of(table.headings), *doubles, *moves])


def _newcomers(course: Course, students: dict[str, Student]) -> dict[str, Student]:
    """Those who were added as they handed in, with what their LMS called them."""
    bare = {s.id for s in students.values() if not (s.name or s.columns)}
    if not bare:
        return {}
    found = {}
    for download in downloads.load_all(course).values():
        for student in bare.intersection(download.replies):
            prefix = prefix_of(download.replies[student])
            if prefix and prefix.sender == student:
                known = {"canvasid": student} if download.lms == Lms.CANVAS else {}
                found[student] = replace(students[student], name=prefix.name, columns=known)
    return found


def _save(course: Course, students: list[Student], points: dict[str, str]) -> None:
    old = downloads.columns(course)
    renamed = columns.successors(old, points)
    current = set().union(*map(_current_ids, students))
    downloads.save_columns(course, columns.merged(old, points))
    roster.save(course, [_tidied(student, renamed, current) for student in students])


def _current_ids(student: Student) -> set[str]:
    """The IDs that class lists last gave the student."""
    return {plain_id(student.columns[key]) for key in KEYS if key in student.columns}


def _tidied(student: Student, renamed: dict[str, str], current: set[str]) -> Student:
    """Excusals follow a renamed column. A former ID lasts until it becomes someone else's."""
    own = _current_ids(student)

    def is_someone_elses(alias: str) -> bool:
        return bool(own) and plain_id(alias) in current and plain_id(alias) not in own

    aliases = [alias for alias in student.aliases if not is_someone_elses(alias)]
    excused = [renamed.get(heading, heading) for heading in student.excused]
    return replace(student, aliases=aliases, excused=excused)


def read(path: Path, known: dict[str, Student]) -> tuple[dict[str, Student], Table]:
    """The file's students, and its table. A known student keeps their ID."""
    table = tables.table(path, [*IDS, "identifier"], NAMES)
    rows = _rows(path, table)
    found = _already_known(rows, known)
    points = columns.points(table)
    taken = roster.index(known.values(), lambda s: [s.id])
    claims: dict[str, Student] = {}
    listed = {}
    for where, new in rows.items():
        old = found.get(where)
        student = _updated(old, new, points) if old else new
        if claims.setdefault(plain_id(student.id), new) != new:
            raise CourseError(f"{where}: {student.id} is another student's ID. Mend the row.")
        if not old and roster.lookup(taken, new.id):
            raise CourseError(
                f"{where}: {new.id} is another student's ID. Mend the row. If it is an LMS's "
                "number for someone who handed in before there was a roster, give `roster` that "
                "LMS's own export first, or take the collect back with --undo."
            )
        listed[student.id] = student
    return listed, table


def _rows(path: Path, table: Table) -> dict[str, Student]:
    """The students as the file has them, by the words that name their row."""
    rows = {}
    for number, row in table.by_heading().items():
        where = f"{path}, row {number}"
        if student := _student(row, where):
            excused = columns.excused(table.headings, table.rows[number])
            rows[where] = replace(student, excused=excused)
    if not rows:
        raise CourseError(f"{path} lists no students. Export the class list again.")
    return rows


def _already_known(rows: dict[str, Student], known: dict[str, Student]) -> dict[str, Student]:
    """The known student that each row is, if any."""
    found = matching.Known(known.values()).find(rows)
    matched = {old.id for old in found.values()}
    unlisted = [s for s in known.values() if s.id not in matched and _never_listed(s)]
    named = matching.by_name(rows.values(), unlisted)
    by_name = {where: named[new.id] for where, new in rows.items() if _is_linked(new, named)}
    return by_name | found


def _never_listed(student: Student) -> bool:
    return not student.aliases and student.columns.keys() <= {"canvasid"}


def _is_linked(new: Student, named: dict[str, Student]) -> bool:
    """Two Canvas accounts are two people, whatever their names."""
    return new.id in named and not ("canvasid" in new.columns and named[new.id].columns)


def _student(row: dict[str, str], where: str) -> Student | None:
    """None for the rows that an LMS or a spreadsheet adds to the students'."""
    ids = ids_in(row, where, IDS)
    name = name_in(row)
    own = _first(ids, IDS) or row.get("identifier", "")
    if _is_extra(own, name):
        return None
    if not roster.can_be_id(own):
        raise CourseError(
            f"{where}: the ID {own!r} is empty or unfit for a folder's name. Mend it."
        )
    kept = ids | {key: cell for key, cell in row.items() if re.fullmatch(KEPT, key)}
    kept |= _sections(row)
    is_from_canvas = "sisloginid" in row or row.keys() >= {"student", "section"}
    if is_from_canvas and "id" in ids:
        kept["canvasid"] = kept.pop("id")
    aliases = sorted(set(ids.values()) - {own})
    return Student(own, name, _first(ids, EMAILS), aliases, kept)


def _sections(row: dict[str, str]) -> dict[str, str]:
    """An empty cell takes a student out of their section; a file without the column does not."""
    kinds = [SECTIONS] if "identifier" in row else [SECTIONS, GROUPS]
    return {keys[0]: _first(row, keys) for keys in kinds if row.keys() & keys}


def name_in(row: dict[str, str]) -> str:
    first = _first(row, FIRST_NAMES)
    last = _first(row, LAST_NAMES)
    name = f"{first} {last}" if first and last else _first(row, NAMES)
    return " ".join(name.split())


def _is_extra(own: str, name: str) -> bool:
    is_sum = folded(own) in NOT_STUDENTS and not folded(name).isalpha()
    is_empty = not (own or name)
    return is_sum or is_empty or folded(name) in NOT_STUDENTS or "_previewuser" in own


def ids_in(row: dict[str, str], where: str, keys: list[str]) -> dict[str, str]:
    cells = {key: re.sub(PADDING, r"\1", row[key]) for key in keys if key in row}
    for key, cell in cells.items():
        if ROUNDED.fullmatch(cell):
            raise CourseError(
                f"{where}: a spreadsheet has rounded the ID to {cell}. Export it afresh."
            )
        if FORMULA_ERROR.fullmatch(row[key]):
            raise CourseError(f"{where}: {row[key]} is a spreadsheet's error, not an ID. Mend it.")
    return {key: cell for key, cell in cells.items() if cell.lower() not in ("", "-", "n/a")}


def _updated(old: Student, new: Student, points: dict[str, str]) -> Student:
    """The file settles the excusals in the columns that it has, and no others."""
    renamed = columns.successors(dict.fromkeys(old.excused, ""), points)
    kept = [heading for heading in old.excused if heading not in points and heading not in renamed]
    updated = Student(
        old.id,
        new.name or old.name,
        new.email or old.email,
        sorted({*old.aliases, new.id, *new.aliases} - {old.id}),
        old.columns | new.columns,
        excused=kept + new.excused,
    )
    return replace(updated, former_sections=sections.stays(old, updated.section))


def _first(row: dict[str, str], keys: list[str]) -> str:
    return next((row[key] for key in keys if row.get(key)), "")


def _use_of(headings: list[str]) -> list[str]:
    """Which columns were used for what, and which were left."""
    uses: dict[str, list[str]] = {}
    met = set()
    for heading in filter(None, headings):
        key = tables.key_of(heading)
        use = _use(heading, "" if key in met else key)  # of two with one heading, the first counts
        uses.setdefault(use, []).append(repr(heading))
        met.add(key)
    return [f"{use}: {some(names, MOST_LISTED)}." for use, names in uses.items()]


def _use(heading: str, key: str) -> str:
    if key in IDS:
        return "Used as IDs"
    if key in NAMES:
        return "Used as names"
    if key in SECTIONS or key in GROUPS:
        return "Used as sections or groups"
    if parse_heading(heading) or re.fullmatch(KEPT, key):
        return "Used for exports"
    return "Left out (to use one as an ID, head it 'Student ID')"


def _doubles(listed: list[Student], new: list[Student], absent: list[Student]) -> list[str]:
    """Pairs who may be one person: an ID was corrected, or work came in under two IDs."""
    by_name = roster.index(new, lambda s: [roster.name_key(s.name)])
    by_alias = roster.index(listed, lambda s: s.aliases)
    lines = []
    for old in absent:
        namesakes = roster.lookup(by_name, roster.name_key(old.name))
        for twin in namesakes or roster.lookup(by_alias, old.id):
            lines.append(
                f"{old.id} is not in the file, but may be {twin.id}. They are kept as two students."
            )
    return lines
