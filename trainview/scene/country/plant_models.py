"""The models of trees and bushes: solids of revolution, which are darker below."""

import numpy as np

from trainview.arrays import Array, as_points, unit, unit_circle
from trainview.scene.country.solids import FOOTING, Model, Tint

TRUNK = (0.42, 0.31, 0.22)
TRUNK_RADIUS, TRUNK_TOP = 0.06, 0.35
LOW_SHADE, TOP_SHADE = 0.72, 1.12  # times a plant's colour
NORMALS_CENTRE = (0, 0, 0.25)  # low down, so that a crown is lit as a dome is


def broadleaf() -> Model:
    vertices, rings = _revolved([(0, 0.2), (0.44, 0.36), (0.5, 0.62), (0.3, 0.88), (0, 1)], 7)
    return _plant(vertices, (rings, rings[[0, 2, 3, 4]], rings[[0, 2, 4], ::2]), has_trunk=True)


def conifer() -> Model:
    vertices, rings = _revolved([(0, 0.16), (0.5, 0.14), (0.27, 0.38), (0.33, 0.5), (0, 1)], 6)
    return _plant(vertices, (rings, rings[[0, 1, 4]], rings[[1, 4]]), has_trunk=True)


def bush() -> Model:
    vertices, rings = _revolved([(0, -0.5), (0.5, -0.1), (0.46, 0.5), (0.28, 0.9), (0, 1)], 5)
    return _plant(vertices, (rings[1:], rings[[1, 3, 4]], rings[[1, 4]]), has_trunk=False)


def _revolved(profile: list[tuple[float, float]], sides: int) -> tuple[Array, Array]:
    """Vertices from radii and heights, and their indices (rings, sides). The first and last rings are points."""
    radii, heights = np.array(profile).T
    staggers = np.exp(1j * np.pi / sides * np.arange(len(radii)))
    places = np.outer(radii * staggers, unit_circle(sides))
    rings = np.arange(places.size).reshape(-1, sides)
    rings[[0, -1]] = rings[[0, -1], :1]
    return np.c_[as_points(places.ravel()), heights.repeat(sides)], rings


def _bands(rings: Array) -> Array:
    """The triangles between each ring of indices and the next."""
    low, high = rings[:-1], rings[1:]
    onward = np.roll(low, -1, axis=1)
    faces = np.stack([low, onward, high, onward, np.roll(high, -1, axis=1), high], axis=-1).reshape(-1, 3)
    return faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]


def _plant(vertices: Array, levels: tuple[Array, Array, Array], has_trunk: bool) -> Model:
    """`levels` has the rings of each level of detail. Far off, a tree has no trunk."""
    near, middle, far = map(_bands, levels)
    normals = unit(vertices - NORMALS_CENTRE)
    colours = np.interp(vertices[:, 2:], (0, 1), (LOW_SHADE, TOP_SHADE)).repeat(3, axis=1)
    tints = np.full(len(vertices), Tint.MAIN)
    if has_trunk:
        outward = np.c_[as_points(unit_circle(3)), np.zeros(3)]
        trunk = _bands(len(vertices) + np.arange(6).reshape(2, 3))
        vertices = np.vstack([vertices, *(TRUNK_RADIUS * outward + [0, 0, z] for z in (FOOTING, TRUNK_TOP))])
        normals = np.vstack([normals, outward, outward])
        colours = np.vstack([colours, np.tile(TRUNK, (6, 1))])
        tints = np.r_[tints, np.full(6, Tint.NONE)]
        near, middle = np.vstack([near, trunk]), np.vstack([middle, trunk])
    return Model(vertices, normals, colours, tints, np.zeros(len(vertices), bool), (near, middle, far))
