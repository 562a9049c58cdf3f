"""How long a quiz takes to write: the first time, which draws its numbers, and again."""

import tempfile
from pathlib import Path

from classes import seconds

from autograde.course import Course
from autograde.publish.start import create

LIMIT = 5  # seconds


def main() -> None:
    print("| `quiz` | First, for Moodle | Then for Canvas | Limit |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "course")
        create(root)
        for level in Course(root).levels:
            first = seconds(root, "dtcourse", "quiz", level, "--format=moodle", "--out=quiz.xml")
            again = seconds(root, "dtcourse", "quiz", level, "--format=canvas", "--out=quiz.zip")
            print(f"| {level} | {first:.1f} s | {again:.1f} s | {LIMIT} s |")


if __name__ == "__main__":
    main()
