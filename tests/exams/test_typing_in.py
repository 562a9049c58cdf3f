"""From a sheet of typed papers to marks, feedback and the total."""

import csv
import datetime

import pytest
from exam_papers import EXAM, cells_of, edit, exported, sheet_of, type_in, variant_on, written_on
from openpyxl import load_workbook

from autograde.marking.exams.tree_notation import as_outline
from autograde.records import exams, gradebook
from autograde.simulation import Simulator
from dtlesson.words import Unreadable

ENTROPY = "number-entropy.answer"
WRITTEN = "written-weights mark of 2"


def paper(course, version="A", mistakes=None, **more):
    return {"version": version, **written_on(course, version, mistakes), WRITTEN: "2"} | more


def typed(dtcourse, course, papers, fails=False):
    type_in(sheet_of(course), papers)
    return dtcourse(course, "marks", EXAM, fails=fails).output


def marks_of(course, student):
    return next(r for r in gradebook.results(course, EXAM) if r.student == student).marks


def test_papers_become_feedback_a_report_and_part_of_the_total(dtcourse, course):
    edit(course.root / "course.toml", "# flat_percent", "flat_percent")
    slipped = paper(course, "B", {"number-split": "unweighted-children"})
    slipped |= {WRITTEN: "1,5", "written-weights comment": "Say <why>."}
    typed(dtcourse, course, {"001": paper(course), "002": slipped, "003": {"version": "Absent"}})
    grades = exported(dtcourse, course, EXAM, "--missing-as-zero")
    assert [grade["score"] for grade in grades.values()] == [11, 9.5, 0, None]
    assert marks_of(course, "002")["number-split"].mistake == "unweighted-children"
    dtcourse(course, "feedback", EXAM)
    page = course.folder("feedback", "002", EXAM, f"{EXAM}.html").read_text("utf-8")
    yes, no = variant_on(course, "B", "number-entropy")["numbers"]["counts"]
    assert all(text in page for text in [f"{yes} Yes and {no} No", "Right method", "Say &lt;why"])
    assert "in Level 3" in page
    dtcourse(course, "report", EXAM)
    assert "unweighted-children" in (course.root / "reports" / f"{EXAM}.html").read_text("utf-8")
    assert f"{EXAM} counts 3.6" in dtcourse(course, "export", "total").output
    edit(course.root / "course.toml", "[weights]\n", f"[weights]\n{EXAM} = 22\n")
    assert exported(dtcourse, course, "total")["002"]["score"] == 19
    dtcourse(course, "override", EXAM, "002", "number-split", "5")
    assert exported(dtcourse, course)["002"]["score"] == 10.5
    assert "marked 0, unchanged 3" in dtcourse(course, "grade", EXAM).output
    assert f"dtcourse feedback {EXAM}" in dtcourse(course, "status").output


def test_blank_is_zero_but_untyped_and_unreadable_are_pending(dtcourse, course):
    cells = {"version": "A", ENTROPY: "-", "number-split.parent": "0.9l"}
    said = typed(dtcourse, course, {"001": cells})
    assert "'0.9l' cannot be read" in said
    marks = marks_of(course, "001")
    assert [mark.cause for mark in marks.values()] == [None, "typed-unread", "not-typed", "to-mark"]
    assert marks["number-entropy"].score == 0


def test_the_wrong_version_is_held_until_it_is_mended_or_confirmed(dtcourse, course):
    as_b = paper(course, "B") | {"version": "a"}
    said = typed(dtcourse, course, {"001": as_b, "002": as_b, "003": as_b | {"version": None}})
    assert "typed in as version A, but fits version B" in said
    assert "not typed in. The answers fit version B" in said
    assert all(exported(dtcourse, course)[one]["pending"] for one in ("001", "002", "003"))
    typed(dtcourse, course, {"001": {"version": "B"}, "002": {"version": "A!"}})
    grades = exported(dtcourse, course)
    assert (grades["001"]["score"], grades["002"]["pending"]) == (11, False)
    assert grades["002"]["score"] < 6


def test_a_personal_paper_in_another_students_row_is_noticed(dtcourse, course):
    dtcourse(course, "exam", EXAM, "--personal")
    dtcourse(course, "sheets", EXAM)
    code = exams.load_deal(course, EXAM).code_of("002")
    boxes = written_on(course, code) | {WRITTEN: "2"}
    assert f"fits version {code}" in typed(dtcourse, course, {"001": boxes, "002": boxes})
    grades = exported(dtcourse, course)
    assert (grades["001"]["pending"], grades["002"]["score"]) == (True, 11)
    assert grades["003"]["status"] == "missing"


def test_two_typists_may_share_a_paper_but_not_disagree(dtcourse, course):
    sheet = sheet_of(course)
    whole = paper(course)
    first = {"version": "A", ENTROPY: whole[ENTROPY]}
    type_in(sheet, {"001": first}, sheet.with_name("one.xlsx"))
    type_in(sheet, {"001": whole | {ENTROPY: "0.123"}}, sheet.with_name("two.xlsx"))
    said = dtcourse(course, "marks", EXAM, fails=True).output
    assert "one.xlsx, row 6" in said
    assert "two.xlsx, row 6" in said
    assert not course.submitters(EXAM)
    type_in(sheet.with_name("two.xlsx"), {"001": {ENTROPY: whole[ENTROPY].replace(".", ",")}})
    dtcourse(course, "marks", EXAM)
    assert exported(dtcourse, course)["001"]["score"] == 11
    assert "was saved meanwhile" in typed(dtcourse, course, {"001": {ENTROPY: "0.2"}}, fails=True)


def test_a_correction_counts_and_an_old_copy_does_not_undo_it(dtcourse, course):
    sheet = sheet_of(course)
    type_in(sheet, {"001": paper(course) | {ENTROPY: "0.123"}}, sheet.with_name("old.xlsx"))
    dtcourse(course, "marks", EXAM)
    dtcourse(course, "sheets", EXAM)
    shown = cells_of(load_workbook(sheet))["001"]
    assert (shown[ENTROPY].value, shown[WRITTEN].value) == ("0.123", "2")
    assert shown[ENTROPY].number_format == "@"
    type_in(sheet, {"001": {ENTROPY: paper(course)[ENTROPY], WRITTEN: "1"}})
    assert "not saved" in dtcourse(course, "sheets", EXAM, fails=True).output
    assert "0.123 is now" in dtcourse(course, "marks", EXAM).output
    assert "something new: 0" in dtcourse(course, "marks", EXAM).output
    assert exported(dtcourse, course)["001"]["score"] == 10


@pytest.mark.parametrize(
    ("cells", "advice"),
    [
        ({ENTROPY: datetime.datetime(2027, 3, 4)}, "a date of a fraction"),
        ({ENTROPY: "04-Mar"}, "a date of a fraction"),
        ({"version": "D"}, "no version 'D'"),
        ({WRITTEN: "3"}, "from 0 to 2"),
        ({"student": "002", "version": "A"}, "was made for 001"),
        ({"student": "999", "ref": None, "version": "A"}, "no one student has the ID"),
    ],
)
def test_a_bad_cell_is_named_and_nothing_is_saved(dtcourse, course, cells, advice):
    said = typed(dtcourse, course, {"001": cells, "004": {"version": "A"}}, fails=True)
    assert advice in said
    assert "row 6" in said
    assert not course.submitters(EXAM)


def test_a_csv_that_has_lost_its_zeros_and_has_decimal_commas_is_read(dtcourse, course):
    type_in(sheet_of(course), {"001": paper(course)})
    rows = load_workbook(sheet_of(course)).worksheets[0].iter_rows(values_only=True)
    rows = [["1" if cell == "001" else cell for cell in row] for row in rows]
    rows[5][3:-1] = [cell and cell.replace(".", ",") for cell in rows[5][3:-1]]
    with (course.root / "typed.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    dtcourse(course, "marks", EXAM, course.root / "typed.csv")
    assert exported(dtcourse, course)["001"]["score"] == 11


def test_new_points_and_a_mended_key_reach_marked_papers(dtcourse, course):
    typed(dtcourse, course, {"001": paper(course, mistakes={"number-entropy": "natural-log"})})
    edit(exams.plan_path(course, EXAM), 'weights" = 2', 'weights" = 6')
    assert "Run `dtcourse grade midterm`" in dtcourse(course, "export", EXAM, fails=True).output
    typed(dtcourse, course, {"002": paper(course) | {WRITTEN: "1"}})  # still out of 2
    assert [grade["score"] for grade in exported(dtcourse, course).values()][:2] == [12, 12]
    source = course.root / "solutions" / "2-application" / "exercises.py"
    edit(
        source,
        "answer=entropy_of_counts",
        "answer=lambda counts: entropy_of_counts(counts) * 0.693",
    )
    assert "12" in dtcourse(course, "grade", EXAM, "--dry-run").output
    assert "number-entropy 0 → 3" in dtcourse(course, "grade", EXAM).output
    edit(exams.plan_path(course, EXAM), '"3-analysis/written-weights" = 6', "")
    assert f"exam {EXAM} --forget-marks" in dtcourse(course, "grade", EXAM, fails=True).output


def on_one_line(tree):
    if not isinstance(tree, dict):
        return tree
    [(test, branches)] = tree.items()
    return f"{test}({', '.join(f'{v}: {on_one_line(child)}' for v, child in branches.items())})"


def test_a_tree_is_typed_on_one_line_or_given_a_mark(dtcourse, course):
    dtcourse(course, "exam", EXAM, "6/tree-cart", "--replace")
    dtcourse(course, "sheets", EXAM)
    tree = on_one_line(variant_on(course, "A", "tree-cart")["tree"])
    cells = [{"tree-cart.tree": tree}, {"tree-cart.tree": tree[:-1]}, {"tree-cart mark of 2": "1"}]
    typed(dtcourse, course, {f"00{n}": c | {"version": "A"} for n, c in enumerate(cells, 1)})
    marks = [marks_of(course, f"00{n}")["tree-cart"] for n in (1, 2, 3)]
    assert [(m.score, m.cause) for m in marks] == [(2, None), (0, "typed-unread"), (1, None)]


def test_the_notation_of_a_tree():
    outline = "Cap = Flat: Yes\nCap = Domed\n    Depth <= 2,5: No\n    Depth > 2,5: Yes"
    assert as_outline("Cap (Flat: Yes; Domed: Depth(<= 2,5: No, > 2,5: Yes))") == outline
    assert as_outline(outline) == outline
    for text in ("A(x: Yes", "A(x: Yes))", "A(x Yes)", "A(x: (y: No))", "A()", "A(x: No) B"):
        with pytest.raises(Unreadable):
            as_outline(text)


def test_an_exam_can_be_excused_but_is_never_dropped(dtcourse, course):
    edit(course.root / "course.toml", "[total]\n", "[total]\ndrop_lowest = 1\n")
    simulator = Simulator(course, "2-application")
    simulator.hand_in("001", simulator.notebook("001"))
    dtcourse(course, "grade", "2")
    typed(dtcourse, course, {"001": {"version": "absent"}})
    assert exported(dtcourse, course, "total", "--missing-as-zero")["001"]["score"] == 3.6
    dtcourse(course, "excuse", EXAM, "001")
    assert exported(dtcourse, course, "total")["001"]["score"] == 7.2
