"""One self-contained page for each student."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from autograde.course import Course, write_whole
from autograde.intake.repair.template import templates
from autograde.model.marks import Result
from autograde.model.names import Flag, Status
from autograde.records import assignment, bank, grades, pages
from autograde.records.pages import SECRET, Page
from autograde.records.submissions import RECEIPTS
from autograde.reports.causes import for_student
from autograde.reports.packing import Letter, Pack, pack
from autograde.reports.pages import markdown, render

TOLD_TO_STUDENTS = (  # the other flags' sentences are written for staff
    Flag.NO_ID,
    Flag.UNKNOWN_ID,
    Flag.CLASSMATE_ID,
    Flag.REJECTED_ID,
    Flag.OTHER_ID,
    Flag.FAULT,
    Flag.PASSED_OVER,
    Flag.NOTEBOOK_MISSING,
)
DRAFT = "This is a draft that was never submitted. Your instructor will decide whether it counts."


@dataclass(frozen=True)
class Feedback:
    pages: list[Page]
    removed: list[str]  # students who should no longer have a page
    pack: Pack | None

    @property
    def unreached(self) -> list[str]:
        """Students who will not get their page in the way that the others do."""
        if self.pack:
            return self.pack.left_out
        outside = [page.result.student for page in self.pages if SECRET not in page.receipts]
        return outside if len(outside) < len(self.pages) else []


def write_feedback(
    course: Course,
    level: str,
    solutions: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Feedback:
    with course.lock():
        wanted = pages.wanted(course, level, grades.marked(course, level))
        about = _about(course, level) | {"solutions": solutions}
        letters = {}
        for student, page in wanted.items():
            letters[student] = _letter(page, about)
            progress(len(letters), len(wanted))
        returned = [letters[s] for s, page in wanted.items() if not page.grade.undecided_draft]
        # The pages come last, so that a run that is cut short leaves some of them stale.
        packed = pack(course, level, returned)
        removed = _remove_others(course, level, wanted)
        _write_pages(wanted, letters)
    return Feedback(list(wanted.values()), removed, packed)


def _about(course: Course, level: str) -> dict[str, Any]:
    released = bank.find(course, level) or {}
    exercises = released.get("exercises") or _plain_exercises(course, level)
    return {"title": released.get("title", level), "exercises": exercises, "why": for_student}


def _letter(page: Page, about: dict[str, Any]) -> Letter:
    unmarked = _why_unmarked(page.result)
    own = {"result": page.result, "grade": page.grade, "notes": _notes(page), "unmarked": unmarked}
    html = render("feedback.html", md=markdown, **about, **own) + page.seal(about["solutions"])
    for_jupyter = partial(render, "marks.html", md=partial(markdown, mathml=False), **about, **own)
    return Letter(page.grade.student, html.encode(errors="replace"), for_jupyter, unmarked)


def _why_unmarked(result: Result) -> list[str]:
    if result.status == Status.GRADED:
        return []
    if Flag.NOT_MARKED in result.flags:
        return [
            "Your work has no mark yet, because the grader failed.",
            "That is no fault of yours, and you need not hand it in again.",
        ]
    return [
        "Your work could not be read, so it has no mark yet.",
        f"The cause: {result.flags.get(Flag.UNREADABLE, 'no notebook was found.')}",
        "Save the notebook from Jupyter as an .ipynb file, "
        "and ask your instructor how to hand it in again.",
    ]


def _notes(page: Page) -> list[str]:
    notes = []
    if page.grade.status == Status.GRADED:
        notes.append(page.grade.lateness.note)
        notes.append(DRAFT if page.grade.undecided_draft else "")
    notes += [text for flag, text in page.result.flags.items() if flag in TOLD_TO_STUDENTS]
    return [*filter(None, notes), *page.result.repairs]


def _remove_others(course: Course, level: str, wanted: dict[str, Page]) -> list[str]:
    """Every page that is not about to be written. Returns who is left without one."""
    kept = {file for page in wanted.values() for file in page.files}
    written = pages.written(course, level)
    for file in {file for files in written.values() for file in files} - kept:
        file.unlink()
    removed = sorted(written.keys() - wanted.keys())
    for folder in (course.folder("feedback", student, level) for student in removed):
        for name in RECEIPTS:
            (folder / name).unlink(missing_ok=True)
        with suppress(OSError):  # each stays if anything else is in it
            folder.rmdir()
            folder.parent.rmdir()
    return removed


def _write_pages(wanted: dict[str, Page], letters: dict[str, Letter]) -> None:
    on_exchange = any(SECRET in page.receipts for page in wanted.values())
    for student, page in wanted.items():
        _write_receipts(page, on_exchange)
        for file in page.files:
            write_whole(file, letters[student].page)


def _write_receipts(page: Page, on_exchange: bool) -> None:
    """`nbgrader release_feedback` stops at a page that lacks either, as emailed work would."""
    folder = page.files[0].parent
    for name, data in page.receipts.items():
        write_whole(folder / name, data)
    if on_exchange:
        # Whoever guessed the secret could read the page in the exchange.
        for name, stand_in in {"timestamp.txt": "", SECRET: secrets.token_hex(64)}.items():
            if not (folder / name).exists():
                write_whole(folder / name, stand_in)


def _plain_exercises(course: Course, level: str) -> dict[str, dict[str, Any]]:
    """For each graded cell, the question above its answer and its visible test, as released."""
    prompts = {}
    for template in templates(course, level):
        question = ""
        answered = False
        for slot in template.slots:
            if slot.kind == "markdown" and slot.role != "answer":
                question = slot.released if answered else f"{question}\n\n{slot.released}"
                answered = False
            answered |= slot.role == "answer" or slot.points is not None
            test = f"\n\n````python\n{slot.released}\n````" if slot.role == "test" else ""
            prompts[template.name, slot.name] = {"prompt": question + test}
    return {
        name: {"kind": "plain", "title": name, "variants": [prompts[item.notebook, item.cell]]}
        for name, item in assignment.items(course, level).items()
    }
