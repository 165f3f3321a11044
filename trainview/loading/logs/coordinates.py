"""Telling degrees from metres, and settling how a latitude and a longitude are written."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from trainview.arrays import Array, rows_where, side_by_side
from trainview.errors import InputError
from trainview.formats.logs.record import Column
from trainview.formats.logs.units import GEOGRAPHIC, Unit
from trainview.loading.logs import cleaning
from trainview.loading.logs.roles import Field, Placing

METRES_PER_DEGREE = 111_200
# As metres, points that lie so close together and so far from the origin would be no course.
MAX_SPREAD = 0.01  # the extent, as a share of the distance from the origin
MAX_SURE_EXTENT = 0.1
MAX_DOUBTFUL_EXTENT = 1
MAX_SAMPLES = 5000
MIN_RADIANS = 0.1  # simulators put their worlds at 0°, 0°, so anything nearer to it is in degrees
SIGN_COLUMNS = {"lat": "N/S", "lon": "E/W"}


def with_coordinates_settled(placing: Placing, columns: Sequence[Column]) -> Placing:
    """GIS programs call longitude and latitude X and Y. Cheap loggers give N or S, and E or W, in other columns."""
    fields = dict(placing.fields)
    if "x" in placing.needed and not (fields["x"].unit or fields["y"].unit):
        roles = _roles_as_degrees(fields["x"], fields["y"])
        if roles is None:
            return placing
        fields = dict(zip(roles, (fields.pop("x"), fields.pop("y")))) | fields
    elif not placing.is_geographic:
        return placing
    if not (fields["lat"].unit and fields["lon"].unit):
        guess = _unit_from_values(fields["lat"], fields["lon"])
        for role in ("lat", "lon"):
            if not fields[role].unit:
                fields[role] = replace(fields[role], unit=guess, is_guessed=True)
        if guess.symbol == "e7" and "z" in fields and not fields["z"].unit:
            del fields["z"]  # such receivers give it in millimetres, centimetres or metres
    # A column of N and S with none of E and W may be a driving mode.
    if {column.unit for column in columns} >= set(SIGN_COLUMNS.values()):
        fields |= {role: _signed(fields[role], columns, letters) for role, letters in SIGN_COLUMNS.items()}
    return Placing(("lat", "lon"), fields)


def _signed(field: Field, columns: Sequence[Column], letters: str) -> Field:
    """With the signs from the nearest column of those letters."""
    numbers = [number for number, column in enumerate(columns, 1) if column.unit == letters]
    signs = columns[min(numbers, key=lambda number: abs(number - field.number - 1)) - 1].values
    return replace(field, column=replace(field.column, values=np.abs(field.column.values) * signs))


def plan_of(placing: Placing, values: Mapping[str, Array]) -> Array:
    """Positions (N, 2) in the log's own unit; or, from degrees, in metres by an equirectangular projection."""
    if not placing.is_geographic:
        return side_by_side(values["x"], values["y"])
    latitudes, longitudes = (
        (placing.fields[role].unit or GEOGRAPHIC["deg"]).to_base(values[role]) for role in placing.needed
    )
    middle = len(latitudes) // 2
    east = longitudes - longitudes[middle]
    east -= 360 * np.round(east / 360)
    return METRES_PER_DEGREE * side_by_side(east * np.cos(np.radians(np.median(latitudes[::11]))), latitudes)


def _fixes(first: Field, second: Field) -> Array:
    """The rows that have a position, (N, 2)."""
    points = side_by_side(first.values, second.values)
    return rows_where(points, np.isfinite(first.values + second.values) & (first.values != 0))


def _roles_as_degrees(x: Field, y: Field) -> tuple[str, str] | None:
    """The true roles of an x and a y with no unit, if they are degrees."""
    fixes = _fixes(x, y)
    points = fixes[:: len(fixes) // MAX_SAMPLES + 1]
    if len(points) < 2:
        return None
    middle = np.abs(np.median(points, axis=0))
    extent = np.ptp(np.percentile(points, [2, 98], axis=0), axis=0).max()
    is_in_range = middle.min() <= 90 and 1 < middle.max() <= 180
    if not (is_in_range and 0 < extent < min(MAX_SPREAD * middle.max(), MAX_DOUBTFUL_EXTENT)):
        return None
    if extent < MAX_SURE_EXTENT and middle.max() > 90:
        return ("lon", "lat") if middle[0] > 90 else ("lat", "lon")
    cleaning.require_movement(fixes, is_gps=False)
    raise InputError(
        f"its positions could be degrees. Choose --columns lon={x.label},lat={y.label} or "
        f"lat={x.label},lon={y.label}; or for metres, x={x.label}:m,y={y.label}:m."
    )


def _unit_from_values(lat: Field, lon: Field) -> Unit:
    """Degrees, unless the values are far out of that range, or would be in the open sea off Africa."""
    fixes = _fixes(lat, lon)
    if not len(fixes):
        return GEOGRAPHIC["deg"]
    fixes = np.abs(fixes[:: len(fixes) // MAX_SAMPLES + 1])
    latitude, longitude = np.median(fixes, axis=0)
    larger = max(latitude, longitude)
    may_be_japan = (
        24 < latitude / 3.6e6 < 46 and 122 < longitude / 3.6e6 < 146
    )  # as its car navigation logs it
    if 3.6e8 < larger <= 1.8e9 and latitude <= 9e8 and not may_be_japan:
        return GEOGRAPHIC["e7"]
    if larger > 360 and latitude <= 9000 and longitude <= 18_000 and (fixes % 100).max() < 60:
        return GEOGRAPHIC["ddmm"]
    if may_be_japan:
        rivals = ("mas", "e7")
    elif 1e6 < larger <= 3.6e8 and latitude > 1e5:
        rivals = ("e6", "e7")
    elif larger > MIN_RADIANS and latitude < np.pi / 2 and longitude < np.pi:
        rivals = ("rad", "deg")
    else:
        return GEOGRAPHIC["deg"]
    ways = " or ".join(f"--columns lat={lat.label}:{unit},lon={lon.label}:{unit}" for unit in rivals)
    raise InputError(f"its latitudes and longitudes state no unit, and may not be in degrees. Choose {ways}.")
