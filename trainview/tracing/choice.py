"""From an image to its one line: propose routes, choose one, check it, and centre it."""

from PIL import Image

from trainview.arrays import Array
from trainview.tracing.false_crossings import undo_false_crossings
from trainview.tracing.line import Line, Refusal
from trainview.tracing.markers import find_start
from trainview.tracing.palette import Palette
from trainview.tracing.refinement import refine_centre_line
from trainview.tracing.scoring import Candidate
from trainview.tracing.search import find_candidates
from trainview.tracing.selection import enclosing_candidate
from trainview.tracing.validation import HINT_ADVICE, find_problems


def choose_line(image: Image.Image, waypoints: Array, colour: Array | None) -> Line:
    """The line in an RGB image at the working size, or a `Refusal`.

    The user's hints are `waypoints` (K, 2), which the line must pass, and an RGB `colour`.
    """
    found = find_candidates(Palette(image), waypoints, colour)
    if not found and len(waypoints):
        raise Refusal("no line passes through all the given points", "Move them onto it.", waypoints)
    if not found:
        raise Refusal("no line was found in it", f"Check that it shows a track. {HINT_ADVICE}", waypoints)
    best = enclosing_candidate(found[0], found)
    if problem := next(find_problems(best, found, len(waypoints)), None):
        raise problem
    return _refined(best)


def _refined(line: Candidate) -> Line:
    """Centre the chosen route, and look for its start."""
    foreground = line.foreground
    points = line.layer.to_pixels(line.route.points)
    points = undo_false_crossings(points, line.closed, line.width, foreground.mask)
    points, width = refine_centre_line(points, line.closed, line.width, foreground.coverage)
    if (
        line.closed
        and not foreground.is_between_edges
        and (start := find_start(points, width, foreground.coverage))
    ):
        return Line(start.points, True, width, pixels_per_metre=start.pixels_per_metre)
    return Line(points, line.closed, width, is_between_edges=foreground.is_between_edges)
