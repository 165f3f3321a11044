"""The stages, run in order."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from trainview.arrays import Array
from trainview.bundled import locate
from trainview.colours import parse_colour
from trainview.errors import InputError, error_context
from trainview.options.tracks import TraceOptions
from trainview.options.validation import validated
from trainview.tracing.centre import centred
from trainview.tracing.ink import Palette
from trainview.tracing.markers import find_start
from trainview.tracing.picture import read_picture
from trainview.tracing.search import search, whole_of
from trainview.tracing.touches import untangled
from trainview.tracing.validation import STEER, doubts

NARROWEST = 16  # working pixels
ROAD = 0.012  # of the course's diagonal: pens, tape and chart lines are thinner, and published roads wider
ROAD_PIXELS = 14  # in a thumbnail even a one-pixel line is that share


@dataclass(frozen=True, eq=False)
class Trace:
    """A picture's line. x is the column and y the row; the first pixel's centre is 0, 0."""

    pixels: Array
    """The centre line in order, (N, 2); a loop's first point is not repeated."""
    closed: bool
    width: float
    """The line's width in pixels."""
    size: tuple[int, int]
    """The upright picture's width and height."""
    is_road: bool
    """It is drawn as two edges or a wide band, not as a stroke."""
    metre: float | None
    """Pixels to a metre, where start and goal markers say so. `pixels` then set out from the start."""


class TraceError(InputError):
    """A refusal that can point at places in a picture."""

    def __init__(self, message: str, path: Path, page: int, spots: Array) -> None:
        super().__init__(message)
        self.path, self.page, self.spots = path, page, spots


def trace_image(path: str | Path, **hints: Any) -> Trace:
    """Find the track in a picture, or raise an `InputError`. `hints` are `through`, `line_colour`, `crop`, `page`."""
    with error_context(path := locate(path)):
        return trace_with(path, validated(TraceOptions, hints))


def trace_with(path: Path, hints: TraceOptions) -> Trace:
    page = 1 if hints.page is None else hints.page
    picture = read_picture(path, hints.crop, page)
    if min(picture.image.size) < NARROWEST:
        raise InputError(
            f"at {picture.size[0]}x{picture.size[1]} pixels it is too narrow to hold a track. Use a larger one."
        )
    marks = np.reshape(hints.through or (), (-1, 2))
    colour = 255 * np.array(parse_colour(hints.line_colour)) if hints.line_colour else None
    found = search(Palette(picture.image), picture.to_working(marks), colour)
    if not found and len(marks):
        raise TraceError("no line passes through all the given points. Move them onto it.", path, page, marks)
    if not found:
        raise TraceError(f"no line was found in it. Check that it shows a track. {STEER}", path, page, marks)
    best = whole_of(found[0], found)
    for doubt in doubts(best, found, len(marks)):
        spots = picture.to_own(doubt.spots)
        where = " and ".join(f"({x:.0f}, {y:.0f})" for x, y in spots)
        raise TraceError(f"{doubt.cause.format(where)}. {doubt.remedy}", path, page, spots)

    points = untangled(best.layer.to_pixels(best.route.points), best.closed, best.width, best.ink.mask)
    points, width = centred(points, best.closed, best.width, best.ink.coverage)
    zoom = float(picture.zoom.mean())
    start = find_start(points, width, best.ink.coverage) if best.closed and best.ink.edges is None else None
    wide = width > ROAD * np.hypot(*np.ptp(points, axis=0)) and width * zoom > ROAD_PIXELS
    return Trace(
        pixels=picture.to_own(start.points if start else points),
        closed=best.closed,
        width=width * zoom,
        size=picture.size,
        is_road=bool(wide or best.ink.edges is not None) and not start,
        metre=start.metre * zoom if start else None,
    )
