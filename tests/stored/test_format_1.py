"""A course that an earlier release stored opens whole."""

import json
import tarfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from notebook_edits import LEVEL, lost, stock

from autograde.course import Course
from autograde.records import bank, gradebook
from autograde.simulation import Simulator

HERE = Path(__file__).parent
EXPORTS = json.loads((HERE / "format-1-exports.json").read_text())
LEVELS = ["1-recognition", LEVEL, "lab"]


@pytest.fixture
def midterm(tmp_path):
    with tarfile.open(HERE / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return Course(tmp_path / "midterm")


def as_then(now, then):
    """Later versions may add keys to the export."""
    if isinstance(then, dict):
        return {key: as_then(now[key], then[key]) for key in then}
    return (
        list(map(as_then, now, then)) if isinstance(then, list) and len(now) == len(then) else now
    )


def assert_same_exports(course, dtcourse):
    for level, then in EXPORTS.items():
        now = json.loads(dtcourse(course, "export", level, "--format", "json").stdout)
        assert as_then(now, then) == then, level


def comments(course):
    results = [result for level in LEVELS for result in gradebook.results(course, level)]
    return sorted((r.student, m.comment) for r in results for m in r.marks.values() if m.comment)


def test_it_gives_the_same_marks_as_it_is_and_after_grading_again(midterm, dtcourse):
    before = midterm.gradebook.read_bytes()
    frozen = bank.load(midterm, LEVEL)["frozen"]
    assert f"grade {LEVEL}" in dtcourse(midterm, "status").output
    assert [path.read_bytes() for path in midterm.root.glob("backups/*/gradebook.db")] == [before]
    assert_same_exports(midterm, dtcourse)
    for level in LEVELS:
        assert "moved" not in dtcourse(midterm, "grade", level).output
        dtcourse(midterm, "feedback", level)
        dtcourse(midterm, "report", level)
    assert_same_exports(midterm, dtcourse)
    assert comments(midterm) == [
        ("11", "Well put."),
        ("11", "Yes."),
        ("12", "Raised on appeal."),
        ("14", "Marked in formgrader."),
        ("15", "Shown in the lab."),
        ("17", "Oral exam."),
    ]
    assert bank.load(midterm, LEVEL)["frozen"] == frozen
    assert "Thursday lab" in midterm.folder("release", LEVEL, f"{LEVEL}.ipynb").read_text()
    assert len(list(midterm.root.glob("backups/*"))) == 1


def test_its_sheet_and_decisions_carry_on(midterm, dtcourse, graded):
    assert "not saved" in dtcourse(midterm, "sheets", LEVEL, fails=True).output
    assert "Saved 1 marks" in dtcourse(midterm, "marks", LEVEL).output
    simulator = Simulator(midterm, LEVEL)
    simulator.hand_in("17", simulator.notebook("dshah"))
    simulator.hand_in("13", simulator.notebook("mquill"))
    found = graded(midterm)
    assert [found[s]["exercises"]["written-why"]["score"] for s in ("12", "15")] == [1.5, 1]
    assert found["17"]["exercises"]["code-gini"]["pending"]
    assert "classmate-id" in found["13"]["flags"] and "number-entropy" in lost(found["13"])
    assert found["15"]["exercises"]["code-entropy"]["mistake"] == "ready-made"


def test_a_file_restored_from_before_the_migration_is_migrated_again(midterm, dtcourse):
    old = {
        path: path.read_bytes() for path in (midterm.gradebook, midterm.root / "id-decisions.json")
    }
    dtcourse(midterm, "status")
    for path, data in old.items():
        path.write_bytes(data)
        assert_same_exports(midterm, dtcourse)


@pytest.mark.slow
def test_stocks_feedback_shows_no_hidden_test(midterm, dtcourse):
    dtcourse(midterm, "status")
    stock(midterm, "autograde", "lab", "--force", "--student", "12")
    stock(midterm, "generate_feedback", "lab", "--student", "12")
    page = BeautifulSoup(
        midterm.folder("feedback", "12", "lab", "lab.html").read_text(), "html.parser"
    )
    assert "AssertionError" in page.text and "double(2)" in page.text
    assert "double(3)" not in page.text
