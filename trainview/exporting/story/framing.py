"""Choosing a shot's camera by measurement: every candidate is tried, and scored by what it would show."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from math import radians, sin, sqrt, tan
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array, norm, unit
from trainview.cameras.camera import Camera
from trainview.options.cameras import ShotSpec
from trainview.scene.levelling import time_shifts
from trainview.scene.road_marks import mark_ends
from trainview.scene.scene import Scene

SAMPLES = 16  # moments of a shot
ZOOMS = (4, 2.8, 2, 1.4, 1, 0.7, 0.5, 0.35, 0.25, 0.15, 0.08, 0.04)
# Degrees of turn and of tilt to try, by a rig's mount. A tilt shows the road, and the other side may be clear.
ANGLES = {"boom": ((0, 0), (0, 20), (180, 0)), "rail": ((0, 20),)}
# The part of a pane that the notes and the caption leave clear, in normalised device coordinates:
CLEAR_LOW, CLEAR_HIGH = (-0.88, -0.42), (0.88, 0.72)
GOOD_CAR_SIZE = 0.13  # of the pane's shorter side. A larger car shows no more of the difference
MAX_CAR_SIZE = 0.25  # likewise. A larger one hides the corner
GOOD_SEPARATION = 0.12  # likewise, between the cars' centres
GOOD_ELEVATION_DEG = 25  # from lower down, the lines and the bars on the road run together
GOOD_MARK_TIME = 0.25  # of the shot: long enough to read the marks
ROAD_CARS = np.linspace(-3, 5, 9)  # the road behind and ahead of the followed car that a viewer wants to see
MAX_FOV_DEG = 75  # across the pane's shorter side. A wider lens bends the road
SEEN_EXPONENT = 6  # losing a car for a tenth of the shot halves the score
REPEAT_FACTOR = 0.7  # a rig that has had a chapter gives way to another that is nearly as good


class Measures(NamedTuple):
    """What a camera shows during a shot. Each is from 0 to 1, and more is better."""

    seen: float
    """The share of the time in which every car is in the clear part of the pane, and nothing hides it."""
    apart: float
    """How far apart the cars are on screen, as a share of a good separation."""
    square: float
    """That separation, as a share of what it would be if it were seen square on."""
    size: float
    """How near the followed car is to a good size."""
    steep: float
    """How steeply it looks down, as a share of a good angle."""
    road: float
    """The share of the road around the followed car that is in the pane."""
    marks: float
    """How long the marks are in the pane, as a share of a good time."""

    @property
    def score(self) -> float:
        """Cars that drive alike are never far apart, and the caption repeats the marks, so those count for less."""
        difference = sqrt(self.apart) * self.square * (1 + self.marks) / 2
        return float(self.seen**SEEN_EXPONENT * difference * self.size * self.steep * self.road)


@dataclass(frozen=True, eq=False)
class Action:
    """What happens in a shot, at T moments. Places are in metres."""

    scene: Scene
    follow: int
    times: Array
    cars: Array
    """(T, cars, 3), the followed one first."""
    road: Array
    """(T, points, 3)"""
    marks: Array
    """(marks, 3)"""

    @classmethod
    def from_shot(cls, scene: Scene, shot: ShotSpec) -> Self:
        assert shot.follow is not None and shot.until is not None
        followed = scene.subjects[shot.follow]
        times = np.linspace(shot.at, shot.until, SAMPLES)
        shifts = time_shifts(scene, shot, shot.follow)
        replays = sorted(scene.replays, key=lambda replay: replay is not followed)
        cars = [replay.lead_pose(times + shifts.get(replay, 0)).positions for replay in replays]
        road = [followed.path_frame(times, ahead * followed.car_length).positions for ahead in ROAD_CARS]
        marks = [mark_ends(scene, shot, mark, shot.follow).mean(axis=0) for mark in shot.marks]
        return cls(
            scene, shot.follow, times, np.stack(cars, 1), np.stack(road, 1), np.reshape(marks, (-1, 3))
        )

    def measured(self, shot: ShotSpec, aspect: float) -> Measures:
        cameras = [self.scene.cameras.shot_camera(shot, t, self.follow, aspect) for t in self.times.tolist()]
        eyes = np.array([camera.position for camera in cameras])[:, None]
        cars = _projected(cameras, self.cars, aspect)
        is_hidden = self.scene.scenery.obscures(np.broadcast_to(eyes, self.cars.shape), self.cars)
        is_seen = (_is_within(cars, CLEAR_LOW, CLEAR_HIGH) & ~is_hidden).all(axis=1)

        half_tangents = np.array([tan(radians(camera.fov) / 2) for camera in cameras]) * min(aspect, 1)
        is_seen &= half_tangents < tan(radians(MAX_FOV_DEG) / 2)
        spans = 2 * half_tangents * np.abs(cars[:, 0, 2])  # metres across the pane's shorter side, at the car
        sizes = self.scene.subjects[self.follow].car_length / spans
        apart, square = self._separation(cars[..., :2] * (aspect, 1) / (2 * min(aspect, 1)), spans)
        steepness = unit(eyes[:, 0] - self.cars[:, 0])[:, 2] / sin(radians(GOOD_ELEVATION_DEG))
        return Measures(
            seen=float(is_seen.mean()),
            apart=apart,
            square=square,
            size=float(np.minimum(sizes / GOOD_CAR_SIZE, MAX_CAR_SIZE / sizes).clip(max=1).mean()),
            steep=float(np.clip(steepness, 0, 1).mean()),
            road=float(_is_within(_projected(cameras, self.road, aspect), -1, 1).mean()),
            marks=self._marks_seen(cameras, aspect),
        )

    def _separation(self, on_screen: Array, spans: Array) -> tuple[float, float]:
        """`apart` and `square`. The cars' places (T, cars, 2) are in units of the pane's shorter side."""
        square_on = norm(self.cars[:, -1] - self.cars[:, 0]) / spans
        if not square_on.any():
            return 1, 1
        shown = np.minimum(norm(on_screen[:, -1] - on_screen[:, 0]), square_on)
        return min(float(shown.mean()) / GOOD_SEPARATION, 1), float(shown.sum() / square_on.sum())

    def _marks_seen(self, cameras: list[Camera], aspect: float) -> float:
        if not len(self.marks):
            return 1
        marks = np.array([camera.project(self.marks, aspect) for camera in cameras])
        return min(float(_is_within(marks, (-1, CLEAR_LOW[1]), 1).mean()) / GOOD_MARK_TIME, 1)


def framed(scene: Scene, shot: ShotSpec, aspect: float, used_rigs: Collection[str] = ()) -> ShotSpec:
    """The shot with the rig, angles and zoom that show it best, in a pane of this aspect."""
    action = Action.from_shot(scene, shot)

    def score(candidate: ShotSpec) -> float:
        return action.measured(candidate, aspect).score * (REPEAT_FACTOR if candidate.rig in used_rigs else 1)

    return max(_candidates(scene, shot), key=score)


def _candidates(scene: Scene, shot: ShotSpec) -> Iterator[ShotSpec]:
    """A camera inside the car or over the whole course cannot show a corner, and one that circles confuses."""
    for name, rig in scene.rigs.items():
        if rig.mount in ("car", "course") or rig.spin:
            continue
        for turn, tilt in ANGLES.get(rig.mount, [(0, 0)]):
            yield from (replace(shot, rig=name, turn=turn, tilt=tilt, zoom=zoom) for zoom in ZOOMS)


def _projected(cameras: list[Camera], points: Array, aspect: float) -> Array:
    """Each moment's points (T, N, 3) through that moment's camera."""
    return np.array([camera.project(row, aspect) for camera, row in zip(cameras, points)])


def _is_within(projected: Array, low: ArrayLike, high: ArrayLike) -> Array:
    across = projected[..., :2]
    return np.asarray(((across > low) & (across < high)).all(axis=-1) & (projected[..., 2] > 0))
