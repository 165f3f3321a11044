"""Telling degrees from metres, and settling how a latitude and a longitude are written."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.logs.record import Column
from trainview.formats.logs.units import GEOGRAPHIC, Unit
from trainview.loading.logs.roles import Field, Placing

METRES_PER_DEGREE = 111_200
# As metres, points that lie so close together and so far from the origin would be no course.
MAX_SPREAD = 0.01  # the extent, as a share of the distance from the origin
MAX_SURE_EXTENT = 0.1
MAX_DOUBTFUL_EXTENT = 1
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
    guess = _unit_from_values(_fixes(fields["lat"], fields["lon"]))
    for role, letters in SIGN_COLUMNS.items():
        field = fields[role]
        signs = next((column.values for column in columns if column.unit == letters), None)
        if signs is not None:
            field = replace(field, column=replace(field.column, values=np.abs(field.column.values) * signs))
        fields[role] = field if field.unit else replace(field, unit=guess, is_guessed=True)
    return Placing(("lat", "lon"), fields)


def plan_of(placing: Placing, values: Mapping[str, Array]) -> Array:
    """Positions (N, 2) in the log's own unit; or, from degrees, in metres by an equirectangular projection."""
    if not placing.is_geographic:
        return np.c_[values["x"], values["y"]]
    latitudes, longitudes = (
        (placing.fields[role].unit or GEOGRAPHIC["deg"]).to_base(values[role]) for role in placing.needed
    )
    middle = len(latitudes) // 2
    east = (longitudes - longitudes[middle] + 180) % 360 - 180
    return METRES_PER_DEGREE * np.c_[east * np.cos(np.radians(np.median(latitudes[::11]))), latitudes]


def _fixes(first: Field, second: Field) -> Array:
    """A sample of the rows that have a position, (N, 2)."""
    points = np.c_[first.values, second.values]
    points = points[np.isfinite(first.values + second.values) & (first.values != 0)]
    return points[:: len(points) // 5000 + 1]


def _roles_as_degrees(x: Field, y: Field) -> tuple[str, str] | None:
    """The true roles of an x and a y with no unit, if they are degrees."""
    points = _fixes(x, y)
    if len(points) < 2:
        return None
    middle = np.abs(np.median(points, axis=0))
    extent = np.ptp(np.percentile(points, [2, 98], axis=0), axis=0).max()
    is_in_range = middle.min() <= 90 and 1 < middle.max() <= 180
    if not (is_in_range and 0 < extent < min(MAX_SPREAD * middle.max(), MAX_DOUBTFUL_EXTENT)):
        return None
    if extent < MAX_SURE_EXTENT and middle.max() > 90:
        return ("lon", "lat") if middle[0] > 90 else ("lat", "lon")
    raise InputError(
        f"its positions could be degrees. Choose --columns lon={x.label},lat={y.label} or "
        f"lat={x.label},lon={y.label}; or for metres, x={x.label}:m,y={y.label}:m."
    )


def _unit_from_values(fixes: Array) -> Unit:
    """Degrees, unless the values are far out of that range."""
    if not len(fixes):
        return GEOGRAPHIC["deg"]
    latitude, longitude = np.median(np.abs(fixes), axis=0)
    # In millionths of a degree, or in semicircles, a longitude would be out of this range; a latitude might not.
    if 3.6e8 < max(latitude, longitude) <= 1.8e9 and latitude <= 9e8:
        return GEOGRAPHIC["e7"]
    has_minutes = (np.abs(fixes) % 100).max() < 60
    if has_minutes and max(latitude, longitude) > 360 and latitude <= 9000 and longitude <= 18_000:
        return GEOGRAPHIC["ddmm"]
    return GEOGRAPHIC["deg"]
