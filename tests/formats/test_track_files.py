import numpy as np
import pytest
from figures import circle, coaster, figure_eight, painted, stroke, wave, write_csv

import trainview as tv
from trainview.exporting.track_table import write_points
from trainview.loading.api import read_track

ROWS = [f"{x:.3f},{y:.3f}" for x, y in circle(25, 40)]
CLEAN = "\n".join(["x,y", *ROWS])


def same_track(a, b, tolerance=1e-6):
    assert (a.closed, a.width) == (b.closed, pytest.approx(b.width))
    s = np.linspace(0, a.length, 500)
    np.testing.assert_allclose(a.position(s), b.position(s), atol=tolerance * a.length)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";").replace(".", ",").encode(),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", "  ").encode(),
        CLEAN.replace("\n", "\r\n\r\n").upper().encode("utf-8-sig"),
        ("コース図 2027\n,\n" + CLEAN + "\n,\n").encode("shift-jis"),
        ("# " + CLEAN.replace(",", ", ")).encode(),
        ('"' + CLEAN.replace(",", '","').replace("\n", '"\n"') + '"').encode(),
        "\n".join(["note,y,x", *(f"ok,{row.split(',')[1]},{row.split(',')[0]}" for row in ROWS)]).encode(),
        CLEAN.replace("x,y", "x,y\nm,m").replace("-", "−").replace("5", "\uff15").encode(),
        CLEAN.replace("\n", ",\n").replace("x,y,", "x,y,z").encode(),
    ],
    ids=[
        "decimal commas",
        "tabs",
        "spaces",
        "windows",
        "title",
        "comment",
        "quotes",
        "order",
        "typed",
        "empty z",
    ],
)
def test_a_table_reads_alike_however_it_was_saved(tmp_path, content):
    (tmp_path / "clean.csv").write_text(CLEAN)
    (tmp_path / "saved.CSV").write_bytes(content)
    same_track(tv.load_track(tmp_path / "saved.CSV"), tv.load_track(tmp_path / "clean.csv"))


@pytest.mark.parametrize(
    ("points", "closed"),
    [
        (circle(), True),
        (circle()[:-8], True),
        (circle()[:150], False),
        (wave(), False),
        (circle()[::50], True),
    ],
)
def test_loops_are_told_from_open_lines(tmp_path, points, closed):
    assert tv.load_track(write_csv(tmp_path / "a.csv", points)).closed == closed


@pytest.mark.parametrize("apart", [0, 1e-14, 1e-9, 1e-6])
def test_a_point_written_twice_changes_nothing(tmp_path, apart):
    twice = np.insert(circle(), 7, circle()[7] + apart, axis=0)
    same_track(*(tv.load_track(write_csv(tmp_path / "a.csv", points)) for points in (twice, circle())))


def test_given_coordinates_and_heights_are_kept(tmp_path):
    points = coaster() + np.array([5e5, 4e6, 120])
    track = tv.load_track(write_csv(tmp_path / "a.csv", points))
    np.testing.assert_allclose(track.position([0, track.length]), points[[0, -1]], atol=1e-6)
    assert track.points[:, 2].max() == pytest.approx(140, abs=0.01)
    assert not tv.load_track(tmp_path / "a.csv", elevation="flat").points[:, 2].any()


@pytest.mark.parametrize(
    "track",
    [
        lambda: tv.load_track("knot"),
        lambda: tv.Track.from_points(coaster(), False),
        lambda: tv.Track.from_points(circle(), False, width=3),
    ],
    ids=["picture", "coaster", "open road whose ends nearly meet"],
)
def test_an_exported_track_opens_as_the_same_track(tmp_path, track):
    write_points(track := track(), tmp_path / "a.csv")
    same_track(tv.load_track(tmp_path / "a.csv"), track)


@pytest.fixture(scope="module")
def picture(tmp_path_factory):
    path = tmp_path_factory.mktemp("picture") / "eight.png"
    painted((stroke(figure_eight(200) + np.array([230, 120]), True, (500, 300), 5), (0, 0, 0))).save(path)
    return path


def test_each_way_of_giving_scale(picture):
    lap = tv.Track.from_points(figure_eight(200), True).length
    for options, scale in [
        ({"length": 30}, 30 / lap),
        ({"picture_width": 5}, 0.01),
        ({"line_width": 0.1}, 0.02),
    ]:
        assert tv.load_track(picture, **options).plan_length == pytest.approx(lap * scale, rel=0.01)
    assert "nominal" in read_track(picture)[0].note


def test_start_and_direction(picture):
    onward, back = (
        tv.load_track(picture, picture_width=500, start_at=(371, 20), reverse=way) for way in (False, True)
    )
    for track in (onward, back):
        np.testing.assert_allclose(track.position(0)[:2], [371 - 249.5, 149.5 - 20], atol=1)
    assert onward.tangent(0) @ back.tangent(0) < -0.95


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", b"x,y\n", "no rows"),
        ("a.csv", b"x,y\n1,1\n1,1\n", "one place"),
        ("a.csv", b"x,y\n1,1\n2,nan\n3,4\n", "point 2 lacks"),
        ("a.csv", b"x,y\n1,1\n2,1e999\n3,4\n", "infinite or too large"),
        ("a.csv", b"x,y\n1,1\n#DIV/0!,2\n3,4\n", "#DIV/0!"),
        ("a.csv", b"x,y\n0,0\n5,0\n10,0\n7,0\n7,9\n", "doubles back"),
        ("a.csv", b"x,y,z\n0,0,0\n0,0,0\n0,0,0\n", "positions are zero"),
        ("a.csv", b"0,0,1\n5,0,1\n9,4,1\n", "no names.*--columns"),
        ("a.csv", b"50.001,5.001\n50.002,5.001\n50.002,5.003\n", "could be degrees"),
        ("a.csv", b"x (furlongs),y (furlongs)\n0,0\n5,0\n", "--columns"),
        ("a.csv", b"lat,lon\n139.001,35.001\n139.002,35.002\n", "out of range"),
        ("a.csv", b'x,y\n0,0\n"5,0\n7,3\n9,9\n', "quotation mark"),
        ("a.csv", b"x\ty\n0.5\t0\n1,250\t7\n9\t9\n", "'1,250'"),
        ("a.csv", b'x,y\n5,7\n"1,250",7\n9,9\n', "thousands mark"),
        ("a.gpx", b"<gpx><trk>", "not valid GPX"),
        ("a.gpx", b'<!DOCTYPE gpx [<!ENTITY a "b">]><gpx/>', "DOCTYPE"),
        ("a.gpx", b"<gpx><trk/></gpx>", "no line"),
        ("a.geojson", b'{"type": "LineString", "coordinates": [1, 2]}', "not valid GeoJSON"),
        ("a.yaml", b"image: a.png", "not a ROS map"),
        ("a.csv", b"a,b\n1,1\n2,3\n", "x and y"),
        ("a.png", b"not a picture", "not a picture"),
        ("a.docx", b"text", "not known"),
    ],
)
def test_bad_files_are_refused_by_name(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(tv.InputError, match=f"{name}: .*{words}"):
        tv.load_track(tmp_path / name)
