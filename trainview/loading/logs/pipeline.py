"""The one path from any record to a log."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.logs.record import Record
from trainview.loading.logs import cleaning, ecef
from trainview.loading.logs.channel_columns import channel_columns
from trainview.loading.logs.clock import CLOCK_ROLES, Clock, read_clock
from trainview.loading.logs.coordinates import with_coordinates_settled
from trainview.loading.logs.log import Log
from trainview.loading.logs.millimetres import scale_doubt
from trainview.loading.logs.roles import QUATERNION, Field, Placing, map_roles
from trainview.loading.logs.rows import good_rows, values_at
from trainview.loading.logs.settling import Units, settle_units
from trainview.track.geodesy import Origin, local_metres

MAX_COORDINATE_M = 1e9
MAX_HEIGHT_SHARE = 0.2  # of the lesser side: an axis that spans less than this is likely the one that is up
MAX_START_LINE_DEGREES = 1  # from the origin. Loggers keep the line of another circuit in their settings


def log_from_record(record: Record, columns: str | None, origin: Origin | None) -> Log:
    """Map the columns to roles, drop the rows that are wrong, settle the units, and find the gaps."""
    placing = with_coordinates_settled(map_roles(record.columns, columns), record.columns)
    if geographic := ecef.from_earth_centred(placing):
        placing, record = geographic, replace(record, remarks=[*record.remarks, ecef.REMARK])
    fields = placing.fields
    clock, clock_fault = _clock_or_fault(placing)
    rows = good_rows(placing, clock)
    raw = {
        role: values_at(rows.index, role, fields[role], clock) for role in fields if role not in CLOCK_ROLES
    }
    raw = {role: values for role, values in raw.items() if np.isfinite(values).all()}
    units = settle_units(placing, raw, clock, rows.index)

    values = _combined({role: _converted(raw[role], role, units) for role in raw if role in units})
    row_times = None if clock is None else _seconds(clock, units, rows.index[0])
    if row_times is not None:
        values["t"] = row_times[rows.index]
    if placing.is_geographic:
        origin = origin or (float(values["lat"][0]), float(values["lon"][0]))
        values["x"], values["y"] = local_metres(values.pop("lat"), values.pop("lon"), origin).T
    else:
        origin = None
    remarks = [*record.remarks, *(clock.remarks if clock else ()), *rows.remarks]
    if clock_fault:
        remarks.append(f"times not used: {clock_fault.partition('. ')[0]}")
    speed_unit = units.get("speed")
    log = Log(
        values=values,
        note="; ".join([_understood(record, placing, units), *remarks]),
        name=record.name,
        origin=origin,
        start_line=_start_line(record, origin),
        run_fault=clock_fault or _speed_fault(placing),
        is_open=record.is_open,
        has_heading_unit="heading" not in fields or fields["heading"].unit is not None,
        speed_unit=speed_unit.symbol if speed_unit else "m/s",
        columns=channel_columns(record.columns, columns, fields, units),
        rows=rows.index,
        row_times=row_times,
    )
    if row_times is not None:
        marks = _lap_marks(record, fields.get("lap"), row_times)
        log = replace(log, lap_marks=marks, lap_numbers=_lap_numbers(marks, fields.get("lap"), row_times))
    if "x y" not in log:
        return log
    if np.abs(log.stacked("x y z")).max() > MAX_COORDINATE_M:
        raise InputError(
            f"it has a coordinate beyond {MAX_COORDINATE_M:.0e} m. Mend it, or scale it with --columns."
        )
    if not columns:
        _require_z_up(log, fields)
    if "t" in log:
        return _with_gaps(log, record, rows.index)
    if record.is_from_python:
        return log
    fault, remark = scale_doubt(placing, log.stacked("x y"))
    return replace(log, scale_fault=fault, note="; ".join(filter(None, [log.note, remark])))


def _clock_or_fault(placing: Placing) -> tuple[Clock | None, str]:
    """A line whose clock is broken is still a track."""
    try:
        return (read_clock(placing) if "t" in placing.fields else None), ""
    except InputError as fault:
        if "t" in placing.needed:
            raise
        return None, str(fault)


def _speed_fault(placing: Placing) -> str:
    """With no times, nothing checks a speed's unit, and a receiver's is as often km/h as m/s."""
    speed = placing.fields.get("speed")
    if not placing.is_geographic or "t" in placing.fields or speed is None or speed.unit:
        return ""
    ways = " or ".join(f"speed={speed.label}:{unit}" for unit in ("km/h", "m/s"))
    return f"it has no times, and its speeds state no unit. Choose --columns {ways}; or name a clock with t=NAME."


def _require_z_up(log: Log, fields: Mapping[str, Field]) -> None:
    """Game engines and cameras have y up. Read as ours, such a run would climb a wall."""
    if (
        "t z" not in log
        or log.origin
        or fields["z"].column.role
        or "z" not in fields["z"].column.name.lower()
    ):
        return
    x_span, y_span, z_span = np.ptp(log.stacked("x y z"), axis=0)
    if y_span < MAX_HEIGHT_SHARE * min(x_span, z_span):
        x, y, z = (fields[axis].label for axis in "xyz")
        raise InputError(
            f"its y seems to be the height. Choose --columns x={x},y={z},z={y} (as in Unity), or "
            f"x={x},-y={z},z={y} (as in OpenGL); or z={z} if z is up."
        )


def _converted(values: Array, role: str, units: Units) -> Array:
    unit = units[role]
    return unit.to_base(values) if unit else values


def _seconds(clock: Clock, units: Units, first_row: int) -> Array:
    """Each row's time, counted from the first row that is kept."""
    times = clock.times - clock.times[first_row]
    return times if clock.unit else _converted(times, "t", units)


def _combined(values: dict[str, Array]) -> dict[str, Array]:
    """With a speed from its two parts, and a heading from a quaternion."""
    if "speed" in values and "sideways" in values:
        values["speed"] = np.hypot(values["speed"], values["sideways"])
    if "heading" not in values and values.keys() >= set(QUATERNION):
        x, y, z, w = (values[role] for role in QUATERNION)
        values["heading"] = np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
    return {role: column for role, column in values.items() if role not in ("sideways", "lap", *QUATERNION)}


def _start_line(record: Record, origin: Origin | None) -> Array | None:
    if record.start_line is None or origin is None:
        return None
    is_here = np.abs(np.subtract(record.start_line, origin)).max() < MAX_START_LINE_DEGREES
    return local_metres(*record.start_line, origin) if is_here else None


def _lap_marks(record: Record, lap: Field | None, row_times: Array) -> Array:
    """The logger's own marks; or else the pairs of rows between which its lap number changes."""
    if len(record.lap_marks) or lap is None:
        return np.nanmin(row_times) + np.repeat(record.lap_marks, 2).reshape(-1, 2)
    known = np.flatnonzero(np.isfinite(lap.values + row_times))
    changes = np.flatnonzero(np.diff(lap.values[known]))
    return np.c_[row_times[known[changes]], row_times[known[changes + 1]]]


def _lap_numbers(marks: Array, lap: Field | None, row_times: Array) -> Array | None:
    """The lap column's value midway between each two marks, and before the first and after the last."""
    known = np.flatnonzero(np.isfinite(lap.values + row_times)) if lap else np.empty(0, int)
    if lap is None or not len(known) or lap.values[known].min() < 0 or (lap.values[known] % 1).any():
        return None
    times = row_times[known]
    middles = (np.r_[times[0], marks[:, 1]] + np.r_[marks[:, 0], times[-1]]) / 2
    return lap.values[known[np.minimum(np.searchsorted(times, middles), len(known) - 1)]]


def _with_gaps(log: Log, record: Record, rows: Array) -> Log:
    times, points = log["t"], log.stacked("x y")
    cleaning.require_movement(points, is_gps=log.origin is not None)
    breaks = np.diff(np.searchsorted(record.breaks, rows, "right")) > 0
    steps = np.flatnonzero(cleaning.gaps(points, times, breaks))
    if not len(steps):
        return log
    remark = "1 gap" if len(steps) == 1 else f"{len(steps):,} gaps"
    return replace(log, gaps=np.c_[times[steps], times[steps + 1]], note=f"{log.note}; {remark} in the data")


def _understood(record: Record, placing: Placing, units: Units) -> str:
    """The roles, the columns that they came from, and every unit that was assumed or converted."""
    fields = {
        role: field for role, field in placing.fields.items() if role in units and role not in QUATERNION
    }
    phrases: dict[str, list[str]] = {}
    for role, field in fields.items():
        unit = units[role]
        is_converted = unit and (unit.size != 1 or unit.unpack)
        if unit and (unit != field.unit or (field.is_guessed and is_converted)):
            phrases.setdefault(f"taken as {unit.symbol}", []).append(role)
        elif unit and is_converted:
            phrases.setdefault(f"in {unit.symbol}", []).append(role)
    parts = [_columns_used(fields), *(f"{', '.join(roles)} {phrase}" for phrase, roles in phrases.items())]
    if "speed" in placing.fields and "speed" not in units:
        parts.append("its speed does not agree with its positions, and is not used")
    text = "; ".join(parts)
    return f"{record.logger}: {text}" if record.logger else text


def _columns_used(fields: Mapping[str, Field]) -> str:
    roles = ", ".join(fields)
    if all(field.column.role or field.column.name.lower() == role for role, field in fields.items()):
        return roles
    if all(field.column.name for field in fields.values()):
        return f"{roles} from {', '.join(field.column.name for field in fields.values())}"
    return f"{roles} from columns {', '.join(str(field.number) for field in fields.values())}"
