"""Which attempt is marked follows from what was collected, and any collect can be taken back."""

import errno
import json
import shutil
import tarfile
from itertools import count
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from autograde.course import Course
from autograde.intake.downloads import attempts, collecting, undoing
from autograde.model.errors import CourseError
from autograde.records import downloads

LEVEL = "2-application"
NOTEBOOK = f"{LEVEL}.ipynb"
ROOT = Path(__file__).parents[2]
CANVAS = "Student,ID,SIS Login ID,Section\nAl Roe,1,al,A\nBo Lee,2,bo,A\nCy Park,3,cy,A\n"
CUT_OFF = '{"cells": [{"cell_type": "co'


def notebook(text, level=LEVEL):
    return json.dumps({"cells": [], "metadata": {"dtcourse": {"level": level}}, "text": text})


def marked(course):
    """Each student's notebook by its text, or whole if it has none."""
    paths = course.folder("submitted").glob(f"*/{LEVEL}/{NOTEBOOK}")
    return {
        path.parts[-3]: path.read_text().rpartition('"text": ')[2].strip('"}') for path in paths
    }


def tree(folder):
    paths = (path for path in folder.rglob("*") if path.name != ".lock")
    return {str(p.relative_to(folder)): p.is_file() and p.read_bytes() for p in paths}


def state(course):
    return tree(course.folder("submitted")), replace(downloads.load(course, LEVEL), collects=[])


def put(course, student, text):
    path = course.folder("submitted", student, LEVEL, NOTEBOOK)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def undo(dtcourse, course):
    return lambda *more, **how: dtcourse(course, "collect", "2", "--undo", *more, **how).output


def test_another_levels_download_is_refused_whatever_its_names(collect, course, work):
    collect({"a_1_10_hw.ipynb": work("1"), "b_2_11_hw.ipynb": work("2")})
    before = tree(course.root)
    stripped = json.loads((ROOT / "notebooks/4-synthesis.ipynb").read_bytes())
    other = json.dumps(stripped)
    wrong = {f"a_1_20_{NOTEBOOK}": other, "b_2_21_hw.ipynb": other, "c_3_22_hw.ipynb": work("3")}
    assert "dtcourse collect 4-synthesis" in collect(wrong, fails=True)
    del stripped["metadata"]
    assert "another assignment" in collect({"a_1_20_a.ipynb": json.dumps(stripped)}, fails=True)
    assert tree(course.root) == before
    assert "replaced" not in collect({"c_3_23_6-project.ipynb": work("3")})


@pytest.mark.parametrize("order", [1, -1])
def test_a_newer_attempt_of_no_use_is_passed_over_and_said(order, collect, course):
    good = {f"s_{n}_1{n}_a.ipynb": notebook("good") for n in range(1, 5)}
    bad = {
        "s_1_21_a.ipynb": notebook("other", "4-synthesis"),
        "s_2_22_a.ipynb": CUT_OFF,
        "s_3_23_a.pdf": "%PDF",
        "s_4_24_a.ipynb": "\ufeff" + notebook("better"),
    }
    said = [collect(files) for files in [good, bad][::order]][-1]
    assert marked(course) == {"1": "good", "2": "good", "3": "good", "4": "better"}
    assert "1: a newer attempt is another level's" in said
    assert "2: a newer attempt is cut off" in said
    assert "3: a newer attempt has no notebook" in said
    collect({"s_2_30_a.ipynb": notebook("mended")})
    assert downloads.load(course, LEVEL).passed_over.keys() == {"1", "3"}


def test_a_notebook_that_does_not_tell_its_level_replaces_with_a_word(collect, course):
    collect({"s01.ipynb": notebook("good")})
    assert "s01: their new notebook does not show" in collect({"s01.ipynb": '{"cells": [1]}'})


def test_the_newer_downloads_late_marker_holds(collect, undo, dtcourse, course, work):
    def deducted():
        exported = dtcourse(course, "export", LEVEL, "--format", "json").stdout
        return json.loads(exported)[0]["late_percent"]

    rule = f'timezone = "UTC"\n[due]\n{LEVEL} = 2026-03-04\n[late]\nflat_percent = 10\n'
    (course.root / "course.toml").write_text(rule)
    text = work("1", "blank")
    late = {"a_LATE_1_10_a.ipynb": text}
    collect(late)
    dtcourse(course, "grade", LEVEL)
    assert deducted() == 10
    for files in ({"a_1_10_a.ipynb": text}, late):
        collect(files)
        assert deducted() == 0
    collect(late | {"b_2_11_a.pdf": "the extension was withdrawn"})
    assert downloads.load(course, LEVEL).receipts["1"].late
    undo()
    assert deducted() == 0


def test_an_older_download_that_is_collected_last_has_no_say(collect, course):
    collect({"a_1_10_a.ipynb": notebook("a"), "b_2_20_a.ipynb": notebook("new")})
    before = state(course)
    collect({"a_LATE_1_10_a.ipynb": notebook("a"), "b_2_11_a.ipynb": notebook("old")})
    assert state(course) == before


def test_a_moodle_draft_is_said_until_it_is_submitted(collect, course, tmp_path):
    def with_status(status, day):
        (path := tmp_path / "w.csv").write_text(
            "Identifier,Full name,Email address,Status,Last modified (submission)\n"
            f"Participant 7,Bo,bo@x.edu,{status},{day} March 2026 9:07 AM\n"
        )
        said = collect({"Bo_7_assignsubmission_file/a.ipynb": notebook("a")}, "--worksheet", path)
        time = course.folder("submitted", "bo@x.edu", LEVEL, "timestamp.txt").read_text()
        return "draft" in said, downloads.load(course, LEVEL).receipts["bo@x.edu"].draft, time[:10]

    assert with_status("Draft (not submitted)", 3) == (True, True, "2026-03-03")
    assert with_status("Submitted for grading", 4) == (False, False, "2026-03-04")
    assert with_status("Draft (not submitted)", 3) == (False, False, "2026-03-04")


def test_collects_are_taken_back_one_by_one(enrol, collect, undo, course):
    enrol(CANVAS)
    states = [state(course)]
    collect({"roeal_1_10_a.ipynb": notebook("first")})
    states.append(state(course))
    folder = "- Mar 4, 2026 907 PM/a.ipynb"
    second = {f"{who} {folder}": notebook(who) for who in ["7-8 - Al Roe", "8-8 - X", "9-8 - Y"]}
    said = collect(second, "--assign", "8=bo")
    assert "replaced the work of 1 student (1)" in said and f"collect {LEVEL} --undo" in said
    while states:
        undo()
        assert state(course) == states.pop()
    assert "no collect to undo" in undo(fails=True)
    assert len(list(course.root.glob("collected/**/*.ipynb"))) == 3
    assert "sender '8' is not on the roster" in collect(second)


def test_a_download_is_known_by_its_content_or_else_its_path(
    collect, undo, course, zip_of, tmp_path
):
    wrong = {"s01.ipynb": notebook("wrong"), "s02.ipynb": notebook("wrong")}
    for files in ({"s01.ipynb": notebook("right")}, wrong, wrong, {"s03.ipynb": notebook("c")}):
        collect(files)
    assert "was not collected" in undo(zip_of({"s01.ipynb": "x"}, tmp_path / "x.zip"), fails=True)
    undo(zip_of(wrong, tmp_path / "renamed.zip"))
    assert marked(course) == {"s01": "right", "s03": "c"}
    (tmp_path / "download.zip").unlink()
    undo(tmp_path / "download.zip")
    assert course.submitters() == ["s01"]


def test_what_was_put_there_by_hand_is_never_lost(collect, undo, course):
    put(course, "s01", notebook("from the exchange"))
    files = {f"s0{n}.ipynb": notebook("zip") for n in (1, 2, 3)}
    collect(files)
    put(course, "s02", notebook("mended"))
    collect(files)
    shutil.rmtree(course.folder("submitted", "s03"))
    assert marked(course) == {"s01": "zip", "s02": "mended"}
    assert "collected before as well" in undo()
    assert "in submitted/ stays, for 1 student (s02)" in undo()
    assert marked(course) == {"s01": "from the exchange", "s02": "mended"}


def test_later_work_from_the_exchange_outlasts_an_earlier_attempt(collect, course):
    put(course, "s01", notebook("exchange"))
    stamp = course.folder("submitted", "s01", LEVEL, "timestamp.txt")
    stamp.write_text("2026-03-05 10:00:00.000000 UTC")
    collect({"Lab_s01_attempt_2026-03-04-10-00-00_a.ipynb": notebook("zip")})
    assert marked(course) == {"s01": "exchange"}


def test_an_earlier_attempt_comes_back_whole(collect, dtcourse, course):
    sent = "Lab_s01_attempt_2026-03-0{}-10-00-00_{}".format
    collect({sent(1, "a.ipynb"): notebook("first"), sent(1, "data.csv"): "d"})
    first = tree(course.folder("submitted"))
    second = {sent(2, "a.ipynb"): notebook("second")}
    collect(second)
    [path] = course.root.glob(f"collected/{LEVEL}/earlier/s01/*/*.ipynb")
    dtcourse(course, "collect", "2", path)
    collect(second)
    assert tree(course.folder("submitted")) == first


def test_work_follows_a_change_of_mind_about_its_sender(enrol, collect, undo, dtcourse, course):
    enrol(CANVAS)
    files = {"x_9_10_a.ipynb": "work"}
    collect({"roeal_1_5_a.ipynb": "Al's own"})
    collect(files, "--assign", "9=al")
    dtcourse(course, "collect", "1", course.root.parent / "download.zip")
    said = collect(files, "--assign", "9=bo")
    assert marked(course) == {"1": "Al's own", "2": "work"}
    assert "In 1-recognition, the files of sender '9' are still 1's" in said
    undo()
    assert marked(course) == {"1": "work"}


def test_an_undo_that_needs_a_deleted_attempt_changes_nothing(collect, undo, course):
    collect({"s01.ipynb": notebook("first")})
    collect({"s01.ipynb": notebook("second")})
    shutil.rmtree(downloads.folder(course, LEVEL, "earlier"))
    before = tree(course.root)
    assert "is gone" in undo(fails=True)
    assert tree(course.root) == before


def test_a_slip_in_the_command_is_named(dtcourse, course):
    for words, cause in [
        (["collect", "2"], "Name the DOWNLOAD"),
        (["collect", "2", "absent.zip"], "does not exist"),
        (["collect", "2", "--undo", "--assign", "a=b"], "--undo takes no"),
        (["roster", "--drop-others"], "needs FILE"),
    ]:
        assert cause in dtcourse(course, *words, fails=True).output


class Killed(BaseException):
    pass


@pytest.mark.parametrize(
    ("step", "error"),
    [
        *(
            (step, OSError(errno.ENOSPC, "No space left"))
            for step in ["write_bytes", "mkdir", "rename"]
        ),
        ("rename", Killed()),
    ],
)
def test_a_full_disk_or_a_kill_leaves_nothing_half_done(step, error, zip_of, tmp_path):
    sent = "Lab_s0{}_attempt_2026-03-0{}-10-00-00_a.ipynb".format
    old = zip_of({sent(1, 1): notebook("old"), sent(2, 1): notebook("same")}, tmp_path / "old.zip")
    files = {sent(1, 2): notebook("new"), sent(2, 2): notebook("same"), sent(3, 2): notebook("new")}
    new = zip_of(files, tmp_path / "new.zip")
    whole = bare_course(tmp_path / "whole", old, new)
    real = getattr(Path, step)
    for failing in range(1, 100):
        course = bare_course(tmp_path / str(failing), old)
        before = tree(course.root)
        calls = count(1)

        def flaky(path, *more, calls=calls, failing=failing, **how):
            needs_room = step != "mkdir" or not path.exists()
            if needs_room and next(calls) == failing:
                raise error
            return real(path, *more, **how)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Path, step, flaky)
            try:
                collecting.collect(course, LEVEL, new, None, {})
                break
            except Killed:
                patch.undo()
                downloads.load(course, LEVEL)
                assert state(course) == state(whole)
            except CourseError as refusal:
                assert "No space left. Nothing was changed" in str(refusal)
                assert tree(course.root) == before
    assert failing > 3


def bare_course(root, *zips):
    (source := root / "source" / LEVEL).mkdir(parents=True)
    (source / NOTEBOOK).write_text(notebook("source"))
    for path in zips:
        collecting.collect(Course(root), LEVEL, path, None, {})
    return Course(root)


@pytest.mark.parametrize("seed", range(15))
def test_any_undo_gives_the_course_that_never_had_the_collect(seed, zip_of, tmp_path):
    random = Random(seed)
    names = [
        "a_{}_1{}_a.ipynb",
        "a_LATE_{}_1{}_a.ipynb",
        "L_{}_attempt_2026-03-0{}-10-00-00_a.ipynb",
        "{}.ipynb",
    ]
    texts = [notebook("a"), notebook("b"), notebook("c"), CUT_OFF]
    zips = []
    for number in range(4):
        name = random.choice(names)
        files = {
            name.format(s, random.randint(1, 3)): random.choice(texts)
            for s in random.sample("123", 2)
        }
        zips.append(zip_of(files | {f"{number}.txt": ""}, tmp_path / f"{number}.zip"))
    course = bare_course(tmp_path / "course")
    steps = []
    for _ in range(12):
        done = [step for step in steps if isinstance(step, Path)]
        action = random.choice(["collect", "collect", "hand", "undo"])
        if action == "undo" and done:
            path = random.choice(done)
            undoing.undo(course, LEVEL, path)
            steps = [step for step in steps if step != path]
        else:
            by_hand = (random.choice("123"), notebook(f"by hand {random.random()}"))
            steps.append(by_hand if action == "hand" else random.choice(zips))
            apply(course, steps[-1])
    fresh = bare_course(tmp_path / "fresh")
    for step in steps:
        apply(fresh, step)
    assert marked(course) == marked(fresh)
    assert state(course)[1].receipts == state(fresh)[1].receipts


def apply(course, step):
    if isinstance(step, Path):
        collecting.collect(course, LEVEL, step, None, {})
    else:
        put(course, *step)


def test_a_course_of_format_1_keeps_its_collected_work(dtcourse, zip_of, tmp_path):
    with tarfile.open(ROOT / "tests/stored/format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    course = Course(tmp_path / "midterm")
    submitted, download = state(course)
    [first] = course.root.glob(f"collected/{LEVEL}/earlier/13/*/*/*.ipynb")
    now = course.folder("submitted", "13", LEVEL, NOTEBOOK).read_bytes()
    assert "kept no record" in dtcourse(course, "collect", "2", "--undo", fails=True).output
    old = zip_of({"neilbo_LATE_13_903_w.ipynb": first.read_bytes()}, tmp_path / "old.zip")
    new = zip_of({"neilbo_13_950_w-1.ipynb": now}, tmp_path / "new.zip")
    for path in (old, new):
        dtcourse(course, "collect", "2", path)
        assert state(course)[0] == submitted
    assert not state(course)[1].receipts["13"].late
    dtcourse(course, "collect", "2", first)
    assert course.folder("submitted", "13", LEVEL, NOTEBOOK).read_bytes() == first.read_bytes()
    for _ in range(3):
        dtcourse(course, "collect", "2", "--undo")
    assert state(course) == (submitted, replace(download, seen={}))


def test_the_right_download_mends_a_wrong_collect_of_format_1(collect, course):
    right = notebook("right")
    wrong = notebook("wrong", "4-synthesis")
    digests = [attempts.digest({NOTEBOOK: text.encode()}) for text in (right, wrong)]
    seen = f"Receipt(time='2026-03-04T10:00:00', late=False, serial=0, digest='{digests[0]}')"
    receipts = {"s01": downloads.Receipt("2026-03-20T10:00:00", digest=digests[1])}
    stuck = downloads.Download("blackboard", receipts=receipts, seen={"s01": [seen]})
    downloads.save(course, LEVEL, stuck)
    put(course, "s01", wrong)
    collect({"Lab_s01_attempt_2026-03-04-10-00-00_a.ipynb": right})
    assert marked(course) == {"s01": "right"}
    stamp = course.folder("submitted", "s01", LEVEL, "timestamp.txt")
    assert stamp.read_text() == "2026-03-04 10:00:00.000000 UTC"
