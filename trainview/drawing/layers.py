"""The drawing order: the backdrop, opaque things, blended things, and then the overlay."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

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
from trainview.drawing.overlay import Overlay, Resolve
from trainview.drawing.road_marks import RoadMarks
from trainview.drawing.sea import Islands, SeaBed, WaterSurface
from trainview.drawing.shadows import BlobShadows, ContactShadows, DeckShadow, PillarShadows
from trainview.drawing.sky import Skybox, Stars
from trainview.drawing.space import Space
from trainview.drawing.sparks import Sparks
from trainview.drawing.splashes import Splashes
from trainview.drawing.streaks import Streaks
from trainview.drawing.stripes import Stripe
from trainview.drawing.tracks import MIN_BARRIER_SCALE, MIN_RAIL_SCALE, LightLines, TrackSolid
from trainview.geometry.mesh import Mesh
from trainview.scene.meshes import SceneMeshes, car_models

AnyMesh = TypeVar("AnyMesh", bound=Mesh)


class Layers:
    """Makes the layers of one scene. Batches are drawn in the order in which they are made."""

    def __init__(self, canvas: Canvas, meshes: SceneMeshes, space: Space) -> None:
        self._canvas = canvas
        self._meshes = meshes
        self._space = space
        self._scene = meshes.scene
        self._models = [
            (LevelsOfDetail.from_mesh(model), cars) for model, cars in car_models(meshes.scene).items()
        ]
        """Each model, and the indices of the cars that have it."""
        image = meshes.ground_map
        self._ground_map = GroundMap(image, is_mipmapped=canvas.supersampled is not None) if image else None

    def backdrop(self) -> Iterator[Layer]:
        """What has no hard edges: the sky, the ground, a picture on the ground, and glow."""
        canvas, meshes, space, scene = self._canvas, self._meshes, self._space, self._scene
        yield Skybox(
            canvas,
            meshes.sky_cube,
            lambda: SceneMeshes(scene).sky,
            has_ground=scene.scenery.ground is not None,
        )
        if meshes.ground and meshes.underwater_background:
            yield SeaBed(canvas, meshes.ground, meshes.underwater_background, space)
        elif meshes.ground:
            yield Ground(canvas, meshes.ground, space, meshes.plank_width)
        if scene.look.has_stars and not scene.sky:  # the user's own sky is shown as it is
            yield Stars(canvas, meshes.sky, scene.sky_turn, has_ground=scene.scenery.ground is not None)
        yield from self._land(in_backdrop=True)
        for sheet in meshes.sheets:
            yield Sheet(canvas, sheet, space)
        if meshes.light_lines:
            yield Glow(canvas)

    def foreground(self) -> Iterator[Layer]:
        canvas, meshes, space, scene = self._canvas, self._meshes, self._space, self._scene
        yield from self._opaque_bodies()
        yield from self._opaque_scenery()
        yield from self._land(in_backdrop=False)
        if meshes.light_lines:
            yield LightLines(canvas, meshes.light_lines, space)
            yield Streaks(canvas, scene)
        yield from self._decals()
        yield from self._blended_bodies()
        if meshes.water:
            yield WaterSurface(canvas, meshes.water, space)
        if scene.sea:
            yield Splashes(canvas, scene, scene.sea.level)
        yield Sparks(canvas, scene)
        yield CourseMarks(canvas)
        if canvas.supersampled:
            yield Resolve(canvas, canvas.supersampled)
        yield Overlay(canvas, scene)

    def _opaque_bodies(self) -> Iterator[Layer]:
        canvas, scene = self._canvas, self._scene
        is_railcar = np.ones(len(scene.fleet.car_index), bool)
        for levels, cars in self._models:
            is_railcar[cars] = False
            yield ModelCars(canvas, levels, cars, "solid")
        if is_railcar.any():
            yield Railcars(canvas, scene, is_railcar)
        for group in scene.instance_groups:
            yield Instances(canvas, group)

    def _opaque_scenery(self) -> Iterator[Layer]:
        canvas, meshes, space, scenery = self._canvas, self._meshes, self._space, self._scene.scenery
        for barrier in meshes.barriers:
            yield TrackSolid(canvas, barrier, space, MIN_BARRIER_SCALE, always_shown=True)
        if meshes.deck:
            yield TrackSolid(canvas, meshes.deck, space)
        if meshes.rails:
            yield TrackSolid(canvas, meshes.rails, space, MIN_RAIL_SCALE)
        if meshes.gates:
            yield Blocks(canvas, self._above_ground(meshes.gates), scenery.gates, space, always_shown=True)
        if meshes.pillars:
            yield Blocks(canvas, self._above_ground(meshes.pillars), scenery.pillars, space)
        if meshes.walls:
            yield Blocks(canvas, self._above_ground(meshes.walls), scenery.walls, space, always_shown=True)
        if meshes.furniture:
            yield Furniture(canvas, meshes.furniture, space)
        if features := meshes.features:
            yield FeatureLayer(canvas, replace(features, mesh=self._above_ground(features.mesh)), space)
        if meshes.earthworks and self._ground_map:
            yield Earthworks(canvas, self._above_ground(meshes.earthworks), self._ground_map, space)
        if meshes.islands and self._scene.sea:
            yield Islands(canvas, meshes.islands, self._scene.sea, space)

    def _land(self, in_backdrop: bool) -> Iterator[Layer]:
        """In a live frame, the large panes' land is enough to keep the rasteriser busy while Python works.

        So the small panes' comes late, when what stands on it spares the pixels that it covers.
        """
        canvas, meshes = self._canvas, self._meshes
        if not (meshes.land and meshes.coarse_land and self._ground_map):
            return
        features = [meshes.features.centres] if meshes.features else []
        standing = np.vstack([*(line.track.points for line in self._scene.lines), *features])
        for mesh, is_coarse in ((meshes.land, False), (meshes.coarse_land, True)):
            is_late = is_coarse and not canvas.supersampled
            if is_late != in_backdrop:
                yield Land(
                    canvas,
                    mesh,
                    self._ground_map,
                    self._space,
                    standing,
                    is_coarse=is_coarse,
                    in_backdrop=in_backdrop,
                )

    def _above_ground(self, mesh: AnyMesh) -> AnyMesh:
        """Supersampled things are laid over the land, which then cannot hide what is buried in it."""
        if not (self._canvas.supersampled and self._meshes.land):
            return mesh
        heights = mesh.vertices[:, 2:] - self._scene.scenery.floor(mesh.vertices)[:, None]
        attributes = {**mesh.attributes, "clip_distance": heights / self._space.unit}
        return replace(mesh, material=replace(mesh.material, is_clipped=True), attributes=attributes)

    def _decals(self) -> Iterator[Layer]:
        """Thin things that lie flat on the ground, a board or a deck."""
        canvas, meshes, space = self._canvas, self._meshes, self._space
        for tape in meshes.tapes:
            yield Tape(canvas, tape, space)
        if meshes.stripe:
            yield Stripe(canvas, meshes.stripe, space)
        if any(shot.stretch or shot.marks for shot in self._scene.shots):
            yield RoadMarks(canvas)
        if meshes.deck_shadow:
            yield DeckShadow(canvas, meshes.deck_shadow, space)
        if meshes.pillar_shadows:
            yield PillarShadows(canvas, meshes.pillar_shadows, space)
        if meshes.ground or meshes.land:
            yield ContactShadows(canvas)

    def _blended_bodies(self) -> Iterator[Layer]:
        canvas, scene = self._canvas, self._scene
        racing_cars = np.flatnonzero(scene.fleet.is_racer & [model is None for model in scene.own_models])
        if scene.light.has_headlights and len(racing_cars):
            yield Lamps(canvas, racing_cars)
        for levels, cars in self._models:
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
