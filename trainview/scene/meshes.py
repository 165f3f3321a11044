"""The meshes of a scene, in metres. Drawing uploads them, and an export can walk them with no VTK."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from trainview.arrays import Array, norm
from trainview.bundled import SKIES
from trainview.colours import parse_colour
from trainview.formats.skies import read_sky
from trainview.geometry import backgrounds, blocks, sea, shadows, shapes, tracks
from trainview.geometry.indoors import course, desk
from trainview.geometry.mesh import Mesh
from trainview.geometry.sheet import picture_sheet
from trainview.geometry.sky import Sky
from trainview.geometry.sweeps import Spine, SweptMesh
from trainview.scene.country.earthworks import earthworks_mesh
from trainview.scene.country.features import FeatureMesh, feature_mesh
from trainview.scene.country.ground import ground_mesh
from trainview.scene.country.ground_map import paint_ground
from trainview.scene.looks import HEAVENLY_BODIES, Setting
from trainview.scene.scene import Scene
from trainview.scenery import barriers
from trainview.scenery.boxes import Boxes

BACKGROUND_MARGIN = 500  # car lengths from the tracks to the ground's edge, where haze hides nine tenths
FLOOR_PLANK_CARS = 1.6
DESK_PLANK_CM = 7
TAPE_WIDTH_CARS = 0.2  # of a line that was not traced from a stroke
MAX_TAPE_WIDTH_CARS = 0.3
STRIPE_TAPE_SHARE = 0.5  # of the tape's width, so that white shows on both sides of a run's colours
GROUNDS = {
    Setting.OUTDOORS: backgrounds.LAWN,
    Setting.DESK: backgrounds.DESK,
    Setting.HALL: backgrounds.HALL_FLOOR,
    Setting.BOARD: backgrounds.HALL_FLOOR,
}


@dataclass(frozen=True, eq=False)
class SceneMeshes:
    """What never moves in a scene. Each mesh is built on first use, and is None if the scene lacks it."""

    scene: Scene

    def named(self) -> Iterator[tuple[str, Mesh]]:
        """Each mesh that the scene has, in the world's frame, with a name of its own."""
        meshes = {
            "sky": self.sky_cube,
            "ground": self.ground,
            "land": self.land,
            "earthworks": self.earthworks,
            "features": self.features.mesh if self.features else None,
            "furniture": self.furniture,
            **dict(zip(("white line", "markers"), self.tapes)),
            "deck": self.deck,
            "rails": self.rails,
            **{f"barrier {number}": mesh for number, mesh in enumerate(self.barriers, 1)},
            "gates": self.gates,
            "pillars": self.pillars,
            "walls": self.walls,
            "islands": self.islands,
            "light lines": self.light_lines,
            "stripe": self.stripe,
            **{f"picture {number}": mesh for number, mesh in enumerate(self.sheets, 1)},
            "deck shadow": self.deck_shadow,
            "pillar shadows": self.pillar_shadows,
            "water": self.water,
        }
        return ((name, mesh) for name, mesh in meshes.items() if mesh is not None)

    @cached_property
    def centre(self) -> Array:
        """The middle of the first line."""
        return self.scene.lines[0].track.points.mean(axis=0)

    @property
    def car_length(self) -> float:
        """The first line's, which sets the scale of whatever belongs to no line."""
        return self.scene.lines[0].car_length

    @cached_property
    def sky(self) -> Sky:
        """The user's own as it is, or a bundled one with its sun or moon."""
        scene = self.scene
        if scene.sky:
            return scene.sky
        sky, body = read_sky(SKIES / scene.sky_name), HEAVENLY_BODIES.get(scene.sky_name)
        elevation = body and (scene.light.elevation if scene.spec.sun else body.usual_elevation)
        if not body or not elevation:
            return sky
        in_sky = replace(scene.light, azimuth=scene.light.azimuth - scene.sky_turn, elevation=elevation)
        return body.painted_on(sky, in_sky.direction)

    @cached_property
    def sky_cube(self) -> Mesh:
        level = self.scene.scenery.ground
        centre = self.centre if level is None else self._centre_at(level)
        return backgrounds.sky_cube(
            self.sky, centre, self._half_side, self.scene.sky_turn, has_ground=level is not None
        )

    @cached_property
    def ground(self) -> Mesh | None:
        """The lawn, a floor, a desk or the sea bed."""
        level = self.scene.scenery.ground
        if level is None or self.scene.scenery.landscape:
            return None
        material = backgrounds.SEA_BED if self.scene.sea else GROUNDS[self.scene.setting]
        if self.scene.spec.ground:
            material = replace(material, base_colour=(*parse_colour(self.scene.spec.ground), 1))
        return backgrounds.ground(self._centre_at(level), self._half_side, material)

    @property
    def plank_width(self) -> float:
        """Of a wooden ground."""
        if self.scene.paper and self.scene.setting is Setting.DESK:
            return DESK_PLANK_CM * desk.centimetre(self.scene.paper)
        return FLOOR_PLANK_CARS * self.car_length

    @cached_property
    def furniture(self) -> Mesh | None:
        """A hall with all that is in it, or the things on a desk."""
        furnishing = self.scene.furnishing
        if not furnishing or not self.ground:
            return None
        return furnishing.mesh(self._sun, self.ground.material.base_colour[:3])

    @cached_property
    def tapes(self) -> list[Mesh]:
        """The white line on a board, and its markers."""
        if not self._is_on_board:
            return []
        return [
            course.white_line(self._tape_spine),
            course.markers(self.scene.lines[0].track, self._tape_width),
        ]

    @cached_property
    def ground_map(self) -> Image.Image | None:
        landscape = self.scene.scenery.landscape
        return paint_ground(landscape, self.scene.light, self.scene.spec.ground) if landscape else None

    @cached_property
    def land(self) -> Mesh | None:
        """A landscape's ground, which takes the place of the lawn."""
        landscape = self.scene.scenery.landscape
        return ground_mesh(landscape, self.ground_map) if landscape and self.ground_map else None

    @cached_property
    def coarse_land(self) -> Mesh | None:
        """For small panes, so it is not among the `named`."""
        landscape = self.scene.scenery.landscape
        return (
            ground_mesh(landscape, self.ground_map, is_coarse=True) if landscape and self.ground_map else None
        )

    @cached_property
    def earthworks(self) -> SweptMesh | None:
        landscape = self.scene.scenery.landscape
        lines = [(line.track, line.car_length, spine) for line, spine in zip(self.scene.lines, self._spines)]
        return earthworks_mesh(landscape, lines, self.ground_map) if landscape and self.ground_map else None

    @cached_property
    def features(self) -> FeatureMesh | None:
        landscape = self.scene.scenery.landscape
        return feature_mesh(landscape) if landscape else None

    @cached_property
    def underwater_background(self) -> Mesh | None:
        """It replaces the sky and the ground for a camera under water, so it is not among the `named`."""
        return backgrounds.underwater_background(self.centre, self._half_side) if self.scene.sea else None

    @cached_property
    def deck(self) -> SweptMesh | None:
        """Of all lines. Among stars there is none, unless a racer needs a road. A board has none."""
        if self._is_on_board or (self.scene.scenery.ground is None and not self.scene.fleet.racers):
            return None
        return tracks.deck(self._spine, self._is_road)

    @cached_property
    def rails(self) -> SweptMesh | None:
        if self.deck is None or self._is_road.all():
            return None
        return tracks.rails(self._spine, self._is_road)

    @cached_property
    def barriers(self) -> list[SweptMesh]:
        meshes = []
        for line, spine in zip(self.scene.lines, self._spines):
            if line.has_barriers:
                is_standing = barriers.has_barrier(line.track, line.car_length, spine.distances)
                meshes += tracks.barriers(spine, is_standing, barriers.THICKNESS, barriers.HEIGHT)
        return meshes

    @cached_property
    def gates(self) -> Mesh | None:
        return self._from_boxes(blocks.gates, self.scene.scenery.gates)

    @cached_property
    def pillars(self) -> Mesh | None:
        return self._from_boxes(blocks.pillars, self.scene.scenery.pillars)

    @cached_property
    def walls(self) -> Mesh | None:
        return self._from_boxes(blocks.walls, self.scene.scenery.walls)

    @cached_property
    def islands(self) -> Mesh | None:
        water = self.scene.sea
        if water is None or not len(water.islands):
            return None
        bearings, rings = np.meshgrid(sea.island_bearings(water.subdivisions), water.mesh_rings)
        grids = np.moveaxis(water.island_points(bearings, rings), 2, 0)
        return sea.islands(grids, water.floor, water.level, water.islands[:, 3], self.car_length)

    @cached_property
    def light_lines(self) -> SweptMesh | None:
        """The lines of a scene with no ground, each in the colour of its first vehicle."""
        if self.scene.scenery.ground is not None:
            return None
        colours = [(line.trains or line.racers)[0].colour for line in self.scene.lines]
        return tracks.light_line(self._spine, self._per_chunk(colours))

    @cached_property
    def stripe(self) -> SweptMesh | None:
        """It lies on the first line, where runs are."""
        if not self.scene.replays:
            return None
        if self._is_on_board:
            return tracks.stripe(self._tape_spine, STRIPE_TAPE_SHARE / 2)
        return tracks.stripe(self._spines[0])

    @cached_property
    def sheets(self) -> list[Mesh]:
        level = self.scene.scenery.ground
        if level is None:
            return []
        return [picture_sheet(*line.sheet, level) for line in self.scene.lines if line.sheet]

    @cached_property
    def deck_shadow(self) -> SweptMesh | None:
        level = self._shadow_level
        return None if level is None else shadows.deck_shadow(self._spine, level, self._sun)

    @cached_property
    def pillar_shadows(self) -> Mesh | None:
        level = self._shadow_level
        boxes = self.scene.scenery.pillars
        if level is None or not len(boxes):
            return None
        return shadows.pillar_shadows(
            boxes.centres, boxes.axes, boxes.half_extents, self.car_length, level, self._sun
        )

    @cached_property
    def water(self) -> Mesh | None:
        if self.scene.sea is None:
            return None
        return sea.water_surface(self._centre_at(self.scene.sea.level), self.car_length)

    @cached_property
    def _spines(self) -> list[Spine]:
        return [Spine.from_track(line.track, line.car_length) for line in self.scene.lines]

    @cached_property
    def _spine(self) -> Spine:
        return Spine.join(self._spines)

    @cached_property
    def _half_side(self) -> float:
        return norm(self._spine.points - self.centre).max() + BACKGROUND_MARGIN * self.car_length

    @property
    def _is_on_board(self) -> bool:
        return self.scene.setting is Setting.BOARD

    @property
    def _tape_width(self) -> float:
        width = self.scene.lines[0].stroke_width or TAPE_WIDTH_CARS * self.car_length
        return min(width, MAX_TAPE_WIDTH_CARS * self.car_length)

    @cached_property
    def _tape_spine(self) -> Spine:
        """In units of the tape's width, since its curves are tighter than a train's."""
        return Spine.from_track(self.scene.lines[0].track, self._tape_width)

    @property
    def _sun(self) -> Array:
        return self.scene.light.direction

    @property
    def _is_road(self) -> Array:
        return self._per_chunk([line.track.width is not None for line in self.scene.lines])

    @property
    def _shadow_level(self) -> float | None:
        """The height at which scenery casts shadows. Water blurs them away, and a landscape has its own."""
        has_none = self.scene.sea or self.scene.scenery.landscape or self._is_on_board
        return None if has_none else self.scene.scenery.ground

    def _per_chunk(self, per_line: Sequence[ArrayLike]) -> Array:
        return np.repeat(np.array(per_line), [len(spine) for spine in self._spines], axis=0)

    def _centre_at(self, level: float) -> Array:
        return np.array([*self.centre[:2], level])

    def _from_boxes(self, build: Callable[[Array, Array, Array, float], Mesh], boxes: Boxes) -> Mesh | None:
        return build(boxes.centres, boxes.axes, boxes.half_extents, self.car_length) if len(boxes) else None


_built_ahead: dict[Scene, SceneMeshes] = {}


def build_ahead(scene: Scene) -> None:
    """Build a scene's meshes now, for the next call of `meshes_of`."""
    meshes = SceneMeshes(scene)
    dict(meshes.named())
    _built_ahead[scene] = meshes


def meshes_of(scene: Scene) -> SceneMeshes:
    return _built_ahead.pop(scene, None) or SceneMeshes(scene)


def car_models(scene: Scene) -> dict[Mesh, Array]:
    """Each model, with the indices in the fleet of the cars that have it. All other cars are railcars."""
    fleet = scene.fleet
    racer = shapes.racer() if fleet.racers else None
    cars: dict[Mesh, list[int]] = {}
    for index, own_model in enumerate(scene.own_models):
        default = racer if fleet.is_racer[index] else None
        model = own_model or default
        if model is not None:
            cars.setdefault(model, []).append(index)
    return {model: np.array(indices) for model, indices in cars.items()}
