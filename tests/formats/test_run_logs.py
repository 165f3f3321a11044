import numpy as np
import pytest
from logs import COURSE, lap, write

import trainview as tv

LAP = lap()
TRUTH = np.c_[LAP["x"], LAP["y"], 0 * LAP["t"]]
COUNTS = "t=tick:ms,distance=enc/60000,gyro=gz*-0.1:deg/s"


def assert_is_the_lap(run, tolerance=1e-3):
    assert run.duration == pytest.approx(LAP["t"][-1], abs=0.011)
    assert np.linalg.norm(run.position(LAP["t"]) - TRUTH, axis=1).max() < tolerance


def counts(path, log=LAP, slip=1.0, bias=0.0):
    gyro = -10 * np.degrees(np.gradient(log["heading"], log["t"]) + bias)
    return write(path, tick=1000 * log["t"], enc=(60_000 * slip * log["s"]).round(), gz=gyro.round())


def test_time_and_position(tmp_path):
    run = tv.load_run(
        write(tmp_path / "a.csv", t_ms=5000 + 1000 * LAP["t"], x_mm=1000 * LAP["x"], y=LAP["y"])
    )
    assert_is_the_lap(run)
    assert run.length == pytest.approx(COURSE.length, rel=1e-3)
    assert run.position(np.zeros((2, 5))).shape == (2, 5, 3)
    np.testing.assert_allclose(run.position([-1, 99]), TRUTH[[0, -1]], atol=1e-6)


def test_position_and_speed(tmp_path):
    assert_is_the_lap(tv.load_run(write(tmp_path / "a.csv", LAP, "x y", speed_kmh=3.6 * LAP["speed"])), 3e-3)


def test_distance_along_a_course_which_starts_again_at_the_line(tmp_path):
    log = lap(laps=2, rate=5)
    path = write(tmp_path / "a.csv", t=log["t"], distance=log["s"] % COURSE.length)
    run = tv.load_run(path, track=COURSE)
    assert np.linalg.norm(run.position(LAP["t"]) - TRUTH, axis=1).max() < 0.01
    with pytest.raises(tv.InputError, match="Give the track"):
        tv.load_run(path)


@pytest.mark.parametrize(
    ("slip", "bias", "start", "laps"), [(1, 0, 0, 1), (1.04, 0.03, 7, 1), (0.97, -0.02, 3, 3), (1, 0, 5, 0.4)]
)
def test_counts_are_integrated_and_fitted_to_the_course(tmp_path, slip, bias, start, laps):
    log = lap(start=start, laps=laps)
    path = counts(tmp_path / "a.csv", log, slip, bias)
    with pytest.raises(tv.InputError, match="Name and scale"):
        tv.load_run(path)
    assert tv.load_run(path, columns=COUNTS).length == pytest.approx(slip * laps * COURSE.length, rel=0.002)
    run = tv.load_run(path, columns=COUNTS, track=COURSE)
    assert np.hypot(*(run.position(log["t"])[:, :2] - np.c_[log["x"], log["y"]]).T).max() < 0.03


def test_columns_go_to_the_file_that_they_suit(tmp_path):
    runs = [write(tmp_path / "a.csv", LAP), counts(tmp_path / "b.csv")]
    np.savetxt(tmp_path / "course.txt", COURSE.points[:, :2])
    scene = tv.load_scene(tmp_path / "course.txt", run=runs, columns=COUNTS)
    assert np.ptp(scene.poses(4).positions, axis=0).max() < 0.02


@pytest.mark.parametrize(
    "clock",
    [
        lambda t: f"0 days 00:00:{t:09.6f}",
        lambda t: f"{int(55 + t) // 60}:{(55 + t) % 60:07.4f}",
        lambda t: f"2027-01-02T10:30:{t:07.4f}+09:00",
        lambda t: f"02.01.2027 {'23:59' if t < 5 else '00:00'}:{(55 + t) % 60:07.4f}",
        lambda t: f"1/2/2027 {'12:59' if t < 5 else '1:00'}:{(55 + t) % 60:07.4f} PM",
        lambda t: f"{103055 + t if t < 5 else 103100 + t - 5:.4f}",
        lambda t: f"{1.8e9 + t:.4f}",
        lambda t: f"{1.8e12 + 1000 * t:.1f}",
        lambda t: f"{1.8e18 + 1e9 * t:.0f}",
    ],
)
def test_times_however_they_are_spelt(tmp_path, clock):
    rows = (f"{clock(t)},{x},{y}\n" for t, x, y in zip(LAP["t"], LAP["x"], LAP["y"]))
    (tmp_path / "a.csv").write_text("Time,x,y\n" + "".join(rows))
    assert_is_the_lap(tv.load_run(tmp_path / "a.csv"))


def test_fastf1_is_in_tenths_of_a_metre(tmp_path):
    rows = (
        f"{n},OnTrack,{10 * x},{10 * y},0,pos,0 days 00:00:{t:09.6f}\n"
        for n, (t, x, y) in enumerate(zip(LAP["t"], LAP["x"], LAP["y"]))
    )
    (tmp_path / "a.csv").write_text(",Status,X,Y,Z,Source,Time\n" + "".join(rows))
    assert_is_the_lap(tv.load_run(tmp_path / "a.csv"))


@pytest.mark.parametrize("last", ["99", "99,", "99.0000,1.2", "99.0000,1.2000,3"])
def test_a_last_row_cut_short_is_dropped_and_said_so(tmp_path, last):
    rows = (f"{t:.4f},{x:.4f},{y:.4f}\n" for t, x, y in zip(LAP["t"], LAP["x"], LAP["y"]))
    (tmp_path / "a.csv").write_text("t,x,y\n" + "".join(rows) + last)
    assert_is_the_lap(run := tv.load_run(tmp_path / "a.csv"))
    assert "dropped" in run.note


def test_lost_and_repeated_fixes_are_bridged(tmp_path):
    x, y = (LAP[name][np.arange(len(TRUTH)) // 5 * 5] for name in "xy")
    x[200:205] = np.nan
    run = tv.load_run(write(tmp_path / "a.csv", t=LAP["t"], x=x, y=y))
    assert np.linalg.norm(run.position(LAP["t"]) - TRUTH, axis=1)[:-10].max() < 0.02


def test_a_clock_that_starts_again_is_refused(tmp_path):
    with pytest.raises(tv.InputError, match="time goes back"):
        tv.load_run(write(tmp_path / "a.csv", LAP, "x y", t=LAP["t"] % 4))


@pytest.mark.parametrize(
    ("name", "spelt"),
    [
        ("yaw", lambda a: a),
        ("heading_deg", lambda a: np.degrees(a) % 360),
        ("heading", lambda a: (90 - np.degrees(a)) % 360),
        ("psi_rad", lambda a: np.angle(np.exp(1j * (a - np.pi / 2)))),
    ],
)
def test_a_car_faces_its_logged_heading_whatever_the_convention(tmp_path, name, spelt):
    sliding = LAP["heading"] + 0.3
    scene = tv.load_scene(write(tmp_path / "a.csv", LAP, **{name: spelt(sliding)}))
    forward = scene.poses(LAP["t"][300]).axes[0, :, 0]
    np.testing.assert_allclose(forward, [np.cos(sliding[300]), np.sin(sliding[300]), 0], atol=1e-3)


@pytest.mark.parametrize("extra", ["Session ended", "t,x,y", "Average,1.5,2.5", "Lap 2"])
def test_rows_of_text_and_totals_are_passed_over(tmp_path, extra):
    with (path := write(tmp_path / "a.csv", LAP)).open("a") as file:
        file.write(f"{extra}\n")
    assert_is_the_lap(tv.load_run(path))


def test_gps_columns_beat_forces_and_accelerations_and_set_the_start(tmp_path):
    place, noise = (
        {"GPS Latitude": 35 + LAP["y"] / 1109.41, "GPS Longitude": 139 + LAP["x"] / 912.88},
        np.sin(LAP["t"]),
    )
    path = write(tmp_path / "a.csv", t=LAP["t"], Lat=noise, Long=noise, x=noise, y=noise, z=noise, **place)
    assert tv.load_run(path).length == pytest.approx(100 * COURSE.length, rel=2e-3)
    track = tv.load_track(
        path, origin=(35, 139), start_at=[values[300] for values in place.values()], elevation="flat"
    )
    np.testing.assert_allclose(track.position(0), 100 * TRUTH[300], atol=1)


def test_both_parts_of_a_velocity_count(tmp_path):
    vx, vy = LAP["speed"] * [np.cos(LAP["heading"]), np.sin(LAP["heading"])]
    assert_is_the_lap(tv.load_run(write(tmp_path / "a.csv", LAP, "x y", vx=vx, vy=vy)), 3e-3)


def test_whole_numbers_with_no_unit_are_not_taken_for_hours_of_seconds(tmp_path):
    run = tv.load_run(write(tmp_path / "a.csv", LAP, "x y", t=10 * np.arange(len(TRUTH))))
    assert run.duration == pytest.approx(LAP["t"][-1], abs=0.01) and "t taken as ms" in run.note


def test_counts_with_no_course_close_up_and_compare(tmp_path):
    runs = [
        counts(tmp_path / "a.csv", LAP, 1.02, 0.01),
        counts(tmp_path / "b.csv", lap(slow=(3, 5, 1)), 0.98, -0.02),
    ]
    first, second = tv.load_scene(run=runs, columns=COUNTS).replays
    assert second.best.time - first.best.time == pytest.approx(1, abs=0.01)


def test_an_array_is_a_run():
    scene = tv.load_scene(run=np.c_[LAP["t"], LAP["x"], LAP["y"]], columns="t,x,y")
    assert_is_the_lap(scene.replays[0].run)
