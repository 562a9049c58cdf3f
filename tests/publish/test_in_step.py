"""A release follows its source, and a refused or broken one leaves the course whole."""

import errno
import io
import json
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from notebook_edits import edit
from small_course import TESTS, everything, hand_in_lab, write_lab
from traitlets.config import Config

import autograde
from autograde.course import Course, write_whole
from autograde.publish import gradescope
from autograde.publish.freshness import out_of_step
from autograde.publish.refresh import release_if_edited
from autograde.records import assignment, bank, gradebook
from autograde.records.key import key_digest

STORED = Path(__file__).parents[1] / "stored/format-1.tar.xz"


def scores(entry):
    return {name: mark["score"] for name, mark in entry["exercises"].items()}


def exported(dtcourse, course, level):
    [entry] = json.loads(dtcourse(course, "export", level, "--format", "json").stdout)
    return scores(entry)


def press_generate(course, level):
    """As formgrader's button does."""
    config = Config(course.nbgrader)
    config.CourseDirectory.root = str(course.root)
    api = NbGraderAPI(CourseDirectory(config=config), config=config)
    return api.generate_assignment(level)


def in_zip(course, level, name):
    return zipfile.Path(course.folder("release", f"{level}.zip"), f"{level}/{name}").read_text()


@pytest.fixture
def for_stock(small_graded, tmp_path):
    """Under a path that stock nbgrader can take."""
    return Course(shutil.copytree(small_graded.root, tmp_path / "course"))


def test_odd_characters_in_the_path_change_nothing(small_original, small, dtcourse):
    assert list(small_original.root.parent.iterdir()) == [small_original.root]
    assert exported(dtcourse, small, "small") == {"number-half": 2}
    assert exported(dtcourse, small, "lab") == {"easy": 1, "hard": 0}


def test_an_assignment_with_an_odd_name_is_released_without_its_checkpoints(fresh, dtcourse):
    name = "lab [1] (b)? {x} 5%"
    write_lab(fresh, name=name)
    source = fresh.folder("source", name)
    shutil.copytree(source, source / ".ipynb_checkpoints")
    dtcourse(fresh, "release", name)
    assert zipfile.ZipFile(fresh.folder("release", f"{name}.zip")).namelist() == [
        f"{name}/lab.ipynb"
    ]
    assert "2 * x" not in in_zip(fresh, name, "lab.ipynb")
    assert assignment.maxima(fresh, name) == {"easy": 1, "hard": 2}
    write_lab(fresh, name="c++")
    assert "Rename" in dtcourse(fresh, "release", "c++", fails=True).output


@pytest.mark.parametrize(
    ("file", "outdated"),
    [
        ("other/exercises.py", True),
        ("small/offset.txt", True),
        ("small/files/new.csv", True),
        ("small/lesson.md", False),
        ("small/unused.py", False),
        ("other/lesson.md", False),
        ("functions/thresholds.py", False),
    ],
)
def test_only_an_edit_that_a_level_depends_on_blocks_its_export(small, dtcourse, file, outdated):
    path = small.root / "solutions" / file
    path.parent.mkdir(exist_ok=True)
    with path.open("a") as opened:
        opened.write("\n# a comment\n")
    dtcourse(small, "export", "small", fails=outdated)
    assert bool(out_of_step(small, "small")) == (outdated or file == "small/lesson.md")


def test_a_mend_in_another_level_or_a_data_file_is_regraded(small, graded):
    edit(small.root / "solutions/other/exercises.py", "x / 2", "x / 2 + 1")
    assert graded(small, "small")["s1"]["score"] == 0
    (small.root / "solutions/small/offset.txt").write_text("-1")
    assert graded(small, "small")["s1"]["score"] == 2


def test_dropping_an_exercise_from_the_lesson_blocks_the_export(small, dtcourse):
    edit(small.root / "solutions/small/lesson.md", "{{ number-half }}", "")
    assert "dtcourse grade" in dtcourse(small, "export", "small", fails=True).output


def test_a_plain_assignments_tests_are_changed_after_grading(for_stock, dtcourse, graded):
    course = for_stock
    dtcourse(course, "override", "lab", "s1", "easy", 0.5)
    write_lab(course, {"easy": ("", 1 / 3), "hard": ("assert double(2) == 4", 2), "new": ("", 4)})
    for name in ("export", "feedback"):
        assert "dtcourse grade" in dtcourse(course, name, "lab", fails=True).output
    assert "lab.ipynb has changed" in dtcourse(course, "grade", "lab").output
    with Gradebook(f"sqlite:///{course.gradebook}") as book:
        grades = book.find_submission_notebook("lab", "lab", "s1").grades
        assert {grade.name: grade.score for grade in grades} == {"easy": 1 / 6, "hard": 2, "new": 4}
    write_lab(course, {"hard": TESTS["hard"]})
    before = everything(course)
    for name in ("release", "grade"):
        assert "--forget-marks" in dtcourse(course, name, "lab", fails=True).output
    assert everything(course) == before
    dtcourse(course, "release", "lab", "--forget-marks")
    assert scores(graded(course, "lab")["s1"]) == {"hard": 0}


def test_a_comment_alone_keeps_its_cell_from_being_dropped(for_stock, dtcourse):
    with Gradebook(f"sqlite:///{for_stock.gradebook}") as book:
        book.find_comment("answer", "lab", "lab", "s1").manual_comment = "See me."
        book.db.commit()
    edit(for_stock.folder("source", "lab", "lab.ipynb"), '"grade_id": "answer"', '"grade_id": "a"')
    assert "--forget-marks" in dtcourse(for_stock, "release", "lab", fails=True).output


def test_a_mark_on_earlier_work_and_a_tests_own_comment_are_guarded_too(small, dtcourse, graded):
    dtcourse(small, "override", "lab", "s1", "hard", 1, "--comment", "Nearly.")
    edit(small.folder("submitted", "s1", "lab", "lab.ipynb"), "x * x", "x ** 2")
    assert graded(small, "lab")["s1"]["pending"]
    write_lab(small, {"easy": TESTS["easy"]})
    assert "--forget-marks" in dtcourse(small, "release", "lab", fails=True).output
    dtcourse(small, "release", "lab", "--forget-marks")
    write_lab(small)
    assert not graded(small, "lab")["s1"]["pending"]
    assert gradebook.results(small, "lab")[0].marks["hard"].comment == ""


def test_running_the_source_notebook_is_no_edit(small, dtcourse):
    path = small.folder("source", "lab", "lab.ipynb")
    edit(path, '"execution_count": null', '"execution_count": 1')
    assert "marked 0, unchanged 1" in dtcourse(small, "grade", "lab").output


def test_a_release_by_stock_nbgrader_is_used_until_its_source_changes(tmp_path, dtcourse, graded):
    course = Course(tmp_path)
    write_lab(course)
    assert press_generate(course, "lab")["success"]
    released = course.folder("release", "lab", "lab.ipynb")
    made = released.stat().st_mtime_ns
    hand_in_lab(course)
    assert graded(course, "lab")["s1"]["score"] == 1
    assert released.stat().st_mtime_ns == made
    edit(course.folder("source", "lab", "lab.ipynb"), "== 6", "> 0")
    assert graded(course, "lab")["s1"]["score"] == 3


def test_formgraders_generate_keeps_figures_marks_and_the_zip(for_stock, dtcourse):
    course = for_stock
    released = course.folder("release", "small", "small.ipynb")
    before = released.read_text()
    assert '"a figure\\n"' in before
    assert press_generate(course, "small")["success"]
    assert released.read_text() == before
    assert out_of_step(course, "small") is None
    dtcourse(course, "override", "lab", "s1", "hard", 1)
    write_lab(course, {"hard": ("", 4), "added": ("", 1)})
    assert press_generate(course, "lab")["success"]
    assert '"added"' in in_zip(course, "lab", "lab.ipynb")
    write_lab(course, {"added": ("", 1)})
    assert "--forget-marks" in press_generate(course, "lab")["log"]
    with Gradebook(f"sqlite:///{course.gradebook}") as book:
        assert book.find_grade("hard", "lab", "lab", "s1").manual_score == 2


def test_generated_files_that_are_gone_or_cut_off_are_made_again(small, dtcourse):
    made = [small.folder(step, "small", "small.ipynb") for step in ("source", "release")]
    made.append(small.folder("release", "lab", "lab.ipynb"))
    before = [path.read_bytes() for path in made]
    for path in made:
        path.write_bytes(path.read_bytes()[:200])
    for level in ("small", "lab"):
        assert "marked 0, unchanged 1" in dtcourse(small, "grade", level).output
    assert [path.read_bytes() for path in made] == before
    shutil.rmtree(small.folder("release"))
    shutil.rmtree(small.folder("source", "small"))
    for level in ("small", "lab"):
        assert "marked 0, unchanged 1" in dtcourse(small, "grade", level).output
    small.folder("release", "lab.zip").unlink()
    dtcourse(small, "grade", "lab")
    assert [path.read_bytes() for path in made] == before
    assert in_zip(small, "lab", "lab.ipynb").encode() == before[-1]


def test_a_cut_off_plain_source_is_named_and_changes_nothing(small, dtcourse):
    small.folder("source", "lab", "lab.ipynb").write_text('{"cells": [')
    before = everything(small)
    assert "lab.ipynb is damaged" in dtcourse(small, "grade", "lab", fails=True).output
    assert "dtcourse grade" in dtcourse(small, "export", "lab", fails=True).output
    assert everything(small) == before


def test_a_lost_bank_is_named_and_can_be_drawn_again(small, dtcourse):
    path = bank.path_of(small, "small")
    before = path.read_bytes()
    for text in ("[]", "{}", '{"salt": 1'):
        path.write_text(text)
        assert "is damaged" in dtcourse(small, "grade", "small", fails=True).output
    path.unlink()
    for name in ("grade", "feedback", "report"):
        assert "is gone. Restore it" in dtcourse(small, name, "small", fails=True).output
    assert "same numbers" in dtcourse(small, "release", "small").output
    assert path.read_bytes() == before


def test_each_redraw_gives_new_numbers_which_the_secret_cannot_replace(fresh, dtcourse):
    drawn = {str(bank.load(fresh, "small")["frozen"])}
    for _ in range(2):
        dtcourse(fresh, "release", "small", "--redraw")
        drawn.add(str(bank.load(fresh, "small")["frozen"]))
    assert len(drawn) == 3
    bank.path_of(fresh, "small").unlink()
    assert "other questions" in dtcourse(fresh, "release", "small", fails=True).output


def test_a_lost_gradebook_is_replaced_only_on_request(small, dtcourse, graded):
    for lose in (lambda path: path.write_bytes(b""), Path.unlink):
        lose(small.gradebook)
        before = everything(small)
        for words in ("status", "release lab", "grade small", "export total", "feedback lab"):
            assert "Restore it" in dtcourse(small, *words.split(), fails=True).output
        assert everything(small) == before
    dtcourse(small, "release", "lab", "--new-gradebook")
    assert assignment.maxima(small, "small") == {"number-half": 2}
    assert graded(small, "lab")["s1"]["score"] == 1


def test_an_older_gradebook_is_brought_in_step(small, dtcourse, graded):
    dtcourse(small, "override", "lab", "s1", "hard", 1)
    older = small.gradebook.read_bytes()
    write_lab(small, TESTS | {"hard": ("assert False", 6)})
    write_lab(small, name="later")
    for name in ("lab", "later"):
        dtcourse(small, "release", name)
    small.gradebook.write_bytes(older)
    for name in ("lab", "later"):
        assert f"dtcourse grade {name}" in dtcourse(small, "export", name, fails=True).output
    assert scores(graded(small, "lab")["s1"]) == {"easy": 1, "hard": 3}
    assert "did not have later" in dtcourse(small, "grade", "later").output
    assert assignment.maxima(small, "later") == {"easy": 1, "hard": 2}


def test_a_full_disk_changes_nothing(small, dtcourse, monkeypatch):
    def copy_until_full(source, target, **options):
        if small.root in Path(target).parents:
            raise OSError(errno.ENOSPC, "No space left on device")
        return copyfile(source, target, **options)

    write_lab(small, {"easy": ("", 5)})
    before = everything(small)
    copyfile = shutil.copyfile
    monkeypatch.setattr(shutil, "copyfile", copy_until_full)
    assert "No space left" in dtcourse(small, "release", "lab", fails=True).output
    assert everything(small) == before


class Killed(BaseException):
    pass


@pytest.mark.parametrize(
    "renames", [3, *(pytest.param(n, marks=pytest.mark.slow) for n in (0, 1, 2, 4, 5, 6))]
)
def test_a_release_that_is_cut_short_is_finished_by_grade(
    small, dtcourse, graded, monkeypatch, renames
):
    def failing(rename):
        def counted(path, target):
            if small.root in path.parents and not path.name.endswith("json.part"):
                done.append(path)
            if len(done) > renames or (renames == 6 and path.parent.name == "receipts"):
                raise Killed
            return rename(path, target)

        return counted

    dtcourse(small, "override", "small", "s1", "number-half", 1)
    edit(small.root / "solutions/small/exercises.py", "points=2", "points=6")
    done = []
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Path, "rename", failing(Path.rename))
        patch.setattr(Path, "replace", failing(Path.replace))
        dtcourse(small, "release", "small")
    entry = graded(small, "small")["s1"]
    assert (entry["score"], entry["max_score"]) == (3, 6)
    assert "6 points" in in_zip(small, "small", "small.ipynb")
    assert not list(small.root.glob("edited-*"))


def test_another_version_releases_a_level_again(small, monkeypatch):
    key = key_digest(small, "small")
    monkeypatch.setattr(autograde, "__version__", "99")
    assert "The notebook was built by dtcourse" in release_if_edited(small, "small")[0]
    assert release_if_edited(small, "small") == release_if_edited(small, "lab") == []
    assert key_digest(small, "small") == key


def test_a_level_that_was_not_edited_is_checked_without_slow_imports(small):
    script = (
        "import pathlib, sys\n"
        "from autograde.course import Course\n"
        "from autograde.publish.refresh import release_if_edited\n"
        "assert release_if_edited(Course(pathlib.Path(sys.argv[1])), 'small') == []\n"
        "print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script, small.root], text=True).split()
    assert not {"nbgrader", "nbformat", "numpy", "pandas"} & set(modules)


def test_gradescope_gets_the_courses_lessons_but_not_the_shipped_ones(fresh, tmp_path, monkeypatch):
    wanted = ["autograde/course.py", "dtlesson/lesson.py", "dtlib/tree.py"]
    unwanted = ["autograde/solutions/draws.py", "autograde/publish/upgrade/base.zip"]
    for name in wanted + unwanted:
        write_whole(tmp_path / "installed" / name, "")
    monkeypatch.setattr(gradescope, "PACKAGES", tmp_path / "installed")
    data = gradescope.autograder(fresh, "small", sandbox=True, minutes=10)
    names = zipfile.ZipFile(io.BytesIO(data)).namelist()
    assert "course/solutions/small/exercises.py" in names
    assert {name for name in names if name.startswith("package/")} == {
        f"package/{name}" for name in wanted
    }


@pytest.fixture
def midterm(tmp_path, dtcourse):
    with tarfile.open(STORED) as archive:
        archive.extractall(tmp_path, filter="data")
    course = Course(tmp_path / "midterm")
    dtcourse(course, "status")  # the first command migrates the folder
    return course


def test_a_course_of_format_1_keeps_its_keys_and_numbers(midterm):
    levels = ["1-recognition", "2-application", "lab"]
    stored = [{one.row["key"] for one in gradebook.stored(midterm, n).values()} for n in levels]
    assert [{key_digest(midterm, level)} for level in levels] == stored
    frozen = bank.load(midterm, "2-application")["frozen"]
    assert "an earlier dtcourse" in release_if_edited(midterm, "2-application")[0]
    assert release_if_edited(midterm, "2-application") == release_if_edited(midterm, "lab") == []
    assert bank.load(midterm, "2-application")["frozen"] == frozen
    assert [{key_digest(midterm, level)} for level in levels] == stored
    assert not list(midterm.root.glob("edited-*"))


def test_an_edit_to_a_plain_assignment_of_format_1_is_noticed(midterm):
    key = key_digest(midterm, "lab")
    edit(midterm.folder("source", "lab", "lab.ipynb"), "assert ", "assert True or ")
    assert key_digest(midterm, "lab") != key
    assert "has changed" in release_if_edited(midterm, "lab")[0]
    assert key_digest(midterm, "lab") != key


@pytest.mark.slow
def test_the_solutions_of_format_1_pass_every_check(midterm, dtcourse):
    for level in midterm.levels:
        dtcourse(midterm, "release", level)
    assert len(assignment.released(midterm)) == 7
