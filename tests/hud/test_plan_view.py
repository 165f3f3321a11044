from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from trainview.plan_view import HIGH_RGB, SKETCH_MARGIN, SKETCH_SIDE_PX, PlanView, sketch


def straight(start, end):
    return np.linspace(start, end, 1000)


def colours_at(lines, *places):
    view = PlanView.from_points(np.vstack(lines), SKETCH_SIDE_PX, SKETCH_MARGIN)
    image = Image.open(BytesIO(sketch(lines)))
    return [image.getpixel(tuple(view.to_pixels(np.array(place)).astype(int))) for place in places]


def test_a_plan_keeps_its_shape_and_its_margin_with_y_up():
    corners = np.array([[5e6, 100], [5e6 + 40, 110]])
    view = PlanView.from_points(corners, side=100, margin=0.1)
    assert view.image_size == (100, 40)
    assert view.to_pixels(corners) == pytest.approx(np.array([[10, 30], [90, 10]]))


@pytest.mark.parametrize("order", [1, -1])
def test_a_bridge_is_drawn_over_the_line_below(order):
    line = np.vstack([straight([-1, 0, 0], [1, 0, 0]), straight([0, 1, 1], [0, -1, 1])])[::order]
    assert colours_at([line], [0, 0]) == [HIGH_RGB]


def test_each_of_several_lines_has_its_own_colour():
    lines = [straight([0, y, 0], [10, y, 0]) for y in range(6)]
    colours = colours_at(lines, *([5, y] for y in range(6)))
    assert len({*colours, (255, 255, 255)}) == 7
