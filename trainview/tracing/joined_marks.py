"""Foregrounds that join separate marks: two rows of cones into a road, and fat dashes into a line."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.spatial import Delaunay, QhullError

from trainview.arrays import Array, norm, unit
from trainview.tracing.morphology import (
    as_grey,
    closing_by_disc,
    dilate,
    downsample,
    erode,
    opening,
    upsample,
)
from trainview.tracing.palette import Palette
from trainview.tracing.segmentation import EDGE_COVERAGE, Foreground

MIN_CONES, MAX_CONES = 24, 3000
MAX_CONE_SIDES = 0.035
MIN_CONE_PX = 3  # in area
MAX_ASPECT = 1.8
MIN_FILL = 0.42  # of its bounding box. A triangle has a half, and most letters less
MAX_SIZE_RATIO = 2.0  # to the usual cone
MIN_CONE_INK = 0.3  # of all the ink
SAME_HUE_COSINE = 0.93
MIN_ROW_SHARE = 0.25  # of the cones, that a colour has if it marks one side
MAX_SPAN_RATIO = 2.2  # to the usual triangle from one colour to the other
PLAIN_SPAN_RATIO = 1.45  # with one colour, only its size tells a triangle of the road from one of the infield
PLAIN_PERCENTILE = 35

DASH_GRID_CELLS = 600
MIN_DASH_RADIUS_PX = 1  # thinner dashes have a direction of their own, and are linked as branches are
MIN_DASHES = 10
MAX_DASH_SHARE = 0.2  # of the ink, in one piece
CLOSING_HALF_GAPS = 2.5
MAX_CLOSING_SIDES = 0.06


def cone_foregrounds(ink: Foreground, palette: Palette) -> Iterator[Foreground]:
    """One, if the ink is mostly like dots: the Delaunay triangles that span the two rows."""
    centres, colours = _cones(ink.mask, palette)
    if not MIN_CONES <= len(centres) <= MAX_CONES:
        return
    try:
        triangles = Delaunay(centres).simplices
    except QhullError:  # they stand in one row
        return
    corners = centres[triangles]
    sides = norm(corners - np.roll(corners, 1, axis=1))
    spans = sides.max(axis=1)
    rows = _rows_by_colour(colours)
    if rows is None:
        is_road = spans < PLAIN_SPAN_RATIO * np.percentile(spans, PLAIN_PERCENTILE)
    else:
        is_mixed = np.ptp(rows[triangles], axis=1) > 0
        is_road = is_mixed & (spans < MAX_SPAN_RATIO * np.median(spans[is_mixed]))
    canvas = Image.new("L", palette.image.size)
    draw = ImageDraw.Draw(canvas)
    for triangle in corners[is_road].round():
        draw.polygon(triangle.ravel().tolist(), 255)
    coverage = np.asarray(canvas)
    road = coverage > 0
    yield Foreground(coverage, road, road, dilate(road, 2) & ~erode(road, 1), joins_marks=True)


def dash_foregrounds(ink: Foreground) -> Iterator[Foreground]:
    """One, if the ink is mostly fat pieces: their closing by a disc that is a little larger than their gaps."""
    factor = max(round(ink.longer_side / DASH_GRID_CELLS), 1)
    marks = downsample(as_grey(opening(ink.mask, MIN_DASH_RADIUS_PX)), factor) >= EDGE_COVERAGE
    labels, count = ndimage.label(marks)
    areas = np.bincount(labels[marks])
    if count < MIN_DASHES or areas.max() > MAX_DASH_SHARE * areas.sum():
        return
    distances, nearest = ndimage.distance_transform_edt(~marks, return_indices=True)
    owners = labels[tuple(nearest)]
    is_border = (np.diff(owners, axis=0, append=owners[-1:]) != 0) | (
        np.diff(owners, append=owners[:, -1:]) != 0
    )
    half_gaps = np.full(count + 1, np.inf)
    np.minimum.at(half_gaps, owners[is_border], distances[is_border])
    radius = CLOSING_HALF_GAPS * np.median(half_gaps[1:]) + 2
    if radius < MAX_CLOSING_SIDES * max(marks.shape):
        coverage = upsample(as_grey(closing_by_disc(marks, radius)), factor, ink.mask.shape)
        yield Foreground(coverage, coverage >= EDGE_COVERAGE, coverage > 0, joins_marks=True)


def _cones(mask: Array, palette: Palette) -> tuple[Array, Array]:
    """The centres (N, 2) of the compact marks of about one size, and their colours less the background's (N, 3)."""
    labels, count = ndimage.label(mask, np.ones((3, 3)))
    none = np.empty((0, 2)), np.empty((0, 3))
    if not MIN_CONES <= count <= 3 * MAX_CONES:
        return none
    boxes = np.array(
        [[(axis.start, axis.stop) for axis in box[::-1]] for box in ndimage.find_objects(labels)]
    )
    shapes = boxes[..., 1] - boxes[..., 0]
    areas = np.bincount(labels[mask])[1:]
    sizes = shapes.max(axis=1)
    is_cone = (sizes < MAX_CONE_SIDES * max(mask.shape)) & (sizes <= MAX_ASPECT * shapes.min(axis=1))
    is_cone &= (areas >= MIN_CONE_PX) & (areas > MIN_FILL * shapes.prod(axis=1))
    if is_cone.any():
        is_cone &= np.abs(np.log(sizes / np.median(sizes[is_cone]))) < np.log(MAX_SIZE_RATIO)
    if areas[is_cone].sum() < MIN_CONE_INK * areas.sum():
        return none
    sums = np.stack([np.bincount(labels[mask], channel)[1:] for channel in palette.pixels[mask].T], axis=1)
    return boxes[is_cone].mean(axis=2) - 0.5, (sums / areas[:, None])[is_cone] - palette.background


def _rows_by_colour(colours: Array) -> Array | None:
    """0 or 1 for each cone, if two colours are common. A cone of a third colour, as at the start, gets 2."""
    hues = unit(colours)
    are_alike = hues @ hues.T > SAME_HUE_COSINE
    first = are_alike[are_alike.sum(axis=1).argmax()]
    second = are_alike[((are_alike & ~first).sum(axis=1) * ~first).argmax()] & ~first
    if second.mean() < MIN_ROW_SHARE:
        return None
    return np.where(first, 0, np.where(second, 1, 2))
