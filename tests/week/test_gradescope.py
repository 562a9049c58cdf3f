import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from autograde.marking import gradescope
from autograde.records.roster import Student

LEVEL = "2-application"


@pytest.fixture(scope="module")
def marked(graded_course):
    def hand_in(simulator):
        notebook = simulator.notebook("mq", "partly-wrong")
        text = json.dumps(notebook).replace("math.log2", "math.log")
        simulator.hand_in(
            "s01", json.loads(text.replace("def gini", "# private remark\\ndef gini"))
        )

    students = [Student("s01", "Quill, Mara", "mq@x.edu", ["mq", "mq@x.edu"]), Student("s02")]
    return graded_course(LEVEL, students, hand_in)


@pytest.fixture
def root(marked, dtcourse, tmp_path):
    """The zip, laid out as Gradescope does it."""
    dtcourse(marked, "gradescope", LEVEL, "--out", tmp_path / "a.zip")
    root = tmp_path / "autograder"
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    shutil.copy(root / "source/run_autograder", root)
    (root / "submission").mkdir()
    users = [{"email": "other@x.edu", "sid": "s02"}, {"email": "MQ@x.edu", "id": 5}]
    (root / "submission_metadata.json").write_text(json.dumps({"users": users}))
    return root


@pytest.fixture
def check(marked, root, dtcourse):
    """Hand in what `grade` has marked, call `run`, and compare."""

    def compare(run):
        shutil.copy(
            marked.folder("submitted", "s01", LEVEL, f"{LEVEL}.ipynb"), root / "submission/a.ipynb"
        )
        run()
        results = json.loads((root / "results/results.json").read_text())
        entry = json.loads(dtcourse(marked, "export", LEVEL, "--format", "json").stdout)[0]
        assert 0 < results["score"] == entry["score"] < entry["max_score"]
        scores = {name: exercise["score"] for name, exercise in entry["exercises"].items()}
        assert {test["name"]: test["score"] for test in results["tests"]} == scores
        assert {part["visibility"] for part in [results, *results["tests"]]} == {"after_published"}
        assert not any(map(str.isdigit, results["output"]))

    return compare


def test_the_zip_gives_the_marks_of_grade(root, check):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = ["bash", root / "run_autograder"]
    check(lambda: subprocess.run(command, check=True, env=os.environ | {"PATH": path}))


@pytest.mark.slow
def test_the_zip_installs_by_itself(root, check):
    subprocess.run(["bash", root / "source/setup.sh"], check=True)
    check(lambda: subprocess.run(["bash", root / "run_autograder"], check=True))


def test_the_zip_holds_nobodys_work_and_needs_no_package_of_ours(root):
    assert not any(b"private remark" in p.read_bytes() for p in root.rglob("*") if p.is_file())
    wanted = (root / "source/requirements.txt").read_text()
    assert "nbgrader" in wanted and not {"dtcourse", "dtlib", "autograde"} & set(wanted.split())


def test_a_stranger_with_no_notebook_is_told_at_once(root):
    (root / "submission_metadata.json").unlink()
    (root / "submission/work.pdf").write_text("%PDF")
    gradescope.run(root)
    results = json.loads((root / "results/results.json").read_text())
    assert results["output"].startswith("NOT MARKED") and results["tests"] == []


def results_for(root, user, notebook):
    (root / "submission_metadata.json").write_text(json.dumps({"users": [user]}))
    (root / "submission/a.ipynb").write_text(notebook)
    gradescope.run(root)
    results = json.loads((root / "results/results.json").read_text())
    visible = [test["output"] for test in results["tests"] if test["visibility"] == "visible"]
    return results, " ".join(visible)


def test_a_user_is_found_by_name_and_a_doubtful_id_is_shown_and_held(root, work):
    mara = {"name": "Mara Quill", "email": "mara@elsewhere.example"}
    results, visible = results_for(root, mara, work("mq"))
    assert (results["score"], visible) == (20, "")
    for user, typed in [(mara, "invented"), ({"name": "Not Listed"}, "mq")]:
        results, visible = results_for(root, user, work(typed))
        held = [test for test in results["tests"][1:] if "score" not in test]
        assert (results["score"], len(held)) == (6, 6)
        assert "PENDING" in held[0]["output"] and "3 of 3" in held[0]["output"]
        assert f"{typed!r} is not on the roster" in visible
    results, visible = results_for(root, mara, work("s02"))
    assert results["score"] < 20 and "classmate" in visible
