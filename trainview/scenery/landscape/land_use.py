"""What the land is used for: woods, fields in a patchwork, meadows and villages."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, as_points
from trainview.scenery.landscape.corridor import Corridor
from trainview.scenery.landscape.noise import Noise
from trainview.scenery.landscape.terrain import Terrain

COVER_WAVELENGTH = 46  # about six seconds of travel, so that each part of a lap looks different
WOOD_ABOVE, FIELD_BELOW = 0.45, -0.15  # of that noise
PARCEL = (7.0, 4.6)  # a field's length and width
PARCEL_JITTER = 0.16  # of those
MAX_PARCELS_ACROSS = 70
MAX_COVER_SCALE = (
    3  # larger fields would each fill a patch of the cover, like confetti; so its patches grow too
)
FIELD_REACH = 45  # beyond the tracks
VILLAGE_RADIUS = 5.5
HOUSE_SPACING = 1.7
VILLAGE_TRIALS = 16  # sites, of which each village takes the roomiest
VILLAGE_GAP = 1.5  # from the deck
VILLAGE_SPREAD, STATION_VILLAGE_SPREAD = 40, 4  # of the sites, along the track
VILLAGE_SHORE_RADII = 1.6
VILLAGE_SPACING = 330  # of track, for each village
MAX_VILLAGES = 8
HEDGE_STEP = 0.41
HEDGED_SHARE = 0.3  # of the fields' sides
MOWN_SHARE = 0.4  # of the fields: those with the lowest `crops`
FIELD_EDGE = 0.25  # of the cover's noise: a field reaches this far from where its middle is
FIELD_SHORE_RADII = 1.3


class Use(IntEnum):
    """Of a place."""

    MEADOW = 0
    WOOD = 1
    FIELD = 2
    VILLAGE = 3


@dataclass(frozen=True)
class Village:
    """Houses along a few parallel streets."""

    centre: complex
    heading: complex

    def lots(self, spacing: float) -> Array:
        steps = np.arange(-4, 5) * spacing
        grid = (steps + 1j * (steps[:, None] + spacing / 2)).ravel()
        return self.centre + self.heading * grid[np.abs(grid) < VILLAGE_RADIUS]

    def streets(self, spacing: float) -> Array:
        """The two ends of each, (streets, 2)."""
        lengthwise = VILLAGE_RADIUS * np.array([-0.9, 0.9]) + 2j * spacing * np.array([[-1], [0], [1]])
        lengthwise.real *= [[0.7], [1.1], [0.7]]
        return self.centre + self.heading * np.vstack([lengthwise, spacing * np.array([0.5 - 2j, 0.5 + 2j])])


@dataclass(frozen=True, eq=False)
class LandUse:
    """Smooth fields of chance that say what grows where."""

    cover: Noise
    conifers: Noise
    autumn: Noise
    villages: tuple[Village, ...]
    parcels: Array
    """(F, 4): the corners of each field, as x + iy."""
    crops: Array
    """(F,) from 0 to 1."""

    @classmethod
    def from_terrain(cls, corridor: Corridor, terrain: Terrain, random: np.random.Generator) -> Self:
        cover, conifers, autumn = (
            Noise.from_random(random, size * COVER_WAVELENGTH) for size in (1, 1.3, 1.1)
        )
        villages = _villages(corridor, terrain, random)
        parcels, scale = _parcels(corridor, random)
        middles = parcels.mean(axis=1)
        is_field = cover(middles / scale if scale > MAX_COVER_SCALE else middles) < FIELD_BELOW
        is_field &= terrain.shore_radii(parcels).min(axis=1) > FIELD_SHORE_RADII
        for village in villages:
            is_field &= np.abs(middles - village.centre) > VILLAGE_RADIUS + PARCEL[1] * 0.7
        return cls(cover, conifers, autumn, villages, parcels[is_field], random.random(is_field.sum()))

    def at(self, places: Array) -> Array:
        """The `Use` of places (N,) as x + iy."""
        cover = self.cover(places)
        uses = np.select(
            [cover > WOOD_ABOVE, cover < FIELD_BELOW + FIELD_EDGE], [Use.WOOD, Use.FIELD], Use.MEADOW
        )
        for village in self.villages:
            uses[np.abs(places - village.centre) < VILLAGE_RADIUS] = Use.VILLAGE
        return uses

    def is_pasture(self, places: Array) -> Array:
        """Whether places (N,) are on open grass: in no wood, village or field."""
        is_open = np.isin(self.at(places), (Use.MEADOW, Use.FIELD))
        if not len(self.parcels):
            return is_open
        _, nearest = self._parcel_tree.query(as_points(places))
        corners = self.parcels[nearest]
        sides = np.roll(corners, -1, axis=1) - corners
        is_in_field = (((places[:, None] - corners) * sides.conj()).imag > 0).all(axis=1)
        return is_open & ~is_in_field

    @property
    def is_mown(self) -> Array:
        """For each field."""
        return self.crops < MOWN_SHARE

    @cached_property
    def _parcel_tree(self) -> KDTree:
        return KDTree(as_points(self.parcels.mean(axis=1)), balanced_tree=False)

    def hedge_places(self) -> Array:
        hedged = self.parcels[self._has_hedge]
        shares = np.arange(0, 1, HEDGE_STEP / PARCEL[0])
        return (hedged[:, :1] + (hedged[:, 1:2] - hedged[:, :1]) * shares).ravel()

    @cached_property
    def _has_hedge(self) -> Array:
        return self.crops * 100 % 1 < HEDGED_SHARE


def _parcels(corridor: Corridor, random: np.random.Generator) -> tuple[Array, float]:
    """A turned and jittered grid over the tracks, and the scale of its cells, which is over 1 round a long route."""
    reach = np.abs(corridor.places - corridor.places.mean()).max() + FIELD_REACH
    scale = max(2 * reach / PARCEL[1] / MAX_PARCELS_ACROSS, 1)
    along, across = (np.arange(-reach, reach, scale * side) for side in PARCEL)
    grid = along + 1j * across[:, None]
    grid += scale * PARCEL_JITTER * (random.uniform(-1, 1, (*grid.shape, 2)) * PARCEL) @ [1, 1j]
    grid = corridor.places.mean() + grid * np.exp(1j * random.uniform(0.2, 1.3))
    corners = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=-1)
    return corners.reshape(-1, 4), scale


def _villages(corridor: Corridor, terrain: Terrain, random: np.random.Generator) -> tuple[Village, ...]:
    """One is near each end of the first track. Each takes the roomiest of a few sites beside its part of the track."""
    is_open = not corridor.ways[0].track.closed
    count = int(np.clip(round(corridor.length / VILLAGE_SPACING + 0.5), 1 + is_open, MAX_VILLAGES))
    last = np.flatnonzero(corridor.lines == 0)[-1] if is_open else len(corridor)
    villages: list[Village] = []
    for number, middle in enumerate(np.linspace(0, last, count, endpoint=is_open)):
        has_station = number == 0 or (is_open and number == count - 1)
        spread = (STATION_VILLAGE_SPREAD if has_station else VILLAGE_SPREAD) / corridor.spacing
        samples = random.normal(middle, spread, VILLAGE_TRIALS).astype(int)
        samples = samples.clip(0, last) if is_open else samples % last
        sides = random.choice([-1, 1], VILLAGE_TRIALS)
        aside = (corridor.half_widths[samples] + VILLAGE_RADIUS + VILLAGE_GAP) * sides
        sites = corridor.places[samples] + corridor.lefts[samples] * aside
        room = corridor.clearance(sites)[0].round(2)  # many sites tie, and rounding errors must not choose
        is_free = terrain.shore_radii(sites) > VILLAGE_SHORE_RADII
        for other in villages:
            is_free &= np.abs(sites - other.centre) > 2 * VILLAGE_RADIUS + HOUSE_SPACING
        scores = np.where(is_free, room, -np.inf)
        if np.isfinite(scores.max()):
            villages.append(Village(sites[scores.argmax()], -1j * corridor.lefts[samples[scores.argmax()]]))
    return tuple(villages)
