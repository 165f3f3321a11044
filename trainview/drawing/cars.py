"""Railcars, and the glow round cars among stars."""

import numpy as np

from trainview.arrays import Array
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.lighting import beam
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh
from trainview.geometry.primitives import SQUARE, SQUARE_TRIANGLES, rotated, transformed
from trainview.geometry.railcar import RAILCAR, Surface, railcar
from trainview.geometry.rolling_stock import coupled_railcar
from trainview.motion.trains import Train
from trainview.scene.scene import Scene

MIN_LENGTH_PX = 0.5
MIN_GLOWING_LENGTH_PX = 2.5  # among stars, a shorter car is drawn by its glow alone
MIN_ENGINE_LENGTH_PX = 32  # from here on the first car is an engine, whose outline is not a box's
MIN_COACH_LENGTH_PX = 76  # from here on a coach's wheels are 5 pixels across
MIN_SUPERSAMPLED_COACH_LENGTH_PX = 42  # and from here on, as many samples
MAX_GLOW_FOCAL_LENGTHS = 1.5  # a car that looks longer is so near that its glow has faded out

GLOW = Material.blended("glow")


class Railcars:
    """The cars that have no model. `is_railcar` is (cars,)."""

    def __init__(self, canvas: Canvas, scene: Scene, is_railcar: Array) -> None:
        fleet = scene.fleet
        min_length_px = MIN_GLOWING_LENGTH_PX if scene.scenery.ground is None else MIN_LENGTH_PX
        self._min_lengths_px = np.where(is_railcar, min_length_px, np.inf)
        self._colours = fleet.colours()
        self._batch = Batch(canvas, RAILCAR)
        is_first = fleet.car_index == 0
        is_detailed = is_railcar & (
            scene.scenery.ground is not None
        )  # among stars there are no rails for wheels
        min_coach_px = MIN_SUPERSAMPLED_COACH_LENGTH_PX if canvas.supersampled else MIN_COACH_LENGTH_PX
        near_lengths_px = np.where(is_first, MIN_ENGINE_LENGTH_PX, min_coach_px)
        self._near_lengths_px = np.where(is_detailed, near_lengths_px, np.inf)

        bodies = [railcar(is_first, is_last) for is_last in (False, True) for is_first in (False, True)]
        self._body_indices = (fleet.car_index == 0) + 2 * fleet.is_last
        self._near_bodies = {
            index: _NearBody(canvas, coupled_railcar(is_first=index % 2 == 1, is_last=index >= 2))
            for index in np.unique(self._body_indices[is_detailed])
        }
        self._faces = bodies[0].faces
        self._vertices = np.array([body.vertices for body in bodies], np.float32)
        self._normals = np.array([body.normals for body in bodies], np.float32)
        # Each attribute is uploaded in every frame, so these two share one.
        self._uv_surfaces = np.stack([_uv_surfaces(body) for body in bodies], axis=1)
        self._shuttles = [
            (vehicle, fleet.vehicle_index == index)
            for index, vehicle in enumerate(fleet.vehicles)
            if isinstance(vehicle, Train) and not vehicle.track.closed
        ]

    def update(self, frame: FrameContext) -> None:
        is_reversing = np.zeros(len(self._colours), bool)
        for train, is_own in self._shuttles:
            is_reversing[is_own] = beam(train, frame.t) < 0
        is_near = frame.car_pixels > self._near_lengths_px
        for index, body in self._near_bodies.items():
            body.draw(frame, is_near & (self._body_indices == index), self._colours, is_reversing)

        visible = (frame.car_pixels > self._min_lengths_px) & ~is_near
        cars = np.flatnonzero(visible.any(axis=0))
        bodies = self._body_indices[cars]
        axes = frame.cars.axes[cars]
        vertex_count = self._vertices.shape[1]
        self._batch.load(
            transformed(self._vertices[bodies], frame.cars.positions[cars], axes),
            normal=rotated(self._normals[bodies], axes),
            uv_surface=self._uv_surfaces[is_reversing[cars].astype(int), bodies],
            colour=self._colours[cars].repeat(vertex_count, axis=0),
        )
        self._batch.draw_instances(visible[:, cars], self._faces, vertex_count)


class _NearBody:
    """The cars that have one detailed body."""

    def __init__(self, canvas: Canvas, mesh: Mesh) -> None:
        self._mesh = mesh
        self._batch = Batch(canvas, RAILCAR, define="NEAR")
        self._vertices = mesh.vertices.astype(np.float32)
        self._normals = mesh.normals.astype(np.float32)
        self._uv_surfaces = _uv_surfaces(mesh)

    def draw(self, frame: FrameContext, visible: Array, colours: Array, is_reversing: Array) -> None:
        """`visible` (panes, cars), `colours` (cars, 3) and `is_reversing` (cars,) are of the whole fleet."""
        cars = np.flatnonzero(visible.any(axis=0))
        if not len(cars):
            self._batch.hide()
            return
        axes = frame.cars.axes[cars]
        tints = np.column_stack([colours[cars], np.ones(len(cars))])
        self._batch.load(
            transformed(self._vertices, frame.cars.positions[cars], axes),
            normal=rotated(self._normals, axes),
            uv_surface=self._uv_surfaces[is_reversing[cars].astype(int)],
            colour=self._mesh.tinted_colours(tints)[..., :3],
        )
        self._batch.draw_instances(visible[:, cars], self._mesh.faces, len(self._vertices))


def _uv_surfaces(body: Mesh) -> Array:
    """(2, V, 3): for going forward, and for reversing, when the tail lamps turn white and the head's are red or out."""
    surfaces = body.attributes["surface"]
    swapped = np.select(
        [surfaces == Surface.NOSE, surfaces == Surface.TAIL, surfaces == Surface.LAMP],
        [Surface.TAIL, Surface.NOSE, Surface.PLAIN],
        surfaces,
    )
    return np.array([np.hstack([body.uvs, own]) for own in (surfaces, swapped)], np.float32)


class Glow:
    """A billboard of light at each car, which the shader spreads from the car's centre."""

    def __init__(self, canvas: Canvas) -> None:
        self._batch = Batch(canvas, GLOW, in_backdrop=True)

    def update(self, frame: FrameContext) -> None:
        max_lengths_px = MAX_GLOW_FOCAL_LENGTHS * frame.frusta.focal[:, None]
        visible = (frame.car_pixels > 0) & (frame.car_pixels < max_lengths_px)
        cars = np.flatnonzero(visible.any(axis=0))
        vertex_cars = cars.repeat(len(SQUARE))
        self._batch.load(
            frame.cars.positions[vertex_cars],
            heading=frame.cars.axes[vertex_cars, :, 0],
            colour=frame.scene.fleet.colours()[vertex_cars],
            corner=np.tile(SQUARE, (len(cars), 1)),
        )
        self._batch.draw_instances(visible[:, cars], SQUARE_TRIANGLES, len(SQUARE))
