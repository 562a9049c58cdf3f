import re
import shlex
import zipfile
from json import dumps
from pathlib import Path

from autograde.simulation import Simulator

MANUAL = (Path(__file__).parents[2] / "docs/classes.md").read_text("utf-8")
ROSTER = """Student,ID,SIS Login ID,Section
Mara Quill,11,mquill,Tuesday lab
Jo Lund,12,jlund,Lecture and Thursday lab
Al Roe,13,aroe,Tuesday lab
"""


def blocks(kind):
    return re.findall(rf"```{kind}\n(.*?)```", MANUAL, re.DOTALL)


def test_each_command_prints_what_the_page_shows(dtcourse, course, monkeypatch):
    monkeypatch.chdir(course.root)
    Path("course.toml").write_text("".join(blocks("toml")))
    Path("gradebook.csv").write_text(ROSTER)
    for name, text in zip(["pairs.csv", "times.csv"], blocks("csv"), strict=True):
        Path(name).write_text(text)
    simulator = Simulator(course, "2-application")
    with zipfile.ZipFile("submissions.zip", "w") as archive:
        archive.writestr("quillmara_LATE_11_90_a.ipynb", dumps(simulator.notebook("jlund")))
        archive.writestr("lundjo_12_91_a.ipynb", dumps(simulator.notebook("jlund", "blank")))
    for step in "".join(blocks("console")).split("$ dtcourse ")[1:]:
        command, _, shown = step.partition("\n")
        assert shown in dtcourse(course, *shlex.split(command)).output
    assert Path(re.findall(r"`(reports/.*?)`", MANUAL)[0]).exists()
    rows = [row.split(",") for row in Path("totals.csv").read_text().splitlines()[1:]]
    quill, lund, roe = (float(row[3]) for row in rows)
    assert quill == 3.42 > lund > roe == 0
