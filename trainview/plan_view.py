"""Plotting from above, with Pillow. The minimap, the trace overlay and the notebook sketch all use it.

Pixel coordinates here are continuous: the picture's top left corner is 0, 0, and y points down.
"""

from collections.abc import Sequence
from colorsys import hsv_to_rgb
from dataclasses import dataclass
from io import BytesIO
from typing import Self

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from trainview.arrays import Array, as_complex, as_points, unit

Ink = int | str | tuple[int, ...]
"""A colour, as Pillow takes it."""

MIN_EXTENT_M = 1e-9  # so that a single point still has a scale
ARROWHEAD = np.array([1, -0.7 + 0.7j, -0.3, -0.7 - 0.7j])  # its corners as x + iy, when it points along x

SKETCH_SIDE_PX = 512
SKETCH_MARGIN = 1 / 32  # of the longer side: room for the start's dot
SKETCH_PIECES = 200  # of each line. Each has one colour, and they are sorted by height
MIN_RELIEF = 1e-9  # of the extent: smaller differences in height are rounding errors
LOW_RGB, HIGH_RGB = (40, 80, 170), (250, 170, 40)
START_COLOUR = "#00b35a"
FIRST_HUE = 0.6  # turns: blue
GOLDEN_ANGLE = 0.381966  # turns. Steps of this size keep any number of hues apart


@dataclass(frozen=True, eq=False)
class PlanView:
    """An orthographic projection from above, with x to the right and y up."""

    centre: Array
    """(2,) metres."""
    scale: float
    """Pixels to a metre."""
    size: Array
    """(2,) the picture's width and height in pixels, not rounded."""

    @classmethod
    def from_points(cls, points: Array, side: float, margin: float, min_side: float = 0) -> Self:
        """Fit points (N, 2 or 3) in a picture whose longer side is `side` pixels.

        `margin` and `min_side` are fractions of that side.
        """
        low = points[:, :2].min(axis=0)
        high = points[:, :2].max(axis=0)
        extent = max((high - low).max(), MIN_EXTENT_M) / (1 - 2 * margin)
        proportions = np.maximum((high - low) / extent + 2 * margin, min_side)
        return cls((low + high) / 2, side / extent, proportions * side)

    @property
    def image_size(self) -> tuple[int, int]:
        return round(self.size[0]), round(self.size[1])

    def to_pixels(self, points: Array) -> Array:
        """(..., 2 or 3) metres to (..., 2) pixels."""
        return (points[..., :2] - self.centre) * [self.scale, -self.scale] + self.size / 2


class Plotter:
    """Draws shapes with smooth edges, by supersampling. All lengths are in pixels of the finished picture."""

    def __init__(self, background: Image.Image, supersampling: int) -> None:
        """The background is `supersampling` times as large as the finished picture, and is drawn on."""
        self._image = background
        self._factor = supersampling
        self._pen = ImageDraw.Draw(background)

    @classmethod
    def from_view(cls, view: PlanView, mode: str, background: Ink, supersampling: int = 3) -> Self:
        width, height = view.image_size
        return cls(
            Image.new(mode, (supersampling * width, supersampling * height), background), supersampling
        )

    def line(self, pixels: Array, colour: Ink, width: float) -> None:
        """A polyline through (N, 2) pixels."""
        self._pen.line(self._scaled(pixels), colour, round(self._factor * width))

    def circle(
        self, centre: Array, radius: float, fill: Ink | None, rim: Ink | None = None, rim_width: float = 0
    ) -> None:
        self._pen.circle(
            self._scaled(centre), self._factor * radius, fill, rim, round(self._factor * rim_width)
        )

    def arrowhead(self, centre: Array, direction: Array, size: float, colour: Ink) -> None:
        corners = centre + as_points(size * as_complex(unit(direction)) * ARROWHEAD)
        self._pen.polygon(self._scaled(corners), colour)

    def number(self, centre: Array, value: int, size: float, colour: Ink) -> None:
        x, y = self._scaled(centre)
        self._pen.text((x, y), str(value), colour, ImageFont.load_default(self._factor * size), anchor="mm")

    def finish(self) -> Image.Image:
        return self._image.reduce(self._factor)

    def _scaled(self, pixels: Array) -> list[float]:
        return (self._factor * pixels).ravel().tolist()


def sketch(lines: Sequence[Array]) -> bytes:
    """A PNG of lines, each of many points (N, 3), with a dot at each start. Higher parts lie on top.

    One line goes from blue where it is low to orange where it is high.
    Several lines have a hue each, and are lighter where they are high.
    """
    points = np.vstack(lines)
    view = PlanView.from_points(points, SKETCH_SIDE_PX, SKETCH_MARGIN)
    plotter = Plotter.from_view(view, "RGB", "white")
    ramps = _height_ramps(len(lines))
    width = max(4 / len(lines) ** 0.25, 1.5)  # more lines are thinner, so that they stay apart
    lowest = points[:, 2].min()
    relief = max(np.ptp(points[:, 2]), MIN_RELIEF * np.ptp(points, axis=0).max(), MIN_EXTENT_M)

    pieces = [(piece, ramp) for line, ramp in zip(lines, ramps) for piece in _pieces(line)]
    for piece, (low, high) in sorted(pieces, key=lambda item: item[0][:, 2].mean()):  # painter's algorithm
        height = (piece[:, 2].mean() - lowest) / relief
        colour = _ink(low + height * (high - low))
        plotter.line(view.to_pixels(piece), colour, width)
    for line, (low, _) in zip(lines, ramps):
        colour_of_start = START_COLOUR if len(lines) == 1 else _ink(low)
        plotter.circle(view.to_pixels(line[0]), width + 3, colour_of_start, "white", width / 2)

    file = BytesIO()
    plotter.finish().save(file, "PNG")
    return file.getvalue()


def _height_ramps(count: int) -> Array:
    """Each line's RGB at the lowest and the highest point of all, (count, 2, 3), from 0 to 255."""
    if count == 1:
        return np.array([[LOW_RGB, HIGH_RGB]])
    hues = (FIRST_HUE + GOLDEN_ANGLE * np.arange(count)) % 1
    return 255 * np.array([[hsv_to_rgb(hue, 0.9, 0.62), hsv_to_rgb(hue, 0.65, 0.92)] for hue in hues])


def _pieces(line: Array) -> list[Array]:
    """Short polylines that share their end points."""
    step = max(len(line) // SKETCH_PIECES, 1)
    return [line[start : start + step + 1] for start in range(0, len(line) - 1, step)]


def _ink(rgb: Array) -> tuple[int, ...]:
    return tuple(rgb.astype(int).tolist())
