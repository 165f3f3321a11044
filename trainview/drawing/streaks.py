"""A band of light in each vehicle's colour, along its trail. Among stars, sparks alone look like more stars."""

import numpy as np

from trainview.arrays import norm
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.geometry.material import Material
from trainview.scene.scene import Scene

LENGTH_CARS = 40  # at the vehicle's usual speed
SAMPLES = 64
MAX_STEP_CARS = 4  # a longer step is a jump, as when a car is put back on the road
SIDES = np.array([-1, 1])
TRIANGLES = np.array([0, 1, 3, 0, 3, 2])  # from one sample's two vertices to the next one's

STREAK = Material.blended("streak")


class Streaks:
    """Shown with the trails. Ghosts and parked cars have none."""

    def __init__(self, canvas: Canvas, scene: Scene) -> None:
        self._fleet = scene.fleet
        self._batch = Batch(canvas, STREAK)
        vehicles = scene.fleet.vehicles
        ages = np.linspace(0, 1, SAMPLES)
        durations_s = [LENGTH_CARS * vehicle.car_length / vehicle.cruise_speed for vehicle in vehicles]
        self._delays_s = np.outer(durations_s, ages)
        self._trail = np.tile(np.c_[np.tile(SIDES, SAMPLES), ages.repeat(2)], (len(vehicles), 1))

    def update(self, frame: FrameContext) -> None:
        if not frame.view_state.shows_trails(frame.scene):
            self._batch.hide()
            return
        fleet = self._fleet
        paths = frame.space(fleet.tails(frame.t - self._delays_s))
        self._batch.load(
            paths.repeat(2, axis=1),
            tangent=np.gradient(paths, axis=1).repeat(2, axis=1),
            colour=fleet.colours()[fleet.lead_cars].repeat(2 * SAMPLES, axis=0),
            trail=self._trail,
        )
        steps = norm(np.diff(paths, axis=1))
        max_steps = MAX_STEP_CARS * fleet.lengths[fleet.lead_cars, None] / frame.space.unit
        is_opaque = frame.car_opacities[fleet.lead_cars, None] == 1
        vehicles, samples = np.nonzero((steps > 0) & (steps < max_steps) & is_opaque)
        indices = 2 * (vehicles * SAMPLES + samples)[:, None] + TRIANGLES
        panes, shown = np.nonzero(frame.frusta.scales(paths[vehicles, samples], MAX_STEP_CARS))
        self._batch.draw_rows(indices[shown], panes, len(frame.frusta))
