"""Bodies drawn with a model, in less detail the smaller they look."""

import numpy as np

from trainview.arrays import Array
from trainview.drawing.batch import Batch, Kind
from trainview.drawing.canvas import Canvas
from trainview.drawing.meshes import placed
from trainview.drawing.shot import Shot
from trainview.motion.subjects import Poses
from trainview.scene.model import Model
from trainview.scene.troupes import Troupe
from trainview.track import car

DETAILS = ((0.5, 9), (22, 28), (90, 120))  # from so many pixels long, so many cells to the model's length


class Copies:
    """One model, many times over."""

    def __init__(self, canvas: Canvas, model: Model, translucent: bool = False) -> None:
        kind: Kind = "glass" if translucent else "shell"
        self._levels = [(Batch(canvas, "model", kind), model.coarsened(cells)) for _, cells in DETAILS]

    def draw(self, poses: Poses, pixels: Array, tints: Array) -> None:
        """`poses` are scaled, `pixels` are their lengths in each pane, and `tints` their colours and opacities."""
        level = np.digitize(pixels, [least for least, _ in DETAILS]) - 1
        for index, (batch, model) in enumerate(self._levels):
            used = np.flatnonzero((level == index).any(axis=0))
            if not (len(used) and len(model.triangles)):
                batch.hide()
                continue
            batch.load(
                placed(model.corners.astype(np.float32), poses.positions[used], poses.axes[used]),
                colour=model.painted(tints[used]),
            )
            batch.draw_items(level[:, used] == index, model.triangles, len(model.corners))


class Bodies:
    def __init__(self, canvas: Canvas, troupe: Troupe) -> None:
        self._troupe, self._copies = troupe, Copies(canvas, troupe.model)
        self._tints = np.c_[
            np.broadcast_to(troupe.colours, (len(troupe.sizes), 3)), np.ones(len(troupe.sizes))
        ]

    def update(self, shot: Shot) -> None:
        movers, sizes = self._troupe.movers, (self._troupe.sizes / shot.space.unit).astype(np.float32)
        poses = movers.poses(shot.t)
        poses = Poses(
            shot.space(poses.positions).astype(np.float32),
            poses.axes.astype(np.float32) * sizes[:, None, None],
        )
        pixels = shot.lenses.scales(poses.positions, 1.5 * sizes) * sizes * movers.shown(shot.t)
        self._copies.draw(poses, pixels, self._tints)


class ModelCars:
    def __init__(self, canvas: Canvas, model: Model, cars: Array, ghosts: bool) -> None:
        """Draws the ghosts among the cars with these indices, or else the rest of them."""
        self._cars, self._ghosts, self._copies = cars, ghosts, Copies(canvas, model, ghosts)

    def update(self, shot: Shot) -> None:
        cars, opacity = self._cars, shot.car_opacities[self._cars]
        pixels = shot.car_pixels[:, cars] * ((opacity < 1) == self._ghosts)
        for pane, rig in enumerate(shot.rigs):
            if shot.scene.rigs[rig].mount == "car":  # the driver does not see the inside of the model
                pixels[pane, shot.followed_car == cars] = 0
        axes = shot.cars.axes[cars]
        poses = Poses(shot.cars.positions[cars] - axes[..., 2] * (car.HEIGHT / 2), axes)
        self._copies.draw(poses, pixels, np.c_[shot.scene.fleet.colours()[cars], opacity])
