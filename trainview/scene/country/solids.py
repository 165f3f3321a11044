"""What the models of features are made of. Each model fills a unit box that stands on z = 0."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array, as_points, cross, unit, unit_circle
from trainview.colours import Colour
from trainview.geometry.primitives import quad_faces

FOOTING = -0.6  # a model goes on below its box, so that nothing floats on a slope
GLASS = (0.20, 0.27, 0.35)  # whatever has this colour is lit at night


class Tint(IntEnum):
    """A colour that differs from one feature to the next."""

    NONE = 0
    MAIN = 1
    WALL = 2


@dataclass(frozen=True, eq=False)
class Model:
    """V vertices that all its levels of detail share."""

    vertices: Array
    normals: Array
    colours: Array
    """(V, 3), which are multiplied by their `tints`."""
    tints: Array
    is_window: Array
    levels: tuple[Array, Array, Array]
    """The faces (F, 3) that are drawn near by, at a middle distance and far off."""


Paint = Colour | Tint
Quad = tuple[ArrayLike, Paint]
"""Four corners, anticlockwise from the front. A triangle repeats its last."""


def flat_model(far: list[Quad], middle: list[Quad] | None = None, near: list[Quad] | None = None) -> Model:
    """Each level of detail adds its faces to those of the one before."""
    middle = far + (middle or [])
    quads = middle + (near or [])
    corners = np.array([quad for quad, _ in quads], float)
    colours = np.repeat([(1, 1, 1) if isinstance(paint, Tint) else paint for _, paint in quads], 4, axis=0)
    tints = np.repeat([paint if isinstance(paint, Tint) else Tint.NONE for _, paint in quads], 4)
    normals = unit(cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])).repeat(4, axis=0)
    vertices = corners.reshape(-1, 3)
    faces = quad_faces(len(quads)).reshape(-1, 3)
    faces = faces[(vertices[faces[:, 1]] != vertices[faces[:, 2]]).any(axis=1)]
    levels = faces, faces[faces[:, 0] < 4 * len(middle)], faces[faces[:, 0] < 4 * len(far)]
    return Model(vertices, normals, colours, tints, (colours == GLASS).all(axis=1), levels)


def box(low: ArrayLike, high: ArrayLike, paint: Paint, has_underside: bool = False) -> list[Quad]:
    """Its four sides, and then its top."""
    (x0, y0, z0), (x1, y1, z1) = np.array([low, high])
    plan = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
    quads = [[(*a, z0), (*b, z0), (*b, z1), (*a, z1)] for a, b in zip(plan, plan[1:] + plan[:1])]
    quads.append([(*corner, z1) for corner in plan])
    if has_underside:
        quads.append([(*corner, z0) for corner in plan[::-1]])
    return [(quad, paint) for quad in quads]


def post(half_length: float, half_width: float, low: float, high: float, paint: Paint) -> list[Quad]:
    """A box round the z axis."""
    return box((-half_length, -half_width, low), (half_length, half_width, high), paint)


def frustum(sides: int, low: tuple[float, float], high: tuple[float, float], paint: Paint) -> list[Quad]:
    """Round the z axis, between two rings that are each a radius and a height."""
    circle = unit_circle(sides) * np.exp(1j * np.pi / sides)
    lower, upper = (np.c_[as_points(radius * circle), np.full(sides, z)] for radius, z in (low, high))
    return [([lower[i - 1], lower[i], upper[i], upper[i - 1]], paint) for i in range(sides)]


def sheet(corners: ArrayLike, paint: Paint) -> list[Quad]:
    """With no thickness, and seen from both sides."""
    corners = np.asarray(corners)
    return [(corners, paint), (corners[[1, 0, 3, 2]], paint)]


def panel(axis: int, at: float, across: tuple[float, float], up: tuple[float, float], paint: Paint) -> Quad:
    """An upright rectangle at x or y = `at`, for an `axis` of 0 or 1. It faces away from the middle."""
    first, second = across if (at > 0) == (axis == 0) else across[::-1]
    corners = [(first, up[0]), (second, up[0]), (second, up[1]), (first, up[1])]
    return [(at, side, z) if axis == 0 else (side, at, z) for side, z in corners], paint
