"""Dead reckoning from a wheel encoder and a gyro, and taking its drift out again. Points in plan are x + iy."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from trainview.arrays import Array, as_complex, as_points
from trainview.errors import InputError
from trainview.formatting import metres
from trainview.motion.runs import Run
from trainview.track import polyline
from trainview.track.spline import Track

SETTLING_S = 0.3  # before the first count, a robot may already be rocking
MIN_BIAS_SAMPLES = 20
LAP_SAMPLES = 1024
ENCODER_SCALES = np.linspace(0.9, 1.1, 41)  # by which an encoder may be out
SLIDES = np.linspace(-8, 8, 33)  # samples by which each half lap may have slipped
SLIDE_PENALTY_RAD = 1e-3  # for each sample, so that a straight does not slide
MAX_CLOSURE_ERROR = 0.02  # of a lap: a wider gap is where a robot stopped short
MAX_HEADING_ERROR_RAD = 0.4  # beyond this, the counts are from another course
DRIFT_SIGMA = (
    0.03 * LAP_SAMPLES
)  # over longer stretches the course is trusted, and over shorter ones the counts


def integrate(rates: Array, times: Array) -> Array:
    """The running integral by the trapezoid rule, from zero."""
    return np.r_[0, np.cumsum((rates[1:] + rates[:-1]) / 2 * np.diff(times))]


def dead_reckon(times: Array, distances: Array, yaw_rates: Array) -> Run:
    """The path from the origin, heading east. What the gyro reads before the wheels turn is its bias."""
    first_move = times[(distances != distances[0]).argmax()]
    at_rest = times < first_move - SETTLING_S
    bias = yaw_rates[at_rest].mean() if at_rest.sum() > MIN_BIAS_SAMPLES else 0
    headings = integrate(yaw_rates - bias, times)
    points = _summed(np.diff(distances) * np.exp(1j * _midway(headings)))
    return Run(times=times, points=as_points(points), headings=headings, dead_reckoned=True)


def close_loop(run: Run) -> Run:
    """A dead-reckoned run that is its own course. If it all but closes, the closure error is spread over it."""
    assert run.headings is not None
    progress = polyline.distances(run.points) / run.length
    heading_error = np.angle(np.exp(1j * (run.headings[-1] - run.headings[0])))
    points = _summed(np.diff(as_complex(run.points)) * np.exp(-1j * heading_error * progress[1:]))
    if abs(heading_error) > MAX_HEADING_ERROR_RAD or abs(points[-1]) > MAX_CLOSURE_ERROR * run.length:
        return replace(run, dead_reckoned=False)
    return replace(
        run,
        points=as_points(points - points[-1] * progress),
        headings=run.headings - heading_error * progress,
        dead_reckoned=False,
    )


def fit_dead_reckoned(run: Run, course: Track) -> Run:
    """The run on the course, found by matching headings.

    It is a complementary filter: slow changes come from the course, and the run keeps its own weaving.
    """
    assert run.headings is not None
    driven = polyline.distances(run.points)
    step = course.length / LAP_SAMPLES
    direction, start, scale = _match_headings(course, driven, run.headings, step)
    stations = polyline.stations(driven[-1], step, False)
    headings = np.interp(stations, driven, run.headings)
    along = _low_pass(_without_slip(course, start + direction * scale * stations, headings, step))

    drift = _low_pass(np.unwrap(np.angle(direction * as_complex(course.tangent(along)))) - headings)
    steps = np.diff(as_complex(polyline.interpolate(stations, driven, run.points)))
    points = as_points(_summed(scale * steps * np.exp(1j * _midway(drift))))
    on_course = course.position(along)[:, :2]
    points += np.stack([_low_pass(offsets) for offsets in (on_course - points).T], axis=1)
    error = np.sqrt(np.mean(np.sum((points - on_course) ** 2, axis=1)))
    return replace(
        run,
        points=Run(times=stations, points=points).position(driven)[:, :2],
        headings=run.headings + np.interp(driven, stations, drift),
        dead_reckoned=False,
        note=f"{run.note}; fitted to the course within {metres(error)}",
    )


def _match_headings(course: Track, driven: Array, headings: Array, step: float) -> tuple[int, float, float]:
    """The direction, the start and the encoder's scale at which the first lap turns most as the course does."""
    matches = []
    for direction in (1, -1):
        if course.closed:
            stations = direction * step * np.arange(2 * LAP_SAMPLES)
        else:  # a run may start a little before the end
            stations = course.length * (0.5 - 0.6 * direction) + direction * step * np.arange(
                1.2 * LAP_SAMPLES
            )
        course_headings = _course_headings(course, stations)
        for scale in ENCODER_SCALES:
            covered = min(driven[-1] * scale, course.length)
            own = np.interp(np.arange(0, covered, step) / scale, driven, headings)
            windows = np.lib.stride_tricks.sliding_window_view(course_headings, len(own))[:LAP_SAMPLES]
            errors = _detrended_variance(windows - own)
            matches.append((errors.min(), direction, float(stations[errors.argmin()]), float(scale)))
    error, direction, start, scale = min(matches)
    if error > MAX_HEADING_ERROR_RAD**2:
        raise InputError(
            "its turns do not match the course's. Check the course, and the scales and signs in --columns."
        )
    return direction, start, scale


def _detrended_variance(rows: Array) -> Array:
    """Each row's mean square about its own straight line, which is what a gyro's bias adds."""
    count = rows.shape[1]
    basis = np.linalg.qr(np.vander(np.linspace(-1, 1, count), 2))[0]
    return (np.einsum("ij,ij->i", rows, rows) - ((rows @ basis) ** 2).sum(axis=1)) / count


def _without_slip(course: Track, along: Array, headings: Array, step: float) -> Array:
    """Wheels slip unevenly, so in a run of more than a lap each half lap is matched again."""
    half_lap = LAP_SAMPLES // 2
    if len(along) <= 1.1 * LAP_SAMPLES:
        return along
    along = along.copy()
    for first in range(0, len(along) - half_lap // 4, half_lap):
        part = slice(first, first + half_lap)
        errors = _course_headings(course, along[part] + step * SLIDES[:, None]) - headings[part]
        along[first:] += step * SLIDES[(errors.std(axis=1) + SLIDE_PENALTY_RAD * np.abs(SLIDES)).argmin()]
    return along


def _course_headings(course: Track, along: Array) -> Array:
    return np.unwrap(np.angle(as_complex(course.tangent(along))))


def _summed(steps: Array) -> Array:
    return np.r_[0, np.cumsum(steps)]


def _midway(values: Array) -> Array:
    return (values[1:] + values[:-1]) / 2


def _low_pass(values: Array) -> Array:
    """The slow part of evenly spaced values. Odd reflection keeps their trend at both ends."""
    pad = int(4 * DRIFT_SIGMA) + 1
    return gaussian_filter1d(np.pad(values, pad, mode="reflect", reflect_type="odd"), DRIFT_SIGMA)[pad:-pad]
