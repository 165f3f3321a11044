"""Foreground masks for a road that is drawn by its edges.

Where ink runs beside ink at a steady distance, the space between may be the track. That distance is read from the
ridges of a distance transform. The space is offered alone, which keeps close runs apart, and also together with
the ink, which joins lanes into one road.
"""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from trainview.arrays import Array
from trainview.tracing.layers import Layer
from trainview.tracing.matching import Route
from trainview.tracing.morphology import (
    as_grey,
    bounding_box,
    closing_by_disc,
    dilate,
    downsample,
    remove_small_components,
    upsample,
)
from trainview.tracing.rings import middle_of_ring, usual_half_width
from trainview.tracing.sampling import sample_nearest
from trainview.tracing.segmentation import EDGE_COVERAGE, Foreground
from trainview.tracing.skeleton import Branch
from trainview.track import polyline

GRID_CELLS = 750  # along the longer side: roads are wide, so a coarse grid is enough
RING_GRID_CELLS = 900
ISLAND_HALF_WIDTHS = 1.9
MIN_ISLAND_SHARE = 0.8
MIN_RING_SIDES = 0.2
MAX_INFIELD_SHARE = 0.9  # of the picture: a space whose bounding box is larger is outside, or inside a border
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


def outlined_ring(ink: Foreground, lines: list[Array]) -> tuple[Layer, Route] | None:
    """All that lies between the outside and the infield of the largest outline, as a road, with its middle.

    Lanes, markings and a racing line are then part of the road, whatever they are like.
    """
    factor = max(round(ink.longer_side / RING_GRID_CELLS), 1)
    marks = _coarse_marks(ink.mask, lines, factor)
    marks = remove_small_components(marks, MIN_RING_SIDES * max(marks.shape))
    spaces, count = ndimage.label(~np.pad(marks, 2))
    if count < 3:  # the outside, the road and the infield
        return None
    areas = np.bincount(spaces.ravel())
    areas[0] = 0
    is_outside = np.zeros(count + 1, bool)
    for label, (rows, columns) in enumerate(ndimage.find_objects(spaces), 1):
        is_outside[label] = spaces[rows, columns].size > MAX_INFIELD_SHARE * spaces.size
    outside = is_outside[spaces]
    if is_outside[1:].all():
        return None
    box = bounding_box(dilate(~outside, 2))
    spaces, outside = spaces[box], outside[box]
    to_outside = ndimage.distance_transform_edt(~outside)
    infield = spaces == spaces.flat[np.where(spaces > 0, to_outside, 0).argmax()]
    to_infield = ndimage.distance_transform_edt(~infield)
    half_width = usual_half_width(to_infield, to_outside)
    if half_width > MAX_HALF_WIDTH_SIDES * max(marks.shape):
        return None
    # Where two runs touch, or a pit lane rejoins, they cut off an island. It belongs to the side that it is nearest.
    islands = _islands(spaces, np.maximum(to_infield, to_outside), half_width, outside | infield)
    for label in islands:
        island = spaces == label
        side = infield if to_infield[island].min() < to_outside[island].min() else outside
        side |= island
    if islands:
        to_infield, to_outside = (
            ndimage.distance_transform_edt(~infield),
            ndimage.distance_transform_edt(~outside),
        )
    points, widths = middle_of_ring(to_infield, to_outside)
    parts, _ = ndimage.label(~(outside | infield))

    road = np.zeros(np.add(marks.shape, 4), bool)
    road[box] = parts == np.bincount(sample_nearest(parts, points)).argmax()
    road = road[2:-2, 2:-2]
    coverage = upsample(as_grey(road), factor, ink.mask.shape)
    foreground = Foreground(coverage, coverage >= EDGE_COVERAGE, coverage > 0, ink.mask)
    points += [box[1].start - 2, box[0].start - 2]
    branch = Branch(points, widths, polyline.distances(points, True)[-1], float(np.median(widths)), True)
    return Layer(foreground, road, factor, np.zeros(2), allows_dashes=False), Route.from_branch(branch)


def _islands(spaces: Array, to_further_side: Array, half_width: float, sides: Array) -> list[int]:
    """The labels of the enclosed spaces that lie a whole road's width from one side, so are not on the road."""
    labels = spaces[~sides]
    is_beyond = to_further_side[~sides] > ISLAND_HALF_WIDTHS * half_width
    areas = np.bincount(labels)
    shares = np.bincount(labels, is_beyond) / np.maximum(areas, 1)
    return [
        int(label) for label in np.flatnonzero((shares > MIN_ISLAND_SHARE) & (areas > half_width**2)) if label
    ]
