"""Saving what was typed: the boxes as each student's submission, and marks in the gradebook."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from autograde import disk
from autograde.course import Course
from autograde.marking import whole_class
from autograde.marking.by_hand.typed import TAKE_BACK, score_in
from autograde.marking.exams.boxes import (
    LEFT_BLANK,
    REST_BLANK,
    VERSION,
    Cells,
    answers_in,
    comment_key,
    is_box,
    mark_key,
    names_of,
    takes_a_mark,
    ticks_key,
)
from autograde.marking.typing_in.checking import as_per_cent
from autograde.marking.typing_in.typings import Merged, Typing, merge, refusal
from autograde.model.rubric import Opinion, Rubric, is_same_score
from autograde.records import bank, exams, gradebook, stored
from autograde.records.entry import Given, Ledger, Opinions
from autograde.records.exams import ABSENT, TypedPaper
from dtlesson.variants import Entry

MET = "yes"  # of a rubric's line, among the ticks
TREE_OR_MARK = "Empty one of them. To overrule what a typed tree earns, give the mark afterwards."
ABSENT_OR_WORK = (
    "If they sat the exam, type their paper's version. If the work is another student's, empty "
    "those cells; if it is saved already, type clear as the version and run `marks` first."
)
NO_WORK = (*LEFT_BLANK, REST_BLANK, TAKE_BACK, as_per_cent(0, 1))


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
                ticks = (f"{one.line.key}={MET if one.met else 'no'}" for one in mark.ticks)
                cells[ticks_key(name)] = " ".join(ticks)
            if name in by_hand:
                cells[comment_key(name)] = mark.comment
        found[result.student] = {key: text for key, text in cells.items() if text}
    return found


def save(
    course: Course,
    exam: str,
    typings: list[Typing],
    rows_read: Iterable[Sequence[str]],
    keep_saved: bool,
) -> list[str]:
    """All of it, or on a conflict none. `rows_read` is as for `Ledger.give`."""
    saved = saved_cells(course, exam)
    entries = bank.entries(course, exam)
    merged = merge(typings, saved, entries, keep_saved)
    if both := list(_trees_with_marks(merged, entries)):
        raise refusal(both, TREE_OR_MARK)
    if both := list(_absent_with_work(merged, saved, names_of(entries))):
        raise refusal(both, ABSENT_OR_WORK)
    cleared = [_clear(course, exam, student) for student in dict.fromkeys(merged.cleared)]
    saved |= {student: {} for student in merged.cleared}
    deal = exams.load_deal(course, exam)
    shown = {
        one.student: one.cells[VERSION]
        for one in typings
        if VERSION in one.cells and not one.clears
    }
    for student, new in merged.new.items():
        paper = exams.load_typed(course, exam, student)
        version = new.get(VERSION) or paper.version or shown.get(student)
        boxes = {key: text for key, text in new.items() if is_box(key)}
        paper = TypedPaper(version or deal.usual_version(student), paper.boxes | boxes)
        stored.write(exams.typed_path(course, exam, student), paper)
    mark_all(course, exam)
    ledger = Ledger(course, exam)
    results = gradebook.stored(course, exam)
    given: list[Given | Opinions] = []
    for student, name in product(merged.new, ledger.items):
        about = results[student].about(name)
        given += _given(student, name, about, ledger.rubrics[name], saved.get(student, {}), merged)
    ledger.give(given, rows_read)
    return [*cleared, *merged.corrections, f"Papers with something new: {len(merged.new)}."]


def _trees_with_marks(merged: Merged, entries: dict[str, Entry]) -> Iterator[str]:
    """One of the two is a slip, since nobody has seen yet what the tree earns."""
    for number, (name, entry) in enumerate(entries.items(), 1):
        for student, new in merged.new.items():
            is_marked = new.get(mark_key(name), TAKE_BACK) != TAKE_BACK
            if is_marked and any(answers_in(new, name, entry)):
                yield f"{student} has both a tree and a mark for question {number}."


def _absent_with_work(
    merged: Merged, saved: dict[str, Cells], names: dict[str, str]
) -> Iterator[str]:
    """One of the two is in the wrong row, and `absent` would turn the work into a 0."""
    for student, new in merged.new.items():
        cells = new if student in merged.cleared else saved.get(student, {}) | new
        answering = (key for key in names if is_box(key) or key == mark_key(key.split()[0]))
        work = [names[key] for key in answering if cells.get(key, TAKE_BACK) not in NO_WORK]
        if work and cells.get(VERSION) == ABSENT:
            yield f"{student} is noted as {ABSENT}, but has work typed in: {', '.join(work)}."


def _clear(course: Course, exam: str, student: str) -> str:
    """Marks and comments go too, since they were given to another student's paper."""
    if not exams.typed_path(course, exam, student).exists():
        return f"{student}: nothing was saved, so there is nothing to clear."
    ledger = Ledger(course, exam)
    ledger.give([Given(student, name, None, "") for name in ledger.items])
    exams.typed_path(course, exam, student).unlink()
    disk.tidy_away(course.folder("submitted", student, exam))
    return f"{student}: cleared of all that was saved before."


def _given(
    student: str, name: str, about: str, rubric: Rubric, old: Cells, merged: Merged
) -> list[Given | Opinions]:
    """What is new of one question's mark, ticks and comment."""
    new = merged.new[student]
    comment = new.get(comment_key(name))
    key = next((key for key in (ticks_key(name), mark_key(name)) if key in new), None)
    if key is None:
        return [Opinions(student, name, about, {}, comment)] if comment else []
    marker = merged.markers[student, key]
    mark = (old | new).get(mark_key(name), TAKE_BACK)
    score = None if mark == TAKE_BACK else score_in(mark, rubric.points, name)
    words = (word.partition("=") for word in new.get(ticks_key(name), "").split())
    ticked = Opinion(marker, 0, {line: met == MET for line, _, met in words})
    for opinion in rubric.rescored([ticked]) if ticked.ticks and score is not None else ():
        if is_same_score(opinion.score, score):  # or else the mark was changed afterwards
            said = (old | new).get(comment_key(name), "")
            return [
                Given(student, name, None),
                Opinions(student, name, about, {marker: opinion}, said),
            ]
    return [Given(student, name, score, comment, marker=marker)]
