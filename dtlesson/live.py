"""A picture that follows its controls, and is a still picture wherever they cannot work.

A widget dies with its kernel, and JupyterLab then shows an error in its place. So the still picture
is an output of its own, which the widget hides for as long as it lives.
"""

from collections.abc import Callable
from html import escape
from typing import Any, NamedTuple
from zlib import crc32

from IPython.display import display
from PIL import Image

from dtlesson import figures, pixels

try:
    import ipywidgets as widgets
except ImportError:
    widgets = None

VIEW = "application/vnd.jupyter.widget-view+json"
RUN_ALL = "This is a still picture. To play with it, run all cells."
INSTALL = (
    "This is a still picture. To play with it, run <code>%pip install ipywidgets</code>, then "
    "restart your editor."
)
# A dead widget's output holds the error's text, and no element.
HIDE_DEAD_WIDGET = """<style>
.jp-OutputArea:has(.dtcourse-still) .jp-OutputArea-output.jupyter-widgets:not(:has(*))
{ display: none }
</style>"""


class Frame(NamedTuple):
    """The picture for one setting of the controls."""

    image: Image.Image
    alt: str


def still(frame: Frame) -> None:
    """For a kernel without ipywidgets."""
    _show_still(*pixels.png(frame.image), frame.alt, INSTALL)


def show(frame: Callable[[], Frame], controls: list) -> Callable[..., str]:
    """Show the controls over a picture that follows them. Returns what redraws it."""
    image = widgets.Image(layout={"max_width": "100%"})
    caption = widgets.HTML()

    def redraw(_: Any = None) -> str:
        drawn, words = frame()
        image.value, image.width = pixels.png(drawn)
        caption.value = f'<p role="status">{escape(words)}</p>'  # an Image has no alt text
        return words

    for control in controls:
        control.observe(redraw, "value")
    words = redraw()
    name = f"still-{crc32(words.encode())}"
    hiding = widgets.HTML(f"<style>.{name} {{ display: none }}</style>")
    box = widgets.VBox([*controls, caption, image, hiding], layout={"align_items": "flex-start"})
    view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}  # in 7 and 8 alike
    display({VIEW: view, "text/plain": ""}, raw=True)
    _show_still(bytes(image.value), int(image.width), words, RUN_ALL, name)
    return redraw


def _show_still(image: bytes, width: int, words: str, advice: str, name: str = "") -> None:
    below = f"<p>{escape(words)}</p><p><em>{advice}</em></p>{HIDE_DEAD_WIDGET}"
    figures.show_png(image, width, words, f'<div class="dtcourse-still {name}">{{}}{below}</div>')
