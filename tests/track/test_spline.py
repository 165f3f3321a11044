import numpy as np
import pytest
from figures import circle, coaster, figure_eight, wander, wave

from trainview import Track
from trainview.arrays import dot, norm
from trainview.track.corners import round_corners, tightest_radius, without_overshoot
from trainview.track.crossings import find_crossings

SQUARE = np.array([[0, 0], [100, 0], [100, 100], [0, 100.0]])


def test_a_circle_has_its_length_and_radius():
    track = Track.from_points(circle(10, 24), True)
    assert track.length == pytest.approx(20 * np.pi, rel=1e-4)
    assert tightest_radius(track) == pytest.approx(10, rel=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_the_parameter_is_distance_even_for_uneven_points(seed):
    kept = np.sort(np.random.default_rng(seed).choice(900, 150, replace=False))
    track = Track.from_points(wander(seed)[kept], True)
    s = np.linspace(0, track.length, 20_000)
    np.testing.assert_allclose(norm(track.position(s + 1e-4) - track.position(s)), 1e-4, rtol=3e-3)


def test_a_loop_repeats_and_takes_any_shape_of_batch():
    track = Track.from_points(figure_eight(), True)
    s = np.arange(12.0).reshape(3, 4)
    assert track.position(s).shape == (3, 4, 3)
    assert track.position(1.0).shape == (3,)
    np.testing.assert_allclose(track.position(s - 3 * track.length), track.position(s), atol=1e-9)


def test_an_open_track_carries_straight_on():
    track = Track.from_points(wave(), False)
    np.testing.assert_allclose(track.position(-5), track.position(0) - 5 * track.tangent(0), atol=1e-2)


def test_frames_are_level_on_a_helix():
    a = np.linspace(0, 20, 300)
    track = Track.from_points(np.c_[10 * np.cos(a), 10 * np.sin(a), 2 * a], False)
    assert np.abs(track.axes(track.stations(0.3))[:, 2, 1]).max() < np.radians(0.05)


def ring_with_loop():
    """A closed circuit with one vertical loop."""
    a = np.linspace(0, np.pi, 60)[1:-1]
    bend = 20 * np.c_[np.sin(a), 1 - np.cos(a), 0 * a]
    back = np.c_[np.linspace(40, -40, 80), np.linspace(40 + np.pi, 40, 80), np.zeros(80)]
    return np.vstack([coaster(), bend + [40, np.pi, 0], back, bend * [-1, -1, 1] + [-40, 40, 0]])


def climb():
    """Level, then straight up, then level again."""
    a = np.linspace(0, np.pi / 2, 30)
    foot = np.c_[np.sin(a), 0 * a, 1 - np.cos(a)] * 5
    wall = np.linspace([5, 0, 5.5], [5, 0, 14.5], 20)
    crest = [10, 0, 20] - foot[::-1]
    return np.vstack([foot, wall, crest])


@pytest.mark.parametrize(
    ("points", "closed"),
    [
        (coaster(), False),
        (climb(), False),
        (ring_with_loop(), True),
        (np.roll(ring_with_loop(), -140, 0), True),
    ],
    ids=["loop", "vertical climb", "circuit", "circuit whose seam is upside down"],
)
def test_frames_never_flip(points, closed):
    track = Track.from_points(points, closed)
    s = np.arange(-5, track.length + 5, 0.05)
    up = track.axes(s)[..., 2]
    assert dot(up[1:], up[:-1]).min() > np.cos(0.03)
    assert up[track.position(s)[:, 2] < 0.01, 2].min() > 0.99


def test_cars_hang_upside_down_at_the_top_of_a_loop():
    track = Track.from_points(coaster(), False)
    assert track.up(track.length / 2)[2] < -0.95


def test_sparse_corners_do_not_overshoot():
    track = Track.from_points(without_overshoot(SQUARE, True), True)
    assert np.abs(track.position(track.stations(0.5))[:, :2] - 50).max() < 50.3


def test_rounding_eases_corners_and_leaves_the_straights():
    sharp = Track.from_points(without_overshoot(SQUARE, True), True)
    track = round_corners(sharp, 14)
    points = track.position(track.stations(0.2))
    assert track.curvature(track.stations(0.2)).max() < 1.02 / 14
    assert np.abs(points[:, :2] - 50).max() == pytest.approx(50, abs=1)


def test_a_figure_of_eight_crosses_once_at_a_right_angle():
    track = Track.from_points(figure_eight(), True)
    (crossing,) = find_crossings(track)
    np.testing.assert_allclose(track.position([crossing.first, crossing.second]), 0, atol=1e-3)
    assert crossing.angle == pytest.approx(np.pi / 2, abs=0.01)
    assert not find_crossings(Track.from_points(circle(), True))
