"""Eight Robotrace courses, each written as the circles that its line wraps round.

A belt drawn tight round a list of circles is made of arcs and their common tangents, so it is smooth and
closes exactly wherever the circles are put. Lengths are in centimetres, y is up, and angles are in degrees
anticlockwise from +x. The start and the goal lie on the straight from the last circle to the first.
"""

import cmath
import math
from collections.abc import Collection, Iterable
from itertools import groupby

Bend = tuple[float, float, float]
"""A circle as (x, y, radius). The line turns left round a positive radius and right round a negative one."""


def placed(x: float, y: float, heading: float, bends: Iterable[Bend]) -> list[Bend]:
    """Turn bends about their origin by `heading`, then move that origin to (x, y)."""
    turn = cmath.rect(1, math.radians(heading))
    centres = [(complex(x, y) + turn * complex(u, v), radius) for u, v, radius in bends]
    return [(centre.real, centre.imag, radius) for centre, radius in centres]


def weave(x: float, y: float, heading: float, *, radius: float, swing: float, bumps: int) -> list[Bend]:
    """A slalom of touching arcs that leaves a straight at (x, y) and rejoins it after the last bump.

    The line strays from `heading` by up to `swing` degrees, to the left if the radius is positive.
    """
    pitch = 2 * abs(radius) * math.sin(math.radians(swing))
    crest = radius - 2 * radius * math.cos(math.radians(swing))
    bends = [
        (i * pitch, crest, -radius) if i % 2 else (i * pitch, radius, radius) for i in range(2 * bumps + 1)
    ]
    return placed(x, y, heading, bends)


def plait(columns: int, rows: int, cell: float, walls: Collection[tuple[int, int]]) -> list[Bend]:
    """A Celtic knot: the path of a ray that crosses a grid diagonally and bounces off its rim and walls.

    A wall is named by its middle, in half cells from the lower left corner.
    """
    start = (1, 0, 1, 1)
    x, y, dx, dy = start
    bends = []
    while not bends or (x, y, dx, dy) != start:
        x, y = x + dx, y + dy
        if x % (2 * columns) and y % (2 * rows) and (x, y) not in walls:
            continue
        if x % 2:
            u, v, side, dy = x, y - dy, -dx * dy, -dy
        else:
            u, v, side, dx = x - dx, y, dx * dy, -dx
        bends.append((u * cell / 2, v * cell / 2, side * cell / math.sqrt(8)))
    return [bend for bend, _ in groupby(bends)]


def robotrace() -> list[Bend]:
    """A little of everything, hung on one long diagonal."""
    diagonal = [
        (0, 45, 45),
        (410, 50, 50),
        *[(345, -62, -15), (315, 62, 15), (285, -62, -15)],
        (235, 130, 35),
        (118, 197, -32),
    ]
    return [
        *weave(250, 0, 0, radius=16, swing=108, bumps=3),
        (510, 50, 50),
        *weave(560, 105, 90, radius=18, swing=42, bumps=4),
        *placed(492.5, 364, 210, diagonal),
        (296, 335, 35),
        (190, 180, 190),
        *weave(0, 156, 270, radius=16, swing=50, bumps=2),
        (35, 35, 35),
    ]


def slalom() -> list[Bend]:
    """Four slaloms, from a ripple to a meander."""
    return [
        *weave(300, 0, 0, radius=40, swing=25, bumps=2),
        (470, 30, 30),
        *weave(500, 60, 90, radius=14, swing=45, bumps=5),
        (470, 290, 30),
        *weave(440, 320, 180, radius=30, swing=80, bumps=3),
        (55, 250, 70),
        *weave(100, 180, 0, radius=14, swing=108, bumps=5),
        (405, 130, -50),
        *weave(385, 80, 180, radius=-20, swing=62, bumps=4),
        (20, 115, -35),
        (90, 35, 35),
    ]


def comb() -> list[Bend]:
    """A short comb across one straight, whose last tooth is the spine of a long comb."""
    reaches = [40, 62, 84, 100, 100, 84, 62, 40]
    teeth = [
        (90 + 30 * i, 190 + reach, -15) if i % 2 else (90 + 30 * i, 190 - reach, 15)
        for i, reach in enumerate(reaches)
    ]
    return [
        (370, 70, 70),
        (410, 310, 30),
        *[(490, 265, -15), (390, 235, 15), (490, 205, -15)],
        (35, 230, -40),
        *teeth,
        (270, 80, -45),
        *weave(250, 35, 180, radius=-20, swing=40, bumps=4),
        (15, 17.5, 17.5),
    ]


def clover() -> list[Bend]:
    """Four heart-shaped leaves, each with a curl in its notch."""
    leaf = [(175, 72, 52), (96, 96, 28), (72, 175, 52)]
    return [bend for heading in (45, -45, -135, -225) for bend in placed(0, 0, heading, leaf)]


def spiral() -> list[Bend]:
    """A round spiral that unwinds between its own turns, then a square one that leaves across them."""
    eye = 14
    inward = [(0, eye * (-1) ** (i + 1), eye * (9 - 2 * i)) for i in range(5)]
    outward = [(x, -y, -radius) for x, y, radius in reversed(inward[1:])]
    square = [
        *[(-320, -52, -60), (-320, 52, -60), (-212, 52, -60), (-212, -24, -60)],
        *[(-306, -38, -46), (-306, 38, -46), (-226, 38, -46), (-226, -10, -46)],
        *[(-292, -24, -32), (-292, 24, -32), (-236, 28, -28)],
    ]
    return [*inward, *outward, *square, (-396, -20, 20), (-356, -80, 60)]


def switchback() -> list[Bend]:
    """A mountain road: hairpins up one face and down another."""
    climb = [(500, 32, 32), (310, 76, -32), (490, 120, 31), (335, 163, -30), (480, 205, 29), (365, 246, -28)]
    descent = [(255, 290, 28), (215, 80, -27), (175, 272, 27), (135, 110, -26), (96, 252, 25)]
    return [*climb, (465, 288, 30), *descent, (55, 140, -25), (-18, 147, -32), (64, 50, 50)]


def knot() -> list[Bend]:
    """A Celtic panel in a single strand."""
    return plait(5, 3, 90, walls={(4, 1), (4, 5), (6, 1), (6, 5)})


def sprint() -> list[Bend]:
    """Long straights and fast arcs, with one chicane and one hairpin to brake for."""
    return [
        (440, 130, 130),
        *weave(420, 260, 180, radius=25, swing=40, bumps=1),
        (300, 210, 50),
        (170, 220, -70),
        (50, 210, -60),
        (80, 106, -30),
        (28, 38, 38),
    ]


COURSES = {
    design.__name__: design()
    for design in (robotrace, slalom, comb, clover, spiral, switchback, knot, sprint)
}
