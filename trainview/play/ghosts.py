"""Ghosts: saved laps that set off again each time that the driver does."""

from math import hypot, inf

import numpy as np
from numpy.typing import ArrayLike

from trainview.colours import Colour
from trainview.motion.racers import GHOSTLY, Motion, Racer
from trainview.play.course import CAR
from trainview.play.handling import add_car
from trainview.play.race import Race
from trainview.play.world import STEP
from trainview.scene.replays import Replay

MODES = ("off", "translucent", "solid")


class Ghost(Racer):
    """One place on the podium, which may be empty."""

    period = inf

    def __init__(self, race: Race, colour: Colour, cruise_speed: float) -> None:
        self.track = race.course.track
        self.car_length = race.course.car_length
        self.colour = colour
        self.cruise_speed = cruise_speed
        self.mode = "translucent"
        self.replay: Replay | None = None
        self._race, self._body = race, add_car(race.world, mass=inf)
        self._body.is_solid = False
        self._began = inf

    def take(self, replay: Replay | None) -> None:
        self.replay, self._body.is_solid = replay, False
        if replay:
            motion = replay.motion(times := np.arange(0, replay.period + 2 * STEP, STEP))
            headings = np.unwrap(np.arctan2(motion.forward[:, 1], motion.forward[:, 0]))
            places = self._race.course.inward(replay.path_frame(times, 0).positions)
            self._steps = np.c_[places, headings]

    def step(self) -> None:
        """Before the world steps. A solid ghost is moved by its velocity, so that it shoves what it meets."""
        race, body = self._race, self._body
        if (began := inf if race.timer.began is None else race.timer.began) != self._began:
            self._began, body.is_solid = began, False
        if self.mode != "solid" or not self._is_out(race.world.time):
            body.is_solid, body.velocity, body.spin = False, (0, 0), 0
            return
        index, share = divmod((race.world.time - self._began) / STEP, 1)
        rows = self._steps[int(index) : int(index) + 2]
        (x, y, body.level, heading) = (rows[0] + share * (rows[-1] - rows[0])).tolist()
        change = (rows[-1] - rows[0]) / STEP
        body.position = (x, y)
        body.heading = heading
        body.velocity = change[:2].tolist()
        body.spin = change[3]
        # It sets off inside the car, so it is not solid until they have parted.
        body.is_solid = body.is_solid or hypot(x - race.car.position.x, y - race.car.position.y) > 1.1 * CAR

    def motion(self, t: ArrayLike) -> Motion:
        if self.replay:
            return self.replay.motion(np.asarray(t) - self._began)
        start = np.full(np.shape(t), self._race.course.start * self._race.course.unit)
        return Motion(self.track.position(start), self.track.tangent(start), start)

    def opacity(self, t: float, followed: bool) -> float:
        if self.replay and (followed or self._body.is_solid):
            return 1
        return GHOSTLY if self.mode != "off" and self._is_out(t) else 0

    def readout(self, t: float) -> list[str]:
        return self.replay.readout(max(t - self._began, 0)) if self.replay else ["no ghost yet"]

    def _is_out(self, t: float) -> bool:
        return self.replay is not None and 0 <= t - self._began < self.replay.period
