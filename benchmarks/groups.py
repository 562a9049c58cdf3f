"""A simulated class of 300 in pairs and two sections, with times from a file."""

import tempfile
from pathlib import Path

from classes import CLASS, released, seconds

from autograde.course import Course
from autograde.simulation import Simulator

LEVEL = "2-application"
SETTINGS = f"""timezone = "UTC"
[sections]
{LEVEL}.A = 2026-03-03
{LEVEL}.B = 2026-03-05
[late]
percent_a_day = 5
"""
LIMITS = {  # seconds
    f"groups {LEVEL} class.csv": 0.5,
    f"times {LEVEL} class.csv": 0.5,
    f"excuse {LEVEL} s0001": 0.5,
    f"grade {LEVEL}": 15,
    f"groups {LEVEL}": 0.5,
    f"export {LEVEL}": 0.7,
    f"report {LEVEL} --section A": 1.5,
}


def hand_in_pairs(course: Course) -> None:
    """One of each pair hands in, on the other's numbers."""
    students = [f"s{number:04}" for number in range(CLASS)]
    rows = [
        f"{student},{student},{'AB'[place % 3 % 2]},pair {place // 2},2026-03-04 10:00\n"
        for place, student in enumerate(students)
    ]
    (course.root / "class.csv").write_text("id,student,section,group,submitted\n" + "".join(rows))
    (course.root / "course.toml").write_text(SETTINGS)
    seconds(course.root, "dtcourse", "roster", "class.csv")
    simulator = Simulator(course, LEVEL)
    for one, other in zip(students[::2], students[1::2], strict=False):
        simulator.hand_in(one, simulator.notebook(other, "partly-wrong"))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        course = released(Path(folder, "course"), LEVEL)
        hand_in_pairs(course)
        print("| `dtcourse` | Time | Limit |\n|---|--:|--:|")
        for command, limit in LIMITS.items():
            took = seconds(course.root, "dtcourse", *command.split())
            print(f"| `{command}` | {took:.2f} s | {limit:g} s |")


if __name__ == "__main__":
    main()
