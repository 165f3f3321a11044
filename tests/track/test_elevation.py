import numpy as np
import pytest
from figures import angles, circle, figure_eight
from scipy.spatial import KDTree

from trainview import InputError, Track
from trainview.arrays import norm
from trainview.track import car
from trainview.track.crossings import find_crossings
from trainview.track.elevation import elevate

EIGHT = Track.from_points(figure_eight(), True)


def grades(track, s):
    forward = track.tangent(s)
    return forward[..., 2] / norm(forward[..., :2])


def rises(track):
    """How far each crossing's first pass is above its second."""
    passes = [(crossing.first, crossing.second) for crossing in find_crossings(track)]
    heights = track.position(passes)[..., 2]
    return heights[:, 0] - heights[:, 1]


def assert_buildable(track, size):
    """Wherever the decks overlap in plan there is headroom, and the grade is gentle and smooth throughout."""
    s = track.stations(size / 8)
    points = track.position(s)
    a, b = KDTree(points[:, :2]).query_pairs(0.9 * car.DECK_WIDTH * size, output_type="ndarray").T
    is_other_pass = np.minimum(s[b] - s[a], track.length - s[b] + s[a]) > 3 * size
    clearances = np.abs(points[a, 2] - points[b, 2])[is_other_pass]
    assert clearances.min() >= (1.5 * car.HEIGHT + car.DECK_DEPTH) * size
    grade = grades(track, s)
    assert np.abs(grade).max() <= 0.15
    assert np.abs(grade - np.roll(grade, 1)).max() < 0.012


def test_every_crossing_is_clear_with_gentle_grades(course):
    assert_buildable(course.lines[0].track, course.lines[0].car_length)


def test_three_passes_through_one_point_are_stacked():
    a = angles(600) / 2 + 0.3
    rose = 60 * np.cos(3 * a)[:, None] * np.c_[np.cos(a), np.sin(a)]
    assert_buildable(elevate(Track.from_points(rose, True), 1.5, hills=False), 1.5)


def test_a_shallow_crossing_is_clear_wherever_the_decks_overlap():
    assert_buildable(elevate(Track.from_points(figure_eight() * [4, 0.7], True), 1, hills=True), 1)


def test_bridges_alone_leave_the_rest_on_the_ground():
    track = elevate(EIGHT, 1, hills=False)
    heights = track.position(track.stations(1))[:, 2]
    assert heights.min() > -1e-3
    assert np.median(heights) < 0.01


def test_hills_roll_without_any_crossing():
    assert np.ptp(elevate(Track.from_points(circle(50), True), 1, hills=True).points[:, 2]) > 1


def test_pins_are_met():
    track = elevate(EIGHT, 1, hills=True, heights=[(20, 3), (200, -1)], grades=[(130, -0.1)])
    at = track.stations(0.01)
    nearest = KDTree(track.position(at)[:, :2]).query(EIGHT.position([20, 200, 130])[:, :2])[1]
    np.testing.assert_allclose(track.position(at[nearest[:2]])[:, 2], [3, -1], atol=0.01)
    assert grades(track, at[nearest[2]]) == pytest.approx(-0.1, abs=0.002)
    assert_buildable(track, 1)


def test_swap_exchanges_over_and_under():
    assert rises(elevate(EIGHT, 1, hills=False)) * rises(elevate(EIGHT, 1, hills=False, swap=[1])) < 0


@pytest.mark.parametrize(
    ("requests", "message"),
    [
        ({"heights": [(0, 0), (10, 9)]}, "grades of 15%"),
        ({"swap": [2]}, "crossing 2"),
        ({"heights": [(999, 0)]}, "999"),
    ],
)
def test_impossible_requests_are_refused(requests, message):
    with pytest.raises(InputError, match=message):
        elevate(EIGHT, 1, hills=False, **requests)


def spirograph(loops, turns):
    a = angles(3000)
    z = 30 * np.exp(1j * turns * a) + 20 * np.exp(1j * (turns - loops) * a)
    return Track.from_points(np.c_[z.real, z.imag], True)


def test_a_tangle_is_bridged_and_keeps_its_pins_and_swaps():
    plan = spirograph(13, 7)
    track = elevate(plan, 0.4, hills=False)
    assert len(rises(track)) > 70
    assert_buildable(track, 0.4)
    changed = elevate(plan, 0.4, hills=False, heights=[(100, 1.5)], swap=[5])
    assert_buildable(changed, 0.4)
    assert changed.position(100)[2] == pytest.approx(1.5, abs=0.05)
    pinned = elevate(plan, 0.4, hills=False, heights=[(100, 1.5)])
    assert rises(changed)[4] * rises(pinned)[4] < 0


def test_a_tangle_with_no_room_for_bridges_is_refused():
    with pytest.raises(InputError, match="smaller car_length"):
        elevate(spirograph(17, 11), 3, hills=False)
