import shutil

import pytest
from exam_papers import EXAM, QUESTIONS, STUDENTS

from autograde.course import Course
from autograde.records import roster


@pytest.fixture(scope="session")
def with_exam(released, dtcourse, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam") / "course"
    course = Course(shutil.copytree(released("2-application").root, folder))
    roster.save(course, [roster.Student(one, f"Simulated {one}") for one in STUDENTS])
    dtcourse(course, "exam", EXAM, *QUESTIONS, "--versions", 3)
    dtcourse(course, "sheets", EXAM)
    return course


@pytest.fixture
def course(with_exam, tmp_path):
    """A course with an exam in three versions, and its empty sheet."""
    return Course(shutil.copytree(with_exam.root, tmp_path / "course"))
