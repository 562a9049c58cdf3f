"""A ban on one of dtlib's public functions stops every way to its answer, and no other call."""

import inspect

import pytest

import dtlib
from autograde.exercises.kernels import KERNELS, switched_off
from dtlesson.calls import call_each, loaded

TENNIS = dtlib.datasets.play_tennis()
TREE = dtlib.grow(TENNIS, "Play")
CHILDREN = [[2, 3], [4, 0], [3, 2]]
ARGUMENTS = {
    "self_information": [0.5],
    "entropy_of_counts": [[9, 5]],
    "gini_of_counts": [[9, 5]],
    "parent_of": [CHILDREN],
    "mean_information_of_counts": [CHILDREN],
    "gain_of_counts": [CHILDREN],
    "split_info_of_counts": [CHILDREN],
    "gain_ratio_of_counts": [CHILDREN],
    "entropy": [TENNIS["Play"]],
    "gini": [TENNIS["Play"]],
    "split_counts": [TENNIS, "Wind", "Play"],
    "information_gain": [TENNIS, "Wind", "Play"],
    "split_info": [TENNIS, "Wind"],
    "gain_ratio": [TENNIS, "Wind", "Play"],
    "best_attribute": [TENNIS, ["Wind"], "Play"],
    "best_threshold": [{"x": [1, 2], "y": ["a", "b"]}, "x", "y"],
    "grow": [TENNIS, "Play"],
    "id3": [TENNIS, ["Wind"], "Play"],
    "smallest_tree": [TENNIS, "Play"],
    "predict": [TREE.to_dict(), TENNIS.iloc[0]],
}
ON_GAIN = {"information_gain", "gain_ratio", "gain_ratio_of_counts", "best_attribute"}
ON_ENTROPY = {"entropy", "split_info", "split_info_of_counts", "mean_information_of_counts"}
BUILT_ON = {
    "entropy_of_counts": {"gain_of_counts", *ON_GAIN, *ON_ENTROPY},
    "gini_of_counts": {"gini"},
    "parent_of": {"gain_of_counts", *ON_GAIN},
    "gain_of_counts": ON_GAIN,
    "split_info_of_counts": {"gain_ratio_of_counts"},
    "information_gain": {"gain_ratio", "best_attribute"},
    "split_info": {"gain_ratio"},
    "grow": {"id3", "best_threshold"},
}


def error_under(ban, function, arguments):
    [outcome] = call_each({"f": function}, "f", [arguments], switched_off([f"dtlib.{ban}"]))
    return outcome.get("error")


def test_every_public_function_is_tried_here():
    public = {name for name in dtlib.__all__ if inspect.isfunction(getattr(dtlib, name))}
    assert set(ARGUMENTS) == public


@pytest.mark.parametrize("name", switched_off(list(KERNELS)))
def test_each_kernel_exists(name):
    assert loaded(name)


@pytest.mark.parametrize("ban", ARGUMENTS)
def test_a_ban_stops_the_function_and_those_built_on_it_and_no_other(ban):
    stopped = {ban, *BUILT_ON.get(ban, [])}
    for name, arguments in ARGUMENTS.items():
        expected = "ReadyMade" if name in stopped else None
        assert error_under(ban, getattr(dtlib, name), arguments) == expected, name


@pytest.mark.parametrize(
    ("ban", "function", "arguments"),
    [
        ("self_information", dtlib.formulas.surprise, [0.5]),
        ("entropy_of_counts", dtlib.formulas.entropy, [[9, 5]]),
        ("gini_of_counts", dtlib.formulas.gini, [[9, 5]]),
        ("mean_information_of_counts", dtlib.formulas.mean_information, [CHILDREN]),
        ("gain_of_counts", dtlib.formulas.gain, [CHILDREN]),
        ("split_info_of_counts", dtlib.formulas.split_info, [CHILDREN]),
        ("gain_ratio_of_counts", dtlib.formulas.gain_ratio, [CHILDREN]),
        ("entropy_of_counts", dtlib.working.entropy, [[9, 5]]),
        ("gini_of_counts", dtlib.working.gini, [[9, 5]]),
        ("gain_of_counts", dtlib.working.gain, [CHILDREN]),
        ("grow", TREE.gains, []),
        ("predict", TREE.predict, [TENNIS]),
        ("predict", TREE.predict_proba, [TENNIS]),
        ("predict", TREE.explain, [TENNIS.iloc[0]]),
    ],
)
def test_a_ban_stops_the_other_ways_to_the_same_answer(ban, function, arguments):
    assert error_under(ban, function, arguments) == "ReadyMade"
