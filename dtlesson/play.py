"""Three things to play with. Each also leaves a still picture for readers without a kernel."""

from collections.abc import Hashable
from dataclasses import replace
from itertools import cycle
from math import isclose
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from PIL import Image

import dtlib
from dtlesson import figures, live
from dtlesson.live import Frame
from dtlesson.pixels import DPI, Scene
from dtlib import drawing, gain_of_counts, information_gain, split_counts
from dtlib.growing.refitting import refit
from dtlib.nested import from_nested

SLIDER = {"style": {"description_width": "14em"}, "layout": {"width": "36em", "max_width": "95%"}}
POINTS_AN_INCH = 72
TITLE_WIDTH = 150  # in points
TITLE_HEIGHT = 30


def chord() -> None:
    """Move two children along the entropy curve, and watch the chord and the gain."""
    starts = {
        "% Yes in the left child": 10,
        "% Yes in the right child": 80,
        "% of rows on the left": 40,
    }
    figure, ax = figures.chord_canvas()
    scene = Scene(figure)

    def picture(*percentages: int) -> Frame:
        left, right, weight = (percentage / 100 for percentage in percentages)
        children = [(left, weight), (right, 1 - weight)]
        counts = [[p * share, (1 - p) * share] for p, share in children]
        artists, alt = figures.add_chord(ax, counts)
        return Frame(scene.image(artists), alt)

    if not live.widgets:
        live.still(picture(*starts.values()))
        return
    sliders = [
        live.widgets.IntSlider(start, min=0, max=100, description=words, **SLIDER)
        for words, start in starts.items()
    ]
    live.show(lambda: picture(*(slider.value for slider in sliders)), sliders)


def threshold(table: pd.DataFrame, attribute: Hashable, target: Hashable) -> None:
    """Slide a threshold over a numeric column, and watch the gain."""
    counts = split_counts(table, attribute, target).sort_index()
    if len(counts) < 2 or not pd.api.types.is_numeric_dtype(counts.index):
        raise ValueError(f"A threshold needs two different numbers, which {attribute!r} lacks.")
    values = counts.index.to_numpy()
    cuts = (values[:-1] + values[1:]) / 2
    running = counts.cumsum().to_numpy()
    splits = [[left, running[-1] - left] for left in running[:-1]]
    gains = list(map(gain_of_counts, splits))
    start = len(cuts) // 4
    scene = Scene(_threshold_figure(counts, cuts, gains))

    def picture(place: int) -> Frame:
        title = f"{attribute} <= {cuts[place]:g} gains {gains[place]:.3f} bits"
        image = scene.image(_mark_cut(scene.figure, cuts[place], gains[place], title))
        left, right = map(figures.listed, splits[place])
        classes = ", ".join(map(str, counts))
        return Frame(image, f"{title}. Of {classes}, {left} go left and {right} go right.")

    if not live.widgets:
        live.still(picture(start))
        return
    options = [(f"{cut:g}", place) for place, cut in enumerate(cuts)]
    slider = live.widgets.SelectionSlider(
        options=options, value=start, description="Threshold", **SLIDER
    )
    live.show(lambda: picture(slider.value), [slider])


def _threshold_figure(counts: pd.DataFrame, cuts: np.ndarray, gains: list[float]) -> Figure:
    """Each class's rows along the column, over the gain of every cut."""
    figure = Figure((6.4, 4), layout="constrained")
    top, bottom = figure.subplots(2, sharex=True)
    for (label, rows), colour in zip(counts.items(), cycle(figures.COLOURS)):
        seen = rows[rows > 0]
        top.scatter(seen.index, [str(label)] * len(seen), 14 * seen, colour, alpha=0.6)
    top.set(ymargin=0.25)
    bottom.plot(cuts, gains, color="black")
    bottom.set(xlabel=counts.index.name, ylabel="gain (bits)")
    return figure


def _mark_cut(figure: Figure, cut: float, gain: float, title: str) -> list:
    """Returns the artists that it adds."""
    top, bottom = figure.axes
    return [
        top.text(0.5, 1.06, title, size="large", ha="center", transform=top.transAxes),
        *bottom.plot(cut, gain, "o", color="black", markeredgecolor=figures.RED),
        top.axvline(cut, color=figures.RED),
        bottom.axvline(cut, color=figures.RED),
    ]


class OpenNode(NamedTuple):
    """A node that still needs a test."""

    where: str
    gains: dict[Hashable, float]  # of the attributes that it could test


def grow(table: pd.DataFrame, target: Hashable) -> None:
    """Choose each split yourself, beside the tree that ID3 grows."""
    id3 = dtlib.grow(table, target, "id3")
    data = id3.training_data()
    chosen: list[Hashable] = []
    names: dict[Any, Hashable] = {}  # by their buttons
    id3_image = _tree_image("ID3's tree", id3)

    def picture() -> Frame:
        shape, open_nodes = _follow(table, target, chosen)
        root = refit(from_nested(shape, id3.classes), data, data.all_rows)
        on_offer = open_nodes[0].gains if open_nodes else {}
        for button, name in names.items():
            button.disabled = name not in on_offer
        yours = replace(id3, root=root)
        image = _together(_tree_image("Your tree", yours), id3_image)
        return Frame(image, _next_step(yours, id3, open_nodes))

    if not live.widgets:
        live.still(picture())
        return
    names |= {live.widgets.Button(description=str(name)): name for name in table if name != target}
    undo = live.widgets.Button(description="Undo", icon="undo")
    redraw = live.show(picture, [live.widgets.Box([*names, undo], layout={"flex_flow": "wrap"})])

    def choose(button: Any) -> None:
        if button.disabled:  # a quick second click may arrive after the first has disabled it
            return
        if button is not undo:
            chosen.append(names[button])
        elif chosen:
            chosen.pop()
        redraw()

    for button in [*names, undo]:
        button.on_click(choose)


def _tree_image(title: str, tree: dtlib.Tree) -> Image.Image:
    """At its full size, under its title."""
    layout = drawing.layout_of(tree.root, tree.describe)
    extent = np.array([layout.width, layout.height])
    size = np.array([max(layout.width, TITLE_WIDTH), layout.height + TITLE_HEIGHT])
    figure = Figure(tuple(size / POINTS_AN_INCH))
    corner = np.array([(size[0] - layout.width) / 2, 0])
    ax = figure.add_axes((*(corner / size), *(extent / size)))
    noun = "leaf" if tree.n_leaves == 1 else "leaves"
    # Without `y`, matplotlib would measure the hidden axes to find the title a place.
    ax.set_title(f"{title}: {tree.n_leaves} {noun}", y=1)
    drawing.paint(layout, ax)
    return Scene(figure).image()


def _together(first: Image.Image, second: Image.Image) -> Image.Image:
    """Side by side if they fit the page, and else one above the other."""
    if first.width + second.width <= drawing.PAGE * DPI / POINTS_AN_INCH:
        size = (first.width + second.width, max(first.height, second.height))
        corners = [(0, 0), (first.width, 0)]
    else:
        size = (max(first.width, second.width), first.height + second.height)
        corners = [((size[0] - first.width) // 2, 0), ((size[0] - second.width) // 2, first.height)]
    both = Image.new("RGB", size, "white")
    for image, corner in zip([first, second], corners, strict=True):
        both.paste(image, corner)
    return both


def _next_step(yours: dtlib.Tree, id3: dtlib.Tree, open_nodes: list[OpenNode]) -> str:
    if not open_nodes:
        return f"Finished. Leaves: {yours.n_leaves} in your tree, {id3.n_leaves} in ID3's."
    where, gains = open_nodes[0]
    highest = max(gains.values())
    stars = {
        name: " ★" if isclose(gain, highest, abs_tol=1e-9) else "" for name, gain in gains.items()
    }
    scores = ", ".join(f"{name} {gain:.3f}{stars[name]}" for name, gain in gains.items())
    return f"Choose a test for {where}. ID3 would take the highest gain (★): {scores}."


def _follow(table: pd.DataFrame, target: Hashable, chosen: list) -> tuple[Any, list[OpenNode]]:
    """The nested dict that these choices make, depth first, and the nodes that they leave open."""
    choices = list(chosen)
    open_nodes = []

    def node(rows: pd.DataFrame, path: list[str]) -> Any:
        leaf = rows[target].iloc[0]  # any label will do, since `refit` counts the rows
        if rows[target].nunique() <= 1:
            return leaf
        attributes = [name for name in rows if name != target and rows[name].nunique() > 1]
        if not attributes:
            return leaf
        if not choices:
            gains = {name: information_gain(rows, name, target) for name in attributes}
            open_nodes.append(OpenNode(" and ".join(path) or "the root", gains))
            return leaf
        name = choices.pop(0)
        parts = rows.groupby(name)
        return {name: {value: node(part, [*path, f"{name} = {value}"]) for value, part in parts}}

    return node(table, []), open_nodes
