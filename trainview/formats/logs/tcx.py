"""Garmin's Training Center XML, version 2, with its ActivityExtension."""

from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from trainview.errors import InputError
from trainview.formats.logs.geolines import GeoLine
from trainview.formats.logs.markup import leaf_texts, parse_recording
from trainview.formats.logs.record import Record

POSITION = ("LongitudeDegrees", "LatitudeDegrees", "AltitudeMeters")
# Tags whose unit is part of them, and the names that their columns get.
RENAMED = {"DistanceMeters": "Distance", "Watts": "Power"}
UNITS = {
    "distance": "m",
    "speed": "m/s",
    "heartrate": "bpm",
    "cadence": "rpm",
    "runcadence": "rpm",
    "power": "W",
}


def read_tcx(text: str) -> list[Record]:
    """Each activity and each course. Laps are distance splits and not circuits, so they give no marks."""
    root, remarks = parse_recording(text, "TCX", "Trackpoint")
    lines = [_line(activity, activity.findtext("Id", "")) for activity in root.iter("Activity")]
    lines += [_line(course, course.findtext("Name", "")) for course in root.iter("Course")]
    placed = [line for line in lines if np.isfinite(line.coordinates[:, 0]).sum() > 1]
    if not placed and any(len(line) > 1 for line in lines):
        raise InputError("its points have no positions, as in an indoor activity. Record it with GPS on.")
    return [replace(line, remarks=remarks).to_record("TCX", UNITS) for line in placed]


def _line(element: Element, name: str) -> GeoLine:
    """A lap's first `Track` carries on from the lap before. Any other begins after a pause."""
    first_tracks = {lap.find("Track") for lap in element.findall("Lap")}
    segments: list[list[dict[str, str]]] = [[]]
    for track in element.iter("Track"):
        if track not in first_tracks:
            segments.append([])
        segments[-1] += map(_cells, track.findall("Trackpoint"))
    return GeoLine.from_segments(segments, POSITION, name)


def _cells(point: Element) -> dict[str, str]:
    cells = {RENAMED.get(tag, tag): text for tag, text in leaf_texts(point, {"Value"}).items()}
    heart_rate = point.findtext("HeartRateBpm/Value", "").strip()
    return cells | {"HeartRate": heart_rate} if heart_rate else cells
