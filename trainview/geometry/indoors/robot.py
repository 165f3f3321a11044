"""A line follower. It is one unit long, with its nose to +x."""

import numpy as np

from trainview.geometry.indoors.furniture import box, paint
from trainview.geometry.lofting import BODY_COLOUR, BOX, WHITE, Y, Z, loft, regular_polygon
from trainview.geometry.mesh import Mesh

AXLE = (-0.24, 0.125)  # x and z
SENSOR_BEARINGS = np.radians(np.linspace(-36, 36, 7))
SENSOR_REACH = 0.52  # the radius of the arc that they lie on
SENSOR_ARC_X = -0.07  # of that arc's centre


def robot() -> Mesh:
    """A circuit board on two wheels, with a battery on top and an arc of sensors on a boom."""
    x, z = AXLE
    outline = [(-0.5, 0.14), (-0.43, 0.22), (-0.04, 0.22), (0.1, 0.045), (0.42, 0.035)]
    parts = [
        loft(BOX, [(along, half_width, 0.012, 0.05) for along, half_width in outline], BODY_COLOUR),
        loft(BOX, [(-0.47, 0.11, 0.04, 0.1), (-0.33, 0.11, 0.04, 0.1)], paint("#f2c230")),  # the battery
        loft(BOX, [(-0.33, 0.07, 0.012, 0.2), (-0.14, 0.07, 0.012, 0.19)], BODY_COLOUR),  # the motors' clamp
        box((-0.06, 0, 0.06), (0.12, 0.12, 0.02), "#22252b"),  # the processor
        box((-0.07, 0.14, 0.06), (0.04, 0.04, 0.03), "#7dff9a"),
        box((-0.07, -0.14, 0.06), (0.07, 0.05, 0.04), "#f2f2ee"),
        loft(
            regular_polygon(10),
            [(y, 0.06, 0.06, 0) for y in (-0.24, 0.24)],
            paint("#c3c8d0"),
            axis=Y,
            at=(x, 0, z),
        ),
        *(_wheel((x, y, z)) for y in (-0.29, 0.29)),
        *_sensors(),
    ]
    return Mesh.join(*parts)


def _wheel(hub: tuple[float, float, float]) -> Mesh:
    tyre = paint("#4a4d55")  # paler than rubber, to show on a black board
    radius = hub[2]
    profile = [(-0.06, 0.08), (-0.055, 0.08), (-0.055, radius), (0.055, radius), (0.055, 0.08), (0.06, 0.08)]
    rings = [(y, size, size, 0) for y, size in profile]
    return loft(regular_polygon(16), rings, [WHITE, tyre, tyre, tyre, WHITE], axis=Y, at=hub)


def _sensors() -> list[Mesh]:
    """The bar, and a lamp over each sensor."""
    xs, ys = SENSOR_ARC_X + SENSOR_REACH * np.cos(SENSOR_BEARINGS), SENSOR_REACH * np.sin(SENSOR_BEARINGS)
    bar = loft(
        BOX, [(y, 0.012, 0.05, x) for x, y in zip(xs, 1.1 * ys)], BODY_COLOUR, axis=Y, at=(0, 0, 0.045)
    )
    lamp = [(0.055, 0.018, 0.018, 0), (0.08, 0.014, 0.014, 0)]
    return [bar, *(loft(regular_polygon(6), lamp, WHITE, axis=Z, at=(x, y, 0)) for x, y in zip(xs, ys))]
