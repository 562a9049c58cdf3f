"""A marking page of 1,000 simulated answers, in Chromium: how fast it opens and steps."""

import json
import shutil
import statistics
import tempfile
from pathlib import Path
from random import Random

from classes import seconds
from playwright.sync_api import Page, sync_playwright

from autograde.course import Course, write_whole
from autograde.publish.release import release
from autograde.records import roster

LEVEL = "essay"
ANSWERS = 1000  # whatever the size of the class in the other benchmarks
OPEN_LIMIT = 1000  # milliseconds
STEP_LIMIT = 50
MODEL = "It overfits.\n\nRubric:\n- 2: Names overfitting.\n- 1: Gives a remedy.\n- 1: Is clear."
TABLE = "| Depth | Errors |\n|---|---|\n| 2 | {} |\n| 9 | {} |"
DRAWN = """new Promise((done) =>
  requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"""
# From a key going down until the frame that shows its effect has been drawn.
TIMER = """() => {
  window.delays = [];
  addEventListener("keydown", (event) => requestAnimationFrame(() =>
    setTimeout(() => delays.push(performance.now() - event.timeStamp))), true);
}"""


def notebook(answer: str) -> str:
    labels = {"schema_version": 3, "grade_id": "why", "points": 4}
    labels |= {"grade": True, "solution": True, "locked": False}
    cell = {"id": "why", "cell_type": "markdown", "source": answer}
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    cells = [cell | {"metadata": {"nbgrader": labels}}]
    return json.dumps({"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5})


def graded_class(root: Path) -> Course:
    """Each answer has 120 words, a formula and a table."""
    course = Course(root)
    write_whole(course.folder("source", LEVEL, "essay.ipynb"), notebook(MODEL))
    release(course, LEVEL)
    students = [roster.Student(f"s{n:04}", f"Simulated Student{n}") for n in range(ANSWERS)]
    roster.save(course, students)
    random = Random(0)
    words = [f"word{number}" for number in range(400)]
    for student in students:
        low, high = sorted(random.sample(range(1, 99), 2))
        formula = rf"$$H = -\frac{{{low}}}{{{high}}} \log_2 \frac{{{low}}}{{{high}}}$$"
        parts = [" ".join(random.sample(words, 120)), formula, TABLE.format(low, high)]
        path = course.folder("submitted", student.id, LEVEL, "essay.ipynb")
        write_whole(path, notebook("\n\n".join(parts)))
    seconds(root, "dtcourse", "grade", LEVEL)
    return course


def opening(page: Page, path: Path) -> float:
    """By the page's own clock, which starts as the browser is sent to it."""
    page.goto(path.as_uri())
    drawn = page.evaluate(DRAWN)
    page.locator("#answer table").wait_for()
    return drawn


def stepping(page: Page, answers: int) -> list[float]:
    page.evaluate(TIMER)
    for pressed, key in enumerate(["1", "Enter"] * answers, 1):
        page.keyboard.press(key)
        page.wait_for_function("(count) => delays.length === count", arg=pressed)
    return page.evaluate("delays")


def mark_quickly(page: Page, answers: int) -> None:
    script = """(left) => {
      review.onchange = () => {};
      while (left--) { review.giveAll(true); review.next(); }
    }"""
    page.evaluate(script, answers)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        course = graded_class(Path(folder, "course"))
        writing = seconds(course.root, "dtcourse", "review", LEVEL)
        path = course.root / "marking" / LEVEL / "marker-1.html"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.on("dialog", lambda dialog: dialog.accept())
        opened = opening(page, path)
        delays = stepping(page, 50)
        mark_quickly(page, ANSWERS - 100)
        reopened = opening(page, path)
        delays += stepping(page, 50)
        with page.expect_download() as download:
            page.keyboard.press("Control+s")
        download.value.save_as(path.with_suffix(".csv"))
        progress = page.locator("#marked").inner_text()
        reading = seconds(course.root, "dtcourse", "marks", LEVEL)
        size = path.stat().st_size / 1e6
    slow = statistics.quantiles(delays, n=20)[-1]
    print(f"A page of {size:.1f} MB, with {progress}.\n")
    print("| Step | Time | Limit |\n|---|--:|--:|")
    print(f"| opening | {opened:.0f} ms | {OPEN_LIMIT} ms |")
    print(f"| opening with {ANSWERS - 50} marked | {reopened:.0f} ms | {OPEN_LIMIT} ms |")
    print(f"| key to screen, median | {statistics.median(delays):.0f} ms | {STEP_LIMIT} ms |")
    print(f"| key to screen, 95th percentile | {slow:.0f} ms | {STEP_LIMIT} ms |")
    print(f"| `review` | {writing:.1f} s | |\n| `marks` | {reading:.1f} s | |")


if __name__ == "__main__":
    main()
