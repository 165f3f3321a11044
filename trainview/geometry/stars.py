"""A field of stars for a sky. They are points, which stay sharp at any zoom."""

import numpy as np

from trainview.arrays import Array, unit
from trainview.geometry.sky import FACES, Sky

STAR_COUNT = 14_000
CANDIDATES_PER_STAR = 4
MIN_DENSITY = 0.02  # added to the sky's brightness, so that black sky has some stars
BRIGHTNESS_MAP_PX = 100  # the side of each face, where the sky's brightness is looked up
HOT_COLOUR = np.array([0.55, 0.72, 1.45])
HOT_TO_COOL = np.array([0.95, 0.2, -1.0])
WHITE_BALANCE = np.array([1, 1.08, 1])


def star_field(sky: Sky) -> tuple[Array, Array]:
    """Unit directions (STAR_COUNT, 3) in a random order, and colours (STAR_COUNT, 3).

    Stars are a weighted sample of random directions, so they crowd where the sky is bright.
    """
    random = np.random.default_rng(1)
    candidates = unit(random.normal(size=(CANDIDATES_PER_STAR * STAR_COUNT, 3)))
    keys = random.random(len(candidates)) / (_brightness(sky, candidates) + MIN_DENSITY)
    # Each keeps its own place in the order, so a sky that is decoded a shade darker has all but a few of the same.
    chosen = np.sort(np.argsort(keys)[:STAR_COUNT])
    directions = candidates[chosen]
    coolness = random.beta(2, 2.4, len(candidates))[chosen, None]
    colours = np.minimum(HOT_COLOUR + coolness * HOT_TO_COOL, 1) * WHITE_BALANCE
    return directions, colours


def _brightness(sky: Sky, directions: Array) -> Array:
    """A cube map look-up: the sky's brightness, from 0 to 1, in each of (N, 3) directions."""
    greys = np.array([np.asarray(face.convert("L")) for face in sky.faces(BRIGHTNESS_MAP_PX)])
    face_axes = np.array(list(FACES.values()), float)
    in_every_face = face_axes @ directions.T  # (6, 3, N)
    faces = in_every_face[:, 0].argmax(axis=0)
    forward, right, up = in_every_face[faces, :, np.arange(len(directions))].T
    half_side = (BRIGHTNESS_MAP_PX - 1) / 2
    rows = ((1 - up / forward) * half_side).round().astype(int)
    columns = ((1 + right / forward) * half_side).round().astype(int)
    return greys[faces, rows, columns] / 255
