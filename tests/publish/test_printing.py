"""Papers and keys as PDF. tests/course/test_on_paper.py prints the whole course."""

import base64
import io
import math
import re
import shlex
from dataclasses import replace
from pathlib import Path

import pypdfium2
import pytest
from pdf_reading import pages_of, pictures_of, places_of, text_of
from PIL import Image, ImageStat

from autograde.exercises import Choice, Right, Written, Wrong
from autograde.exercises import Question as Asked
from autograde.model.errors import CourseError
from autograde.publish.drawing import Group
from autograde.publish.paper_wording import unused_wordings
from autograde.publish.printing import LOGARITHMS, PageSize, Paper, Question, keys_pdf, papers_pdf
from autograde.publish.printing import fonts as font_choice
from autograde.publish.variants import entry_of
from autograde.records import bank

LEVEL = "2-application"
IN_NO_FONT = "\U0003fffd"  # not assigned in Unicode


@pytest.fixture(scope="module")
def ask(released):
    entries = bank.entries(released(LEVEL), LEVEL)
    return lambda name, place=0: Question(name, entries[name], entries[name]["variants"][place], 3)


def question_of(exercise, numbers=None, folder=None):
    variant = exercise.variant(numbers or {})
    entry = entry_of(exercise, Group(exercise, [exercise]), [], [variant])
    return Question(exercise.id, entry, variant, exercise.points, folder)


def essay(prompt, name="written-own", folder=None, **settings):
    rubric = [(3, "Says why."), (1, "Is brief.")]
    exercise = Written(name, points=2, prompt=prompt, rubric=rubric, model="So.", **settings)
    return question_of(exercise, folder=folder)


def printed(*questions, **settings):
    return papers_pdf([Paper("Midterm", questions, **settings)])


def test_a_paper_has_its_version_points_and_page_numbers(ask):
    questions = [ask("number-entropy"), ask("number-slip"), replace(ask("code-gini"), points=1.5)]
    pages = pages_of(printed(*questions, version="B", instructions="You have **50** minutes.").pdf)
    for number, page in enumerate(pages, start=1):
        assert "Version B" in page and f"Page {number} of {len(pages)}" in page
    assert (
        "Name Student ID You have 50 minutes. There are 3 questions, worth 7.5 points" in pages[0]
    )
    whole = " ".join(pages)
    assert "2a The slip (tick one) ln log10 term gini 2b The true entropy" in whole
    assert "3. Gini impurity in code 1.5 points" in whole
    assert "def gini(labels):" in whole and "value_counts" not in whole


def test_the_same_paper_is_the_same_file_and_tells_only_its_title(ask):
    pdf = printed(ask("number-gini"), student_name="Ada").pdf
    assert pdf == printed(ask("number-gini"), student_name="Ada").pdf
    document = pypdfium2.PdfDocument(pdf)
    metadata = document.get_metadata_dict(skip_empty=True)
    assert metadata.pop("Title") == "Midterm" and set(metadata) <= {"Creator"}
    assert document.count_attachments() == 0 and not list(document.get_toc())


@pytest.mark.parametrize(("size", "points"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_each_personal_paper_starts_on_a_new_sheet(size, points, ask):
    short = Paper("Midterm", [ask("choice-gini")], size=PageSize(size), student_id="s1")
    long = replace(short, questions=[ask("code-gini"), ask("code-entropy")], student_id="s2")
    pdf = papers_pdf([short, long, replace(short, student_id="s3", student_name="Cy")]).pdf
    first, blank, second, second_back, third = pages_of(pdf)
    assert "s1" in first and "Page 1 of 1" in first and blank == ""
    assert "s2" in second and "s2" in second_back and "Page 2 of 2" in second_back
    assert "Name Cy Student ID s3" in third and "Page 1 of 1" in third
    assert {tuple(map(round, page.get_size())) for page in pypdfium2.PdfDocument(pdf)} == {points}


def test_the_table_of_logarithms_is_printed_where_it_is_needed(ask):
    text = text_of(printed(ask("number-entropy")).pdf)
    for n in LOGARITHMS:
        assert f" {n} {math.log2(n):.4f} " in text and LOGARITHMS[n] == round(math.log2(n), 4)
    assert "Entropy:" in text and "Gini" not in text
    gini = text_of(printed(ask("number-gini")).pdf)
    assert "Logarithms" not in gini and "Gini impurity:" in gini
    function = text_of(printed(ask("code-entropy")).pdf)
    assert "Entropy:" in function and "Logarithms" not in function
    bare = text_of(printed(ask("number-entropy"), formulas=False, logarithms=False).pdf)
    assert "Logarithms" not in bare and "Formulas" not in bare


def test_a_formula_that_a_question_asks_for_is_not_printed(ask):
    options = [Right(r"$1 - \sum p^2$", "So."), Wrong(r"$\sum p^2$", "no-one", "No.")]
    pool = [Asked("which", "Which is the Gini impurity?", options)]
    choice = Choice("choice-own", points=1, practice=[], pool=pool)
    recalled = question_of(choice, {"question": "which", "order": [[0, ""], [1, ""]]})
    for asking in (recalled, essay("Define the Gini impurity.")):
        paper = printed(ask("number-gini"), ask("number-entropy"), asking)
        assert "Gini impurity:" not in text_of(paper.pdf) and "Entropy:" in text_of(paper.pdf)
        assert paper.notes == [
            f"The formula “Gini impurity” is not printed, since it would answer {asking.name}."
        ]


def test_every_page_of_a_key_has_a_black_band_and_no_paper_has(ask):
    def has_band(picture):
        return ImageStat.Stat(picture.crop((200, 30, 400, 42))).mean[0] < 20

    paper = Paper("Midterm", [ask("number-entropy"), ask("number-slip"), ask("code-entropy")])
    key = keys_pdf([paper]).pdf
    assert len(pages_of(key)) > 1 and all("MARKER’S KEY" in page for page in pages_of(key))
    assert all(map(has_band, pictures_of(key)))
    assert not any(map(has_band, pictures_of(papers_pdf([paper]).pdf)))


def test_a_key_names_wrong_values_and_scales_the_rubric(ask):
    question = ask("number-entropy")
    bits = question.variant["steps"][0]["value"]
    key = text_of(keys_pdf([Paper("Midterm", [question, replace(essay("Why?"), points=8)])]).pdf)
    assert f"{bits:.3f} ± 0.006 Right answer" in key
    assert f"{bits * math.log10(2):.3f} You took logarithms in base 10." in key
    assert "Rubric 6 Says why. 2 Is brief." in key


def test_a_class_gets_one_full_key_and_a_brief_one_each(ask):
    papers = [
        Paper("Midterm", [ask("number-entropy", n), essay("Why?")], student_id=f"s{n}")
        for n in range(3)
    ]
    key = text_of(keys_pdf(papers).pdf)
    assert key.count("Says why.") == 1 and "log base 10: You took logarithms in base 10." in key
    for paper in papers:
        bits = paper.questions[0].variant["steps"][0]["value"]
        assert (
            f"{paper.student_id} 1 {bits:.3f} ± 0.006 {bits * math.log(2):.3f}: natural log" in key
        )


def test_typst_code_in_any_text_is_only_printed():
    code = '#panic("x") @a <b> //c \\ ]'
    question = essay(f"{code}\n\n| {code} |\n|--|\n| `{code}` |\n\n$\\text{{#panic()}}$")
    question = replace(question, entry=question.entry | {"title": code})
    paper = Paper(code, [question], student_name=code, student_id=code, instructions=code)
    text = text_of(papers_pdf([paper]).pdf)
    assert text.count("#panic(") == 10 and text.count("@a <b> //c \\ ]") == 9


def test_fractions_and_indices_stand_where_they_belong():
    pdf = printed(instructions=r"$\frac{7}{8}9 + \log_3 4 + 5^6$").pdf
    [(x7, y7)], [(x8, y8)], [(x9, y9)] = (places_of(pdf, digit) for digit in "789")
    assert y7 > y9 > y8 and abs(x7 - x8) < 1 and x9 > x7 + 3
    [(_, y3)], [(_, y4)], [(_, y5)], [(_, y6)] = (places_of(pdf, digit) for digit in "3456")
    assert y3 < y4 - 1 and y6 > y5 + 1


@pytest.mark.parametrize(
    ("latex", "signs"),
    [
        (r"\frac{a,b}{c;d}", "a,bc;d"),
        (r"\text{a \& b\_c} 10\%", "a&b_c10%"),
        (r"\begin{aligned}a&=1\\b&=2\end{aligned}", "a=1b=2"),
        (r"\begin{pmatrix}1&2\\3&4\end{pmatrix}", "(1324)"),
        (r"a \not= b \not\in c", "a≠b∉c"),
        (r"\arg\max_a \mathrm{G} \mathbf{x} \boxed{3} \quad 1{,}000", "argmaxaGx31,000"),
        (r"\sqrt{2} \overline{ab} \phantom{7}", "√2ab"),
    ],
)
def test_an_authors_formula_keeps_its_signs(latex, signs):
    text = text_of(printed(instructions=f"From $${latex}$$ to").pdf)
    assert re.search("From(.*)toThere", text.replace(" ", ""))[1] == signs


@pytest.mark.parametrize(
    ("prompt", "cause"),
    [
        (r"$\entropy{x}$", r"\entropy is not a known command"),
        (r"$\frac{1}$", "lacks a part"),
        (r"$\left( x$", "do not match"),
        ("$50% + 1$", r"write \%"),
        ("![](files/gone.png)", "files/gone.png cannot be found"),
        ("![](files/../broken.png)", "cannot be found"),
        ("![](files/broken.png)", "cannot be printed"),
        (f"Why {IN_NO_FONT}?", "no font on this computer has the character U+3FFFD"),
    ],
)
def test_what_cannot_be_printed_is_refused_by_its_exercise(prompt, cause, tmp_path):
    (tmp_path / "files").mkdir()
    for folder in (tmp_path, tmp_path / "files"):
        (folder / "broken.png").write_bytes(b"\x89PNG\r\n\x1a\nhalf")
    with pytest.raises(CourseError, match=rf"^written-bad: .*{re.escape(cause)}"):
        printed(essay("Fine."), essay(prompt, "written-bad", tmp_path))


def test_a_picture_is_printed_within_the_page(tmp_path):
    Image.new("L", (3000, 600), 0).save(data := io.BytesIO(), "png")
    (tmp_path / "files").mkdir()
    (tmp_path / "files/a bar.png").write_bytes(data.getvalue())
    inline = f"data:image/png;base64,{base64.b64encode(data.getvalue()).decode()}"
    for address in ("files/a%20bar.png", inline):
        [page] = pictures_of(printed(essay(f"![A bar]({address})", folder=tmp_path)).pdf)
        black = page.convert("L").histogram()[0]
        assert black == pytest.approx(482 * 482 / 5, rel=0.05)  # as wide as the text


def test_a_name_is_printed_or_announced_but_never_boxes(ask):
    names = ["Nguyễn Đặng", "Ελένη Иванова", "محمد", f"Li {IN_NO_FONT}"]
    papers = [
        Paper("Midterm", [ask("choice-gini")], student_name=name, student_id=f"s{n}")
        for n, name in enumerate(names)
    ]
    for make in (papers_pdf, keys_pdf):
        result = make(papers)
        text = text_of(result.pdf)
        assert names[0] in text and names[1] in text and "Li " not in text and "s3" in text
        [note] = result.notes
        assert "can print the name of s3, so it is left for the student to write" in note


def test_a_font_of_this_computer_is_used_only_for_want_of_ours(monkeypatch):
    def lacking(characters, system_fonts):
        return set() if system_fonts else characters & {"é"}

    monkeypatch.setattr(font_choice, "without_a_glyph", lacking)
    assert printed(student_name="Zoë").notes == []
    paper = printed(student_name="René")
    assert "René" in text_of(paper.pdf) and "U+00E9" in paper.notes[0]


def test_a_prompt_is_reworded_for_paper_and_a_stale_phrase_is_noted():
    wording = {"the cell below": r"the box \1", "Click": "Tick"}
    question = essay("Write in the cell\nbelow.", paper_wording=wording)
    assert r"Write in the box \1." in text_of(printed(question).pdf)
    assert unused_wordings({"written-own": question.entry}) == [
        "The paper_wording= of written-own has 'Click', which is in none of its prompts."
    ]


def test_the_commands_of_the_manual(make_course, dtcourse, tmp_path, monkeypatch):
    course = make_course(LEVEL, ["mquill"])
    monkeypatch.chdir(tmp_path)
    manual = (Path(__file__).parents[2] / "docs/printing.md").read_text("utf-8")
    for line in re.findall(r"^\$ dtcourse (.*)", manual, re.MULTILINE):
        assert "Wrote" in dtcourse(course, *shlex.split(line)).output
    practice, own, sheet = map(text_of, ["key.pdf", "mquill.pdf", "worksheet.pdf"])
    assert "Answer key for the practice numbers" in practice and "MARKER’S KEY" in practice
    [node] = re.findall(r"A node holds \d+ Yes and \d+ No\. What is its entropy", own)
    assert node in sheet and node not in practice and "Right answer" not in sheet
    assert pypdfium2.PdfDocument("worksheet.pdf")[0].get_size() == (612, 792)


def test_an_exam_can_do_without_formulas_and_logarithms(course, dtcourse):
    dtcourse(course, "exam", "midterm", "2/number-entropy")
    folder = course.root / "exams/midterm"
    assert re.search("Formulas .* Logarithms", text_of((folder / "paper-A.pdf").read_bytes()))
    plan = folder / "exam.toml"
    plan.write_text(re.sub("(formulas|logarithms) = true", r"\1 = false", plan.read_text()))
    dtcourse(course, "exam", "midterm")
    text = text_of((folder / "paper-A.pdf").read_bytes())
    assert "Formulas" not in text and "Logarithms" not in text and "entropy" in text


@pytest.mark.parametrize(
    "prompt",
    [
        " ".join(f"w{n}w" for n in range(1500)),
        "| Row |\n|--|\n" + "\n".join(f"| w{n}w |" for n in range(120)),
        "|" + "|".join(f"w{n}w" for n in range(40)) + "|\n" + "|--" * 40 + "|",
        "```\n" + "\n".join(f"w{n}w " + "x " * 90 for n in range(40)) + "\n```",
        "\n".join(f"- w{n}w" for n in range(80)),
        "$$" + "+".join(rf"\text{{w{n}w}}" for n in range(30)) + "$$",
    ],
    ids=["paragraph", "tall table", "wide table", "code", "list", "formula"],
)
def test_a_prompt_that_is_larger_than_a_page_stays_within_the_margins(prompt):
    for make in (papers_pdf, keys_pdf):
        pdf = make([Paper("Midterm", [essay(prompt)])]).pdf
        assert re.findall(r"w\d+w", text_of(pdf)) == re.findall(r"w\d+w", prompt)
        pages = pages_of(pdf)
        assert "w0w" in next(page for page in pages if "1. Own" in page)
        for number in range(len(pages)):
            assert all(55 < x < 540 and y > 55 for x, y in places_of(pdf, "w", number))
