"""Where along a track something is, given where it is in the world.

The nearest point is wrong at crossings and between close runs. So a path is matched as a whole: each of its points
has several candidate places, and Viterbi's algorithm finds the sequence that is near and also keeps pace with it.
"""

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, dot, norm
from trainview.track import polyline
from trainview.track.spline import Track

STATIONS = 600
CANDIDATES = 8
MAX_MATCHED = 12_000  # points; those between them take their places from their neighbours


def project_points(track: Track, points: Array, guess: Array, reach: float, rounds: int = 3) -> Array:
    """The distances at which the track is nearest to points (..., 2 or 3), moving `reach` at most in a round."""
    size = points.shape[-1]
    for _ in range(rounds):
        onward = track.tangent(guess)[..., :size]
        slip = dot(points - track.position(guess)[..., :size], onward) / np.maximum(dot(onward, onward), 0.1)
        guess = guess + np.clip(slip, -reach, reach)
    return guess


def map_match(track: Track, path: Array) -> Array:
    """The distance along the track of each point of a path, counted on through the seam. It starts near zero."""
    at, driven, size = track.stations(track.length / STATIONS), polyline.distances(path), path.shape[1]
    marks = np.linspace(0, driven[-1], int(np.clip(driven[-1] / at[1], 2, MAX_MATCHED)))
    chosen = np.unique(np.r_[np.searchsorted(driven, marks[:-1]), len(path) - 1])
    points = path[chosen, None]
    near = KDTree(track.position(at)[:, :size]).query(points[:, 0], CANDIDATES)[1]
    places = project_points(track, points, at[near], at[1] / 2, rounds=2)
    paces = np.diff(driven[chosen])[:, None, None]
    steps = places[1:, None] - places[:-1, :, None]
    if track.closed:  # either way round may be meant
        onward, back = (way * paces + _wrapped(steps - way * paces, track.length) for way in (1, -1))
        steps = np.where(np.abs(onward - paces) <= np.abs(back + paces) + 1e-9, onward, back)
    picks = _cheapest(norm(track.position(places)[..., :size] - points), np.abs(np.abs(steps) - paces))
    start = places[0, picks[0]]
    start = _wrapped(start, track.length) if track.closed else start
    matched = start + np.r_[0, np.cumsum(steps[np.arange(len(steps)), picks[:-1], picks[1:]])]
    return project_points(track, path, np.interp(driven, driven[chosen], matched), max(at[1], marks[1] / 20))


def _wrapped(distance: Array, lap: float) -> Array:
    return (distance + lap / 2) % lap - lap / 2


def _cheapest(costs: Array, moves: Array) -> Array:
    """One candidate for each step, for costs (N, K) of being at each and (N − 1, K, K) of moving between them."""
    totals = costs.copy()
    for index, move in enumerate(moves):
        totals[index + 1] += (totals[index, :, None] + move).min(axis=0)
    picks = np.full(len(costs), totals[-1].argmin())
    for index in reversed(range(len(moves))):
        picks[index] = (totals[index] + moves[index, :, picks[index + 1]]).argmin()
    return picks
