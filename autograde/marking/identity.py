"""Which IDs a student may be marked under, by the roster and the instructor's decisions."""

from collections import defaultdict
from enum import Enum

from autograde.course import Course
from autograde.records import forgotten, groups, id_decisions, roster
from autograde.records.groups import Grouping
from autograde.records.id_decisions import IdDecision
from dtlesson.ids import plain_id


class Ownership(Enum):
    """What one ID is to one student."""

    OWN = "own"
    ACCEPTED = "accepted"
    UNKNOWN = "unknown"  # its numbers are used, and those marks await the instructor
    CLASSMATE = "classmate"
    REJECTED = "rejected"

    @property
    def usable(self) -> bool:
        return self not in (Ownership.CLASSMATE, Ownership.REJECTED)


class Directory:
    """The IDs of a class, on one level. All are spelt as `plain_id` does."""

    def __init__(
        self,
        level: str,
        students: list[roster.Student],
        decisions: list[IdDecision],
        grouping: Grouping | None = None,
        stand_ins: dict[str, forgotten.Places] | None = None,
    ):
        self.level = level
        self.grouping = grouping or Grouping({}, {})
        self.stand_ins = stand_ins or {}  # the numbers of IDs that were erased
        self._own = {student.id: _ids_of(student) for student in students}
        self._known = {name for names in self._own.values() for name in names}
        self._decisions = defaultdict[str, list[IdDecision]](list)
        for decision in decisions:
            self._decisions[decision.id].append(decision)

    @classmethod
    def of(cls, course: Course, level: str) -> "Directory":
        students = list(roster.everyone(course).values())
        grouping = groups.load(course, level)
        stand_ins = forgotten.places(course, level)
        return cls(level, students, id_decisions.load(course), grouping, stand_ins)

    def own_ids(self, student: str) -> list[str]:
        """The course's ID for them comes first. Their partners' IDs are as good as their own."""
        members = [student, *self.grouping.partners(student)]
        return [name for one in members for name in self._own.get(one) or [plain_id(one)]]

    def ownership(self, student: str, name: str) -> Ownership:
        if name in self.own_ids(student):
            return Ownership.OWN
        accepted = self.decided_here(student, name)
        if name in self._known:
            return Ownership.ACCEPTED if accepted else Ownership.CLASSMATE
        if accepted is None:
            accepted = self._decided_for_the_term(student, name)
        if accepted is None:
            return Ownership.UNKNOWN
        return Ownership.ACCEPTED if accepted else Ownership.REJECTED

    def decided_here(self, student: str, name: str) -> bool | None:
        made = [d for d in self._decisions.get(name, []) if d.student == student]
        return next((d.accepted for d in made if d.level == self.level), None)

    def is_on_roster(self, name: str) -> bool:
        return name in self._known

    def _decided_for_the_term(self, student: str, name: str) -> bool | None:
        """An unknown ID becomes the first accepted student's. To others it is a classmate's."""
        made = self._decisions.get(name, [])
        holder = next((decision.student for decision in made if decision.accepted), None)
        if holder == student:
            return True
        rejected = any(d.student == student and not d.accepted for d in made)
        return False if rejected else None


def decide(course: Course, level: str, ids: dict[str, list[str]], accepted: bool) -> None:
    """Record that these students may, or may not, be marked under these IDs."""
    directory = Directory.of(course, level)
    new = [IdDecision(student, name, accepted, level) for student in ids for name in ids[student]]

    def is_replaced(old: IdDecision) -> bool:
        if old.id not in ids.get(old.student, []) or old.accepted == accepted:
            return False
        return old.level == level or not directory.is_on_roster(old.id)

    kept = [old for old in id_decisions.load(course) if not is_replaced(old)]
    id_decisions.save(course, list(dict.fromkeys([*kept, *new])))


def _ids_of(student: roster.Student) -> list[str]:
    names = map(plain_id, [student.id, *student.aliases, student.email])
    return list(dict.fromkeys(filter(None, names)))
