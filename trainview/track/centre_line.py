"""One smooth track from points that may be noisy, stand still, turn back or go round several times.

A line's extent is the diagonal of its bounding box. Noise is a standard deviation, in the points' units.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import KDTree

from trainview.arrays import Array, dot, norm, unit
from trainview.errors import InputError
from trainview.track import log_cleaning, polyline
from trainview.track.corners import without_overshoot
from trainview.track.map_matching import map_match
from trainview.track.noise import MIN_SMOOTHED_POINTS, estimate_noise
from trainview.track.spline import Track

MAX_DUPLICATE_STEPS = 1e-4  # of the mean step: points this close are one point, written twice
MIN_SCRIBBLE_POINTS = 100  # so many points that mostly turn back are not a drawing
MAX_DRAWN_TURN_RAD = np.radians(178)  # a sharper turn is a dead end, which no spline can round
MIN_REMARKED_NOISE_EXTENTS = 1e-4  # less smoothing than this cannot be seen

# How far laps may differ and still be the same lap:
DRAWN_LAP_TOLERANCE_EXTENTS = 0.003
LOGGED_LAP_TOLERANCE_EXTENTS = 0.03
LAP_TOLERANCE_NOISES = 3
MIN_AVERAGED_LAPS = 1.5  # with fewer, most of the lap has nothing to be averaged with
MIN_REMARKED_LAPS = 1.05  # less is only an overlap at the seam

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
    points: Array, times: Array | None, closed: bool | None, accuracy: float = 0
) -> CentreLine:
    """The line that points (N, 2 or 3) follow. Points that have times (N,) or noise are cleaned as a log.

    With `closed` None, the points decide. `accuracy` is the least noise to assume, as for GPS, whose
    errors drift too slowly to be measured.
    """
    points, times = _without_duplicates(points, times)
    if len(points) < 2:
        raise InputError("all its points are in one place. Check that x and y are the right columns.")
    extent = float(norm(np.ptp(points, axis=0)))
    noise = estimate_noise(points[:, :2])
    if len(points) > MIN_SMOOTHED_POINTS:
        noise = max(noise, accuracy)
    if not noise:
        _refuse_scribble(points)

    is_log = bool(noise) or times is not None
    if is_log:
        points = log_cleaning.denoise_and_thin(points, times, noise, extent)
    smoothing_remarks = ["smoothed"] if noise > MIN_REMARKED_NOISE_EXTENTS * extent else []

    tolerance_extents = LOGGED_LAP_TOLERANCE_EXTENTS if is_log else DRAWN_LAP_TOLERANCE_EXTENTS
    tolerance = max(tolerance_extents * extent, LAP_TOLERANCE_NOISES * noise)
    line = _single_pass(points, closed, tolerance)
    points = _without_repeated_start(line.points) if line.closed else line.points

    if accuracy and points.shape[1] == 3:
        points = log_cleaning.smooth_heights(points, line.closed, accuracy)
    if is_log:
        points = log_cleaning.remove_kinks(points, line.closed, noise, extent)
    else:
        _refuse_dead_end(points, line.closed)
    remarks = (*smoothing_remarks, *line.remarks)
    return CentreLine(without_overshoot(points, line.closed), line.closed, remarks)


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


def _single_pass(points: Array, closed: bool | None, tolerance: float) -> CentreLine:
    """The line travelled once: one lap of several, one way of an out-and-back line, or else all of it."""
    lap = None if closed is False else _one_lap(points, tolerance)
    if lap is not None:
        laps = polyline.distances(points)[-1] / polyline.distances(lap, True)[-1]
        if laps > MIN_AVERAGED_LAPS:
            lap = _averaged(lap, points, tolerance)
        remarks = (f"{laps:.1f} laps made one",) if laps > MIN_REMARKED_LAPS else ()
        return CentreLine(lap, True, remarks)
    far_end = 0 if closed else _turning_point(points, tolerance / 3)
    if far_end:
        return CentreLine(points[: far_end + 1], False, ("out and back, so one way is kept",))
    return CentreLine(points, is_loop(points) if closed is None else closed, ())


def _evenly(points: Array, tolerance: float) -> tuple[Array, Array]:
    """Evenly spaced points on the line, about four for each `tolerance`, and their distances along it."""
    along = polyline.distances(points)
    at = polyline.stations(along[-1], max(tolerance / 4, along[-1] / 500_000), False)
    return polyline.interpolate(at, along, points), at


def _one_lap(points: Array, tolerance: float) -> Array | None:
    """The points of the first lap, if the line comes round to where it has been and then keeps to it.

    A lap ends where the line crosses its start again in the same direction. The gap that is left
    between its two ends is shared out along it.
    """
    even, at = _evenly(points, tolerance)
    along, onward = polyline.distances(points), polyline.tangents(even, False)
    for start in (0, len(even) // 8, len(even) // 4):  # a log may set out from the pits
        ahead = dot(even[start:] - even[start], onward[start])
        back = (norm(even[start:] - even[start]) < tolerance) & (onward[start:] @ onward[start] > 0.5)
        for index in np.flatnonzero(back[1:] & (ahead[:-1] < 0) & (ahead[1:] >= 0))[:5]:
            stop = start + index + 1
            rest = even[stop : stop + 3 * index]
            if index < 24 or (start and len(rest) < index / 2):
                continue
            apart, beside = KDTree(even[start:stop]).query(rest)
            alike = dot(onward[start + beside], onward[stop : stop + len(rest)])
            if (
                np.percentile(apart, 80) < tolerance
                and np.median(apart) < tolerance / 2
                and np.median(alike) > 0.8
            ):
                end = np.interp(0, ahead[index : index + 2], at[stop - 1 : stop + 1])
                inside = (along >= at[start]) & (along < end - 0.2 * np.median(np.diff(along)))
                gap = np.subtract(*polyline.interpolate(np.array([at[start], end]), along, points))
                if inside.sum() > 3:
                    return points[inside] + np.outer((along[inside] - at[start]) / (end - at[start]), gap)
    return None


def _averaged(lap: Array, points: Array, tolerance: float) -> Array:
    """The lap, moved to the mean of all laps: `points` are map-matched to it, and their offsets averaged in bins."""
    track = Track.from_points(without_overshoot(lap, True), True)
    points = polyline.resample(
        points, False, max(track.length / 2000, polyline.distances(points)[-1] / 50_000)
    )
    places = map_match(track, points)
    misses = points - track.position(places)[:, : points.shape[1]]
    near, bins = norm(misses) < tolerance, (places / track.length * 400).astype(int) % 400
    *sums, counts = (
        gaussian_filter1d(np.bincount(bins, part * near, 400), 1.5, mode="wrap") for part in (*misses.T, 1.0)
    )
    along = polyline.distances(lap, True)
    share, middles = along[:-1] / along[-1], (np.arange(400) + 0.5) / 400
    return lap + np.stack(
        [np.interp(share, middles, part / (counts + 1e-9), period=1) for part in sums], axis=1
    )


def _turning_point(points: Array, tolerance: float) -> int:
    """The index of the far end of an out-and-back line, whose second half retraces its first; otherwise 0."""
    even, at = _evenly(points, tolerance)
    if norm(points[-1] - points[0]) > 4 * tolerance:
        return 0
    out, back = np.array_split(even, 2)
    apart, beside = KDTree(out, balanced_tree=False).query(back[:: len(back) // 60 + 1])
    if np.percentile(apart, 90) > tolerance or np.median(np.diff(beside)) >= 0:
        return 0
    middle = np.flatnonzero(np.abs(polyline.distances(points) - at[-1] / 2) < 0.03 * at[-1])
    return int(middle[norm(points[middle] - even[int(0.45 * len(even))]).argmax()]) if len(middle) else 0
