"""The class list as the course folder keeps it."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from autograde.course import Course
from autograde.model import windows
from autograde.model.errors import CourseError
from autograde.records import forgotten, stored
from dtlesson.ids import plain_id

MOST_SUGGESTED = 3


class Stay(Struct, frozen=True):
    section: str
    until: datetime  # when a class list first said otherwise


class Student(Struct, frozen=True):
    id: str
    name: str = ""
    email: str = ""
    aliases: list[str] = []  # the row's other IDs: number, login, email
    columns: dict[str, str] = {}  # what the LMS wants back on import
    dropped: bool = False
    excused: list[str] = []  # the LMS's columns in which it says so
    former_sections: list[Stay] = []  # the oldest first

    @property
    def section(self) -> str:
        """As the class list spelt it. It may name several: `sections.py` tells who is in one."""
        return self.columns.get("section") or self.columns.get("groups", "")


Index = dict[str, list[Student]]


def path(course: Course) -> Path:
    return course.root / "roster.json"


def load(course: Course) -> list[Student]:
    """The stored roster, dropped students included; empty if the course has none."""
    return stored.read(path(course), list[Student], [])


def save(course: Course, students: list[Student]) -> None:
    stored.write(path(course), students)


def everyone(course: Course) -> dict[str, Student]:
    """The roster, and whoever else has handed something in, by ID."""
    students = {name: Student(name) for name in course.submitters()}
    students |= {name: Student(name, dropped=True) for name in forgotten.load(course)}
    return dict(sorted((students | {student.id: student for student in load(course)}).items()))


def folded(text: str) -> str:
    """Letters and digits only, so that case, accents, spacing and punctuation do not count."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def name_words(name: str) -> list[str]:
    return [word for word in map(folded, re.split(r"[\s,_-]+", name)) if word]


def name_key(name: str) -> str:
    """The same for `Mara Quill` and `Quill, Mara`."""
    return " ".join(sorted(filter(None, map(folded, re.split(r"[\s,_]+", name)))))


def names_agree(name: str, other: str) -> bool:
    """False only if both are known and they share no word. Canvas writes `quillmara`."""
    shorter, longer = sorted([name_words(name), name_words(other)], key=len)
    if len(shorter) == 1:
        return any(shorter[0].startswith(word) or shorter[0].endswith(word) for word in longer)
    return not shorter or not set(shorter).isdisjoint(longer)


def index(students: Iterable[Student], keys: Callable[[Student], Iterable[str]]) -> Index:
    """The students under each of their keys, for `lookup`. Two of them may share a key."""
    found: Index = {}
    for student in students:
        for key in {plain_id(key) for key in keys(student)} - {""}:
            found.setdefault(key, []).append(student)
    return found


def by_any_id(students: Collection[Student]) -> Index:
    """By number, login or email. One student's own ID wins over another's alias."""
    return index(students, lambda s: [s.email, *s.aliases]) | index(students, lambda s: [s.id])


def lookup(students: Index, typed: str) -> list[Student]:
    """Everyone who has this ID, however it was typed."""
    return students.get(plain_id(typed), [])


def find_in(students: Index, typed: str) -> Student | None:
    """The student who has this ID. None if nobody has it, or if several do."""
    found = lookup(students, typed)
    return found[0] if len(found) == 1 else None


def find(course: Course, typed: str) -> Student:
    """By any ID, or else by full name."""
    students = everyone(course).values()
    by_name = index(students, lambda s: [name_key(s.name)])
    found = lookup(by_any_id(students), typed) or lookup(by_name, name_key(typed))
    if len(found) == 1:
        return found[0]
    likely = [f"{s.id} ({s.name})" if s.name else s.id for s in found or _like(students, typed)]
    step = f"Did you mean {' or '.join(likely)}?" if likely else "`dtcourse roster` lists them."
    raise CourseError(f"No one student has the ID or name {typed!r}. {step}")


def _like(students: Collection[Student], typed: str) -> list[Student]:
    """Those whose ID or name, or a word of it, is nearly this."""
    known = index(students, lambda s: [s.id, s.email, *s.aliases, s.name, *name_words(s.name)])
    nearest = difflib.get_close_matches(plain_id(typed), known, n=1, cutoff=0.7)
    return [student for key in nearest for student in known[key]][:MOST_SUGGESTED]


def can_be_id(text: str) -> bool:
    """An ID names a folder, and nbgrader puts it into glob patterns."""
    is_storable = text.isprintable() and windows.storable(text) == text
    return is_storable and bool(re.fullmatch(r'(?!\.)[^/\\:*?"`<>|\[\]]{1,80}', text))
