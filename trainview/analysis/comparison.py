"""Laps side by side: their traces at the same places on the course, their sectors, and their corners."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from trainview.analysis.corners import Corner, Cornering, find_corners, measure_cornering
from trainview.analysis.course import course_of
from trainview.analysis.gaps import Gap, without_jitter
from trainview.analysis.laps import Lap, best_lap, best_or_longest, gap_between
from trainview.analysis.runs import Run
from trainview.analysis.timing import Timing
from trainview.arrays import Array
from trainview.track import polyline

SAMPLES = 2000
MAX_OWN_LAPS = 8  # of a single log, that are compared unless others are chosen
MAX_OWN_PACE = 1.07  # of the best time. A slower lap was a warm-up, and would flatten the others' gaps
PACE_SIGMA_SAMPLES = 10
WAIT_SAMPLES = 61  # around a standstill, over which smoothing spreads its error
MAX_PACE_MEANS = 5  # at a standing start, an error in place does not cost ever more time


@dataclass(frozen=True, eq=False)
class Entry:
    """One lap, at the comparison's D distances. Its values are NaN where it was not seen."""

    name: str
    run_index: int
    run: Run
    lap: Lap
    distances: Array

    @cached_property
    def times(self) -> Array:
        return self._where_seen(self.lap.trace.time_at(self.distances))

    @cached_property
    def speeds(self) -> Array:
        return self._where_seen(self.run.speed(self._log_times))

    def channel(self, name: str) -> Array | None:
        if name not in self.run.channels:
            return None
        channel = self.run.channels[name]
        return self._where_seen(
            np.where(channel.covers(self._log_times), channel.at(self._log_times), np.nan)
        )

    def cornering(self, corners: Sequence[Corner]) -> list[Cornering]:
        pedals = self.channel("brake"), self.channel("throttle")
        return [measure_cornering(corner, self.distances, self.speeds, *pedals) for corner in corners]

    def gap_to(self, reference: "Entry") -> Gap:
        """An error of a metre in a place costs the time that a metre takes there."""
        trace, other = self.lap.trace, reference.lap.trace
        paces = np.gradient(other.time_at(self.distances), self.distances)
        max_pace = MAX_PACE_MEANS * paces.mean()
        waits = maximum_filter1d(np.where(paces > max_pace, paces, 0), WAIT_SAMPLES)
        paces = gaussian_filter1d(np.minimum(paces, max_pace), PACE_SIGMA_SAMPLES)
        if self.run.origin or reference.run.origin:  # a receiver cannot tell just where it stood
            paces = np.maximum(paces, waits)
        sigmas = np.hypot(trace.noise, other.noise) * paces
        seconds = gap_between(trace, other, self.distances)
        return Gap(self.distances, without_jitter(seconds) if sigmas.any() else seconds, sigmas)

    @cached_property
    def _log_times(self) -> Array:
        return np.clip(self.lap.trace.log_time_at(self.distances), 0, self.run.duration)

    def _where_seen(self, values: Array) -> Array:
        return np.where(self.lap.trace.saw(self.distances), values, np.nan)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Timed runs, and the laps of theirs that are compared."""

    runs: Sequence[Run]
    timing: Timing
    chosen: Sequence[tuple[int, Lap]]
    """Laps, each with the index of its run."""
    sector_lines: Array
    """Distances from the start line to the finish, both included."""
    is_on_own_course: bool
    """The course is the middle of the laps. Otherwise it is the track that they were timed on."""

    @property
    def length(self) -> float:
        return self.timing.line.lap_length

    @cached_property
    def distances(self) -> Array:
        return np.linspace(0, self.length, SAMPLES + 1)

    @cached_property
    def entries(self) -> list[Entry]:
        """The reference comes first: it is the first valid lap. With no valid lap, nothing is compared."""
        reference = next((pair for pair in self.chosen if pair[1].valid), None)
        if reference is None:
            return []
        pairs = [reference, *(pair for pair in self.chosen if pair[1] is not reference[1])]
        return [
            Entry(self.name_of(index, lap), index, self.runs[index], lap, self.distances)
            for index, lap in pairs
        ]

    @cached_property
    def gaps(self) -> list[Gap]:
        """For each entry, to the reference."""
        return [entry.gap_to(self.entries[0]) for entry in self.entries]

    @cached_property
    def points(self) -> Array:
        """The course at the distances, (D, 2)."""
        timing = self.timing
        if not (self.is_on_own_course and timing.valid_laps):
            return timing.track.position(timing.line.at + self.distances)[:, :2]
        points = course_of(timing).points[:, :2]
        points = polyline.with_closing_point(
            points, timing.track.closed and self.length == timing.track.length
        )
        return polyline.interpolate(self.distances, np.linspace(0, self.length, len(points)), points)

    @cached_property
    def corners(self) -> list[Corner]:
        return find_corners(self.distances, self.points, self.entries[0].speeds) if self.entries else []

    def channel(self, name: str) -> tuple[str, list[Array | None]]:
        """The unit to show beside its name, and each entry's values.

        Laps that logged it in another unit than the first are left out, since their values cannot be compared.
        """
        units = [
            entry.run.channels[name].unit if name in entry.run.channels else None for entry in self.entries
        ]
        unit = next((unit for unit in units if unit is not None), "")
        series = [entry.channel(name) if own == unit else None for entry, own in zip(self.entries, units)]
        return "" if unit.lower() == name.lower() else unit, series

    def name_of(self, run_index: int, lap: Lap) -> str:
        name = self.runs[run_index].name
        return f"{name}, lap {lap.number}" if len(self.timing.runs[run_index].laps) > 1 else name

    def sectors(self, lap: Lap) -> list[float | None]:
        """Its seconds in each sector; None for one whose two lines it was not seen to cross."""
        lines, trace = self.sector_lines, lap.trace
        seconds = np.diff(np.where(trace.saw(lines), trace.time_at(lines), np.nan))
        return [None if np.isnan(part) else float(part) for part in seconds]

    def ideal_time(self, laps: Sequence[Lap]) -> float | None:
        """The sum of the best sectors of the valid laps. It is never slower than the best lap."""
        best = best_lap(laps)
        if best is None:
            return None
        sectors = np.array([self.sectors(lap) for lap in laps if lap.valid], float)
        return float(min(np.where(np.isnan(sectors), np.inf, sectors).min(axis=0).sum(), best.time))


def default_laps(timing: Timing) -> list[tuple[int, Lap]]:
    """The lap that stands for each run; or of a single run, its quickest valid laps."""
    if len(timing.runs) > 1:
        return [(index, best_or_longest(run.laps)) for index, run in enumerate(timing.runs)]
    laps = sorted(timing.valid_laps, key=lambda lap: lap.time)[:MAX_OWN_LAPS]
    return [(0, lap) for rank, lap in enumerate(laps) if rank < 2 or lap.time <= MAX_OWN_PACE * laps[0].time]
