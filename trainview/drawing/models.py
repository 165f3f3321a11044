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

# From so many pixels long, so many cells to the model's length.
DETAILS = ((1.8, 3), (12, 10), (36, 28), (90, 120))
FAITHFUL = 0.5  # of the surface: a coarser model that keeps less, as of a palm's fronds, is not used


class Copies:
    """One model, many times over."""

    def __init__(self, canvas: Canvas, model: Model, translucent: bool = False) -> None:
        kind: Kind = "glass" if translucent else "shell"
        self._least = np.array([least for least, _ in DETAILS]) / (2.5 if canvas.is_smooth else 1)
        models = [model.coarsened(DETAILS[-1][1])]
        for _, cells in DETAILS[-2::-1]:
            coarser = models[0].coarsened(cells)
            models.insert(
                0, coarser if coarser.areas.sum() > FAITHFUL * models[-1].areas.sum() else models[0]
            )
        self._levels = [(Batch(canvas, "model", kind), model) for model in models]

    def draw(self, poses: Poses, pixels: Array, tints: Array, phases: Array | float = 0) -> None:
        """`poses` are scaled, `pixels` are their lengths in each pane, and `tints` their colours and opacities."""
        level = np.digitize(pixels, self._least) - 1
        counts = np.bincount(level.ravel() + 1, minlength=len(DETAILS) + 1)
        for index, (batch, model) in enumerate(self._levels):
            if not (counts[index + 1] and len(model.triangles)):
                batch.hide()
                continue
            used = np.flatnonzero((level == index).any(axis=0))
            batch.load(
                placed(
                    model.at(np.broadcast_to(phases, len(tints))[used]),
                    poses.positions[used],
                    poses.axes[used],
                ),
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
        for pane, rig in enumerate(shot.rigs):  # no one sees the inside of their own head
            if movers is shot.subject and shot.scene.rigs[rig].mount == "car":
                pixels[pane, 0] = 0
        self._copies.draw(poses, pixels, self._tints, movers.phases(shot.t, shot.scene.beat(shot.t)))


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
