import re
import shlex
from pathlib import Path

import pytest
from exam_papers import EXAM, edit, sheet_of, type_in, written_on

from autograde.records import exams, roster

PAGE = (Path(__file__).parents[2] / "docs" / "exams.md").read_text("utf-8")


@pytest.mark.slow
def test_every_command_and_setting_of_the_page_works(dtcourse, make_course, monkeypatch):
    course = make_course()
    roster.save(course, [roster.Student("s1")])
    monkeypatch.chdir(course.root)
    plan, weight = re.findall(r"```toml\n(.*?)```", PAGE, re.S)
    for line in re.findall(r"^\$ dtcourse (.*)", PAGE, re.M):
        if line == f"exam {EXAM}":
            exams.plan_path(course, EXAM).write_text(plan)
            edit(Path("course.toml"), "[weights]\n", f"[weights]\n{weight}")
        if line == f"marks {EXAM}":
            cells = {"version": "C", "written-weights mark of 3": "0"}
            type_in(sheet_of(course), {"s1": written_on(course, "C") | cells})
        dtcourse(course, *shlex.split(line))
    assert Path("total.csv").read_text().splitlines()[-1].startswith("s1,,graded,15,20")
    assert "3/number-below" in dtcourse(course, "exam", EXAM, "3").output
