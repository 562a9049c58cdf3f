"""The project's keys, against what a student finds by other means with the notebook's own split."""

import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import dtlib
from autograde.exercises import Right
from autograde.exercises.level import load
from autograde.records import bank

LEVEL, MASS = "6-project", "body_mass_g"


@pytest.fixture(scope="module")
def entries(released):
    return bank.load(released(LEVEL), LEVEL)["exercises"]


@pytest.fixture(scope="module")
def exercises(released):
    return load(released(LEVEL), LEVEL).exercises


@pytest.fixture(scope="module")
def given(released):
    """What the locked cells of the student's notebook define."""
    notebook = json.loads(released(LEVEL).folder("release", LEVEL, f"{LEVEL}.ipynb").read_bytes())
    lesson = SimpleNamespace(numbers=lambda name: {"seed": 1}, follows_id=lambda deal: deal())
    names = {"np": np, "pd": pd, "lesson": lesson}
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade_id", "").startswith("lesson-"):
            exec("".join(cell["source"]), names)
    return SimpleNamespace(**names)


@pytest.fixture(scope="module")
def check(entries, exercises):
    """`check(name, solve)` expects full marks for `solve(**numbers)` on every nth variant."""

    def run(name, solve, every=1):
        for variant in (entries[name]["practice"] + entries[name]["variants"])[::every]:
            seen = dict(zip(exercises[name].variables, solve(**variant["numbers"]), strict=True))
            mark = exercises[name].judge(variant, seen)
            assert mark.score == mark.max_score, (variant["numbers"], mark.parts)
            assert not any(part["hint"] for part in mark.parts), "it only followed from a slip"

    return run


def stump(values, labels, criterion="entropy"):
    model = DecisionTreeClassifier(criterion=criterion, max_depth=1)
    tree = model.fit(np.reshape(values, (-1, 1)), labels).tree_
    sizes, impurity = tree.n_node_samples, tree.impurity
    return tree.threshold[0], impurity[0] - sizes[1:] @ impurity[1:] / sizes[0]


def error(given, tree, rows):
    return round(given.rmse(tree.predict(rows), rows[MASS]))


def test_it_is_worth_twenty_points_and_mostly_marked_automatically(exercises):
    by_hand = sum(e.points for e in exercises.values() if e.kind == "written")
    assert (sum(e.points for e in exercises.values()), by_hand) == (20, 3)


def test_a_seed_deals_every_row_once_and_always_in_the_same_way(given):
    parts = given.split(given.penguins, 1)
    assert sorted(pd.concat(parts).index) == list(given.penguins.index)
    assert list(parts[0].index[:4]) == [70, 197, 253, 283]


def test_thresholds_by_hand(check):
    check("number-threshold", lambda values, labels: stump(values, labels), every=3)


def test_rows_on_a_threshold_go_left(check):
    def solve(values, labels, threshold):
        left = np.array(values) <= threshold
        _, fall = stump(left, labels, "gini")
        return int(left.sum()), dtlib.gini(labels) - fall, fall

    check("number-ties", solve, every=5)


def test_variance_reduction_is_what_the_grower_computes(check):
    def solve(day, night):
        table = {"when": ["day"] * len(day) + ["night"] * len(night), "minutes": day + night}
        [reduction] = dtlib.grow(table, "minutes", criterion="variance").gains()["gain"]
        return np.var(day + night), np.var(day + night) - reduction, reduction

    check("number-variance", solve, every=5)


def test_the_three_scores(check, given):
    def solve(seed):
        train, _, _ = given.split(given.penguins, seed)
        threshold, gain = stump(train[MASS], train["species"])
        left = train[MASS] <= threshold
        _, fall = stump(left, train["species"], "gini")
        return int(left.sum()), round(gain, 3), round(gain / dtlib.entropy(left), 3), round(fall, 3)

    check("number-criteria", solve, every=3)


def test_depth_pruning_and_the_oblivious_tree(check, given):
    def depth(seed):
        train, valid, test = given.split(given.penguins, seed)
        trees = {n: dtlib.grow(train, MASS, "cart", max_depth=n) for n in [*range(1, 7), None]}
        best = min(range(1, 7), key=lambda n: given.rmse(trees[n].predict(valid), valid[MASS]))
        return best, error(given, trees[best], test), error(given, trees[None], test)

    def pruning(seed):
        train, valid, test = given.split(given.penguins, seed)
        tree = dtlib.grow(train, MASS, "cart").prune_reduced_error(valid)
        return tree.n_leaves, error(given, tree, test)

    def oblivious(seed):
        train, _, test = given.split(given.penguins, seed)
        return [error(given, dtlib.grow(train, MASS, "oblivious", max_depth=3), test)]

    for solve in (depth, pruning, oblivious):
        check(f"number-{solve.__name__}", solve, every=15)


def test_real_gaps(check, given):
    def solve(seed):
        train, _, test = given.split(given.votes, seed)
        known = train.dropna(subset="education_spending")
        _, gain = stump(known["education_spending"] == "y", known["party"])
        right = dtlib.grow(train, "party", "c45").predict(test) == test["party"]
        return len(train.dropna()), gain * len(known) / len(train), round(right.mean(), 2)

    check("number-votes", solve, every=15)


def test_scikit_learn_earns_full_marks_however_it_breaks_ties(check, given):
    def solve(seed):
        train, _, test = given.split(given.penguins, seed)
        columns = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]
        model = DecisionTreeRegressor(max_depth=2, random_state=seed)
        model.fit(train[columns], train[MASS])
        guesses = model.predict(test[columns])
        return round(given.rmse(guesses, test[MASS])), model.score(test[columns], test[MASS])

    check("number-library", solve)


@pytest.mark.parametrize(
    "name, answers, mistake",
    [
        ("number-threshold", ["4.5", "0.311"], "unsorted-midpoints"),
        ("number-ties", ["1", "0", "0.375"], "strict-less-than"),
    ],
)
def test_a_classic_slip_is_named_and_costs_only_its_step(
    entries, exercises, name, answers, mistake
):
    seen = dict(zip(exercises[name].variables, answers, strict=True))
    mark = exercises[name].judge(entries[name]["practice"][0], seen)
    assert mark.mistake == mistake
    assert [part["credit"] for part in mark.parts] == [0] + [1] * (len(answers) - 1)


def test_choosing_the_longest_option_does_not_pay(exercises):
    pools = [e.pool for e in exercises.values() if e.kind == "choice"]
    longest = [max(q.options, key=lambda option: len(option.text)) for pool in pools for q in pool]
    assert sum(isinstance(option, Right) for option in longest) <= len(longest) / 3
