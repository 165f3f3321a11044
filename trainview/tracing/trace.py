"""The stages, run in order."""

from dataclasses import dataclass
from pathlib import Path

from trainview.arrays import Array
from trainview.errors import InputError, concerning
from trainview.tracing.centre import centred
from trainview.tracing.ink import coverage
from trainview.tracing.picture import read_picture
from trainview.tracing.pieces import cut_pieces
from trainview.tracing.routes import find_routes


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


def trace_image(path: str | Path) -> Trace:
    """Find the track in a picture."""
    with concerning(path):
        ink = coverage(read_picture(Path(path)))
        routes = find_routes(cut_pieces(ink > 0.5), ink > 0.5)
        if not routes:
            raise InputError("no line was found. Draw one unbroken line on a plain ground.")
    route = max(routes, key=lambda route: route.length * (1 + route.closed))
    pixels, width = centred(route.points, route.closed, route.width, ink)
    return Trace(pixels, route.closed, width, (ink.shape[1], ink.shape[0]))
