"""`dtcourse grade` beside Otter-Grader, on nbgrader's example assignment.

Otter gets the same tests in its own format, and only the notebook that has them. It runs without
Docker, which is its fastest way, on both cores; a sample is timed and scaled to the class.
"""

import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from classes import CLASS, EXAMPLE, PLAIN, released, seconds, with_class

SAMPLE = min(CLASS, 8)
TEST = """
from otter.test_files import test_case
OK_FORMAT = False
name = {name!r}
@test_case(points={points})
def test(env):
    exec({code!r}, env)
"""


def write_tests(folder: Path) -> None:
    (folder / "tests").mkdir(parents=True)
    for cell in json.loads((EXAMPLE / "source/ps1/problem1.ipynb").read_bytes())["cells"]:
        flags = cell["metadata"].get("nbgrader", {})
        if flags.get("grade") and not flags["solution"]:
            name = flags["grade_id"]
            code = "".join(cell["source"])
            text = TEST.format(name=name, points=flags["points"], code=code)
            (folder / "tests" / f"{name}.py").write_text(text)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        course = with_class(released(Path(name, "empty"), PLAIN), PLAIN, CLASS, "ours")
        ours = seconds(course.root, "dtcourse", "grade", PLAIN)
        folder = Path(name, "otter")
        write_tests(folder)
        seconds(folder, "otter", "generate", "--no-requirements", "--no-environment")
        notebooks = sorted(course.folder("submitted").rglob("problem1.ipynb"))[:SAMPLE]

        def run(path: Path) -> None:
            seconds(
                folder, "otter", "run", "--no-logo", "--output-dir", str(path.parent), str(path)
            )

        started = time.perf_counter()
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(run, notebooks))
        theirs = (time.perf_counter() - started) / SAMPLE * CLASS
        tests = json.loads(notebooks[0].with_name("results.json").read_bytes())["tests"]
    earned = sum(test.get("score", 0) for test in tests)
    print(f"{PLAIN}: `grade` {ours:.1f} s, `otter run` {theirs:.0f} s: {theirs / ours:.0f}×.")
    print(f"As a check, Otter gave the first student {earned:g} points.")


if __name__ == "__main__":
    main()
