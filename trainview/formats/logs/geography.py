"""Logs from GPX and GeoJSON files, one for each line in them."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError, require_max_size
from trainview.formats.logs.cells import BadCell, values_of
from trainview.formats.logs.record import Log
from trainview.formats.logs.repairs import DAY, without_gaps

MAX_BYTES = 40_000_000  # parsed, a file takes up to twenty times its size


def read_gpx(path: Path) -> list[Log]:
    """Its tracks, with their segments joined, and its routes; or else its waypoints as one line."""
    try:
        root = ElementTree.fromstring(_content(path).lstrip(), ElementTree.XMLParser(target=_Undeclared()))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"it is not valid GPX ({error}). Export it again.") from None
    space = root.tag[: root.tag.find("}") + 1]
    lines = [
        (line.findtext(f"{space}name", ""), list(line.iter(f"{space}{kind}pt")))
        for kind in ("trk", "rte")
        for line in root.iter(space + kind)
    ]
    lines = [line for line in lines if len(line[1]) > 1] or [("", root.findall(f"{space}wpt"))]
    logs = []
    for name, points in (line for line in lines if len(line[1]) > 1):
        texts = {role: [point.get(role, "") for point in points] for role in ("lat", "lon")}
        for role, tag in (("z", "ele"), ("t", "time")):
            texts[role] = [point.findtext(space + tag, "").strip() for point in points]
        try:
            channels = {role: values_of(cells) for role, cells in texts.items()}
            days = np.array([time[:10] for time in texts["t"]], "datetime64[D]")
        except BadCell as bad:
            raise InputError(f"point {bad.index + 1} has {bad.cell[:40]!r} for a number. Mend it.") from None
        except ValueError:
            raise InputError(
                "its dates are not written as GPX has them, like 2027-01-31. Export it again."
            ) from None
        times = channels.pop("t") + DAY * days.astype(float)
        timed = np.isfinite(times).all() and (np.diff(times) >= 0).all()
        logs.append(_log(name, channels | {"t": times - times[0] + DAY} if timed else channels))
    return logs


def read_geojson(path: Path) -> list[Log]:
    """Its line strings and its polygons' outlines; or else its points as one line."""
    try:
        shapes = list(_shapes(json.loads(_content(path)), ""))
        lines = [(name, line) for name, line in shapes if len(line) > 1]
        lines = lines or [("", [point for _, line in shapes for point in line])]
        arrays = [
            (name, np.array([[*point, None][:3] for point in line], float)) for name, line in lines if line
        ]
        return [_log(name, {"lat": line[:, 1], "lon": line[:, 0], "z": line[:, 2]}) for name, line in arrays]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError) as error:
        raise InputError(f"it is not valid GeoJSON ({error!s:.80}). Export it again.") from None


class _Undeclared(ElementTree.TreeBuilder):
    def doctype(self, *_: object) -> None:
        raise ValueError("GPX has no DOCTYPE, and its entities could fill the memory")


def _content(path: Path) -> bytes:
    require_max_size(path, MAX_BYTES, "Keep only the part that you need.")
    return path.read_bytes()


def _shapes(item: Any, name: str) -> Iterator[tuple[str, list[Any]]]:
    properties = {key.lower(): value for key, value in (item.get("properties") or {}).items()}
    name = str(properties.get("name") or name)
    for part in (
        *item.get("features", ()),
        *item.get("geometries", ()),
        *filter(None, [item.get("geometry")]),
    ):
        yield from _shapes(part, name)
    points = item.get("coordinates")
    match item.get("type") if points else None:
        case "Point":
            yield name, [points]
        case "LineString" | "MultiPoint":
            yield name, points
        case "Polygon":
            yield name, points[0]
        case "MultiPolygon":
            yield from ((name, polygon[0]) for polygon in points)
        case "MultiLineString":
            lines = points[:1]
            for line in points[1:]:  # pieces that meet end to start are one line
                lines[-1:] = [lines[-1] + line[1:]] if lines[-1][-1] == line[0] else [lines[-1], line]
            yield from ((name, line) for line in lines)


def _log(name: str, channels: dict[str, Array]) -> Log:
    if not np.nan_to_num(channels["z"]).any():  # zeros stand for heights that are not known
        del channels["z"]
    log = without_gaps(Log(channels, "", " ".join(name.split())[:60]), ["lat", "lon"])
    return replace(log, note=", ".join(log.channels) + log.note)
