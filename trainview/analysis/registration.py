"""Laying a drawn course on a run, and a run that was reckoned from counts on a course. Places are x + iy."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from trainview.arrays import Array, as_complex, as_points
from trainview.errors import InputError
from trainview.formatting import metres
from trainview.motion.runs import Run
from trainview.track import polyline
from trainview.track.map_matching import map_match, project_points
from trainview.track.spline import Track

SAMPLES = 512  # to a lap
SHARES = np.geomspace(1.08, 0.2, 100)  # of the course that a run may cover, since robots crash
WORST_FIT = 0.03  # of the run's extent: beyond this error it is another course
SLIPS = np.linspace(0.9, 1.1, 41)  # by which an encoder may be out
MAX_DRIFT = 0.02  # of a lap: a wider gap is where a robot stopped short
WORST_HEADING = 0.4  # radians: beyond this error, counts are from another course
DRIFT = (
    0.03  # of a lap: over longer stretches than this the course is trusted, and over shorter ones the counts
)


@dataclass(frozen=True)
class Fit:
    """A place z on the course goes to `factor * z + shift`."""

    factor: complex
    shift: complex
    error: float
    """The root mean square distance from the run to the course, in metres."""


def register_course(course: Track, path: Array, closed: bool) -> Fit:
    """The scale, turn and shift that lay a course on the path (N, 2) of a lap, or of a part of one."""
    factor, shift = _coarse_fit(course, path, closed)
    places = as_complex(polyline.resample(path, closed, polyline.distances(path)[-1] / (2 * SAMPLES)))
    along = map_match(course, as_points((places - shift) / factor))
    for _ in range(12):  # sliding along the line is free, so only the distance across it counts
        along = project_points(
            course, as_points((places - shift) / factor), along, course.length / SAMPLES, 2
        )
        on, across = as_complex(course.position(along)), 1j * as_complex(course.tangent(along)) * factor
        moves = (
            np.stack(np.broadcast_arrays(on, 1j * on, 1, 1j), axis=1) * (across / abs(across)).conj()[:, None]
        )
        misses = ((places - factor * on - shift) * (across / abs(across)).conj()).real
        trust = 1 / np.hypot(misses, 3 * np.median(np.abs(misses)) + 1e-12)
        a, b, c, d = np.linalg.lstsq(moves.real * trust[:, None], misses * trust)[0]
        factor, shift = factor + complex(a, b), shift + complex(c, d)
    error = float(np.sqrt(np.mean(np.abs(places - factor * as_complex(course.position(along)) - shift) ** 2)))
    if not error < WORST_FIT * np.hypot(*np.ptp(path, axis=0)):
        raise InputError(
            f"it does not fit the run: at best they are {metres(error)} apart. Check that it is the same course, "
            "and that the log is not mirrored by the sign of its y or its gyro."
        )
    return Fit(factor, shift, error)


def _coarse_fit(course: Track, path: Array, closed: bool) -> tuple[complex, complex]:
    """Try every start, direction and share of the course at once, by correlation."""
    lap = as_complex(course.position(course.stations(course.length / SAMPLES)))
    middle, length = lap.mean(), polyline.distances(path, closed)[-1]
    best = (-np.inf, 1 + 0j, 0j)
    for share in [1.0] if closed and course.closed else [1.0, *SHARES]:
        run = as_complex(polyline.resample(path, closed, length / (share * SAMPLES)))
        shape = run - run.mean()
        for way in (1, -1):
            line = np.tile((lap - middle)[::way], 3 if course.closed else 1)
            if len(line) >= len(run):
                totals = np.cumsum(np.pad([line, abs(line) ** 2], ((0, 0), (1, 0))), axis=1)
                sums, squares = totals[:, len(run) :] - totals[:, : -len(run)]
                spread, overlap = squares.real - abs(sums) ** 2 / len(run), np.correlate(line, shape).conj()
                likeness = abs(overlap) ** 2 / (spread * np.vdot(shape, shape).real)
                start = likeness.argmax()
                factor = overlap[start] / spread[start]
                if likeness[start] > best[0] + 1e-5:
                    best = likeness[start], factor, run.mean() - factor * (middle + sums[start] / len(run))
    return best[1:]


def fit_dead_reckoned(run: Run, course: Track) -> Run:
    """The run on the course: found by matching headings, and freed of drift while it keeps its own weaving."""
    assert run.headings is not None
    driven, step = polyline.distances(run.points), course.length / (2 * SAMPLES)
    way, start, slip = _best_match(course, driven, run.headings, step)
    at = polyline.stations(driven[-1], step, False)
    headings = np.interp(at, driven, run.headings)

    def drift(along: Array) -> Array:
        turned = np.unwrap(np.angle(way * as_complex(course.tangent(along)))) - headings
        return _slowly(turned, DRIFT * 2 * SAMPLES)

    along, slides = start + way * slip * at, np.linspace(-8, 8, 33) * step
    for first in range(0, len(at), SAMPLES):  # wheels slip unevenly, so each half lap is matched again
        some = slice(first, first + SAMPLES)
        turns = (
            np.unwrap(np.angle(as_complex(course.tangent(along[some] + slides[:, None])))) - headings[some]
        )
        if len(at) > 2.2 * SAMPLES and turns.shape[1] > SAMPLES / 4:
            along[first:] += slides[(turns.std(axis=1) + 1e-3 * np.abs(slides / step)).argmin()]
    along = _slowly(along, DRIFT * 2 * SAMPLES)
    turn = drift(along)
    paces = np.diff(as_complex(polyline.interpolate(at, driven, run.points)))
    places = np.r_[0, np.cumsum(slip * paces * np.exp(0.5j * (turn[1:] + turn[:-1])))]
    on = course.position(along)[:, :2]
    points = as_points(places) + np.stack(
        [_slowly(part, DRIFT * 2 * SAMPLES) for part in (on - as_points(places)).T], 1
    )
    error = np.sqrt(np.mean(np.sum((points - on) ** 2, axis=1)))
    return replace(
        run,
        points=Run(times=at, points=points).position(driven)[:, :2],
        headings=run.headings + np.interp(driven, at, turn),
        dead_reckoned=False,
        note=f"{run.note}; fitted to the course within {metres(error)}",
    )


def close_loop(run: Run) -> Run:
    """A reckoned run that is its own course. If it all but closes, what is left over is drift, and is taken out."""
    assert run.headings is not None
    share, places = polyline.distances(run.points) / run.length, as_complex(run.points)
    over = np.angle(np.exp(1j * (run.headings[-1] - run.headings[0])))
    turned = np.r_[0, np.cumsum(np.diff(places) * np.exp(-1j * over * share[1:]))]
    if abs(over) > WORST_HEADING or abs(turned[-1]) > MAX_DRIFT * run.length:
        return replace(run, dead_reckoned=False)
    points = as_points(turned - turned[-1] * share)
    return replace(run, points=points, headings=run.headings - over * share, dead_reckoned=False)


def _best_match(course: Track, driven: Array, headings: Array, step: float) -> tuple[int, float, float]:
    """The direction, the start and the encoder's scale at which the first lap turns most as the course does."""
    matches = []
    for way in (1, -1):
        at = way * step * np.arange(4 * SAMPLES if course.closed else 2.4 * SAMPLES)
        at += 0 if course.closed else course.length * (0.5 - 0.6 * way)
        line = np.unwrap(np.angle(as_complex(course.tangent(at))))
        for slip in SLIPS:
            own = np.interp(
                np.arange(0, min(driven[-1] * slip, course.length), step) / slip, driven, headings
            )
            misses = np.lib.stride_tricks.sliding_window_view(line, len(own))[: 2 * SAMPLES] - own
            trend = np.linalg.qr(np.vander(np.linspace(-1, 1, len(own)), 2))[0]  # a gyro's bias
            errors = (np.einsum("ij,ij->i", misses, misses) - ((misses @ trend) ** 2).sum(axis=1)) / len(own)
            matches.append((errors.min(), way, float(at[errors.argmin()]), float(slip)))
    error, way, start, slip = min(matches)
    if error > WORST_HEADING**2:
        raise InputError(
            "its turns do not match the course's. Check the course, and the scales and signs in --columns."
        )
    return way, start, slip


def _slowly(values: Array, reach: float) -> Array:
    """The slow part of evenly spaced values, which keeps their trend at both ends."""
    pad = int(4 * reach) + 1
    return gaussian_filter1d(np.pad(values, pad, mode="reflect", reflect_type="odd"), reach)[pad:-pad]
