"""The class list as the course folder keeps it."""

import json
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from dataclasses import asdict, dataclass, field

from autograde.course import Course, CourseError, write_whole


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    email: str = ""
    aliases: list[str] = field(default_factory=list)  # the row's other IDs: number, login, email
    columns: dict[str, str] = field(default_factory=dict)  # what the LMS wants back on import
    dropped: bool = False
    excused: list[str] = field(default_factory=list)  # the LMS's columns in which it says so


Index = dict[str, list[Student]]


def load(course: Course) -> list[Student]:
    """The stored roster, dropped students included; empty if the course has none."""
    path = course.root / "roster.json"
    return [Student(**row) for row in json.loads(path.read_bytes())] if path.exists() else []


def save(course: Course, students: list[Student]) -> None:
    rows = [asdict(student) for student in students]
    write_whole(course.root / "roster.json", json.dumps(rows, indent=1, ensure_ascii=False))


def everyone(course: Course) -> dict[str, Student]:
    """The roster, and whoever else has handed something in, by ID."""
    students = {name: Student(name) for name in course.submitters()}
    return dict(sorted((students | {student.id: student for student in load(course)}).items()))


def folded(text: str) -> str:
    """Letters and digits only, so that case, accents, spacing and punctuation do not count."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def name_key(name: str) -> str:
    """The same for `Mara Quill` and `Quill, Mara`."""
    return " ".join(sorted(filter(None, map(folded, re.split(r"[\s,_]+", name)))))


def names_agree(name: str, other: str) -> bool:
    """False only if both are known and no word of the first is in the second."""
    words = name_key(name).split()
    return not (words and folded(other)) or any(word in folded(other) for word in words)


def index(students: Iterable[Student], keys: Callable[[Student], Iterable[str]]) -> Index:
    """The students under each of their keys, in lower case. Two of them may share a key."""
    found: Index = {}
    for student in students:
        for key in {key.casefold() for key in keys(student) if key}:
            found.setdefault(key, []).append(student)
    return found


def by_any_id(students: Collection[Student]) -> Index:
    """By number, login or email. One student's own ID wins over another's alias."""
    return index(students, lambda s: s.aliases) | index(students, lambda s: [s.id])


def find(course: Course, typed: str) -> Student:
    found = by_any_id(everyone(course).values()).get(typed.strip().casefold(), [])
    if len(found) != 1:
        raise CourseError(f"No one student has the ID {typed!r}. `dtcourse roster` lists them.")
    return found[0]


def can_be_id(text: str) -> bool:
    """An ID names a folder, and nbgrader puts it into glob patterns."""
    return text.isprintable() and bool(re.fullmatch(r'(?!\.)[^/\\:*?"`<>|\[\]]{1,80}', text))
