"""The student who is to be erased: their IDs, and which work is theirs alone."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from autograde.course import Course
from autograde.forgetting.traces import Traces
from autograde.intake.file_names import prefix_of
from autograde.marking.by_hand import refs
from autograde.model.errors import CourseError
from autograde.model.lms import Lms
from autograde.records import (
    assignment,
    downloads,
    forgotten,
    gradebook,
    groups,
    id_decisions,
    piles,
    roster,
)
from autograde.records.database import connect
from autograde.records.roster import Student
from dtlesson.ids import plain_id

OF_WORK = (".ipynb", ".zip", ".html", ".pdf")  # what one student hands in, or is given


@dataclass
class Subject:
    course: Course
    student: Student
    traces: Traces
    # By level: the partners for whom their group's work still counts.
    partners: dict[str, list[str]]
    # By level: partners who were erased before, and whose work now counts for nobody.
    last_of: dict[str, list[str]]
    new_digests: dict[str, str] = field(default_factory=dict)  # of work that is changed, by the old

    @property
    def id(self) -> str:
        return self.student.id

    @property
    def stand_in(self) -> str:
        return self.traces.stand_in

    def is_gone(self, student: str, level: str) -> bool:
        """Whether this student's work on this level is deleted."""
        is_theirs = student == self.id or student in self.last_of.get(level, [])
        return is_theirs and level not in self.partners

    def renamed(self, student: str) -> str:
        return self.stand_in if student == self.id else student

    def by_student(self, records: dict, level: str) -> dict:
        """Records of work: without theirs, or under the stand-in if it counts for a partner."""
        return {self.renamed(s): one for s, one in records.items() if not self.is_gone(s, level)}

    def sent(self, path: str) -> bool:
        """Whether a file of this name, in an LMS's download or a feedback zip, is theirs."""
        parts = PurePosixPath(path).parts
        for rest in ("/".join(parts[start:]) for start in range(len(parts))):
            if prefix := prefix_of(rest):
                return self._is_sender(prefix.lms, prefix.sender, prefix.name)
        file = PurePosixPath(path)
        names = [*parts[:-1][:2], file.stem if file.suffix.lower() in OF_WORK else ""]
        is_named = self.traces.scrubbed(path) != path
        return is_named or any(self._is_sender("", name) for name in names)

    def names_folder(self, path: str) -> bool:
        """As their own folders, and those of a download that was unzipped."""
        return self.id in path.split("/") or self.sent(f"{path}/file")

    def _is_sender(self, lms: str, sender: str, name: str = "") -> bool:
        if lms == Lms.BLACKBOARD:  # the assignment's title comes first
            return any(plain_id(sender).endswith(f"_{own}") for own in self.traces.stand_ins)
        if lms == Lms.CANVAS and "canvasid" in self.student.columns:
            return sender == self.student.columns["canvasid"] or (lms, sender) in self._senders
        is_own_id = self.traces.is_id(sender) and roster.names_agree(name, self.student.name)
        return is_own_id or (lms, sender) in self._senders or self.traces.is_sure_name(name)

    @cached_property
    def _senders(self) -> set[tuple[str, str]]:
        """The names under which their work came. A file called `final` may be anybody's."""
        collects = [c for one in downloads.load_all(self.course).values() for c in one.collects]
        attempts = [attempt for collect in collects for attempt in collect.attempts]
        theirs = {(a.lms, a.sender) for a in attempts if a.student == self.id and a.sender}
        return theirs - {(a.lms, a.sender) for a in attempts if a.student != self.id and not a.lms}

    @cached_property
    def refs(self) -> set[str]:
        """What stands for their deleted answers in sheets, marking pages and the gradebook."""
        levels = assignment.in_gradebook(self.course)
        return {ref for level in levels for ref in self._refs_on(level)}

    def _refs_on(self, level: str) -> Iterator[str]:
        gone = [s for s in [self.id, *self.last_of.get(level, [])] if self.is_gone(s, level)]
        exercises = assignment.items(self.course, level)
        dealt = piles.load(self.course, level).students
        others = {token for student in dealt if student not in gone for token in dealt[student]}
        for student in gone:
            yield from (refs.whose(student, name) for name in [level, *exercises])
            if stored := gradebook.stored_of(self.course, level, student):
                yield from map(stored.about, stored.result.marks)
            yield from (about for _, about in dealt.get(student, {}).values())
            yield from dealt.get(student, {}).keys() - others

    def is_ref(self, text: str) -> bool:
        return not self.refs.isdisjoint(text.lower().split("/"))


def find(course: Course, typed: str) -> Subject:
    withdrawn = _in_gradebook(course)
    everyone = withdrawn | roster.everyone(course)
    erased = forgotten.load(course)
    student = everyone[typed] if typed in withdrawn else roster.find(course, typed)
    if student.id in erased:
        raise CourseError(f"{student.id} is only the stand-in for a student who was erased.")
    others = [other for other in everyone.values() if other.id != student.id]
    stand_ins = _stand_ins(course, student, others)
    traces = Traces(student, stand_ins, others, _course_text(course))
    everybody = {level: _partners(course, level, student.id) for level in course.levels}
    partners = {
        level: [s for s in theirs if s not in erased] for level, theirs in everybody.items()
    }
    partners = {level: theirs for level, theirs in partners.items() if theirs}
    return Subject(course, student, traces, partners, last_of=everybody)


def _in_gradebook(course: Course) -> dict[str, Student]:
    """Without a roster, it alone still knows a student whose work was withdrawn."""
    if not assignment.has_tables(course):
        return {}
    with connect(course) as db:
        return {name: Student(name) for (name,) in db.execute("SELECT id FROM student")}


def _stand_ins(course: Course, student: Student, others: list[Student]) -> dict[str, str]:
    """One for each ID, since each ID has other numbers."""
    accepted = [d.id for d in id_decisions.load(course) if d.student == student.id and d.accepted]
    taken = roster.by_any_id(others)
    further = [plain_id(name) for name in [*student.aliases, student.email, *accepted] if name]
    ids = dict.fromkeys([plain_id(student.id), *(name for name in further if name not in taken)])
    first = forgotten.unused_name(course)
    return {name: f"{first}v{place + 1}" if place else first for place, name in enumerate(ids)}


def _partners(course: Course, level: str, student: str) -> list[str]:
    grouping = groups.load(course, level)
    return sorted({*grouping.of(student).members, *grouping.partners(student)} - {student})


def _course_text(course: Course) -> str:
    """Its words may stand in anybody's answer."""
    notebooks = [level for level in course.levels if not course.has_lesson(level)]
    paths = [path for level in notebooks for path in course.folder("source", level).glob("*.ipynb")]
    paths += course.root.glob("solutions/*/lesson.md")
    return "\n".join(path.read_text("utf-8", errors="replace") for path in paths)
