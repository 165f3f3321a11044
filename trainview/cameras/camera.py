"""One camera at one instant."""

from dataclasses import dataclass, replace
from math import atan, degrees, radians, tan

import numpy as np
from scipy.spatial.transform import Rotation

from trainview.arrays import UP, Array, axes_from, cross, norm, smoothstep, unit

ARC = 0.2  # a glide's rise, as a share of its length
NARROWEST = 1.25  # a pane narrower than this sees as far to the sides as one of this shape


@dataclass(frozen=True)
class Adjustment:
    """What dragging and the wheel have done to a rig."""

    turn: float = 0
    tilt: float = 0
    zoom: float = 1


@dataclass(frozen=True, eq=False)
class Camera:
    position: Array
    target: Array
    up: Array
    fov: float
    """Vertical, in degrees."""

    @property
    def bearing(self) -> float:
        """The level direction that is ahead in the picture, anticlockwise from x. It holds when looking down, too."""
        left = cross(self.up, self.target - self.position)
        return float(np.arctan2(-left[0], left[1]))

    def fitted(self, aspect: float) -> "Camera":
        """The same shot in a pane whose width is `aspect` times its height."""
        return self if aspect >= NARROWEST else self._widened(NARROWEST / aspect)

    def adjusted(self, by: Adjustment, fixed: bool) -> "Camera":
        """Swing round the target and move nearer; or, if `fixed` in place, turn the head and zoom."""
        sight = self.target - self.position
        left = axes_from(sight, self.up)[:, 1]
        pole = self.up if abs(self.up @ sight) > 1e-6 * norm(sight) or fixed else -sight / norm(sight)
        swing = Rotation.from_rotvec(pole * by.turn) * Rotation.from_rotvec(left * by.tilt)
        sight, up = swing.apply([sight, self.up])
        if fixed:
            return replace(self, target=self.position + sight, up=up)._widened(1 / by.zoom)
        return replace(self, position=self.target - sight / by.zoom, up=up)

    def toward(self, other: "Camera", progress: float) -> "Camera":
        """Part of the way through a glide to another camera, in an arc that rises over what lies between."""
        share = float(smoothstep(progress))
        position, target, up = (
            (1 - share) * getattr(self, part) + share * getattr(other, part)
            for part in ("position", "target", "up")
        )
        position = position + UP * ARC * norm(other.position - self.position) * 4 * share * (1 - share)
        return Camera(position, target, unit(up), (1 - share) * self.fov + share * other.fov)

    def project(self, points: Array, aspect: float) -> Array:
        """Points as (right, up, depth), where the pane spans −1 to 1 both ways."""
        depth, left, up = np.moveaxis(
            (points - self.position) @ axes_from(self.target - self.position, self.up), -1, 0
        )
        half = depth * tan(radians(self.fov) / 2)
        return np.stack([-left / (half * aspect), up / half, depth], axis=-1)

    def _widened(self, factor: float) -> "Camera":
        return replace(self, fov=min(degrees(2 * atan(factor * tan(radians(self.fov) / 2))), 150))
