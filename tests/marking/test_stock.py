"""We agree with stock nbgrader, on our levels and on its own example course."""

import json
import shutil
from pathlib import Path

import nbgrader
import pytest
from marking.plain import (
    answer,
    automatic_scores,
    graded_test,
    hand_in_answers,
    tracked,
    write_source,
)
from notebook_edits import LEVEL, LEVELS, add_after, edit, hand_in, rewrite, stock, strip_labels

from autograde.course import Course
from autograde.simulation import Simulator, habit_of


@pytest.mark.slow
@pytest.mark.parametrize("level", LEVELS)
def test_stock_autograde_gives_the_same_marks(make_course, graded, level):
    places = [0, 1, *range(3, 8)]
    course = make_course(level, students=[f"s{place}" for place in range(8)])
    simulator = Simulator(course, level)
    for place in places:
        simulator.hand_in(f"s{place}", simulator.notebook(f"s{place}", habit_of(place), "s0"))
    exported = graded(course, level)
    ours = automatic_scores(course, level)
    assert len(ours) == len(places) * len(simulator.level.graded)
    assert sum(score or 0 for score, _ in ours.values()) == pytest.approx(
        sum(e["score"] or 0 for e in exported.values())
    )
    stock(course, "autograde", level, "--force")
    assert automatic_scores(course, level) == ours


@pytest.mark.slow
def test_stock_generate_validate_and_feedback_work_on_a_level(course, graded):
    simulator = Simulator(course, LEVEL)
    released = course.folder("release", LEVEL, f"{LEVEL}.ipynb")
    assert "NOTEBOOK FAILED" in stock(course, "validate", released).upper().replace(
        "VALIDATION", "NOTEBOOK"
    )
    released.with_name("solved.ipynb").write_text(json.dumps(simulator.notebook("s1")))
    assert "Success" in stock(course, "validate", released.with_name("solved.ipynb"))
    simulator.hand_in("s1", simulator.notebook("s1", "partly-wrong"))
    graded(course)
    stock(course, "generate_feedback", LEVEL)
    page = course.folder("feedback", "s1", LEVEL, f"{LEVEL}.html").read_text()
    assert "code-gini-test" in page
    assert "HIDDEN" not in page
    stock(course, "generate_assignment", LEVEL, "--force")
    sources = [cell["source"] for cell in json.loads(released.read_text())["cells"]]
    assert sources == [cell["source"] for cell in simulator.released["cells"]]


@pytest.fixture(scope="module")
def example(tmp_path_factory, dtcourse):
    guide, root = (
        Path(nbgrader.__file__).parent / "docs/source/user_guide",
        tmp_path_factory.mktemp("plain"),
    )
    shutil.copytree(guide / "source/ps1", root / "source/ps1")
    shutil.copytree(guide / "submitted", root / "submitted")
    assert "dtcourse release ps1" in dtcourse(root, "grade", "ps1", fails=True).output
    dtcourse(root, "release", "ps1")
    return root


@pytest.fixture
def plain(example, tmp_path):
    return Course(shutil.copytree(example, tmp_path / "plain"))


@pytest.mark.slow
def test_each_cell_of_the_example_course_scores_as_under_stock(plain, graded, dtcourse):
    exported = graded(plain, "ps1")
    ours = automatic_scores(plain, "ps1")
    assert exported["hacker"]["exercises"]["correct_squares"]["score"] == 1
    assert plain.folder("autograded", "hacker", "ps1", "jupyter.png").exists()
    dtcourse(plain, "feedback", "ps1")
    assert (
        "correct_squares" in plain.folder("feedback", "hacker", "ps1", "problem1.html").read_text()
    )
    stock(plain, "autograde", "ps1", "--force")
    assert automatic_scores(plain, "ps1") == ours


def test_a_plain_assignment_gets_the_same_repairs(plain, graded):
    first, second = (
        plain.folder("submitted", "hacker", "ps1", f"problem{n}.ipynb").read_bytes() for n in (1, 2)
    )
    looping = add_after(json.loads(first), "squares", "while True: pass")
    hand_in(plain, "renamed", {"b.ipynb": first, "a.ipynb": second}, "ps1")
    hand_in(
        plain,
        "bare",
        {
            "problem1.ipynb": json.dumps(strip_labels(json.loads(first))).encode(),
            "problem2.ipynb": second,
        },
        "ps1",
    )
    hand_in(
        plain,
        "looping",
        {"problem1.ipynb": json.dumps(looping).encode(), "problem2.ipynb": second},
        "ps1",
    )
    hand_in(plain, "clash", {"problem1.ipynb": first, "problem2.ipynb": second}, "ps1")
    plain.folder("submitted", "clash", "ps1", "jupyter.png").mkdir()
    plain.folder("submitted", "clash", "ps1", "jupyter.png", "x").touch()
    hand_in(plain, "half", {"problem1.ipynb": first}, "ps1")
    hand_in(plain, "cut", {"problem1.ipynb": first, "problem2.ipynb": second[:200]}, "ps1")
    found = graded(plain, "ps1", "--timeout", 1)
    for student in ("renamed", "bare", "looping"):
        assert found[student]["exercises"] == found["hacker"]["exercises"], student
    assert (found["half"]["score"], found["half"]["flags"]) == (
        found["hacker"]["score"],
        ["notebook-missing"],
    )
    assert found["cut"]["status"] == found["clash"]["status"] == "unreadable"


def test_data_files_plots_partial_credit_and_warnings(tmp_path, dtcourse, graded):
    course = Course(tmp_path)
    tests = {
        "data": "assert total() > 5\n### BEGIN HIDDEN TESTS\nassert total() != 7, 'hush' \n### END HIDDEN TESTS",
        "half": "0.5",
        "plot": "import matplotlib.pyplot as plt\nplt.plot([total()]);",
        "too-much": "7",
        "numpy": "import numpy\nnumpy.float64(0.5)",
        "complains": "import sys\nprint('no', file=sys.stderr)",
    }
    cells = [
        tracked(
            "def total():\n    ### BEGIN SOLUTION\n    return 6\n    ### END SOLUTION",
            "answer",
            solution=True,
        )
    ]
    cells.append(tracked("", "figure", grade=True, solution=True, points=1))
    cells += [
        tracked(code, name, grade=True, locked=True, points=1) for name, code in tests.items()
    ]
    write_source(course, lab=cells)
    course.folder("source", "lab", "data.txt").write_text("1 2 3")
    dtcourse(course, "release", "lab")
    answer = """
        import sys, warnings
        from mine import add
        def total():
            warnings.warn("careful"); print("debug", file=sys.stderr)
            return add(map(int, open("data.txt").read().split()))
    """
    notebook = rewrite(
        json.loads(course.folder("release", "lab", "lab.ipynb").read_text()), "answer", answer
    )
    rewrite(notebook, "figure", tests["plot"])
    hand_in(
        course,
        "s1",
        {"lab.ipynb": json.dumps(notebook).encode(), "data.txt": b"9", "mine.py": b"add = sum"},
        "lab",
    )
    edit(course.folder("submitted", "s1", "lab", "lab.ipynb"), '"0.5"', '"1"')
    scores = {
        name: mark["score"] for name, mark in graded(course, "lab")["s1"]["exercises"].items()
    }
    assert scores == {
        "data": 1,
        "half": 0.5,
        "plot": 1,
        "too-much": None,
        "numpy": 0.5,
        "figure": None,
        "complains": 0,
    }
    assert "image/png" in course.folder("autograded", "s1", "lab", "lab.ipynb").read_text()
    edit(course.folder("source", "lab", "data.txt"), "3", "4")
    entry = graded(course, "lab")["s1"]
    assert (entry["exercises"]["data"]["score"], entry["flags"]) == (0, [])
    dtcourse(course, "feedback", "lab", "--solutions")
    page = course.folder("feedback", "s1", "lab", "lab.html").read_text()
    assert "hush" not in page and "AssertionError" in page and "data:image/png" in page


def test_shared_data_is_denied_and_flagged_until_it_is_listed(plain, graded, tmp_path):
    (tmp_path / "shared.txt").write_text("1")
    path = plain.folder("submitted", "hacker", "ps1", "problem1.ipynb")
    reads = f"open({str(tmp_path / 'shared.txt')!r})\n6 * 7 * ('def squares' in In[-2])"
    path.write_text(json.dumps(add_after(json.loads(path.read_text()), "squares", reads)))
    assert graded(plain, "ps1")["hacker"]["flags"] == ["denied"]
    (plain.root / "course.toml").write_text('[limits]\nreadable = ["../shared.txt"]')
    assert graded(plain, "ps1")["hacker"]["flags"] == []
    assert (
        '"text/plain": "42"' in plain.folder("autograded", "hacker", "ps1", path.name).read_text()
    )


def test_an_assignment_in_another_language_is_refused(plain, dtcourse):
    edit(
        plain.folder("release", "ps1", "problem1.ipynb"), '"language": "python"', '"language": "R"'
    )
    assert "not in Python" in dtcourse(plain, "grade", "ps1", fails=True).output


@pytest.fixture(scope="module")
def two_parts(tmp_path_factory, dtcourse, graded):
    """The marks for an assignment of two notebooks."""
    course = Course(tmp_path_factory.mktemp("parts"))
    hidden = "### BEGIN HIDDEN TESTS\nassert 'hush'\n### END HIDDEN TESTS"
    checker = "import sys\ndef check(got):\n    if got != 1: print('no', file=sys.stderr)\n"
    solution = "### BEGIN SOLUTION\nx = 'solved' and 1\n### END SOLUTION"
    reads = "text = open('b.ipynb').read()\nassert 'x = 2' in text\n"
    first = [graded_test("peek", reads + "assert 'hu' + 'sh' not in text and 'solved' not in text")]
    second = [
        answer("x", checker + solution),
        graded_test("checked", "check(x)"),
        graded_test("hidden", hidden),
    ]
    write_source(course, a=[answer("nothing"), *first], b=second)
    dtcourse(course, "release", "lab")
    hand_in_answers(course, "s1", {"nothing": "pass", "x": checker + "x = 2"})
    return {name: mark["score"] for name, mark in graded(course, "lab")["s1"]["exercises"].items()}


def test_a_later_notebook_is_in_the_folder_without_its_solutions_or_hidden_tests(two_parts):
    assert two_parts["peek"] == 1


def test_a_checker_that_came_in_the_answer_cell_still_fails_a_test(two_parts):
    assert (two_parts["checked"], two_parts["hidden"]) == (0, 1)
