"""Ghosts: replays of saved laps that start again each time the driver starts a lap."""

from math import hypot, inf

import numpy as np
from numpy.typing import ArrayLike

from trainview.colours import Colour
from trainview.formats.logs.units import Unit
from trainview.motion.racers import GHOST_OPACITY, Motion, Racer
from trainview.motion.speed_units import METRES_PER_SECOND
from trainview.play.course import CAR_LENGTH
from trainview.play.handling import add_car
from trainview.play.live import Live
from trainview.play.race import Race
from trainview.play.world import STEP
from trainview.scene.replays import Replay

GHOST_MODES = ("off", "translucent", "solid")
MIN_SOLID_DISTANCE = 1.1 * CAR_LENGTH  # between centres; two cars so far apart cannot overlap


class Ghost(Racer, Live):
    """One place on the podium, which may be empty.

    A solid ghost is a kinematic body: it pushes what it meets, and nothing moves it off its lap.
    """

    period = inf
    physics = ("_race", "_body", "_step_poses")

    def __init__(self, race: Race, colour: Colour, cruise_speed: float) -> None:
        self.track = race.course.track
        self.car_length = race.course.car_length
        self.colour = colour
        self.cruise_speed = cruise_speed
        self.mode = "translucent"
        self.replay: Replay | None = None
        self._race = race
        self._course = race.course
        self._body = add_car(race.world, mass=inf)
        self._set_solid(False)
        self._start_time = inf
        self._step_poses = np.empty((0, 4))  # x, y, z and heading at each step of the lap

    def set_replay(self, replay: Replay | None) -> None:
        """Replay this lap from now on, or none."""
        self.replay = replay
        self._set_solid(False)
        if replay:
            times = np.arange(0, replay.period + 2 * STEP, STEP)
            forward = replay.motion(times).forward
            headings = np.unwrap(np.arctan2(forward[:, 1], forward[:, 0]))
            positions = self._race.course.to_units(replay.path_frame(times, 0).positions)
            self._step_poses = np.column_stack([positions, headings])

    def step(self) -> None:
        """Set the body's pose and velocity. Call it before each step of the world."""
        race = self._race
        body = self._body
        start_time = inf if race.timer.start_time is None else race.timer.start_time
        if start_time != self._start_time:
            self._start_time = start_time
            self._set_solid(False)
        if self.mode != "solid" or not self._is_running(race.world.time):
            self._set_solid(False)
            body.velocity = (0, 0)
            body.spin = 0
            return
        self._move_body(race.world.time - start_time)
        if not body.is_solid:  # it starts inside the car, so it turns solid only when they have parted
            self._set_solid(hypot(*(body.position - race.car.position)) > MIN_SOLID_DISTANCE)

    def motion(self, t: ArrayLike) -> Motion:
        if self.replay:
            return self.replay.motion(np.asarray(t) - self._start_time)
        course = self._course
        start = np.full(np.shape(t), course.start * course.unit)
        return Motion(self.track.position(start), self.track.tangent(start), start)

    def opacity(self, t: float, followed: bool) -> float:
        if self.replay and (followed or self._is_solid):
            return 1
        return GHOST_OPACITY if self.mode != "off" and self._is_running(t) else 0

    def readout(self, t: float, speed_unit: Unit = METRES_PER_SECOND) -> list[str]:
        if not self.replay:
            return ["no ghost yet"]
        return self.replay.readout(max(t - self._start_time, 0), speed_unit)

    def _set_solid(self, is_solid: bool) -> None:
        self._is_solid = is_solid
        self._body.is_solid = is_solid

    def _move_body(self, lap_time: float) -> None:
        """Interpolate the lap's pose. The body gets a velocity too, so that a collision has an impulse."""
        index, fraction = divmod(lap_time / STEP, 1)
        poses = self._step_poses[int(index) : int(index) + 2]
        change = poses[-1] - poses[0]
        x, y, z, heading = (poses[0] + fraction * change).tolist()
        velocity_x, velocity_y, _, spin = (change / STEP).tolist()
        body = self._body
        body.position = (x, y)
        body.level = z
        body.heading = heading
        body.velocity = (velocity_x, velocity_y)
        body.spin = spin

    def _is_running(self, t: float) -> bool:
        return self.replay is not None and 0 <= t - self._start_time < self.replay.period
