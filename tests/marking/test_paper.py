"""A student is marked, keyed and shown on the paper that they saw."""

import json
import shutil
from html import escape
from random import Random

import pytest
from notebook_edits import LEVEL, add_after, cell_of, lost, rewrite, source_of

from autograde.course import Course
from autograde.publish.notebook import variant_for
from autograde.records import gradebook, roster
from autograde.simulation import Simulator

SYNTHESIS = "4-synthesis"


def enrol(course, names):
    students = [
        roster.Student(f"no-{name}", name.title(), f"{name}@x.edu", [name, f"{name}@x.edu"])
        for name in names
    ]
    roster.save(course, students)


def typing(notebook, code):
    return rewrite(notebook, "student-id", code)


def retyped(notebook, typed):
    return typing(notebook, f"STUDENT_ID = {typed!r}")


def stamped(notebook, cell, typed):
    metadata = {"text/markdown": {"dtcourse": {"id": typed}}}
    output = {"output_type": "display_data", "data": {}, "metadata": metadata}
    cell_of(notebook, cell)["outputs"] = [output]


def half_and_half(simulator, first, second):
    notebook = simulator.notebook(second)
    for name in list(simulator.level.graded)[:3]:
        rewrite(notebook, name, source_of(simulator.notebook(first), name))
    return notebook


def one_answer_under_a_typo(simulator):
    notebook = simulator.notebook("mender")
    rewrite(notebook, "number-uneven", source_of(simulator.notebook("mneder"), "number-uneven"))
    stamped(notebook, "number-uneven-test", "mneder")
    return notebook


def one_answer_under_the_login(simulator):
    notebook = simulator.notebook("lone@x.edu")
    return rewrite(
        notebook, "number-uneven", source_of(simulator.notebook("lone"), "number-uneven")
    )


def second_id(simulator, name, below):
    notebook = retyped(simulator.notebook(name), "a typo")
    return add_after(notebook, below, f"STUDENT_ID = {name!r}")


NOTEBOOKS = {
    "changed": lambda s: retyped(s.notebook("changed"), "changed@x.edu"),
    "slipping": lambda s: retyped(s.notebook("slipping", "partly-wrong"), "slipping@x.edu"),
    "midway": lambda s: half_and_half(s, "midway", "midway@x.edu"),
    "asking": lambda s: typing(s.notebook("asking"), "STUDENT_ID = input()"),
    "second": lambda s: second_id(s, "second", below="set-up"),
    "last": lambda s: second_id(s, "last", below="summary-question"),
    "mender": one_answer_under_a_typo,
    "lone": one_answer_under_the_login,
    "wide": lambda s: s.notebook("ｃｈａｎｇｅｄ"),
}


@pytest.fixture(scope="module")
def marked(released, dtcourse, tmp_path_factory):
    course = Course(shutil.copytree(released(SYNTHESIS).root, tmp_path_factory.mktemp("p") / "c"))
    enrol(course, [*NOTEBOOKS, "absent"])
    simulator = Simulator(course, SYNTHESIS)
    for name, notebook in NOTEBOOKS.items():
        simulator.hand_in(f"no-{name}", notebook(simulator))
    dtcourse(course, "grade", SYNTHESIS)
    return course


@pytest.fixture
def synthesis(marked, tmp_path):
    return Course(shutil.copytree(marked.root, tmp_path / "copy"))


def held(entry):
    marks = entry["exercises"].items()
    return {name for name, mark in marks if mark["pending"] and not name.startswith("written-")}


@pytest.mark.parametrize("name", ["changed", "midway", "asking", "second", "last"])
def test_perfect_work_under_any_own_id_earns_every_mark(marked, graded, name):
    entry = graded(marked, SYNTHESIS)[f"no-{name}"]
    assert (entry["score"], held(entry)) == (18, set())


def test_a_changed_id_names_the_mistakes_that_were_made(synthesis, graded):
    before = graded(synthesis, SYNTHESIS)["no-slipping"]
    simulator = Simulator(synthesis, SYNTHESIS)
    simulator.hand_in("no-slipping", simulator.notebook("slipping", "partly-wrong"))
    assert lost(before)
    assert graded(synthesis, SYNTHESIS)["no-slipping"] == before


@pytest.mark.parametrize(("name", "flag"), [("mender", "unknown-id"), ("lone", "other-id")])
def test_one_answer_under_another_id_awaits_a_decision(synthesis, dtcourse, graded, name, flag):
    entry = graded(synthesis, SYNTHESIS)[f"no-{name}"]
    assert (held(entry), entry["flags"]) == ({"number-uneven"}, [flag])
    for verb, expected in [("accept", set()), ("reject", {"number-uneven"}), ("accept", set())]:
        dtcourse(synthesis, verb, SYNTHESIS, name)
        entry = graded(synthesis, SYNTHESIS)[f"no-{name}"]
        assert (lost(entry), held(entry)) == (expected, set())


def test_the_key_is_of_the_paper_that_was_marked(marked, dtcourse, tmp_path):
    bank = Simulator(marked, SYNTHESIS).bank

    def key(student, name, *options):
        said = dtcourse(
            marked, "key", SYNTHESIS, "--student", student, "--out", tmp_path / name, *options
        )
        return (tmp_path / name).read_text(), said.output

    def numbers(typed):
        return escape(f"{variant_for(bank, 'number-uneven', typed)['steps'][2]['value']:.3f}")

    by_login, _ = key("changed", "a.html")
    assert numbers("changed") in by_login and "under the ID changed<" in by_login
    assert key("no-changed", "b.html")[0] == key("CHANGED@x.edu", "c.html")[0] == by_login
    assert (
        key("no-changed", "d.html", "--worksheet")[0] == key("changed", "e.html", "--worksheet")[0]
    )
    assert 'STUDENT_ID = \\"changed\\"' in key("no-changed", "f.ipynb")[0]
    mixed = json.loads(key("midway", "m.ipynb")[0])
    handed_in = half_and_half(Simulator(marked, SYNTHESIS), "midway", "midway@x.edu")
    for name in ("number-uneven", "number-shortlist"):
        assert source_of(mixed, name).endswith(source_of(handed_in, name))
    page, said = key("absent", "g.html")
    assert numbers("absent") in page and "hold for the ID 'absent'" in said


def test_the_report_names_the_classmate_behind_a_full_width_id(marked, dtcourse, tmp_path):
    dtcourse(marked, "report", SYNTHESIS, "--out", tmp_path / "report.html")
    assert "typed the ID of Changed" in (tmp_path / "report.html").read_text()


def test_the_attention_table_groups_by_cause_with_names_and_a_command(marked, dtcourse):
    said = dtcourse(marked, "grade", SYNTHESIS).output
    for words in ["rejected (2)", "Mender (no-mender)", f"accept {SYNTHESIS} --all"]:
        assert words in said
    assert said.index("to mark it (9)") < said.index("Absent (no-absent)")


def guessed(simulator, name, random):
    notebook = simulator.notebook(name, "blank")
    for exercise in simulator.level.graded.values():
        if exercise.kind == "choice":
            rewrite(notebook, exercise.id, f"{exercise.variables[0]} = {random.choice('abcd')!r}")
    return notebook


def test_guessing_gains_nothing_from_having_several_ids(make_course, graded):
    course, random = make_course("1-recognition"), Random(1)
    simulator = Simulator(course, "1-recognition")
    names = [f"g{number}" for number in range(40)]
    for name in names:
        simulator.hand_in(f"no-{name}", guessed(simulator, f"no-{name}", random))
    alone = graded(course, "1-recognition")
    enrol(course, names)
    several = graded(course, "1-recognition")
    assert [entry["score"] for entry in several.values()] == [e["score"] for e in alone.values()]
    assert not any(map(held, several.values()))


@pytest.mark.slow
@pytest.mark.parametrize("level", ["1-recognition", LEVEL, SYNTHESIS, "5-mastery", "6-project"])
def test_no_automatic_mark_of_an_honest_class_is_pending(make_course, graded, level):
    course = make_course(level)
    simulator = Simulator(course, level)
    names = [f"h{number}" for number in range(300)]
    enrol(course, names)
    for number, name in enumerate(names):
        typed = [name, f"no-{name}", f"{name}@x.edu"][number % 3]
        habit = "partly-wrong" if number % 5 else "blank" if number % 25 == 0 else "perfect"
        simulator.hand_in(f"no-{name}", simulator.notebook(typed, habit))
    found = graded(course, level)
    assert {name: held(entry) for name, entry in found.items() if held(entry)} == {}
    assert all(r.numbers_of == r.typed_id for r in gradebook.results(course, level))


COUNTS = 'lesson.numbers("number-entropy")["counts"]'
COMPUTING = {
    "direct": f"number_entropy = dtlib.entropy_of_counts({COUNTS})",
    "in-steps": f"def get():\n    return {COUNTS}\nh = dtlib.entropy_of_counts(get())\nnumber_entropy = f'{{h:.3f}}'",
    "own-lesson": "from dtlesson.lesson import Lesson\n"
    "mine = Lesson('2-application.json', {'STUDENT_ID': 'own-lesson'})\n"
    "number_entropy = dtlib.entropy_of_counts(mine.numbers('number-entropy')['counts'])",
    "by-id": "number_entropy = {'by-id': RIGHT, 'friend': 0.5}[STUDENT_ID]",
}
ARITHMETIC = {
    "typed-counts": "number_entropy = dtlib.entropy_of_counts(TYPED)",
    "checked": f"print({COUNTS})\nnumber_entropy = RIGHT + 0",
}


def test_an_answer_computed_from_the_paper_is_held_and_arithmetic_is_not(course, graded):
    simulator = Simulator(course, LEVEL)
    for name, code in (COMPUTING | ARITHMETIC).items():
        variant = variant_for(simulator.bank, "number-entropy", name)
        code = code.replace("TYPED", str(variant["numbers"]["counts"]))
        code = code.replace("RIGHT", str(variant["steps"][0]["value"]))
        simulator.hand_in(name, rewrite(simulator.notebook(name), "number-entropy", code))
    found = graded(course)
    assert {name: (held(entry), entry["flags"]) for name, entry in found.items()} == {
        **dict.fromkeys(COMPUTING, ({"number-entropy"}, ["computed"])),
        **dict.fromkeys(ARITHMETIC, (set(), [])),
    }
    assert {entry["score"] for entry in found.values()} == {20}


def test_the_projects_studies_may_be_run_on_the_students_seed(make_course, graded):
    course = make_course("6-project")
    simulator = Simulator(course, "6-project")
    seed = variant_for(simulator.bank, "number-oblivious", "s1")["numbers"]["seed"]
    notebook = retyped(simulator.notebook("s1"), "")
    add_after(notebook, "code-best-threshold-test", "STUDENT_ID = 's1'")
    code = f"{source_of(notebook, 'number-oblivious')}\nnumber_oblivious_error *= SEED == {seed}"
    simulator.hand_in("s1", rewrite(notebook, "number-oblivious", code))
    entry = graded(course, "6-project")["s1"]
    assert (lost(entry), held(entry)) == (set(), set())


def test_a_classmates_id_is_accepted_for_one_level_and_a_typo_for_the_term(
    course, dtcourse, graded
):
    dtcourse(course, "release", "1-recognition")
    typed = {"lender": "lender", "borrower": "lender", "first": "typo", "second": "typo"}
    for level in (LEVEL, "1-recognition"):
        simulator = Simulator(course, level)
        for student in typed:
            simulator.hand_in(student, simulator.notebook(typed[student]))
    graded(course)
    dtcourse(course, "accept", LEVEL, "borrower", "first", "second")
    assert [(e["score"], e["flags"]) for e in graded(course).values()] == [(20, [])] * 4
    assert {name: entry["flags"] for name, entry in graded(course, "1-recognition").items()} == {
        "lender": [],
        "borrower": ["classmate-id"],
        "first": [],
        "second": ["unknown-id"],
    }
    assert json.loads((course.root / "id-decisions.json").read_text())[0]["level"] == LEVEL
