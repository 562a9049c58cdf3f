"""Times of handing in that come from a file."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from pairs import DUE

from autograde.intake.written_times import Reader, Unclear
from autograde.model.times import local

CANVAS = "Student,ID,SIS Login ID,Section\nAnn Lee,11,ann,A\nBo Park,12,bo,A\n"
TIMES = "student,submitted\nann,2026-03-04 10:00\nbo,2026-03-03 09:00\n"
CHICAGO = ZoneInfo("America/Chicago")


@pytest.fixture
def desk(desk):
    desk.enrol(CANVAS)
    desk.settle(DUE)
    return desk


def download(desk):
    desk.collect({"leeann_LATE_11_90_a.ipynb": desk.work("ann"), "parkbo_12_91_a.ipynb": "{}"})


@pytest.mark.parametrize("times_first", [True, False])
def test_a_time_is_about_one_hand_in_in_either_order(desk, times_first):
    steps = [lambda: desk.run("times", desk.file(TIMES)), lambda: download(desk)]
    for step in steps if times_first else steps[::-1]:
        step()
    desk.run("grade")
    assert desk.late() == {"ann": 25}
    assert "ann\t2026-03-04 10:00 GMT" in desk.run("times")

    again = {"parkbo_LATE_12_99_a.ipynb": desk.work("bo")}
    both_attempts = desk.file(f"{TIMES}bo,2026-03-06 09:00\n")
    if times_first:
        desk.run("times", both_attempts)
        assert "bo\t2026-03-03 09:00 GMT" in desk.run("times")
    assert ("no time: bo" in desk.collect(again)) != times_first
    desk.run("grade")
    if not times_first:
        assert "late-no-time" in desk.exported()["bo"]["flags"]
        desk.run("times", both_attempts)
    assert desk.late() == {"ann": 25, "bo": 75}
    desk.run("collect", "--undo")
    assert "bo\t2026-03-03 09:00 GMT" in desk.run("times")
    desk.run("times", "--undo")
    assert "These have no time: ann, bo." in desk.run("times", "--undo")
    assert "No file of times" in desk.run("times", "--undo", fails=True)


@pytest.mark.parametrize(
    "text",
    [
        'Student Name,Student ID,Assignment Name,Submitted Date\nAnn Lee,11,Lab,"Mar 4 at 10am"\n',
        "First Name,Last Name,SID,Email,Status,Submission Time\n"
        "Ann,Lee,,ann@x.edu,Graded,2026-03-04 02:00:00 -0800\nBo,Park,,bo@x.edu,Missing,\n",
        "Timestamp,Email Address\n3/4/2026 10:00:00,ann@x.edu\n2/28/2026 9:00:00,ann@x.edu\n",
        "user_id,submitted_at,attempt\n11,2026-03-04T10:00:00Z,2\n11,2026-03-01T10:00:00Z,1\n",
        "Student;Date;Time\nann;04.03.2026;10:00\neve;13.03.2026;10:00\n",
    ],
    ids=["canvas", "gradescope", "form", "canvas-api", "two-columns"],
)
def test_a_list_of_times_is_read_as_it_is_saved(desk, text):
    download(desk)
    desk.run("times", desk.file(text))
    assert desk.run("times").startswith("ann\t2026-03-04 10:00 GMT\n1-short: 1 of 2")


def test_work_that_is_put_in_place_by_hand_does_not_pass_its_time_on(desk):
    desk.run("times", desk.file(TIMES))
    desk.hand_in("ann", desk.work("ann"))
    desk.run("grade")
    assert desk.late() == {"ann": 25}
    desk.hand_in("ann", desk.work("ann", "reworded"))
    assert "These have no time: ann." in desk.run("times")


def test_a_groups_time_may_be_listed_under_any_member(desk):
    desk.groups()
    desk.collect({"oak_LATE_11_90_a.ipynb": desk.work("ann")})
    desk.run("times", desk.file("student,time\nbo,03/05/2026 10:00\n"), "--month-first")
    desk.run("grade")
    assert desk.late() == {"ann": 50, "bo": 50}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("student,time\nann,03/04/2026 10:00\n", "row 2: '03/04/2026 10:00' could have the day"),
        ("student,time\nann,2026-03-04\n", "no time of day"),
        ("student,time\nann,2026-03-04 00:00\nbo,2026-03-05 00:00\n", "each time of day is 00:00"),
        ("student,time\nann,10:00\n", "no whole date"),
        ("student,time\nann,2026-03-04 10:00 IST\n", "in the zone IST"),
        ("student,time\neve,2026-03-04 10:00\n", "no time for anybody"),
        ("student,assignment,time\nann,A,1 May 2026 1pm\nann,B,2 May 2026 1pm\n", "several"),
        (CANVAS, "no column headed 'submitted'"),
    ],
)
def test_an_unclear_list_of_times_is_refused(desk, text, words):
    assert words in desk.run("times", desk.file(text), fails=True)
    assert not (desk.course.root / "times.json").exists()


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-04T21:07:00-06:00",
        "2026-03-05T03:07:00.000Z",
        "2026-03-05 03:07:00 UTC",
        "Mar 4 at 9:07pm",
        "Mar 4, 2026 at 9:07\u202fPM",
        "Wednesday, 4 March 2026, 9:07 PM",
        "Wednesday, March 4, 2026 9:07:00 PM CST",
        "2026/03/04 10:07:00 PM EST",
        "2026/03/05 4:07:00 AM GMT+1",
        "3/4/26 21:07",
        "46085.8798611111",
        "04-Mar-2026 21:07",
    ],
)
def test_each_spelling_gives_the_same_moment(text):
    reader = Reader([text, "3/14/26 9:00"], None, CHICAGO, datetime(2026, 1, 1))
    assert local(reader.read(text), CHICAGO) == datetime(2026, 3, 5, 3, 7, tzinfo=UTC)


def test_dates_that_disagree_on_the_order_settle_nothing():
    texts = ["3/14/26 9:00", "14/3/26 9:00"]
    with pytest.raises(Unclear, match="--day-first"):
        Reader(texts, None, UTC, None).read("3/4/26 9:00")
    with pytest.raises(Unclear, match="no date with the day first"):
        Reader(texts, True, UTC, None).read(texts[0])


def test_an_order_of_day_and_month_that_the_due_date_gainsays_is_refused(desk):
    download(desk)
    path = desk.file("student,time\nann,04/03/2026 10:00\nbo,02/03/2026 09:00\n")
    assert "fit --day-first" in desk.run("times", path, "--month-first", fails=True)
    assert not (desk.course.root / "times.json").exists()
    assert "LMS" not in desk.run("times", path, "--day-first")


def test_times_that_contradict_the_lms_are_named(desk):
    download(desk)
    said = desk.run("times", desk.file("student,time\nann,2026-03-01 10:00\nbo,2026-03-05 9:00\n"))
    assert "the LMS marked them late: ann." in said and "did not mark them late: bo." in said


def test_a_partners_later_date_is_no_contradiction(desk):
    download(desk)
    desk.groups("group,student\nOak,bo\nOak,di\n")
    settings = (desk.course.root / "course.toml").read_text()
    desk.settle(f"{settings}[extensions]\n1-short.di = 2026-03-06\n")
    assert "LMS" not in desk.run("times", desk.file("student,time\nbo,2026-03-05 9:00\n"))
