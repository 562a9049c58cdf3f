"""Grading through a real Podman container, and what goes into its image."""

import json
import shutil
import subprocess
import sys
import threading
import time
from importlib import metadata
from pathlib import Path

import psutil
import pytest
from marking.plain import answer, graded_test, hand_in_answers, locked, write_source
from notebook_edits import LEVELS, edit
from sandbox import podman

from autograde.course import Course
from autograde.model.container import Container
from autograde.model.limits import Limits
from autograde.records import gradebook
from autograde.sandbox.container.packages import requirements
from autograde.sandbox.interface import Setup
from autograde.sandbox.trusted import own_code

ON_PODMAN = ["--on", "podman"]
SLEEPER = ["sleep", "30.5"]
WAITS = {"x": f"import subprocess; subprocess.run({SLEEPER}); x = 1"}


@pytest.fixture
def engine(monkeypatch):
    for name, value in podman.set_up().items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def lab(tmp_path, dtcourse):
    course = Course(tmp_path / "course")
    write_source(course, lab=[answer("x"), graded_test("test", "assert x == 1")])
    dtcourse(course, "release", "lab")
    return course


def containers():
    return podman.podman("ps", "--all", "--quiet", "--filter=name=dtcourse-").stdout.split()


def until(condition, seconds=600):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def own_container():
    """Once the waiting notebook runs: the container that holds it."""
    running = psutil.process_iter(["cmdline"])
    for process in (one for one in running if one.info["cmdline"] == SLEEPER):
        groups = Path(f"/proc/{process.pid}/cgroup").read_text("utf-8")
        return next(name for name in containers() if name in groups)
    return None


@pytest.mark.slow
def test_the_demo_gets_the_marks_of_the_local_sandbox(engine, tmp_path, dtcourse):
    dtcourse(tmp_path, "demo", tmp_path / "demo", "--all")
    course = Course(tmp_path / "demo")
    for level in LEVELS:
        local = gradebook.results(course, level)
        shutil.rmtree(course.folder("autograded"))
        assert "marked 0" not in dtcourse(course, "grade", level, "--timeout", 3, *ON_PODMAN).output
        assert gradebook.results(course, level) == local


@pytest.mark.slow
def test_a_killed_container_or_grader_costs_no_mark_and_leaves_nothing(engine, lab, dtcourse):
    hand_in_answers(lab, "s1", WAITS)
    seen = []

    def kill_it():
        name = until(own_container)
        seen.extend(json.loads(podman.podman("inspect", name).stdout))
        podman.podman("kill", name)

    threading.Thread(target=kill_it, daemon=True).start()
    said = dtcourse(lab, "grade", "lab", "--timeout", 60, *ON_PODMAN, fails=True).output
    assert "the container that runs notebooks has ended" in said
    assert "run the same command again" in said
    assert gradebook.stored(lab, "lab") == {}
    assert (seen[0]["Mounts"], seen[0]["HostConfig"]["NetworkMode"]) == ([], "none")

    command = [Path(sys.executable).with_name("dtcourse"), "grade", "lab", *ON_PODMAN]
    with subprocess.Popen(command, cwd=lab.root) as grader:
        name = until(own_container)
        grader.kill()
    until(lambda: name not in containers(), seconds=20)

    hand_in_answers(lab, "s1", {"x": "x = 1"})
    assert "Building" not in dtcourse(lab, "grade", "lab", *ON_PODMAN).output
    assert gradebook.results(lab, "lab")[0].score == 1


@pytest.mark.slow
def test_a_base_that_cannot_be_built_on_is_named(engine, lab, dtcourse):
    hand_in_answers(lab, "s1", {"x": "x = 1"})
    (lab.root / "course.toml").write_text('[container]\nbase = "scratch"', "utf-8")
    said = dtcourse(lab, "grade", "lab", *ON_PODMAN, fails=True).output
    assert "could not build the image" in said and "under [container]" in said
    assert gradebook.stored(lab, "lab") == {}


@pytest.mark.slow
def test_a_readable_folder_that_holds_the_course_is_not_mounted(engine, lab, dtcourse):
    hand_in_answers(lab, "s1", {"x": "x = 1"})
    (lab.root / "course.toml").write_text('[limits]\nreadable = [".."]', "utf-8")
    assert "holds the course" in dtcourse(lab, "grade", "lab", *ON_PODMAN, fails=True).output


def test_the_image_gets_no_lesson_and_no_marking_code():
    ours = {name.split("/")[1] for name in own_code.files() if name.startswith("autograde/")}
    assert ours == {"__init__.py", "model", "sandbox"}
    assert {name.split("/")[0] for name in own_code.files()} == {"autograde", "dtlesson", "dtlib"}


def test_the_image_gets_what_the_course_imports_in_the_installed_versions(tmp_path):
    course = Course(tmp_path)
    code = (
        "import os, click\nfrom dtlib import entropy\nif 1:\n    from pandas import x\nimport own"
    )
    write_source(course, lab=[locked("set-up", code)])
    usual = requirements(Setup(Limits()))
    wanted = requirements(Setup(Limits(), code=[course.folder("source")]))
    assert set(wanted) - set(usual) == {f"click=={metadata.version('click')}"}
    for name in ("pandas", "scipy", "py-landlock"):
        assert f"{name}=={metadata.version(name)}" in usual


def test_the_settings_add_packages_and_override_versions():
    asked = Container(packages=("Pandas==2.2.3", "not-installed-here", "rich"))
    wanted = requirements(Setup(Limits(), container=asked))
    assert [line for line in wanted if line.lower().startswith("pandas")] == ["Pandas==2.2.3"]
    assert {"not-installed-here", f"rich=={metadata.version('rich')}"} <= set(wanted)


@pytest.mark.parametrize(
    "setting",
    [
        'base = "a\\nRUN b"',
        'packages = ["--index-url=x"]',
        'packages = "rich"',
        'packages = ["a=1"]',
    ],
)
def test_a_setting_cannot_become_a_command(course, dtcourse, setting):
    edit(course.root / "course.toml", "\n[container]\n", f"\n[container]\n{setting}\n")
    said = dtcourse(course, "status", fails=True).output
    assert f"container.{setting.split()[0]} has" in said
