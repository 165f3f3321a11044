"""The laps that the plots show at one time, and their values by distance."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Self

import numpy as np

from trainview.analysis.laps import Lap, Reason, gap_between
from trainview.arrays import Array
from trainview.colours import Colour, parse_colour
from trainview.scene.logs import LapKey, TimedLog
from trainview.scene.plots import GAP, MAX_COMPARED_LAPS, SPEED, PlotChoices
from trainview.scene.replays import Replay
from trainview.scene.scene import Scene

# For laps that no car is driving. They are pale, and the cars' colours are not.
SPARE_COLOURS = tuple(
    map(parse_colour, ("#d5dbe8", "#8be39b", "#ffe07a", "#d3b0ff", "#8fe6f0", "#ffb3cf", "#c2a67e"))
)


@dataclass(frozen=True)
class PlottedLap:
    """One curve in each plot. Values are in the units that are shown, and NaN where they are not known."""

    log: TimedLog
    lap: Lap
    colour: Colour
    reference: Lap | None
    """What its gap is measured to."""
    speed_scale: float
    """Metres a second in the unit of speed."""

    def along(self, quantities: Sequence[str], distances: Array) -> Array:
        """Its values (quantities, ...) where it first reached these distances (...) from the start line."""
        trace = self.lap.trace
        times = np.clip(trace.log_time_at(distances), 0, self.log.run.duration)
        values = [self._gaps(distances) if name == GAP else self._logged(name, times) for name in quantities]
        return np.where(trace.saw(distances), values, np.nan)

    def at(self, quantity: str, distance: float, log_time: float) -> float:
        """Its value at a moment, which differs from that at the distance while it stands or goes back."""
        if quantity == GAP:
            return float(self._gaps(np.array(distance)))
        time = np.array(log_time)
        return np.nan if self.log.run.in_gap(time) else float(self._logged(quantity, time))

    def _gaps(self, distances: Array) -> Array:
        if self.reference is None or self.lap.reason is Reason.OUT:
            return np.full(distances.shape, np.nan)
        return gap_between(self.lap.trace, self.reference.trace, distances)

    def _logged(self, quantity: str, times: Array) -> Array:
        run = self.log.run
        if quantity == SPEED:
            return run.speed(times) / self.speed_scale
        if quantity not in run.channels:
            return np.full(times.shape, np.nan)
        channel = run.channels[quantity]
        return np.where(channel.covers(times), channel.at(times), np.nan)


@dataclass(frozen=True)
class PlottedLaps:
    """The followed run's lap, where its car is on it, and the laps that it is compared with."""

    replay: Replay
    followed: PlottedLap
    compared: dict[LapKey, PlottedLap]
    distance: float
    """Metres from the start line."""
    log_time: float

    @classmethod
    def from_scene(cls, scene: Scene, subject: int, choices: PlotChoices, t: float) -> Self:
        """While something else is followed, the first run stands in for it."""
        replays = [replay for replay in scene.replays if replay.first_lap]
        replay = next((each for each in replays if each is scene.subjects[subject]), replays[0])
        rival = replay.rival or replay
        reference = lap_of(scene, rival.key_of(rival.best)) if replay.rival_lap else None

        def plotted(key: LapKey, colour: Colour) -> PlottedLap:
            log = scene.logs[key.log]
            return PlottedLap(log, log.laps[key.lap], colour, reference, scene.speed_unit.size)

        lap = replay.lap_at(t)
        followed_key = replay.key_of(lap)
        has_one_lap = len(replay.laps) == 1
        keys = [key for key in choices.laps_in(scene) if not (has_one_lap and key == followed_key)]
        driven = {other.key_of(other.best): other.colour for other in replays if other is not replay}
        spare = cycle(SPARE_COLOURS)
        compared = {key: plotted(key, driven.get(key) or next(spare)) for key in keys[:MAX_COMPARED_LAPS]}
        followed = plotted(followed_key, replay.colour)
        log_time = _log_time(replay, followed.lap, float(np.clip(t, 0, replay.period)))
        return cls(replay, followed, compared, float(lap.trace.distance_at(t)), log_time)

    @property
    def all(self) -> list[PlottedLap]:
        return [self.followed, *self.compared.values()]

    def values(self, quantities: Sequence[str]) -> Array:
        """(quantities, laps): the followed car's now, and each other lap's at the same place."""
        own = [self.followed.at(name, self.distance, self.log_time) for name in quantities]
        others = (lap.along(quantities, np.array(self.distance)) for lap in self.compared.values())
        return np.column_stack([own, *others])


def lap_of(scene: Scene, key: LapKey) -> Lap:
    return scene.logs[key.log].laps[key.lap]


def lap_name(scene: Scene, lap: Lap) -> str:
    """As few words as tell it from the scene's other laps."""
    log = next(log for log in scene.logs if lap in log.laps)
    if len(log.laps) == 1:
        return log.run.name
    return f"{log.run.name}, lap {lap.number}" if len(scene.logs) > 1 else f"lap {lap.number}"


def unit_of(scene: Scene, quantity: str) -> str:
    """Channels keep their logs' units, so logs that disagree give several."""
    if quantity in (SPEED, GAP):
        return scene.speed_unit.symbol if quantity == SPEED else "s"
    units = (log.run.channels[quantity].unit for log in scene.logs if quantity in log.run.channels)
    return ", ".join(dict.fromkeys(filter(None, units)))


def _log_time(replay: Replay, logged: Lap, t: float) -> float:
    """A replay of one lap has a clock of its own, which runs through that lap's windows of the log."""
    if replay.lap_at(t) is logged:
        return t
    *earlier, (start, _) = logged.trace.windows
    for begin, end in earlier:
        if t <= end - begin:
            return begin + t
        t -= end - begin
    return start + t
