"""However an instructor writes a test, right, wrong and blank work gets stock nbgrader's mark."""

import pytest
from marking.plain import answer, automatic_scores, hand_in_answers, locked, write_source
from marking.plain import graded_test as check
from marking.ways import WAYS
from notebook_edits import stock

from autograde.course import Course

STUDENTS = ("right", "wrong", "blank")


def course_of_ways(root, dtcourse, moment):
    course = Course(root)
    cells = [locked("imports", f"import os\nMOMENT = {moment}")]
    for way in WAYS:
        if way.set_up:
            cells.append(locked(f"{way.name}-set-up", way.own(way.set_up)))
        cells += [answer(f"{way.name}-answer"), check(way.name, way.own(way.test))]
        for name, text in way.files.items():
            path = course.folder("source", "lab", way.own(name))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(way.own(text))
            path.chmod(0o755 if name.endswith(".sh") else 0o644)
    write_source(course, ways=cells, base=[answer("base-answer"), locked("four", "")])
    (root / "shared.txt").write_text("4")
    course.folder("source", "lab", "linked.txt").symlink_to(root / "shared.txt")
    dtcourse(course, "release", "lab")
    for student in STUDENTS:
        answers = {f"{w.name}-answer": w.own(getattr(w, student, "")) for w in WAYS}
        base = {"base-answer": "FOUR = 4"}
        hand_in_answers(course, student, {} if student == "blank" else answers | base)
    return course


def marks_by_way(course):
    scores = automatic_scores(course, "lab")
    return {way.name: tuple(scores[s, "ways", way.name][0] for s in STUDENTS) for way in WAYS}


def test_each_way_gets_its_recorded_marks(tmp_path, dtcourse, graded):
    course = course_of_ways(tmp_path, dtcourse, moment=0)
    found = graded(course, "lab")
    assert marks_by_way(course) == {way.name: way.marks for way in WAYS}
    # In one way the wrong work writes no module, and so may have left a file at home.
    assert [entry["flags"] for entry in found.values()] == [[], [], ["missing-package"]]


@pytest.mark.slow
def test_stock_gives_the_recorded_marks_but_for_the_intended_differences(tmp_path, dtcourse):
    course = course_of_ways(tmp_path, dtcourse, moment=0.5)
    stock(course, "autograde", "lab")
    assert marks_by_way(course) == {way.name: way.stock or way.marks for way in WAYS}
    assert {way.name for way in WAYS if way.stock} == {
        "numpy-float",
        "numpy-int",
        "numpy-0d",
        "student-prints",
        "student-logs",
        "student-module-prints",
        "warns-while-captured",
        "complaint-after-flood",
    }
