import json

import numpy as np
import pytest
from figures import circle, coaster, figure_eight, painted, stroke, wave
from logs import COURSE, apart, lap, write
from scipy.signal import lfilter

import trainview as tv
from trainview.exporting.track_table import write_points
from trainview.loading.api import read_track
from trainview.track.corners import tightest_radius
from trainview.track.crossings import find_crossings

RING = circle(25, 60)


def saved(tmp_path, head, rows, name="a.csv"):
    (tmp_path / name).write_text("\n".join([head, *rows, ""]), "utf-8")
    return tmp_path / name


@pytest.mark.parametrize(
    ("head", "row", "scale", "columns"),
    [
        ("", "{0} {1}", 1, None),
        ("Course 1", "{0}   {1}", 1, None),
        ("# made by a tool\n# 2027\n# s_m; x_m; y_m", "0;{0};{1}", 1, None),
        ("x_mm,y_mm", "{0},{1}", 1000, None),
        ("X (cm)\tY (cm)", "{0}\t{1}", 100, None),
        ("X [ft] Y [ft]", "{0} {1}", 1 / 0.3048, None),
        ("x_m,y_m\nm,m", "{0},{1}", 1, None),
        ("x,y\nmm,mm", "{0},{1}", 1000, None),
        ("Beacons,12.5,30.1\nPosX,PosY,Comment,Driver,Tyres", "{0},{1},fine,Ai,soft", 1, None),
        ("%field.pose.position.x,field.pose.position.y", "{0},{1}", 1, None),
        ("x_mm;y_mm", "{0:,.4f};{1:,.4f}", 1000, None),
        ("", "{0},0,{2}", 1, "x,z,-y"),
        ("", "7,{1},{0}", 1000, "_,y:mm,x*0.001"),
        ("a,b (m/s),c", "{1},{0},3", 50, "x=b (m/s)/50, y=A/50"),
    ],
)
def test_columns_and_their_units_are_understood(tmp_path, head, row, scale, columns):
    path = saved(tmp_path, head, [row.format(x, y, -y) for x, y in RING * scale])
    track = tv.load_track(path, columns=columns)
    assert track.closed and track.length == pytest.approx(50 * np.pi, rel=1e-4)
    np.testing.assert_allclose(track.position(track.length / 4), [0, 25, 0], atol=1e-3)


def test_a_centre_line_has_widths_and_not_heights(tmp_path):
    path = saved(tmp_path, "# x_m, y_m, w_tr_right_m, w_tr_left_m", [f"{x}, {y}, 1.1, 1.4" for x, y in RING])
    draft, track = read_track(path)
    assert track.width == 2.5 and not track.points[:, 2].any()
    assert draft.summary.startswith("x, y, left, right from x_m, y_m,") and draft.summary.endswith(
        "closed; 157.1 m"
    )


def test_lengths_and_curvatures_are_arcs(tmp_path):
    rows = ["3, 0", f"{np.pi / 2:.4f}, 2"] * 2
    track = tv.load_track(saved(tmp_path, "#length[m], curvature[rad/m]", rows))
    assert track.closed and track.length == pytest.approx(6 + np.pi, rel=1e-3)
    np.testing.assert_allclose(track.position(3 + np.pi / 2), [3, 1, 0], atol=2e-3)


def degrees(points):
    """Near 35° north, where a degree is 110,941 m long and 91,288 m wide."""
    return np.c_[35 + points[:, 1] / 110_941, 139 + points[:, 0] / 91_288].tolist()


def gpx(*lines):
    point = '<trkpt lat="{}" lon="{}"><ele>40</ele><time>2027-01-01T23:{:02}:{:02}Z</time></trkpt>'
    tracks = (
        "".join(point.format(*p, *divmod(n, 60)) for n, p in enumerate(degrees(line))) for line in lines
    )
    body = "".join(f"<trk><name>n{n}</name><trkseg>{track}</trkseg></trk>" for n, track in enumerate(tracks))
    return f'<?xml version="1.0"?><gpx xmlns="http://www.topografix.com/GPX/1/1">{body}</gpx>'


@pytest.mark.parametrize("name", ["a.gpx", "a.geojson", "a.csv"])
def test_latitude_and_longitude_become_local_metres(tmp_path, name):
    ring = circle(400)
    shape = {"type": "Polygon", "coordinates": [[point[::-1] for point in degrees(ring)]]}
    text = {
        "a.gpx": gpx(ring),
        "a.geojson": json.dumps({"type": "Feature", "geometry": shape, "properties": None}),
        "a.csv": "GPS Latitude,GPS Longitude\n" + "\n".join(f"{lat},{lon}" for lat, lon in degrees(ring)),
    }
    (tmp_path / name).write_text(text[name])
    track = tv.load_track(tmp_path / name)
    assert track.closed and track.length == pytest.approx(800 * np.pi, rel=2e-3)
    np.testing.assert_allclose(track.position(track.length / 4)[:2], [-400, 400], atol=3)


def test_each_line_of_a_file_is_a_line_of_the_scene_and_load_track_asks_which(tmp_path):
    (path := tmp_path / "a.gpx").write_text(gpx(np.empty((0, 2)), circle(400), wave(900) + [2000, 0]))
    ring, line = (line.track for line in tv.load_scene(path).lines)
    assert (ring.closed, line.closed) == (True, False)
    np.testing.assert_allclose(line.position(0), [1600, 0, 40], atol=2)
    with pytest.raises(tv.InputError, match=r"2 lines: 1 \(n1\), 2 \(n2\).*--part"):
        tv.load_track(path)
    assert not tv.load_track(path, part=2).closed


def test_a_map_lies_in_its_own_frame(tmp_path):
    walls = [(stroke(circle(radius) + 150, True, (400, 300), 3), (0, 0, 0)) for radius in (100, 125)]
    painted(*walls).save(tmp_path / "lab.png")
    (tmp_path / "lab.yaml").write_text(
        f"image: /home/robot/lab.png\nresolution: 0.05\norigin: [10, -4, {np.pi / 2}]\n"
    )
    track = tv.load_track(tmp_path / "lab.yaml")
    middle = [10 - 149.5 * 0.05, -4 + 150.5 * 0.05, 0]
    np.testing.assert_allclose(np.linalg.norm(track.points - middle, axis=1), 112.5 * 0.05, atol=0.03)


def test_a_coaster_keeps_its_banking_and_never_flips(tmp_path):
    plain = tv.Track.from_points(coaster(), False)
    at = plain.stations(0.5)
    front, left, up = np.moveaxis(plain.axes(at), -1, 0)
    roll = 2 * np.pi * np.clip((at - at[-1] + 35) / 30, 0, 1)[:, None]  # a heartline roll, on level track
    up, left = up * np.cos(roll) + left * np.sin(roll), left * np.cos(roll) - up * np.sin(roll)
    columns = np.hstack([part[:, [0, 2, 1]] * [1, 1, -1] for part in (plain.position(at), front, left, up)])
    head = "\t".join(
        ['"No."', *(f'"{part}{axis}"' for part in ("Pos", "Front", "Left", "Up") for axis in "XYZ")]
    )
    path = saved(tmp_path, head, ["\t".join(map(str, [n, *row.round(6)])) for n, row in enumerate(columns)])

    write_points(track := tv.load_track(path), tmp_path / "again.csv")
    for same in (track, tv.load_track(tmp_path / "again.csv")):
        np.testing.assert_allclose(same.position(at), plain.position(at), atol=0.01)
        np.testing.assert_allclose(same.up(at), up, atol=0.01)
    scene = tv.load_scene(path)
    times = np.linspace(0, scene.trains[0].period / 2, 500)
    for ups in ([scene.poses(t).axes[..., 2] for t in times], [[scene.camera("cab", t).up] for t in times]):
        ups = np.array(ups)
        assert (ups[1:] * ups[:-1]).sum(axis=-1).min() > 0.98 and ups[..., 2].min() < -0.99


def test_arrays_are_tracks():
    assert tv.load_track(RING).length == pytest.approx(50 * np.pi, rel=1e-4)
    assert tv.load_scene(coaster().tolist(), tv.load_track(RING)).lines[0].track.points[:, 2].max() > 19
    with pytest.raises(tv.InputError, match="shape"):
        tv.load_track(np.zeros(5))


@pytest.mark.parametrize("timed", [True, False])
@pytest.mark.parametrize(
    ("laps", "rate", "noise"), [(1, 100, 0.004), (1.03, 30, 0), (3.4, 100, 0), (6, 30, 0.01), (1, 2000, 0.01)]
)
def test_noise_standstills_and_several_laps_give_one_smooth_track(tmp_path, laps, rate, noise, timed):
    log, random = lap(laps=laps, rate=rate), np.random.default_rng(1)
    waits = np.ones(len(log["t"]), int)
    waits[[0, len(waits) // 3]] = 2 * rate
    x, y = (np.repeat(log[name], waits) + random.normal(0, noise, waits.sum()) for name in "xy")
    path = write(tmp_path / "a.csv", x=x, y=y, **({"t": np.arange(len(x)) / rate} if timed else {}))
    track = tv.load_track(path, elevation="flat")
    assert track.closed and track.length == pytest.approx(COURSE.length, rel=0.01)
    assert apart(track, COURSE).mean() < 0.7 * noise + 5e-4
    assert len(find_crossings(track)) == len(find_crossings(COURSE))


def test_drifting_gps_from_the_pits_gives_one_lap(tmp_path):
    circuit = tv.Track.from_points(figure_eight(300), True)
    laps = circuit.position(np.arange(0, 4.3 * circuit.length, 4))[:, :2]
    points = np.vstack([np.linspace(laps[0] - [90, 0], laps[0], 40, endpoint=False), laps])
    points += lfilter([0.35], [1, -0.97], np.random.default_rng(2).normal(size=points.shape), axis=0)
    (tmp_path / "a.gpx").write_text(gpx(points))
    track = tv.load_track(tmp_path / "a.gpx", origin=(35, 139))
    assert track.closed and track.length == pytest.approx(circuit.length, rel=0.01)
    assert apart(track, circuit).mean() < 1.2 and tightest_radius(track) > 0.4 * tightest_radius(circuit)


def test_there_and_back_is_one_open_line():
    track = tv.load_track(np.vstack([wave(), wave()[-2::-1]]))
    assert not track.closed and track.length == pytest.approx(tv.load_track(wave()).length, rel=1e-3)


def test_a_tight_spiral_is_not_taken_for_laps():
    turn = np.linspace(0, 8 * np.pi, 900)
    spiral = (40 + turn / 6)[:, None] * np.c_[np.cos(turn), np.sin(turn)]
    assert tv.load_track(spiral).length > 1000


@pytest.mark.parametrize("count", [8, 30])
def test_a_typed_last_point_with_fewer_decimals_is_kept(tmp_path, count):
    (tmp_path / "a.csv").write_text("x,y\n" + "".join(f"{n}.5,{n % 2}.5\n" for n in range(count)) + "40,0")
    track = tv.load_track(tmp_path / "a.csv")
    np.testing.assert_allclose(track.position(track.length), [40, 0, 0], atol=1e-9)


def test_rounding_for_the_default_car_leaves_a_winding_path_its_length():
    x = np.arange(0, 12_000, 1.0)
    points = np.c_[x, 4 * np.sin(x / 4) * (np.sin(x / 150) > 0.5) + 300 * np.sin(x / 900)]
    line = tv.load_scene(points, scenery="none").lines[0]
    assert line.track.plan_length == pytest.approx(tv.load_track(points).plan_length, rel=0.02)
