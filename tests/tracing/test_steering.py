"""Following points on the line, where the automatic search has no part."""

import numpy as np
import pytest
import sketches
from figures import errors, length, painted, stroke
from sketches import BLACK, COURSE, SIZE, X, dashes, grid, line, noise

from trainview.tracing import steering
from trainview.tracing.line import Line, Refusal
from trainview.tracing.steering import find_line, follow_points


def four(course):
    return course[(np.array([0.1, 0.35, 0.6, 0.85]) * len(course)).astype(int)]


def assert_follows(found, truth=COURSE, closed=True, within=1.5):
    assert found.closed == closed
    assert length(found.points, closed) == pytest.approx(length(truth, closed), rel=0.03)
    assert errors(found.points, truth, closed).mean() < within


def street_map():
    return painted((grid(37, 4), (90, 90, 90)), (line(3), (220, 40, 40)), ground=(230, 225, 210))


def two_shades():
    return painted((line(26), (70, 70, 70)), (line(26) * (X > 380), (130, 130, 130)), ground=(60, 150, 50))


def two_edges():
    return painted((line(2, 15), BLACK))


def cones():
    return painted((line(6, 15) * dashes(18, 0.35), (30, 60, 220)))


def blotchy_ground():
    return painted((1.0 * (noise(3) > 0.6), (120, 80, 40)), (line(4), (20, 30, 120)), ground=(190, 150, 100))


@pytest.mark.parametrize("kind", [street_map, two_shades, two_edges, cones, blotchy_ground, sketches.photo])
def test_four_points_give_the_whole_loop(kind):
    assert_follows(follow_points(kind(), four(COURSE)))


def test_points_may_be_off_a_thin_line_and_out_of_order():
    points = four(COURSE)[[2, 0, 3, 1]] + [[3, 2], [-3, 2], [2, -3], [-2, -3]]
    assert_follows(follow_points(street_map(), points), within=0.5)


def test_two_points_give_the_whole_loop():
    assert_follows(follow_points(street_map(), four(COURSE)[:2]))


def test_an_open_line_goes_on_to_its_ends():
    part = COURSE[: 2 * len(COURSE) // 3]
    picture = painted((stroke(part, False, SIZE, 5), BLACK))
    assert_follows(follow_points(picture, four(part)[[1, 0, 2]]), part, closed=False)


def test_the_route_goes_straight_on_at_a_crossing():
    turns = np.linspace(0, 2 * np.pi, 2000, endpoint=False)
    eight = np.c_[380 + 300 * np.sin(turns), 260 + 170 * np.sin(2 * turns)]
    assert_follows(follow_points(painted((stroke(eight, True, SIZE, 6), BLACK)), four(eight)), eight)


def test_points_on_lines_that_do_not_meet_are_refused_between_them():
    left, right = (stroke([[x, 260], [x + 250, 260]], False, SIZE, 5) for x in (100, 410))
    with pytest.raises(Refusal) as refusal:
        follow_points(painted((left + right, BLACK)), np.array([[150, 260], [600, 260]]))
    np.testing.assert_allclose(refusal.value.places, [[380, 260]], atol=10)


@pytest.mark.parametrize("ground", [(255, 255, 255), (0, 0, 0)])
def test_points_on_a_blank_picture_are_refused(ground):
    with pytest.raises(Refusal):
        follow_points(painted((0 * X, BLACK), ground=ground), four(COURSE))


def test_a_proposal_along_an_edge_beside_the_points_is_not_taken(monkeypatch):
    edge = COURSE + 15 * sketches.right_normals(COURSE, True)
    monkeypatch.setattr(steering, "choose_line", lambda *_: Line(edge, True, 2))
    assert_follows(find_line(two_edges(), four(COURSE), None))


@pytest.mark.parametrize(
    "points", [[[-500, -500], [5000, 20]], [[380, 260], [380, 260]], [[0, 0], [759, 519]]]
)
def test_points_far_from_any_line_are_refused(points):
    with pytest.raises(Refusal):
        find_line(painted((line(4), BLACK)), np.array(points, float), None)
