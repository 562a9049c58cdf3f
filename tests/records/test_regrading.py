"""Grading again: only what changed, and never at the cost of a person's work."""

import json
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from nbgrader.api import Gradebook
from notebook_edits import LEVEL, edit, hand_in, rewrite

from autograde.records import bank, gradebook, roster
from autograde.simulation import Simulator

COMMAND = [sys.executable, "-c", "from autograde.cli import main; main()", "--course"]


def partly_wrong_class(course, size):
    simulator = Simulator(course, LEVEL)
    for student in (f"s{number:03}" for number in range(size)):
        simulator.hand_in(student, simulator.notebook(student, "partly-wrong"))
    return simulator


def contents(course):
    with closing(sqlite3.connect(course.gradebook)) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        tables = ["student", "submitted_assignment", "submitted_notebook", "grade", "comment"]
        rows = {table: sorted(db.execute(f"SELECT * FROM {table}"), key=str) for table in tables}
        rows["results"] = sorted(
            db.execute("SELECT student, digest, key, result FROM dtcourse_result")
        )
    files = course.folder("autograded").rglob("*.ipynb")
    return rows, {str(path.relative_to(course.root)): path.read_bytes() for path in files}


def test_a_second_run_marks_only_what_changed(course, dtcourse):
    simulator = partly_wrong_class(course, 4)
    hand_in(course, "empty", {f"{LEVEL}.ipynb": b""})
    assert "marked 5, unchanged 0" in dtcourse(course, "grade", LEVEL).output
    course.folder("submitted", "s000", LEVEL, f"{LEVEL}.ipynb").touch()
    assert "marked 0, unchanged 5" in dtcourse(course, "grade", "2", "--timeout", 7).output
    simulator.hand_in("s001", simulator.notebook("s001", "blank"))
    assert "dtcourse grade" in dtcourse(course, "feedback", LEVEL, fails=True).output
    shutil.rmtree(course.folder("autograded", "s002"))
    said = dtcourse(course, "grade", LEVEL).output
    assert "marked 2, unchanged 3" in said
    assert "s001" in said and "New submission" in said and "s002" not in said


def test_a_mend_keeps_numbers_manual_marks_and_comments_and_shows_who_moved(
    course, dtcourse, graded
):
    simulator = Simulator(course, LEVEL)
    for student, habit in [("right", "perfect"), ("blank", "blank")]:
        simulator.hand_in(student, simulator.notebook(student, habit))
    graded(course)
    with Gradebook(f"sqlite:///{course.gradebook}") as book:
        book.find_grade("code-gini-test", LEVEL, LEVEL, "blank").manual_score = 1.5
        book.find_comment("code-gini", LEVEL, LEVEL, "blank").manual_comment = "Shown in class."
        book.db.commit()
    before = bank.load(course, LEVEL)
    lesson, exercises = (
        course.root / "solutions" / LEVEL / name for name in ("lesson.md", "exercises.py")
    )
    exercises.write_text(
        exercises.read_text()
        + "\nimport dataclasses\ncode_entropy = dataclasses.replace(code_entropy, points=5)\n"
    )
    edit(lesson, "{{ choice-gini }}", "")
    (course.root / "secret.txt").write_text("even another secret")
    assert (
        "dtcourse grade" in dtcourse(course, "export", LEVEL, "--format", "json", fails=True).output
    )
    said = dtcourse(course, "grade", LEVEL).output
    assert "code-entropy 3 → 5" in said and "released again" in said
    found = graded(course)
    assert (found["right"]["score"], found["right"]["max_score"], found["blank"]["score"]) == (
        21,
        21,
        1.5,
    )
    assert not found["blank"]["exercises"]["code-gini"]["pending"]
    assert gradebook.results(course, LEVEL)[0].marks["code-gini"].comment == "Shown in class."
    after = bank.load(course, LEVEL)
    assert (after["frozen"], after["salt"]) == (before["frozen"], before["salt"])
    lesson.write_text(lesson.read_text() + "\n{{ choice-gini }}\n")
    assert graded(course)["right"]["score"] == 22
    with Gradebook(f"sqlite:///{course.gradebook}") as book:
        assert book.find_submission(LEVEL, "right").score == 22
    assert "must stay" in dtcourse(course, "release", LEVEL, "--redraw", fails=True).output


def test_a_mark_by_hand_awaits_review_once_its_answer_changes(course, dtcourse, graded):
    simulator = Simulator(course, LEVEL)
    simulator.hand_in("s1", simulator.notebook("s1", "blank"))
    graded(course)
    dtcourse(course, "override", LEVEL, "s1", "code-gini", 1)
    dtcourse(course, "override", LEVEL, "s1", "code-entropy", 2)
    simulator.hand_in("s1", rewrite(simulator.notebook("s1", "blank"), "code-gini", "gini = len"))
    for extra in (b"1", b"2"):  # and a further regrade does not forget it
        hand_in(course, "s1", {"notes.txt": extra})
        marks = graded(course)["s1"]["exercises"]
        assert [
            (marks[n]["score"], marks[n]["pending"]) for n in ("code-gini", "code-entropy")
        ] == [(1, True), (2, False)]
    dtcourse(course, "override", LEVEL, "s1", "code-gini", 1)
    assert not graded(course)["s1"]["exercises"]["code-gini"]["pending"]


def test_whose_numbers_count(course, dtcourse, graded):
    names = ["alias", "borrower", "lender", "none", "typo", "friend", "absent"]
    roster.save(course, [roster.Student(name, aliases=[f"00{n}"]) for n, name in enumerate(names)])
    simulator = Simulator(course, LEVEL)
    for student, typed in {
        "alias": " 000 ",
        "borrower": "LENDER",
        "lender": "Lender",
        "typo": "tpyo",
        "friend": "tpyo",
    }.items():
        simulator.hand_in(student, simulator.notebook(typed))
    simulator.hand_in("none", rewrite(simulator.notebook("none"), "student-id", 'STUDENT_ID = ""'))
    found = graded(course)

    def standing(student):
        entry = found[student]
        return entry["score"] == 20, entry["flags"], entry["exercises"]["number-entropy"]["pending"]

    assert standing("alias") == standing("lender") == (True, [], False)
    assert standing("borrower") == (False, ["classmate-id"], False)
    assert standing("none") == (True, ["no-id"], False)
    assert standing("typo") == standing("friend") == (True, ["unknown-id"], True)
    assert (found["absent"]["status"], found["absent"]["score"]) == ("missing", None)
    dtcourse(course, "accept", LEVEL, "absent", fails=True)
    assert "marked 1" in dtcourse(course, "accept", LEVEL, "typo").output
    assert "Other numbers" in dtcourse(course, "reject", LEVEL, "--all").output
    found = graded(course)
    assert (standing("typo"), standing("friend")) == (
        (True, [], False),
        (False, ["rejected-id"], False),
    )


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("2027-01-15 12:00:00.5 UTC", "2027-01-15 12:00:00.500000"),
        ("2027-01-15 12:00:00 America/New_York\n", "2027-01-15 17:00:00.000000"),
        ("2027-01-15T12:00+01:00", "2027-01-15 11:00:00.000000"),
        ("soon", None),
    ],
)
def test_the_time_of_handing_in_is_kept_in_utc(course, graded, text, stored):
    partly_wrong_class(course, 1)
    hand_in(course, "s000", {"timestamp.txt": text.encode()})
    assert graded(course)["s000"]["flags"] == ([] if stored else ["timestamp"])
    assert gradebook.results(course, LEVEL)[0].timestamp == stored


@pytest.mark.slow
def test_two_runs_at_once_beside_a_marker_corrupt_nothing(make_course, graded):
    clean, busy = make_course(), make_course(name="busy")
    for course in (clean, busy):
        partly_wrong_class(course, 1)
        graded(course)
        partly_wrong_class(course, 40)
    runs = [subprocess.Popen([*COMMAND, busy.root, "grade", LEVEL]) for _ in range(2)]
    while True:  # as formgrader would
        with Gradebook(f"sqlite:///{busy.gradebook}") as book:
            book.find_comment("code-gini", LEVEL, LEVEL, "s000").manual_comment = str(time.time())
            book.db.commit()
        if all(run.poll() is not None for run in runs):
            break
        time.sleep(0.05)
    assert [run.returncode for run in runs] == [0, 0]
    exported = graded(busy)
    assert exported["s000"]["exercises"]["code-gini"].pop("comment")
    assert exported == graded(clean)
    assert contents(busy)[0]["grade"] == contents(clean)[0]["grade"]


@pytest.mark.slow
def test_killed_at_random_moments_it_ends_as_one_clean_run(make_course):
    kills = 20
    size = 60
    clean, random = make_course(), Random(5)
    partly_wrong_class(clean, size)
    fresh = shutil.copytree(clean.root, clean.root.with_name("fresh"))
    started = time.monotonic()
    subprocess.run([*COMMAND, clean.root, "grade", LEVEL], check=True)
    whole, interrupted = time.monotonic() - started, 0
    for number in range(kills):
        course = type(clean)(shutil.copytree(fresh, fresh.with_name(f"killed-{number}")))
        with subprocess.Popen([*COMMAND, course.root, "grade", LEVEL]) as run:
            time.sleep(whole * random.uniform(0.05, 0.8 if number else 0.1))
            run.kill()
        interrupted += run.returncode != 0
        subprocess.run([*COMMAND, course.root, "grade", LEVEL], check=True)
        assert contents(course) == contents(clean)
    assert interrupted


def test_the_hash_that_picks_a_students_numbers_never_changes():
    from dtlesson.ids import pick

    exercise = {"numbers_of": "number-entropy", "variants": range(120)}
    assert [pick("salt", exercise, name) for name in ("s01", " S01 ", "Zoë", 42)] == [79, 79, 84, 1]


@pytest.mark.slow
def test_the_demo_has_every_habit(tmp_path, dtcourse):
    said = dtcourse(tmp_path, "demo", tmp_path / "demo", "--level", "2").output
    found = json.loads(dtcourse(tmp_path / "demo", "export", LEVEL, "--format", "json").stdout)
    assert [entry["score"] for entry in found[:3]] == [20, 0, 17]
    assert (
        len(found) == len(list((tmp_path / "demo/feedback").glob(f"*/{LEVEL}/{LEVEL}.html"))) == 30
    )
    assert "Who needs attention" in said and "did not finish" in said
    paper = said.splitlines()[-1].split(maxsplit=2)[-1]
    assert Path(paper).read_bytes().startswith(b"%PDF")


def test_the_demo_takes_some_levels_or_all(tmp_path, dtcourse):
    said = dtcourse(tmp_path, "demo", tmp_path / "demo", "--level", "2", "--all", fails=True).output
    assert "either --level or --all" in said and not (tmp_path / "demo").exists()


@pytest.mark.slow
def test_marks_by_hand_survive_a_typo_a_drop_and_new_points(course, dtcourse, graded):
    partly_wrong_class(course, 1)
    graded(course)
    dtcourse(course, "override", LEVEL, "s000", "code-gini", 1.5)
    lesson = course.root / "solutions" / LEVEL / "lesson.md"
    whole = lesson.read_text()
    for slip, words in [("{ code-gini }}", "as {{ its-id }}"), ("", "--forget-marks")]:
        lesson.write_text(whole.replace("{{ code-gini }}", slip))
        assert words in dtcourse(course, "grade", LEVEL, fails=True).output
    lesson.write_text(whole)
    with lesson.with_name("exercises.py").open("a") as file:
        file.write("import dataclasses\ncode_gini = dataclasses.replace(code_gini, points=1)\n")
    said = dtcourse(course, "grade", LEVEL).output
    assert "scaled" in said and "differed" not in said
    assert graded(course)["s000"]["exercises"]["code-gini"]["score"] == 0.5
    lesson.write_text(whole.replace("{{ code-gini }}", ""))
    dtcourse(course, "release", LEVEL, "--forget-marks")
    assert "code-gini" not in graded(course)["s000"]["exercises"]
