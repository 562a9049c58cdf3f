"""The marking rules, on examples that can be checked by hand."""

import pytest

import dtlib
from autograde.exercises import Choice, Mistake, Number, Question, Right, Step, Tree, Written, Wrong
from dtlesson.values import same

in_nats = Mistake(
    "natural-log", "Bits?", lambda left: dtlib.entropy_of_counts(left, base=2.718281828)
)
GAIN = Number(
    "number-gain",
    points=4,
    prompt="",
    steps=[
        Step("h_left", "Left", lambda left: dtlib.entropy_of_counts(left), [in_nats]),
        Step(
            "h_right", "Right", lambda right: dtlib.entropy_of_counts(right), [in_nats.of("right")]
        ),
        Step("mean", "Mean", lambda h_left, h_right: 0.6 * h_left + 0.4 * h_right),
        Step("ratio", "Ratio", lambda mean: 0.5 / mean, by_hand=False),
    ],
)


@pytest.mark.parametrize(
    ("given", "score", "mistake"),
    [
        (["0.811", "0.544", "0.704", "0.710"], 4, None),
        (["0.81", "0.54", "0.70", "0.71"], 4, None),
        (["0.817", "0.544", "0.704", "0.710"], 4, None),  # 0.0057 from the answer
        (["0.818", "0.544", "0.704", "0.710"], 3, None),  # 0.0067
        (["0.82", "0.544", "0.704", "0.710"], 3.75, "rounded-early"),
        (["0.83", "0.544", "0.704", "0.710"], 3, None),
        (["0.811", "0.544", "0.704", "0.72"], 3, None),  # computed, so no credit for a near miss
        (["0.562", "0.544", "0.555", "0.901"], 3, "natural-log"),  # carried twice
        (["0.562", "0.1", "0.377", "1.326"], 2, "natural-log"),  # a named mistake anchors the chain
        (["0.562", "0.377", "0.488", "1.025"], 3, "natural-log"),  # made twice, charged once
        (["0.3", "0.1", "0.22", "2.273"], 0, None),  # an invented chain
        (["0.3", "0.544", "0.9", "0.556"], 1, None),  # the mean follows from nothing
        (["", "", "0.704", "0.710"], 2, None),
        (["0.811", "-1.2165", "0", "5"], 2, None),  # the next formula divides by their 0
    ],
)
def test_steps_are_credited_and_errors_carried_forward(given, score, mistake):
    variant = GAIN.variant({"left": [9, 3], "right": [1, 7]})
    mark = GAIN.judge(variant, dict(zip(GAIN.variables, given, strict=True)))
    assert (mark.score, mark.mistake) == (score, mistake)


@pytest.mark.parametrize(("gap", "kept"), [(0.011, False), (0.013, True)])
def test_a_variant_is_kept_only_if_each_mistake_is_twice_the_tolerance_away(gap, kept):
    near = Mistake("near", "", lambda x: x + gap)
    exercise = Number("number-x", points=1, prompt="", answer=lambda x: x, mistakes=[near])
    assert (exercise.flaw(exercise.variant({"x": 0.5})) is None) == kept


def test_a_variant_that_rounding_would_fail_is_dropped():
    steps = [Step("small", "", lambda x: x), Step("large", "", lambda small: 100 * small)]
    exercise = Number("number-x", points=1, prompt="", steps=steps)
    assert "rounded" in exercise.flaw(exercise.variant({"x": 0.0004}))


TREE = Tree("tree-tennis", points=11, prompt="")
SUNNY, RAIN = (
    {"Humidity": {"High": "No", "Normal": "Yes"}},
    {"Wind": {"Weak": "Yes", "Strong": "No"}},
)


def outlook(**branches):
    return {"Outlook": {"Sunny": SUNNY, "Overcast": "Yes", "Rain": RAIN} | branches}


@pytest.mark.parametrize(
    ("tree", "score", "mistake"),
    [
        (outlook(), 11, None),
        (outlook(Foggy="Yes"), 11, None),
        (outlook(Overcast="No"), 10, "wrong-label"),
        (outlook(Sunny="No", Rain="Yes"), 3, "stops-early"),
        (outlook(Overcast=RAIN), 9.17, "splits-pure-node"),
        (outlook(Rain={"Wind": {"Weak": "Yes"}}), 10, "missing-branch"),
        (outlook(Rain={"Outlook": {"Rain": "Yes"}}), 7, "unavailable-attribute"),
        (
            outlook(Sunny={"Temperature": {"Hot": "No", "Cool": "Yes", "Mild": SUNNY}}),
            9.53,
            "wrong-attribute",
        ),
        ("Yes", 0, "stops-early"),
        ("", 0, None),
        ("Outlook = Sunny", 0, None),
    ],
)
def test_a_tree_is_marked_node_by_node_on_its_own_partition(tree, score, mistake):
    variant = TREE.variant(
        {"table": dtlib.datasets.play_tennis().to_dict("list"), "target": "Play"}
    )
    mark = TREE.judge(variant, {"tree_tennis": tree})
    assert (mark.score, mark.mistake) == (score, mistake)


@pytest.mark.parametrize(
    "tree",
    [
        "y",
        "n",
        {"A": {"0": {"B": {"0": "n", "1": "y"}}, "1": {"B": {"0": "y", "1": "n"}}}},
        {"B": {"0": "y", "1": "y"}},
    ],
)
def test_every_tie_is_accepted(tree):
    xor = {"A": list("0011"), "B": list("0101"), "T": list("nyyn")}
    mark = TREE.judge(TREE.variant({"table": xor, "target": "T"}), {"tree_tennis": tree})
    assert (mark.score == 11) == ("B" not in tree)  # below B, A does gain


def test_mending_a_choice_keeps_each_letter_on_its_option():
    def choice(*options):
        return Choice("choice-x", points=1, practice=[], pool=[Question("q", "?", options)])

    shown = {"question": "q", "order": [[1, "two"], [0, "one"]]}
    for mended, letter in [
        (choice(Right("one", ""), Wrong("two", "m", "")), "b"),
        (choice(Wrong("two", "m", ""), Right("one", "")), "b"),
        (choice(Right("One!", ""), Wrong("two", "m", "")), "b"),
        (choice(Wrong("one", "m", ""), Right("two", "")), "a"),
    ]:
        assert mended.judge(mended.variant(shown), {"choice_x": letter}).score == 1
    with pytest.raises(ValueError, match="released"):
        choice(Right("one", ""), Wrong("two", "m", ""), Wrong("three", "m", "")).variant(shown)


def test_a_rubric_adds_up_to_the_points():
    written = Written("written-x", points=6, prompt="", rubric=[(1, "a"), (2, "b")], model="")
    assert written.variant({})["rubric"] == [[2, "a"], [4, "b"]]


def test_a_function_must_agree_to_four_decimals():
    assert [same(got, 0.811278) for got in (0.8113, 0.8115, "0.811278")] == [True, False, False]
