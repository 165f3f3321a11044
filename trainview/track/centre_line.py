"""One smooth track from points that may be noisy, stand still or turn back.

A line's extent is the diagonal of its bounding box. Noise is a standard deviation, in the points' units.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from trainview.arrays import Array, dot, norm, unit
from trainview.errors import InputError
from trainview.track import log_cleaning, polyline
from trainview.track.corners import without_overshoot
from trainview.track.noise import MIN_SMOOTHED_POINTS, estimate_noise

MAX_DUPLICATE_STEPS = 1e-4  # of the mean step: points this close are one point, written twice
MIN_SCRIBBLE_POINTS = 100  # so many points that mostly turn back are not a drawing
MAX_DRAWN_TURN_RAD = np.radians(178)  # a sharper turn is a dead end, which no spline can round
MIN_REMARKED_NOISE_EXTENTS = 1e-4  # less smoothing than this cannot be seen

MAX_CLEANED_EXTENT_M = (
    2000  # a longer route has corners as tight as a shorter one's, so it is cleaned as finely
)

# How far the way back may lie from the way out, and still be the same way:
DRAWN_RETURN_EXTENTS = 0.001
LOGGED_RETURN_EXTENTS = 0.01

# The gap from the last point back to the first, in a loop. Shares are of the line's length.
MAX_AIMED_GAP_SHARE = 0.06  # a loop may stop this share short, if it is heading for its start
MAX_UNAIMED_GAP_SHARE = 0.015  # and this share short, wherever it is heading
MAX_GAP_SHARE = 0.4  # a longer gap never closes, even among very few points
MAX_GAP_STEPS = 1.5  # a gap up to this many long steps is just one more step
MAX_GAP_SIDES = (
    0.3  # of the bounding box's longest side: a tightly folded line is long, but its gap is not short
)
MIN_HEADING_COSINE = 0.7  # within about 45°


@dataclass(frozen=True, eq=False)
class CentreLine:
    """Points (N, 2 or 3) that are ready for `Track.from_points`."""

    points: Array
    closed: bool
    remarks: tuple[str, ...]
    """What was done to the points, in words for the user."""


def fit_centre_line(
    points: Array,
    times: Array | None,
    closed: bool | None,
    accuracy: float = 0,
    *,
    min_noise: float = 0,
    one_way: bool = True,
) -> CentreLine:
    """The line that points (N, 2 or 3) follow. Points that have times (N,) or noise are cleaned as a log.

    With `closed` None, the points decide. `accuracy` is that of a GPS receiver, whose errors drift too slowly
    to be measured. `min_noise` is what is left in points that were smoothed before, which cannot be measured
    either. With `one_way`, a line that goes out and back ends where it turns.
    """
    points, times = _without_duplicates(points, times)
    if len(points) < 2:
        raise InputError("all its points are in one place. Check that x and y are the right columns.")
    extent = float(norm(np.ptp(points, axis=0)))
    cleaned_extent = min(extent, MAX_CLEANED_EXTENT_M)
    noise = estimate_noise(points[:, :2])
    if len(points) > MIN_SMOOTHED_POINTS:
        noise = max(noise, accuracy, min_noise)
    if not noise:
        _refuse_scribble(points)

    is_log = bool(noise) or times is not None
    if is_log:
        points = log_cleaning.denoise_and_thin(points, times, noise, cleaned_extent)
    remarks = ["smoothed"] if noise > MIN_REMARKED_NOISE_EXTENTS * extent else []

    tolerance = max(noise, extent * (LOGGED_RETURN_EXTENTS if is_log else DRAWN_RETURN_EXTENTS))
    if one_way and not closed and (far_end := _turning_point(points, tolerance)):
        points, closed = points[: far_end + 1], False
        remarks.append("out and back, so one way is kept")
    closed = is_loop(points) if closed is None else closed
    points = _without_repeated_start(points) if closed else points

    if accuracy and points.shape[1] == 3:
        points = log_cleaning.smooth_heights(points, closed, accuracy)
    if is_log:
        points = log_cleaning.remove_kinks(points, closed, noise, cleaned_extent)
    else:
        _refuse_dead_end(points, closed)
    return CentreLine(without_overshoot(points, closed), closed, tuple(remarks))


def is_loop(points: Array) -> bool:
    """Whether the way back to the first point is just one more step, very short, or short and straight ahead."""
    steps = np.diff(points, axis=0)
    step_lengths = norm(steps)
    length = step_lengths.sum()
    gap = points[0] - points[-1]
    if len(points) < 4 or norm(gap) > MAX_GAP_SHARE * length:
        return False
    one_step = MAX_GAP_STEPS * np.percentile(step_lengths, 90)
    is_straight_ahead = dot(unit(steps[[0, -1]]), unit(gap)).min() > MIN_HEADING_COSINE
    share = MAX_AIMED_GAP_SHARE if is_straight_ahead else MAX_UNAIMED_GAP_SHARE
    short_way = min(share * length, MAX_GAP_SIDES * np.ptp(points, axis=0).max())
    return bool(norm(gap) <= max(one_step, short_way))


def _without_duplicates(points: Array, times: Array | None) -> tuple[Array, Array | None]:
    steps = norm(np.diff(points, axis=0))
    mean_step = steps.sum() / max(len(steps), 1)
    has_moved = np.r_[True, steps > MAX_DUPLICATE_STEPS * mean_step]
    return points[has_moved], None if times is None else times[has_moved]


def _without_repeated_start(points: Array) -> Array:
    mean_step = polyline.distances(points)[-1] / len(points)
    is_repeated = norm(points[-1] - points[0]) <= MAX_DUPLICATE_STEPS * mean_step
    return points[:-1] if is_repeated else points


def _refuse_scribble(points: Array) -> None:
    if len(points) <= MIN_SCRIBBLE_POINTS:
        return
    if np.median(polyline.turn_angles(points, False)) > log_cleaning.MIN_CUSP_RAD:
        raise InputError(
            "its points do not follow a line. Put them in order, and check that x and y are the right columns."
        )


def _refuse_dead_end(points: Array, closed: bool) -> None:
    doubles_back = polyline.turn_angles(points, closed) > MAX_DRAWN_TURN_RAD
    if doubles_back.any():
        x, y = points[doubles_back.argmax(), :2]
        raise InputError(f"it doubles back on itself at ({x:g}, {y:g}). Remove the points of that dead end.")


def _evenly(points: Array, tolerance: float) -> tuple[Array, Array]:
    """Evenly spaced points on the line, about four for each `tolerance`, and their distances along it."""
    along = polyline.distances(points)
    at = polyline.stations(along[-1], max(tolerance / 4, along[-1] / 500_000), False)
    return polyline.interpolate(at, along, points), at


def _turning_point(points: Array, tolerance: float) -> int:
    """The index of the far end of an out-and-back line, whose second half retraces its first; otherwise 0."""
    even, at = _evenly(points, tolerance)
    if norm(points[-1] - points[0]) > 4 * tolerance:
        return 0
    out, back = np.array_split(even, 2)
    apart, beside = scipy.spatial.KDTree(out, balanced_tree=False).query(back[:: len(back) // 60 + 1])
    if np.percentile(apart, 90) > tolerance or np.median(np.diff(beside)) >= 0:
        return 0
    middle = np.flatnonzero(np.abs(polyline.distances(points) - at[-1] / 2) < 0.03 * at[-1])
    return int(middle[norm(points[middle] - even[int(0.45 * len(even))]).argmax()]) if len(middle) else 0
