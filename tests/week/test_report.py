"""A simulated class with planted copiers, a planted mistake, and honest slips of every kind."""

import inspect
import json
import re
from pathlib import Path
from random import Random

import pytest

import dtlib
from autograde.publish.notebook import answered, variant_for
from autograde.records.roster import Student

LEVEL = "2-application"
HOSTILE = "<script>alert(1)</script>"
COUNTS = [
    "counts = labels.value_counts()",
    "counts = [list(labels).count(c) for c in set(labels)]",
    "counts = np.unique(labels, return_counts=True)[1]",
    "counts = labels.groupby(labels).size()",
]
TERMS = {"code-entropy": ("0", "p * math.log2(p)"), "code-gini": ("1", "p * p")}
SUMS = [
    "return {0} - sum({1} for p in [n / len(labels) for n in counts])",
    "total = {0}\n    for n in counts:\n        p = n / sum(counts)\n"
    "        total -= {1}\n    return total",
    "terms = [{1} for p in np.array(counts) / labels.size]\n    return {0} - np.sum(terms)",
]
PECULIAR = """def gini(labels):
    pile, runs = sorted(map(str, labels)), []
    while pile:
        first = pile.pop()
        runs.append(1)
        while pile and pile[-1] == first:
            runs[-1] += len([pile.pop()])
    return 1 - sum(map(lambda r: r * r, runs)) / pow(sum(runs), 2)  # <b>mine</b>
"""
PLANTED = {
    ("numbers", "s001", "s000"),
    ("numbers", "s003", "s002"),
    ("code", "s004", "s005"),
    ("classmate-id", "s006", "s000"),
    ("unknown-id", "s007", "s008"),
    ("dtlib", "s009"),
    ("dtlib", "s010"),
}


def honest(student):
    """Two in five use natural logarithms, and one in four slips on most numbers."""
    random = Random(student)
    uses_ln, slips = random.random() < 0.4, random.choice([0.05, 0.05, 0.2, 0.8])

    def write(exercise, variant):
        if exercise.id in TERMS:
            body = random.choice(SUMS).format(*TERMS[exercise.id])
            return f"def {exercise.id[5:]}(labels):\n    {random.choice(COUNTS)}\n    {body}"
        known = [mistake["name"] for mistake in exercise.known_mistakes(variant)]
        if uses_ln and "natural-log" in known:
            return exercise.solved(variant, "natural-log")
        if random.random() > slips:
            return exercise.solved(variant)
        if known and random.random() < 0.3:
            return exercise.solved(variant, random.choice(known))
        slip = lambda m: f"{float(m[0]) + random.gauss(0, 0.08):.{random.choice([2, 3])}f}"  # noqa: E731
        return re.sub(r"\d\.\d{3}", slip, exercise.solved(variant))

    return write


def planted(bank, student):
    source = {"s001": "s000", "s003": "s002"}.get(student)
    gini = {
        "s004": PECULIAR,
        "s005": PECULIAR.replace("pile", "stack").replace("runs", "sizes").replace("mine", ""),
        "s009": "def gini(labels):\n    import dtlib\n    return dtlib.gini(labels)",
        "s010": inspect.getsource(dtlib.counts.gini_of_counts) + inspect.getsource(dtlib.gini),
    }.get(student)

    def write(exercise, variant):
        if source:
            return exercise.solved(variant_for(bank, exercise.id, source))
        return gini if gini and exercise.id == "code-gini" else exercise.solved(variant)

    return write


@pytest.mark.parametrize("size", [60, pytest.param(300, marks=pytest.mark.slow)])
def test_the_report_finds_what_was_planted_and_spares_the_honest(graded_course, dtcourse, size):
    students = [f"s{number:03}" for number in range(size)]

    def hand_in(simulator):
        for place, student in enumerate(students):
            typed = {"s006": "s000", "s007": HOSTILE, "s008": HOSTILE}.get(student, student)
            write = planted(simulator.bank, student) if place <= 10 else honest(student)
            notebook = answered(simulator.released, simulator.level, simulator.bank, typed, write)
            simulator.hand_in(student, notebook)

    people = [Student(student, f"Simulated student {student[1:]}") for student in students]
    course = graded_course(LEVEL, [*people, Student("absent", HOSTILE)], hand_in)
    page = Path(dtcourse(course, "report", LEVEL).output.strip()).read_text("utf-8")
    listed = re.findall(r"""data-kind="(.*?)" data-students='(.*?)'""", page)
    found = {(kind, *json.loads(who)) for kind, who in listed}
    wronged = {student for _, *who in found for student in who} & set(students[11:])
    assert found >= PLANTED
    assert len(wronged) < 0.01 * len(students[11:])
    assert re.search(r"What to reteach.*?<b>(.*?)</b>", page, re.S)[1] == "natural-log"
    assert "<script" not in page and "<b>mine" not in page and "&lt;script&gt;" in page
    assert not re.search(r"""(src|href)=["']?http""", page)


@pytest.mark.slow
def test_copied_steps_are_found_though_the_names_in_them_are_unreadable(graded_course, dtcourse):
    students = [f"s{number:02}" for number in range(30)]

    def hand_in(simulator):
        for student in students:
            habit = "copying" if student == "s01" else "partly-wrong"
            simulator.hand_in(student, simulator.notebook(student, habit, "s00"))

    course = graded_course("5-mastery", list(map(Student, students)), hand_in)
    page = Path(dtcourse(course, "report", "5").output.strip()).read_text("utf-8")
    assert re.findall(r"""data-kind="numbers" data-students='(.*?)'""", page) == ['["s01", "s00"]']


def test_a_report_needs_graded_work(dtcourse, course):
    assert "Nothing is graded" in dtcourse(course, "report", LEVEL, fails=True).output
    assert f"collect {LEVEL}" in dtcourse(course, "status").output
