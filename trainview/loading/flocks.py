"""A scene's `[[flock]]` tables, with their defaults filled in, as simulated flocks."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from trainview.arrays import UP, Array
from trainview.colours import parse_colour
from trainview.errors import InputError
from trainview.geometry import creatures
from trainview.geometry.mesh import Mesh
from trainview.motion.avoidance import CLEARANCE
from trainview.motion.boids import BoidParams
from trainview.motion.flocks import Flock
from trainview.options.scenes import FlockSpec
from trainview.scene.instances import InstanceGroup
from trainview.scene.scene import Scene

SHADE_RANGE = (0.85, 1.12)  # factors on each member's colour
# The default box is wide enough for the flock to roam, and a third as deep.
BOX_WIDTH = 30  # body lengths ...
BOX_WIDTH_PER_MEMBER = 6  # ... and this many more for each member along one side of the flock
BOX_ASPECT = 3
DEFAULT_CURVATURE = 1.5  # radians for each body length travelled ...
MAX_DEFAULT_TURN_RAD_PER_S = 2.2  # ... up to this rate, above which a flock looks nervous


@dataclass(frozen=True)
class _Species:
    """The defaults for one kind of flock."""

    model: Callable[[], Mesh]
    size: float
    """In car lengths."""
    speed: float
    """In body lengths a second."""
    stride: float
    """Body lengths covered in one beat of the tail or wings."""
    colour: str


SPECIES = {
    "fish": _Species(creatures.shark, size=0.25, speed=2.2, stride=1.3, colour="#7d9cb5"),
    "birds": _Species(creatures.gull, size=0.18, speed=6, stride=3.6, colour="#e9edf2"),
}


def flock_group(spec: FlockSpec, scene: Scene, model: Mesh | None, number: int) -> InstanceGroup:
    """Simulate the scene's flock of this number, from 1. `model` replaces its species' mesh."""
    species = SPECIES[spec.kind]
    size = spec.size or species.size * scene.lines[0].car_length
    speed = spec.speed / size if spec.speed else species.speed
    low, high = _box(spec, scene, size)
    flock = Flock(
        name=spec.name or spec.kind,
        count=spec.count,
        size=size,
        low=low,
        high=high,
        params=_boid_params(spec, speed),
        wanders=spec.wander,
        colour=parse_colour(spec.colour or species.colour),
        cycle_seconds=model.seconds if model and model.seconds else species.stride / speed,
        seed=(scene.seed, number),
    )
    flock = flock.simulated(scene.trains, scene.scenery)
    shades = np.random.default_rng(number).uniform(*SHADE_RANGE, (spec.count, 1))
    return InstanceGroup(flock.name, model or species.model(), flock.sizes, flock, shades * flock.colour)


def _boid_params(spec: FlockSpec, speed: float) -> BoidParams:
    return BoidParams(
        speed=speed,
        turn=spec.turn or min(DEFAULT_CURVATURE * speed, MAX_DEFAULT_TURN_RAD_PER_S),
        weights=(spec.cohesion, spec.alignment, spec.separation),
        radii=spec.radii,
        leaders=spec.leaders,
        pull=spec.pull,
        wraps=spec.edges == "wrap",
    )


def _box(spec: FlockSpec, scene: Scene, size: float) -> tuple[Array, Array]:
    """The low and high corners (3,) of the flock's box, cut to fit the water or the air."""
    floor, ceiling = _height_range(spec, scene)
    width = size * (BOX_WIDTH + BOX_WIDTH_PER_MEMBER * spec.count ** (1 / 3))
    extent = np.array(spec.extent or (width, width, width / BOX_ASPECT))
    x, y, z = _default_centre(spec, scene.lines[0].track.points, extent)
    centre = np.array(spec.centre or (x, y, np.clip(z, floor, ceiling)))

    low = centre - extent / 2
    high = centre + extent / 2
    clearance = min(CLEARANCE * size, (ceiling - floor) / 3)  # shallow water keeps its middle third
    low[2] = max(low[2], floor + clearance)
    high[2] = min(high[2], ceiling - clearance)
    if high[2] <= max(low[2], scene.scenery.floor((low + high) / 2)):
        where = "between the bed and the surface" if spec.kind == "fish" else "above the ground and the sea"
        raise InputError(f"its bounds have no room {where}. Move its centre, or widen its extent.")
    return low, high


def _height_range(spec: FlockSpec, scene: Scene) -> tuple[float, float]:
    """The lowest and highest z at which this kind of animal can be."""
    if spec.kind == "fish":
        if scene.sea is None:
            raise InputError('fish need a sea. Add [sea] to the scene, or set kind to "birds".')
        return scene.sea.bed, scene.sea.level
    if scene.sea:
        return scene.sea.level, np.inf
    ground = scene.scenery.ground
    return -np.inf if ground is None else ground, np.inf


def _default_centre(spec: FlockSpec, line_points: Array, extent: Array) -> Array:
    """Fish gather round the line's lowest point, and birds above its highest."""
    heights = line_points[:, 2]
    if spec.kind == "fish":
        return line_points[heights.argmin()]
    return line_points[heights.argmax()] + UP * extent / 2
