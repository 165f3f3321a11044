import numpy as np
import pytest
from courses import COURSES
from draw_tracks import Course, broken_rules, centre_line
from figures import errors, figure_eight, length, painted, stroke, wave
from PIL import Image, ImageDraw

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


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_stroke_with_pinholes_along_its_edges_is_traced(tmp_path, seed):
    """As a program leaves when it draws a thick line in many short pieces."""
    random = np.random.default_rng(seed)
    waves = np.exp(1j * np.outer(np.arange(-3, 4), np.linspace(0, 2 * np.pi, 1500)))
    loop = (random.normal(size=7) + 1j * random.normal(size=7)) @ waves
    truth = np.c_[loop.real, loop.imag]
    truth = (truth - truth.min(axis=0)) / np.ptp(truth, axis=0) * (800, 400) + 50
    picture = Image.new("L", (900, 500), 255)
    ImageDraw.Draw(picture).line([tuple(point) for point in truth], 0, 8)
    picture.save(tmp_path / "a.png")
    trace = tv.trace_image(tmp_path / "a.png")
    assert trace.closed
    assert length(trace.pixels, True) == pytest.approx(length(truth, True), rel=0.03)
