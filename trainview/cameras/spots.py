"""Where the trackside camera stands.

A lap is shared out in equal stretches. For each, spots beside the line are scored by what they would
see of the train along the whole stretch, and the best one owns it. Distances are in car lengths.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from trainview.arrays import UP, Array, cross, dot, norm, unit
from trainview.options.cameras import Spot
from trainview.scenery.structures import Scenery
from trainview.track import car
from trainview.track.crossings import crossing_positions
from trainview.track.spline import Track

STRETCH = 34  # about five seconds at the default speed
GLANCES = 48  # places along a stretch at which the train must be seen
# Candidates stand late in the stretch, so that the train mostly comes toward them.
CANDIDATES = np.array(list(product((0.5, 0.64, 0.78), (-3.2, -1.6, 1.6, 3.2), (0.55, 1.3, 2.8))))
# Where none of those sees everything, the search widens.
RESERVES = np.array(list(product(np.linspace(0.1, 1, 7), (-5, -2.2, -1, 1, 2.2, 5), (0.45, 2, 4.5))))
STANDING_ROOM = 0.5
SIGHT, NEARNESS, OUTSIDE, BRIDGE = 40, 0.35, 0.5, 0.8  # weights: one glance lost outweighs any one charm


class _Choice(NamedTuple):
    position: Array
    score: float
    seen: float


class SpotPlanner:
    """The spots along one track: the user's, or else chosen when first needed."""

    def __init__(self, track: Track, size: float, scenery: Scenery, given: Sequence[Spot] = ()) -> None:
        self._track, self._size, self._scenery = track, size, scenery
        given = sorted(given, key=lambda spot: spot.begin)
        count = max(round(track.length / (STRETCH * size)), 2)
        self._begins = np.array([spot.begin for spot in given] or np.arange(count) * track.length / count)
        self._positions = {index: np.array(spot.position) for index, spot in enumerate(given)}

    def position(self, distance: float) -> Array:
        """Where the camera stands while the lead car is at this distance."""
        if self._track.closed:
            distance %= self._track.length
        index = int(np.searchsorted(self._begins, distance, side="right")) - 1
        return self._position(index % len(self._begins) if self._track.closed else max(index, 0))

    def all(self) -> list[Spot]:
        return [
            Spot(begin, tuple(self._position(i).tolist())) for i, begin in enumerate(self._begins.tolist())
        ]

    def _position(self, index: int) -> Array:
        if index not in self._positions:
            best = self._best(self._begins[index], CANDIDATES)
            if best.seen < 1:
                best = max(best, self._best(self._begins[index], RESERVES), key=lambda choice: choice.score)
            self._positions[index] = best.position
        return self._positions[index]

    @cached_property
    def _bridges(self) -> Array:
        return crossing_positions(self._track)

    def _best(self, begin: float, candidates: Array) -> _Choice:
        length = self._begins[1]
        track, size, scenery = self._track, self._size, self._scenery
        share, aside, above = candidates.T
        at = begin + share * length
        left = unit(cross(UP, track.tangent(at)))
        aside = aside + np.sign(aside) * (car.deck_width(track, size) / size - car.DECK_WIDTH) / 2
        spots = track.position(at) + size * (left * aside[:, None] + UP * above[:, None])

        spots[:, 2] = np.maximum(spots[:, 2], scenery.floor(spots) + STANDING_ROOM * size)
        glances = np.linspace(begin, begin + length, GLANCES)
        train = track.position(glances) + track.up(glances) * car.HEIGHT * size / 2
        sight = train - spots[:, None]
        seen = 1 - scenery.obscures(spots[:, None], train).mean(axis=1)
        bend = track.tangent(at + 3 * size) - track.tangent(at - 3 * size)
        outside = np.clip(-dot(bend, left) * np.sign(aside), -1, 1)
        bridges = self._bridges[norm(self._bridges - train[GLANCES // 2]) < length / 2] - spots[:, None]
        framed = (unit(sight) @ unit(bridges).transpose(0, 2, 1) > np.cos(0.3)).any(axis=2).mean(axis=1)
        far = norm(sight).min(axis=1) / size + above
        score = SIGHT * seen - NEARNESS * far + OUTSIDE * outside + BRIDGE * framed
        best = (
            score := score - 1000 * scenery.camera_obstacles.intersects(spots, spots, STANDING_ROOM * size)
        ).argmax()
        return _Choice(spots[best], score[best], seen[best])
