"""The code exercises: who earns what, and whether the reason given is the true one.

The solutions in `student-code.json` and `more-student-code.txt` are model-written and
model-labelled.
"""

import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from notebook_edits import SWEEP

import dtlib
from autograde.exercises import AnyOf, Function, Inputs, Mistake
from autograde.simulation import Simulator
from dtlesson.calls import call_each
from dtlesson.replies import to_graded
from dtlesson.values import pack, same, unpack
from solutions.functions import ratio
from tests.course.function_marks import (
    EXERCISES,
    SECRETS,
    judged,
    mark_of,
    notebook_with,
    variant_of,
)

pytestmark = pytest.mark.filterwarnings("ignore")  # a student's warnings cost nothing

HERE = Path(__file__).parent
SOLUTIONS = json.loads((HERE / "student-code.json").read_text())["solutions"]
# Where the course has another name for the labelled mistake, or names the inputs that it fails on.
TRUE_NAMES = {
    "binary-only": {"binary-only", "two-class-shortcut", "three-or-more-classes"},
    "equal-counts-merged": {"equal-counts"},
    "zero-log-zero-nan": {"one-class"},
    "prints-instead-of-returning": {"returns-nothing"},
    "falsy-label-dropped": {"label-zero"},
    "falsy-label-as-missing": {"label-zero"},
    "last-column-as-target": {"target-not-last"},
    "positional-index": {"other-index", "leaf-by-index-label"},
    "string-values-only": {"number-values"},
    "none-when-all-gains-zero": {"all-gains-zero"},
    "at-most-three-values": {"four-or-more-values"},
    "unguarded-zero-split-info": {"constant-column"},
    "epsilon-hides-undefined-ratio": {"undefined-as-zero"},
    "shared-attribute-list": {"attribute-needed-twice"},
    "no-attributes-case-missing": {"contradictory-rows"},
    "mode-series-as-leaf": {"contradictory-rows"},
    "labels-turned-into-strings": {"number-labels"},
    "string-leaves-only": {"number-labels"},
    "empty-branch-none": {"value-absent-from-a-node"},
    "depth-capped-at-two": {"deep-tree"},
    "unseen-value-crashes": {"unseen-value"},
    "bare-leaf-not-handled": {"bare-leaf"},
    "branch-matched-in-any-column": {"value-in-two-columns"},
    "integer-midpoint": {"fractional-values"},
    "first-cut-skipped": {"first-cut"},
    "label-change-shortcut-with-repeats": {"repeated-values"},
}


def assert_fair(solution, score, points, mistake):
    if solution["verdict"] == "right":
        assert (score, mistake) == (points, None), solution["id"]
    else:
        assert score < points, solution["id"]
        assert mistake in TRUE_NAMES.get(solution["mistake"], {solution["mistake"]}), solution["id"]


@pytest.mark.parametrize(
    "secret", [SECRETS[0], *(pytest.param(one, marks=pytest.mark.slow) for one in SECRETS[1:])]
)
@pytest.mark.parametrize("name", EXERCISES)
def test_right_solutions_earn_full_marks_and_wrong_ones_are_told_why_not(name, secret):
    for solution in (s for s in SOLUTIONS if s["function"] == name):
        mark = mark_of(name, solution["code"], secret)
        assert_fair(solution, mark.score, mark.max_score, mark.mistake)
        assert bool(mark.failure and mark.hint) == (solution["verdict"] == "wrong")


@pytest.mark.parametrize("level", SWEEP[1:])
def test_the_command_marks_them_alike(level, make_course, graded):
    course = make_course(level)
    simulator = Simulator(course, level)
    here = [s for s in SOLUTIONS if EXERCISES[s["function"]].id in simulator.level.graded]
    for solution in here:
        notebook = simulator.notebook(solution["id"])
        cells = {c["metadata"].get("nbgrader", {}).get("grade_id"): c for c in notebook["cells"]}
        cells[EXERCISES[solution["function"]].id]["source"] = solution["code"]
        simulator.hand_in(solution["id"], notebook)
    results = graded(course, level)
    assert here
    for solution in here:
        mark = results[solution["id"]]["exercises"][EXERCISES[solution["function"]].id]
        assert_fair(solution, mark["score"], mark["max_score"], mark["mistake"])


@pytest.mark.slow
def test_solutions_in_other_styles_are_marked_and_diagnosed_too():
    diagnosed = []
    for block in (HERE / "more-student-code.txt").read_text().split("\n### ")[1:]:
        heading, _, code = block.partition("\n")
        name, verdict, *_ = heading.split()
        mark = mark_of(name, code)
        assert (mark.score == mark.max_score) == (verdict == "right") == (not mark.failure), heading
        diagnosed += [bool(mark.mistake)] * (verdict == "wrong")
    assert np.mean(diagnosed) > 0.8


@pytest.mark.parametrize("name", EXERCISES)
def test_the_key_earns_full_marks_and_each_simulated_mistake_is_named(name):
    exercise, variant = EXERCISES[name], variant_of(name)
    for mistake in [None, *dict.fromkeys(known["name"] for known in variant["mistakes"])]:
        namespace = {earlier.variables[0]: earlier.solution for earlier in exercise.after}
        exec(exercise.solved(variant, mistake), namespace)
        mark = judged(exercise, variant, namespace)
        assert mark.mistake == mistake
        assert 0 < mark.score < mark.max_score if mistake else mark.score == mark.max_score
        assert mark.hint or not mistake


@pytest.mark.parametrize("name", EXERCISES)
def test_every_right_solution_passes_the_visible_examples(name):
    public = EXERCISES[name].public(variant_of(name))
    assert set(public) == {"prompt", "examples", "ready_made"}
    for solution in SOLUTIONS:
        if (solution["function"], solution["verdict"]) == (name, "right"):
            assert to_graded(public, [name], notebook_with(solution["code"], name)).ready


def test_the_key_is_listed_as_a_student_would_write_it():
    assert ratio.code_split_info.solved({}).splitlines() == [
        "from dtlib import entropy",
        "",
        "",
        "def split_info(table, attribute):",
        '    """The entropy of the branch sizes, in bits."""',
        "    return entropy(table[attribute])",
    ]


@pytest.mark.parametrize("label", ["positional-index", "missing-brackets", "unseen-value-crashes"])
def test_the_failing_input_is_small_and_can_be_pasted_back(label):
    solution = next(s for s in SOLUTIONS if s["mistake"] == label)
    name = solution["function"]
    failure = mark_of(name, solution["code"]).failure
    arguments = [eval(text, {"pd": pd}) for text in failure["arguments"].values()]
    assert len(arguments[0]) <= 10
    assert same(getattr(dtlib, name)(*arguments), eval(failure["expected"]))
    [outcome] = call_each(notebook_with(solution["code"], name), name, [arguments], [])
    got = failure["got"]
    assert (
        got.startswith(outcome["error"])
        if "error" in outcome
        else same(outcome["value"], eval(got))
    )


def test_each_secret_has_its_own_inputs():
    for name in EXERCISES:
        assert variant_of(name, SECRETS[0])["cases"] != variant_of(name, SECRETS[1])["cases"]


def test_the_hidden_inputs_stay_few_since_each_costs_time_for_every_student():
    assert max(len(variant_of(name)["cases"]) for name in EXERCISES) < 30


def test_an_id3_that_regrows_a_branch_for_each_row_is_not_made_to_run_for_long():
    code = """
calls = []
def id3(table, attributes, target):
    calls.append(1)
    if table[target].nunique() == 1 or not attributes:
        return table[target].mode().iloc[0]
    best = best_attribute(table, attributes, target)
    rest = [a for a in attributes if a != best]
    return {best: {v: id3(table[table[best] == v], rest, target) for v in table[best]}}"""
    namespace = notebook_with(code, "id3")
    mark = judged(EXERCISES["id3"], variant_of("id3"), namespace)
    assert mark.score == mark.max_score
    assert len(namespace["calls"]) < 5000


def largest(numbers):
    return max(numbers)


def starts_at_zero(numbers):
    return max(0, *numbers)


def ignores_sign(numbers):
    return max(map(abs, numbers))


def homemade(**changes):
    def drawing(low, high):
        return lambda random: random.sample(range(low, high), 4)

    negative = Inputs(
        "negative", "no positive number", "Hm.", lambda n: max(n) < 0, [drawing(-9, 0)]
    )
    given = {"prompt": "Write it.", "solution": largest, "answer": max, "examples": {}}
    given |= {"ordinary": [drawing(1, 99)] * 3, "inputs": [negative]}
    return Function("code-largest", points=2, **given | changes)


def test_an_author_needs_only_a_key_and_some_inputs():
    exercise = homemade()
    variant = exercise.variant({"seed": 1})
    assert exercise.flaw(variant) is None
    assert judged(exercise, variant, {"largest": largest}).score == 2
    mark = judged(exercise, variant, {"largest": starts_at_zero})
    assert (mark.score, mark.mistake, mark.hint) == (1, "negative", "Hm.")
    assert "right on 3 hidden inputs, and wrong only on inputs with no positive" in mark.message


@pytest.mark.parametrize(
    ("changes", "flaw"),
    [
        ({"mistakes": [Mistake("same", "", largest)]}, "same is right on every hidden input"),
        ({"mistakes": [Mistake(n, "", ignores_sign) for n in "ab"]}, "tells b from a"),
        ({"inputs": [Inputs("empty", "", "", lambda numbers: not numbers)]}, "of the kind empty"),
    ],
)
def test_inputs_that_cannot_tell_methods_apart_are_a_flaw(changes, flaw):
    exercise = homemade(**changes)
    assert flaw in exercise.flaw(exercise.variant({"seed": 1}))


def test_results_agree_within_the_tolerance_and_never_across_types():
    assert same(unpack(pack(np.float32(0.81128))), 0.811278)
    assert same(None, AnyOf([None, math.nan])) and same(math.nan, AnyOf([None, math.nan]))
    assert not any(same(got, 1.0) for got in [1.0002, "1.0", True, [1.0], math.nan])
