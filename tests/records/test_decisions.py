"""What a person entered counts for the work that it was about, whatever happens around it."""

import importlib
import json
import shutil
import sqlite3
from contextlib import contextmanager

import pytest
from nbgrader.api import Gradebook
from notebook_edits import LEVEL, add_after, edit, rewrite, source_of, stock

from autograde.records import gradebook, roster
from autograde.simulation import Simulator

WRONG = "def gini(labels):\n    return 9"


@contextmanager
def formgrader(course):
    with Gradebook(f"sqlite:///{course.gradebook}") as book:
        yield book
        book.db.commit()


def type_in_formgrader(course, student, score):
    """As its page does, which saves only a box that has changed."""
    with formgrader(course) as book:
        grade = book.find_grade("code-gini-test", LEVEL, LEVEL, student)
        if grade.manual_score != score:
            grade.manual_score = score
            grade.needs_manual_grade = False


def gini(entry):
    mark = entry["exercises"]["code-gini"]
    return mark["score"], mark["pending"]


@pytest.fixture
def simulator(course):
    return Simulator(course, LEVEL)


def test_zeros_for_missing_work_come_up_again_when_it_arrives(course, simulator, dtcourse, graded):
    roster.save(course, [roster.Student("s1")])
    for name in simulator.level.graded:
        dtcourse(course, "override", LEVEL, "s1", name, 0)
    entry = graded(course)["s1"]
    assert (entry["status"], entry["score"], entry["pending"]) == ("graded", 0, False)
    simulator.hand_in("s1", simulator.notebook("s1"))
    assert all(mark["pending"] for mark in graded(course)["s1"]["exercises"].values())
    dtcourse(course, "override", LEVEL, "s1", "code-gini", "auto")
    assert gini(graded(course)["s1"]) == (3, False)


def test_a_mark_leaves_with_its_answer_and_comes_back_with_it(course, simulator, dtcourse, graded):
    first = rewrite(simulator.notebook("s1"), "code-gini", WRONG)
    simulator.hand_in("s1", first)
    graded(course)
    type_in_formgrader(course, "s1", 1)
    simulator.hand_in("s1", rewrite(simulator.notebook("s1"), "code-gini", f"{WRONG}9"))
    assert gini(graded(course)["s1"]) == (1, True)
    type_in_formgrader(course, "s1", 1)
    assert gini(graded(course)["s1"]) == (1, False)
    type_in_formgrader(course, "s1", 2)
    roster.save(course, [roster.Student("s1")])
    shutil.rmtree(course.folder("submitted", "s1"))
    assert graded(course)["s1"]["status"] == "missing"
    assert not course.folder("autograded", "s1", LEVEL).exists()
    simulator.hand_in("s1", first)
    assert gini(graded(course)["s1"]) == (1, False)
    type_in_formgrader(course, "s1", None)
    assert gini(graded(course)["s1"]) == (0, False)


def test_an_override_before_grading_is_about_those_files(course, simulator, dtcourse, graded):
    simulator.hand_in("s1", notebook := simulator.notebook("s1", "blank"))
    dtcourse(course, "override", LEVEL, "s1", "code-gini", 2)
    assert gini(graded(course)["s1"]) == (2, False)
    simulator.hand_in("s1", add_after(notebook, "set-up", "# another cell"))
    assert gini(graded(course)["s1"]) == (2, False)


def test_comments_stay_and_are_shown_wherever_they_were_typed(course, simulator, dtcourse, graded):
    simulator.hand_in("s1", simulator.notebook("s1"))
    graded(course)
    with formgrader(course) as book:
        book.find_comment("student-id", LEVEL, LEVEL, "s1").manual_comment = "A fine week."
    dtcourse(course, "override", LEVEL, "s1", "code-gini", 2, "--comment", "Too slow.")
    for mark in (1, "auto"):
        dtcourse(course, "override", LEVEL, "s1", "code-gini", mark)
    dtcourse(course, "feedback", LEVEL)
    page = course.folder("feedback", "s1", LEVEL, f"{LEVEL}.html").read_text()
    assert "Too slow." in page and "A fine week." in page
    dtcourse(course, "override", LEVEL, "s1", "code-gini", 1, "--comment", "")
    assert gradebook.results(course, LEVEL)[0].marks["code-gini"].comment == ""


@pytest.mark.slow
def test_a_raised_time_limit_outlasts_decisions_and_regrades(course, simulator, dtcourse, graded):
    (course.root / "course.toml").write_text("[limits]\ntimeout = 0.5")
    notebook = simulator.notebook("typo")
    slow = source_of(notebook, "number-gini").replace(" = ", " = __import__('time').sleep(1) or ")
    simulator.hand_in("s1", rewrite(notebook, "number-gini", slow))
    assert graded(course, LEVEL, "--timeout", 20)["s1"]["score"] == 20
    dtcourse(course, "accept", LEVEL, "s1")
    [entry] = json.loads(dtcourse(course, "export", LEVEL, "--format", "json").stdout)
    assert (entry["score"], entry["pending"]) == (20, False)
    simulator.hand_in("s1", add_after(notebook, "set-up", "# again"))
    assert "still 20 s" in dtcourse(course, "grade", LEVEL).output
    assert graded(course)["s1"]["score"] == 20
    edit(course.root / "course.toml", "0.5", "0.4")
    simulator.hand_in("s1", add_after(notebook, "set-up", "# once more"))
    assert graded(course)["s1"]["score"] == 17


@pytest.mark.slow
def test_stocks_autograde_never_decides_a_mark(course, simulator, dtcourse, graded):
    notebook = simulator.notebook("s1")
    add_after(notebook, "code-gini-test", source_of(notebook, "code-gini"))
    simulator.hand_in("s1", rewrite(notebook, "code-gini", WRONG))
    assert graded(course)["s1"]["score"] == 20
    simulator.hand_in("s2", simulator.notebook("typo"))
    stock(course, "autograde", LEVEL, "--force")
    type_in_formgrader(course, "s2", 2)
    for command in ("export", "feedback"):
        assert "dtcourse grade" in dtcourse(course, command, LEVEL, fails=True).output
    assert "marked 2" in dtcourse(course, "grade", LEVEL).output
    found = graded(course)
    assert (found["s1"]["score"], found["s2"]["flags"]) == (20, ["unknown-id"])
    assert gini(found["s2"]) == (2, False)
    with formgrader(course) as book:
        assert book.find_submission(LEVEL, "s1").score == 20


def test_no_statement_needs_a_newer_sqlite_than_rhel_has(course, simulator, dtcourse, monkeypatch):
    statements, connect = [], sqlite3.connect

    def tracing(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_trace_callback(statements.append)
        return db

    monkeypatch.setattr(sqlite3, "connect", tracing)
    simulator.hand_in("s1", simulator.notebook("s1"))
    dtcourse(course, "grade", LEVEL)
    dtcourse(course, "override", LEVEL, "s1", "code-gini", 1)
    newer = ["RETURNING", "DROP COLUMN", "MATERIALIZED", ") STRICT", "->>"]  # since 3.35
    assert any("INSERT" in statement for statement in statements)
    assert [s for s in statements if any(word in s[:400] for word in newer)] == []


def test_an_exercise_added_after_a_student_got_the_level_is_not_their_zero(
    course, simulator, graded
):
    simulator.hand_in("early", simulator.notebook("early"))
    folder = course.root / "solutions" / LEVEL
    with (folder / "exercises.py").open("a") as file:
        file.write("from autograde.exercises import Written\n")
        file.write(
            "why = Written('written-why', points=1, prompt='Why?', rubric=[(1, 'x')], model='x')\n"
        )
    edit(folder / "lesson.md", "{{ finish }}", "{{ written-why }}\n\n{{ finish }}")
    graded(course)
    later = Simulator(course, LEVEL)
    later.hand_in("later", later.notebook("later", "blank"))
    causes = {name: e["exercises"]["written-why"]["cause"] for name, e in graded(course).items()}
    assert causes == {"early": "not-on-paper", "later": None}


def test_installing_a_missing_package_regrades(course, simulator, graded, tmp_path, monkeypatch):
    (packages := tmp_path / "packages").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(packages))
    monkeypatch.syspath_prepend(packages)
    code = "from shares import of\ndef gini(labels):\n    return 1 - (of(labels) ** 2).sum()"
    simulator.hand_in("s1", rewrite(simulator.notebook("s1"), "code-gini", code))
    assert gini(graded(course)["s1"]) == (0, True)
    (packages / "shares.py").write_text("of = lambda labels: labels.value_counts(normalize=True)")
    importlib.invalidate_caches()
    assert gini(graded(course)["s1"]) == (3, False)


def test_extra_credit_and_comments_go_and_come_with_their_answer(
    course, simulator, dtcourse, graded
):
    def comment():
        return gradebook.results(course, LEVEL)[0].marks["code-gini"].comment

    first = rewrite(simulator.notebook("s1"), "code-gini", WRONG)
    simulator.hand_in("s1", first)
    graded(course)
    with formgrader(course) as book:
        book.find_grade("code-gini-test", LEVEL, LEVEL, "s1").extra_credit = 2
        book.find_comment("code-gini", LEVEL, LEVEL, "s1").manual_comment = "First."
    simulator.hand_in("s1", simulator.notebook("s1"))
    assert gini(graded(course)["s1"]) == (2, True)
    dtcourse(course, "override", LEVEL, "s1", "code-gini", 3, "--comment", "Second.")
    for notebook, expected in [(first, (2, "First.")), (simulator.notebook("s1"), (3, "Second."))]:
        simulator.hand_in("s1", notebook)
        assert (gini(graded(course)["s1"])[0], comment()) == expected


def test_an_override_is_out_of_the_points_as_they_are_now(course, simulator, dtcourse, graded):
    simulator.hand_in("s1", simulator.notebook("s1"))
    graded(course)
    with (course.root / "solutions" / LEVEL / "exercises.py").open("a") as file:
        file.write("import dataclasses\ncode_gini = dataclasses.replace(code_gini, points=8)\n")
    dtcourse(course, "override", LEVEL, "s1", "code-gini", 4)
    assert gini(graded(course)["s1"]) == (4, False)


def test_the_courses_own_files_are_neither_overwritten_nor_lost_unseen(course, dtcourse, tmp_path):
    (tmp_path / "class.csv").write_text("id,name,Lab (7)\ns1,Al,EX\n")
    dtcourse(course, "roster", tmp_path / "class.csv")
    for path in (course.gradebook, course.root / "roster.json"):
        before = path.read_bytes()
        assert "own files" in dtcourse(course, "export", LEVEL, "--out", path, fails=True).output
        assert path.read_bytes() == before
    path.unlink()
    assert "roster.json is gone" in dtcourse(course, "export", LEVEL, fails=True).output
    dtcourse(course, "roster", tmp_path / "class.csv")
    dtcourse(course, "export", LEVEL)
