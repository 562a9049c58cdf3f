"""Which numbers each paper of an exam has, and what was typed from each student's paper."""

import hashlib
from pathlib import Path

from msgspec import Struct

from autograde.course import Course
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.records import roster, stored
from dtlesson.variants import Entry

ABSENT = "absent"  # in place of a version
CHECKED = "!"  # after a version: it is right, whatever the answers fit
CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # no vowels, so that a code spells no word
CODE_LENGTH = 5
SPARE_PAPERS = 2  # without a name, for students whom the roster lacks
TYPED = "paper.json"


class Deal(Struct, frozen=True):
    """It only grows, so any paper that was ever printed can be marked.

    A draw is named "LEVEL/EXERCISE", after the exercise whose numbers it gives.
    """

    salt: str
    printed: int  # how many versions; 0 if each student has a paper of their own
    sources: dict[str, str] = {}  # each question's "LEVEL/EXERCISE", by its name in the exam
    versions: dict[str, dict[str, int]] = {}  # by letter, then by draw: the place in the bank
    pools: dict[str, int] = {}  # by draw: among how many variants a personal paper's code picks

    @property
    def is_personal(self) -> bool:
        return not self.printed

    @property
    def letters(self) -> list[str]:
        return list(self.versions)[: self.printed]

    def code_of(self, student: str) -> str:
        """The version of a personal paper. It alone decides the numbers, and names nobody."""
        return "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in self._hash(student))

    @property
    def spare_codes(self) -> list[str]:
        return [self.code_of(f"/spare {number}") for number in range(SPARE_PAPERS)]

    def usual_version(self, student: str) -> str:
        """Empty if only their paper can tell."""
        if self.is_personal:
            return self.code_of(student)
        return self.letters[0] if len(self.versions) == 1 else ""

    def place(self, version: str, entry: Entry) -> int:
        draw = entry["numbers_of"]
        if version in self.versions:
            return self.versions[version][draw]
        return int.from_bytes(self._hash(f"{version}\n{draw}"), "big") % self.pools[draw]

    def _hash(self, text: str) -> bytes:
        data = f"{self.salt}\n{text}".encode(errors="replace")
        return hashlib.sha256(data).digest()[:CODE_LENGTH]


class TypedPaper(Struct, frozen=True):
    """It is the student's submission."""

    version: str = ""  # with a ! after it, if a person has checked it
    boxes: dict[str, str] = {}  # by "QUESTION.STEP"


def plan_path(course: Course, exam: str) -> Path:
    return course.root / "exams" / exam / "exam.toml"


def deal_path(course: Course, exam: str) -> Path:
    return course.root / "bank" / "exams" / f"{exam}.json"


def reservation_of(exam: str) -> str:
    return f"exam-{exam}"


def find_deal(course: Course, exam: str) -> Deal | None:
    return stored.read(deal_path(course, exam), Deal, None)


def load_deal(course: Course, exam: str) -> Deal:
    if deal := find_deal(course, exam):
        return deal
    raise CourseError(f"{exam} has no papers yet. Run `{command('exam', exam)}` first.")


def known_versions(course: Course, deal: Deal) -> list[str]:
    """Of every paper that may have been handed out."""
    codes = [*map(deal.code_of, roster.everyone(course)), *deal.spare_codes] if deal.pools else []
    return [*deal.versions, *codes]


def typed_path(course: Course, exam: str, student: str) -> Path:
    return course.folder("submitted", student, exam, TYPED)


def load_typed(course: Course, exam: str, student: str) -> TypedPaper:
    return stored.read(typed_path(course, exam, student), TypedPaper, TypedPaper())


def refuse_exam(course: Course, name: str, what: str) -> None:
    """For a command that is about notebooks. `what` completes "so it has ..."."""
    if course.has_exam(name):
        raise CourseError(
            f"{name} is an exam on paper, so it has {what}. `{command('exam', name)}` prints its "
            f"papers and keys, and `{command('sheets', name)}` takes in the answers."
        )
