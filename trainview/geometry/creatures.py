"""The built-in models that have a vertex animation: a shark, a gull, the walker, and kelp.

A tuple of four numbers in a list of rings is as `loft` describes.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from trainview.arrays import UP, Array
from trainview.geometry.lofting import (
    BODY_COLOUR,
    BOX,
    DARK,
    WHITE,
    Paint,
    Z,
    flat_polygon,
    loft,
    regular_polygon,
)
from trainview.geometry.mesh import Mesh

FRAMES = 16  # in one cycle of an animation


def animated(model: Mesh, deform: Callable[[Array, float], Array]) -> Mesh:
    """`deform` takes the vertices (V, 3) and the cycle's phase in radians, and gives the moved vertices."""
    frames = [deform(model.vertices, 2 * np.pi * frame / FRAMES) for frame in range(FRAMES)]
    return replace(model, frames=np.array(frames))


def shark() -> Mesh:
    rings = [
        (-0.36, 0.008, 0.016, 0.008),
        (-0.2, 0.034, 0.046, 0.004),
        (0, 0.066, 0.084, 0),
        (0.2, 0.078, 0.09, 0),
        (0.37, 0.056, 0.054, -0.004),
        (0.5, 0.008, 0.006, 0),
    ]
    quarter_turn = [[0, 1], [-1, 0]]
    body = loft(regular_polygon(6) @ quarter_turn, rings, BODY_COLOUR)
    is_belly = body.vertices[:, 2:] < -0.02
    body = replace(body, colours=np.where(is_belly, WHITE, body.colours))

    fin: Paint = (0.85, 0.85, 0.85, 1)
    dorsal_fin = flat_polygon([(0.17, 0, 0.07), (0, 0, 0.065), (-0.02, 0, 0.21)], fin)
    upper_tail = flat_polygon([(-0.31, 0, 0.01), (-0.41, 0, 0.005), (-0.5, 0, 0.19)], fin)
    lower_tail = flat_polygon([(-0.31, 0, 0.01), (-0.41, 0, 0.005), (-0.46, 0, -0.11)], fin)
    left_fin = np.array([(0.27, 0.05, -0.04), (0.15, 0.05, -0.045), (0.07, 0.25, -0.11)])
    left_eye = np.array([(0.405, 0.046, 0.008), (0.385, 0.052, 0.016), (0.385, 0.054, 0)])
    parts = [body, dorsal_fin, upper_tail, lower_tail]
    for side in (-1, 1):
        parts.append(flat_polygon(left_fin * [1, side, 1], fin))
        parts.append(flat_polygon(left_eye * [1, side, 1], DARK))
    return animated(Mesh.join(*parts), _swim)


def _swim(vertices: Array, phase: float) -> Array:
    """A wave runs down the body, and grows toward the tail."""
    x = vertices[:, 0]
    amplitudes = 0.012 + 0.12 * (0.35 - x) ** 2
    return vertices + np.outer(amplitudes * np.sin(phase + 5 * x), [0, 1, 0])


def gull() -> Mesh:
    rings = [
        (-0.5, 0.1, 0.006, 0),
        (-0.25, 0.04, 0.035, 0),
        (0.08, 0.085, 0.085, -0.01),
        (0.34, 0.045, 0.05, 0.02),
        (0.5, 0.003, 0.003, 0),
    ]
    beak: Paint = (1, 0.72, 0.15, 0)
    body = loft(regular_polygon(4), rings, [WHITE, WHITE, WHITE, beak])
    wing_panels = [
        ([(0.18, 0.04), (0.26, 0.5), (-0.04, 0.5), (-0.14, 0.04)], BODY_COLOUR),
        ([(0.26, 0.5), (0.06, 0.9), (-0.08, 0.85), (-0.04, 0.5)], BODY_COLOUR),
        ([(0.06, 0.9), (-0.16, 1.1), (-0.08, 0.85)], DARK),
    ]
    wings = [
        flat_polygon([(x, y * side, 0.04) for x, y in outline], paint)
        for side in (-1, 1)
        for outline, paint in wing_panels
    ]
    return animated(Mesh.join(body, *wings), _flap)


def _flap(vertices: Array, phase: float) -> Array:
    """A wave runs out along each wing."""
    from_shoulder = np.maximum(np.abs(vertices[:, 1]) - 0.1, 0)
    slopes = 0.12 + 0.42 * np.sin(phase - 1.3 * from_shoulder)
    return vertices + np.outer(from_shoulder * slopes, UP)


def walker() -> Mesh:
    """One unit tall. In a cycle it takes two steps, and at the cycle's start it stands."""
    skin: Paint = (0.93, 0.72, 0.56, 0)
    shorts: Paint = (0.13, 0.22, 0.42, 0)
    straw: Paint = (0.96, 0.85, 0.5, 0)
    torso_rings = [(0.43, 0.068, 0.112), (0.7, 0.076, 0.122), (0.765, 0.045, 0.09)]
    head_rings = [(0.76, 0.03, 0.03), (0.8, 0.06, 0.055), (0.86, 0.074, 0.07), (0.92, 0.07, 0.066)]
    hat_rings = [(0.905, 0.14, 0.14), (0.925, 0.075, 0.075), (0.95, 0.073, 0.073), (1, 0.06, 0.06)]
    arm_rings = [(0.4, 0.022, 0.02), (0.62, 0.03, 0.028), (0.745, 0.04, 0.036)]
    leg_rings = [
        (0, 0.06, 0.038),
        (0.04, 0.045, 0.036),
        (0.06, 0.03, 0.03),
        (0.27, 0.045, 0.042),
        (0.46, 0.062, 0.056),
    ]
    torso = _upright(torso_rings, BODY_COLOUR, sides=8)
    head = _upright(head_rings, skin, sides=8)
    hat = _upright(hat_rings, [straw, BODY_COLOUR, straw], sides=10)
    backpack = loft(BOX, [(-0.135, 0.06, 0.075, 0.61), (-0.06, 0.075, 0.1, 0.61)], (0.3, 0.42, 0.3, 0))
    sunglasses = loft(BOX, [(0.05, 0.05, 0.011, 0.868), (0.073, 0.045, 0.011, 0.868)], DARK)
    parts = [animated(Mesh.join(torso, head, hat, backpack, sunglasses), lambda vertices, _: vertices)]
    for side in (-1, 1):
        leg = _upright(leg_rings, [WHITE, WHITE, skin, shorts], y=0.056 * side)
        arm = _upright(arm_rings, [skin, BODY_COLOUR], y=0.148 * side)
        parts.append(_swinging(leg, joint_height=0.45, amplitude=0.7 * side))
        parts.append(_swinging(arm, joint_height=0.73, amplitude=-0.7 * side))
    return Mesh.join(*parts)


def _upright(
    rings: list[tuple[float, float, float]], paint: Paint | list[Paint], *, y: float = 0, sides: int = 6
) -> Mesh:
    """A loft along z. Each ring is its height and its half sizes in x and y."""
    return loft(regular_polygon(sides), [(*ring, 0) for ring in rings], paint, axis=Z, at=(0, y, 0))


def _swinging(limb: Mesh, joint_height: float, amplitude: float) -> Mesh:
    """A limb that swings back and forth by `amplitude` radians."""
    joint = UP * joint_height

    def swing(vertices: Array, phase: float) -> Array:
        return Rotation.from_rotvec([0, amplitude * np.sin(phase), 0]).apply(vertices - joint) + joint

    return animated(limb, swing)


def kelp() -> Mesh:
    """Three blades, the longest one unit tall."""
    blades = [_blade(bearing, height) for bearing, height in ((0, 1), (2.2, 0.75), (4.3, 0.55))]
    return animated(Mesh.join(*blades), _sway)


def _blade(bearing: float, height: float) -> Mesh:
    """Three panels that lean outward, each lighter than the one below."""
    outward = np.array([np.cos(bearing), np.sin(bearing), 0])
    across = np.array([-np.sin(bearing), np.cos(bearing), 0])
    fractions = np.linspace(0, 1, 4)[:, None]
    rib = (0.02 + 0.09 * fractions) * outward + fractions * height * UP
    half_widths = np.outer([0.012, 0.05, 0.042, 0], across)
    right = rib - half_widths
    left = rib + half_widths
    panels = [
        flat_polygon([right[row], left[row], left[row + 1], right[row + 1]], (shade, shade, shade, 1))
        for row, shade in enumerate((0.7, 0.85, 1.0))
    ]
    return Mesh.join(*panels)


def _sway(vertices: Array, phase: float) -> Array:
    """A wave runs up from the root, and grows toward the tip."""
    z = vertices[:, 2]
    return vertices + np.outer(0.09 * z * np.sin(phase - 3.5 * z), [1, 0.4, 0])
