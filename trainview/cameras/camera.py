"""One camera at one instant."""

from dataclasses import dataclass, replace
from math import atan, degrees, radians, tan

import numpy as np
from scipy.spatial.transform import Rotation

from trainview.arrays import UP, Array, axes_from, cross, norm, smoothstep, unit

GLIDE_RISE_SHARE = 0.2  # of a glide's length: enough to clear what lies between two cameras
MIN_ASPECT = 1.25  # a narrower pane still sees as far to the sides as one of this shape
MAX_FOV_DEG = 150  # a perspective picture is too distorted beyond this
MAX_PERPENDICULAR_COSINE = 1e-6


@dataclass(frozen=True)
class Adjustment:
    """What dragging and the wheel have done to a rig: two angles in radians, and a magnification."""

    turn: float = 0
    tilt: float = 0
    zoom: float = 1
    free: "FreeCamera | None" = None
    """What takes the place of the rig's own camera, once it has been panned."""


@dataclass(frozen=True, eq=False)
class Camera:
    """A look-at pinhole camera. Its vectors are (3,), in world coordinates."""

    position: Array
    target: Array
    up: Array
    fov: float
    """The vertical field of view, in degrees."""
    portrait_width: float = 1
    """A factor on how far it sees to the sides in a pane that is square or taller."""

    @property
    def bearing(self) -> float:
        """The level direction that is ahead in the picture, anticlockwise from x. It holds when looking down, too."""
        left = cross(self.up, self.target - self.position)
        return float(np.arctan2(-left[0], left[1]))

    def for_aspect(self, aspect: float) -> "Camera":
        """The same shot in a pane whose width is `aspect` times its height."""
        if aspect >= MIN_ASPECT:
            return self
        extra = float(np.interp(aspect, (1, MIN_ASPECT), (self.portrait_width, 1)))
        return self._widened(extra * MIN_ASPECT / aspect)

    def adjusted(self, by: Adjustment, fixed: bool) -> "Camera":
        """Orbit the target and dolly toward it; or, if `fixed` in place, pan, tilt and zoom."""
        sight = self.target - self.position
        left = axes_from(sight, self.up)[:, 1]
        # Only a camera that looks straight down has an up vector at right angles to its sight line.
        looks_down = abs(self.up @ sight) <= MAX_PERPENDICULAR_COSINE * norm(sight)
        turn_axis = -unit(sight) if looks_down and not fixed else self.up
        rotation = Rotation.from_rotvec(turn_axis * by.turn) * Rotation.from_rotvec(left * by.tilt)
        sight, up = rotation.apply([sight, self.up])
        if fixed:
            return replace(self, target=self.position + sight, up=up)._widened(1 / by.zoom)
        return replace(self, position=self.target - sight / by.zoom, up=up)

    def glide_to(self, other: "Camera", progress: float) -> "Camera":
        """The camera `progress` (0 to 1) through an eased glide to another, along a rising parabola."""
        share = float(smoothstep(progress))
        rest = 1 - share
        peak = GLIDE_RISE_SHARE * norm(other.position - self.position)
        rise = peak * 4 * share * rest
        return Camera(
            position=rest * self.position + share * other.position + UP * rise,
            target=rest * self.target + share * other.target,
            up=unit(rest * self.up + share * other.up),
            fov=rest * self.fov + share * other.fov,
        )

    def project(self, points: Array, aspect: float) -> Array:
        """Points (..., 3) as right and up in normalised device coordinates (−1 to 1), and depth in metres."""
        local = (points - self.position) @ axes_from(self.target - self.position, self.up)
        depth, left, up = np.moveaxis(local, -1, 0)
        half_height = depth * tan(radians(self.fov) / 2)
        return np.stack([-left / (half_height * aspect), up / half_height, depth], axis=-1)

    def _widened(self, factor: float) -> "Camera":
        """The camera with a picture `factor` times as wide and as high."""
        half_height = factor * tan(radians(self.fov) / 2)
        return replace(self, fov=min(degrees(2 * atan(half_height)), MAX_FOV_DEG))


@dataclass(frozen=True)
class FreeCamera:
    """A rig's camera that has left its subject, and stands still. Turning and zooming still apply to it."""

    camera: Camera
    fixed: bool
    """Whether it turns in place instead of round its target, as it did on its mount."""

    def moved(self, offset: Array) -> "FreeCamera":
        camera = replace(
            self.camera, position=self.camera.position + offset, target=self.camera.target + offset
        )
        return replace(self, camera=camera)
