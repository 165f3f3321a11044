"""Where a track passes over itself, seen from above."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array
from trainview.track import polyline
from trainview.track.spline import Track

SAMPLES = 6000  # fewest segments; a loop smaller than a few of them is a kink, not a crossing


@dataclass(frozen=True)
class Crossing:
    first: float
    """The distance along the track of the earlier pass."""
    second: float
    angle: float
    """Between the two passes, from 0 to π/2."""


def find_crossings(track: Track) -> list[Crossing]:
    """Every crossing, in the order in which a train first meets them."""
    count = max(SAMPLES, len(track.knots))
    step = track.length / count
    # An irrational offset keeps the symmetric crossings of drawn figures off the segments' ends.
    offset = step / np.pi
    at = offset + step * np.arange(count)
    corners = polyline.joined(track.position(at)[:, :2], track.closed)
    start, along = corners[:-1], np.diff(corners, axis=0)
    i, j = KDTree(start + along / 2).query_pairs(1.01 * step, output_type="ndarray").T
    apart = np.minimum(j - i, count - (j - i) if track.closed else count) > 2
    slant = _wedge(along[i], along[j])
    keep = apart & (np.abs(slant) > 1e-6 * step**2)
    i, j, slant = i[keep], j[keep], slant[keep]
    u, v = (_wedge(start[j] - start[i], along[k]) / slant for k in (j, i))
    hit = (u >= 0) & (u < 1) & (v >= 0) & (v < 1)
    angle = np.arctan2(np.abs(slant), np.abs((along[i] * along[j]).sum(axis=1)))
    passes = np.sort(np.c_[at[i] + u * step, at[j] + v * step] % track.length, axis=1)
    return [Crossing(*row) for row in sorted(np.c_[passes, angle][hit].tolist())]


def crossing_positions(track: Track) -> Array:
    """Where each crossing's first pass is, (N, 3)."""
    return track.position([crossing.first for crossing in find_crossings(track)]).reshape(-1, 3)


def _wedge(a: Array, b: Array) -> Array:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]
