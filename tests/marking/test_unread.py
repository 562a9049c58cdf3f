"""An answer that cannot be read is pending, and says which it is and why."""

from notebook_edits import rewrite
from reviewing import answers_on, marks_of, page_of

from autograde.simulation import Simulator

LEVEL = "3-analysis"


def test_a_choice_that_is_no_option_says_so_to_marker_and_student(make_course, dtcourse):
    course = make_course(LEVEL, ["u001"])
    simulator = Simulator(course, LEVEL)
    name = next(name for name in simulator.level.graded if name.startswith("choice-"))
    stub = simulator.level.graded[name].stub()
    simulator.hand_in("u001", rewrite(simulator.notebook("u001"), name, stub.replace('""', '"z"')))
    assert f"Next: dtcourse review {LEVEL}" in dtcourse(course, "grade", LEVEL).output
    why = marks_of(course, name, LEVEL)["u001"].awaits.detail
    assert "Choice is 'z'. Write one of these inside the quotes: a, b" in why
    dtcourse(course, "review", LEVEL)
    dtcourse(course, "feedback", LEVEL)
    letter = course.folder("feedback", "u001", LEVEL, f"{LEVEL}.html").read_text("utf-8")
    page = " ".join(answer["html"] for answer in answers_on(page_of(course, level=LEVEL)))
    assert "Choice is" in letter and "Choice is" in page
