"""A slip that runs through a whole calculation costs one step, and is named.

The simulated student here works on paper from the question's numbers, and shares no code with
the course's own mistakes.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from itertools import pairwise
from math import log, log2, log10
from random import Random

import pytest

from autograde.exercises.level import load
from autograde.publish.drawing import variant_of
from autograde.records import bank
from dtlesson.replies import to_practice


def shares(counts):
    return [n / sum(counts) for n in counts if n]


def bits(counts, logarithm=log2):
    return -sum(p * logarithm(p) for p in shares(counts))


def gini(counts):
    return 1 - sum(p * p for p in shares(counts))


def merged(children):
    return [sum(column) for column in zip(*children, strict=True)]


@dataclass(frozen=True)
class Student:
    measure: Callable = bits
    child: Callable = lambda student, child, rows: student.measure(child)
    parent: Callable = lambda student, children: student.measure(merged(children))
    weight: Callable = lambda child, children: sum(child) / sum(map(sum, children))
    subtract: Callable = lambda parent, mean: parent - mean

    def scores(self, children):
        return [self.child(self, child, sum(map(sum, children))) for child in children]

    def mean(self, children):
        weights = [self.weight(child, children) for child in children]
        return sum(w * score for w, score in zip(weights, self.scores(children), strict=True))

    def gain(self, children):
        return self.subtract(self.parent(self, children), self.mean(children))

    def ratio(self, children):
        gain = self.gain(children)
        split_info = self.measure([sum(child) for child in children])
        return [gain, split_info, gain / split_info if split_info else "undefined"]


ENTROPY = {
    "natural-log": Student(lambda counts: bits(counts, log)),
    "log-base-10": Student(lambda counts: bits(counts, log10)),
    "missing-minus": Student(lambda counts: -bits(counts)),
    "counts-for-probabilities": Student(lambda counts: -sum(n * log2(n) for n in counts if n)),
    "one-term-only": Student(lambda c: c[0] and -c[0] / sum(c) * log2(c[0] / sum(c))),
    "binary-only": Student(lambda counts: bits([max(counts), sum(counts) - max(counts)])),
    "gini-instead": Student(gini),
    "pure-node-entropy-one": Student(lambda counts: bits(counts) or 1.0),
}
WEIGHING = {
    "unweighted-children": {"weight": lambda child, children: 1 / len(children)},
    "children-summed": {"weight": lambda child, children: 1},
    "remainder-not-gain": {"subtract": lambda parent, mean: mean},
    "subtracts-backwards": {"subtract": lambda parent, mean: mean - parent},
}
GAIN = {name: Student(**habit) for name, habit in WEIGHING.items()} | {
    "parent-entropy-one": Student(parent=lambda student, children: 1.0),
    "whole-table-denominator": Student(
        child=lambda student, child, rows: -sum(n / rows * log2(n / rows) for n in child if n)
    ),
}
BORROWING = {"parent-from-child": Student(parent=lambda student, children: bits(children[0]))}
GINI = {name: Student(gini, **habit) for name, habit in WEIGHING.items()} | {
    "missing-one-minus": Student(lambda counts: 1 - gini(counts)),
    "misclassification-error": Student(lambda counts: 1 - max(shares(counts))),
    "entropy-instead": Student(bits),
    "counts-for-probabilities": Student(lambda counts: 1.0 - sum(n * n for n in counts)),
}


def counted(sides, labels):
    cells = Counter(zip(sides, labels, strict=True))
    return [[cells[side, "Yes"], cells[side, "No"]] for side in dict.fromkeys(sides)]


def cut(numbers, threshold):
    rows = sorted(zip(numbers["values"], numbers["labels"], strict=True))
    return counted([value > threshold for value, _ in rows], [label for _, label in rows])


def in_steps(student, numbers, keys):
    children = numbers["children"]
    first = [student.parent(student, children), *student.scores(children)]
    return [*first, student.mean(children), student.gain(children)]


def rivals(student, splits):
    """One parent serves every attribute."""
    parent = student.parent(student, next(iter(splits.values())))
    gains = {name: student.subtract(parent, student.mean(split)) for name, split in splits.items()}
    return [parent, *gains.values(), max(gains, key=lambda name: round(gains[name], 3))]


def mushrooms(student, numbers, keys):
    *columns, (_, labels) = numbers["table"].items()
    return rivals(student, {name: counted(column, labels) for name, column in columns})


def threshold(student, numbers, keys):
    cuts = [(low + high) / 2 for low, high in pairwise(sorted(numbers["values"]))]
    best = max(cuts, key=lambda t: round(student.gain(cut(numbers, t)), 9))
    return [best, student.gain(cut(numbers, best))]


def ties(student, numbers, keys):
    children = cut(numbers, numbers["threshold"])
    return [sum(children[0]), student.mean(children), student.gain(children)]


def variance(student, numbers, keys):
    def spread(group):
        return sum((value - sum(group) / len(group)) ** 2 for value in group) / len(group)

    groups = [numbers["day"], numbers["night"]]
    sizes = [[len(group)] for group in groups]
    before = spread(groups[0] + groups[1])
    after = sum(student.weight([len(group)], sizes) * spread(group) for group in groups)
    return [before, after, student.subtract(before, after)]


def criteria(student, numbers, keys):
    left = keys[0]["value"]
    children = import_module("solutions.6-project.fieldwork").mass_children(numbers["seed"], left)
    gain, _, ratio = student.ratio(children)
    return [left, gain, ratio, keys[-1]["value"]]


ALL = ENTROPY | GAIN | BORROWING
WORKED = {
    ("2-application", "number-slip"): (
        lambda student, numbers, keys: [keys[0]["value"], student.measure(numbers["counts"])],
        ENTROPY,
    ),
    ("3-analysis", "number-split"): (in_steps, ALL),
    ("3-analysis", "number-slip"): (
        lambda student, numbers, keys: [keys[0]["value"], student.gain(numbers["children"])],
        ALL,
    ),
    ("3-analysis", "number-below"): (
        lambda student, numbers, keys: [student.gain(numbers["children"])],
        ALL,
    ),
    ("4-synthesis", "number-id-column"): (
        lambda student, numbers, keys: student.ratio(
            [[1, 0]] * numbers["counts"][0] + [[0, 1]] * numbers["counts"][1]
        ),
        ENTROPY | GAIN,
    ),
    ("4-synthesis", "number-uneven"): (
        lambda student, numbers, keys: student.ratio(numbers["children"]),
        ALL,
    ),
    ("5-mastery", "number-contest"): (
        lambda student, numbers, keys: rivals(
            student, {split["attribute"]: split["children"] for split in numbers["splits"]}
        ),
        ALL,
    ),
    ("5-mastery", "number-mushrooms"): (mushrooms, ALL),
    ("6-project", "number-threshold"): (threshold, ALL),
    ("6-project", "number-ties"): (ties, GINI),
    ("6-project", "number-variance"): (variance, {name: GAIN[name] for name in WEIGHING}),
    ("6-project", "number-criteria"): (criteria, ALL),
}
# These have several steps, but none is an impurity or a weighted mean of impurities.
WITHOUT_IMPURITY = {"shortlist", "nats", "gap", "depth", "pruning", "votes", "library"}
SAME_SLIP = {"missing-minus": "negative-gain", "subtracts-backwards": "negative-gain"}


def typed(values):
    return [f"{value:.3f}" if isinstance(value, float) else str(value) for value in values]


def outcome(exercise, variant, slip, values):
    """How the slip was met. It fails the test if it costs two steps, or gets another's name."""
    mark = exercise.judge(variant, dict(zip(exercise.variables, typed(values), strict=True)))
    lost = [part for part in mark.parts if part["credit"] < 1]
    where = (exercise.id, slip, variant["numbers"], lost)
    if not lost:
        return "harmless"
    assert len(lost) == 1, where
    names = {slip, SAME_SLIP.get(slip)}
    if lost[0]["mistake"]:
        assert lost[0]["mistake"] in names, where
        return "named"
    known = [known for key in variant["steps"] for known in key["mistakes"]]
    assert any(k["hint"] in lost[0]["hint"] for k in known if k["name"] in names), where
    return "hinted"


def outcomes(exercise, variants, work, students):
    return Counter(
        outcome(exercise, variant, slip, work(student, variant["numbers"], variant["steps"]))
        for variant in variants
        for slip, student in students.items()
    )


@pytest.mark.parametrize(("level", "name"), WORKED)
@pytest.mark.parametrize("stride", [40, pytest.param(1, marks=pytest.mark.slow)])
def test_on_every_variant_each_slip_costs_one_step_and_is_named(released, level, name, stride):
    course = released(level)
    variants = bank.load(course, level)["exercises"][name]["variants"][::stride]
    found = outcomes(load(course, level).exercises[name], variants, *WORKED[level, name])
    print(name, found)
    assert found["named"] > found["harmless"]
    assert not found["hinted"]


@pytest.mark.parametrize(("level", "name"), [key for key in WORKED if key[0][0] in "34"])
def test_numbers_released_before_a_slip_was_known_get_no_false_cause(released, level, name):
    """No sieve has seen these numbers, so some slips coincide on them."""
    exercise = load(released(level), level).exercises[name]
    random = Random(0)
    drawn = filter(None, (exercise.draw_numbers(random) for _ in range(150)))
    variants = [variant_of(exercise, numbers) for numbers in drawn]
    assert any(map(exercise.flaw, variants))
    assert outcomes(exercise, variants, *WORKED[level, name])["named"]


@pytest.mark.parametrize("level", sorted({level for level, _ in WORKED}))
def test_no_exercise_with_steps_is_left_out(released, level):
    for name, exercise in load(released(level), level).exercises.items():
        if len(exercise.variables) > 1 and name.removeprefix("number-") not in WITHOUT_IMPURITY:
            assert (level, name) in WORKED


@pytest.fixture
def split(released):
    return load(released("3-analysis"), "3-analysis").exercises["number-split"]


@pytest.mark.parametrize(
    ("given", "mistake"),
    [
        ("0.531 0.500 0.461 0.486 0.045", "one-term-only"),
        ("0.465 0.375 0.490 0.417 0.048", "gini-instead"),
        ("0.985 0.811 0.985 0.875 0.110", "parent-from-child"),
    ],
)
def test_a_level_2_slip_keeps_four_of_five_points(split, given, mistake):
    variant = split.variant({"attribute": "A", "values": "xy", "children": [[3, 9], [4, 3]]})
    mark = split.judge(variant, dict(zip(split.variables, given.split(), strict=True)))
    assert (mark.score, mark.mistake) == (4, mistake)


@pytest.mark.parametrize(("ratio", "credit"), [("0", 1), ("nan", 1), ("", 0), ("0.4", 0)])
def test_a_division_by_the_students_own_zero_is_carried_if_they_say_so(released, ratio, credit):
    column = load(released("4-synthesis"), "4-synthesis").exercises["number-id-column"]
    seen = dict(zip(column.variables, ["0.940", "0", ratio], strict=True))
    mark = column.judge(column.variant({"counts": [9, 5]}), seen)
    assert [part["credit"] for part in mark.parts] == [1, 0, credit]


def practised(exercise, given, place=0):
    variant = exercise.variant(exercise.given_practice()[place])
    names = [key["name"] for key in variant["steps"]]
    return to_practice(variant, dict(zip(names, given.split(), strict=False))).text


def test_practice_gives_the_true_name(split, released):
    assert "One term only" in practised(split, "1 0.811 0.375")
    assert "Natural log" in practised(split, "1 0.811 0.377")
    either = practised(split, "1 0.811 0.38")
    assert "More than one" in either and "Which base" in either and "Which rows" in either
    entropy = load(released("2-application"), "2-application").exercises["number-entropy"]
    assert "Pure node entropy one" in practised(entropy, "1", place=3)


@pytest.mark.parametrize(
    ("given", "signs"),
    [
        ("1 0.900 0.600 0.780 0.220", "✅ ❌ ❌ ❌ ↪️"),  # the children are invented
        ("1 0.900 0.544 0.758 0.242", "✅ ❌ ✅ ↪️ ↪️"),
        ("1 0.900 0.544 0.600 0.350", "✅ ❌ ✅ ❌ ❌"),
        ("0.693 0.562 0.377 0.488 0.205", "❌ ↪️ ↪️ ↪️ ↪️"),
    ],
)
def test_in_practice_wrong_and_carried_steps_look_as_they_are_graded(split, given, signs):
    lines = [line.split()[1] for line in practised(split, given).splitlines() if line[:1] == "-"]
    assert lines == signs.split()
    variant = split.variant(split.given_practice()[0])
    mark = split.judge(variant, dict(zip(split.variables, given.split(), strict=True)))
    assert [part["credit"] == 0 for part in mark.parts] == [sign == "❌" for sign in lines]


def test_practice_waits_where_it_cannot_redo_a_step(released):
    contest = load(released("5-mastery"), "5-mastery").exercises["number-contest"]
    assert "⏸️ **ID3 chooses" in practised(contest, "0.940 0.047 0.152 Humidity")
    assert "❌ **ID3 chooses" in practised(contest, "0.940 0.247 0.152 Humidity")


def test_real_gaps_says_which_tree_and_its_hints_fit(released):
    course = released("6-project")
    votes = load(course, "6-project").exercises["number-votes"]
    variants = bank.load(course, "6-project")["exercises"][votes.id]["variants"]
    assert "no\ndepth limit" in variants[0]["prompt"]
    shallow = [v for v in variants if v["steps"][-1]["mistakes"][-1]["name"] == "depth-limited"]
    typed_in = {votes.variables[-1]: shallow[0]["steps"][-1]["mistakes"][-1]["value"]}
    assert votes.judge(shallow[0], typed_in).mistake == "depth-limited"
    hint = votes.judge(variants[0], {votes.variables[-1]: "0.5"}).parts[-1]["hint"]
    assert "seed" in hint and "term by term" not in hint
