"""The course's pictures. Each comes with alt text."""

from base64 import b64encode
from collections.abc import Iterable, Mapping
from html import escape
from itertools import cycle
from math import ceil
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np
from IPython.display import display
from matplotlib.figure import Figure

from dtlesson import pixels
from dtlib import (
    Tree,
    datasets,
    entropy_of_counts,
    gain_of_counts,
    gini_of_counts,
    grow,
    mean_information_of_counts,
    parent_of,
    self_information,
)
from dtlib.checks import Children, Counts, as_children
from dtlib.drawing import measure

# Okabe and Ito's palette. Classes differ in shape too, so colour never has to work alone.
BLUE = "#0072b2"
ORANGE = "#e69f00"
GREEN = "#009e73"
PINK = "#cc79a7"
RED = "#d55e00"
COLOURS = (BLUE, ORANGE, GREEN, PINK, RED)
LOOKS = [
    {"color": colour, "marker": marker, "ls": ""}
    for colour, marker in zip(COLOURS, "os^Dv", strict=True)
]
SHARE = "p, the share of Yes"
BITS = "entropy (bits)"
P = np.linspace(0, 1, 401)
H = [entropy_of_counts([p, 1 - p]) for p in P]


class Picture(NamedTuple):
    figure: Figure
    alt: str


def entropy_curve() -> None:
    """The entropy of a node with two classes."""
    figure, ax = canvas(SHARE, BITS, ylim=(0, 1.15))
    ax.plot(P, H, color=BLUE)
    for p, words, offset in [(0, "all No", 28), (0.5, "half and half", 0), (1, "all Yes", -28)]:
        point(ax, p, entropy_of_counts([p, 1 - p]), words, (offset, 10), color=BLUE)
    show(figure, "Entropy against p: an arch from 0 at p = 0, up to 1 bit at 0.5, down to 0 at 1.")


def gini_and_entropy() -> None:
    """Two measures of impurity, on one pair of axes."""
    figure, ax = canvas(SHARE, "impurity", ylim=(0, 1.05))
    ax.plot(P, H, color=BLUE, label="entropy (bits)")
    ax.plot(P, [gini_of_counts([p, 1 - p]) for p in P], "--", color=RED, label="Gini")
    ax.legend(loc="lower center", frameon=False)
    show(figure, "Two arches, 0 at p = 0 and 1. At p = 0.5 entropy peaks at 1, and Gini at 0.5.")


def surprise() -> None:
    """Self-information grows without limit as p goes to 0, yet its term in the entropy vanishes."""
    figure, (left, right) = canvas("p, the outcome's probability", "bits", columns=2, width=7.5)
    bits = np.array([self_information(p) for p in P[1:]])
    left.plot(P[1:], bits, color=BLUE)
    right.plot(P, [0, *(P[1:] * bits)], color=RED)
    point(right, 0, 0, "0 log 0 = 0", (45, 0), color=RED)
    left.set_title(r"Surprise: $-\log_2 p$")
    right.set_title(r"Surprise times probability: $-p\,\log_2 p$")
    show(figure, "As p goes to 0, -log p climbs without limit, but -p log p falls back to 0.")


def chord(children: Children) -> None:
    """A split of two classes: the parent on the curve, its children's mean below, the gain."""
    show(*chord_picture(children))


def chord_picture(children: Children) -> Picture:
    figure, ax = chord_canvas()
    _, alt = add_chord(ax, children)
    return Picture(figure, alt)


def chord_canvas() -> tuple[Figure, Any]:
    figure, ax = canvas(SHARE, BITS, ylim=(-0.12, 1.15), xlim=(-0.06, 1.06))
    ax.plot(P, H, color="grey")
    return figure, ax


def add_chord(ax: Any, children: Children) -> tuple[list, str]:
    """Returns the artists that it adds, and the alt text."""
    rows = [child for child in as_children(children) if any(child)]
    if len(rows[0]) != 2:
        raise ValueError(f"The entropy curve is for two classes, but got {rows}.")
    spots = sorted((row[0] / sum(row), entropy_of_counts(row), sum(row)) for row in rows)
    shares, entropies, sizes = np.array(spots).T
    areas = 30 + 250 * sizes / sizes.sum()
    p = np.average(shares, weights=sizes)
    top = entropy_of_counts(parent_of(rows))
    mean = mean_information_of_counts(rows)
    gain = gain_of_counts(rows)
    of_mean = f"children's weighted mean: {mean:.3f}"
    artists = [
        *ax.fill(shares, entropies, facecolor=(BLUE, 0.1), edgecolor=BLUE, linewidth=1.5),
        ax.scatter(shares, entropies, areas, BLUE, zorder=3, label="children, by weight"),
        *ax.plot(p, top, "D", color="black", zorder=4, label=f"parent: {top:.3f}"),
        *ax.plot(p, mean, "s", color=ORANGE, zorder=4, label=of_mean),
        *ax.plot([p, p], [mean, top], color=RED, linewidth=4, label=f"gain: {gain:.3f}"),
        ax.figure.legend(loc="outside upper center", ncols=2, frameon=False),
    ]
    alt = (
        f"The parent lies on the entropy curve, at {top:.3f} bits. The children's weighted mean "
        f"is {mean:.3f}. The gap is the gain, {gain:.3f}."
    )
    return artists, alt


def split(children: Children, names: Iterable[Any] | None = None) -> None:
    """Each child as wide as its weight and as tall as its entropy: the area is what is left."""
    rows = as_children(children)
    names = [f"Branch {n + 1}" for n in range(len(rows))] if names is None else names
    kept = [(name, row) for name, row in zip(names, rows, strict=True) if any(row)]
    widths = np.array([sum(row) for _, row in kept]) / np.sum(rows)
    centres = widths.cumsum() - widths / 2
    heights = [entropy_of_counts(row) for _, row in kept]
    top = entropy_of_counts(parent_of(rows))
    mean = mean_information_of_counts(rows)
    captions = [
        f"{name}\n{listed(row)}\nH = {height:.3f}"
        for (name, row), height in zip(kept, heights, strict=True)
    ]
    needs = np.array([max(map(measure, caption.split("\n"))) for caption in captions]) / 72
    room = max(4.8, needs.sum())  # in inches
    figure, ax = canvas("children, each as wide as its share of the rows", BITS, width=room + 0.8)
    tallest = max(top, *heights) or 1
    ax.set(xlim=(0, 1), ylim=(-0.05 * tallest, 1.05 * tallest))  # so that a line at 0 shows
    ax.bar(centres, heights, widths, color="#a6d4f2", edgecolor=BLUE)
    ax.axhline(top, color="black", label=f"parent: {top:.3f}")
    ax.axhline(mean, color=RED, linestyle="--", label=f"children's weighted mean: {mean:.3f}")
    _caption_bars(ax, centres, _spread(centres, needs / room), captions)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    bars = "; ".join(captions).replace("\n", " ")
    show(figure, f"Bars of entropy: {bars}. Weighted mean {mean:.3f}, parent {top:.3f}.")


def _spread(centres: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """Places between 0 and 1, near these centres, at which things so wide do not overlap."""
    packed_left = widths.cumsum() - widths / 2
    shifts = np.maximum.accumulate(centres - packed_left)
    return packed_left + shifts.clip(0, max(0, 1 - widths.sum()))


def _caption_bars(ax: Any, centres: np.ndarray, places: np.ndarray, captions: list[str]) -> None:
    ax.set_xticks(places, captions, parse_math=False)
    ax.tick_params("x", length=0, pad=14)
    below = {"transform": ax.get_xaxis_transform(), "clip_on": False, "in_layout": False}
    for centre, place in zip(centres, places, strict=True):
        ax.plot([centre, place], [0, -0.07], color="black", linewidth=0.8, **below)


def nodes(groups: Mapping[str, Counts], classes: Iterable[str] | None = None) -> None:
    """Nodes as groups of dots. Two classes are Yes and No, more are A, B, C, unless named."""
    rows = as_children(groups.values())
    classes = list(classes or _class_names(len(rows[0])))
    most = max(map(sum, rows))
    wide = max(4, ceil(most**0.5))  # in dots
    tall = ceil(most / wide)
    width = 1 + 1.5 * len(rows)
    height = 0.5 + 1.3 * tall / wide
    figure, axes = canvas("", "", len(rows), width, height)
    for ax, name, row in zip(np.atleast_1d(axes), groups, rows, strict=True):
        _dots(ax, row, classes, wide)
        ax.set(xlim=(-0.7, wide - 0.3), ylim=(tall - 0.3, -0.7), xticks=[], yticks=[], aspect=1)
        ax.set_title(name, size=11, parse_math=False)
        ax.spines[:].set(visible=True, color="grey")
    figure.legend(handles=ax.lines, loc="outside right center", frameon=False, markerscale=0.7)
    contents = "; ".join(
        f"{name} holds {listed(row)}" for name, row in zip(groups, rows, strict=True)
    )
    show(figure, f"Nodes as dots, one for each row. Counting {', '.join(classes)}: {contents}.")


def _class_names(n_classes: int) -> Iterable[str]:
    return ["Yes", "No"] if n_classes == 2 else ascii_uppercase[:n_classes]


def _dots(ax: Any, counts: list[float], classes: list[str], wide: int) -> None:
    """A dot for each row, class after class, in lines of `wide` dots."""
    for label, count, end in zip(classes, counts, np.cumsum(counts), strict=True):
        look = LOOKS[sorted(classes).index(label) % len(LOOKS)]  # as in a drawn tree
        down, across = np.divmod(np.arange(end - count, end), wide)
        ax.plot(across, down, markersize=55 / wide, label=label, **look)


def tree(tree: Any) -> None:
    """A `Tree`, or a nested dict."""
    tree = tree if isinstance(tree, Tree) else Tree.from_dict(tree)
    show(tree.draw(), f"A decision tree. {'. '.join(tree.rules())}.")


def anatomy() -> None:
    """The parts of a tree, named on the PlayTennis tree."""
    without_counts = Tree.from_dict(grow(datasets.play_tennis(), "Play"))
    figure = without_counts.draw()
    [ax] = figure.axes
    arrow = {"arrowstyle": "->", "color": RED, "shrinkB": 6}
    labels = {text.get_text(): text for text in ax.texts}  # the rightmost of each
    parts = {"Outlook": "root", "Sunny": "branch", "Humidity": "inner node", "Yes": "leaf"}
    for word, part in parts.items():
        places = {"xycoords": labels[word], "textcoords": ("axes fraction", labels[word])}
        ax.annotate(part, (1, 0.5), (1.1, 0.5), va="center", arrowprops=arrow, **places)
    show(figure, "Outlook is the root, Sunny a branch, Humidity an inner node, and Yes a leaf.")


def curves(table: Any, y: str) -> None:
    """A line for each column of a DataFrame, against its index."""
    figure, ax = canvas(table.index.name, y)
    for (name, values), look in zip(table.items(), cycle(LOOKS)):
        ax.plot(values, label=name, **look | {"ls": "-"})
    ax.locator_params("x", integer=True)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    contents = "; ".join(f"{name} {listed(values.round(2))}" for name, values in table.items())
    show(figure, f"Lines of {y} against {table.index.name} {listed(table.index)}: {contents}.")


def canvas(
    x: str, y: str, columns: int = 1, width: float = 5.6, height: float = 3.4, **limits: Any
) -> tuple[Figure, Any]:
    """A figure that pyplot does not know, so that no backend shows it a second time."""
    figure = Figure((width, height), layout="constrained")
    axes = figure.subplots(1, columns, subplot_kw={"xlabel": x, "ylabel": y, **limits})
    for ax in figure.axes:
        ax.spines[["top", "right"]].set_visible(False)
    return figure, axes


def point(ax: Any, x: float, y: float, words: str, offset: tuple, color: str) -> None:
    ax.plot(x, y, "o", color=color, clip_on=False)
    ax.annotate(words, (x, y), offset, textcoords="offset points", ha="center")


def listed(counts: Counts) -> str:
    return f"({', '.join(f'{count:g}' for count in counts)})"


def png(figure: Figure) -> tuple[bytes, int]:
    """The PNG, and the width to show it at."""
    return pixels.png(pixels.trimmed(figure))


def show(figure: Figure, alt: str) -> None:
    show_png(*png(figure), alt)


def show_png(image: bytes, width: int, alt: str, frame: str = "{}") -> None:
    """As HTML too, within `frame`: JupyterLab and nbconvert ignore a PNG's own alt text."""
    data = b64encode(image).decode()
    html = f'<img src="data:image/png;base64,{data}" alt="{escape(alt)}" width="{width}">'
    bundle = {"image/png": data, "text/html": frame.replace("{}", html, 1), "text/plain": alt}
    display(bundle, raw=True, metadata={"image/png": {"alt": alt, "width": width}})
