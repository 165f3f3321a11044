"""The fast image operations agree with their textbook definitions."""

import numpy as np
import pytest
from scipy import ndimage

from trainview.tracing.morphology import dilate, erode, remove_small_components
from trainview.tracing.sampling import right_normals
from trainview.tracing.skeleton import skeleton_branches


@pytest.mark.parametrize("radius", [1, 2, 4, 5, 14])
def test_dilation_and_erosion_are_by_a_square_away_from_the_border(radius):
    mask = np.pad(np.random.default_rng(radius).random((70, 90)) < 0.003, radius // 2)
    square = np.ones((2 * radius + 1, 2 * radius + 1), bool)
    np.testing.assert_array_equal(dilate(mask, radius), ndimage.binary_dilation(mask, square))
    np.testing.assert_array_equal(erode(~mask, radius), ndimage.binary_erosion(~mask, square, border_value=1))


def test_a_long_thin_component_outlasts_a_compact_one_of_more_area():
    diagonal = np.eye(30, dtype=bool)
    mask = diagonal.copy()
    mask[:8, 20:28] = True
    np.testing.assert_array_equal(remove_small_components(mask, 20), diagonal)


def test_going_east_the_right_hand_side_is_down_the_picture():
    eastward = np.array([[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]])
    np.testing.assert_array_equal(right_normals(eastward, False), [[0, 1]] * 3)


def test_a_cross_has_four_branches_and_a_bump_adds_none():
    mask = np.zeros((101, 101), bool)
    mask[47:54, 5:96] = True
    mask[5:96, 47:54] = True
    mask[43:47, 20:23] = True
    branches = skeleton_branches(mask)
    assert [branch.width for branch in branches] == pytest.approx([7] * 4, abs=0.5)
