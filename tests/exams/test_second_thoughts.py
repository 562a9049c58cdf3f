"""Running `dtcourse exam` again loses no edit and no paper, and a slip gets a plain answer."""

import re

import pytest
from exam_papers import EXAM, edit, exported, sheet_of, type_in, written_on

from autograde.records import bank, exams


def points(course):
    return {name: entry["points"] for name, entry in bank.entries(course, EXAM).items()}


def test_naming_other_exercises_loses_no_question_and_no_edit(dtcourse, course):
    plan = exams.plan_path(course, EXAM)
    edit(plan, '"2-application/number-entropy" = 3', '"2/number-entropy" = 7  # hard')
    edit(plan, "title =", "# Ask Jo.\ntitle =")
    before = plan.read_text()
    said = dtcourse(course, "exam", EXAM, "2/number-gini", fails=True).output
    assert all(word in said for word in ["2-application/number-entropy", "--add", "--replace"])
    assert plan.read_text() == before
    said = dtcourse(course, "exam", EXAM, "2/number-gini", "--add", "--versions", 1).output
    assert "Added 2-application/number-gini as question 5" in said
    said = dtcourse(course, "exam", EXAM, "2/number-gini", "--replace").output
    assert "Removed 2-application/number-entropy." in said
    assert list(points(course)) == ["number-gini"]
    dtcourse(course, "exam", EXAM, "2/number-gini", "2/number-entropy")
    assert points(course)["number-entropy"] == 7
    assert all(note in plan.read_text() for note in ["= 7  # hard", "# Ask Jo."])


def test_a_typed_paper_keeps_its_pdfs_and_the_exam_its_kind(dtcourse, course):
    type_in(sheet_of(course), {"001": {"version": "C!"}})
    for _ in ("while it is only in the sheet", "once it is saved"):
        said = dtcourse(course, "exam", EXAM, "--personal", fails=True).output
        assert "keeps its lettered versions" in said
        dtcourse(course, "marks", EXAM)
    said = dtcourse(course, "exam", EXAM, "--versions", 1).output
    assert "Removed key-B.pdf, paper-B.pdf" in said
    assert "version C are typed in" in said
    left = sorted(path.stem for path in (course.root / "exams" / EXAM).glob("*.pdf"))
    assert left == ["key-A", "key-C", "paper-A", "paper-C"]


def test_the_page_size_is_read_in_any_case(dtcourse, course):
    edit(exams.plan_path(course, EXAM), '"A4"  #', '"letter"  #')
    dtcourse(course, "exam", EXAM, "--versions", 1)
    assert b"612 792" in (course.root / "exams" / EXAM / "paper-A.pdf").read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ('"A4"  #', '"A5"  #', 'page is \'A5\'. Write "A4" or "Letter"'),
        ("= 3\n", '= "3"\n', "number-entropy has '3'. Write its points"),
        ("title =", "titel =", "no setting 'titel'. Write title."),
        ("formulas = true", 'formulas = "no"', "Write true or false"),
        ("= 3\n", '= 3\npage = "A4"\n', "Move its line above [questions]"),
        ("[questions]\n", "", "Move its line under [questions]"),
        ('"Midterm"', "Midterm", "That line is: title = Midterm"),
    ],
)
def test_a_fault_in_the_exams_file_is_put_plainly(dtcourse, course, old, new, advice):
    edit(exams.plan_path(course, EXAM), old, new)
    assert advice in dtcourse(course, "exam", EXAM, fails=True).output


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("[total]\n", f"[weights]\n{EXAM} = 20\n[total]\n", "is a second [weights]. Move"),
        ("[due]\n", f'timezone = "UTC"\n[due]\n{EXAM} = 2027-03-04\n', "never late"),
        ("[container]\n", f"[container]\n{EXAM} = 20\n", "move the line under [weights]"),
    ],
)
def test_an_exam_in_the_wrong_place_of_the_settings_is_explained(
    dtcourse, course, old, new, advice
):
    edit(course.root / "course.toml", old, new)
    assert advice in dtcourse(course, "status", fails=True).output


@pytest.mark.parametrize("words", [["Midterm"], ["midtrem"], ["midtrem", "2/number-gini", "--add"]])
def test_a_misspelt_name_leads_to_the_exam(dtcourse, with_exam, words):
    said = dtcourse(with_exam, "exam", *words, fails=True).output
    assert re.search("Did you mean .*midterm", said)


def test_a_level_alone_lists_its_exercises(dtcourse, with_exam):
    said = dtcourse(with_exam, "exam", "final", "2", "6").output
    assert re.search(r"2/number-entropy +The entropy of a node +number +3", said)
    assert re.search(r"6/number-depth .* needs a computer", said)
    assert with_exam.exams == [EXAM]


def test_a_marked_exam_outlives_edits_to_the_lessons(dtcourse, course):
    type_in(sheet_of(course), {"001": {"version": "A", **written_on(course, "A")}})
    dtcourse(course, "marks", EXAM)
    lesson = course.root / "solutions" / "2-application" / "lesson.md"
    edit(lesson, "# Level", "# Week")
    assert exported(dtcourse, course)["001"]["score"] == 9
    lesson.write_text(re.sub(r"\{\{ number-entropy.*", "", lesson.read_text("utf-8")), "utf-8")
    dtcourse(course, "grade", EXAM)
    assert exported(dtcourse, course)["001"]["score"] == 9


def test_an_exam_asks_what_no_notebook_has(dtcourse, course):
    exercises = course.root / "solutions" / "2-application" / "exercises.py"
    before = exercises.read_text("utf-8")
    unseen = 'Written("written-why", points=2, prompt="Why?", rubric=[(1, "Says.")], model="So.")'
    exercises.write_text(
        f"{before}\nfrom autograde.exercises import Written\nw = {unseen}", "utf-8"
    )
    assert "as in the notebook" not in dtcourse(course, "exam", "final", "2/written-why").output
    assert list(bank.entries(course, "final")) == ["written-why"]
    exercises.write_text(before, "utf-8")
    assert "put it back into solutions/" in dtcourse(course, "exam", "final", fails=True).output


def test_the_papers_in_a_renamed_folder_are_not_printed_over(dtcourse, course):
    folder = exams.plan_path(course, EXAM).parent.rename(course.root / "exams" / "old")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert "its old name again" in dtcourse(course, "exam", "old", fails=True).output
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert "exam.toml is gone" in " ".join(dtcourse(course, "status").output.split())


def test_next_year_is_told_how_the_exam_was_printed(dtcourse, course, tmp_path):
    said = dtcourse(course, "init", tmp_path / "next", "--from", course.root).output
    assert f"dtcourse exam {EXAM} --versions 3" in said
