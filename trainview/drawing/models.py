"""Bodies drawn with a model, in less detail the smaller they look."""

import numpy as np

from trainview.arrays import Array
from trainview.drawing.batch import Batch, Kind
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.geometry.mesh import Mesh
from trainview.geometry.primitives import placed
from trainview.motion.subjects import Poses
from trainview.scene.instances import InstanceGroup
from trainview.track import car

# From so many pixels long, so many cells to the model's length.
DETAILS = ((1.8, 3), (12, 10), (36, 28), (90, 120))
FAITHFUL = 0.5  # of the surface: a coarser model that keeps less, as of a palm's fronds, is not used


class LodMesh:
    """One model, many times over."""

    def __init__(self, canvas: Canvas, model: Mesh, translucent: bool = False) -> None:
        kind: Kind = "glass" if translucent else "shell"
        self._least = np.array([least for least, _ in DETAILS]) / (2.5 if canvas.is_smooth else 1)
        models = [model.decimated(DETAILS[-1][1])]
        for _, cells in DETAILS[-2::-1]:
            coarser = models[0].decimated(cells)
            models.insert(
                0, coarser if coarser.areas.sum() > FAITHFUL * models[-1].areas.sum() else models[0]
            )
        self._levels = [(Batch(canvas, "model", kind), model) for model in models]

    def draw(self, poses: Poses, pixels: Array, tints: Array, phases: Array | float = 0) -> None:
        """`poses` are scaled, `pixels` are their lengths in each pane, and `tints` their colours and opacities."""
        level = np.digitize(pixels, self._least) - 1
        counts = np.bincount(level.ravel() + 1, minlength=len(DETAILS) + 1)
        for index, (batch, model) in enumerate(self._levels):
            if not (counts[index + 1] and len(model.faces)):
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
            batch.draw_items(level[:, used] == index, model.faces, len(model.vertices))


class Bodies:
    def __init__(self, canvas: Canvas, group: InstanceGroup) -> None:
        self._troupe, self._copies = group, LodMesh(canvas, group.model)
        self._tints = np.c_[np.broadcast_to(group.colours, (len(group.sizes), 3)), np.ones(len(group.sizes))]

    def update(self, frame: FrameContext) -> None:
        animator, sizes = self._troupe.animator, (self._troupe.sizes / frame.space.unit).astype(np.float32)
        poses = animator.poses(frame.t)
        poses = Poses(
            frame.space(poses.positions).astype(np.float32),
            poses.axes.astype(np.float32) * sizes[:, None, None],
        )
        pixels = frame.frusta.scales(poses.positions, 1.5 * sizes) * sizes * animator.shown(frame.t)
        for pane, rig in enumerate(frame.rigs):  # no one sees the inside of their own head
            if animator is frame.subject and frame.scene.rigs[rig].mount == "car":
                pixels[pane, 0] = 0
        self._copies.draw(
            poses, pixels, self._tints, animator.phases(frame.t, frame.scene.wave_phase(frame.t))
        )


class ModelCars:
    def __init__(self, canvas: Canvas, model: Mesh, cars: Array, ghosts: bool) -> None:
        """Draws the ghosts among the cars with these indices, or else the rest of them."""
        self._cars, self._ghosts, self._copies = cars, ghosts, LodMesh(canvas, model, ghosts)

    def update(self, frame: FrameContext) -> None:
        cars, opacity = self._cars, frame.car_opacities[self._cars]
        pixels = frame.car_pixels[:, cars] * ((opacity < 1) == self._ghosts)
        for pane, rig in enumerate(frame.rigs):
            if frame.scene.rigs[rig].mount == "car":  # the driver does not see the inside of the model
                pixels[pane, frame.followed_car == cars] = 0
        axes = frame.cars.axes[cars]
        poses = Poses(frame.cars.positions[cars] - axes[..., 2] * (car.HEIGHT / 2), axes)
        self._copies.draw(poses, pixels, np.c_[frame.scene.fleet.colours()[cars], opacity])
