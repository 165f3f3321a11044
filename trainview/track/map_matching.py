"""Where along a track something is, given where it is in the world.

The nearest point is wrong at crossings and where the track runs close to itself. So a path is matched as
a whole, with a hidden Markov model (HMM) that the Viterbi algorithm decodes. See Newson and Krumm, "Hidden
Markov map matching through noise and sparseness" (2009).
"""

import numpy as np
import scipy

from trainview.arrays import Array, dot, norm
from trainview.track import polyline
from trainview.track.spline import Track

STATION_RANGE = (600, 20_000)  # evenly spaced places on the track, from which candidates are drawn
STATIONS_PER_RADIAN = 6  # that the track turns, so that a winding one has enough
NEIGHBOUR_COUNT = 24  # the nearest stations, which reach past one lane to the next
CANDIDATE_COUNT = 4  # for each point: enough to include every pass of a crossing
OBSERVATION_STATIONS = 2  # between the points that are observed. The rest are placed from their neighbours
MAX_OBSERVATIONS = 40_000  # bounds the time
MIN_SQUARED_SPEED = 0.1  # a steep track hardly moves in plan, and would make a projection's step huge
FORWARD_BIAS = 0.5  # of a step: forward wins, unless backward fits better by this much
TIE_M = 1e-9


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


def map_match(track: Track, path: Array, travelled: Array | None = None, wrong_way_cost: float = 0) -> Array:
    """The distance along the track (N,) of each point of a path (N, 2 or 3).

    On a loop, distances start within half a lap of zero and count on through the seam. `travelled` (N,) is the
    distance along the path, where its chords do not give it. A place at which the track faces against the path
    counts as `wrong_way_cost` metres further off.
    """
    stations = track.stations(track.length / _station_count(track))
    travelled = polyline.distances(path) if travelled is None else travelled

    count = int(np.clip(travelled[-1] / (OBSERVATION_STATIONS * stations[1]), 2, MAX_OBSERVATIONS))
    marks = np.linspace(0, travelled[-1], count)
    first_after = np.searchsorted(travelled, marks[:-1])
    before_long_steps = np.flatnonzero(np.diff(travelled) > 4 * marks[1])
    observed = np.unique(np.r_[first_after, before_long_steps, len(path) - 1, 0])
    candidates, costs = _candidates(track, stations, path[observed], wrong_way_cost)
    matched = _likeliest(track, candidates, costs, travelled[observed])

    guess = np.interp(travelled, travelled[observed], matched)
    return project_points(track, path, guess, reach=max(stations[1], marks[1] / 20))


def _station_count(track: Track) -> float:
    turning = polyline.turn_angles(track.points, track.closed).sum()
    return float(np.clip(STATIONS_PER_RADIAN * turning, *STATION_RANGE))


def _candidates(track: Track, stations: Array, points: Array, wrong_way_cost: float) -> tuple[Array, Array]:
    """For points (M, D): the places (M, K) at which the track passes nearest, and their costs in metres."""
    dimensions = points.shape[1]
    places = track.position(stations)[:, :dimensions]
    distances, nearest = map(np.asarray, scipy.spatial.KDTree(places).query(points, NEIGHBOUR_COUNT))
    is_local_minimum = np.ones(nearest.shape, bool)
    for side in (-1, 1):
        beside = places.take(nearest + side, axis=0, mode="wrap" if track.closed else "clip")
        is_local_minimum &= norm(beside - points[:, None]) >= distances - TIE_M
    ranks = np.argsort(~is_local_minimum, axis=1, kind="stable")[:, :CANDIDATE_COUNT]
    # Where there are too few, the nearest repeats.
    ranks *= np.take_along_axis(is_local_minimum, ranks, axis=1)
    guesses = stations[np.take_along_axis(nearest, ranks, axis=1)]
    candidates = project_points(track, points[:, None], guesses, stations[1] / 2, rounds=1)
    costs = norm(track.position(candidates)[..., :dimensions] - points[:, None])
    if wrong_way_cost:
        cosines = dot(track.tangent(candidates)[..., :dimensions], polyline.tangents(points, False)[:, None])
        costs += wrong_way_cost * (1 - cosines) / 2
    return candidates, costs


def _likeliest(track: Track, candidates: Array, emission_costs: Array, travelled: Array) -> Array:
    """The likeliest of the candidates (M, K) of points that lie `travelled` (M,) along a path.

    A transition's cost is how much its length along the track differs from the length of the path.
    """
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
    is_forward = (
        np.abs(forward - path_steps) <= np.abs(backward + path_steps) + FORWARD_BIAS * path_steps + TIE_M
    )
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
