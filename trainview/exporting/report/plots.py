"""The report's plots and clocks, as the plain numbers that its script shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import floor, isfinite, log10

import numpy as np

from trainview.analysis.comparison import Comparison, Entry
from trainview.analysis.gaps import MIN_GAP_RANGE_S
from trainview.analysis.laps import LapTrace
from trainview.arrays import Array
from trainview.formats.logs.units import Unit

MAX_PLOTTED_LAPS = 8  # each has a colour of its own. More could not be told apart
MIN_SPEED_RANGE = 0.2  # of the usual speed, so that a steady one's noise does not fill the plot
GAP_DECIMALS = 3
READ_FIGURES = 3  # of a plot's range, in the figures that are read out at the cursor
DRAWN_FIGURES = 5  # so that a line is still smooth when it is zoomed
CLOCK_SAMPLES = 1001
MIN_RANGE_SHARE = 0.01  # of their size: values that vary less are given figures as if they varied this much
MAX_DECIMALS = 12  # more would be rounding errors

Numbers = list[float | None]  # None where a value is not known


@dataclass(frozen=True, kw_only=True)
class Plot:
    """One quantity against distance."""

    kind: str
    """`gap`, `speed` or `channel`."""
    name: str
    unit: str
    series: list[Numbers | None]
    """For each plotted lap, its values at the comparison's distances; or None if it has none."""
    decimals: int
    is_stepped: bool = False
    least_range: tuple[float, float] | None = None
    """What its axis takes in at least, while the whole lap is shown."""


def plots_of(comparison: Comparison, speed_unit: Unit, channels: Sequence[str]) -> list[Plot]:
    """The gap if there is one, the speed, and each channel that a plotted lap has."""
    entries = comparison.entries[:MAX_PLOTTED_LAPS]
    plots = [_gap_plot(comparison)] if len(entries) > 1 else []
    speeds = [entry.speeds / speed_unit.size for entry in entries]
    usual = float(np.nanmedian(speeds[0]))
    least_range = ((1 - MIN_SPEED_RANGE / 2) * usual, (1 + MIN_SPEED_RANGE / 2) * usual)
    plots.append(replace(_plot("speed", "speed", speed_unit.symbol, speeds), least_range=least_range))
    for name in channels:
        unit, series = comparison.channel(name)
        if len(_known(series[:MAX_PLOTTED_LAPS])):
            plots.append(_plot("channel", name, unit, series[:MAX_PLOTTED_LAPS]))
    return plots


def clock_of(trace: LapTrace) -> dict[str, Numbers]:
    """Distances, and the time in the video at which a lap reaches each. Both rise, so either gives the other."""
    distances = np.linspace(trace.distances[0], trace.distances[-1], CLOCK_SAMPLES)
    times = np.interp(distances, trace.distances, trace.replay_times)
    return {"distances": drawn(distances), "times": rounded(times, GAP_DECIMALS)}


def duration_of(entries: Sequence[Entry]) -> float:
    """Seconds from the laps' common start until the last of them has finished."""
    return max(float(entry.lap.trace.replay_times[-1]) for entry in entries)


def drawn(values: Array) -> Numbers:
    """With no more decimals than a plot can show."""
    return rounded(values, _decimals(_known([values]), DRAWN_FIGURES))


def rounded(values: Array, decimals: int) -> Numbers:
    return [value if isfinite(value) else None for value in (values.round(decimals) + 0.0).tolist()]


def _gap_plot(comparison: Comparison) -> Plot:
    return Plot(
        kind="gap",
        name="time behind",
        unit="s",
        series=[rounded(gap.seconds, GAP_DECIMALS + 1) for gap in comparison.gaps[:MAX_PLOTTED_LAPS]],
        decimals=GAP_DECIMALS,
        least_range=(-MIN_GAP_RANGE_S / 2, MIN_GAP_RANGE_S / 2),
    )


def _plot(kind: str, name: str, unit: str, series: Sequence[Array | None]) -> Plot:
    known = _known(series)
    is_stepped = not (known % 1).any()
    return Plot(
        kind=kind,
        name=name,
        unit=unit,
        series=[None if values is None else drawn(values) for values in series],
        decimals=0 if is_stepped else _decimals(known, READ_FIGURES),
        is_stepped=is_stepped,
    )


def _known(series: Sequence[Array | None]) -> Array:
    return np.concatenate([[], *(values[np.isfinite(values)] for values in series if values is not None)])


def _decimals(values: Array, figures: int) -> int:
    """As many as give their range this many significant figures. Values that barely vary go by their size."""
    width = max(np.ptp(values), MIN_RANGE_SHARE * np.abs(values).max()) if len(values) else 0
    return min(max(figures - 1 - floor(log10(width)), 0), MAX_DECIMALS) if width else 0
