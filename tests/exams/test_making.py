"""`dtcourse exam`: the first time, the second time, and after a change of mind."""

import shutil
import zipfile

import pypdfium2
import pytest
from exam_papers import EXAM, QUESTIONS, STUDENTS, edit, sheet_of, type_in, variant_on

from autograde.course import Course
from autograde.records import bank, exams, roster

DRAWN = ["number-entropy", "number-split", "choice-range"]


def text_of(course, file, exam=EXAM):
    with pypdfium2.PdfDocument(course.root / "exams" / exam / file) as pdf:
        return " ".join(" ".join(page.get_textpage().get_text_range() for page in pdf).split())


def dealt(course, versions="ABC", exam=EXAM):
    return [variant_on(course, v, name, exam)["numbers"] for v in versions for name in DRAWN]


def files(course, exam=EXAM):
    return sorted(path.name for path in (course.root / "exams" / exam).iterdir())


def test_each_version_has_its_own_numbers_and_only_its_key_has_the_answers(with_exam):
    for version in "ABC":
        paper = text_of(with_exam, f"paper-{version}.pdf")
        key = text_of(with_exam, f"key-{version}.pdf")
        assert f"Version {version}" in paper
        for other in "ABC":
            variant = variant_on(with_exam, other, "number-entropy")
            yes, no = variant["numbers"]["counts"]
            assert (f"{yes} Yes and {no} No" in paper) == (other == version)
        for step in variant_on(with_exam, version, "number-split")["steps"]:
            if step["value"] % 1:
                assert f"{step['value']:.3f}" in key
                assert f" {step['value']:.3f} " not in paper


def test_nothing_of_it_is_published_or_sent_to_gradescope(dtcourse, course):
    for command in (
        ["release"],
        ["gradescope"],
        ["collect"],
        ["groups"],
        ["times"],
        ["key", "--out", "key.pdf"],
    ):
        said = dtcourse(course, command[0], EXAM, *command[1:], fails=True).output
        assert "is an exam on paper" in said
    for step in ("source", "release"):
        assert not list(course.folder(step).glob(f"{EXAM}*"))
    dtcourse(course, "gradescope", "2")
    with zipfile.ZipFile(course.root / "2-application-gradescope.zip") as archive:
        about_it = {name: archive.read(name) for name in archive.namelist() if EXAM in name}
    assert about_it.pop(f"course/exams/{EXAM}/exam.toml") == b""
    assert set(about_it) <= {f"course/bank/receipts/{EXAM}.json"}


def test_the_numbers_stay_through_edits_and_more_or_fewer_versions(dtcourse, course):
    before = dealt(course)
    plan = exams.plan_path(course, EXAM)
    edit(plan, '"Midterm"', '"Trees, #1"')
    edit(plan, '"2-application/number-entropy" = 3\n', "")
    edit(plan, 'weights" = 2\n', 'weights" = 2\n"2/number-entropy" = 4.5  # last\n')
    dtcourse(course, "exam", EXAM, *QUESTIONS, "--versions", 4)
    assert "# last" in plan.read_text()
    paper = text_of(course, "paper-D.pdf")
    assert "Trees, #1" in paper
    assert "4. The entropy of a node 4.5 points" in paper
    dtcourse(course, "exam", EXAM, "--versions", 1)
    assert files(course) == ["exam.toml", "key-A.pdf", "paper-A.pdf"]
    assert dealt(course) == before
    assert dealt(course, "D")[0] not in before


def test_other_exercises_replace_the_questions_until_a_paper_is_typed_in(dtcourse, course):
    entropy = dealt(course)[0]
    dtcourse(
        course, "exam", EXAM, "2/number-slip", "3/number-slip", "2/number-entropy", "--replace"
    )
    names = ["number-slip", "number-slip-in-3-analysis", "number-entropy"]
    assert list(bank.entries(course, EXAM)) == names
    assert variant_on(course, "A", "number-entropy")["numbers"] == entropy
    dtcourse(course, "sheets", EXAM)
    type_in(sheet_of(course), {"001": {"version": "A"}})
    dtcourse(course, "marks", EXAM)
    assert (
        "another name"
        in dtcourse(course, "exam", EXAM, "2/number-gini", "--add", fails=True).output
    )
    assert "so it stays" in dtcourse(course, "exam", EXAM, "--delete", fails=True).output


def test_a_new_student_changes_nobody_elses_personal_paper(dtcourse, course):
    dtcourse(course, "exam", EXAM, "--personal")
    assert files(course) == ["exam.toml", "keys.pdf", "papers.pdf"]
    codes = list(map(exams.load_deal(course, EXAM).code_of, STUDENTS))
    before = [dealt(course, [code]) for code in codes]
    assert len(set(map(str, before))) == len(STUDENTS)
    roster.save(course, [roster.Student("000", "Late Comer"), *roster.load(course)])
    dtcourse(course, "exam", EXAM)
    assert [dealt(course, [code]) for code in codes] == before
    papers = text_of(course, "papers.pdf")
    assert all(word in papers for word in ["Late Comer", "Simulated 004", *codes])


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["2", "2/number-gini"], "stands for the level 2-application"),
        (["Total", "2/number-gini"], "stands for the course's total"),
        (["MIDTERM", "2/number-gini"], "stands for midterm"),
        (["../up", "2/number-gini"], "cannot be an exam's name"),
        (["2/number-gini"], "cannot be an exam's name"),
        (["final"], "name exercises"),
        (["final", "number-gini"], "as LEVEL/EXERCISE"),
        (["final", "2/gini"], "number-gini"),
        (["final", "9/number-gini"], "no level '9'"),
        (["final", "midterm/number-entropy"], "no lesson"),
        (["final", "2/number-gini", "2-application/number-gini"], "twice"),
        (["final", "6/number-depth"], "with a computer"),
        (["final", "6/written-report"], "needs a computer"),
        (["final", "5/written-trust", "5/tree-mushrooms"], "Put that before it"),
        (["final", "--delete"], "no exam 'final'"),
    ],
)
def test_a_bad_request_is_explained_and_leaves_nothing(dtcourse, with_exam, words, advice):
    assert advice in dtcourse(with_exam, "exam", *words, fails=True).output
    assert with_exam.exams == [EXAM]


@pytest.mark.parametrize(
    ("old", "new"),
    [('"A4"  #', '"A5"  #'), ("= 3\n", "= 0\n"), ("title =", "titel ="), ("= 3\n", "= three\n")],
)
def test_a_fault_in_the_exams_file_names_the_file(dtcourse, course, old, new):
    edit(exams.plan_path(course, EXAM), old, new)
    assert "exam.toml cannot be read" in dtcourse(course, "exam", EXAM, fails=True).output


def test_lost_files_never_lead_to_other_numbers(dtcourse, course):
    before = dealt(course)
    shutil.rmtree(course.root / "exams")
    bank.path_of(course, EXAM).unlink()
    assert "exam.toml is gone" in dtcourse(course, "exam", EXAM, fails=True).output
    dtcourse(course, "exam", EXAM, *QUESTIONS)
    assert dealt(course) == before
    shutil.rmtree(course.root / "bank" / "reserved")
    assert "Restore it" in dtcourse(course, "exam", EXAM, fails=True).output


def test_a_deleted_exam_leaves_no_trace_but_its_numbers_are_not_used_again(dtcourse, course):
    before = dealt(course)
    trial = sheet_of(course).with_name("trial.xlsx")
    type_in(sheet_of(course), {"001": {"version": "A"}}, trial)
    assert "typed into it" in dtcourse(course, "exam", EXAM, "--delete", fails=True).output
    trial.unlink()
    dtcourse(course, "exam", EXAM, "--delete")
    assert [path.parent.name for path in course.root.rglob(f"*{EXAM}*")] == ["reserved"]
    assert EXAM not in dtcourse(course, "status").output
    dtcourse(course, "exam", EXAM, *QUESTIONS, "--versions", 3)
    assert not [n for n in dealt(course) if n in before and "question" not in n]


def test_next_year_has_the_questions_and_the_weight_but_new_numbers(dtcourse, course, tmp_path):
    edit(course.root / "course.toml", "[weights]\n", f"[weights]\n{EXAM} = 20\n")
    dtcourse(".", "init", tmp_path / "next", "--from", course.root)
    following = Course(tmp_path / "next")
    assert files(following) == ["exam.toml"]
    assert f"not printed\n    next: dtcourse exam {EXAM}" in dtcourse(following, "status").output
    assert "no papers yet" in dtcourse(following, "sheets", EXAM, fails=True).output
    dtcourse(following, "exam", EXAM, "--versions", 3)
    assert dealt(following) != dealt(course)


def test_an_exam_does_not_take_a_levels_short_name(dtcourse, course):
    dtcourse(course, "exam", "test-2", "2/number-gini", "--versions", 1)
    assert course.level("2") == "2-application"
    assert "has changed" not in dtcourse(course, "status").output
