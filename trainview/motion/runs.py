"""A run: where something was at each moment, from a log or from a drive."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import CubicHermiteSpline

from trainview.arrays import Array, norm
from trainview.formatting import metres
from trainview.track import polyline

# The spline's speed at a sample, as a multiple of the slower chord beside it. Fritsch and Carlson (1980) show
# that a cubic does not overshoot while this is at most 3.
MAX_TANGENT_RATIO = 2.5


@dataclass(frozen=True)
class Road:
    """The road that a lap was driven on, in metres."""

    car_length: float
    width: float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Run:
    """A trajectory of N samples, in metres and seconds, interpolated by a cubic Hermite spline.

    Before its start and after its end it stands still.
    """

    times: Array
    """(N,), increasing from zero."""
    points: Array
    """(N, 3); or (N, 2), where its heights are not known."""
    headings: Array | None = None
    """(N,) unwrapped radians, anticlockwise from x."""
    speeds: Array | None = None
    """(N,) logged speeds, if any. A GPS receiver measures speed better than position."""
    name: str = ""
    note: str = ""
    """How its file was interpreted, for the user to read."""
    origin: tuple[float, float] | None = None
    """The latitude and longitude of x = y = 0."""
    dead_reckoned: bool = False
    """It was integrated from odometry, so it drifts, and its starting pose is unknown."""
    road: Road | None = None

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    @cached_property
    def length(self) -> float:
        """The distance travelled."""
        return float(polyline.distances(self.points)[-1])

    def position(self, t: ArrayLike) -> Array:
        """Positions at one time or many, (..., 3). Unknown heights are zero."""
        return _with_z(self._spline(np.clip(t, 0, self.duration)))

    def velocity(self, t: ArrayLike) -> Array:
        """Velocities at one time or many, (..., 3)."""
        clamped = np.clip(t, 0, self.duration)
        is_running = clamped == t
        return _with_z(self._spline(clamped, 1)) * is_running[..., None]

    def speed(self, t: ArrayLike) -> Array:
        """Speeds in the shape of `t`: the logged ones if there are any, or else from the positions."""
        t = np.asarray(t)
        times, speeds = self._chord_speeds if self.speeds is None else (self.times, self.speeds)
        is_running = (t >= 0) & (t <= self.duration + 1e-9)
        return np.interp(t, times, speeds) * is_running

    def __repr__(self) -> str:
        return f"<Run {self.name!r}: {self.duration:.3f} s, {metres(self.length)}>"

    def thinned(self, max_samples: int) -> "Run":
        """The run with at most this many samples, evenly chosen. The first and the last are kept."""
        if len(self.times) <= max_samples:
            return self
        kept = np.linspace(0, len(self.times) - 1, max_samples).round().astype(int)
        return replace(
            self,
            times=self.times[kept],
            points=self.points[kept],
            headings=None if self.headings is None else self.headings[kept],
            speeds=None if self.speeds is None else self.speeds[kept],
        )

    @cached_property
    def _chord_speeds(self) -> tuple[Array, Array]:
        """The middle time and the mean speed of each interval between samples, (N - 1,) each."""
        intervals = np.diff(self.times)
        chords = norm(np.diff(self.points, axis=0))
        return self.times[:-1] + intervals / 2, chords / intervals

    @cached_property
    def _spline(self) -> CubicHermiteSpline:
        """Tangents are central differences, limited so that the curve never overshoots a standstill."""
        tangents = np.gradient(self.points, self.times, axis=0)
        _, chord_speeds = self._chord_speeds
        chord_speeds = np.pad(chord_speeds, 1, mode="edge")
        max_speeds = MAX_TANGENT_RATIO * np.minimum(chord_speeds[:-1], chord_speeds[1:])
        scales = np.minimum(max_speeds / (norm(tangents) + 1e-30), 1)
        return CubicHermiteSpline(self.times, self.points, tangents * scales[:, None])


def _with_z(vectors: Array) -> Array:
    """(..., 2) or (..., 3) to (..., 3). A missing z is zero."""
    if vectors.shape[-1] == 3:
        return vectors
    return np.concatenate([vectors, np.zeros_like(vectors[..., :1])], axis=-1)
