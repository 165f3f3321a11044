"""A kinematic character controller, which walks, jumps, swims and dives.

The character is an upright cylinder. It moves in the plane by "collide and slide", and its height follows a state
machine. It is 1.7 units tall, so a unit is much like a metre. Plane vectors are complex numbers, x + iy.
"""

from cmath import phase, rect
from collections.abc import Callable
from math import exp, inf
from typing import Literal

from trainview.play.world import STEP, World

HEIGHT = 1.7
RADIUS = 0.35
FLOAT_DEPTH = 1.2  # of its feet under the surface when it floats, which leaves its head out
MAX_STEP_UP = 0.45  # it climbs a step this high, and keeps to the ground down one, with no jump
MAX_AIR_STEP_UP = MAX_STEP_UP / 5  # in the air it only just catches a ledge
MAX_SLIDES = 4  # pushes out of obstacles in one step, which is enough for a corner
SKIN = 1e-6  # it is pushed this much further, so that rounding leaves no overlap

# In units/s.
WALK_SPEED = 6.0
SWIM_SPEED = 5.0
JUMP_SPEED = 6.2  # which clears 1.2 units
STROKE_SPEED = 6.0  # up or down in water, while the key is held ...
DRIFT_SPEED = 2.4  # ... and after it is released
MIN_TAKE_OFF_SPEED = 1  # when it rises faster, it does not land on a ledge that it passes
MAX_AFLOAT_SPEED = 0.6
GRAVITY = 16.0  # units/s²; real gravity feels slow in a game

# The rates of first-order lags, per second.
ACCELERATION_RATE = 10.0
TURN_RATE = 12.0
WATER_DRAG_RATE = 5.0
BUOYANCY_RATE = WATER_DRAG_RATE / 4  # which makes floating critically damped

# Distances from the floating level.
MAX_JUMP_DEPTH = 0.2  # from deeper than this it cannot jump
MIN_AIRBORNE_HEIGHT = 0.02  # so that gravity does not disturb it while it floats
MAX_AFLOAT_DISTANCE = 0.15

State = Literal["on the ground", "rising", "falling", "afloat"]


class Character:
    """It starts at the origin of `world`, whose fixed bodies are its obstacles.

    `terrain` gives the height of the land at a point. `water_level` is -inf if there is no water.
    `body.level` is the height of its feet, and `floor` is the height of what is under them.
    """

    def __init__(
        self, world: World, terrain: Callable[[complex], float], water_level: float, heading: float
    ) -> None:
        self.world = world
        self.body = world.add(2 * RADIUS, heading=heading, mass=inf, height=HEIGHT)
        self.state: State = "falling"
        self.speed = 0.0
        """In the plane."""
        self._terrain = terrain
        self._water_level = water_level
        self._float_level = water_level - FLOAT_DEPTH
        self._vertical_speed = 0.0
        self._is_diving = False
        self._was_up_held = False
        self._spawn()
        self.floor = self.body.level

    @property
    def is_swimming(self) -> bool:
        return self.body.level < self._water_level - FLOAT_DEPTH / 2 and self.state != "on the ground"

    @property
    def is_submerged(self) -> bool:
        return self.body.level < self._float_level

    def step(self, direction: complex, up: bool, down: bool) -> None:
        """Advance the world by one step. `direction` is a unit vector, or zero to stop."""
        body = self.body
        position = complex(*body.position)
        velocity = complex(*body.velocity)
        top_speed = SWIM_SPEED if self.is_swimming else WALK_SPEED
        velocity += (direction * top_speed - velocity) * ACCELERATION_RATE * STEP
        target, self.floor, ceiling = self._collide_and_slide(position, position + velocity * STEP)

        velocity = (target - position) / STEP
        self.speed = abs(velocity)
        body.velocity = (velocity.real, velocity.imag)
        body.spin = TURN_RATE * phase(direction / rect(1, body.heading)) if direction else 0
        self.world.step()

        has_jumped = self._update_vertical_speed(up, down)
        level = min(body.level + self._vertical_speed * STEP, ceiling - HEIGHT - 1e-9)
        self._update_state(level, has_jumped)

    @property
    def _is_supported(self) -> bool:
        return self.state in ("on the ground", "afloat")

    def _spawn(self) -> None:
        """Stand on the land or float on the water, and then climb on top of any obstacle that is there."""
        self.body.level = max(self._terrain(0j), self._float_level)
        nearby = [obstacle for _, _, obstacle in self.world.near((0, 0), RADIUS)]
        while overlapping := [obstacle for obstacle in nearby if obstacle.meets(self.body)]:
            self.body.level = max(obstacle.level + obstacle.height for obstacle in overlapping)

    def _collide_and_slide(self, start: complex, target: complex) -> tuple[complex, float, float]:
        """Push `target` out of obstacles. Returns where the step ends, and the floor and the ceiling there."""
        for _ in range(MAX_SLIDES):
            floor, ceiling, push = self._probe(target)
            if not push and ceiling - floor >= HEIGHT:
                return target, floor, ceiling
            target += push
        floor, ceiling, push = self._probe(start)
        if not push and ceiling - floor >= HEIGHT:
            return start, floor, ceiling
        feet = self.body.level  # it is wedged, so it stays at its height too
        return start, min(floor, feet), max(ceiling, feet + HEIGHT)

    def _probe(self, point: complex) -> tuple[float, float, complex]:
        """The floor and the ceiling at a point, and the vector out of the deepest obstacle there, or zero."""
        feet = self.body.level
        max_floor = feet + (MAX_STEP_UP if self._is_supported else MAX_AIR_STEP_UP)
        floor = self._terrain(point)
        ceiling = inf
        push = 0j
        for distance, normal, obstacle in self.world.near((point.real, point.imag), RADIUS):
            top = obstacle.level + obstacle.height
            penetration = RADIUS - distance
            if top <= max_floor:
                floor = max(floor, top)
            elif obstacle.level >= feet + HEIGHT:
                ceiling = min(ceiling, obstacle.level)
            elif penetration > abs(push):
                push = complex(*normal) * (penetration + SKIN)
        return floor, ceiling, push

    def _update_vertical_speed(self, up: bool, down: bool) -> bool:
        """Apply a jump, gravity or the water. Returns whether it jumped, which takes a fresh key press."""
        is_fresh_press = up and not self._was_up_held
        self._was_up_held = up
        is_over_deep_water = self.floor < self._float_level
        self._is_diving = is_over_deep_water and not up and (down or self._is_diving)

        level = self.body.level
        if is_fresh_press and self._is_supported and level > self._float_level - MAX_JUMP_DEPTH:
            self._vertical_speed = JUMP_SPEED
            return True
        if level > self._float_level + MIN_AIRBORNE_HEIGHT:
            self._vertical_speed -= GRAVITY * STEP
        else:
            target = self._target_speed_in_water(up, down)
            self._vertical_speed = target + (self._vertical_speed - target) * exp(-WATER_DRAG_RATE * STEP)
        return False

    def _target_speed_in_water(self, up: bool, down: bool) -> float:
        if self._is_diving:
            return -STROKE_SPEED if down else -DRIFT_SPEED
        depth = self._float_level - self.body.level
        return min(BUOYANCY_RATE * depth, STROKE_SPEED if up else DRIFT_SPEED)

    def _update_state(self, level: float, has_jumped: bool) -> None:
        """The state machine's transitions. `level` is where the feet would be if there were no floor."""
        if self._vertical_speed > MIN_TAKE_OFF_SPEED and self.state != "on the ground":
            self.state = "rising"
            level = max(level, self.floor)
        elif level <= self.floor or (not has_jumped and self._snaps_to_floor(level)):
            self.state = "on the ground"
            level = self.floor
            self._vertical_speed = 0
        elif self._floats_at(level):
            self.state = "afloat"
        else:
            self.state = "rising" if self._vertical_speed > 0 else "falling"
        self.body.level = level

    def _snaps_to_floor(self, level: float) -> bool:
        """Whether it is walking down a slope or a small step, and not out into deep water."""
        is_walking = self.state == "on the ground" and self._vertical_speed <= 0
        can_stand = self.floor > self._float_level or self._is_diving
        return is_walking and can_stand and level < self.floor + MAX_STEP_UP

    def _floats_at(self, level: float) -> bool:
        is_at_surface = abs(level - self._float_level) < MAX_AFLOAT_DISTANCE
        return is_at_surface and abs(self._vertical_speed) < MAX_AFLOAT_SPEED and not self._is_diving
