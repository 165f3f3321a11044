"""Plain solids, which furnish a hall or a desk."""

from collections.abc import Iterable, Sequence

import numpy as np

from trainview.arrays import Array, as_complex, as_points, cross, unit
from trainview.colours import parse_colour
from trainview.geometry.lofting import BOX, Paint, Z, loft
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh

FURNITURE = Material("furniture")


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
