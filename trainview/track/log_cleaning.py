"""Cleaning logged points (N, 2 or 3), so that a spline can be fitted through them.

`noise` is their standard deviation in plan, and `extent` is the diagonal of their bounding box.
"""

from math import dist

import numpy as np
import scipy

from trainview.arrays import Array, as_complex, as_points, norm, ragged, true_spans, unit
from trainview.track import polyline
from trainview.track.noise import SWAMPING_NOISE_STEPS, denoised_path, without_pauses

OVERSMOOTHING = 1.3  # for a track, a smooth line matters more than a near one
MAX_POINTS = 200_000  # kept once the noise is out, which bounds the time of the later steps
MIN_SPACING_NOISES = 1.5  # closer points are a standstill
MIN_SPACING_EXTENTS = 1e-3  # finer detail cannot be seen
WIGGLE_NOISES = 7  # points that are closer than this still wiggle, and are smoothed over this distance
MAX_WIGGLE_EXTENTS = 0.008  # smoothing over more would change the line's shape

MIN_CUSP_RAD = np.radians(110)  # a sharper turn at one point is a reversal, not a corner
CUSP_STEP_NOISES = 4  # a reversal this short may be noise alone
CUSP_STEP_EXTENTS = 3 * MIN_SPACING_EXTENTS
U_TURN_RADIUS_NOISES = 2  # small enough to stay within the log's own error
U_TURN_POINTS = 5

HEIGHT_SIGMA_ACCURACIES = 30  # GPS heights are far worse than its positions, and real slopes are long
MAX_HEIGHT_SAMPLES = 50_000
MIN_LINE_SIGMAS = (
    50  # a line is at least this many of the filter's sigmas long, so a short one keeps its hills
)


def denoise_and_thin(points: Array, times: Array | None, noise: float, extent: float) -> Array:
    """The points without their noise, and with one point for each standstill."""
    distances = polyline.distances(points)
    step = np.median(np.diff(distances))
    # Where noise swamps the steps, distance means nothing, and the logger's clock or count must do.
    if noise < SWAMPING_NOISE_STEPS * step:
        parameter = distances
    elif times is not None:
        parameter = without_pauses(times)
    else:
        parameter = np.arange(len(points))
    # Between sparse points, much of what looks like noise is the line's own bends.
    is_sparse = step > WIGGLE_NOISES * noise
    points = denoised_path(parameter, points, noise / 2 if is_sparse else noise, OVERSMOOTHING)
    points = points[np.unique(np.linspace(0, len(points) - 1, MAX_POINTS).astype(int))]
    return _thinned(points, max(MIN_SPACING_NOISES * noise, MIN_SPACING_EXTENTS * extent))


def _thinned(points: Array, spacing: float) -> Array:
    """Radial-distance simplification: keep each point that is `spacing` from the last one kept, and both ends."""
    rows = points.tolist()
    kept = [0]
    for index, row in enumerate(rows):
        if dist(row, rows[kept[-1]]) > spacing:
            kept.append(index)
    if len(kept) > 1:
        kept.pop()  # the true end takes its place
    return points[[*kept, -1]]


def smooth_heights(points: Array, closed: bool, accuracy: float) -> Array:
    """Points (N, 3) with a Gaussian filter on their heights, for a receiver of this accuracy in metres."""
    sigma = HEIGHT_SIGMA_ACCURACIES * accuracy
    distances = polyline.distances(points[:, :2], closed)
    length = distances[-1]
    grid = polyline.stations(length, max(sigma / 4, length / MAX_HEIGHT_SAMPLES), closed)
    heights = np.interp(grid, distances, polyline.with_closing_point(points[:, 2], closed))
    sigma_samples = min(sigma / grid[1], len(grid) / MIN_LINE_SIGMAS)
    heights = scipy.ndimage.gaussian_filter1d(heights, sigma_samples, mode=polyline.filter_mode(closed))
    return np.c_[points[:, :2], np.interp(distances[: len(points)], grid, heights)]


def remove_kinks(points: Array, closed: bool, noise: float, extent: float) -> Array:
    """The points without short reversals or wiggles, and with a U-turn at each real reversal."""
    points = _without_cusps(points, closed, max(CUSP_STEP_NOISES * noise, CUSP_STEP_EXTENTS * extent))
    step = np.median(np.diff(polyline.distances(points)))
    if step < WIGGLE_NOISES * noise:  # this smooths a loop's seam too
        bandwidth = min(WIGGLE_NOISES * noise, MAX_WIGGLE_EXTENTS * extent)
        spacing = step / 2
        points = polyline.smooth(polyline.resample(points, closed, spacing), closed, bandwidth / spacing)
    return _with_u_turns(points, closed, max(U_TURN_RADIUS_NOISES * noise, MIN_SPACING_EXTENTS * extent))


def _is_cusp(points: Array, closed: bool) -> Array:
    return polyline.turn_angles(points, closed) > MIN_CUSP_RAD


def _without_cusps(points: Array, closed: bool, max_step: float) -> Array:
    """Drop the points at which a short step turns back, as where a receiver wanders or a robot backs up.

    Dropping a cusp can make another. Only those near a first one go, or a whole dead end would be lost.
    """
    first_cusps = scipy.spatial.KDTree(points[_is_cusp(points, closed)])
    while len(points) > 4 and first_cusps.n:
        steps = norm(np.roll(points, -1, axis=0) - points)
        has_short_step = np.minimum(steps, np.roll(steps, 1)) < max_step
        distances_to_first, _ = first_cusps.query(points)
        is_spurious = _is_cusp(points, closed) & has_short_step & (distances_to_first < max_step)
        if not is_spurious.any():
            break
        points = np.delete(points, true_spans(is_spurious)[:, 0], axis=0)
        points = points[
            np.r_[True, norm(np.diff(points, axis=0)) > 1e-6 * max_step]
        ]  # its neighbours may coincide
    return points


def _with_u_turns(points: Array, closed: bool, radius: float) -> Array:
    """Where the line turns straight back, as at the end of a drive, it goes round a half circle instead."""
    incoming = unit(points - np.roll(points, 1, axis=0))
    outgoing = unit(np.roll(points, -1, axis=0) - points)
    outward = as_complex(unit(incoming - outgoing))
    turns_right = (as_complex(outgoing) * as_complex(incoming).conj()).imag < 0
    turn_sign = np.where(turns_right, -1, 1)

    is_cusp = _is_cusp(points, closed)
    source, rank = ragged(np.where(is_cusp, U_TURN_POINTS, 1))
    angles = np.pi * (rank / (U_TURN_POINTS - 1) - 0.5) * turn_sign[source]
    offsets = radius * is_cusp[source] * outward[source] * np.exp(1j * angles)
    turned = points[source].astype(float)
    turned[:, :2] += as_points(offsets)
    return turned
