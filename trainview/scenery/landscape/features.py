"""What stands on the land: woods, hedges, villages, a station or a stand, and poles beside the line."""

from dataclasses import dataclass, fields
from enum import Enum, auto
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array
from trainview.scenery.landscape.corridor import Corridor
from trainview.scenery.landscape.land_use import LandUse, Use
from trainview.scenery.landscape.terrain import Terrain

SIGHT_SLOPE, SIGHT_REACH = (
    0.2,
    8.5,
)  # within reach of a deck, nothing rises above the lowest camera's line of sight
MIN_CLEARANCE = 0.9  # from a deck's edge to a tree's crown or a house's wall
TREES_PER_LENGTH = 7  # tried for each car length of track
MAX_TREE_TRIALS = 14_000
TREE_REACH = 34  # to each side of the track
LONE_TREE_SHARE = 0.025  # of the trials outside woods
TREE_SPACING = 0.95
HOUSE_SPACING = 1.7
POLE_SPACING, POLE_ASIDE = 4.5, 0.42
MAX_POLES = 3000
STATION_LENGTH = 6
PLATFORM_WIDTH = 0.5
STAND_ASIDE = 1.7


class Kind(Enum):
    """What a feature is. Each has a model that fills a unit box."""

    BROADLEAF = auto()
    CONIFER = auto()
    BUSH = auto()
    HOUSE = auto()
    CHURCH = auto()
    PLATFORM = auto()
    CANOPY = auto()
    STAND = auto()
    POLE = auto()


TREES = (Kind.BROADLEAF, Kind.CONIFER)
PLANTS = (*TREES, Kind.BUSH)


@dataclass(frozen=True, eq=False)
class Features:
    """N things of one kind."""

    kind: Kind
    places: Array
    """x + iy."""
    feet: Array
    """The height of each one's base."""
    headings: Array
    """The way that its x faces, as a unit x + iy."""
    sizes: Array
    """(N, 3): length, width and height."""
    shades: Array
    """From 0 to 1: which of its kind's colours it has."""

    @classmethod
    def from_broadcast(
        cls,
        kind: Kind,
        places: Array,
        feet: ArrayLike,
        headings: ArrayLike,
        sizes: ArrayLike,
        shades: ArrayLike = 0,
    ) -> Self:
        feet, headings, shades = (
            np.broadcast_to(values, places.shape) for values in (feet, headings, shades)
        )
        return cls(kind, places, feet, headings, np.broadcast_to(sizes, (len(places), 3)), shades)

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, which: Array) -> "Features":
        return Features(self.kind, *(getattr(self, field.name)[which] for field in fields(self)[1:]))

    @property
    def radii(self) -> Array:
        """Of a circle that holds each one, seen from above."""
        is_round = self.kind in PLANTS
        return self.sizes[:, 0] / 2 if is_round else np.hypot(*self.sizes[:, :2].T) / 2


@dataclass(frozen=True, eq=False)
class Planter:
    """Places features on the land."""

    corridor: Corridor
    terrain: Terrain
    land_use: LandUse
    is_embanked: Array
    """For each of the corridor's samples."""
    is_road: bool
    random: np.random.Generator

    def all(self) -> list[Features]:
        at_start = self._stand() if self.is_road else self._station()
        buildings = [*at_start, *self._villages(at_start)]
        plants = [self._away_from(buildings, plants) for plants in (*self._trees(), self._bushes())]
        return [features for features in (*buildings, *plants, *self._poles()) if len(features)]

    def _trees(self) -> list[Features]:
        random, corridor = self.random, self.corridor
        count = min(int(TREES_PER_LENGTH * len(corridor) * corridor.spacing) + 2500, MAX_TREE_TRIALS)
        samples = random.integers(len(corridor), size=count)
        places = corridor.places[samples] + TREE_REACH * random.random(count) ** 1.2 * _turns(random, count)
        uses = self.land_use.at(places)
        is_lone = (random.random(count) < LONE_TREE_SHARE) & (uses != Use.FIELD)
        places = _spaced(places[(uses == Use.WOOD) | is_lone], TREE_SPACING)
        is_conifer = self.land_use.conifers(places) + random.normal(0, 0.35, len(places)) > 0.25
        trees = []
        for kind, own, shape in (
            (Kind.CONIFER, is_conifer, [0.85, 0.85, 1.5]),
            (Kind.BROADLEAF, ~is_conifer, [1.15, 1.15, 1.2]),
        ):
            sizes = random.uniform(0.7, 1.3, (own.sum(), 1)) * shape
            shades = np.clip(
                0.4 + 0.2 * self.land_use.autumn(places[own]) + random.normal(0, 0.17, own.sum()), 0, 1
            )
            trees.append(self._standing(kind, places[own], _turns(random, own.sum()), sizes, shades))
        return trees

    def _bushes(self) -> Features:
        """In clumps near the line, where they give a sense of speed, and in hedges between fields."""
        random, corridor = self.random, self.corridor
        count = min(int(0.8 * len(corridor) * corridor.spacing), MAX_TREE_TRIALS // 4)
        samples = random.integers(len(corridor), size=count)
        aside = (corridor.half_widths[samples] + random.uniform(1.1, 3.2, count)) * random.choice(
            [-1, 1], count
        )
        near = corridor.places[samples] + corridor.lefts[samples] * aside
        near = near[self.land_use.conifers(5 * near) > 0.4]
        hedges = self.land_use.hedge_places()
        places = np.r_[
            near, hedges[corridor.clearance(hedges)[0] < SIGHT_REACH * 1.5][: MAX_TREE_TRIALS // 6]
        ]
        sizes = random.uniform(0.6, 1.25, (len(places), 1)) * [0.52, 0.52, 0.34]
        return self._standing(
            Kind.BUSH, places, _turns(random, len(places)), sizes, random.random(len(places))
        )

    def _villages(self, taken: list[Features]) -> list[Features]:
        random = self.random
        groups = []
        for village in self.land_use.villages:
            lots = village.lots(HOUSE_SPACING)
            lots = lots[random.random(len(lots)) < 0.8]
            sizes = random.uniform([0.8, 0.6, 0.55], [1.3, 0.8, 0.85], (len(lots), 3))
            headings = village.heading * np.where(random.random(len(lots)) < 0.25, 1j, 1)
            houses = self._standing(
                Kind.HOUSE, lots, headings, sizes, random.random(len(lots)), may_shrink=False
            )
            houses = self._away_from(taken, houses)
            if len(houses):
                furthest = self.corridor.clearance(houses.places)[0].argmax()
                church = self._standing(
                    Kind.CHURCH, houses.places[[furthest]], village.heading, [1.5, 0.7, 1.9], 0
                )
                groups += [houses[np.arange(len(houses)) != furthest], church]
        return groups

    def _station(self) -> list[Features]:
        """A platform on each side of the start, and a canopy and a house on the side that has room."""
        samples = self._along_start(STATION_LENGTH, 0.5)
        groups = []
        for side in (1, -1):
            platform = self._beside(Kind.PLATFORM, samples, side, 0.02, [0.56, PLATFORM_WIDTH, 0.13], 0)
            is_clear = len(platform) == len(samples)
            if is_clear:
                groups.append(platform)
            if is_clear and len(groups) == 1:
                groups.append(self._beside(Kind.CANOPY, samples[3:-3], side, 0.3, [0.56, 0.34, 0.42], 0.13))
                middle = samples[[len(samples) // 2]]
                groups.append(self._beside(Kind.PLATFORM, middle, side, PLATFORM_WIDTH, [2.3, 1.1, 0.12], 0))
                groups.append(
                    self._beside(Kind.HOUSE, middle, side, PLATFORM_WIDTH + 0.25, [1.9, 0.7, 0.7], 0.12)
                )
        return groups

    def _stand(self) -> list[Features]:
        samples = self._along_start(5, 1.0)
        sides = [
            self._beside(Kind.STAND, samples, side, STAND_ASIDE, [1.02, 1.1, 0.8], 0) for side in (1, -1)
        ]
        return [max(sides, key=len)]

    def _poles(self) -> list[Features]:
        """Telegraph poles beside rails."""
        if self.is_road:
            return []
        corridor = self.corridor
        stride = max(round(POLE_SPACING / corridor.spacing), len(corridor) // MAX_POLES, 1)
        samples = np.arange(stride, len(corridor), stride)
        is_away = np.abs(corridor.places[samples] - corridor.places[0]) > STATION_LENGTH
        samples = samples[self.is_embanked[samples] & is_away]
        return [self._beside(Kind.POLE, samples, -1, POLE_ASIDE, [0.025, 0.2, 0.62], 0)]

    def _along_start(self, length: float, step: float) -> Array:
        """Samples of the first track, about `step` apart, that stretch back from its start; or on, if it is open."""
        corridor = self.corridor
        own = np.flatnonzero(corridor.lines == 0)
        is_closed = abs(corridor.places[own[-1]] - corridor.places[0]) < 2 * corridor.spacing
        offsets = np.arange(0, length, step) - (length - 1) * is_closed
        samples = own.take((offsets / corridor.spacing).round().astype(int), mode="wrap")
        return samples[np.diff(samples, prepend=-1) != 0]

    def _beside(
        self, kind: Kind, samples: Array, side: int, gap: float, size: ArrayLike, lift: float
    ) -> Features:
        """At the deck's level, `gap` from its edge, with its left away from the track, and on no other deck."""
        corridor = self.corridor
        width = np.asarray(size)[1]
        outward = side * corridor.lefts[samples]
        places = corridor.places[samples] + outward * (corridor.half_widths[samples] + gap + width / 2)
        features = Features.from_broadcast(
            kind, places, corridor.heights[samples] + lift, -1j * outward, size
        )
        corners = places[:, None] + (-1j * outward)[:, None] * np.asarray(size)[0] / 2 * np.array([-1, 0, 1])
        far_edges = corners + outward[:, None] * width / 2
        has_room = corridor.clearance(far_edges)[0].min(axis=1) > 0.75 * (gap + width)
        return features[has_room & corridor.is_level[samples] & ~corridor.is_overpass[samples]]

    def _standing(
        self,
        kind: Kind,
        places: Array,
        headings: ArrayLike,
        sizes: ArrayLike,
        shades: ArrayLike,
        may_shrink: bool = True,
    ) -> Features:
        """On the ground, out of the water, clear of the tracks, and low enough for the cameras to see over."""
        features = Features.from_broadcast(kind, places, self.terrain.field(places), headings, sizes, shades)
        clearances, _ = self.corridor.clearance(places)
        headroom = self.corridor.ceiling(places, SIGHT_SLOPE) + 0.25 - features.feet
        scales = np.where(clearances < SIGHT_REACH, np.minimum(headroom / features.sizes[:, 2], 1), 1)
        is_kept = (clearances > features.radii + MIN_CLEARANCE) & (scales > (0.6 if may_shrink else 0.95))
        is_kept &= self.terrain.shore_radii(places) > 1.12
        return Features(
            kind, places, features.feet, features.headings, features.sizes * scales[:, None], features.shades
        )[is_kept]

    @staticmethod
    def _away_from(others: list[Features], features: Features) -> Features:
        is_clear = np.ones(len(features), bool)
        for other in others:
            distances = np.abs(features.places[:, None] - other.places)
            is_clear &= (distances > features.radii[:, None] + other.radii).all(axis=1)
        return features[is_clear]


def _turns(random: np.random.Generator, count: int) -> Array:
    return np.exp(2j * np.pi * random.random(count))


def _spaced(places: Array, spacing: float) -> Array:
    """At most one in each square of that side."""
    _, firsts = np.unique((places / spacing).round(), return_index=True)
    return places[firsts]
