"""A small world of rigid bodies, seen from above, on Pymunk.

Bodies also have a level and a height, and pass through each other unless those overlap: that is what lets a
car cross a bridge. Any consistent units will do; the tolerances suit bodies about one unit across.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, inf, isfinite
from random import Random
from typing import Any

import pymunk

from trainview.errors import InputError

STEP = 1 / 120  # seconds
STRIDE = 0.3  # of its own thickness: a body that would go further in a step gets several shorter ones
MAX_SUBSTEPS = 400
AT_REST = 1e-6

Pair = tuple[float, float]


class Body:
    """Made by a `World`. Its position, heading, velocity and spin may be read and set."""

    def __init__(
        self, solid: pymunk.Body, thickness: float, level: float, height: float, drag: float = 0
    ) -> None:
        self._solid, self.thickness = solid, thickness
        self.level, self.height = level, height
        self.drag = drag
        """The share of its velocity and spin that it loses in a second, at any instant."""
        self.forces: dict[str, Pair] = {}
        """Standing forces by name, along its own x and y. Each acts until it is changed or deleted."""
        self.is_solid = True

    @property
    def mass(self) -> float:
        return self._solid.mass

    @property
    def moment(self) -> float:
        return self._solid.moment

    @property
    def position(self) -> pymunk.Vec2d:
        return self._solid.position

    @position.setter
    def position(self, place: Sequence[float]) -> None:
        self._solid.position = _pair(place)

    @property
    def velocity(self) -> pymunk.Vec2d:
        return self._solid.velocity

    @velocity.setter
    def velocity(self, velocity: Sequence[float]) -> None:
        self._solid.velocity = _pair(velocity)

    @property
    def heading(self) -> float:
        return self._solid.angle

    @heading.setter
    def heading(self, angle: float) -> None:
        self._solid.angle = angle

    @property
    def spin(self) -> float:
        return self._solid.angular_velocity

    @spin.setter
    def spin(self, rate: float) -> None:
        self._solid.angular_velocity = rate

    def push(self, seconds: float) -> None:
        """Apply its forces and drag for one step, in the way that makes top speed and stopping distance exact."""
        solid = self._solid
        if solid.mass == inf:
            return
        velocity, spin = solid.velocity, solid.angular_velocity
        if self.forces or velocity.length_squared > AT_REST or abs(spin) > AT_REST:
            drag = min(self.drag, 1 / seconds)
            force = pymunk.Vec2d(*map(sum, zip((0, 0), *self.forces.values())))
            solid.force = force.rotated(solid.angle) - velocity * (drag * solid.mass)
            solid.torque = -drag * spin * solid.moment if solid.moment < inf else 0
        elif spin or velocity.x or velocity.y:
            solid.velocity, solid.angular_velocity = (0, 0), 0

    def meets(self, other: "Body") -> bool:
        beside = self.level < other.level + other.height and other.level < self.level + self.height
        return beside and self.is_solid and other.is_solid


class World:
    def __init__(self) -> None:
        self.steps = 0
        self.bodies: list[Body] = []
        self._space = pymunk.Space()
        self._space.collision_slop = 0.005
        self._owners: dict[pymunk.Shape, tuple[Body, Body]] = {}  # each shape's own part, and the whole
        self._touching: dict[frozenset[Body], tuple[Body, Body]] = {}
        self._space.on_collision(pre_solve=_touch, data=(self._owners, self._touching))

    @property
    def time(self) -> float:
        return self.steps * STEP

    def add(
        self,
        size: float | Pair,
        position: Sequence[float] = (0, 0),
        heading: float = 0,
        *,
        mass: float = 1,
        moment: float | None = None,
        restitution: float = 0.3,
        friction: float = 0.5,
        drag: float = 0,
        level: float = 0,
        height: float = 1,
    ) -> Body:
        """A disc of this diameter, or a box of this length and width, with slightly rounded corners.

        One of infinite mass moves at its own velocity and shoves the others. One of infinite moment is not spun.
        """
        sides = _pair(size) if isinstance(size, Sequence) else (size, size)
        if not (min(*sides, mass, height, moment or 1) > 0 and min(restitution, friction, drag) >= 0):
            raise InputError(
                "a body's size, mass, moment and height are above zero, and the rest not below. Mend them."
            )
        solid = pymunk.Body(body_type=pymunk.Body.KINEMATIC if mass == inf else pymunk.Body.DYNAMIC)
        shape: pymunk.Shape
        if isinstance(size, Sequence):
            rim = min(sides) / 5
            shape = pymunk.Poly.create_box(solid, (sides[0] - 2 * rim, sides[1] - 2 * rim), rim)
            usual = pymunk.moment_for_box(mass, sides)
        else:
            shape, usual = pymunk.Circle(solid, size / 2), pymunk.moment_for_circle(mass, 0, size / 2)
        if mass < inf:
            solid.mass, solid.moment = mass, moment or usual
        body = Body(solid, min(sides), level, height, drag)
        body.position, body.heading = position, heading
        self._space.add(solid)
        self._enter(shape, body, body, restitution, friction)
        self.bodies.append(body)
        return body

    def add_wall(
        self,
        points: Sequence[Sequence[float]],
        *,
        thickness: float = 0.2,
        height: float = 1,
        restitution: float = 1,
        friction: float = 0.5,
    ) -> Body:
        """A wall that never moves, through points of x, y and, if they have a third number, the level of its foot."""
        wall = Body(self._space.static_body, thickness, 0, height)
        corners, levels = [_pair(point[:2]) for point in points], [(*point, 0)[2] for point in points]
        pieces = list(enumerate(pairwise(corners)))
        Random(0).shuffle(pieces)  # which keeps Pymunk's tree of boxes shallow
        for index, (a, b) in pieces:
            shape = pymunk.Segment(self._space.static_body, a, b, thickness / 2)
            shape.set_neighbors(corners[max(index - 1, 0)], corners[min(index + 2, len(pieces))])
            low, high = sorted(levels[index : index + 2])
            self._enter(
                shape,
                Body(self._space.static_body, thickness, low, high - low + height),
                wall,
                restitution,
                friction,
            )
        return wall

    def add_block(
        self,
        size: Pair,
        position: Sequence[float],
        heading: float = 0,
        *,
        level: float = 0,
        height: float = 1,
    ) -> Body:
        """A box that never moves."""
        block = Body(self._space.static_body, min(size), level, height)
        (x, y) = (side / 2 for side in _pair(size))
        placing = pymunk.Transform.translation(*_pair(position)).rotated(heading)
        self._enter(
            pymunk.Poly(self._space.static_body, [(x, y), (-x, y), (-x, -y), (x, -y)], placing),
            block,
            block,
            1,
            0.5,
        )
        return block

    def step(self) -> list[tuple[Body, Body]]:
        """Advance by 1/120 s. Returns each pair that touched, once. Their restitutions and frictions multiply."""
        self._touching.clear()
        fastest = max((body.velocity.length / body.thickness for body in self.bodies), default=0)
        parts = min(max(ceil(fastest * STEP / STRIDE), 1), MAX_SUBSTEPS)
        for _ in range(parts):
            for body in self.bodies:
                body.push(STEP / parts)
            self._space.step(STEP / parts)
        self.steps += 1
        return list(self._touching.values())

    def near(self, place: Sequence[float], reach: float) -> list[tuple[float, pymunk.Vec2d, Body]]:
        """Each fixed piece within `reach` of a place, on any level, after its distance and the way out from it."""
        hits = self._space.point_query(_pair(place), reach, pymunk.ShapeFilter())
        fixed = (hit for hit in hits if hit.shape.body is self._space.static_body)
        return [(hit.distance, hit.gradient, self._owners[hit.shape][0]) for hit in fixed]

    def _enter(
        self, shape: pymunk.Shape, part: Body, whole: Body, restitution: float, friction: float
    ) -> None:
        shape.elasticity, shape.friction = restitution, friction
        self._owners[shape] = part, whole
        self._space.add(shape)


def _touch(arbiter: pymunk.Arbiter, _space: pymunk.Space, data: Any) -> None:
    owners, touching = data
    (part, body), (other_part, other) = (owners[shape] for shape in arbiter.shapes)
    arbiter.process_collision = part.meets(other_part) and min(body.mass, other.mass) < inf
    if arbiter.process_collision:
        touching[frozenset((body, other))] = body, other


def _pair(values: Sequence[float]) -> Pair:
    if len(values) != 2 or not all(map(isfinite, values)):
        raise InputError(f"{values!r:.60} is not a pair of finite numbers. Give x and y.")
    return float(values[0]), float(values[1])
