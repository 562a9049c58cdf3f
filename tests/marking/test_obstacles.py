"""A package that the grader lacks, or a refusal by the sandbox, holds the marks it may have cost."""

import socket

import pytest
from marking.class_runs import held, results_of
from marking.plain_lab import LAB, as_files, lab_cells, release_lab, solved_lab
from notebook_edits import LEVEL, add_after, rewrite, source_of

from autograde.model.names import Cause, Flag
from autograde.simulation import Simulator

ABSENT = "symbolix"  # no such package is installed
MISSING = Cause.MISSING_PACKAGE
WRONG = "def entropy(labels):\n    return 0.5"
USES = "def entropy(labels):\n    return sx.entropy(labels)"
CALLS = "def entropy(labels):\n    {}\n    return 0.5"
ENTROPY = {"code-entropy": MISSING}


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


def test_in_a_level_exactly_the_marks_at_stake_are_held(course, dtcourse, tmp_path, port):
    outside = tmp_path / "outside.txt"
    outside.write_text("1")
    simulator = Simulator(course, LEVEL)
    right = source_of(simulator.notebook("any"), "code-entropy")
    denied = {"code-entropy": Cause.DENIED}
    lacking = f"import {ABSENT} as sx"
    cases = {  # a cell under the set-up, the answer, and what is held
        "own-cell": ("", f"{lacking}\n{USES}", ENTROPY),
        "earlier-cell": (lacking, USES, ENTROPY),
        "inside": ("", CALLS.format(lacking), ENTROPY),
        "behind-pip": (f"!echo pip install {ABSENT}\n{lacking}", USES, ENTROPY),
        "star": (f"from {ABSENT} import *", CALLS.format("lg(2)"), ENTROPY),
        "helper": (f"{lacking}\ndef lg(x):\n    return sx.lg(x)", CALLS.format("lg(2)"), ENTROPY),
        "lost-below": (f"{lacking}\nBASE = int('2')", CALLS.format("BASE"), ENTROPY),
        "own-module": ("import my_helpers as sx", USES, ENTROPY),
        "right-anyway": ("", f"{lacking}\n{right}", {}),
        "colab": ("", f"from google.colab import drive\n{WRONG}", {}),
        "unused": (f"{lacking}\nimport numpy as np", CALLS.format("np.log2(2)"), {}),
        "blank": (lacking, simulator.level.graded["code-entropy"].stub(), {}),
        "not-a-package": ("", CALLS.format("import math.log2"), {}),
        "the-key": ("", CALLS.format("import autograde.exercises"), {}),
        "outside": ("", CALLS.format(f"open({str(outside)!r})"), denied),
        "read-above": (f"n = open({str(outside)!r}).read()", CALLS.format("n"), denied),
        "socket": (
            "import socket",
            CALLS.format(f"socket.create_connection(('127.0.0.1', {port}))"),
            denied,
        ),
        "shared-memory": ("import multiprocessing as m", CALLS.format("m.Lock()"), denied),
        "refused-in-scratch": (f"open({str(outside)!r})", WRONG, {}),
        "private": ("", CALLS.format(f"open({str(course.root / 'secret.txt')!r})"), {}),
        "raised": ("", CALLS.format("raise PermissionError(13, 'Permission denied')"), {}),
    }
    work = {
        name: add_after(rewrite(simulator.notebook(name), "code-entropy", answer), "set-up", above)
        for name, (above, answer, _) in cases.items()
    }
    expected = {name: case[2] for name, case in cases.items()}
    for name, value in {"sum": "3 / 4", "typed": '"9"'}.items():
        answer = f"{lacking}\nnumber_gini = {value}"
        work[name] = rewrite(simulator.notebook(name), "number-gini", answer)
    expected |= {"sum": {"number-gini": MISSING}, "typed": {}}

    results = results_of(course, dtcourse, LEVEL, work)

    assert {name: held(result) for name, result in results.items()} == expected
    assert results["right-anyway"].score == 20
    assert (results["own-cell"].missing, results["colab"].missing) == ([ABSENT], [])
    assert f"package {ABSENT}" in results["own-cell"].marks["code-entropy"].awaits.detail
    assert "my_helpers.py was not handed in" in results["own-module"].flags[Flag.MISSING_PACKAGE]
    assert outside.name in results["outside"].marks["code-entropy"].awaits.detail
    dtcourse(course, "feedback", LEVEL)
    page = course.folder("feedback", "earlier-cell", LEVEL, f"{LEVEL}.html").read_text()
    assert f"package {ABSENT}" in page


def test_in_a_plain_assignment_all_that_was_lost_is_followed(tmp_path, dtcourse):
    catches = "try:\n    score = float(mean == 5.5)\nexcept NameError:\n    score = 0.0\nscore"
    course = release_lab(tmp_path, dtcourse, lab=lab_cells(mean_test=catches))
    lacking = f"import {ABSENT}"
    with_helper = as_files(solved_lab(course, double="from mine import double"))
    work = {
        "above-right": solved_lab(course, double=f"{lacking}\ndef double(x):\n    return 2 * x"),
        "below-wrong": solved_lab(course, double=f"def double(x):\n    return x\n{lacking}"),
        "chain": solved_lab(course, total=f"{lacking}\ntotal = 55", mean="mean = total / 10"),
        "lost-import": add_after(
            solved_lab(course, total="total = reduce(int.__add__, range(11))", mean="mean = 1"),
            "set-up",
            f"{lacking}\nfrom functools import reduce",
        ),
        "imported-before": add_after(
            solved_lab(course, total="total = math.floor(1)"), "set-up", f"{lacking}\nimport math"
        ),
        "not-filled": add_after(
            add_after(
                solved_lab(course, total="total = sum(data)"),
                "double-check",
                f"{lacking}\ndata.extend(range(11))",
            ),
            "set-up",
            "data = []",
        ),
        "colab": add_after(
            solved_lab(course, total="total = 1"), "set-up", "from google.colab import drive"
        ),
        "helper-left-out": with_helper,
        "helper-handed-in": with_helper | {"mine.py": b"def double(x):\n    return x"},
    }
    results = results_of(course, dtcourse, LAB, work)
    assert {name: set(held(result)) for name, result in results.items()} == {
        "above-right": {"double-check"},
        "below-wrong": set(),
        "chain": {"total-check", "mean-check"},
        "lost-import": {"total-check"},
        "imported-before": set(),
        "not-filled": {"total-check"},
        "colab": set(),
        "helper-left-out": {"double-check"},
        "helper-handed-in": set(),
    }
    assert "mine.py was not handed in" in results["helper-left-out"].flags[Flag.MISSING_PACKAGE]


def test_what_the_instructors_cells_lack_is_not_the_students_fault(tmp_path, dtcourse):
    cells = lab_cells(f"import {ABSENT}\nN = 10", "import checkerix\nassert mean == 5.5")
    course = release_lab(tmp_path, dtcourse, lab=cells)
    work = {
        "right": solved_lab(course, total="total = sum(range(N + 1))"),
        "blank": solved_lab(course, but=["total", "mean"], double="double = abs"),
    }
    results = results_of(course, dtcourse, LAB, work)
    assert held(results["right"]) == {"total-check": MISSING, "mean-check": MISSING}
    assert results["right"].missing == ["checkerix", ABSENT]
    assert (held(results["blank"]), results["blank"].score) == ({}, 0)
