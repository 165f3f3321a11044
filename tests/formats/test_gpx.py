import numpy as np
import pytest
from drives import Drive, assert_damage_is_refused_or_harmless, columns_of, positions_of, saved

import trainview as tv
from trainview.formats.logs.gpx import read_gpx

DRIVE = Drive.from_seed(0)


def points(fixes, more="", tag="trkpt"):
    return "".join(
        f'<{tag} lat="{lat}" lon="{lon}">\n<ele>{height}</ele><time>{time}</time>{more}</{tag}>'
        for lon, lat, height, time in fixes
    )


def track(*segments, name=""):
    return f"<trk><name>{name}</name>{''.join(f'<trkseg>{part}</trkseg>' for part in segments)}</trk>"


def gpx(body, encoding="UTF-8"):
    return f'<?xml version="1.0" encoding="{encoding}"?><gpx xmlns="http://www.topografix.com/GPX/1/1">{body}</gpx>'


@pytest.mark.parametrize("seed", range(5))
def test_a_drive_is_read_back_with_a_break_at_each_segment(tmp_path, seed):
    drive = Drive.from_seed(seed)
    text = gpx(track("", points(drive.fixes[: 9 + seed]), "", points(drive.fixes[9 + seed :])))
    (record,) = read_gpx(text)
    drive.assert_is(record)
    assert list(record.breaks) == [9 + seed]
    drive.assert_replays(saved(tmp_path / "a.gpx", text))


def test_damage_is_refused_or_harmless(tmp_path):
    assert_damage_is_refused_or_harmless(tmp_path / "a.gpx", gpx(track(points(DRIVE.fixes))).encode())


@pytest.mark.parametrize("encoding", ["Shift_JIS", "UTF-16", "utf-8-sig"])
def test_any_declared_encoding_is_read(tmp_path, encoding):
    text = gpx(track(points(DRIVE.fixes), name="鈴鹿サーキット"), encoding)
    DRIVE.assert_replays(saved(tmp_path / "a.gpx", text, encoding))


def test_any_prefix_is_read():
    body = track(points(DRIVE.fixes)).replace("<", "<g:").replace("<g:/", "</g:")
    DRIVE.assert_is(*read_gpx(f'\n<g:gpx xmlns:g="http://www.topografix.com/GPX/1/0">{body}</g:gpx>'))


def test_numbers_in_children_and_extensions_are_columns_and_words_are_not():
    more = (
        "<speed>4.5</speed><name>001</name><fix>3d</fix><hdop>1.2</hdop><extensions><mode>car</mode>"
        "<ns3:TrackPointExtension><ns3:hr>140</ns3:hr></ns3:TrackPointExtension></extensions>"
    )
    (record,) = read_gpx(gpx(track(points(DRIVE.fixes[:1]) + points(DRIVE.fixes[1:], more))))
    extras = record.columns[4:]
    found = [(column.name, column.unit, column.values[1]) for column in extras]
    assert found == [("speed", "m/s", 4.5), ("hdop", "", 1.2), ("hr", "bpm", 140)]
    assert all(np.isnan(column.values[0]) for column in extras)


def test_an_accelerometer_does_not_place_the_line(tmp_path):
    more = "<extensions><x>{0}</x><y>{0}</y><z>{0}</z></extensions>"
    body = "".join(points([(*fix[:2], 0, fix[3])], more.format(n % 7)) for n, fix in enumerate(DRIVE.fixes))
    path = saved(tmp_path / "a.gpx", gpx(track(body)))
    DRIVE.assert_replays(path)
    assert tv.load_track(path).position(50)[2] == 0


def test_each_track_and_route_is_a_record_and_waypoints_count_only_alone():
    waypoints = points(DRIVE.fixes, tag="wpt")
    route = f"<rte><name>plan</name>{points(DRIVE.fixes[:5], tag='rtept')}</rte>"
    records = read_gpx(gpx(waypoints + route + track(points(DRIVE.fixes), name=" first\n run") + track("")))
    assert [record.name for record in records] == ["first run", "plan"]
    DRIVE.assert_is(*read_gpx(gpx(waypoints)))


def test_heights_that_are_all_zero_are_not_known():
    (record,) = read_gpx(gpx(track(points((lon, lat, 0, "") for lon, lat, *_ in DRIVE.fixes))))
    assert list(columns_of(record)) == ["lat", "lon"]
    assert len(positions_of(record)) == len(DRIVE.fixes)


def test_an_unreadable_time_among_good_ones_is_missing():
    (record,) = read_gpx(gpx(track(points(DRIVE.fixes))).replace(DRIVE.times[3], "unknown"))
    clock = columns_of(record)["t"]
    assert not clock.fault and np.flatnonzero(np.isnan(clock.values)).tolist() == [3]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('<!DOCTYPE gpx [<!ENTITY a "b">]><gpx>&a;</gpx>', "DOCTYPE"),
        (gpx("<a>" * 100 + "</a>" * 100), "nested too deeply"),
        (gpx(track(points([(139, "north", 0, "")] * 3))), "'north' for a number"),
        (gpx(track(points((*fix[:3], "soon") for fix in DRIVE.fixes))), "'soon'"),
        (
            gpx(track("".join(points(DRIVE.fixes[:1], f"<a{n}>1</a{n}>") for n in range(201)))),
            "kinds of value",
        ),
    ],
    ids=["doctype", "depth", "latitude", "times", "properties"],
)
def test_bad_files_are_refused_by_cause(tmp_path, text, words):
    with pytest.raises(tv.InputError, match=words):
        tv.load_track(saved(tmp_path / "a.gpx", text))
