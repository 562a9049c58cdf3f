"""Growing, stopping and pruning, for every method."""

import pickle
from copy import deepcopy
from decimal import Decimal
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import dtlib
from dtlib import datasets, grow
from dtlib.growing.tallies import first_best, sort
from dtlib.nodes import MAX_DEPTH

pytestmark = pytest.mark.filterwarnings("error")
TENNIS, MUSHROOMS, PENGUINS = datasets.play_tennis(), datasets.mushrooms(), datasets.penguins()
WEATHER = ["Outlook", "Temperature", "Humidity", "Wind"]
XOR = pd.DataFrame([(a, b, a ^ b) for a, b in product([0, 1], repeat=2)], columns=["a", "b", "y"])
METHODS = ["id3", "c45", "cart", "oblivious", "random"]


def noisy(seed, n_rows=400):
    rng = np.random.default_rng(seed)
    x = pd.DataFrame(rng.normal(size=(n_rows, 4)).astype("float32").astype(float))
    return x, x[0] + x[1] * x[2] + rng.normal(size=n_rows)


def test_id3_grows_the_textbook_tree():
    assert dtlib.id3(TENNIS, WEATHER, "Play") == {
        "Outlook": {
            "Overcast": "Yes",
            "Rain": {"Wind": {"Strong": "No", "Weak": "Yes"}},
            "Sunny": {"Humidity": {"High": "No", "Normal": "Yes"}},
        }
    }
    assert dtlib.id3(TENNIS, [], "Play") == "Yes"
    assert dtlib.best_attribute(TENNIS, WEATHER[::-1], "Play") == "Outlook"
    assert repr(dtlib.id3(XOR[:2], "b", "y")) == "{'b': {0: 0, 1: 1}}"


def test_the_target_is_never_its_own_attribute():
    assert dtlib.best_attribute(TENNIS, TENNIS.columns, "Play") == "Outlook"
    assert dtlib.id3(TENNIS, TENNIS.columns, "Play") == dtlib.id3(TENNIS, WEATHER, "Play")


def test_mushroom_tree_has_two_impure_leaves_among_six():
    tree = grow(MUSHROOMS, "Edible", "id3")
    below = {size: next(iter(sub)) for size, sub in tree.to_dict()["Size"].items()}
    assert below == {"Small": "Shape", "Large": "Color"}
    assert (tree.n_leaves, sum(leaf.error > 0 for leaf in tree.root.leaves())) == (6, 2)
    assert sum(tree.predict(MUSHROOMS) == MUSHROOMS["Edible"]) == 13


def test_best_threshold_is_a_midpoint_or_the_only_value():
    assert dtlib.best_threshold({"x": [4, 1, 2, 8], "y": list("baab")}, "x", "y") == 3
    assert dtlib.best_threshold({"x": [5, 5], "y": [0, 1]}, "x", "y") == 5
    assert dtlib.best_threshold({"x": [1, np.nextafter(1, 2)], "y": [0, 1]}, "x", "y") == 1


def test_no_gain_stops_id3_unless_told_otherwise():
    assert grow(XOR, "y", "id3").n_leaves == 1
    assert grow(XOR, "y", "id3", min_gain=-1).n_leaves == grow(XOR, "y", "cart").n_leaves == 4


@pytest.mark.parametrize(
    ("stop", "leaves"),
    [
        ({"max_depth": 0}, 1),
        ({"max_depth": 1}, 3),
        ({"min_samples_split": 6}, 3),
        ({"min_samples_leaf": 3}, 3),
        ({"min_gain": 0.25}, 1),
        ({"min_gain": 0.24}, 5),
    ],
)
def test_stops(stop, leaves):
    assert grow(TENNIS, "Play", "id3", **stop).n_leaves == leaves


def test_gain_ratio_alone_falls_for_an_id_column_but_c45_does_not():
    days = TENNIS.assign(Day=list("abcdefghijklmn"))
    assert "Day" in grow(days, "Play", "id3", criterion="gain_ratio").to_dict()
    assert "Outlook" in grow(days, "Play", "c45").to_dict()


@pytest.mark.parametrize("criterion", ["gini", "gain", "variance"])
@pytest.mark.parametrize(
    "options", [{"max_depth": 3}, {"min_samples_leaf": 15}, {"ccp_alpha": 0.03}]
)
def test_cart_matches_scikit_learn(criterion, options):
    x, y = noisy(1)
    if criterion == "variance":
        peer = DecisionTreeRegressor(random_state=0, **options)
    else:
        y, name = np.digitize(y, [-1, 1]), criterion.replace("gain", "entropy")
        peer = DecisionTreeClassifier(criterion=name, random_state=0, **options)
    tree = grow(x.assign(y=y), "y", "cart", criterion=criterion, **options)
    assert tree.predict(x) == pytest.approx(peer.fit(x, y).predict(x))
    assert tree.n_leaves == peer.get_n_leaves()


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (1, 1e8)])
def test_regression_is_the_same_in_any_unit(scale, shift):
    x, y = noisy(2)
    plain, moved = (grow(x.assign(y=v), "y", "cart", max_depth=4) for v in (y, y * scale + shift))
    assert (moved.predict(x) - shift) / scale == pytest.approx(plain.predict(x), abs=1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_takes_gaps_and_ignores_row_order(method):
    tree = grow(PENGUINS, "species", method, max_depth=4)
    assert sum(leaf.weight for leaf in tree.root.leaves()) == pytest.approx(344)
    assert tree.predict_proba(PENGUINS).sum(axis=1).to_numpy() == pytest.approx(1)
    assert grow(PENGUINS[::-1], "species", method, max_depth=4).to_dict() == tree.to_dict()


@pytest.mark.parametrize("method", METHODS)
def test_every_method_does_regression(method):
    weighed = PENGUINS.dropna(subset="body_mass_g")
    mass, tree = weighed["body_mass_g"], grow(weighed, "body_mass_g", method, max_depth=4)
    assert not tree.classes
    assert np.var(tree.predict(weighed) - mass) < 0.5 * mass.var()


def test_declared_order_settles_branches_and_ties():
    a, y = pd.Categorical(list("ppq"), list("rqp")), pd.Categorical(list("nyn"), list("yn"))
    assert str(grow({"a": a, "y": y}, "y")) == "a = r: n (0)\na = q: n (1)\na = p: y (2/1)"


def test_an_oblivious_tree_tests_one_attribute_at_each_depth():
    tree = grow(TENNIS, "Play", "oblivious")
    tested = {(len(path), n.conditions[0].attribute) for path, n in tree.root.walk() if n.children}
    assert len(tested) == tree.depth
    assert list(tree.predict(TENNIS)) == list(TENNIS["Play"])


def test_random_trees_follow_their_seed():
    trees = [str(grow(TENNIS, "Play", "random", seed=seed)) for seed in [0, 0, 1, 2, 3]]
    assert trees[0] == trees[1]
    assert len(set(trees)) > 2


def test_the_smallest_tree_beats_greed():
    table = pd.concat([XOR, XOR]).assign(decoy=[0, 1, 1, 0, 0, 1, 0, 1])
    smallest = dtlib.smallest_tree(table, "y")
    assert smallest.n_leaves == 4 < grow(table, "y", min_gain=-1).n_leaves
    assert list(smallest.predict(table)) == list(table["y"])
    assert dtlib.smallest_tree(TENNIS, "Play").n_leaves == 5


@pytest.mark.parametrize("regression", [False, True])
def test_reduced_error_pruning_shrinks_the_tree_and_its_held_out_loss(regression):
    train, held = (x.assign(y=y if regression else (y > 0) * 1) for x, y in (noisy(3), noisy(4)))
    tree = grow(train, "y", "cart")
    pruned = tree.prune_reduced_error(held)
    assert 1 < pruned.n_leaves < tree.n_leaves / 2
    assert sum((pruned.predict(held) - held["y"]) ** 2) < sum((tree.predict(held) - held["y"]) ** 2)


def test_held_out_labels_match_by_value_and_may_be_new():
    yes = TENNIS["Play"] == "Yes"
    tree = grow(TENNIS.assign(Play=yes), "Play")
    assert tree.prune_reduced_error(TENNIS.assign(Play=yes * 1)).n_leaves == 5
    assert tree.prune_reduced_error(TENNIS.assign(Play=yes.astype(str))).n_leaves == 5
    assert tree.prune_reduced_error(TENNIS.assign(Play=[True] + ["Maybe"] * 13)).n_leaves == 1
    with pytest.raises(ValueError, match="no class 'no'. Did you mean 'No'"):
        grow(TENNIS, "Play").prune_reduced_error(TENNIS.assign(Play=TENNIS["Play"].str.lower()))


def test_the_deepest_tree_works_and_a_deeper_one_is_refused():
    table = pd.DataFrame({"x": range(300), "y": [0, 1] * 150})
    tree = grow(table, "y", "cart", max_depth=MAX_DEPTH)
    for copy in (
        pickle.loads(pickle.dumps(tree)),
        deepcopy(tree),
        dtlib.Tree.from_dict(tree.to_dict()),
    ):
        assert copy.depth == MAX_DEPTH
    assert tree.prune_reduced_error(table).prune_cost_complexity(1).n_leaves == 1
    with pytest.raises(ValueError, match="set max_depth"):
        grow(table, "y", "cart")


def test_a_tree_of_millions_of_empty_branches_is_refused():
    table = pd.DataFrame(np.random.default_rng(0).integers(0, 3000, (9000, 3)) % [3000, 3000, 2])
    with pytest.raises(ValueError, match="too many branches"):
        grow(table, 2, "id3")


def test_c45_takes_values_a_millionth_apart_as_one():
    table = {"x": [0.833335, 0.833336] * 3 + [2.0] * 6, "y": list("aaaaaabbbbbb")}
    tree = grow(table, "y", "c45")
    assert str(tree) == "x <= 0.833335: a (6)\nx > 0.833335: b (6)"
    assert list(tree.predict(table)) == table["y"]


@pytest.mark.parametrize("seed", range(20))
def test_a_later_candidate_wins_only_by_over_the_tolerance(seed):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(1, 12, 30)
    merit, starts = rng.integers(0, 9, lengths.sum()) * 0.4, lengths.cumsum() - lengths
    winners = starts.tolist()
    for run, (start, length) in enumerate(zip(starts, lengths, strict=True)):
        for i in range(start, start + length):
            winners[run] = i if merit[i] > merit[winners[run]] + 1 else winners[run]
    assert first_best(merit, starts, lengths, 1).tolist() == winners


@pytest.mark.parametrize(
    ("x", "method", "cut"),
    [
        ([-2, -1, -0.0, 1, 2, 3], "c45", "0"),
        ([-3, -2, -1.1, 1.2, 2, 3], "cart", "0.05"),
        (1_700_000_000_000 + np.arange(6), "cart", "1700000000002.5"),
        (list(map(Decimal, "123456")), "cart", "3.5"),
    ],
)
def test_a_threshold_reads_as_people_write_it(x, method, cut):
    tree = grow({"x": x, "y": list("aaabbb")}, "y", method)
    assert str(tree) == f"x <= {cut}: a (3)\nx > {cut}: b (3)"


DAYS = pd.date_range("2020-01-01", periods=4)


@pytest.mark.parametrize("times", [DAYS, DAYS.date, DAYS.tz_localize("UTC"), DAYS - DAYS[0]])
def test_times_are_never_cut_in_an_unknown_unit(times):
    table = XOR.assign(a=times)
    for call in (
        lambda: grow(table, "y", "c45"),
        lambda: dtlib.best_threshold(table, "a", "y"),
        lambda: grow(XOR, "y", "cart").predict(table),
    ):
        with pytest.raises(ValueError, match="'a' holds times"):
            call()
    assert list(grow(table, "y", "id3").predict(table)) == list(table["y"])


@pytest.mark.parametrize("limit", [2**10, 2**62])
def test_sort_does_not_overflow(limit):
    keys, order = sort(np.array([[limit - 1, 0, 5]]), limit)
    assert (keys.tolist(), order.tolist()) == ([0, 5, limit - 1], [[1, 2, 0]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: grow(TENNIS, "play"), "Did you mean 'Play'"),
        (lambda: grow(TENNIS[:0], "Play"), "no rows"),
        (lambda: grow(TENNIS, "Play", "C4.5"), "Did you mean 'c45'"),
        (lambda: grow(TENNIS, "Play", ["Outlook"]), "no method"),
        (lambda: grow(TENNIS, "Play", maxdepth=2), "Did you mean 'max_depth'"),
        (lambda: grow(TENNIS, "Play", max_depth=-1), "at least 0"),
        (lambda: grow(TENNIS, "Play", max_depth=1.5), "whole number"),
        (lambda: grow(TENNIS, "Play", prune="no"), "True or False"),
        (lambda: grow(TENNIS, "Play", criterion="entropy"), "Choose from"),
        (lambda: grow(TENNIS, "Play", criterion="variance"), "must hold numbers"),
        (lambda: grow(PENGUINS, "body_mass_g", "cart"), "missing in 2"),
        (lambda: grow(XOR, "y", criterion="variance", prune=True), "use ccp_alpha"),
        (lambda: grow(XOR.assign(a=np.inf), "y", "cart"), "infinity"),
        (lambda: grow({"y": range(8000)}, "y", criterion="gini"), "too many"),
        (lambda: dtlib.smallest_tree(datasets.votes(), "party"), "up to 8 attributes"),
        (lambda: dtlib.best_attribute(TENNIS, [], "Play"), "no attributes"),
    ],
)
def test_bad_input_gets_a_plain_error(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
