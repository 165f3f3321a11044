"""A train's car as it looks from far off: a tapered box, on which its shader paints the details."""

from enum import IntEnum

import numpy as np

from trainview.arrays import unit
from trainview.geometry.lofting import BODY_COLOUR
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh
from trainview.geometry.primitives import CUBE, CUBE_FACES, CUBE_NORMALS
from trainview.track import car

CAB_RAKE = 0.11  # car lengths by which a cab's roof is set back from its end
ROOF_TAPER = 0.12  # the fraction by which the roof is narrower than the floor

RAILCAR = Material("car")


class Surface(IntEnum):
    """What car.glsl paints on a face."""

    SIDE = 0
    ROOF = 1
    GANGWAY = 2
    NOSE = 3
    TAIL = 4
    # Only near cars have these:
    PLAIN = 5
    LAMP = 6
    WINDOW = 7


def railcar(is_first: bool, is_last: bool) -> Mesh:
    """One unit long, and centred on the origin. A train's first and last cars have a cab at the outer end."""
    x, y, z = CUBE.T
    is_end, is_side, is_level = CUBE_NORMALS.T != 0
    is_cab = np.where(x > 0, is_first, is_last)
    is_top = z > 0

    tapered_x = x * (1 - 2 * CAB_RAKE * is_cab * is_top)
    tapered_y = y * (1 - ROOF_TAPER * is_top)
    vertices = np.column_stack([tapered_x, tapered_y, z]) * [1, car.WIDTH, car.HEIGHT] / 2

    normals = CUBE_NORMALS.astype(float)
    normals[is_end & is_cab, 2] = CAB_RAKE / car.HEIGHT
    normals[is_side, 2] = ROOF_TAPER / 2 * car.WIDTH / car.HEIGHT

    across_face = np.where(is_end, tapered_y, tapered_x)
    up_face = np.where(is_level, y, z)
    surfaces = np.select(
        [is_side, is_level, ~is_cab, x > 0],
        [Surface.SIDE, Surface.ROOF, Surface.GANGWAY, Surface.NOSE],
        Surface.TAIL,
    )
    return Mesh.from_grid(
        vertices,
        CUBE_FACES,
        RAILCAR,
        normals=unit(normals),
        uvs=(np.column_stack([across_face, up_face]) + 1) / 2,
        colours=BODY_COLOUR,
        surface=surfaces[:, None],
    )
