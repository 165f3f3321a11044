"""GeoJSON: RFC 7946, and the `crs` member of the 2008 specification, which GIS programs still write."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.logs.cells import MAX_VALUE
from trainview.formats.logs.geolines import (
    GeoLine,
    concatenate,
    distinct_lines,
    join_in_any_order,
    join_touching,
)
from trainview.formats.logs.record import Record

Json = Mapping[str, Any]  # its shape is not checked first: a wrong one raises one of `MALFORMED`
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError)
# As in EPSG:6677, urn:ogc:def:crs:EPSG::6677 and http://www.opengis.net/def/crs/EPSG/0/6677.
CRS_NAME = re.compile(r"(?:.*[:/])?(EPSG|OGC|ESRI|IGNF)[:/](?:[\d.]*[:/])?(\w+)", re.IGNORECASE)
TIME_ARRAYS = ("coordtimes", "times", "timestamps")
MAX_DEGREES_EXTENT = 1  # in a map grid's metres or feet, a line as small as this is no course
MIN_UNIX_TIME_S = 3e8  # 1979. No height or distance is as large
OPEN_SEA_DEG = 4  # this near to latitude and longitude 0, there is no land
MIN_LOCAL_EXTENT = 0.2  # of a course in metres
EXPORT_AS_WGS84 = "Export it in WGS 84 (EPSG:4326)."


@dataclass(eq=False)
class _Contents:
    """All that a file holds, in its own coordinates."""

    lines: list[GeoLine] = field(default_factory=list)
    points: list[GeoLine] = field(default_factory=list)
    crs_names: set[str] = field(default_factory=set)

    def add(self, item: Json, properties: Json, name: str) -> None:
        """An object and all within it. The `properties` and the `name` are those of what holds it."""
        properties = item.get("properties") or properties
        name = str(next((value for key, value in properties.items() if key.lower() == "name"), "") or name)
        if item.get("crs"):
            self.crs_names.add(_crs_name(item["crs"]))
        for part in (*(item.get("features") or ()), *(item.get("geometries") or ()), item.get("geometry")):
            if part:
                self.add(part, properties, name)
        positions = item.get("coordinates")
        if not positions:
            return
        match item.get("type"):
            case "Point":
                cells = {key: [_cell(value)] for key, value in properties.items() if key.lower() != "name"}
                self.points.append(GeoLine(_coordinates([positions]), cells))
            case "LineString" | "MultiPoint":
                line = _line(positions, dict(_arrays(properties)), name)
                (self.lines if len(line) > 1 else self.points).append(line)
            case "MultiLineString":
                self.lines += _multi_line(positions, dict(_arrays(properties)), name)
            case "Polygon":
                self.lines.append(_line(positions[0], {}, name))
            case "MultiPolygon":
                self.lines += [_line(polygon[0], {}, name) for polygon in positions]


def read_geojson(text: str) -> list[Record]:
    """Its line strings and its polygons' outlines; or else its points as one line."""
    contents = _Contents()
    try:
        for item in _objects(text):
            contents.add(item, {}, "")
    except MALFORMED as error:
        raise InputError(f"it is not valid GeoJSON ({error!s:.80}). Export it again.") from None
    if len(contents.crs_names) > 1:
        raise InputError(f"its parts have more than one crs. {EXPORT_AS_WGS84}")
    if not (contents.lines or contents.points):
        raise InputError("it holds no line or point of GeoJSON. Export it with its track, or as CSV.")
    lines = distinct_lines(_joined(contents.lines), contents.points)
    if not lines:
        return []
    coordinates = np.concatenate([line.coordinates for line in lines])
    logger = "GeoJSON"
    if contents.crs_names:
        coordinates, code = _to_wgs84(coordinates, contents.crs_names.pop())
        logger = f"GeoJSON in {code}"
    else:
        _require_degrees(coordinates)
    parts = np.split(coordinates, np.cumsum([len(line) for line in lines]))
    return [replace(line, coordinates=part).to_record(logger) for line, part in zip(lines, parts)]


def _objects(text: str) -> list[Json]:
    """The file's one object; or its list of them; or, in newline-delimited GeoJSON, the one on each row."""
    rows = text.strip().split("\n")
    is_delimited = all(row.startswith("{") and row.rstrip().endswith("}") for row in rows)
    document = json.loads(f"[{','.join(rows)}]" if is_delimited else text)
    return document if isinstance(document, list) else [document]


def _joined(lines: list[GeoLine]) -> list[GeoLine]:
    """OpenStreetMap cuts a circuit into many ways. Timed lines are recordings, and stay apart."""
    is_drawn = all(len(line) and not line.time_name for line in lines)
    return join_in_any_order(lines) if is_drawn else lines


def _coordinates(positions: list[Any]) -> Array:
    """(N, 3), from positions that may lack a height, or have more after it."""
    if any(not isinstance(position, list) or len(position) < 2 for position in positions):
        raise ValueError("a position is not a list of two numbers or more")
    coordinates = np.array([[*position, None][:3] for position in positions], float)
    if (np.abs(coordinates) > MAX_VALUE).any():
        raise ValueError("a coordinate is infinite or too large")
    return coordinates.reshape(len(positions), 3)


def _cell(value: object) -> str:
    return str(value) if isinstance(value, str | int | float) else ""


def _arrays(properties: Json) -> Iterator[tuple[str, list[Any]]]:
    """The properties that may have a value for each point, where togeojson and others put them."""
    for key, values in {**properties, **(properties.get("coordinateProperties") or {})}.items():
        if isinstance(values, list):
            yield "time" if key.lower() in TIME_ARRAYS else key, values


def _line(positions: list[Any], arrays: Mapping[str, list[Any]], name: str) -> GeoLine:
    cells = {key: list(map(_cell, values)) for key, values in arrays.items() if len(values) == len(positions)}
    coordinates = _coordinates(positions)
    if "time" not in cells and positions and all(_ends_with_time(position) for position in positions):
        cells["time"] = [_cell(position[-1]) for position in positions]
        coordinates = _coordinates([position[:-1] for position in positions])
    remarks = []
    if "time" in arrays and "time" not in cells:
        remarks.append("its times were left out, because there is not one for each point")
    return GeoLine(coordinates, cells, name, remarks=remarks)


def _ends_with_time(position: list[Any]) -> bool:
    """Some programs, such as kepler.gl, put a time since 1970 after the height, or in its place."""
    return len(position) > 2 and isinstance(position[-1], int | float) and position[-1] > MIN_UNIX_TIME_S


def _multi_line(parts: list[Any], arrays: Mapping[str, list[Any]], name: str) -> list[GeoLine]:
    """Timed parts are the segments of one recording. An array has a list for each part, or is flat."""
    total = sum(map(len, parts))
    pieces = []
    start = 0
    for number, positions in enumerate(parts):
        own = {}
        for key, values in arrays.items():
            if len(values) == len(parts) and isinstance(values[number], list):
                own[key] = values[number]
            else:
                own[key] = values[start : start + len(positions)] if len(values) == total else []
        pieces.append(_line(positions, own, name))
        start += len(positions)
    if any(piece.time_name for piece in pieces):
        return [concatenate(pieces, pauses=True)]
    return join_touching(pieces)


def _crs_name(crs: Json | str) -> str:
    if isinstance(crs, str):
        return crs
    properties = crs["properties"]
    if "code" in properties:
        return f"{crs['type']}:{properties['code']}"
    return str(properties.get("name") or properties["href"])


def _is_in_degrees(coordinates: Array) -> bool:
    """Longitudes may run from 0 to 360."""
    return not (np.abs(coordinates[:, :2]) > (360, 90)).any()


def _require_degrees(coordinates: Array) -> None:
    plan = np.nan_to_num(coordinates[:, :2])
    if np.abs(plan).max() < OPEN_SEA_DEG and np.ptp(plan, axis=0).max() > MIN_LOCAL_EXTENT:
        raise InputError(
            "its coordinates look like metres, and GeoJSON holds degrees. Save them as CSV, with x and y."
        )
    if _is_in_degrees(coordinates):
        return
    if _is_in_degrees(coordinates[:, 1::-1]):
        raise InputError("a latitude is out of range. Write each position with its longitude first.")
    raise InputError(
        f"its coordinates are out of range for degrees, and it has no crs to say what they are. {EXPORT_AS_WGS84}"
    )


def _to_wgs84(coordinates: Array, crs_name: str) -> tuple[Array, str]:
    """Longitudes, latitudes and heights in metres, (N, 3), and the code of the crs that they were in.

    GeoJSON puts east before north, even in a crs whose own axes are the other way round, as Japan's are.
    """
    from pyproj import CRS, Transformer, network
    from pyproj.exceptions import ProjError

    # Only a code is looked up. Any other text could name a file or an address for PROJ to open.
    found = CRS_NAME.fullmatch(crs_name.strip())
    unknown = InputError(f"its crs {crs_name!r:.80} is not known. {EXPORT_AS_WGS84}")
    if not found:
        raise unknown
    code = f"{found[1]}:{found[2]}".upper()
    east, north, heights = coordinates.T
    was_online = network.is_network_enabled()
    network.set_network_enabled(False)  # or PROJ may download a grid
    try:
        crs = CRS(code)
        if crs.is_geographic and crs.axis_info[0].direction == "north" and not _is_in_degrees(coordinates):
            east, north = north, east  # some servers do keep the order of the crs
        longitudes, latitudes = Transformer.from_crs(crs, "OGC:CRS84", always_xy=True).transform(east, north)
    except ProjError:
        raise unknown from None
    finally:
        network.set_network_enabled(was_online)

    if not (crs.is_geographic or crs.is_projected):
        raise InputError(f"its crs {code} is not one of a map. {EXPORT_AS_WGS84}")
    if crs.is_projected or len(crs.axis_info) > 2:
        heights = heights * crs.axis_info[-1].unit_conversion_factor
    converted = np.c_[longitudes, latitudes, heights]
    extent = np.fmax.reduce(coordinates[:, :2]) - np.fmin.reduce(coordinates[:, :2])
    is_mislabelled = crs.is_projected and _is_in_degrees(coordinates) and extent.max() < MAX_DEGREES_EXTENT
    if is_mislabelled or not _is_in_degrees(converted):
        raise InputError(f"its coordinates do not fit its crs, {code}. {EXPORT_AS_WGS84}")
    return converted, code
