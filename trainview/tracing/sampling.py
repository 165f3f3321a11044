"""Reading an image at points, and along profiles across a line."""

import numpy as np
from scipy import ndimage

from trainview.arrays import Array
from trainview.track import polyline

_QUARTER_TURN = np.array([[0, 1], [-1, 0]])


def turn_right(vectors: Array) -> Array:
    """Vectors (..., 2) turned a quarter turn to the right, as seen in a picture."""
    return vectors @ _QUARTER_TURN


def right_normals(points: Array, closed: bool) -> Array:
    """Unit normals (N, 2) that point to the right of the polyline `points` (N, 2)."""
    return turn_right(polyline.tangents(points, closed))


def profile_points(origins: Array, directions: Array, offsets: Array) -> Array:
    """The points (N, K, 2) at `offsets` (K,) along `directions` (N, 2) from `origins` (N, 2)."""
    return origins[:, None] + directions[:, None] * offsets[:, None]


def sample_nearest(image: Array, points: Array) -> Array:
    """The pixels of an image (H, W) or (H, W, C) nearest to `points` (..., 2). Outside, the border repeats."""
    height, width = image.shape[:2]
    pixels = np.clip(points, 0, [width - 1, height - 1]).round().astype(int)
    return image[pixels[..., 1], pixels[..., 0]]


def sample_bilinear(image: Array, points: Array, dtype: type[np.float32] | type[np.uint8]) -> Array:
    """An image (H, W) interpolated at `points` (..., 2), as values of `dtype`. Outside, it is zero."""
    return ndimage.map_coordinates(image, [points[..., 1], points[..., 0]], dtype, order=1)
