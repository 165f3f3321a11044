"""The whole landscape, and what cameras and pillars need to know of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import ndimage

from trainview.arrays import UP, Array, as_complex, as_points, axes_from
from trainview.scenery.boxes import Boxes
from trainview.scenery.landscape.corridor import Corridor
from trainview.scenery.landscape.features import SIGHT_REACH, TREES, Features, Kind, Planter
from trainview.scenery.landscape.land_use import LandUse
from trainview.scenery.landscape.terrain import Terrain
from trainview.track.spline import Track

MAX_EMBANKMENT = 1.0  # a higher deck stands on a viaduct
MIN_EMBANKMENT_LENGTH = 4
BRIDGED_SHORE_RADII = 1.2
SOLID_SHARE = 0.7  # of a crown's width, which hides what is behind it
SEEN_THROUGH = (Kind.BUSH, Kind.POLE, Kind.PLATFORM)  # they are too low or too thin to hide a train


@dataclass(frozen=True, eq=False)
class Landscape:
    """Its parts are in car lengths from `origin`. Its methods take and give the world's metres."""

    origin: Array
    unit: float
    corridor: Corridor
    terrain: Terrain
    land_use: LandUse
    is_embanked: Array
    """For each of the corridor's samples. Elsewhere the deck is a bridge."""
    features: Sequence[Features]
    is_road: bool
    """Whether the first track is."""

    @classmethod
    def from_tracks(cls, tracks: Sequence[tuple[Track, float]], seed: int) -> Self:
        """For tracks, each with the length of its cars. The first one's cars set the scale."""
        first, unit = tracks[0]
        origin = first.points.mean(axis=0)
        random = np.random.default_rng(seed)
        corridor = Corridor.from_tracks(tracks, origin, unit)
        terrain = Terrain.from_corridor(corridor, random)
        land_use = LandUse.from_terrain(corridor, terrain, random)

        is_low = corridor.heights - terrain.field(corridor.places) < MAX_EMBANKMENT
        is_dry = terrain.shore_radii(corridor.places) > BRIDGED_SHORE_RADII
        window = max(round(MIN_EMBANKMENT_LENGTH / corridor.spacing), 1)
        is_embanked = is_low & is_dry & corridor.is_level & ~corridor.is_overpass
        is_embanked = ndimage.grey_opening(is_embanked.view(np.uint8), (window,)) > 0

        is_road = first.width is not None
        features = Planter(corridor, terrain, land_use, is_embanked, is_road, random).all()
        return cls(origin, unit, corridor, terrain, land_use, is_embanked, features, is_road)

    def floor(self, points: Array) -> Array:
        """The land's height (...) under points (..., 2 or 3)."""
        return self.origin[2] + self.unit * self.terrain.field(self.places_of(points))

    def places_of(self, points: Array) -> Array:
        return (as_complex(points) - as_complex(self.origin)) / self.unit

    def to_world(self, places: Array, heights: Array) -> Array:
        return self.origin + self.unit * np.concatenate([as_points(places), heights[..., None]], axis=-1)

    def along(self, flags: Array, line: int, distances: Array) -> Array:
        """Flags of the corridor's samples, at distances along one track: from 0 to 1 between samples."""
        own = self.corridor.lines == line
        return np.interp(distances, self.corridor.distances[own], flags[own])

    @property
    def occluders(self) -> Boxes:
        """What stands near enough to a track to come between it and a camera."""
        batches = []
        for features in self.features:
            if features.kind not in SEEN_THROUGH:
                near = features[self.corridor.clearance(features.places)[0] < SIGHT_REACH]
                is_tree = features.kind in TREES
                sizes = near.sizes * ([SOLID_SHARE, SOLID_SHARE, 1] if is_tree else 1)
                centres = self.to_world(near.places, near.feet + sizes[:, 2] / 2)
                axes = axes_from(np.c_[as_points(near.headings), np.zeros(len(near))], UP)
                batches.append(Boxes.from_broadcast(centres, axes, self.unit * sizes / 2))
        return Boxes.join(*batches)
