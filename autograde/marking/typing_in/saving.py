"""Saving what was typed: the boxes as each student's submission, and marks in the gradebook."""

from collections.abc import Iterable, Iterator, Sequence

from autograde.course import Course
from autograde.marking import whole_class
from autograde.marking.by_hand.typed import score_in
from autograde.marking.exams.boxes import (
    VERSION,
    Cells,
    comment_key,
    is_box,
    mark_key,
    takes_a_mark,
)
from autograde.marking.typing_in.checking import TAKE_BACK, as_per_cent
from autograde.marking.typing_in.typings import Typing, merge
from autograde.records import bank, exams, gradebook, stored
from autograde.records.entry import Given, Ledger
from autograde.records.exams import TypedPaper
from dtlesson.variants import Entry


def mark_all(course: Course, exam: str) -> None:
    whole_class.grade(course, exam, backends=[])  # no student's code is run


def saved_cells(course: Course, exam: str) -> dict[str, Cells]:
    """For every student who has not dropped. The papers must be marked."""
    by_hand = [name for name, entry in bank.entries(course, exam).items() if takes_a_mark(entry)]
    found = {}
    for result in gradebook.results(course, exam):
        paper = exams.load_typed(course, exam, result.student)
        cells = {VERSION: paper.version} | paper.boxes
        for name, mark in result.marks.items():
            if name in by_hand and mark.by_hand and not mark.pending:
                cells[mark_key(name)] = as_per_cent(mark.score or 0, mark.max_score)
            if name in by_hand:
                cells[comment_key(name)] = mark.comment
        found[result.student] = {key: text for key, text in cells.items() if text}
    return found


def save(
    course: Course, exam: str, typings: list[Typing], rows_read: Iterable[Sequence[str]]
) -> list[str]:
    """All of it, or on a conflict none. `rows_read` is as for `Ledger.give`."""
    saved = saved_cells(course, exam)
    merged = merge(typings, saved)
    entries = bank.entries(course, exam)
    deal = exams.load_deal(course, exam)
    shown = {one.student: one.cells[VERSION] for one in typings if VERSION in one.cells}
    given: list[Given] = []
    for student, new in merged.new.items():
        paper = exams.load_typed(course, exam, student)
        version = new.get(VERSION) or paper.version or shown.get(student)
        boxes = {key: text for key, text in new.items() if is_box(key)}
        paper = TypedPaper(version or deal.usual_version(student), paper.boxes | boxes)
        stored.write(exams.typed_path(course, exam, student), paper)
        given += _given(student, entries, saved.get(student, {}), new)
    mark_all(course, exam)
    Ledger(course, exam).give(given, rows_read)
    return [*merged.corrections, f"Papers with something new: {len(merged.new)}."]


def _given(student: str, entries: dict[str, Entry], old: Cells, new: Cells) -> Iterator[Given]:
    for name, entry in entries.items():
        if mark_key(name) in new or comment_key(name) in new:
            mark = (old | new).get(mark_key(name), TAKE_BACK)
            score = None if mark == TAKE_BACK else score_in(mark, entry["points"], name)
            yield Given(student, name, score, new.get(comment_key(name)))
