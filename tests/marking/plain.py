"""Building a plain nbgrader assignment named `lab`, and running stock nbgrader."""

import json

from nbgrader.api import Gradebook
from notebook_edits import hand_in, new_cell

from autograde.intake.repair.template import grade_id

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}


def automatic_scores(course, level):
    with Gradebook(f"sqlite:///{course.gradebook}") as book:
        return {
            (submission.student.id, notebook.name, grade.name): (grade.auto_score, grade.max_score)
            for submission in book.find_assignment(level).submissions
            for notebook in submission.notebooks
            for grade in notebook.grades
        }


def tracked(source, name, **flags):
    defaults = {
        "schema_version": 3,
        "grade_id": name,
        "grade": False,
        "solution": False,
        "locked": False,
    }
    return new_cell("") | {"id": name, "source": source, "metadata": {"nbgrader": defaults | flags}}


def locked(name, source):
    return tracked(source, name, locked=True)


def answer(name, source="pass"):
    return tracked(source, name, solution=True)


def graded_test(name, source):
    return tracked(source, name, grade=True, locked=True, points=1)


def write_source(course, **notebooks):
    course.folder("source", "lab").mkdir(parents=True, exist_ok=True)
    for name, cells in notebooks.items():
        notebook = {"cells": cells, "metadata": KERNEL, "nbformat": 4, "nbformat_minor": 5}
        course.folder("source", "lab", f"{name}.ipynb").write_text(json.dumps(notebook))


def hand_in_answers(course, student, answers):
    for path in course.folder("release", "lab").glob("*.ipynb"):
        notebook = json.loads(path.read_text())
        for cell in notebook["cells"]:
            cell["source"] = answers.get(grade_id(cell), cell["source"])
        hand_in(course, student, {path.name: json.dumps(notebook).encode()}, "lab")
