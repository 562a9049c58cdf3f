"""Whose numbers a student is marked against, given the ID that they typed."""

import json
from dataclasses import dataclass, field

from autograde.course import Course, write_whole
from autograde.model.names import Flag
from autograde.records import roster
from dtlesson.ids import plain_id


@dataclass(frozen=True)
class Identity:
    numbers_of: str
    flags: dict[Flag, str] = field(default_factory=dict)

    @property
    def held(self) -> bool:
        """Whether marks that depend on the numbers await the instructor."""
        return Flag.UNKNOWN_ID in self.flags


class Directory:
    def __init__(self, course: Course) -> None:
        self.students = roster.everyone(course)
        self.owners: dict[str, set[str]] = {}
        for student in self.students.values():
            for name in (student.id, student.email, *student.aliases):
                self.owners.setdefault(plain_id(name), set()).add(student.id)
        self.decisions = _decisions(course)

    def identify(self, student: str, typed: str) -> Identity:
        name, shown = plain_id(typed), repr(typed[:60])
        accepted = self.decisions.get(student, {}).get(name)
        if not name:
            return Identity(
                student, {Flag.NO_ID: "No ID was typed, so the student's own numbers were used."}
            )
        if student in self.owners.get(name, ()) or accepted:
            return Identity(name)
        if name in self.owners:
            why = f"The ID {shown} is a classmate's, so the student's own numbers were used."
            return Identity(student, {Flag.CLASSMATE_ID: why})
        if accepted is False:
            why = f"The ID {shown} was not accepted, so the student's own numbers were used."
            return Identity(student, {Flag.REJECTED_ID: why})
        why = (
            f"The ID {shown} is not on the roster. The marks for its numbers await the instructor."
        )
        return Identity(name, {Flag.UNKNOWN_ID: why})


def decide(course: Course, typed: dict[str, str], accepted: bool) -> None:
    """Record that these students may, or may not, use the IDs that they typed, on any level."""
    decisions = _decisions(course)
    for student, name in typed.items():
        decisions.setdefault(student, {})[plain_id(name)] = accepted
    write_whole(course.root / "id-decisions.json", json.dumps(decisions, indent=1))


def _decisions(course: Course) -> dict[str, dict[str, bool]]:
    path = course.root / "id-decisions.json"
    return json.loads(path.read_bytes()) if path.exists() else {}
