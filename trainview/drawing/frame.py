"""What every layer needs to know about one frame: the time, the cars, and what each pane can see."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from trainview.arrays import Array
from trainview.cameras.camera import Camera
from trainview.cameras.layouts import Rectangle
from trainview.cameras.rigs import DIRECTOR
from trainview.drawing.frusta import Frusta
from trainview.drawing.space import Space
from trainview.hud.context import REFERENCE_SIDE_PX
from trainview.hud.messages import Messages
from trainview.motion.subjects import Poses, Subject
from trainview.options.cameras import Pane
from trainview.scene.scene import Scene
from trainview.scene.view_state import ViewState

MIN_RELIEF = 0.03  # any flatter, and a car would z-fight with its deck


@dataclass(frozen=True, eq=False)
class FrameContext:
    """One frame's inputs, and what several layers derive from them. Each is worked out once."""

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
        return min(self.size) / REFERENCE_SIDE_PX

    @property
    def subject(self) -> Subject:
        return self.scene.subjects[self.view_state.subject]

    @cached_property
    def rigs(self) -> list[str]:
        """Each pane's rig; for the director, the one that it has cut to."""
        return [self.scene.cameras.rig_at(pane.rig, self.t, self.view_state.subject) for pane in self.panes]

    @cached_property
    def onboard_panes(self) -> list[int]:
        """The panes whose camera is inside the subject. They must not show its model."""
        freed = [rig for rig, adjustment in self.view_state.adjustments.items() if adjustment.free]
        if (shot := self.scene.cameras.listed_shot(self.t)) and shot.camera:
            freed.append(DIRECTOR)
        return [
            index
            for index, (pane, rig) in enumerate(zip(self.panes, self.rigs))
            if self.scene.rigs[rig].mount == "car" and pane.rig not in freed
        ]

    @cached_property
    def reliefs(self) -> list[float]:
        """Each pane's factor on heights. It is under 1 while the track rises out of the user's picture."""
        if not any(line.sheet for line in self.scene.lines):
            return [1] * len(self.panes)
        rises = (self.scene.cameras.rise(pane.rig, self.t, self.view_state.subject) for pane in self.panes)
        return [max(rise, MIN_RELIEF) for rise in rises]

    @cached_property
    def frusta(self) -> Frusta:
        return Frusta(self.cameras, self.rectangles, self.space, self.scene.sea)

    @cached_property
    def cars(self) -> Poses:
        """In drawing's coordinates, with each car's axes scaled by its length."""
        poses = self.view_state.poses(self.scene, self.t)
        lengths = self.scene.fleet.lengths / self.space.unit
        axes = poses.axes * lengths[:, None, None]
        return Poses(self.space(poses.positions).astype(np.float32), axes.astype(np.float32))

    @cached_property
    def car_pixels(self) -> Array:
        """(panes, cars): each car's length on screen, or 0 where it and its glow are culled."""
        lengths = (self.scene.fleet.lengths / self.space.unit).astype(np.float32)
        return self.frusta.scales(self.cars.positions, lengths) * lengths * (self.car_opacities > 0)

    @cached_property
    def car_opacities(self) -> Array:
        """(cars,). A racer that is not followed may be a ghost."""
        fleet = self.scene.fleet
        subject = self.subject
        opacities = np.ones(len(fleet.car_index), np.float32)
        opacities[fleet.is_racer] = [racer.opacity(self.t, racer is subject) for racer in fleet.racers]
        return opacities

    @property
    def followed_car(self) -> int:
        """The index of the subject's lead car, or −1."""
        lead_cars = self.scene.fleet.lead_cars
        return int(lead_cars[self.view_state.subject]) if self.view_state.subject < len(lead_cars) else -1


class Layer(Protocol):
    """One kind of thing that is drawn. For each frame it culls, picks levels of detail, and poses its batches."""

    def update(self, frame: FrameContext) -> None: ...
