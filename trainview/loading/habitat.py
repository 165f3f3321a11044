"""The living part of a scene, from its description: the sea, what grows in it, flocks, and things to collect."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from trainview.arrays import UP, Array, axes_from, ragged
from trainview.colours import parse_colour
from trainview.errors import InputError, error_context
from trainview.geometry import creatures, shapes
from trainview.geometry.mesh import Mesh
from trainview.motion.boids import BoidParams
from trainview.motion.flock_recording import CLEARANCE
from trainview.motion.flocks import Flock
from trainview.motion.subjects import Poses, heading_vectors
from trainview.options.bounds import MAX_BOIDS
from trainview.options.scenes import FlockSpec, ItemSpec, SceneSpec, SeaSpec, WallSpec
from trainview.scene.instances import WALKER_HEIGHT, InstanceGroup, Items, StaticPoses, SwayingPoses
from trainview.scene.scene import Line, Scene
from trainview.scenery.boxes import Boxes
from trainview.scenery.sea import Sea
from trainview.track import polyline

# In car lengths:
FREEBOARD, DEPTH, VISIBILITY = 1.2, 5, 17
PALM, KELP, CORAL = 1.25, 1.5, 0.3
CORALS = np.array([parse_colour(colour) for colour in ("#ff7a6b", "#ffb347", "#d975d0", "#ffe08a")])


@dataclass(frozen=True)
class _Species:
    size: float
    """In car lengths."""
    speed: float
    """In its own lengths a second."""
    beat: float
    """Its own lengths that it covers in one beat."""
    colour: str


SPECIES = {"fish": _Species(0.25, 2.2, 1.3, "#7d9cb5"), "birds": _Species(0.18, 6, 3.6, "#e9edf2")}


def sea_of(spec: SeaSpec, lines: Sequence[Line]) -> Sea:
    size, lowest = lines[0].car_length, min(line.track.points[:, 2].min() for line in lines)
    level = lowest - FREEBOARD * size if spec.level is None else spec.level
    bed = min(level - DEPTH * size, lowest - 0.5 * size) if spec.depth is None else level - spec.depth
    if bed > lowest:
        raise InputError(
            f"a line goes under the sea bed. Give sea.depth {level - lowest + 0.1 * size:.3g} or more."
        )
    islands = np.reshape([(*island.at, island.radius, island.height) for island in spec.islands], (-1, 4))
    return Sea(level, bed, spec.visibility or VISIBILITY * size, islands)


def walls_of(specs: Sequence[WallSpec], scene: Scene) -> Boxes:
    """They go up a slope in steps, each of which rises its height above the highest ground along it."""
    walls = []
    for spec in specs:
        ends = np.pad(np.array(spec.points), ((0, 0), (0, 1)))
        at = polyline.distances(ends)
        slopes = np.ptp(
            np.nan_to_num(scene.scenery.floor(np.linspace(ends[:-1], ends[1:], 9)), neginf=0), axis=0
        )
        span, piece = ragged(pieces := np.clip(np.ceil(3 * slopes / spec.height), 1, 30).astype(int))
        ends = polyline.interpolate(
            np.r_[at[span] + np.diff(at)[span] * piece / pieces[span], at[-1]], at, ends
        )
        starts, spans = ends[:-1], np.diff(ends, axis=0)
        floors = scene.scenery.floor(starts + np.linspace(0, 1, 9)[:, None, None] * spans)
        if not np.isfinite(floors).all():
            raise InputError('a wall needs a ground to stand on. Set look to "day", or add a sea.')
        low, high = floors.min(axis=0) - spec.height / 4, floors.max(axis=0) + spec.height
        # Pieces overlap, so they differ a little in thickness, or their faces would flicker.
        thickness = spec.thickness or spec.height / 4
        half_extents = (
            np.c_[
                np.hypot(*spans.T[:2]) + thickness * 0.99,
                thickness * (1 - 0.01 * (np.arange(len(spans)) % 7)),
                high - low,
            ]
            / 2
        )
        walls.append(
            Boxes.of(
                starts + spans / 2 + np.outer((low + high) / 2, UP),
                axes_from(spans + [1e-12, 0, 0], UP),
                half_extents,
            )
        )
    return Boxes.join(*walls)


def populated(scene: Scene, spec: SceneSpec, models: Sequence[Mesh | None]) -> Scene:
    """The scene with its walls, plants, items and flocks. `models` are the flocks' own."""
    if sum(flock.count for flock in spec.flock) > MAX_BOIDS:
        raise InputError(f"its flocks have more than {MAX_BOIDS:,} members. Use fewer.")
    scene = replace(scene, walls=walls_of(spec.wall, scene)) if spec.wall else scene
    instance_groups = [*scene.instance_groups, *_plants(scene), *_items(spec.item, scene)]
    for number, (of, model) in enumerate(zip(spec.flock, models), 1):
        with error_context(f"flock[{number}]"):
            flock = _flock(of, scene, model, (scene.seed, number)).recorded(scene.trains, scene.scenery)
        model = model or (creatures.shark() if of.kind == "fish" else creatures.gull())
        shades = np.random.default_rng(number).uniform(0.85, 1.12, (of.count, 1))
        instance_groups.append(InstanceGroup(flock.name, model, flock.sizes, flock, shades * flock.colour))
    return replace(scene, instance_groups=tuple(instance_groups))


def _flock(spec: FlockSpec, scene: Scene, model: Mesh | None, seed: tuple[int, ...]) -> Flock:
    line, sea, species = scene.lines[0], scene.sea, SPECIES[spec.kind]
    size, points = spec.size or species.size * line.car_length, line.track.points
    if spec.kind == "fish" and sea is None:
        raise InputError('fish need a sea. Add [sea] to the scene, or set kind to "birds".')
    ground = scene.scenery.ground
    floor, ceiling = -np.inf if ground is None else ground, np.inf
    if sea:
        floor, ceiling = (sea.bed, sea.level) if spec.kind == "fish" else (sea.level, np.inf)
    span = size * (30 + 6 * spec.count ** (1 / 3))
    extent = np.array(spec.extent or (span, span, span / 3))
    usual = (
        points[points[:, 2].argmin()]
        if spec.kind == "fish"
        else points[points[:, 2].argmax()] + UP * extent / 2
    )
    centre = np.array(spec.centre or (*usual[:2], np.clip(usual[2], floor, ceiling)))
    low, high = centre - extent / 2, centre + extent / 2
    clearance = min(CLEARANCE * size, (ceiling - floor) / 3)
    low[2], high[2] = max(low[2], floor + clearance), min(high[2], ceiling - clearance)
    if high[2] <= max(low[2], scene.scenery.floor((low + high) / 2)):
        side = "between the bed and the surface" if spec.kind == "fish" else "above the ground and the sea"
        raise InputError(f"its bounds have no room {side}. Move its centre, or widen its extent.")
    speed = spec.speed / size if spec.speed else species.speed
    params = BoidParams(
        speed=speed,
        turn=spec.turn or min(1.5 * speed, 2.2),
        weights=(spec.cohesion, spec.alignment, spec.separation),
        radii=spec.radii,
        leaders=spec.leaders,
        pull=spec.pull,
        wraps=spec.edges == "wrap",
    )
    return Flock(
        name=spec.name or spec.kind,
        count=spec.count,
        size=size,
        low=low,
        high=high,
        params=params,
        wanders=spec.wander,
        colour=parse_colour(spec.colour or species.colour),
        beat=model.seconds if model and model.seconds else species.beat / speed,
        seed=seed,
    )


def _items(specs: Sequence[ItemSpec], scene: Scene) -> Iterator[InstanceGroup]:
    if specs:
        size = 0.45 * WALKER_HEIGHT * scene.lines[0].car_length
        places = np.array([(*spec.at, np.nan)[:3] for spec in specs])
        places[:, 2] = np.where(
            np.isnan(places[:, 2]), scene.scenery.floor(places) + 1.3 * size, places[:, 2]
        )
        if not np.isfinite(places).all():
            raise InputError("with no ground, an item needs a height. Give at as x, y and z.")
        yield InstanceGroup(
            "items", shapes.gem(), np.full(len(specs), size), Items(places, size, np.full(len(specs), np.inf))
        )


def _plants(scene: Scene) -> Iterator[InstanceGroup]:
    """Palms on the islands, coral round them, and kelp beside the lines where they dive."""
    if (sea := scene.sea) is None:
        return
    random, size = np.random.default_rng(scene.seed), scene.lines[0].car_length

    def round_islands(count: int, inner: float, outer: float) -> Array:
        places = sea.on_islands(
            random.uniform(0, 2 * np.pi, count), np.sqrt(random.uniform(inner**2, outer**2, count))
        )
        return places[
            np.arange(count)[:, None] < count * np.minimum(sea.islands[:, 2] / (8 * size), 1) ** 1.5
        ]

    def planted(
        name: str, model: Mesh, places: Array, height: float, colours: Array
    ) -> Iterator[InstanceGroup]:
        places[:, 2] = sea.floor(places)
        sizes = height * size * random.uniform(0.65, 1.25, len(places))
        tops = places + np.outer(sizes, UP)
        fits = places[:, 2] > sea.level if name == "palms" else tops[:, 2] < sea.level
        fits &= ~scene.scenery.camera_obstacles.intersects(places, tops, 0.45 * height * size)
        if count := int(fits.sum()):
            poses = Poses(places[fits], axes_from(heading_vectors(random.uniform(0, 2 * np.pi, count)), UP))
            animator = StaticPoses(poses) if model.frames is None else SwayingPoses(poses)
            yield InstanceGroup(
                name,
                model,
                sizes[fits],
                animator,
                random.choice(colours, count) * random.uniform(0.85, 1.1, (count, 1)),
            )

    dived = np.vstack(
        [line.track.position(line.track.stations(max(size, line.track.length / 400))) for line in scene.lines]
    )
    dived = dived[dived[:, 2] < (sea.level + sea.bed) / 2]
    beds = dived[::4] + random.normal(0, 3 * size, dived[::4].shape)

    def clumps(each: int) -> Array:
        return beds.repeat(each, axis=0) + random.normal(0, 0.8 * size, (each * len(beds), 3))

    yield from planted("palms", shapes.palm(), round_islands(34, 0.15, 0.78), PALM, np.ones((1, 3)))
    yield from planted(
        "coral", shapes.coral(), np.vstack([round_islands(50, 1.25, 1.75), clumps(3)]), CORAL, CORALS
    )
    yield from planted(
        "kelp", creatures.kelp(), clumps(6), KELP, np.array([[0.3, 0.62, 0.25], [0.5, 0.62, 0.2]])
    )
