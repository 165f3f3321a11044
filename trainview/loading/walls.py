"""A scene's `[[wall]]` tables, as chains of boxes that go up slopes in steps."""

from collections.abc import Sequence

import numpy as np

from trainview.arrays import UP, Array, axes_from, ragged
from trainview.errors import InputError
from trainview.options.scenes import WallSpec
from trainview.scenery.boxes import Boxes
from trainview.scenery.structures import Scenery
from trainview.track import polyline

FLOOR_SAMPLES = 9  # along a segment, to find its lowest and highest ground
STEPS_PER_HEIGHT = 3  # boxes for each wall height that the ground rises
MAX_STEPS = 30  # boxes between two of the user's points, which bounds the cost of a low wall on a hill
FOUNDATION = 0.25  # wall heights below the lowest ground, so that no gap shows
DEFAULT_THICKNESS = 0.25  # wall heights
# Boxes overlap at their ends. They differ a little in size, or their faces would z-fight.
SIZE_JITTER = 0.01  # of the thickness
JITTER_PERIOD = 7  # boxes


def wall_boxes(specs: Sequence[WallSpec], scenery: Scenery) -> Boxes:
    """The boxes of all the walls. Each rises its wall's height above the highest ground under it."""
    return Boxes.join(*(_wall(spec, scenery) for spec in specs))


def _wall(spec: WallSpec, scenery: Scenery) -> Boxes:
    corners = _subdivided(spec, scenery)
    starts = corners[:-1]
    segments = np.diff(corners, axis=0)
    floors = scenery.floor(starts + np.linspace(0, 1, FLOOR_SAMPLES)[:, None, None] * segments)
    if not np.isfinite(floors).all():
        raise InputError('a wall needs a ground to stand on. Set look to "day", or add a sea.')
    bottoms = floors.min(axis=0) - FOUNDATION * spec.height
    tops = floors.max(axis=0) + spec.height

    thickness = spec.thickness or DEFAULT_THICKNESS * spec.height
    lengths = np.hypot(segments[:, 0], segments[:, 1]) + thickness * (1 - SIZE_JITTER)
    thicknesses = thickness * (1 - SIZE_JITTER * (np.arange(len(segments)) % JITTER_PERIOD))
    half_extents = np.column_stack([lengths, thicknesses, tops - bottoms]) / 2
    centres = starts + segments / 2 + np.outer((bottoms + tops) / 2, UP)
    axes = axes_from(segments + [1e-12, 0, 0], UP)  # a repeated point still gets a direction
    return Boxes.from_broadcast(centres, axes, half_extents)


def _subdivided(spec: WallSpec, scenery: Scenery) -> Array:
    """The wall's corners at z = 0, (N, 3), with more of them where the ground slopes."""
    corners = np.pad(np.array(spec.points), ((0, 0), (0, 1)))
    floors = scenery.floor(np.linspace(corners[:-1], corners[1:], FLOOR_SAMPLES))
    rises = np.ptp(np.nan_to_num(floors, neginf=0), axis=0)
    step_counts = np.clip(np.ceil(STEPS_PER_HEIGHT * rises / spec.height), 1, MAX_STEPS).astype(int)

    segment, step = ragged(step_counts)
    distances = polyline.distances(corners)
    step_starts = distances[segment] + np.diff(distances)[segment] * step / step_counts[segment]
    return polyline.interpolate(np.append(step_starts, distances[-1]), distances, corners)
