"""A race's bodies as functions of time, for cameras and drawing. They are read from ring buffers."""

from dataclasses import dataclass
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from trainview import formatting
from trainview.arrays import Array, dot
from trainview.formats.logs.units import Unit
from trainview.motion.racers import Motion, Racer, surface_poses
from trainview.motion.speed_units import METRES_PER_SECOND, format_speed
from trainview.motion.subjects import Animator, Poses, heading_vectors
from trainview.play.course import Course
from trainview.play.live import Live
from trainview.play.race import Race
from trainview.play.ring_buffer import RingBuffer

# The columns of one body's recorded state, in the course's units. They are a `Sample` without its time.
POSITION = slice(0, 3)
HEADING = 3
DISTANCE = 4
STATE_SIZE = 5

CAR_HISTORY_S = 30  # more than any camera or trail looks back
PROP_HISTORY_S = 1  # props are only drawn, and only at the present
CRUISE_CARS_PER_S = 4  # between the presets' top speeds
SPEED_WINDOW_S = 0.4  # the speed for extrapolation is a mean over this time, so a collision jolts no camera


class DrivenCar(Racer, Live):
    """The player's car. Its owner keeps `preset`, `colour`, `best_time` and `best_owner` up to date."""

    period = inf
    physics = ("_race",)

    def __init__(self, race: Race) -> None:
        self._race = race
        self._course = race.course
        self._speed = 0.0
        self.track = race.course.track
        self.car_length = race.course.car_length
        self.cruise_speed = CRUISE_CARS_PER_S * self.car_length
        self.preset = ""
        self.best_time = inf
        self.best_owner = ""
        self._history = RingBuffer(self._state(), CAR_HISTORY_S)
        self._last_motion: tuple[Array, Motion] | None = None  # a rig asks several times about the same times

    def record(self) -> None:
        """Call it after each step of the race."""
        self._history.append(self._state())
        self._last_motion = None
        self._speed = self._race.car.velocity.length * self._course.unit

    def forget_past(self) -> None:
        """Call it after the car has jumped, so that cameras cut to it instead of flying there."""
        self._history.fill(self._state())
        self._last_motion = None
        self._speed = self._race.car.velocity.length * self._course.unit

    def opacity(self, t: float, followed: bool) -> float:
        return 1

    def motion(self, t: ArrayLike) -> Motion:
        """The past is recorded. Cameras also ask about the future, which is extrapolated."""
        times = np.asarray(t, float)
        if self._last_motion is None or not np.array_equal(times, self._last_motion[0]):
            recorded = _motion_from(self._course, self._history.at(times))
            seconds_ahead = np.maximum(times - self._history.now, 0)
            motion = self._extrapolated(recorded, seconds_ahead) if seconds_ahead.any() else recorded
            self._last_motion = (times, motion)
        return self._last_motion[1]

    def readout(self, t: float, speed_unit: Unit = METRES_PER_SECOND) -> list[str]:
        best = f"{self.best_owner} best {formatting.lap_time(self.best_time)}" if self.best_time < inf else ""
        return [self.preset, format_speed(self._speed, self.cruise_speed, speed_unit), best]

    def _extrapolated(self, motion: Motion, seconds: Array) -> Motion:
        """The motion after these times, at a constant speed along the road and a constant lateral offset."""
        now = self._history.now
        earlier_s, present_s = self._history.at([now - SPEED_WINDOW_S, now])[:, DISTANCE]
        travel = seconds * (present_s - earlier_s) / SPEED_WINDOW_S * self._course.unit
        distance = motion.distance + travel
        (centre, centre_ahead), axes = self.track.frames([motion.distance, distance])
        left, left_ahead = axes[..., 1]
        lateral = dot(motion.position - centre, left)[..., None]
        position = motion.position + centre_ahead - centre + (left_ahead - left) * lateral
        return Motion(position, motion.forward, distance)

    def _state(self) -> tuple[float, ...]:
        return self._race.sample[1:]


class PropHistory(Live):
    """The recent states of all of a race's props."""

    physics = ("_race",)

    def __init__(self, race: Race) -> None:
        self._race = race
        self._course = race.course
        self._history = RingBuffer(self._states(), PROP_HISTORY_S)

    def record(self) -> None:
        """Call it after each step of the race."""
        self._history.append(self._states())

    def poses(self, t: float, indices: Array) -> Poses:
        """The poses of the props with these indices."""
        course = self._course
        states = self._history.at(t).reshape(-1, STATE_SIZE)[indices]
        return surface_poses(course.track, _motion_from(course, states))

    def _states(self) -> list[float]:
        states: list[float] = []
        for body, s in zip(self._race.props, self._race.prop_distances):
            states += (*body.position, body.level, body.heading, s)
        return states


@dataclass(frozen=True, eq=False)
class PropAnimator(Animator, Live):
    """Poses the props of one instance group, which have these indices in the race."""

    history: PropHistory
    indices: Array

    def poses(self, t: float) -> Poses:
        return self.history.poses(t, self.indices)


def _motion_from(course: Course, states: Array) -> Motion:
    """Recorded states (..., STATE_SIZE) as a motion in metres."""
    return Motion(
        position=course.to_metres(states[..., POSITION]),
        forward=heading_vectors(states[..., HEADING]),
        distance=states[..., DISTANCE] * course.unit,
    )
