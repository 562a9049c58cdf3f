"""What a student sees in the notebook."""

import pytest
from notebook_edits import LEVEL

from autograde.exercises.level import load
from autograde.publish.notebook import variant_for
from autograde.records import bank
from dtlesson import figures, lesson
from dtlesson.lesson import Lesson


class Student:
    def __init__(self, course, level, monkeypatch):
        self.level, self.bank, self.shown = load(course, level), bank.load(course, level), []
        self.namespace = {"STUDENT_ID": "s01"}
        self.lesson = Lesson(course.folder("release", level, f"{level}.json"), self.namespace)
        monkeypatch.setattr(lesson, "display", lambda item: self.shown.append(item.data))
        monkeypatch.setattr(figures, "tree", lambda tree: self.shown.append(f"drawn: {tree}"))

    def sees(self, method, *arguments, **options):
        self.shown.clear()
        getattr(self.lesson, method)(*arguments, **options)
        return "\n".join(self.shown)

    def answers(self, name, mistake=None):
        exec(
            self.level.graded[name].solved(variant_for(self.bank, name, "s01"), mistake),
            self.namespace,
        )


@pytest.fixture
def student(released, monkeypatch):
    return Student(released(LEVEL), LEVEL, monkeypatch)


def test_practice_names_the_mistake_shows_the_working_and_offers_fresh_numbers(student):
    assert "✅" in student.sees("practice", "number-entropy", answer="0,811")
    assert "Natural log" in student.sees("practice", "number-entropy", answer=0.562)
    assert "Rounded early" in student.sees("practice", "number-entropy", answer="0.82")
    assert "quotes" in student.sees("practice", "number-entropy", answer=(0, 811))
    assert "0.811" not in student.sees("practice", "number-entropy", answer="")
    assert "0.811" in student.sees("practice", "number-entropy", answer="", working=True)
    fresh = student.bank["exercises"]["number-entropy"]["practice"][7]["prompt"]
    assert fresh in student.sees("practice", "number-entropy", answer="", variant=7)


def test_a_graded_cell_is_no_oracle(student):
    assert (
        student.sees("ask", "number-entropy")
        == variant_for(student.bank, "number-entropy", "s01")["prompt"]
    )
    replies = []
    for mistake in (None, "natural-log"):
        student.answers("number-entropy", mistake)
        replies.append(
            "".join(c for c in student.sees("check", "number-entropy") if not c.isdigit())
        )
    assert replies[0] == replies[1]
    student.namespace["number_entropy"] = "about one"
    assert "not a number" in student.sees("check", "number-entropy")


def test_without_an_id_there_are_no_graded_numbers(student):
    student.namespace["STUDENT_ID"] = " "
    assert (
        student.sees("ask", "number-entropy")
        == student.sees("check", "number-entropy")
        == lesson.NO_ID
    )
    assert (
        student.lesson.numbers("number-entropy")
        == student.bank["exercises"]["number-entropy"]["practice"][0]["numbers"]
    )
    assert "Your student ID" in student.sees("summary")


def test_a_function_is_tried_on_the_visible_examples(student):
    assert "not written yet" in student.sees("check", "code-entropy")
    student.namespace["entropy"] = lambda labels: 1 / 0
    assert "ZeroDivisionError" in student.sees("check", "code-entropy")
    student.answers("code-entropy")
    assert "❌" not in student.sees("check", "code-entropy")


def test_the_summary_lists_just_what_is_left(student):
    *done, last = student.level.graded
    for name in done:
        student.answers(name)
    assert student.sees("summary").count("\n- ") == 1
    assert student.bank["exercises"][last]["title"] in student.sees("summary")
    student.answers(last)
    assert "Every answer can be read" in student.sees("summary")


def test_a_tree_is_drawn_back(released, monkeypatch):
    student = Student(released("5-mastery"), "5-mastery", monkeypatch)
    name = next(name for name in student.level.graded if name.startswith("tree-"))
    student.answers(name)
    assert f"drawn: {variant_for(student.bank, name, 's01')['tree']}" in student.sees("check", name)
    student.namespace[name.replace("-", "_")] = "Size = Small"
    assert "leads nowhere" in student.sees("check", name)
    assert "leads nowhere" in student.sees("practice", name, answer="Size = Small")


def test_validation_fails_a_blank_answer_and_grading_is_silent(released, monkeypatch):
    monkeypatch.setenv("NBGRADER_VALIDATING", "1")
    with pytest.raises(AssertionError, match="No answer yet"):
        Student(released(LEVEL), LEVEL, monkeypatch).lesson.check("number-entropy")
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    student = Student(released(LEVEL), LEVEL, monkeypatch)
    assert [student.sees(method, "number-entropy") for method in ("ask", "check", "practice")] == [
        ""
    ] * 3


def test_a_notebook_without_its_data_file_says_so(tmp_path):
    with pytest.raises(FileNotFoundError, match="beside this notebook"):
        Lesson(tmp_path / "x.json", {}).ask("number-entropy")
