"""Two laps of an oval with a hill, in each format of GPS log."""

import json
import struct
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import reduce
from io import BytesIO
from operator import xor
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
from fitdecode.utils import compute_crc
from logs import oval

LAP_M = 766
START = datetime(2026, 5, 1, 10, 3, tzinfo=UTC)
FIT_EPOCH = datetime(1989, 12, 31, tzinfo=UTC)
BASE_TYPES = {"e": 0x00, "B": 0x02, "H": 0x84, "i": 0x85, "I": 0x86, "8s": 0x07}


@dataclass(frozen=True)
class Fix:
    time: datetime
    lat: float
    lon: float
    x: float
    y: float
    speed: float
    height: float


def _fixes():
    log = oval(1, 100)
    heights = 50 + 3 * np.sin(2 * np.pi * log["t"] / 50)
    rows = np.c_[log["t"], log["lat"], log["lon"], log["x"], log["y"], log["speed"], heights].round(7)
    return [Fix(START + timedelta(seconds=seconds), *rest) for seconds, *rest in rows.tolist()]


FIXES = _fixes()


def csv(fixes):
    return "time,lat,lon,alt\n" + "".join(f"{fix.time},{fix.lat},{fix.lon},{fix.height}\n" for fix in fixes)


def gpx(fixes):
    points = "".join(
        f'<trkpt lat="{fix.lat}" lon="{fix.lon}"><ele>{fix.height}</ele>'
        + (f"<time>{fix.time.isoformat()}</time>" if fix.time else "")
        + f"<speed>{fix.speed}</speed></trkpt>\n"
        for fix in fixes
    )
    return f"<gpx><trk><trkseg>\n{points}</trkseg></trk></gpx>"


def tcx(fixes):
    points = "".join(
        f"<Trackpoint><Time>{fix.time.isoformat()}</Time><Position><LatitudeDegrees>{fix.lat}</LatitudeDegrees>"
        f"<LongitudeDegrees>{fix.lon}</LongitudeDegrees></Position>"
        f"<AltitudeMeters>{fix.height}</AltitudeMeters></Trackpoint>\n"
        for fix in fixes
    )
    return f"<TrainingCenterDatabase><Activity><Lap><Track>\n{points}</Track></Lap></Activity></TrainingCenterDatabase>"


def kml(geometry):
    return f"<kml><Placemark>{geometry}</Placemark></kml>"


def kml_track(fixes):
    points = "".join(
        f"<when>{fix.time.isoformat()}</when><gx:coord>{fix.lon} {fix.lat} {fix.height}</gx:coord>\n"
        for fix in fixes
    )
    return f"<gx:Track>\n{points}</gx:Track>"


def kmz(text):
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        archive.writestr(ZipInfo("doc.kml"), text, ZIP_DEFLATED)
    return file.getvalue()


def feature(kind, coordinates, **properties):
    geometry = {"type": kind, "coordinates": coordinates}
    return json.dumps({"type": "Feature", "properties": properties, "geometry": geometry})


def nmea(fixes):
    bodies = []
    for fix in fixes:
        latitude, longitude = (100 * int(angle) + angle % 1 * 60 for angle in (fix.lat, fix.lon))
        position = f"{latitude:010.5f},N,{longitude:011.5f},E"
        bodies.append(f"GNRMC,{fix.time:%H%M%S},A,{position},{fix.speed * 1.944:.2f},,{fix.time:%d%m%y},,,A")
        bodies.append(f"GNGGA,{fix.time:%H%M%S},{position},1,09,0.9,{fix.height:.1f},M,39.0,M,,")
    return "".join(f"${body}*{reduce(xor, body.encode()):02X}\n" for body in bodies)


def vbo(fixes, clock=lambda time: f"{time:%H%M%S}.00", per_degree=60):
    rows = "".join(
        f"{clock(fix.time)} {per_degree * fix.lat:+.7f} {-per_degree * fix.lon:+.7f} {fix.height:+.2f}\n"
        for fix in fixes
    )
    return f"[column names]\ntime lat long height\n\n[data]\n{rows}"


def fit(fixes):
    def record(fix):
        seconds = max(round((fix.time - FIT_EPOCH).total_seconds()), 0)
        latitude, longitude = (round(angle * 2**31 / 180) for angle in (fix.lat, fix.lon))
        height = round(5 * max(fix.height + 500, 0))
        return fit_message(
            20, [(253, "I", seconds), (0, "i", latitude), (1, "i", longitude), (2, "H", height)]
        )

    return fit_file(map(record, fixes))


def fit_message(number, fields, developer_value=None):
    """A definition and its data. `fields` has each field's number, struct code (or e for an enum) and value."""
    cells = [struct.pack("<" + code.replace("e", "B"), value) for _, code, value in fields]
    definition = struct.pack("<BBHB", 0, 0, number, len(fields))
    for (field, code, _), cell in zip(fields, cells):
        definition += bytes([field, len(cell), BASE_TYPES[code]])
    if developer_value is None:
        return b"\x40" + definition + b"\0" + b"".join(cells)
    return (
        b"\x60" + definition + bytes([1, 0, 2, 0, 0]) + b"".join(cells) + struct.pack("<H", developer_value)
    )


def fit_file(messages):
    body = b"".join(messages)
    data = struct.pack("<BBHI4s", 12, 0x20, 2100, len(body), b".FIT") + body
    return data + struct.pack("<H", compute_crc(data))
