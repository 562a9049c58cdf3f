"""Feedback pages and printable keys."""

import json

import pytest
from bs4 import BeautifulSoup
from notebook_edits import LEVEL, LEVELS, hand_in, rewrite, source_of

from autograde.publish.notebook import variant_for
from autograde.records import bank, roster
from autograde.reports.rendering import markdown
from autograde.simulation import Simulator

HOSTILE = "<script>alert(1)</script> $x$ {{ 7 * 7 }}"


def page(course, student, level=LEVEL):
    return BeautifulSoup(
        course.folder("feedback", student, level, f"{level}.html").read_text(), "html.parser"
    )


def test_a_page_shows_their_question_answer_mistake_and_smallest_failing_input(
    course, graded, dtcourse
):
    simulator = Simulator(course, LEVEL)
    notebook, variant = (
        simulator.notebook("s1"),
        variant_for(simulator.bank, "number-entropy", "s1"),
    )
    for name in ("number-entropy", "code-entropy"):
        rewrite(
            notebook,
            name,
            simulator.level.graded[name].solved(
                variant_for(simulator.bank, name, "s1"), "natural-log"
            ),
        )
    simulator.hand_in("s1", notebook)
    graded(course)
    dtcourse(course, "feedback", LEVEL)
    soup = page(course, "s1")
    number, code = soup.find(id="number-entropy"), soup.find(id="code-entropy")
    assert BeautifulSoup(markdown(variant["prompt"]), "html.parser").text.strip() in number.text
    assert source_of(notebook, "number-entropy").split('"')[1] in number.text
    assert "Natural log" in number.text and "Natural log" in code.text
    assert f"{variant['steps'][0]['value']:.3f}" not in number.text
    assert all(words in code.text for words in ("smallest input", "Expected", "Yours"))
    assert not soup.select("script, link, [src]") and "Worked solution" not in soup.text
    dtcourse(course, "feedback", LEVEL, "--solutions")
    soup = page(course, "s1")
    assert f"{variant['steps'][0]['value']:.3f}" in soup.find(id="number-entropy").text
    assert soup.select("math") and "HIDDEN" not in soup.text and "autograde" not in soup.text


def test_users_text_stays_text(course, graded, dtcourse):
    roster.save(course, [roster.Student("s1", HOSTILE), roster.Student("s2"), roster.Student("s3")])
    simulator = Simulator(course, LEVEL)
    notebook = rewrite(simulator.notebook("s1"), "number-entropy", f"number_entropy = {HOSTILE!r}")
    rewrite(notebook, "code-gini", f"def gini(labels):\n    raise ValueError({HOSTILE!r})")
    rewrite(notebook, "code-entropy", f"raise ValueError({HOSTILE!r})")
    simulator.hand_in("s1", rewrite(notebook, "student-id", f"STUDENT_ID = {HOSTILE!r}"))
    hand_in(course, "s2", {"<b>x.ipynb": b""})
    assert "[red]" not in dtcourse(course, "grade", LEVEL).output
    dtcourse(course, "override", LEVEL, "s1", "code-gini", 1, "--comment", HOSTILE)
    dtcourse(course, "feedback", LEVEL)
    assert not page(course, "s1").select("script") and page(course, "s1").text.count(HOSTILE) >= 5
    assert (
        "<b>x.ipynb is empty" in page(course, "s2").text and "0 of" not in page(course, "s2").text
    )
    assert not course.folder("feedback", "s3").exists()


def test_an_error_in_an_earlier_function_is_charged_once(make_course, graded, dtcourse):
    level, first, second = "3-analysis", "code-information-gain", "code-best-attribute"
    course = make_course(level)
    simulator = Simulator(course, level)
    wrong = (
        "def information_gain(table, attribute, target):\n    return -len(set(table[attribute]))"
    )
    simulator.hand_in("once", rewrite(simulator.notebook("once"), first, wrong))
    simulator.hand_in(
        "blank", rewrite(simulator.notebook("blank"), first, simulator.level.graded[first].stub())
    )
    own = f"{wrong}\n{source_of(simulator.notebook('own'), second)}"
    simulator.hand_in("own", rewrite(simulator.notebook("own"), second, own))
    found = graded(course, level)
    scores = {
        s: [entry["exercises"][name]["score"] == 3 for name in (first, second)]
        for s, entry in found.items()
    }
    assert scores == {"once": [False, True], "blank": [False, True], "own": [True, False]}
    dtcourse(course, "feedback", level)
    assert "with a correct information_gain" in page(course, "once", level).text


@pytest.mark.parametrize("level", LEVELS)
def test_keys_and_worksheets_print_with_no_raw_latex(level, released, dtcourse, tmp_path):
    course = released(level)
    pages = {}
    for name, options in {
        "key": [],
        "own": ["--student", "s1"],
        "sheet": ["--student", "s1", "--worksheet"],
    }.items():
        dtcourse(course, "key", level, "--out", tmp_path / f"{name}.html", *options)
        soup = BeautifulSoup((tmp_path / f"{name}.html").read_text(), "html.parser")
        for code in soup.select("pre, code"):
            code.decompose()
        pages[name] = soup.body.text
        assert "$" not in pages[name] and "\\" not in pages[name]
    assert (
        pages["key"] != pages["own"]
        and "Solution" in pages["own"]
        and "Solution" not in pages["sheet"]
    )
    written = any(
        entry["kind"] == "written" for entry in bank.load(course, level)["exercises"].values()
    )
    assert ("Rubric" in pages["own"], "Rubric" in pages["sheet"]) == (written, False)


def test_a_key_needs_a_known_file_type_and_flashcards_export(course, dtcourse, tmp_path):
    assert (
        ".ipynb" in dtcourse(course, "key", LEVEL, "--out", tmp_path / "key.doc", fails=True).output
    )
    dtcourse(course, "key", LEVEL, "--student", 'o"brien\\', "--out", tmp_path / "key.ipynb")
    namespace = {}
    exec(source_of(json.loads((tmp_path / "key.ipynb").read_text()), "student-id"), namespace)
    assert namespace["STUDENT_ID"] == 'o"brien\\'
    dtcourse(course, "flashcards", "--out", tmp_path / "cards.txt")
    assert (tmp_path / "cards.txt").read_text().startswith("#separator")
