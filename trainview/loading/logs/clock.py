"""A log's clock: from its columns to one time for each row that only runs forward."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import median_filter

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.logs.clocks import read_times
from trainview.formats.logs.units import DAY_S, TIME, Unit
from trainview.loading.logs.roles import Field

CLOCK_ROLES = ("t", "date", "subsecond")
UNIX_RANGE_S = (3e8, 5e9)  # 1979 to 2128
EXCEL_RANGE_DAYS = (29_000, 80_000)  # likewise
MAX_EXCEL_STEP_DAYS = 0.001  # 86 s. As seconds, such steps would be 1 kHz or more
MAX_EXCEL_SPAN_DAYS = 10
HOUR_S = 3600
MAX_BACKWARD = 0.05  # of the rows: where more are behind the clock, it has started again
MAX_SHARED_TICK_S = 1  # rows that share a longer tick can be spread over it only if they come evenly


@dataclass(frozen=True, eq=False)
class Clock:
    """Times from zero, for each row of a record."""

    times: Array
    """NaN for a row that has none, or that is out of order. They are seconds if `unit` is known."""
    unit: Unit | None
    remarks: list[str]


def read_clock(fields: Mapping[str, Field]) -> Clock | None:
    """None if the time never changes."""
    field = fields["t"]
    rows = np.flatnonzero(np.isfinite(field.values))
    values = field.values[rows]
    if not np.diff(values).any():
        return None
    unit = field.unit or _unit_from_values(values, "date" in fields)
    if unit:
        if unit.size != 1:
            values = values - values[0]  # before scaling, which would round away the last digits
        values = unit.to_base(values)
        values = _with_other_columns(values, unit, fields, rows)
    if np.median(np.diff(values)) < 0:
        raise InputError("its newest row comes first. Sort it by time.")
    in_order = _in_order(values, field)
    times = np.full(len(field.values), np.nan)
    times[rows[in_order]] = _spread(values[in_order] - values[in_order][0], unit, field)
    dropped = np.count_nonzero(~in_order)
    return Clock(times, unit, [f"dropped rows whose time steps back: {dropped:,}"] if dropped else [])


def _unit_from_values(values: Array, has_date: bool) -> Unit | None:
    """Times since 1970, Excel's day numbers and hhmmss each give themselves away."""
    middle = np.median(values)
    steps = np.diff(values)
    step = np.median(steps[steps != 0])
    for symbol in ("s", "ms", "us", "ns"):
        size = TIME[symbol].size
        # Microseconds since a robot was switched on reach 1e9 too, but in steps of a thousand or more.
        if UNIX_RANGE_S[0] < middle * size < UNIX_RANGE_S[1] and step * size < 500:
            return TIME[symbol]
    is_day_number = (
        EXCEL_RANGE_DAYS[0] < middle < EXCEL_RANGE_DAYS[1] and np.ptp(values) < MAX_EXCEL_SPAN_DAYS
    )
    if is_day_number and step < MAX_EXCEL_STEP_DAYS * 0.99:
        return TIME["days"]
    if (
        values.min() >= 0
        and values.max() < 240_000
        and (values % 100).max() < 60
        and (values % 10_000).max() < 6000
    ):
        leaps = (np.diff(values // 100) != 0) & (steps > 40)  # by 40 where the seconds would reach 60
        if step < 20 and (leaps.any() or has_date):
            return TIME["hhmmss"]
    return None


def _with_other_columns(seconds: Array, unit: Unit, fields: Mapping[str, Field], rows: Array) -> Array:
    """With the date and the fraction of a second added, if they have columns; or else with midnight unwrapped."""
    if "subsecond" in fields and not (seconds % 1).any():
        part = fields["subsecond"]
        seconds = seconds + np.nan_to_num(part.values[rows]) * (part.unit or TIME["ns"]).size
    if unit.symbol not in ("clock", "hhmmss", "m:ss"):
        return _without_clock_change(seconds) if unit.symbol == "date" else seconds
    days = _dates(fields["date"].values[rows], fields["date"].unit) if "date" in fields else None
    if days is not None and np.isfinite(days).all():
        return _without_clock_change(seconds + days - days[0])
    shows_no_hours = 0.9 * HOUR_S < seconds.max() < HOUR_S  # as a spreadsheet shows times with fractions
    return _unwrapped(seconds, HOUR_S if shows_no_hours else DAY_S)


def _unwrapped(seconds: Array, period: float) -> Array:
    steps = np.diff(seconds)
    wraps = (steps < -0.4 * period) & (steps > -period)
    return seconds + period * np.r_[0, np.cumsum(wraps)]


def _dates(values: Array, unit: Unit | None) -> Array | None:
    """Seconds at each row's midnight. A date may also be a number, as 270131 or 20270131."""
    if unit and unit.symbol == "date":
        return values // DAY_S * DAY_S
    distinct, index = np.unique(np.nan_to_num(values), return_inverse=True)
    if distinct.min() < 10_101 or distinct.max() > 99_999_999:
        return None
    return read_times(
        [f"{day // 10_000:02.0f}/{day // 100 % 100:02.0f}/{day % 100:02.0f}" for day in distinct]
    )[index]


def _without_clock_change(seconds: Array) -> Array:
    """Local time goes back an hour when summer time ends."""
    seconds = _unwrapped(seconds, DAY_S)  # some loggers keep the date on which they started
    steps = np.diff(seconds)
    goes_back = np.abs(steps + HOUR_S - np.median(steps)) <= np.abs(np.median(steps)) + 1
    return seconds + HOUR_S * np.r_[0, np.cumsum(goes_back)]


def _in_order(values: Array, field: Field) -> Array:
    """Which rows keep the clock running forward. One time that is far ahead is the stray, not all that follow it."""
    if np.diff(values).min() >= 0:
        return np.ones(len(values), bool)
    neighbours = median_filter(values, 5, mode="mirror")
    is_ahead = values - neighbours > 10 * np.median(np.abs(np.diff(values)))
    is_ahead[-2:] = False
    latest = np.maximum.accumulate(np.where(is_ahead, -np.inf, values))
    in_order = ~is_ahead & (values >= latest)
    catches_up = in_order[-5:].any()
    if not catches_up or np.mean(~in_order) > max(MAX_BACKWARD, 3 / len(values)):
        row = np.diff(values).argmin()
        raise InputError(
            f"its time goes back by {values[row] - values[row + 1]:g} after {row + 1:,} rows. Keep one run in each "
            f"file, or choose another clock than {field.label} with --columns t=NAME."
        )
    return in_order


def _spread(times: Array, unit: Unit | None, field: Field) -> Array:
    """Where the clock is coarser than the rows, those that share a tick are spread evenly over it."""
    if np.diff(times).all():
        return times
    ticks, firsts, counts = np.unique(times, return_index=True, return_counts=True)
    usual = np.median(counts)
    if usual < 2 or len(ticks) < 2:
        return times
    tick = np.median(np.diff(ticks))
    is_even = len(counts) > 3 and np.mean(np.abs(counts[1:-1] - usual) <= usual / 10) > 0.9
    is_doubtful = unit is not None and unit.symbol == "m:ss"
    if is_doubtful or (unit and tick > MAX_SHARED_TICK_S * 1.01 and not is_even):
        raise InputError(
            f"about {usual:.0f} rows share each time in {field.column.name or 'its clock'}, so its seconds were lost. "
            "Export it again, and do not save it from a spreadsheet."
        )
    index = np.repeat(np.arange(len(ticks)), counts)
    rank = np.arange(len(times)) - firsts[index]
    rank[: counts[0]] += max(int(usual) - counts[0], 0)  # the first tick began before the log did
    shares = np.where(np.isin(index, [0, len(ticks) - 1]), np.maximum(counts, usual)[index], counts[index])
    spans = np.minimum(np.diff(ticks, append=np.inf), tick)[index]
    spread = times + spans * rank / shares
    return spread - spread[0]
