"""Plain solids, which furnish a hall or a desk."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from trainview.arrays import Array, as_complex, as_points, cross, unit
from trainview.colours import parse_colour
from trainview.geometry.lofting import BOX, Paint, Z, flat_polygon, loft
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh

FURNITURE = Material("furniture")
SHADOW_TINT = (0.7, 0.68, 0.72)  # times the floor's colour
MAX_SHADOW_LENGTH = 1  # times a thing's height, so that none reaches the paper on a desk


@dataclass(frozen=True, eq=False)
class Furnishing:
    """All that is in a room, in the world's frame."""

    solids: Sequence[Mesh]
    """Each thing that stands on the floor. It throws a shadow, and cameras avoid it."""
    floor: float
    backdrop: Sequence[Mesh] = ()
    """The walls, and what lies flat."""

    def mesh(self, sun: Array, floor_colour: Sequence[float]) -> Mesh:
        """`sun` is the direction to it. Shadows are opaque patches, so they take no draw call of their own."""
        throw = -sun[:2] / max(sun[2], np.hypot(*sun[:2]) / MAX_SHADOW_LENGTH)
        red, green, blue = np.multiply(floor_colour, SHADOW_TINT)
        shadows = []
        for solid in self.solids:
            thrown = solid.vertices[:, :2] + throw * (solid.vertices[:, 2:] - self.floor)
            outline = thrown[scipy.spatial.ConvexHull(thrown - thrown[0]).vertices]
            shadows.append(flat_polygon([(x, y, self.floor) for x, y in outline], (red, green, blue, 0)))
        return flat_shaded(Mesh.join(*self.backdrop, *self.solids, *shadows))


def paint(colour: str) -> Paint:
    return (*parse_colour(colour), 0)


def box(foot: Sequence[float], size: Sequence[float], colour: str) -> Mesh:
    """`foot` is the middle of its underside."""
    length, width, height = size
    return loft(BOX, [(z, length / 2, width / 2, 0) for z in (0, height)], paint(colour), axis=Z, at=foot)


def placed(parts: Iterable[Mesh], factor: complex, shift: Sequence[float] | Array) -> Mesh:
    """The parts as one mesh, turned and scaled by `factor`, and then moved."""
    mesh = Mesh.join(*parts)
    vertices = np.c_[as_points(factor * as_complex(mesh.vertices)), abs(factor) * mesh.vertices[:, 2]]
    return Mesh(vertices + shift, mesh.faces, mesh.colours)


def smallest_rectangle(places: Array) -> tuple[complex, complex, Array]:
    """Its centre, the heading of its first side, and the lengths of both sides; to the nearest degree."""
    headings = np.exp(1j * np.radians(np.arange(90)))
    turned = places / headings[:, None]
    low, high = (np.c_[end(turned.real, axis=1), end(turned.imag, axis=1)] for end in (np.min, np.max))
    best = (high - low).prod(axis=1).argmin()
    return complex(*(low + high)[best] / 2) * headings[best], headings[best], (high - low)[best]


def flat_shaded(mesh: Mesh) -> Mesh:
    """With three vertices and one normal for each face."""
    corners = mesh.vertices[mesh.faces]
    normals = unit(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    return Mesh.from_grid(
        corners,
        np.arange(mesh.faces.size),
        FURNITURE,
        normals=normals[:, None],
        uvs=(0, 0),
        colours=mesh.colours[mesh.faces],
    )
