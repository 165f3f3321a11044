"""The land that features are placed on, and the rules for where one may stand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from trainview.arrays import Array, as_points
from trainview.scenery.landscape.corridor import Corridor
from trainview.scenery.landscape.features import PLANTS, Features, Kind
from trainview.scenery.landscape.land_use import LandUse
from trainview.scenery.landscape.terrain import Terrain
from trainview.scenery.landscape.ways import Spans
from trainview.track import car

# Within this reach of a deck, nothing rises above the lowest camera's line of sight to a car's roof.
SIGHT_REACH = 8.5
SIGHT_SLOPE = 0.2
MIN_PLANT_SCALE = 0.6  # a plant may shrink this far to fit under that line
MIN_CLEARANCE = 0.9  # from a deck's edge to a tree's crown or a house's wall
ROOM_SHARE = 0.75  # of a thing's gap from its own deck, which it must keep from every deck
NEIGHBOURS = 4  # that are tested for touching: a large thing can be further off than small ones
STRAY_CLEARANCE = 0.8  # from the middle of a car
DRY_SHORE_RADII = 1.12  # beyond a lake's beach


@dataclass(frozen=True, eq=False)
class Site:
    """All that is settled before anything is built or planted."""

    corridor: Corridor
    spans: Sequence[Spans]
    """For each of the corridor's ways."""
    terrain: Terrain
    land_use: LandUse
    random: np.random.Generator
    strays: KDTree
    """Of places off the tracks where runs go."""

    def standing(
        self, kind: Kind, places: Array, headings: ArrayLike, sizes: ArrayLike, shades: ArrayLike = 0
    ) -> Features:
        """Those that are out of the water, clear of the tracks, and low enough for the cameras to see over."""
        features = Features.from_broadcast(kind, places, self.terrain.field(places), headings, sizes, shades)
        clearances, _ = self.corridor.clearance(places)
        headroom = self.corridor.ceiling(places, SIGHT_SLOPE) + car.HEIGHT - features.feet
        scales = np.where(clearances < SIGHT_REACH, np.minimum(headroom / features.sizes[:, 2], 1), 1)
        is_kept = scales >= (MIN_PLANT_SCALE if kind in PLANTS else 1)
        is_kept &= clearances > features.radii + MIN_CLEARANCE
        is_kept &= self.terrain.shore_radii(places) > DRY_SHORE_RADII
        return replace(features, sizes=features.sizes * scales[:, None])[is_kept]

    def has_room(self, places: Array, gap: Array | float) -> Array:
        """Whether places (...) that are `gap` from one deck are clear of all others too."""
        return self.corridor.clearance(places)[0] > ROOM_SHARE * gap

    def is_undriven(self, places: Array, radii: Array | float) -> Array:
        """Whether no run that leaves its track meets things of these radii at places (...)."""
        return np.asarray(self.strays.query(as_points(places))[0] > radii + STRAY_CLEARANCE)

    def count(self, spacing: float, most: int) -> int:
        """How many things there are if each takes `spacing` of track."""
        return min(round(self.corridor.length / spacing), most)

    def near_tracks(self, count: int, gaps: tuple[float, float]) -> Array:
        """Random places (count,) on both sides, whose distances from a deck's edge are within `gaps`."""
        corridor, random = self.corridor, self.random
        samples = random.integers(len(corridor), size=count)
        aside = (corridor.half_widths[samples] + random.uniform(*gaps, count)) * random.choice([-1, 1], count)
        return corridor.places[samples] + corridor.lefts[samples] * aside

    def turns(self, count: int) -> Array:
        """Random unit vectors (count,) as x + iy."""
        return np.exp(2j * np.pi * self.random.random(count))


def away_from(others: Sequence[Features], features: Features) -> Features:
    """Those that touch none of the others."""
    if not any(map(len, others)):
        return features
    places = np.concatenate([other.places for other in others])
    radii = np.concatenate([other.radii for other in others])
    distances, nearest = KDTree(as_points(places)).query(as_points(features.places), NEIGHBOURS)
    gaps = distances - radii.take(nearest, mode="clip")
    return features[gaps.min(axis=1) > features.radii]


def thinned(places: Array, spacing: float) -> Array:
    """At most one in each square of that side."""
    _, firsts = np.unique((places / spacing).round(), return_index=True)
    return places[firsts]
