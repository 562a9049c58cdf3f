"""Noticing a personal paper that was typed into another student's row."""

from collections import defaultdict

from autograde.course import Course
from autograde.records import exams, roster
from autograde.records.exams import Deal
from autograde.records.fingerprints import digest


class Owners:
    """Whose name each code was printed with, and in whose rows it is typed."""

    def __init__(self, course: Course, exam: str, deal: Deal) -> None:
        self.students = roster.everyone(course) if deal.pools else {}
        self.by_code = {deal.code_of(student): student for student in self.students}
        self.rows = defaultdict[str, list[str]](list)
        codes = {*self.by_code, *deal.spare_codes}
        for student in self.students:
            version = exams.load_typed(course, exam, student).version.removesuffix(exams.CHECKED)
            if version in codes:
                self.rows[version].append(student)

    @property
    def digest(self) -> str:
        """Of all that one paper's doubt takes from the others."""
        shared = [f"{code} {rows}" for code, rows in self.rows.items() if len(rows) > 1]
        return digest([*map(self._named, self.students), *shared])

    def doubt(self, student: str, typed: str, fits: str | None) -> str:
        """For staff only, since it names others. Empty if the paper may well be the student's."""
        if owner := self._other_owner(student, typed):
            return f"The row has version {typed}, which is the paper of {owner}."
        if fits and (owner := self._other_owner(student, fits)):
            return f"The row has version {typed}, but fits version {fits}, the paper of {owner}."
        if others := [one for one in self.rows.get(typed, []) if one != student]:
            return f"Version {typed} is also typed in for {'; '.join(map(self._named, others))}."
        return ""

    def _other_owner(self, student: str, code: str) -> str:
        owner = self.by_code.get(code, student)
        return "" if owner == student else self._named(owner)

    def _named(self, student: str) -> str:
        name = self.students[student].name
        return f"{name} ({student})" if name else student
