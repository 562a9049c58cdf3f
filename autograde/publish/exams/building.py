"""Freezing an exam's numbers, and entering it in the bank and the gradebook as a level is."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from string import ascii_uppercase

from msgspec import structs

import autograde
from autograde.course import Course, write_whole
from autograde.model.bank import Bank
from autograde.model.errors import CourseError
from autograde.model.settings import FORMAT
from autograde.publish.exams import plan as plans
from autograde.publish.exams.plan import Plan
from autograde.publish.exams.questions import Finder
from autograde.publish.fresh_numbers import Fresh, draw_fresh
from autograde.publish.swap import require_gradebook
from autograde.records import assignment, bank, cells, exams, reserved, stored
from autograde.records import receipt as receipts
from autograde.records.cells import TrackedCell, TrackedNotebook
from autograde.records.exams import Deal
from autograde.records.fingerprints import fingerprint, fingerprints
from autograde.records.receipt import Receipt
from dtlesson.variants import Entry

PERSONAL_VARIANTS = 40  # of each question, which personal papers have in different combinations
USUAL_VERSIONS = 2


@dataclass(frozen=True)
class Exam:
    name: str
    plan: Plan
    deal: Deal
    questions: dict[str, Fresh]  # in their order, by their names in the exam
    read: list[Path]  # the course's files that they were made from

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return {name: _entry(fresh) for name, fresh in self.questions.items()}


def draw(course: Course, name: str, plan: Plan, printed: int | None = None) -> Exam:
    """`printed` is the number of versions, 0 for personal papers, or None for no change."""
    deal = _deal_so_far(course, name)
    deal = deal if printed is None else structs.replace(deal, printed=printed)
    finder = Finder(course)
    asked = finder.with_points(plan.questions)
    wanted = PERSONAL_VARIANTS if deal.is_personal or deal.pools else deal.printed
    count = max(wanted, len(deal.versions), *deal.pools.values())
    drawn = draw_fresh(course, exams.reservation_of(name), asked, count, alike=True)
    _require_numbers(drawn)
    deal = _dealt(deal, drawn)
    names = {source: question for question, source in deal.sources.items()}
    return Exam(name, plan, deal, {names[_source(one)]: one for one in drawn}, finder.read)


def record(course: Course, exam: Exam, forget_marks: bool = False) -> list[str]:
    """Returns what became of marks by hand. The receipt comes last, so a killed run is redone."""
    name = exam.name
    entries = exam.entries
    require_gradebook(course)
    notes = cells.record(course, name, [_as_notebook(name, entries)], forget_marks)
    stored.write(exams.deal_path(course, name), exam.deal)
    made = Bank(
        format=FORMAT,
        title=exam.plan.title,
        salt=exam.deal.salt,
        frozen={},  # its reservation has the numbers
        exercises=entries,
        sections={k: text for one in exam.questions.values() for k, text in one.sections.items()},
    )
    write_whole(bank.path_of(course, name), json.dumps(made), mode=0o600)
    used = map(course.name_of, [*exam.read, exams.plan_path(course, name)])
    receipt = Receipt(
        version=autograde.__version__,
        inputs=fingerprints(receipts.input_files(course, name, used)),
        cells=assignment.cells_digest(course, name),
        bank=fingerprint(bank.path_of(course, name)),
    )
    receipts.save(course, name, receipt)
    return notes


def rebuild(course: Course, name: str) -> list[str]:
    """After an edit to the exam's file or its exercises. The numbers stay."""
    exams.load_deal(course, name)  # which refuses an exam that was never printed
    with course.lock():
        return record(course, draw(course, name, plans.load(course, name)))


def _deal_so_far(course: Course, name: str) -> Deal:
    deal = exams.find_deal(course, name)
    numbers = reserved.path_of(course, exams.reservation_of(name))
    is_printed = deal or bank.path_of(course, name).exists()
    for path in (exams.deal_path(course, name), numbers) if is_printed else ():
        if not path.exists():
            raise CourseError(
                f"{path} is gone, and it says which numbers the papers of {name} have. Restore it "
                "from your backup. If nobody has sat the exam, --delete it, and make it again."
            )
    salt = hashlib.sha256(f"exam/{course.secret}/{name}".encode()).hexdigest()[:16]
    return deal or Deal(salt, USUAL_VERSIONS)


def _require_numbers(drawn: list[Fresh]) -> None:
    for fresh in drawn:
        if not fresh.entry["variants"]:
            raise CourseError(
                f"{_source(fresh)} has no numbers to spare: homework, exams and quizzes have them "
                "all. Leave it out, or give it a spare= draw of other numbers. For a shipped "
                "exercise, `dtcourse upgrade` may bring one."
            )


def _dealt(deal: Deal, drawn: list[Fresh]) -> Deal:
    """With what is new added. Nothing that was dealt before changes."""
    sizes = {_entry(fresh)["numbers_of"]: len(fresh.entry["variants"]) for fresh in drawn}
    versions = {}
    for place, letter in enumerate(ascii_uppercase[: max(deal.printed, len(deal.versions))]):
        new = {draw: place % size for draw, size in sizes.items()}
        versions[letter] = new | deal.versions.get(letter, {})
    pools = sizes | deal.pools if deal.is_personal or deal.pools else {}
    sources = dict(deal.sources)
    for fresh in drawn:
        if _source(fresh) not in sources.values():
            name = fresh.exercise.id
            sources[f"{name}-in-{fresh.level.name}" if name in sources else name] = _source(fresh)
    return structs.replace(deal, sources=sources, versions=versions, pools=pools)


def _source(fresh: Fresh) -> str:
    return f"{fresh.level.name}/{fresh.exercise.id}"


def _entry(fresh: Fresh) -> Entry:
    """Two levels may each have an exercise of one id."""
    return fresh.entry | {"numbers_of": f"{fresh.level.name}/{fresh.entry['numbers_of']}"}


def _as_notebook(name: str, entries: dict[str, Entry]) -> TrackedNotebook:
    """A cell for each question, whose source is its place on the paper."""
    roles = ["GradeCell", "SolutionCell"]
    tracked = [
        TrackedCell(question, "markdown", str(place), None, False, entry["points"], roles)
        for place, (question, entry) in enumerate(entries.items())
    ]
    return TrackedNotebook(name, "{}", tracked)
