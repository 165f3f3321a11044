"""A road as the physics sees it: from above, and in units in which a car is 2 long.

Positions on it are Frenet coordinates: `s` along the centre line, and `offset` to its left. It is read at every
step, one point at a time, so it uses plain Python floats, which are faster than NumPy for that.
"""

from math import atan2, hypot, inf

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, unit
from trainview.play.world import Body, World
from trainview.scenery import barriers
from trainview.track import car
from trainview.track.spline import Track

CAR_LENGTH = 2.0  # units, which suits the tolerances of `World`
BODY_HEIGHT = (
    barriers.MAX_LEVEL_DIFFERENCE * CAR_LENGTH
)  # bodies collide just where barriers treat two roads as one surface
STATION_SPACING = 0.5  # units between samples of the road, which is a quarter of a car
MAX_SEARCH_STATIONS = 200  # far more than a body moves in a step; it ends a search that goes back and forth
END_MARGIN = 0.1  # units from the ends of an open road, beyond which a body has escaped


class Course:
    """A track, sampled at evenly spaced stations. `unit` is the length of one unit in metres."""

    def __init__(self, track: Track, car_length: float) -> None:
        self.track = track
        self.car_length = car_length
        self.unit = car_length / CAR_LENGTH
        self.origin = track.position(0)
        self.closed = track.closed
        self.length = track.length / self.unit
        self.start, self.finish = (gate / self.unit for gate in barriers.gate_distances(track, car_length))

        self._segment_count = round(self.length / STATION_SPACING)
        self.spacing = self.length / self._segment_count
        distances = np.linspace(0, track.length, self._segment_count + 1)
        points = self.to_units(track.position(distances))
        tangents = unit(track.tangent(distances)[:, :2])
        headings = np.unwrap(np.arctan2(tangents[:, 1], tangents[:, 0]))
        self.curvatures = np.gradient(headings, self.spacing)
        """At each station; positive to the left."""
        self._stations = np.hstack([points, tangents]).tolist()  # rows of x, y, z, tangent x, tangent y
        self._tree = KDTree(points[:, :2])
        edges = car.deck_edges(track, car_length, distances) / self.unit - barriers.THICKNESS * CAR_LENGTH
        self._edges = edges.tolist()
        self._widest_edge = float(edges.max())

    def to_units(self, points: Array) -> Array:
        """Scene coordinates (..., 3) to the course's."""
        return (points - self.origin) / self.unit

    def to_metres(self, points: Array) -> Array:
        """The course's coordinates (..., 3) to the scene's."""
        return points * self.unit + self.origin

    def add_barriers(self, world: World) -> None:
        thickness = barriers.THICKNESS * CAR_LENGTH
        for line in barriers.barrier_polylines(self.track, self.car_length):
            world.add_wall(self.to_units(line).tolist(), thickness=thickness, height=BODY_HEIGHT)

    def station(self, s: float) -> int:
        """The index of the station at or before `s`. It wraps on a closed road, and is clamped on an open one."""
        index = int(s // self.spacing)
        if self.closed:
            return index % self._segment_count
        return min(max(index, 0), self._segment_count - 1)

    def edges(self, s: float) -> tuple[float, float]:
        """From the centre line to the inner faces of the left and the right barrier.

        Each is the further of those at the stations round `s`, so that a taper never cuts inside its barrier.
        """
        index = self.station(s)
        (left0, right0), (left1, right1) = self._edges[index : index + 2]
        return max(left0, left1), max(right0, right1)

    def pose_at(self, s: float, offset: float = 0) -> tuple[float, float, float, float]:
        """The x, y, z and road heading at Frenet coordinates."""
        index = self.station(s)
        x, y, z, tangent_x, tangent_y = self._stations[index]
        along = s % self.spacing if self.closed else s - index * self.spacing
        x = x + along * tangent_x - offset * tangent_y
        y = y + along * tangent_y + offset * tangent_x
        return x, y, z, atan2(tangent_y, tangent_x)

    def locate(self, x: float, y: float, near: float) -> tuple[float, float, float]:
        """The `s`, offset and road height of a point, by a local search from `s = near`.

        The search stops between the two stations whose normals enclose the point. `s` is not wrapped.
        """
        station = int(near // self.spacing) if self.closed else self.station(near)
        for _ in range(MAX_SEARCH_STATIONS):
            index = station % self._segment_count
            x0, y0, z0, tangent_x0, tangent_y0 = self._stations[index]
            x1, y1, z1, tangent_x1, tangent_y1 = self._stations[index + 1]
            past_start = (x - x0) * tangent_x0 + (y - y0) * tangent_y0
            before_end = (x1 - x) * tangent_x1 + (y1 - y) * tangent_y1
            next_station = station + (before_end < 0) - (past_start < 0)
            if next_station == station or not (self.closed or 0 <= next_station < self._segment_count):
                break
            station = next_station

        span = past_start + before_end  # it shrinks to zero at a corner's centre of curvature
        fraction = past_start / span if span > 1e-9 else 0.5
        offset0 = (y - y0) * tangent_x0 - (x - x0) * tangent_y0
        offset1 = (y - y1) * tangent_x1 - (x - x1) * tangent_y1
        offset = (1 - fraction) * offset0 + fraction * offset1
        return (station + fraction) * self.spacing, offset, z0 + fraction * (z1 - z0)

    def follow(self, body: Body, near: float) -> float:
        """Return the `s` of a body that was last at `near`, and set its level to the road's height there.

        Barriers hold everything that moves freely. What a solid ghost squeezes through one is put back here.
        """
        x, y = body.position
        s, offset, level = self.locate(x, y, near)
        if not self._is_between_barriers(s, offset):
            s, offset, level = self._change_road(x, y, s, offset, level)
        clamped_s = s if self.closed else min(max(s, END_MARGIN), self.length - END_MARGIN)
        if not self._is_between_barriers(s, offset) or clamped_s != s:
            left, right = self.edges(s)
            clamped_offset = min(max(offset, body.thickness / 2 - right), left - body.thickness / 2)
            body.position = self.pose_at(clamped_s, clamped_offset)[:2]
        body.level = level
        return clamped_s

    def _is_between_barriers(self, s: float, offset: float) -> bool:
        left, right = self.edges(s)
        return -right <= offset <= left

    def _change_road(
        self, x: float, y: float, s: float, offset: float, level: float
    ) -> tuple[float, float, float]:
        """Locate a point on the other road of a level crossing. If it is on none, return the given location."""
        radius = hypot(self._widest_edge, self.spacing)
        nearest = inf
        for index in self._tree.query_ball_point((x, y), radius, return_sorted=True):
            other_s, other_offset, other_level = self.locate(x, y, index * self.spacing)
            is_on_road = self._is_between_barriers(other_s, other_offset)
            if is_on_road and abs(other_offset) < nearest and abs(other_level - level) < BODY_HEIGHT:
                s, offset, level = other_s, other_offset, other_level
                nearest = abs(offset)
        return s, offset, level
