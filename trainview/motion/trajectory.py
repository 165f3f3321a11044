"""A trajectory: where something was at each moment."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

from trainview.arrays import Array, norm

# The spline's speed at a sample, as a multiple of the slower chord beside it. Fritsch and Carlson (1980) show
# that a cubic does not overshoot while this is at most 3.
MAX_TANGENT_RATIO = 2.5


@dataclass(frozen=True, eq=False)
class LoggedLaps:
    """What a logger says of its own laps."""

    marks: Array = field(default_factory=lambda: np.empty((0, 2)))
    """(K, 2): for each lap end that it saw, the earliest and the latest time that it can have been."""
    numbers: Array | None = None
    """(K + 1,): its number for the lap before the first mark, and for the lap after each."""
    start_line: Array | None = None
    """The middle of its start line, as x and y."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Trajectory:
    """N samples, in metres and seconds, interpolated by a cubic Hermite spline.

    Before its start and after its end it stands still. In a gap it stays at the last place that is known.
    """

    times: Array
    """(N,), increasing from zero."""
    points: Array
    """(N, 3); or (N, 2), where its heights are not known."""
    headings: Array | None = None
    """(N,) unwrapped radians, anticlockwise from x."""
    speeds: Array | None = None
    """(N,) logged speeds, if any. A GPS receiver measures speed better than position."""
    gaps: Array = field(default_factory=lambda: np.empty((0, 2)))
    """(K, 2): pairs of neighbouring `times` between which nothing is known."""
    origin: tuple[float, float] | None = None
    """The latitude and longitude of x = y = 0, if the positions come from a GPS receiver."""
    noise: float = 0
    """The standard deviation of the noise that is left in its positions after smoothing."""
    logged_laps: LoggedLaps = field(default_factory=LoggedLaps)

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    @cached_property
    def length(self) -> float:
        """The distance travelled, outside its gaps."""
        steps = norm(np.diff(self.points, axis=0))
        return float(steps.sum() - steps[self.gap_steps].sum())

    @property
    def gap_steps(self) -> Array:
        """The index of the sample before each gap, (K,)."""
        return np.searchsorted(self.times, self.gaps[:, 0])

    def in_gap(self, t: ArrayLike) -> Array:
        """Whether each time lies strictly inside a gap."""
        return np.searchsorted(self.gaps[:, 0], t, "left") > np.searchsorted(self.gaps[:, 1], t, "right")

    def position(self, t: ArrayLike) -> Array:
        """Positions at one time or many, (..., 3). Unknown heights are zero."""
        return _with_z(self._spline(self._last_known(t)))

    def velocity(self, t: ArrayLike) -> Array:
        """Velocities at one time or many, (..., 3)."""
        known = self._last_known(t)
        is_running = known == t
        return _with_z(self._spline(known, 1)) * is_running[..., None]

    def speed(self, t: ArrayLike) -> Array:
        """Speeds in the shape of `t`: the logged ones if there are any, or else from the positions."""
        t = np.asarray(t)
        times, speeds = self._chord_speeds if self.speeds is None else (self.times, self.speeds)
        is_running = np.abs(self._last_known(t) - t) <= 1e-9
        return np.interp(t, times, speeds) * is_running

    def thinned(self, max_samples: int) -> Self:
        """With at most this many samples, evenly chosen. Its ends and those of its gaps are kept."""
        if len(self.times) <= max_samples:
            return self
        kept = np.linspace(0, len(self.times) - 1, max_samples).round().astype(int)
        kept = np.union1d(kept, np.r_[self.gap_steps, self.gap_steps + 1])
        return replace(
            self,
            times=self.times[kept],
            points=self.points[kept],
            headings=None if self.headings is None else self.headings[kept],
            speeds=None if self.speeds is None else self.speeds[kept],
        )

    def _last_known(self, t: ArrayLike) -> Array:
        """The latest time, up to each of these, at which its place is known."""
        t = np.clip(t, 0, self.duration)
        if not len(self.gaps):
            return t
        return np.where(self.in_gap(t), self.gaps[np.searchsorted(self.gaps[:, 0], t) - 1, 0], t)

    @cached_property
    def _chord_speeds(self) -> tuple[Array, Array]:
        """The middle time and the mean speed of each interval between samples that is no gap."""
        intervals = np.diff(self.times)
        middles = self.times[:-1] + intervals / 2
        speeds = norm(np.diff(self.points, axis=0)) / intervals
        return np.delete(middles, self.gap_steps), np.delete(speeds, self.gap_steps)

    @cached_property
    def _spline(self) -> "scipy.interpolate.CubicHermiteSpline":
        """Tangents are central differences, limited so that the curve never overshoots a standstill."""
        tangents = np.gradient(self.points, self.times, axis=0)
        chord_speeds = norm(np.diff(self.points, axis=0)) / np.diff(self.times)
        chord_speeds = np.pad(chord_speeds, 1, mode="edge")
        max_speeds = MAX_TANGENT_RATIO * np.minimum(chord_speeds[:-1], chord_speeds[1:])
        scales = np.minimum(max_speeds / (norm(tangents) + 1e-30), 1)
        return scipy.interpolate.CubicHermiteSpline(self.times, self.points, tangents * scales[:, None])


def _with_z(vectors: Array) -> Array:
    """(..., 2) or (..., 3) to (..., 3). A missing z is zero."""
    if vectors.shape[-1] == 3:
        return vectors
    return np.concatenate([vectors, np.zeros_like(vectors[..., :1])], axis=-1)
