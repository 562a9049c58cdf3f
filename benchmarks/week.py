"""The instructor's weekly commands for 300 and 3,000 simulated students, beside `grade`."""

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
COMMANDS = [
    "roster class.csv",
    f"collect {LEVEL} canvas.zip",
    f"grade {LEVEL}",
    "status",
    f"sheets {LEVEL}",
    f"marks {LEVEL}",
    f"override {LEVEL} s0000 written-why 2",
    f"export {LEVEL} --format canvas",
    "export total",
    f"report {LEVEL}",
    f"gradescope {LEVEL}",
]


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
    top = f"Student,ID,SIS Login ID,Section,{LEVEL} (1)\nPoints Possible,,,,20\n"
    rows = (f"Student {n},{n + 1},s{n:04},A,\n" for n in range(size))
    (root / "class.csv").write_text(top + "".join(rows))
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
        times = {c: [timed(course, c) for course in courses] for c in COMMANDS}
    print(f"| Command | {SMALL:,} students | {LARGE:,} students | Ratio |\n|---|--:|--:|--:|")
    for command, (small, large) in times.items():
        name = "export total" if "total" in command else command.split()[0]
        print(f"| `{name}` | {small:.2f} s | {large:.2f} s | {large / small:.1f} |")


if __name__ == "__main__":
    main()
