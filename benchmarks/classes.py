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

SCRIPTS = Path(sys.executable).parent
ENVIRONMENT = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
EXAMPLE = Path(nbgrader.__file__).parent / "docs/source/user_guide"
PLAIN = "ps1"
CLASS = int(os.environ.get("STUDENTS", 300))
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
        name = grade_id(cell).removeprefix("code-").replace("-", "_")
        verdict = "right" if random.random() < 0.7 else "wrong"
        if pool := [s["code"] for s in STYLES if (s["function"], s["verdict"]) == (name, verdict)]:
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
            continue
        for path in EXAMPLE.glob(f"submitted/{['hacker', 'bitdiddle'][number % 2]}/ps1/*.ipynb"):
            notebook = json.loads(path.read_bytes())
            own = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
            notebook["cells"].append(own | {"source": f"name = {student!r}"})
            write_whole(course.folder("submitted", student, level, path.name), json.dumps(notebook))
    return course
