"""A table as a log: choosing the columns that place it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.logs.columns import Column, columns_of
from trainview.formats.logs.record import Log
from trainview.formats.logs.repairs import without_gaps
from trainview.formats.logs.tables import Table

# The roles that say where a thing is, in the order in which they are preferred, and what may go with each.
EXTRAS = "z t speed sideways heading width left right"
PLACINGS = {
    "x y": f"{EXTRAS} up_x up_y up_z",
    "lat lon": EXTRAS,
    "length curvature": "width",
    "t distance gyro": "",
    "t speed gyro": "",
    "distance curvature": "t speed width",
    "t distance": "",
    "t speed": "",
}


def read_table(source: Path | Array, given: str | None) -> Log:
    table = Table.of(source)
    columns, names = columns_of(table.names, given), table.names
    # In a table that spaces separate, any two words of a title look like names.
    bare = not given and len(names) == 2 and not columns and (table.separator == " " or not any(names))
    columns = {"x": Column(0), "y": Column(1)} if bare else columns
    needed, extras = _placing(columns, names)
    roles = [role for role in needed + extras if role in columns]
    channels = dict(zip(roles, table.read([columns[role].index for role in roles]).T))
    channels = {
        role: values * columns[role].scale
        for role, values in channels.items()
        if role in needed or not np.isnan(values).all()
    }
    heads = ["" if bare else names[columns[role].index] for role in channels]
    note = ", ".join(channels)
    if [head.lower() for head in heads] != list(channels):
        numbers = (str(columns[role].index + 1) for role in channels)
        note += f" from {', '.join(heads)}" if all(heads) else f" from columns {', '.join(numbers)}"
    unitless = frozenset(role for role in channels if not columns[role].has_unit)
    log = Log(channels, "; ".join([note, *table.remarks]), unitless=unitless, comments=table.comments)
    log = without_gaps(log, needed)
    if "speed sideways" in log:
        log = replace(log, channels=log.channels | {"speed": np.hypot(log["speed"], log["sideways"])})
    if bare and _could_be_degrees(log.stacked("x y")):
        raise InputError("its columns could be degrees. Name them: --columns lat,lon or lon,lat or x,y.")
    return log


def _placing(columns: dict[str, Column], names: list[str]) -> tuple[list[str], list[str]]:
    if {"lat", "lon", "x"} <= columns.keys() and not columns["x"].has_unit:  # as likely an accelerometer's
        for role in ("x", "y", "z") if "z" in columns and names[columns["z"].index].lower() == "z" else "xy":
            columns.pop(role, None)
    for needed, extras in PLACINGS.items():
        # A gyro's raw counts have no usual unit, so one that states none is not guessed at.
        if columns.keys() >= set(needed.split()) and ("gyro" not in needed or columns["gyro"].has_unit):
            return needed.split(), extras.split()
    if "\ufffd" in "".join(names):
        raise InputError(
            "its column names are not in UTF-8. Save it as CSV UTF-8, or number them: --columns t=1,x=2,y=3."
        )
    if not any(names):
        raise InputError(
            f"its {len(names)} columns have no names, and a third may be a height, a heading or a width. "
            "Name them in order, such as --columns x,y,z; or x,z,-y if y is up; or t,x,y; with _ to skip one."
        )
    raise InputError(
        f"no x and y, or other way to place it, is among its columns ({', '.join(filter(None, names)):.120}). Name "
        "and scale them, such as --columns 'x=A:mm,y=B:mm' or 't=A:ms,distance=B/1000,gyro=C*0.1:deg/s'."
    )


def _could_be_degrees(points: Array) -> bool:
    middle = np.sort(np.abs(points.mean(axis=0)))
    return bool(np.ptp(points, axis=0).max() < 0.01 * middle[1] and middle[0] <= 90 and 1 < middle[1] <= 180)
