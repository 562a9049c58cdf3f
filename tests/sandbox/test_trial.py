"""A sandbox is trusted only once it has failed to get out, and `doctor` shows that."""

import pytest
from marking.plain import answer, graded_test, hand_in_answers, write_source

from autograde.course import Course
from autograde.records import gradebook
from autograde.sandbox import backends
from autograde.sandbox.trusted.backend import Landlock

# Each is run first in every new Python, and so breaks the real warm process.
BREAK = "from autograde.sandbox.shared import confine, seccomp, access\n"
NO_NETWORK_RULES = """
import py_landlock.landlock
py_landlock.landlock.MIN_NET_ABI = 99
seccomp.REFUSED = "ptrace"
"""
BROKEN = {
    "could read the key": (
        "access.hidden_paths = lambda _: set(); access.SYSTEM += ' /'\n"
        "access.without = lambda folder, _: [folder]"
    ),
    "could write outside its folder": (
        "real = confine.FileRules.allow_writing\n"
        "confine.FileRules.allow_writing = lambda rules, *folders: real(rules, '/')"
    ),
    "could open a socket": NO_NETWORK_RULES,
    "could signal the grader": (
        "import py_landlock.landlock; py_landlock.landlock.MIN_SCOPE_ABI = 99\n"
        "seccomp._signal_rules = list"
    ),
    "could not read Python's packages": (
        "real = confine.FileRules.allow_reading\n"
        "confine.FileRules.allow_reading = lambda rules, *paths: (\n"
        "    any(path.as_posix() == '/proc' for path in paths) and real(rules, *paths))"
    ),
}


@pytest.fixture
def broken(tmp_path, monkeypatch):
    def break_it(flaw):
        (tmp_path / "patch").mkdir()
        (tmp_path / "patch/sitecustomize.py").write_text(BREAK + BROKEN[flaw], "utf-8")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / "patch"))

    return break_it


@pytest.fixture
def lab(tmp_path, dtcourse):
    course = Course(tmp_path / "course")
    write_source(course, lab=[answer("x"), graded_test("test", "assert x == 1")])
    dtcourse(course, "release", "lab")
    hand_in_answers(course, "s1", {"x": "x = 1"})
    return course


def test_doctor_shows_the_trial_outside_a_course(tmp_path, dtcourse):
    said = dtcourse(tmp_path, "doctor").output
    assert "landlock: passed its trial" in said
    for attempt in ("read the key", "write outside", "open a socket", "signal the grader"):
        assert f"ok   could not {attempt}" in said
    assert "`grade` will confine student code with landlock." in said
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("flaw", BROKEN)
def test_doctor_names_the_flaw_of_a_broken_sandbox(tmp_path, dtcourse, broken, flaw):
    broken(flaw)
    said = dtcourse(tmp_path, "doctor", "--on", "landlock", fails=True).output
    assert f"BAD  {flaw}" in said


def test_no_student_code_runs_in_a_broken_sandbox(lab, dtcourse, broken, tmp_path):
    broken("could write outside its folder")
    hand_in_answers(lab, "s1", {"x": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    said = dtcourse(lab, "grade", "lab", "--on", "landlock", fails=True).output
    assert "failed its trial" in said and "could write outside its folder" in said
    assert not (tmp_path / "ran").exists()
    assert gradebook.stored(lab, "lab") == {}


class Pretender(type(backends.UNCONFINED[0])):
    name = "pretender"
    confines = True


def test_the_next_back_end_is_used_when_one_fails_its_trial(lab, graded, monkeypatch):
    monkeypatch.setattr(backends, "confining", lambda: [Pretender(), Landlock()])
    prying = f"import os\nx = 1\ntry: x = open({str(lab.gradebook)!r})\nexcept OSError: pass"
    hand_in_answers(lab, "s1", {"x": prying})
    assert graded(lab, "lab")["s1"]["score"] == 1


def test_with_nothing_installed_both_commands_say_what_to_install(lab, dtcourse, monkeypatch):
    monkeypatch.setattr("sys.platform", "darwin")
    monkeypatch.setenv("PATH", "")
    for command in (["doctor"], ["grade", "lab"]):
        said = dtcourse(lab, *command, fails=True).output
        assert "landlock: It needs Linux." in said
        assert "docker: It is not installed. Install Docker Desktop" in said


def test_an_engine_that_is_stopped_is_told_from_one_that_is_absent(
    lab, dtcourse, tmp_path, monkeypatch
):
    engine = tmp_path / "docker"
    engine.write_text("#!/bin/sh\necho '{}'; echo Cannot connect >&2; exit 1", "utf-8")
    engine.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    said = dtcourse(lab, "grade", "lab", "--on", "docker", fails=True).output
    assert "not running. Start Docker Desktop" in said and "Cannot connect" in said
    assert not lab.folder("autograded").exists()


@pytest.mark.slow
def test_a_mark_that_one_wall_held_is_tried_again_behind_another(lab, dtcourse):
    hand_in_answers(lab, "s1", {"x": "import os; os.kill(os.getpid(), 0); x = 1"})
    dtcourse(lab, "grade", "lab", "--on", "bubblewrap")
    assert gradebook.results(lab, "lab")[0].marks["test"].cause == "denied"
    assert "marked 0" in dtcourse(lab, "grade", "lab", "--on", "bubblewrap").output
    assert "marked 1" in dtcourse(lab, "grade", "lab", "--on", "landlock").output
    assert gradebook.results(lab, "lab")[0].score == 1


def test_on_and_no_sandbox_contradict(lab, dtcourse):
    options = ["--on", "podman", "--no-sandbox"]
    assert "not both" in dtcourse(lab, "grade", "lab", *options, fails=True).output


def test_a_back_end_is_asked_for_its_obstacle_once(lab, dtcourse, monkeypatch):
    asked = []
    real = Landlock.obstacle
    monkeypatch.setattr(Landlock, "obstacle", lambda self: asked.append(self) or real(self))
    dtcourse(lab, "grade", "lab", "--on", "landlock")
    assert len(asked) == 1
