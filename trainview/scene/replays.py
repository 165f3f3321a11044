"""A run on a track: the racer that replays it, with its laps."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from trainview import formatting
from trainview.analysis.corners import Corner
from trainview.analysis.laps import Lap, Reason, best_or_longest, gap_between
from trainview.analysis.matching import MAX_SAMPLES, along_track, first_arrivals
from trainview.analysis.runs import Run
from trainview.arrays import Array, norm, unit
from trainview.colours import Colour
from trainview.formats.logs.units import Unit
from trainview.geometry.mesh import Mesh
from trainview.motion.channels import STANDARD_CHANNELS, Channels
from trainview.motion.racers import Motion, Racer
from trainview.motion.speed_units import METRES_PER_SECOND, format_speed
from trainview.motion.subjects import heading_vectors
from trainview.scene.logs import LapKey
from trainview.track import polyline
from trainview.track.spline import Track

CREEPING = 0.04  # of its pace: any slower, the way that it moves says little of the way that it faces


@dataclass(eq=False)
class Replay(Racer):
    """A car that follows a run, on the surface of the track."""

    run: Run
    track: Track
    car_length: float
    colour: Colour
    laps: Sequence[Lap]
    rival: "Replay | None" = field(default=None, repr=False)
    """The run whose best lap the gap is measured to."""
    shown_channels: tuple[str, ...] = STANDARD_CHANNELS
    """The channels that its scene can draw. An export's workers are sent no others."""
    corners: Sequence[Corner] = ()
    """Those of the course, at the distances that its laps' traces count."""
    first_lap: LapKey | None = None
    """Where its laps begin among the scene's logs. A game's ghost is of no log."""
    model: Mesh | None = field(default=None, repr=False)
    """Its own, instead of its line's."""

    def __post_init__(self) -> None:
        run = self.run = self.run.thinned(MAX_SAMPLES)
        speeds = run.speed(run.times)
        self.cruise_speed = max(float(np.percentile(speeds, 90)), run.length / run.duration)
        self.period = run.duration
        # Between a sparse log's rows, places are matched too, so that the car keeps to the road's surface.
        between = np.linspace(0, run.duration, int(min(4 * run.length / self.car_length, MAX_SAMPLES)) + 2)
        self.times = np.union1d(run.times, between) if len(between) > len(run.times) else run.times
        dense = Run(times=self.times, points=run.position(self.times)[:, : run.points.shape[1]])
        self.along = along_track(self.track, dense)
        self.best = best_or_longest(self.laps)
        velocities = run.velocity(self.times)
        moving = norm(velocities) >= min(CREEPING * self.cruise_speed, norm(velocities).max())
        self._forwards = polyline.interpolate(
            self.times, self.times[moving], unit(velocities[moving])
        ).T.copy()

    def motion(self, t: ArrayLike) -> Motion:
        t = np.asarray(t)
        run, along = self.run, np.interp(t, self.times, self.along)
        if run.headings is None:
            forward = np.stack([np.interp(t, self.times, part) for part in self._forwards], axis=-1)
        else:
            forward = heading_vectors(np.interp(t, run.times, run.headings))
        return Motion(run.position(t), forward, np.asarray(along))

    def lap_at(self, t: float) -> Lap:
        """The lap that it is on; or between laps, the last one."""
        return self.laps[max(bisect_right(self.laps, t, key=lambda lap: lap.start) - 1, 0)]

    def key_of(self, lap: Lap) -> LapKey:
        """Where one of its laps is among the scene's logs."""
        assert self.first_lap
        return LapKey(self.first_lap.log, self.first_lap.lap + self.laps.index(lap))

    def readout(self, t: float, speed_unit: Unit = METRES_PER_SECOND) -> list[str]:
        lap = self.lap_at(t)
        figures = [self.run.name]
        if len(self.laps) > 1:
            figures.append(f"lap {lap.number} ({lap.reason})" if lap.reason else f"lap {lap.number}")
        clock = lap.time if t >= self.period else float(np.clip(t - lap.start, 0, lap.time))
        figures.append(formatting.lap_time(clock))
        figures.append(format_speed(float(self.run.speed(t)), self.cruise_speed, speed_unit))
        if other := self.rival_lap:
            gap = float(gap_between(lap.trace, other.trace, lap.trace.distance_at(t)))
            if np.isfinite(gap) and lap.reason is not Reason.OUT:
                figures.append(f"{formatting.gap(gap)} to {self._name_of_rival(other)}")
        return figures

    def _name_of_rival(self, lap: Lap) -> str:
        """A rival that replays several laps may be on another one than its gap is measured to."""
        if not self.rival:
            return "best"
        name = self.rival.run.name
        return f"{name}, lap {lap.number}" if len(self.rival.laps) > 1 else name

    def shades(self, kind: str, at: Array) -> Array | None:
        """At distances along the track, in its best lap: its `speed`, its `gap` in seconds lost a metre, or a channel.

        They are NaN where nothing is known. The result is None for a channel that it lacks, and for a gap to nothing.
        """
        times = self._best_times(at)
        is_known = np.isfinite(times) & ~self.run.in_gap(times)
        times = np.nan_to_num(times)
        if kind == "speed":
            shades = self.run.speed(times)
        elif kind == "gap" and (other := self.rival_lap):
            trace = self.best.trace
            reach = self.car_length * np.array([-1, 1])
            around = np.clip(trace.distance_at(times)[..., None] + reach, *trace.distances[[0, -1]])
            shades = (np.diff(gap_between(trace, other.trace, around)) / np.maximum(np.diff(around), 1e-12))[
                ..., 0
            ]
        elif kind in self.run.channels and kind != "gap":
            channel = self.run.channels[kind]
            shades = channel.at(times)
            is_known &= channel.covers(times)
        else:
            return None
        return np.where(is_known, shades, np.nan)

    def __getstate__(self) -> dict[str, object]:
        """Without the channels that are never drawn, of which a long log may have hundreds."""
        logged = self.run.channels
        shown = Channels(logged[name] for name in self.shown_channels if name in logged)
        return vars(self) | {"run": replace(self.run, channels=shown)}

    @property
    def rival_lap(self) -> Lap | None:
        """The valid lap that its gap is measured to: its rival's best, or with none its own."""
        lap = self.rival.best if self.rival else self.best
        return lap if lap.valid and (self.rival or len(self.laps) > 1) else None

    def _best_times(self, at: Array) -> Array:
        """When its best lap first reached each distance along the track, or NaN."""
        log_times = self.best.trace.log_times
        times = np.unique(np.r_[log_times.min(), log_times.max(), self.times])
        times = times[(times >= log_times.min()) & (times <= log_times.max())]
        along = np.interp(times, self.times, self.along)
        arrivals = first_arrivals(along)
        at = (at - along[0]) % self.track.length + along[0] if self.track.closed else at
        is_reached = (at > along[0] - self.car_length) & (at < along.max() + self.car_length)
        return np.where(is_reached, np.interp(at, along[arrivals], times[arrivals]), np.nan)


def with_rivals(replays: Sequence[Replay]) -> tuple[Replay, ...]:
    """Each is measured against the first that has a valid lap, and that one against the next that has."""
    reference, *others = sorted(replays, key=lambda replay: not replay.best.valid)
    for other in others:
        other.rival = reference
    if others and others[0].best.valid:
        reference.rival = others[0]
    return tuple(replays)
