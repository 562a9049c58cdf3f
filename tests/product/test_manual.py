"""The commands and code in the README and the docs work, and their links lead somewhere.

docs/lms.md and docs/authors.md are run by tests/week and tests/publish; the installs and the other
`make` targets by test_installing.py; `make test` and `make test-all` by CI.
"""

import json
import os
import re
import shlex
import zipfile
from pathlib import Path

import pytest
from notebook_edits import LEVEL

from autograde.course import Course
from autograde.simulation import Simulator

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
ROSTER = "Student,SIS Login ID,ID,Section\nM. Quill,mquill,11,A\nJ. Lund,jlund,12,A\n"


def download_from_canvas():
    simulator = Simulator(Course(Path.cwd()), LEVEL)
    with zipfile.ZipFile("../submissions.zip", "w") as archive:
        archive.writestr("quillm_11_90_work.ipynb", json.dumps(simulator.notebook("mquill")))
        archive.writestr("lundj_12_91_work.ipynb", json.dumps(simulator.notebook("jlnud")))


@pytest.mark.parametrize(
    ("page", "grades"), [("README.md", ["20"]), ("docs/instructors.md", ["20", "20"])]
)
def test_a_term_as_the_page_tells_it(page, grades, dtcourse, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gradebook.csv").write_text(ROSTER)
    for line in re.findall(r"^\$ (.*)", (ROOT / page).read_text(), re.MULTILINE):
        match shlex.split(line):
            case ["cd", folder]:
                os.chdir(folder)
            case ["dtcourse", *words]:
                if words[0] == "collect":
                    download_from_canvas()
                dtcourse(".", *words)
            case words:
                assert words in (["make", "demo"], ["make", "test"])
    assert (
        sorted(row.rpartition(",")[2] for row in Path("grades.csv").read_text().splitlines()[2:])
        == grades
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_commands_exist(page):
    from autograde.cli import main

    text = page.read_text()
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
        ]
    assert set(re.findall(r"`dtcourse ([a-z]+)", text)) <= set(main.commands)
    assert set(re.findall(r"`make ([a-z-]+)", text)) <= set(
        re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    )
