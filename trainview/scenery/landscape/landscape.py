"""The whole landscape, and what cameras and pillars need to know of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import UP, Array, as_complex, as_points, axes_from
from trainview.scenery.boxes import Boxes
from trainview.scenery.landscape import plants, settlements, stations
from trainview.scenery.landscape.corridor import Corridor
from trainview.scenery.landscape.features import BUILDINGS, PLANTS, Features, Kind, joined_by_kind
from trainview.scenery.landscape.land_use import LandUse
from trainview.scenery.landscape.lineside import lineside
from trainview.scenery.landscape.site import SIGHT_REACH, Site, away_from
from trainview.scenery.landscape.terrain import Terrain
from trainview.scenery.landscape.ways import BANK_SLOPE, Spans, Way
from trainview.track import car
from trainview.track.spline import Track

MAX_EMBANKMENT = 1.0  # a higher deck stands on a viaduct
BRIDGED_SHORE_RADII = 1.2
# The shares of a feature's length and width that hide what is behind it. Other kinds are too low to hide a train.
SOLID_SHARES = dict.fromkeys(BUILDINGS, (1.0, 1.0)) | dict.fromkeys(PLANTS, (0.7, 0.7))
SOLID_SHARES |= dict.fromkeys([Kind.POLE, Kind.SIGNAL], (1.0, 0.15))
MASONRY = (Kind.HOUSE, Kind.BARN, Kind.CHURCH, Kind.WINDMILL, Kind.STAND, Kind.PLATFORM, Kind.BUFFER_STOP)


@dataclass(frozen=True, eq=False)
class Landscape:
    """Its parts are in car lengths from `origin`. Its methods take and give the world's metres."""

    origin: Array
    unit: float
    corridor: Corridor
    terrain: Terrain
    land_use: LandUse
    spans: Sequence[Spans]
    """For each track."""
    features: Sequence[Features]

    @classmethod
    def from_tracks(cls, tracks: Sequence[tuple[Track, float]], seed: int, strays: Array) -> Self:
        """For tracks, each with the length of its cars. The first one's cars set the scale.

        Nothing stands at `strays` (N, 3), where runs leave their track.
        """
        first, unit = tracks[0]
        origin = first.points.mean(axis=0)
        random = np.random.default_rng(seed)
        corridor = Corridor.from_ways([Way(*line, origin, unit) for line in tracks])
        terrain = Terrain.from_corridor(corridor, random)
        land_use = LandUse.from_terrain(corridor, terrain, random)
        spans = _spans(corridor, terrain)
        strays = (strays - origin) / unit
        site = Site(corridor, spans, terrain, land_use, random, KDTree(strays[:, :2]))
        at_ends = stations.stand(site) if corridor.ways[0].is_road else stations.stations(site)
        terrain = _with_pads(site, at_ends, strays)
        features = _features(replace(site, terrain=terrain), at_ends)
        return cls(origin, unit, corridor, terrain, land_use, spans, features)

    @cached_property
    def is_embanked(self) -> Array:
        """For each of the corridor's samples. Elsewhere the deck is a bridge."""
        corridor = self.corridor
        own_distances = (corridor.distances[corridor.lines == line] for line in range(len(self.spans)))
        return np.concatenate(list(map(Spans.is_embanked_at, self.spans, own_distances)))

    def floor(self, points: Array) -> Array:
        """The land's height (...) under points (..., 2 or 3)."""
        return self.origin[2] + self.unit * self.terrain.field(self.places_of(points))

    def surface(self, points: Array) -> Array:
        """The height (...) of the land, or of an embankment on it, under points (..., 2 or 3)."""
        places = self.places_of(points)
        clearances, nearest = self.corridor.clearance(places)
        banks = self.corridor.heights[nearest] - car.DECK_DEPTH / 2 - np.maximum(clearances, 0) / BANK_SLOPE
        heights = np.maximum(self.terrain.field(places), np.where(self.is_embanked[nearest], banks, -np.inf))
        return self.origin[2] + self.unit * heights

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
            if shares := SOLID_SHARES.get(features.kind):
                near = features[self.corridor.clearance(features.places)[0] < SIGHT_REACH]
                batches.append(self._boxes(near, near.sizes * [*shares, 1]))
        return Boxes.join(*batches)

    @property
    def masonry(self) -> Boxes:
        """What a walker cannot pass through, each down to the foot of the highest embankment."""
        solids = (features for features in self.features if features.kind in MASONRY)
        return Boxes.join(*(self._boxes(own, own.sizes + UP * MAX_EMBANKMENT) for own in solids))

    def _boxes(self, features: Features, sizes: Array) -> Boxes:
        """Of these sizes (N, 3), with the features' own tops."""
        tops = features.feet + features.sizes[:, 2]
        centres = self.to_world(features.places, tops - sizes[:, 2] / 2)
        axes = axes_from(np.c_[as_points(features.headings), np.zeros(len(features))], UP)
        return Boxes.from_broadcast(centres, axes, self.unit * sizes / 2)


def _spans(corridor: Corridor, terrain: Terrain) -> list[Spans]:
    """A deck needs a bridge where it is high, steeply banked, or over water or another deck."""
    is_low = corridor.heights - terrain.field(corridor.places) < MAX_EMBANKMENT
    is_dry = terrain.shore_radii(corridor.places) > BRIDGED_SHORE_RADII
    needs_bridge = ~(is_low & is_dry & corridor.is_level) | corridor.is_overpass
    owns = (corridor.lines == line for line in range(len(corridor.ways)))
    return [
        Spans.from_samples(way, corridor.distances[own], needs_bridge[own])
        for way, own in zip(corridor.ways, owns)
    ]


def _with_pads(site: Site, at_ends: Sequence[Features], strays: Array) -> Terrain:
    """The land is brought level with the deck at a station or a stand, and where a run drives beside the road."""
    places = as_complex(strays)
    wheels = strays[:, 2] - car.HEIGHT / 2
    is_near_ground = np.abs(wheels - site.terrain.field(places)) < MAX_EMBANKMENT
    terrain = site.terrain.levelled_to(places[is_near_ground], wheels[is_near_ground])
    for pad in at_ends:
        if pad.kind in (Kind.PLATFORM, Kind.STAND):
            terrain = terrain.levelled_to(pad.places, pad.feet)
    return replace(terrain, field=terrain.field.under(site.corridor))


def _features(site: Site, at_ends: Sequence[Features]) -> list[Features]:
    """Buildings come first, and everything else keeps away from them."""
    built = list(at_ends)
    built += list(settlements.villages(site, built))
    built += list(settlements.farms(site, built))
    built.append(away_from(built, settlements.windmills(site)))
    loose = [*plants.trees(site), plants.bushes(site), *settlements.herds(site), settlements.bales(site)]
    loose = [away_from(built, features) for features in loose]
    groups = [*built, *loose, *lineside(site, built), *settlements.boats(site)]
    return joined_by_kind([group[site.is_undriven(group.places, group.radii)] for group in groups])
