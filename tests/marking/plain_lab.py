"""A small plain assignment, and copies of it as students hand them in."""

import copy
import json

from notebook_edits import new_cell, rewrite

from autograde.course import Course

LAB = "lab"
KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
RIGHT = {
    "double": "def double(x):\n    return 2 * x",
    "total": "total = 55",
    "mean": "mean = 5.5",
}


def tracked(name, source, kind="code", solution=False, points=None):
    flags = {"schema_version": 3, "grade_id": name, "solution": solution, "locked": not solution}
    flags |= {"grade": False} if points is None else {"grade": True, "points": points}
    return new_cell(source, kind) | {"metadata": {"nbgrader": flags}}


def hidden(code):
    return f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"


def lab_cells(set_up="import math", mean_test="assert mean == 5.5"):
    body = "    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    return [
        tracked("set-up", set_up),
        new_cell("## 1. Write `double`.", "markdown"),
        tracked("double", f"def double(x):\n{body}", solution=True),
        tracked("double-check", "assert double(2) == 4", points=1),
        new_cell("## 2. Put the sum of 1 to 10 in `total`.", "markdown"),
        tracked("total", hidden(RIGHT["total"]), solution=True),
        tracked("total-check", "assert total == 55", points=1),
        new_cell("## 3. Put their mean in `mean`.", "markdown"),
        tracked("mean", hidden(RIGHT["mean"]), solution=True),
        tracked("mean-check", mean_test, points=1),
        new_cell("## 4. Why is the mean no whole number?", "markdown"),
        tracked("why", "Ten is even.", "markdown", solution=True, points=1),
        new_cell("## 5. What is the median?", "markdown"),
        tracked("median", "The same.", "markdown", solution=True, points=1),
    ]


def release_lab(root, dtcourse, **notebooks):
    course = Course(root)
    course.folder("source", LAB).mkdir(parents=True)
    for name, cells in (notebooks or {LAB: lab_cells()}).items():
        numbered = [cell | {"id": f"c{place}"} for place, cell in enumerate(cells)]
        notebook = {"cells": numbered, "metadata": {"kernelspec": KERNEL}}
        text = json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5})
        course.folder("source", LAB, f"{name}.ipynb").write_text(text)
    dtcourse(course, "release", LAB)
    return course


def released_lab(course, name=LAB):
    return json.loads(course.folder("release", LAB, f"{name}.ipynb").read_text())


def solved_lab(course, but=(), **answers):
    """Right in all code, apart from those left blank and those given here."""
    notebook = released_lab(course)
    for name, source in (RIGHT | answers).items():
        if name not in but:
            rewrite(notebook, name, source)
    return notebook


def as_files(notebook, name=LAB):
    return {f"{name}.ipynb": json.dumps(notebook).encode()}


def as_saved_by_colab(notebook):
    saved = copy.deepcopy(notebook)
    for place, cell in enumerate(saved["cells"]):
        cell.pop("id", None)
        cell["metadata"]["id"] = f"Xq{place:010}"
    saved["metadata"] |= {"colab": {"provenance": []}, "kernelspec": {"name": "python3"}}
    return saved | {"nbformat_minor": 0}
