import re
import shlex
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
PAGES = ["lms.md", "collecting.md", "by-hand.md", "gradescope.md", "systems.md"]


def test_every_command_and_setting_in_the_manual_works(dtcourse, course, work, zip_of, monkeypatch):
    monkeypatch.chdir(course.root)
    manual = "".join((DOCS / page).read_text("utf-8") for page in PAGES)
    Path("course.toml").write_text("".join(re.findall(r"```toml\n(.*?)```", manual, re.S)))
    Path("gradebook.csv").write_text("Student,ID,SIS Login ID,Section\nMara Quill,11,mquill,A\n")
    zip_of({"quillmara_11_90_a.ipynb": work("mquill", "blank")}, Path("submissions.zip"))
    Path("emailed.ipynb").write_text(work("mquill"))
    for command in re.findall(r"^ *\$ dtcourse (.*)", manual, re.M):
        dtcourse(course, *shlex.split(command))
    dtcourse(course, "export", "total", "--out", "totals.csv")
    assert Path("grades.csv").read_text().splitlines()[-1] == "Mara Quill,11,,mquill,A,0"
    assert Path("totals.csv").read_text().splitlines()[-1] == "11,Mara Quill,graded,3.6,3.6,0,,3.6"
