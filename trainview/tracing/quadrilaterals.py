"""Find the outline of a sheet: four straight steps in colour that enclose one surface.

A Hough transform proposes lines, and every four of them are scored by how much of their outline is a step, as in
Zhang and He's whiteboard scanning. Only steps count, so a drawn frame is no outline. Shadows and small things that lie
across a side do no harm. A line is (a, b, c), where ax + by + c = 0 and (a, b) is a unit normal.
"""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from trainview.arrays import Array, cross, dot, norm, unit
from trainview.tracing.flattening import Homography, corner_sines, depths, ordered_corners, side_vectors
from trainview.tracing.sampling import profile_points, sample_nearest, turn_right

# Lengths in `_PX` are in the small copy, and steps are distances in RGB.
SMALL_SIDE_PX = 320
MEDIAN_PX = 9  # wipes out pen lines, grain and the joints of a floor
MIN_STEP = 14  # white paper on a pale desk has more, and uneven light has less
MIN_STEP_RATIO = (
    0.25  # of a line's highest steps: a shadow leaves more, and the grain in line with a side less
)
STEP_REACHES_PX = np.array(
    [3, 8, 13, 18, 23]
)  # a step lasts for most of these, and the edge of tape does not
MIN_SHARPNESS = 0.6  # the step at the first reach over that at the second: a soft shadow has 3/8
BORDERS = 4  # the image's own, which stand in for sides that are out of view
MAX_LINES = 28  # the search grows with the fourth power of this
VOTE_SPREAD_DEG = 3  # the error in a gradient's direction
PEAK_WINDOW = 9  # in degrees and in pixels: closer lines are one
MIN_SIDE_PX = 30
MIN_VISIBLE_SHARE = 0.5  # of a side: a corner may lie outside the picture
MIN_SUPPORT = 0.7  # of a side's visible part: a pen or a hand may hide the rest
GAP_COST = 2  # per pixel of a side without a step; a pixel with one earns 1
MIN_CORNER_SINE = 0.35  # even at a steep slant, no corner is sharper than 20°
MIN_AREA_SHARE = 0.05  # of the picture: smaller rectangles are labels and things on the desk
RUN_ON_PX = 16  # if two sides go on this far past a third, that is only a shadow across the sheet
MAX_SHADING = 45  # between the middle of one surface and the part of its rim in the same light
MIN_LIT_SHARE = 0.15  # of the rim: the rest may be in other light, or drawn on
MAX_TINT = 0.15  # in radians of RGB: a shadow changes a colour's direction less, and the desk's differs more
BLACK_LEVEL = 60  # added to colours first, since black has no direction
MAX_TRIES = 60  # the panels of a window round a photo make dozens of outlines that outscore its sheet
REFINING_REACH_PX = 4  # the Hough transform's error at the end of a side


@dataclass(frozen=True, eq=False)
class Quadrilateral:
    corners: Array
    """(4, 2), clockwise from the top left."""
    is_whole: bool
    """All four sides show. Otherwise the image's border stands in for one or two."""


def find_quadrilateral(image: Image.Image) -> Quadrilateral | None:
    """The best outline in an RGB image, if it has one."""
    factor = max(round(max(image.size) / SMALL_SIDE_PX), 1)
    small = without_strokes(np.asarray(image.reduce(factor))).astype(np.float32)
    height, width = small.shape[:2]
    borders = np.array([[1, 0, 0.5], [0, 1, 0.5], [1, 0, 0.5 - width], [0, 1, 0.5 - height]])
    lines = np.vstack([borders, _hough_lines(small)])
    for cycle in _ranked_cycles(small, lines)[:MAX_TRIES]:
        if _is_one_surface(small, ordered_corners(_corners(lines[cycle]))):
            sides = lines[cycle] @ Homography.from_scale(1 / factor).matrix * factor
            corners = _corners(sides)
            pixels = np.asarray(image)
            is_real = cycle >= BORDERS
            for side in np.flatnonzero(is_real):
                sides[side] = _refined(pixels, corners[side - 1], corners[side], REFINING_REACH_PX * factor)
            return Quadrilateral(ordered_corners(_corners(sides)), bool(is_real.all()))
    return None


def without_strokes(pixels: Array) -> Array:
    """A separable median filter of (H, W, 3). An odd-even sort of shifted copies is far faster than SciPy's."""
    for _ in range(2):
        padded = np.pad(pixels, ((MEDIAN_PX // 2,) * 2, (0, 0), (0, 0)), "edge")
        rows = [padded[shift : shift + len(pixels)] for shift in range(MEDIAN_PX)]
        for sweep in range(MEDIAN_PX):
            for i in range(sweep % 2, MEDIAN_PX - 1, 2):
                rows[i], rows[i + 1] = np.minimum(rows[i], rows[i + 1]), np.maximum(rows[i], rows[i + 1])
        pixels = np.ascontiguousarray(rows[MEDIAN_PX // 2].swapaxes(0, 1))
    return pixels


def _hough_lines(small: Array) -> Array:
    """The strongest lines (K, 3). Each edge pixel votes near the direction of its colour structure tensor."""
    down, across = np.gradient(small, axis=(0, 1))
    xx, yy, xy = dot(across, across), dot(down, down), dot(across, down)
    steps = 2 * np.sqrt(xx + yy)
    y, x = np.nonzero(steps > MIN_STEP / 2)
    cosine, sine = (ndimage.uniform_filter(term, MEDIAN_PX)[y, x] for term in (xx - yy, 2 * xy))
    spread = np.arange(-VOTE_SPREAD_DEG, VOTE_SPREAD_DEG + 1)[:, None]
    degrees = (np.degrees(np.arctan2(sine, cosine) / 2).round().astype(int) + spread) % 180
    angles = np.radians(np.arange(180))
    normals = np.c_[np.cos(angles), np.sin(angles)]
    centre = np.array(small.shape[1::-1]) / 2
    radius = int(norm(centre)) + 2
    offsets = (dot(normals[degrees], np.c_[x, y] - centre) + radius).round().astype(int)
    bins = (degrees * 2 * radius + offsets).ravel()
    votes = np.bincount(bins, np.tile(np.sqrt(steps[y, x]), len(spread)), 360 * radius).reshape(180, -1)
    votes = ndimage.convolve1d(votes, [1, 2, 1])
    is_peak = (votes == ndimage.maximum_filter(votes, PEAK_WINDOW)) & (
        votes > np.sqrt(MIN_STEP) * MIN_SIDE_PX
    )
    degree, offset = np.argwhere(is_peak)[np.argsort(-votes[is_peak])[:MAX_LINES]].T
    return np.c_[normals[degree], radius - offset - normals[degree] @ centre]


def _meeting(first: Array, second: Array) -> Array:
    """Where lines (..., 3) meet, (..., 2). Parallel ones meet far away."""
    point = cross(first, second)
    return point[..., :2] / np.where(point[..., 2:] == 0, 1e-9, point[..., 2:])


def _corners(sides: Array) -> Array:
    """Where each of the lines (..., 4, 3) meets the next."""
    return _meeting(sides, np.roll(sides, -1, axis=-2))


def _evidence(small: Array, points: Array, normals: Array) -> Array:
    """What lies across lines at `points` (K, T, 2), as (K, T, 6).

    First comes the step as a unit vector in RGB, or zero; those of a texture cancel in a sum. Then come whether it is
    sharp and lasting, whether the point is in the picture, and the step's height.
    """
    is_visible = ((points > -1) & (points < small.shape[1::-1])).all(axis=2)
    reaches = STEP_REACHES_PX[:, None, None, None] * normals[:, None]
    steps = sample_nearest(small, points + reaches) - sample_nearest(small, points - reaches)
    heights = norm(steps[0]) * is_visible
    is_step = heights > np.maximum(
        MIN_STEP_RATIO * np.percentile(heights, 85, axis=1, keepdims=True), MIN_STEP
    )
    is_lasting = (dot(steps, steps[0]) > heights**2 / 2).mean(axis=0) > 0.5
    is_sharp = heights > MIN_SHARPNESS * norm(steps[1])
    return np.dstack(
        [unit(steps[0]) * is_step[..., None], is_step & is_lasting & is_sharp, is_visible, heights]
    )


def _side_scores(small: Array, lines: Array) -> tuple[Array, Array]:
    """Two arrays (K, K, K), where [i, j, k] is line j between lines i and k. The first lines are the borders.

    They are its score as a side, or -inf; and whether its step runs on past line i.
    """
    centre = np.array(small.shape[1::-1]) / 2
    radius = int(norm(centre)) + 1
    normals = lines[:, :2]
    directions = turn_right(normals)
    middles = centre - (normals @ centre + lines[:, 2])[:, None] * normals
    points = profile_points(middles, directions, np.arange(-radius, radius))
    totals = _evidence(small, points, normals).cumsum(axis=1)
    stations = dot(_meeting(lines[:, None], lines) - middles, directions)  # [i, j]: of line i, along line j
    before, at, after = (
        totals[np.arange(len(lines)), np.clip(stations + radius + shift, 0, 2 * radius - 1).astype(int)]
        for shift in (-RUN_ON_PX, 0, RUN_ON_PX)
    )

    spans = stations[:, :, None] - stations.T
    sums = at[:, :, None] - at.swapaxes(0, 1)
    supported = norm(sums[..., :3])
    clean = np.abs(sums[..., 3])
    visible = np.abs(sums[..., 4])
    beyond = np.where(spans[..., None] > 0, (after - at)[:, :, None], (before - at)[:, :, None])
    runs_on = dot(beyond[..., :3], unit(sums[..., :3])) > RUN_ON_PX - 1
    runs_on &= np.abs(beyond[..., 5]) * visible > MIN_STEP_RATIO * np.abs(sums[..., 5]) * RUN_ON_PX

    is_side = (supported > MIN_SUPPORT * visible) & (clean > supported / 2)
    is_side[:, :BORDERS] = True
    is_side &= visible > np.maximum(MIN_VISIBLE_SHARE * np.abs(spans), MIN_SIDE_PX)
    scores = supported - GAP_COST * (visible - supported)
    scores[:, :BORDERS] = 0
    return np.where(is_side, scores, -np.inf).astype(np.float32), runs_on


def _ranked_cycles(small: Array, lines: Array) -> Array:
    """The indices (M, 4) of lines that bound a convex shape: those with the fewest borders and best score first."""
    scores, runs_on = _side_scores(small, lines)
    halves = scores[..., None] + scores  # [a, b, c, d]: sides b and c
    totals = halves + halves.transpose(2, 3, 0, 1)
    cycles = np.argwhere(np.isfinite(totals))
    cycles = cycles[(cycles.argmin(axis=1) == 0) & (cycles[:, 1] < cycles[:, 3])]  # each shape once
    following, opposite, preceding = (np.roll(cycles, -shift, axis=1) for shift in (1, 2, 3))
    is_crossing = runs_on[cycles, following, opposite] & runs_on[cycles, preceding, opposite]
    cycles = cycles[~is_crossing.any(axis=1)]
    corners = _corners(lines[cycles])
    sines = corner_sines(corners)
    is_convex = (sines * np.sign(sines[:, :1]) > MIN_CORNER_SINE).all(axis=1)
    areas = np.abs(dot(turn_right(corners[:, 2] - corners[:, 0]), corners[:, 3] - corners[:, 1])) / 2
    border_counts = (cycles < BORDERS).sum(axis=1)
    order = np.lexsort((-totals[tuple(cycles.T)], border_counts))
    is_valid = is_convex & (areas > MIN_AREA_SHARE * small[..., 0].size) & (border_counts <= 2)
    return cycles[order[is_valid[order]]]


def _is_one_surface(small: Array, corners: Array) -> bool:
    """Whether the shape's middle has the colour of its rim, as a sheet's has and a rectangular road's has not."""
    pixels = small[::3, ::3]
    is_inside = depths(corners, 3 * np.indices(pixels.shape[1::-1]).T) > 0
    if not is_inside.any():
        return False
    middle = np.median(pixels[is_inside], axis=0)
    sides = side_vectors(corners)
    along = profile_points(corners, sides, np.linspace(0.1, 0.9, 30))
    rim = sample_nearest(small, along + STEP_REACHES_PX[0] * turn_right(unit(sides))[:, None])
    tints = norm(unit(rim + BLACK_LEVEL) - unit(middle + BLACK_LEVEL))
    is_lit_alike = norm(rim - middle) < MAX_SHADING
    return bool(is_lit_alike.mean() > MIN_LIT_SHARE and np.median(tints, axis=1).max() < MAX_TINT)


def _refined(pixels: Array, start: Array, end: Array, reach: int) -> Array:
    """The line of the step that lies within `reach` of a segment, by a Theil-Sen fit to profiles across it."""
    normal = turn_right(unit(end - start))
    along = np.linspace(0.04, 0.96, 80)
    offsets = np.arange(-reach, reach + 1)
    points = profile_points(start + along[:, None] * (end - start), normal[None], offsets)
    profiles = sample_nearest(pixels, points).astype(np.float32)
    step = np.mean(profiles[:, -1] - profiles[:, 0], axis=0)
    slopes = ndimage.gaussian_filter1d(profiles @ step, 1.5, order=1, mode="nearest")
    is_seen = slopes.max(axis=1) > np.percentile(slopes.max(axis=1), 90) * MIN_STEP_RATIO
    is_seen &= ((points >= 0) & (points < pixels.shape[1::-1])).all(axis=(1, 2))
    along, shifts = along[is_seen], offsets[slopes[is_seen].argmax(axis=1)]
    if len(along) > 1:
        first, second = np.triu_indices(len(along), len(along) // 2)
        tilt = np.median((shifts[second] - shifts[first]) / (along[second] - along[first]))
        shift = np.median(shifts - tilt * along)
        start, end = start + shift * normal, end + (shift + tilt) * normal
    line = cross(np.r_[start, 1], np.r_[end, 1])
    return line / norm(line[:2])
