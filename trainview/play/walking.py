"""On foot: a figure that walks, jumps, swims and dives. It is 1.7 units tall, so they are much like metres."""

from cmath import phase, rect
from collections.abc import Collection
from dataclasses import replace
from math import exp, inf
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import UP, Array, axes_from, norm
from trainview.colours import parse_colour
from trainview.errors import InputError
from trainview.geometry import creatures
from trainview.motion.subjects import Animator, Poses, heading_vectors
from trainview.play.ring_buffer import RingBuffer
from trainview.play.world import STEP, World
from trainview.scene.instances import WALKER_HEIGHT, InstanceGroup, Items
from trainview.scene.scene import Scene
from trainview.scenery.boxes import Boxes
from trainview.scenery.structures import boxes_along
from trainview.track import car

HEIGHT, GIRTH, KERB, REACH = 1.7, 0.35, 0.45, 1.1  # it steps up a kerb unasked
SPEED, SWIMMING, JUMP, SINKING = 6.0, 5.0, 6.2, 4.0  # a second
GRAVITY = 16.0
DRAUGHT = 1.2  # how deep it floats
# The rates at which it takes up a velocity, a heading and its draught.
AGILITY, TURNING, BUOYANCY = (
    10.0,
    12.0,
    5.0,
)
STRIDE = 3.4  # two steps
SLABS = 20_000  # at most, to a line

Footing = Literal["on the ground", "rising", "falling", "afloat"]
WAYS = {"forward": 1, "left": 1j, "back": -1, "right": -1j}


class Walker(Animator):
    """Its rigs keep the bearing that it started with, so that only the mouse turns them."""

    colour, period, rig_scale, track = parse_colour("#e8452c"), inf, 1.0, None

    def __init__(self, scene: Scene) -> None:
        self._scenery, line = scene.scenery, scene.lines[0]
        self.car_length = WALKER_HEIGHT * line.car_length
        self.unit, self.cruise_speed = self.car_length / HEIGHT, SPEED * self.car_length / HEIGHT
        gate, axes = line.track.position(0), line.track.axes(0)
        beside = (
            gate
            + axes
            @ [-0.8, -0.8 - car.deck_width(line.track, line.car_length) / line.car_length / 2, 0]
            * line.car_length
        )
        self.origin = np.array([*(scene.walker.at or beside[:2]), 0.0])
        self._bearing = (
            np.arctan2(axes[1, 0], axes[0, 0])
            if scene.walker.heading is None
            else np.radians(scene.walker.heading)
        )
        self._water = scene.sea.level / self.unit if scene.sea else -inf
        self.world = World()
        for boxes in _obstacles(scene):
            middles, sizes = (boxes.centres - self.origin) / self.unit, 2 * boxes.half_extents / self.unit
            headings = np.arctan2(boxes.axes[:, 1, 0], boxes.axes[:, 0, 0])
            for row in np.random.default_rng(0).permutation(np.c_[middles, sizes, headings]).tolist():
                x, y, z, length, width, height, heading = row
                self.world.add_block((length, width), (x, y), heading, level=z - height / 2, height=height)
        self.body = self.world.add(2 * GIRTH, heading=self._bearing, mass=inf, height=HEIGHT)
        self.body.level = max(self._land(0j), self._water - DRAUGHT)
        while blocking := [part for gap, _, part in self.world.near((0, 0), GIRTH) if part.meets(self.body)]:
            # It starts on top of what is there.
            self.body.level = max(part.level + part.height for part in blocking)
        self.state: Footing = "falling"
        self._climb, self._stride, self._lean, self._diving, self._sprung = 0.0, 0.0, 0.0, False, False
        self._floor = self.body.level
        self.history = RingBuffer(self._row(), 20)

    def step(self, way: complex, up: bool = False, down: bool = False) -> None:
        """`way` is the direction wanted, as x + iy."""
        body = self.body
        here, velocity = complex(*body.position), complex(*body.velocity)
        swimming = body.level < self._water - DRAUGHT / 2 and self.state != "on the ground"
        velocity += (way * (SWIMMING if swimming else SPEED) - velocity) * AGILITY * STEP
        there, floor, ceiling = self._look_ahead(here, here + velocity * STEP)
        velocity = (there - here) / STEP
        body.velocity = velocity.real, velocity.imag
        body.spin = TURNING * phase(way / rect(1, body.heading)) if way else 0
        self.world.step()
        self._rise(floor, ceiling, up, down)
        # At rest its legs come together.
        resting = (round(2 * self._stride) / 2 - self._stride) * AGILITY
        self._stride += STEP * (max(abs(velocity) / STRIDE, 0.5 * swimming) if way or swimming else resting)
        self._lean += ((1.2 if swimming and way else 0.12 * bool(way)) - self._lean) * BUOYANCY * STEP
        self._floor = floor
        self.history.append(self._row())

    def _look_ahead(self, here: complex, there: complex) -> tuple[complex, float, float]:
        """Where the step ends once it has slid along what is in the way, and the floor and the ceiling there."""
        feet, kerb = self.body.level, KERB if self.state in ("on the ground", "afloat") else KERB / 5
        for place in (there, None, None, None, here):
            there = there if place is None else place
            floor, ceiling, push = self._land(there), inf, 0j
            for gap, out, part in self.world.near((there.real, there.imag), GIRTH):
                if part.level + part.height <= feet + kerb:
                    floor = max(floor, part.level + part.height)
                elif part.level >= feet + HEIGHT:
                    ceiling = min(ceiling, part.level)
                elif GIRTH - gap > abs(push):
                    push = complex(*out) * (GIRTH - gap + 1e-6)
            if not push and ceiling - floor >= HEIGHT:
                return there, floor, ceiling
            there += push
        return here, min(floor, feet), max(ceiling, feet + HEIGHT)

    def _rise(self, floor: float, ceiling: float, up: bool, down: bool) -> None:
        level, surface = self.body.level, self._water - DRAUGHT
        leaps, self._sprung = up and not self._sprung, up
        self._diving = not up and floor < surface and (down or self._diving)
        settled = self.state in ("on the ground", "afloat")
        if leaps and settled and level > surface - 0.2:
            self._climb, settled = JUMP, False
        elif level > surface + 0.02:
            self._climb -= GRAVITY * STEP
        else:  # water takes up its speed, and brings it to its draught without overshooting
            wanted = (
                -SINKING * (1.5 if down else 0.6)
                if self._diving
                else min(BUOYANCY / 4 * (surface - level), SINKING * (1.5 if up else 0.6))
            )
            self._climb = wanted + (self._climb - wanted) * exp(-BUOYANCY * STEP)
        level = min(level + self._climb * STEP, ceiling - HEIGHT - 1e-9)
        downhill = settled and self.state == "on the ground" and level < floor + KERB and self._climb <= 0
        if self._climb > 1 and self.state != "on the ground":
            level, self.state = max(level, floor), "rising"
        elif level <= floor or (downhill and (floor > surface or self._diving)):
            level, self._climb, self.state = floor, 0, "on the ground"
        elif abs(level - surface) < 0.15 and abs(self._climb) < 0.6 and not self._diving:
            self.state = "afloat"
        else:
            self.state = "rising" if self._climb > 0 else "falling"
        self.body.level = level

    def _land(self, place: complex) -> float:
        return (
            float(self._scenery.floor(self.origin + self.unit * np.array([place.real, place.imag, 0])))
            / self.unit
        )

    def _row(self) -> list[float]:
        return [
            *self.body.position,
            self.body.level,
            self.body.heading,
            self._stride,
            self._lean,
            self._floor,
        ]

    def poses(self, t: float) -> Poses:
        """It leans about its chest."""
        row = self.history.at([t])
        forward = heading_vectors(row[:, 3]) * np.cos(row[:, 5:6]) - UP * np.sin(row[:, 5:6])
        axes = axes_from(forward, UP)
        return Poses(self.origin + self.unit * (row[:, :3] + (UP - axes[..., 2]) * DRAUGHT), axes)

    def phases(self, t: float, beat: float) -> Array:
        return self.history.at([t])[:, 4]

    def shadows(self, t: float) -> Array:
        return self.origin + self.unit * self.history.at([t])[:, [0, 1, 6]]

    def lead_pose(self, t: ArrayLike) -> Poses:
        row = self.history.at(t)
        return Poses(
            self.origin + self.unit * (row[..., :3] + UP * 0.8 * HEIGHT),
            axes_from(heading_vectors(row[..., 3]), UP),
        )

    def path_frame(self, t: ArrayLike, ahead: float) -> Poses:
        places, axes = (
            self.lead_pose(t).positions,
            axes_from(heading_vectors(np.full(np.shape(t), self._bearing)), UP),
        )
        return Poses(places - UP * car.HEIGHT / 2 * self.car_length + axes[..., 0] * ahead, axes)

    def distance(self, t: ArrayLike) -> Array:
        return self.cruise_speed * np.asarray(t)

    def readout(self, t: float) -> list[str]:
        sunk = (
            {"on the ground": "on the sea bed", "falling": "sinking"}
            if self.body.level < self._water - DRAUGHT
            else {}
        )
        return ["on foot", sunk.get(self.state, self.state)]


class Walk:
    """`scene` is the given one with the walker in it."""

    mouse_looks = True

    def __init__(self, scene: Scene) -> None:
        if scene.scenery.ground is None:
            raise InputError("there is no ground to walk on among the stars. Give --look day.")
        self.walker, self.news = Walker(scene), list[str]()
        instance_groups = [
            replace(t, animator=replace(t.animator, taken=t.animator.taken.copy()))
            if isinstance(t.animator, Items)
            else t
            for t in scene.instance_groups
        ]
        self._items = next(
            (group.animator for group in instance_groups if isinstance(group.animator, Items)), None
        )
        figure = InstanceGroup(
            "walker",
            creatures.walker(),
            np.array([self.walker.car_length]),
            self.walker,
            np.array(self.walker.colour),
        )
        self.scene = replace(
            scene, instance_groups=(*instance_groups, figure), follow=len(scene.subjects), shots=()
        )

    def advance(self, t: float, held: Collection[str], bearing: float) -> None:
        """Step until `t` seconds with these controls held, while the camera looks along `bearing`."""
        walker, way = self.walker, sum(WAYS.get(name, 0) for name in held)
        while walker.world.time < t - 1e-9:
            walker.step(rect(1, bearing + phase(way)) if way else 0j, "up" in held, "down" in held)
            if (items := self._items) and walker.world.steps % 4 == 0:
                middle = walker.origin + walker.unit * np.array(
                    [*walker.body.position, walker.body.level + HEIGHT / 2]
                )
                touched = (norm(items.places - middle) < REACH * walker.unit) & np.isinf(items.taken)
                items.taken[touched] = walker.world.time
                if touched.any() and np.isfinite(items.taken).all():
                    self.news.append("You found them all")

    @property
    def headline(self) -> str:
        return f"◆ {np.isfinite(self._items.taken).sum()} of {len(self._items.taken)}" if self._items else ""


def _obstacles(scene: Scene) -> list[Boxes]:
    """Decks are cut in slabs so short that they make a ramp."""
    boxes = [scene.scenery.pillars, scene.scenery.gates, scene.scenery.walls]
    for line in scene.lines:
        size, slab = line.car_length, max(0.1, line.track.length / line.car_length / SLABS)
        boxes.append(
            boxes_along(line.track, size, car.deck_width(line.track, size) / size, -car.DECK_DEPTH, 0, slab)
        )
    for palms in (group for group in scene.instance_groups if group.name == "palms"):
        half_extents = np.outer(palms.sizes, [0.025, 0.025, 0.3])
        boxes.append(Boxes.of(palms.animator.poses(0).positions + half_extents * UP, np.eye(3), half_extents))
    return boxes
