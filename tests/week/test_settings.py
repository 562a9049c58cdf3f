"""course.toml and secret.txt are checked before any command acts, and errors are messages."""

import errno
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from autograde.course import Course, write_whole
from autograde.marking.limits import limits_for
from autograde.model.errors import CourseError

LEVEL = "2-application"
DUE = 'timezone = "America/New_York"\n[due]\n'
ROOT = Path(__file__).parents[2]


@pytest.fixture
def course(tmp_path):
    for level in (LEVEL, "1-recognition", "6-project"):
        write_whole(tmp_path / "solutions" / level / "lesson.md", "")
    return Course(tmp_path)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[deadlines]\n2-application = 2026-03-04", "no setting deadlines. Write 'due'."),
        ("[Late]\nflat_percent = 5", "Write 'late'"),
        ("colour = 1", "no setting colour (set to '1'). Write one of: format, timezone"),
        ("limits = 5", "limits has '5'. Write a table, under a line [limits]"),
        ("due = 3", "a table"),
        ("flat_percent = 5", "Write it under [late]"),
        ('[limits]\ntimezone = "UTC"', "Write it at the top of the file"),
        ("[limits]\ntimout = 5", "limits.timout (set to '5'). Write 'timeout'"),
        ("[limits]\ntimeout = true", "limits.timeout has 'True'. Write a positive number"),
        ("[late]\npercent = 5", "no setting late.percent"),
        ('[late]\nflat_percent = "5%"', "late.flat_percent has '5%'. Write a number"),
        ("[late]\nflat_percent = nan", "late.flat_percent has 'nan'"),
        ('timezone = "Mars"', "timezone has 'Mars'"),
        ("timezone = 1", "timezone has '1'"),
        ("[due]\n2-application = 2026-03-07", "no timezone"),
        ("[extensions]\n2-application.s1 = 2026-03-07", "no timezone"),
        (f'{DUE}2-application = "03/07/2026"', "a date with one meaning"),
        (f'{DUE}2-application = "March 7"', "a date with one meaning"),
        (f"{DUE}aplication = 2026-03-07", "'aplication', which is not a level. Write '2-app"),
        (f"{DUE}[extensions]\n2-application = 2026-03-07", "a line [extensions.2-application]"),
        ("[weights]\n2-application = -1", "weights.2-application has '-1'"),
        ("[drafts]\n2-application = true", 'Write "count" or "missing"'),
        ("format = 0", "format has '0'. Write 2"),
        ("format = 3\nnovelty = 1", "Upgrade dtcourse"),
    ],
)
def test_a_bad_setting_is_named_with_what_to_write(dtcourse, course, text, words):
    (course.root / "course.toml").write_text(text)
    assert words in dtcourse(course, "status", fails=True).output


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [("course.toml", "limits = 5", "limits"), ("secret.txt", " \n", "empty")],
)
def test_every_command_refuses_before_it_acts(dtcourse, course, file, text, words):
    (course.root / file).write_text(text)
    (people := course.root / "class.csv").write_text("id\ns1\n")
    before = sorted(course.root.rglob("*"))
    commands = [["roster", people], ["collect", "2", people], ["status"]]
    commands += [[name, "2"] for name in ("release", "grade", "feedback", "export", "sheets")]
    for command in commands:
        assert words in dtcourse(course, *command, fails=True).output
    assert sorted(course.root.rglob("*")) == before
    dtcourse(course, "grade", "--help")


def test_each_setting_that_a_new_or_a_stored_course_suggests_is_accepted(dtcourse, course):
    with tarfile.open(ROOT / "tests/stored/format-1.tar.xz") as stored:
        old = stored.extractfile("midterm/course.toml").read().decode()
    for text in [old, (ROOT / "autograde/publish/templates/course.toml").read_text()]:
        (course.root / "course.toml").write_text(re.sub(r"(?m)^# (\S+ = )", r"\1", text))
        dtcourse(course, "status")
        settings = Course(course.root).settings
        assert (settings.format, settings.late.grace_minutes) == (2, 15)


def test_a_plain_assignment_has_nbgraders_timeout_unless_one_is_set(course):
    assert (limits_for(course, "lab").timeout, limits_for(course, LEVEL).timeout) == (30, 10)
    (course.root / "course.toml").write_text("[limits]\ntimeout = 10")
    assert limits_for(Course(course.root), "lab").timeout == 10
    assert limits_for(Course(course.root), "lab", 4).timeout == 4


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (CourseError("a\x1b[2Jb\x07"), "a [2Jb"),
        (OSError(errno.EACCES, "Denied", "a\x1b]0;b\x07"), "a ]0;b : Denied. Check the path"),
        (OSError(errno.EIO, "Input/output error"), "Input/output error. Put that right"),
    ],
)
def test_an_error_is_a_message_without_control_codes(dtcourse, course, monkeypatch, error, words):
    def fail(self):
        raise error

    monkeypatch.setattr(Course, "check", fail)
    assert words in dtcourse(course, "status", fails=True).output


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_an_export_piped_to_a_full_disk_is_a_message(released):
    words = ["--course", released(LEVEL).root, "export", LEVEL]
    with Path("/dev/full").open("w") as full:
        program = [sys.executable, "-c", "from autograde.cli import main; main()", *words]
        done = subprocess.run(program, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode and "The disk is full" in done.stderr
    assert "Traceback" not in done.stderr and "OSError" not in done.stderr
