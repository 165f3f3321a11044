"""Cars: boxes that their shader paints as a train, and the glow round them."""

import numpy as np

from trainview.arrays import Array
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.geometry.primitives import CUBE, CUBE_NORMALS, CUBE_TRIANGLES, SQUARE, SQUARE_TRIANGLES, placed
from trainview.motion.fleet import Fleet
from trainview.track import car

RAKE = 0.11  # car lengths by which a cab's roof is set back from its nose
TUMBLEHOME = 0.12  # share by which the roof is narrower than the floor
SPECK = 2.5  # pixels: among stars, a shorter car is drawn by its glow alone
SIDE, ROOF, GANGWAY, NOSE, TAIL = range(5)  # faces, as car.glsl knows them


class Cars:
    def __init__(self, canvas: Canvas, fleet: Fleet, shortest: Array) -> None:
        """`shortest` is, for each car, the length in pixels under which it is not drawn as a box."""
        self._batch, self._shortest = Batch(canvas, "car", "solid"), shortest
        self._kinds = (fleet.rank == 0) + 2 * fleet.is_last
        self._corners, self._normals, self._places = (
            np.array(part, np.float32) for part in zip(*(_body(kind & 1, kind >> 1) for kind in range(4)))
        )
        self._colours = fleet.colours()

    def update(self, frame: FrameContext) -> None:
        seen = frame.car_pixels > self._shortest
        used = np.flatnonzero(seen.any(axis=0))
        kinds, axes = self._kinds[used], frame.cars.axes[used]
        self._batch.load(
            placed(self._corners[kinds], frame.cars.positions[used], axes),
            facing=placed(self._normals[kinds], 0, axes),
            place=self._places[kinds],
            colour=self._colours[used].repeat(len(CUBE), axis=0),
        )
        self._batch.draw_items(seen[:, used], CUBE_TRIANGLES)


class Glow:
    def __init__(self, canvas: Canvas) -> None:
        self._batch = Batch(canvas, "glow", "veil")

    def update(self, frame: FrameContext) -> None:
        # A glow fades out as its car comes close, which also spares filling the pane with it.
        seen = (frame.car_pixels > 0) & (frame.car_pixels < 1.5 * frame.frusta.focal[:, None])
        used = np.flatnonzero(seen.any(axis=0))
        centres = frame.cars.positions[used]
        heading = frame.cars.axes[used, :, 0]
        colours = frame.scene.fleet.colours()[used]
        self._batch.load(
            centres.repeat(4, axis=0),
            heading=heading.repeat(4, axis=0),
            colour=colours.repeat(4, axis=0),
            corner=np.tile(SQUARE, (len(used), 1)),
        )
        self._batch.draw_items(seen[:, used], SQUARE_TRIANGLES)


def _body(nose: int, tail: int) -> tuple[Array, Array, Array]:
    """A car's corners, its normals, and each corner's face with its place on that face."""
    x, y, z = CUBE.T
    is_cab = np.where(x > 0, nose, tail)
    x, y = x * (1 - 2 * RAKE * is_cab * (z > 0)), y * (1 - TUMBLEHOME * (z > 0))
    across, along, upward = CUBE_NORMALS.T[[1, 0, 2]] != 0
    face = np.select([across, upward, is_cab == 0, x > 0], [SIDE, ROOF, GANGWAY, NOSE], TAIL)
    place = np.c_[np.where(along, y, x), np.where(upward, CUBE[:, 1], z), face]
    normals = CUBE_NORMALS + np.c_[0 * x, 0 * x, np.where(along, is_cab * RAKE / car.HEIGHT, across * 0.06)]
    return np.c_[x, y, z] * [0.5, car.WIDTH / 2, car.HEIGHT / 2], normals, place
