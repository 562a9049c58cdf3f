"""What goes onto the page on which papers are typed in."""

from typing import Any

from autograde.course import Course
from autograde.marking.exams.boxes import Cells, boxes_of, ticks_key
from autograde.marking.exams.tree_notation import EXAMPLE
from autograde.marking.typing_in import layout
from autograde.marking.typing_in.layout import VERSION_COLUMN, Column
from autograde.marking.typing_in.sheet_reading import FROM_A_PAGE, last_read, ref_of
from autograde.model.marks import Result
from autograde.model.names import Cause, Flag
from autograde.records import bank, exams, gradebook, roster, sections
from autograde.records.roster import Student
from dtlesson.variants import Entry, Kind
from dtlesson.words import bare

IF_THE_ROW_IS_WRONG = (
    "If this is the wrong student, type clear as the version. If not, type the paper's code with ! "
    "after it."
)


def content(course: Course, exam: str, section: str) -> dict[str, Any]:
    """The values of the template `marking/papers.html`."""
    shown = layout.cells_to_show(course, exam)
    deal = exams.load_deal(course, exam)
    questions = []
    options: dict[str, list[str]] = {}
    columns = [VERSION_COLUMN]
    for number, (name, entry) in enumerate(bank.entries(course, exam).items(), 1):
        own = layout.columns_of(number, name, entry)
        options |= _options(name, entry)
        ticks = Column(ticks_key(name))
        columns += [*own, ticks] if entry["kind"] == Kind.WRITTEN else own
        questions.append({"name": name, "entry": entry, "columns": own, "ticks": ticks.key})
    students = roster.everyone(course)
    wanted = sections.members(course, section) if section else students
    results = [result for result in gradebook.results(course, exam) if result.student in wanted]
    rows = last_read(course, exam).items()
    data = {
        "id": deal.salt[:12],
        "headings": [column.heading for column in columns],
        "versions": exams.known_versions(course, deal),
        "options": options,
        "papers": [_paper(exam, r, students[r.student], shown, columns) for r in results],
        "read": {ref: row.changed for (sheet, ref), row in rows if sheet == FROM_A_PAGE},
    }
    return {"questions": questions, "data": data, "example": EXAMPLE}


def _options(question: str, entry: Entry) -> dict[str, list[str]]:
    """By key: the letters and words that a box has to choose from, in any version."""
    found: dict[str, set[str]] = {}
    for variant in entry["variants"]:
        for box, step in zip(boxes_of(question, entry), variant.get("steps", []), strict=False):
            for letter, words in step.get("options", {}).items():
                found.setdefault(box.key, set()).update([bare(letter), bare(words)])
    return {key: sorted(words) for key, words in found.items()}


def _paper(
    exam: str, result: Result, student: Student, shown: dict[str, Cells], columns: list[Column]
) -> dict[str, Any]:
    cells = shown[result.student]
    awaited = (mark.awaits for mark in result.marks.values() if mark.awaits)
    doubts = [pending.detail for pending in awaited if pending.cause != Cause.NOT_TYPED]
    if doubt := result.flags.get(Flag.WHOSE_PAPER):
        doubts.append(f"{doubt} {IF_THE_ROW_IS_WRONG}")
    return {
        "student": result.student,
        "name": student.name,
        "ids": [student.id, *student.aliases],
        "ref": ref_of(exam, result.student, "", cells),  # the page gives each row an edition
        "cells": {column.heading: column.shown(cells) for column in columns},
        "doubts": list(dict.fromkeys(filter(None, doubts))),
    }
