"""A sea: its surface, its bed, and the islands that rise from it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, as_complex, as_points
from trainview.track import car
from trainview.track.spline import Track

# An island's radial profile: a summit, a hillside, a beach, a lagoon and a drop to the bed.
# RINGS are distances from its centre, in shore radii. RING_HEIGHTS are shares of the island's
# height or, where negative, of the sea's depth.
RINGS = np.array([0, 0.14, 0.28, 0.42, 0.56, 0.7, 0.84, 1, 1.18, 1.36, 1.54, 1.76, 2, 2.25, 2.5])
RING_HEIGHTS = np.array(
    [1, 0.97, 0.86, 0.66, 0.42, 0.22, 0.1, 0, -0.035, -0.09, -0.22, -0.48, -0.76, -0.94, -1]
)
# The shore is a circle plus these harmonics: cycles round the island, and amplitude in shore radii.
SHORE_HARMONICS = ((2, 0.11), (3, 0.08), (5, 0.035))
PHASE_STEP_RAD = 2.4  # from one island to the next: the golden angle, so that no two look alike

CUT_SUBDIVISIONS = 4  # of each cell of the islands' meshes, where they have cuttings
CUT_CELL_RADII = (
    0.09  # the largest such cell, in shore radii: a cutting is this much wider, or the mesh would bridge it
)
CUT_STEP_CARS = 0.5
CUT_SLOPE = 0.9  # of its sides


@dataclass(frozen=True, eq=False)
class Sea:
    """Water between two heights, with K islands. All sizes are in metres."""

    level: float
    bed: float
    visibility: float
    """The distance at which the water hides all but 1/e."""
    islands: Array
    """(K, 4) rows of x, y, the shore's mean radius, and the height above the sea."""
    cuttings: Array = field(default_factory=lambda: np.empty((0, 4)))
    """(M, 4) rows along the lines that run through islands: x, y, the cutting's floor, and its half width."""

    @property
    def subdivisions(self) -> int:
        """How finely the islands' meshes must divide the cells between `RINGS`."""
        return CUT_SUBDIVISIONS if len(self.cuttings) else 1

    @property
    def mesh_rings(self) -> Array:
        steps = np.arange((len(RINGS) - 1) * self.subdivisions + 1) / self.subdivisions
        return np.interp(steps, np.arange(len(RINGS)), RINGS)

    def cut_for(self, lines: Iterable[tuple[Track, float]]) -> "Sea":
        """With a cutting wherever a track, given with its cars' length, would run inside an island."""
        cuttings = [self.cuttings]
        for track, car_length in lines if len(self.islands) else ():
            s = track.stations(CUT_STEP_CARS * car_length)
            points = track.position(s)
            is_buried = points[:, 2] < self.floor(points)
            points = points[is_buried] - [0, 0, car.DECK_DEPTH * car_length]
            radii = self.islands[:, 2]
            nearest = (np.abs(as_complex(points)[:, None] - self._centres) / radii).argmin(axis=1)
            half_decks = car.deck_edges(track, car_length, s).max(axis=1)[is_buried]
            cuttings.append(
                np.c_[points, half_decks + CUT_STEP_CARS * car_length + CUT_CELL_RADII * radii[nearest]]
            )
        return replace(self, cuttings=np.vstack(cuttings))

    def floor(self, points: Array) -> Array:
        """The height (...) of the bed or the land under points (..., 2 or 3)."""
        offsets = as_complex(points)[..., None] - self._centres  # (..., K)
        rings = np.abs(offsets) / self._shore_radii(np.angle(offsets))
        shares = np.interp(rings, RINGS, RING_HEIGHTS)
        depth = self.level - self.bed
        heights = shares * np.where(shares > 0, self.islands[:, 3], depth)
        land = self.level + heights.max(axis=-1, initial=-depth)
        if not len(self.cuttings):
            return land
        distances, nearest = self._cutting_tree.query(points[..., :2])
        _, _, floors, half_widths = np.moveaxis(self.cuttings[nearest], -1, 0)
        return np.minimum(land, floors + CUT_SLOPE * np.maximum(distances - half_widths, 0))

    def island_points(self, bearings: Array, rings: Array) -> Array:
        """Points (..., K, 3) on the floor round each island, at bearings and distances in shore radii (...)."""
        offsets = (rings * np.exp(1j * bearings))[..., None] * self._shore_radii(bearings[..., None])
        plan = as_points(self._centres + offsets)
        return np.concatenate([plan, self.floor(plan)[..., None]], axis=-1)

    @cached_property
    def _cutting_tree(self) -> KDTree:
        return KDTree(self.cuttings[:, :2])

    @cached_property
    def _centres(self) -> Array:
        return as_complex(self.islands)

    def _shore_radii(self, bearings: Array) -> Array:
        """The distance (..., K) from each island's centre to its shore, at bearings (..., K or 1)."""
        phases = PHASE_STEP_RAD * np.arange(1, len(self.islands) + 1)
        waves = (size * np.sin(cycles * bearings + phases * cycles**2) for cycles, size in SHORE_HARMONICS)
        return self.islands[:, 2] * (1 + sum(waves))
