import csv
import io
import json
import shutil
from itertools import groupby
from pathlib import Path
from random import Random

import pytest
from notebook_edits import edit
from openpyxl import load_workbook

from autograde.marking.by_hand.sheets import alike_together
from autograde.publish.release import release
from autograde.records import gradebook
from autograde.records.roster import Student

LEVEL, QUESTION = "2-application", "written-why"
DECLARATION = """
from autograde.exercises import Written
why = Written("written-why", points=3, prompt="Why?", rubric=[(1, "Says why.")], model="Because.")
"""
ANSWERS = {
    "001": "The deep tree overfits the training rows.",
    "002": "=cmd|' /C calc'!A0 <script>\a",
    "003": "Pruning helps on unseen penguins, señor.",
    "004": "A deep tree overfits its training rows.",
}


def add_question(course):
    for name, more in [("exercises.py", DECLARATION), ("lesson.md", "\n{{ written-why }}\n")]:
        with (course.root / "solutions" / LEVEL / name).open("a") as file:
            file.write(more)
    release(course, LEVEL)


def hand_in(simulator, student, answer):
    notebook = simulator.notebook(student, "blank")
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == QUESTION:
            cell["source"] = answer
    simulator.hand_in(student, notebook)


@pytest.fixture(scope="module")
def marked(graded_course):
    students = [Student(name) for name in [*ANSWERS, "absent"]]
    return graded_course(
        LEVEL, students, lambda s: [hand_in(s, *one) for one in ANSWERS.items()], add_question
    )


@pytest.fixture
def course(marked, copy_of):
    return copy_of(marked)


@pytest.fixture
def sheet(dtcourse, course):
    dtcourse(course, "sheets", LEVEL)
    return course.root / "marking" / LEVEL / f"{QUESTION}.xlsx"


def fill(path, marks):
    """Type into the sheet, and give its rows."""
    book = load_workbook(path)
    for row in book.active.iter_rows():
        if row[0].value in marks:
            row[2].value, row[3].value = marks[row[0].value]
    book.save(path)
    return [list(row) for row in book.active.values]


def saved(course):
    marks = {r.student: r.marks[QUESTION] for r in gradebook.results(course, LEVEL) if r.marks}
    return {
        student: (m.score, m.comment) for student, m in marks.items() if m.by_hand and not m.pending
    }


def test_the_rubric_is_on_top_and_answers_are_text_with_their_like(sheet):
    rows = fill(sheet, {})
    first = [row[0] for row in rows]
    assert first[:3] == [QUESTION, "Question", "Model answer"] and first[3] > 0
    assert abs(first.index("001") - first.index("004")) == 1
    assert rows[first.index("002")][1] == "'=cmd|' /C calc'!A0 <script>"


def test_marks_come_back_and_release_the_grade(dtcourse, course, sheet):
    assert f"sheets {LEVEL}" in dtcourse(course, "status").output
    fill(sheet, {"001": (1.5, "Good"), "002": (0, None)})
    assert "not saved" in dtcourse(course, "sheets", LEVEL, fails=True).output
    assert "Saved 2 marks" in dtcourse(course, "marks", LEVEL).output
    assert saved(course) == {"001": (1.5, "Good"), "002": (0, "")}
    entries = json.loads(dtcourse(course, "export", LEVEL, "--format", "json").stdout)
    assert [entry["pending"] for entry in entries[:4]] == [False, False, True, True]
    page = Path(dtcourse(course, "report", LEVEL).output.strip())
    assert "2 pending" in page.read_text("utf-8")


def test_a_sheet_reads_the_same_however_it_was_saved(dtcourse, course, sheet, tmp_path):
    for number, (separator, encoding) in enumerate(
        [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")]
    ):
        rows = fill(sheet, {"003": (f"{number},5", "Très bien")})
        rows = [[str(c or "").upper() for c in row] if row[0] == "student" else row for row in rows]
        rows = [[3, *row[1:]] if row[0] == "003" else row for row in rows]  # the zeros are lost
        writer = csv.writer(text := io.StringIO(), delimiter=separator)
        writer.writerows([["Marked by Bo"], [], *rows, [""] * 6])
        (tmp_path / "saved.csv").write_bytes(text.getvalue().encode(encoding, "replace"))
        dtcourse(course, "marks", LEVEL, tmp_path / "saved.csv")
        assert saved(course) == {"003": (number + 0.5, "Très bien")}


def test_one_bad_row_saves_nothing(dtcourse, course, sheet, tmp_path):
    for bad in [("999", None), ("-1", None), ("half", None), (None, "Only a comment")]:
        fill(sheet, {"001": (1, None), "003": bad})
        said = dtcourse(course, "marks", LEVEL, fails=True).output
        assert ("is not a mark" if bad[0] else "a comment and no mark") in said
    ref = next(row[5] for row in fill(sheet, {"003": (None, None)}) if row[0] == "001")
    for text, cause in [(f"ref,mark\n{ref},2", "marked differently"), ("ref,x\n", "headed 'mark'")]:
        (other := tmp_path / "other.csv").write_text(text)
        assert cause in dtcourse(course, "marks", LEVEL, sheet, other, fails=True).output
    assert saved(course) == {}


def test_an_old_sheet_does_not_undo_an_override_but_a_new_one_does(dtcourse, course, sheet):
    fill(sheet, {"001": (1, None)})
    dtcourse(course, "marks", LEVEL)
    dtcourse(course, "override", LEVEL, "001", QUESTION, "2", "--comment", "On appeal")
    dtcourse(course, "marks", LEVEL)
    assert saved(course) == {"001": (2, "On appeal")}
    dtcourse(course, "sheets", LEVEL)
    fill(sheet, {"001": (1, None)})
    dtcourse(course, "marks", LEVEL)
    assert saved(course)["001"][0] == 1
    dtcourse(course, "override", LEVEL, "001", QUESTION, "auto")
    assert saved(course) == {}


def test_two_markers_conflict_in_whatever_order_they_are_read(dtcourse, course, sheet, tmp_path):
    copies = [shutil.copy(sheet, tmp_path / f"{marker}.xlsx") for marker in ("ann", "bo")]
    fill(copies[0], {"001": (1, "Half there."), "003": (2, "Good.")})
    fill(copies[1], {"001": (0, None), "003": (2, "Name the penguins."), "004": (3, None)})
    assert "marked differently" in dtcourse(course, "marks", LEVEL, *copies, fails=True).output
    dtcourse(course, "marks", LEVEL, copies[0])
    said = dtcourse(course, "marks", LEVEL, copies[1], fails=True).output
    assert "marked differently" in said and f"override {LEVEL} 001 {QUESTION} 0" in said
    assert saved(course) == {"001": (1, "Half there."), "003": (2, "Good.")}
    dtcourse(course, "override", LEVEL, "001", QUESTION, 0)
    for copy in (copies[1], copies[0]):
        dtcourse(course, "marks", LEVEL, copy)
        assert saved(course) == {
            "001": (0, "Half there."),
            "003": (2, "Good.\n\nName the penguins."),
            "004": (3, ""),
        }
    fill(copies[0], {"003": (2, "Very good.")})
    dtcourse(course, "marks", LEVEL, copies[0])
    assert saved(course)["003"] == (2, "Name the penguins.\n\nVery good.")


def test_a_marker_may_change_their_mind_in_their_own_sheet(dtcourse, course, sheet):
    for mark in (1, 2, 1):
        fill(sheet, {"001": (mark, f"Worth {mark}.")})
        said = dtcourse(course, "marks", LEVEL).output
        assert saved(course) == {"001": (mark, f"Worth {mark}.")}
    assert "2 is now 1" in said
    dtcourse(course, "sheets", LEVEL)
    fill(sheet, {"001": (None, "Only the comment is new.")})
    dtcourse(course, "marks", LEVEL)
    assert saved(course) == {"001": (1, "Only the comment is new.")}


def test_marks_typed_before_a_restore_are_read_again_and_never_blanked(dtcourse, course, sheet):
    backup = course.gradebook.read_bytes()
    fill(sheet, {"001": (1, "Once.")})
    dtcourse(course, "marks", LEVEL)
    course.gradebook.write_bytes(backup)
    assert "not saved" in dtcourse(course, "sheets", LEVEL, fails=True).output
    assert "Saved 1 mark" in dtcourse(course, "marks", LEVEL).output
    dtcourse(course, "sheets", LEVEL)
    course.gradebook.write_bytes(backup)
    dtcourse(course, "marks", LEVEL)
    assert saved(course) == {"001": (1, "Once.")}
    fill(sheet, {"001": (2, None)})
    dtcourse(course, "marks", LEVEL)
    dtcourse(course, "sheets", LEVEL)
    course.gradebook.write_bytes(backup)
    for _ in range(2):
        dtcourse(course, "marks", LEVEL)
        assert saved(course) == {"001": (2, "Once.")}


def test_a_correction_in_the_saved_columns_counts(dtcourse, course, sheet):
    fill(sheet, {"001": (1, "Thin."), "003": (2, "Très bien")})
    dtcourse(course, "marks", LEVEL)
    dtcourse(course, "sheets", LEVEL)
    book = load_workbook(sheet)
    [row] = [row for row in book.active.iter_rows() if row[0].value == "001"]
    row[4].value = 3
    row[6].value = "Better than I thought."
    book.save(sheet)
    assert "Saved 1 mark" in dtcourse(course, "marks", LEVEL).output
    assert saved(course) == {"001": (3, "Better than I thought."), "003": (2, "Très bien")}


def test_a_per_cent_is_a_share_of_the_points(dtcourse, course, sheet):
    fill(sheet, {"001": (1, None), "003": ("50%", None)})
    book = load_workbook(sheet)
    [cell] = [row[2] for row in book.active.iter_rows() if row[0].value == "001"]
    cell.number_format = "0%"
    book.save(sheet)
    dtcourse(course, "marks", LEVEL)
    assert saved(course) == {"001": (3, ""), "003": (1.5, "")}


def test_a_mark_typed_before_the_points_changed_keeps_its_share(dtcourse, course, sheet):
    fill(sheet, {"001": (1.5, None)})
    edit(course.root / "solutions" / LEVEL / "exercises.py", 'why", points=3', 'why", points=6')
    dtcourse(course, "grade", LEVEL)
    dtcourse(course, "marks", LEVEL)
    assert saved(course) == {"001": (3, "")}


def test_a_mark_is_not_given_to_an_answer_that_has_changed(dtcourse, course, sheet):
    fill(sheet, {"001": (1, None), "003": (2, None)})
    path = course.folder("submitted", "001", LEVEL, f"{LEVEL}.ipynb")
    path.write_text(path.read_text().replace(ANSWERS["001"], "Second thoughts."))
    dtcourse(course, "grade", LEVEL)
    assert "is left out" in dtcourse(course, "marks", LEVEL).output
    marks = {r.student: r.marks.get(QUESTION) for r in gradebook.results(course, LEVEL)}
    assert (marks["001"].pending, marks["003"].pending, marks["003"].score) == (True, False, 2)
    path.write_text(path.read_text().replace("Second thoughts.", ANSWERS["001"]))
    dtcourse(course, "grade", LEVEL)
    assert saved(course) == {"001": (1, ""), "003": (2, "")}


def test_an_override_is_checked(dtcourse, course):
    assert "code-gini" in dtcourse(course, "override", LEVEL, "001", "x", "1", fails=True).output
    assert "counts only once" in dtcourse(course, "override", LEVEL, "absent", QUESTION, "1").output


def test_answers_of_one_kind_end_up_together():
    random, answers = Random(1), {}
    for number in range(150):
        kind = number % 5
        words = random.sample([f"{kind}word{n}" for n in range(12)], 9) + ["the", "tree"]
        answers[f"{kind}-{number}"] = " ".join(words)
    order = alike_together(answers)
    assert sorted(order) == sorted(answers)
    assert len(list(groupby(order, key=lambda student: student[0]))) == 5
