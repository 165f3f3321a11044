"""A log's clock: from its columns to one time for each row that only runs forward."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import scipy

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.logs.clocks import read_times
from trainview.formats.logs.units import DAY_S, TIME, Unit
from trainview.loading.logs.roles import Field, Placing

CLOCK_ROLES = ("t", "date", "hour", "minute", "subsecond")
UNIX_RANGE_S = (6.5e8, 5e9)  # 1990 to 2128. Below it lie the milliseconds of a GPS week
EXCEL_RANGE_DAYS = (29_000, 80_000)  # 1979 to 2119
MAX_EXCEL_STEP_DAYS = 0.001  # 86 s. As seconds, such steps would be 1 kHz or more
MAX_EXCEL_SPAN_DAYS = 10
HOUR_S = 3600
PACKED_TIMES = {"hhmmss": 1, "hhmmsscc": 100, "hhmmssmmm": 1000}  # and how many of each make a second
TIMES_OF_DAY = ("clock", "m:ss", *PACKED_TIMES)
COUNTER_PERIODS = (2**16, 2**32)  # at which a microcontroller's timer overflows
MAX_AGE_S = 1e8  # three years: a time further than this from the rest is from a clock that was not yet set
MAX_UNTIMED = 0.25  # of the points: where more have no time, to drop them would cut the line short
MAX_BACKWARD = 0.05  # of the rows: where more are behind the clock, it has started again
MAX_SHARED_TICK_S = 1  # rows that share a longer tick can be spread over it only if they come evenly


@dataclass(frozen=True, eq=False)
class Clock:
    """Times from zero, for each row of a record."""

    times: Array
    """NaN for a row that has none, or that is out of order. They are seconds if `unit` is known."""
    unit: Unit | None
    remarks: list[str]


def read_clock(placing: Placing) -> Clock:
    """Raises `InputError` if the times cannot be trusted. The positions may still be good."""
    fields = placing.fields
    field = fields["t"]
    rows = np.flatnonzero(np.isfinite(field.values))
    values = field.values[rows]
    if not np.diff(values).any():
        raise InputError("its time never changes. Choose another clock with --columns t=NAME.")
    for period in COUNTER_PERIODS:
        values = _counted_through(values, period) if 0 <= values.min() <= values.max() < period else values
    unit = field.unit or _unit_from_values(values, "date" in fields)
    if unit:
        values = _seconds(values, unit, fields, rows)
    elif "minute" in fields and values.max() <= 60 and np.diff(values).min() < 0:
        unit = TIME["clock"]
        for role, size in (("minute", 60), ("hour", HOUR_S)):
            values = values + size * np.nan_to_num(fields[role].values[rows]) if role in fields else values
        values = _seconds(values, unit, fields, rows)
    is_set = np.abs(values - np.percentile(values, 50, method="higher")) < (MAX_AGE_S if unit else np.inf)
    rows, values = rows[is_set], values[is_set]
    _require_most_timed(placing, rows)
    if np.median(np.diff(values)) < 0:
        raise InputError("its newest row comes first. Sort it by time.")
    in_order = _in_order(values, field)
    times = np.full(len(field.values), np.nan)
    times[rows[in_order]] = _spread(values[in_order] - values[in_order][0], unit, field)
    dropped = {"from before the clock was set": np.sum(~is_set), "whose time steps back": np.sum(~in_order)}
    return Clock(times, unit, [f"dropped rows {why}: {count:,}" for why, count in dropped.items() if count])


def _require_most_timed(placing: Placing, timed_rows: Array) -> None:
    first, second = (placing.fields[role].values for role in placing.needed[-2:])
    is_point = np.isfinite(first + second) & ((first != 0) | (second != 0))
    untimed = is_point.sum() - is_point[timed_rows].sum()
    if untimed > MAX_UNTIMED * is_point.sum() or len(timed_rows) < 2:
        raise InputError(
            f"{untimed:,} of its {is_point.sum():,} points have no time. Export it with all its times."
        )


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
    is_day_number = EXCEL_RANGE_DAYS[0] < middle < EXCEL_RANGE_DAYS[1] or (has_date and values.max() < 1)
    if is_day_number and np.ptp(values) < MAX_EXCEL_SPAN_DAYS and step < MAX_EXCEL_STEP_DAYS * 0.99:
        return TIME["days"]
    for symbol, per_second in PACKED_TIMES.items():
        if _is_hhmmss(values / per_second, step / per_second, has_date and per_second == 1):
            return TIME[symbol]
    return None


def _is_hhmmss(values: Array, step: float, is_expected: bool) -> bool:
    """Such a number leaps by 40 where its seconds would reach 60. A date's digits may stand before it."""
    rows = np.flatnonzero(np.diff(values) > 40)
    before, after = TIME["hhmmss"].to_base(values[np.stack([rows, rows + 1])])
    if values.min() < 0 or step > 20 or not (is_expected or (after - before < 3 * step).any()):
        return False
    return all((values % modulus).max() < limit for modulus, limit in ((100, 60), (1e4, 6e3), (1e6, 24e4)))


def _seconds(values: Array, unit: Unit, fields: Mapping[str, Field], rows: Array) -> Array:
    """With the date and the fraction of a second added, if they have columns; or else with midnight unwrapped."""
    # The first is taken off before scaling, which would round away the last digits.
    seconds = unit.to_base(values if unit.size == 1 else values - values[0])
    if "subsecond" in fields and not (seconds % 1).any():
        part = fields["subsecond"]
        seconds = seconds + np.nan_to_num(part.values[rows]) * (part.unit or TIME["ns"]).size
    if unit.symbol not in TIMES_OF_DAY:
        return _without_clock_change(seconds) if unit.symbol == "date" else seconds
    if "date" in fields:
        days = _dates(fields["date"].values[rows], fields["date"].unit)
    else:
        days = _dates(values // 1e6, None) if unit.symbol == "hhmmss" else None
    if days is not None and len(dated := np.flatnonzero(np.isfinite(days))):
        latest = np.searchsorted(dated, np.arange(len(days)), "right") - 1
        days = days[dated[np.maximum(latest, 0)]]  # a row with no date has the one above it
        return _without_clock_change(seconds + days - days[0])
    shows_no_hours = 0.9 * HOUR_S < seconds.max() < HOUR_S  # as a spreadsheet shows times with fractions
    return _unwrapped(_counted_through(seconds, DAY_S / 2), HOUR_S if shows_no_hours else DAY_S)


def _unwrapped(seconds: Array, period: float) -> Array:
    """For a clock that starts again each period, perhaps during a pause."""
    steps = np.diff(seconds)
    wraps = (steps < -0.4 * period) & (steps > -period)
    return seconds + period * np.r_[0, np.cumsum(wraps)]


def _counted_through(values: Array, period: float) -> Array:
    """For a clock that may go back by exactly `period` from one row to the next."""
    steps = np.diff(values)
    if steps.min() >= 0:
        return values
    usual = np.median(steps)
    goes_back = (steps < 0) & (np.abs(steps + period - usual) <= np.abs(usual) + 1)
    return values + period * np.r_[0, np.cumsum(goes_back)]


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
    """Local time goes back an hour when summer time ends, and twelve at 1 o'clock if it has no AM or PM."""
    seconds = _counted_through(seconds, DAY_S / 2)
    seconds = _unwrapped(seconds, DAY_S)  # some loggers keep the date on which they started
    return _counted_through(seconds, HOUR_S)


def _in_order(values: Array, field: Field) -> Array:
    """Which rows keep the clock running forward. One time that is far ahead is the stray, not all that follow it."""
    if np.diff(values).min() >= 0:
        return np.ones(len(values), bool)
    neighbours = scipy.ndimage.median_filter(values, 5, mode="mirror")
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
