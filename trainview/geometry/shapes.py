"""The built-in models that have no animation. Each is about one unit long, with its nose to +x.

A tuple of four numbers in a list of rings is as `loft` describes.
"""

import numpy as np

from trainview.arrays import UP
from trainview.geometry.lofting import (
    BODY_COLOUR,
    BOX,
    DARK,
    GLASS,
    WHITE,
    Y,
    Z,
    flat_polygon,
    loft,
    regular_polygon,
)
from trainview.geometry.mesh import Mesh

GOLDEN_ANGLE = 2.4  # radians; leaves that are this far apart never line up


def racer() -> Mesh:
    """A racing car."""
    hull = np.array([[0.9, -1], [1, 0.3], [0.72, 1], [-0.72, 1], [-1, 0.3], [-0.9, -1]])
    body_rings = [
        (-0.48, 0.17, 0.04, 0.1),
        (-0.3, 0.2, 0.06, 0.095),
        (0.18, 0.19, 0.052, 0.087),
        (0.42, 0.16, 0.03, 0.062),
        (0.5, 0.11, 0.012, 0.046),
    ]
    cabin_rings = [
        (-0.33, 0.09, 0.004, 0.15),
        (-0.16, 0.125, 0.045, 0.18),
        (0.03, 0.125, 0.045, 0.18),
        (0.21, 0.12, 0.004, 0.135),
    ]
    stripe_rings = [(0.21, 0.03, 0.003, 0.134), (0.42, 0.03, 0.003, 0.093), (0.5, 0.03, 0.003, 0.059)]
    strut_rings = [(-0.46, 0.006, 0.036, 0.17), (-0.42, 0.006, 0.036, 0.168)]
    body = loft(hull, body_rings, BODY_COLOUR)
    cabin = loft(hull, cabin_rings, GLASS)
    roof = loft(BOX, [(-0.165, 0.092, 0.004, 0.226), (0.035, 0.092, 0.004, 0.226)], BODY_COLOUR)
    wing = loft(BOX, [(-0.5, 0.21, 0.005, 0.215), (-0.4, 0.21, 0.005, 0.2)], WHITE)
    stripe = loft(BOX, stripe_rings, WHITE)
    tail_light = loft(BOX, [(-0.485, 0.14, 0.009, 0.112), (-0.47, 0.14, 0.009, 0.112)], (1, 0.2, 0.14, 0))
    struts = [loft(BOX, strut_rings, DARK, at=(0, y, 0)) for y in (-0.1, 0.1)]
    wheels = [_wheel(x, y) for x in (-0.3, 0.29) for y in (-0.185, 0.185)]
    return Mesh.join(body, cabin, roof, wing, stripe, tail_light, *struts, *wheels)


def _wheel(x: float, y: float) -> Mesh:
    hub = 0.045
    tyre = 0.078
    profile = [(-0.04, hub), (-0.036, hub), (-0.036, tyre), (0.036, tyre), (0.036, hub), (0.04, hub)]
    rings = [(position, radius, radius, 0) for position, radius in profile]
    return loft(regular_polygon(10), rings, [WHITE, DARK, DARK, DARK, WHITE], axis=Y, at=(x, y, 0.075))


def crate() -> Mesh:
    light = (0.8, 0.6, 0.36, 0)
    dark = (0.52, 0.35, 0.19, 0)
    profile = [
        (0, 0.5),
        (0.14, 0.5),
        (0.14, 0.46),
        (0.48, 0.46),
        (0.52, 0.46),
        (0.86, 0.46),
        (0.86, 0.5),
        (1, 0.5),
        (1, 0.38),
        (0.97, 0.38),
    ]
    paints = [dark, dark, light, dark, light, dark, dark, dark, light]
    boards = loft(BOX, [(z, half_side, half_side, 0) for z, half_side in profile], paints, axis=Z)
    post_rings = [(0.1, 0.07, 0.07, 0), (0.9, 0.07, 0.07, 0)]
    posts = [loft(BOX, post_rings, dark, axis=Z, at=(x, y, 0)) for x, y in 0.43 * BOX]
    return Mesh.join(boards, *posts)


def cone() -> Mesh:
    """A traffic cone."""
    orange = (1, 0.42, 0.08, 0)
    rings = [(z, 0.38 - 0.24 * z, 0.38 - 0.24 * z, 0) for z in (0.08, 0.55, 0.88, 1.3)]
    base = loft(BOX, [(0, 0.46, 0.46, 0), (0.08, 0.46, 0.46, 0)], orange, axis=Z)
    return Mesh.join(base, loft(regular_polygon(10), rings, [orange, WHITE, orange], axis=Z))


def gem() -> Mesh:
    """Its colours are above 1, so that it shines in the shade."""
    rings = [(-0.6, 0, 0, 0), (0.1, 0.5, 0.5, 0), (0.4, 0.3, 0.3, 0)]
    return loft(regular_polygon(6), rings, [(1.25, 0.92, 0.15, 0), (1.35, 1.15, 0.45, 0)], axis=Z)


def palm() -> Mesh:
    """One unit tall."""
    bark = [(0.55, 0.42, 0.28, 0), (0.62, 0.49, 0.33, 0), (0.55, 0.42, 0.28, 0)]
    profile = [(-0.1, 0.04), (0.3, 0.026), (0.62, 0.02), (0.9, 0.017)]
    rings = [(z, radius, radius, 0.1 * z * z) for z, radius in profile]
    trunk = loft(regular_polygon(5), rings, bark, axis=Z)
    fronds = [_frond(GOLDEN_ANGLE * index, rise=0.05 + 0.05 * (index % 3)) for index in range(8)]
    return Mesh.join(trunk, *fronds)


def _frond(bearing: float, rise: float) -> Mesh:
    """Two halves that hang from a bent rib."""
    outward = np.array([np.cos(bearing), np.sin(bearing), 0])
    crown = np.array([0, 0.081, 0.9])
    bend = crown + 0.22 * outward + UP * rise
    tip = crown + 0.46 * outward + UP * (2 * rise - 0.24)
    to_left_edge = np.array([-outward[1], outward[0], -0.45]) * 0.065
    to_right_edge = to_left_edge * [-1, -1, 1]
    return Mesh.join(
        flat_polygon([bend, crown, bend + to_left_edge, tip], (0.2, 0.55, 0.2, 0)),
        flat_polygon([bend, crown, bend + to_right_edge, tip], (0.3, 0.64, 0.24, 0)),
    )


def coral() -> Mesh:
    """One unit tall."""
    paints = [(0.75, 0.75, 0.75, 1), (1.15, 1.15, 1.15, 1)]
    tubes = []
    for x, y, height in [(0, 0, 1), (0.24, 0.08, 0.7), (-0.12, 0.22, 0.55), (-0.1, -0.22, 0.78)]:
        rings = [(-0.2, 0.07, 0.07, 0), (0.75 * height, 0.14, 0.14, y / 2), (height, 0.09, 0.09, 0.7 * y)]
        tubes.append(loft(regular_polygon(5), rings, paints, axis=Z, at=(x, y, 0)))
    return Mesh.join(*tubes)
