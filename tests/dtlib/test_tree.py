"""What a tree says and shows."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import dtlib
from dtlib import Tree, datasets, grow

TENNIS, PENGUINS = datasets.play_tennis(), datasets.penguins().dropna()
TREE = grow(TENNIS, "Play", "id3")
LOOP = {"a": {}}
LOOP["a"]["again"] = LOOP


@pytest.mark.parametrize("outlook", ["Fog", None, np.nan])
def test_an_unseen_or_missing_value_follows_every_branch(outlook):
    row = {"Outlook": outlook, "Humidity": "High", "Wind": "Weak"}
    assert TREE.predict_proba(row).iloc[0].to_dict() == pytest.approx({"No": 5 / 14, "Yes": 9 / 14})
    assert "36%: IF Outlook = Sunny AND Humidity = High THEN No (3)" in TREE.explain(row)


def test_rules_and_explanations_read_as_sentences():
    assert TREE.rules()[0] == "IF Outlook = Overcast THEN Yes (4)"
    assert TREE.explain(TENNIS.iloc[2]) == "IF Outlook = Overcast THEN Yes (4)\nPrediction: Yes"
    assert Tree.from_dict("Yes").rules() == ["IF anything THEN Yes"]


def test_predictions_follow_the_rows_whatever_the_index_and_column_order():
    shuffled = TENNIS.iloc[::-1, ::-1].set_axis([7] * 14)
    assert list(TREE.predict(shuffled)) == list(shuffled["Play"])
    assert len(TREE.predict(TENNIS[:0])) == 0


def test_gains_at_a_node_are_those_of_its_rows():
    sunny, gains = TENNIS[TENNIS["Outlook"] == "Sunny"], TREE.gains("Sunny")["gain"]
    assert gains["Wind"] == pytest.approx(dtlib.information_gain(sunny, "Wind", "Play"))
    assert np.isnan(gains["Outlook"])
    tree = grow({"x": [1, 2, 3, 4], "y": [0.0, 4.0, 100.0, 100.0]}, "y", "cart")
    assert tree.gains("<=").loc["x", "gain"] == pytest.approx(4)


@pytest.mark.parametrize("method", ["id3", "c45", "cart"])
@pytest.mark.parametrize("target", ["sex", "body_mass_g"])
def test_a_nested_dict_round_trips(method, target):
    tree = grow(PENGUINS, target, method, max_depth=4)
    copy = Tree.from_dict(tree.to_dict())
    assert copy.to_dict() == tree.to_dict()
    assert list(copy.predict(PENGUINS)) == list(tree.predict(PENGUINS))


@pytest.mark.parametrize("target", ["sex", "body_mass_g"])
def test_a_dict_saved_as_json_with_sorted_keys_predicts_alike(target):
    tree = grow(PENGUINS, target, "cart", max_depth=5)
    shape = json.loads(json.dumps(tree.to_dict(), sort_keys=True))
    wanted, rows = list(tree.predict(PENGUINS)), PENGUINS.to_dict("records")
    assert list(Tree.from_dict(shape).predict(PENGUINS)) == wanted
    assert [dtlib.predict(shape, row) for row in rows] == wanted


def test_a_dict_of_quantities_is_a_regression_tree():
    tree = Tree.from_dict({"x": {"> 2": 4.5, "<= 2": 1.5}})
    assert list(tree.predict({"x": [1, 3, None]})) == [1.5, 4.5, 3]
    assert Tree.from_dict({"x": {"a": 0.0, "b": 1.0}}).classes == [0, 1]


@pytest.mark.parametrize("method", ["id3", "c45", "cart"])
@pytest.mark.parametrize(
    ("trained", "asked"),
    [
        (["2", "4", "5more"], [2, 4]),
        (["2", "4", "5more"], [2.0, 4.0]),
        ([2, 4, "5more"], ["2", "4"]),
        ([True, False, "unknown"], ["True", "False"]),
        (["True", "False", "unknown"], [True, False]),
    ],
)
def test_a_value_is_recognised_as_text_or_as_a_number(method, trained, asked):
    tree = grow({"doors": trained * 4, "y": list("bca") * 4}, "y", method)
    assert list(tree.predict({"doors": asked})) == ["b", "c"]


def test_two_texts_are_never_taken_for_one():
    table = {"version": ["2", "2.0", "3"], "y": list("abb")}
    assert list(grow(table, "y", "cart").predict(table)) == table["y"]


def test_gains_take_a_branch_as_the_tree_prints_it():
    tree = grow(TENNIS, "Play", "cart")
    assert tree.gains("!= Overcast").equals(tree.gains("!="))
    assert not tree.gains("!= Overcast").equals(tree.gains("Overcast"))


@pytest.mark.parametrize("labels", [["Yes", "No"], [10, 9], [True, False], ["b", 2, "a"]])
def test_a_dict_orders_its_classes_as_grow_does(labels):
    tree = grow({"a": range(len(labels)), "y": labels}, "y")
    assert Tree.from_dict(tree.to_dict()).classes == tree.classes != labels


def test_predict_on_a_dict_gives_the_default_where_there_is_no_branch():
    assert dtlib.predict(TREE.to_dict(), TENNIS.iloc[0], "?") == "No"
    assert dtlib.predict(TREE.to_dict(), {"Outlook": "Fog"}, "?") == "?"


@pytest.mark.parametrize("method", ["c45", "cart"])
def test_predict_on_a_dict_follows_two_way_tests(method):
    tree = grow(PENGUINS, "sex", method, max_depth=5)
    shape, rows = tree.to_dict(), PENGUINS.to_dict("records")
    assert [dtlib.predict(shape, row, "?") for row in rows] == list(tree.predict(PENGUINS))
    assert dtlib.predict(shape, dict.fromkeys(PENGUINS, np.nan), "?") == "?"


def test_a_tree_serves_where_a_dict_is_expected():
    assert dtlib.predict(TREE, TENNIS.iloc[0], "?") == "No"
    assert Tree.from_dict(TREE).to_dict() == TREE.to_dict()


@pytest.mark.parametrize("row", [TENNIS[:1], ["Sunny"], next(TENNIS.itertuples())])
def test_predict_on_a_dict_asks_for_one_named_row(row):
    with pytest.raises(TypeError, match="Expected one row"):
        dtlib.predict(TREE.to_dict(), row)


def test_a_column_may_be_absent_until_a_row_needs_it():
    assert list(TREE.predict({"Outlook": ["Overcast", "Rain"], "Wind": "Strong"})) == ["Yes", "No"]


@pytest.mark.parametrize("method", ["id3", "cart"])
def test_a_long_table_with_gaps_is_predicted_as_its_rows_are(method):
    table = datasets.penguins()[["island", "sex", "year", "species"]]
    tree, kinds = grow(table, "species", method), table.drop_duplicates()
    alone = np.vstack([tree.predict_proba(row) for _, row in kinds.iterrows()])
    picks = np.random.default_rng(0).integers(len(kinds), size=40_000)
    np.testing.assert_allclose(tree.predict_proba(kinds.iloc[picks]), alone[picks])


def overlapping(figure):
    FigureCanvasAgg(figure).draw()
    boxes = [text.get_bbox_patch().get_window_extent() for text in figure.axes[0].texts]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    return [pair for pair in combinations(boxes, 2) if pair[0].overlaps(pair[1])]


@pytest.mark.parametrize("depth", [0, 2, 5, 12])
def test_no_labels_overlap(depth):
    tree = grow(PENGUINS, "island", "cart", max_depth=depth)
    assert depth < 12 or tree.n_leaves >= 40
    assert not overlapping(tree.draw())


def test_a_bare_dict_is_drawn_literally_and_fits_the_given_axes():
    figure = Figure(figsize=(3, 2))
    tree = Tree.from_dict(
        {r"$\oops$ and a long name": {"$1": {"b": {1: "$x^$"}}, "two\nlines": None}}
    )
    assert tree.draw(figure.subplots()) is figure
    assert not overlapping(figure)
    assert "$x^$" in [text.get_text() for text in figure.axes[0].texts]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: TREE.predict(TENNIS.drop(columns="Wind")), "no column 'Wind'"),
        (lambda: TREE.explain(TENNIS), "one row"),
        (lambda: TREE.gains("Suny"), "Did you mean 'Sunny'"),
        (
            lambda: grow({"a": pd.Categorical([0, 1], [0, 1, 2]), "y": [0, 1]}, "y").gains(2),
            "No training row",
        ),
        (lambda: grow(PENGUINS, "body_mass_g", "cart").predict_proba(PENGUINS), "no classes"),
        (lambda: Tree.from_dict("Yes").gains(), "no training rows"),
        (lambda: Tree.from_dict({"a": "Yes"}), "Expected a label or"),
        (lambda: Tree.from_dict({"a": {1: ["Yes"]}}), "single label"),
        (lambda: Tree.from_dict(LOOP), "contain itself"),
        (lambda: Tree.from_dict({"a": dict.fromkeys(range(301), 0)}).draw(), "too many to draw"),
        (lambda: dtlib.predict(TREE.to_dict(), {"outlook": "Rain"}, None), "no column 'Outlook'"),
    ],
)
def test_bad_input_gets_a_plain_error(call, message):
    with pytest.raises(ValueError, match=message):
        call()
