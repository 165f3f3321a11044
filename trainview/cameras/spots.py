"""Where the trackside camera stands.

A lap is divided into equal sectors. For each, a grid of candidate spots beside the line is scored by
what each would see of the train along the whole sector, and the best one is taken. Where no one spot
sees it all, each half of the sector may get its own.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from trainview.arrays import UP, Array, cross, dot, norm, unit
from trainview.cameras.coaches import hidden_by_coaches
from trainview.options.cameras import Spot
from trainview.scenery.structures import Scenery
from trainview.track import car
from trainview.track.crossings import crossing_positions
from trainview.track.spline import Track

SECTOR_CARS = 34  # about five seconds at the default speed
SAMPLES_PER_SECTOR = 48  # places at which the train must be seen
SECTOR_PARTS = np.array([[0, 1], [0, 0.5], [0.5, 1]])  # the whole, and its halves
# A candidate is a share of the sector, then car lengths to the left and up.
# These stand late in the sector, so that the train mostly comes toward them.
CANDIDATES = np.array(list(product((0.5, 0.64, 0.78, 0.88), (-3.2, -1.6, 1.6, 3.2), (0.55, 1.3, 2.8))))
# Where none of those sees everything, the search widens.
FALLBACK_CANDIDATES = np.array(
    list(product(np.linspace(0.1, 1, 7), (-5, -2.2, -1, 1, 2.2, 5), (0.45, 2, 4.5, 8)))
)
BOARD_LIFT_CARS = (
    1.4  # over a contest's board: from lower down, its line is seen edge on against the hoardings
)
CLEARANCE_CARS = 0.5  # from the floor and from obstacles, so that nothing fills the picture
BEND_REACH_CARS = 3  # a bend is measured from this far before a spot to this far after it
MAX_BRIDGE_ANGLE_RAD = 0.3  # a bridge this near the sight line is in the picture

# The terms of a score. One hidden sample costs more than any one of the bonuses gives.
VISIBILITY_WEIGHT = 160  # times the share of the sector that is seen
COACH_WEIGHT = 80  # off, times the share in which the train's own coaches hide its lead car
DISTANCE_WEIGHT = 0.35  # off, for each car length from the train and above it
OUTSIDE_WEIGHT = 0.5  # for the outside of a bend
BRIDGE_WEIGHT = 0.8  # times the share of the sector that has a bridge in the picture
SPLIT_PENALTY = 3  # for the extra cut; about one hidden sample
COLLISION_PENALTY = 1000  # outweighs all the rest


class _ScoredSpot(NamedTuple):
    spot: Spot
    score: float
    visible_share: float


class SpotPlanner:
    """The spots along one track: the user's, or else chosen when first needed."""

    def __init__(
        self,
        track: Track,
        car_length: float,
        scenery: Scenery,
        given: Sequence[Spot],
        strays: tuple[Array, Array],
        is_on_board: bool = False,
    ) -> None:
        """`strays` has the distances (N,) and the positions (N, 3) of places off the track that runs visit."""
        self._strays = strays
        self._lift = BOARD_LIFT_CARS if is_on_board else 0
        self._track = track
        self._car_length = car_length
        self._scenery = scenery
        given = sorted(given, key=lambda spot: spot.begin)
        self._spots = {sector: [spot] for sector, spot in enumerate(given)}
        if given:
            self._sector_starts = np.array([spot.begin for spot in given])
        else:
            count = max(round(track.length / (SECTOR_CARS * car_length)), 2)
            self._sector_starts = np.arange(count) * track.length / count

    def position(self, distance: float) -> Array:
        """Where the camera stands (3,) while the lead car is at this distance."""
        closed = self._track.closed
        if closed:
            distance %= self._track.length
        sector = int(np.searchsorted(self._sector_starts, distance, side="right")) - 1
        if sector < 0:
            sector = len(self._sector_starts) - 1 if closed else 0
        spots = self._sector_spots(sector)
        return np.array(spots[-1 if distance >= spots[-1].begin else 0].position)

    def all(self) -> list[Spot]:
        """Every spot, in order along the track."""
        return [spot for sector in range(len(self._sector_starts)) for spot in self._sector_spots(sector)]

    def _sector_spots(self, sector: int) -> list[Spot]:
        """One for the whole sector, or one for each half."""
        if sector not in self._spots:
            start = float(self._sector_starts[sector])
            bests = self._best_spots(start, CANDIDATES)
            if bests[0].visible_share < 1:
                pairs = zip(bests, self._best_spots(start, FALLBACK_CANDIDATES))
                bests = [max(pair, key=lambda best: best.score) for pair in pairs]
            whole, *halves = bests
            is_split = np.mean([half.score for half in halves]) > whole.score + SPLIT_PENALTY
            self._spots[sector] = [best.spot for best in (halves if is_split else [whole])]
        return self._spots[sector]

    def _best_spots(self, start: float, candidates: Array) -> list[_ScoredSpot]:
        """The best of the candidates (C, 3) for each of `SECTOR_PARTS` of the sector that begins at this distance."""
        track = self._track
        car_length = self._car_length
        sector_length = float(self._sector_starts[1])
        shares, asides, aboves = candidates.T
        s = start + shares * sector_length
        spots = self._spot_positions(s, asides, aboves)

        samples = np.linspace(start, start + sector_length, SAMPLES_PER_SECTOR)
        targets = track.position(samples) + track.up(samples) * car.HEIGHT * car_length / 2
        stray_distances, strays = self._strays_between(start, start + sector_length)
        is_visible = ~self._scenery.obscures(spots[:, None], np.vstack([targets, strays]), car_length)
        is_behind_coaches = hidden_by_coaches(track, car_length, spots[:, None], samples)
        distances = norm(targets - spots[:, None]).min(axis=1) / car_length + aboves
        collides = self._scenery.camera_obstacles.intersects(spots, spots, CLEARANCE_CARS * car_length)
        place_scores = (
            OUTSIDE_WEIGHT * self._outside_of_bend(s, asides)
            + BRIDGE_WEIGHT * self._bridge_shares(spots, targets, sector_length / 2)
            - DISTANCE_WEIGHT * distances
            - COLLISION_PENALTY * collides
        )

        bests = []
        watched = np.r_[samples, stray_distances]
        for begin, end in (start + sector_length * SECTOR_PARTS).tolist():
            is_own = (begin <= watched) & (watched <= end)
            visible_shares = is_visible[:, is_own].mean(axis=1)
            behind_coaches = is_behind_coaches[:, is_own[: len(samples)]].mean(axis=1)
            scores = place_scores + VISIBILITY_WEIGHT * visible_shares - COACH_WEIGHT * behind_coaches
            best = scores.argmax()
            x, y, z = spots[best].tolist()
            bests.append(_ScoredSpot(Spot(begin, (x, y, z)), scores[best], visible_shares[best]))
        return bests

    def _strays_between(self, start: float, stop: float) -> tuple[Array, Array]:
        """Their distances and positions. There are no more than the track's own samples."""
        distances, positions = self._strays
        own = np.flatnonzero((start <= distances) & (distances <= stop))
        own = own[:: len(own) // SAMPLES_PER_SECTOR + 1]
        return distances[own], positions[own]

    def _spot_positions(self, s: Array, asides: Array, aboves: Array) -> Array:
        """Candidates in the world (C, 3). They move out to allow for a wide road, and up to clear the floor."""
        car_length = self._car_length
        left, right = car.deck_edges(self._track, car_length, s).T / car_length - car.DECK_WIDTH / 2
        asides = asides + np.sign(asides) * np.where(asides > 0, left, right)
        offsets = self._level_left(s) * asides[:, None] + UP * (aboves[:, None] + self._lift)
        spots = self._track.position(s) + car_length * offsets
        spots[:, 2] = np.maximum(spots[:, 2], self._scenery.floor(spots) + CLEARANCE_CARS * car_length)
        return spots

    def _level_left(self, s: Array) -> Array:
        return unit(cross(UP, self._track.tangent(s)))

    def _outside_of_bend(self, s: Array, asides: Array) -> Array:
        """For each candidate, from 1 on the outside of a sharp bend to −1 on the inside."""
        reach = BEND_REACH_CARS * self._car_length
        turn = self._track.tangent(s + reach) - self._track.tangent(s - reach)
        leftward = dot(turn, self._level_left(s))
        return np.clip(-leftward * np.sign(asides), -1, 1)

    def _bridge_shares(self, spots: Array, targets: Array, radius: float) -> Array:
        """For each spot (C, 3), the share of targets (N, 3) that it sees with a bridge in the picture.

        Only bridges within `radius` of the middle target count.
        """
        bridges = self._bridges[norm(self._bridges - targets[len(targets) // 2]) < radius]
        to_targets = unit(targets - spots[:, None])
        to_bridges = unit(bridges - spots[:, None])
        cosines = to_targets @ to_bridges.transpose(0, 2, 1)  # (C, N, bridges)
        return (cosines > np.cos(MAX_BRIDGE_ANGLE_RAD)).any(axis=2).mean(axis=1)

    @cached_property
    def _bridges(self) -> Array:
        return crossing_positions(self._track)
