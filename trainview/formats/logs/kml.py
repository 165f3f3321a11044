"""KML 2.2 and 2.3, with Google's `gx` extensions, and KMZ, which is KML in a zip file."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.logs.geolines import (
    GeoLine,
    concatenate,
    distinct_lines,
    join_touching,
    read_coordinates,
)
from trainview.formats.logs.limits import MAX_MARKUP_BYTES, MB, TOO_LARGE
from trainview.formats.logs.markup import parse_xml, text_of
from trainview.formats.logs.record import Record
from trainview.formats.logs.text import decode

# A damaged or encrypted archive raises any of these.
ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError, OverflowError)
RING_PATHS = ("LinearRing", ".//MultiGeometry/LinearRing", ".//outerBoundaryIs/LinearRing")
TIME_PATHS = ("TimeStamp/when", "TimeSpan/begin")


def read_kml(text: str) -> list[Record]:
    """Its tracks, its paths and its polygons' outlines; or else its points as one line."""
    return _records([parse_xml(text, "KML")])


def read_kmz(path: Path) -> list[Record]:
    """The lines of every KML file in it. The main one often only links to the others."""
    with path.open("rb") as file:
        try:
            with ZipFile(file) as archive:
                documents = _unpack(archive)
        except ZIP_ERRORS as error:
            raise InputError(f"it is not valid KMZ ({error!s:.80}). Export it again.") from None
    if not documents:
        raise InputError("it has no KML file in it. Export it again.")
    return _records([parse_xml(decode(document), "KML") for document in documents])


def _unpack(archive: ZipFile) -> list[bytes]:
    """The sizes that an archive declares may be false, so the limit is on what is really unpacked."""
    documents = []
    room = MAX_MARKUP_BYTES
    for member in filter(_is_kml, archive.infolist()):
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others are unpacked with no limit
            raise BadZipFile("it is not compressed as KMZ is")
        with archive.open(member) as stream:
            documents.append(stream.read(room + 1))
        room -= len(documents[-1])
        if room < 0:
            raise InputError(f"unpacked, it is larger than {MAX_MARKUP_BYTES // MB} MB. {TOO_LARGE}")
    return documents


def _is_kml(member: ZipInfo) -> bool:
    """macOS adds a file of attributes for each real one, with the same suffix."""
    return member.filename.lower().endswith(".kml") and not member.filename.startswith("__MACOSX/")


def _records(roots: Sequence[Element]) -> list[Record]:
    paths: list[GeoLine] = []
    others: list[GeoLine] = []
    points: list[GeoLine] = []
    for placemark in (placemark for root in roots for placemark in root.iter("Placemark")):
        name = placemark.findtext("name", "")
        paths += [_shape(path, name) for path in placemark.iter("LineString")]
        others += [_shape(ring, name) for path in RING_PATHS for ring in placemark.iterfind(path)]
        tracks = [_track(track, name) for track in placemark.iter("Track")]
        if tracks:
            others.append(concatenate(tracks, pauses=True))
        points += [_point(point, placemark) for point in placemark.iter("Point")]
    # A path that is coloured by speed has a placemark for each piece.
    lines = distinct_lines([*join_touching(paths), *others], [point for point in points if len(point)])
    if not lines and any(root.find(".//NetworkLink") is not None for root in roots):
        raise InputError(
            "it only links to another file (a NetworkLink), and links are not followed. Export the data itself."
        )
    return [line.to_record("KML") for line in lines]


def _coordinates(positions: Sequence[Sequence[str]]) -> Array:
    """(N, 3). A position may lack its height, or be empty where there was no fix."""
    for position in positions:
        if len(position) not in (0, 2, 3):
            raise InputError(
                f"it has {','.join(position)!r:.60} for a longitude, a latitude and a height. Export it again."
            )
    padded = [(*position, "", "", "") for position in positions]
    return read_coordinates(*([position[axis] for position in padded] for axis in range(3)))


def _shape(geometry: Element, name: str) -> GeoLine:
    """Spaces part the positions. Google Earth also accepts them around the commas."""
    text = ",".join(part.strip() for part in geometry.findtext("coordinates", "").split(","))
    line = GeoLine(_coordinates([position.split(",") for position in text.split()]), name=name)
    return _on_the_ground(line, geometry)


def _on_the_ground(line: GeoLine, geometry: Element) -> GeoLine:
    """Heights above the ground are not the road's. Programs use them to lift a line, or to draw speed as a wall."""
    if not geometry.findtext("altitudeMode", "").strip().startswith("relative"):
        return line
    remarks = [*line.remarks, "its heights were left out, because they are measured from the ground"]
    has_heights = np.nan_to_num(line.coordinates[:, 2]).any()
    return (
        replace(line, coordinates=line.coordinates * [1, 1, np.nan], remarks=remarks) if has_heights else line
    )


def _point(point: Element, placemark: Element) -> GeoLine:
    cells = {data.get("name", ""): data.findtext("value", "").strip() for data in placemark.iter("Data")}
    cells |= {data.get("name", ""): text_of(data) for data in placemark.iter("SimpleData")}
    times = [text_of(time) for path in TIME_PATHS for time in placemark.iterfind(path)]
    if times:
        cells["time"] = times[0]
    shape = _shape(point, "")
    return replace(shape, properties={key: [cell] * len(shape) for key, cell in cells.items()})


def _track(track: Element, name: str) -> GeoLine:
    positions = [text_of(coord).replace(",", " ").split() for coord in track.findall("coord")]
    times = [text_of(when) for when in track.findall("when")]
    if times and len(times) != len(positions):
        raise InputError(
            f"a track in it has {len(times):,} times for {len(positions):,} positions. Export it again."
        )
    properties = {}
    remarks = []
    for array in track.iter("SimpleArrayData"):
        key = array.get("name", "")
        cells = [text_of(value) for value in array.findall("value")]
        if len(cells) == len(positions):
            properties[key] = cells
        elif cells:
            remarks.append(f"{key:.40} was left out, because it does not have a value for each point")
    if times:
        properties["time"] = times
    return _on_the_ground(GeoLine(_coordinates(positions), properties, name, remarks=remarks), track)
