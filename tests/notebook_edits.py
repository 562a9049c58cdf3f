"""Small edits to a notebook, as a student would make them."""

import base64
import io
import lzma
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from textwrap import dedent

import pytest

from autograde.intake.repair.template import grade_id

LEVEL = "2-application"
LEVELS = ["1-recognition", LEVEL, "3-analysis", "4-synthesis", "5-mastery", "6-project"]
# For a test that takes seconds a level. The later levels are left to the slow tests.
SWEEP = [*LEVELS[:2], *(pytest.param(level, marks=pytest.mark.slow) for level in LEVELS[2:])]


def place_of(notebook, name):
    return [grade_id(cell) for cell in notebook["cells"]].index(name)


def cell_of(notebook, name):
    return notebook["cells"][place_of(notebook, name)]


def source_of(notebook, name):
    return "".join(cell_of(notebook, name)["source"])


PACK = re.compile(r'(?<=_dtcourse_pack = ")[^"]+')


def packed_files(notebook):
    """What its set-up cell carries, by name."""
    [text] = PACK.findall(source_of(notebook, "set-up"))
    archive = zipfile.ZipFile(io.BytesIO(lzma.decompress(base64.b64decode(text))))
    return {name: archive.read(name) for name in archive.namelist()}


def new_cell(source, kind="code"):
    cell = {"cell_type": kind, "metadata": {}, "source": dedent(source).strip("\n")}
    return cell | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def rewrite(notebook, name, source):
    cell_of(notebook, name)["source"] = dedent(source).strip("\n")
    return notebook


def add_after(notebook, name, source, kind="code"):
    notebook["cells"].insert(place_of(notebook, name) + 1, new_cell(source, kind))
    return notebook


def strip_labels(notebook):
    for cell in notebook["cells"]:
        cell["metadata"] = {}
        cell.pop("id", None)
    return notebook


def hand_in(course, student, files, level=LEVEL):
    folder = course.folder("submitted", student, level)
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)


def lost(entry):
    """The exercises of an exported student that fall short of full marks."""
    marks = entry["exercises"].items()
    return {name for name, m in marks if m["score"] is not None and m["score"] < m["max_score"]}


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def stock(course, *arguments):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [sys.executable, "-m", "nbgrader", *map(str, arguments)]
    environment = os.environ | {"PATH": path}
    environment.pop("PYTEST_CURRENT_TEST", None)  # or the kernel would miss a subprocess's output
    done = subprocess.run(command, cwd=course.root, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout
