"""What a student and a marker need from an exam's paper, key, quiz and feedback."""

import re
import shutil

import pytest
from exam_papers import EXAM, sheet_of, type_in, variant_on, written_on
from pdf_reading import pages_of, places_of, text_of

from autograde.course import Course
from autograde.exercises.level import load
from autograde.publish.exams import pdfs
from autograde.publish.printing import Paper, papers_pdf

pytestmark = pytest.mark.slow
FINAL = "final"
QUESTIONS = ["4/number-shortlist", "5/number-mushrooms", "5/tree-mushrooms", "4/code-gain-ratio"]


@pytest.fixture(scope="module")
def final(with_exam, dtcourse, tmp_path_factory):
    course = Course(shutil.copytree(with_exam.root, tmp_path_factory.mktemp("final") / "course"))
    dtcourse(course, "exam", FINAL, *QUESTIONS, "--versions", 1)
    return course


def pdf_of(course, name, exam=FINAL):
    return (course.root / "exams" / exam / name).read_bytes()


def attributes_of(course):
    return list(variant_on(course, "A", "number-mushrooms", FINAL)["steps"][-1]["options"])


def feedback_on(dtcourse, course, exam, cells):
    dtcourse(course, "sheets", exam)
    type_in(sheet_of(course, exam), {"001": cells})
    dtcourse(course, "marks", exam)
    dtcourse(course, "feedback", exam)
    return course.folder("feedback", "001", exam, f"{exam}.html").read_text("utf-8")


def test_boxes_have_names_points_and_decimals(final):
    paper = text_of(pdf_of(final, "paper-A.pdf"))
    first, second, _ = attributes_of(final)
    assert f"2b Gain of {first} 2c Gain of {second}" in paper
    assert "2a: 1 point · 2b: 2 points" in paper
    assert "1a The gain to reach (3 decimals)" in paper
    assert paper.count("(3 decimals)") == 1
    assert "def gain_ratio(" in paper and "index=" not in paper


def test_boxes_stay_near_their_question_on_a_page_with_room_to_spare(dtcourse, course):
    dtcourse(course, "exam", "short", "2/number-gini", "--versions", 1)
    pdf = pdf_of(course, "paper-A.pdf", "short")
    [(_, question)] = places_of(pdf, "?")
    box = min(y for _, y in places_of(pdf, "A") if y > 60)  # of "Answer", above the page's foot
    assert 70 < question - box < 220
    assert "1 Answer More working for question 1" in text_of(pdf)


def test_a_tree_is_worked_beside_its_table_which_is_said_to_be_the_same(final):
    pdf = pdf_of(final, "paper-A.pdf")
    pages = pages_of(pdf)
    [number] = [n for n, page in enumerate(pages) if "3 Your tree" in page]
    assert "This question has the same table as question 2." in pages[number]
    assert " ".join(pages).count("has the same") == 1
    assert "working for question 3" not in " ".join(pages)
    x, y = max(places_of(pdf, "W", number))  # of "Working"
    assert x > 200 and y > 600


def test_no_line_ends_inside_a_short_formula():
    words = " ".join(f"{'i' * n} $7 + 7 = 8$" for n in range(1, 40))
    pdf = papers_pdf([Paper("Test", [], instructions=words)]).pdf
    pairs = zip(places_of(pdf, "7")[::2], places_of(pdf, "8"), strict=True)
    assert all(abs(start[1] - end[1]) < 2 for start, end in pairs)


def test_a_key_gives_the_marks_that_the_judges_give(final):
    key = text_of(pdf_of(final, "key-A.pdf"))
    assert f"2b Gain of {attributes_of(final)[0]} 2 points" in key
    variant = variant_on(final, "A", "tree-mushrooms", FINAL)
    tree = load(final, "5-mastery").exercises["tree-mushrooms"]
    nodes = [
        part["value"] for part in tree.judge(variant, {"tree_mushrooms": variant["tree"]}).parts
    ]
    leaf = 12 / (2 * nodes.count("test") + nodes.count("leaf"))
    assert (
        f"test earns {round(2 * leaf, 2):g} points, and each leaf {round(leaf, 2):g} point" in key
    )
    wrong = [tree.judge(variant, {"tree_mushrooms": one["value"]}) for one in variant["mistakes"]]
    assert re.findall(r"Earns (\S+) point", key) == [f"{mark.score:g}" for mark in wrong]
    assert "1.5 points One slip" in key
    _, slips, methods = re.split(r"Known mistakes that earn (?:1\.5 points|1 point)", key)
    assert "gives 0 where the ratio is undefined" in slips and "gives the plain gain" in methods


def test_a_large_class_gets_several_files_which_forget_deletes(dtcourse, course, monkeypatch):
    def files():
        return sorted(path.name for path in (course.root / "exams" / EXAM).glob("*.pdf"))

    dtcourse(course, "exam", EXAM, "--personal")
    monkeypatch.setattr(pdfs, "MOST_IN_A_FILE", 4)
    dtcourse(course, "exam", EXAM)
    assert files() == ["keys-1.pdf", "keys-2.pdf", "papers-1.pdf", "papers-2.pdf"]
    for name in ("papers", "keys"):
        texts = [text_of(pdf_of(course, f"{name}-{n}.pdf", EXAM)) for n in (1, 2)]
        students = [set(re.findall(r"Simulated (\d+)", text)) for text in texts]
        assert students == [{"001", "002", "003"}, {"004"}]
    dtcourse(course, "forget", "004", "--yes")
    assert files() == []


def test_a_quiz_says_which_questions_no_longer_share_a_table(dtcourse, final, tmp_path):
    out = tmp_path / "quiz.xml"
    said = dtcourse(
        final, "quiz", FINAL, "--format", "moodle", "--variants", 1, "--out", out
    ).output
    assert said.count("share their numbers") == 1
    assert "number-mushrooms and tree-mushrooms share their numbers on paper" in said
    assert re.search(r"Gain of [A-Z]\w+: \{", out.read_text("utf-8"))


def test_feedback_has_the_papers_version_numbers_boxes_and_words(dtcourse, final):
    cells = written_on(final, "A", exam=FINAL) | {"version": "A!"}
    cells |= {"number-mushrooms.first": "0.4321", "number-mushrooms.second": "-"}
    page = feedback_on(dtcourse, final, FINAL, cells | {"code-gain-ratio mark of 3": "2"})
    assert "· Version A</p>" in page and "3. The whole mushroom tree" in page
    assert f"<td>2b Gain of {attributes_of(final)[0]}</td>" in page
    assert "draw it in the box" in page and "as an outline" not in page
    assert page.count("0.4321") == 1
    assert "<td>Marked by hand, with no comment</td>" in page
    assert "<h3>Marked by hand</h3>" not in page and "See below" not in page


def test_feedback_points_to_a_comment_that_there_is(dtcourse, course):
    cells = {"version": "B", "written-weights mark of 2": "1", "written-weights comment": "Why?"}
    page = feedback_on(dtcourse, course, EXAM, cells)
    assert re.search("See your marker.*<h3>Marked by hand</h3>.*Why", page, re.DOTALL)
