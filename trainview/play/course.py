"""A road as physics sees it: in plan, with a car two units long. It is read at every step, so in plain Python."""

from math import atan2, hypot

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, unit
from trainview.play.world import Body, World
from trainview.scenery import barriers
from trainview.track import car
from trainview.track.spline import Track

CAR = 2.0  # units
STATION = 0.5  # units between the places at which the road is known
BODY_HEIGHT = barriers.LEVEL * CAR


class Course:
    def __init__(self, track: Track, car_length: float) -> None:
        self.track, self.car_length, self.unit = track, car_length, car_length / CAR
        self.origin, self.closed, self.length = track.position(0), track.closed, track.length / self.unit
        self.half_width = (car.deck_width(track, car_length) / car_length / 2 - barriers.THICKNESS) * CAR
        self.start, self.finish = (gate / self.unit for gate in barriers.gates(track, car_length))
        self.count = round(self.length / STATION)
        self.step = self.length / self.count
        at = np.linspace(0, track.length, self.count + 1)
        places, onward = self.inward(track.position(at)), unit(track.tangent(at)[:, :2])
        self.bends = np.gradient(np.unwrap(np.arctan2(onward[:, 1], onward[:, 0])), self.step)
        self._rows, self._tree = np.c_[places, onward].tolist(), KDTree(places[:, :2])

    def inward(self, points: Array) -> Array:
        return (points - self.origin) / self.unit

    def outward(self, points: Array) -> Array:
        return points * self.unit + self.origin

    def fence(self, world: World) -> None:
        for line in barriers.barriers(self.track, self.car_length):
            world.add_wall(self.inward(line).tolist(), thickness=barriers.THICKNESS * CAR, height=BODY_HEIGHT)

    def index(self, s: float) -> int:
        return (
            int(s // self.step) % self.count
            if self.closed
            else min(max(int(s // self.step), 0), self.count - 1)
        )

    def at(self, s: float, aside: float = 0) -> tuple[float, float, float, float]:
        """x, y, z and the road's heading."""
        x, y, z, ahead_x, ahead_y = self._rows[index := self.index(s)]
        beyond = s % self.step if self.closed else s - index * self.step
        return (
            x + beyond * ahead_x - aside * ahead_y,
            y + beyond * ahead_y + aside * ahead_x,
            z,
            atan2(ahead_y, ahead_x),
        )

    def locate(self, x: float, y: float, near: float) -> tuple[float, float, float]:
        """The distance along, the offset to the left and the height of a place, found by walking from `near`."""
        station = int(near // self.step) if self.closed else self.index(near)
        for _ in range(200):
            index = station % self.count
            (ax, ay, az, adx, ady), (bx, by, bz, bdx, bdy) = self._rows[index : index + 2]
            past, short = (x - ax) * adx + (y - ay) * ady, (bx - x) * bdx + (by - y) * bdy
            onward = station + (short < 0) - (past < 0)
            if onward == station or not (self.closed or 0 <= onward < self.count):
                break
            station = onward
        share = past / (past + short) if past + short > 1e-9 else 0.5
        aside = (1 - share) * ((y - ay) * adx - (x - ax) * ady) + share * ((y - by) * bdx - (x - bx) * bdy)
        return (station + share) * self.step, aside, az + share * (bz - az)

    def keep(self, body: Body, near: float) -> float:
        """Follow a body along the road, and return its distance. At a level crossing it may take the other road.

        Barriers hold everything that moves freely. What a solid ghost squeezes into one is put back here.
        """
        x, y = body.position
        s, aside, level = self.locate(x, y, near)
        if abs(aside) > self.half_width:
            for index in self._tree.query_ball_point(
                (x, y), hypot(self.half_width, self.step), return_sorted=True
            ):
                other = self.locate(x, y, index * self.step)
                if abs(other[1]) < min(abs(aside), self.half_width) and abs(other[2] - level) < BODY_HEIGHT:
                    s, aside, level = other
        inside = s if self.closed else min(max(s, 0.1), self.length - 0.1)
        if abs(aside) > self.half_width or inside != s:
            limit = self.half_width - body.thickness / 2
            body.position, s = self.at(inside, min(max(aside, -limit), limit))[:2], inside
        body.level = level
        return s
