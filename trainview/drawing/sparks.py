"""Trails: sparks that hang where a train's tail shed them.

The tail's path is marked at fixed moments, one car length apart. Each mark owns an endless, ranked
series of sparks, which the shader places by hashing the mark's number and the rank. A pane draws as many
of each series as it has pixels for, so a trail is dense near by and cheap far off.
"""

import numpy as np

from trainview.arrays import ragged
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.scene.scene import Scene

MARKS = 56  # a trail's length in car lengths
DENSITY = 0.42  # sparks for each pixel of a trail's length
MOST = 90  # sparks to a mark
BUDGET = 0.011  # sparks for each pixel of a pane, however many trails it shows


class Sparks:
    def __init__(self, canvas: Canvas, scene: Scene) -> None:
        self._batch = Batch(canvas, "spark", "veil", points=True)
        self._canvas, self._fleet = canvas, scene.fleet
        self._intervals = np.array(
            [vehicle.car_length / vehicle.cruise_speed for vehicle in scene.fleet.vehicles]
        )
        # Marks are numbered round the lap, so that every lap sheds the same sparks.
        periods = np.minimum([vehicle.period for vehicle in scene.fleet.vehicles] / self._intervals, 2**16)
        self._periods = np.maximum(periods.round(), 1)
        self._intervals *= periods / self._periods

    def update(self, frame: FrameContext) -> None:
        if not frame.view_state.shows_trails(frame.scene):
            self._batch.hide()
            return
        now = frame.t / self._intervals[:, None]
        numbers = np.floor(now) + 1 - np.arange(MARKS + 1)
        path = frame.space(self._fleet.tails(numbers * self._intervals[:, None])).astype(np.float32)
        marks, steps = path[:, 1:].reshape(-1, 3), (path[:, :-1] - path[:, 1:]).reshape(-1, 3)
        ages = ((now - numbers[:, 1:]) / MARKS).ravel().astype(np.float32)
        seeds = (numbers[:, 1:] % self._periods[:, None] + 977 * np.arange(len(now))[:, None]).ravel()

        pixel = max(frame.pixel, 1)
        wanted = np.minimum(frame.frusta.scales(marks, 1.5) * (DENSITY / pixel), MOST) * (1 - ages)
        wanted *= (frame.car_opacities[self._fleet.leads] == 1).repeat(MARKS) & steps.any(axis=1)
        budget = BUDGET * frame.frusta.sizes.prod(axis=1) / pixel**2 + 400
        thinning = np.minimum(budget / np.maximum(wanted.sum(axis=1), 1), 1)
        # Far marks take turns to show their first spark, so that a trail can have less than one to a mark.
        turn = (seeds * 0.618034 % 1).astype(np.float32)
        counts = np.ceil(np.maximum(wanted * thinning[:, None].astype(np.float32) - turn, 0)).astype(np.int32)
        most = counts.max(axis=0)
        mark, rank = ragged(most)
        self._batch.load(
            marks[mark], stride=steps[mark], spark=np.c_[ages[mark], seeds[mark], rank, turn[mark]]
        )
        for pane, row in enumerate(counts):
            self._canvas.uniforms[pane]["crowd"] = (DENSITY / pixel, MOST, float(thinning[pane]), 1 / MARKS)
            self._batch.draw(pane, np.flatnonzero(rank < row[mark]))
