"""The car's controls and dynamics: thrust along its nose, linear drag, and a fixed yaw rate. It has no tyres."""

from dataclasses import dataclass
from math import cos, inf, sin
from typing import NamedTuple

from trainview.play.course import BODY_HEIGHT, CAR_LENGTH
from trainview.play.world import Body, World

CAR_WIDTH = 0.45 * CAR_LENGTH
STEERING_RAD_PER_S = 2.2
BRAKE_DRAG_PER_S = 4.0  # added to the preset's drag
REVERSE_SPEED = CAR_LENGTH  # a second: slow enough to back out of a barrier
REST_SPEED = 0.1 * CAR_LENGTH  # a second: a car that rolls slower than this has stopped
# Both are low, so that a car slides along a barrier, and neither bounces nor sticks.
RESTITUTION = 0.25
FRICTION = 0.15


@dataclass(frozen=True)
class Preset:
    """How a car of unit mass handles. Its top speed is thrust / drag."""

    thrust: float
    """In units/s²."""
    drag: float
    """Per second, in every direction, so it is also the grip."""
    colour: str
    description: str


PRESETS = {
    "grip": Preset(thrust=18, drag=3, colour="#e2372b", description="leaps off, stops at once"),
    "drift": Preset(thrust=4, drag=0.5, colour="#9b4de0", description="slides through corners"),
    "snow": Preset(thrust=3.5, drag=0.3, colour="#3f9df5", description="slow to start, hard to stop"),
}


class Controls(NamedTuple):
    """Which of the four keys are held."""

    throttle: bool = False
    brake: bool = False
    left: bool = False
    right: bool = False


def add_car(world: World, mass: float = 1) -> Body:
    """Add a car's body. Its moment of inertia is infinite, so only steering turns it, and never a collision."""
    size = (CAR_LENGTH, CAR_WIDTH)
    return world.add(
        size, mass=mass, moment=inf, restitution=RESTITUTION, friction=FRICTION, height=BODY_HEIGHT
    )


def apply_controls(car: Body, preset: Preset, controls: Controls) -> None:
    car.drag = preset.drag + BRAKE_DRAG_PER_S * controls.brake
    is_reversing = controls.brake and not controls.throttle and _can_reverse(car)
    thrust = -REVERSE_SPEED * car.drag if is_reversing else preset.thrust * controls.throttle
    car.forces["thrust"] = (thrust, 0)
    car.spin = STEERING_RAD_PER_S * (controls.left - controls.right)


def _can_reverse(car: Body) -> bool:
    """It has stopped, or is reversing already. A faster slide, in any direction, is braked first."""
    forward_speed = car.velocity.dot((cos(car.heading), sin(car.heading)))
    return forward_speed < REST_SPEED and car.velocity.length < REVERSE_SPEED + REST_SPEED
