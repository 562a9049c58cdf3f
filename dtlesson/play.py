"""Three things to play with. Each also leaves a still picture for readers without a kernel."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from html import escape
from typing import Any

import ipywidgets as widgets
import pandas as pd
from matplotlib.figure import Figure

import dtlib
from dtlesson import figures
from dtlesson.figures import Picture
from dtlib import gain_of_counts, information_gain, split_counts
from dtlib.nested import from_nested
from dtlib.nodes import refit

WIDE = {"style": {"description_width": "14em"}, "layout": {"width": "36em", "max_width": "95%"}}


def chord() -> None:
    """Move two children along the entropy curve, and watch the chord and the gain."""
    starts = {"Yes in the left child": 0.1, "Yes in the right child": 0.8, "Rows that go left": 0.4}
    scale = {"min": 0, "max": 1, "step": 0.05, "readout_format": ".0%"}
    sliders = [widgets.FloatSlider(v, description=k, **scale, **WIDE) for k, v in starts.items()]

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
    values, below = counts.index.to_numpy(), counts.cumsum().to_numpy()
    cuts, splits = (values[:-1] + values[1:]) / 2, [[n, below[-1] - n] for n in below[:-1]]
    gains, options = list(map(gain_of_counts, splits)), [(f"{t:g}", i) for i, t in enumerate(cuts)]
    slider = widgets.SelectionSlider(options=options, value=len(cuts) // 4, **WIDE)
    slider.description = "Threshold"

    def picture() -> Picture:
        i, figure = slider.value, Figure((6.4, 4), layout="constrained")
        top, bottom = figure.subplots(2, sharex=True)
        for n, (label, rows) in enumerate(counts.items()):
            look, seen = figures.LOOKS[n % len(figures.LOOKS)], rows[rows > 0]
            top.scatter(seen.index, [str(label)] * len(seen), 14 * seen, look["color"], alpha=0.6)
        top.set(title=f"{attribute} <= {cuts[i]:g} gains {gains[i]:.3f} bits", ymargin=0.25)
        bottom.plot(cuts, gains, "-o", color="black", markevery=[i], markeredgecolor=figures.RED)
        bottom.set(xlabel=attribute, ylabel="gain (bits)")
        for ax in (top, bottom):
            ax.axvline(cuts[i], color=figures.RED)
        (left, right), classes = map(figures.listed, splits[i]), ", ".join(map(str, counts))
        return figure, f"{top.get_title()}. Of {classes}, {left} go left and {right} go right."

    live(picture, [slider])


def grow(table: pd.DataFrame, target: Hashable) -> None:
    """Choose each split yourself, beside the tree that ID3 grows."""
    id3, chosen = dtlib.grow(table, target, "id3"), list[Hashable]()
    names = {widgets.Button(description=str(name)): name for name in table if name != target}
    undo, data = widgets.Button(description="Undo", icon="undo"), id3.training_data()

    def picture() -> Picture:
        shape, waiting = follow(table, target, chosen)
        yours = replace(id3, root=refit(from_nested(shape, id3.classes), data, data.all_rows))
        where, gains = waiting[0] if waiting else ("", {})
        for button, name in names.items():
            button.disabled = name not in gains
        figure, axes = figures.canvas("", "", columns=2, width=9, height=3.2)
        for ax, title, tree in zip(axes, ["Your tree", "ID3's tree"], [yours, id3], strict=True):
            ax.set_title(f"{title}: {tree.n_leaves} lea{'f' if tree.n_leaves == 1 else 'ves'}")
            tree.draw(ax)
        scores = ", ".join(f"{name} {gain:.3f}" for name, gain in gains.items())
        words = f"Choose a test for {where}. ID3 would take the highest gain: {scores}."
        done = f"Finished. Leaves: {yours.n_leaves} in your tree, {id3.n_leaves} in ID3's."
        return figure, words if waiting else done

    redraw = live(picture, [widgets.Box([*names, undo], layout={"flex_flow": "wrap"})])

    def choose(button: widgets.Button) -> None:
        if not button.disabled:  # a quick second click may arrive after the first has disabled it
            chosen[:] = chosen[:-1] if button is undo else [*chosen, names[button]]
            redraw()

    for button in [*names, undo]:
        button.on_click(choose)


def follow(table: pd.DataFrame, target: Hashable, chosen: list) -> tuple[Any, list]:
    """The tree of these choices, made depth first; then each node still open, with its gains."""
    choices, waiting = list(chosen), []

    def node(rows: pd.DataFrame, path: list[str]) -> Any:
        varying = [name for name in rows if rows[name].nunique() > 1]
        if target in varying and len(varying) > 1:
            if choices:
                parts = rows.groupby(name := choices.pop(0))
                return {name: {v: node(part, [*path, f"{name} = {v}"]) for v, part in parts}}
            gains = {a: information_gain(rows, a, target) for a in varying if a != target}
            waiting.append((" and ".join(path) or "the root", gains))
        return rows[target].iloc[0]

    return node(table, []), waiting


def live(picture: Callable[[], Picture], controls: list) -> Callable[..., Picture]:
    """Show the controls over a picture that follows them. Returns what redraws it."""
    image, caption = widgets.Image(layout={"max_width": "100%"}), widgets.HTML()

    def redraw(_: Any = None) -> Picture:
        figure, words = picture()
        image.value, image.width = figures.png(figure)
        caption.value = f'<p role="status">{escape(words)}</p>'  # an Image has no alt text
        return figure, words

    for control in controls:
        control.observe(redraw, "value")
    box = widgets.VBox([*controls, caption, image], layout={"align_items": "flex-start"})
    figures.show(*redraw(), also=box._repr_mimebundle_())
    return redraw
