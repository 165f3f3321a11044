"""The models of a landscape's features. Each fills a unit box that stands on z = 0, and goes on below as a footing."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array, cross, unit
from trainview.colours import parse_colour
from trainview.scenery.landscape.features import Kind

FOOTING = -0.6  # so that nothing floats on a slope
TRUNK_RADIUS = 0.06
TINTED = (1, 1, 1)  # a part that takes the feature's own colour
TRUNK, WALL, GLASS = (0.42, 0.31, 0.22), (0.95, 0.91, 0.82), (0.20, 0.27, 0.35)
CONCRETE, TIMBER, IRON = (0.80, 0.78, 0.73), (0.40, 0.32, 0.25), (0.22, 0.36, 0.32)
SAFETY_LINE = (0.96, 0.78, 0.25)
SPECTATORS = ((0.86, 0.27, 0.22), (0.95, 0.95, 0.92), (0.20, 0.45, 0.80), (0.96, 0.74, 0.22))
PALETTES = {
    Kind.BROADLEAF: ("#3f7f3a", "#57973f", "#74a843", "#a6b545", "#dc9a3a"),
    Kind.CONIFER: ("#27573f", "#2f6a45", "#3f7a48"),
    Kind.BUSH: ("#467f3b", "#5c9642", "#7aa648"),
    Kind.HOUSE: ("#b9503a", "#c9703f", "#8f4236", "#56616e", "#4c7191"),
    Kind.CHURCH: ("#56616e",),
    Kind.CANOPY: ("#3f7f6c",),
    Kind.STAND: ("#eeeeea",),
}


@dataclass(frozen=True, eq=False)
class Model:
    """Vertices that all its levels of detail share."""

    vertices: Array
    normals: Array
    colours: Array
    """(V, 4). Alpha is 1 where the feature's own colour tints it."""
    is_window: Array
    levels: tuple[Array, ...]
    """The faces (F, 3) of each level, the finest first."""


def palette_colours(kind: Kind, shades: Array) -> Array:
    """(N, 3). Plants' colours blend into each other, and roofs have one colour each."""
    palette = np.array([parse_colour(colour) for colour in PALETTES.get(kind, ("white",))])
    if kind is Kind.HOUSE:
        return palette[np.minimum((shades * len(palette)).astype(int), len(palette) - 1)]
    return np.stack([np.interp(shades, np.linspace(0, 1, len(palette)), part) for part in palette.T], axis=1)


@cache
def model_of(kind: Kind) -> Model:
    match kind:
        case Kind.BROADLEAF:
            return _plant([(0, 0.2), (0.44, 0.36), (0.5, 0.62), (0.3, 0.88), (0, 1)], 7, has_trunk=True)
        case Kind.CONIFER:
            return _plant([(0, 0.16), (0.5, 0.14), (0.27, 0.38), (0.33, 0.5), (0, 1)], 6, has_trunk=True)
        case Kind.BUSH:
            return _plant([(0, -0.5), (0.5, 0.1), (0.38, 0.72), (0, 1)], 5, has_trunk=False)
        case Kind.HOUSE:
            return _building(_house(-0.5, 0.5, 0.58, 1), _windows(np.array([-0.3, 0, 0.3]), 0.22, 0.46))
        case Kind.CHURCH:
            tower = _box((0.2, -0.33, FOOTING), (0.5, 0.33, 0.58), WALL) + _roof(
                0.18, 0.52, 0.38, 0.58, 1, 0.17
            )
            return _building(
                _house(-0.5, 0.2, 0.26, 0.45) + tower, _windows(np.array([-0.35, -0.15, 0.05]), 0.08, 0.21)
            )
        case Kind.PLATFORM:
            corners = [(-0.5, -0.42, 1.02), (0.5, -0.42, 1.02), (0.5, -0.34, 1.02), (-0.5, -0.34, 1.02)]
            edge: list[Quad] = [(corners, SAFETY_LINE)]
            return _building(_box((-0.5, -0.5, -14), (0.5, 0.5, 1), CONCRETE), edge)
        case Kind.CANOPY:
            return _building(
                _box((-0.5, -0.6, 0.92), (0.5, 0.6, 1), TINTED, True),
                _box((-0.02, 0.2, 0), (0.02, 0.27, 0.92), IRON),
            )
        case Kind.STAND:
            return _stand()
        case Kind.POLE:
            return _building(
                _box((-0.5, -0.06, -2), (0.5, 0.06, 1), TIMBER),
                _box((-0.4, -0.5, 0.88), (0.4, 0.5, 0.91), TIMBER, True),
            )


def _plant(profile: ArrayLike, sides: int, has_trunk: bool) -> Model:
    """A solid of revolution from radii and heights, which is darker below. Far off it keeps only its widest ring."""
    radii, heights = np.array(profile).T
    angles = 2 * np.pi * (np.arange(sides) + 0.5 * np.arange(len(radii))[:, None]) / sides
    rings = np.stack(
        np.broadcast_arrays(
            radii[:, None] * np.cos(angles), radii[:, None] * np.sin(angles), heights[:, None]
        ),
        -1,
    )
    index = np.arange(rings[..., 0].size).reshape(-1, sides)
    index[[0, -1]] = index[[0, -1], :1]

    def bands(rows: Array) -> Array:
        low, high = rows[:-1], rows[1:]
        onward = np.roll(low, -1, axis=1)
        faces = np.stack([low, onward, high, onward, np.roll(high, -1, axis=1), high], axis=-1).reshape(-1, 3)
        return faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]

    vertices = rings.reshape(-1, 3)
    normals = unit(vertices - [0, 0, 0.25])
    colours = np.c_[np.repeat(0.72 + 0.4 * np.clip(vertices[:, 2:], 0, 1), 3, axis=1), np.ones(len(vertices))]
    widest = int(radii.argmax())
    is_tiered = radii[-2] > radii[-3]
    near = bands(index)
    middle = bands(index[[0, widest, -1] if is_tiered or len(radii) < 5 else [0, widest, -2, -1]])
    far = bands(index[[widest, -1]] if heights[widest] < 0.3 else index[[0, widest, -1], ::2])
    if has_trunk:
        thirds = 2 * np.pi * np.arange(3) / 3
        stem = TRUNK_RADIUS * np.c_[np.cos(thirds), np.sin(thirds), np.zeros(3)]
        trunk = bands(len(vertices) + np.arange(6).reshape(2, 3))
        vertices = np.vstack([vertices, stem + [0, 0, FOOTING], stem + [0, 0, 0.35]])
        normals = np.vstack([normals, unit(stem), unit(stem)])
        colours = np.vstack([colours, np.tile([*TRUNK, 0], (6, 1))])
        near, middle = np.vstack([near, trunk]), np.vstack([middle, trunk])
    return Model(vertices, normals, colours, np.zeros(len(vertices), bool), (near, middle, far))


Quad = tuple[ArrayLike, tuple[float, float, float]]
"""Four corners, anticlockwise from the front, and a colour."""


def _building(body: list[Quad], details: list[Quad]) -> Model:
    """Flat faces. Far off it has no details."""
    corners = np.array([quad for quad, _ in body + details], float)
    colours = np.repeat([[*colour, colour == TINTED] for _, colour in body + details], 4, axis=0)
    normals = unit(cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])).repeat(4, axis=0)
    faces = (4 * np.arange(len(corners))[:, None] + [0, 1, 2, 0, 2, 3]).reshape(-1, 3)
    is_window = (colours[:, :3] == GLASS).all(axis=1)
    return Model(corners.reshape(-1, 3), normals, colours, is_window, (faces, faces, faces[: 2 * len(body)]))


def _box(
    low: ArrayLike, high: ArrayLike, colour: tuple[float, float, float], has_underside: bool = False
) -> list[Quad]:
    (x0, y0, z0), (x1, y1, z1) = np.array([low, high])
    plan = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
    quads = [[(*a, z0), (*b, z0), (*b, z1), (*a, z1)] for a, b in zip(plan, plan[1:] + plan[:1])]
    quads.append([(*corner, z1) for corner in plan])
    if has_underside:
        quads.append([(*corner, z0) for corner in plan[::-1]])
    return [(quad, colour) for quad in quads]


def _roof(x0: float, x1: float, half_width: float, eaves: float, ridge: float, hip: float) -> list[Quad]:
    """Its ridge runs along x, and stops `hip` short of each end."""
    plan = [(x0, -half_width), (x1, -half_width), (x1, half_width), (x0, half_width)]
    tops = [(x0 + hip, 0), (x1 - hip, 0), (x1 - hip, 0), (x0 + hip, 0)]
    sides = range(4) if hip else (0, 2)
    return [
        (
            [(*plan[i], eaves), (*plan[(i + 1) % 4], eaves), (*tops[(i + 1) % 4], ridge), (*tops[i], ridge)],
            TINTED,
        )
        for i in sides
    ]


def _house(x0: float, x1: float, eaves: float, ridge: float) -> list[Quad]:
    gables: list[Quad] = [
        ([(x, -0.5 * side, eaves), (x, 0.5 * side, eaves), (x, 0, ridge - 0.01), (x, 0, ridge - 0.01)], WALL)
        for x, side in ((x0, -1), (x1, 1))
    ]
    overhang = 0.14 * (ridge - eaves)
    walls = _box((x0, -0.5, FOOTING), (x1, 0.5, eaves), WALL)[:4]
    return walls + gables + _roof(x0 - 0.04, x1 + 0.04, 0.57, eaves - overhang, ridge, 0)


def _windows(xs: Array, sill: float, lintel: float) -> list[Quad]:
    return [
        ([(x - dx, y, sill), (x + dx, y, sill), (x + dx, y, lintel), (x - dx, y, lintel)], GLASS)
        for x in xs
        for y, dx in ((-0.51, 0.06), (0.51, -0.06))
    ]


def _stand() -> Model:
    """Tiers of spectators that rise away from the track, under a roof."""
    body = _box((-0.5, -0.3, 0.95), (0.5, 0.55, 1), TINTED, True) + _box(
        (-0.5, 0.46, -3), (0.5, 0.5, 0.95), CONCRETE
    )
    crowd: list[Quad] = []
    for tier in range(4):
        front, top = -0.5 + 0.24 * tier, 0.14 * (tier + 1)
        body += _box((-0.5, front, -3), (0.5, front + 0.24, top), CONCRETE)
        for seat in range(6):
            x = (seat - 2.5) / 6
            colour = SPECTATORS[(3 * tier + seat * seat + seat // 2) % len(SPECTATORS)]
            crowd += _box((x - 0.05, front + 0.1, top), (x + 0.05, front + 0.18, top + 0.11), colour)
    return _building(body, crowd)
