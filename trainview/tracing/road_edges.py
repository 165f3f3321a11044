"""Foreground masks for a road that is drawn by its edges.

Where ink runs beside ink at a steady distance, the space between may be the track. That distance is read from the
ridges of a distance transform. The space is offered alone, which keeps close runs apart, and also together with
the ink, which joins lanes into one road.
"""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from trainview.arrays import Array
from trainview.tracing.morphology import (
    as_grey,
    closing_by_disc,
    downsample,
    remove_small_components,
    upsample,
)
from trainview.tracing.segmentation import EDGE_COVERAGE, Foreground
from trainview.track import polyline

GRID_CELLS = 750  # along the longer side: roads are wide, so a coarse grid is enough
MAX_HALF_WIDTH_SIDES = 0.09  # a wider space is an infield
CORNER_WIDENING = 1.55  # times the usual half-width that a road may have at a corner
MIN_EDGE_SIDES = 0.05  # smaller marks are lettering or dashes, not edges
MAX_LANE_RATIO = 0.45  # of the widest enclosed space: narrower ones are lanes or stripes, not infields
MIN_LANE_AREA = 0.02  # of the edges' area: with less, filling the lanes changes nothing
MIN_NEW_AREA = 0.5  # of the lanes' area: a closing that adds less repeats the filled lanes
MIN_RIDGE_SHARPNESS = 0.9  # the distance's second difference is 1 to 2 across a ridge, and 0 on a slope
# Two half-widths are alike if they are within this ratio, plus half a cell for rounding.
SAME_WIDTH_RATIO = 1.2


def road_foregrounds(ink: Foreground, lines: list[Array]) -> Iterator[Foreground]:
    """Guesses at the road whose edges are `ink`. `lines` (each (N, 2)) are routes in it, which close its gaps."""
    factor = max(round(ink.longer_side / GRID_CELLS), 1)
    marks = _coarse_marks(ink.mask, lines, factor)
    edges = remove_small_components(marks, MIN_EDGE_SIDES * max(marks.shape))
    if not edges.any():
        edges = marks
    distance = ndimage.distance_transform_edt(~np.pad(edges, 2))[2:-2, 2:-2]
    max_half_width = MAX_HALF_WIDTH_SIDES * max(marks.shape)

    def foreground(cells: Array, excludes_edges: bool = False) -> Foreground:
        coverage = upsample(as_grey(cells), factor, ink.mask.shape)
        return Foreground(coverage, coverage >= EDGE_COVERAGE, coverage > 0, ink.mask, excludes_edges)

    lanes = _enclosed_lanes(edges, distance, max_half_width)
    if lanes.sum() > MIN_LANE_AREA * edges.sum():
        yield foreground(lanes | edges)
    half_width = _modal_half_width(distance, max_half_width)
    if half_width is None:
        return
    band = closing_by_disc(marks, CORNER_WIDENING * half_width + 1)
    yield foreground((band | lanes) & ~edges, excludes_edges=True)
    if (band & ~lanes & ~edges).sum() > MIN_NEW_AREA * lanes.sum():
        yield foreground(band | lanes)


def _coarse_marks(mask: Array, lines: list[Array], factor: int) -> Array:
    """The mask on a grid of `factor` pixels to a cell, with `lines` drawn in."""
    one_pixel_line = 255 / factor  # the mean of a cell that such a line crosses
    marks = downsample(as_grey(mask), factor) > one_pixel_line / 4
    height, width = marks.shape
    for line in lines:
        points = polyline.resample(line, False, factor / 2)
        columns, rows = ((points + 0.5) // factor).astype(int).T
        marks[np.clip(rows, 0, height - 1), np.clip(columns, 0, width - 1)] = True
    return marks


def _enclosed_lanes(edges: Array, distance: Array, max_half_width: float) -> Array:
    """The mask of the narrow regions that `edges` enclose. `distance` is each cell's distance to an edge."""
    regions, count = ndimage.label(~edges)
    half_widths = np.zeros(count + 1)
    np.maximum.at(half_widths, regions.ravel(), distance.ravel())
    on_border = np.concatenate([regions[0], regions[-1], regions[:, 0], regions[:, -1]])
    half_widths[on_border] = 0
    half_widths[0] = 0  # the label of the edges themselves
    limit = min(MAX_LANE_RATIO * half_widths.max(), max_half_width)
    is_lane = (half_widths > 0) & (half_widths < limit)
    return is_lane[regions]


def _modal_half_width(distance: Array, max_half_width: float) -> float | None:
    """The commonest height of a distance transform's ridges, if a stretch longer than the picture has it."""
    middle = distance[1:-1, 1:-1]
    sharpness_down = 2 * middle - distance[:-2, 1:-1] - distance[2:, 1:-1]
    sharpness_across = 2 * middle - distance[1:-1, :-2] - distance[1:-1, 2:]
    is_ridge = (sharpness_down > MIN_RIDGE_SHARPNESS) | (sharpness_across > MIN_RIDGE_SHARPNESS)
    heights = np.sort(middle[is_ridge & (middle > 1) & (middle < max_half_width)])
    first_alike = np.searchsorted(heights, heights / SAME_WIDTH_RATIO - 0.5)
    last_alike = np.searchsorted(heights, SAME_WIDTH_RATIO * heights + 0.5)
    votes = last_alike - first_alike
    if votes.max(initial=0) <= max(distance.shape):
        return None
    return float(heights[votes.argmax()])
