"""From a figure to its pixels, and from those to a PNG."""

from collections.abc import Iterable
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

DPI = 144
PAGE_DPI = 96  # a picture has more pixels than the page gives it, to be sharp on a fine screen


def trimmed(figure: Figure) -> Image.Image:
    """All that is drawn, even beyond the figure's edge, with a narrow margin."""
    plain = BytesIO()
    figure.savefig(plain, format="tiff", dpi=DPI, bbox_inches="tight", facecolor="white")
    return Image.open(plain).convert("RGB")


class Scene:
    """A figure that is laid out and drawn only once, as the background of whatever moves."""

    def __init__(self, figure: Figure) -> None:
        figure.set(dpi=DPI, facecolor="white")
        self.figure = figure
        self.canvas = FigureCanvasAgg(figure)
        self.background: Any = None

    def image(self, moving: Iterable[Artist] = ()) -> Image.Image:
        """The `moving` artists were just added to the figure. They are taken out of it again."""
        artists = sorted(moving, key=Artist.get_zorder)
        if self.background is None:
            for artist in artists:
                artist.set_animated(True)  # it is given room, but is not drawn
            self.canvas.draw()
            self.background = self.canvas.copy_from_bbox(self.figure.bbox)
        self.canvas.restore_region(self.background)
        for artist in artists:
            self.figure.draw_artist(artist)
            artist.remove()
        return Image.fromarray(np.asarray(self.canvas.buffer_rgba())).convert("RGB")


def png(image: Image.Image) -> tuple[bytes, int]:
    """The PNG, which has few colours to stay small, and the width to show it at."""
    data = BytesIO()
    image.quantize(64, Image.Quantize.MAXCOVERAGE).save(data, "png")
    return data.getvalue(), image.width * PAGE_DPI // DPI
