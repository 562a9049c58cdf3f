"""Courses with a level and a plain assignment that are small enough to release often."""

import shutil

import pytest
from small_course import hand_in_both, write_lab, write_level

from autograde.course import Course
from autograde.publish.start import create

EXERCISES = """
    from pathlib import Path
    from autograde.exercises import Number
    from ..other.exercises import half

    OFFSET = float(Path(__file__).with_name("offset.txt").read_text())
    halved = Number("number-half", points=2, prompt="Halve {x}.", variants=30,
                    draw=lambda random: {"x": random.randint(1, 999)},
                    answer=lambda x: half(x) + OFFSET)
"""


@pytest.fixture(scope="session")
def small_original(tmp_path_factory, dtcourse):
    """Its path has all the characters that a URL or a pattern gives a meaning."""
    course = Course(tmp_path_factory.mktemp("small") / "why? #1 [100%] a")
    create(course.root, secret="small")
    write_level(course, "other", "def half(x):\n    return x / 2\n")
    write_level(course, "small", EXERCISES)
    (course.root / "solutions/small/offset.txt").write_text("0")
    write_lab(course)
    for name in ("small", "lab"):
        dtcourse(course, "release", name)
    return course


@pytest.fixture(scope="session")
def small_graded(small_original, tmp_path_factory, dtcourse):
    folder = tmp_path_factory.mktemp("graded") / small_original.root.name
    course = Course(shutil.copytree(small_original.root, folder))
    hand_in_both(course)
    for name in ("small", "lab"):
        dtcourse(course, "grade", name)
    return course


@pytest.fixture
def fresh(small_original, tmp_path):
    """Released, with nothing handed in."""
    return Course(shutil.copytree(small_original.root, tmp_path / small_original.root.name))


@pytest.fixture
def small(small_graded, tmp_path):
    """With the simulated student s1 graded: 2 of 2 in `small`, and 1 of 3 in `lab`."""
    return Course(shutil.copytree(small_graded.root, tmp_path / small_graded.root.name))
