"""The middle of a ring: the curve that lies as far from its inside as from its outside (a Voronoi edge).

Unlike a skeleton it cannot branch, or hop to a neighbouring run, and it does not see what is drawn on the ring.
"""

import numpy as np
import skimage as ski
from scipy import ndimage

from trainview.arrays import Array
from trainview.track import polyline

MAX_HALF_WIDTHS = 1.7  # times the usual one: the line does not swing further out into a side room
SMOOTHING_HALF_WIDTHS = 0.35
STEP_HALF_WIDTHS = 1 / 6


def middle_of_ring(to_inside: Array, to_outside: Array) -> tuple[Array, Array]:
    """The points (N, 2) and the widths (N,) of a ring, from the distance transforms (H, W) of its two sides."""
    half_width = usual_half_width(to_inside, to_outside)
    balance = to_inside - np.minimum(to_outside, MAX_HALF_WIDTHS * half_width)
    contour = max(ski.measure.find_contours(balance, 0), key=len)[:-1, ::-1]
    step = max(STEP_HALF_WIDTHS * half_width, 1)
    points = polyline.resample(contour, True, step)
    points = polyline.smooth(points, True, max(SMOOTHING_HALF_WIDTHS * half_width / step, 1))
    clearances = [ndimage.map_coordinates(side, points.T[::-1], order=1) for side in (to_inside, to_outside)]
    return points, np.maximum(2 * np.minimum(*clearances) - 1, 1)


def usual_half_width(to_inside: Array, to_outside: Array) -> float:
    return float(np.median(to_inside[np.abs(to_inside - to_outside) <= 1.5]))
