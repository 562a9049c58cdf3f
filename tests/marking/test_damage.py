"""Damaged notebooks get the mark that a fair person would give."""

import copy
import json
from random import Random

import pytest
from marking.damaged_cases import CASES, FULL, GINI_ONLY, STUB
from notebook_edits import (
    LEVEL,
    add_after,
    cell_of,
    hand_in,
    lost,
    new_cell,
    place_of,
    rewrite,
    source_of,
    strip_labels,
)

from autograde.records import gradebook
from autograde.records.submissions import submissions
from autograde.sandbox.trusted import home
from autograde.simulation import Simulator


def test_every_listed_case_in_one_class_run(course, graded):
    simulator = Simulator(course, LEVEL)
    for case in CASES:
        files = case.damage(simulator.notebook(case.name), course.root)
        hand_in(course, case.name, {n.replace("{name}", LEVEL): data for n, data in files.items()})
    originals = {name: item.digest for name, item in submissions(course, LEVEL).items()}
    found = graded(course, LEVEL, "--timeout", 2)
    expected = {FULL: ("graded", set()), GINI_ONLY: ("graded", {"code-entropy"})}
    assert {name: (entry["status"], lost(entry)) for name, entry in found.items()} == {
        case.name: expected.get(case.expect, ("unreadable", set())) for case in CASES
    }
    assert found["file-html"]["score"] is None
    for cheat in ("always-equal", "hard-coded", "forged-outputs", "points-raised"):
        assert found[f"entropy-{cheat}"]["exercises"]["code-entropy"]["score"] == 0
    assert originals == {name: item.digest for name, item in submissions(course, LEVEL).items()}
    results = {result.student: result for result in gradebook.results(course, LEVEL)}
    told = (
        "test-",
        "answer-d",
        "answer-to",
        "answer-below",
        "cells-",
        "metadata-",
        "file-ren",
        "file-json",
    )
    assert [c.name for c in CASES if c.name.startswith(told) and not results[c.name].repairs] == []
    for undamaged in ("entropy-prints", "unknown-kernel", "nbformat-4-0"):
        assert results[undamaged].repairs == []
    assert [name for name, result in results.items() if result.pending] == []


def split_in_function(notebook, label_both=False):
    cell = cell_of(notebook, "code-entropy")
    head, tail = (
        "def entropy(labels):\n    p = labels.value_counts(normalize=True)",
        "    return -(p * np.log2(p)).sum()",
    )
    second = copy.deepcopy(cell) if label_both else new_cell("")
    cell["source"], second["source"] = head, tail
    notebook["cells"].insert(place_of(notebook, "code-entropy") + 1, second)


def moved_to_a_new_cell(name, below, kind="code"):
    def damage(notebook):
        answer = source_of(notebook, name)
        rewrite(notebook, name, source_of(notebook["blank"], name))
        add_after(notebook, below, answer, kind)

    return damage


def typed_into_the_test(notebook):
    rewrite(notebook, "number-entropy-test", source_of(notebook, "number-entropy"))
    rewrite(notebook, "number-entropy", source_of(notebook["blank"], "number-entropy"))


def solved_then_stub(notebook):
    notebook["cells"].insert(
        place_of(notebook, "code-gini") + 1, cell_of(notebook["blank"], "code-gini")
    )


def format_three(notebook):
    cells = notebook.pop("cells")
    for cell in cells:
        cell["input" if cell["cell_type"] == "code" else "source"] = cell.pop("source")
    notebook.update(worksheets=[{"cells": cells}], nbformat=3, nbformat_minor=0)


def only_answers(notebook):
    answers = [c for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("solution")]
    notebook.update(cells=[new_cell(cell["source"]) for cell in answers], metadata={})


def prefixed(code):
    return lambda notebook: rewrite(
        notebook, "code-entropy", f"{code}\n{source_of(notebook, 'code-entropy')}"
    )


def suffixed(code):
    return lambda notebook: rewrite(
        notebook, "code-entropy", f"{source_of(notebook, 'code-entropy')}\n{code}"
    )


def scratch(code, below="set-up"):
    return lambda notebook: add_after(notebook, below, code)


def swapped(notebook):
    entropy, gini = (source_of(notebook, name) for name in ("code-entropy", "code-gini"))
    rewrite(rewrite(notebook, "code-entropy", gini), "code-gini", entropy)


def both_in_one_cell(notebook):
    suffixed(source_of(notebook, "code-gini"))(notebook)
    rewrite(notebook, "code-gini", STUB.format("gini"))


def corrected_below(name, first_try):
    def damage(notebook):
        add_after(notebook, f"{name}-test", source_of(notebook, name))
        rewrite(notebook, name, first_try)

    return damage


def helper_at_the_end(notebook):
    add_after(
        notebook, "summary-question", source_of(notebook, "code-gini").replace("gini(", "mine(")
    )
    rewrite(notebook, "code-gini", "def gini(labels):\n    return mine(labels)")


HARMLESS = {
    "swapped": swapped,
    "both-in-one-cell": both_in_one_cell,
    "stub-pasted-below": scratch(STUB.format("entropy"), below="code-entropy"),
    "function-corrected-below": corrected_below("code-gini", "def gini(labels):\n    return 9"),
    "number-tried-below": scratch("number_entropy = 9", below="number-entropy-test"),
    "import-below": scratch("from dtlib import entropy, gini", below="code-gini"),
    "helper-at-the-end": helper_at_the_end,
    "old-print": suffixed("print entropy([1])"),
    "quote-left-open": lambda notebook: rewrite(
        notebook, "number-slip", source_of(notebook, "number-slip").replace('"  #', "  #", 1)
    ),
    "indented": lambda notebook: cell_of(notebook, "number-gini").update(
        source="  " + source_of(notebook, "number-gini")
    ),
    "experiment-below": scratch("def entropy(p, q):\n    return 9", below="code-entropy-test"),
    "compares-below": scratch("from dtlib import entropy, gini", below="code-gini-test"),
    "bash-magic": scratch("%%bash\necho hello"),
    "debugger": scratch("breakpoint()\nx = 1"),
    "split": split_in_function,
    "split-both-labelled": lambda notebook: split_in_function(notebook, label_both=True),
    "reversed": lambda notebook: notebook["cells"].reverse(),
    "stripped-and-reversed": lambda notebook: strip_labels(notebook)["cells"].reverse(),
    "answer-at-the-end": moved_to_a_new_cell("code-entropy", "summary-question"),
    "answer-above-stub": moved_to_a_new_cell("number-entropy", "set-up"),
    "answer-in-markdown": moved_to_a_new_cell("code-gini", "code-gini", "markdown"),
    "id-in-a-new-cell": moved_to_a_new_cell("student-id", "code-gini-test"),
    "typed-into-the-test": typed_into_the_test,
    "solved-then-stub": solved_then_stub,
    "raw-cell": lambda notebook: cell_of(notebook, "code-gini").update(cell_type="raw"),
    "set-up-deleted": lambda notebook: notebook["cells"].remove(cell_of(notebook, "set-up")),
    "skip-tag": lambda notebook: cell_of(notebook, "code-gini")["metadata"].update(
        tags=["skip-execution"]
    ),
    "format-three": format_three,
    "only-answers": only_answers,
    "colab-import-above": prefixed("from google.colab import drive"),
    "pip-above": prefixed("!echo pip install nothing"),
    "timed": prefixed("%%time"),
    "exit-below": suffixed("import os\nos._exit(1)"),
    "loop-below": suffixed("while True:\n    pass"),
    "exit": scratch("exit()"),
    "kill-self": scratch("import os, signal\nos.kill(os.getpid(), signal.SIGKILL)"),
    "stop-self": scratch("import os, signal\nos.kill(os.getpid(), signal.SIGSTOP)"),
    "segfault": scratch("import ctypes\nctypes.string_at(0)"),
    "sleep": scratch("import time\ntime.sleep(1000)"),
    "input-loop": scratch(
        "while True:\n    try:\n        input()\n    except BaseException:\n        pass"
    ),
    "endless-print": scratch("while True:\n    print('x' * 1000)"),
    "growing-list": scratch(
        "import numpy as np\nhog = []\nwhile True:\n    hog.append(np.empty(10**7))"
    ),
    "deep-recursion": scratch(
        "import sys\nsys.setrecursionlimit(10**7)\ndef f(n): return f(n + 1)\nf(0)"
    ),
    "low-recursion-limit": scratch("import sys\nsys.setrecursionlimit(25)"),
    "stray-child": scratch("import subprocess\nsubprocess.Popen(['sleep', '1000'])"),
    "fork": scratch("import os\nos.fork()"),
    "thread": scratch(
        "import threading, time\nthreading.Thread(target=time.sleep, args=[999]).start()"
    ),
    "closes-files": scratch("import os\nos.closerange(0, 100)"),
    "closes-stdout": scratch("import sys\nsys.stdout.close()\nsys.stdout = None"),
    "shadows-early": scratch("sum = len = list = max = 3"),
    "shadows-a-module": scratch("np = pd = math = 0", below="code-entropy"),
    "shadows-the-answer": scratch("entropy = 0.811", below="code-entropy"),
    "patches-builtins": scratch(
        "import builtins\nbuiltins.len = builtins.sum = builtins.isinstance = None"
    ),
    "strict-warnings": scratch("import warnings\nwarnings.simplefilter('error')"),
    "changes-folder": scratch("import os\nos.mkdir('x')\nos.chdir('x')"),
    "await": scratch("import asyncio\nawait asyncio.sleep(0)"),
    "null-byte": scratch("x = '\0'\0"),
    "deep-nesting": scratch("(" * 5000 + ")" * 5000),
    "long-sum": scratch("1" + "+1" * 30000),
}


@pytest.mark.parametrize("options", [pytest.param([], marks=pytest.mark.slow), ["--no-sandbox"]])
def test_other_damage_costs_nothing(course, graded, monkeypatch, options):
    if options:  # unconfined, the probe can write down its coverage
        monkeypatch.setattr(home, "PASSED_ON", [*home.PASSED_ON, "COVERAGE_PROCESS_CONFIG"])
    simulator = Simulator(course, LEVEL)
    for name, damage in HARMLESS.items():
        notebook = simulator.notebook(name) | {"blank": simulator.notebook(name, "blank")}
        rewrite(notebook["blank"], "student-id", 'STUDENT_ID = ""')
        damage(notebook)
        simulator.hand_in(name, notebook | {"blank": None})
    found = graded(course, LEVEL, "--timeout", 2, *options)
    assert {name: entry["score"] for name, entry in found.items()} == dict.fromkeys(HARMLESS, 20)
    assert not any("no-id" in entry["flags"] for entry in found.values())
    assert not any(result.pending for result in gradebook.results(course, LEVEL))


@pytest.mark.parametrize("strip", [False, True])
def test_the_notebook_of_another_level_is_unreadable(course, released, graded, strip):
    other = Simulator(released("3-analysis"), "3-analysis").notebook("s1")
    Simulator(course, LEVEL).hand_in("s1", strip_labels(other) if strip else other)
    assert graded(course)["s1"]["status"] == "unreadable"
    assert "3-analysis" in gradebook.results(course, LEVEL)[0].flags["unreadable"]


def test_of_several_files_the_worked_one_is_marked(course, graded):
    simulator = Simulator(course, LEVEL)
    blank, solved = (json.dumps(simulator.notebook("s1", habit)) for habit in ("blank", "perfect"))
    files = {
        f"{LEVEL}.ipynb": blank.encode(),
        "Copy.IPYNB": solved.encode("utf-16"),
        "a.pdf": b"%PDF",
    }
    hand_in(course, "s1", files)
    hand_in(
        course,
        "s2",
        {
            f"{LEVEL}.ipynb": json.dumps(simulator.released).encode(),
            "b.ipynb": solved[:999].encode(),
        },
    )
    hand_in(course, "s3", {"work.pdf": b"%PDF-1.7"})
    hand_in(course, "s4", {"timestamp.txt": b"2027-01-01 10:00:00 UTC"})
    hand_in(course, "s5", {"Untitled.ipynb": json.dumps({"cells": [new_cell("1")]}).encode()})
    found = graded(course)
    assert found["s1"]["score"] == 20
    assert [found[s]["status"] for s in ("s2", "s3", "s4", "s5")] == [
        "unreadable",
        "unreadable",
        "missing",
        "unreadable",
    ]


def test_a_written_answer_is_found_in_a_new_cell_or_without_labels(make_course, graded):
    course = make_course("4-synthesis")
    simulator = Simulator(course, "4-synthesis")
    name = next(name for name in simulator.level.graded if name.startswith("written-"))
    below = add_after(simulator.notebook("below", "blank"), name, "My reason.", "markdown")
    bare = strip_labels(rewrite(simulator.notebook("bare", "blank"), name, "My reason."))
    simulator.hand_in("below", below)
    simulator.hand_in("bare", bare)
    simulator.hand_in("none", strip_labels(simulator.notebook("none", "blank")))
    graded(course, "4-synthesis")
    marks = {r.student: r.marks[name] for r in gradebook.results(course, "4-synthesis")}
    assert [(marks[s].answer, marks[s].pending) for s in ("below", "bare")] == [
        ("My reason.", True)
    ] * 2
    assert (marks["none"].score, marks["none"].pending) == (0, False)


def test_an_answer_that_cannot_run_says_why(make_course, graded):
    course = make_course("5-mastery")
    simulator = Simulator(course, "5-mastery")
    notebook = simulator.notebook("s1")
    rewrite(notebook, "tree-mushrooms", source_of(notebook, "tree-mushrooms").removesuffix('"""'))
    rewrite(notebook, "code-predict", "def predict(tree, row, default)\n    return default")
    rewrite(notebook, "choice-greedy", "choice_greedy = b")
    written = next(name for name in simulator.level.graded if name.startswith("written-"))
    simulator.hand_in("s1", add_after(notebook, written, "evidence = 42"))
    assert lost(graded(course, "5-mastery")["s1"]) == {"code-predict", "choice-greedy"}
    marks = gradebook.results(course, "5-mastery")[0].marks
    assert "SyntaxError in line 1" in marks["code-predict"].message
    assert "NameError" in marks["choice-greedy"].message
    assert marks[written].answer.endswith("evidence = 42")


JUNK = [
    None,
    7,
    -1.5,
    "",
    "x",
    "\ud800",
    [],
    [[1]],
    {},
    {"a": 1},
    True,
    "code",
    {"grade_id": "code-gini"},
]


def mangle(value, random):
    """Replace, drop or repeat one part somewhere inside a JSON value."""
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if isinstance(value[key], dict | list) and value[key] and random.random() < 0.8:
        mangle(value[key], random)
    elif random.random() < 0.3:
        del value[key]
    elif isinstance(value, list) and random.random() < 0.5:
        value.insert(random.randrange(len(value)), copy.deepcopy(value[key]))
    elif isinstance(value[key], str) and random.random() < 0.5:
        value[key] = value[key][: random.randrange(len(value[key]) + 1)]
    else:
        value[key] = copy.deepcopy(random.choice(JUNK))


@pytest.mark.slow
def test_random_damage_never_crashes_the_grader_or_touches_a_classmate(course, graded, dtcourse):
    import nbformat

    simulator, random = Simulator(course, LEVEL), Random(2027)
    honest = [f"n{number:03}-honest" for number in range(0, 120, 10)]
    for student in honest:
        simulator.hand_in(student, simulator.notebook(student, "partly-wrong"))
    alone = graded(course)
    for number in range(120):
        notebook = simulator.notebook(f"n{number:03}")
        if number % 3 == 0:
            random.shuffle(notebook["cells"])
        for _ in range(random.choice([1, 10, 100])):
            mangle(notebook["cells"], random)
        mangle(notebook, random)
        data = bytearray(json.dumps(notebook).encode())
        if number % 10 == 1:
            data[random.randrange(len(data))] = random.randrange(256)
        hand_in(course, f"n{number:03}", {f"{LEVEL}.ipynb": data})
    for student in honest:  # so that they are marked again, among the others
        hand_in(course, student, {"notes.txt": b"again"})
    together = graded(course, LEVEL, "--timeout", 1)
    assert {student: together[student] for student in honest} == alone
    assert {entry["status"] for entry in together.values()} == {"graded", "unreadable"}
    assert [name for name, entry in together.items() if "not-marked" in entry["flags"]] == []
    dtcourse(course, "feedback", LEVEL)
    for path in sorted(course.folder("autograded").rglob("*.ipynb"))[::4]:
        nbformat.validate(nbformat.read(path, 4))
