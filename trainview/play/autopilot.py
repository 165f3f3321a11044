"""An autopilot that has the same four keys as a player, and a player's reaction time.

It wants a velocity: toward the road ahead, as fast as the bends allow. It points the nose along the thrust that would
give that velocity, which on a slippery preset is well inside the curve.
"""

from cmath import phase, rect
from math import pi

import numpy as np
from scipy.ndimage import minimum_filter1d

from trainview.motion.runs import Run
from trainview.play.course import Course
from trainview.play.handling import STEERING, Controls, Preset
from trainview.play.race import Race
from trainview.play.world import STEP

REACTION = 6  # steps between decisions
EFFORT = 0.88  # of top speed, and about as much of the grip, so that it can be beaten
SLOWING = 3.0  # units/s², well within the brakes
SLOWEST = 0.4  # units a second, on average, before it gives up


class Autopilot:
    def __init__(self, course: Course, preset: Preset) -> None:
        self._course, self._preset = course, preset
        bends = np.abs(course.bends) + 1e-9
        # Thrust must both turn the car and overcome its drag.
        squared = (np.hypot(preset.drag**2, 2 * bends * EFFORT * preset.thrust) - preset.drag**2) / (
            2 * bends**2
        )
        limits = np.minimum(np.sqrt(np.maximum(squared, 0)), 0.7 * STEERING / bends)
        limits = np.where(bends < 1e-4, EFFORT * preset.thrust / preset.drag, limits)
        ahead = 2 * SLOWING * course.step * np.arange(2 * len(limits))
        limits = (
            np.minimum.accumulate((np.tile(minimum_filter1d(limits, 5), 2) ** 2 + ahead)[::-1])[::-1] - ahead
        )
        self._limits = np.sqrt(limits[: len(bends)]).tolist()

    def controls(self, race: Race) -> Controls:
        course, preset, car = self._course, self._preset, race.car
        velocity = complex(*car.velocity)
        speed, limit = abs(velocity), self._limits[course.index(race.s)]
        target = complex(*course.at(race.s + 1.6 + 0.35 * speed)[:2]) - complex(*car.position)
        wanted = target / abs(target) * limit
        turning = 0.5j * velocity * speed * course.bends[course.index(race.s + 0.3 * speed)]
        thrust = preset.drag * velocity + (1 + preset.drag) * (wanted - velocity) + turning
        # The nose never goes further round than sideways: slowing down is for the brakes.
        off = phase(thrust / target)
        aim = rect(1, phase(target) + min(max(off, -0.45 * pi), 0.45 * pi))
        error, nudge = phase(aim / rect(1, car.heading)), 0.6 * STEERING * REACTION * STEP
        push = (thrust / rect(1, car.heading)).real
        return Controls(push > 0.35 * preset.thrust, speed > 1.1 * limit, error > nudge, error < -nudge)


def autopilot_lap(course: Course, preset: Preset) -> Run | None:
    race, pilot = Race(course, preset), Autopilot(course, preset)
    while race.world.time < 20 + course.length / SLOWEST:
        controls = pilot.controls(race)
        for _ in range(REACTION):
            if lap := race.step(controls):
                return lap
    return None
