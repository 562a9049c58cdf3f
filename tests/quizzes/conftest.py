"""Quizzes made by the command, and read back."""

import pytest
from quizzes import canvas_reader, moodle_reader

from autograde.course import Course
from autograde.publish.start import create

READERS = {"moodle": (".xml", moodle_reader), "canvas": (".zip", canvas_reader)}


@pytest.fixture(params=READERS)
def lms(request):
    return request.param


@pytest.fixture
def unreleased(tmp_path):
    create(tmp_path / "new", secret="quiz")
    return Course(tmp_path / "new")


@pytest.fixture(scope="session")
def quiz(dtcourse):
    """`quiz(course, name, lms)` gives what the command said, its file, and the pools by exercise."""

    def make(course, name, lms, *options):
        suffix, reader = READERS[lms]
        out = course.root.with_name(f"quiz{suffix}")
        said = dtcourse(course, "quiz", name, "--format", lms, "--out", out, *options).output
        data = out.read_bytes()
        pools = {pool.questions[0].name.split()[0]: pool for pool in reader.read(data)}
        return said, data, pools

    return make
