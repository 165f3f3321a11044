"""Where a traced picture lies in the world."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from trainview.arrays import Array, as_complex, as_points


@dataclass(frozen=True)
class Placement:
    """Where a picture lies in the world. Places are complex numbers, x + iy."""

    path: Path
    size: tuple[int, int]
    pixel: complex
    """One pixel's step to the right, in metres."""
    centre: complex = 0

    def to_world(self, pixels: Array) -> Array:
        return as_points(self.centre + self.pixel * as_complex(pixels - self._middle).conj())

    def to_pixels(self, points: Array) -> Array:
        return as_points(((as_complex(points) - self.centre) / self.pixel).conj()) + self._middle

    @property
    def _middle(self) -> Array:
        return (np.array(self.size) - 1) / 2
