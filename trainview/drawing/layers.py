"""What a scene is drawn with, in order: solids; then light and shade, which they hide; then the overlay."""

from collections.abc import Iterator

import numpy as np

from trainview.arrays import Array
from trainview.drawing import blocks
from trainview.drawing.canvas import Canvas
from trainview.drawing.cars import SPECK, Cars, Glow
from trainview.drawing.frame import Layer, Space
from trainview.drawing.ground import Blobs, Shadows, Sheet
from trainview.drawing.models import Bodies, ModelCars
from trainview.drawing.overlay import Overlay
from trainview.drawing.ribbons import Spine
from trainview.drawing.sea import Islands, Surface
from trainview.drawing.sky import Stars
from trainview.drawing.sparks import Sparks
from trainview.drawing.stripes import Stripe
from trainview.drawing.tracks import Barriers, Decks, Threads
from trainview.geometry import shapes
from trainview.geometry.mesh import Mesh
from trainview.geometry.sky import Sky
from trainview.scene.scene import Scene

Cast = list[tuple[Mesh, Array]]


def layers(canvas: Canvas, scene: Scene, space: Space, sky: Sky) -> list[Layer]:
    spine, cast = Spine.of(scene.lines, space), _cast(scene)
    return [
        *_bodies(canvas, scene, cast),
        *_structures(canvas, scene, space, spine),
        *(_lights(canvas, scene, spine, sky) if scene.scenery.ground is None else ()),
        *_veils(canvas, scene, space, spine, cast),
        Sparks(canvas, scene),
        Overlay(canvas, scene),
    ]


def _cast(scene: Scene) -> Cast:
    """Each model, and which cars have it. The other cars are boxes."""
    line_index = scene.fleet.line_index[scene.fleet.vehicle_index]
    cast = [(line.model, line_index == index) for index, line in enumerate(scene.lines) if line.model]
    plain = scene.fleet.is_racer & np.array([line.model is None for line in scene.lines])[line_index]
    return [*cast, (shapes.racer(), plain)] if plain.any() else cast


def _bodies(canvas: Canvas, scene: Scene, cast: Cast) -> Iterator[Layer]:
    shortest = np.full(len(scene.fleet.rank), SPECK if scene.scenery.ground is None else 0.5)
    for model, cars in cast:
        shortest[cars] = np.inf
        yield ModelCars(canvas, model, np.flatnonzero(cars), ghosts=False)
    if scene.trains:
        yield Cars(canvas, scene.fleet, shortest)
    yield from (Bodies(canvas, group) for group in scene.instance_groups)


def _structures(canvas: Canvas, scene: Scene, space: Space, spine: Spine) -> Iterator[Layer]:
    scenery = scene.scenery
    for index, line in enumerate(scene.lines):
        if line.has_barriers:
            yield Barriers(canvas, line, spine.of_line(index))
    if scenery.ground is not None or scene.fleet.racers:  # among stars too, a racer needs a road
        yield Decks(canvas, scene, spine)
    for boxes, kind in (
        (scenery.gates, blocks.GATE),
        (scenery.pillars, blocks.PILLAR),
        (scenery.walls, blocks.WALL),
    ):
        if len(boxes):
            yield blocks.Blocks(canvas, boxes, space, kind)
    if scene.sea and len(scene.sea.islands):
        yield Islands(canvas, scene.sea, space)


def _lights(canvas: Canvas, scene: Scene, spine: Spine, sky: Sky) -> Iterator[Layer]:
    if not scene.sky:
        yield Stars(canvas, sky)
    yield Threads(canvas, scene, spine)
    yield Glow(canvas)


def _veils(canvas: Canvas, scene: Scene, space: Space, spine: Spine, cast: Cast) -> Iterator[Layer]:
    if scene.replays:
        yield Stripe(canvas, spine)
    if scene.scenery.ground is not None:
        level = space.height(scene.scenery.ground)
        yield from (Sheet(canvas, level, *line.sheet, space) for line in scene.lines if line.sheet)
        yield Shadows(canvas, level, spine, scene.scenery.pillars, space)
    for model, cars in cast:
        if len(racers := np.flatnonzero(cars & scene.fleet.is_racer)):
            yield ModelCars(canvas, model, racers, ghosts=True)
    yield from (
        Blobs(canvas, group) for group in scene.instance_groups if group.animator.shadows(0) is not None
    )
    if scene.sea:
        yield Surface(canvas)
