"""Which known student a row of a new class list is. Work must never pass to another person."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher

from autograde.model.errors import CourseError
from autograde.records import roster
from autograde.records.roster import Student
from dtlesson.ids import plain_id

# Folded headings. A new student's ID is the first of IDS that their row fills.
LOGINS = ["username", "sisloginid", "login", "netid"]
NUMBERS = ["studentid", "studentnumber", "studentno", "idnumber", "orgdefinedid", "sisuserid"]
NUMBERS += ["studentidnumber", "matriculationnumber", "matrikelnummer", "matrikelnr"]
EMAILS = ["email", "emailaddress", "mail"]
IDS = ["id", *LOGINS, *NUMBERS, "userid", "sid", *EMAILS]
KEYS = ["canvasid", *IDS]
PERSONAL = {"canvasid", *LOGINS, *EMAILS}  # never handed on to someone else within a term
ROW_NUMBER = re.compile(r"[1-9]\d{0,3}")
ALIKE = 0.85  # of two spellings of one name


class Known:
    def __init__(self, students: Collection[Student]) -> None:
        self.by_id = roster.index(students, lambda s: [s.id, *s.aliases])
        self.by_name = roster.index(students, lambda s: [roster.name_key(s.name)])

    def find(self, rows: dict[str, Student]) -> dict[str, Student]:
        """The known student of each row that has one. Refuses a row that mixes two people up."""
        sure = {where: old for where, new in rows.items() if (old := self._holder(new, where))}
        taken = {old.id for old in sure.values()}
        others = {where: self._likeliest(rows[where], taken) for where in rows.keys() - sure}
        return sure | {where: old for where, old in others.items() if old}

    def _sharing_an_id(self, new: Student) -> list[Student]:
        return [old for name in [*new.aliases, new.id] for old in roster.lookup(self.by_id, name)]

    def _holder(self, new: Student, where: str) -> Student | None:
        """Whoever has the row's own ID in the same column."""
        for old in self._sharing_an_id(new):
            if _agreeing(old, new, [_key(new)]):
                self._check(old, new, where)
                return old
        return None

    def _likeliest(self, new: Student, taken: set[str]) -> Student | None:
        # Across columns a name must agree too: a Canvas number may be another's student number.
        fitting = [
            old for old in self._sharing_an_id(new) if old.id not in taken and _may_be(old, new)
        ]
        return max(fitting, key=lambda old: _evidence(old, new), default=None)

    def _check(self, old: Student, new: Student, where: str) -> None:
        """Refuse a row that has the ID of `old`, if the rest of it is someone else's."""
        key = _key(new)
        others = [other for other in KEYS if other != key]
        agreeing = _agreeing(old, new, others)
        changed = [k for k in others if k in old.columns and k in new.columns and k not in agreeing]
        contenders = [
            s for s in self._sharing_an_id(new) if s is not old and _agreeing(s, new, changed)
        ]
        unproven = not agreeing and key not in PERSONAL
        if unproven and roster.name_key(old.name) != roster.name_key(new.name):
            contenders += roster.lookup(self.by_name, roster.name_key(new.name))
        if contenders:
            raise CourseError(
                f"{where}: the ID {new.id} is that of {_called(old)}, but the rest of the row is "
                f"{_called(contenders[0])}. Work would pass to another person. Give each student "
                "the ID that they had; if the old one was wrong, correct their entry in "
                "roster.json."
            )
        if unproven and _is_stranger(old, new, bool(changed)):
            raise CourseError(
                f"{where}: the ID {new.id} is that of {_called(old)}, but the row looks like "
                "another person's. Give a new student a new ID. If it is the same person, "
                "correct their entry in roster.json first."
            )


def _key(new: Student) -> str:
    """The column that holds a row's own ID."""
    return next((key for key in KEYS if key in new.columns), "identifier")


def _agreeing(old: Student, new: Student, keys: list[str]) -> list[str]:
    """The columns in which both have the same ID."""
    both = [key for key in keys if key in old.columns and key in new.columns]
    return [key for key in both if plain_id(old.columns[key]) == plain_id(new.columns[key])]


def _may_be(old: Student, new: Student) -> bool:
    """For one who shares an ID with the row, but not in the row's first column of IDs."""
    if _key(new) in old.columns:  # so their ID there has changed
        fitting = roster.names_agree if _agreeing(old, new, LOGINS) else _alike
        return fitting(old.name, new.name)
    if ROW_NUMBER.fullmatch(old.id) and not _agreeing(old, new, KEYS) and " " in old.name:
        return _alike(old.name, new.name)
    return roster.names_agree(old.name, new.name)


def _evidence(old: Student, new: Student) -> tuple[int, bool]:
    return len(_agreeing(old, new, KEYS)), _alike(old.name, new.name)


def _is_stranger(old: Student, new: Student, other_ids_changed: bool) -> bool:
    """A list that is numbered 1, 2, 3 reuses its numbers, so there names must agree closely."""
    if not ROW_NUMBER.fullmatch(new.id):
        return not roster.names_agree(old.name, new.name)
    if old.name and new.name:
        return not _alike(old.name, new.name)
    return other_ids_changed


def _alike(name: str, other: str) -> bool:
    """True also if either is unknown, has a word more, or had a slip in it."""
    words = set(roster.name_words(name))
    other_words = set(roster.name_words(other))
    spelling = SequenceMatcher(None, roster.name_key(name), roster.name_key(other))
    return words <= other_words or other_words <= words or spelling.ratio() >= ALIKE


def _called(student: Student) -> str:
    return repr(student.name or next(iter(student.aliases), student.id))


def by_name(rows: Collection[Student], newcomers: Collection[Student]) -> dict[str, Student]:
    """For a row's ID, the one student who handed in under just that name before any roster."""
    listed = roster.index(rows, lambda s: [_letters(s.name)])
    unlisted = roster.index(newcomers, lambda s: [_letters(s.name or s.id)])
    found = {}
    for letters, namesakes in unlisted.items():
        if len(namesakes) == 1 and (row := roster.find_in(listed, letters)):
            glued = roster.folded(namesakes[0].name or namesakes[0].id)
            if all(word in glued for word in roster.name_words(row.name)):
                found[row.id] = namesakes[0]
    return found


def _letters(name: str) -> str:
    """The same for `Mara Quill` and Canvas's `quillmara`."""
    return "".join(sorted(roster.folded(name)))
