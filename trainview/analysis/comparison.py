"""Where one lap gains and loses time on another, measured at the same places on the track."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self, TypeVar

import numpy as np

from trainview.analysis.laps import Lap
from trainview.arrays import Array
from trainview.colours import Colour
from trainview.errors import InputError
from trainview.motion.runs import Run
from trainview.track.spline import Track

SAMPLES = 2000
SECTORS = 3
MAX_STRETCHES = 3
MINOR = 0.1  # of the largest loss or gain: a smaller one is not worth a line
TOLL = 0.8  # of the mean change in the gap, which each metre of a stretch costs
GRAIN = SAMPLES // 40
TICK = 0.002  # seconds: nor is one smaller than this


class TimedRun(Protocol):
    """A run whose laps on a track are known."""

    run: Run
    track: Track
    colour: Colour
    laps: list[Lap]
    best: Lap


Timed = TypeVar("Timed", bound=TimedRun)


def reference_of(runs: Sequence[Timed]) -> Timed:
    """The first that finishes a lap."""
    return min(runs, key=lambda run: not run.best.whole)


@dataclass(frozen=True)
class Stretch:
    start: float
    """Metres from the reference lap's start."""
    stop: float
    seconds: float
    """Lost, or gained if negative."""


@dataclass(frozen=True, eq=False)
class Entry:
    """One lap against the reference."""

    name: str
    replay: TimedRun
    lap: Lap
    speeds: Array
    gaps: Array
    """At the comparison's distances; NaN where it did not go."""
    stretches: list[Stretch]


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each run's best lap against that of the first to finish one; or one run's other laps against its best."""

    replays: Sequence[TimedRun]
    start: float
    """Where on the track the reference lap starts."""
    distances: Array
    """From there."""
    entries: list[Entry]
    """The reference comes first."""

    @classmethod
    def of(cls, replays: Sequence[TimedRun]) -> Self:
        first = reference_of(replays)
        reference = first.best
        laps = [(replay, replay.best) for replay in sorted(replays, key=lambda replay: replay is not first)]
        if len(replays) == 1:
            laps += [(first, lap) for lap in first.laps if lap is not reference][-7:]
        if len(laps) < 2:
            raise InputError(
                f"{first.run.name}: it holds one lap, so there is nothing to compare. Give another log."
            )
        at = np.linspace(reference.distances[0], reference.distances[-1], SAMPLES + 1)
        return cls(
            replays, float(at[0]), at - at[0], [_entry(replay, lap, reference, at) for replay, lap in laps]
        )

    def sectors(self, lap: Lap) -> list[float | None]:
        """Its seconds in each equal part of the reference lap; None for a part that it did not finish."""
        lines = self.start + np.linspace(0, self.distances[-1], SECTORS + 1)
        beside = lap.beside(self.entries[0].lap)
        seconds = np.diff(np.where(_covers(beside, lines), beside.time_at(lines), np.nan))
        if len(beside.times) == len(lap.times) and lap.whole and not np.isnan(seconds).any():
            seconds[[0, -1]] += (
                beside.time_at(lines[0]) - beside.times[0],
                beside.times[-1] - beside.time_at(lines[-1]),
            )
        return [None if np.isnan(part) else float(part) for part in seconds]


def _covers(lap: Lap, at: Array) -> Array:
    slack = 0.01 * np.ptp(at)
    return (at > lap.distances[0] - slack) & (at < lap.distances[-1] + slack)


def _entry(replay: TimedRun, lap: Lap, reference: Lap, at: Array) -> Entry:
    beside = lap.beside(reference)
    shared = np.clip(at, *beside.distances[[0, -1]])
    gaps = np.where(_covers(beside, at), beside.time_at(shared) - reference.time_at(shared), np.nan)
    if np.isfinite(gaps).sum() < SAMPLES / 50:
        raise InputError(
            f"{replay.run.name}: it shares no stretch of the track with the first log. Check the logs."
        )
    own = lap.time_at(
        (shared - lap.distances[0] + 1e-9) % lap.loop + lap.distances[0] if lap.loop else shared
    )
    speeds = np.where(np.isnan(gaps), np.nan, replay.run.speed(lap.begin + own))
    name = replay.run.name + (f", lap {replay.laps.index(lap) + 1}" if len(replay.laps) > 1 else "")
    return Entry(name, replay, lap, speeds, gaps, _stretches(at - at[0], np.nan_to_num(np.diff(gaps))))


def _stretches(distances: Array, losses: Array) -> list[Stretch]:
    """The stretches that lose most and gain most. Each metre costs a little, so none trails off into a plateau."""
    found, gaps = [], np.cumsum(losses)
    # Judged coarsely, where noise counts for little.
    toll = TOLL * np.abs(np.diff(gaps[::GRAIN])).mean() / GRAIN
    noise = np.median(np.abs(np.diff(gaps[:: GRAIN // 5], 2))) / 1.65
    for sign in (1, -1):
        worth = sign * losses - toll
        for _ in range(MAX_STRETCHES):
            totals = np.r_[0, np.cumsum(worth)]
            stop = int((totals - np.minimum.accumulate(totals)).argmax())
            start = int(totals[: stop + 1].argmin())
            found.append(
                Stretch(float(distances[start]), float(distances[stop]), float(losses[start:stop].sum()))
            )
            worth[start:stop] = -np.abs(losses).sum()
    least = max(MINOR * max(abs(stretch.seconds) for stretch in found), TICK, 6 * noise)
    return sorted((stretch for stretch in found if abs(stretch.seconds) > least), key=lambda s: -s.seconds)
