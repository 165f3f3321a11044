"""A run on a track: the racer that replays it, with its laps."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from trainview import formatting
from trainview.analysis.comparison import reference_of
from trainview.analysis.laps import Lap, best_of, split_laps
from trainview.analysis.matching import MAX_SAMPLES, along_track
from trainview.arrays import Array, norm, unit
from trainview.colours import Colour
from trainview.formats.logs.units import Unit
from trainview.motion.channels import STANDARD_CHANNELS, Channels
from trainview.motion.racers import Motion, Racer
from trainview.motion.runs import Run
from trainview.motion.speed_units import METRES_PER_SECOND, format_speed
from trainview.motion.subjects import heading_vectors
from trainview.track import polyline
from trainview.track.spline import Track

CREEPING = 0.04  # of its pace: any slower, the way that it moves says little of the way that it faces


@dataclass(eq=False)
class Replay(Racer):
    run: Run
    track: Track
    car_length: float
    colour: Colour
    rival: "Replay | None" = field(default=None, repr=False)
    """The run whose best lap the gap is measured to."""
    shown_channels: tuple[str, ...] = STANDARD_CHANNELS
    """The channels that its scene can draw. An export's workers are sent no others."""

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
        self.laps = split_laps(self.track, self.times, self.along)
        self.best = best_of(self.laps)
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

    def readout(self, t: float, speed_unit: Unit = METRES_PER_SECOND) -> list[str]:
        index = max(bisect_right(self.laps, t, key=lambda lap: lap.begin) - 1, 0)
        lap = self.laps[index]
        clock = float(np.clip(t - lap.begin, 0, lap.duration))
        figures = [
            self.run.name,
            *([f"lap {index + 1}"] if len(self.laps) > 1 else []),
            formatting.lap_time(clock),
        ]
        figures.append(format_speed(float(self.run.speed(t)), self.cruise_speed, speed_unit))
        if (other := self._rival_laps(index)) is not None:
            gap = clock - other.time_at(np.interp(clock, lap.times, lap.distances))
            figures.append(f"{formatting.gap(float(gap))} to {self.rival.run.name if self.rival else 'best'}")
        return figures

    def shades(self, kind: str, at: Array) -> Array | None:
        """At distances along the track, in its best lap: its `speed`, its `gap` in seconds lost a metre, or a channel.

        They are NaN where nothing is known. The result is None for a channel that it lacks, and for a gap to nothing.
        """
        lap, reach = self.best, self.car_length
        at = (at - lap.distances[0]) % lap.loop + lap.distances[0] if lap.loop else at
        before, after = (np.clip(at + way * reach, *lap.distances[[0, -1]]) for way in (-1, 1))
        times = lap.begin + lap.time_at(at)
        is_known = (after > before) & ~self.run.in_gap(times)
        if kind == "speed":
            shades = self.run.speed(times)
        elif kind == "gap":
            other = self._rival_laps(self.laps.index(lap))
            if other is None:
                return None
            lost = lap.time_at(after) - lap.time_at(before) - other.time_at(after) + other.time_at(before)
            shades = lost / np.maximum(after - before, 1e-12)
        elif kind in self.run.channels:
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

    def _rival_laps(self, index: int) -> Lap | None:
        if index not in self._beside:
            other = self.rival.best if self.rival else self.best if len(self.laps) > 1 else None
            self._beside[index] = other and other.beside(self.laps[index])
        return self._beside[index]

    @cached_property
    def _beside(self) -> dict[int, Lap | None]:
        return {}


def with_rivals(replays: Sequence[Replay]) -> tuple[Replay, ...]:
    """Each is measured against the reference, and the reference against the first of the others."""
    reference = reference_of(replays)
    for other in reversed(replays):
        if other is not reference:
            other.rival = reference
            reference.rival = other
    return tuple(replays)
