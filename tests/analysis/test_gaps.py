"""Gains and losses in simulated GPS laps, where the truth is known."""

import numpy as np
import pytest
from sessions import STATIONS, Drive, circuit, run_of

import trainview as tv

SEEDS = range(12)


def pair(seed, change=lambda drive, corner: None, noise=0.1, offset=3):
    """Two drives of a lap with margins, from one place on a straight. The second receiver is offset."""
    random = np.random.default_rng(seed)
    course = circuit(random)
    line = course.speeds.argmax() / STATIONS
    slowest = (course.speeds.argmin() / STATIONS - line) % 1
    drives = [Drive.round(course, line, 1.05) for _ in "ab"]
    change(drives[1], line + slowest)
    offsets = 0, offset * np.exp(7j * random.random())
    logs = [
        drive.logged(random, random.choice([10, 25]), own, noise=noise) for drive, own in zip(drives, offsets)
    ]
    result = tv.compare(*map(run_of, logs, "ab"))
    return result, result["differences"][0], slowest * result["length"]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_loss_is_found_in_its_corner_under_an_offset(seed):
    result, difference, place = pair(
        seed, lambda drive, corner: drive.lose(corner - 0.01, corner + 0.01, 0.2)
    )
    (number,) = (corner["number"] for corner in result["corners"] if corner["start"] < place < corner["stop"])
    losses = {corner["number"]: corner["seconds"] for corner in difference["corners"]}
    assert losses.pop(number) == pytest.approx(0.2, abs=0.05)
    assert max(map(abs, losses.values()), default=0) < 0.05
    (finding,) = difference["findings"]
    assert finding.startswith(f"Turn {number}: 0.") and "slower at the apex" in finding
    assert difference["offset"] == pytest.approx(3, abs=0.2)


@pytest.mark.parametrize("noise", [0, 0.1, 0.5, 1.5])
def test_equal_laps_show_no_loss(noise):
    for seed in SEEDS:
        _, difference, _ = pair(seed, noise=noise)
        changes = [part["seconds"] for part in (*difference["corners"], *difference["stretches"])]
        assert max(map(abs, changes), default=0) < 0.05, seed


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_a_wide_line_is_not_taken_for_drift(seed):
    def widen(drive, corner):
        drive.points += 3 * drive.bump(corner - 0.08, corner + 0.08) * drive.circuit.left(drive.laps)

    result, difference, _ = pair(seed, widen, offset=0)
    assert difference["offset"] < 0.15 and all(lap["valid"] for lap in result["laps"])


def test_nothing_is_gained_or_lost_inside_a_dropout():
    def lose_unseen(drive, corner):
        drive.lose(corner - 0.01, corner + 0.01, 0.5)
        drive.dropouts.append((corner - 0.03, corner + 0.03))

    result, difference, place = pair(0, lose_unseen)
    (corner,) = (corner for corner in result["corners"] if corner["start"] < place < corner["stop"])
    assert difference["corners"][corner["number"] - 1]["seconds"] is None
    assert not difference["stretches"] and not difference["findings"]
    assert np.isnan(np.interp(place, result["traces"]["distance"], result["traces"]["laps"]["b"]["gap"]))
    assert result["laps"][1]["gap"] == pytest.approx(0.5, abs=0.03)


def test_positions_in_an_exact_frame_are_not_moved():
    drive = Drive.round(circuit(np.random.default_rng(0)), 0, 1.05)
    logs = [np.c_[drive.times, drive.points.real + shift, drive.points.imag] for shift in (0, 2)]
    result = tv.compare(*logs, columns="t,x,y")
    assert result["differences"][0]["offset"] == 0 and not result["remarks"]
