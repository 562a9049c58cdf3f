"""An author's own exercises mark rightly, or release refuses them."""

import json
import shutil
from collections import Counter

import numpy as np
import pytest
from notebook_edits import edit, rewrite
from small_course import everything, write_level

from autograde.course import Course
from autograde.exercises import Number
from autograde.exercises.exercise import fill
from autograde.publish.notebook import variant_for
from autograde.records import bank
from autograde.simulation import Simulator
from dtlesson.values import literal, pack, same, unpack

EXERCISES = r"""
    import numpy as np
    import dtlib
    from autograde.exercises import Function, Number

    tiny = Number("number-tiny", points=1, prompt=r"$\frac{a}{b}$?", variants=30, tolerance=0.00001,
                  draw=lambda random: {"a": random.randint(11, 99), "b": 25000},
                  answer=lambda a, b: a / b)

    def entropy(joules):
        return sum(joules) / 300

    def doubled(joules):
        return 2 * entropy(joules)

    def shifted(joules):
        return doubled(joules) + 1

    def gini(labels):
        return 1 - sum((labels.count(label) / len(labels)) ** 2 for label in set(labels))

    def purity(labels):
        return 1 - gini(labels)

    def centred(grid):
        return grid - grid.mean(axis=0)

    def common(one, other):
        return one & other

    def function(name, solution, draw, answer=None, **more):
        return Function(name, points=1, prompt="", solution=solution, answer=answer or solution,
                        examples={}, ordinary=[draw] * 3, **more)

    def some(random):
        return random.choices(range(1, 5), k=random.randint(5, 9))

    first = function("code-entropy", entropy, some)
    second = function("code-doubled", doubled, some, after=[first])
    third = function("code-shifted", shifted, some, after=[second])
    impure = function("code-gini", gini, some, answer=dtlib.gini)
    pure = function("code-purity", purity, some, after=[impure], ready_made=["dtlib.gini"])
    arrays = function("code-centred", centred,
                      lambda random: np.array([some(random)[:3], [7, 8, 9]], dtype="int16"))
    sets = function("code-common", common, lambda random: (set(some(random)), {1, 2, 3, "a"}))
"""
ANSWERS = {
    "right": {
        "code-centred": "def centred(grid):\n    assert grid.dtype == 'int16' and grid.shape == (2, 3)\n    return (grid - grid.mean(0)).tolist()"
    },
    "slips": {
        "number-tiny": "number_tiny = '0'",
        "code-entropy": "def entropy(joules):\n    return -1",
        "code-gini": "def gini(labels):\n    return -1",
        "code-centred": "def centred(grid):\n    return (grid - grid.mean(0)).ravel()",
        "code-common": "def common(one, other):\n    return one | other",
    },
}


@pytest.fixture(scope="module")
def own(small_original, tmp_path_factory, dtcourse):
    course = Course(shutil.copytree(small_original.root, tmp_path_factory.mktemp("own") / "course"))
    write_level(course, "own", EXERCISES)
    dtcourse(course, "release", "own")
    return course


@pytest.fixture(scope="module")
def marks(own, graded):
    simulator = Simulator(own, "own")
    for student, answers in ANSWERS.items():
        notebook = simulator.notebook(student)
        for name, source in answers.items():
            rewrite(notebook, name, source)
        simulator.hand_in(student, notebook)
    return {
        student: {name: mark["score"] for name, mark in entry["exercises"].items()}
        for student, entry in graded(own, "own").items()
    }


def test_right_answers_earn_every_mark(marks):
    assert list(marks["right"].values()) == [1] * 8


def test_zero_does_not_pass_for_a_small_answer(marks):
    assert marks["slips"]["number-tiny"] == 0


def test_a_slip_in_an_authors_earlier_function_is_charged_once(marks):
    chains = ["entropy", "doubled", "shifted", "gini", "purity"]
    assert [marks["slips"][f"code-{name}"] for name in chains] == [0, 1, 1, 0, 1]


def test_wrong_arrays_and_sets_earn_nothing(marks):
    assert (marks["slips"]["code-centred"], marks["slips"]["code-common"]) == (0, 0)


def test_students_get_a_whole_fraction_and_each_steps_by_hand(own):
    given = json.loads(own.folder("release", "own", "own.json").read_text())
    variant = variant_for(given, "number-tiny", "s1")
    assert variant["prompt"] == rf"$\frac{{{variant['numbers']['a']}}}{{25000}}$?"
    assert variant["steps"] == [{"label": "Answer", "by_hand": True}]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (" tolerance=0.00001,", "", "swallows the answer, so that 0 would earn full marks"),
        ("tolerance=0.00001", "tolerance=-1", "not negative"),
        ('"dtlib.gini"', '"dtlib.counts.renamed"', "there is no such function"),
        ('"dtlib.gini"', '"dtlib.Tree"', "not a plain Python function"),
        ('"dtlib.gini"', '"gini"', "full dotted name"),
        ('"dtlib.gini"', '"statistics.maen"', "there is no such function"),
        (r"\frac{a}", r"\text{a}", r"Write \text{{a}} for the value"),
        ('prompt=r"', 'prompt="', 'write the text as r"..."'),
        ('{1, 2, 3, "a"}', "{1j}", "type complex cannot be a function's input"),
        ("return one & other", "return iter(one)", "cannot be a function's result"),
    ],
)
def test_release_refuses_what_would_mark_wrongly(fresh, dtcourse, old, new, words):
    assert old in EXERCISES
    write_level(fresh, "own", EXERCISES.replace(old, new))
    before = everything(fresh)
    assert words in dtcourse(fresh, "release", "own", fails=True).output
    assert everything(fresh) == before


def test_frozen_numbers_are_told_which_tolerance_will_do(fresh, dtcourse):
    exercises = fresh.root / "solutions/small/exercises.py"
    frozen = bank.load(fresh, "small")["frozen"]
    edit(exercises, "half(x) + OFFSET", "x / 10_000")
    advice = dtcourse(fresh, "grade", "small", fails=True).output.split("such as ")[1]
    edit(exercises, "points=2", f"points=2, {advice.split('. ')[0]}")
    dtcourse(fresh, "grade", "small")
    assert bank.load(fresh, "small")["frozen"] == frozen


@pytest.mark.parametrize(
    ("answer", "tolerance", "typed", "score"),
    [
        (0.011, 0.006, "0.02", 0.75),
        (0.011, 0.006, "0", 0),
        (0.007, 0.006, "-0.01", 0),
        (7, 0.5, "8", 0),
        (0.0, 0.006, "0", 1),
    ],
)
def test_rounding_early_explains_only_a_near_miss(answer, tolerance, typed, score):
    exercise = Number("number-x", points=1, prompt="", answer=lambda: answer, tolerance=tolerance)
    variant = exercise.variant({})
    assert exercise.flaw(variant) is None
    assert exercise.judge(variant, {"number_x": typed}).score == score


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        (r"$\frac {a} {b}$", r"$\frac {12} {25}$"),
        (r"$\frac{{a}}{{b}} = \frac{{a} + 1}{c}$", r"$\frac{12}{25} = \frac{12 + 1}{c}$"),
        (r"$$x^{a} + \log_{b} \sqrt[3]{a}$$", r"$$x^{12} + \log_{25} \sqrt[3]{12}$$"),
        (r"\begin{align}\binom{b}{a}\end{align}", r"\begin{align}\binom{25}{12}\end{align}"),
        (r"$\text{{name}} \text{name{}} = {a}$", r"$\text{{b}} \text{name{}} = 12$"),
        (r"{a}{b} in `$x_{a}$`, $\{{a}\}$, {name}", r"1225 in `$x_12$`, $\{12\}$, {b}"),
    ],
)
def test_fields_keep_the_braces_that_latex_needs(text, filled):
    assert fill(text, {"name": "{b}", "a": 12, "b": 25}) == filled


@pytest.mark.parametrize(
    "value",
    [
        np.array([[0.5, np.nan]], dtype="float32"),
        np.zeros((0, 3), dtype=bool),
        np.array(["Yes", "No"]),
        np.array([None, (1, 2)], dtype=object),
        {frozenset({1}), (2, "b")},
        Counter("aab"),
        range(1, 9, 2),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_arrives_as_it_was_sent(value):
    packed = json.loads(json.dumps(pack(value)))
    assert repr(pack(unpack(packed, trusted=False))) == repr(pack(value))
    assert type(unpack(packed)) is type(value)
    assert same(eval(literal(packed), globals() | {"nan": np.nan}), value)
