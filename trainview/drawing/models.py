"""Cars drawn with a user's model, in less detail the smaller they look."""

import numpy as np

from trainview.arrays import Array
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.meshes import placed
from trainview.drawing.shot import Shot
from trainview.scene.model import Model
from trainview.track import car

DETAILS = ((0.5, 9), (22, 28), (90, 120))  # from so many pixels long, so many cells to the model's length


class ModelCars:
    def __init__(self, canvas: Canvas, model: Model, cars: Array, colours: Array) -> None:
        """`cars` are the indices of the cars that have this model, and `colours` their trains'."""
        self._cars, self._colours = cars, colours
        self._levels = [(Batch(canvas, "model", "shell"), model.coarsened(cells)) for _, cells in DETAILS]

    def update(self, shot: Shot) -> None:
        level = np.digitize(shot.car_pixels[:, self._cars], [pixels for pixels, _ in DETAILS]) - 1
        for pane, rig in enumerate(shot.rigs):
            if shot.scene.rigs[rig].mount == "car":  # the driver does not see the inside of the model
                level[pane, self._cars == shot.scene.fleet.leads[shot.choices.subject]] = -1
        for index, (batch, model) in enumerate(self._levels):
            used = np.flatnonzero((level == index).any(axis=0))
            if not (len(used) and len(model.triangles)):
                batch.hide()
                continue
            cars, corners = self._cars[used], (model.corners - [0, 0, car.HEIGHT / 2]).astype(np.float32)
            position = placed(corners, shot.cars.positions[cars], shot.cars.axes[cars])
            colour = self._colours[used, None] if model.colours is None else model.colours
            batch.load(position, colour=np.broadcast_to(colour, position.shape))
            batch.draw_items(level[:, used] == index, model.triangles)
