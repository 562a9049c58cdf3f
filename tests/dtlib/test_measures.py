"""The syllabus's values, the laws of the measures, and what they make of odd input."""

import math
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from latex2mathml.converter import convert

import dtlib
from dtlib import datasets, working

pytestmark = pytest.mark.filterwarnings("error")
seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
counts = st.lists(st.integers(0, 50), min_size=3, max_size=3)
splits = st.lists(counts, min_size=1, max_size=5).filter(np.any)
rows = st.lists(st.tuples(st.sampled_from(["a", "b", "c", None]), st.integers(0, 2)), min_size=1)
TENNIS, MUSHROOMS = datasets.play_tennis(), datasets.mushrooms()
DAYS, IDS = TENNIS.assign(Day=range(14)), [[1, 0]] * 3 + [[0, 1]] * 3


@pytest.mark.parametrize(
    ("measure", "arguments", "wanted"),
    [
        (dtlib.entropy_of_counts, [[8, 0]], 0),
        (dtlib.entropy_of_counts, [[5, 5]], 1),
        (dtlib.entropy_of_counts, [[3, 1]], 0.811278),
        (dtlib.entropy_of_counts, [[2, 2, 4]], 1.5),
        (dtlib.gini_of_counts, [[2, 2, 4]], 0.625),
        (dtlib.entropy_of_counts, [[9, 1]], 0.468996),
        (dtlib.entropy_of_counts, [[10, 0]], 0),
        (dtlib.entropy_of_counts, [[5, 3]], 0.954434),
        (dtlib.entropy_of_counts, [[10, 10]], 1),
        (dtlib.entropy_of_counts, [[9, 3]], 0.811278),
        (dtlib.entropy_of_counts, [[1, 7]], 0.543564),
        (dtlib.mean_information_of_counts, [[[9, 3], [1, 7]]], 0.704193),
        (dtlib.gain_of_counts, [[[9, 3], [1, 7]]], 0.295807),
        (dtlib.gain_of_counts, [[[5, 5], [5, 5]]], 0),
        (dtlib.gain_of_counts, [IDS], 1),
        (dtlib.split_info_of_counts, [IDS], 2.584963),
        (dtlib.gain_ratio_of_counts, [IDS], 0.386853),
        (dtlib.self_information, [0.25], 2),
        (dtlib.self_information, [0], math.inf),
        (dtlib.entropy, [TENNIS["Play"]], 0.940286),
        (dtlib.information_gain, [TENNIS, "Outlook", "Play"], 0.246750),
        (dtlib.information_gain, [TENNIS, "Humidity", "Play"], 0.151836),
        (dtlib.information_gain, [TENNIS, "Outlook", "Play", math.e], 0.171034),
        (dtlib.information_gain, [TENNIS, "Humidity", "Play", math.e], 0.105244),
        (dtlib.entropy, [MUSHROOMS["Edible"]], 0.988699),
        (dtlib.information_gain, [MUSHROOMS, "Size", "Edible"], 0.105843),
        (dtlib.information_gain, [MUSHROOMS, "Shape", "Edible"], 0.035880),
        (dtlib.information_gain, [MUSHROOMS, "Color", "Edible"], 0.035514),
    ],
)
def test_syllabus_values(measure, arguments, wanted):
    assert measure(*arguments) == pytest.approx(wanted, abs=5e-7)


def test_syllabus_slips_and_traps():
    assert round(dtlib.entropy_of_counts([5, 3], base=10), 2) == 0.29
    assert round(dtlib.gain_ratio(DAYS, "Day", "Play"), 3) == 0.247
    assert round(dtlib.gain_ratio(DAYS, "Outlook", "Play"), 3) == 0.156
    assert max(range(101), key=lambda n: dtlib.entropy_of_counts([n, 100 - n])) == 50
    assert math.isnan(dtlib.gain_ratio_of_counts([[1, 1]]))
    assert math.isnan(dtlib.gain_ratio({"a": [1, 1], "y": [0, 1]}, "a", "y"))


@seeded
@given(counts.filter(any))
def test_impurity_is_bounded_and_symmetric(node):
    for measure, most in [(dtlib.entropy_of_counts, math.log2(3)), (dtlib.gini_of_counts, 2 / 3)]:
        assert 0 <= measure(node) <= most + 1e-12
        assert measure(node[::-1]) == pytest.approx(measure(node))


@seeded
@given(splits, st.sampled_from([math.e, 3, 10]))
def test_gain_is_bounded_symmetric_and_scales_with_the_base(children, base):
    gain, parent = dtlib.gain_of_counts(children), dtlib.entropy_of_counts(np.sum(children, 0))
    assert 0 <= gain <= min(parent, dtlib.split_info_of_counts(children)) + 1e-12
    assert dtlib.gain_of_counts(np.transpose(children)) == pytest.approx(gain)
    assert dtlib.gain_of_counts(children, base) * math.log2(base) == pytest.approx(gain)


@seeded
@given(counts.filter(any), st.integers(1, 9))
def test_children_like_their_parent_gain_exactly_zero(node, times):
    assert repr(dtlib.gain_of_counts([node, [n * times for n in node]])) == "0.0"


@seeded
@given(rows)
def test_row_order_changes_nothing_and_the_grower_scores_alike(pairs):
    table = pd.DataFrame(pairs, columns=["a", "y"])
    gain, info = dtlib.information_gain(table, "a", "y"), dtlib.split_info(table, "a")
    assert dtlib.information_gain(table.sample(frac=1, random_state=0), "a", "y") == gain
    if table["a"].nunique() > 1:
        scored = dtlib.grow(table, "y").gains().loc["a"].tolist()
        assert scored == pytest.approx([gain, info, dtlib.gain_ratio(table, "a", "y")], abs=1e-9)


def test_zero_is_never_negative():
    zeros = [dtlib.entropy(["a"]), dtlib.gini(["a"]), dtlib.self_information(1)]
    assert list(map(repr, zeros)) == ["0.0"] * 3


@pytest.mark.parametrize(
    "labels",
    [
        [1, 1, 1, "1"],
        np.array(list("aaab")),
        iter([0.5, 0.5, 0.5, 2]),
        pd.Series([True, True, False, True], index=[7, 7, 3, 1]),
        pd.Series([1, 1, 2, 1], dtype="Int64"),
        pd.Categorical(list("aaab"), list("cba")),
    ],
)
def test_labels_come_in_any_container(labels):
    assert dtlib.entropy(labels) == pytest.approx(0.811278)


def test_counts_come_in_any_container():
    children = dtlib.split_counts(TENNIS, "Outlook", "Play")
    assert children.loc["Sunny"].to_dict() == {"No": 3, "Yes": 2}
    assert dtlib.gain_of_counts(children) == pytest.approx(0.246750, abs=1e-6)
    assert dtlib.gini_of_counts(Counter("ab")) == dtlib.gini_of_counts(pd.Series([2, 2])) == 0.5


@pytest.mark.parametrize("count", [pd.Series.value_counts, Counter])
@pytest.mark.parametrize("attribute", ["Humidity", "Outlook"])
def test_labelled_counts_line_up_by_class_not_by_position(count, attribute):
    children = [count(labels) for _, labels in TENNIS.groupby(attribute)["Play"]]
    wanted = dtlib.information_gain(TENNIS, attribute, "Play")
    assert dtlib.gain_of_counts(children) == pytest.approx(wanted)
    assert f"= {wanted:.3f}$" in working.gain(children)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dtlib.split_info(TENNIS, "outlok"), "Did you mean 'Outlook'"),
        (lambda: dtlib.split_info(TENNIS, ["Wind"]), "name of one column"),
        (lambda: dtlib.split_info(TENNIS[:0], "Wind"), "no rows"),
        (lambda: dtlib.split_info(TENNIS[["Wind", "Wind"]], "Wind"), "same name"),
        (lambda: dtlib.split_info("tennis.csv", "Wind"), "Expected a table"),
        (lambda: dtlib.entropy([]), "no rows"),
        (lambda: dtlib.entropy("Play"), "list or a column"),
        (lambda: dtlib.entropy(TENNIS), "not a table"),
        (lambda: dtlib.entropy(["a", None]), "missing in 1"),
        (lambda: dtlib.entropy(["a"], base=1), "base must be above 1"),
        (lambda: dtlib.entropy_of_counts([3, -1]), "not negative"),
        (lambda: dtlib.entropy_of_counts([3, math.nan]), "finite"),
        (lambda: dtlib.entropy_of_counts([0, 0]), "add up to 0"),
        (lambda: dtlib.entropy_of_counts(pd.DataFrame([[2, 3], [4, 0]])), "not a table"),
        (lambda: dtlib.gain_of_counts([3, 1]), "Expected counts"),
        (lambda: dtlib.gain_of_counts([[0, 0]]), "add up to 0"),
        (lambda: dtlib.gain_of_counts([[3, 1], [2]]), "one count for each class"),
        (lambda: dtlib.self_information(2), "between 0 and 1"),
        (lambda: working.gain([[1, 2], [2, 1]], ["one"]), "one name a branch"),
    ],
)
def test_bad_input_gets_a_plain_error(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (working.entropy([3, 1]), "0.311 + 0.500 = 0.811"),
        (working.entropy([1, 1], math.e), r"\ln"),
        (working.gini([2, 2, 4]), "= 0.625"),
        (working.gain([[9, 3], [0, 0], [1, 7]]), "1.000 - 0.704 = 0.296"),
        (working.gain(dtlib.split_counts(TENNIS, "Outlook", "Play")), "Sunny (3, 2)"),
        (working.split_info(IDS), "= 2.585"),
        (working.gain_ratio(IDS, list("abcde*")), r"\frac{1.000}{2.585} = 0.387"),
        (working.gain_ratio([[1, 2], [2, 0]], ["a_b", "c"]), r"a\_b (1, 2)"),
        (working.gain_ratio([[1, 1]]), "undefined"),
    ],
)
def test_working_shows_its_steps_in_simple_latex(text, shown):
    assert shown in text
    assert all("\\" not in convert(formula) for formula in text.split("$")[1::2])


def test_real_data_sets_are_whole_and_keep_their_gaps():
    facts = [(t.shape, t.isna().sum().sum()) for t in (datasets.penguins(), datasets.votes())]
    assert facts == [((344, 8), 19), ((435, 17), 392)]


def test_import_is_light():
    code = "import sys, dtlib; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2])
    heavy = {"matplotlib", "sklearn", "scipy", "IPython", "ipywidgets"}
    assert not heavy & set(loaded.decode().split())
