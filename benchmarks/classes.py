"""Simulated classes to time commands on."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import nbgrader

from autograde.course import Course, write_whole
from autograde.intake.repair.template import grade_id
from autograde.publish.release import release
from autograde.publish.start import create
from autograde.simulation import Simulator
from dtlesson.variants import Kind

SCRIPTS = Path(sys.executable).parent
ENVIRONMENT = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
EXAMPLE = Path(nbgrader.__file__).parent / "docs/source/user_guide"
PLAIN = "ps1"
CLASS = int(os.environ.get("STUDENTS", 300))
CHOSEN = os.environ.get("LEVELS", "").split()  # in place of the levels that a benchmark would time
WRITTEN = Path(__file__).parents[1] / "tests/course/student-code.json"
STYLES = json.loads(WRITTEN.read_bytes())["solutions"]


def seconds(folder: Path, program: str, *arguments: str) -> float:
    """The wall time of a whole command."""
    started = time.perf_counter()
    command = [str(SCRIPTS / program), *arguments]
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return time.perf_counter() - started


def released(root: Path, level: str) -> Course:
    """A course with one of our levels, or with nbgrader's own example assignment."""
    if level == PLAIN:
        shutil.copytree(EXAMPLE / "source" / PLAIN, root / "source" / PLAIN)
    else:
        create(root)
    release(Course(root), level)
    return Course(root)


def in_own_style(notebook: dict, student: str) -> dict:
    """With functions drawn from the model-written solutions, right and wrong, in their styles."""
    random = Random(student)
    for cell in notebook["cells"]:
        name = grade_id(cell).removeprefix(f"{Kind.CODE}-").replace("-", "_")
        verdict = "right" if random.random() < 0.7 else "wrong"
        pool = [s["code"] for s in STYLES if s["function"] == name and s["verdict"] == verdict]
        if pool:
            cell["source"] = random.choice(pool)
    return notebook


def with_class(empty: Course, level: str, size: int, name: str) -> Course:
    """A copy of the course in which `size` students have handed in, each something different."""
    course = Course(Path(shutil.copytree(empty.root, empty.root.with_name(name))))
    simulator = None if level == PLAIN else Simulator(course, level)
    for number in range(size):
        student = f"s{number:04}"
        if simulator:
            habit = "partly-wrong" if number % 5 else "perfect"
            simulator.hand_in(student, in_own_style(simulator.notebook(student, habit), student))
        else:
            hand_in_example(course, student, "bitdiddle" if number % 2 else "hacker")
    return course


def hand_in_example(course: Course, student: str, author: str) -> None:
    """The work of one of nbgrader's example students, with a cell that makes it unique."""
    for path in EXAMPLE.glob(f"submitted/{author}/{PLAIN}/*.ipynb"):
        notebook = json.loads(path.read_bytes())
        own = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        notebook["cells"].append(own | {"source": f"name = {student!r}"})
        write_whole(course.folder("submitted", student, PLAIN, path.name), json.dumps(notebook))
