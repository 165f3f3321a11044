"""A sea: its surface, its bed, and the islands that rise from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from trainview.arrays import Array, as_complex, as_points

# An island's section: distances from its middle in shore radii, and heights as shares of its own height or,
# under water, of the sea's depth. A crown, a hillside, a beach, a lagoon and a drop.
RINGS = np.array([0, 0.14, 0.28, 0.42, 0.56, 0.7, 0.84, 1, 1.18, 1.36, 1.54, 1.76, 2, 2.25, 2.5])
SECTION = np.array([1, 0.97, 0.86, 0.66, 0.42, 0.22, 0.1, 0, -0.035, -0.09, -0.22, -0.48, -0.76, -0.94, -1])
BAYS = ((2, 0.11), (3, 0.08), (5, 0.035))  # how many there are round the shore, and how deep, in shore radii


@dataclass(frozen=True, eq=False)
class Sea:
    level: float
    bed: float
    visibility: float
    """Metres at which the water hides all but 1/e."""
    islands: Array
    """Rows of x, y, the shore's radius, and the height above the sea."""

    def floor(self, points: Array) -> Array:
        """The height of the bed or the land under each point."""
        away = as_complex(points)[..., None] - self._middles
        rings = np.abs(away) / self._shores(np.angle(away))
        share = np.interp(rings, RINGS, SECTION)
        heights = share * np.where(share > 0, self.islands[:, 3], self.level - self.bed)
        return self.level + heights.max(axis=-1, initial=self.bed - self.level)

    def on_islands(self, bearings: Array, rings: Array) -> Array:
        """The floor round each island, at these bearings and distances in shore radii: (..., islands, 3)."""
        plan = as_points(
            self._middles + (rings * np.exp(1j * bearings))[..., None] * self._shores(bearings[..., None])
        )
        return np.concatenate([plan, self.floor(plan)[..., None]], axis=-1)

    @cached_property
    def _middles(self) -> Array:
        return as_complex(self.islands)

    def _shores(self, bearings: Array) -> Array:
        turn = 2.4 * np.arange(1, len(self.islands) + 1)
        return self.islands[:, 2] * (
            1 + sum(depth * np.sin(count * bearings + turn * count**2) for count, depth in BAYS)
        )
