"""From trainview's conventions to glTF's: y is up, and colours that are not in a picture are linear."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from trainview.arrays import Array, dot

# Rows are glTF's axes in ours. Blender's importer undoes this, so its x, y and z are the scene's.
Y_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
# A camera or a light shines along its node's −z, which is y before `Y_UP`. This turns y onto our forward.
AIMED = np.array([[0.0, 1, 0], [-1, 0, 0], [0, 0, 1]])


def y_up(vectors: Array) -> Array:
    """Points or directions (..., 3)."""
    return vectors @ Y_UP.T


def quaternions(axes: Array) -> Array:
    """x, y, z and w (K, 4) for a sequence of rotation matrices (K, 3, 3).

    Each is on the same side as the one before, so that interpolation takes the short way round.
    """
    turns = Rotation.from_matrix(Y_UP @ axes @ Y_UP.T).as_quat()
    flips = np.where(dot(turns[1:], turns[:-1]) < 0, -1, 1)
    turns[1:] *= np.cumprod(flips)[:, None]
    return turns


def linear(srgb: ArrayLike) -> Array:
    """The sRGB transfer function of IEC 61966-2-1, from what a screen is sent to the light that it gives."""
    values = np.maximum(srgb, 0.0)
    return np.where(values < 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)
