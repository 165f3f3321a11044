"""Small logs of our own, in the layout of each logger."""

import numpy as np
import pytest
from logs import oval, saved

import trainview as tv
from trainview.formats.logs.readers import read_records
from trainview.loading.logs.pipeline import log_from_record

LOG = oval(rate=10, seconds=130)
T, LAT, LON, SPEED = map(LOG.get, ["t", "lat", "lon", "speed"])
LAP_ENDS = [10.04, 60.04, 110.04]
LAP = np.searchsorted(LAP_ENDS, T)
PEDAL = 50 + 50 * np.sin(T)


def written(tmp_path, top, row, *columns):
    path = tmp_path / "session.csv"
    path.write_text("\n".join([top, *(row.format(*cells) for cells in zip(*columns)), ""]), "utf-8")
    return path


def check(path, speed_unit, marks_within=None, throttle=True):
    run = tv.load_run(path)
    assert (run.duration, run.length) == pytest.approx((130, LOG["s"][-1]), rel=0.002)
    assert run.speed_unit == speed_unit
    np.testing.assert_allclose(run.speed(T), SPEED, rtol=0.002)
    if throttle:
        np.testing.assert_allclose(run.channels["throttle"].at(T), PEDAL, atol=0.01)
    if marks_within:
        marks = log_from_record(read_records(path)[0], None, None).lap_marks
        np.testing.assert_allclose(marks.mean(axis=1)[-3:], LAP_ENDS, atol=marks_within)
    return run


def test_aim(tmp_path):
    top = (
        '"Format","AiM CSV File"\n"Time","3:42 PM"\n"Sample Rate","10"\n"Beacon Markers","10.04","60.04","110.04"\n\n'
        '"Time","GPS Speed","GPS LatAcc","GPS Latitude","GPS Longitude","TPS"\n"s","km/h","g","deg","deg","%"\n'
    )
    row = '"{:.3f}","{:.3f}","0.1","{:.8f}","{:.8f}","{:.2f}"'
    run = check(written(tmp_path, top, row, T, 3.6 * SPEED, LAT, LON, PEDAL), "km/h", 1e-6)
    assert run.channels["GPS LatAcc"].unit == "g"


@pytest.mark.parametrize("y_is_up", [False, True])
def test_motec_from_a_simulator(tmp_path, y_is_up):
    top = (
        '"Format","MoTeC CSV File",,,"Workbook",""\n"Beacon Markers","10.04 60.04 110.04 "\n\n'
        '"Time","Ground Speed","Car Coord X","Car Coord Y","Car Coord Z","Throttle Pos"\n"s","km/h","m","m","m","%"\n\n'
    )
    y, z = (np.sin(T / 9), -LOG["y"]) if y_is_up else (LOG["y"], np.sin(T / 9))
    run = check(
        written(tmp_path, top, ",".join(['"{:.3f}"'] * 6), T, 3.6 * SPEED, LOG["x"], y, z, PEDAL),
        "km/h",
        1e-6,
    )
    np.testing.assert_allclose(run.position(T), np.c_[LOG["x"], LOG["y"], np.sin(T / 9)], atol=0.01)


def test_racechrono_has_three_speeds(tmp_path):
    top = (
        "This file is created using RaceChrono Pro v9\nFormat,3\nCreated,31/12/2026,02:54\n\n"
        "timestamp,lap_number,elapsed_time,latitude,longitude,speed,speed,speed,accelerator_pos\n"
        "unix time,,s,deg,deg,m/s,m/s,m/s,%\n,,,100: gps,100: gps,100: gps,calc,200: obd,200: obd"
    )
    row = "{:.2f},{},{:.2f},{:.8f},{:.8f},{:.3f},1,2,{:.2f}"
    run = check(written(tmp_path, top, row, 1.8e9 + T, LAP, T, LAT, LON, SPEED, PEDAL), "m/s", 0.05)
    assert run.channels["speed 3"].at(0) == 2


def test_racebox_x_y_and_z_are_accelerations(tmp_path):
    top, row = (
        "Record,Time,Latitude,Longitude,Speed,X,Y,Z,Lap",
        "1,{:.2f},{:.8f},{:.8f},{:.2f},{:.3f},{:.3f},1,{}",
    )
    path = written(tmp_path, top, row, T, LAT, LON, SPEED / 0.44704, np.sin(T), np.cos(T), LAP)
    assert "speed taken as mph" in check(path, "mph", 0.05, throttle=False).note


def test_racecapture_is_sparse_and_times_laps_in_minutes(tmp_path):
    names = (
        "Interval|ms",
        "Latitude|Degrees",
        "Longitude|Degrees",
        "Speed|MPH",
        "TPS|%",
        "LapCount|",
        "LapTime|seconds",
    )
    top = ",".join('"{}"|"{}"|0|0|10'.format(*name.split("|")) for name in names) + ',"Yaw"|"Deg/Sec"|0|0|20'
    row = "{0:.0f},{1:.7f},{2:.7f},{3:.2f},{4:.2f},{5},{6:.4f},1\n{7:.0f},,,,,,,2"
    last_laps = np.where(LAP > 1, 50 / 60, 0)
    path = written(
        tmp_path, top, row, 1000 * T, LAT, LON, SPEED / 0.44704, PEDAL, LAP, last_laps, 1000 * T + 50
    )
    assert len(check(path, "mph", 0.07).channels["Yaw"].times) == 2 * len(T)


def test_trackaddict_gives_lap_times_in_comments(tmp_path):
    top = (
        "# RaceRender Data: TrackAddict 4.8\n"
        '"Time","UTC Time","Lap","Latitude","Longitude","Speed (MPH)","Throttle Position (%) *OBD"'
    )
    comments = [""] * len(T)
    for number, (end, time) in enumerate(zip(LAP_ENDS, np.diff(LAP_ENDS, prepend=0))):
        comments[int(10 * end)] = f"\n# Lap {number}: 00:00:{time:06.3f}"
    row = "{:.3f},{:.3f},{},{:.7f},{:.7f},{:.2f},{:.2f}{}"
    check(
        written(tmp_path, top, row, T, 1.8e9 + T, LAP, LAT, LON, SPEED / 0.44704, PEDAL, comments),
        "mph",
        1e-3,
    )


def test_a_cheap_logger_has_signs_and_units_in_its_cells_and_sessions_days_apart(tmp_path):
    top, row = (
        "INDEX,DATE,TIME,LATITUDE,N/S,LONGITUDE,E/W,HEIGHT,SPEED",
        "1,2027/01/{:02},10:{:02.0f}:{:02.0f},{:.7f},S,{:.7f},W,12.0 M,{:.2f} km/h",
    )
    t, second_day = T[::10], T[::10] >= 70
    path = written(
        tmp_path, top, row, 1 + second_day, t % 70 // 60, t % 70 % 60, LAT[::10], LON[::10], 3.6 * SPEED[::10]
    )
    run = tv.load_run(path)
    assert run.duration == 86_400 + 60 and run.origin == pytest.approx((-LAT[0], -LON[0]))
    assert (
        run.speed_unit == "km/h"
        and run.position(0)[2] == 12
        and run.speed(5) == pytest.approx(SPEED[50], rel=0.002)
    )


@pytest.mark.parametrize(
    "names", [("tstamp", "X", "Y"), ("time", "pose_x", "pose_y"), ("Time", "s_x", "s_y")]
)
def test_a_waypoint_is_not_the_car(tmp_path, names):
    columns = dict(zip(names, (T, LOG["x"], LOG["y"]))) | {"WYPT_X_0": LOG["y"], "waypoint_y": LOG["x"]}
    np.testing.assert_allclose(tv.load_run(saved(tmp_path, **columns)).points, np.c_[LOG["x"], LOG["y"]])


@pytest.mark.parametrize("top", ["# timestamp tx ty tz qx qy qz qw", ""])
def test_tum_poses_face_as_their_quaternions_say(tmp_path, top):
    yaw = LOG["heading"] + 0.2
    row = "{:.3f} {:.3f} {:.3f} 0 0 0 {:.5f} {:.5f}"
    run = tv.load_run(
        written(tmp_path, top, row, 1.7e9 + T, LOG["x"], LOG["y"], np.sin(yaw / 2), np.cos(yaw / 2))
    )
    np.testing.assert_allclose(np.exp(1j * run.headings), np.exp(1j * yaw), atol=1e-3)


def test_columns_named_status_and_source_make_no_dialect(tmp_path):
    path = saved(tmp_path, time=T, x=LOG["x"], y=LOG["y"], status=["ok"] * len(T), source=["lidar"] * len(T))
    assert tv.load_run(path).length == pytest.approx(LOG["s"][-1], rel=1e-3)


@pytest.mark.parametrize(("clock", "per_metre"), [("0 days 00:{:02.0f}:{:06.3f}", 10), ("{2}", 1)])
def test_a_session_time_is_fastf1_s_only_as_a_duration(tmp_path, clock, per_metre):
    times = [clock.format(t // 60, t % 60, t) for t in T]
    path = saved(tmp_path, SessionTime=times, X=per_metre * LOG["x"], Y=per_metre * LOG["y"], Z=0 * T)
    assert tv.load_run(path).length == pytest.approx(LOG["s"][-1], rel=0.002)


def test_beacons_go_by_the_time_column_wherever_it_stands(tmp_path):
    top = "Format,AiM CSV File\nBeacon Markers,10.04,60.04,110.04\nGPS Speed,GPS Latitude,GPS Longitude,Time"
    path = written(tmp_path, top, "{:.3f},{:.7f},{:.7f},{:.1f}", 3.6 * SPEED, LAT, LON, T)
    check(path, "km/h", 1e-3, throttle=False)
