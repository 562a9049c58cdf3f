"""Whose a file may be that `collect` could not place. They are never given 0 as missing.

It is worked out from today's roster, since a student may be enrolled after their file came.
"""

import re
from collections.abc import Collection, Iterator

from autograde.model.advice import command
from autograde.model.lms import Lms
from autograde.records import roster
from autograde.records.downloads import Collect, Download, Source, Unplaced
from autograde.records.roster import Student

SHORTEST_WORD = 3
SHORTEST_GLUED = 5  # an ID this long is a mention even within a longer word
UNKNOWN = Collect(Source.FORMAT_1, [])


def claims(level: str, download: Download, students: Collection[Student]) -> dict[str, str]:
    """By student: the command that would give them a file that may be theirs."""
    files = list(_waiting(download))
    if not files:
        return {}
    mentions = _Mentions(students, level)
    found = {}
    for name, file, collect in files:
        for student in [*file.candidates, *mentions.of(name, file)]:
            found[student] = _placing(level, collect, file, student)
    return found


def _waiting(download: Download) -> Iterator[tuple[str, Unplaced, Collect]]:
    """Also a notebook that is no longer listed only because another of its name came later."""
    listed = dict(download.unplaced)
    came_later: set[int] = set()
    for collect in reversed(download.collects):
        for name, file in collect.unplaced.items():
            if listed.pop(name, None) is not None:
                yield name, file, collect
            elif file.typed_ids and not file.sender and collect.files[name] not in came_later:
                yield name, file, UNKNOWN  # its path may hold the other one now
        came_later.update(collect.files.values())
    yield from ((name, Unplaced(why), UNKNOWN) for name, why in listed.items())


def _placing(level: str, collect: Collect, file: Unplaced, student: str) -> str:
    worksheet = ["--worksheet", "FILE"] if collect.lms == Lms.MOODLE else []
    assign = f"{file.label or file.sender or 'SENDER'}={student}"
    return command("collect", level, collect.path or "FILE", *worksheet, "--assign", assign)


class _Mentions:
    def __init__(self, students: Collection[Student], level: str) -> None:
        self.level = level
        self.by_id = roster.by_any_id(students)
        self.ids = {s.id: set(map(roster.folded, [s.id, s.email, *s.aliases])) for s in students}
        self.names = {s.id: roster.name_words(s.name) for s in students}

    def of(self, name: str, file: Unplaced) -> list[str]:
        """One word of a name counts only if nothing better does, and no LMS named the sender."""
        name = name.replace(self.level, " ").removesuffix(".ipynb")
        if file.sender.isdecimal():  # an LMS's own number may be another student's ID
            name = name.replace(file.sender, " ")
        words = set(map(roster.folded, re.split(r"[\s_./()\[\],+-]+", name)))
        words = {word for word in words if len(word) >= SHORTEST_WORD}
        glued = roster.folded(name)
        found = [s.id for typed in file.typed_ids for s in roster.lookup(self.by_id, typed)]
        found += [s for s in self.ids if self._has_id(s, words, glued) or self._has_name(s, glued)]
        if found or file.sender or file.candidates:
            return found
        return [student for student, own in self.names.items() if words.intersection(own)]

    def _has_id(self, student: str, words: set[str], glued: str) -> bool:
        ids = self.ids[student]
        return any(one in words or len(one) >= SHORTEST_GLUED and one in glued for one in ids)

    def _has_name(self, student: str, glued: str) -> bool:
        """Their first and last names, side by side in either order, or else all their names."""
        own = self.names[student]
        if len(own) < 2:
            return False
        turns = ("".join(own[n:] + own[:n]) for n in range(len(own)))
        return any(form in glued for form in (own[0] + own[-1], own[-1] + own[0], *turns))
