"""Due dates by section, excusals, and dropping the lowest level."""

from datetime import UTC, datetime
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from pairs import DUE, ROSTER, WRITTEN
from small_course import hand_in_lab, write_lab

from autograde.course import Course
from autograde.model.settings import Total
from autograde.records import deadlines, dropping, roster
from autograde.records.roster import Stay, Student

TUE_THU = '[sections]\n1-short.Tue = 2026-03-03 12:00:00\n1-short."thu" = 2026-03-05 12:00:00\n'
ZONE = 'timezone = "UTC"\n'


def days_due(desk, students, settings):
    desk.settle(settings)
    course = Course(desk.course.root)
    roster.save(course, students)
    dates = deadlines.load(course, "1-short")
    return [date and date.day for date in (dates.of([student.id]) for student in students)]


def in_sections(*cells):
    return [Student(f"s{n}", columns={"section": cell}) for n, cell in enumerate(cells)]


def test_each_section_has_its_date_and_a_move_makes_no_work_late(desk):
    for student in ("ann", "bo", "cy"):
        desk.hand_in(student, desk.work(student), "04 10:00:00")
    desk.run("grade")
    desk.settle(f"{DUE}{TUE_THU}[extensions]\n1-short.cy = 2026-03-04\n")
    assert desk.late() == {"ann": 25}
    swapped = ROSTER.replace("Thu", "Tue").replace("ann@x.edu,Tue", "ann@x.edu,Thu")
    assert "Changed section: ann (Tue → Thu), bo (Thu → Tue)." in desk.enrol(swapped)
    assert desk.late() == {}
    assert "a section that they have left: Bo Park (bo)." in desk.run("export")
    desk.settle(f"{DUE}{TUE_THU}[extensions]\n1-short.bo = 2026-03-03\n")
    assert desk.late() == {"bo": 25, "cy": 25}
    assert "section Tue\twas in Thu until" in desk.dtcourse(desk.course, "roster").output
    desk.settle(DUE + TUE_THU)
    desk.enrol(swapped, "--all-term")
    assert desk.late() == {"bo": 25, "cy": 25}
    desk.settle(DUE + TUE_THU.replace("Tue", "Tues"))
    refused = desk.run("export", fails=True)
    assert "sections.1-short has 'Tues'" in refused and "The roster has: 'Thu', 'Tue'." in refused


def test_a_student_in_two_sections_or_none(desk):
    students = in_sections("Tue", "Thu and Tue", "", "Fri", "Fri and Tue")
    assert days_due(desk, students, ZONE + TUE_THU) == [3, 5, None, None, 3]
    friday = f"{ZONE}[due]\n1-short = 2026-03-06\n{TUE_THU}"
    assert days_due(desk, students, friday) == [3, 5, 6, 6, 6]
    with_lecture = in_sections("Lecture and Tue", "Lecture and Thu", "Lecture")
    assert days_due(desk, with_lecture, friday) == [3, 5, 6]


def test_a_former_section_counts_only_for_work_that_fell_due_in_it(desk):
    def moved(*stays):
        former = [Stay(name, datetime(2026, 3, day, tzinfo=UTC)) for name, day in stays]
        return replace(in_sections("Tue")[0], id=f"m{stays}", former_sections=former)

    students = [moved(("Thu", 1)), moved(("Thu", 4)), moved(("Tue", 20), ("Thu", 21))]
    assert days_due(desk, students, ZONE + TUE_THU) == [3, 5, 3]


def test_an_excusal_outlives_a_roster_and_the_total_drops_the_lowest(desk):
    desk.enrol("Username\ns1\n")
    write_lab(desk.course)
    desk.run("release", level="lab")
    hand_in_lab(desk.course)
    desk.run("grade", level="lab")
    for student in ("s1", "ann", "bo"):
        desk.hand_in(student, desk.work(student))
    desk.run("grade")
    desk.fill_sheet({"s1": 2, "ann": 0.5})

    def totals(*options):
        return {row[0]: row[3] for row in desk.rows(*options, level="total")[1:]}

    assert "Excused from lab: ann, cy." in desk.run("excuse", "ANN@x.edu", "cy", level="lab")
    assert "'eve'" in desk.run("excuse", "bo", "eve", level="lab", fails=True)
    desk.enrol(ROSTER)
    assert "lab: 2 excused, 1 graded, 2 missing" in desk.dtcourse(desk.course, "status").output
    zeros = desk.rows("--format", "moodle", "--missing-as-zero", level="lab")
    assert [row[2] for row in zeros[1:]] == ["bo", "di", "s1"]
    assert totals() == {"ann": "5.4", "bo": "", "cy": "", "di": "", "s1": "4.8"}
    assert "Excused from lab: cy." in desk.run("excuse", "ann", "--undo", level="lab")
    assert totals("--missing-as-zero")["ann"] == "2.7"

    desk.settle("[total]\ndrop_lowest = 1\n")
    assert totals()["ann"] == ""
    assert totals("--missing-as-zero") == {
        "ann": "5.4",
        "bo": "",
        "cy": "0",
        "di": "0",
        "s1": "7.2",
    }
    rows = desk.rows("--missing-as-zero", level="total")
    assert [row[-1] for row in rows] == ["dropped", "lab", "", "", "1-short", "lab"]
    assert desk.exported(level="total")["s1"]["dropped"] == ["lab"]
    desk.run("override", "bo", WRITTEN, "2")
    assert totals("--missing-as-zero")["bo"] == "7.2"
    desk.settle('[total]\ndrop_lowest = 1\nnever_drop = ["lab"]\n')
    assert totals()["s1"] == "4.8"
    desk.settle('[total]\nnever_drop = ["labs"]\n')
    assert "'labs', which is not a level. Write 'lab'" in desk.run("export", fails=True)
    desk.settle("[total]\ndrop_lowest = 0.5\n")
    assert "a whole number" in desk.run("export", fails=True)


@pytest.mark.parametrize(
    ("count", "dropped"),
    [(0, []), (1, ["heavy"]), (2, ["light", "heavy"]), (9, ["light", "heavy"])],
)
def test_what_is_dropped_is_what_helps_most(count, dropped):
    weights = {"light": 1, "heavy": 10, "good": 10}
    scores = {"light": 0, "heavy": 5, "good": 10}
    assert dropping.lowest(Total(count), scores, weights) == dropped


@given(
    st.lists(
        st.tuples(st.integers(0, 4), st.sampled_from([0.5, 1, 3.6, 20])), min_size=1, max_size=7
    ),
    st.integers(0, 7),
    st.sets(st.sampled_from("0123456")),
)
def test_no_other_levels_would_be_better_to_drop(levels, count, never):
    weights = {str(n): weight for n, (_, weight) in enumerate(levels)}
    scores = {str(n): weight * quarters / 4 for n, (quarters, weight) in enumerate(levels)}

    def share_without(dropped):
        kept = scores.keys() - set(dropped)
        return sum(map(scores.get, kept)) / sum(map(weights.get, kept))

    sizes = range(min(count, len(levels) - 1) + 1)
    ways = [set(way) for size in sizes for way in combinations(scores.keys() - never, size)]
    dropped = dropping.lowest(Total(count, list(never)), scores, weights)
    assert set(dropped) in ways
    assert share_without(dropped) == pytest.approx(max(map(share_without, ways)))


def test_half_of_sixty_levels_can_be_dropped():
    scores = {f"quiz{n}": n for n in range(60)}
    assert dropping.lowest(Total(30), scores, dict.fromkeys(scores, 60)) == list(scores)[:30]
