"""Fitting a rig, which is set up for the built-in car, to a taller or wider vehicle."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from trainview.geometry.mesh import Mesh
from trainview.options.cameras import Rig
from trainview.track import car

CHASE_RISE = 1.6  # times the extra height; more than 1, because a larger roof hides more of the line ahead
BACKING_OFF = 0.8  # the share by which a camera's distance grows for each car length of extra size


@dataclass(frozen=True)
class Clearance:
    """The cross-section that a vehicle fits through, in car lengths. It is never less than the built-in car's."""

    width: float = car.WIDTH
    height: float = car.HEIGHT

    @classmethod
    def from_models(cls, models: Iterable[Mesh]) -> Self:
        _, half_width, height = np.max([np.abs(model.vertices).max(axis=0) for model in models], axis=0)
        return cls(max(2 * float(half_width), car.WIDTH), max(float(height), car.HEIGHT))

    def fitted(self, rig: Rig) -> Rig:
        """The rig, moved so that it is outside the vehicle and has all of it in view."""
        extra_height = self.height - car.HEIGHT
        extra_size = max(extra_height, (self.width - car.WIDTH) / 2)
        if rig.mount == "car":  # the driver sits higher, and looks ahead at the same slope
            rise = extra_height * min(rig.above / car.HEIGHT, 1)
            return replace(rig, above=rig.above + rise, aim_above=rig.aim_above + rise)
        scale = 1 + BACKING_OFF * extra_size
        aim_above = rig.aim_above + extra_height / 2
        if (
            rig.mount == "rail" and rig.ahead <= 0
        ):  # it rides over the cars, so it rises and does not back off
            above = rig.above + CHASE_RISE * extra_height
            aside = rig.aside + float(np.sign(rig.aside)) * (self.width - car.WIDTH) / 2
            return replace(rig, aside=aside, above=above, aim_above=aim_above)
        return replace(
            rig,
            ahead=rig.ahead * scale,
            aside=rig.aside * scale,
            above=rig.above * scale,
            aim_above=aim_above,
        )
