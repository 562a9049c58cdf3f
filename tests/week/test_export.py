import json
import re
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.api import Gradebook

from autograde.course import write_whole
from autograde.model.times import moment
from autograde.records import downloads, policy, roster
from autograde.records.downloads import Download, Receipt
from autograde.records.roster import Student

LEVEL = "2-application"
LMSS = ["canvas", "moodle", "blackboard", "brightspace"]
TIMES = {  # New York's clocks go forward on 8 March
    "early": "2026-03-07 17:00:59 UTC",
    "hour": "2026-03-07 18:00:00 UTC",
    "days": "2026-03-08 16:30:00 UTC",
    "month": "2026-04-07 17:00:00 UTC",
}
DUE = 'timezone = "America/New_York"\n[due]\n2-application = 2026-03-07 12:00:00\n'


@pytest.fixture(scope="module")
def marked(graded_course):
    def hand_in(simulator):
        for student, time in TIMES.items():
            simulator.hand_in(student, simulator.notebook(student))
            simulator.course.folder("submitted", student, LEVEL, "timestamp.txt").write_text(time)
        simulator.hand_in("typo", simulator.notebook("typo", "mistyped-id"))
        simulator.hand_in("junk", {"not": "a notebook"})

    students = [Student(name, aliases=[f"{name}@x.edu"]) for name in [*TIMES, "typo", "junk"]]
    return graded_course(LEVEL, [*students, Student("absent", "=HYPERLINK(1)")], hand_in)


@pytest.fixture
def course(marked, copy_of):
    return copy_of(marked)


@pytest.fixture
def export(dtcourse, course):
    def run(settings="", *options, level=LEVEL):
        (course.root / "course.toml").write_text(settings)
        result = dtcourse(course, "export", level, "--format", "json", *options)
        return {entry["student"]: entry for entry in json.loads(result.stdout)}

    return run


def kept(entries):
    return [round(100 * entries[name]["score"] / entries[name]["max_score"]) for name in TIMES]


def grades_in(rows):
    """Each student's grade in an LMS's table."""
    head, *body = rows
    column = -2 if head[-1] == "End-of-Line Indicator" else -1
    names = [*TIMES, "typo", "junk", "absent"]
    return {name: row[column] for row in body for name in names if name in row}


def change(course, student, **fields):
    roster.save(
        course, [replace(s, **fields) if s.id == student else s for s in roster.load(course)]
    )


def set_columns(course, points):
    write_whole(downloads.folder(course, "columns.json"), json.dumps(points))


def in_gradebook(course, statement):
    with closing(sqlite3.connect(course.gradebook)) as db, db:
        db.execute(statement)


def page_of(course, student):
    return course.folder("feedback", student, LEVEL, f"{LEVEL}.html").read_text("utf-8")


def report_of(dtcourse, course):
    return Path(dtcourse(course, "report", LEVEL).stdout.strip()).read_text("utf-8")


def test_json_gives_a_score_only_to_graded_work(export):
    entries = export()
    assert {
        s: (e["status"], e["score"]) for s, e in entries.items() if e["status"] != "graded"
    } == {
        "absent": ("missing", None),
        "junk": ("unreadable", None),
    }
    gini = entries["early"]["exercises"]["code-gini"]
    assert gini == {"score": 3, "max_score": 3, "mistake": None, "pending": False, "cause": None}
    assert entries["typo"]["exercises"]["number-gini"]["cause"] == "which-paper"
    assert entries["typo"]["pending"] and entries["typo"]["flags"] == ["unknown-id"]


def test_a_spreadsheet_leaves_unknown_grades_empty_and_runs_no_name(dtcourse, course, rows_of):
    result = dtcourse(course, "export", LEVEL)
    rows = rows_of(result)
    assert [row[0] for row in rows if not row[3]] == ["absent", "junk", "typo"]
    assert "3 of 7 students have an empty grade: 1 missing, 1 pending, 1 unr" in result.stderr
    assert not any(cell.startswith("=") for row in rows for cell in row)


@pytest.mark.parametrize("form", LMSS)
def test_an_lms_gets_no_row_that_we_do_not_know(dtcourse, course, rows_of, form):
    result = dtcourse(course, "export", LEVEL, "--format", form)
    assert grades_in(rows_of(result)) == dict.fromkeys(TIMES, "20")
    assert not any(name in result.stdout for name in ("absent", "junk", "typo"))
    assert "3 of 7 students are left out: 1 missing, 1 pending, 1 unreadable" in result.stderr
    assert "pending (the typed ID must be accepted or rejected): typo" in result.stderr
    assert "missing: =HYPERLINK(1) (absent)" in result.stderr
    assert "unreadable: junk" in result.stderr
    zeros = dtcourse(course, "export", LEVEL, "--format", form, "--missing-as-zero")
    assert grades_in(rows_of(zeros)) == dict.fromkeys(TIMES, "20") | {"absent": "0"}
    assert not any(cell.startswith("=") for row in rows_of(zeros) for cell in row)


@pytest.mark.parametrize("form", LMSS)
def test_points_scale_the_grades_for_any_lms(dtcourse, course, rows_of, form):
    result = dtcourse(course, "export", LEVEL, "--format", form, "--points", "7.5")
    assert grades_in(rows_of(result))["early"] == "7.5"


def test_points_must_be_positive_and_for_an_lms(dtcourse, course):
    assert "--format" in dtcourse(course, "export", LEVEL, "--points", "5", fails=True).output
    for points in ("0", "nan"):
        run = ["export", LEVEL, "--format", "canvas", "--points", points]
        assert "positive" in dtcourse(course, *run, fails=True).output


def test_a_canvas_login_is_the_username_for_another_lms(dtcourse, course):
    change(course, "early", columns={"canvasid": "11", "sisloginid": "mquill"})
    for lms in ("blackboard", "brightspace", "moodle"):
        assert "mquill" in dtcourse(course, "export", LEVEL, "--format", lms).stdout


def test_canvas_gets_no_id_but_its_own(dtcourse, course, rows_of):
    head, _, first, *_ = rows_of(dtcourse(course, "export", LEVEL, "--format", "canvas"))
    assert first == ["", "", "days", "", "", "20"]
    assert head[-1] == "2-application (out of 20)"


def test_without_a_roster_canvas_gets_the_id_in_its_file_names(
    dtcourse, course, collect, work, rows_of
):
    (course.root / "roster.json").unlink()
    collect({"quillmara_4821_90_hw.ipynb": work("4821")})
    dtcourse(course, "grade", LEVEL)
    rows = rows_of(dtcourse(course, "export", LEVEL, "--format", "canvas"))
    assert [row[1] for row in rows[2:] if row[1]] == ["4821"]


def test_a_canvas_roster_without_the_assignment_needs_its_points(dtcourse, course, rows_of):
    change(course, "early", columns={"canvasid": "11"})
    run = ["export", LEVEL, "--format", "canvas"]
    for options in ([], ["--column", "Lab 2"]):
        said = dtcourse(course, *run, *options, fails=True).output
        assert "dtcourse roster" in said and "--points N" in said
    rows = rows_of(dtcourse(course, *run, "--points", "100"))
    assert (rows[0][-1], rows[1][-1], rows[3]) == (LEVEL, "100", ["", "11", "", "", "", "100"])


def test_points_are_read_in_any_locale_or_not_at_all(dtcourse, course, rows_of):
    run = ["export", LEVEL, "--format", "canvas"]
    for spelt in ["1.000,00", "1,000.00", "1\u00a0000,00", "1000", "1000.00000"]:
        set_columns(course, {f"{LEVEL} (5)": spelt})
        assert grades_in(rows_of(dtcourse(course, *run)))["early"] == "1000"
    for spelt in ["1.000", "", "0.00", "(read only)"]:
        set_columns(course, {f"{LEVEL} (5)": spelt})
        assert "--points N" in dtcourse(course, *run, fails=True).output


def test_extra_credit_never_goes_above_the_maximum(dtcourse, course, rows_of):
    in_gradebook(course, "UPDATE grade SET extra_credit = 0.5")
    result = dtcourse(course, "export", LEVEL, "--format", "moodle")
    assert grades_in(rows_of(result))["early"] == "20"
    assert "add their extra credit in the LMS: days; early" in result.stderr


def test_excused_stays_excused(dtcourse, course, export, rows_of):
    set_columns(course, {f"{LEVEL} (5)": "20", "Essay (6)": "10"})
    for student in ("absent", "typo", "early"):
        change(course, student, excused=[f"{LEVEL} (5)"])
    change(course, "hour", excused=["Essay (6)"])
    for level in (LEVEL, "total"):
        entries = export("", "--missing-as-zero", level=level)
        excused = {
            s: (e["score"], e["pending"]) for s, e in entries.items() if e["status"] == "excused"
        }
        assert excused == dict.fromkeys(["absent", "early", "typo"], (None, False))
    assert rows_of(dtcourse(course, "export", LEVEL, "--missing-as-zero"))[1][2:4] == [
        "excused",
        "",
    ]
    result = dtcourse(course, "export", LEVEL, "--format", "canvas", "--missing-as-zero")
    assert grades_in(rows_of(result)).keys() == {"hour", "days", "month"}
    assert export("", "--missing-as-zero", "--column", "Mistyped")["absent"]["score"] is None
    assert "Excused: <b>3</b>" in report_of(dtcourse, course)
    dtcourse(course, "feedback", LEVEL)
    assert "You are excused" in page_of(course, "early")


def test_a_total_leaves_out_an_excused_level_under_the_column_that_was_chosen(
    dtcourse, course, export, rows_of
):
    cell = new_code_cell("assert True")
    cell.metadata.nbgrader = {"grade": True, "solution": False, "locked": True}
    cell.metadata.nbgrader |= {"grade_id": "test", "points": 4, "schema_version": 3}
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = json.dumps(new_notebook(cells=[cell], metadata=kernel))
    write_whole(course.folder("source", "lab", "lab.ipynb"), notebook)
    dtcourse(course, "release", "lab")
    course.folder("submitted", "days", "lab").mkdir()
    dtcourse(course, "override", "lab", "days", "test", "1")
    set_columns(course, {"Week 3 (7)": "4"})
    change(course, "early", excused=["Week 3 (7)"])

    said = dtcourse(course, "export", "total", "--missing-as-zero", fails=True).output
    assert "early is excused in the column 'Week 3 (7)'" in said and "export lab --column" in said
    dtcourse(course, "export", "lab", "--column", "week 3", "--out", "/dev/null/x", fails=True)
    assert export(level="total")["early"]["status"] == "missing"
    dtcourse(course, "export", "lab", "--column", "week 3", "--format", "canvas")
    total = export("[weights]\nlab = 4\n2-application = 6", "--missing-as-zero", level="total")
    assert [total[student]["score"] for student in ("early", "hour", "days")] == [10, 6, 7]
    assert total["early"]["excused"] == ["lab"]
    assert rows_of(dtcourse(course, "export", "total"))[3][-2:] == ["6", "excused"]
    assert rows_of(dtcourse(course, "export", "lab", "--format", "canvas"))[0][-1] == "Week 3 (7)"


def test_a_draft_waits_for_a_decision(dtcourse, course, export, rows_of):
    replies = {name: f"{name}_1_assignsubmission_file/" for name in ("early", "hour")}
    receipts = {"early": Receipt(draft=True)}
    downloads.save(course, LEVEL, Download("moodle", receipts=receipts, replies=replies))

    def sent(settings, *options):
        assert "draft" in export(settings)["early"]["flags"]
        result = dtcourse(course, "export", LEVEL, "--format", "moodle", *options)
        dtcourse(course, "feedback", LEVEL)
        with ZipFile(course.folder("feedback", f"{LEVEL}-for-moodle.zip")) as archive:
            has_feedback = any(name.startswith("early") for name in archive.namelist())
        return grades_in(rows_of(result)).get("early"), has_feedback

    assert sent("", "--missing-as-zero") == (None, False)
    assert "[drafts]" in dtcourse(course, "export", LEVEL).stderr
    assert "never submitted: <b>1</b>" in report_of(dtcourse, course)
    assert export(level="total")["early"]["pending"]
    assert sent('[drafts]\n2-application = "count"') == ("20", True)
    assert sent('[drafts]\n2-application = "missing"') == (None, False)
    assert sent('[drafts]\n2-application = "missing"', "--missing-as-zero") == ("0", False)


def test_a_moodle_assignment_on_a_scale_is_refused(dtcourse, course):
    for row, options in [({}, []), ({"scale": "Fail\nPass"}, ["--points", "2"])]:
        worksheet = {"early": {"identifier": "Participant 1"} | row}
        downloads.save(course, LEVEL, Download("moodle", worksheet=worksheet))
        run = ["export", LEVEL, "--format", "moodle", *options]
        assert "on a scale" in dtcourse(course, *run, fails=True).output


def test_dates_that_nbgrader_keeps_take_effect_or_the_conflict_is_named(dtcourse, course, export):
    with Gradebook(f"sqlite:///{course.gradebook}") as book:
        book.update_or_create_assignment(LEVEL, duedate="2026-03-07T12:00:00 -0500")
        book.grant_extension(LEVEL, "days", days=1)
    rule = "[late]\nflat_percent = 10\n"
    assert kept(export(rule)) == kept(export(DUE + rule)) == [100, 90, 100, 90]
    for text, words in [
        (
            DUE.replace("12:00", "13:00"),
            "13:00 EST, but formgrader's gradebook has 2026-03-07 12:00",
        ),
        (f"{DUE}[extensions]\n2-application.days = 2026-03-20", "for days is 2026-03-20 23:59"),
    ]:
        (course.root / "course.toml").write_text(text)
        assert words in dtcourse(course, "export", LEVEL, fails=True).output


def test_a_penalty_that_could_never_apply_is_refused(dtcourse, course, export):
    (course.root / "course.toml").write_text("[late]\nflat_percent = 10")
    for command in ("export", "feedback", "report"):
        assert "has no due date" in dtcourse(course, command, LEVEL, fails=True).output
    assert kept(export(DUE.replace(LEVEL, "3-analysis") + "[late]\nflat_percent = 10")) == [100] * 4
    assert "Taken as on time" in dtcourse(course, "export", LEVEL).stderr
    downloads.save(course, LEVEL, Download("canvas", receipts={"hour": Receipt(late=True)}))
    assert kept(export("[late]\nflat_percent = 10")) == [100, 90, 100, 100]


def test_a_page_leads_with_the_score_that_is_exported(dtcourse, course, export):
    assert export(f"{DUE}[late]\nflat_percent = 50")["hour"]["score"] == 10
    dtcourse(course, "feedback", LEVEL)
    page = page_of(course, "hour")
    assert re.search(r"\d+ of 20", page)[0] == "10 of 20"
    assert "add up to 20" in page


def test_the_report_names_pending_marks_by_cause(dtcourse, course):
    page = report_of(dtcourse, course)
    assert re.search(r"must be accepted or rejected: <b>1</b>.*?<td>(\w+)", page, re.S)[1] == "typo"


def test_out_writes_what_would_be_printed(dtcourse, course, tmp_path):
    dtcourse(course, "export", LEVEL, "--out", tmp_path / "g.csv")
    assert (tmp_path / "g.csv").read_bytes() == dtcourse(course, "export", LEVEL).stdout_bytes


def test_the_policy_applies_at_export(export):
    assert kept(export()) == kept(export(DUE)) == [100, 100, 100, 100]
    assert [export(DUE)[name]["flags"] for name in TIMES] == [[], ["late"], ["late"], ["late"]]
    rule = f"{DUE}[late]\nflat_percent = 5\npercent_a_day = 10\n"
    assert kept(export(rule)) == [100, 85, 75, 0]
    assert kept(export(f"{rule}most_percent = 40\ngrace_minutes = 60")) == [100, 100, 75, 60]
    extension = '[extensions]\n2-application."DAYS@x.edu" = "8 March 2026"'
    assert kept(export(rule + extension)) == [100, 85, 100, 0]


def test_a_time_zone_set_after_collecting_still_counts(dtcourse, course, export, collect, work):
    collect({"Lab_hour_attempt_2026-03-07-13-00-00_a.ipynb": work("hour")})
    dtcourse(course, "grade", LEVEL)
    assert export(f"{DUE}[late]\nflat_percent = 5")["hour"]["late_percent"] == 5


def test_a_setting_that_does_not_fit_the_class_is_named(dtcourse, course):
    extensions = f"{DUE}[extensions.2-application]\n"
    for text, cause in [
        (f"{extensions}nobody = 2026-03-09", "'nobody'"),
        (f'{extensions}days = 2026-03-09\n"days@x.edu" = 2026-03-10', "one date only for days"),
        ("[weights]\n2-application = 0", "No level that counts"),
    ]:
        (course.root / "course.toml").write_text(text)
        assert cause in dtcourse(course, "export", "total", fails=True).output


def test_the_total_is_weighted_and_waits_for_what_is_absent(export, course):
    settings = f"{DUE}[late]\nflat_percent = 10\n[weights]\n2-application = 5"
    total = export(settings, level="total")
    assert [total[name]["score"] for name in ("early", "hour", "absent")] == [5, 4.5, None]
    total = export(settings, "--missing-as-zero", level="total")
    assert (total["absent"]["score"], total["junk"]["score"]) == (0, None)
    assert total["typo"]["pending"]


def test_the_project_is_two_of_twenty(course):
    levels = ["1-recognition", LEVEL, "3-analysis", "4-synthesis", "5-mastery", "6-project"]
    weights = policy.weights(course, levels)
    assert (weights["6-project"], sum(weights.values())) == (2, pytest.approx(20))


def test_two_columns_of_one_name_need_a_choice(dtcourse, course, enrol, rows_of):
    enrol("id,2-application (1),2 Application (2)\nearly,,\n")
    run = ["export", LEVEL, "--format", "canvas"]
    assert "Several columns fit" in dtcourse(course, *run, fails=True).output
    chosen = dtcourse(course, *run, "--column", "2 Application (2)", "--points", "20")
    assert rows_of(chosen)[0][-1] == "2 Application (2)"
    for options in (["--column", "Lab 9"], []):  # a choice holds before the roster has its column
        assert rows_of(dtcourse(course, *run, *options, "--points", "9"))[0][-1] == "Lab 9"


def test_status_points_at_the_unknown_id(dtcourse, course):
    said = dtcourse(course, "status").output
    assert "5 graded (1 of them pending), 1 missing, 1 unreadable" in said
    assert f"accept {LEVEL} typo" in said and "release 6-project" in said


@settings(max_examples=60)
@given(
    st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1)),
    st.sampled_from(["%Y-%m-%d %H:%M", "%d %b %Y %I:%M %p", "%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M"]),
)
def test_a_date_is_read_right_or_not_at_all(time, spelling):
    found = moment(time.strftime(spelling))
    ambiguous = "/" in spelling and time.month != time.day <= 12
    assert found == (None if ambiguous else time.replace(second=0, microsecond=0))
