import json

import numpy as np
import pytest
from drives import START, Drive, assert_damage_is_refused_or_harmless, columns_of, positions_of, saved
from pyproj import Transformer

import trainview as tv
from trainview.formats.logs.geojson import read_geojson

DRIVE = Drive.from_seed(0, place=(139.7, 35.7))


def feature(kind, positions, **properties):
    return {"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": positions}}


def geojson(*features, crs=None):
    named = {"type": "name", "properties": {"name": crs}} if isinstance(crs, str) else crs
    return json.dumps({"type": "FeatureCollection", "crs": named, "features": features})


def points(drive, **properties):
    return [feature("Point", fix[:3], time=fix[3], **properties) for fix in drive.fixes]


def in_halves(values):
    return [values[:20], values[20:]]


WRITERS = {
    "coordTimes": lambda drive: [feature("LineString", drive.positions, coordTimes=drive.times)],
    "coordinateProperties": lambda drive: [
        feature(
            "LineString", drive.positions, time=drive.times[0], coordinateProperties={"times": drive.times}
        )
    ],
    "segments": lambda drive: [
        feature("MultiLineString", in_halves(drive.positions), coordTimes=in_halves(drive.times))
    ],
    "flat times": lambda drive: [feature("MultiLineString", in_halves(drive.positions), times=drive.times)],
    "points": points,
    "points and line": lambda drive: [feature("LineString", drive.positions), *points(drive)],
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("writer", WRITERS)
def test_a_drive_is_read_back_wherever_its_times_are(tmp_path, writer, seed):
    drive = Drive.from_seed(seed)
    text = geojson(*WRITERS[writer](drive))
    (record,) = read_geojson(text)
    drive.assert_is(record)
    assert list(record.breaks) == ([20] if "MultiLineString" in text else [])
    drive.assert_replays(saved(tmp_path / "a.geojson", text))


@pytest.mark.parametrize("writer", ["segments", "points"])
def test_damage_is_refused_or_harmless(tmp_path, writer):
    text = geojson(*WRITERS[writer](DRIVE), crs="EPSG:4326")
    assert_damage_is_refused_or_harmless(tmp_path / "a.geojson", text.encode(), 40)


def test_times_may_be_milliseconds(tmp_path):
    times = [1000 * (int(START.timestamp()) + n) for n in range(len(DRIVE.fixes))]
    text = geojson(feature("LineString", DRIVE.positions, coordTimes=times))
    DRIVE.assert_replays(saved(tmp_path / "a.json", text))


def test_points_as_gdal_writes_them_keep_their_heights_times_and_numbers():
    features = [
        feature("Point", [lon, lat], ele=height, time=f"{time[:10].replace('-', '/')} {time[11:19]}+00")
        for lon, lat, height, time in DRIVE.fixes
    ]
    for point in features:
        point["properties"] |= {"name": "001", "magvar": None, "sym": "Flag", "Speed (km/h)": 36}
    (record,) = read_geojson(geojson(*features))
    assert [column.name for column in record.columns] == ["lat", "lon", "ele", "time", "Speed"]
    columns = columns_of(record)
    assert columns["t"].values[0] == START.timestamp() and columns["Speed"].unit == "km/h"
    assert columns["ele"].role is None and columns["ele"].values[0] == DRIVE.positions[0][2]


def test_untimed_pieces_are_one_line_only_where_they_meet():
    pieces = [DRIVE.positions[:10], DRIVE.positions[9:20], DRIVE.positions[25:]]
    first, second = read_geojson(geojson(feature("MultiLineString", pieces, Name="road")))
    np.testing.assert_array_equal(positions_of(first), DRIVE.positions[:20])
    assert (first.name, second.name) == ("road", "road")


def test_times_that_do_not_match_the_points_are_left_out_with_a_remark():
    (record,) = read_geojson(geojson(feature("LineString", DRIVE.positions, coordTimes=DRIVE.times[1:])))
    assert "t" not in columns_of(record) and "times" in record.remarks[0]


@pytest.mark.parametrize(
    ("crs", "code"),
    [
        ("urn:ogc:def:crs:OGC:1.3:CRS84", 4326),
        ("urn:ogc:def:crs:EPSG::4326", 4326),
        ("urn:ogc:def:crs:EPSG::32654", 32654),
        ("urn:ogc:def:crs:EPSG::6677", 6677),  # Japan's plane system, whose first axis is north
        ("EPSG:4301", 4301),  # the Tokyo datum, 450 m off
        ("http://www.opengis.net/def/crs/EPSG/0/3857", 3857),
        ({"type": "EPSG", "properties": {"code": 32654}}, 32654),
    ],
)
def test_a_crs_is_converted(crs, code):
    lons, lats, heights = np.transpose(DRIVE.positions)
    east, north = Transformer.from_crs(4326, code, always_xy=True).transform(lons, lats)
    line = feature("LineString", np.c_[east, north, heights].tolist(), coordTimes=DRIVE.times)
    DRIVE.assert_is(*read_geojson(geojson(line, crs=crs)))


def test_latitude_may_come_first_where_the_crs_and_the_values_say_so():
    line = feature("LineString", [[lat, lon, height] for lon, lat, height in DRIVE.positions])
    (record,) = read_geojson(geojson(line, crs="EPSG:4326"))
    np.testing.assert_allclose(positions_of(record), DRIVE.positions)


def test_heights_in_a_grid_of_feet_are_feet():
    line = feature("LineString", [[1e6, 2e5, 100], [1e6, 2.01e5, 100]])
    (record,) = read_geojson(geojson(line, crs="EPSG:2263"))
    assert columns_of(record)["z"].values == pytest.approx(30.48, abs=1e-3)


@pytest.mark.parametrize(
    ("positions", "crs", "words"),
    [
        ([[380_000, 3_950_000], [380_100, 3_950_000]], None, "no crs"),
        ([[35, 139], [35.1, 139]], None, "longitude first"),
        (DRIVE.positions, "EPSG:999999", "'EPSG:999999' is not known"),
        (DRIVE.positions, "+init=grid:1", "'.init=grid:1' is not known"),
        (DRIVE.positions, {"type": "link", "properties": {"href": "a.prj"}}, "'a.prj' is not known"),
        (DRIVE.positions, "EPSG:4978", "not one of a map"),
        (DRIVE.positions, "EPSG:32654", "do not fit"),
        ([[380_000, 3_950_000], [380_100, 3_950_000]], "EPSG:4326", "do not fit"),
        ([[139], [35]], None, "not valid GeoJSON"),
        ([[139, 35], [np.inf, 35]], None, "infinite"),
    ],
)
def test_bad_files_are_refused_by_cause(tmp_path, positions, crs, words):
    with pytest.raises(tv.InputError, match=words):
        tv.load_track(saved(tmp_path / "a.geojson", geojson(feature("LineString", positions), crs=crs)))
