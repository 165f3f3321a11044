"""The built-in models that move: a shark, a gull, the walker, and kelp."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from trainview.arrays import Array
from trainview.geometry.mesh import Mesh
from trainview.geometry.shapes import BOX, DARK, OWN, WHITE, Paint, loft, polygon, sheet

FRAMES = 16


def animated(model: Mesh, move: Callable[[Array, float], Array]) -> Mesh:
    """`move` gives the corners at an angle through the cycle."""
    return replace(
        model, frames=np.array([move(model.vertices, 2 * np.pi * n / FRAMES) for n in range(FRAMES)])
    )


def shark() -> Mesh:
    rings = [
        (-0.36, 0.008, 0.016, 0.008),
        (-0.2, 0.034, 0.046, 0.004),
        (0, 0.066, 0.084, 0),
        (0.2, 0.078, 0.09, 0),
        (0.37, 0.056, 0.054, -0.004),
        (0.5, 0.008, 0.006, 0),
    ]
    body = loft(polygon(6) @ [[0, 1], [-1, 0]], rings, OWN)
    body.colours[body.vertices[:, 2] < -0.02] = WHITE
    fin: Paint = (0.85, 0.85, 0.85, 1)
    sides = [
        part
        for y in (-1, 1)
        for part in (
            sheet([(0.27, 0.05 * y, -0.04), (0.15, 0.05 * y, -0.045), (0.07, 0.25 * y, -0.11)], fin),
            sheet([(0.405, 0.046 * y, 0.008), (0.385, 0.052 * y, 0.016), (0.385, 0.054 * y, 0.0)], DARK),
        )
    ]
    model = Mesh.join(
        body,
        sheet([(0.17, 0, 0.07), (0, 0, 0.065), (-0.02, 0, 0.21)], fin),
        sheet([(-0.31, 0, 0.01), (-0.41, 0, 0.005), (-0.5, 0, 0.19)], fin),
        sheet([(-0.31, 0, 0.01), (-0.41, 0, 0.005), (-0.46, 0, -0.11)], fin),
        *sides,
    )
    # A wave runs down the body, and grows toward the tail.
    return animated(
        model,
        lambda p, angle: (
            p + np.outer((0.012 + 0.12 * (0.35 - p[:, 0]) ** 2) * np.sin(angle + 5 * p[:, 0]), [0, 1, 0])
        ),
    )


def gull() -> Mesh:
    rings = [
        (-0.5, 0.1, 0.006, 0),
        (-0.25, 0.04, 0.035, 0),
        (0.08, 0.085, 0.085, -0.01),
        (0.34, 0.045, 0.05, 0.02),
        (0.5, 0.003, 0.003, 0),
    ]
    wings = [
        sheet([(x, y * side, 0.04) for x, y in outline], paint)
        for side in (-1, 1)
        for outline, paint in (
            ([(0.18, 0.04), (0.26, 0.5), (-0.04, 0.5), (-0.14, 0.04)], OWN),
            ([(0.26, 0.5), (0.06, 0.9), (-0.08, 0.85), (-0.04, 0.5)], OWN),
            ([(0.06, 0.9), (-0.16, 1.1), (-0.08, 0.85)], DARK),
        )
    ]
    body = loft(polygon(4), rings, [WHITE, WHITE, WHITE, (1, 0.72, 0.15, 0)])

    def flap(p: Array, angle: float) -> Array:
        span = np.maximum(np.abs(p[:, 1]) - 0.1, 0)
        return p + np.outer(span * (0.12 + 0.42 * np.sin(angle - 1.3 * span)), [0, 0, 1])

    return animated(Mesh.join(body, *wings), flap)


def walker() -> Mesh:
    """One unit tall. In a cycle it takes two steps, and at its start it stands."""
    skin, shorts, straw = (0.93, 0.72, 0.56, 0), (0.13, 0.22, 0.42, 0), (0.96, 0.85, 0.5, 0)

    def upright(
        rings: list[tuple[float, float, float]], paint: Paint | list[Paint], y: float = 0, sides: int = 6
    ) -> Mesh:
        return loft(polygon(sides), [(*ring, 0) for ring in rings], paint, 2, (0, y, 0))

    def swung(limb: Mesh, joint: float, swing: float) -> Mesh:
        pivot = np.array([0, 0, joint])
        return animated(
            limb,
            lambda p, angle: Rotation.from_rotvec([0, swing * np.sin(angle), 0]).apply(p - pivot) + pivot,
        )

    leg = [
        (0, 0.06, 0.038),
        (0.04, 0.045, 0.036),
        (0.06, 0.03, 0.03),
        (0.27, 0.045, 0.042),
        (0.46, 0.062, 0.056),
    ]
    arm = [(0.4, 0.022, 0.02), (0.62, 0.03, 0.028), (0.745, 0.04, 0.036)]
    still = Mesh.join(
        upright([(0.43, 0.068, 0.112), (0.7, 0.076, 0.122), (0.765, 0.045, 0.09)], OWN, sides=8),
        upright(
            [(0.76, 0.03, 0.03), (0.8, 0.06, 0.055), (0.86, 0.074, 0.07), (0.92, 0.07, 0.066)], skin, sides=8
        ),
        upright(
            [(0.905, 0.14, 0.14), (0.925, 0.075, 0.075), (0.95, 0.073, 0.073), (1, 0.06, 0.06)],
            [straw, OWN, straw],
            sides=10,
        ),
        loft(BOX, [(-0.135, 0.06, 0.075, 0.61), (-0.06, 0.075, 0.1, 0.61)], (0.3, 0.42, 0.3, 0)),
        loft(BOX, [(0.05, 0.05, 0.011, 0.868), (0.073, 0.045, 0.011, 0.868)], DARK),
    )
    limbs = [
        limb
        for side in (-1, 1)
        for limb in (
            swung(upright(leg, [WHITE, WHITE, skin, shorts], 0.056 * side), 0.45, 0.7 * side),
            swung(upright(arm, [skin, OWN], 0.148 * side), 0.73, -0.7 * side),
        )
    ]
    return Mesh.join(animated(still, lambda p, _: p), *limbs)


def kelp() -> Mesh:
    """One unit tall."""
    blades = []
    for turn, height in ((0, 1), (2.2, 0.75), (4.3, 0.55)):
        across, out = np.array([-np.sin(turn), np.cos(turn), 0]), np.array([np.cos(turn), np.sin(turn), 0])
        spine = [(0.02 + 0.09 * z) * out + [0, 0, z * height] for z in np.linspace(0, 1, 4)]
        widths = [0.012, 0.05, 0.042, 0.0]
        for n, shade in enumerate((0.7, 0.85, 1.0)):
            a, b = (spine[k] + np.outer([-1, 1], across) * widths[k] for k in (n, n + 1))
            blades.append(sheet([*a, *b[::-1]], (shade, shade, shade, 1)))
    return animated(
        Mesh.join(*blades),
        lambda p, angle: p + np.outer(0.09 * p[:, 2] * np.sin(angle - 3.5 * p[:, 2]), [1, 0.4, 0]),
    )
