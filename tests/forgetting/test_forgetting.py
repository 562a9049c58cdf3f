"""`forget` leaves no trace of a student, and moves nobody else's marks."""

import json
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest
from any_order.small_course import LEVEL, Key, Shelf
from click.testing import CliRunner
from exam_papers import sheet_of, type_in
from forgetting.searching import found_in
from nbgrader.api import Gradebook
from pairs import NUMBER, WRITTEN, Desk
from reviewing import page_of, row, save
from small_course import everything

from autograde.cli import main
from autograde.course import Course
from autograde.records import gradebook

ROSTER = """Student,ID,SIS Login ID,Email,Section
"Quillon, Zoë",70011,zquillon,zq@x.edu,Tue
"Lund, Jon",70012,jlund,jl@x.edu,Tue
"Osei, Ama",70013,aosei,ao@x.edu,Thu
"Park, Min",70014,mpark,mp@x.edu,Thu
"Roe, Cy",70015,croe,cr@x.edu,Thu
"""
TRACES = ["quillon", "zoë", r"zo\\u00eb", r"(?<![\d.a-f])70011(?![\da-f])", "zq@x"]
HER_OWN = ["marmalade", "first go at it", "see me about this", "was ill", "271828"]
SETTINGS = """timezone = "Europe/London"
[late]
percent_a_day = 25
[due]
1-short = 2026-03-03 12:00:00
[extensions]
1-short."zquillon" = 2026-03-09  # Zoë Quillon was ill
"""
TIMES = "student,submitted\nzquillon,2026-03-05 09:00\njlund,2026-03-04 09:00\n"


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    return Shelf(tmp_path_factory.mktemp("shelf"))


def desk_in(folder, shelf, dtcourse):
    """All that the instructor downloads is kept in the course folder."""
    course = shelf.course(Key(), folder / "course")
    (course.root / "downloads").mkdir()
    desk = Desk(shelf, course, dtcourse, course.root / "downloads")
    desk.settle("")
    dtcourse(course, "roster", desk.file(ROSTER, "gradebook.csv"))
    desk.settle(SETTINGS)
    return desk


def others(desk, *gone):
    """Their grades, and the comments on each mark."""
    exported = {s: entry for s, entry in desk.exported().items() if s not in gone}
    for entry in exported.values():
        entry.pop("members", None)
        for part in entry["exercises"].values():
            part["comment"] = bool(part.get("comment"))
    return exported


def assert_marks_stay(desk, before):
    """At once, after reading every sheet again, and when all is marked from the start."""
    assert others(desk) == before
    said = desk.run("marks")
    assert "left out" not in said and ("Saved 0 marks" in said or "No sheet" in said)
    shutil.rmtree(desk.course.folder("autograded"))
    assert "moved" not in desk.run("grade")
    assert others(desk) == before


@pytest.fixture(scope="module")
def term(shelf, dtcourse, tmp_path_factory):
    desk = desk_in(tmp_path_factory.mktemp("term"), shelf, dtcourse)
    desk.collect({"quillonzoe_70011_1_w.ipynb": desk.work("zquillon", words="My first go at it.")})
    (desk.folder / "download.zip").rename(desk.folder / "early.zip")
    desk.collect(
        {
            "quillonzoe_70011_5_w.ipynb": desk.work("zquillon", words="Marmalade, I think."),
            "lundjon_70012_6_w.ipynb": desk.work(
                "jlund", words="Zoë Quillon told me. Thanks, Zoë."
            ),
            "oseiama_70013_7_w.ipynb": desk.work("zquillon", words="On borrowed numbers."),
            "parkmin_70014_8_w.ipynb": desk.work("zq@x.edu", words="On numbers by email."),
            "roecy_70015_9_w.ipynb": desk.work("croe", "slip", words="Quite apart."),
        }
    )
    desk.run("grade")
    desk.run("accept", "aosei")
    desk.run("times", desk.file(TIMES, "times.csv"))
    desk.run("review")
    page = page_of(desk.course, level=LEVEL)
    rows = [
        row(page, "Marmalade", [1, 2], "See me about this."),
        row(page, "told me", [1], "Quillon did?"),
    ]
    save(page.with_suffix(".csv"), rows)
    desk.run("marks")
    desk.fill_sheet({"70013": 1})
    desk.fill_sheet({"70014": 0.5})
    desk.run("override", "zquillon", NUMBER, 1)
    desk.run("excuse", "zquillon")
    for command in ("feedback", "report", "keep", "gradescope"):
        desk.run(command)
    Key(weights=(1, 3)).write(desk.course)  # Jon keeps the 1 that was returned, and not 0.5
    desk.run("grade")
    desk.run("feedback")
    root = desk.course.root
    desk.run("export", "--out", root / "grades.csv")
    desk.run("export", "--format", "json", "--out", root / "grades.json")
    desk.run("key", "--student", "zquillon", "--out", root / "zquillon.html")
    dtcourse(desk.course, "exam", "final", f"1/{NUMBER}", "--personal")
    dtcourse(desk.course, "sheets", "final")
    typed = {f"{NUMBER}.answer": "271828"}
    type_in(sheet_of(desk.course, "final"), {"70011": typed, "70012": {f"{NUMBER}.answer": "1"}})
    for command in ("marks", "review", "feedback"):
        dtcourse(desk.course, command, "final")
    (root / "list.txt").write_bytes(ROSTER.encode("utf-16"))
    shutil.move(shutil.make_archive(root.parent / "backup", "zip", root), root)
    return desk


@pytest.fixture
def desk(term, shelf, dtcourse, tmp_path):
    course = Course(shutil.copytree(term.course.root, tmp_path / "course"))
    return Desk(shelf, course, dtcourse, course.root / "downloads")


def test_no_trace_is_left_and_nobody_else_moves(desk, dtcourse):
    root = desk.course.root
    before = others(desk, "70011")
    assert before["70013"]["exercises"][NUMBER]["score"] == 2, "on her numbers"
    assert before["70012"]["exercises"][WRITTEN]["score"] == 1
    assert len(found_in(root, *TRACES)) > 50 and found_in(root, *HER_OWN)
    said = dtcourse(desk.course, "forget", "zquillon", "--yes").output
    assert "submitted/70011/1-short" in said and "downloads/download.zip" in said
    assert "cannot search" not in said
    assert not found_in(root, *TRACES, *HER_OWN)
    assert_marks_stay(desk, before)
    assert len(zipfile.ZipFile(root / "downloads" / "download.zip").namelist()) == 4
    assert len((root / "grades.csv").read_text().splitlines()) == 5
    [jon] = [r for r in gradebook.results(desk.course, LEVEL) if r.student == "70012"]
    assert jon.marks[WRITTEN].answer == "forgotten1 told me. Thanks, forgotten1."
    assert jon.marks[WRITTEN].ticks and jon.marks[WRITTEN].comment == "forgotten1 did?"

    desk.run("collect", root / "downloads" / "download.zip")
    dtcourse(desk.course, "roster", root / "downloads" / "gradebook.csv")
    for command in ("grade", "feedback", "report", "review", "sheets"):
        desk.run(command)
    dtcourse(desk.course, "exam", "final")
    assert "left out" not in dtcourse(desk.course, "marks", "final").output
    assert others(desk) == before
    assert found_in(root, *TRACES, *HER_OWN) == []
    dtcourse(desk.course, "forget", "zquillon", "--yes", fails=True)
    assert "stand-in" in dtcourse(desk.course, "forget", "forgotten1", "--yes", fails=True).output


@pytest.mark.parametrize("typed", ["n\n", ""])
def test_it_asks_first_and_changes_nothing_unasked(desk, typed):
    before = everything(desk.course)
    words = ["--course", str(desk.course.root), "forget", "70011"]
    result = CliRunner().invoke(main, words, input=typed)
    assert result.exit_code == 1 and "It deletes:" in result.output
    assert everything(desk.course) == before


def test_it_names_what_it_cannot_search(desk, dtcourse):
    (desk.course.root / "scans.pdf").write_bytes(b"%PDF-1.7 and more")
    (desk.course.root / "cut-off.zip").write_bytes(b"PK\3\4 and no more")
    said = dtcourse(desk.course, "forget", "croe", "--yes").output
    assert {"scans.pdf", "cut-off.zip"} <= set(said.partition("cannot search")[2].split())
    assert (desk.course.root / "scans.pdf").exists()


def test_a_file_that_was_not_placed_loses_their_id(desk, dtcourse):
    desk.run("collect", desk.file(desk.work("70011"), "mine.ipynb"))
    assert "--assign mine=70011" in dtcourse(desk.course, "forget", "70011", "--yes").output
    assert found_in(desk.course.root, *TRACES) == []
    assert "mine.ipynb" in desk.run("collect", desk.folder / "download.zip")


def test_a_partner_keeps_the_groups_mark_until_they_go_too(shelf, dtcourse, tmp_path):
    desk = desk_in(tmp_path, shelf, dtcourse)
    desk.groups("group,student\nOak,zquillon\nOak,jlund\nOak,mpark\n")
    ours = desk.work("zquillon", words="Marmalade, say Zoë Quillon and Jon.")
    desk.collect({"oak_70011_5_w.ipynb": ours, "roecy_70015_9_w.ipynb": desk.work("croe")})
    desk.run("times", desk.file(TIMES, "times.csv"))
    desk.run("grade")
    desk.fill_sheet({"70011": 1.5})
    desk.run("override", "jlund", WRITTEN, 1, "--alone")
    desk.run("feedback")
    before = others(desk, "70011")
    assert [before[s]["score"] for s in ("70012", "70014")] == [5, 5.5], "by her extension"
    said = dtcourse(desk.course, "forget", "70011", "--yes").output
    assert "counts for 70012, 70014" in said
    assert found_in(desk.course.root, *TRACES) == []
    assert_marks_stay(desk, before)
    desk.run("feedback")
    with Gradebook(f"sqlite:///{desk.course.gradebook}") as book:
        assert book.find_submission(LEVEL, "forgotten1").score == 5.5

    dtcourse(desk.course, "forget", "jlund", "--yes")
    assert_marks_stay(desk, {s: before[s] for s in before if s != "70012"})
    dtcourse(desk.course, "forget", "mpark", "--yes")
    assert found_in(desk.course.root, "marmalade", "jlund", "mpark") == []


@pytest.mark.parametrize("row", ["Oak,jlund\n", "Ash,jlund\n", ",jlund\n", ""])
def test_a_list_of_groups_without_the_erased_keeps_their_partners_work(
    shelf, dtcourse, tmp_path, row
):
    desk = desk_in(tmp_path, shelf, dtcourse)
    desk.groups("group,student\nOak,zquillon\nOak,jlund\n")
    desk.collect({"oak_70011_5_w.ipynb": desk.work("zquillon")})
    desk.run("grade")
    dtcourse(desk.course, "forget", "70011", "--yes")
    for _ in range(2):
        desk.groups(f"group,student\n{row}Elm,mpark\nElm,croe\n")
        desk.run("grade")
        assert desk.marks(NUMBER)["70012"] == 2
    assert "No hand-in counts" in desk.groups("group,student\nOak,jlund\nOak,mpark\n")
    for _ in range(3):
        desk.run("groups", "--undo")
    desk.groups(f"group,student\n{row}Elm,mpark\nElm,croe\n")
    desk.run("grade")
    assert desk.marks(NUMBER)["70012"] == 2
    assert "send them their page: 70012" in desk.run("feedback")
    dtcourse(desk.course, "forget", "70012", "--yes")
    assert "70012" not in (desk.course.root / "groups.json").read_text("utf-8")


def test_short_ids_leave_the_same_numbers_in_other_answers_alone(shelf, dtcourse, tmp_path):
    desk = desk_in(tmp_path, shelf, dtcourse)
    desk.settle("")
    (desk.course.root / "roster.json").unlink()
    shutil.rmtree(desk.course.root / "collected", ignore_errors=True)
    product = shelf.answers("bo", "right")[1][NUMBER].split('"')[1]
    desk.hand_in("bo", desk.work("bo", words=f"It is {product}."))
    desk.hand_in("cy", desk.work(product))
    desk.hand_in(product, desk.work(product, words="Marmalade."))
    desk.run("grade")
    desk.run("accept", "cy")
    before = others(desk, product)
    own = desk.course.folder("submitted", "bo", LEVEL, f"{LEVEL}.ipynb")
    as_sent = own.read_bytes()
    dtcourse(desk.course, "forget", product, "--yes")
    assert own.read_bytes() == as_sent
    assert found_in(desk.course.root, "marmalade", rf"id\W{{1,6}}{product}\b", f"/{product}$") == []
    assert not (desk.course.root / "roster.json").exists()
    assert_marks_stay(desk, before)


def test_a_course_of_format_1_and_its_backup_forget_too(dtcourse, tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "stored" / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    course = Course(tmp_path / "midterm")

    def exported(level):
        entries = json.loads(dtcourse(course, "export", level, "--format", "json").stdout)
        return [entry for entry in entries if entry["student"] not in ("11", "13")]

    levels = ["1-recognition", "2-application", "lab"]
    before = list(map(exported, levels))
    traces = ["quill", r"\bmara\b", "neilbo", "bneil", "well put", r"/1[13](/|$)"]
    assert found_in(course.root / "backups", *traces)
    for student in ("mquill", "13"):
        dtcourse(course, "forget", student, "--yes")
    assert found_in(course.root, *traces) == []
    assert list(map(exported, levels)) == before
