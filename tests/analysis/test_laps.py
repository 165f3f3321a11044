"""Which laps a log has, which are valid, and where their line is."""

import json

import numpy as np
import pytest
from logs import COURSE, apart, lap, oval, saved, write
from sessions import Drive, circuit, run_of

import trainview as tv
from trainview.cli.main import main

RANDOM = np.random.default_rng(3)
CIRCUIT = circuit(RANDOM)


def reasons(laps):
    return [lap.reason for lap in laps]


def logged(drive, **options):
    return run_of(drive.logged(np.random.default_rng(0), **options))


def test_a_session_from_the_pits_has_a_reason_for_each_lap_that_is_not_valid():
    drive = Drive.round(CIRCUIT, 0, 5)
    for place in (0, 3, 5):
        drive.pit(place - 0.08, place + 0.08, 20, 10)
    log = drive.logged(RANDOM, drift=3)
    start = log["lat"][0], log["lon"][0]
    laps = tv.compare(run_of(log), start_at=start)["laps"]
    assert [each["reason"] for each in laps] == ["out", None, "in", "out", "in"]
    assert sorted(filter(None, reasons(run_of(log).laps))) == ["in", "out", "pit"]


def test_the_course_is_the_middle_of_the_valid_laps():
    drive = Drive.round(CIRCUIT, 0, 6.2)
    drive.points += 2 * np.cos(np.pi * drive.laps) * CIRCUIT.left(drive.laps)  # to each side in turn
    drive.pit(6.02, 6.3, 25, 0)
    track = tv.load_track(logged(drive), elevation="flat")
    truth = tv.Track.from_points(np.c_[CIRCUIT.points.real, CIRCUIT.points.imag], True)
    assert track.closed and apart(track, truth).mean() < 0.25


def marked(folder, numbers):
    """A kart's log with a lap column. Its logger's line is 10 s after the start."""
    log = oval(20, 265)
    return saved(folder, t=log["t"], lat=log["lat"], lon=log["lon"], lap=numbers((log["t"] + 40) // 50))


def test_the_logger_s_line_and_numbers_come_first(tmp_path):
    laps = tv.load_run(marked(tmp_path, lambda laps: laps + 6)).laps
    assert [(each.number, round(each.start, 2)) for each in laps if each.valid] == [
        (7 + index, 10 + 50 * index) for index in range(5)
    ]


def test_laps_that_a_logger_merged_are_split_and_it_is_said(tmp_path):
    result = tv.compare(marked(tmp_path, lambda laps: laps - (laps >= 3)))
    assert [each["time"] for each in result["laps"] if each["valid"]] == pytest.approx([50] * 5, abs=0.03)
    assert any("missed the line between laps 2 and 3" in remark for remark in result["remarks"])


def test_start_at_overrules_the_logger_and_logs_share_one_line(tmp_path):
    path = marked(tmp_path, lambda laps: laps)
    log = oval(20, 265)
    unmarked = run_of({name: log[name] for name in ("t", "lat", "lon")}, "other")
    for options, first_start in [({}, 10), ({"start_at": (log["lat"][500], log["lon"][500])}, 25)]:
        laps = tv.compare(unmarked, path, origin=(35, 139), **options)["laps"]
        starts = [each["start"] for each in laps if each["lap"] == 1]
        assert starts == pytest.approx([first_start] * 2, abs=0.06)


def test_marks_that_are_not_at_one_place_are_not_lap_ends(tmp_path):
    log = oval(5, 200)
    laps = tv.load_run(saved(tmp_path, t=log["t"], x=log["x"], y=log["y"], lap=log["s"] // 300)).laps
    assert [each.time for each in laps] == pytest.approx([50] * 4, abs=0.01)


def test_episodes_that_start_anywhere_are_timed_each_by_itself(tmp_path):
    episodes = [
        lap(laps=laps, start=start) for laps, start in [(0.3, 0), (1, 9), (0.6, 2), (1, 14), (0.4, 5)]
    ]
    columns = {name: np.concatenate([episode[name] for episode in episodes]) for name in "xy"}
    laps = tv.load_run(write(tmp_path / "a.csv", t=np.arange(len(columns["x"])) / 100, **columns)).laps
    assert [each.time for each in laps if each.valid] == pytest.approx([COURSE.length / 2] * 2, abs=0.02)
    assert "unfinished" in reasons(laps)


@pytest.mark.parametrize("returns", [True, False])
def test_a_route_is_timed_from_start_to_finish(returns):
    way = np.linspace(0, 1, 400)
    way = np.r_[way, way[-2::-1]] if returns else way
    logs = [np.c_[pace * np.arange(len(way)), 1200 * way, 150 * np.sin(9 * way) + pace] for pace in (1, 1.1)]
    laps = tv.compare(*logs, columns="t:s,x:m,y:m")["laps"]
    assert [each["valid"] for each in laps] == [True, True]
    assert [each["time"] for each in laps] == pytest.approx([log[-1, 0] for log in logs], abs=0.5)


@pytest.mark.parametrize("order", [1, -1])
def test_a_run_that_stops_short_does_not_win(tmp_path, order):
    logs = [
        write(tmp_path / "short.csv", lap(laps=0.965)),
        write(tmp_path / "whole.csv", lap(slow=(1, 2, 0.1))),
    ]
    result = tv.compare(*logs[::order])
    assert result["reference"] == "whole"
    assert {each["run"]: each["reason"] for each in result["laps"]} == {"short": "unfinished", "whole": None}


def odometry(path, log, slip=0.0, spin_at=None):
    """Counts, whose wheels slip by that share in the middle third of the lap."""
    slipping = np.clip(log["s"], COURSE.length / 3, 2 * COURSE.length / 3) - COURSE.length / 3
    rates = np.gradient(log["heading"], log["t"]) + 0.01
    rates = np.where(log["s"] > (spin_at or np.inf), 9, rates)
    return write(path, t=log["t"], distance=log["s"] + slip * slipping, **{"gyro (rad/s)": rates})


def test_wheel_slip_is_not_taken_for_a_gain(tmp_path):
    log = lap(rate=500)
    result = tv.compare(
        odometry(tmp_path / "a.csv", log), odometry(tmp_path / "b.csv", log, 0.03), track=COURSE
    )
    assert np.nanmax(np.abs(result["traces"]["laps"]["b"]["gap"])) < 0.02  # of 0.09 s, uncorrected
    assert all(each["valid"] for each in result["laps"])


def test_a_count_of_distance_is_stretched_between_the_lap_marks(tmp_path):
    log = lap(laps=3.3)
    path = write(tmp_path / "a.csv", t=log["t"], distance=1.04 * log["s"], lap=log["s"] // COURSE.length)
    times = [each["time"] for each in tv.compare(path, track=COURSE)["laps"] if each["valid"]]
    assert times == pytest.approx([COURSE.length / 2] * 3, abs=0.011)


@pytest.mark.parametrize("share", [0.5, 0.9])
def test_a_run_that_spins_off_is_compared_as_far_as_it_got(tmp_path, share):
    spun = odometry(tmp_path / "spun.csv", lap(rate=500, slow=(2, 3, 0.2)), spin_at=share * COURSE.length)
    result = tv.compare(spun, odometry(tmp_path / "good.csv", lap(rate=500)))
    assert [each["reason"] for each in result["laps"]] == ["spun off", None]
    gaps = result["traces"]["laps"]["spun"]["gap"]
    assert np.isfinite(gaps).mean() == pytest.approx(share, abs=0.03)
    assert np.nanmedian(gaps[500:]) == pytest.approx(0.2, abs=0.02)


def test_the_ideal_lap_is_made_of_the_best_sectors(tmp_path):
    length = COURSE.length
    log = lap(laps=2, slow=(1, 2, 0.3))
    log["t"] += 0.5 * np.clip(log["s"] - length - 12, 0, 1)
    (run,) = tv.compare(write(tmp_path / "a.csv", log), sectors=[5, 10])["runs"]
    assert (run["best"], run["ideal"]) == pytest.approx((length / 2 + 0.3, length / 2), abs=0.002)
    assert run["consistency"] == pytest.approx(np.std([0.3, 0.5], ddof=1), abs=0.002)


def test_the_function_returns_what_the_command_prints(capsys):
    main(["compare", "sprint-fast.csv", "sprint-slow.csv", "--json", "--sectors", "4,9.5"])
    printed = json.loads(capsys.readouterr().out)
    result = tv.compare("sprint-fast.csv", "sprint-slow.csv", sectors=[4, 9.5])
    assert result.pop("traces")["laps"].keys() == {"sprint-fast", "sprint-slow"}
    assert result == printed and printed["sectors"][:3] == [0, 4, 9.5]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lap": 9}, "no lap 9"),
        ({"lap": "fastest"}, "best, all or"),
        ({"lap": "1,1,1"}, "3 entries for 2 logs"),
        ({"sectors": "0"}, "Give a count"),
        ({"sectors": "5,900"}, "inside the lap"),
        ({"channels": "boost"}, "no channel called"),
        ({"start_at": (50, 50)}, "not on the course"),
    ],
)
def test_bad_options_are_refused_by_cause(options, message):
    with pytest.raises(tv.InputError, match=message):
        tv.compare("sprint-fast.csv", "sprint-slow.csv", **options)


def test_several_sessions_replay_their_best_laps_side_by_side():
    drives = [Drive.round(CIRCUIT, start, 3.3) for start in (0, 0.4)]
    drives[0].lose(0.2, 0.3, 1), drives[0].lose(2.2, 2.3, 1)
    runs = [
        run_of(drive.logged(RANDOM, offset=offset), name) for drive, offset, name in zip(drives, (0, 3), "ab")
    ]
    scene = tv.load_scene(run=runs)
    assert scene.replays[0].run.name == "a, lap 2"
    for t in np.linspace(0, scene.duration, 9):
        assert np.linalg.norm(np.subtract(*scene.poses(t).positions)) < 0.3
        assert abs(float(scene.replays[1].readout(t)[-1].split()[0])) < 0.01
    whole = tv.load_scene(run=runs, lap="all")
    assert [replay.period for replay in whole.replays] == [run.duration for run in runs]
    assert whole.replays[1].readout(runs[1].duration / 2)[-1].endswith("to a, lap 2")


def test_one_log_races_its_own_laps():
    drive = Drive.round(CIRCUIT, 0, 3.1)
    drive.lose(1.2, 1.3, 1)
    first, second = tv.load_scene(logged(drive), lap="1,2").replays
    assert second.period - first.period == pytest.approx(1, abs=0.01)
    assert float(second.readout(second.period)[-1].split()[0]) == pytest.approx(1, abs=0.01)
