"""The tutorial, and the pages for when something has happened, do what they say."""

import json
import os
import re
import shlex
import zipfile
from pathlib import Path

from notebook_edits import LEVEL, rewrite
from reviewing import page_of, row, save

from autograde.course import Course
from autograde.simulation import Simulator

DOCS = Path(__file__).parents[2] / "docs"
TUTORIAL = (DOCS / "tutorial.md").read_text("utf-8")
ROSTER = "Student,ID,SIS Login ID,Section\nMara Quill,11,mquill,A\nJon Lund,12,jlund,A\n"


def blocks(kind):
    return re.findall(rf"```{kind}\n(.*?)```", TUTORIAL, re.DOTALL)


def as_the_reader_does_before(command, course):
    if command == "collect":
        notebook = Simulator(course, "3-analysis").notebook("jlund", "partly-wrong")
        rewrite(notebook, "written-weights", "Small children matter less.")
        Path("../work/jlund.ipynb").write_text(json.dumps(notebook))
    if command == "marks":
        page = page_of(course, level="3-analysis")
        rows = [row(page, "matter less", [2]), row(page, "gain", [1, 2])]
        save(page.with_suffix(".csv"), rows)


def test_the_tutorial_shows_what_its_reader_will_see(dtcourse, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class.csv").write_text(blocks("csv")[0])
    for step in "".join(blocks("console")).split("$ ")[1:]:
        line, _, shown = step.partition("\n")
        program, *words = shlex.split(line)
        if program == "cd":
            os.chdir(words[0])
            continue
        as_the_reader_does_before(words[0], Course(Path.cwd()))
        assert shown.strip() in dtcourse(".", *words).output
    named = re.findall(r"`([\w./-]+/[\w.-]+\.(?:html|csv|ipynb))`", TUTORIAL)
    assert len(named) > 4 and all(Path(name).exists() for name in named)
    assert "mquill,Mara Quill,graded,20,20" in Path("../grades.csv").read_text()


def test_each_remedy_runs(dtcourse, course, monkeypatch):
    monkeypatch.chdir(course.root)
    monkeypatch.setattr("click.confirm", lambda *_, **__: True)
    simulator = Simulator(course, LEVEL)
    Path("gradebook.csv").write_text(ROSTER)
    Path("pairs.csv").write_text("group,student\nOak,mquill\nOak,jlund\n")
    Path("emailed.ipynb").write_text(json.dumps(simulator.notebook("mquill")))
    with zipfile.ZipFile("submissions.zip", "w") as archive:
        archive.writestr("lundjon_12_91_a.ipynb", json.dumps(simulator.notebook("jlnud", "blank")))
    commands = re.findall(r"`dtcourse (.*?)`", (DOCS / "troubleshooting.md").read_text("utf-8"))
    commands += re.findall(r"\$ dtcourse (.*)", (DOCS / "forgetting.md").read_text("utf-8"))
    for command in commands:
        dtcourse(course, *shlex.split(command))
    assert (course.root.parent / "next-year" / "course.toml").exists()
    assert not re.search("mquill|jlund", Path("roster.json").read_text())
