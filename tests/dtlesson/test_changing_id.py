"""In a real kernel: what the notebook says and does when the ID changes under its answers."""

import json
import shutil
import time
from contextlib import contextmanager

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient
from notebook_edits import LEVEL, cell_of, source_of

from autograde.intake.repair.template import grade_id
from autograde.records import roster
from autograde.simulation import Simulator
from dtlesson import answer_log
from dtlesson.stamps import stamps_in

pytestmark = pytest.mark.slow


class Session:
    """A student's notebook, open in a kernel."""

    def __init__(self, course, level, folder):
        self.simulator = Simulator(course, level)
        self.folder = shutil.copytree(course.folder("release", level), folder)
        self.notebook = nbformat.read(self.folder / f"{level}.ipynb", 4)

    @contextmanager
    def kernel(self):
        resources = {"metadata": {"path": str(self.folder)}}
        self.client = NotebookClient(self.notebook, resources=resources, kernel_name="python3")
        with self.client.setup_kernel():
            yield

    def run(self, name, source=None):
        """Type into a cell, run it, and give what it shows."""
        cell = cell_of(self.notebook, name)
        cell.source = source or cell.source
        self.client.execute_cell(cell, self.notebook.cells.index(cell))
        return json.dumps([output.get("data") or output.text for output in cell.outputs])

    def run_all(self, typed):
        self.run("student-id", f"STUDENT_ID = {typed!r}")
        names = [grade_id(c) for c in self.notebook.cells if c.cell_type == "code" and grade_id(c)]
        return {name: self.run(name) for name in names}

    def answer(self, name, typed):
        self.run(name, source_of(self.simulator.notebook(typed), name))


@pytest.fixture
def session(course, tmp_path):
    return Session(course, LEVEL, tmp_path / "home")


def test_a_mended_typo_is_warned_of_even_after_a_restart_and_reaches_the_grader(
    session, course, graded
):
    with session.kernel():
        session.run_all("mqiull")
        session.answer("number-entropy", "mqiull")
        session.answer("number-gini", "mqiull")
    with session.kernel():
        shown = session.run_all("mquill")
        for cell in ("number-entropy-test", "number-gini-test", "summary-question"):
            assert "made under the ID `mqiull`" in shown[cell]
        assert "mqiull" not in shown["number-three-classes-test"]
        assert "made under" not in str(session.run_all("MQIULL"))
        session.run_all("mquill")
        session.answer("number-gini", "mquill")
        assert "made under" not in session.run("number-gini-test")
    session.simulator.hand_in("mquill", session.notebook)
    marks = graded(course)["mquill"]["exercises"]
    found = [
        (marks[name]["score"], marks[name]["pending"]) for name in ("number-entropy", "number-gini")
    ]
    assert found == [(3, True), (3, False)]


def test_the_notebook_asks_for_the_number_itself(session):
    with session.kernel():
        session.run_all("s1")
        computing = "counts = lesson.numbers('number-entropy')['counts']\n"
        session.run(
            "number-entropy", f"{computing}number_entropy = dtlib.entropy_of_counts(counts)"
        )
        assert "type the number itself" in session.run("number-entropy-test")
        session.run(
            "number-entropy", "counts = [3, 1]\nnumber_entropy = dtlib.entropy_of_counts(counts)"
        )
        assert "I read your answer as: 0.811" in session.run("number-entropy-test")


def test_the_projects_seed_follows_the_id(released, tmp_path):
    session = Session(released("6-project"), "6-project", tmp_path / "home")
    [deal] = [grade_id(cell) for cell in session.notebook.cells if "follows_id" in cell.source]
    with session.kernel():
        for name in ("student-id", "set-up", deal, "set-up"):
            session.run(name)
        for typed in ("s1", "s2"):
            session.run("student-id", f"STUDENT_ID = {typed!r}")
            state = "print(SEED, train.equals(split(penguins, SEED)[0]))"
            seed, dealt = json.loads(session.run("number-criteria", state))[0].split()
            assert f"split(penguins, {seed})" in session.run("number-criteria-question")
            assert dealt == "True"


def marks_of(session, student, graded):
    session.simulator.hand_in(student, session.notebook)
    marks = graded(session.simulator.course)[student]["exercises"]
    return {name: (mark["score"], mark["cause"]) for name, mark in marks.items()}


def test_an_answer_belongs_to_the_question_on_the_screen(session, graded):
    with session.kernel():
        session.run_all("typo")
        session.run("student-id", "STUDENT_ID = 's1'")
        time.sleep(answer_log.QUICKEST)
        session.answer("number-entropy", "typo")
        assert "made under the ID `typo`" in session.run("number-entropy-test")
        for name in ("number-gini", "number-slip", "number-three-classes"):  # typed, and not run
            cell_of(session.notebook, name).source = source_of(
                session.simulator.notebook("typo"), name
            )
        assert "made under the ID `typo`" in session.run_all("s1")["number-gini-test"]
        assert "no exercise `0.5`" in session.run("code-gini-test", "lesson.check('0.5')")
    marks = marks_of(session, "s1", graded)
    assert marks["number-entropy"] == marks["number-gini"] == (3, "which-paper")


def test_the_warning_travels_with_the_notebook_and_outlasts_a_partial_mend(session, tmp_path):
    with session.kernel():
        session.run_all("first")
        session.answer("number-slip", "first")
        session.run("number-slip-test")
    [log] = session.folder.glob(".*-answers.json")
    log.unlink()
    nbformat.write(session.notebook, session.folder / "copy.ipynb")
    with session.kernel():
        assert "This answer was made under" in session.run_all("second")["number-slip-test"]
        old, new = (
            source_of(session.simulator.notebook(s), "number-slip") for s in ("first", "second")
        )
        session.run("number-slip", old.replace('"0.', '"0,'))
        assert "This answer was made under" in session.run("number-slip-test")
        session.run("number-slip", "\n".join([old.splitlines()[0], new.splitlines()[1]]))
        assert "A part of this answer" in session.run("number-slip-test")


def test_an_answer_that_a_run_from_the_top_does_not_give_is_held(session, graded):
    right = source_of(session.simulator.notebook("s1"), "number-entropy").split(" = ")[1]
    with session.kernel():
        session.run_all("s1")
        session.run("number-gini", f"worked_out_below = {right}")
        session.run("number-entropy", "number_entropy = worked_out_below")
        session.run("number-entropy-test")
    cell_of(session.notebook, "number-three-classes").source = 'number_three_classes = ""0.660'
    cell_of(session.notebook, "choice-range").source = "choice_range = a"
    marks = marks_of(session, "s1", graded)
    assert {name for name, (_, cause) in marks.items() if cause == "not-read"} == {
        "number-entropy",
        "number-three-classes",
        "choice-range",
    }


def test_the_second_student_at_a_computer_is_not_flagged_but_a_copier_is(session, course, graded):
    roster.save(course, [roster.Student(name) for name in ("wli", "second", "copier")])
    with session.kernel():
        session.run_all("wli")
        session.run("choice-range", 'choice_range = "b"')
        session.answer("number-slip", "wli")
        session.run_all("copier")
    session.simulator.hand_in("copier", session.notebook)
    own = source_of(session.simulator.notebook("second"), "number-slip")
    cell_of(session.notebook, "number-slip").source = own
    with session.kernel():
        shown = session.run_all("second")
    assert "If someone else used this computer" in shown["choice-range-test"]
    [stamp] = stamps_in(cell_of(session.notebook, "code-gini-test"))
    assert (stamp["libraries"]["pandas"], stamp["passed"]) == (pd.__version__, False)
    session.simulator.hand_in("second", session.notebook)
    found = graded(course)
    assert (found["second"]["flags"], found["copier"]["flags"]) == ([], ["classmate-id"])


def test_another_students_log_gives_way_to_the_notebooks_own_outputs(tmp_path):
    path = tmp_path / ".level-answers.json"
    answer_log.AnswerLog(path).note_answer("a", {"x": "b"}, "wli")
    answer_log.AnswerLog(path).note_question("a", "wli")
    stamp = {"exercise": "a", "history": {"shown": ["second"], "made": {}}}
    cell = {"outputs": [{"metadata": {"text/markdown": {"dtcourse": stamp}}}]}
    notebook = tmp_path / "level.ipynb"
    notebook.write_text(json.dumps({"cells": [cell]}))
    [made] = answer_log.AnswerLog(path, "level", notebook).note_answer("a", {"x": "b"}, "second")
    assert made.student == "second"


@pytest.mark.parametrize("text", ["", "[]", '{"a": [1]}', '{"a": {"shown": [], "made": {"x": 1}}}'])
def test_a_damaged_log_is_started_again(tmp_path, text):
    path = tmp_path / ".level-answers.json"
    path.write_text(text)
    [made] = answer_log.AnswerLog(path).note_answer("a", {"x": "0.5"}, "s1")
    assert made.student == "s1"
