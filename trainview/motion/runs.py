"""A run: where something was at each moment, from a log or from a drive."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import CubicHermiteSpline

from trainview.arrays import Array, norm
from trainview.formatting import metres
from trainview.track import polyline


@dataclass(frozen=True)
class Road:
    """The road that a lap was driven on, in metres."""

    car_length: float
    width: float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Run:
    """In metres and seconds. Before its start and after its end it stands still."""

    times: Array
    """Rising from zero."""
    points: Array
    """(N, 3); or (N, 2), where its heights are not known."""
    headings: Array | None = None
    """Unwrapped radians, anticlockwise from x."""
    speeds: Array | None = None
    """As logged, where they are; a receiver knows its speed better than its place."""
    name: str = ""
    note: str = ""
    """What was understood of its file."""
    origin: tuple[float, float] | None = None
    """The latitude and longitude of x = y = 0."""
    dead_reckoned: bool = False
    """It was integrated from counts, so it drifts, and does not know where it set out."""
    road: Road | None = None

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    @cached_property
    def length(self) -> float:
        """The distance travelled."""
        return float(polyline.distances(self.points)[-1])

    def position(self, t: ArrayLike) -> Array:
        """(..., 3)"""
        return self._padded(self._spline(np.clip(t, 0, self.duration)))

    def velocity(self, t: ArrayLike) -> Array:
        inside = np.clip(t, 0, self.duration)
        return self._padded(self._spline(inside, 1)) * (inside == t)[..., None]

    def speed(self, t: ArrayLike) -> Array:
        t = np.asarray(t)
        times, speeds = self._speeds if self.speeds is None else (self.times, self.speeds)
        return np.interp(t, times, speeds) * ((t >= 0) & (t <= self.duration + 1e-9))

    def __repr__(self) -> str:
        return f"<Run {self.name!r}: {self.duration:.3f} s, {metres(self.length)}>"

    def thinned(self, most: int) -> "Run":
        if len(self.times) <= most:
            return self
        kept = np.linspace(0, len(self.times) - 1, most).round().astype(int)
        headings, speeds = (
            None if values is None else values[kept] for values in (self.headings, self.speeds)
        )
        return replace(
            self, times=self.times[kept], points=self.points[kept], headings=headings, speeds=speeds
        )

    @cached_property
    def _speeds(self) -> tuple[Array, Array]:
        """Midway between its points: the times, and the speeds."""
        spans = np.diff(self.times)
        return self.times[:-1] + spans / 2, norm(np.diff(self.points, axis=0)) / spans

    @cached_property
    def _spline(self) -> CubicHermiteSpline:
        """Its speed at each point is held near that of the slower side, so it never overshoots a standstill."""
        velocities = np.gradient(self.points, self.times, axis=0)
        speeds = np.pad(self._speeds[1], 1, mode="edge")
        velocities *= np.minimum(2.5 * np.minimum(speeds[:-1], speeds[1:]) / (norm(velocities) + 1e-30), 1)[
            :, None
        ]
        return CubicHermiteSpline(self.times, self.points, velocities)

    def _padded(self, values: Array) -> Array:
        return values if values.shape[-1] == 3 else np.concatenate([values, 0 * values[..., :1]], axis=-1)
