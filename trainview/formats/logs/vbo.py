"""Racelogic's VBO files, which RaceBox, dragy, RaceChrono and Harry's LapTimer also write."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import mode

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.logs import units
from trainview.formats.logs.cells import MAX_VALUE
from trainview.formats.logs.record import Column, Record

SECTION_TITLE = re.compile(r"\n[ \t]*\[([A-Za-z ]+)\][ \t]*(?=\n|\Z)")
START_LINE = re.compile(r"^[ \t]*Start" + r"\s+([-+]?\d{1,9}\.\d+)" * 4, re.IGNORECASE | re.MULTILINE)
# The columns whose meaning the format fixes, by name.
ROLES = {
    "time": "t",
    **dict.fromkeys(["lat", "latitude"], "lat"),
    **dict.fromkeys(["long", "lng", "lon", "longitude"], "lon"),
    **dict.fromkeys(["velocity", "velocity kmh", "velocity knots", "velocity mph"], "speed"),
    "height": "z",
    "heading": "",  # a compass course, which is noise at a standstill, so it is only a channel
}
FIXED_UNITS = {"t": "hhmmss", "lat": "arcmin", "lon": "arcmin"}
USUAL_UNITS = {"height": "m", "heading": "deg"}
MAX_ARCMIN = {"lat": 90 * 60, "lon": 180 * 60}
MAX_BAD_CLOCK_SHARE = 0.01  # of the rows. Where more have 60 seconds or over, a converter wrote plain seconds
MAX_LOCAL_ARCMIN = 5  # 9 km: a simulator may put its course about latitude and longitude 0
SAMPLE_ROWS = 100  # which show how many cells a row has
DIRECTION_RADIUS_ARCMIN = 0.005  # 9 m: the path's direction is taken over this much more than its nearest fix
Sections = Mapping[str, str]


def read_vbo(text: str) -> list[Record]:
    sections = _sections(text)
    rows = [line for line in sections.get("data", "").split("\n") if line.strip()]
    if not rows:
        raise InputError("it has no rows under [data]. Export it from the logger again.")
    width = mode(len(row.split()) for row in rows[:SAMPLE_ROWS])
    names = _names(sections, width)
    remarks = []
    if _is_last_row_cut(rows, width, sections["data"]):
        rows.pop()
        remarks.append("the last row is cut short, and was dropped")
    values = _values(rows, width)
    if len(values) < len(rows):
        remarks.append(f"{len(rows) - len(values):,} damaged rows were dropped")
    columns = _columns(names, _units(sections, width), values)
    _require_arcmin(columns)
    return [Record(columns, logger="VBO", start_line=_start_line(sections, columns), remarks=remarks)]


def _sections(text: str) -> Sections:
    """The text under each title. It starts with the title's line end, and lacks the one before the next title."""
    lines = "\n" + text.rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")
    _, *parts = SECTION_TITLE.split(lines)
    titles = [title.lower() for title in parts[::2]]
    if titles.count("data") > 1:
        raise InputError("it has more than one [data] section. Keep one session in each file.")
    return dict(zip(titles, parts[1::2]))


def _lines(sections: Sections, title: str) -> list[str]:
    return [line.strip() for line in sections.get(title, "").strip().splitlines()]


def _names(sections: Sections, width: int) -> list[str]:
    """Names that hold spaces can be told apart only where each has its own line."""
    words = sections.get("column names", "").split()
    for names in (words, _lines(sections, "column names"), _lines(sections, "header")):
        if len(names) == width:
            return names
    raise InputError(
        f"it names {len(words)} columns, and its rows have {width}. Export it from the logger again."
    )


def _units(sections: Sections, width: int) -> list[str]:
    """From the last word of each line of [header], or else from [channel units], which covers the last columns."""
    listed = [line.strip() for line in sections.get("channel units", "").split("\n")[1:]]
    if listed and not listed[-1]:
        listed.pop()  # the empty line between sections
    if len(listed) == 1:
        listed = listed[0].split()
    if len(listed) > width:
        listed = []
    found = [""] * (width - len(listed)) + ["" if unit == "(null)" else unit for unit in listed]
    header = _lines(sections, "header")
    if len(header) == width:
        for index, line in enumerate(header):
            name, _, last_word = line.rpartition(" ")
            is_unit = units.spelling_key(last_word) in units.KNOWN and not last_word.isupper()
            if name and is_unit:
                found[index] = last_word
    return found


def _is_last_row_cut(rows: Sequence[str], width: int, data: str) -> bool:
    """It lacks cells; or it has no line end, and its last cell is shorter than the one above."""
    if len(rows) < 2 or data[-1].isspace():
        return False
    above = rows[-2].split()
    last = rows[-1].split()
    return len(last) < width or len(last[-1]) < len(above[-1])


def _values(rows: Sequence[str], width: int) -> Array:
    """The rows that have `width` cells, (N, width). A cell that is no number is NaN."""
    try:
        values = np.loadtxt(rows, comments=None, ndmin=2)
    except ValueError:
        whole_rows = (cells for cells in map(str.split, rows) if len(cells) == width)
        values = np.fromiter((_number(cell) for cells in whole_rows for cell in cells), float)
    values[np.abs(values) > MAX_VALUE] = np.nan
    return values.reshape(-1, width)


def _number(cell: str) -> float:
    with suppress(ValueError):
        return float(cell.replace(",", "."))
    return np.nan


def _columns(names: Sequence[str], written_units: Sequence[str], values: Array) -> list[Column]:
    """Where a name repeats, the first column is the receiver's, and the others are only channels."""
    columns: list[Column] = []
    for name, unit, cells in zip(names, written_units, values.T):
        role = ROLES.get(name.lower())
        if role and any(column.role == role for column in columns):
            role = ""
        unit = FIXED_UNITS.get(role or "") or unit or USUAL_UNITS.get(name.lower(), "")
        if role == "t" and np.mean(cells % 100 >= 60) > MAX_BAD_CLOCK_SHARE:
            unit = "s"
        column = Column(name, cells, unit, role)
        if role in MAX_ARCMIN:
            sign = -1 if role == "lon" else 1  # the format counts west as positive
            column = replace(column, values=np.where(np.abs(cells) <= MAX_ARCMIN[role], sign * cells, np.nan))
        columns.append(column)
    return columns


def _require_arcmin(columns: Sequence[Column]) -> None:
    """Degrees, read as minutes of arc, would put a course in the Atlantic, at a sixtieth of its size."""
    reach = {
        column.role: np.nanmax(np.abs(column.values), initial=0)
        for column in columns
        if column.role in MAX_ARCMIN
    }
    if len(reach) == 2 and reach["lat"] <= 90 and MAX_LOCAL_ARCMIN < max(reach.values()) <= 180:
        raise InputError(
            "its positions look like degrees, and VBO holds minutes of arc. Export it as CSV or GPX."
        )


def _start_line(sections: Sections, columns: Sequence[Column]) -> tuple[float, float] | None:
    """The latitude and longitude, in degrees, at which the start line meets the track.

    VBOX and RaceChrono give a point on the line and one on the way to it, longitude first. RaceBox gives the
    line's two ends, latitude first. The path shows which it is.
    """
    found = START_LINE.search(sections.get("laptiming", ""))
    by_role = {column.role: column.values for column in columns}
    if not found or not by_role.keys() >= {"lat", "lon"}:
        return None
    path = np.c_[by_role["lat"], by_role["lon"]]
    path = path[np.isfinite(path).all(axis=1) & path.any(axis=1)]
    if len(path) < 2:
        return None
    written = np.array(found.groups(), float).reshape(2, 2)
    orders = (written * [1, -1], written[:, ::-1] * [1, -1])
    points = min(orders, key=lambda order: np.abs(path - order[0]).sum(axis=1).min())
    to_plane = np.array([1, np.cos(np.radians(points[0, 0] / 60))])
    runs_along = _runs_along((points[1] - points[0]) * to_plane, (path - points[0]) * to_plane)
    latitude, longitude = points[0] if runs_along else points.mean(axis=0)
    return float(latitude / 60), float(longitude / 60)


def _runs_along(direction: Array, path: Array) -> bool:
    """Whether a direction (2,) is more along the path (N, 2) than across it, where that passes the origin."""
    distances = np.linalg.norm(path[:-1], axis=1)
    steps = np.diff(path, axis=0)[distances <= distances.min() + DIRECTION_RADIUS_ARCMIN]
    normal = np.array([-direction[1], direction[0]])
    return bool(np.abs(steps @ direction).sum() > np.abs(steps @ normal).sum())
