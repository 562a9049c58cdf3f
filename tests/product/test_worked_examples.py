"""The examples that the manual gives in its sentences and tables, each read from its page."""

import json
import re
import shutil
import subprocess
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from notebook_edits import LEVEL

from autograde.course import Course
from autograde.exercises import Tree
from autograde.simulation import Simulator
from dtlesson.reading import read_number, read_option

DOCS = Path(__file__).parents[2] / "docs"


def found(page, pattern):
    [match] = re.findall(pattern, " ".join((DOCS / page).read_text("utf-8").split()))
    return match


def typed_for(what):
    row = found("marking.md", rf"\| {what} \| (.*?) \|")
    return [eval(code) for code in re.findall(r"`(.*?)`", row)]


def test_what_a_student_may_type():
    assert list(map(read_number, typed_for("a number"))) == [0.811, 0.811, 0.75, 0.75, 0.75]
    options = {"a": "1.585", "b": "2.322"}
    assert [read_option(given, options) for given in typed_for("a choice")] == ["b"] * 3


def test_one_wrong_leaf():
    earned, whole = map(int, found("marking.md", r"one wrong leaf leaves (\d+)/(\d+)"))
    table = {"Flesh": [*"FFFFSSSS"], "Gills": [*"CCCPCCPC"], "Edible": ["Yes"] * 3 + ["No"] * 5}
    exercise = Tree("tree-x", points=whole, prompt="")
    variant = exercise.variant({"table": table, "target": "Edible"})
    typed = "Flesh = F\n    Gills = C: Yes\n    Gills = P: No\nFlesh = S: Yes\n"
    assert exercise.judge(variant, {"tree_x": typed}).score == pytest.approx(earned)


def test_the_late_penalty(make_course, dtcourse, graded, tmp_path):
    hours, percent = map(int, found("lms.md", r"(\d+) hours late loses .*? = (\d+)%"))
    [settings] = re.findall(r"```toml\n(.*?)```", (DOCS / "lms.md").read_text("utf-8"), re.S)
    course = make_course(students=["mquill", "jlund"])
    (course.root / "course.toml").write_text(settings)
    simulator = Simulator(course, LEVEL)
    simulator.hand_in("jlund", simulator.notebook("jlund"))
    time = datetime.fromisoformat(found("lms.md", rf"\[due\] {LEVEL} = (\S+ \S+)"))
    (tmp_path / "times.csv").write_text(f"student,submitted\njlund,{time + timedelta(hours=hours)}")
    dtcourse(course, "times", LEVEL, tmp_path / "times.csv")
    assert graded(course)["jlund"]["score"] == 20 * (100 - percent) / 100


def test_what_a_level_adds_to_the_total(make_course, dtcourse):
    score, added = found("lms.md", r"(\d+) of 20 points in a level of weight 3.6 adds ([\d.]+\d)")
    course = make_course(students=["jlund"])
    simulator = Simulator(course, LEVEL)
    simulator.hand_in("jlund", simulator.notebook("jlund"))
    dtcourse(course, "grade", LEVEL)
    to_lose = 20 - int(score)
    [entry] = json.loads(dtcourse(course, "export", LEVEL, "--format", "json").stdout)
    for name, exercise in entry["exercises"].items():
        if lost := min(to_lose, exercise["score"]):
            dtcourse(course, "override", LEVEL, "jlund", name, exercise["score"] - lost)
            to_lose -= lost
    assert f"jlund,,graded,{added},3.6" in dtcourse(course, "export", "total").stdout


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_course_that_git_carries_to_windows_is_unchanged(course, dtcourse, tmp_path):
    name, line = found("install.md", r"a file `(\S+)` with the line `(.*?)`")
    (course.root / name).write_text(f"{line}\n")
    git = ["git", "-c", "core.autocrlf=true", "-c", "user.name=t", "-c", "user.email=t@example.org"]
    for words in (["init"], ["add", "."], ["commit", "-m", "All"], ["clone", ".", "../moved"]):
        subprocess.run([*git, *words], cwd=course.root, check=True, capture_output=True)
    moved = Course(tmp_path / "moved")
    lesson = Path("solutions", LEVEL, "lesson.md")
    assert (moved.root / lesson).read_bytes() == (course.root / lesson).read_bytes()
    assert f"dtcourse collect {LEVEL}" in " ".join(dtcourse(moved, "status").output.split())
