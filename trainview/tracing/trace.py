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
from trainview.tracing.false_crossings import undo_false_crossings
from trainview.tracing.markers import find_start
from trainview.tracing.palette import Palette
from trainview.tracing.picture import Picture, read_picture
from trainview.tracing.refinement import refine_centre_line
from trainview.tracing.scoring import Candidate
from trainview.tracing.search import find_candidates
from trainview.tracing.selection import enclosing_candidate
from trainview.tracing.validation import HINT_ADVICE, find_problems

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

    found = find_candidates(Palette(picture.image), picture.to_working(waypoints), colour)
    if not found:
        if len(waypoints):
            message = "no line passes through all the given points. Move them onto it."
        else:
            message = f"no line was found in it. Check that it shows a track. {HINT_ADVICE}"
        raise TraceError(message, path, page, waypoints)

    best = enclosing_candidate(found[0], found)
    problem = next(find_problems(best, found, len(waypoints)), None)
    if problem:
        places = picture.to_source(problem.places)
        where = " and ".join(f"({x:.0f}, {y:.0f})" for x, y in places)
        raise TraceError(f"{problem.cause.format(where)}. {problem.remedy}", path, page, places)
    return _refined_trace(best, picture)


def _refined_trace(line: Candidate, picture: Picture) -> Trace:
    """Centre the chosen route, look for its start, and convert it to the picture's own pixels."""
    foreground = line.foreground
    points = line.layer.to_pixels(line.route.points)
    points = undo_false_crossings(points, line.closed, line.width, foreground.mask)
    points, width = refine_centre_line(points, line.closed, line.width, foreground.coverage)
    start = None
    if line.closed and not foreground.is_between_edges:
        start = find_start(points, width, foreground.coverage)

    zoom = float(picture.zoom.mean())
    diagonal = np.hypot(*np.ptp(points, axis=0))
    is_wide = width > MIN_ROAD_WIDTH_SHARE * diagonal and width * zoom > MIN_ROAD_WIDTH_PX
    return Trace(
        pixels=picture.to_source(start.points if start else points),
        closed=line.closed,
        width=width * zoom,
        size=picture.size,
        is_road=bool(is_wide or foreground.is_between_edges) and not start,
        pixels_per_metre=start.pixels_per_metre * zoom if start else None,
        image=picture.image,
    )
