"""The tables of particular loggers. Each is recognised only by what is unique to it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from trainview.formats.logs.clocks import read_times
from trainview.formats.logs.record import Column, Record
from trainview.formats.logs.tables import Table
from trainview.formats.logs.units import spelling_key

TUM_NAMES = ("timestamp", "tx", "ty", "tz", "qx", "qy", "qz", "qw")
MAX_QUATERNION_ERROR = 0.01  # in its length, for one that is written with few decimals
RACECAPTURE_HEADING = re.compile(r'"?([^"|]+)"?\|"([^"|]*)"\|[-\d.|]+')
TRACKADDICT_LAP = re.compile(r"# ?Lap \d+: ?([\d:.]+)")
MAX_MARK_DELAY_S = 1.5  # a lap column changes at the next fix, which may be a second away
OPEN_LINE = "# open line"  # in a track export whose ends are near enough to be taken for a loop's


@dataclass(frozen=True)
class Dialect:
    """A logger's way of writing a table."""

    name: str
    matches: Callable[[Table], bool]
    adapt: Callable[[Record, Table], Record]
    """Adds what the logger's columns mean and do not say: roles, units, axes and lap marks."""


def record_from_table(table: Table) -> Record:
    record = Record(table.columns, is_open=OPEN_LINE in table.comments, remarks=table.remarks)
    for dialect in DIALECTS:
        if dialect.matches(table):
            return replace(dialect.adapt(record, table), logger=dialect.name)
    return record


def _names(table: Table) -> set[str]:
    return {spelling_key(column.name) for column in table.columns}


def _top_says(pattern: str) -> Callable[[Table], bool]:
    return lambda table: any(re.search(pattern, " ".join(row), re.IGNORECASE) for row in table.layout.top)


def _with(record: Record, known: Mapping[str, tuple[str, str]]) -> Record:
    """With a role, and a unit unless one is written, for each of the columns whose name's key is known."""

    def adapted(column: Column) -> Column:
        role, unit = known.get(spelling_key(column.name), (column.role, ""))
        return replace(column, role=role, unit=column.unit or unit)

    return replace(record, columns=list(map(adapted, record.columns)))


def _y_up(record: Record, y_name: str, z_name: str, roles: tuple[str, str] = ("y", "z")) -> Record:
    """In a right-handed frame whose y is up, our y is its −z."""
    record = _with(record, {y_name: (roles[1], ""), z_name: (roles[0], "")})
    columns = [
        replace(column, values=-column.values) if column.role == roles[0] else column
        for column in record.columns
    ]
    return replace(record, columns=columns)


def _beacons(record: Record, table: Table) -> Record:
    """AiM and MoTeC list their lap ends above the header, in one cell or in many."""
    row = next((row for row in table.layout.top if row and spelling_key(row[0]) == "beaconmarkers"), [])
    text = " ".join(row[1:])
    text = re.sub(r"(?<=\d),(?=\d)", ".", text) if "." not in text and table.layout.separator != "," else text
    clock = next((column for column in table.columns if spelling_key(column.name) == "time"), None)
    if clock is None:
        return record
    start = np.nanmin(clock.values, initial=np.inf)
    return replace(record, lap_marks=[float(mark) - start for mark in re.findall(r"\d+\.?\d*", text)])


def _motec(record: Record, table: Table) -> Record:
    """Simulators disagree on which axis is up, so it is the one along which the car moves least."""
    record = _beacons(record, table)
    values = {spelling_key(column.name): column.values for column in record.columns}
    y, z = values.get("carcoordy"), values.get("carcoordz")
    if y is None or z is None or np.nanstd(z) <= np.nanstd(y):
        return record
    return replace(_y_up(record, "carcoordy", "carcoordz"), remarks=[*record.remarks, "y is taken to be up"])


def _racechrono(record: Record, _: Table) -> Record:
    """Its own x and y have another origin in each file."""
    return _with(record, {"xposition": ("", ""), "yposition": ("", "")})


def _is_racecapture(table: Table) -> bool:
    return all(RACECAPTURE_HEADING.fullmatch(heading) for heading in table.layout.headings[:2])


def _racecapture(record: Record, table: Table) -> Record:
    """`LapTime` is the last lap's, in minutes whatever its label. It times laps more finely than the rows do."""
    columns = []
    for column, heading in zip(record.columns, table.layout.headings):
        found = RACECAPTURE_HEADING.fullmatch(heading)
        name, unit = found.groups() if found else (heading, "")
        columns.append(replace(column, name=name, unit="min" if name == "LapTime" else unit))
    known = {"interval": ("t", "ms"), "lapcount": ("lap", ""), "elapsedtime": ("", "")}
    record = _with(replace(record, columns=columns), known)
    values = {column.name: column.values for column in columns}
    if not values.keys() >= {"Interval", "LapCount", "LapTime"}:
        return record
    rows = np.flatnonzero(np.isfinite(values["LapCount"] + values["LapTime"]))
    ends = rows[1:][np.diff(values["LapCount"][rows]) == 1]
    seen = (values["Interval"][ends] - np.nanmin(values["Interval"])) / 1000
    return replace(record, lap_marks=_chained(seen, 60 * values["LapTime"][ends]))


def _chained(seen: np.ndarray, lap_times: np.ndarray, max_delay: float = 0.5) -> list[float]:
    """Lap ends that were `seen` in the rows, moved so that they lie the logger's own lap times apart."""
    marks: list[float] = []
    for end, lap_time in zip(seen.tolist(), lap_times.tolist()):
        follows_on = bool(marks) and abs(marks[-1] + lap_time - end) < max_delay
        if not marks and lap_time <= end + max_delay:
            marks.append(max(end - lap_time, 0))
        marks.append(marks[-1] + lap_time if follows_on else end)
    return marks


def _trackaddict(record: Record, table: Table) -> Record:
    """A comment among the rows gives each lap's time, from the log's start on. The lap column must agree."""
    lap_times = [found[1] for found in map(TRACKADDICT_LAP.match, table.comments) if found]
    values = {spelling_key(column.name): column.values for column in record.columns}
    if not (lap_times and values.keys() >= {"time", "lap"}):
        return record
    marks = np.cumsum(read_times(lap_times))
    seen = values["time"][1:][np.diff(values["lap"]) == 1] - values["time"][0]
    agrees = len(seen) == len(marks) and np.abs(seen - marks).max() < MAX_MARK_DELAY_S
    return replace(record, lap_marks=marks.tolist()) if agrees else record


def _deepracer(record: Record, _: Table) -> Record:
    metres = {axis: (axis, "m") for axis in "xy"}
    clocks = dict.fromkeys(["tstamp", "timestamp"], ("t", "s"))
    return _with(record, {**metres, **clocks, "yaw": ("heading", "deg"), "episode": ("lap", "")})


def _is_fastf1(table: Table) -> bool:
    """Simulators log a `SessionTime` beside metres too, but as plain seconds, and FastF1's is a duration."""
    names = _names(table)
    has_duration = any(column.name == "SessionTime" and column.unit for column in table.columns)
    if has_duration and {"SessionTime", *"XYZ"} <= set(table.layout.headings) and not any(table.layout.units):
        return True
    has_status = bool({"OnTrack", "OffTrack"} & set(table.layout.first_row))
    return "x" in names and (has_status or names >= {"ngear", "drs", "sessiontime"})


def _fastf1(record: Record, _: Table) -> Record:
    return _with(record, {**{axis: (axis, "dm") for axis in "xyz"}, "speed": ("speed", "km/h")})


def _is_fit_export(table: Table) -> bool:
    return {"position_lat", "position_long"} <= {column.name for column in table.columns}


def _fit_export(record: Record, _: Table) -> Record:
    """Some converters keep FIT's semicircles, which look like ten-millionths of a degree."""
    latitudes = next(column.values for column in record.columns if spelling_key(column.name) == "positionlat")
    unit = "semicircles" if (np.abs(latitudes) > 90).any() else ""
    return _with(record, {"positionlat": ("lat", unit), "positionlong": ("lon", unit)})


def _nolimits(record: Record, _: Table) -> Record:
    record = _y_up(_y_up(record, "posy", "posz"), "upy", "upz", ("up_y", "up_z"))
    return _with(record, {"posx": ("x", "m")})


def _is_bare_tum(table: Table) -> bool:
    """Eight columns with no names: a rising time, a position and a unit quaternion."""
    if len(table.columns) != len(TUM_NAMES) or any(table.layout.headings):
        return False
    lengths = np.sqrt(sum(column.values**2 for column in table.columns[4:]))
    rises = np.diff(table.columns[0].values) > 0
    return bool(np.abs(lengths - 1).max() < MAX_QUATERNION_ERROR and rises.sum() > len(rises) / 2)


def _tum(record: Record, _: Table) -> Record:
    named = [replace(column, name=name) for column, name in zip(record.columns, TUM_NAMES)]
    return _with(replace(record, columns=named), {f"t{axis}": (axis, "m") for axis in "xyz"})


DIALECTS = (
    Dialect("AiM", _top_says("AiM CSV File"), _beacons),
    Dialect("MoTeC", _top_says("MoTeC CSV File"), _motec),
    Dialect("RaceChrono", _top_says("created using RaceChrono"), _racechrono),
    Dialect("RaceCapture", _is_racecapture, _racecapture),
    Dialect("TrackAddict", _top_says("RaceRender Data: TrackAddict"), _trackaddict),
    Dialect("DeepRacer", lambda table: _names(table) >= {"episode", "allwheelsontrack"}, _deepracer),
    Dialect("FastF1", _is_fastf1, _fastf1),
    Dialect(
        "FIT export",
        _is_fit_export,
        _fit_export,
    ),
    Dialect("NoLimits 2", lambda table: _names(table) >= {"posx", "frontx", "upx"}, _nolimits),
    Dialect("TUM poses", _is_bare_tum, _tum),
)
