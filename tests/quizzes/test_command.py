"""What a quiz must not give away, the second time, and the manual."""

import re
import shlex
from pathlib import Path

import pytest
from quizzes import attempts, canvas_reader, moodle_reader
from quizzes.lms import words

from autograde.exercises.level import load
from autograde.records import bank, reserved

LEVEL = "2-application"
MANUAL = Path(__file__).parents[2] / "docs" / "quizzes.md"


def asked_again(pools, entries):
    """The exercises of which the quiz shows a question that these entries have."""
    found = set()
    for name in pools.keys() & entries.keys():
        variants = entries[name]["variants"]
        prompts = {attempts.shown(one["prompt"].split("\n\n- **(a)**")[0]) for one in variants}
        if any(p in words(one.shown) for one in pools[name].questions for p in prompts):
            found.add(name)
    return found


def test_it_asks_no_homework_question_unless_told_to(course, quiz):
    said, _, pools = quiz(course, "2", "moodle")
    entries = bank.entries(course, LEVEL)
    assert len(pools) == 6
    assert asked_again(pools, entries) == set()
    assert "Left out: code-entropy needs Python." in said
    _, _, pools = quiz(course, "2", "moodle", "--reuse-homework")
    assert asked_again(pools, entries) == {"choice-range", "choice-gini"}


def test_the_same_command_gives_the_same_file_and_a_pool_may_grow(unreleased, quiz, lms):
    _, first, pools = quiz(unreleased, "3", lms, "--variants", 3)
    _, _, larger = quiz(unreleased, "3", lms, "--variants", 5)
    texts = [[one.shown for one in each["number-split"].questions] for each in (pools, larger)]
    assert (texts[1][:3], len(set(texts[1]))) == (texts[0], 5)
    assert quiz(unreleased, "3", lms, "--variants", 3)[1] == first


@pytest.mark.slow
def test_a_later_release_avoids_its_numbers_and_leaves_its_file_alone(unreleased, dtcourse, quiz):
    _, first, pools = quiz(unreleased, "4", "canvas", "--variants", 60)
    assert "shares some" not in dtcourse(unreleased, "release", "4").output
    entries = bank.entries(unreleased, "4-synthesis")
    assert asked_again(pools, entries) == {"written-chord"}  # it has one wording
    assert quiz(unreleased, "4", "canvas", "--variants", 60)[1] == first


def test_an_exams_quiz_has_its_order_and_points_and_none_of_its_numbers(
    course, dtcourse, quiz, lms
):
    exercises = ["3/number-slip", "2/choice-range", "2/number-entropy", "2/code-gini"]
    dtcourse(course, "exam", "mid", *exercises, "--versions", 3)
    plan = course.root / "exams/mid/exam.toml"
    plan.write_text(re.sub(r'(number-entropy"?) = \S+', r"\1 = 7.5", plan.read_text()))
    _, data, pools = quiz(course, "mid", lms, "--reuse-homework", "--variants", 9)
    assert [(name, pool.points, len(pool.questions)) for name, pool in pools.items()] == [
        ("number-slip", 2, 9),
        ("choice-range", 1, 6),
        ("number-entropy", 7.5, 9),
        ("code-gini", 3, 1),
    ]
    papers = bank.entries(course, "mid")
    assert papers.keys() == pools.keys()
    assert asked_again(pools, papers) == {"code-gini"}  # it has one wording
    [function] = pools["code-gini"].questions
    assert "return 1" not in words(function.shown + function.afterwards)
    assert ("return 1" in words(function.for_markers)) == (lms == "moodle")
    assert lms == "moodle" or canvas_reader.settings_of(data)["hide_results"] == "always"
    exercise = load(course, "3-analysis").exercises["number-slip"]
    variants = attempts.variants_of(course, "mid", "3-analysis", exercise)
    for question, variant in zip(pools["number-slip"].questions, variants, strict=True):
        attempts.check_number(question, exercise, variant, lms)
    assert asked_again(quiz(course, "2", lms, "--reuse-homework")[2], papers) == set()


@pytest.mark.parametrize(
    ("name", "out", "advice"),
    [
        ("2", "quiz.zip", "should end in .xml"),
        ("2", f"release/{LEVEL}/quiz.xml", "students get that folder"),
        ("9", "quiz.xml", "There is no level '9'"),
        ("plain", "quiz.xml", "plain nbgrader assignment"),
    ],
)
def test_a_bad_request_writes_and_reserves_nothing(course, dtcourse, name, out, advice):
    course.folder("source", "plain").mkdir()
    course.folder("source", "plain", "one.ipynb").write_text("{}")
    path = course.root / out
    said = dtcourse(course, "quiz", name, "--format", "moodle", "--out", path, fails=True).output
    assert advice in said
    assert not path.exists() and not reserved.names(course)


@pytest.mark.slow
def test_every_command_in_the_manual_works(unreleased, dtcourse, monkeypatch):
    monkeypatch.chdir(unreleased.root)
    for command in re.findall(r"^\$ dtcourse (.*)", MANUAL.read_text("utf-8"), re.MULTILINE):
        dtcourse(unreleased, *shlex.split(command))
    sizes = [len(pool.questions) for pool in moodle_reader.read(Path("first.xml").read_bytes())]
    assert sizes[:3] == [9, 9, 40]
    assert [pool.points for pool in canvas_reader.read(Path("resit.zip").read_bytes())] == [3, 5]
