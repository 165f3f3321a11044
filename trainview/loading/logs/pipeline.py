"""The one path from any record to a log."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.logs.names import ROLES
from trainview.formats.logs.record import Column, Record
from trainview.formats.logs.units import GEOGRAPHIC, LENGTH, SPEED, TIME, Unit, spelling_key
from trainview.loading.logs import cleaning, scales
from trainview.loading.logs.clock import Clock, read_clock
from trainview.loading.logs.log import Log
from trainview.loading.logs.roles import Field, Placing, map_roles, standard_channels, written_unit
from trainview.track.geodesy import Origin, local_metres

MAX_COORDINATE_M = 1e9
METRES_PER_DEGREE = 111_200
FEW_INCOMPLETE = 0.3  # of the rows: where more lack a position, the log is sparse by design
CLOCK_ROLES = ("t", "date", "subsecond")
QUATERNION = ("qx", "qy", "qz", "qw")
# Lengths that are in the unit of x, unless they state their own.
WITH_POSITIONS = ("z", "width", "left", "right")


@dataclass(eq=False)
class _Rows:
    """The rows of a record that are still kept, and remarks on those that were dropped."""

    index: Array
    remarks: list[str] = field(default_factory=list)

    def drop(self, which: Array, what: str = "") -> None:
        if which.any():
            self.index = self.index[~which]
            self.remarks += [f"{np.count_nonzero(which):,} {what} were dropped"] if what else []


def log_from_record(record: Record, columns: str | None, origin: Origin | None) -> Log:
    """Map the columns to roles, drop what is wrong, settle the units, and find the gaps."""
    placing = _with_degrees_found(map_roles(record.columns, columns))
    fields = dict(placing.fields)
    clock = read_clock(fields) if "t" in fields else None
    if clock is None and "t" in placing.needed:
        raise InputError("its time never changes. Choose another clock with --columns t=NAME.")
    if "lat" in placing.needed:
        fields |= _geographic_fields(record.columns, fields)
    rows = _clean_rows(fields, placing.needed, clock)
    values = {
        role: _filled(field.values, rows.index, clock)
        for role, field in fields.items()
        if role not in CLOCK_ROLES
    }
    values = {role: column for role, column in values.items() if np.isfinite(column).all()}
    units = _settle_units(fields, values, placing.needed, clock.times[rows.index] if clock else None, clock)
    values = {
        role: unit.to_base(values[role]) if unit else values[role]
        for role, unit in units.items()
        if role in values
    }
    row_times = None
    if clock:
        row_times = (clock.times - clock.times[rows.index[0]]) * (1 if clock.unit else units["t"].size)
        values["t"] = row_times[rows.index]
    start_line = None
    if "lat" in values:
        origin = origin or (float(values["lat"][0]), float(values["lon"][0]))
        x, y = local_metres(values.pop("lat"), values.pop("lon"), origin).T
        values = {"x": x, "y": y, **values}
        start_line = _start_line(record, origin)
    log = Log(
        values=_combined(values),
        note="; ".join(
            [
                _understood(record, fields, units),
                *record.remarks,
                *(clock.remarks if clock else ()),
                *rows.remarks,
            ]
        ),
        name=record.name,
        origin=origin if "lat" in placing.needed else None,
        start_line=start_line,
        is_open=record.is_open,
        has_heading_unit="heading" not in fields or fields["heading"].unit is not None,
        speed_unit=(units.get("speed") or SPEED["ms"]).symbol,
        columns=list(_channel_columns(record.columns, columns, fields, units)),
        rows=rows.index,
        row_times=row_times,
    )
    if "x y" in log and np.abs(log.stacked("x y z")).max() > MAX_COORDINATE_M:
        raise InputError(
            f"it has a coordinate beyond {MAX_COORDINATE_M:.0e} m. Mend it, or scale it with --columns."
        )
    return log if row_times is None else _with_gaps_and_marks(log, record, fields.get("lap"))


def _with_degrees_found(placing: Placing) -> Placing:
    """GIS programs call longitude and latitude X and Y."""
    fields = dict(placing.fields)
    if "x" not in placing.needed or fields["x"].unit or fields["y"].unit:
        return placing
    points = np.c_[fields["x"].values, fields["y"].values]
    points = points[np.isfinite(points).all(axis=1) & points.any(axis=1)]
    roles = scales.roles_as_degrees(fields["x"], fields["y"], points) if len(points) else None
    if roles is None:
        return placing
    return Placing(["lat", "lon"], dict(zip(roles, (fields.pop("x"), fields.pop("y")))) | fields)


def _geographic_fields(columns: Sequence[Column], fields: Mapping[str, Field]) -> dict[str, Field]:
    """With their unit settled, and their signs from any columns of N or S and of E or W."""
    latitudes, longitudes = fields["lat"].values, fields["lon"].values
    known = np.isfinite(latitudes + longitudes) & (latitudes != 0)
    guess = scales.geographic_unit(latitudes[known], longitudes[known]) if known.any() else GEOGRAPHIC["deg"]
    settled = {}
    for role, letters in (("lat", "N/S"), ("lon", "E/W")):
        column = fields[role].column
        signs = next((other.values for other in columns if other.unit == letters), None)
        column = column if signs is None else replace(column, values=np.abs(column.values) * signs)
        settled[role] = replace(fields[role], column=column, unit=fields[role].unit or guess)
    return settled


def _clean_rows(fields: Mapping[str, Field], needed: Sequence[str], clock: Clock | None) -> _Rows:
    lacking = np.isnan(np.stack([fields[role].values for role in needed], axis=1))
    is_partial = lacking.any(axis=1) & ~lacking.all(axis=1)
    if clock is None and is_partial.any():
        raise InputError(
            f"point {is_partial.argmax() + 1} lacks one of {', '.join(needed)}. Mend or delete that row."
        )
    rows = _Rows(np.arange(len(lacking)))
    incomplete = lacking.any(axis=1)
    rows.drop(incomplete, "incomplete rows" if incomplete.mean() < FEW_INCOMPLETE else "")
    if clock:
        rows.drop(np.isnan(fields["t"].values[rows.index]), "rows with no time")
        rows.drop(np.isnan(clock.times[rows.index]))
        rows.drop(np.diff(clock.times[rows.index], prepend=-np.inf) <= 0)
    if needed[0] in ("x", "lat") and len(rows.index):
        _drop_bad_fixes(rows, _plan(fields, needed), needed[0] == "lat", clock)
    if len(rows.index) < 2:
        raise InputError(f"it has fewer than two rows with {', '.join(needed)}. Give more.")
    return rows


def _plan(fields: Mapping[str, Field], needed: Sequence[str]) -> Array:
    """Each row's position in a unit that is the same both ways, (N, 2)."""
    first, second = (
        fields[role].unit.to_base(fields[role].values) if fields[role].unit else fields[role].values
        for role in needed
    )
    return np.c_[first, second]


def _drop_bad_fixes(rows: _Rows, points: Array, is_gps: bool, clock: Clock | None) -> None:
    at_zero = ~points[rows.index].any(axis=1)
    if at_zero.all():
        raise InputError("all its positions are zero, so none were logged. Export it with position data.")
    if is_gps or clock:
        rows.drop(at_zero if is_gps else cleaning.lost_at_zero(points[rows.index]), "rows at 0,0")
    if is_gps:
        points = _roughly_projected(points, rows.index)
    if clock:
        rows.drop(~cleaning.fresh_fixes(points[rows.index]))
        rows.drop(cleaning.strays(points[rows.index], clock.times[rows.index]), "stray fixes")


def _roughly_projected(degrees: Array, rows: Array | slice) -> Array:
    """Latitudes and longitudes (N, 2) as metres, in an equirectangular projection."""
    latitude, longitude = np.median(degrees[rows][::101], axis=0)
    east = (degrees[:, 1] - longitude + 180) % 360 - 180
    return METRES_PER_DEGREE * np.c_[east * np.cos(np.radians(latitude)), degrees[:, 0] - latitude]


def _filled(values: Array, rows: Array, clock: Clock | None) -> Array:
    """The values at these rows. One that was logged at other moments is interpolated."""
    at_rows = values[rows]
    if not np.isnan(at_rows).any():
        return at_rows
    axis = clock.times if clock else np.arange(len(values))
    known = np.isfinite(values + axis)
    return np.interp(axis[rows], axis[known], values[known]) if known.any() else at_rows


def _settle_units(
    fields: Mapping[str, Field],
    values: Mapping[str, Array],
    needed: Sequence[str],
    times: Array | None,
    clock: Clock | None,
) -> dict[str, Unit | None]:
    """Each role's unit. A speed that agrees with the positions in no unit is left out."""
    units = {role: fields[role].unit or next(iter(ROLES[role].units.values()), None) for role in values}
    units |= {"heading": fields["heading"].unit} if "heading" in values else {}
    placed_by = [role for role in needed if role in ("x", "y", "distance")]
    if "lat" in needed:
        points = _roughly_projected(
            np.stack([units[role].to_base(values[role]) for role in needed], axis=1), slice(None)
        )
    elif placed_by:
        points = np.stack([values[role] for role in placed_by], axis=1)
    else:
        points = np.zeros((len(next(iter(values.values()))), 1))
    if (
        placed_by == ["x", "y"]
        and (fields["x"].unit or fields["y"].unit)
        and fields["x"].unit != fields["y"].unit
    ):
        units |= _units_of_axes(fields, points)
        points, placed_by = points * [units["x"].size, units["y"].size], []

    speeds = np.hypot(values["speed"], values.get("sideways", 0)) if "speed" in values else None
    motion = scales.measure(points, times, speeds)
    is_forward_only = (
        "speed" in fields and "x" in spelling_key(fields["speed"].column.name) and "sideways" not in fields
    )
    time_unit = TIME["s"] if clock is None or clock.unit else None
    if time_unit is None and not motion.extent and "x" not in needed and "lat" not in needed:
        scales.require_plain_seconds(times, fields["t"])
    lengths = {role: fields[role] for role in placed_by}
    reading = scales.settle(
        motion, fields.get("t"), time_unit, lengths, None if is_forward_only else fields.get("speed")
    )
    units |= dict.fromkeys(placed_by, reading.length)
    if "x" in needed:
        units |= {role: units["x"] for role in WITH_POSITIONS if role in values and not fields[role].unit}
    if clock:
        units["t"] = clock.unit or reading.time
    if speeds is not None and motion.duration:
        units["speed"] = units["sideways"] = scales.speed_unit(motion, reading, fields["speed"].unit)
        if units["speed"] is None:
            del units["speed"], units["sideways"]
    return units


def _units_of_axes(fields: Mapping[str, Field], points: Array) -> dict[str, Unit]:
    """Where only one axis states a unit, the other is in that one or in metres: whichever makes them more alike."""
    stated = {role: fields[role].unit for role in "xy"}
    spans = dict(zip("xy", np.ptp(points, axis=0) + 1e-30))
    known = "x" if stated["x"] else "y"
    other = "y" if known == "x" else "x"
    size = spans[known] * stated[known].size
    guess = min((stated[known], LENGTH["m"]), key=lambda unit: abs(np.log(spans[other] * unit.size / size)))
    return {known: stated[known], other: stated[other] or guess}


def _combined(values: dict[str, Array]) -> dict[str, Array]:
    """With a speed from its two parts, and a heading from a quaternion."""
    if "speed" in values and "sideways" in values:
        values["speed"] = np.hypot(values["speed"], values["sideways"])
    if "heading" not in values and values.keys() >= set(QUATERNION):
        x, y, z, w = (values[role] for role in QUATERNION)
        values["heading"] = np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
    return {role: column for role, column in values.items() if role not in ("sideways", "lap", *QUATERNION)}


def _start_line(record: Record, origin: Origin) -> Array | None:
    """A line from another circuit, which loggers keep in their settings, may be out of the projection's reach."""
    if record.start_line is None or np.abs(np.subtract(record.start_line, origin)).max() > 1:
        return None
    return local_metres(*record.start_line, origin)


def _with_gaps_and_marks(log: Log, record: Record, lap: Field | None) -> Log:
    assert log.rows is not None and log.row_times is not None
    times, row_times = log["t"], log.row_times
    if len(record.lap_marks):
        marks = np.nanmin(row_times) + np.repeat(record.lap_marks, 2).reshape(-1, 2)
    elif lap:
        known = np.flatnonzero(np.isfinite(lap.values + row_times))
        changes = np.flatnonzero(np.diff(lap.values[known]))
        marks = np.c_[row_times[known[changes]], row_times[known[changes + 1]]]
    else:
        marks = log.lap_marks
    if "x y" not in log or len(times) < 3:
        return replace(log, lap_marks=marks)
    breaks = np.diff(np.searchsorted(record.breaks, log.rows, "right")) > 0
    steps = np.flatnonzero(cleaning.gaps(log.stacked("x y"), times, breaks))
    remark = f"; {len(steps):,} gap{'s' * (len(steps) > 1)} in the data" if len(steps) else ""
    return replace(log, lap_marks=marks, gaps=np.c_[times[steps], times[steps + 1]], note=log.note + remark)


def _channel_columns(
    columns: Sequence[Column],
    option: str | None,
    fields: Mapping[str, Field],
    units: Mapping[str, Unit | None],
) -> Iterator[tuple[str, Column]]:
    """Each numeric column with its name as a channel: a standard one, or else its own, numbered if it repeats."""
    standard = standard_channels(columns, option)
    roles = {field.number: role for role, field in fields.items()}
    taken = set(standard.values())
    for number, column in enumerate(columns, 1):
        role = roles.get(number, "")
        is_numeric = np.isfinite(column.values).any() and column.unit not in ("date", "N/S", "E/W")
        if role in CLOCK_ROLES or not is_numeric:
            continue
        name = standard.get(number)
        if name is None:
            name = own = column.name or role or f"column {number}"
            count = 1
            while name in taken:
                count += 1
                name = f"{own} {count}"
            taken.add(name)
        settled = units.get(role) if role and fields[role].factor == 1 else None
        yield name, replace(column, unit=settled.symbol if settled else written_unit(column))


def _understood(record: Record, fields: Mapping[str, Field], units: Mapping[str, Unit | None]) -> str:
    """The roles, the columns that they came from, and every unit that was assumed or converted."""
    roles = [role for role in fields if role in units and role not in QUATERNION]
    names = [fields[role].column.name for role in roles]
    text = ", ".join(roles)
    if [name.lower() for name in names] != roles and not all(fields[role].column.role for role in roles):
        numbers = (str(fields[role].number) for role in roles)
        text += f" from {', '.join(names)}" if all(names) else f" from columns {', '.join(numbers)}"
    groups: dict[str, list[str]] = {}
    for role in roles:
        unit, stated = units[role], fields[role].unit
        if unit and unit != stated:
            groups.setdefault(f"taken as {unit.symbol}", []).append(role)
        elif unit and (unit.size != 1 or unit.unpack):
            groups.setdefault(f"in {unit.symbol}", []).append(role)
    parts = [text, *(f"{', '.join(members)} {phrase}" for phrase, members in groups.items())]
    if "speed" in fields and "speed" not in units:
        parts.append(
            f"{fields['speed'].column.name or 'its speed'} does not agree with the positions, and is only a channel"
        )
    return f"{record.logger}: " * bool(record.logger) + "; ".join(parts)
