"""The models of what stands beside a track. In each one's unit box, x is along the track and y is away from it."""

from trainview.scene.country.solids import (
    GLASS,
    Model,
    Quad,
    Tint,
    box,
    flat_model,
    frustum,
    panel,
    post,
    sheet,
)

CONCRETE, TIMBER, IRON = (0.80, 0.78, 0.73), (0.40, 0.32, 0.25), (0.22, 0.36, 0.32)
STONE, COPING = (0.80, 0.76, 0.69), (0.89, 0.86, 0.80)
WHITE, RED, SAFETY_LINE = (0.96, 0.95, 0.91), (0.82, 0.16, 0.12), (0.96, 0.78, 0.25)
SKIN, TROUSERS = (0.94, 0.76, 0.62), (0.2, 0.23, 0.31)
SPECTATORS = ((0.86, 0.27, 0.22), (0.95, 0.95, 0.92), (0.20, 0.45, 0.80), (0.96, 0.74, 0.22))
TIERS, SEATS = 4, 6  # of each piece of a stand


def platform() -> Model:
    """It reaches down past the foot of the highest embankment."""
    line: Quad = (
        [(-0.5, -0.42, 1.02), (0.5, -0.42, 1.02), (0.5, -0.34, 1.02), (-0.5, -0.34, 1.02)],
        SAFETY_LINE,
    )
    return flat_model(post(0.5, 0.5, -14, 1, CONCRETE), [line])


def canopy() -> Model:
    roof = box((-0.5, -0.6, 0.92), (0.5, 0.6, 1), Tint.MAIN, has_underside=True)
    valance = panel(1, -0.62, (-0.5, 0.5), (0.85, 0.95), WHITE)
    return flat_model(roof + box((-0.02, 0.2, 0), (0.02, 0.27, 0.92), IRON), [valance])


def lamp() -> Model:
    lantern = post(0.45, 0.45, 0.82, 0.94, GLASS) + frustum(4, (0.9, 0.94), (0, 1), IRON)
    return flat_model(lantern + post(0.14, 0.14, 0, 0.82, IRON))


def person() -> Model:
    body = post(0.5, 0.5, 0.38, 0.78, Tint.MAIN) + post(0.36, 0.38, 0, 0.38, TROUSERS)[:4]
    return flat_model(body, post(0.36, 0.28, 0.78, 0.95, SKIN)[:4] + post(0.4, 0.31, 0.94, 1, TIMBER))


def stand() -> Model:
    """Tiers of spectators that rise away from the track, under a roof."""
    body = box((-0.5, -0.3, 0.95), (0.5, 0.55, 1), Tint.MAIN, has_underside=True)
    body += box((-0.5, 0.46, -3), (0.5, 0.5, 0.95), CONCRETE)
    crowd: list[Quad] = []
    for tier in range(TIERS):
        front, top = -0.5 + 0.24 * tier, 0.14 * (tier + 1)
        body += box((-0.5, front, -3), (0.5, front + 0.24, top), CONCRETE)
        for seat in range(SEATS):
            x = (seat + 0.5) / SEATS - 0.5
            colour = SPECTATORS[(3 * tier + seat * seat + seat // 2) % len(SPECTATORS)]
            crowd += box((x - 0.05, front + 0.1, top), (x + 0.05, front + 0.18, top + 0.11), colour)
    return flat_model(body, crowd)


def pole() -> Model:
    crossbar = box((-0.4, -0.5, 0.88), (0.4, 0.5, 0.91), TIMBER, has_underside=True)
    return flat_model(post(0.5, 0.06, -2, 1, TIMBER), crossbar)


def signal() -> Model:
    """A semaphore, with its arm raised for a clear line."""
    arm = box((-0.7, 0.02, 0.8), (0.7, 0.16, 0.86), GLASS)
    for start, stop, paint in ((0, 0.6, RED), (0.6, 0.78, WHITE), (0.78, 1, RED)):
        (y0, z0), (y1, z1) = ((0.05 + 0.6 * share, 0.87 + 0.13 * share) for share in (start, stop))
        arm += sheet([(0, y0, z0), (0, y1, z1), (0, y1 - 0.1, z1 + 0.05), (0, y0 - 0.1, z0 + 0.05)], paint)
    return flat_model(post(0.4, 0.06, -2, 1, WHITE), arm)


def fence() -> Model:
    """A panel of two rails, of which the upper is solid so that it shows edge on. Far off it has nothing."""
    right, _, left, _, top = box((-0.5, -0.5, 0.72), (0.5, 0.5, 0.88), Tint.MAIN)
    lower_rail = sheet([(-0.5, 0, 0.3), (0.5, 0, 0.3), (0.5, 0, 0.46), (-0.5, 0, 0.46)], Tint.MAIN)
    posts = [
        quad
        for x in (-0.25, 0.25)
        for quad in box((x - 0.016, -0.7, -0.4), (x + 0.016, 0.7, 1), Tint.MAIN)[:4]
    ]
    return flat_model([], [right, left, top, *lower_rail, *posts[::2]], posts[1::2])


def wing_wall() -> Model:
    """A wedge that falls away from the track, and goes on falling under the ground."""
    back, front = ([(x, -0.5, -0.5), (x, 1, -0.5), (x, -0.42, 1), (x, -0.5, 1)] for x in (-0.5, 0.5))
    slope: Quad = ([front[1], back[1], back[2], front[2]], COPING)
    top: Quad = ([front[2], back[2], back[3], front[3]], COPING)
    return flat_model([(front, STONE), (back[::-1], STONE), slope, top])


def buffer_stop() -> Model:
    """A red beam that faces +x, on a block of stone."""
    block = post(0.5, 0.5, -8, 0.4, STONE)
    struts = [quad for y in (-0.17, 0.17) for quad in box((-0.3, y - 0.03, 0.4), (0.3, y + 0.03, 0.85), IRON)]
    beam = box((0.3, -0.3, 0.62), (0.45, 0.3, 0.9), RED, has_underside=True)
    return flat_model(block + beam, struts)
