"""Registering a drawn course to a run: the similarity transform that lays one on the other.

A coarse search by cross-correlation finds the start, the direction and the part of the course that the run covers.
Point-to-line ICP (Besl and McKay 1992; Censi 2008) then refines it. Points in plan are complex numbers, x + iy.
"""

from dataclasses import dataclass

import numpy as np

from trainview.arrays import Array, as_complex, as_points
from trainview.errors import InputError
from trainview.formatting import metres
from trainview.track import polyline
from trainview.track.map_matching import map_match, project_points
from trainview.track.spline import Track

LAP_SAMPLES = 512
COVERAGES = np.geomspace(1.08, 0.2, 100)  # of the course, that a run may have, since robots crash
ICP_ITERATIONS = 12
ROBUST_SCALE = 3  # times the median residual: larger residuals lose weight
MAX_ERROR = 0.03  # of the run's extent: beyond this it is another course
MIN_IMPROVEMENT = 1e-5  # in correlation, so that a symmetric course keeps the first of equal fits


@dataclass(frozen=True)
class Registration:
    """A point z on the course goes to `factor * z + shift`."""

    factor: complex
    shift: complex
    error: float
    """The root mean square distance from the run to the course, in metres."""


def register_course(course: Track, path: Array, closed: bool) -> Registration:
    """The scale, rotation and shift that lay a course on the path (N, 2) of a lap, or of a part of one."""
    factor, shift = _coarse_alignment(course, path, closed)
    step = polyline.distances(path)[-1] / (2 * LAP_SAMPLES)
    registration = _icp(course, as_complex(polyline.resample(path, closed, step)), factor, shift)
    if not registration.error < MAX_ERROR * np.hypot(*np.ptp(path, axis=0)):
        raise InputError(
            f"it does not fit the run: at best they are {metres(registration.error)} apart. Check that it is "
            "the same course, and that the log is not mirrored by the sign of its y or its gyro."
        )
    return registration


def _icp(course: Track, points: Array, factor: complex, shift: complex) -> Registration:
    """Point-to-line ICP with robust weights. Sliding along the line is free; only the distance across it counts."""
    along = map_match(course, as_points((points - shift) / factor))
    for _ in range(ICP_ITERATIONS):
        along = project_points(
            course, as_points((points - shift) / factor), along, course.length / LAP_SAMPLES, 2
        )
        matches = as_complex(course.position(along))
        normals = 1j * factor * as_complex(course.tangent(along))
        normals /= abs(normals)
        residuals = ((points - factor * matches - shift) * normals.conj()).real
        # How each match moves with the real and imaginary parts of the factor and of the shift.
        derivatives = np.stack(np.broadcast_arrays(matches, 1j * matches, 1, 1j), axis=1)
        jacobian = (derivatives * normals.conj()[:, None]).real
        weights = 1 / np.hypot(residuals, ROBUST_SCALE * np.median(np.abs(residuals)) + 1e-12)
        update = np.linalg.lstsq(jacobian * weights[:, None], residuals * weights)[0]
        factor += complex(*update[:2])
        shift += complex(*update[2:])
    distances = np.abs(points - factor * as_complex(course.position(along)) - shift)
    return Registration(factor, shift, float(np.sqrt(np.mean(distances**2))))


def _coarse_alignment(course: Track, path: Array, closed: bool) -> tuple[complex, complex]:
    """The factor and shift of the best match among all starts, both directions and all coverages."""
    lap = as_complex(course.position(course.stations(course.length / LAP_SAMPLES)))
    centroid = lap.mean()
    path_length = polyline.distances(path, closed)[-1]
    best_score, best = -np.inf, (1 + 0j, 0j)
    for coverage in [1.0] if closed and course.closed else [1.0, *COVERAGES]:
        run = as_complex(polyline.resample(path, closed, path_length / (coverage * LAP_SAMPLES)))
        for direction in (1, -1):
            line = np.tile((lap - centroid)[::direction], 3 if course.closed else 1)
            if len(line) < len(run):
                continue
            score, factor, window_centroid = _sliding_procrustes(line, run - run.mean())
            if score > best_score + MIN_IMPROVEMENT:
                best_score = score
                best = factor, run.mean() - factor * (centroid + window_centroid)
    return best


def _sliding_procrustes(line: Array, shape: Array) -> tuple[float, complex, complex]:
    """Fit every window of `line` to a centred `shape`. Returns the best one's correlation², factor and centroid."""
    count = len(shape)
    totals = np.cumsum(np.pad([line, abs(line) ** 2], ((0, 0), (1, 0))), axis=1)
    sums, squares = totals[:, count:] - totals[:, :-count]
    variances = squares.real - abs(sums) ** 2 / count
    covariances = np.correlate(line, shape).conj()
    scores = abs(covariances) ** 2 / (variances * np.vdot(shape, shape).real)
    start = scores.argmax()
    return scores[start], covariances[start] / variances[start], sums[start] / count
