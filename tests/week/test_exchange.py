import subprocess
import sys

import pytest
from nbgrader.utils import get_username

from autograde.course import write_whole

LEVEL = "2-application"


@pytest.mark.slow
def test_the_exchange_returns_feedback_on_a_renamed_notebook_beside_emailed_ones(
    course, graded, dtcourse, work, tmp_path
):
    (exchange := tmp_path / "exchange").mkdir(mode=0o777)
    (home := tmp_path / "home").mkdir()
    common = [f"--Exchange.root={exchange}", f"--Exchange.cache={home}/cache", "--course=trees"]

    def nbgrader(folder, command):
        words = [sys.executable, "-m", "nbgrader", command, LEVEL, *common]
        subprocess.run(words, cwd=folder, check=True)

    nbgrader(course.root, "release_assignment")
    nbgrader(home, "fetch_assignment")
    assert (home / LEVEL / "dtlib").is_dir()
    (home / LEVEL / f"{LEVEL}.ipynb").unlink()
    (home / LEVEL / "my work.ipynb").write_text(work(get_username()))
    nbgrader(home, "submit")
    nbgrader(course.root, "collect")
    for student in ("aaa", "zzz"):
        write_whole(course.folder("submitted", student, LEVEL, "emailed.ipynb"), work(student))
    entry = graded(course)[get_username()]
    assert entry["score"] == entry["max_score"]
    assert "send them their page: aaa, zzz" in dtcourse(course, "feedback", LEVEL).output
    nbgrader(course.root, "release_feedback")
    nbgrader(home, "fetch_feedback")
    [page] = (home / LEVEL).glob("feedback/*/*.html")
    assert page.name == "my work.html" and "20 of 20 points" in page.read_text("utf-8")
    assert (
        page.read_bytes()
        == course.folder("feedback", get_username(), LEVEL, page.name).read_bytes()
    )
