"""Keeping what tells where a lap was driven, or where its log is stored, out of a page that is passed on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from trainview.analysis.comparison import Comparison, Entry
from trainview.arrays import Array
from trainview.errors import printable
from trainview.formats.logs.names import role_of
from trainview.motion.channels import STANDARD_CHANNELS

STEADY_SHARE = 1e-4  # of its size. A fixed receiver's latitude wanders less than this, and a sensor more
MAX_SETTING = 1000  # a steady whole number up to this is a gear or a mode. In degrees it would place nothing
OUTLIER_SPREADS = 5  # of the middle half's width, from the median. A receiver with no fix logs zeros
MIN_EXPLAINED = 0.9  # of a coordinate's variance, by the position. Lag and rounding make the rest
MIN_EXPLAINED_NEAR_ZERO = 0.999  # on the equator or at Greenwich. A hill climb's height fits less well
FAR_RANGES = 5  # of its own range. A coordinate whose zero is nearer than this counts from the course itself


def without_folders(comparison: Comparison, files: Sequence[Path]) -> Comparison:
    """Runs that are named by their file's folder or path take its bare name, and their number."""
    stems = {
        printable(name): printable(file.stem)
        for file in files
        for name in (f"{file.parent.name}/{file.stem}", str(file))
        if name != file.name
    }
    if not any(run.name in stems for run in comparison.runs):
        return comparison
    runs = [
        replace(run, name=f"{stems[run.name]} ({number})") if run.name in stems else run
        for number, run in enumerate(comparison.runs, 1)
    ]
    return replace(comparison, runs=runs)


def gives_place_away(comparison: Comparison, name: str) -> bool:
    """Whether a channel could be a coordinate on the globe, by its name or, in any unit, by its values."""
    return role_of(name) in ("lat", "lon") or any(_is_coordinate(entry, name) for entry in comparison.entries)


def _is_coordinate(entry: Entry, name: str) -> bool:
    values = entry.channel(name)
    if values is None or not np.isfinite(values).any():
        return False
    is_fixed_place = name not in STANDARD_CHANNELS and _is_steady_and_precise(values)
    return is_fixed_place or _follows_position(entry, values)


def _is_steady_and_precise(values: Array) -> bool:
    """As the place of a home point or of a base station is."""
    middle = np.nanmedian(values)
    is_setting = middle % 1 == 0 and abs(middle) <= MAX_SETTING
    return not is_setting and bool(np.nanmax(values) - np.nanmin(values) <= STEADY_SHARE * abs(middle))


def _follows_position(entry: Entry, values: Array) -> bool:
    """Whether they measure the lap's position from a zero that is far away, or are a GPS receiver's own."""
    lower, middle, upper = np.nanpercentile(values, [25, 50, 75])
    is_usual = np.abs(values - middle) <= OUTLIER_SPREADS * (upper - lower)
    values = values[is_usual]
    if not np.ptp(values):
        return False
    positions = entry.run.position(entry.lap.trace.log_time_at(entry.distances[is_usual]))
    explained = _explained(values, positions[:, :2])
    if abs(middle) > FAR_RANGES * np.ptp(values):
        return explained > MIN_EXPLAINED
    return entry.run.origin is not None and explained > MIN_EXPLAINED_NEAR_ZERO


def _explained(values: Array, positions: Array) -> float:
    """R² of the least-squares plane through `values` (N,) over `positions` (N, 2).

    Over one course, degrees, a map grid and Earth-centred axes are all such planes.
    """
    values = values - values.mean()
    positions = positions - positions.mean(axis=0)
    slopes, *_ = np.linalg.lstsq(positions, values)
    return float(1 - np.var(values - positions @ slopes) / np.var(values))
