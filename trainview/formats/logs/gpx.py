"""GPX 1.0 and 1.1: https://www.topografix.com/gpx.asp"""

from collections.abc import Iterable
from dataclasses import replace
from xml.etree.ElementTree import Element

from trainview.formats.logs.geolines import GeoLine
from trainview.formats.logs.markup import leaf_texts, parse_recording
from trainview.formats.logs.record import Record

# These hold words, even where they look like numbers: a point may be called 001, and a fix may be 3d.
TEXT_TAGS = frozenset({"name", "cmt", "desc", "src", "sym", "type", "fix", "text", "url", "urlname"})
UNITS = {
    # GPX itself
    "speed": "m/s",
    "course": "deg",
    "magvar": "deg",
    "geoidheight": "m",
    "ageofdgpsdata": "s",
    # Garmin's TrackPointExtension and PowerExtension
    "bearing": "deg",
    "hr": "bpm",
    "cad": "rpm",
    "atemp": "°C",
    "wtemp": "°C",
    "depth": "m",
    "powerinwatts": "W",
    # Strava, and Cluetrust's gpxdata
    "power": "W",
    "cadence": "rpm",
    "distance": "m",
}


def read_gpx(text: str) -> list[Record]:
    """Its tracks, with their segments joined, and its routes; or else its waypoints as one line."""
    root, remarks = parse_recording(text, "GPX", "trkpt")
    lines = []
    for track in root.iter("trk"):
        segments = [segment.findall("trkpt") for segment in (track, *track.findall("trkseg"))]
        lines.append(_line(segments, track.findtext("name", "")))
    for route in root.iter("rte"):
        lines.append(_line([route.findall("rtept")], route.findtext("name", "")))
    if not any(len(line) > 1 for line in lines):
        lines = [_line([root.findall("wpt")], "")]
    return [replace(line, remarks=remarks).to_record("GPX", UNITS) for line in lines if len(line) > 1]


def _line(segments: Iterable[Iterable[Element]], name: str) -> GeoLine:
    cells = [[_cells(point) for point in segment] for segment in segments]
    return GeoLine.from_segments(cells, ("lon", "lat", "ele"), name)


def _cells(point: Element) -> dict[str, str]:
    return leaf_texts(point, TEXT_TAGS) | {key: point.get(key, "") for key in ("lat", "lon")}
