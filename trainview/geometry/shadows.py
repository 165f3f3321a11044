"""Shadows, as flat patches with soft edges.

Scenery casts planar projected shadows: its outline, pressed onto the ground along the sun's rays. Each vertex
has a `falloff` attribute: x and y from −1 to 1 across the patch, and the fraction of that which is soft.
"""

import numpy as np

from trainview.arrays import UP, Array, cross, unit
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh
from trainview.geometry.primitives import LEVEL_SQUARE, SQUARE, SQUARE_TRIANGLES, SQUARE_UVS, quad_faces
from trainview.geometry.sweeps import Spine, SweptMesh, stacked
from trainview.track import car

PENUMBRA = 0.06  # car lengths by which a soft edge widens a shadow
PILLAR_SOFTNESS = 0.6
CONTACT_SOFTNESS = 0.5
CONTACT_HALF_LENGTH = 0.64  # car lengths
CONTACT_HALF_WIDTHS = {False: 0.24, True: 0.34}  # under a railcar, and under a racer
CONTACT_LIFT = 0.006  # car lengths above the deck, so that the two do not z-fight
BLOB_RADIUS = 0.28  # body lengths

SHADE = (0.01, 0.05, 0.10)
CAST_SHADOW = Material.blended("shadow", (*SHADE, 0.34))
CONTACT_SHADOW = Material.blended("shadow", (*SHADE, 0.6))
BLOB_SHADOW = Material.blended("shadow", (*SHADE, 0.5))


def deck_shadow(spine: Spine, level: float, sun: Array) -> SweptMesh:
    """The decks' shadow on a ground at the height `level`. `sun` is the direction to it."""
    sides = np.array([-1, 1])
    half_width = spine.half_width[..., None]
    edges = spine.swept(spine.middle[..., None] + (half_width + PENUMBRA) * sides, np.zeros(2))
    return SweptMesh.from_sections(
        _projected(edges, level, sun),
        CAST_SHADOW,
        normals=UP,
        uvs=spine.uvs((sides + 1) / 2),
        falloff=stacked(sides, 0, 2 * PENUMBRA / half_width),
    )


def pillar_shadows(
    centres: Array, axes: Array, half_extents: Array, car_length: float, level: float, sun: Array
) -> Mesh:
    """One quadrilateral for each upright box. Its sides are soft, and its ends are not."""
    across_rays = unit(cross(UP, sun))
    half_widths = (np.abs(across_rays @ axes) * half_extents).sum(axis=1) + PENUMBRA * car_length / 2
    sideways = SQUARE[:, :1] * across_rays * half_widths[:, None, None]
    upward = SQUARE[:, 1:] * UP * half_extents[:, None, 2:]
    outlines = centres[:, None] + sideways + upward
    return Mesh.from_grid(
        _projected(outlines, level, sun),
        quad_faces(len(centres)),
        CAST_SHADOW,
        normals=UP,
        uvs=SQUARE_UVS,
        falloff=stacked(SQUARE[:, 0], 0, PILLAR_SOFTNESS),
    )


def contact_shadow(is_racer: bool) -> Mesh:
    """The shade under a car, which seats it on its deck. It is in the frame of a car of unit length."""
    half_extents = [CONTACT_HALF_LENGTH, CONTACT_HALF_WIDTHS[is_racer], 0]
    vertices = LEVEL_SQUARE * half_extents + UP * (CONTACT_LIFT - car.HEIGHT / 2)
    return _patch(vertices, CONTACT_SHADOW, CONTACT_SOFTNESS)


def blob_shadow() -> Mesh:
    """The round shadow under a body of unit length that can leave the ground."""
    return _patch(LEVEL_SQUARE * BLOB_RADIUS, BLOB_SHADOW, softness=1)


def _patch(vertices: Array, material: Material, softness: float) -> Mesh:
    falloff = stacked(*SQUARE.T, softness)
    return Mesh.from_grid(vertices, SQUARE_TRIANGLES, material, normals=UP, uvs=SQUARE_UVS, falloff=falloff)


def _projected(points: Array, level: float, sun: Array) -> Array:
    """Where the sun's rays through points (..., 3) meet the ground."""
    return points - sun * (points[..., 2:] - level) / sun[2]
