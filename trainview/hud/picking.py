"""Picking points on a picture's line: what the user has chosen, and how it looks. Places are in the file's pixels."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from PIL import Image

from trainview.arrays import Array
from trainview.hud.text import label
from trainview.plan_view import Plotter
from trainview.tracing.picture import Picture
from trainview.track import polyline

HELP = "Click: add a point  ·  Backspace: undo  ·  Wheel: zoom  ·  Drag: move  ·  Enter: done"
MAX_ZOOM = 24
TEXT_PX = 14
MARGIN_PX = 10
BAR_PX = 46  # above the picture for the outcome, and below it for the help
SUPERSAMPLING = 2
GROUND_COLOUR, ROUTE_COLOUR, DRAFT_COLOUR, POINT_COLOUR = "#2a2e38", "#ff2d78", "#ffb020", "#1f6fd0"

Point = tuple[float, float]
Size = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Outcome:
    """What the tracer has made of the points so far."""

    message: str
    route: Array | None = None
    """(N, 2)."""
    closed: bool = False
    is_final: bool = False
    troubles: Array | None = None
    """(K, 2): the places that a refusal names."""


@dataclass(frozen=True)
class Picking:
    """The points, and the part of the picture that is shown in a window of `size` pixels."""

    box: tuple[float, float, float, float]
    """The picture's left, top, right and bottom."""
    size: Size
    points: tuple[Point, ...] = ()
    zoom: float = 1
    """At 1, the whole picture just fits."""
    offset: Point = (0, 0)
    """From the picture's centre to the place at the window's centre."""

    @property
    def scale(self) -> float:
        """The window's pixels to one of the file's."""
        room = np.maximum(np.subtract(self.size, (2 * MARGIN_PX, 2 * BAR_PX)), 1)
        return self.zoom * float((room / self._extent).min())

    def to_window(self, places: Array) -> Array:
        return (places + 0.5 - self._centre) * self.scale + np.divide(self.size, 2)

    def to_place(self, pixel: Point) -> Array:
        return (pixel - np.divide(self.size, 2)) / self.scale + self._centre - 0.5

    def clicked(self, pixel: Point) -> Self:
        """With a point under the pointer, unless that is off the picture or is a point already."""
        x, y = np.round(self.to_place((pixel[0] + 0.5, pixel[1] + 0.5))).tolist()
        left, top, right, bottom = self.box
        is_new = left <= x < right and top <= y < bottom and (x, y) not in self.points
        return replace(self, points=(*self.points, (x + 0.0, y + 0.0))) if is_new else self

    def undone(self) -> Self:
        return replace(self, points=self.points[:-1])

    def zoomed(self, factor: float, pixel: Point) -> Self:
        """Magnified about the pointer."""
        zoomed = replace(self, zoom=float(np.clip(self.zoom * factor, 1, MAX_ZOOM)))
        return zoomed.dragged(pixel - zoomed.to_window(self.to_place(pixel)))

    def dragged(self, shift: Array) -> Self:
        """Moved by `shift` pixels of the window, but never out of sight."""
        limit = self._extent / 2 * (1 - 1 / self.zoom**2)
        x, y = np.clip(self.offset - shift / self.scale, -limit, limit)
        return replace(self, offset=(x, y))

    @property
    def _extent(self) -> Array:
        return np.subtract(self.box[2:], self.box[:2])

    @property
    def _centre(self) -> Array:
        return self.box[:2] + self._extent / 2 + self.offset


def draw_picking(picking: Picking, picture: Picture, outcome: Outcome) -> Image.Image:
    """The window's RGB image: the picture, the route, the numbered points, the outcome and the help."""
    plotter = Plotter(_backdrop(picking, picture), SUPERSAMPLING)
    if outcome.route is not None:
        route = picking.to_window(polyline.with_closing_point(outcome.route, outcome.closed))
        plotter.line(route, "white", width=4.5)
        plotter.line(route, ROUTE_COLOUR if outcome.is_final else DRAFT_COLOUR, width=2.5)
    for centre in () if outcome.troubles is None else picking.to_window(outcome.troubles):
        plotter.circle(centre, radius=26, fill=None, rim="white", rim_width=6)
        plotter.circle(centre, radius=24.5, fill=None, rim=ROUTE_COLOUR, rim_width=3)
    for number, centre in enumerate(picking.to_window(np.reshape(picking.points, (-1, 2))), 1):
        plotter.circle(centre, radius=10, fill=POINT_COLOUR, rim="white", rim_width=1.5)
        plotter.number(centre, number, size=12, colour="white")
    image = plotter.finish()

    width, height = picking.size
    message, keys = (label(text, TEXT_PX, width - 2 * MARGIN_PX) for text in (outcome.message, HELP))
    image.paste(message, ((width - message.width) // 2, MARGIN_PX), message)
    image.paste(keys, ((width - keys.width) // 2, height - MARGIN_PX - keys.height), keys)
    return image


def _backdrop(picking: Picking, picture: Picture) -> Image.Image:
    """The part of the picture that is in view, supersampled."""
    backdrop = Image.new(
        "RGB", (SUPERSAMPLING * picking.size[0], SUPERSAMPLING * picking.size[1]), GROUND_COLOUR
    )
    corners = picking.to_window(np.reshape(picture.box, (2, 2)) - 0.5)
    first, last = np.clip(corners, 0, picking.size).round().astype(int)
    if (last > first).all():
        places = np.array([picking.to_place(first), picking.to_place(last)])
        (left, top), (right, bottom) = np.clip(picture.to_source.inverse(places) + 0.5, 0, picture.image.size)
        size = SUPERSAMPLING * (last - first)
        part = picture.image.resize(tuple(size), Image.Resampling.BILINEAR, (left, top, right, bottom))
        backdrop.paste(part, tuple(SUPERSAMPLING * first))
    return backdrop
