"""Runs from logs: of time and position, of position and speed, of distance along a course, or of counts."""

from dataclasses import replace
from itertools import product

import numpy as np

from trainview.analysis.odometry import dead_reckon, integrate
from trainview.arrays import Array, as_complex, norm
from trainview.errors import InputError
from trainview.formats.logs.record import Log
from trainview.loading.point_tracks import along_arcs
from trainview.motion.runs import Run
from trainview.track import polyline
from trainview.track.noise import denoised_path, estimate_noise
from trainview.track.spline import Track

CRAWL = (
    0.1  # m/s: a run that is slower than this, on a clock of whole numbers, is likelier timed in thousandths
)
LONGEST = 1e7  # seconds


def needs_course(log: Log) -> bool:
    return not any(roles in log for roles in ("x y", "gyro", "curvature"))


def is_run(log: Log) -> bool:
    return "t" in log or ("speed" in log and bool(log["speed"].any()))


def log_from_run(run: Run) -> Log:
    return Log({**dict(zip("xyz", run.points.T)), "t": run.times}, run.note, origin=run.origin)


def run_from_log(log: Log, name: str, course: Track | None = None) -> Run:
    if not is_run(log):
        raise InputError(
            "it has no times or speeds, so it is not a run. Name them, such as --columns t=tick:ms."
        )
    run = (
        _placed(log)
        if "x y" in log
        else dead_reckon(log["t"], _travelled(log), log["gyro"])
        if "gyro" in log
        else _along(log, course)
    )
    if not (1e-3 < run.duration < LONGEST and run.length > 0):
        raise InputError(
            f"it moves {run.length:g} m in {run.duration:g} s. Check its columns and their units."
        )
    return replace(run, name=name, note=log.note + run.note, origin=log.origin)


def _placed(log: Log) -> Run:
    if "t" not in log:
        log = log.rows(np.r_[True, np.diff(log.stacked("x y z"), axis=0).any(axis=1)])
    points = log.stacked("x y z")
    times = log["t"] if "t" in log else _times(norm(np.diff(points, axis=0)), log["speed"])
    fresh = _fresh(points)
    times, points = times[fresh], points[fresh]
    noise = estimate_noise(points[:, :2])
    if noise > 0.02 * np.median(norm(np.diff(points, axis=0)) if noise else 0):
        points = denoised_path(times, points, noise)
    headings = _headings(log["heading"][fresh], points, log) if "heading" in log and len(points) > 1 else None
    run = Run(times=times, points=points, headings=headings)
    if "t" in log.unitless and not (times % 1).any() and 0 < run.length < CRAWL * run.duration:
        raise InputError(
            f"its times state no unit, and as seconds would make it last {run.duration:,.0f}. "
            "Give the unit, such as --columns t=NAME:ms or t=NAME:s."
        )
    return replace(run, speeds=_speeds(np.abs(log["speed"][fresh]), run)) if "t speed" in log else run


def _speeds(logged: Array, run: Run) -> Array | None:
    """Logged speeds, if in some usual unit they agree with the positions."""
    covered = np.trapezoid(logged, run.times)
    return next(
        (
            logged * unit
            for unit in (1, 1 / 3.6, 0.44704)
            if abs(covered * unit - run.length) < 0.1 * run.length
        ),
        None,
    )


def _times(steps: Array, speeds: Array) -> Array:
    speeds = np.abs(speeds)
    return np.r_[0, np.cumsum(steps / np.maximum((speeds[1:] + speeds[:-1]) / 2, speeds.max() / 100))]


def _fresh(points: Array) -> Array:
    """The rows to keep where a logger is quicker than its receiver, and repeats each fix until the next."""
    changed = np.flatnonzero(np.r_[True, np.diff(points, axis=0).any(axis=1)])
    holds = np.diff(changed, append=len(points))
    usual = int(np.median(holds))
    if usual < 2 or len(changed) < 3:
        return np.arange(len(points))
    return np.unique(np.r_[changed, (changed + holds - usual)[holds > 3 * usual], len(points) - 1])


def _headings(given: Array, points: Array, log: Log) -> Array:
    """Loggers disagree on units, on zero and on which way is positive, so the way that the run goes decides."""
    some = slice(None, None, max(len(given) // 5000, 1))
    travel = np.gradient(as_complex(points[some]))
    travel /= max(np.abs(travel).sum(), 1e-30)
    units = [1.0, np.pi / 180][:: -1 if np.abs(np.diff(given)).max() > 7 or np.ptp(given) > 100 else 1]
    senses = [(1, 0), (-1, np.pi / 2), (1, np.pi / 2), (-1, 0)]  # from east; a compass; TUM's; y down
    ways = list(
        product(units if "heading" in log.unitless else [1.0], senses[1:2] + senses if log.origin else senses)
    )
    fits = [
        np.vdot(np.exp(1j * (unit * sense * given[some] + zero)), travel).real for unit, (sense, zero) in ways
    ]
    telling = abs(travel.sum()) < 0.9 and max(fits) > max(0.8, fits[0] + 0.1)
    unit, (sense, zero) = ways[int(np.argmax(fits)) if telling else 0]
    return np.unwrap(unit * sense * given + zero)


def _travelled(log: Log) -> Array:
    if "distance" not in log:
        return integrate(log["speed"], log["t"])
    return log["distance"]


def _along(log: Log, course: Track | None) -> Run:
    along, note = _travelled(log), ""
    times = log["t"] if "t" in log else _times(np.diff(along), log["speed"])
    if "curvature" in log:
        points = along_arcs(log)
        course, along = Track.from_points(points, False), along - along[0]
    elif course is None:
        raise InputError("it holds only distances along a course. Give the track too.")
    elif course.closed and (lines := np.diff(along, prepend=along[0]) < -course.length / 2).any():
        steps = np.diff(along, prepend=along[0])
        lap = np.median((np.interp(times, times[~lines], steps[~lines]) - steps)[lines])
        along = (
            along / lap + np.cumsum(lines)
        ) * course.length  # it starts again at the line, which shows its error
    elif course.closed and np.ptp(along) > 1.5 * course.length:
        note = f"; {np.ptp(along) / course.length:.2f} laps by its own count, so any slip is in its lap times"
    # A sparse log would cut the corners, so it is given more rows.
    count = int(min(polyline.distances(along[:, None])[-1] / course.length * 2000, 200_000))
    dense = np.union1d(times, np.linspace(0, times[-1], count).round(9) if count > len(times) else [])
    points = course.position(Run(times=times, points=np.c_[along, along]).position(dense)[:, 0])[:, :2]
    headings = np.unwrap(np.angle(np.gradient(as_complex(points)))) if "curvature" in log else None
    return Run(times=dense, points=points, headings=headings, dead_reckoned="curvature" in log, note=note)
