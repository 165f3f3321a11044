"""What the land is used for: woods, fields in a patchwork, meadows and villages."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np

from trainview.arrays import Array
from trainview.scenery.landscape.corridor import Corridor
from trainview.scenery.landscape.noise import Noise
from trainview.scenery.landscape.terrain import Terrain

COVER_WAVELENGTH = 46  # about six seconds of travel, so that each part of a lap looks different
WOOD_ABOVE, FIELD_BELOW = 0.45, -0.15  # of that noise
PARCEL = (7.0, 4.6)  # a field's length and width
PARCEL_JITTER = 0.16  # of those
MAX_PARCELS_ACROSS = 70
FIELD_REACH = 45  # beyond the tracks
VILLAGE_RADIUS = 5.5
VILLAGE_SPACING = 330  # of track, for each village
MAX_VILLAGES = 8
HEDGE_STEP = 0.36
HEDGED_SHARE = 0.3  # of the fields' sides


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
        parcels = _parcels(corridor, random)
        middles = parcels.mean(axis=1)
        is_field = (cover(middles) < FIELD_BELOW) & (terrain.shore_radii(parcels).min(axis=1) > 1.3)
        for village in villages:
            is_field &= np.abs(middles - village.centre) > VILLAGE_RADIUS + PARCEL[1] * 0.7
        return cls(cover, conifers, autumn, villages, parcels[is_field], random.random(is_field.sum()))

    def at(self, places: Array) -> Array:
        """The `Use` of places (N,) as x + iy."""
        cover = self.cover(places)
        uses = np.select([cover > WOOD_ABOVE, cover < FIELD_BELOW + 0.25], [Use.WOOD, Use.FIELD], Use.MEADOW)
        for village in self.villages:
            uses[np.abs(places - village.centre) < VILLAGE_RADIUS] = Use.VILLAGE
        return uses

    def hedge_places(self) -> Array:
        hedged = self.parcels[self._has_hedge]
        shares = np.arange(0, 1, HEDGE_STEP / PARCEL[0])
        return (hedged[:, :1] + (hedged[:, 1:2] - hedged[:, :1]) * shares).ravel()

    @cached_property
    def _has_hedge(self) -> Array:
        return self.crops * 100 % 1 < HEDGED_SHARE


def _parcels(corridor: Corridor, random: np.random.Generator) -> Array:
    """A turned and jittered grid over the tracks. Round a long route its cells are larger."""
    reach = np.abs(corridor.places - corridor.places.mean()).max() + FIELD_REACH
    scale = max(2 * reach / PARCEL[1] / MAX_PARCELS_ACROSS, 1)
    along, across = (np.arange(-reach, reach, scale * side) for side in PARCEL)
    grid = along + 1j * across[:, None]
    grid += scale * PARCEL_JITTER * (random.uniform(-1, 1, (*grid.shape, 2)) * PARCEL) @ [1, 1j]
    grid = corridor.places.mean() + grid * np.exp(1j * random.uniform(0.2, 1.3))
    return np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=-1).reshape(-1, 4)


def _villages(corridor: Corridor, terrain: Terrain, random: np.random.Generator) -> tuple[Village, ...]:
    """The first is near the start. Each takes the roomiest of a few sites beside its part of the track."""
    count = min(round(len(corridor) * corridor.spacing / VILLAGE_SPACING + 0.5), MAX_VILLAGES)
    villages = []
    for number in range(count):
        spread = (4 if number == 0 else 40) / corridor.spacing
        samples = (number * len(corridor) / count + random.normal(0, spread, 16)).astype(int) % len(corridor)
        aside = (corridor.half_widths[samples] + VILLAGE_RADIUS + 1.5) * random.choice([-1, 1], 16)
        sites = corridor.places[samples] + corridor.lefts[samples] * aside
        room = corridor.clearance(sites)[0].round(2)  # many sites tie, and rounding errors must not choose
        scores = np.where(terrain.shore_radii(sites) > 1.6, room, -np.inf)
        if np.isfinite(scores.max()):
            villages.append(Village(sites[scores.argmax()], -1j * corridor.lefts[samples[scores.argmax()]]))
    return tuple(villages)
