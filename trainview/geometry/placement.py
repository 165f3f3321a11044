"""Where a traced picture lies in the world."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from trainview.arrays import Array, as_complex, as_points
from trainview.tracing.flattening import Sheet


@dataclass(frozen=True)
class Placement:
    """Where a picture lies in the world. Places are complex numbers, x + iy."""

    path: Path
    size: tuple[int, int]
    """Of the image that lies on the ground: the flattened sheet, or else the picture."""
    pixel: complex
    """One step to the right in that image, in metres."""
    centre: complex = 0
    sheet: Sheet | None = None
    """The part of the picture that was flattened."""
    page: int = 1

    def on_ground(self, pixels: Array) -> Array:
        """Points (..., 2) in the image that lies on the ground, in metres."""
        return as_points(self.centre + self.pixel * as_complex(pixels - self._middle).conj())

    def to_world(self, pixels: Array) -> Array:
        """Points (..., 2) in the picture's own pixels, in metres."""
        return self.on_ground(self.sheet.to_source.inverse(pixels) if self.sheet else pixels)

    def to_pixels(self, points: Array) -> Array:
        """The inverse of `to_world`."""
        pixels = as_points(((as_complex(points) - self.centre) / self.pixel).conj()) + self._middle
        return self.sheet.to_source(pixels) if self.sheet else pixels

    @property
    def _middle(self) -> Array:
        return (np.array(self.size) - 1) / 2
