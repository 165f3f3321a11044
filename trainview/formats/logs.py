"""A log: what a file holds for each of its points, in metres, seconds and radians. Tracks and runs are made of it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.columns import Column, columns_of
from trainview.formats.tables import Table

Origin = tuple[float, float]
# The roles that say where a thing is, in the order in which they are preferred, and what may go with each.
EXTRAS = "z t speed heading width left right"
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
DAY = 86_400
WIDEST_REGION = 1_000_000  # metres from the origin, where a flat map is 1% out
FARTHEST = 1e9  # metres


@dataclass(frozen=True, eq=False)
class Log:
    channels: dict[str, Array]
    """By role, all of one length, with nothing missing."""
    note: str
    name: str = ""
    """Which of its file's lines it is."""
    origin: Origin | None = None
    """The latitude and longitude of x = y = 0."""
    unitless: frozenset[str] = frozenset()
    comments: set[str] = field(default_factory=set)

    def __contains__(self, roles: str) -> bool:
        return set(roles.split()) <= self.channels.keys()

    def __getitem__(self, role: str) -> Array:
        return self.channels[role]

    def stacked(self, roles: str) -> Array:
        """Those of the roles that it has, side by side."""
        return np.stack([self[role] for role in roles.split() if role in self], axis=1)

    def noting(self, remark: str) -> "Log":
        return replace(self, note=f"{self.note}; {remark}")

    def rows(self, which: Array) -> "Log":
        return replace(self, channels={role: values[which] for role, values in self.channels.items()})

    def tidied(self, origin: Origin | None) -> "Log":
        """With positions in metres, and with times, if it has them, that run forward from zero."""
        log = _projected(self, origin) if "lat lon" in self else self
        if "x y" in log:
            if not log.stacked("x y z").any():
                raise InputError(
                    "all its positions are zero, so none were logged. Export it with position data."
                )
            if np.abs(log.stacked("x y z")).max() > FARTHEST:
                raise InputError(
                    f"it has a coordinate beyond {FARTHEST:.0e} m. Mend it, or scale it with --columns."
                )
        return _in_order(log) if "t" in log else log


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
    if bare and _could_be_degrees(log.stacked("x y")):
        raise InputError("its columns could be degrees. Name them: --columns lat,lon or lon,lat or x,y.")
    return log


def without_gaps(log: Log, needed: list[str]) -> Log:
    """A logger's rows with no fix are dropped, and gaps in the other channels are bridged."""
    if np.isinf(log.stacked(" ".join(log.channels))).any():
        raise InputError("it has an infinite value. Mend or delete that row.")
    lacking = np.isnan(log.stacked(" ".join([*needed, "t"])))
    if "t" not in log and (partly := lacking.any(axis=1) & ~lacking.all(axis=1)).any():
        raise InputError(
            f"point {partly.argmax() + 1} lacks one of {', '.join(needed)}. Mend or delete that row."
        )
    lost: Any = lacking.any(axis=1)
    if "lat lon" in log:  # what a receiver logs before it has a fix
        lost |= ~log.stacked("lat lon").any(axis=1) & log.stacked("lat lon").any()
    if (~lost).sum() < 2:
        raise InputError(f"it has fewer than two rows with {', '.join(needed)}. Give more.")
    log = log.rows(~lost).noting(f"{lost.sum():,} incomplete rows were dropped") if lost.any() else log
    channels, rows = {}, np.arange((~lost).sum())
    for role, values in log.channels.items():
        if (known := ~np.isnan(values)).any():
            channels[role] = values if known.all() else np.interp(rows, rows[known], values[known])
    return replace(log, channels=channels)


def _placing(columns: dict[str, Column], names: list[str]) -> tuple[list[str], list[str]]:
    for needed, extras in PLACINGS.items():
        # A gyro's raw counts have no usual unit, so one that states none is not guessed at.
        if columns.keys() >= set(needed.split()) and ("gyro" not in needed or columns["gyro"].has_unit):
            return needed.split(), extras.split()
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


def _projected(log: Log, origin: Origin | None) -> Log:
    from pyproj import Proj

    if np.abs(log["lat"]).max() > 90 or np.abs(log["lon"]).max() > 360:
        raise InputError(
            "its latitudes or longitudes are out of range. Give degrees, and check which is which."
        )
    origin = origin or (float(log["lat"][0]), float(log["lon"][0]))
    x, y = Proj(proj="tmerc", lat_0=origin[0], lon_0=origin[1], ellps="WGS84")(log["lon"], log["lat"])
    if not np.hypot(x, y).max() < WIDEST_REGION:
        raise InputError(
            f"it reaches more than {WIDEST_REGION // 1000:,} km from its origin. Remove stray points."
        )
    others = {role: values for role, values in log.channels.items() if role not in ("lat", "lon")}
    return replace(log, channels={"x": x, "y": y, **others}, origin=origin)


def _in_order(log: Log) -> Log:
    times = log["t"]
    if "t" in log.unitless and times[0] > 1e11:  # since 1970, in thousandths, millionths or billionths
        times = (times - times[0]) / 1000 ** round(np.log10(times[0] / 1.7e9) / 3)
    elif times.min() >= 0 and 0.9 * DAY < times.max() < DAY:  # times of day may pass midnight
        times = np.unwrap(times, period=DAY)
    steps = np.diff(times)
    if not steps.any():
        return replace(log, channels={role: values for role, values in log.channels.items() if role != "t"})
    if (steps > 0).any() and steps.min() < -5 * np.median(steps[steps > 0]):
        back = steps.argmin()
        raise InputError(
            f"its time goes back from {times[back]:g} to {times[back + 1]:g} s. Keep one run in each file, "
            "or choose another clock with --columns t=NAME."
        )
    log = replace(log, channels=log.channels | {"t": times - times.min()})
    return log if steps.min() > 0 else log.rows(np.unique(times, return_index=True)[1])
