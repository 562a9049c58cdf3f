import re
import subprocess
import sys
from pathlib import Path

import pytest
from nbgrader.utils import get_username

from autograde.course import write_whole

LEVEL = "2-application"
MANUAL = (Path(__file__).parents[2] / "docs/lms.md").read_text("utf-8")


@pytest.mark.slow
def test_the_exchange_returns_feedback_on_a_renamed_notebook_beside_emailed_ones(
    course, graded, dtcourse, work, tmp_path
):
    (exchange := tmp_path / "exchange").mkdir(mode=0o777)
    (home := tmp_path / "home").mkdir()
    common = [f"--Exchange.root={exchange}", f"--Exchange.cache={home}/cache", "--course=trees"]

    steps = [
        (course.root if who == "you" else home, command.replace("LEVEL", LEVEL).split())
        for who, commands in re.findall(r"^\| (you|students) \| (.*)", MANUAL, re.M)
        for command in re.findall(r"`(.*?)`", commands)
    ]

    def follow_the_manual_to(last):
        """Returns what dtcourse said on the way."""
        said = ""
        while True:
            folder, (program, *words) = steps.pop(0)
            if program == "dtcourse":
                said += dtcourse(folder, *words).output
            else:
                command = [sys.executable, "-m", program, *words, *common]
                subprocess.run(command, cwd=folder, check=True)
            if words[0] == last:
                return said

    follow_the_manual_to("fetch_assignment")
    assert (home / LEVEL / "dtlib").is_dir()
    (home / LEVEL / f"{LEVEL}.ipynb").unlink()
    (home / LEVEL / "my work.ipynb").write_text(work(get_username()))
    follow_the_manual_to("collect")
    for student in ("aaa", "zzz"):
        write_whole(course.folder("submitted", student, LEVEL, "emailed.ipynb"), work(student))
    assert "send them their page: aaa, zzz" in follow_the_manual_to("fetch_feedback")
    assert steps == []
    entry = graded(course)[get_username()]
    assert entry["score"] == entry["max_score"]
    [page] = (home / LEVEL).glob("feedback/*/*.html")
    assert page.name == "my work.html" and "20 of 20 points" in page.read_text("utf-8")
    assert (
        page.read_bytes()
        == course.folder("feedback", get_username(), LEVEL, page.name).read_bytes()
    )
