"""Robot maps: occupancy grids, in which free space is white, walls are black, and the unknown is grey.

The way round is the middle of the ring of free space, however wide that is. Ragged walls hardly move it.
"""

import numpy as np
import skimage as ski
from scipy import ndimage

from trainview.arrays import Array
from trainview.tracing.line import Line
from trainview.tracing.morphology import bounding_box, dilate, opening
from trainview.tracing.palette import Palette
from trainview.tracing.rings import middle_of_ring, usual_half_width

MIN_FREE_GREY, MAX_WALL_GREY = 243, 70
UNKNOWN_TOLERANCE = 8  # grey levels
MAX_CHROMA = 12
MIN_PLAIN_SHARE = 0.9  # of the pixels have one of the three shades; the rest are blurred edges
MIN_UNKNOWN_SHARE = 0.03
MIN_WALLED_SHARE = 0.25  # of the free space's outline. A white sheet on a grey desk has no walls
MAX_CELLS = 700  # along the longer side of the known part
RAY_SIDES = 0.006  # the half-width of a beam that went through a gap in a wall
MAX_SPACES = 3
MIN_INNER_SIDES = 0.2  # of the free space: a smaller island is a box or a table's leg
MAX_FREE_INFIELD = 0.6  # with more white in it, the island is a drawn loop
JOINED_HALF_WIDTHS = 1.0  # a piece of wall this near the inner wall belongs to it


def is_occupancy_grid(palette: Palette) -> bool:
    pixels = palette.pixels[::3, ::3]
    if np.mean(np.ptp(pixels, axis=2) <= MAX_CHROMA) < 0.99:
        return False
    shares = np.bincount(pixels[..., 1].ravel(), minlength=256) / pixels[..., 1].size
    unknown = MAX_WALL_GREY + int(shares[MAX_WALL_GREY:MIN_FREE_GREY].argmax())
    unknown_share = shares[
        unknown - UNKNOWN_TOLERANCE : min(unknown + UNKNOWN_TOLERANCE, MIN_FREE_GREY)
    ].sum()
    free_share, wall_share = shares[MIN_FREE_GREY:].sum(), shares[:MAX_WALL_GREY].sum()
    is_plain = unknown_share + free_share + wall_share > MIN_PLAIN_SHARE
    return bool(is_plain and unknown_share > MIN_UNKNOWN_SHARE and free_share > wall_share > 0)


def trace_free_space(palette: Palette) -> Line | None:
    """The loop round the inner wall; or None if the free space is not one ring."""
    grey = palette.pixels[..., 1]
    rows, columns = bounding_box(dilate(grey >= MIN_FREE_GREY, 3))
    stride = -(-max(grey[rows, columns].shape) // MAX_CELLS)
    known = grey[rows, columns]
    walls = dilate(known < 2 * MAX_WALL_GREY, stride // 2)[::stride, ::stride]
    free = np.pad((known >= MIN_FREE_GREY)[::stride, ::stride] & ~walls, 2)
    walls = np.pad(walls, 2)
    radius = max(round(RAY_SIDES * max(free.shape)), 1)
    specks = ski.morphology.remove_small_holes(free, max_size=(2 * radius) ** 2) & ~free
    spaces, _ = ndimage.label(opening(free | specks, radius))
    areas = np.bincount(spaces.ravel())[1:]
    largest = [label + 1 for label in np.argsort(-areas)[:MAX_SPACES] if areas[label] > areas.max() / 10]
    rings = [ring for label in largest if (ring := _ring(spaces == label, free, walls))]
    if not rings:
        return None
    points, widths = max(rings, key=lambda ring: len(ring[0]) / np.median(ring[1]))
    points = (points - 2) * stride + [columns.start, rows.start]
    widths = stride * widths
    return Line(points, True, float(np.median(widths)), widths, is_between_edges=True)


def _ring(space: Array, free: Array, walls: Array) -> tuple[Array, Array] | None:
    """The middle (N, 2) and the widths (N,) of one connected free space, if it goes round an island."""
    obstacles, _ = ndimage.label(~space, np.ones((3, 3)))
    outside = obstacles == obstacles[0, 0]
    outline = dilate(~outside, 1) & outside
    sizes = np.array([np.hypot(*obstacles[box].shape) for box in ndimage.find_objects(obstacles)])
    sizes[obstacles[0, 0] - 1] = 0
    extent = max(space[bounding_box(space)].shape)
    if sizes.max() < MIN_INNER_SIDES * extent or dilate(walls, 3)[outline].mean() < MIN_WALLED_SHARE:
        return None
    inner = obstacles == sizes.argmax() + 1
    if free[inner].mean() > MAX_FREE_INFIELD:
        return None

    to_outer = ndimage.distance_transform_edt(~outside)
    while True:
        to_inner = ndimage.distance_transform_edt(~inner)
        half_width = usual_half_width(to_inner, to_outer)
        is_near = (to_inner < JOINED_HALF_WIDTHS * half_width) & (to_inner < to_outer) & ~space & ~inner
        if not is_near.any():
            break
        inner |= np.isin(obstacles, obstacles[is_near])
    others = np.setdiff1d(np.flatnonzero(sizes > MIN_INNER_SIDES * extent) + 1, obstacles[inner])
    if len(others):  # a crossing, or a second way round
        return None

    return middle_of_ring(to_inner, to_outer)
