"""Where along a track something is, given where it is in the world.

The nearest point is wrong at crossings and where the track runs close to itself. So a path is matched as
a whole, with a hidden Markov model (HMM) that the Viterbi algorithm decodes. See Newson and Krumm, "Hidden
Markov map matching through noise and sparseness" (2009).
"""

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, dot, norm
from trainview.track import polyline
from trainview.track.spline import Track

STATION_COUNT = 600  # evenly spaced places on the track, from which candidates are drawn
CANDIDATE_COUNT = 8  # for each point: enough to include every pass of a crossing
MAX_OBSERVATIONS = 12_000  # bounds the time; the points between them are placed from their neighbours
MIN_SQUARED_SPEED = 0.1  # a steep track hardly moves in plan, and would make a projection's step huge
TIE_M = 1e-9  # when forward and backward fit equally well, forward wins


def project_points(track: Track, points: Array, guess: Array, reach: float, rounds: int = 3) -> Array:
    """The distances (...) at which the track is locally nearest to points (..., 2 or 3).

    It takes `rounds` Gauss–Newton steps from `guess` (...), each of `reach` metres at most.
    """
    dimensions = points.shape[-1]
    s = guess
    for _ in range(rounds):
        tangents = track.tangent(s)[..., :dimensions]
        residuals = points - track.position(s)[..., :dimensions]
        step = dot(residuals, tangents) / np.maximum(dot(tangents, tangents), MIN_SQUARED_SPEED)
        s = s + np.clip(step, -reach, reach)
    return s


def map_match(track: Track, path: Array) -> Array:
    """The distance along the track (N,) of each point of a path (N, 2 or 3).

    On a loop, distances start within half a lap of zero and count on through the seam.
    """
    stations = track.stations(track.length / STATION_COUNT)
    station_spacing = stations[1]
    travelled = polyline.distances(path)

    # The HMM observes about one point for each station that the path passes.
    count = int(np.clip(travelled[-1] / station_spacing, 2, MAX_OBSERVATIONS))
    marks = np.linspace(0, travelled[-1], count)
    observed = np.unique(np.r_[np.searchsorted(travelled, marks[:-1]), len(path) - 1])
    matched = _match_observations(track, stations, path[observed], travelled[observed])

    guess = np.interp(travelled, travelled[observed], matched)
    return project_points(track, path, guess, reach=max(station_spacing, marks[1] / 20))


def _match_observations(track: Track, stations: Array, points: Array, travelled: Array) -> Array:
    """The likeliest distances along the track (M,) for points (M, D) that lie `travelled` (M,) along a path.

    A candidate's cost is its distance from its point. A transition's cost is how much its length
    along the track differs from the length of the path.
    """
    dimensions = points.shape[1]
    tree = KDTree(track.position(stations)[:, :dimensions])
    _, nearest = tree.query(points, CANDIDATE_COUNT)
    candidates = project_points(track, points[:, None], stations[nearest], stations[1] / 2, rounds=2)
    emission_costs = norm(track.position(candidates)[..., :dimensions] - points[:, None])

    path_steps = np.diff(travelled)[:, None, None]
    track_steps = candidates[1:, None] - candidates[:-1, :, None]  # (M − 1, from, to)
    if track.closed:
        track_steps = _unwrapped_steps(track_steps, path_steps, track.length)
    transition_costs = np.abs(np.abs(track_steps) - path_steps)

    states = _viterbi(emission_costs, transition_costs)
    start = candidates[0, states[0]]
    if track.closed:
        start = _wrapped(start, track.length)
    steps = track_steps[np.arange(len(track_steps)), states[:-1], states[1:]]
    return start + np.r_[0, np.cumsum(steps)]


def _unwrapped_steps(track_steps: Array, path_steps: Array, lap_length: float) -> Array:
    """Steps on a loop, plus the whole laps that best match the path's steps, forward or backward."""
    forward = path_steps + _wrapped(track_steps - path_steps, lap_length)
    backward = -path_steps + _wrapped(track_steps + path_steps, lap_length)
    is_forward = np.abs(forward - path_steps) <= np.abs(backward + path_steps) + TIE_M
    return np.where(is_forward, forward, backward)


def _wrapped(distance: Array, lap_length: float) -> Array:
    """The same place on a loop, within half a lap of zero."""
    return (distance + lap_length / 2) % lap_length - lap_length / 2


def _viterbi(emission_costs: Array, transition_costs: Array) -> Array:
    """The states (M,) of least total cost, for costs (M, K) of being in each and (M − 1, K, K) of moving."""
    totals = emission_costs.copy()
    for step, costs in enumerate(transition_costs):
        totals[step + 1] += (totals[step, :, None] + costs).min(axis=0)
    states = np.full(len(totals), totals[-1].argmin())
    for step in reversed(range(len(transition_costs))):
        states[step] = (totals[step] + transition_costs[step, :, states[step + 1]]).argmin()
    return states
