"""After a faulty exercise: a dry run, marks for everyone, and returned marks that are kept."""

import shutil

import pytest
from any_order.small_course import LEVEL, Key, Shelf
from small_course import everything, hand_in_lab, write_lab

from autograde.course import Course, write_whole

MENDED = Key(offset=1)  # under it, the slip is right


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    return Shelf(tmp_path_factory.mktemp("shelf"))


def hand_in(shelf, course, student, draft):
    path = course.folder("submitted", student, LEVEL, f"{LEVEL}.ipynb")
    write_whole(path, shelf.notebook(student, draft))


@pytest.fixture(scope="module")
def marked(shelf, dtcourse):
    course = shelf.course(Key(), shelf.folder / "marked")
    (course.root / "course.toml").write_text("")
    for student, draft in {"ann": "right", "bo": "slip", "cy": "right"}.items():
        hand_in(shelf, course, student, draft)
    dtcourse(course, "grade", LEVEL)
    return course


@pytest.fixture
def course(marked, tmp_path):
    return Course(shutil.copytree(marked.root, tmp_path / "course"))


@pytest.fixture
def scores(course, graded):
    def of(exercise="number-product"):
        return [entry["exercises"][exercise]["score"] for entry in graded(course, LEVEL).values()]

    return of


def page_of(course, student):
    return course.folder("feedback", student, LEVEL, f"{LEVEL}.html").read_text("utf-8")


def test_a_dry_run_tells_who_would_move_and_writes_nothing(course, dtcourse, shelf, scores):
    dtcourse(course, "override", LEVEL, "cy", "number-product", 1)
    dtcourse(course, "feedback", LEVEL)
    MENDED.write(course)
    hand_in(shelf, course, "di", "slip")
    before = everything(course)
    said = " ".join(dtcourse(course, "grade", LEVEL, "--dry-run", "--timeout", 9).output.split())
    assert everything(course) == before
    assert "ann 4 2 Key or limits changed: number-product 2 → 0" in said
    assert "bo 2 4 Key or limits changed: number-product 0 → 2" in said
    assert "cy " not in said, "a mark by hand stands"
    assert "would move: 2" in said and "first time: 1" in said
    assert f"dtcourse keep {LEVEL}" in said
    assert scores() == [0, 2, 1, 2]


def test_a_dry_run_shows_new_and_withdrawn_work(course, dtcourse, shelf):
    dtcourse(course, "override", LEVEL, "ann", "written-why", 2)
    hand_in(shelf, course, "ann", "reworded")
    shutil.rmtree(course.folder("submitted", "bo", LEVEL))
    said = " ".join(dtcourse(course, "grade", LEVEL, "--dry-run").output.split())
    assert "New submission: written-why 2 → pending" in said
    assert "bo pending none The work is now missing" in said
    assert course.folder("autograded", "bo", LEVEL).exists()


def test_a_dry_run_names_the_real_file_of_a_broken_key(course, dtcourse):
    path = course.root / "solutions" / LEVEL / "exercises.py"
    path.write_text("1 / 0")
    assert str(path) in dtcourse(course, "grade", LEVEL, "--dry-run", fails=True).output


def test_a_dry_run_serves_a_plain_assignment(course, dtcourse):
    write_lab(course)
    dtcourse(course, "release", "lab")
    hand_in_lab(course)
    dtcourse(course, "grade", "lab")
    write_lab(course, {"easy": ("assert double(0) == 0", 1), "hard": ("assert double(2) == 4", 2)})
    before = everything(course)
    assert "hard 0 → 2" in dtcourse(course, "grade", "lab", "--dry-run").output
    assert everything(course) == before


def test_everyone_who_hands_in_gets_a_credited_exercise(course, dtcourse, shelf, scores):
    dtcourse(course, "override", LEVEL, "cy", "written-why", 0.5)
    assert "moved: 3" in dtcourse(course, "credit", LEVEL, "written-why", "number-product").output
    hand_in(shelf, course, "di", "slip")
    assert scores() == scores("written-why") == [2, 2, 2, 2]
    assert "pending" not in dtcourse(course, "export", LEVEL).output
    dtcourse(course, "feedback", LEVEL)
    assert "Everyone was given full marks" in page_of(course, "bo")
    assert "✗" not in page_of(course, "bo")
    assert "--undo" in dtcourse(course, "override", LEVEL, "bo", "written-why", 1).output

    dtcourse(course, "keep", LEVEL)
    dtcourse(course, "credit", LEVEL, "number-product", "--undo")
    assert dtcourse(course, "credit", LEVEL).output.endswith("full marks for written-why.\n")
    dtcourse(course, "credit", LEVEL, "--undo")
    assert scores() == [2, 0, 2, 0]
    assert scores("written-why") == [None, 1, 0.5, None]


def test_credit_refuses_an_unknown_exercise(course, dtcourse):
    assert "only: number-product" in dtcourse(course, "credit", LEVEL, "x", fails=True).output


@pytest.mark.parametrize("keep_first", [True, False])
def test_a_mended_key_lowers_no_returned_mark(course, dtcourse, shelf, scores, keep_first):
    dtcourse(course, "feedback", LEVEL)
    hand_in(shelf, course, "di", "right")
    dtcourse(course, "grade", LEVEL)  # di's mark is not returned
    if keep_first:
        dtcourse(course, "keep", LEVEL)
    MENDED.write(course)
    said = dtcourse(course, "grade", LEVEL).output
    assert ("dtcourse keep" in said) != keep_first
    assert ("ann " in said.partition("Who needs")[0]) != keep_first, "only if her mark moves"
    if not keep_first:
        assert scores() == [0, 2, 0, 0]
        dtcourse(course, "keep", LEVEL, "code-double")
        assert scores() == [0, 2, 0, 0]
        dtcourse(course, "keep", LEVEL)
    assert scores() == [2, 2, 2, 0]
    dtcourse(course, "feedback", LEVEL)
    assert "you keep the mark" in page_of(course, "ann")
    assert "you keep the mark" not in page_of(course, "bo")
    dtcourse(course, "keep", LEVEL, "--undo")
    assert scores() == [0, 2, 0, 0]


def test_a_kept_mark_gives_way_to_a_person_and_to_another_answer(course, dtcourse, shelf, scores):
    dtcourse(course, "credit", LEVEL, "written-why")
    dtcourse(course, "export", "total", "--out", course.root / "total.csv")
    dtcourse(course, "keep", LEVEL)
    dtcourse(course, "override", LEVEL, "cy", "number-product", 0.5)
    hand_in(shelf, course, "ann", "slip")
    assert scores() == [0, 0, 0.5]


def test_keep_says_when_nothing_was_returned(course, dtcourse):
    assert "none to keep" in dtcourse(course, "keep", LEVEL, fails=True).output
    dtcourse(course, "export", LEVEL, "--out", course.root / "all-pending.csv")
    dtcourse(course, "credit", LEVEL, "written-why")
    dtcourse(course, "export", LEVEL)  # it is only looked at
    dtcourse(course, "keep", LEVEL, fails=True)
    dtcourse(course, "export", LEVEL, "--format", "blackboard")
    dtcourse(course, "keep", LEVEL)


def test_new_points_name_those_whose_percentage_falls(course, dtcourse):
    for student, mark in {"ann": 2, "bo": 1, "cy": 0}.items():
        dtcourse(course, "override", LEVEL, student, "written-why", mark)
    Key(points=4).write(course)
    for options in (["--dry-run"], []):
        said = " ".join(dtcourse(course, "grade", LEVEL, *options).output.split())
        assert "The maximum goes from 6 to 8." in said
        assert "their grade in an LMS: 1 (cy)." in said
