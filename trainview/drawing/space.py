"""Drawing's coordinates."""

from dataclasses import dataclass

from trainview.arrays import Array


@dataclass(frozen=True, eq=False)
class Space:
    """Car lengths from the scene's middle. Small numbers keep float32 steady, even for map coordinates."""

    origin: Array
    unit: float
    """Metres."""

    def __call__(self, points: Array) -> Array:
        """From metres in the world, (..., 3)."""
        return (points - self.origin) / self.unit

    def height(self, z: float) -> float:
        return float(z - self.origin[2]) / self.unit
