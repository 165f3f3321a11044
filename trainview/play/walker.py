"""The walker in a scene: a character among the scene's obstacles, animated and recorded for cameras and drawing."""

from math import inf

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import UP, Array, axes_from
from trainview.colours import parse_colour
from trainview.formats.logs.units import Unit
from trainview.motion.speed_units import METRES_PER_SECOND
from trainview.motion.subjects import Animator, Poses, heading_vectors
from trainview.play.character import FLOAT_DEPTH, HEIGHT, WALK_SPEED, Character
from trainview.play.live import Live
from trainview.play.ring_buffer import RingBuffer
from trainview.play.world import STEP, World
from trainview.scene.instances import WALKER_HEIGHT, InstanceGroup
from trainview.scene.scene import Line, Scene
from trainview.scenery.boxes import Boxes
from trainview.scenery.structures import deck_boxes
from trainview.track import car

# The columns of the recorded state, in the character's units.
POSITION = slice(0, 3)
HEADING = 3
GAIT_PHASE = 4
LEAN = 5
FLOOR = 6
HISTORY_S = 20  # more than any camera looks back

START_MARGIN = 0.8  # car lengths behind the start line, and to the right of the deck's edge
START_DETOURS = np.arange(0, 2, 0.25)  # car lengths further to the right, which it tries to avoid a pillar
START_LANE = (-2.0, 1.0)  # car lengths behind and ahead of it, where its cameras stand
START_LANE_HALF_WIDTH = 0.5  # car lengths
FOCUS_HEIGHT = 0.8  # of its height; cameras aim here

STRIDE = 3.4  # units covered in one gait cycle of two steps
MIN_SWIM_CYCLES_PER_S = 0.5  # it treads water even at rest
WALK_LEAN_RAD = 0.12
SWIM_LEAN_RAD = 1.2
REST_RATE_PER_S = 10.0  # at which its legs come together
LEAN_RATE_PER_S = 5.0

MIN_SLAB_LENGTH = 0.1  # car lengths; a deck is cut into slabs so short that they make a ramp
MAX_SLABS = 20_000  # to a line, which bounds the time to start
TRUNK_HALF_EXTENTS = [0.025, 0.025, 0.3]  # of a palm's height

SUBMERGED_STATES = {"on the ground": "on the sea bed", "falling": "sinking"}


class Walker(Animator, Live):
    """An `Animator` of one body, and a `Subject`. Its cameras keep its first bearing, so only the mouse turns them.

    The character's world has its origin at `origin` in the scene, and `unit` metres to a unit.
    """

    colour = parse_colour("#e8452c")
    period = inf
    rig_scale = 1.0
    track = None
    physics = ("world", "character", "_scenery")

    def __init__(self, scene: Scene) -> None:
        line = scene.lines[0]
        self._scenery = scene.scenery
        self.car_length = WALKER_HEIGHT * line.car_length
        self.unit = self.car_length / HEIGHT
        self.cruise_speed = WALK_SPEED * self.car_length / HEIGHT
        x, y = scene.walker.at or _beside_start(line, scene.scenery.pillars)[:2]
        self.origin = np.array([x, y, 0.0])
        self._bearing = _start_bearing(scene)

        self.world = World()
        for boxes in _obstacles(scene):
            self._add_blocks(boxes)
        water_level = scene.sea.level / self.unit if scene.sea else -inf
        self.character = Character(self.world, self._terrain, water_level, self._bearing)
        self._gait_phase = 0.0
        self._lean = 0.0
        self.history = RingBuffer(self._state(), HISTORY_S)
        self._activity = self._describe()

    @property
    def centre(self) -> Array:
        """The present middle of its body in the scene, (3,)."""
        body = self.character.body
        return self._to_metres(np.array([*body.position, body.level + HEIGHT / 2]))

    def step(self, direction: complex, up: bool = False, down: bool = False) -> None:
        """Advance by one step, and record it. `direction` is a unit vector x + iy, or zero to stop."""
        is_swimming = self.character.is_swimming
        self.character.step(direction, up, down)
        self._animate(bool(direction), is_swimming)
        self.history.append(self._state())
        self._activity = self._describe()

    def poses(self, t: float) -> Poses:
        """The position is that of its feet. It leans about its chest, which is at the waterline when it floats."""
        state = self.history.at([t])
        lean = state[:, LEAN, None]
        forward = heading_vectors(state[:, HEADING]) * np.cos(lean) - UP * np.sin(lean)
        axes = axes_from(forward, UP)
        feet = state[:, POSITION] + (UP - axes[..., 2]) * FLOAT_DEPTH
        return Poses(self._to_metres(feet), axes)

    def phases(self, t: float, wave_phase: float) -> Array:
        return self.history.at([t])[:, GAIT_PHASE]

    def shadows(self, t: float) -> Array:
        return self._to_metres(self.history.at([t])[:, [0, 1, FLOOR]])

    def lead_pose(self, t: ArrayLike) -> Poses:
        state = self.history.at(t)
        focus = state[..., POSITION] + UP * FOCUS_HEIGHT * HEIGHT
        return Poses(self._to_metres(focus), axes_from(heading_vectors(state[..., HEADING]), UP))

    def path_frame(self, t: ArrayLike, ahead: float) -> Poses:
        bearings = np.full(np.shape(t), self._bearing)
        axes = axes_from(heading_vectors(bearings), UP)
        base = self.lead_pose(t).positions - UP * car.HEIGHT / 2 * self.car_length
        return Poses(base + axes[..., 0] * ahead, axes)

    def distance(self, t: ArrayLike) -> Array:
        return self.cruise_speed * np.asarray(t)

    def readout(self, t: float, speed_unit: Unit = METRES_PER_SECOND) -> list[str]:
        return ["on foot", self._activity]

    def _describe(self) -> str:
        state = self.character.state
        return SUBMERGED_STATES.get(state, state) if self.character.is_submerged else state

    def _animate(self, is_moving: bool, is_swimming: bool) -> None:
        """Advance the gait cycle and the lean."""
        if is_moving or is_swimming:
            min_cycles_per_s = MIN_SWIM_CYCLES_PER_S if is_swimming else 0
            cycles_per_s = max(self.character.speed / STRIDE, min_cycles_per_s)
        else:
            legs_together = round(2 * self._gait_phase) / 2  # which happens twice in a cycle
            cycles_per_s = (legs_together - self._gait_phase) * REST_RATE_PER_S
        self._gait_phase += STEP * cycles_per_s

        moving_lean = SWIM_LEAN_RAD if is_swimming else WALK_LEAN_RAD
        target_lean = moving_lean if is_moving else 0
        self._lean += (target_lean - self._lean) * LEAN_RATE_PER_S * STEP

    def _state(self) -> list[float]:
        body = self.character.body
        return [*body.position, body.level, body.heading, self._gait_phase, self._lean, self.character.floor]

    def _to_metres(self, points: Array) -> Array:
        return self.origin + self.unit * points

    def _terrain(self, point: complex) -> float:
        in_scene = self._to_metres(np.array([point.real, point.imag, 0]))
        landscape = self._scenery.landscape
        return float(landscape.surface(in_scene) if landscape else self._scenery.floor(in_scene)) / self.unit

    def _add_blocks(self, boxes: Boxes) -> None:
        """Add each box to the world as an upright block."""
        centres = (boxes.centres - self.origin) / self.unit
        sizes = 2 * boxes.half_extents / self.unit
        headings = np.arctan2(boxes.axes[:, 1, 0], boxes.axes[:, 0, 0])
        rows = np.column_stack([centres, sizes, headings])
        shuffled = np.random.default_rng(0).permutation(rows)  # as in `World.add_wall`
        for x, y, z, length, width, height, heading in shuffled.tolist():
            self.world.add_block((length, width), (x, y), heading, level=z - height / 2, height=height)


def _beside_start(line: Line, pillars: Boxes) -> Array:
    """A point (3,) just off the deck, behind the line's start and to its right. No pillar hides it, if that can be."""
    _, right_edge = car.deck_edges(line.track, line.car_length, 0) / line.car_length
    forward, left, _ = line.track.axes(0).T * line.car_length
    asides = START_MARGIN + right_edge + START_DETOURS
    points = line.track.position(0) - START_MARGIN * forward - np.outer(asides, left)
    behind, ahead = (points + reach * forward for reach in START_LANE)
    is_hidden = pillars.intersects(behind, ahead, START_LANE_HALF_WIDTH * line.car_length)
    return np.asarray(points[is_hidden.argmin()])


def _start_bearing(scene: Scene) -> float:
    """In radians: the scene's own, or else along the first line."""
    if scene.walker.heading is not None:
        return np.radians(scene.walker.heading)
    x, y, _ = scene.lines[0].track.axes(0)[:, 0]
    return np.arctan2(y, x)


def _obstacles(scene: Scene) -> list[Boxes]:
    """Everything that the walker can bump into or stand on, except the land."""
    decks = [_deck(line) for line in scene.lines]
    trunks = [_trunks(group) for group in scene.instance_groups if group.name == "palms"]
    scenery = scene.scenery
    masonry = [scenery.landscape.masonry] if scenery.landscape else []
    return [scenery.pillars, scenery.gates, scenery.walls, *decks, *trunks, *masonry]


def _deck(line: Line) -> Boxes:
    slab = max(MIN_SLAB_LENGTH, line.track.length / line.car_length / MAX_SLABS)
    return deck_boxes(line.track, line.car_length, slab)


def _trunks(palms: InstanceGroup) -> Boxes:
    half_extents = np.outer(palms.sizes, TRUNK_HALF_EXTENTS)
    roots = palms.animator.poses(0).positions
    return Boxes.from_broadcast(roots + half_extents * UP, np.eye(3), half_extents)
