"""Trails: a stateless particle system of sparks that hang where a vehicle's tail shed them.

Emitters lie on the tail's path at fixed times, about one car length apart. Each owns an endless, ranked series
of sparks, which the shader places by hashing the emitter's seed and the rank. A pane draws as many of each
series as it has pixels for, so a trail is dense near by and cheap far off.
"""

from dataclasses import dataclass

import numpy as np

from trainview.arrays import Array, ragged
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.geometry.material import Material
from trainview.scene.scene import Scene

EMITTERS_PER_TRAIL = 56
EMITTER_RADIUS = 1.5  # car lengths that hold all of its sparks; spark.glsl has the same
MAX_EMITTERS_PER_LAP = 2**16  # so that a seed is exact in float32
VEHICLE_SEED_STEP = 977  # so that two vehicles do not shed the same sparks
SPARKS_PER_PX = 0.42  # of a trail's length on screen
MAX_SPARKS_PER_EMITTER = 90
# A pane's budget, however many trails it shows: a base, and more for each pixel of its area.
BASE_BUDGET = 400
BUDGET_PER_PX = 0.011
GOLDEN_RATIO = 0.618034  # its multiples' fractions spread evenly

SPARK = Material.blended("spark")


@dataclass(frozen=True, eq=False)
class _Emitters:
    """All trails' N emitters, vehicle by vehicle and newest first."""

    positions: Array
    """(N, 3)"""
    steps: Array
    """(N, 3), to the next newer emitter."""
    ages: Array
    """(N,), from 0 to 1."""
    seeds: Array
    """(N,)"""


class Sparks:
    def __init__(self, canvas: Canvas, scene: Scene) -> None:
        self._canvas = canvas
        self._fleet = scene.fleet
        self._batch = Batch(canvas, SPARK, points=True)
        # A lap has a whole number of emitters, so that every lap sheds the same sparks.
        vehicles = scene.fleet.vehicles
        intervals_s = np.array([vehicle.car_length / vehicle.cruise_speed for vehicle in vehicles])
        periods_s = np.array([vehicle.period for vehicle in vehicles])
        per_lap = np.minimum(periods_s / intervals_s, MAX_EMITTERS_PER_LAP)
        whole_per_lap = np.maximum(per_lap.round(), 1)
        self._emitters_per_lap = whole_per_lap[:, None]
        self._intervals_s = (intervals_s * (per_lap / whole_per_lap))[:, None]

    def update(self, frame: FrameContext) -> None:
        if not frame.view_state.shows_trails(frame.scene):
            self._batch.hide()
            return
        emitters = self._emitters(frame)
        pixel = max(frame.pixel, 1)
        density = SPARKS_PER_PX / pixel
        demands = self._demands(frame, emitters, density)
        budgets = BASE_BUDGET + BUDGET_PER_PX * frame.frusta.sizes.prod(axis=1) / pixel**2
        thinning = np.minimum(budgets / np.maximum(demands.sum(axis=1), 1), 1)
        # Dithering the counts lets a far trail have less than one spark for each emitter.
        dither = (emitters.seeds * GOLDEN_RATIO % 1).astype(np.float32)
        allowed = demands * thinning[:, None].astype(np.float32)
        counts = np.ceil(np.maximum(allowed - dither, 0)).astype(np.int32)

        owners, ranks = ragged(counts.max(axis=0))
        self._batch.load(
            emitters.positions[owners],
            stride=emitters.steps[owners],
            spark=np.column_stack([emitters.ages[owners], emitters.seeds[owners], ranks, dither[owners]]),
        )
        for pane, pane_counts in enumerate(counts):
            emission = (density, MAX_SPARKS_PER_EMITTER, float(thinning[pane]), 1 / EMITTERS_PER_TRAIL)
            self._canvas.uniforms[pane]["emission"] = emission
            self._batch.draw(pane, np.flatnonzero(ranks < pane_counts[owners]))

    def _emitters(self, frame: FrameContext) -> _Emitters:
        # Emitters are numbered from time 0. Each row starts with the one that the tail will reach next.
        now = frame.t / self._intervals_s
        numbers = np.floor(now) + 1 - np.arange(EMITTERS_PER_TRAIL + 1)
        paths = frame.space(self._fleet.tails(numbers * self._intervals_s)).astype(np.float32)
        passed = numbers[:, 1:]
        seeds = passed % self._emitters_per_lap + VEHICLE_SEED_STEP * np.arange(len(now))[:, None]
        return _Emitters(
            positions=paths[:, 1:].reshape(-1, 3),
            steps=(paths[:, :-1] - paths[:, 1:]).reshape(-1, 3),
            ages=((now - passed) / EMITTERS_PER_TRAIL).ravel().astype(np.float32),
            seeds=seeds.ravel(),
        )

    def _demands(self, frame: FrameContext, emitters: _Emitters, density: float) -> Array:
        """(panes, emitters): the sparks to draw if there were no budget. Ghosts and parked cars shed none."""
        scales = frame.frusta.scales(emitters.positions, EMITTER_RADIUS)
        demands = np.minimum(scales * density, MAX_SPARKS_PER_EMITTER) * (1 - emitters.ages)
        is_opaque = (frame.car_opacities[self._fleet.lead_cars] == 1).repeat(EMITTERS_PER_TRAIL)
        is_moving = emitters.steps.any(axis=1)
        return demands * (is_opaque & is_moving)
