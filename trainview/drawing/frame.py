"""What every layer needs to know about one frame: the time, the cars, and what each pane can see."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

import numpy as np
from vtkmodules.vtkCommonMath import vtkMatrix4x4

from trainview.arrays import Array, axes_from
from trainview.cameras.camera import Camera
from trainview.cameras.layouts import Rectangle
from trainview.hud.messages import Messages
from trainview.motion.subjects import Poses, Subject
from trainview.options.cameras import Pane
from trainview.scene.scene import Scene
from trainview.scene.view_state import ViewState
from trainview.scenery.sea import Sea

NEAR = 0.04  # car lengths to the near plane; the far one is at infinity
FOGGED = 2.1  # times the visibility: what is further off under water is 99% hidden, and is not drawn
REFERENCE_SIDE = 720  # sizes in pixels are chosen for a picture whose shorter side is this
TEXT, INSET = 13, 7  # reference pixels
SMALLEST_TEXT = 10  # real pixels


@dataclass(frozen=True, eq=False)
class Space:
    """Drawing's coordinates. Small numbers near zero keep float32 steady, even for map coordinates."""

    origin: Array
    unit: float

    @classmethod
    def of(cls, scene: Scene) -> Self:
        return cls(scene.lines[0].track.points.mean(axis=0), scene.lines[0].car_length)

    def __call__(self, points: Array) -> Array:
        return (points - self.origin) / self.unit

    def height(self, z: float) -> float:
        return float(z - self.origin[2]) / self.unit


class Frusta:
    """All panes' cameras, in drawing's coordinates."""

    def __init__(
        self, cameras: Sequence[Camera], rectangles: Sequence[Rectangle], space: Space, sea: Sea | None
    ) -> None:
        position, target, up = np.array([(c.position, c.target, c.up) for c in cameras]).transpose(1, 0, 2)
        corners = np.array(rectangles)
        self.sizes = corners[:, 2:] - corners[:, :2]
        self.eyes = space(position)
        self.focal = self.sizes[:, 1] / 2 / np.tan(np.radians([camera.fov for camera in cameras]) / 2)
        """Pixels that one unit spans at a depth of one."""
        self.submerged = position[:, 2] < (sea.level if sea else -np.inf)
        self._far = (
            np.where(self.submerged, FOGGED * sea.visibility / space.unit, np.inf)[:, None] if sea else None
        )
        self._corners = corners
        rows = self._rows = axes_from(target - position, up).transpose(0, 2, 1)
        depth, left, upward = np.concatenate([rows, -rows @ self.eyes[:, :, None]], axis=2).transpose(1, 0, 2)
        zoom = 2 * self.focal[:, None] / self.sizes
        x, y = -left * zoom[:, :1], upward * zoom[:, 1:]
        self._clip = np.stack([x, y, depth - [0, 0, 0, 2 * NEAR], depth], axis=1)
        planes = np.stack([depth + x, depth - x, depth + y, depth - y, depth])
        self._planes = (planes / np.linalg.norm(planes[..., :3], axis=-1, keepdims=True)).astype(np.float32)

    def __len__(self) -> int:
        return len(self.eyes)

    def scales(self, centres: Array, radii: Array | float) -> Array:
        """Pixels to a unit at the nearest point of each sphere, (panes, spheres); 0 where it is out of sight."""
        inside = self._towards(centres) + self._planes[..., 3:]
        depth = np.maximum(inside[4] - radii, np.float32(0.25))
        seen = inside.min(axis=0) > -radii
        return np.where(
            seen if self._far is None else seen & (depth < self._far),
            self.focal[:, None].astype(np.float32) / depth,
            0,
        )

    def faces(self, directions: Array) -> Array:
        """Whether each pane sees each point at infinity."""
        return self._towards(directions)[:4].min(axis=0) > 0

    def uniforms(self, pane: int) -> dict[str, object]:
        clip = vtkMatrix4x4()
        clip.DeepCopy(self._clip[pane].T.ravel().tolist())
        return {"clip": clip, "eye": (*self.eyes[pane].tolist(), float(self.focal[pane]))}

    def slant(self, pane: int, height: int) -> tuple[float, ...]:
        """How far up a pixel looks, as factors of its x, its y from the bottom of a window this high, and 1."""
        (ahead, left, up), (x0, y0, x1, y1) = self._rows[pane, :, 2], self._corners[pane]
        across, upward = -left / self.focal[pane], up / self.focal[pane]
        return across, upward, ahead - across * (x0 + x1) / 2 - upward * (height - (y0 + y1) / 2), 0

    def _towards(self, points: Array) -> Array:
        normals = self._planes[..., :3].reshape(-1, 3)
        return (normals @ points.T.astype(np.float32)).reshape(5, len(self), -1)


@dataclass(frozen=True, eq=False)
class FrameContext:
    scene: Scene
    space: Space
    t: float
    view_state: ViewState
    messages: Messages
    size: tuple[int, int]
    panes: Sequence[Pane]
    rectangles: Sequence[Rectangle]
    cameras: Sequence[Camera]

    @property
    def pixel(self) -> float:
        """How many of this picture's pixels stand for one of the reference picture's."""
        return min(self.size) / REFERENCE_SIDE

    @property
    def text_size(self) -> int:
        return max(round(TEXT * self.pixel), SMALLEST_TEXT)

    @property
    def inset(self) -> int:
        return round(INSET * self.pixel)

    @cached_property
    def main_area(self) -> Rectangle:
        """The main pane; or the whole picture, where no one pane is the main one."""
        wide = [area for area in self.rectangles if area[2] - area[0] > 0.6 * self.size[0]]
        return wide[0] if len(wide) == 1 else (0, 0, *self.size)

    @property
    def subject(self) -> Subject:
        return self.scene.subjects[self.view_state.subject]

    @cached_property
    def rigs(self) -> list[str]:
        """Each pane's rig; for the director, the one that it has cut to."""
        return [self.scene.cameras.rig_at(pane.rig, self.t, self.view_state.subject) for pane in self.panes]

    @cached_property
    def frusta(self) -> Frusta:
        return Frusta(self.cameras, self.rectangles, self.space, self.scene.sea)

    @cached_property
    def cars(self) -> Poses:
        """In drawing's coordinates, with each car's axes scaled by its length."""
        poses, lengths = self.scene.fleet.poses(self.t), self.scene.fleet.lengths / self.space.unit
        axes = poses.axes * lengths[:, None, None]
        return Poses(self.space(poses.positions).astype(np.float32), axes.astype(np.float32))

    @cached_property
    def car_pixels(self) -> Array:
        """How long each car looks in each pane; 0 where it and its glow are out of sight."""
        lengths = (self.scene.fleet.lengths / self.space.unit).astype(np.float32)
        return self.frusta.scales(self.cars.positions, lengths) * lengths * (self.car_opacities > 0)

    @cached_property
    def car_opacities(self) -> Array:
        fleet, subject = self.scene.fleet, self.subject
        opacities = np.ones(len(fleet.rank), np.float32)
        opacities[fleet.is_racer] = [racer.opacity(self.t, racer is subject) for racer in fleet.racers]
        return opacities

    @property
    def followed_car(self) -> int:
        """The index of the subject's lead car, or −1."""
        leads = self.scene.fleet.leads
        return int(leads[self.view_state.subject]) if self.view_state.subject < len(leads) else -1


class Layer(Protocol):
    def update(self, frame: FrameContext) -> None: ...
