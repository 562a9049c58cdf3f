"""What goes onto the page on which papers are typed in."""

from typing import Any

from autograde.course import Course
from autograde.marking.exams.boxes import Cells, ticks_key
from autograde.marking.exams.tree_notation import EXAMPLE
from autograde.marking.typing_in import layout
from autograde.marking.typing_in.layout import VERSION_COLUMN, Column
from autograde.marking.typing_in.sheet_reading import FROM_A_PAGE, last_read, ref_of
from autograde.model.marks import Result
from autograde.records import bank, exams, gradebook, roster, sections
from dtlesson.variants import Kind


def content(course: Course, exam: str, section: str) -> dict[str, Any]:
    """The values of the template `marking/papers.html`."""
    shown = layout.cells_to_show(course, exam)
    deal = exams.load_deal(course, exam)
    questions = []
    columns = [VERSION_COLUMN]
    for number, (name, entry) in enumerate(bank.entries(course, exam).items(), 1):
        own = layout.columns_of(number, name, entry)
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
        "papers": [_paper(exam, r, students[r.student].name, shown, columns) for r in results],
        "read": {ref: row.changed for (sheet, ref), row in rows if sheet == FROM_A_PAGE},
    }
    return {"questions": questions, "data": data, "example": EXAMPLE}


def _paper(
    exam: str, result: Result, name: str, shown: dict[str, Cells], columns: list[Column]
) -> dict[str, Any]:
    cells = shown[result.student]
    awaited = (mark.awaits for mark in result.marks.values() if mark.awaits)
    return {
        "student": result.student,
        "name": name,
        "ref": ref_of(exam, result.student, "", cells),  # the page gives each row an edition
        "cells": {column.heading: column.shown(cells) for column in columns},
        "doubts": list(dict.fromkeys(pending.detail for pending in awaited if pending.detail)),
    }
