"""A card to draw on, measured in the theme's units from its top left corner."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Literal, NamedTuple

import matplotlib.style
import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from bot.messages.charts import theme
from bot.messages.charts.lettering import FAMILY, drawable
from bot.messages.charts.palette import palette_png

PIXELS_PER_UNIT = 2  # sharp on a phone's dense screen
_DPI = 72 * PIXELS_PER_UNIT  # makes a font's point one unit
_LONGEST_TEXT = 80  # more characters than fit across a card

Point = tuple[float, float]
Align = Literal["left", "center", "right"]
_SHARE_BEFORE_ANCHOR = {"left": 0, "center": 0.5, "right": 1}


class _Stamp(NamedTuple):
    coverage: NDArray[np.uint8]  # the bottom row first
    corner: tuple[int, int]  # the bottom left one, in pixels from the start of the baseline


class Canvas:
    """Draws straight to Agg, later shapes over earlier ones. Figures and axes would only add time."""

    def __init__(self, height: float) -> None:
        rows = round(height * PIXELS_PER_UNIT)
        self._agg, self._rgba = _blank(theme.WIDTH * PIXELS_PER_UNIT, rows)
        self._to_pixels = Affine2D().scale(PIXELS_PER_UNIT, -PIXELS_PER_UNIT).translate(0, rows)

    def box(self, x: float, y: float, width: float, height: float, colour: str, radius: float = 0) -> None:
        radius = min(radius, width / 2, height / 2)
        style = BoxStyle.Round(pad=0, rounding_size=radius) if radius else BoxStyle.Square(pad=0)
        self._fill(style(x, y, width, height, 1), colour)

    def dot(self, centre: Point, radius: float, colour: str) -> None:
        self._fill(Path.circle(centre, radius), colour)

    def polygon(self, corners: Sequence[Point], colour: str) -> None:
        self._fill(Path([*corners, corners[0]], closed=True), colour)

    def line(self, points: Sequence[Point], colour: str, width: float, *, dotted: bool = False) -> None:
        pen = self._agg.new_gc()
        pen.set_foreground(colour)
        pen.set_linewidth(width)
        pen.set_capstyle("round")
        pen.set_joinstyle("round")
        if dotted:
            pen.set_dashes(0, [0.1, 2.2 * width])
        self._agg.draw_path(pen, Path(points), self._to_pixels)

    def text(
        self,
        x: float,
        baseline: float,
        words: str,
        size: float = theme.SMALL,
        colour: str = theme.MUTED,
        *,
        bold: bool = False,
        align: Align = "left",
        room: float | None = None,
    ) -> None:
        """Writes one line, as it is and never as a formula, shortened if it is wider than the room."""
        words, families = drawable(words[:_LONGEST_TEXT], bold)
        font = _font(families, size, bold)
        if room is not None:
            words = _shortened(words, font, room)
        if align != "left":
            x -= _width(words, font) * _SHARE_BEFORE_ANCHOR[align]
        stamp = _stamp(words, font)
        inked = np.full((*stamp.coverage.shape, 4), np.multiply(to_rgba(colour), 255).round(), np.uint8)
        inked[..., 3] = stamp.coverage
        left, bottom = self._to_pixels.transform((x, baseline)).round() + stamp.corner
        self._agg.draw_image(self._agg.new_gc(), left, bottom, inked)

    def width_of(self, words: str, size: float = theme.SMALL, *, bold: bool = False) -> float:
        words, families = drawable(words[:_LONGEST_TEXT], bold)
        return _width(words, _font(families, size, bold))

    def png(self) -> bytes:
        return palette_png(self._rgba)

    def _fill(self, path: Path, colour: str) -> None:
        pen = self._agg.new_gc()
        pen.set_linewidth(0)
        self._agg.draw_path(pen, path, self._to_pixels, to_rgba(colour))


def on_pixel(position: float) -> float:
    """The nearest pixel's edge. Boxes that meet there leave no hairline between them."""
    return round(position * PIXELS_PER_UNIT) / PIXELS_PER_UNIT


def _blank(columns: int, rows: int) -> tuple[RendererBase, NDArray[np.uint8]]:
    agg = RendererAgg(columns, rows, _DPI)  # type: ignore[no-untyped-call]
    return agg, np.asarray(agg.buffer_rgba())  # type: ignore[no-untyped-call]


@lru_cache(maxsize=256)
def _font(families: tuple[str, ...], size: float, bold: bool) -> FontProperties:
    return FontProperties(family=[FAMILY, *families], size=size, weight="bold" if bold else "normal")


# Setting type is over half of a chart's time, and the same figures and captions keep coming back.
@lru_cache(maxsize=2048)
def _stamp(words: str, font: FontProperties) -> _Stamp:
    margin = math.ceil(2 * font.get_size_in_points() * PIXELS_PER_UNIT)  # for accents and overhangs
    agg, rgba = _blank(math.ceil(_width(words, font) * PIXELS_PER_UNIT) + 2 * margin, 2 * margin)
    agg.draw_text(agg.new_gc(), margin, margin, words, font, 0)
    coverage = rgba[::-1, :, 3]
    rows, columns = (np.flatnonzero(coverage.any(axis=axis)).tolist() or [0] for axis in (1, 0))
    cropped = coverage[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return _Stamp(cropped.copy(), (columns[0] - margin, rows[0] - margin))


@lru_cache(maxsize=2048)
def _width(words: str, font: FontProperties) -> float:
    ruler, _ = _blank(1, 1)
    return float(ruler.get_text_width_height_descent(words, font, False)[0]) / PIXELS_PER_UNIT


def _shortened(words: str, font: FontProperties, room: float) -> str:
    kept, shown = len(words), words
    while kept and (width := _width(shown, font)) > room:
        kept = min(kept - 1, int(kept * room / width) + 1)
        shown = words[:kept].rstrip() + "…"
    return shown


@contextmanager
def card(height: float) -> Iterator[Canvas]:
    """A rounded card with clear corners. Inside the block, the operator's matplotlibrc has no say."""
    with matplotlib.style.context(["default", {"text.hinting": "none"}]), warnings.catch_warnings():
        # Should a font fail on a glyph that it lists, the warning would put a member's text in the log.
        warnings.filterwarnings("ignore", "Glyph |Matplotlib currently does not support")
        canvas = Canvas(height)
        canvas.box(0, 0, theme.WIDTH, height, theme.EDGE, radius=16)
        canvas.box(1, 1, theme.WIDTH - 2, height - 2, theme.CARD, radius=15)
        yield canvas
