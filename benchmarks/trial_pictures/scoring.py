"""Judge traced routes against the true ones."""

from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

import trainview

from .courses import Course, joined, path_length, resampled
from .kinds import read_route

MAX_LENGTH_ERROR = 0.06  # as a share of the true length
MAX_ERROR_WIDTHS, MAX_ERROR_PX = 0.75, 5.0  # the larger holds: just off the line's edge
MAX_MEDIAN_WIDTHS, MAX_MEDIAN_PX = 0.2, 1.5  # the larger holds: near the line's middle
VERDICTS = ("right", "wrong", "refused")


def within_frechet_distance(first: np.ndarray, second: np.ndarray, tolerance: float) -> bool:
    """Whether two polylines can be walked from start to end while never more than `tolerance` apart.

    This is the decision form of the discrete Fréchet distance (Eiter and Mannila, 1994), a row at a time.
    """
    indices = np.arange(len(second))
    entries = indices == 0
    for point in first:
        near = np.linalg.norm(second - point, axis=1) <= tolerance
        last_entry = np.maximum.accumulate(np.where(entries & near, indices, -1))
        last_gap = np.maximum.accumulate(np.where(near, -1, indices))
        reached = last_entry > last_gap
        if not reached.any():
            return False
        entries = reached | np.append(False, reached[:-1])
    return bool(reached[-1])


def follows(points: np.ndarray, truth: Course, tolerance: float) -> bool:
    """Whether a route keeps to the whole true line in order, either way round and from any start."""
    route = resampled(points, truth.closed, tolerance / 4)
    line = joined(resampled(truth.points, truth.closed, tolerance / 4), truth.closed)
    starts = [0]
    if truth.closed:  # each pass by the true start, which may lie on a crossing
        gaps = np.linalg.norm(route - line[0], axis=1)
        starts = np.flatnonzero((gaps <= np.roll(gaps, 1)) & (gaps <= np.roll(gaps, -1)))
    routes = (joined(np.roll(route, -start, axis=0), truth.closed) for start in starts)
    return any(within_frechet_distance(line, each[::way], tolerance) for each in routes for way in (1, -1))


def fault(points: np.ndarray, closed: bool, truth: Course) -> str | None:
    """What is wrong with a traced route, or None if it is right."""
    if closed != truth.closed:
        return "closed, but the line is open" if closed else "open, but the line is closed"
    ratio = path_length(points, closed) / truth.length
    if abs(ratio - 1) > MAX_LENGTH_ERROR:
        return f"{ratio:.2f} of the true length"
    if not follows(points, truth, max(MAX_ERROR_WIDTHS * truth.width, MAX_ERROR_PX)):
        return "leaves the line"
    errors = KDTree(resampled(truth.points, closed, step=0.2)).query(resampled(points, closed))[0]
    if np.median(errors) >= max(MAX_MEDIAN_WIDTHS * truth.width, MAX_MEDIAN_PX):
        return f"median error of {np.median(errors):.1f} pixels"
    return None


def through_points(truth: Course) -> tuple[tuple[float, float], ...]:
    """Four whole pixels in order along the line, as a user would click them: one in each quarter."""
    quarters = np.array_split(truth.points, 4)
    clicks = [quarter[len(quarter) // 2].round() for quarter in quarters]
    return tuple((float(x), float(y)) for x, y in clicks)


def judge(picture: Path, steered: bool = False) -> tuple[str, str]:
    """Trace a picture, perhaps through four points. Returns one of `VERDICTS`, and the reason."""
    truth = read_route(picture)
    hints = {"through": through_points(truth)} if steered else {}
    try:
        trace = trainview.trace_image(picture, **hints)
    except trainview.InputError as error:
        return "refused", str(error)
    reason = fault(np.asarray(trace.pixels, float), trace.closed, truth)
    return ("wrong", reason) if reason else ("right", "")
