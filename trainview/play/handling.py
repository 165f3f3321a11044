"""The car: its controls, and how it answers them. Figures are for a 2 m car of unit mass."""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from trainview.play.course import BODY_HEIGHT, CAR
from trainview.play.world import Body, World

SIZE = (CAR, 0.45 * CAR)
STEERING = 2.2  # radians a second
BRAKES = 4.0  # added to the drag


@dataclass(frozen=True)
class Preset:
    thrust: float
    drag: float
    colour: str
    feel: str


PRESETS = {
    "grip": Preset(18, 3, "#e2372b", "leaps off, stops at once"),
    "drift": Preset(4, 0.5, "#f5a300", "slides through corners"),
    "snow": Preset(3.5, 0.3, "#3f9df5", "slow to start, hard to stop"),
}


class Controls(NamedTuple):
    throttle: bool = False
    brake: bool = False
    left: bool = False
    right: bool = False


def add_car(world: World, mass: float = 1) -> Body:
    # With an infinite moment only steering turns it, so a knock leaves no spin.
    return world.add(SIZE, mass=mass, moment=inf, restitution=0.25, friction=0.15, height=BODY_HEIGHT)


def work(car: Body, preset: Preset, controls: Controls) -> None:
    car.forces["thrust"] = (preset.thrust * controls.throttle, 0)
    car.drag = preset.drag + BRAKES * controls.brake
    car.spin = STEERING * (controls.left - controls.right)
