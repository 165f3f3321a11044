"""Rigid-body physics in the plane, at a fixed time step, on Pymunk.

Bodies also have a level and a height, and pass through each other unless those overlap: that is what lets a
car cross a bridge. Any consistent units will do; the tolerances suit bodies about one unit across.
"""

from collections.abc import Sequence
from math import ceil, inf, isfinite
from random import Random
from typing import NamedTuple

import pymunk

from trainview.errors import InputError

STEP = 1 / 120  # seconds
TIME_TOLERANCE_S = 1e-9  # for comparing times, so that rounding never adds a step
MAX_TRAVEL = 0.3  # of a body's thickness in one substep, so that it cannot tunnel through a wall
MAX_SUBSTEPS = 400  # which bounds the cost of a step
REST_THRESHOLD = 1e-6  # a body with no force, and less than this spin and squared speed, is stopped
COLLISION_SLOP = 0.005  # the overlap that is allowed; Pymunk's default suits pixels
CORNER_RATIO = 5  # a box's shorter side to its corners' radius; round corners slide past joints in a wall
# Coefficients multiply in a collision, so a restitution of 1 leaves the bounce to the moving body.
FIXED_RESTITUTION = 1
DEFAULT_FRICTION = 0.5

Pair = tuple[float, float]


class Body:
    """A rigid body, made by a `World`. Its position, heading, velocity and spin may be read and set."""

    def __init__(
        self, rigid: pymunk.Body, thickness: float, level: float, height: float, drag: float = 0
    ) -> None:
        self._rigid = rigid
        self.thickness = thickness
        """Its least width in the plane."""
        self.level = level
        """The z of its underside."""
        self.height = height
        self.drag = drag
        """Linear drag on its velocity and spin, per second."""
        self.forces: dict[str, Pair] = {}
        """Forces by name, along its own x and y. Each acts until it is changed or deleted."""
        self.is_solid = True
        """If not, it collides with nothing."""

    @property
    def mass(self) -> float:
        return self._rigid.mass

    @property
    def moment(self) -> float:
        return self._rigid.moment

    @property
    def position(self) -> pymunk.Vec2d:
        return self._rigid.position

    @position.setter
    def position(self, position: Sequence[float]) -> None:
        self._rigid.position = _pair(position)

    @property
    def velocity(self) -> pymunk.Vec2d:
        return self._rigid.velocity

    @velocity.setter
    def velocity(self, velocity: Sequence[float]) -> None:
        self._rigid.velocity = _pair(velocity)

    @property
    def heading(self) -> float:
        return self._rigid.angle

    @heading.setter
    def heading(self, angle: float) -> None:
        self._rigid.angle = angle

    @property
    def spin(self) -> float:
        return self._rigid.angular_velocity

    @spin.setter
    def spin(self, rate: float) -> None:
        self._rigid.angular_velocity = rate

    def apply_forces(self, seconds: float) -> None:
        """Set the force and torque for a step of this length.

        Drag is a force, and not Pymunk's damping, which makes top speed and stopping distance exact.
        """
        rigid = self._rigid
        if rigid.mass == inf:
            return
        velocity = rigid.velocity
        spin = rigid.angular_velocity
        if self.forces or velocity.length_squared > REST_THRESHOLD or abs(spin) > REST_THRESHOLD:
            drag = min(self.drag, 1 / seconds)  # any more would reverse the body
            local_force = pymunk.Vec2d(*map(sum, zip((0, 0), *self.forces.values())))
            rigid.force = local_force.rotated(rigid.angle) - velocity * (drag * rigid.mass)
            rigid.torque = -drag * spin * rigid.moment if rigid.moment < inf else 0
        elif spin or velocity.x or velocity.y:
            rigid.velocity = (0, 0)
            rigid.angular_velocity = 0

    def meets(self, other: "Body") -> bool:
        """Whether the two can collide: both are solid, and their ranges of height overlap."""
        heights_overlap = self.level < other.level + other.height and other.level < self.level + self.height
        return heights_overlap and self.is_solid and other.is_solid


class _Owner(NamedTuple):
    """What a Pymunk shape belongs to. The two differ only in a wall, each of whose segments has its own level."""

    part: Body
    whole: Body


_Contacts = dict[frozenset[Body], tuple[Body, Body]]


class World:
    """Dynamic, kinematic and fixed bodies. `bodies` lists those that can move."""

    def __init__(self) -> None:
        self.steps = 0
        self.bodies: list[Body] = []
        self._space = pymunk.Space()
        self._space.collision_slop = COLLISION_SLOP
        self._owners: dict[pymunk.Shape, _Owner] = {}
        self._contacts: _Contacts = {}
        self._space.on_collision(pre_solve=_filter_collision, data=(self._owners, self._contacts))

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
        friction: float = DEFAULT_FRICTION,
        drag: float = 0,
        level: float = 0,
        height: float = 1,
    ) -> Body:
        """A disc of this diameter, or a box of this length and width, with slightly rounded corners.

        A body of infinite mass is kinematic: it keeps its own velocity, and pushes the others.
        A body of infinite moment is never spun by a collision.
        """
        sides = _pair(size) if isinstance(size, Sequence) else (size, size)
        if not (min(*sides, mass, height, moment or 1) > 0 and min(restitution, friction, drag) >= 0):
            raise InputError(
                "a body's size, mass, moment and height are above zero, and the rest not below. Mend them."
            )
        rigid = pymunk.Body(body_type=pymunk.Body.KINEMATIC if mass == inf else pymunk.Body.DYNAMIC)
        shape: pymunk.Shape
        if isinstance(size, Sequence):
            shape = _rounded_box(rigid, sides)
            default_moment = pymunk.moment_for_box(mass, sides)
        else:
            shape = pymunk.Circle(rigid, size / 2)
            default_moment = pymunk.moment_for_circle(mass, 0, size / 2)
        if mass < inf:
            rigid.mass = mass
            rigid.moment = moment or default_moment

        body = Body(rigid, min(sides), level, height, drag)
        body.position = position
        body.heading = heading
        self._space.add(rigid)
        self._add_shape(shape, _Owner(body, body), restitution, friction)
        self.bodies.append(body)
        return body

    def add_wall(
        self,
        points: Sequence[Sequence[float]],
        *,
        thickness: float = 0.2,
        height: float = 1,
        restitution: float = FIXED_RESTITUTION,
        friction: float = DEFAULT_FRICTION,
    ) -> Body:
        """A fixed wall through points of x and y. A point's third number, if any, is the level of the wall's foot."""
        static = self._space.static_body
        wall = Body(static, thickness, 0, height)
        corners = [_pair(point[:2]) for point in points]
        levels = [point[2] if len(point) > 2 else 0 for point in points]
        last = len(corners) - 1
        order = list(range(last))
        Random(0).shuffle(order)  # adding them in order would unbalance Pymunk's bounding-box tree
        for index in order:
            shape = pymunk.Segment(static, corners[index], corners[index + 1], thickness / 2)
            # Knowing its neighbours keeps a sliding body from catching on the joints.
            shape.set_neighbors(corners[max(index - 1, 0)], corners[min(index + 2, last)])
            low, high = sorted(levels[index : index + 2])
            segment = Body(static, thickness, low, high - low + height)
            self._add_shape(shape, _Owner(segment, wall), restitution, friction)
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
        """A fixed box of this length and width."""
        static = self._space.static_body
        block = Body(static, min(size), level, height)
        x, y = (side / 2 for side in _pair(size))
        transform = pymunk.Transform.translation(*_pair(position)).rotated(heading)
        shape = pymunk.Poly(static, [(x, y), (-x, y), (-x, -y), (x, -y)], transform)
        self._add_shape(shape, _Owner(block, block), FIXED_RESTITUTION, DEFAULT_FRICTION)
        return block

    def step(self) -> list[tuple[Body, Body]]:
        """Advance by 1/120 s. Returns each pair that touched, once. Their restitutions and frictions multiply."""
        self._contacts.clear()
        thicknesses_per_s = max((body.velocity.length / body.thickness for body in self.bodies), default=0)
        substeps = min(max(ceil(thicknesses_per_s * STEP / MAX_TRAVEL), 1), MAX_SUBSTEPS)
        seconds = STEP / substeps
        for _ in range(substeps):
            for body in self.bodies:
                body.apply_forces(seconds)
            self._space.step(seconds)
        self.steps += 1
        return list(self._contacts.values())

    def near(self, point: Sequence[float], radius: float) -> list[tuple[float, pymunk.Vec2d, Body]]:
        """The fixed blocks and wall segments within `radius` of a point, on any level.

        Each is given as its signed distance, its outward normal, and its body.
        """
        hits = self._space.point_query(_pair(point), radius, pymunk.ShapeFilter())
        fixed = (hit for hit in hits if hit.shape.body is self._space.static_body)
        return [(hit.distance, hit.gradient, self._owners[hit.shape].part) for hit in fixed]

    def _add_shape(self, shape: pymunk.Shape, owner: _Owner, restitution: float, friction: float) -> None:
        shape.elasticity = restitution
        shape.friction = friction
        self._owners[shape] = owner
        self._space.add(shape)


def _rounded_box(rigid: pymunk.Body, sides: Pair) -> pymunk.Poly:
    length, width = sides
    radius = min(sides) / CORNER_RATIO
    return pymunk.Poly.create_box(rigid, (length - 2 * radius, width - 2 * radius), radius)


def _filter_collision(
    arbiter: pymunk.Arbiter, _space: pymunk.Space, data: tuple[dict[pymunk.Shape, _Owner], _Contacts]
) -> None:
    """Pymunk's pre-solve callback. Ignore bodies that cannot collide, and record those that do."""
    owners, contacts = data
    first, second = (owners[shape] for shape in arbiter.shapes)
    collides = first.part.meets(second.part) and min(first.whole.mass, second.whole.mass) < inf
    arbiter.process_collision = collides
    if collides:
        pair = (first.whole, second.whole)
        contacts[frozenset(pair)] = pair


def _pair(values: Sequence[float]) -> Pair:
    if len(values) != 2 or not all(map(isfinite, values)):
        raise InputError(f"{values!r:.60} is not a pair of finite numbers. Give x and y.")
    return float(values[0]), float(values[1])
