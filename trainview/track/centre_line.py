"""One smooth track from points that may be noisy, stand still, turn back or go round several times."""

from dataclasses import dataclass
from math import dist

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import KDTree

from trainview.arrays import Array, as_complex, as_points, dot, norm, ragged, true_spans, unit
from trainview.errors import InputError
from trainview.track import polyline
from trainview.track.corners import without_overshoot
from trainview.track.map_matching import map_match
from trainview.track.noise import SWAMPED, denoised_path, estimate_noise
from trainview.track.spline import Track

REPEATED = 1e-4  # of the mean step: points this close are one point, written twice
DOUBLING_BACK = np.radians(178)
CUSP = np.radians(110)
SCRIBBLE = 100  # points: so many that mostly turn back are no drawing
SHORT_OF_START = 0.06  # of the length: a loop may stop this far short, if it is heading for its start
NEAR_START = 0.015  # and this far, wherever it is heading
LAP_WANDER = (0.003, 0.03)  # of the extent: how far laps may differ in drawn points, and in a log
MAX_LOGGED = 200_000  # rows that are kept once the noise is out
DENSE = (
    7  # times the noise: points that are closer than this still wriggle, and are smoothed over that distance
)
FINEST = 1e-3  # of the extent: a log's points are kept no closer than this


@dataclass(frozen=True, eq=False)
class CentreLine:
    points: Array
    closed: bool
    remarks: tuple[str, ...]


def fit_centre_line(
    points: Array, times: Array | None, closed: bool | None, accuracy: float = 0
) -> CentreLine:
    """`accuracy` is the least noise to assume, as for GPS, whose errors drift too slowly to be measured."""
    points, times = _distinct(points, times)
    if len(points) < 2:
        raise InputError("all its points are in one place. Check that x and y are the right columns.")
    extent, remarks = float(norm(np.ptp(points, axis=0))), []
    noise = max(estimate_noise(points[:, :2]), accuracy if len(points) > 8 else 0)
    if not noise and len(points) > SCRIBBLE and np.median(polyline.turns(points, False)) > CUSP:
        raise InputError(
            "its points do not follow a line. Put them in order, and check that x and y are the right columns."
        )
    logged = bool(noise) or times is not None
    if logged:
        points = _calmed(points, times, noise, extent)
        remarks += ["smoothed"] if noise > 1e-4 * extent else []
    tolerance = max(LAP_WANDER[logged] * extent, 3 * noise)
    if closed is not False and (lap := _one_lap(points, tolerance)) is not None:
        laps = polyline.distances(points)[-1] / polyline.distances(lap, True)[-1]
        points, closed = (_averaged(lap, points, tolerance) if laps > 1.5 else lap), True
        remarks += [f"{laps:.1f} laps made one"] if laps > 1.05 else []
    elif not closed and (turn := _turning_point(points, tolerance / 3)):
        points, closed = points[: turn + 1], False
        remarks.append("out and back, so one way is kept")
    closed = is_loop(points) if closed is None else closed
    if closed and norm(points[-1] - points[0]) <= REPEATED * polyline.distances(points)[-1] / len(points):
        points = points[:-1]
    if accuracy and points.shape[1] == 3:
        points = _with_calm_heights(points, closed, 30 * accuracy)
    if logged:
        points = _without_cusps(points, closed, max(4 * noise, 3 * FINEST * extent))
        if (
            step := np.median(np.diff(polyline.distances(points)))
        ) < DENSE * noise:  # which irons the seam too
            reach = min(DENSE * noise, 0.008 * extent)
            points = polyline.smooth(polyline.resample(points, closed, step / 2), closed, 2 * reach / step)
        points = _with_turning_loops(points, closed, max(2 * noise, FINEST * extent))
    if (back := polyline.turns(points, closed) > DOUBLING_BACK).any() and not logged:
        x, y = points[back.argmax(), :2]
        raise InputError(f"it doubles back on itself at ({x:g}, {y:g}). Remove the points of that dead end.")
    return CentreLine(without_overshoot(points, closed), closed, tuple(remarks))


def is_loop(points: Array) -> bool:
    """Whether the way back to the first point is just one more step, very short, or short and straight ahead."""
    steps = np.diff(points, axis=0)
    length, back = norm(steps).sum(), points[0] - points[-1]
    if len(points) < 4 or norm(back) > 0.4 * length:
        return False
    straight = dot(unit(steps[[0, -1]]), unit(back)).min() > 0.7
    near = (SHORT_OF_START if straight else NEAR_START) * length
    return bool(
        norm(back) <= max(1.5 * np.percentile(norm(steps), 90), min(near, 0.3 * np.ptp(points, axis=0).max()))
    )


def _distinct(points: Array, times: Array | None) -> tuple[Array, Array | None]:
    steps = norm(np.diff(points, axis=0))
    moved = np.r_[True, steps > REPEATED * steps.sum() / max(len(steps), 1)]
    return points[moved], None if times is None else times[moved]


def _calmed(points: Array, times: Array | None, noise: float, extent: float) -> Array:
    """Without noise, and with one point for each standstill."""
    along = polyline.distances(points)
    # Where noise swamps the steps, distance means nothing, and the logger's clock or count must do.
    at = (
        along
        if noise < SWAMPED * np.median(np.diff(along))
        else np.arange(len(points))
        if times is None
        else times
    )
    # Between sparse points, much of what looks like noise is the line's own bends.
    sparse = np.median(np.diff(along)) > DENSE * noise
    points = denoised_path(at, points, noise / 2 if sparse else noise, caution=1.3)
    points = points[np.unique(np.linspace(0, len(points) - 1, MAX_LOGGED).astype(int))]
    spacing, rows, kept = max(1.5 * noise, FINEST * extent), points.tolist(), [0]
    for index, row in enumerate(rows):
        if dist(row, rows[kept[-1]]) > spacing:
            kept.append(index)
    return points[[*(kept[:-1] or kept), -1]]


def _without_cusps(points: Array, closed: bool, reach: float) -> Array:
    """Drop the points at which a short step turns back, as where a receiver wanders or a robot backs up."""
    turning = KDTree(points[polyline.turns(points, closed) > CUSP])
    while len(points) > 4 and turning.n:
        steps = norm(np.roll(points, -1, axis=0) - points)
        short = np.minimum(steps, np.roll(steps, 1)) < reach
        cusp = (polyline.turns(points, closed) > CUSP) & short & (turning.query(points)[0] < reach)
        if not cusp.any():
            break
        points = np.delete(points, true_spans(cusp)[:, 0], axis=0)
    return points


def _with_turning_loops(points: Array, closed: bool, radius: float) -> Array:
    """Where the line turns straight back, as at the end of a drive, it goes round a half circle instead."""
    come, go = (unit(step * (points - np.roll(points, step, axis=0))) for step in (1, -1))
    tip, side = unit(come - go)[:, :2], np.where((as_complex(go) * as_complex(come).conj()).imag < 0, -1, 1)
    point, part = ragged(np.where(polyline.turns(points, closed) > CUSP, 5, 1))
    swing = np.exp(0.25j * np.pi * (part - 2) * side[point]) * (np.bincount(point) > 1)[point]
    return points[point] + radius * as_points(as_complex(tip[point]) * swing) @ np.eye(2, points.shape[1])


def _with_calm_heights(points: Array, closed: bool, reach: float) -> Array:
    along = polyline.distances(points[:, :2], closed)
    at = polyline.stations(along[-1], max(reach / 4, along[-1] / 50_000), closed)
    heights = np.interp(at, along, polyline.joined(points[:, 2], closed))
    heights = gaussian_filter1d(
        heights, min(reach / at[1], len(at) / 50), mode="wrap" if closed else "nearest"
    )
    return np.c_[points[:, :2], np.interp(along[: len(points)], at, heights)]


def _evenly(points: Array, tolerance: float) -> tuple[Array, Array]:
    along = polyline.distances(points)
    at = polyline.stations(along[-1], max(tolerance / 4, along[-1] / 500_000), False)
    return polyline.interpolate(at, along, points), at


def _one_lap(points: Array, tolerance: float) -> Array | None:
    """The first lap, if the line comes round to where it has been and then keeps to it."""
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
    """The lap, moved to the middle of all laps."""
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
    """The index of the far end, if the way back is the way out; otherwise 0."""
    even, at = _evenly(points, tolerance)
    if norm(points[-1] - points[0]) > 4 * tolerance:
        return 0
    out, back = np.array_split(even, 2)
    apart, beside = KDTree(out, balanced_tree=False).query(back[:: len(back) // 60 + 1])
    if np.percentile(apart, 90) > tolerance or np.median(np.diff(beside)) >= 0:
        return 0
    middle = np.flatnonzero(np.abs(polyline.distances(points) - at[-1] / 2) < 0.03 * at[-1])
    return int(middle[norm(points[middle] - even[int(0.45 * len(even))]).argmax()]) if len(middle) else 0
