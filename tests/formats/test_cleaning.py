"""What loggers get wrong is dropped and counted, and a gap stays a gap."""

import numpy as np
import pytest
from logs import oval, saved, write

import trainview as tv
from trainview.loading.api import read_track
from trainview.loading.resolve import SceneRequest, resolve
from trainview.loading.sources import Sources

LOG = oval(rate=5, seconds=100)
LENGTH = LOG["s"][-1]


def loaded(tmp_path, names="t lat lon", keep=slice(None), **changes):
    """The log, with `name={row: value}` changed."""
    columns = {name: LOG[name].copy() for name in names.split()}
    for name, cells in changes.items():
        columns[name][list(cells)] = list(cells.values())
    return tv.load_run(saved(tmp_path, **{name: values[keep] for name, values in columns.items()}))


@pytest.mark.parametrize(
    ("changes", "remark"),
    [
        ({"t": {0: np.nan, 500: np.nan}}, "rows with no time: 2"),
        ({"t": {200: 39.5}}, "time steps back: 1"),
        ({"t": {200: 9999}}, "time steps back: 1"),
        ({"lat": {0: 0, 1: 0, 90: 0}, "lon": {0: 0, 1: 0, 90: 0}}, "rows at 0,0: 3"),
        ({"lat": {0: 35.08}}, "stray fixes: 1"),
        ({"lat": {500: 35.08}}, "stray fixes: 1"),
        ({"lon": dict.fromkeys(range(70, 74), 139.3)}, "stray fixes: 4"),
    ],
)
def test_faulty_rows_are_dropped_and_counted(tmp_path, changes, remark):
    run = loaded(tmp_path, **changes)
    assert remark in run.note and run.length == pytest.approx(LENGTH, rel=0.006)
    assert run.duration == pytest.approx(100, abs=0.41) and run.origin == pytest.approx(
        (LOG["lat"][0], LOG["lon"][0]), abs=1e-4
    )


def test_a_path_may_start_at_the_origin(tmp_path):
    run = tv.load_run(saved(tmp_path, t=LOG["t"], x=LOG["x"] - LOG["x"][0], y=LOG["y"] - LOG["y"][0]))
    assert run.duration == 100 and "dropped" not in run.note


def test_a_gap_is_no_straight_line_and_no_distance(tmp_path):
    run = loaded(tmp_path, "t x y", keep=(LOG["t"] <= 20) | (LOG["t"] >= 35))
    np.testing.assert_allclose(run.gaps, [[20, 35]])
    assert run.duration == 100 and "1 gap" in run.note
    assert run.length == pytest.approx(LENGTH - LOG["s"][175] + LOG["s"][100], rel=1e-3)
    np.testing.assert_allclose(run.position([21, 34]), run.position([20, 20]))
    assert run.speed(27) == 0 and run.speed(35) > 5


def test_a_simulator_s_reset_is_a_gap(tmp_path):
    rows = np.r_[0:140, 0:200]
    run = tv.load_run(saved(tmp_path, t=np.arange(len(rows)) / 5, x=LOG["x"][rows], y=LOG["y"][rows]))
    assert len(run.gaps) == 1 and run.length == pytest.approx(LOG["s"][139] + LOG["s"][199], rel=1e-3)


def test_noisy_sessions_hours_apart_keep_their_shape(tmp_path):
    x, y = np.random.default_rng(0).normal([LOG["x"], LOG["y"]], 0.3)
    times = LOG["t"] + 9 * 3600 * (LOG["t"] > 50)
    run = tv.load_run(saved(tmp_path, t=times, x=x, y=y))
    assert np.hypot(*(run.position(times)[:, :2] - np.c_[LOG["x"], LOG["y"]]).T).mean() < 0.3


@pytest.mark.parametrize("noise", [0, 0.002])
def test_a_robot_that_never_moved_is_told_so(tmp_path, noise):
    x, y = np.random.default_rng(0).normal(3, noise, (2, len(LOG["t"])))
    for load in (tv.load_run, tv.load_scene):
        with pytest.raises(tv.InputError, match="never moved"):
            load(saved(tmp_path, t=LOG["t"], x=x, y=y))


def test_thinning_does_not_cut_the_hairpins_of_a_long_route(tmp_path):
    along = np.arange(0, 400, 20.0)
    legs = [np.c_[along[:: 1 if n % 2 else -1] + 20_000, np.full(20, 30.0 * n)] for n in range(1, 41)]
    points = np.vstack([np.c_[np.arange(0, 20_000, 20.0), np.zeros(1000)], *legs])
    length = np.hypot(*np.diff(points, axis=0).T).sum()
    path = saved(
        tmp_path,
        t=2 * np.arange(len(points)),
        lat=35 + points[:, 1] / 110_941,
        lon=139 + points[:, 0] / 91_288,
    )
    assert tv.load_track(path, elevation="flat").length == pytest.approx(length, rel=0.015)


def test_a_stale_position_before_the_first_fix_is_dropped(tmp_path):
    run = loaded(tmp_path, lat=dict.fromkeys(range(100), 35.7), lon=dict.fromkeys(range(100), 139.7))
    assert "stray fixes: 100" in run.note and run.length == pytest.approx(LENGTH - LOG["s"][100], rel=0.002)


def test_rows_from_before_the_clock_was_set_are_dropped(tmp_path):
    times = LOG["t"] + 1.8e9 * (LOG["t"] >= 2)
    run = tv.load_run(saved(tmp_path, t=times, lat=LOG["lat"], lon=LOG["lon"]))
    assert run.duration == pytest.approx(98) and "before the clock was set: 10" in run.note


@pytest.mark.parametrize(
    ("times", "cause"),
    [
        (np.where(LOG["t"] < 15, LOG["t"], np.nan), "426 of its 501 points have no time"),
        (LOG["t"] % 30, "its time goes back"),
        (100 - LOG["t"], "its newest row comes first"),
        (0 * LOG["t"], "its time never changes"),
    ],
)
def test_a_line_with_a_broken_clock_is_a_track_and_no_run(tmp_path, times, cause):
    path = saved(tmp_path, t=times, x=LOG["x"], y=LOG["y"], speed=LOG["speed"])
    with pytest.raises(tv.InputError, match=cause):
        tv.load_run(path)
    source, track = read_track(path)
    assert track.length == pytest.approx(LENGTH / 2, rel=0.01) and f"times not used: {cause}" in source.note
    assert not resolve(SceneRequest(inputs=[path]), [str(path)], Sources()).runs


@pytest.mark.parametrize(
    ("rows_behind", "scales"),
    [((0, 30), (1, 1)), ((0, 2), (1, 1)), ((0, 0), (1, 1.02)), ((0, 1, 3), (1, 1.01, 1))],
    ids=["far apart", "nose to tail", "side by side", "three"],
)
def test_several_vehicles_in_one_file_are_refused(tmp_path, rows_behind, scales):
    x, y = (
        np.column_stack(
            [scale * np.roll(LOG[axis], rows) for rows, scale in zip(rows_behind, scales)]
        ).ravel()
        for axis in "xy"
    )
    with pytest.raises(tv.InputError, match="several vehicles"):
        tv.load_run(saved(tmp_path, t=np.repeat(LOG["t"], len(scales)), x=x, y=y))


@pytest.mark.parametrize(
    ("name", "turn", "lowest"), [("yaw", 360, 0), ("bearing (deg)", 360, -180), ("psi", 2 * np.pi, -np.pi)]
)
def test_a_heading_channel_wraps_the_short_way_round(tmp_path, name, turn, lowest):
    unwrapped = np.unwrap(LOG["heading"]) / (2 * np.pi) * turn
    logged = (unwrapped - lowest) % turn + lowest
    run = tv.load_run(saved(tmp_path, t=LOG["t"], x=LOG["x"], y=LOG["y"], **{name: logged}))
    between = run.channels[name.split()[0]].at((LOG["t"][1:] + LOG["t"][:-1]) / 2)
    errors = (between - (unwrapped[1:] + unwrapped[:-1]) / 2 + turn / 2) % turn - turn / 2
    assert np.abs(np.diff(logged)).max() > turn / 2
    assert np.abs(errors).max() < 1e-3 * turn
    assert lowest <= between.min() and between.max() <= lowest + turn


@pytest.mark.parametrize(("name", "turn"), [("yaw", 360), ("yaw (deg)", 360), ("yaw", 2 * np.pi)])
def test_a_sparse_heading_turns_the_short_way_round(tmp_path, name, turn):
    headings = np.where(np.arange(501) % 5, np.nan, LOG["heading"] / (2 * np.pi) % 1 * turn)
    run = tv.load_run(saved(tmp_path, t=LOG["t"], x=LOG["x"], y=LOG["y"], **{name: headings}))
    np.testing.assert_allclose(run.headings, LOG["heading"], atol=0.01)


def test_a_course_that_the_logger_swept_round_at_north_does_not_spin_the_car(tmp_path):
    fixes, log = oval(4, 60), oval(20, 60)
    course = np.interp(log["t"], fixes["t"], (90 - np.degrees(fixes["heading"])) % 360)
    run = tv.load_run(write(tmp_path / "log.csv", log, "t lat lon", bearing=course))
    errors = np.exp(1j * (run.headings - np.interp(run.times, log["t"], log["heading"])))
    assert np.abs(np.angle(errors, deg=True)).max() < 2
