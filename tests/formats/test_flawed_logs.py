"""Logs with the flaws that devices and programs really give them. Each reads as the clean one, or is refused."""

import gzip
from dataclasses import replace

import numpy as np
import pytest
from gps_files import FIXES, LAP_M, csv, feature, fit, gpx, kml, kml_track, nmea, tcx, vbo

import trainview as tv
from trainview.formats.logs.readers import read_records

WRITERS = {
    "a.gpx": gpx,
    "a.tcx": tcx,
    "a.kml": lambda fixes: kml(kml_track(fixes)),
    "a.nmea": nmea,
    "a.vbo": vbo,
    "a.fit": fit,
    "a.csv": csv,
}
RING = [[fix.lon, fix.lat] for fix in FIXES[:51]]


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def changed(rows, **values):
    return [replace(fix, **values) if row in rows else fix for row, fix in enumerate(FIXES)]


def check_run(path, seconds=100):
    run = tv.load_run(path)
    assert run.duration == pytest.approx(seconds)
    assert run.length == pytest.approx(LAP_M * seconds / 50, rel=0.01)
    return run


def check_lap(path):
    track = tv.load_track(path)
    assert track.closed and track.length == pytest.approx(LAP_M, rel=0.01)
    return track


@pytest.mark.parametrize("height", [0, -9999])
@pytest.mark.parametrize("name", WRITERS)
def test_a_height_that_stands_for_none_makes_no_cliff(saved, name, height):
    run = check_run(saved(name, WRITERS[name](changed([0, 1, 2, 40], height=height))))
    assert np.ptp(run.points[:, 2]) == pytest.approx(6, abs=0.3)


@pytest.mark.parametrize("height", [9.9999996e24, "undefined"])
def test_a_height_that_is_no_number_is_passed_over(saved, height):
    check_run(saved("a.gpx", gpx(changed([40], height=height))))


def test_a_path_that_comes_down_to_the_sea_keeps_its_zeros(saved):
    fixes = [replace(fix, height=max(round(10 * (fix.height - 50)), 0)) for fix in FIXES]
    (record,) = read_records(saved("a.gpx", gpx(fixes)))
    assert record.columns[2].values.tolist() == [fix.height for fix in fixes]


def test_a_speed_of_minus_one_is_none(saved):
    run = check_run(saved("a.gpx", gpx(changed([40], speed=-1))))
    assert run.speed(40) == pytest.approx(FIXES[40].speed, rel=0.02)


@pytest.mark.parametrize(("name", "seconds"), [("a.gpx", 98), ("a.fit", 98), ("a.nmea", 100)])
def test_fixes_from_before_the_date_was_set_do_not_add_years(saved, name, seconds):
    unset = [replace(fix, time=fix.time.replace(year=1980)) for fix in FIXES[:2]]
    check_run(saved(name, WRITERS[name](unset + FIXES[2:])), seconds)


@pytest.mark.parametrize("untimed", [range(1, 50), range(25, 51)])
def test_a_route_with_few_times_keeps_its_whole_shape(saved, untimed):
    check_lap(saved("a.gpx", gpx(changed(untimed, time=None)[:51])))


@pytest.mark.parametrize("name", ["a.gpx", "a.tcx"])
def test_a_recording_that_was_never_ended_keeps_its_whole_points(saved, name):
    text = WRITERS[name](FIXES)
    cut_in_the_last_height = text[: text.rindex(">5") + 2] + "\0" * 100
    assert "cut short" in check_run(saved(name, cut_in_the_last_height), 99).note


def test_a_doctype_that_defines_nothing_is_harmless(saved):
    check_run(saved("a.kml", "<!DOCTYPE kml>" + kml(kml_track(FIXES))))


def test_heights_above_the_ground_are_not_the_roads(saved):
    wall = " ".join(f"{fix.lon},{fix.lat},{10 * fix.speed}" for fix in FIXES[:51])
    line = f"<LineString><altitudeMode>relativeToGround</altitudeMode><coordinates>{wall}</coordinates></LineString>"
    check_lap(saved("a.kml", kml(line)))


@pytest.mark.parametrize("name", ["a.nmea", "a.log", "a.ubx"])
def test_sentences_are_found_among_binary_messages(saved, name):
    random = np.random.default_rng(0)
    check_run(saved(name, b"".join(random.bytes(100) + nmea([fix]).encode() for fix in FIXES)))


def test_a_vbo_clock_may_count_plain_seconds(saved):
    text = vbo(FIXES, clock=lambda time: f"{3600 * time.hour + 60 * time.minute + time.second:06}.00")
    check_run(saved("a.vbo", text))


def test_a_fit_file_that_was_never_saved_opens(saved):
    data = fit(FIXES)
    check_run(saved("a.fit", data[:4] + bytes(4) + data[8:-2]))


def test_text_is_known_under_a_binary_suffix(saved):
    table = "t\tx\ty\n" + "".join(f"{row}\t{fix.x}\t{fix.y}\n" for row, fix in enumerate(FIXES))
    check_run(saved("a.xls", table))
    check_run(saved("a.kmz", kml(kml_track(FIXES))))


def test_geojson_may_be_a_list_or_have_a_feature_on_each_row(saved):
    points = [feature("Point", [fix.lon, fix.lat], time=fix.time.isoformat()) for fix in FIXES]
    check_run(saved("a.geojson", f"[{','.join(points)}]"))
    check_run(saved("a.geojsonl", "\n".join(points)))


@pytest.mark.parametrize("height", [[], [50]])
def test_a_geojson_position_may_end_with_its_time(saved, height):
    positions = [[fix.lon, fix.lat, *height, fix.time.timestamp()] for fix in FIXES]
    check_run(saved("a.geojson", feature("LineString", positions)))


def test_the_ways_of_a_circuit_are_joined_in_any_order_but_not_at_a_junction(saved):
    ways = [feature("LineString", RING[start : start + 11]) for start in (20, 0, 40, 10, 30)]
    check_lap(saved("a.geojson", "\n".join(ways)))
    pit_lane = feature("LineString", [RING[10], [139, 35], RING[30]])
    records = read_records(saved("a.geojson", "\n".join([*ways, pit_lane])))
    assert sorted(len(record.columns[0].values) for record in records) == [3, 21, 31]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.vbo", vbo(FIXES, per_degree=1), "look like degrees"),
        (
            "a.geojson",
            feature("LineString", [[fix.x / 100, fix.y / 100] for fix in FIXES]),
            "look like metres",
        ),
        ("a.json", '[{"x": 1, "y": 2}]', "no line or point of GeoJSON"),
        ("a.gpx.gz", gzip.compress(gpx(FIXES).encode()), "Unpack it"),
    ],
    ids=["degrees", "metres", "json", "gzip"],
)
def test_what_would_be_misread_is_refused_by_its_cause(saved, name, content, words):
    with pytest.raises(tv.InputError, match=words):
        tv.load_track(saved(name, content))


@pytest.mark.parametrize("columns", ["t,x,y", "x,y,heading"])
def test_three_columns_of_a_npy_file_are_not_always_a_position(tmp_path, columns):
    x, y = np.array([(fix.x, fix.y) for fix in FIXES[:51]]).T
    values = {"t": np.arange(51), "x": x, "y": y, "heading": np.arctan2(np.gradient(y), np.gradient(x))}
    np.save(tmp_path / "a.npy", np.stack([values[name] for name in columns.split(",")], axis=1))
    with pytest.raises(tv.InputError, match="Name them in order"):
        tv.load_track(tmp_path / "a.npy")
    assert tv.load_track(tmp_path / "a.npy", columns=columns).length == pytest.approx(LAP_M, rel=0.01)
