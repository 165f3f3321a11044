"""Garmin's FIT files, which most sports watches and cycle computers write."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path

import fitdecode
import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.logs.cells import MAX_VALUE
from trainview.formats.logs.record import Column, Record
from trainview.formats.logs.tables import MAX_CELLS

# The role and unit of each standard field that has a role. The others are only channels.
ROLES = {
    "timestamp": ("t", "s"),
    "position_lat": ("lat", "semicircles"),
    "position_long": ("lon", "semicircles"),
    "altitude": ("z", "m"),
    "speed": ("speed", "m/s"),
}
DATA_SIZE = slice(4, 8)  # in the header, whose own size is its first byte
TIMER_STOPS = ("stop", "stop_all", "stop_disable", "stop_disable_all")


@dataclass
class Series:
    """One field's values, by row."""

    name: str
    unit: str
    role: str | None
    values: dict[int, float] = field(default_factory=dict)

    def column(self, rows: int) -> Column:
        values = np.full(rows, np.nan)
        values[list(self.values)] = list(self.values.values())
        return Column(self.name, values, self.unit, self.role)


def read_fit(path: Path) -> list[Record]:
    """The file's `record` messages. Its laps are left out, since they are distance splits and not circuits."""
    remarks: list[str] = []
    series: dict[tuple[str, bool], Series] = {}
    stop_times = []
    rows = 0
    for message in _messages(path.read_bytes(), remarks):
        if message.name == "record":
            _add_row(message, rows, series)
            rows += 1
        elif message.name == "event" and _is_timer_stop(message):
            stop_times.append(message.get_value("timestamp", fallback=None))
    if rows * len(series) > MAX_CELLS:
        raise InputError(f"it has more than {MAX_CELLS:,} values. Keep only the part that you need.")
    columns = [one.column(rows) for one in series.values()]
    by_role = {column.role: column.values for column in columns}
    if not by_role.keys() >= {"lat", "lon"}:
        raise InputError(_no_positions(rows, remarks))
    breaks = _breaks(by_role["t"], stop_times) if "t" in by_role else []
    return [Record(columns, logger="FIT", breaks=breaks, remarks=remarks)]


def _messages(data: bytes, remarks: list[str]) -> Iterator[fitdecode.FitDataMessage]:
    """The data messages, as far as they can be read. Any damage is added to `remarks`."""
    if data[8:12] != b".FIT":
        raise InputError("it is not a FIT file. Export the activity again, and unpack it if it is zipped.")
    if data[DATA_SIZE] == bytes(4):  # a device fills it in only when the recording is saved
        size = max(len(data) - data[0], 0).to_bytes(4, "little")
        data = data[: DATA_SIZE.start] + size + data[DATA_SIZE.stop :]
    reader = fitdecode.FitReader(
        BytesIO(data),
        processor=None,  # times stay as seconds
        check_crc=fitdecode.CrcCheck.READONLY,
        error_handling=fitdecode.ErrorHandling.IGNORE,  # many devices declare a wrong size for some field
    )
    try:
        for frame in reader:
            if isinstance(frame, fitdecode.FitDataMessage):
                yield frame
            elif isinstance(frame, fitdecode.FitCRC) and not frame.matched:
                remarks.append("it fails its checksum, so some values may be wrong")
    except fitdecode.FitEOFError:
        remarks.append("it is cut short")
    except Exception:  # on damaged definitions, the library raises errors of many built-in kinds
        remarks.append("it is damaged, and was read only up to the damage")


def _add_row(message: fitdecode.FitDataMessage, row: int, series: dict[tuple[str, bool], Series]) -> None:
    """An `enhanced_` field is the plain one with a wider range, so it takes that one's place."""
    for entry in sorted(message.fields, key=_precedence):
        if not isinstance(entry.value, int | float) or not abs(entry.value) < MAX_VALUE:
            continue
        is_developers = entry.field_type == "devfield"
        written_name = str(entry.name or f"field {entry.def_num}")
        name = written_name if is_developers else written_name.removeprefix("enhanced_")
        key = (name, is_developers)
        if key not in series:
            unit = str(entry.units or "")
            role, unit = (None, unit) if is_developers else ROLES.get(name, ("", unit))
            series[key] = Series(name, unit, role)
        series[key].values[row] = entry.value


def _precedence(entry: fitdecode.types.FieldData) -> tuple[bool, bool]:
    """The higher overwrites the lower. A field that the device wrote outranks one derived from another field."""
    return not entry.is_expanded, str(entry.name).startswith("enhanced_")


def _is_timer_stop(event: fitdecode.FitDataMessage) -> bool:
    is_timer = event.get_value("event", fallback=None) == "timer"
    return is_timer and event.get_value("event_type", fallback=None) in TIMER_STOPS


def _breaks(times: Array, stop_times: list[object]) -> list[int]:
    """The first row after each stop. It is found by time, since some devices write all their events together."""
    stops = [stop for stop in stop_times if isinstance(stop, int)]
    latest = np.maximum.accumulate(np.nan_to_num(times))
    rows = np.unique(np.searchsorted(latest, stops, "right"))
    return [int(row) for row in rows if 0 < row < len(times)]


def _no_positions(rows: int, remarks: list[str]) -> str:
    if remarks:
        return f"no positions could be read: {remarks[0]}. Copy it from the device again."
    if rows:
        return (
            "it has no positions, as when an activity is indoors or GPS is off. Give one recorded with GPS."
        )
    return "it holds no recording, and may be a workout or settings. Give an activity or a course."
