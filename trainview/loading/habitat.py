"""The surroundings of the lines, from a scene's description: its sea, walls, plants, items and flocks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from trainview.errors import InputError, error_context
from trainview.geometry import shapes
from trainview.geometry.mesh import Mesh
from trainview.loading.flocks import flock_group
from trainview.loading.plants import plant_groups
from trainview.loading.walls import wall_boxes
from trainview.options.bounds import MAX_BOIDS
from trainview.options.scenes import ItemSpec, SceneSpec, SeaSpec
from trainview.scene.instances import WALKER_HEIGHT, InstanceGroup, Items
from trainview.scene.scene import Line, Scene
from trainview.scenery.sea import Sea

# In car lengths.
DEFAULT_FREEBOARD = 1.2  # from the sea's surface up to the lowest line
DEFAULT_DEPTH = 5
DEFAULT_VISIBILITY = 17
BED_CLEARANCE = 0.5  # a default bed is at least this far under the lowest line
ADVISED_BED_CLEARANCE = 0.1  # added to the depth that an error advises, which is rounded

ITEM_SIZE = 0.45 * WALKER_HEIGHT  # car lengths
ITEM_HOVER = 1.3  # item sizes above the floor, which is about the walker's chest


def build_sea(spec: SeaSpec, lines: Sequence[Line]) -> Sea:
    """The sea, with defaults that put it a little below the lowest line."""
    car_length = lines[0].car_length
    lowest = min(line.track.points[:, 2].min() for line in lines)
    level = lowest - DEFAULT_FREEBOARD * car_length if spec.level is None else spec.level
    if spec.depth is None:
        bed = min(level - DEFAULT_DEPTH * car_length, lowest - BED_CLEARANCE * car_length)
    else:
        bed = level - spec.depth
    if bed > lowest:
        advised_depth = level - lowest + ADVISED_BED_CLEARANCE * car_length
        raise InputError(f"a line goes under the sea bed. Give sea.depth {advised_depth:.3g} or more.")
    visibility = spec.visibility or DEFAULT_VISIBILITY * car_length
    islands = [(*island.at, island.radius, island.height) for island in spec.islands]
    sea = Sea(level, bed, visibility, np.reshape(islands, (-1, 4)))
    return sea.cut_for((line.track, line.car_length) for line in lines)


def with_habitat(scene: Scene, spec: SceneSpec, models: Sequence[Mesh | None]) -> Scene:
    """The scene with its walls, plants, items and flocks. `models` has each flock's own mesh, or None."""
    if sum(flock.count for flock in spec.flock) > MAX_BOIDS:
        raise InputError(f"its flocks have more than {MAX_BOIDS:,} members. Use fewer.")
    if spec.wall:
        scene = replace(scene, walls=wall_boxes(spec.wall, scene.scenery))
    groups = [*scene.instance_groups, *plant_groups(scene)]
    if spec.item:
        groups.append(_item_group(spec.item, scene))
    for number, (flock_spec, model) in enumerate(zip(spec.flock, models), 1):
        with error_context(f"flock[{number}]"):
            groups.append(flock_group(flock_spec, scene, model, number))
    return replace(scene, instance_groups=tuple(groups))


def _item_group(specs: Sequence[ItemSpec], scene: Scene) -> InstanceGroup:
    """The gems to collect. One that has no z hovers over the floor."""
    size = ITEM_SIZE * scene.lines[0].car_length
    positions = np.array([(*spec.at, np.nan)[:3] for spec in specs])
    has_no_z = np.isnan(positions[:, 2])
    default_heights = scene.scenery.floor(positions) + ITEM_HOVER * size
    positions[has_no_z, 2] = default_heights[has_no_z]
    if not np.isfinite(positions).all():
        raise InputError("with no ground, an item needs a height. Give at as x, y and z.")
    items = Items(positions, size, pickup_times=np.full(len(specs), np.inf))
    return InstanceGroup("items", shapes.gem(), np.full(len(specs), size), items)
