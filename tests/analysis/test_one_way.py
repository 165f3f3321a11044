"""A hill climb is timed without the drive down."""

import numpy as np
import pytest
from logs import write

import trainview as tv

WAIT_S, DESCENT_S = 20, 150


def road(shares):
    return {"x_m": 1600 * shares, "y_m": 120 * np.sin(18 * shares)}


def climbs(path, *seconds):
    durations = [part for climb in seconds for part in (WAIT_S, climb, WAIT_S, DESCENT_S)]
    knots = np.r_[0, np.cumsum(durations)]
    t = np.arange(0, knots[-1], 0.2)
    return write(path, t_s=t, **road(np.interp(t, knots, [0, *[0, 1, 1, 0] * len(seconds)])))


@pytest.mark.parametrize("seconds", [(80,), (83, 80, 86)])
def test_on_an_open_track_each_climb_is_a_lap(tmp_path, seconds):
    hill = write(tmp_path / "hill.csv", **road(np.linspace(0, 1, 200)))
    result = tv.compare(climbs(tmp_path / "a.csv", *seconds), climbs(tmp_path / "b.csv", 84), track=hill)
    assert [lap["time"] for lap in result["laps"]] == pytest.approx([*seconds, 84], abs=0.5)
    assert all(lap["valid"] for lap in result["laps"])
    assert not any("out and back" in remark for remark in result["remarks"])


def test_a_round_trip_is_called_one_and_its_own_log_serves_as_the_one_way_track(tmp_path):
    log = climbs(tmp_path / "a.csv", 80)
    assert any("out and back" in remark for remark in tv.compare(log)["remarks"])
    assert [lap["time"] for lap in tv.compare(log, track=log)["laps"]] == pytest.approx([80], abs=1)
