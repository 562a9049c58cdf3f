"""Simulated typists on the page of `dtcourse review EXAM`, in a real browser."""

import pytest
from exam_papers import EXAM, edit, exported, sheet_of, type_in, written_on
from msgspec.structs import replace
from playwright.sync_api import expect

from autograde.records import exams, gradebook, roster

pytestmark = pytest.mark.slow


def enter(page, *texts):
    for text in texts:
        page.keyboard.type(text)
        page.keyboard.press("Enter")


def save(page, path):
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    download.value.save_as(path)


def written_mark(course, student):
    result = next(r for r in gradebook.results(course, EXAM) if r.student == student)
    return result.marks["written-weights"]


def test_papers_are_typed_by_keyboard_and_corrected_later(dtcourse, course, page):
    hostile = roster.Student("005", "</script><img src=x onerror='window.ran=1'>")
    roster.save(course, [*roster.load(course), hostile])
    folder = course.root / "marking" / EXAM
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    dtcourse(course, "review", EXAM, "--markers", "ann")
    page.goto((folder / "ann.html").as_uri())
    boxes = list(written_on(course, "B").values())
    enter(page, "simul 002", "b", *boxes, " ", "", "", "Say why.")
    enter(page, "003", "absent")
    enter(page, "004", "A", *boxes, "", "", "2", "")
    expect(page.locator("#marked")).to_have_text("3 of 5 marked")
    save(page, folder / "first.csv")
    enter(page, "002", "", "0.123")
    save(page, folder / "second.csv")
    assert "fits version B" in dtcourse(course, "marks", EXAM).output
    assert exported(dtcourse, course)["002"]["score"] == 7
    mark = written_mark(course, "002")
    assert [tick.met for tick in mark.ticks] == [True, False]
    assert (mark.marker, mark.comment) == ("ann", "Say why.")

    page.keyboard.press("Escape")
    enter(page, "002", "", boxes[0])
    save(page, folder / "third.csv")
    assert "0.123 is now" in dtcourse(course, "marks", EXAM).output

    dtcourse(course, "review", EXAM)
    page.reload()
    enter(page, "004")
    expect(page.locator("#doubts")).to_contain_text("fits version B")
    enter(page, "B")
    page.keyboard.press("Escape")
    enter(page, "002")
    page.locator("[type=checkbox]").nth(1).check()
    save(page, folder / "fourth.csv")
    dtcourse(course, "marks", EXAM)
    grades = exported(dtcourse, course, EXAM, "--missing-as-zero")
    assert [grade["score"] for grade in grades.values()] == [None, 11, 0, 11, None]
    assert written_mark(course, "002").comment == "Say why."
    assert (errors, page.evaluate("window.ran")) == ([], None)


def test_two_browsers_share_one_page_by_question_while_the_points_change(dtcourse, course, page):
    folder = course.root / "marking" / EXAM
    first, *rest = roster.load(course)
    roster.save(course, [replace(first, aliases=["a.lee"]), *rest])
    dtcourse(course, "review", EXAM)
    other = page.context.browser.new_page()
    for tab in (page, other):
        tab.goto((folder / "marker-1.html").as_uri())
    page.select_option("#only", "written-weights")
    page.fill("#find", "nobody")
    assert "Nobody has that" in page.inner_text("#students")
    page.keyboard.press("Enter")
    enter(page, "a.lee", "C", "", "", "1", "")
    enter(other, "001", "C", *written_on(course, "C").values())
    save(other, folder / "other.csv")
    edit(exams.plan_path(course, EXAM), 'weights" = 2', 'weights" = 6')
    dtcourse(course, "review", EXAM)
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    save(page, folder / "one.csv")
    dtcourse(course, "marks", EXAM)
    assert exported(dtcourse, course)["001"]["score"] == 12


def test_the_page_names_slips_keeps_no_impossible_mark_and_clears_a_row(dtcourse, course, page):
    folder = course.root / "marking" / EXAM
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    dtcourse(course, "review", EXAM)
    page.goto((folder / "marker-1.html").as_uri())
    boxes = list(written_on(course, "A").values())
    enter(page, "001", "A", "O.5", boxes[1], "--", "z", "", "", "5")
    for slip in ["Box 1: “O.5”", "Box 3: “z” is none of", "question 4: “5” is no mark"]:
        expect(page.locator("#slips")).to_contain_text(slip)
    expect(page.locator("[aria-invalid=true]")).to_have_count(3)
    expect(page.locator("[data-kind=mark]")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#notice")).to_contain_text("Simulated 001 (001). The mark for question 4")
    enter(page, "002", "A", *boxes[:2])
    page.keyboard.press("Escape")
    enter(page, "003", "A", *boxes, "", "", "50%", "")
    expect(page.locator("#marked")).to_contain_text("1 of 4")
    save(page, folder / "first.csv")
    assert "Not typed in yet: 2b" in dtcourse(course, "marks", EXAM).output
    first, _, third, _ = gradebook.results(course, EXAM)
    assert [m.cause for m in first.marks.values()] == [
        "typed-unread",
        None,
        "typed-unread",
        "to-mark",
    ]
    assert third.score == 10

    enter(page, "003", "clear")
    save(page, folder / "second.csv")
    assert "003: cleared" in dtcourse(course, "marks", EXAM).output
    enter(page, "003", "A", *boxes, "", "", "2", "")
    save(page, folder / "third.csv")
    dtcourse(course, "marks", EXAM)
    assert exported(dtcourse, course)["003"]["score"] == 11

    enter(page, "003", "clear", "003", "A", *boxes[:2])
    save(page, folder / "fourth.csv")
    assert "003: cleared" in dtcourse(course, "marks", EXAM).output
    assert "cleared" not in dtcourse(course, "marks", EXAM).output
    marks = gradebook.results(course, EXAM)[2].marks
    assert [mark.cause for mark in marks.values()] == [None, "not-typed", "not-typed", "to-mark"]
    assert errors == []


def test_the_page_guesses_no_student_and_asks_no_mark_for_a_typed_tree(dtcourse, course, page):
    dtcourse(course, "exam", EXAM, "5/tree-mushrooms", "2/number-entropy", "--replace")
    dtcourse(course, "review", EXAM)
    page.goto((course.root / "marking" / EXAM / "marker-1.html").as_uri())
    enter(page, "simul")
    expect(page.locator("#notice")).to_contain_text("Several students fit")
    expect(page.locator("#paper")).to_be_hidden()
    page.keyboard.press("ArrowDown")
    enter(page, "", "A", "7.5")
    expect(page.locator("#whose")).to_contain_text("001")
    expect(page.locator("#slips")).to_contain_text("“7.5” is no tree")
    expect(page.locator("[data-kind=mark]")).to_be_focused()
    page.keyboard.press("Escape")
    enter(page, "002", "A", "Cap(Flat: Yes, Domed: No)")
    expect(page.locator("[data-kind=number]")).to_be_focused()


def test_a_whole_name_opens_its_paper_and_answers_typed_blind_open_none(dtcourse, course, page):
    names = {"jl": "Jon Lund", "jlg": "Jon Lundgren", "00123": "Wei Li"}
    roster.save(course, [roster.Student(*pair) for pair in names.items()])
    dtcourse(course, "review", EXAM)
    page.goto((course.root / "marking" / EXAM / "marker-1.html").as_uri())
    enter(page, "Jon", "A", "0.747", "0", "1")
    expect(page.locator("#paper")).to_be_hidden()
    expect(page.locator("#notice")).to_contain_text("No paper is open")
    enter(page, "Lund, Jon")
    expect(page.locator("#whose")).to_have_text("Jon Lund (jl)")
    page.keyboard.press("Escape")
    enter(page, "wei")
    expect(page.locator("#whose")).to_contain_text("Wei Li")


def test_clearing_ones_own_slip_leaves_another_typists_paper(dtcourse, course, page):
    folder = course.root / "marking" / EXAM
    dtcourse(course, "review", EXAM)
    page.goto((folder / "marker-1.html").as_uri())
    type_in(sheet_of(course), {"001": {"version": "A", **written_on(course, "A")}})
    enter(page, "001", "B", "0.5")
    for name in ("read-with-the-sheet.csv", "read-after-it.csv"):
        page.keyboard.press("Escape")
        enter(page, "001", "clear")
        save(page, folder / name)
        dtcourse(course, "marks", EXAM)
        assert exported(dtcourse, course)["001"]["score"] == 9
