"""The built-in models, lofted from rings. Each is one unit long, with its nose to +x."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array
from trainview.geometry.mesh import Mesh

# Red, green, blue, and how far a body's own colour tints them.
Paint = tuple[float, float, float, float]
OWN: Paint = (1, 1, 1, 1)
DARK: Paint = (0.11, 0.12, 0.14, 0)
GLASS: Paint = (0.13, 0.2, 0.3, 0)
WHITE: Paint = (0.95, 0.95, 0.92, 0)
BOX = np.array([[1, -1], [1, 1], [-1, 1], [-1, -1]])


def polygon(sides: int) -> Array:
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    return np.c_[np.cos(angles), np.sin(angles)]


def loft(
    section: Array,
    rings: Sequence[Sequence[float]],
    paint: Paint | Sequence[Paint],
    axis: int = 0,
    at: Sequence[float] = (0, 0, 0),
) -> Mesh:
    """A closed solid along an axis. Each ring is its place on the axis, its two half sizes, and how far it is raised.

    `paint` is one for all, or one for each band between rings.
    """
    place, wide, high, raised = np.pad(rings, ((1, 1), (0, 0)), mode="edge").T[:, :, None]
    wide[[0, -1]] = high[[0, -1]] = 0
    points = np.stack(
        np.broadcast_arrays(place, section[:, 0] * wide, section[:, 1] * high + raised), axis=-1
    )
    bands = np.stack([points[:-1], points[1:]], axis=1)
    here, onward, sides = np.arange(len(section)), np.roll(np.arange(len(section)), -1), len(section)
    faces = np.c_[here, onward, onward + sides, here, onward + sides, here + sides].reshape(-1, 3)
    paints = np.pad(np.broadcast_to(paint, (len(rings) - 1, 4)), ((1, 1), (0, 0)), mode="edge")
    return Mesh(
        np.roll(bands.reshape(-1, 3), axis, axis=1) + at,
        (faces + 2 * sides * np.arange(len(bands))[:, None, None]).reshape(-1, 3),
        paints.repeat(2 * sides, axis=0).astype(float),
    ).without_degenerate_faces()


def sheet(outline: ArrayLike, paint: Paint) -> Mesh:
    """A flat, convex piece."""
    corners = np.array(outline, float)
    fan = np.array([(0, n, n + 1) for n in range(1, len(corners) - 1)])
    return Mesh(corners, fan, np.tile(np.array(paint, float), (len(corners), 1))).without_degenerate_faces()


def racer() -> Mesh:
    hull = np.array([[0.9, -1], [1, 0.3], [0.72, 1], [-0.72, 1], [-1, 0.3], [-0.9, -1]])
    body = [
        (-0.48, 0.17, 0.04, 0.1),
        (-0.3, 0.2, 0.06, 0.095),
        (0.18, 0.19, 0.052, 0.087),
        (0.42, 0.16, 0.03, 0.062),
        (0.5, 0.11, 0.012, 0.046),
    ]
    cabin = [
        (-0.33, 0.09, 0.004, 0.15),
        (-0.16, 0.125, 0.045, 0.18),
        (0.03, 0.125, 0.045, 0.18),
        (0.21, 0.12, 0.004, 0.135),
    ]
    tyre = [(-0.04, 0.045, 0.045, 0), (-0.036, 0.045, 0.045, 0), (-0.036, 0.078, 0.078, 0)]
    tyre += [(-place, wide, high, 0) for place, wide, high, _ in tyre[::-1]]
    return Mesh.join(
        loft(hull, body, OWN),
        loft(hull, cabin, GLASS),
        loft(BOX, [(-0.165, 0.092, 0.004, 0.226), (0.035, 0.092, 0.004, 0.226)], OWN),
        loft(BOX, [(-0.5, 0.21, 0.005, 0.215), (-0.4, 0.21, 0.005, 0.2)], WHITE),
        loft(BOX, [(0.21, 0.03, 0.003, 0.134), (0.42, 0.03, 0.003, 0.093), (0.5, 0.03, 0.003, 0.059)], WHITE),
        loft(BOX, [(-0.485, 0.14, 0.009, 0.112), (-0.47, 0.14, 0.009, 0.112)], (1, 0.2, 0.14, 0)),
        *(
            loft(BOX, [(-0.46, 0.006, 0.036, 0.17), (-0.42, 0.006, 0.036, 0.168)], DARK, at=(0, y, 0))
            for y in (-0.1, 0.1)
        ),
        *(
            loft(polygon(10), tyre, [WHITE, DARK, DARK, DARK, WHITE], axis=1, at=(x, y, 0.075))
            for x in (-0.3, 0.29)
            for y in (-0.185, 0.185)
        ),
    )


def crate() -> Mesh:
    light, dark = (0.8, 0.6, 0.36, 0), (0.52, 0.35, 0.19, 0)
    rings = [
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
    posts = (
        loft(BOX, [(0.1, 0.07, 0.07, 0), (0.9, 0.07, 0.07, 0)], dark, 2, (x, y, 0)) for x, y in 0.43 * BOX
    )
    return Mesh.join(loft(BOX, [(z, half, half, 0) for z, half in rings], paints, axis=2), *posts)


def cone() -> Mesh:
    orange = (1, 0.42, 0.08, 0)
    rings = [(z, 0.38 - 0.24 * z, 0.38 - 0.24 * z, 0) for z in (0.08, 0.55, 0.88, 1.3)]
    base = loft(BOX, [(0, 0.46, 0.46, 0), (0.08, 0.46, 0.46, 0)], orange, axis=2)
    return Mesh.join(base, loft(polygon(10), rings, [orange, WHITE, orange], axis=2))


def gem() -> Mesh:
    rings = [(-0.6, 0, 0, 0), (0.1, 0.5, 0.5, 0), (0.4, 0.3, 0.3, 0)]
    return loft(polygon(6), rings, [(1.25, 0.92, 0.15, 0), (1.35, 1.15, 0.45, 0)], axis=2)


def palm() -> Mesh:
    """One unit tall."""
    bark = [(0.55, 0.42, 0.28, 0), (0.62, 0.49, 0.33, 0), (0.55, 0.42, 0.28, 0)]
    trunk = loft(
        polygon(5),
        [
            (z, girth, girth, 0.1 * z * z)
            for z, girth in ((-0.1, 0.04), (0.3, 0.026), (0.62, 0.02), (0.9, 0.017))
        ],
        bark,
        axis=2,
    )
    fronds = []
    for n in range(8):
        out, rise = np.array([np.cos(2.4 * n), np.sin(2.4 * n), 0]), 0.05 + 0.05 * (n % 3)
        across, top = np.array([-out[1], out[0], -0.45]) * 0.065, np.array([0, 0.081, 0.9])
        knee, tip = top + 0.22 * out + [0, 0, rise], top + 0.46 * out + [0, 0, 2 * rise - 0.24]
        for side, green in ((across, (0.2, 0.55, 0.2, 0)), (across * [-1, -1, 1], (0.3, 0.64, 0.24, 0))):
            fronds.append(sheet([knee, top, knee + side, tip], green))
    return Mesh.join(trunk, *fronds)


def coral() -> Mesh:
    """One unit tall."""
    tubes = [(0, 0, 1), (0.24, 0.08, 0.7), (-0.12, 0.22, 0.55), (-0.1, -0.22, 0.78)]
    paints = [(0.75, 0.75, 0.75, 1), (1.15, 1.15, 1.15, 1)]
    return Mesh.join(
        *(
            loft(
                polygon(5),
                [(-0.2, 0.07, 0.07, 0), (0.75 * z, 0.14, 0.14, y / 2), (z, 0.09, 0.09, 0.7 * y)],
                paints,
                2,
                (x, y, 0),
            )
            for x, y, z in tubes
        )
    )
