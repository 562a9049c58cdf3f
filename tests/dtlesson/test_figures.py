"""The figures and the widgets, as a notebook receives them."""

import io
import re
from base64 import b64decode
from html import escape
from itertools import pairwise

import ipywidgets as widgets
import pandas as pd
import pytest
from PIL import Image

import dtlib
from dtlesson import figures, live, pixels, play

TENNIS = dtlib.datasets.play_tennis()
OUTLOOK = [[2, 3], [4, 0], [3, 2]]
VIEW = "application/vnd.jupyter.widget-view+json"


@pytest.fixture
def shown(monkeypatch):
    """`shown(function, ...)` calls it, and gives the one bundle that it displays."""

    def call(function, *arguments):
        bundles = []
        monkeypatch.setattr(figures, "display", lambda bundle, **_: bundles.append(bundle))
        assert function(*arguments) is None
        [bundle] = bundles
        return bundle

    return call


@pytest.fixture
def opened(shown, monkeypatch):
    """`opened(function, ...)` gives a widget's controls, then its caption and its image."""

    from_json = widgets.widget_serialization["from_json"]

    def call(function, *arguments):
        views = []
        monkeypatch.setattr(live, "display", lambda bundle, **_: views.append(bundle[VIEW]))
        bundle = shown(function, *arguments)
        *controls, caption, image, _ = from_json(f"IPY_MODEL_{views[0]['model_id']}", None).children
        assert b64decode(bundle["image/png"]) == image.value
        return controls, caption, image

    return call


@pytest.mark.parametrize(
    "function, arguments, words",
    [
        (figures.entropy_curve, [], "1 bit"),
        (figures.gini_and_entropy, [], "Gini"),
        (figures.surprise, [], "-p log p"),
        (figures.anatomy, [], "root"),
        (figures.chord, [OUTLOOK], "the gain, 0.247"),
        (figures.chord, [[[9, 3], [0, 0], [1, 7]]], "the gain, 0.296"),
        (figures.split, [OUTLOOK, ["<= $1", "$2", "c"]], "<= $1 (2, 3) H = 0.971"),
        (figures.split, [[[9, 3], [0, 0], [1, 7]]], "Branch 3 (1, 7) H = 0.544"),
        (figures.nodes, [{"A": [5, 5], "B": [8, 0]}], "Yes, No: A holds (5, 5); B holds (8, 0)"),
        (figures.nodes, [{"Vet": [5, 3, 2]}, ["dog", "cat", "rabbit"]], "dog, cat, rabbit"),
        (figures.tree, [dtlib.grow(TENNIS, "Play")], "IF Outlook = Overcast THEN Yes (4)"),
        (figures.tree, [{"Wind": {"Weak": "Yes", "Strong": "No"}}], "IF Wind = Strong THEN No"),
        (figures.curves, [pd.DataFrame({"a": [3, 1]}).rename_axis("n"), "error"], "a (3, 1)"),
    ],
)
def test_a_figure_is_one_small_image_with_alt_text(shown, function, arguments, words):
    bundle = shown(function, *arguments)
    data = b64decode(bundle["image/png"])
    darkest, lightest = Image.open(io.BytesIO(data)).convert("L").getextrema()
    assert len(data) < 40_000 and lightest - darkest > 200
    assert words in bundle["text/plain"]
    assert f'alt="{escape(bundle["text/plain"])}"' in bundle["text/html"]


def test_the_gain_is_drawn_from_the_chord_up_to_the_parent():
    figure, _ = figures.chord_picture([[9, 3], [1, 7]])
    [gap] = [line for line in figure.axes[0].lines if line.get_label().startswith("gain")]
    assert list(gap.get_xdata()) == pytest.approx([0.5, 0.5])
    assert list(gap.get_ydata()) == pytest.approx([0.704193, 1], abs=1e-6)


def test_each_child_is_as_wide_as_its_weight(monkeypatch):
    drawn = []
    monkeypatch.setattr(figures, "show", lambda figure, alt: drawn.extend(figure.axes[0].patches))
    figures.split(OUTLOOK)
    assert [bar.get_x() * 14 for bar in drawn] == pytest.approx([0, 5, 9])
    assert [bar.get_width() * 14 for bar in drawn] == pytest.approx([5, 4, 5])


def drawn_split(monkeypatch, *arguments):
    drawn = []
    monkeypatch.setattr(figures, "show", lambda figure, alt: drawn.append(figure))
    figures.split(*arguments)
    figures.png(drawn[0])
    return drawn[0].axes[0]


def test_the_dashed_line_shows_when_the_children_are_pure(monkeypatch):
    ax = drawn_split(monkeypatch, [[8, 0], [0, 4]])
    above_the_axis = ax.transData.transform((0, 0))[1] - ax.bbox.y0
    assert above_the_axis > 5


@pytest.mark.parametrize(
    "children", [[[1, 0], [0, 1], [20, 9]], [[30, 9], [1, 1], [1, 0]], [[1, 0], [0, 1]] * 7]
)
def test_narrow_children_do_not_overprint(monkeypatch, children):
    boxes = [
        label.get_window_extent() for label in drawn_split(monkeypatch, children).get_xticklabels()
    ]
    assert len(boxes) == len(children)
    assert all(left.x1 < right.x0 for left, right in pairwise(boxes))


def test_a_tree_of_13_leaves_or_more_keeps_its_type_size(opened, monkeypatch):
    drawn = []
    monkeypatch.setattr(play, "Scene", lambda figure: drawn.append(figure) or pixels.Scene(figure))
    [row], caption, image = opened(play.grow, TENNIS, "Play")
    assert "Outlook 0.247 ★" in caption.value and caption.value.count("★") == 2  # with the key's
    buttons = {button.description: button for button in row.children}
    while "Finished" not in caption.value:
        worst_first = ["Temperature", "Wind", "Humidity", "Outlook"]
        next(buttons[name] for name in worst_first if not buttons[name].disabled).click()
    assert int(re.search(r"(\d+) in your tree", caption.value)[1]) >= 13
    sizes = [text.get_fontsize() for ax in drawn[-1].axes for text in ax.texts]
    assert min(sizes) == pytest.approx(10) and int(image.width) < 1100


def test_without_ipywidgets_each_is_a_still_picture(shown, monkeypatch):
    monkeypatch.setattr(live, "widgets", None)
    table = pd.DataFrame({"x": [1, 8], "y": ["N", "Y"]})
    for call in [(play.chord,), (play.threshold, table, "x", "y"), (play.grow, TENNIS, "Play")]:
        bundle = shown(*call)
        assert bundle["image/png"] and "%pip install ipywidgets" in bundle["text/html"]


def test_a_chord_needs_two_classes():
    with pytest.raises(ValueError, match="two classes"):
        figures.chord([[1, 2, 3], [3, 2, 1]])


def test_moving_the_children_redraws_the_chord(opened):
    (left, right, weight), caption, image = opened(play.chord)
    before = image.value
    left.value, right.value, weight.value = 0, 100, 50
    assert "the gain, 1.000" in caption.value and image.value != before
    weight.value = 0
    assert "the gain, 0.000" in caption.value


def test_a_slider_leaves_no_trace_of_where_it_has_been(opened):
    table = pd.DataFrame({"x": [1, 8, 2, 9], "y": list("NYYY")})
    for call in [(play.chord,), (play.threshold, table, "x", "y")]:
        [slider, *_], _, image = opened(*call)
        first = image.value
        slider.value += 1
        assert image.value != first
        slider.value -= 1
        assert image.value == first


def test_the_threshold_slider_stops_at_sorted_midpoints(opened):
    table = pd.DataFrame({"x": [1, 8, 2, 9, None], "y": list("NYYYN")})
    [slider], caption, _ = opened(play.threshold, table, "x", "y")
    assert [label for label, _ in slider.options] == ["1.5", "5", "8.5"]
    assert "gains 0.811" in caption.value
    slider.label = "5"
    assert "gains 0.311" in caption.value and "(1, 1) go left" in caption.value


@pytest.mark.parametrize("values", [[1, 1], ["a", "b"]])
def test_a_threshold_needs_two_numbers(values):
    with pytest.raises(ValueError, match="two different numbers"):
        play.threshold(pd.DataFrame({"x": values, "y": ["N", "Y"]}), "x", "y")


def test_a_tree_grows_choice_by_choice(opened):
    [row], caption, _ = opened(play.grow, TENNIS, "Play")
    buttons = {button.description: button for button in row.children}
    for name in ["Humidity", "Undo", "Outlook", "Outlook"]:  # the second Outlook comes too late
        buttons[name].click()
    assert "for Outlook = Rain" in caption.value and "Wind 0.971" in caption.value
    assert buttons["Outlook"].disabled
    buttons["Wind"].click()
    buttons["Humidity"].click()
    assert "5 in your tree, 5 in ID3" in caption.value
