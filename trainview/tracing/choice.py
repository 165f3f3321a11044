"""From an image to its one line: propose routes, choose one, check it, and centre it."""

from dataclasses import replace

import numpy as np
from PIL import Image

from trainview.arrays import Array, norm, unit
from trainview.tracing.charts import without_axes
from trainview.tracing.explanation import best_explained, whole_band
from trainview.tracing.false_crossings import undo_false_crossings
from trainview.tracing.line import Line, Refusal
from trainview.tracing.markers import find_start
from trainview.tracing.occupancy import MIN_FREE_GREY, is_occupancy_grid, trace_free_space
from trainview.tracing.palette import SAME_COLOUR_DISTANCE, Palette
from trainview.tracing.refinement import refine_centre_line
from trainview.tracing.road_widths import road_widths
from trainview.tracing.sampling import right_normals, sample_nearest
from trainview.tracing.scoring import Candidate
from trainview.tracing.search import find_candidates
from trainview.tracing.selection import enclosing_candidate, highlighted_line, without_casing
from trainview.tracing.tips import to_end_markers, with_sharp_tips
from trainview.tracing.validation import HINT_ADVICE, find_problems
from trainview.track import polyline

MAX_SEAM_WIDTHS = 4
MIN_SEAM_COSINE = 0.3
MIN_SEAM_COVER = 0.9


def choose_line(image: Image.Image, waypoints: Array, colour: Array | None) -> Line:
    """The line in an RGB image at the working size, or a `Refusal`.

    The user's hints are `waypoints` (K, 2), which the line must pass, and an RGB `colour`.
    """
    palette = Palette(image)
    plot = without_axes(palette) if palette.is_drawing else None
    plotted = Palette(plot) if plot else palette
    # A box on a white page is a chart's frame. Amid the unknown, it is a room's wall.
    grid = plotted if palette.pixels[0, 0].min() >= MIN_FREE_GREY else palette
    if grid.is_drawing and colour is None and is_occupancy_grid(grid):
        ring = trace_free_space(grid)
        if ring and _passes(ring, waypoints):
            return ring
    found = find_candidates(plotted, waypoints, colour)
    if not found and len(waypoints):
        raise Refusal("no line passes through all the given points", "Move them onto it.", waypoints)
    if not found:
        raise Refusal("no line was found in it", f"Check that it shows a track. {HINT_ADVICE}", waypoints)
    best = best_explained(enclosing_candidate(found[0], found), found)
    if problem := next(find_problems(best, found, len(waypoints)), None):
        raise problem
    best = without_casing(best, found)
    may_cut_edges = best.foreground.is_between_edges and best.gap > best.width
    return replace(_refined(highlighted_line(best, found)), may_cut_edges=may_cut_edges)


def _passes(road: Line, waypoints: Array) -> bool:
    distances = norm(road.points - waypoints[:, None])
    return bool((distances < (road.width if road.widths is None else road.widths) / 2).any(axis=1).all())


def _refined(line: Candidate) -> Line:
    """Centre the chosen route, and look for its start."""
    foreground = line.foreground
    points = line.layer.to_pixels(line.route.points)
    closed = line.closed or _ends_meet(line)
    points = undo_false_crossings(points, closed, line.width, foreground.mask)
    points, width = refine_centre_line(points, closed, line.width, foreground.coverage)
    if not foreground.is_between_edges:
        if band := whole_band(points, closed, width, line.palette):
            shift, width = band
            return Line(points + shift * right_normals(points, closed), closed, width)
        points = with_sharp_tips(points, closed, width, foreground.coverage)
        if not closed:
            step = float(norm(points[1] - points[0]))
            points = polyline.resample(to_end_markers(points, width, line.palette.pixels), False, step)
    if (
        closed
        and not foreground.is_between_edges
        and (start := find_start(points, width, foreground.coverage))
    ):
        return Line(start.points, True, width, pixels_per_metre=start.pixels_per_metre)
    widths = road_widths(points, closed, width, foreground)
    return Line(points, closed, float(np.median(widths)), widths, foreground.is_between_edges)


def _ends_meet(line: Candidate) -> bool:
    """Whether an open route's ends face each other over a seam, as where a road changes colour."""
    first, last = line.points[[0, -1]]
    tangents = polyline.tangents(line.points, False)
    faces = min(tangents[[0, -1]] @ unit(first - last)) > MIN_SEAM_COSINE
    between = sample_nearest(line.palette.pixels, np.linspace(first, last, 20))
    is_covered = np.mean(norm(between - line.palette.background) > 2 * SAME_COLOUR_DISTANCE) > MIN_SEAM_COVER
    return bool(faces and is_covered and norm(first - last) < MAX_SEAM_WIDTHS * line.width)
