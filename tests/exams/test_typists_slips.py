"""A typist's slip or interruption costs no student a mark, and is named where it can be found."""

import pytest
from exam_papers import EXAM, edit, exported, sheet_of, type_in, variant_on, written_on

from autograde.records import exams, gradebook

ENTROPY = "number-entropy.answer"
WRITTEN = "written-weights mark of 2"


def paper(course, version="A"):
    return {"version": version, **written_on(course, version), WRITTEN: "2"}


def typed(dtcourse, course, papers, fails=False):
    type_in(sheet_of(course), papers)
    return dtcourse(course, "marks", EXAM, fails=fails).output


def marks_of(course, student):
    return next(r for r in gradebook.results(course, EXAM) if r.student == student).marks


def split_boxes(course):
    return [key for key in written_on(course, "A") if key.startswith("number-split")]


@pytest.fixture
def codes(dtcourse, course):
    """The exam is made personal."""
    dtcourse(course, "exam", EXAM, "--personal")
    dtcourse(course, "sheets", EXAM)
    return {one: exams.load_deal(course, EXAM).code_of(one) for one in ("001", "002")}


def test_a_paper_in_the_wrong_row_is_named_held_and_cleared(dtcourse, course, codes):
    hers = paper(course, codes["001"]) | {"written-weights comment": "For her."}
    said = typed(dtcourse, course, {"002": hers | {"version": codes["002"]}})
    assert f"fits version {codes['001']}, the paper of Simulated 001 (001)" in said
    assert "type clear" in said
    said = typed(dtcourse, course, {"001": hers, "002": hers})
    assert "which is the paper of Simulated 001" in said
    assert "also typed in for Simulated 002" in said
    assert all(exported(dtcourse, course)[one]["pending"] for one in codes)
    dtcourse(course, "feedback", EXAM)
    page = course.folder("feedback", "002", EXAM, f"{EXAM}.html").read_text("utf-8")
    assert "Simulated 001" not in page

    assert "002: cleared" in typed(dtcourse, course, {"002": {"version": "Clear"}})
    dtcourse(course, "marks", EXAM)
    grades = exported(dtcourse, course, EXAM, "--missing-as-zero")
    assert [grades[one]["score"] for one in codes] == [11, None]
    assert not grades["001"]["pending"]
    assert "something new" in typed(dtcourse, course, {"002": {WRITTEN: "1"}}, fails=True)
    his = paper(course, codes["002"]) | {WRITTEN: None, "written-weights comment": None}
    typed(dtcourse, course, {"002": his})
    written = marks_of(course, "002")["written-weights"]
    assert (written.cause, written.comment) == ("to-mark", "")
    assert exported(dtcourse, course)["002"]["score"] == 9


def test_swapped_papers_count_once_confirmed_and_the_owner_can_be_erased(dtcourse, course, codes):
    typed(dtcourse, course, {"002": paper(course, codes["001"])})
    assert exported(dtcourse, course)["002"]["pending"]
    typed(dtcourse, course, {"002": {"version": f"{codes['001']}!"}})
    grade = exported(dtcourse, course)["002"]
    assert (grade["score"], grade["pending"]) == (11, False)
    assert "Simulated 001" in typed(dtcourse, course, {"003": paper(course, codes["001"])})
    dtcourse(course, "forget", "001", "--yes")
    assert b"Simulated 001" not in course.gradebook.read_bytes()


def test_nobody_clears_what_they_have_not_seen(dtcourse, course):
    type_in(sheet_of(course), {"001": paper(course)}, sheet_of(course).with_name("other.xlsx"))
    dtcourse(course, "marks", EXAM)
    assert "saved meanwhile" in typed(dtcourse, course, {"001": {"version": "clear"}}, fails=True)
    assert exported(dtcourse, course)["001"]["score"] == 11


def test_an_empty_box_is_pending_until_it_is_typed_or_called_blank(dtcourse, course):
    first, second, *rest = split_boxes(course)
    begun = paper(course) | dict.fromkeys([second, *rest])
    papers = {
        "001": begun,
        "002": begun | {second: "--"},
        "003": begun | {first: "-"},
        "004": paper(course) | {first: "--"},
    }
    said = typed(dtcourse, course, papers)
    assert "Not typed in yet: 2b, 2c" in said
    assert "Box 2b has an answer, though -- is before it" in said
    marks = [marks_of(course, student)["number-split"] for student in papers]
    assert [mark.cause for mark in marks] == ["not-typed", None, "not-typed", "typed-unread"]
    papers = {"001": paper(course), "002": {second: paper(course)[second]}, "003": {first: "--"}}
    typed(dtcourse, course, papers)
    marks = [marks_of(course, student)["number-split"] for student in papers]
    assert [(m.score, m.cause) for m in marks] == [(5, None), (None, "not-typed"), (0, None)]


def test_a_typists_own_cell_is_theirs_after_its_question_was_out_or_it_was_empty(dtcourse, course):
    typed(dtcourse, course, {"001": paper(course) | {ENTROPY: "0.4"}})
    line = '"2-application/number-entropy" = 3'
    for old, new in [(line, f"#{line}"), (f"#{line}", line)]:
        dtcourse(course, "marks", EXAM)
        edit(exams.plan_path(course, EXAM), old, new)
        dtcourse(course, "grade", EXAM)
    unchanged = sheet_of(course).read_bytes()
    dtcourse(course, "sheets", EXAM)
    sheet_of(course).write_bytes(unchanged)
    assert "box 1: 0.4 is now 0.5" in typed(dtcourse, course, {"001": {ENTROPY: "0.5"}})
    typed(dtcourse, course, {"001": {ENTROPY: None}})
    assert "0.5 is now 0.4" in typed(dtcourse, course, {"001": {ENTROPY: "0.4"}})


def test_every_unreadable_box_is_named_by_its_label_and_settled_by_a_mark(dtcourse, course):
    slips = {ENTROPY: "log2(49)", split_boxes(course)[1]: "O.5", "choice-range.answer": "a b"}
    said = typed(dtcourse, course, {"001": paper(course) | slips})
    assert all(box in said for box in ["Box 1: 'log2(49)'", "Box 2b: 'O.5'", "Box 3: 'a b'"])
    dtcourse(course, "override", EXAM, "001", "choice-range", "0")
    assert not marks_of(course, "001")["choice-range"].pending


def test_every_refused_cell_is_named_with_its_student(dtcourse, course):
    said = typed(dtcourse, course, {"001": {WRITTEN: "5"}, "002": {"version": "Z"}}, fails=True)
    assert "Simulated 001 (001), mark for question 4: '5' is not a mark" in said
    assert "Simulated 002 (002), version: there is no version 'Z'" in said


def test_the_counts_add_up_and_absent_is_not_untyped(dtcourse, course):
    papers = {"001": paper(course), "002": {"version": "A"}, "003": {"version": "absent"}}
    said = typed(dtcourse, course, papers)
    assert "1 absent, 2 graded (1 of them pending), 1 not typed in" in said
    assert "Absent (1)\n    Simulated 003" in said
    assert "Nothing was handed in" not in said
    dtcourse(course, "report", EXAM)
    report = (course.root / "reports" / f"{EXAM}.html").read_text("utf-8")
    assert "2 graded, 1 absent, 1 not typed in" in report
    assert "Nothing handed in" not in report


def test_a_row_that_was_never_saved_can_be_cleared(dtcourse, course):
    papers = {"001": paper(course) | {"version": "clear"}, "002": paper(course)}
    assert "001: nothing was saved" in typed(dtcourse, course, papers)
    assert course.submitters(EXAM) == ["002"]
    typed(dtcourse, course, {"001": {"version": "A"}})
    assert exported(dtcourse, course)["001"]["score"] == 11


def test_a_mark_is_not_taken_for_a_tree_nor_put_over_one_unseen(dtcourse, course):
    dtcourse(course, "exam", EXAM, "6/tree-cart", "--replace")
    dtcourse(course, "sheets", EXAM)
    *_, labels = variant_on(course, "A", "tree-cart")["numbers"]["table"].values()
    tree = "tree-cart.tree"
    mark = "tree-cart mark of 2"
    cells = [{tree: "1.5"}, {tree: "good"}, {tree: labels[0]}, {tree: labels[0], mark: "1"}]
    papers = {f"00{n}": one | {"version": "A"} for n, one in enumerate(cells, 1)}
    assert "004 has both a tree and a mark" in typed(dtcourse, course, papers, fails=True)
    assert "'1.5' is no tree" in typed(dtcourse, course, {"004": {mark: None}})
    causes = [marks_of(course, student)["tree-cart"].cause for student in papers]
    assert causes == ["typed-unread", "typed-unread", None, None]
    typed(dtcourse, course, {"001": {mark: "1.5"}, "004": {mark: "1"}})
    assert [marks_of(course, one)["tree-cart"].score for one in ("001", "004")] == [1.5, 1]


def test_a_doubted_paper_names_its_unreadable_boxes_and_no_mistake(dtcourse, course):
    wrong = next(v for v in "abcd" if v != paper(course)["choice-range.answer"])
    cells = paper(course, "B") | {"version": "A", ENTROPY: "b", "choice-range.answer": wrong}
    said = typed(dtcourse, course, {"001": cells})
    assert "fits version B. Or its answers are in the wrong boxes. Box 1: 'b'" in said
    [mistake] = marks_of(course, "001")["choice-range"].mistakes
    dtcourse(course, "report", EXAM)
    assert mistake not in (course.root / "reports" / f"{EXAM}.html").read_text("utf-8")


def test_absent_never_turns_work_into_a_zero(dtcourse, course):
    blank = {"version": "absent", ENTROPY: "-", WRITTEN: "0"}
    typed(dtcourse, course, {"001": paper(course), "002": blank})
    slips = {
        "001": {"version": "absent"},
        "002": {WRITTEN: "1"},
        "003": paper(course) | {"version": "absent"},
    }
    said = typed(dtcourse, course, slips, fails=True)
    assert all(f"{one} is noted as absent, but has work typed in" in said for one in slips)
    assert "typed in: mark for question 4." in said
    assert exported(dtcourse, course, EXAM, "--missing-as-zero")["001"]["score"] == 11

    mended = {"001": {"version": "clear"}, "002": blank, "003": {"version": "A"}}
    typed(dtcourse, course, mended)
    dtcourse(course, "sheets", EXAM)
    typed(dtcourse, course, {"001": {"version": "absent"}})
    grades = exported(dtcourse, course, EXAM, "--missing-as-zero")
    assert [grades[one]["score"] for one in slips] == [0, 0, 11]


def test_a_conflict_is_told_in_points_and_offers_only_what_would_help(dtcourse, course):
    other = sheet_of(course).with_name("other.xlsx")
    type_in(sheet_of(course), {"001": {WRITTEN: "1.5"}}, other)
    said = typed(dtcourse, course, {"001": {WRITTEN: "2"}}, fails=True)
    assert "has '1.5'" in said
    assert "--keep-saved" not in said
    dtcourse(course, "marks", EXAM, other)
    assert "--keep-saved" in dtcourse(course, "marks", EXAM, fails=True).output
    dtcourse(course, "marks", EXAM, "--keep-saved")
    assert marks_of(course, "001")["written-weights"].score == 1.5


def test_a_student_is_not_blamed_for_a_mistyped_tree(dtcourse, course):
    dtcourse(course, "exam", EXAM, "6/tree-cart", "--replace")
    dtcourse(course, "sheets", EXAM)
    cells = {"version": "A", "tree-cart.tree": "Depth(<= 25: No, > 25: Yes"}
    assert "Check its brackets" in typed(dtcourse, course, {"001": cells})
    typed(dtcourse, course, {"001": {"tree-cart mark of 2": "1"}})
    dtcourse(course, "feedback", EXAM)
    page = course.folder("feedback", "001", EXAM, f"{EXAM}.html").read_text("utf-8")
    assert "Marked by hand" in page
    assert "brackets" not in page
