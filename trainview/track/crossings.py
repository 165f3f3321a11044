"""Where a track passes over itself, seen from above."""

from dataclasses import dataclass

import numpy as np
import scipy

from trainview.arrays import Array, dot
from trainview.track import polyline
from trainview.track.spline import Track

MIN_SEGMENTS = 6000  # the track is cut into at least this many straight segments
MAX_KINK_SEGMENTS = 2  # a loop of so few segments is a kink, not a crossing
MIN_CROSSING_SINE = 1e-6  # segments that meet at a smaller angle are parallel


@dataclass(frozen=True)
class Crossing:
    """One place where two passes of a track cross in plan."""

    first: float
    """The distance along the track of the earlier pass."""
    second: float
    angle: float
    """Between the two passes, from 0 to π/2."""


def find_crossings(track: Track) -> list[Crossing]:
    """Every crossing, in the order in which a train first meets them, by segment intersection."""
    count = max(MIN_SEGMENTS, len(track.knots))
    step = track.length / count
    # An irrational offset keeps the symmetric crossings of drawn figures off the segments' ends.
    s = step / np.pi + step * np.arange(count)
    vertices = polyline.with_closing_point(track.position(s)[:, :2], track.closed)
    starts = vertices[:-1]
    edges = np.diff(vertices, axis=0)

    i, j = _nearby_pairs(starts + edges / 2, step, track.closed)
    determinant = _cross_2d(edges[i], edges[j])
    is_oblique = np.abs(determinant) > MIN_CROSSING_SINE * step**2
    i, j, determinant = i[is_oblique], j[is_oblique], determinant[is_oblique]

    # Cramer's rule for starts[i] + u * edges[i] = starts[j] + v * edges[j].
    offsets = starts[j] - starts[i]
    u = _cross_2d(offsets, edges[j]) / determinant
    v = _cross_2d(offsets, edges[i]) / determinant
    intersects = (u >= 0) & (u < 1) & (v >= 0) & (v < 1)

    angles = np.arctan2(np.abs(determinant), np.abs(dot(edges[i], edges[j])))
    passes = np.c_[s[i] + u * step, s[j] + v * step] % track.length
    rows = np.c_[np.sort(passes, axis=1), angles][intersects]
    return [Crossing(*row) for row in sorted(rows.tolist())]


def crossing_positions(track: Track) -> Array:
    """Where each crossing's first pass is, (N, 3)."""
    return track.position([crossing.first for crossing in find_crossings(track)]).reshape(-1, 3)


def _nearby_pairs(midpoints: Array, step: float, closed: bool) -> tuple[Array, Array]:
    """The indices i < j of segments that are near enough to intersect, and are not neighbours along the line."""
    i, j = scipy.spatial.KDTree(midpoints).query_pairs(1.01 * step, output_type="ndarray").T
    separation = j - i
    if closed:
        separation = np.minimum(separation, len(midpoints) - separation)
    is_apart = separation > MAX_KINK_SEGMENTS
    return i[is_apart], j[is_apart]


def _cross_2d(a: Array, b: Array) -> Array:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]
