"""Which student each sender of a download is. In doubt, nobody."""

import re
from collections import Counter

from autograde.intake.downloads.senders import Upload
from autograde.model.lms import Lms
from autograde.records import roster
from autograde.records.roster import Student
from dtlesson.ids import plain_id

Owners = dict[tuple[str, str], list[Student]]  # an LMS and a sender -> who they might be
# Words of a file's name that are not part of a person's.
ORDINARY = re.compile(
    r"(hw|homework|lab|level|week|assignment|exercises?|project|notebook|submission|answers?"
    r"|solutions?|final|copy|of|new|late|version|v|decision|trees?)?\d*"
)


def candidates(found: list[Upload], students: list[Student]) -> Owners:
    directory = _Directory(students)
    owners = {(upload.lms, upload.sender): directory.match(upload) for upload in found}
    accounts = {(lms, sender): match for (lms, sender), match in owners.items() if lms}
    claims = Counter(student.id for match in accounts.values() for student in match)
    for account, match in accounts.items():
        # If several accounts fit one student, any may be theirs. A file is placed only if it has
        # just one candidate, so the student is listed once for each account.
        if len(match) == 1:
            owners[account] = match * claims[match[0].id]
    return owners


def newcomers(found: list[Upload], students: list[Student]) -> Owners:
    """Without a roster, whoever hands in a notebook is a student."""
    known = roster.by_any_id(students)
    owners = Owners()
    for upload in found:
        is_work = upload.lms or upload.file.lower().endswith((".ipynb", ".zip"))
        if is_work and roster.can_be_id(upload.sender) and not upload.sender.endswith(".ipynb"):
            same = known.setdefault(plain_id(upload.sender), [Student(upload.sender)])
            owners[upload.lms, upload.sender] = same[:1]
    return owners


class _Directory:
    def __init__(self, students: list[Student]) -> None:
        self.by_id = roster.by_any_id(students)
        self.by_name = roster.index(students, lambda s: [roster.name_key(s.name)])
        self.by_canvas = roster.index(students, lambda s: [s.columns.get("canvasid", "")])
        self.by_word = roster.index(students, lambda s: roster.name_words(s.name))

    def match(self, upload: Upload) -> list[Student]:
        # An LMS's own number may be another student's on the roster, so the name must agree.
        holders = roster.lookup(self.by_id, upload.sender)
        same = [s for s in holders if roster.names_agree(s.name, upload.name)]
        if upload.lms == Lms.CANVAS:
            unlinked = [s for s in same if "canvasid" not in s.columns]
            return roster.lookup(self.by_canvas, upload.sender) or unlinked
        if same or upload.lms == Lms.BLACKBOARD:
            return same
        text = upload.name or upload.sender
        if named := roster.lookup(self.by_name, roster.name_key(text)):
            return named
        words = roster.name_words(re.sub(r"[^\w'’\u0300-\u036f]", " ", text))
        if upload.lms:
            return list(self._with_id_among([w for w in words if not w.isalpha()]).values())
        return self._mentioned(words)

    def _with_id_among(self, words: list[str]) -> dict[str, Student]:
        return {s.id: s for w in words if len(w) > 2 for s in roster.lookup(self.by_id, w)}

    def _mentioned(self, words: list[str]) -> list[Student]:
        """Those whom a name such as `Ann Lee homework 2` or `hw_s03` stands for."""
        sharers = {s.id: s for word in words for s in roster.lookup(self.by_word, word)}
        named = {s.id: s for s in sharers.values() if _is_named(s, words)}
        used = {word for s in named.values() for word in roster.name_words(s.name)}
        by_id = self._with_id_among([word for word in words if word not in used])
        sure = {s.id: s for s in by_id.values() if _is_meant(s, words)}
        found = {s.id: s for s in named.values() if _explains(s, words)} | sure
        if sure:  # then any other student who is mentioned makes it doubtful
            found |= named | by_id
        return list(found.values())


def _is_named(student: Student, words: list[str]) -> bool:
    name = set(roster.name_words(student.name))
    return len(name) > 1 and name <= set(words)


def _is_meant(student: Student, words: list[str]) -> bool:
    """An ID such as `lee` or `2026` could be a stranger's name or a year; `mquill` could not."""
    name = roster.name_words(student.name)
    for word in _ids(student).intersection(words):
        has_digits = not word.isalpha() and not re.fullmatch(r"\d{1,4}", word)
        from_name = word not in name and any(len(part) > 3 and part in word for part in name)
        if has_digits or from_name:
            return True
    return _explains(student, words)


def _explains(student: Student, words: list[str]) -> bool:
    """Whether every word is the student's own, or one that anybody might add."""
    own = {*roster.name_words(student.name), *_ids(student)}
    return all(word in own or ORDINARY.fullmatch(word) for word in words)


def _ids(student: Student) -> set[str]:
    return {plain_id(name) for name in [student.id, *student.aliases]}
