"""Every edit, example and command of docs/authors.md, taken from the page and carried out."""

import re
import shlex
import shutil
from math import log2
from pathlib import Path

import pypdfium2
import pytest
from notebook_edits import edit, rewrite

from autograde.course import Course
from autograde.publish.notebook import variant_for
from autograde.publish.start import create
from autograde.records import bank
from autograde.simulation import Simulator
from scripts.notebooks import EXAMPLE_SECRET

GUIDE = (Path(__file__).parents[2] / "docs/authors.md").read_text("utf-8")
FENCE = re.compile(r"^(`{3,})(\w+)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
OWN = "own"


def section(heading):
    return GUIDE.split(f"\n## {heading}\n")[1].split("\n## ")[0]


def blocks(language, text=GUIDE):
    return [body for _, found, body in FENCE.findall(text) if found == language]


def apply(diff, folder):
    lines = diff.splitlines(keepends=True)
    old = "".join(line[1:] for line in lines if line[0] != "+")
    new = "".join(line[1:] for line in lines if line[0] != "-")
    files = [folder / "lesson.md", folder / "exercises.py"]
    [file] = [file for file in files if file.read_text().count(old) == 1]
    edit(file, old, new)


def released_text(course, level):
    return course.folder("release", level, f"{level}.ipynb").read_text()


@pytest.fixture(scope="module")
def own(tmp_path_factory, dtcourse):
    """A course with a released level that is made of the guide's examples."""
    course = Course(tmp_path_factory.mktemp("guide") / "course")
    create(course.root, secret=EXAMPLE_SECRET)
    folder = course.root / "solutions" / OWN
    folder.mkdir()
    code = "\n".join(blocks("python"))
    names = re.findall(r'\(\s*"((?:number|choice|tree|code|written)-[a-z-]+)"', code)
    lines = [f"{{{{ {name} }}}}" for name in ["start", *names, "finish"]]
    (folder / "lesson.md").write_text("\n\n".join(["# Own", *lines, *blocks("markdown")]))
    (folder / "exercises.py").write_text(code)
    for diff in blocks("diff", section("For exams and quizzes")):
        apply(diff, folder)
    dtcourse(course, "release", OWN)
    return course


def test_no_example_is_in_a_form_or_a_place_that_goes_unchecked():
    assert {found for _, found, _ in FENCE.findall(GUIDE)} == {
        "python",
        "diff",
        "console",
        "markdown",
    }
    assert blocks("console") == blocks("console", section("Small edits"))
    assert blocks("diff") == blocks(
        "diff", section("Small edits") + section("For exams and quizzes")
    )


def test_the_small_edits_reach_the_release(make_course, dtcourse):
    level, text = "3-analysis", section("Small edits")
    course = make_course(level)
    for diff in blocks("diff", text):
        apply(diff, course.root / "solutions" / level)
    for line in "".join(blocks("console", text)).splitlines():
        dtcourse(course, *shlex.split(line.removeprefix("$ dtcourse ")))
    assert "What to remember" in released_text(course, level)
    [variant] = bank.load(course, level)["exercises"]["written-weights"]["variants"]
    assert variant["rubric"][0] == [3, "The true gain is close to 0."]
    assert variant["rubric"][1][0] == 1


def test_a_known_mistake_is_carried_forward_and_an_invented_number_is_not(own, graded):
    simulator = Simulator(own, OWN)
    numbers = variant_for(simulator.bank, "number-raffle", "known")["numbers"]
    chances = {"known": numbers["losses"] / numbers["tickets"], "invented": 1 / 64}
    for student, chance in chances.items():
        answers = f'number_raffle_chance = "{chance}"\nnumber_raffle_bits = "{-log2(chance)}"'
        simulator.hand_in(student, rewrite(simulator.notebook(student), "number-raffle", answers))
    found = graded(own, OWN)
    assert [found[s]["exercises"]["number-raffle"]["score"] for s in chances] == [1, 0]


def test_the_lessons_cell_reads_the_students_numbers(own):
    assert "Your raffle has 8 tickets." in released_text(own, OWN)


def test_a_written_question_rests_on_the_numbers_that_it_names(own):
    variant = variant_for(bank.load(own, OWN), "written-rarer", "s1")
    assert variant["rests_on"] == "number-surprise"


def test_an_exam_has_the_spare_numbers_and_the_words_for_paper(own, dtcourse):
    dtcourse(own, "exam", "test", f"{OWN}/number-surprise", f"{OWN}/tree-sailing")
    pages = pypdfium2.PdfDocument(own.root / "exams/test/paper-A.pdf")
    text = " ".join(page.get_textpage().get_text_range() for page in pages)
    assert int(re.search(r"of (\d+) tickets", text)[1]) > 60
    assert "Draw the ID3 tree" in text


def test_a_quiz_shows_the_scene(own, dtcourse, tmp_path):
    quiz = tmp_path / "quiz.xml"
    dtcourse(own, "quiz", OWN, "--format", "moodle", "--variants", 2, "--out", quiz)
    assert "all its sides are equally likely" in quiz.read_text("utf-8")


def test_a_copy_of_a_levels_folder_is_a_level_with_numbers_of_its_own(own, dtcourse):
    shutil.copytree(own.root / "solutions" / OWN, own.root / "solutions/7-forests")
    dtcourse(own, "release", "7-forests")
    first, copy = (bank.load(own, level)["frozen"] for level in (OWN, "7-forests"))
    assert copy["number-surprise"] != first["number-surprise"]
