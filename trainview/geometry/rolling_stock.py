"""A train as it looks from near by: a tank engine, and coaches on bogies.

Parts are measured in car lengths, with z = 0 on the rails. car.glsl paints them, as it does the far boxes.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from trainview.arrays import UP, Array
from trainview.geometry.lofting import BODY_COLOUR, DARK, WHITE, Paint, X, Y, Z, loft, regular_polygon
from trainview.geometry.mesh import Mesh
from trainview.geometry.primitives import CUBE, CUBE_FACES, CUBE_NORMALS
from trainview.geometry.railcar import CAB_RAKE, RAILCAR, Surface
from trainview.track import car

Span = tuple[float, float]

IRON: Paint = (0.2, 0.21, 0.24, 0)
STEEL: Paint = (0.74, 0.76, 0.8, 0)
BRASS: Paint = (0.95, 0.74, 0.28, 0)
RED: Paint = (0.78, 0.13, 0.1, 0)

ROUND_SIDES = 12
FITTING_SIDES = 8  # for what is smaller than a wheel
TYRE_SHARE = 0.24  # of a wheel's radius
WHEEL_FACE = 0.11  # from the centre line; outside the rails, so that wheels show from above
BOGIE_WHEEL_RADIUS = 0.033
BOGIE_HALF_WHEELBASE = 0.055
DRIVER_RADIUS = 0.056
DRIVER_SPACING = 0.125
COACH_FLOOR = 0.066
FOOTPLATE = 0.1
BOILER_AXIS = 0.172
BOILER_RADIUS = 0.07

# The left half of a coach's section, as y and z, from the floor to the crown of the roof.
COACH_PROFILE = np.array([[0.125, COACH_FLOOR], [0.119, 0.212], [0.098, 0.237], [0.05, car.HEIGHT]])


@cache
def detailed_railcar(is_first: bool, is_last: bool) -> Mesh:
    """One unit long, and centred as `railcar` is."""
    body = _engine() if is_first else _coach(is_last)
    return _centred([*body, *_bogie(car.BOGIE), *_bogie(-car.BOGIE)])


def coupled_railcar(is_first: bool, is_last: bool) -> Mesh:
    """The same, with the drawbar that reaches back to the next car."""
    own = detailed_railcar(is_first, is_last)
    if is_last:
        return own
    gap = (0.5 - car.PITCH, -0.48)
    links = [_box(gap, 0.014, (0.066, 0.084), DARK)]
    if not is_first:
        links.append(_box(gap, 0.058, (0.084, 0.215), IRON))  # the gangway
    return _joined([own, _centred(links)])


def _coach(is_last: bool) -> list[Mesh]:
    """The last coach has a raked end, with a window and tail lamps."""
    left = COACH_PROFILE
    right = left * [-1, 1]

    def along(edge: Array, surface: Surface) -> Mesh:
        """The panel that runs the coach's length through points (N, 2) of its section."""
        vertices = np.vstack([_section_at(edge, -0.5, is_last), _section_at(edge, 0.5, False)])
        count = len(edge)
        quads = np.arange(count - 1)[:, None] + [0, 1, count + 1, 0, count + 1, count]
        x, y, z = vertices.T
        across = z / car.HEIGHT if surface is Surface.SIDE else y / car.WIDTH + 0.5
        return _panel(vertices, quads.reshape(-1, 3), np.column_stack([x + 0.5, across]), surface)

    def end(x: float, surface: Surface) -> Mesh:
        outline = np.vstack([left, right[::-1]])
        vertices = _section_at(outline if x > 0 else outline[::-1], x, surface is Surface.TAIL)
        fan = np.array([(0, corner, corner + 1) for corner in range(1, len(outline) - 1)])
        return _panel(vertices, fan, vertices[:, 1:] / [car.WIDTH, car.HEIGHT] + [0.5, 0], surface)

    return [
        along(left[:2], Surface.SIDE),
        along(right[1::-1], Surface.SIDE),
        along(np.vstack([left[1:], right[:0:-1]]), Surface.ROOF),
        end(0.5, Surface.GANGWAY),
        end(-0.5, Surface.TAIL if is_last else Surface.GANGWAY),
        _box((-0.5, 0.5), 0.118, (COACH_FLOOR - 0.008, COACH_FLOOR), DARK),
        _box((-0.16, 0.16), 0.1, (0.026, COACH_FLOOR), IRON),  # the battery box
    ]


def _section_at(section: Array, x: float, is_raked: bool) -> Array:
    """A coach's section (N, 2) at one of its ends, (N, 3)."""
    rise = (section[:, 1] - COACH_FLOOR) / (car.HEIGHT - COACH_FLOOR)
    return np.column_stack([x - np.sign(x) * CAB_RAKE * is_raked * rise, section])


def _engine() -> list[Mesh]:
    band = BOILER_RADIUS + 0.002
    boiler_profile = [(-0.16, BOILER_RADIUS), (0.2, BOILER_RADIUS), (0.2, band), (0.212, band)]
    boiler_profile += [(0.212, BOILER_RADIUS), (0.3, BOILER_RADIUS)]
    boiler_paints = [BODY_COLOUR, BRASS, BRASS, BRASS, BODY_COLOUR]
    smokebox_profile = [(0.3, 0.074), (0.42, 0.074), (0.42, 0.06), (0.437, 0.014)]
    chimney_profile = [(0.235, 0.029), (0.255, 0.021), (0.298, 0.023), (0.304, 0.031), (0.314, 0.029)]
    dome_profile = [(0.23, 0.038), (0.265, 0.033), (0.28, 0.022), (0.285, 0.008)]
    roof_rings = [(x, 0.136, 0.02, 0.272) for x in (-0.385, -0.125)]
    parts = [
        _box((-0.5, 0.47), 0.108, (FOOTPLATE - 0.012, FOOTPLATE), DARK),
        _box((-0.44, 0.44), 0.07, (0.04, 0.11), DARK),  # the frames
        _box((0.46, 0.475), 0.12, (0.05, FOOTPLATE), RED),  # the buffer beam
        _turned(boiler_profile, boiler_paints, X, (0, 0, BOILER_AXIS)),
        _turned(smokebox_profile, [IRON, STEEL, IRON], X, (0, 0, BOILER_AXIS)),
        _turned(chimney_profile, [IRON, IRON, BRASS, BRASS], Z, (0.36, 0, 0)),
        _turned([(0.314, 0.022), (0.315, 0.022)], DARK, Z, (0.36, 0, 0)),
        _turned(dome_profile, BRASS, Z, (0.1, 0, 0)),
        _box((-0.15, 0.15), 0.122, (0.118, 0.185), BODY_COLOUR),  # the side tanks
        _box((-0.491, 0.151), 0.1235, (0.14, 0.152), WHITE),  # the stripe
        _box((-0.36, -0.15), 0.122, (FOOTPLATE, 0.268), BODY_COLOUR),  # the cab
        _box((-0.325, -0.185), 0.1235, (0.19, 0.248), DARK, Surface.WINDOW),
        _box((-0.3615, -0.1485), 0.1, (0.212, 0.252), DARK, Surface.WINDOW),
        _part(loft(regular_polygon(ROUND_SIDES), roof_rings, IRON)),
        _box((-0.49, -0.36), 0.122, (FOOTPLATE, 0.185), BODY_COLOUR),  # the bunker
        _box((-0.478, -0.362), 0.1, (0.185, 0.2), DARK),  # the coal
        *(_wheelset(axle * DRIVER_SPACING, DRIVER_RADIUS, RED) for axle in (-1, 0, 1)),
        _box((-DRIVER_SPACING - 0.025, 0.22), WHEEL_FACE + 0.005, (0.04, 0.05), STEEL),  # the coupling rods
    ]
    for y in (-0.08, 0.08):
        parts += [
            _turned([(0.19, 0.028), (0.275, 0.028)], IRON, X, (0, 1.2 * y, 0.064)),  # a cylinder
            _turned([(0.475, 0.008), (0.494, 0.008), (0.5, 0.018)], STEEL, X, (0, y, 0.072)),  # a buffer
            _turned([(0.43, 0.019), (0.458, 0.019)], BRASS, X, (0, y, 0.119)),
            _turned([(0.458, 0.015), (0.46, 0.015)], WHITE, X, (0, y, 0.119), Surface.LAMP),
        ]
    return parts


def _bogie(x: float) -> list[Mesh]:
    """Two wheelsets in a frame, which hides their hubs and no more."""
    reach = BOGIE_HALF_WHEELBASE + 0.009
    axle = BOGIE_WHEEL_RADIUS
    return [
        _wheelset(x - BOGIE_HALF_WHEELBASE, BOGIE_WHEEL_RADIUS, DARK),
        _wheelset(x + BOGIE_HALF_WHEELBASE, BOGIE_WHEEL_RADIUS, DARK),
        _box((x - reach, x + reach), WHEEL_FACE + 0.005, (axle - 0.007, axle + 0.007), IRON),
        _box((x - 0.014, x + 0.014), WHEEL_FACE + 0.004, (axle, FOOTPLATE - 0.012), IRON),  # the bolster
    ]


def _wheelset(x: float, radius: float, paint: Paint) -> Mesh:
    """One drum from side to side, which takes half the triangles of two wheels."""
    disc = (1 - TYRE_SHARE) * radius
    profile = [(-WHEEL_FACE, disc), (-WHEEL_FACE, disc), (-WHEEL_FACE, radius)]
    profile += [(-y, ring) for y, ring in reversed(profile)]
    return _turned(profile, [paint, STEEL, DARK, STEEL, paint], Y, (x, 0, radius))


def _turned(
    profile: Sequence[tuple[float, float]],
    paint: Paint | Sequence[Paint],
    axis: int,
    at: Sequence[float],
    surface: Surface = Surface.PLAIN,
) -> Mesh:
    """A solid of revolution, from pairs of a position on the axis and a radius."""
    rings = [(position, radius, radius, 0) for position, radius in profile]
    is_fitting = max(radius for _, radius in profile) < BOGIE_WHEEL_RADIUS
    section = regular_polygon(FITTING_SIDES if is_fitting else ROUND_SIDES)
    return _part(loft(section, rings, paint, axis=axis, at=at), surface)


def _box(x: Span, half_width: float, z: Span, paint: Paint, surface: Surface = Surface.PLAIN) -> Mesh:
    low, high = np.array([x, (-half_width, half_width), z]).T
    vertices = low + (CUBE > 0) * (high - low)
    colours = np.tile(paint, (len(CUBE), 1))
    return _part(Mesh(vertices, CUBE_FACES, colours, given_normals=CUBE_NORMALS), surface)


def _panel(vertices: Array, faces: Array, uvs: Array, surface: Surface) -> Mesh:
    return _part(Mesh(vertices, faces, np.tile(BODY_COLOUR, (len(vertices), 1)), given_uvs=uvs), surface)


def _part(mesh: Mesh, surface: Surface = Surface.PLAIN) -> Mesh:
    return replace(mesh, attributes={"surface": np.full((len(mesh.vertices), 1), surface)})


def _centred(parts: Sequence[Mesh]) -> Mesh:
    mesh = _joined(parts)
    return replace(mesh, vertices=mesh.vertices - UP * car.HEIGHT / 2)


def _joined(parts: Sequence[Mesh]) -> Mesh:
    """With only the vertices that faces use, because each is posed in every frame."""
    whole = Mesh.join(*parts)
    used, faces = np.unique(whole.faces, return_inverse=True)
    return Mesh.from_grid(
        whole.vertices[used],
        faces,
        RAILCAR,
        normals=np.vstack([part.normals for part in parts])[used],
        uvs=np.vstack([part.uvs for part in parts])[used],
        colours=whole.colours[used],
        surface=np.vstack([part.attributes["surface"] for part in parts])[used],
    )
