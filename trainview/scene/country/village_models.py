"""The models of houses, farms, animals and boats. Their numbers are coordinates in the unit box."""

import numpy as np

from trainview.scene.country.solids import (
    FOOTING,
    GLASS,
    Model,
    Paint,
    Quad,
    Tint,
    box,
    flat_model,
    frustum,
    panel,
    sheet,
)

WHITE, SOOT = (0.97, 0.96, 0.92), (0.2, 0.18, 0.18)
BRICK, DOOR, BARN_RED, THATCH = (0.66, 0.38, 0.3), (0.3, 0.42, 0.36), (0.66, 0.24, 0.19), (0.4, 0.33, 0.29)
STRAW, CUT_STRAW = (0.9, 0.76, 0.4), (0.78, 0.6, 0.28)
EAVES_OVERHANG = 0.07


def house() -> Model:
    windows = _windows((-0.3, 0.3), 0.22, 0.46) + [
        panel(0, x, (-0.1, 0.1), (0.3, 0.56), GLASS) for x in (-0.51, 0.51)
    ]
    doors = [panel(1, y, (-0.06, 0.06), (0, 0.44), DOOR) for y in (-0.51, 0.51)]
    chimney = box((0.2, -0.07, 0.85), (0.3, 0.07, 1.12), BRICK)
    return flat_model(_gabled(-0.5, 0.5, 0.58, 1, Tint.WALL), windows + doors, chimney)


def barn() -> Model:
    frames = [panel(0, x, (-0.25, 0.25), (0, 0.5), WHITE) for x in (-0.505, 0.505)]
    doors = [panel(0, x, (-0.2, 0.2), (0, 0.45), THATCH) for x in (-0.512, 0.512)]
    return flat_model(_gabled(-0.5, 0.5, 0.52, 1, BARN_RED), frames + doors)


def church() -> Model:
    tower = box((0.2, -0.33, FOOTING), (0.5, 0.33, 0.58), Tint.WALL) + _roof(
        0.18, 0.52, 0.38, 0.58, 1, hip=0.17
    )
    belfry = [*_windows((0.35,), 0.44, 0.53, 0.04, 0.34), panel(0, 0.51, (-0.09, 0.09), (0.44, 0.53), GLASS)]
    nave = _gabled(-0.5, 0.2, 0.26, 0.45, Tint.WALL)
    return flat_model(nave + tower, _windows((-0.35, -0.15, 0.05), 0.08, 0.21, 0.04) + belfry)


def windmill() -> Model:
    """Its sails face +x. They are drawn for a box that is `aspect` times as high as it is wide."""
    aspect, hub = 2.4, 0.62
    body = frustum(8, (0.56, -0.2), (0.28, 0.58), WHITE) + frustum(8, (0.34, 0.58), (0, 0.76), THATCH)
    blade = np.array([0.18, 0.95, 0.95 + 0.22j, 0.18 + 0.18j])
    spar = np.array([-0.025j, 0.97 - 0.025j, 0.97 + 0.015j, 0.015j])
    for turn in np.exp(1j * np.pi * (0.17 + np.arange(4) / 2)):
        for outline, x, paint in ((turn * blade, 0.48, WHITE), (turn * spar, 0.5, THATCH)):
            body += sheet(np.c_[np.full(4, x), outline.real, hub + outline.imag / aspect], paint)
    return flat_model(body, box((0, -0.04, hub - 0.016), (0.52, 0.04, hub + 0.016), THATCH))


def sheep() -> Model:
    body = box((-0.5, -0.5, 0.3), (0.25, 0.5, 1), Tint.MAIN)
    return flat_model(body, box((0.22, -0.24, 0.55), (0.5, 0.24, 0.92), SOOT) + _legs(0.3, SOOT))


def cow() -> Model:
    """It grazes."""
    body = box((-0.5, -0.5, 0.38), (0.25, 0.5, 1), Tint.MAIN)
    belt = box((-0.24, -0.53, 0.37), (-0.02, 0.53, 1.02), WHITE)
    return flat_model(
        body, belt + box((0.25, -0.26, 0.3), (0.46, 0.26, 0.78), Tint.MAIN) + _legs(0.38, Tint.MAIN)
    )


def bale() -> Model:
    """A drum that lies along x."""
    angles = np.pi / 3 * np.arange(6)
    ring = np.c_[0.55 * np.cos(angles), 0.45 + 0.55 * np.sin(angles)]
    back, front = (np.c_[np.full(6, x), ring] for x in (-0.5, 0.5))
    drum: list[Quad] = [([back[i - 1], back[i], front[i], front[i - 1]], STRAW) for i in (0, 1, 2, 3, 4)]
    halves = ([0, 1, 2, 3], [3, 4, 5, 0])
    return flat_model(drum + [(end[half], CUT_STRAW) for end in (front, back[::-1]) for half in halves])


def boat() -> Model:
    """A sailing dinghy."""
    deck = np.array(
        [(-0.5, -0.4, 0.09), (0.1, -0.5, 0.09), (0.55, 0, 0.12), (0.1, 0.5, 0.09), (-0.5, 0.4, 0.09)]
    )
    keel = deck * (0.82, 0.6, 0) - (0, 0, 0.03)
    hull: list[Quad] = [([keel[i - 1], keel[i], deck[i], deck[i - 1]], Tint.MAIN) for i in range(5)]
    hull += [(deck[[0, 1, 3, 4]], STRAW), (deck[[1, 2, 3, 3]], STRAW)]
    mainsail = sheet([(0.1, 0, 0.16), (-0.45, 0.5, 0.18), (0.06, 0.05, 1), (0.1, 0, 1)], WHITE)
    jib = sheet([(0.52, 0, 0.14), (0.13, 0.35, 0.18), (0.12, 0.02, 0.85), (0.14, 0, 0.85)], Tint.MAIN)
    return flat_model(hull + mainsail + jib)


def _legs(height: float, paint: Paint) -> list[Quad]:
    """Each pair is one sheet across the body, and one along it."""
    legs = []
    for x in (-0.38, 0.14):
        for dx, dy in ((0.06, 0), (0, 0.32)):
            legs += sheet(
                [(x - dx, -dy, -0.2), (x + dx, dy, -0.2), (x + dx, dy, height), (x - dx, -dy, height)], paint
            )
    return legs


def _roof(x0: float, x1: float, half_width: float, eaves: float, ridge: float, hip: float = 0) -> list[Quad]:
    """Its ridge runs along x, and stops `hip` short of each end."""
    plan = [(x0, -half_width), (x1, -half_width), (x1, half_width), (x0, half_width)]
    tops = [(x0 + hip, 0), (x1 - hip, 0), (x1 - hip, 0), (x0 + hip, 0)]
    return [
        ([(*plan[i - 1], eaves), (*plan[i], eaves), (*tops[i], ridge), (*tops[i - 1], ridge)], Tint.MAIN)
        for i in (range(4) if hip else (1, 3))
    ]


def _gabled(x0: float, x1: float, eaves: float, ridge: float, wall: Paint) -> list[Quad]:
    gables: list[Quad] = [
        ([(x, -0.5 * side, eaves), (x, 0.5 * side, eaves), (x, 0, ridge - 0.01), (x, 0, ridge - 0.01)], wall)
        for x, side in ((x0, -1), (x1, 1))
    ]
    walls = box((x0, -0.5, FOOTING), (x1, 0.5, eaves), wall)[:4]
    drop = 2 * EAVES_OVERHANG * (ridge - eaves)
    return walls + gables + _roof(x0 - 0.04, x1 + 0.04, 0.5 + EAVES_OVERHANG, eaves - drop, ridge)


def _windows(
    xs: tuple[float, ...], sill: float, lintel: float, half_width: float = 0.07, wall: float = 0.51
) -> list[Quad]:
    """In both long walls."""
    return [
        panel(1, y, (x - half_width, x + half_width), (sill, lintel), GLASS)
        for x in xs
        for y in (-wall, wall)
    ]
