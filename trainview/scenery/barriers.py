"""The barriers along a road, which stop where it crosses or joins itself on the level. Sizes are in car lengths."""

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, true_spans
from trainview.track import car
from trainview.track.spline import Track

THICKNESS, HEIGHT = 0.08, 0.1  # low enough for every rig to see over
LEVEL = 0.36  # roads that differ less in height are one surface; the lowest bridge is higher
RUN_OFF = 1.5  # from each end of an open road to its gate
POSTS = 0.4  # between corners


def has_barrier(track: Track, size: float, at: Array) -> Array:
    """Whether there is a barrier at these distances, on the right and on the left: (..., 2)."""
    middle, edges = track.position(track.stations(size / 8)), _edges(track, size, at)
    inside = car.deck_width(track, size) / 2 - (THICKNESS + 0.02) * size
    tree, flat = KDTree(middle[:, :2]), edges.reshape(-1, 3)
    standing = np.ones(len(flat), bool)
    for index in np.flatnonzero(tree.query(flat[:, :2], distance_upper_bound=inside)[0] < inside):
        under = middle[tree.query_ball_point(flat[index, :2], inside), 2]
        standing[index] = not (np.abs(under - flat[index, 2]) < LEVEL * size).any()
    return standing.reshape(edges.shape[:-1])


def barriers(track: Track, size: float) -> list[Array]:
    """Each unbroken barrier's middle line, (N, 3). An open road has one across each end."""
    at = np.linspace(0, track.length, round(track.length / (POSTS * size)) + 1)
    edges, standing = _edges(track, size, at), has_barrier(track, size, at)
    sides = [edges[start:stop, side] for side in (0, 1) for start, stop in true_spans(standing[:, side])]
    return [*sides, *(() if track.closed else edges[[0, -1]])]


def gates(track: Track, size: float) -> list[float]:
    """The distances at which laps start and finish."""
    return [0, track.length] if track.closed else [RUN_OFF * size, track.length - RUN_OFF * size]


def _edges(track: Track, size: float, at: Array) -> Array:
    out = (car.deck_width(track, size) - THICKNESS * size) / 2
    return track.position(at)[..., None, :] + track.axes(at)[..., None, :, 1] * [[-out], [out]]
