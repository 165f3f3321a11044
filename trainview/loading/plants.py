"""Scattering a sea's plants: palms on islands, coral round them, and kelp and coral beside submerged lines."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from trainview.arrays import UP, Array, axes_from
from trainview.colours import parse_colour
from trainview.geometry import creatures, shapes
from trainview.geometry.mesh import Mesh
from trainview.motion.subjects import Poses, heading_vectors
from trainview.scene.instances import InstanceGroup, StaticPoses, SwayingPoses
from trainview.scene.scene import Scene
from trainview.scenery.sea import Sea

SIZE_RANGE = (0.65, 1.25)  # of the species' height
SHADE_RANGE = (0.85, 1.1)  # factors on a plant's colour
CLEARANCE = 0.45  # of the species' height; a plant that is closer to a structure is left out

PALMS_PER_ISLAND = 34
PALM_RING = (0.15, 0.78)  # shore radii: the hillside, short of the beach
CORALS_PER_ISLAND = 50
CORAL_RING = (1.25, 1.75)  # shore radii: the lagoon
FULL_ISLAND_RADIUS = 8  # car lengths; a smaller island gets fewer plants ...
ISLAND_COUNT_EXPONENT = 1.5  # ... by this power of its radius

MAX_LINE_SAMPLES = 400  # which bounds the plants beside a long line
SAMPLES_PER_CLUMP = 4
CLUMP_SCATTER = 3  # car lengths: the standard deviation of a clump's offset from the line
CLUMP_RADIUS = 0.8  # car lengths: the standard deviation of a plant's offset from its clump
CORALS_PER_CLUMP = 3
KELP_PER_CLUMP = 6


@dataclass(frozen=True)
class _Species:
    """A kind of plant."""

    name: str
    model: Callable[[], Mesh]
    height: float
    """In car lengths."""
    colours: Array
    """The tints to choose from, (K, 3)."""
    on_land: bool = False


CORAL_COLOURS = np.array([parse_colour(colour) for colour in ("#ff7a6b", "#ffb347", "#d975d0", "#ffe08a")])
KELP_COLOURS = np.array([[0.3, 0.62, 0.25], [0.5, 0.62, 0.2]])

PALM = _Species("palms", shapes.palm, height=1.25, colours=np.ones((1, 3)), on_land=True)
CORAL = _Species("coral", shapes.coral, height=0.3, colours=CORAL_COLOURS)
KELP = _Species("kelp", creatures.kelp, height=1.5, colours=KELP_COLOURS)


def plant_groups(scene: Scene) -> Iterator[InstanceGroup]:
    """One instance group for each species that finds somewhere to grow. The scene's seed decides where."""
    if scene.sea is None:
        return
    scatter = _Scatter(scene, scene.sea)
    clumps = scatter.clump_centres()
    yield from scatter.plant(PALM, scatter.round_islands(PALMS_PER_ISLAND, PALM_RING))
    reefs = scatter.round_islands(CORALS_PER_ISLAND, CORAL_RING)
    yield from scatter.plant(CORAL, np.vstack([reefs, scatter.in_clumps(clumps, CORALS_PER_CLUMP)]))
    yield from scatter.plant(KELP, scatter.in_clumps(clumps, KELP_PER_CLUMP))


class _Scatter:
    """Random placement in one scene. Every method draws from one generator, so the order of calls matters."""

    def __init__(self, scene: Scene, sea: Sea) -> None:
        self._scene = scene
        self._sea = sea
        self._car_length = scene.lines[0].car_length
        self._random = np.random.default_rng(scene.seed)

    def clump_centres(self) -> Array:
        """Points (N, 3) near the parts of the lines that are in the lower half of the water."""
        samples = []
        for line in self._scene.lines:
            spacing = max(self._car_length, line.track.length / MAX_LINE_SAMPLES)
            samples.append(line.track.position(line.track.stations(spacing)))
        points = np.vstack(samples)
        is_deep = points[:, 2] < (self._sea.level + self._sea.bed) / 2
        anchors = points[is_deep][::SAMPLES_PER_CLUMP]
        return anchors + self._random.normal(0, CLUMP_SCATTER * self._car_length, anchors.shape)

    def in_clumps(self, centres: Array, count: int) -> Array:
        """`count` points round each of the centres (N, 3): (N * count, 3)."""
        points = centres.repeat(count, axis=0)
        return points + self._random.normal(0, CLUMP_RADIUS * self._car_length, points.shape)

    def round_islands(self, max_count: int, ring: tuple[float, float]) -> Array:
        """Points (N, 3), uniform by area in an annulus round each island, with up to `max_count` to an island."""
        inner, outer = ring
        bearings = self._random.uniform(0, 2 * np.pi, max_count)
        radii = np.sqrt(self._random.uniform(inner**2, outer**2, max_count))
        points = self._sea.island_points(bearings, radii)  # (max_count, islands, 3)
        island_scales = np.minimum(self._sea.islands[:, 2] / (FULL_ISLAND_RADIUS * self._car_length), 1)
        counts = max_count * island_scales**ISLAND_COUNT_EXPONENT
        return points[np.arange(max_count)[:, None] < counts]

    def plant(self, species: _Species, points: Array) -> Iterator[InstanceGroup]:
        """Yield a group of plants on the floor under those points (N, 3) where they fit, if there are any."""
        roots = np.column_stack([points[:, :2], self._sea.floor(points)])
        sizes = species.height * self._car_length * self._random.uniform(*SIZE_RANGE, len(roots))
        fits = self._fits(species, roots, tops=roots + np.outer(sizes, UP))
        count = int(fits.sum())
        if not count:
            return
        headings = self._random.uniform(0, 2 * np.pi, count)
        tints = self._random.choice(species.colours, count)
        shades = self._random.uniform(*SHADE_RANGE, (count, 1))
        poses = Poses(roots[fits], axes_from(heading_vectors(headings), UP))
        model = species.model()
        animator = StaticPoses(poses) if model.frames is None else SwayingPoses(poses)
        yield InstanceGroup(species.name, model, sizes[fits], animator, tints * shades)

    def _fits(self, species: _Species, roots: Array, tops: Array) -> Array:
        """Whether each plant is on its own side of the surface, and clear of structures: (N,)."""
        level = self._sea.level
        is_in_habitat = roots[:, 2] > level if species.on_land else tops[:, 2] < level
        clearance = CLEARANCE * species.height * self._car_length
        return is_in_habitat & ~self._scene.scenery.camera_obstacles.intersects(roots, tops, clearance)
