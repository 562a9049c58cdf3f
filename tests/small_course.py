"""Writing a small level or plain assignment into a course."""

import json
import re
from textwrap import dedent

from notebook_edits import hand_in, new_cell, rewrite

from autograde.simulation import Simulator

TESTS = {"easy": ("assert double(0) == 0", 1), "hard": ("assert double(3) == 6", 2)}


def write_level(course, name, code):
    folder = course.root / "solutions" / name
    folder.mkdir(exist_ok=True)
    (folder / "exercises.py").write_text(dedent(code))
    ids = re.findall(r'\(\s*"((?:number|code)-[a-z-]+)"', code)
    lines = [f"{{{{ {word} }}}}" for word in ["start", *ids, "finish"]]
    shown = "```python\nprint('a figure')\n```"
    (folder / "lesson.md").write_text("\n\n".join(["# Small", *lines, shown]))


def write_lab(course, tests=TESTS, name="lab"):
    def tracked(source, word, **flags):
        labels = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
        metadata = {"nbgrader": labels | flags | {"grade_id": word}}
        return new_cell(source) | {"id": word, "metadata": metadata}

    solution = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    cells = [tracked(solution, "answer", solution=True)]
    for word, (code, points) in tests.items():
        hidden = f"### BEGIN HIDDEN TESTS\n{code}\n### END HIDDEN TESTS"
        cells.append(tracked(hidden, word, grade=True, locked=True, points=points))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5}
    course.folder("source", name).mkdir(parents=True, exist_ok=True)
    course.folder("source", name, "lab.ipynb").write_text(json.dumps(notebook))


def hand_in_lab(course, name="lab"):
    notebook = json.loads(course.folder("release", name, "lab.ipynb").read_text())
    rewrite(notebook, "answer", "def double(x):\n    return x * x")
    hand_in(course, "s1", {"lab.ipynb": json.dumps(notebook).encode()}, name)


def hand_in_both(course):
    simulator = Simulator(course, "small")
    simulator.hand_in("s1", simulator.notebook("s1"))
    hand_in_lab(course)


def everything(course):
    """Each file's bytes, and each folder."""
    return {path: path.is_file() and path.read_bytes() for path in course.root.rglob("*")}
