"""A blank answer is a final 0 only if nothing that was handed in could be it."""

import copy
import json
from random import Random

import openpyxl
import pytest
from marking.class_runs import held, results_of
from marking.plain_lab import (
    LAB,
    as_files,
    as_saved_by_colab,
    lab_cells,
    release_lab,
    released_lab,
    solved_lab,
    tracked,
)
from marking.scratch_work import with_scratch
from nbformat import from_dict
from nbgrader.utils import compute_checksum
from notebook_edits import add_after, cell_of, new_cell, place_of, rewrite, source_of

from autograde.model.names import Cause, Flag
from autograde.simulation import Simulator

LEVEL = "4-synthesis"
WRITTEN = "written-chord"
NUMBER = "number-uneven"
CHOICE = "choice-chord"
FUNCTION = "code-gain-ratio"
REASON = "The curve is concave, so the chord lies below it."
BODY = "return information_gain(table, attribute, target) / split_info(table, attribute)"
PNG = "iVBORw0KGgoAAAANSUhEUg=="


def under(anchor, source, kind="code"):
    return lambda notebook: add_after(notebook, anchor, source, kind)


def appended(name, text):
    return lambda notebook: rewrite(notebook, name, f"{source_of(notebook, name)}\n{text}")


def replaced(name, text):
    return lambda notebook: rewrite(notebook, name, text)


def copied(name, below, source):
    def paste(notebook):
        cell = copy.deepcopy(cell_of(notebook, name)) | {"source": source, "id": "pasted"}
        notebook["cells"].insert(place_of(notebook, below) + 1, cell)

    return paste


def pictured(anchor):
    def paste(notebook):
        cell = new_cell("![image.png](attachment:image.png)", "markdown")
        cell["attachments"] = {"image.png": {"image/png": PNG}}
        notebook["cells"].insert(place_of(notebook, anchor) + 1, cell)

    return paste


def in_practice(name, source, colab=False):
    def write(notebook):
        call = f'lesson.practice(\n    "{name}"'
        [cell] = [cell for cell in notebook["cells"] if call in "".join(cell["source"])]
        cell["source"] = source
        notebook.update(as_saved_by_colab(notebook) if colab else {})

    return write


# The exercise that is left blank, what the student did instead, and words that must be shown.
STRAY = {
    "comments": (WRITTEN, under(WRITTEN, f"# {REASON}"), REASON),
    "string": (WRITTEN, under(WRITTEN, f'"""\n{REASON}\n"""'), REASON),
    "printed": (WRITTEN, under(WRITTEN, f'print("{REASON}")'), REASON),
    "assigned": (WRITTEN, under(WRITTEN, 'answer = "It is concave."'), "concave"),
    "prose-as-code": (WRITTEN, under(WRITTEN, REASON), REASON),
    "sum-as-code": (WRITTEN, under(WRITTEN, "gain = curve - chord so never below 0"), "never"),
    "above-the-stub": (WRITTEN, under(f"{WRITTEN}-question", REASON, "markdown"), REASON),
    "in-the-question": (WRITTEN, appended(f"{WRITTEN}-question", REASON), REASON),
    "at-the-end": (WRITTEN, under("summary-question", f"Answer: {REASON}", "markdown"), REASON),
    "markdown": (NUMBER, under(NUMBER, "The ratio is 0.412", "markdown"), "0.412"),
    "raw": (CHOICE, under(CHOICE, "b, the chord", "raw"), "b, the chord"),
    "bare": (NUMBER, under(NUMBER, "0.412"), "0.412"),
    "sum": (NUMBER, under(f"{NUMBER}-test", "0.247 / 0.6"), "0.247 / 0.6"),
    "print": (NUMBER, under(NUMBER, "r = 0.247 / 0.6\nprint('Ratio:', r)"), "print("),
    "other-name": (NUMBER, under(NUMBER, "ratio = 0.247 / 0.6"), "ratio = "),
    "outline": (CHOICE, under(CHOICE, "Wind = Weak: Yes\nWind = Strong: No"), "Strong"),
    "letter": (CHOICE, under(CHOICE, '"b"'), '"b"'),
    "in-the-test": (NUMBER, appended(f"{NUMBER}-test", "0.247 / 0.6"), "0.247"),
    "in-the-check": (CHOICE, replaced(f"{CHOICE}-test", f'lesson.check("{CHOICE}", "b")'), '"b"'),
    "in-the-ask": (NUMBER, appended(f"{NUMBER}-question", "# ratio 0.412"), "0.412"),
    "for-practice": (NUMBER, in_practice(NUMBER, "0.412"), "0.412"),
    "for-practice-colab": (NUMBER, in_practice(NUMBER, "0.412", colab=True), "0.412"),
    "own-comment": (CHOICE, replaced(CHOICE, 'choice_chord = ""  # one letter b'), "letter b"),
    "own-bare": (NUMBER, replaced(NUMBER, "0.247 / 0.6"), "0.247"),
    "own-prose": (NUMBER, appended(NUMBER, "The ratio is 0.412"), "0.412"),
    "one-step": (
        NUMBER,
        replaced(NUMBER, 'number_uneven_gain = "9"\nnumber_uneven_ratio = ""  # 0.412'),
        "0.412",
    ),
    "commented-out": (FUNCTION, appended(FUNCTION, f"    # {BODY}"), BODY),
    "renamed": (FUNCTION, replaced(FUNCTION, f"def ratio(table):\n    {BODY}"), BODY),
    "described": (FUNCTION, under(FUNCTION, f"I would write\n\n`{BODY}`", "markdown"), BODY),
    "picture": (NUMBER, pictured(NUMBER), "(picture "),
    "copy": (CHOICE, copied("choice-undefined", CHOICE, 'choice_undefined = "x"'), '"x"'),
    "copy-above": (
        "choice-undefined",
        copied(CHOICE, "choice-undefined-question", 'choice_chord = "x"'),
        '"x"',
    ),
    "copied-function": (
        FUNCTION,
        copied("code-split-info", FUNCTION, f"def split_info(table, attribute):\n    {BODY}"),
        BODY,
    ),
}
NO_ANSWER = {
    "nothing": (NUMBER, under(NUMBER, "")),
    "to-do": (NUMBER, appended(NUMBER, "# TODO question 3")),
    "gave-up": (FUNCTION, under(FUNCTION, "Sorry, I ran out of time.", "markdown")),
    "placeholder": (
        FUNCTION,
        replaced(FUNCTION, "def gain_ratio(table, attribute, target):\n    return None"),
    ),
    "begun": (
        FUNCTION,
        replaced(FUNCTION, "def gain_ratio(*a):\n    n = 2\n    raise NotImplementedError"),
    ),
    "practised": (NUMBER, in_practice(NUMBER, f'lesson.practice("{NUMBER}", gain="0.412")', True)),
    "lesson-call": (NUMBER, under(NUMBER, f'lesson.ask("{NUMBER}")\nlesson.check("{NUMBER}")')),
    "table": (NUMBER, under(NUMBER, "datasets.play_tennis().head()")),
    "neighbour": (NUMBER, under("number-id-column-test", "0.247 / 0.6")),
    "tries-another": (FUNCTION, under(FUNCTION, 'split_info(datasets.play_tennis(), "Wind")')),
    "switched-off": (FUNCTION, under(FUNCTION, "# help(np.log2)")),
    "slip": (NUMBER, under(NUMBER, "print(entropy([1, 2]")),
    "plots": (WRITTEN, under(WRITTEN, "# try it\nx = np.linspace(0, 1)")),
}


def without(simulator, student, name):
    return rewrite(simulator.notebook(student), name, simulator.level.graded[name].stub())


def edited(simulator, cases):
    work = {student: without(simulator, student, case[0]) for student, case in cases.items()}
    for student, case in cases.items():
        case[1](work[student])
    return work


def short_of_full(result):
    return {
        name for name, mark in result.marks.items() if mark.score is not None and not mark.is_full
    }


def test_work_that_may_be_a_blank_answer_is_held_and_shown(make_course, dtcourse):
    course = make_course(LEVEL)
    results = results_of(course, dtcourse, LEVEL, edited(Simulator(course, LEVEL), STRAY))
    assert {student: held(result) for student, result in results.items()} == {
        student: {name: Cause.STRAY_WORK} for student, (name, _, _) in STRAY.items()
    }
    for student, (name, _, words) in STRAY.items():
        assert words in results[student].marks[name].answer, student
        assert name in results[student].flags[Flag.STRAY_WORK]
        assert short_of_full(results[student]) == {name}, student
    assert results["picture"].marks[NUMBER].pictures == [PNG]
    dtcourse(course, "feedback", LEVEL)
    assert REASON in course.folder("feedback", "comments", LEVEL, f"{LEVEL}.html").read_text()
    dtcourse(course, "sheets", LEVEL)
    [sheet] = (course.root / "marking").rglob(f"{WRITTEN}.xlsx")
    rows = {row[0]: row[1] for row in openpyxl.load_workbook(sheet).active.values}
    assert REASON in rows["comments"]


def test_honest_blanks_and_scratch_work_stay_final(make_course, dtcourse):
    course = make_course(LEVEL)
    simulator = Simulator(course, LEVEL)
    work = edited(simulator, NO_ANSWER)
    work |= {f"s{n}": with_scratch(simulator, f"s{n}", Random(n)) for n in range(20)}
    results = results_of(course, dtcourse, LEVEL, work)
    assert {student: held(result) for student, result in results.items() if held(result)} == {}
    for student, (name, _) in NO_ANSWER.items():
        mark = results[student].marks[name]
        assert (mark.score, mark.pending) == (0, False), student


def test_a_copy_neither_earns_for_its_original_nor_is_lost(make_course, dtcourse):
    course = make_course(LEVEL)
    simulator = Simulator(course, LEVEL)
    work = {student: without(simulator, student, CHOICE) for student in ("inflates", "certain")}
    right = source_of(work["inflates"], "choice-undefined")
    rewrite(work["inflates"], "choice-undefined", 'choice_undefined = "x"')
    copied("choice-undefined", CHOICE, right)(work["inflates"])
    right = source_of(simulator.notebook("certain"), CHOICE)
    copied("choice-undefined", CHOICE, right)(work["certain"])
    results = results_of(course, dtcourse, LEVEL, work)
    assert results["inflates"].marks["choice-undefined"].score == 0
    assert (short_of_full(results["certain"]), held(results["certain"])) == (set(), {})


def test_a_question_that_was_reworded_since_is_not_the_students_work(make_course, dtcourse):
    course = make_course(LEVEL)
    notebook = without(Simulator(course, LEVEL), "early", WRITTEN)
    question = cell_of(notebook, f"{WRITTEN}-question")
    question["source"] = "Say in your own words why the gain is never below 0."
    question["metadata"]["nbgrader"]["checksum"] = compute_checksum(from_dict(question))
    mark = results_of(course, dtcourse, LEVEL, {"early": notebook})["early"].marks[WRITTEN]
    assert (mark.score, mark.pending) == (0, False)


def test_other_files_may_hold_what_the_notebook_lacks(make_course, dtcourse):
    course = make_course(LEVEL)
    simulator = Simulator(course, LEVEL)

    def lacking(student, name):
        return as_files(without(simulator, student, name), LEVEL)

    second = rewrite(simulator.notebook("second", "blank"), WRITTEN, REASON)
    folder = course.folder("release", LEVEL)
    work = {
        "pdf": as_files(simulator.notebook("pdf", "blank"), LEVEL) | {f"{LEVEL}.pdf": b"%PDF"},
        "photo": lacking("photo", WRITTEN) | {"IMG_1.JPG": b"x"},
        "second": lacking("second", WRITTEN) | as_files(second, "copy"),
        "cut-off": lacking("cut-off", NUMBER) | {"later.ipynb": b'{"cells": ['},
        "printout": lacking("printout", NUMBER) | {f"{LEVEL}.pdf": b"%PDF"},
        "draft": lacking("draft", NUMBER) | as_files(simulator.released, "copy"),
        "folder": {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()},
    }
    results = results_of(course, dtcourse, LEVEL, work)
    assert {student: set(held(result)) for student, result in results.items()} == {
        "pdf": set(simulator.level.graded),
        "photo": {WRITTEN},
        "second": {WRITTEN},
        "cut-off": {NUMBER},
        "printout": set(),
        "draft": set(),
        "folder": set(),
    }
    assert "IMG_1.JPG" in results["photo"].marks[WRITTEN].answer
    assert REASON in results["second"].marks[WRITTEN].answer


@pytest.fixture(scope="module")
def plain_results(tmp_path_factory, dtcourse):
    extra = [tracked("essay", "Because.", "markdown", solution=True, points=1)]
    course = release_lab(tmp_path_factory.mktemp("lab"), dtcourse, lab=lab_cells(), extra=extra)
    second = as_files(rewrite(released_lab(course, "extra"), "essay", "Mine."), "extra")
    edits = {
        "comments": (["mean"], under("why", f"# {REASON}")),
        "beside": ([], lambda n: add_after(rewrite(n, "why", "See below."), "why", f"# {REASON}")),
        "copy": (["mean"], copied("total", "mean", "total = 5.5")),
        "written-copy": ([], lambda n: copied("why", "median", REASON)(rewrite(n, "why", "Mine."))),
        "print": (["total"], under("total", "print(sum(range(11)))")),
        "scratch": (["total"], under("double-check", "double(21)")),
        "question": ([], lambda n: n["cells"][10].update(source=f"## 4. Why? {REASON}")),
    }
    work = {}
    for student, (blank, edit) in edits.items():
        notebook = solved_lab(course, but=blank)
        edit(notebook)
        work[student] = as_files(as_saved_by_colab(notebook)) | second
    work["absent"] = second
    work["as-pdf"] = second | {"lab.pdf": b"%PDF"}
    work["as-untitled"] = second | {"x.ipynb": json.dumps({"cells": [new_cell("55")]}).encode()}
    return results_of(course, dtcourse, LAB, work)


def test_a_plain_assignment_has_the_same_doubts(plain_results):
    everything = {"double-check", "total-check", "mean-check", "why", "median"}
    assert {student: set(held(result)) for student, result in plain_results.items()} == {
        "comments": {"why"},
        "beside": set(),
        "copy": {"mean-check"},
        "written-copy": {"median"},
        "print": {"total-check"},
        "scratch": set(),
        "question": {"why"},
        "absent": set(),
        "as-pdf": everything,
        "as-untitled": everything,
    }
    assert Flag.NOTEBOOK_MISSING in plain_results["absent"].flags
    assert plain_results["absent"].marks["total-check"].score == 0


def test_a_copy_is_shown_with_its_new_question_alone(plain_results):
    assert plain_results["copy"].marks["total-check"].score == 1
    assert "total = 5.5" in plain_results["copy"].marks["mean-check"].answer
    assert plain_results["written-copy"].marks["why"].answer == "Mine."
    assert REASON in plain_results["written-copy"].marks["median"].answer


def test_text_beside_a_written_answer_is_shown_to_its_marker(plain_results):
    mark = plain_results["beside"].marks["why"]
    assert mark.awaits.cause == Cause.TO_MARK
    assert mark.answer.startswith("See below.")
    assert REASON in mark.answer
