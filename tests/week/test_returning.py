"""Feedback follows from the course as it is now, and is known to be stale when it does not."""

import io
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from msgspec import structs

from autograde.course import Course
from autograde.model.marks import NO_ANSWER, Mark, Pending
from autograde.model.names import Cause, Flag, Status
from autograde.model.wording import counted
from autograde.records import downloads, gradebook, grades, pages, roster
from autograde.reports.causes import for_staff, for_student

LEVEL = "2-application"
ROSTER = "Student,ID,SIS Login ID,Section\nAnn,1,ann,A\nBo,2,bo,A\n"
OTHERS = "Cy,3,cy,A\nDi,4,di,A\nEd,5,ed,A\nFay,6,fay,A\n"
ZIP = f"feedback/{LEVEL}-for-canvas.zip"


@pytest.fixture(scope="module")
def answered(released, dtcourse, work, zip_of, tmp_path_factory):
    folder = tmp_path_factory.mktemp("answered")
    course = Course(shutil.copytree(released(LEVEL).root, folder / "course"))
    (folder / "class.csv").write_text(ROSTER + OTHERS)
    files = {
        "ann_1_91_hw.ipynb": work("ann"),
        "bo_LATE_2_92_hw.ipynb": work("bo"),
        "cy_3_93_hw.pdf": "%PDF-1.4",
        "di_4_94_hw.docx": "not a notebook",
        "ed_5_95_hw.py": "print(1)",
    }
    dtcourse(course, "roster", folder / "class.csv")
    dtcourse(course, "collect", LEVEL, zip_of(files, folder / "download.zip"))
    dtcourse(course, "grade", LEVEL)
    dtcourse(course, "feedback", LEVEL)
    return course


@pytest.fixture
def course(answered, copy_of):
    return copy_of(answered)


def stale(course):
    course = Course(course.root)  # with its settings read afresh
    return pages.stale(course, LEVEL, gradebook.results(course, LEVEL))


def page(course, student):
    return course.folder("feedback", student, LEVEL, f"{LEVEL}.html")


def zipped(course):
    with ZipFile(course.root / ZIP) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_page_is_stale_when_anything_that_it_shows_changes(dtcourse, course, collect, work):
    def refresh(*students):
        assert stale(course) == list(students)
        assert (
            f"{counted(len(students), 'student')} is stale"
            in dtcourse(course, "export", LEVEL).stderr
        )
        dtcourse(course, "feedback", LEVEL)
        assert stale(course) == []

    assert "stale" not in dtcourse(course, "export", LEVEL).stderr
    dtcourse(course, "override", LEVEL, "1", "code-gini", "1")
    refresh("1")
    dtcourse(course, "override", LEVEL, "1", "code-gini", "1", "--comment", "See me.")
    refresh("1")
    (course.root / "course.toml").write_text("[late]\nflat_percent = 10")
    refresh("2")
    roster.save(
        course, [structs.replace(s, name="Cyd") if s.id == "3" else s for s in roster.load(course)]
    )
    refresh("3")
    page(course, "1").write_text("<html>Somebody else's page</html>")
    page(course, "2").write_bytes(page(course, "2").read_bytes()[:-200])
    page(course, "3").unlink()
    refresh("1", "2", "3")
    collect({"ann_1_99_hw-1.ipynb": work("ann", "blank")})
    assert stale(course) == ["1"]
    dtcourse(course, "grade", LEVEL)
    refresh("1")


def test_a_class_of_which_only_some_have_the_solutions_is_stale(dtcourse, course):
    without = page(course, "2").read_bytes()
    dtcourse(course, "feedback", LEVEL, "--solutions")
    assert stale(course) == []
    page(course, "2").write_bytes(without)
    assert stale(course) == ["2"]


def test_a_refused_feedback_changes_nothing_and_leaves_every_page_in_doubt(dtcourse, course):
    before = zipped(course)
    settings = 'timezone = "UTC"\n[extensions]\n2-application.nobody = 2026-03-04'
    (course.root / "course.toml").write_text(settings)
    assert "nobody" in dtcourse(course, "feedback", LEVEL, fails=True).output
    assert zipped(course) == before
    assert stale(course) == ["1", "2", "3", "4", "5"]


def test_dropped_students_and_withdrawn_work_lose_their_page_and_place_in_the_zip(
    dtcourse, course, enrol
):
    (own := page(course, "3").with_name("notes.html")).write_text("The instructor's own.")
    enrol(ROSTER, "--drop-others")
    shutil.rmtree(course.folder("submitted", "2"))
    assert stale(course) == ["2", "3", "4", "5"]
    assert "withdrawn work: 2, 3, 4, 5" in dtcourse(course, "feedback", LEVEL).output
    assert list(zipped(course)) == ["ann_1_91_hw.ipynb"]
    assert set(course.folder("feedback").rglob("*.html")) == {page(course, "1"), own}
    assert stale(course) == []


def test_the_zip_for_another_lms_is_removed(dtcourse, course):
    downloads.save(course, LEVEL, downloads.Download("blackboard"))
    dtcourse(course, "feedback", LEVEL)
    assert not list(course.folder("feedback").glob("*.zip"))


def test_unreadable_work_is_answered_in_a_file_that_opens_under_its_name(answered):
    files = {name.partition("_")[2]: data for name, data in zipped(answered).items()}
    assert files["3_93_hw.pdf"].startswith(b"%PDF") and b"could not be read" in files["3_93_hw.pdf"]
    document = ElementTree.fromstring(
        ZipFile(io.BytesIO(files["4_94_hw.docx"])).read("word/document.xml")
    )
    assert "The cause: hw.docx" in "".join(document.itertext())
    assert b"The cause: hw.py" in files["5_95_hw.py"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_a_message_and_leaves_no_half_of_a_file(dtcourse, course, monkeypatch):
    def open_on_a_full_disk(path, *how, **options):
        path.touch()
        return Path("/dev/full").open("wb")

    dtcourse(course, "override", LEVEL, "1", "code-gini", "1")
    (out := course.root / "grades.csv").write_text("last week's")
    monkeypatch.setattr("autograde.course.open", open_on_a_full_disk, raising=False)
    for command in (["feedback", LEVEL], ["export", LEVEL, "--out", out]):
        assert "The disk is full" in dtcourse(course, *command, fails=True).output
    assert out.read_text() == "last week's"
    assert not [*course.root.rglob("*.part"), *course.root.glob("feedback/*.zip")]
    assert stale(course) == ["1"]


def test_a_page_says_why_a_mark_is_pending_and_whose_fault_a_failure_was(
    dtcourse, course, monkeypatch
):
    ann, bo, *_ = gradebook.results(course, LEVEL)
    lacking = Mark(0, 3, message="NameError: sympy").held(Cause.MISSING_PACKAGE, "We lack sympy.")
    stray = Mark(0, 3, message=NO_ANSWER).held(Cause.STRAY_WORK)
    marks = ann.marks | {"code-gini": lacking, "code-entropy": stray}
    ann = replace(
        ann, marks=marks, flags={Flag.DENIED: "For staff", Flag.NO_ID: "No ID was typed."}
    )
    bo = replace(bo, status=Status.UNREADABLE, marks={}, flags={Flag.NOT_MARKED: "For staff"})
    monkeypatch.setattr(grades, "marked", lambda course, level: [ann, bo])
    dtcourse(course, "feedback", LEVEL)
    anns, bos = (BeautifulSoup(page(course, s).read_text("utf-8"), "html.parser") for s in "12")
    assert "14 of 20 points so far" in anns.text and "No ID was typed." in anns.text
    assert "We lack sympy." in anns.find(id="code-gini").text
    assert "may be in another cell" in anns.find(id="code-entropy").text
    assert not any(words in anns.text for words in ("0\xa0/", "NameError", NO_ANSWER, "For staff"))
    assert "the grader failed" in bos.text and "need not hand it in again" in bos.text
    assert "For staff" not in bos.text and "could not be read" not in bos.text


@pytest.mark.parametrize("cause", Cause)
def test_each_cause_has_words_for_staff_and_for_the_student(cause):
    assert for_staff(cause) and for_student(Pending(cause)).endswith(".")


def test_staleness_needs_no_slow_import():
    code = "import sys, autograde.records.pages; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"jinja2", "markdown_it", "nbgrader", "pandas"} & set(loaded)


@pytest.mark.slow
def test_pages_that_stock_nbgrader_overwrites_are_noticed_and_restored(dtcourse, course):
    ours = page(course, "1").read_bytes()
    stock = [sys.executable, "-m", "nbgrader", "generate_feedback", LEVEL, "--force"]
    subprocess.run([*stock, "--student", "1"], cwd=course.root, check=True)
    assert stale(course) == ["1"]
    dtcourse(course, "feedback", LEVEL)
    assert page(course, "1").read_bytes() == ours
