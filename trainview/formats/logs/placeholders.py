"""The values that a GPS logger writes before it knows its height, its speed or the date."""

from dataclasses import replace

import numpy as np

from trainview.arrays import Array
from trainview.formats.logs.record import Column, Record
from trainview.formats.logs.units import DAY_S

HEIGHT_RANGE_M = (-500, 50_000)  # the lowest land is at −430 m. For "not known", loggers write −9999 or 1e25
MIN_LEAP_M = 5  # from zero to the nearest other height. A path by the sea comes nearer
MIN_LEAP_STEPS = 3  # likewise, in the usual change of height from point to point
MAX_DATE_ERROR_S = 1000 * DAY_S  # an unset clock starts in 1970, 1980 or 2000
UNKNOWN_SPEED = -1  # as iPhones write it


def without_placeholders(record: Record) -> Record:
    """With NaN for them, if its format says that it is on the globe."""
    if not any(column.role == "lat" for column in record.columns):
        return record
    return replace(record, columns=list(map(_known, record.columns)))


def known_dates(seconds: Array) -> Array:
    """With NaN for the times that are years from most others."""
    dates = seconds[np.isfinite(seconds)]
    if not len(dates):
        return seconds
    middle = np.quantile(dates, 0.5, method="higher")
    return np.where(np.abs(seconds - middle) < MAX_DATE_ERROR_S, seconds, np.nan)


def _known(column: Column) -> Column:
    if column.role == "z":
        return replace(column, values=_known_heights(column.values))
    if column.role == "t" and column.unit in ("date", "s"):
        return replace(column, values=known_dates(column.values))
    if column.name.lower() == "speed" and not (column.values[column.values != UNKNOWN_SPEED] < 0).any():
        return replace(column, values=np.where(column.values == UNKNOWN_SPEED, np.nan, column.values))
    return column


def _known_heights(heights: Array) -> Array:
    """With NaN for a height that no land has, and for a zero that the others never come near."""
    is_known = (HEIGHT_RANGE_M[0] < heights) & (heights < HEIGHT_RANGE_M[1])
    others = heights[is_known & (heights != 0)]
    if len(others) > 1:
        usual_step = np.percentile(np.abs(np.diff(others)), 90)
        if np.abs(others).min() > max(MIN_LEAP_M, MIN_LEAP_STEPS * usual_step):
            is_known &= heights != 0
    return np.where(is_known, heights, np.nan)
