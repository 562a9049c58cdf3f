import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from notebook_edits import add_after, rewrite
from sandbox import podman

from autograde.marking import gradescope
from autograde.records.roster import Student

LEVEL = "2-application"
LANDLOCK = ["create_ruleset", "add_rule", "restrict_self"]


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


def run_autograder(root):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = ["bash", root / "run_autograder"]
    subprocess.run(command, check=True, env=os.environ | {"PATH": path})


def test_the_zip_gives_the_marks_of_grade(root, check):
    check(lambda: run_autograder(root))


PRYING = """
import glob, os
def gini(labels):
    assert os.getuid() != 0
    files = glob.glob('/autograder/*') + glob.glob('/autograder/*/*') + glob.glob('/tmp/**', recursive=True)
    files += ['/autograder/source/course/secret.txt', '/autograder/source/course/bank/2-application.json']
    files += ['/autograder/source/package/autograde/course.py', '/autograder/results/results.json']
    allowed = ('/autograder/source/venv', '/autograder/source/package/dtl', os.getcwd())
    opened = [f for f in files if not f.startswith(allowed) and os.path.isfile(f) and os.access(f, os.R_OK)]
    assert not opened, opened
    assert not any(os.access(f, os.W_OK) for f in ['/autograder/results', '/tmp', '/dev/shm'])
    return 1 - (labels.value_counts(normalize=True) ** 2).sum()
"""


@pytest.mark.slow
def test_in_a_container_with_no_landlock_and_768_mb(root, check, work, tmp_path):
    podman.set_up()
    image = f"localhost/dtcourse-test-gradescope-{os.getpid()}"
    recipe = (
        f"FROM {podman.BASE}\nCOPY autograder /autograder\nRUN bash /autograder/source/setup.sh"
    )
    (tmp_path / "Dockerfile").write_text(recipe, "utf-8")
    refused = {"names": [f"landlock_{call}" for call in LANDLOCK], "action": "SCMP_ACT_ERRNO"}
    profile = {"defaultAction": "SCMP_ACT_ALLOW", "syscalls": [refused | {"errnoRet": 38}]}
    (tmp_path / "seccomp.json").write_text(json.dumps(profile), "utf-8")
    (root / "results").mkdir()

    def run():
        shared = ["submission", "results"]
        options = [f"--volume={root / name}:/autograder/{name}" for name in shared]
        options += ["--memory=768m", "--memory-swap=768m", "--cpus=0.5", "--network=none"]
        options += [f"--security-opt=seccomp={tmp_path / 'seccomp.json'}"]
        podman.podman(
            "run", "--rm", *options, image, "bash", "/autograder/run_autograder", stdout=None
        )
        return json.loads((root / "results/results.json").read_bytes())

    podman.podman("build", "--layers=false", "--tag", image, tmp_path, stdout=None)
    try:
        check(run)
        notebook = rewrite(json.loads(work("mq")), "code-gini", PRYING)
        add_after(notebook, "code-gini", "hoard = [bytearray(b'x' * 10**7) for _ in range(100)]")
        (root / "submission/a.ipynb").write_text(json.dumps(notebook), "utf-8")
        results = run()
        assert results["score"] == 20, results
    finally:
        podman.podman("rmi", "--force", image)


def test_the_zip_holds_nobodys_work_and_needs_no_package_of_ours(root):
    assert not any(b"private remark" in p.read_bytes() for p in root.rglob("*") if p.is_file())
    wanted = (root / "source/requirements.txt").read_text()
    assert "nbgrader" in wanted and not {"dtcourse", "dtlib", "autograde"} & set(wanted.split())


def test_a_stranger_with_no_notebook_is_told_at_once(root):
    (root / "submission_metadata.json").unlink()
    (root / "submission/work.pdf").write_text("%PDF")
    gradescope.run(root)
    results = json.loads((root / "results/results.json").read_text())
    assert results["output"].startswith("NOT MARKED")
    [notice] = results["tests"]
    assert (notice["name"], notice["visibility"]) == ("Not marked", "visible")
    assert "Hand in your .ipynb file" in notice["output"]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("source/package/autograde/__init__.py", "raise MemoryError"),
        ("source/course/course.toml", '[limits]\nreadable = ["/only/on/the/laptop"]'),
        ("submission_metadata.json", "{"),
        ("source/seconds", "0.05"),
    ],
)
def test_there_are_results_whatever_fails(root, work, file, text):
    (root / "submission/a.ipynb").write_text(work("mq"), "utf-8")
    (root / file).write_text(text, "utf-8")
    run_autograder(root)
    [notice] = json.loads((root / "results/results.json").read_bytes())["tests"]
    assert (notice["name"], notice["visibility"]) == ("Not marked", "visible")
    assert "the score is not your mark" in notice["output"]


def results_for(root, user, notebook):
    (root / "submission_metadata.json").write_text(json.dumps({"users": [user]}))
    (root / "submission/a.ipynb").write_text(notebook)
    gradescope.run(root)
    results = json.loads((root / "results/results.json").read_text())
    visible = [test["output"] for test in results["tests"] if test["visibility"] == "visible"]
    return results, " ".join(visible)


def test_the_key_that_the_manual_makes_earns_every_mark(marked, root, dtcourse, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/gradescope.md").read_text("utf-8")
    [words] = map(str.split, re.findall(r"\$ dtcourse (key .*)", manual))
    monkeypatch.chdir(root)
    dtcourse(marked, *words)
    instructor = {"name": "Not Listed", "email": words[words.index("--student") + 1]}
    assert results_for(root, instructor, Path(words[-1]).read_text("utf-8"))[0]["score"] == 20


def test_a_user_is_found_by_name_and_a_doubtful_id_is_shown_and_held(root, work):
    mara = {"name": "Mara Quill", "email": "mara@elsewhere.example"}
    results, visible = results_for(root, mara, work("mq"))
    assert (results["score"], visible) == (20, "")
    for user, typed, why in [
        (mara, "invented", "'invented' is not on the roster"),
        ({"name": "Not Listed"}, "mq", "Your Gradescope account is not on the course's roster"),
    ]:
        results, visible = results_for(root, user, work(typed))
        held = [test for test in results["tests"][1:] if "score" not in test]
        assert (results["score"], len(held)) == (6, 6)
        assert "PENDING" in held[0]["output"] and "3 of 3" in held[0]["output"]
        assert why in visible and "submit again" in visible
    staff = {"name": "Not Listed", "email": "staff@x.edu"}
    assert results_for(root, staff, work("staff@x.edu"))[0]["score"] == 20
    results, visible = results_for(root, mara, work("s02"))
    assert results["score"] < 20 and "classmate" in visible
