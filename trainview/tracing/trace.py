"""The tracer's entry points, which run the stages in order."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from trainview.arrays import Array
from trainview.bundled import locate
from trainview.colours import parse_colour
from trainview.errors import InputError, error_context
from trainview.options.tracks import TraceOptions
from trainview.options.validation import validated
from trainview.tracing.line import Line, Refusal
from trainview.tracing.picture import Picture, read_picture
from trainview.tracing.steering import find_line

MIN_SIDE_PX = 16  # at the working size: a narrower picture has no room for a line and its two sides
MIN_ROAD_WIDTH_SHARE = 0.012  # of the course's diagonal: pens and tape are thinner, and published roads wider
MIN_ROAD_WIDTH_PX = 14  # in the picture's own pixels: in a thumbnail, even a one-pixel line has that share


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
    pixels_per_metre: float | None
    """Pixels to a metre, where start and goal markers say so. `pixels` then begin at the start."""
    image: Image.Image = field(repr=False)
    """The part of the picture that was traced, at the working size."""


class TraceError(InputError):
    """A refusal that can point at places in a picture. `places` (K, 2) are in the picture's own pixels."""

    def __init__(self, message: str, path: Path, page: int, places: Array) -> None:
        super().__init__(message)
        self.path = path
        self.page = page
        self.places = places


def trace_image(path: str | Path, **hints: object) -> Trace:
    """Find the track in a picture, or raise an `InputError`. `hints` are `through`, `line_colour`, `crop`, `page`."""
    path = locate(path)
    with error_context(path):
        return trace_with(path, validated(TraceOptions, hints))


def trace_with(path: Path, hints: TraceOptions) -> Trace:
    """`trace_image` for hints that are already validated. The caller adds the file's name to any error."""
    page = 1 if hints.page is None else hints.page
    picture = read_picture(path, hints.crop, page)
    if min(picture.image.size) < MIN_SIDE_PX:
        width, height = picture.size
        raise InputError(f"at {width}x{height} pixels it is too narrow to hold a track. Use a larger one.")
    waypoints = np.reshape(hints.through or (), (-1, 2))
    colour = 255 * np.array(parse_colour(hints.line_colour)) if hints.line_colour else None

    try:
        line = find_line(picture.image, picture.to_working(waypoints), colour)
    except Refusal as refusal:
        places = picture.to_source(refusal.places)
        where = " and ".join(f"({x:.0f}, {y:.0f})" for x, y in places)
        raise TraceError(f"{refusal.cause.format(where)}. {refusal.remedy}", path, page, places) from None
    return _in_own_pixels(line, picture)


def _in_own_pixels(line: Line, picture: Picture) -> Trace:
    zoom = float(picture.zoom.mean())
    diagonal = np.hypot(*np.ptp(line.points, axis=0))
    is_wide = line.width > MIN_ROAD_WIDTH_SHARE * diagonal and line.width * zoom > MIN_ROAD_WIDTH_PX
    return Trace(
        pixels=picture.to_source(line.points),
        closed=line.closed,
        width=line.width * zoom,
        size=picture.size,
        is_road=bool(is_wide or line.is_between_edges) and not line.pixels_per_metre,
        pixels_per_metre=line.pixels_per_metre and line.pixels_per_metre * zoom,
        image=picture.image,
    )
