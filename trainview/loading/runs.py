"""Runs from logs: of time and position, of position and speed, of distance along a course, or of counts."""

from dataclasses import replace
from itertools import product

import numpy as np

from trainview.analysis.odometry import dead_reckon, integrate
from trainview.analysis.runs import Run
from trainview.arrays import Array, as_complex, norm
from trainview.errors import InputError
from trainview.loading.arcs import along_arcs
from trainview.loading.clock_jitter import without_clock_jitter
from trainview.loading.logs.log import Log
from trainview.loading.paths import logged_laps, trajectory_from_log
from trainview.motion.channels import Channel, Channels
from trainview.track.spline import Track

DURATION_RANGE_S = (1e-3, 1e8)
MIN_SPEED_SHARE = 0.01  # of the top speed: the least at which a step is timed, so that a standing start ends
LAP_ROWS = 2000  # that a log of distances is given for each lap, or it would cut the corners
MAX_DENSE_ROWS = 200_000
MAX_SLIP = 0.1  # marks that lie further than this from a lap apart are not lap ends

HEADING_SAMPLES = 5000
# How a logged angle becomes ours: its sign, and the heading of its zero.
FROM_EAST, COMPASS = (1, 0.0), (-1, np.pi / 2)
CONVENTIONS = (FROM_EAST, COMPASS, (1, np.pi / 2), (-1, 0.0))  # the last two: from north, and with y down
MIN_HEADING_FIT = 0.6  # the mean cosine to the way of travel; a drifting car keeps above it
BETTER_FIT = 0.1
CREEPING = 0.05  # of the usual speed: any slower, a receiver's course over ground is noise
# A logger that resamples its course sweeps it the long way round where it wraps. No vehicle makes:
MIN_SWEEP_STEP_RAD = np.radians(10)  # such a step between two rows,
MIN_SWEEP_RATE = np.radians(300)  # at this many radians a second


def needs_course(log: Log) -> bool:
    return not any(roles in log for roles in ("x y", "gyro", "curvature"))


def is_run(log: Log) -> bool:
    return "t" in log or ("speed" in log and bool(log["speed"].any()))


def log_from_run(run: Run) -> Log:
    return Log(
        values={**dict(zip("xyz", run.points.T)), "t": run.times},
        note=run.note,
        origin=run.origin,
        gaps=run.gaps,
        lap_marks=run.logged_laps.marks,
        start_line=run.logged_laps.start_line,
    )


def run_from_log(log: Log, name: str, course: Track | None = None) -> Run:
    if not is_run(log):
        raise InputError(
            "it has no times or speeds, so it is not a run. Name them, such as --columns t=tick:ms."
        )
    if log.scale_fault:
        raise InputError(log.scale_fault)
    log = log if "t" in log else _timed_by_speed(log)
    if "x y" in log:
        run = _from_positions(log)
    elif "gyro" in log:
        run = dead_reckon(log["t"], _travelled(log), log["gyro"])
    else:
        run = _from_distances(log, course)
    if not run.length > 0:
        raise InputError(
            "it never moved. Check that the logger was recording, and that the right columns are used."
        )
    if not DURATION_RANGE_S[0] < run.duration < DURATION_RANGE_S[1]:
        raise InputError(
            f"it moves {run.length:g} m in {run.duration:g} s. Check its columns and their units."
        )
    return replace(
        run,
        name=name,
        note=log.note + run.note,
        origin=log.origin,
        channels=_channels(log),
        logged_laps=logged_laps(log),
        speed_unit=log.speed_unit,
    )


def _timed_by_speed(log: Log) -> Log:
    """Each step takes its length over its mean speed."""
    places = log.stacked("x y z") if "x y" in log else log.stacked("distance")
    steps = norm(np.diff(places, axis=0))
    log = log.subset(np.r_[True, steps > 0])
    speeds = np.abs(log["speed"])
    step_speeds = np.maximum((speeds[1:] + speeds[:-1]) / 2, MIN_SPEED_SHARE * speeds.max())
    times = np.r_[0, np.cumsum(steps[steps > 0] / step_speeds)]
    row_times = np.full(len(log.columns[0][1].values), np.nan)
    row_times[log.rows] = times
    return replace(log, values=log.values | {"t": times}, row_times=row_times)


def _channels(log: Log) -> Channels:
    if log.row_times is None:
        return Channels()
    is_timed = np.isfinite(log.row_times)
    return Channels(
        Channel(name, column.unit, log.row_times, column.values, column.name, column.role == "heading")
        for name, column in log.columns
        if (is_timed & np.isfinite(column.values)).any()
    )


def _from_positions(log: Log) -> Run:
    path = trajectory_from_log(log)
    points = path.points
    speeds = np.abs(log["speed"]) if "speed" in log else None
    if log.origin and speeds is not None:
        pieces = (np.split(values, path.gap_steps + 1) for values in (path.times, points, speeds))
        points = np.vstack(list(map(without_clock_jitter, *pieces)))
    return Run(
        times=path.times,
        points=points,
        headings=_headings(log, points) if "heading" in log else None,
        speeds=speeds,
        gaps=path.gaps,
        noise=path.noise,
    )


def _headings(log: Log, points: Array) -> Array | None:
    """Loggers disagree on units, on zero and on which way is positive, so the way that the run goes decides.

    None if the logged angle follows the run in no convention.
    """
    logged = log["heading"]
    sample = slice(None, None, max(len(logged) // HEADING_SAMPLES, 1))
    travel = np.gradient(as_complex(points))[sample]
    travel /= max(np.abs(travel).sum(), 1e-30)
    scales = [1.0]
    if not log.has_heading_unit:
        looks_like_degrees = np.abs(np.diff(logged)).max() > 7 or np.ptp(logged) > 100
        scales = [np.pi / 180, 1.0] if looks_like_degrees else [1.0, np.pi / 180]
    conventions = (COMPASS, *CONVENTIONS) if log.origin else CONVENTIONS
    readings = [(scale * sign, zero) for scale, (sign, zero) in product(scales, conventions)]
    fits = [np.vdot(np.exp(1j * (factor * logged[sample] + zero)), travel).real for factor, zero in readings]
    best = int(np.argmax(fits)) if max(fits) > fits[0] + BETTER_FIT else 0
    if fits[best] < MIN_HEADING_FIT:
        return None
    factor, zero = readings[best]
    if not log.origin:
        return np.unwrap(factor * logged + zero)
    speeds = norm(np.gradient(points, log["t"], axis=0))
    moving = speeds >= CREEPING * np.percentile(speeds, 90)
    headings = factor * logged + zero
    trusted = moving & ~_is_swept(log["t"], headings)
    return np.interp(log["t"], log["t"][trusted], np.unwrap(headings[trusted])) if trusted.any() else None


def _is_swept(times: Array, headings: Array) -> Array:
    """For each row, whether its heading leaps from the row before or to the row after."""
    steps = np.abs(np.diff(np.unwrap(headings)))
    leaps = steps > np.maximum(MIN_SWEEP_STEP_RAD, MIN_SWEEP_RATE * np.diff(times))
    return np.asarray(np.r_[False, leaps] | np.r_[leaps, False])


def _travelled(log: Log) -> Array:
    return log["distance"] if "distance" in log else integrate(log["speed"], log["t"])


def _from_distances(log: Log, course: Track | None) -> Run:
    """Along the middle of the course, or of the log's own curvatures."""
    times, along, note = log["t"], _travelled(log), ""
    if "curvature" in log:
        course = Track.from_points(along_arcs(log), False)
        along = along - along[0]
    elif course is None:
        raise InputError("it holds only distances along a course. Give the track too.")
    elif course.closed and (np.diff(along) < -course.length / 2).any():
        along = _counted_on(times, along, course.length)
    elif course.closed and (laps := _laps_counted(log, along, course.length)) is not None:
        along, note = laps * course.length, "; slip taken out at its lap marks"
    elif course.closed and np.ptp(along) > 1.5 * course.length:
        note = f"; {np.ptp(along) / course.length:.2f} laps by its own count, so any slip is in its lap times"
    rows = int(min(np.abs(np.diff(along)).sum() / course.length * LAP_ROWS, MAX_DENSE_ROWS))
    dense_times = np.union1d(times, np.linspace(0, times[-1], rows).round(9)) if rows > len(times) else times
    dense_along = Run(times=times, points=np.c_[along, along]).position(dense_times)[:, 0]
    points = course.position(dense_along)[:, :2]
    if "curvature" not in log:
        return Run(times=dense_times, points=points, note=note)
    headings = np.unwrap(np.angle(np.gradient(as_complex(points))))
    return Run(times=dense_times, points=points, headings=headings, dead_reckoned=True)


def _laps_counted(log: Log, along: Array, lap_length: float) -> Array | None:
    """Its progress in laps, if its logger marked their ends. The wheels' count is stretched to fit between them."""
    ends = np.interp(log.lap_marks.mean(axis=1), log["t"], along)
    if len(ends) and abs((ends[0] - along[0]) / lap_length - 1) < MAX_SLIP:
        ends = np.r_[along[0], ends]  # it set out from the line
    counted = np.diff(ends) / lap_length
    whole = counted.round()
    if not len(counted) or (np.abs(counted - whole) > MAX_SLIP * whole).any():
        return None
    first = np.ceil((ends[0] - along[0]) / lap_length)
    scale = whole.sum() / counted.sum() / lap_length
    beyond = along - np.clip(along, ends[0], ends[-1])
    return np.interp(along, ends, first + np.r_[0, np.cumsum(whole)]) + scale * beyond


def _counted_on(times: Array, along: Array, lap_length: float) -> Array:
    """A distance that starts again at the line, counted on through it. The count at the line shows its error."""
    steps = np.diff(along, prepend=along[0])
    restarts = steps < -lap_length / 2
    usual_steps = np.interp(times, times[~restarts], steps[~restarts])
    counted_lap = np.median((usual_steps - steps)[restarts])
    return (along / counted_lap + np.cumsum(restarts)) * lap_length
