"""Drawing a tree. Each subtree owns a strip that fits all its labels, so none can overlap."""

from collections.abc import Callable
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
from matplotlib.collections import LineCollection
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from .nodes import Node, likeliest

# Lengths are in points, of which an inch has 72.
FONT = 10
LINE = 22  # the height of a row of labels
PAD = 20  # the space beside a label
ABOVE_FORK = 4  # from a node to where its branches part
BELOW_FORK = 6  # from there to a branch's label
PAGE = 760  # a tree that is wider than this runs from left to right
MAX_LEAVES = 300
COLOURS = ["#a6d4f2", "#f7cf8a", "#9fdcc6", "#eac1d8", "#f7f0a0", "#eeb08c", "#d0d0d0"]


Point = tuple[float, float]


class Label(NamedTuple):
    point: Point
    words: str
    node: Node | None  # None on a branch


class Strip(NamedTuple):
    """The room that a subtree takes."""

    centre: float  # of its root, across the strip
    end: float  # where the next strip may start
    depth: float  # of its deepest label's far edge


class Layout:
    """Where the labels and lines go. Depth runs down the page, or else sideways."""

    def __init__(self, root: Node, describe: Callable[[Node], str], sideways: bool) -> None:
        self.describe = describe
        self.sideways = sideways
        self.labels: list[Label] = []
        self.lines: list[list[Point]] = []
        whole = self.place(root, branch=None, start=0, top=0)
        self.width, self.height = self.turned(whole.end, whole.depth)

    def turned(self, first: float, second: float) -> Point:
        """From (across, depth) to the page's (x, y), or back."""
        return (second, first) if self.sideways else (first, second)

    def place(self, node: Node, branch: str | None, start: float, top: float) -> Strip:
        """Lay out a subtree, with the label of the branch that leads to it."""
        words = one_line(node.conditions[0].attribute if node.children else self.describe(node))
        node_breadth, node_depth = self.turned(measure(words), LINE)
        branch_breadth, branch_depth = self.turned(measure(branch or ""), LINE)
        breadth = max(node_breadth, branch_breadth)
        node_top = top if branch is None else top + branch_depth
        node_bottom = node_top + node_depth
        fork = node_bottom + ABOVE_FORK

        strips = self.place_children(node, start, fork + BELOW_FORK)
        centre = start + breadth / 2
        if strips:
            centre = max(centre, (strips[0].centre + strips[-1].centre) / 2)
        point = self.turned(centre, node_top + node_depth / 2)
        self.labels.append(Label(point, words, node))
        for strip in strips:
            self.lines.append([point, self.turned(centre, fork), self.turned(strip.centre, fork)])
        if branch is not None:
            self.labels.append(Label(self.turned(centre, top + branch_depth / 2), branch, None))
            self.lines.append([self.turned(centre, top - BELOW_FORK), point])
        end = max([centre + breadth / 2, *(strip.end for strip in strips)])
        depth = max([node_bottom, *(strip.depth for strip in strips)])
        return Strip(centre, end, depth)

    def place_children(self, node: Node, start: float, top: float) -> list[Strip]:
        strips = []
        for condition, child in zip(node.conditions, node.children, strict=True):
            strip = self.place(child, one_line(condition.label), start, top)
            strips.append(strip)
            start = strip.end
        return strips


def layout_of(root: Node, describe: Callable[[Node], str]) -> Layout:
    if len(root.leaves()) > MAX_LEAVES:
        raise ValueError(f"Over {MAX_LEAVES} leaves are too many to draw. Set max_depth, or prune.")
    layout = Layout(root, describe, sideways=False)
    if layout.width > PAGE:
        layout = Layout(root, describe, sideways=True)
    return layout


def draw(root: Node, describe: Callable[[Node], str], ax: Any = None) -> Any:
    layout = layout_of(root, describe)
    if ax is None:
        ax = plt.figure(figsize=(layout.width / 72, layout.height / 72)).add_axes((0, 0, 1, 1))
        plt.close(ax.figure)  # or a notebook would show the returned figure twice
    paint(layout, ax)
    return ax.figure


def paint(layout: Layout, ax: Any) -> None:
    """Shrink the type and the lines if the axes are smaller than the layout."""
    ax.set(xlim=(0, layout.width), ylim=(layout.height, 0))
    ax.set_axis_off()
    width, height = ax.bbox.size * 72 / ax.figure.dpi
    scale = min(1, width / layout.width, height / layout.height)
    ax.add_collection(LineCollection(layout.lines, color="#777777", linewidth=scale), autolim=False)
    for (x, y), words, node in layout.labels:
        style = {"size": FONT * scale, "ha": "center", "va": "center", "bbox": box(node, scale)}
        ax.text(x, y, words, parse_math=False, usetex=False, color="black", **style)


def one_line(name: Any) -> str:
    return " ".join(str(name).split())


def measure(words: str) -> float:
    """The width that a label needs."""
    font = FontProperties(size=FONT)
    width, _, _ = text_to_path.get_text_width_height_descent(words, font, ismath=False)
    return 1.05 * width + PAD


def box(node: Node | None, scale: float) -> dict[str, Any]:
    """A branch label has no frame, a test a white one, and a leaf the colour of its class."""
    if node is None:
        return {"boxstyle": "square,pad=0.1", "facecolor": "white", "edgecolor": "none"}
    colour = "white" if node.children else COLOURS[likeliest(node.value) % len(COLOURS)]
    return {"boxstyle": "round", "facecolor": colour, "edgecolor": "#444444", "linewidth": scale}
