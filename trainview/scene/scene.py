"""A scene: lines, the trains on them and the scenery round them, all as functions of time."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from trainview.cameras.camera import Camera
from trainview.cameras.dodging import ELBOW_ROOM
from trainview.cameras.layouts import LAYOUTS, Pane, built_in_panes
from trainview.cameras.paths import CameraPath
from trainview.cameras.rigs import RIGS, Rig
from trainview.cameras.spots import Spots
from trainview.errors import InputError, require_known
from trainview.motion.trains import Fleet, Poses, Train
from trainview.scene.looks import Look
from trainview.scenery.structures import Scenery
from trainview.track.spline import Track


@dataclass(frozen=True, eq=False)
class Line:
    track: Track
    car_length: float
    trains: tuple[Train, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Scene:
    title: str
    look: Look
    lines: tuple[Line, ...]
    follow: int = 0
    rigs: dict[str, Rig] = field(default_factory=RIGS.copy)
    sources: tuple[Path, ...] = ()
    """The files that it was read from."""
    notes: tuple[str, ...] = ()
    """What was understood of each file, a line each."""

    @cached_property
    def trains(self) -> tuple[Train, ...]:
        """What cameras can follow, line by line."""
        return tuple(train for line in self.lines for train in line.trains)

    @cached_property
    def fleet(self) -> Fleet:
        return Fleet(self.trains)

    @cached_property
    def scenery(self) -> Scenery:
        return Scenery.around([(line.track, line.car_length) for line in self.lines], self.look.grounded)

    @property
    def views(self) -> list[str]:
        return [*LAYOUTS, *self.rigs]

    def poses(self, t: float) -> Poses:
        """Every car at `t` seconds: train by train, lead car first."""
        return self.fleet.poses(t)

    def camera(self, rig: str, t: float, subject: int = 0, aspect: float = 16 / 9) -> Camera:
        """What a rig sees of train number `subject`, counted from 0, at `t` seconds."""
        if (rig, subject) not in self._paths:
            require_known("rig", rig, self.rigs)
            train, stagger = self.subject(subject), list(self.rigs).index(rig)
            path = CameraPath(self.rigs[rig], train, self.scenery, self.spots[train.track], stagger)
            self._paths[rig, subject] = path
        return self._paths[rig, subject].at(t).fitted(aspect)

    def above_ground(self, camera: Camera) -> Camera:
        if self.scenery.ground is None:
            return camera
        lowest = self.scenery.ground + 2 * ELBOW_ROOM * self.lines[0].car_length
        return replace(camera, position=np.maximum(camera.position, [-np.inf, -np.inf, lowest]))

    def subject(self, index: int) -> Train:
        if not 0 <= index < len(self.trains):
            raise InputError(f"there is no train {index} to follow. Use 0 to {len(self.trains) - 1}.")
        return self.trains[index]

    def panes(self, view: str, main: str, aspect: float) -> list[Pane]:
        require_known("view", view, self.views)
        return built_in_panes(view, main, aspect)

    @cached_property
    def spots(self) -> dict[Track, Spots]:
        return {line.track: Spots(line.track, line.car_length, self.scenery) for line in self.lines}

    @cached_property
    def _paths(self) -> dict[tuple[str, int], CameraPath]:
        return {}
