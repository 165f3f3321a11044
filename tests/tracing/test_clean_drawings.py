import numpy as np
import pytest
from courses import COURSES
from draw_tracks import Course, broken_rules, centre_line
from figures import errors, figure_eight, length, painted, stroke, wave

import trainview as tv
from trainview.bundled import TRACKS

BLACK = (0, 0, 0)
WHITE = (255, 255, 255)


@pytest.mark.parametrize("name", COURSES)
def test_bundled_courses_keep_the_rules_and_are_traced_to_a_tenth_of_a_pixel(name):
    assert not list(broken_rules(Course.from_bends(COURSES[name])))
    trace = tv.trace_image(TRACKS / f"{name}.png")
    truth, _ = centre_line(name)
    assert trace.closed
    assert trace.width == pytest.approx(6, abs=0.2)
    assert errors(trace.pixels, truth, True).mean() < 0.1
    assert length(trace.pixels, True) == pytest.approx(length(truth, True), rel=0.001)


@pytest.mark.parametrize("width", [2, 7, 20])
@pytest.mark.parametrize(("ink", "ground"), [(BLACK, WHITE), (WHITE, BLACK)], ids=["on white", "on black"])
def test_a_crossing_is_taken_straight_on(tmp_path, width, ink, ground):
    truth = figure_eight(200) + np.array([240.3, 130.6])
    picture = painted((stroke(truth, True, (480, 260), width), ink), ground=ground)
    picture.save(tmp_path / "a.png")
    trace = tv.trace_image(tmp_path / "a.png")
    heading = np.unwrap(np.angle(np.diff(trace.pixels @ [1, 1j])))
    assert np.abs(np.diff(heading)).max() < 0.25
    assert errors(trace.pixels, truth, True).mean() < 0.15


def test_an_open_line_reaches_both_its_ends(tmp_path):
    truth = wave(400) + np.array([30, 80])
    painted((stroke(truth, False, (460, 160), 8), BLACK)).save(tmp_path / "a.png")
    trace = tv.trace_image(tmp_path / "a.png")
    assert not trace.closed
    np.testing.assert_allclose(sorted(trace.pixels[[0, -1]].tolist()), truth[[0, -1]], atol=2)
