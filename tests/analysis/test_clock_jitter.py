"""A GPS logger whose fixes are stamped late, now and then."""

import numpy as np
import pytest
from sessions import Drive, circuit, run_of

RATE = 20


@pytest.fixture(scope="module")
def clean():
    random = np.random.default_rng(3)
    return Drive.round(circuit(random), 0, 1).logged(random, rate=RATE)


def speed_errors(run, clean):
    """Of the car that is drawn, as shares of the true speed."""
    drawn = np.linalg.norm(run.velocity(clean["t"]), axis=1)
    return np.abs(drawn / clean["speed"] - 1)[RATE:-RATE]


def test_a_car_does_not_lurch_where_its_fixes_are_stamped_late(clean):
    times = clean["t"]
    delays = np.resize([0, 0.015, 0.03, 0.035], len(times)) * (times % 10 < 2)
    late = clean | {name: np.interp(times - delays, times, clean[name]) for name in ("lat", "lon")}
    without_speed = {name: late[name] for name in ("t", "lat", "lon")}
    assert speed_errors(run_of(without_speed), clean).max() > 0.2
    run = run_of(late)
    assert speed_errors(run, clean).max() < 0.05
    behind = np.linalg.norm(run.position(times) - run_of(clean).position(times), axis=1) / clean["speed"]
    assert behind.max() < delays.max()


@pytest.mark.parametrize("flaw", ["none", "late", "held"])
def test_smooth_positions_are_left_alone_whatever_the_speeds(clean, flaw):
    speeds = clean["speed"]
    flawed = {"none": speeds, "late": np.roll(speeds, RATE // 2), "held": speeds[::RATE].repeat(RATE)}
    run = run_of(clean | {"speed": flawed[flaw][: len(speeds)]})
    positions_only = run_of({name: clean[name] for name in ("t", "lat", "lon")})
    np.testing.assert_allclose(run.points, positions_only.points, atol=0.01)
