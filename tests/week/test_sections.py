"""Sections: read from the class list, with a report and a due date for each."""

import pytest

from autograde.course import Course
from autograde.model.errors import CourseError
from autograde.records import sections
from autograde.records.roster import Student

LEVEL = "2-application"
CELLS = {"ann": "Tue", "bo": "Thu", "cy": "Thu and Tue", "di": ""}


@pytest.fixture(scope="module")
def marked(graded_course):
    def hand_in(simulator):
        for student in CELLS:
            simulator.hand_in(student, simulator.notebook(student))
            stamp = simulator.course.folder("submitted", student, LEVEL, "timestamp.txt")
            stamp.write_text("2026-03-04 12:00:00 UTC")  # a Wednesday

    students = [Student(s, columns={"id": s, "section": cell}) for s, cell in CELLS.items()]
    return graded_course(LEVEL, students, hand_in)


@pytest.fixture
def course(marked, copy_of):
    return copy_of(marked)


@pytest.mark.parametrize(
    ("heading", "cell", "section"),
    [
        ("Section", "Lab 1", "lab  1"),
        ("Section", "Lab 1, Lab 2, and Lecture", "Lab 2"),
        ("Section", "Lab 1, Lab 2, and Lecture", "Lecture"),
        ("Section", "Lab 1 and Trees and Forests", "Trees and Forests"),
        ("Sections", "Lab 1; Lab 2", "Lab 2"),
        ("Groups", "Lab 1, Lab 2", "Lab 1"),
    ],
)
def test_a_section_is_read_as_each_lms_lists_it(course, enrol, heading, cell, section):
    enrol(f'id,{heading}\nann,"{cell}"\nbo,Lab 12\n' + "cy,\n")
    if heading == "Groups":  # a column of sections wins over Moodle's groups
        assert sections.members(course, "Tue") == {"ann", "cy"}
        enrol("id,Section\nann,\n")
    assert sections.members(course, section) == {"ann"}


def test_a_list_without_sections_leaves_them(course, enrol, tmp_path):
    enrol("id,name\nann,Ann Lee\n")
    assert sections.members(course, "Tue") == {"ann", "cy"}
    with pytest.raises(CourseError, match="The roster has no sections"):
        sections.members(Course(tmp_path), "Tue")


def test_a_section_has_a_report_of_its_own(dtcourse, course):
    dtcourse(course, "report", "2", "--section", "Tue")
    [page] = (course.root / "reports").iterdir()
    assert page.name == "2-application-section-tue.html"
    assert "section Tue" in page.read_text() and "2 graded, 0 missing" in page.read_text()
    refused = dtcourse(course, "report", "2", "--section", "Tues", fails=True).output
    assert "The roster has: 'Thu', 'Thu and Tue', 'Tue'." in refused
