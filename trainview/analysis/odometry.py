"""Dead reckoning from a wheel encoder and a gyro, and taking its drift out again. Points in plan are x + iy."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy

from trainview.analysis.runs import Run
from trainview.analysis.slow_fit import fit_slow_errors
from trainview.arrays import Array, as_complex, as_points
from trainview.errors import InputError
from trainview.formatting import metres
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
SURE_HEADING_ERROR_RAD = 0.05
BEFORE_SPIN_SHARES = (0.85, 0.7, 0.55, 0.4)  # of the path, that are tried if the whole of it matches poorly
MATCH_STRIDE = 4
LOST_SHARE = 0.7  # of the rest of the path is off course, once it has spun off
MAX_END_SLIP = 0.006  # of a lap
NOISE_STEPS = 0.25  # of the spacing of the samples: the error that is left in its distances
SLIP_ROUNDS = 3
SLIP_KNOTS_PER_LAP = 8
HEADINGS_PER_LAP = 100  # that are independent of each other, since a robot weaves
MIN_HEADING_SIGMA_RAD = 0.01
DRIFT_SIGMA = 0.03 * LAP_SAMPLES  # over more, the course is trusted; and over less, the counts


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
    """The run on the course, found by matching headings. Where it spins off, it goes on by its counts alone.

    It is a complementary filter: slow changes come from the course, and the run keeps its own weaving.
    """
    assert run.headings is not None
    driven = polyline.distances(run.points)
    step = course.length / LAP_SAMPLES
    match = _match_headings(course, driven, run.headings, step)
    stations = polyline.stations(driven[-1], step, False)
    headings = np.interp(stations, driven, run.headings)
    along = _low_pass(
        _tracked(course, match.start + match.direction * match.scale * stations, headings, step)
    )
    along, residuals = _without_slip(course, along, headings, match.share)
    count = _count_on_course(residuals)
    along = _with_ends_on_line(along[:count], course, is_finished=count == len(along))

    def slow_part(values: Array) -> Array:
        return np.pad(_low_pass(values), (0, len(stations) - count), mode="edge")

    drift = slow_part(
        np.unwrap(np.angle(match.direction * as_complex(course.tangent(along)))) - headings[:count]
    )
    scales = slow_part(np.abs(np.gradient(along, stations[:count])))
    steps = np.diff(as_complex(polyline.interpolate(stations, driven, run.points)))
    points = as_points(_summed(_midway(scales) * steps * np.exp(1j * _midway(drift))))
    on_course = course.position(along)[:, :2]
    points += np.stack([slow_part(offsets) for offsets in (on_course - points[:count]).T], axis=1)
    error = np.sqrt(np.mean(np.sum((points[:count] - on_course) ** 2, axis=1)))
    return replace(
        run,
        points=Run(times=stations, points=points).position(driven)[:, :2],
        headings=run.headings + np.interp(driven, stations, drift),
        dead_reckoned=False,
        noise=NOISE_STEPS * step,
        note=f"{run.note}; fitted to the course within {metres(error)}",
    )


class _HeadingMatch(NamedTuple):
    """How a run's first lap lies on a course."""

    error: float
    """The root mean square difference in heading."""
    direction: int
    start: float
    scale: float
    """Of its encoder."""
    share: float
    """Of the lap, that was matched."""


def _match_headings(course: Track, driven: Array, headings: Array, step: float) -> _HeadingMatch:
    """Where the first lap turns most as the course does. If it spins off, only the part before that matches."""
    whole = _best_match(course, driven, headings, step, 1)
    if whole.error < SURE_HEADING_ERROR_RAD:
        return whole
    parts = [_best_match(course, driven, headings, step, share) for share in BEFORE_SPIN_SHARES]
    least = min(part.error for part in parts)
    if least < min(whole.error, MAX_HEADING_ERROR_RAD) / 3:
        return next(part for part in parts if part.error <= 2 * least + MIN_HEADING_SIGMA_RAD)
    if whole.error > MAX_HEADING_ERROR_RAD:
        raise InputError(
            "its turns do not match the course's. Check the course, and the scales and signs in --columns."
        )
    return whole


def _best_match(course: Track, driven: Array, headings: Array, step: float, share: float) -> _HeadingMatch:
    """Over both directions, all starts and all scales, for this share of the first lap."""
    matches = []
    for direction in (1, -1):
        if course.closed:
            stations = direction * step * np.arange(2 * LAP_SAMPLES)
        else:  # a run may start a little before the end
            first = course.length * (0.5 - 0.6 * direction)
            stations = first + direction * step * np.arange(1.2 * LAP_SAMPLES)
        course_headings = _course_headings(course, stations)
        for scale in ENCODER_SCALES:
            covered = share * min(driven[-1] * scale, course.length)
            own = np.interp(np.arange(0, covered, step) / scale, driven, headings)
            windows = np.lib.stride_tricks.sliding_window_view(course_headings, len(own))[:LAP_SAMPLES]
            errors = _detrended_variance(windows[:, ::MATCH_STRIDE] - own[::MATCH_STRIDE])
            error = np.sqrt(max(errors.min(), 0))
            matches.append(
                _HeadingMatch(error, direction, float(stations[errors.argmin()]), float(scale), share)
            )
    return min(matches)


def _without_slip(course: Track, along: Array, headings: Array, share: float) -> tuple[Array, Array]:
    """Distances along the course at which the turns come where the course has them, and the errors left in heading.

    Gauss–Newton steps fit two slow errors together: the gyro's drift, and the distance that the wheels have slipped.
    If less than the whole lap matched, only that `share` of it is fitted.
    """
    samples = np.arange(len(along), dtype=float)
    knots = polyline.stations(samples[-1], LAP_SAMPLES / SLIP_KNOTS_PER_LAP, False)
    step = course.length / LAP_SAMPLES
    fitted = slice(None if share == 1 else round(share * min(len(along), LAP_SAMPLES)))
    slip = np.zeros(len(along))
    for _ in range(SLIP_ROUNDS):
        # Steady slip is the encoder's scale. It moves into `along`, and so carries on where no turn shows it.
        steady = np.polyval(np.polyfit(samples[fitted], slip[fitted], 1), samples)
        along, slip = along + steady, slip - steady
        behind, here, ahead = _course_headings(course, along + slip + step * np.arange(-1, 2)[:, None])
        curvatures = np.angle(np.exp(1j * (ahead - behind))) / (2 * step)
        differences = headings - here + curvatures * slip
        differences -= np.median(differences[: LAP_SAMPLES // 4])
        errors = fit_slow_errors(
            samples[fitted],
            np.c_[np.ones(len(along)), curvatures][fitted],
            differences[fitted],
            knots,
            step_range=(np.array([2e-3, step / 2]), np.array([0.1, 5 * step])),
            min_sigma=MIN_HEADING_SIGMA_RAD,
            samples_per_observation=LAP_SAMPLES / HEADINGS_PER_LAP,
        )
        drift, slip = polyline.interpolate(samples, knots, errors).T
    return along + slip, differences - drift - curvatures * slip


def _with_ends_on_line(along: Array, course: Track, is_finished: bool) -> Array:
    """Slip shows only between two turns. So a run that all but starts on the line does, and so does a lap's end."""
    taper = np.clip(1 - np.arange(len(along)) * SLIP_KNOTS_PER_LAP / LAP_SAMPLES, 0, 1)
    max_miss = MAX_END_SLIP * course.length
    line = course.length * round(along[0] / course.length)
    if abs(line - along[0]) < max_miss:
        along = along + (line - along[0]) * taper
    end = along[0] + np.copysign(course.length, along[-1] - along[0])
    return (
        along + (end - along[-1]) * taper[::-1] if is_finished and abs(end - along[-1]) < max_miss else along
    )


def _count_on_course(residuals: Array) -> int:
    """How many samples come before it turns off the course for good."""
    is_off = np.abs(residuals) > MAX_HEADING_ERROR_RAD
    share_off = np.cumsum(is_off[::-1])[::-1] / np.arange(len(is_off), 0, -1)
    is_lost = is_off & (share_off > LOST_SHARE)
    if not is_lost.any():
        return len(residuals)
    on_line = np.flatnonzero(np.abs(residuals[: is_lost.argmax()]) < SURE_HEADING_ERROR_RAD)
    return max(int(on_line[-1]) if len(on_line) else 0, min(len(residuals), 4))


def _detrended_variance(rows: Array) -> Array:
    """Each row's mean square about its own straight line, which is what a gyro's bias adds."""
    count = rows.shape[1]
    basis = np.linalg.qr(np.vander(np.linspace(-1, 1, count), 2))[0]
    return (np.einsum("ij,ij->i", rows, rows) - ((rows @ basis) ** 2).sum(axis=1)) / count


def _tracked(course: Track, along: Array, headings: Array, step: float) -> Array:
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
    padded = np.pad(values, pad, mode="reflect", reflect_type="odd")
    return scipy.ndimage.gaussian_filter1d(padded, DRIFT_SIGMA)[pad:-pad]
