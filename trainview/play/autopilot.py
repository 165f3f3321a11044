"""An autopilot that has the same four keys as a player, and a player's reaction time.

Pure pursuit gives a direction, and a speed profile gives a speed. A proportional controller with feed-forward
turns that velocity into a thrust. The car points along the thrust, which on a slippery preset is well inside the curve.

Plane vectors are complex numbers, x + iy. Lengths are in the units of `course`.
"""

from cmath import phase, rect
from math import pi

import numpy as np
from scipy.ndimage import minimum_filter1d

from trainview.analysis.runs import Run
from trainview.arrays import Array
from trainview.play.course import Course
from trainview.play.handling import STEERING_RAD_PER_S, Controls, Preset
from trainview.play.race import Race
from trainview.play.world import STEP

REACTION_STEPS = 6  # between decisions, which is 50 ms

THRUST_FRACTION = 0.88  # that the speed profile plans to use, so that a player can win
STEERING_FRACTION = 0.7  # that it plans to use; the rest is for corrections
DECELERATION = 3.0  # units/s², well within the brakes
MIN_CURVATURE = 1e-4  # per unit; below this the cornering formula loses precision, and the road is straight
CORNER_STATIONS = 5  # a corner's limit holds over this many stations, which hides noise in the curvature

LOOK_AHEAD = 1.6  # units to the pursued point at rest ...
LOOK_AHEAD_S = 0.35  # ... and the travel time that is added to that
CURVATURE_PREVIEW_S = 0.3  # the car starts to turn this long before a corner
CENTRIPETAL_GAIN = 0.5  # of the feed-forward; pure pursuit supplies the rest
MAX_DRIFT_RAD = 0.45 * pi  # the nose never goes past sideways: slowing down is for the brakes

# Keys are on or off, so each has a threshold.
MIN_THROTTLE_DEMAND = 0.35  # of full thrust
MAX_OVERSPEED = 1.1  # of the speed limit, before it brakes
STEERING_DEADBAND_RAD = 0.6 * STEERING_RAD_PER_S * REACTION_STEPS * STEP  # over half a key press: no hunting

# It gives up on a lap that is slower than this.
TIMEOUT_MARGIN_S = 20
MIN_MEAN_SPEED = 0.4  # units/s


class Autopilot:
    """Drives one course on one preset."""

    def __init__(self, course: Course, preset: Preset) -> None:
        self._course = course
        self._preset = preset
        self._speed_limits = _speed_profile(course, preset).tolist()

    def controls(self, race: Race) -> Controls:
        """The keys to hold until the next decision."""
        velocity = complex(*race.car.velocity)
        speed = abs(velocity)
        speed_limit = self._speed_limits[self._course.station(race.s)]
        x, y, _, _ = self._course.pose_at(race.s + LOOK_AHEAD + LOOK_AHEAD_S * speed)
        to_target = complex(x, y) - complex(*race.car.position)
        thrust = self._thrust(race.s, velocity, desired=to_target / abs(to_target) * speed_limit)

        drift = min(max(phase(thrust / to_target), -MAX_DRIFT_RAD), MAX_DRIFT_RAD)
        aim = rect(1, phase(to_target) + drift)
        nose = rect(1, race.car.heading)
        heading_error = phase(aim / nose)
        forward_thrust = (thrust / nose).real
        return Controls(
            throttle=forward_thrust > MIN_THROTTLE_DEMAND * self._preset.thrust,
            brake=speed > MAX_OVERSPEED * speed_limit,
            left=heading_error > STEERING_DEADBAND_RAD,
            right=heading_error < -STEERING_DEADBAND_RAD,
        )

    def _thrust(self, s: float, velocity: complex, desired: complex) -> complex:
        """The thrust that cancels drag, corrects the velocity, and starts the coming turn."""
        drag = self._preset.drag
        speed = abs(velocity)
        curvature = self._course.curvatures[self._course.station(s + CURVATURE_PREVIEW_S * speed)]
        centripetal = CENTRIPETAL_GAIN * 1j * velocity * speed * curvature
        return drag * velocity + (1 + drag) * (desired - velocity) + centripetal


def _speed_profile(course: Course, preset: Preset) -> Array:
    """The speed limit at each station: the cornering limits, with a backward pass for braking."""
    limits = minimum_filter1d(_cornering_limits(course.curvatures, preset), CORNER_STATIONS)
    two_laps = np.tile(limits, 2)  # so that the end of a lap brakes for the start of the next
    # Braking at a constant rate keeps v² + 2as constant. The limit is the least such sum that lies ahead.
    braking_term = 2 * DECELERATION * course.spacing * np.arange(len(two_laps))
    least_ahead = np.minimum.accumulate((two_laps**2 + braking_term)[::-1])[::-1]
    return np.sqrt((least_ahead - braking_term)[: len(limits)])


def _cornering_limits(curvatures: Array, preset: Preset) -> Array:
    """The greatest steady speed at each curvature k.

    Thrust must both turn the car and overcome drag: thrust² = (k v²)² + (drag v)². That is a quadratic in v².
    """
    k = np.abs(curvatures) + 1e-9
    root = np.hypot(preset.drag**2, 2 * k * THRUST_FRACTION * preset.thrust)
    squared_speeds = (root - preset.drag**2) / (2 * k**2)
    by_thrust = np.sqrt(np.maximum(squared_speeds, 0))
    by_steering = STEERING_FRACTION * STEERING_RAD_PER_S / k
    on_straight = THRUST_FRACTION * preset.thrust / preset.drag
    return np.where(k < MIN_CURVATURE, on_straight, np.minimum(by_thrust, by_steering))


def autopilot_lap(course: Course, preset: Preset) -> Run | None:
    """The autopilot's first valid lap, or None if it cannot finish one."""
    race = Race(course, preset)
    pilot = Autopilot(course, preset)
    timeout = TIMEOUT_MARGIN_S + course.length / MIN_MEAN_SPEED
    while race.world.time < timeout:
        controls = pilot.controls(race)
        for _ in range(REACTION_STEPS):
            if lap := race.step(controls):
                return lap
    return None
