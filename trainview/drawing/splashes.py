"""Spray where a train passes through the sea's surface: a stateless particle system.

Each drop is thrown again and again from the crossing, on its own parabola. It is drawn only if the train was at
the crossing when it was last thrown.
"""

import numpy as np

from trainview.arrays import UP, Array
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.geometry.material import Material
from trainview.motion.trains import Train
from trainview.scene.scene import Scene
from trainview.track import car

DROPS = 1400  # at each crossing
FLIGHT_S = 1.1
# In car lengths:
SEARCH_STEP = 0.1
SOURCE_LENGTH = 1.4  # a line meets the water at a shallow angle, so its cars are awash for some way
MAX_THROW = (0.9, 1.0, 0.75)  # forward, to each side, and up
DIAMETERS = (0.03, 0.16)

SPRAY = Material.blended("spray")


class Splashes:
    def __init__(self, canvas: Canvas, scene: Scene, level: float) -> None:
        self._batch = Batch(canvas, SPRAY, points=True)
        self._level = level
        self._crossings = [(train, s) for train in scene.trains for s in _crossings(train, level)]
        self._randoms = np.random.default_rng(0).random((6, DROPS))

    def update(self, frame: FrameContext) -> None:
        drops = np.vstack(
            [np.empty((0, 5)), *(self._drops(*crossing, frame.t) for crossing in self._crossings)]
        )
        if not len(drops):
            self._batch.hide()
            return
        self._batch.load(frame.space(drops[:, :3]), drop=drops[:, 3:] / [frame.space.unit, 1])
        for pane in range(len(frame.frusta)):
            self._batch.draw(pane, np.arange(len(drops)))

    def _drops(self, train: Train, s: float, t: float) -> Array:
        """Those in the air at the crossing at distance `s`, (N, 5): x, y, z, the diameter, and the age from 0 to 1."""
        car_length = train.car_length
        flight_s = train.period / max(round(train.period / FLIGHT_S), 1)  # so that every lap is alike
        ages = (t / flight_s + self._randoms[0]) % 1
        sources = s + (self._randoms[1] - 0.5) * SOURCE_LENGTH * car_length
        behind_nose = (train.distance(t - ages * flight_s) + car_length / 2 - sources) % train.track.length
        is_thrown = behind_nose < train.tail + car_length / 2
        if not is_thrown.any():
            return np.empty((0, 5))
        ages, sources = ages[is_thrown], sources[is_thrown]
        forward, aside, up, size = self._randoms[2:, is_thrown]
        aside = 2 * aside - 1
        along, left, _ = (train.track.axes(s) * [[1], [1], [0]]).T
        offsets = (
            np.outer(MAX_THROW[0] * forward * ages, along)
            + np.outer(np.sign(aside) * car.WIDTH / 2 + MAX_THROW[1] * aside * ages, left)
            + np.outer(MAX_THROW[2] * up**2 * 4 * ages * (1 - ages), UP)
        )
        positions = np.c_[train.track.position(sources)[:, :2], np.full(len(ages), self._level)]
        diameters = np.interp(size**3, (0, 1), DIAMETERS)
        return np.c_[positions + car_length * offsets, car_length * diameters, ages]


def _crossings(train: Train, level: float) -> list[float]:
    """The distances along its track at which a car's centre passes through the surface."""
    s = train.track.stations(SEARCH_STEP * train.car_length)
    is_under = train.track.position(s)[:, 2] + car.HEIGHT / 2 * train.car_length < level
    crossings: list[float] = s[:-1][np.diff(is_under)].tolist()
    return crossings
