"""A unit that is not stated is settled by the data, or the log is refused. It is never wrong in silence."""

import re
from itertools import product

import numpy as np
import pytest
from logs import lap, oval, saved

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
