"""Finding what loggers get wrong in a path: held fixes, rows at zero, stray fixes and gaps.

Nothing here depends on the path's units, except where a name says so.
"""

import numpy as np
import scipy

from trainview.arrays import Array, dot, norm, rows_where, side_by_side
from trainview.errors import InputError
from trainview.track import polyline

JUMP = 8  # times the usual step, for the time that passed: no vehicle does that
ZERO_JUMP = 3  # likewise, for a step to or from exactly 0, 0
SPIKE = 2.5  # steps by which a fix may lie off the median of its neighbours
MIN_SPIKE_ROWS = 20
MAX_STRAY_SHARE = 0.05  # of the rows: a longer stretch between two jumps is a real one
GAP_INTERVALS = 8  # times the usual interval
GAP_STEPS = 3  # times the usual step: a pause that moves less hides nothing
MIN_GAP_S = 1.0
MIN_GAP_EXTENT = 0.02  # a shorter pause is a gap too if it skips this much of the course
MIN_JUMP_EXTENT = 0.02
MIN_EXTENT_STEPS = 12  # white noise spans about five of its own steps
MAX_VEHICLES = 6  # that are looked for in one file
MIN_ZIGZAG_TURN_RAD = 0.5  # from one row to the next
MIN_ZIGZAG_SHARE = 0.3  # of the rows. Vehicles in single file turn back only at the first and the last
SMOOTHER = 3  # times, by second differences: one vehicle's rows against those of all
MAX_SAMPLES = 5000
MAX_PERCENTILE_SAMPLES = 200_000
MIN_GPS_EXTENT_M = 15  # a parked receiver wanders over less
MIN_STANDING_TURN_RAD = 0.6  # from each step to the next. Anything that travels turns less


def fresh_fixes(points: Array) -> Array:
    """Which rows to keep where a logger is quicker than its receiver, and repeats each fix until the next."""
    changes = np.flatnonzero(np.r_[True, np.diff(points, axis=0).any(axis=1)])
    holds = np.diff(changes, append=len(points))
    usual = int(np.median(holds))
    keep = np.ones(len(points), bool)
    if usual >= 2 and len(changes) >= 3:
        standstill_ends = (changes + holds - usual)[holds > 3 * usual]
        keep[:] = False
        keep[np.r_[changes, standstill_ends, len(points) - 1]] = True
    return keep


def lost_at_zero(points: Array) -> Array:
    """Which rows are at exactly 0, 0 because the position was lost, and not because the path goes there."""
    at_zero = ~points.any(axis=1)
    if not at_zero.any() or np.count_nonzero(~at_zero) < MIN_SPIKE_ROWS:
        return np.zeros(len(points), bool)
    others = points[~at_zero]
    return at_zero & (norm(others).min() > ZERO_JUMP * _usual(norm(np.diff(others, axis=0))))


def strays(points: Array, times: Array) -> Array:
    """Which fixes leap away and back. The first and the last have only one side to leap from."""
    if len(points) <= MIN_SPIKE_ROWS:
        return np.zeros(len(points), bool)
    bounds = np.r_[0, np.flatnonzero(jumps(points, times)) + 1, len(points)]
    sizes = np.diff(bounds)
    # A receiver with no fix may repeat its last position for minutes, so only distinct fixes count.
    fixes = np.add.reduceat(np.r_[1, np.diff(points, axis=0).any(axis=1)], bounds[:-1])
    is_stray = np.repeat(fixes <= min(max(MAX_STRAY_SHARE * fixes.max(), 1), fixes.max() - 1), sizes)
    is_stray[~is_stray] = _spikes(rows_where(points, ~is_stray))
    return is_stray


def jumps(points: Array, times: Array) -> Array:
    """For each step, whether it is far too long to have been driven, as where a simulator resets its car."""
    steps = norm(np.diff(points, axis=0))
    intervals = np.diff(times)
    # Rows may be stamped as they arrive, in bursts, so no step is held to less than the usual interval.
    speeds = steps / np.maximum(intervals, np.median(intervals))
    is_jump = speeds > JUMP * _usual(speeds)
    if is_jump.any():
        extent = norm(np.ptp(np.percentile(points, [10, 90], axis=0), axis=0))
        is_jump &= steps > MIN_JUMP_EXTENT * extent
    return is_jump


def gaps(points: Array, times_s: Array, breaks: Array) -> Array:
    """For each step, whether nothing is known of the way that it took. `breaks` marks where recording paused."""
    steps = norm(np.diff(points, axis=0))
    intervals = np.diff(times_s)
    is_far = steps > GAP_STEPS * _usual(steps)
    is_late = intervals > max(GAP_INTERVALS * np.median(intervals), GAP_STEPS * np.percentile(intervals, 95))
    matters = (intervals >= MIN_GAP_S) | (steps > MIN_GAP_EXTENT * norm(np.ptp(points, axis=0)))
    is_jump = jumps(points, times_s) if len(points) > MIN_SPIKE_ROWS else False
    return (is_far & (breaks | (is_late & matters))) | is_jump


def require_one_vehicle(points: Array) -> None:
    """Refuse a log in which vehicles take turns to write a row."""
    starts = np.arange(0, len(points) - 2 * MAX_VEHICLES, len(points) // MAX_SAMPLES + 1)
    if len(starts) >= 5 * MIN_SPIKE_ROWS and (_leaps_to_and_fro(points, starts) or _zigzags(points, starts)):
        raise InputError("its rows go to and fro between several vehicles or sensors. Keep one in each file.")


def _leaps_to_and_fro(points: Array, starts: Array) -> bool:
    """Of vehicles that are far apart, each row is far nearer to a later one than to the next."""
    step, *later = (
        np.median(norm(points[starts + lag] - points[starts])) for lag in range(1, MAX_VEHICLES + 1)
    )
    return bool(step > MIN_JUMP_EXTENT * norm(np.ptp(points[starts], axis=0)) and 0 < min(later) < step / 3)


def _zigzags(points: Array, starts: Array) -> bool:
    """Of vehicles that are near each other, the rows zigzag, and yet every second or later row is on a smooth path.

    Noise makes a path as rough at any stride. Held or rounded fixes make stairs, whose steps lie along the axes.
    """

    def steps(stride: int) -> tuple[Array, Array]:
        first, middle, last = (points[starts + count * stride] for count in range(3))
        return middle - first, last - middle

    before, after = steps(1)
    is_sharp = dot(before, after) < np.cos(MIN_ZIGZAG_TURN_RAD) * norm(before) * norm(after)
    if np.mean(is_sharp & (before * after).all(axis=1)) < MIN_ZIGZAG_SHARE:
        return False
    roughness = np.median(norm(after - before))
    return any(
        SMOOTHER * np.median(norm(after - before)) < roughness and np.median(norm(before)) > 0
        for before, after in map(steps, range(2, MAX_VEHICLES + 1))
    )


def require_movement(points_m: Array, is_gps: bool) -> None:
    if _never_moves(points_m, is_gps):
        raise InputError(
            "it never moved. Check that the logger was recording, and that the right columns are used."
        )


def _never_moves(points_m: Array, is_gps: bool) -> bool:
    """Whether the points are one place, or only a sensor's noise about one."""
    steps = np.diff(points_m, axis=0)
    if not steps.any() or len(points_m) <= 2 * MIN_SPIKE_ROWS:
        return not steps.any()
    extent = norm(np.ptp(points_m, axis=0))
    if extent > max(MIN_EXTENT_STEPS * _usual(norm(steps)), MIN_GPS_EXTENT_M * is_gps):
        return False
    distinct = points_m[np.r_[True, steps.any(axis=1)]]
    return bool(np.median(polyline.turn_angles(distinct, False)) > MIN_STANDING_TURN_RAD)


def _usual(values: Array) -> float:
    """A high value among those of the rows that move."""
    values = values[:: len(values) // MAX_PERCENTILE_SAMPLES * 2 + 1]
    moving = values[values > 0]
    return float(np.percentile(moving, 90)) if len(moving) else 0.0


def _spikes(points: Array) -> Array:
    """A Hampel filter: fixes that lie off the running median by more than a few of their neighbours' steps."""
    steps = np.pad(norm(np.diff(points, axis=0)), (0, 1), mode="edge")
    if 2 * steps.max() <= SPIKE * _usual(steps):  # a median is never more than two steps away
        return np.zeros(len(points), bool)
    medians = side_by_side(*(scipy.ndimage.median_filter(axis, 5, mode="nearest") for axis in points.T))
    distances = norm(points - medians)
    if not (distances > SPIKE * _usual(steps)).any():
        return np.zeros(len(points), bool)
    return distances > SPIKE * np.maximum(
        scipy.ndimage.median_filter(steps, 9, mode="nearest"), _usual(steps)
    )
