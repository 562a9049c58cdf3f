"""Three things to play with. Each also leaves a still picture for readers without a kernel."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from html import escape
from itertools import cycle
from typing import Any, NamedTuple

import ipywidgets as widgets
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import dtlib
from dtlesson import figures
from dtlesson.figures import Picture
from dtlib import gain_of_counts, information_gain, split_counts
from dtlib.growing.refitting import refit
from dtlib.nested import from_nested

WIDE = {"style": {"description_width": "14em"}, "layout": {"width": "36em", "max_width": "95%"}}


def chord() -> None:
    """Move two children along the entropy curve, and watch the chord and the gain."""
    starts = {"Yes in the left child": 0.1, "Yes in the right child": 0.8, "Rows that go left": 0.4}
    scale = {"min": 0, "max": 1, "step": 0.05, "readout_format": ".0%"}
    sliders = [
        widgets.FloatSlider(start, description=words, **scale, **WIDE)
        for words, start in starts.items()
    ]

    def picture() -> Picture:
        left, right, weight = (slider.value for slider in sliders)
        children = [(left, weight), (right, 1 - weight)]
        return figures.chord_picture([[p * share, (1 - p) * share] for p, share in children])

    live(picture, sliders)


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
    options = [(f"{cut:g}", place) for place, cut in enumerate(cuts)]
    slider = widgets.SelectionSlider(
        options=options, value=len(cuts) // 4, description="Threshold", **WIDE
    )

    def picture() -> Picture:
        place = slider.value
        title = f"{attribute} <= {cuts[place]:g} gains {gains[place]:.3f} bits"
        figure = _threshold_figure(counts, cuts, gains, place, title)
        left, right = map(figures.listed, splits[place])
        classes = ", ".join(map(str, counts))
        return Picture(figure, f"{title}. Of {classes}, {left} go left and {right} go right.")

    live(picture, [slider])


def _threshold_figure(
    counts: pd.DataFrame, cuts: np.ndarray, gains: list[float], place: int, title: str
) -> Figure:
    """Each class's rows along the column, over the gain of every cut. One cut is marked."""
    figure = Figure((6.4, 4), layout="constrained")
    top, bottom = figure.subplots(2, sharex=True)
    for (label, rows), colour in zip(counts.items(), cycle(figures.COLOURS)):
        seen = rows[rows > 0]
        top.scatter(seen.index, [str(label)] * len(seen), 14 * seen, colour, alpha=0.6)
    top.set(title=title, ymargin=0.25)
    bottom.plot(cuts, gains, "-o", color="black", markevery=[place], markeredgecolor=figures.RED)
    bottom.set(xlabel=counts.index.name, ylabel="gain (bits)")
    for ax in (top, bottom):
        ax.axvline(cuts[place], color=figures.RED)
    return figure


class OpenNode(NamedTuple):
    """A node that still needs a test."""

    where: str
    gains: dict[Hashable, float]  # of the attributes that it could test


def grow(table: pd.DataFrame, target: Hashable) -> None:
    """Choose each split yourself, beside the tree that ID3 grows."""
    id3 = dtlib.grow(table, target, "id3")
    data = id3.training_data()
    chosen: list[Hashable] = []
    names = {widgets.Button(description=str(name)): name for name in table if name != target}
    undo = widgets.Button(description="Undo", icon="undo")

    def picture() -> Picture:
        shape, open_nodes = _follow(table, target, chosen)
        root = refit(from_nested(shape, id3.classes), data, data.all_rows)
        on_offer = open_nodes[0].gains if open_nodes else {}
        for button, name in names.items():
            button.disabled = name not in on_offer
        return _two_trees(replace(id3, root=root), id3, open_nodes)

    redraw = live(picture, [widgets.Box([*names, undo], layout={"flex_flow": "wrap"})])

    def choose(button: widgets.Button) -> None:
        if button.disabled:  # a quick second click may arrive after the first has disabled it
            return
        if button is not undo:
            chosen.append(names[button])
        elif chosen:
            chosen.pop()
        redraw()

    for button in [*names, undo]:
        button.on_click(choose)


def _two_trees(yours: dtlib.Tree, id3: dtlib.Tree, open_nodes: list[OpenNode]) -> Picture:
    figure, axes = figures.canvas("", "", columns=2, width=9, height=3.2)
    for ax, title, tree in zip(axes, ["Your tree", "ID3's tree"], [yours, id3], strict=True):
        noun = "leaf" if tree.n_leaves == 1 else "leaves"
        ax.set_title(f"{title}: {tree.n_leaves} {noun}")
        tree.draw(ax)
    if open_nodes:
        where, gains = open_nodes[0]
        scores = ", ".join(f"{name} {gain:.3f}" for name, gain in gains.items())
        words = f"Choose a test for {where}. ID3 would take the highest gain: {scores}."
    else:
        words = f"Finished. Leaves: {yours.n_leaves} in your tree, {id3.n_leaves} in ID3's."
    return Picture(figure, words)


def _follow(table: pd.DataFrame, target: Hashable, chosen: list) -> tuple[Any, list[OpenNode]]:
    """The nested dict that these choices make, depth first, and the nodes that they leave open."""
    choices = list(chosen)
    open_nodes = []

    def node(rows: pd.DataFrame, path: list[str]) -> Any:
        varying = [name for name in rows if rows[name].nunique() > 1]
        attributes = [name for name in varying if name != target]
        leaf = rows[target].iloc[0]  # any label will do, since `refit` counts the rows
        if target not in varying or not attributes:
            return leaf
        if not choices:
            gains = {name: information_gain(rows, name, target) for name in attributes}
            open_nodes.append(OpenNode(" and ".join(path) or "the root", gains))
            return leaf
        name = choices.pop(0)
        parts = rows.groupby(name)
        return {name: {value: node(part, [*path, f"{name} = {value}"]) for value, part in parts}}

    return node(table, []), open_nodes


def live(picture: Callable[[], Picture], controls: list) -> Callable[..., Picture]:
    """Show the controls over a picture that follows them. Returns what redraws it."""
    image = widgets.Image(layout={"max_width": "100%"})
    caption = widgets.HTML()

    def redraw(_: Any = None) -> Picture:
        figure, words = picture()
        image.value, image.width = figures.png(figure)
        caption.value = f'<p role="status">{escape(words)}</p>'  # an Image has no alt text
        return Picture(figure, words)

    for control in controls:
        control.observe(redraw, "value")
    box = widgets.VBox([*controls, caption, image], layout={"align_items": "flex-start"})
    figures.show(*redraw(), also=box._repr_mimebundle_())
    return redraw
