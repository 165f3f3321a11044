"""The values that a GPS logger writes before it knows its height or its speed."""

from dataclasses import replace

import numpy as np

from trainview.arrays import Array
from trainview.formats.logs.names import role_of
from trainview.formats.logs.record import Column, Record

UNKNOWN_HEIGHT = -9999
UNKNOWN_SPEED = -1  # as iPhones write it
HEIGHT_RANGE_M = (-500, 50_000)  # the lowest land is at −430 m, and FIT's least value is −500
MIN_LEAP_M = 5  # from zero to the nearest other height. A path by the sea comes nearer
MIN_LEAP_STEPS = 3  # likewise, in the usual change of height from point to point


def without_placeholders(record: Record) -> Record:
    """With NaN for them, if it is on the globe."""
    if "lat" not in map(_role, record.columns):
        return record
    return replace(record, columns=list(map(_known, record.columns)))


def _role(column: Column) -> str:
    """A bare `z` is as likely an accelerometer's."""
    if column.role is not None:
        return column.role
    return "" if column.name.lower() == "z" else role_of(column.name)


def _known(column: Column) -> Column:
    values = column.values
    match _role(column):
        case "z":
            is_known = _are_heights(values, is_in_metres=column.unit == "m")
        case "speed":
            is_known = values != UNKNOWN_SPEED
            is_known |= (values[is_known] < 0).any()  # the speed has a sign
        case _:
            return column
    return replace(column, values=np.where(is_known, values, np.nan))


def _are_heights(values: Array, is_in_metres: bool) -> Array:
    """False for a height that no land has, and for a zero that the others never come near."""
    is_known = np.isfinite(values) & (values != UNKNOWN_HEIGHT)
    if is_in_metres:
        is_known &= (HEIGHT_RANGE_M[0] < values) & (values < HEIGHT_RANGE_M[1])
    others = np.abs(values[is_known & (values != 0)])
    if len(others) > 1:
        usual_step = np.percentile(np.abs(np.diff(others)), 90)
        if others.min() > MIN_LEAP_M and others.min() / MIN_LEAP_STEPS > usual_step:
            is_known &= values != 0
    return is_known
