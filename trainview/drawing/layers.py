"""The drawing order: the background, opaque things, blended things, and then the overlay."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from trainview.arrays import Array
from trainview.drawing.blocks import Blocks
from trainview.drawing.canvas import Canvas
from trainview.drawing.cars import Glow, Railcars
from trainview.drawing.country import Earthworks, FeatureLayer
from trainview.drawing.course_marks import CourseMarks
from trainview.drawing.frame import Layer
from trainview.drawing.ground import Ground, Sheet
from trainview.drawing.indoors import Furniture, Tape
from trainview.drawing.land import GroundMap, Land
from trainview.drawing.lighting import Lamps
from trainview.drawing.models import Instances, LevelsOfDetail, ModelCars
from trainview.drawing.overlay import Overlay
from trainview.drawing.road_marks import RoadMarks
from trainview.drawing.overlay import Overlay, Resolve
from trainview.drawing.sea import Islands, SeaBed, WaterSurface
from trainview.drawing.shadows import BlobShadows, ContactShadows, DeckShadow, PillarShadows
from trainview.drawing.sky import Skybox, SkyTextures, Stars
from trainview.drawing.space import Space
from trainview.drawing.sparks import Sparks
from trainview.drawing.splashes import Splashes
from trainview.drawing.streaks import Streaks
from trainview.drawing.stripes import Stripe
from trainview.drawing.tracks import MIN_BARRIER_SCALE, MIN_RAIL_SCALE, LightLines, TrackSolid
from trainview.geometry.trimming import AnyMesh, trimmed
from trainview.scene.meshes import SceneMeshes, car_models
from trainview.scene.scene import Scene

CarModels = list[tuple[LevelsOfDetail, Array]]  # each model, and the indices of the cars that have it


def background_layers(
    canvas: Canvas, meshes: SceneMeshes, space: Space, textures: SkyTextures
) -> list[Layer]:
    layers: list[Layer] = [Skybox(canvas, meshes.sky_cube, textures)]
    if meshes.ground and meshes.underwater_background:
        layers.append(SeaBed(canvas, meshes.ground, meshes.underwater_background, space))
    elif meshes.ground:
        layers.append(Ground(canvas, meshes.ground, space, meshes.plank_width))
    return layers


def foreground_layers(canvas: Canvas, meshes: SceneMeshes, space: Space) -> list[Layer]:
    scene = meshes.scene
    models = [(LevelsOfDetail.from_mesh(model), cars) for model, cars in car_models(scene).items()]
    return [
        *_opaque_bodies(canvas, scene, models),
        *_opaque_scenery(canvas, meshes, space),
        *_lights(canvas, meshes, space),
        *_decals(canvas, meshes, space),
        *_blended_bodies(canvas, scene, models),
        *([WaterSurface(canvas, meshes.water, space)] if meshes.water else []),
        *([Splashes(canvas, scene, scene.sea.level)] if scene.sea else []),
        Sparks(canvas, scene),
        CourseMarks(canvas),
        *([Resolve(canvas, canvas.supersampled)] if canvas.supersampled else []),
        Overlay(canvas, scene),
    ]


def _opaque_bodies(canvas: Canvas, scene: Scene, models: CarModels) -> Iterator[Layer]:
    is_railcar = np.ones(len(scene.fleet.car_index), bool)
    for levels, cars in models:
        is_railcar[cars] = False
        yield ModelCars(canvas, levels, cars, "solid")
    if is_railcar.any():
        yield Railcars(canvas, scene, is_railcar)
    for group in scene.instance_groups:
        yield Instances(canvas, group)


def _opaque_scenery(canvas: Canvas, meshes: SceneMeshes, space: Space) -> Iterator[Layer]:
    scenery = meshes.scene.scenery

    def above_ground(mesh: AnyMesh) -> AnyMesh:
        """Land that is in the backdrop cannot hide what is buried in it."""
        return trimmed(mesh, scenery.floor) if canvas.supersampled and meshes.land else mesh

    for barrier in meshes.barriers:
        yield TrackSolid(canvas, barrier, space, MIN_BARRIER_SCALE, always_shown=True)
    if meshes.deck:
        yield TrackSolid(canvas, meshes.deck, space)
    if meshes.rails:
        yield TrackSolid(canvas, meshes.rails, space, MIN_RAIL_SCALE)
    if meshes.gates:
        yield Blocks(canvas, above_ground(meshes.gates), scenery.gates, space, always_shown=True)
    if meshes.pillars:
        yield Blocks(canvas, above_ground(meshes.pillars), scenery.pillars, space)
    if meshes.walls:
        yield Blocks(canvas, above_ground(meshes.walls), scenery.walls, space, always_shown=True)
    if meshes.furniture:
        yield Furniture(canvas, meshes.furniture, space)
    if meshes.features:
        yield FeatureLayer(canvas, replace(meshes.features, mesh=above_ground(meshes.features.mesh)), space)
    if meshes.land and meshes.coarse_land and meshes.earthworks and meshes.ground_map:
        ground_map = GroundMap(meshes.ground_map, is_mipmapped=canvas.supersampled is not None)
        yield Earthworks(canvas, above_ground(meshes.earthworks), ground_map, space)
        yield Land(canvas, meshes.land, meshes.coarse_land, ground_map, space)
    if meshes.islands and meshes.scene.sea:
        yield Islands(canvas, meshes.islands, meshes.scene.sea, space)


def _lights(canvas: Canvas, meshes: SceneMeshes, space: Space) -> Iterator[Layer]:
    """The stars, and what glows among them."""
    scene = meshes.scene
    if scene.look.has_stars and not (scene.sky or scene.sea):  # the user's own sky is shown as it is
        yield Stars(canvas, meshes.sky, scene.sky_turn, has_ground=scene.look.grounded)
    if meshes.light_lines is None:
        return
    yield LightLines(canvas, meshes.light_lines, space)
    yield Glow(canvas)
    yield Streaks(canvas, meshes.scene)


def _decals(canvas: Canvas, meshes: SceneMeshes, space: Space) -> Iterator[Layer]:
    """What lies flat on the ground or on a deck."""
    for tape in meshes.tapes:
        yield Tape(canvas, tape, space)
    if meshes.stripe:
        yield Stripe(canvas, meshes.stripe, space)
    if any(shot.stretch or shot.marks for shot in meshes.scene.shots):
        yield RoadMarks(canvas)
    for sheet in meshes.sheets:
        yield Sheet(canvas, sheet, space)
    if meshes.deck_shadow:
        yield DeckShadow(canvas, meshes.deck_shadow, space)
    if meshes.pillar_shadows:
        yield PillarShadows(canvas, meshes.pillar_shadows, space)
    if meshes.ground or meshes.land:
        yield ContactShadows(canvas)


def _blended_bodies(canvas: Canvas, scene: Scene, models: CarModels) -> Iterator[Layer]:
    racing_cars = np.flatnonzero(scene.fleet.is_racer & [model is None for model in scene.own_models])
    if scene.light.has_headlights and len(racing_cars):
        yield Lamps(canvas, racing_cars)
    for levels, cars in models:
        racers = cars[scene.fleet.is_racer[cars]]
        if len(racers):
            yield ModelCars(canvas, levels, racers, "ghost")
        if levels.model.has_glass:
            yield ModelCars(canvas, levels, cars, "glass")
    for group in scene.instance_groups:
        if group.model.has_glass:
            yield Instances(canvas, group, "glass")
        if group.animator.shadows(0) is not None:
            yield BlobShadows(canvas, group)
