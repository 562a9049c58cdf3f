"""One self-contained page for each student."""

import json
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from autograde.course import Course, write_whole
from autograde.intake.template import templates
from autograde.model.marks import Result
from autograde.records import assignment, bank, grades, roster
from autograde.records.policy import late_note
from autograde.records.submissions import RECEIPTS
from autograde.reports.packing import pack
from autograde.reports.pages import markdown, render


def write_feedback(
    course: Course,
    level: str,
    solutions: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> tuple[list[Result], Path | None]:
    """Returns those who got a page, and the zip for the LMS if there is one."""
    results = {r.student: r for r in grades.marked(course, level) if r.status != "missing"}
    released, late = bank.load(course, level), late_note(course, level)
    students, exercises = roster.everyone(course), released.get("exercises")
    course_wide = {"title": released.get("title", level), "solutions": solutions}
    course_wide["exercises"] = exercises or _plain_exercises(course, level)

    def page(student: str, template: str, mathml: bool) -> str:
        own = {"result": results[student], "name": students[student].name}
        md = partial(markdown, mathml=mathml)
        return render(template, md=md, late=late(results[student]), **course_wide | own)

    # The exchange returns a page only under the name of a notebook.
    names = {level, *assignment.source_cells(course, level)}
    for done, student in enumerate(results, 1):
        folder, html = (
            course.folder("feedback", student, level),
            page(student, "feedback.html", True),
        )
        for name in names:
            write_whole(folder / f"{name}.html", html)
        for receipt in (course.folder("submitted", student, level, name) for name in RECEIPTS):
            if receipt.is_file() and not receipt.is_symlink():
                shutil.copyfile(receipt, folder / receipt.name)
        progress(done, len(results))
    archive = pack(course, level, lambda student: _notebook(page(student, "marks.html", False)))
    return list(results.values()), archive


def _plain_exercises(course: Course, level: str) -> dict[str, dict[str, Any]]:
    """For each graded cell, the question above its answer and its visible test, as released."""
    prompts = {}
    for template in templates(course, level):
        question, answered = "", False
        for slot in template.slots:
            if slot.kind == "markdown" and slot.role != "answer":
                question, answered = ("" if answered else f"{question}\n\n") + slot.released, False
            answered |= slot.role == "answer" or slot.points is not None
            test = f"\n\n````python\n{slot.released}\n````" if slot.role == "test" else ""
            prompts[template.name, slot.name] = {"prompt": question + test}
    return {
        name: {"kind": "plain", "title": name, "variants": [prompts[item.notebook, item.cell]]}
        for name, item in assignment.items(course, level).items()
    }


def _notebook(html: str) -> bytes:
    """For an LMS that renames feedback to the student's own file name."""
    output = {"output_type": "display_data", "data": {"text/html": html}, "metadata": {}}
    cell: dict = {"cell_type": "code", "id": "feedback", "metadata": {}, "execution_count": None}
    cell |= {"source": "# Your feedback is below.", "outputs": [output]}
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook).encode()
