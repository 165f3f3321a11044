"""Finding one typical lap in paths, with no course given.

A path that goes round a circuit returns to each place, facing the same way, one lap further on. So places along
the path vote for the distances after which it returns, as in a recurrence plot, and the shortest distance that
many vote for is the lap's length. Roads in and out, pit lanes and crossings do not vote.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from trainview.analysis.stints import Stint
from trainview.arrays import Array, dot, norm, unit
from trainview.track import polyline
from trainview.track.centre_line import is_loop

# How near a path must come to a place, to have returned to it:
LOGGED_REACH_EXTENTS = 0.06
DRAWN_REACH_EXTENTS = 0.003
GPS_REACH_M = 15  # two laps may each have drifted by 5 m, and have taken different lines
MAX_GPS_REACH_EXTENTS = 0.12
MAX_LANE_EXTENTS = 0.012  # returns that all lie further to one side are on the next lane of a spiral
MIN_HEADING_COSINE = 0.7

MIN_LAP_REACHES = 4  # a shorter loop is a spin
SAMPLES_PER_REACH = 4
SAMPLES_PER_EXTENT = 250
MAX_SAMPLES = 60_000  # of a longer path, the middle part is enough
PROBES = 400
RETURNS_PER_PROBE = 6
LENGTH_SPREAD = 0.025  # laps differ in length by this share, either way
SIMILAR_LENGTH = 0.2  # and by this share, if one cuts the course
MIN_VOTE_SHARE = 0.5  # of the most votes. Two laps get many too, and more if every other lap pits
MAX_BLIND_SHARE = 0.12  # a line across a dropout is shorter than the way that was driven
MIN_REPEATED_LAPS = 1.7
MIN_EXPLAINED = 0.6  # the path's share on the circuit, times the laps: a route may circle a park once

MAX_CANDIDATES = 40
CANDIDATE_SAMPLES = 150
PACE_WEIGHT = 0.3  # among equally popular laps, a pit lane is slower and a short cut is shorter
USUAL_LENGTH_WEIGHT = 0.3  # of two layouts, the one that was driven more is the course
LONGER_LAYOUT_MERIT = 0.14  # and if both were driven as much, the longer one, so that a short cut cannot win
LAYOUT_STEP = 1.04  # in length, from one layout to the next. Noise spreads lengths, but leaves no such step
RACING_SPEED = 0.88  # of the quickest loop's. A slower one may be longer because of a spin or a pit lane
SEAM_WEIGHT = 0.05
LATENESS_WEIGHT = 0.01  # of equal laps, the first is taken


@dataclass(frozen=True, eq=False)
class Loop:
    """A part of a stint that ends where it began, between two distances along its path."""

    stint: Stint
    start: float
    stop: float
    has_returned: bool
    """It reached its start again. Otherwise it is a whole stint, which stops near its start."""

    @property
    def length(self) -> float:
        return self.stop - self.start

    @property
    def speed(self) -> float:
        """Its mean, without a wait at either end."""
        inner_ends = np.array([self.start, self.stop]) + np.array([1, -1]) * self.length / CANDIDATE_SAMPLES
        times = np.interp(inner_ends, self.stint.travelled, self.stint.times)
        return float(np.ptp(inner_ends) / np.ptp(times))

    def samples(self) -> tuple[Array, Array]:
        """Its points (N, 2 or 3) and times (N,). What is left between its ends is shared out along it."""
        stint = self.stint
        if not self.has_returned:
            return stint.points, stint.times
        margin = np.median(np.diff(stint.travelled)) / 5  # a point this near the end is the start again
        inside = (stint.travelled > self.start + margin) & (stint.travelled < self.stop - margin)
        at = np.r_[self.start, stint.travelled[inside], self.stop]
        points = polyline.interpolate(at, stint.travelled, stint.points)
        points += np.outer((at - self.start) / self.length, points[0] - points[-1])
        return points[:-1], np.interp(at[:-1], stint.travelled, stint.times)


@dataclass(frozen=True, eq=False)
class _Laps:
    """The loops of about one length that a stint holds."""

    loops: list[Loop]
    explained: float
    """How many metres of its path they account for."""
    spread: float = 0
    """How far apart its laps usually lie."""

    @property
    def length(self) -> float:
        return float(np.median([loop.length for loop in self.loops]))


def find_loop(stints: Sequence[Stint], is_drawn: bool = False) -> Loop | None:
    """The most typical lap in any of the stints; or None, if they follow no circuit."""
    found = [laps for stint in stints if (laps := _laps_of(stint, _reach(stint, is_drawn)))]
    if not found:
        return None
    lengths = np.array([laps.length for laps in found])
    are_alike = np.abs(np.log(lengths / lengths[:, None])) < SIMILAR_LENGTH
    chosen = are_alike[(are_alike @ [laps.explained for laps in found]).argmax()]
    found = [laps for laps, is_chosen in zip(found, chosen) if is_chosen]
    circling = {laps.loops[0].stint for laps in found}
    widest_other = max((stint.extent for stint in stints if stint not in circling), default=0)
    if widest_other > sum(laps.explained for laps in found):
        return None  # one run went round in circles, and the others went on
    loops = [loop for laps in found for loop in laps.loops]
    reach = _reach(loops[0].stint, is_drawn)
    radius = np.clip(4 * max(laps.spread for laps in found), reach / 4, reach)
    return _most_typical(loops, stints, float(radius))


def _reach(stint: Stint, is_drawn: bool) -> float:
    if stint.is_gps:
        return min(GPS_REACH_M, MAX_GPS_REACH_EXTENTS * stint.extent)
    return stint.extent * (DRAWN_REACH_EXTENTS if is_drawn else LOGGED_REACH_EXTENTS)


@dataclass(frozen=True, eq=False)
class _Returns:
    """Each time that a path comes back to one of its probes. The arrays are (R,)."""

    starts: Array
    """The probe's distance along the path."""
    lengths: Array
    """How much further on the path came back."""
    offsets: Array
    """How far to the left of the probe it then passed."""
    probe_spacing: float
    searched: float
    """The length of the part of the path that was probed."""


def _laps_of(stint: Stint, reach: float) -> _Laps | None:
    returns = _returns(stint, reach)
    max_offset = np.inf if stint.is_gps else MAX_LANE_EXTENTS * stint.extent
    circuits = []
    for voters, votes in _peaks(returns, max_offset):
        length = float(np.median(returns.lengths[voters]))
        are_similar = np.abs(np.log(returns.lengths / length)) < SIMILAR_LENGTH
        returning = len(np.unique(returns.starts[are_similar]))
        explained = min(length + returning * returns.probe_spacing, returns.searched)
        laps = explained / length
        if laps * explained / returns.searched < MIN_EXPLAINED:
            continue
        similar = are_similar if laps > MIN_REPEATED_LAPS else voters
        pairs = zip(returns.starts[similar].tolist(), returns.lengths[similar].tolist())
        loops = [Loop(stint, start, start + loop_length, True) for start, loop_length in pairs]
        circuits.append((votes, _Laps(loops, explained, float(np.median(np.abs(returns.offsets[voters]))))))

    most_votes = max((votes for votes, _ in circuits), default=0)
    repeated = [
        laps
        for votes, laps in circuits
        if votes >= MIN_VOTE_SHARE * most_votes and laps.explained > MIN_REPEATED_LAPS * laps.length
    ]
    if repeated:
        return min(repeated, key=lambda laps: laps.length)
    single = max((laps for _, laps in circuits), key=lambda laps: laps.explained, default=None)
    length = float(stint.travelled[-1])
    explains_all = single and single.explained > (1 - LENGTH_SPREAD) * length
    if not explains_all and _stops_near_start(stint, reach):
        return _Laps([Loop(stint, 0, length, False)], length)
    return single


def _returns(stint: Stint, reach: float) -> _Returns:
    length = stint.travelled[-1]
    spacing = min(reach / SAMPLES_PER_REACH, stint.extent / SAMPLES_PER_EXTENT)
    searched = min(length, MAX_SAMPLES * spacing)
    at = (length - searched) / 2 + polyline.stations(searched, spacing, False)
    points = polyline.interpolate(at, stint.travelled, stint.plan)
    tangents = polyline.tangents(points, False)
    stride = max(len(points) // PROBES, 1)

    probe_tree, path_tree = scipy.spatial.KDTree(points[::stride]), scipy.spatial.KDTree(points)
    pairs = probe_tree.sparse_distance_matrix(path_tree, reach, output_type="ndarray")
    probes, places, distances = pairs["i"] * stride, pairs["j"], pairs["v"]
    is_return = at[places] - at[probes] > MIN_LAP_REACHES * reach
    is_return &= dot(tangents[probes], tangents[places]) > MIN_HEADING_COSINE
    probes, places = _nearest_of_each_pass(
        probes[is_return], places[is_return], distances[is_return], 3 * reach / spacing
    )

    misses = points[places] - points[probes]
    forward = unit(tangents[probes] + tangents[places])
    stops = at[places] - dot(misses, forward)
    offsets = forward[:, 0] * misses[:, 1] - forward[:, 1] * misses[:, 0]
    # Where the path ends or turns off before it reaches a probe, its nearest point is not abreast of that probe.
    is_abreast = (np.abs(stops - at[places]) < 2 * spacing) & (stops <= length * (1 + 1e-9))
    starts = at[probes]
    unseen = np.r_[0, np.cumsum(np.diff(stint.travelled) * stint.is_blind)]
    blind_shares = np.diff(np.interp([starts, stops], stint.travelled, unseen), axis=0)[0] / (stops - starts)
    is_seen = blind_shares < MAX_BLIND_SHARE
    kept = is_abreast & is_seen if (is_abreast & is_seen).any() else is_abreast
    return _Returns(starts[kept], (stops - starts)[kept], offsets[kept], stride * (at[1] - at[0]), searched)


def _nearest_of_each_pass(
    probes: Array, places: Array, distances: Array, pass_gap: float
) -> tuple[Array, Array]:
    """Of pairs of samples, the nearest in each of a probe's first passes. Passes are `pass_gap` samples apart."""
    order = np.lexsort([places, probes])
    probes, places, distances = probes[order], places[order], distances[order]
    starts_pass = (np.diff(probes, prepend=-1) > 0) | (np.diff(places, prepend=0) > pass_gap)
    nearest = np.lexsort([distances, np.cumsum(starts_pass)])[starts_pass]
    probes, places = probes[nearest], places[nearest]
    is_early = np.arange(len(probes)) - np.searchsorted(probes, probes) < RETURNS_PER_PROBE
    return probes[is_early], places[is_early]


def _peaks(returns: _Returns, max_offset: float) -> list[tuple[Array, int]]:
    """For each length that is voted for, most votes first: which returns have it, and from how many probes."""
    logs = np.log(returns.lengths)
    is_free = np.ones(len(logs), bool)
    peaks = []
    for _ in range(2 * RETURNS_PER_PROBE):
        free = np.sort(logs[is_free])
        if not len(free):
            break
        votes = np.searchsorted(free, free + 2 * LENGTH_SPREAD) - np.arange(len(free))
        low = free[votes.argmax()]
        voters = is_free & (logs >= low) & (logs <= low + 2 * LENGTH_SPREAD)
        is_free &= ~voters
        if abs(np.median(returns.offsets[voters])) < max_offset:
            peaks.append((voters, len(np.unique(returns.starts[voters]))))
    return peaks


def _stops_near_start(stint: Stint, reach: float) -> bool:
    """Whether the stint is one lap as a whole. One that comes back along the way that it left is not."""
    points = polyline.resample(stint.plan, False, stint.travelled[-1] / 100)
    leaves, arrives = unit(points[[1, -1]] - points[[0, -2]])
    is_near = stint.is_gps and norm(points[-1] - points[0]) < min(reach, stint.travelled[-1] / 20)
    return bool((is_near or is_loop(points)) and dot(leaves, arrives) > -MIN_HEADING_COSINE)


def _layouts(lengths: Array) -> Array:
    """For each loop, the number of its layout, from 0 for the shortest."""
    ordered = np.sort(lengths)
    shortest_of_each = ordered[1:][ordered[1:] > LAYOUT_STEP * ordered[:-1]]
    return np.searchsorted(shortest_of_each, lengths, "right")


def _most_typical(loops: Sequence[Loop], stints: Sequence[Stint], radius: float) -> Loop:
    """The loop along which the paths pass most often."""
    if len(loops) == 1:
        return loops[0]
    total = sum(stint.travelled[-1] for stint in stints)
    spacing = max(radius / 2, total / MAX_SAMPLES)
    tree = scipy.spatial.KDTree(
        np.vstack([polyline.resample(stint.plan, False, spacing) for stint in stints])
    )
    radius = max(radius, 2 * spacing)
    layouts = _layouts(np.array([loop.length for loop in loops]))
    ranks = np.unique(np.linspace(0, len(loops) - 1, MAX_CANDIDATES).astype(int)).tolist()
    top_speed = max(loops[rank].speed for rank in ranks)

    def score(rank: int) -> float:
        loop = loops[rank]
        stint = loop.stint
        at = np.linspace(loop.start, loop.stop, CANDIDATE_SAMPLES)
        points = polyline.interpolate(at, stint.travelled, stint.plan)
        popularity = np.log1p(tree.query_ball_point(points, radius, return_length=True)).mean()
        blind_share = stint.is_blind[np.searchsorted(stint.travelled, at[1:-1]) - 1].mean()
        seam = norm(points[-1] - points[0]) / radius
        pace = np.log(loop.length * loop.speed)
        usualness = np.mean(layouts == layouts[rank])
        merit = popularity + PACE_WEIGHT * pace + USUAL_LENGTH_WEIGHT * usualness
        if layouts[rank] > 0 and loop.speed > RACING_SPEED * top_speed:
            merit += LONGER_LAYOUT_MERIT
        return merit - blind_share - SEAM_WEIGHT * seam - LATENESS_WEIGHT * (rank > 0)

    return loops[max(ranks, key=score)]
