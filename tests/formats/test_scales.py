"""A unit that is not stated is settled by the data, or the log is refused. It is never wrong in silence."""

import re
from itertools import product

import numpy as np
import pytest
from logs import lap, oval, saved
from pyproj import Transformer

import trainview as tv

KART, ROBOT = oval(rate=10, seconds=100), lap()


def is_right(run, log):
    return (run.duration, run.length) == pytest.approx((log["t"][-1], log["s"][-1]), rel=0.01)


@pytest.mark.parametrize(
    ("log", "per_second", "per_metre"),
    list(product([KART, ROBOT], [1, 1e3, 1e6], [1, 1e3])),
    ids=lambda value: "" if isinstance(value, dict) else value,
)
def test_a_log_with_no_units_is_read_rightly_or_one_of_the_offered_options_is(
    tmp_path, log, per_second, per_metre
):
    path = saved(
        tmp_path,
        t=(per_second * log["t"]).round(4),
        x=(per_metre * log["x"]).round(4),
        y=(per_metre * log["y"]).round(4),
    )
    try:
        runs = [tv.load_run(path)]
    except tv.InputError as refusal:
        assert per_second > 1 or per_metre > 1
        runs = [tv.load_run(path, columns=option) for option in re.findall(r"--columns (\S+)", str(refusal))]
    assert sum(is_right(run, log) for run in runs) == 1


def test_a_speed_with_a_unit_settles_the_positions_unit(tmp_path):
    run = tv.load_run(
        saved(tmp_path, t=ROBOT["t"], x=1000 * ROBOT["x"], y=1000 * ROBOT["y"], v_mps=ROBOT["speed"])
    )
    assert is_right(run, ROBOT) and "x, y taken as mm" in run.note


def test_positions_in_an_odd_unit_are_refused_with_the_factor_that_the_speed_gives(tmp_path):
    path = saved(tmp_path, t=KART["t"], x=KART["x"] / 4, y=KART["y"] / 4, speed_mps=KART["speed"])
    with pytest.raises(tv.InputError, match=r"do not agree.*x=x\*4"):
        tv.load_run(path)


@pytest.mark.parametrize(
    ("name", "factor", "unit"),
    [("speed", 3.6, "km/h"), ("speed", 1 / 0.5144, "knots"), ("speed (mph)", 3.6, "km/h")],
)
def test_the_positions_settle_the_speed_s_unit(tmp_path, name, factor, unit):
    run = tv.load_run(
        saved(tmp_path, t=KART["t"], lat=KART["lat"], lon=KART["lon"], **{name: factor * KART["speed"]})
    )
    assert run.speed_unit == unit and f"taken as {unit}" in run.note
    np.testing.assert_allclose(run.speed(KART["t"]), KART["speed"], rtol=0.002)


def test_a_speed_that_is_something_else_is_only_a_channel(tmp_path):
    run = tv.load_run(saved(tmp_path, t=KART["t"], lat=KART["lat"], lon=KART["lon"], speed=7 * KART["speed"]))
    assert run.speed(30) == pytest.approx(KART["speed"][300], rel=0.01) and "not used" in run.note
    assert run.channels["speed"].at(30) == pytest.approx(7 * KART["speed"][300])


def test_x_and_y_that_are_degrees(tmp_path):
    assert is_right(tv.load_run(saved(tmp_path, t=KART["t"], X=KART["lon"], Y=KART["lat"])), KART)
    with pytest.raises(tv.InputError, match=r"could be degrees.*lon=X,lat=Y"):
        tv.load_run(saved(tmp_path, t=KART["t"], X=KART["lon"] - 130, Y=KART["lat"]))


@pytest.mark.parametrize("shift", [0, 5], ids=["some under a thousand", "all over"])
def test_dots_that_part_thousands(tmp_path, shift):
    rows = (
        f"{1000 * (x + shift):,.0f};{1000 * (y + shift):,.0f}".replace(",", ".")
        for x, y in zip(ROBOT["x"], ROBOT["y"])
    )
    (tmp_path / "a.csv").write_text("\n".join(["x_mm;y_mm", *rows]))
    assert tv.load_track(tmp_path / "a.csv", elevation="flat").length == pytest.approx(
        ROBOT["s"][-1], rel=0.01
    )


def test_heights_are_in_the_unit_of_the_positions(tmp_path):
    track = tv.load_track(
        saved(tmp_path, x_mm=1000 * ROBOT["x"], y_mm=1000 * ROBOT["y"], z=0 * ROBOT["t"] + 40)
    )
    assert track.position(0)[2] == pytest.approx(0.04)


@pytest.mark.parametrize(
    "columns",
    [
        {"time": (36_000 + KART["t"]) / 86_400},
        {"date": 0 * KART["t"] + 46_143, "time": (36_000 + KART["t"]) / 86_400},
        {"time": KART["t"] / 60, "speed_mps": KART["speed"]},
        {"time": 4e8 + 1000 * KART["t"]},
        {"time": 5e10 + 1e9 * KART["t"]},
        {"t_ms": (1000 * KART["t"]).round() % 2**16},
        {"micros": (4.25e9 + 1e6 * KART["t"]).round() % 2**32},
        {
            "time": [f"10:0{t // 60:.0f}:{t % 60 // 1:02.0f}" for t in KART["t"]],
            "ms": 1000 * KART["t"] % 1000,
        },
    ],
    ids=["day", "date and day", "minutes", "GPS week", "ns", "16 bits", "32 bits", "ms of the second"],
)
def test_clocks_that_do_not_count_plain_seconds(tmp_path, columns):
    assert is_right(tv.load_run(saved(tmp_path, lat=KART["lat"], lon=KART["lon"], **columns)), KART)


def test_a_clock_that_counts_rows_is_refused(tmp_path):
    path = saved(tmp_path, t=np.arange(len(ROBOT["t"])), x=ROBOT["x"], y=ROBOT["y"])
    with pytest.raises(tv.InputError, match=r"t=t\*0.01"):
        tv.load_run(path)
    assert is_right(tv.load_run(path, columns="t=t*0.01"), ROBOT)


@pytest.mark.parametrize(("factor", "unit"), [(np.pi / 180, "rad"), (1e6, "e6"), (3.6e6, "mas")])
def test_latitudes_that_may_not_be_degrees_are_refused(tmp_path, factor, unit):
    path = saved(tmp_path, t=KART["t"], lat=factor * KART["lat"], lon=factor * KART["lon"])
    option = f"lat=lat:{unit},lon=lon:{unit}"
    with pytest.raises(tv.InputError, match=option):
        tv.load_run(path)
    assert is_right(tv.load_run(path, columns=option), KART)


def test_the_semicircles_of_a_fit_export(tmp_path):
    lat, lon = (KART[name] * 2**31 / 180 for name in ("lat", "lon"))
    assert is_right(tv.load_run(saved(tmp_path, t=KART["t"], position_lat=lat, position_long=lon)), KART)


def test_a_height_of_no_unit_beside_whole_number_degrees_is_only_a_channel(tmp_path):
    lat, lon = (1e7 * KART[name] for name in ("lat", "lon"))
    assert is_right(tv.load_run(saved(tmp_path, t=KART["t"], lat=lat, lon=lon, alt=100 * KART["x"])), KART)


def test_a_receiver_s_speed_of_no_unit_does_not_time_a_run(tmp_path):
    path = saved(tmp_path, lat=KART["lat"], lon=KART["lon"], speed=3.6 * KART["speed"])
    with pytest.raises(tv.InputError, match="speed=speed:km/h"):
        tv.load_run(path)
    assert is_right(tv.load_run(path, columns="speed=speed:km/h"), KART)


def test_a_run_whose_y_is_up_is_refused_with_the_options_that_turn_it(tmp_path):
    path = saved(tmp_path, t=KART["t"], x=KART["x"], y=0.5 + 0 * KART["t"], z=KART["y"])
    with pytest.raises(tv.InputError, match="y seems to be the height") as refusal:
        tv.load_run(path)
    for option, sign in zip(re.findall(r"x=x,\S+", str(refusal.value)), (1, -1), strict=True):
        np.testing.assert_allclose(
            tv.load_run(path, columns=option).points[:, 1], sign * KART["y"], atol=1e-6
        )


def test_an_untimed_course_in_whole_millimetres_is_refused_unless_its_length_is_given(tmp_path):
    path = saved(tmp_path, x=(1000 * ROBOT["x"]).round(), y=(1000 * ROBOT["y"]).round())
    with pytest.raises(tv.InputError, match="millimetres or metres") as refusal:
        tv.load_track(path)
    options = re.findall(r"--columns (\S+)", str(refusal.value))
    lengths = [tv.load_track(path, columns=option, elevation="flat").length for option in options]
    assert lengths == pytest.approx([ROBOT["s"][-1], 1000 * ROBOT["s"][-1]], rel=0.01)
    assert tv.load_track(path, length=12, elevation="flat").length == pytest.approx(12)


def test_a_large_circuit_with_tight_bends_is_in_metres(tmp_path):
    angles = np.linspace(0, 2 * np.pi, 600)
    track = tv.load_track(saved(tmp_path, x=900 * np.cos(angles), y=150 * np.sin(angles)), elevation="flat")
    assert np.ptp(track.points[:, 0]) == pytest.approx(1800, rel=0.01)


@pytest.mark.parametrize(("count", "digits"), [(2000, 3), (24, 0)])
def test_a_large_oval_with_no_unit_is_in_metres_and_the_note_says_so(tmp_path, count, digits):
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    path = saved(tmp_path, x=(900 * np.cos(angles)).round(digits), y=(500 * np.sin(angles)).round(digits))
    scene = tv.load_scene(path, scenery="none")
    assert np.ptp(scene.lines[0].track.points[:, 0]) == pytest.approx(1800, rel=0.01)
    assert "taken as metres (for millimetres, add --columns x=x:mm,y=y:mm)" in scene.notes[0]


def test_earth_centred_positions_are_laid_level(tmp_path):
    to_ecef = Transformer.from_crs("EPSG:4979", "EPSG:4978")
    x, y, z = to_ecef.transform(KART["lat"], KART["lon"], np.full(len(KART["t"]), 40.0))
    run = tv.load_run(saved(tmp_path, t=KART["t"], x=x, y=y, z=z, speed=KART["speed"]))
    assert is_right(run, KART) and "earth-centred" in run.note
    assert run.points[:, 2] == pytest.approx(40, abs=0.5)
    assert run.origin == pytest.approx((KART["lat"][0], KART["lon"][0]))


def test_a_northing_as_large_as_the_earth_s_radius_is_not_earth_centred(tmp_path):
    heights = np.full(len(KART["t"]), 40.0)
    run = tv.load_run(saved(tmp_path, t=KART["t"], x=KART["x"] + 5e5, y=KART["y"] + 6.35e6, z=heights))
    assert run.origin is None
