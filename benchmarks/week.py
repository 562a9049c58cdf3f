"""Each command that deals with a class, for 300 and for 3,000 simulated students."""

import json
import shutil
import tempfile
import zipfile
from pathlib import Path
from random import Random

from classes import CLASS, seconds
from openpyxl import load_workbook

from autograde.course import Course
from autograde.publish.release import release
from autograde.publish.start import create
from autograde.simulation import Simulator

LEVEL = "2-application"
SMALL = CLASS
LARGE = CLASS * 10
QUESTION = """
from autograde.exercises import Written
why = Written("written-why", points=2, prompt="Why?", rubric=[(1, "Says why.")], model="Because.")
"""
LIMIT = 10  # times the time, for ten times the class
SETTINGS = f'timezone = "UTC"\n[sections]\n{LEVEL}.A = 2026-03-03\n[late]\npercent_a_day = 5\n'
COMMANDS = {
    "roster": "roster class.csv",
    "collect": f"collect {LEVEL} canvas.zip",
    "groups": f"groups {LEVEL} pairs.csv",
    "times": f"times {LEVEL} class.csv",
    "grade": f"grade {LEVEL}",
    "grade --dry-run": f"grade {LEVEL} --dry-run",
    "status": "status",
    "review": f"review {LEVEL} --markers 3",
    "sheets": f"sheets {LEVEL}",
    "marks": f"marks {LEVEL}",
    "override": f"override {LEVEL} s0000 written-why 2",
    "accept": f"accept {LEVEL} s0000",
    "excuse": f"excuse {LEVEL} s0001",
    "feedback": f"feedback {LEVEL}",
    "keep": f"keep {LEVEL}",
    "credit": f"credit {LEVEL} number-gini",
    "export": f"export {LEVEL} --format canvas",
    "export total": "export total",
    "report": f"report {LEVEL}",
    "key": f"key {LEVEL} --student s0000 --out key.html",
    "gradescope": f"gradescope {LEVEL}",
    "forget": "forget s0000 --yes",
}


def with_a_written_question(root: Path) -> Course:
    create(root)
    for name, more in [("exercises.py", QUESTION), ("lesson.md", "\n{{ written-why }}\n")]:
        with (root / "solutions" / LEVEL / name).open("a") as file:
            file.write(more)
    release(Course(root), LEVEL)
    return Course(root)


def notebooks(course: Course) -> list[str]:
    """The text of each student's notebook, with a written answer of their own."""
    simulator = Simulator(course, LEVEL)
    random = Random(0)
    texts = []
    words = [f"word{number}" for number in range(300)]
    for number in range(LARGE):
        notebook = simulator.notebook(f"s{number:04}", "partly-wrong" if number % 5 else "perfect")
        texts.append(json.dumps(notebook).replace("Because.", " ".join(random.sample(words, 60))))
    return texts


def with_download(empty: Course, size: int, texts: list[str]) -> Course:
    root = Path(shutil.copytree(empty.root, empty.root.with_name(str(size))))
    top = f"Student,ID,SIS Login ID,Section,Submitted,{LEVEL} (1)\nPoints Possible,,,,,20\n"
    rows = (f"Student {n},{n + 1},s{n:04},{'AB'[n % 2]},2026-03-04 10:00,\n" for n in range(size))
    (root / "class.csv").write_text(top + "".join(rows))
    pairs = (f"pair {n // 2},s{n:04}\n" for n in range(size * 8 // 10, size))
    (root / "pairs.csv").write_text("group,student\n" + "".join(pairs))
    (root / "course.toml").write_text(SETTINGS)
    with zipfile.ZipFile(root / "canvas.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        for n in range(size):
            file.writestr(f"student_{n + 1}_{n + 1}_work.ipynb", texts[n])
    return Course(root)


def fill_in_sheet(course: Course) -> None:
    path = course.root / "marking" / LEVEL / "written-why.xlsx"
    book = load_workbook(path)
    for row in book.worksheets[0].iter_rows(min_row=7):
        row[2].value = 1
    book.save(path)


def timed(course: Course, command: str) -> float:
    if command.startswith("marks"):
        fill_in_sheet(course)
    return seconds(course.root, "dtcourse", *command.split())


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        empty = with_a_written_question(Path(folder, "empty"))
        texts = notebooks(empty)
        courses = [with_download(empty, size, texts) for size in (SMALL, LARGE)]
        times = {name: [timed(one, COMMANDS[name]) for one in courses] for name in COMMANDS}
    print(f"| Command | {SMALL:,} students | {LARGE:,} students | Ratio (limit: {LIMIT}) |")
    print("|---|--:|--:|--:|")
    for name, (small, large) in times.items():
        print(f"| `{name}` | {small:.2f} s | {large:.2f} s | {large / small:.1f} |")


if __name__ == "__main__":
    main()
