"""A sports hall that is set out for a contest. Sizes are in the hall's own metres, which scale with the course."""

from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np

from trainview.arrays import Array, as_complex
from trainview.geometry.indoors.furniture import box, flat_shaded, paint, placed
from trainview.geometry.lofting import Z, flat_polygon, loft, regular_polygon
from trainview.geometry.mesh import Mesh

METRE_CARS = 10  # a robot is about 10 cm long
MAX_COURSE_SIDE = 9  # a longer course gets a hall on a larger scale
BOARD_MARGIN = 0.4
BOARD_SHEET = 0.9  # the side of each sheet of plywood; small faces also keep their depth exact
BOARD_TOP_CARS = -0.012  # under the line, so that the two do not z-fight
FENCE_DISTANCE = 1.3  # from the board, which leaves the cameras room
WALL_DISTANCE = 7
WALL_HEIGHT = 6.5
BAY = 2.6  # of a wall, from one pilaster to the next
LAYER = 0.06  # between things that lie flat on a wall

BLACKS = ("#1d1e22", "#202126")
BANNERS = ("#d9483b", "#2b6cc4", "#f0b429", "#2f9e78")
SHIRTS = (*BANNERS, "#f2f0ea", "#39455e", "#8a63b8", "#e8834a")
SKINS = ("#f0c8a4", "#dba97e", "#a9744f")
HAIR = ("#2b2422", "#4a3426", "#8c8a88")


def hall(course: Array, car_length: float, floor: float, seed: int, *, has_board: bool) -> Mesh:
    """Round the points (N, 3) of a course. Walls face inward only, so a camera outside sees in."""
    centre, heading, size = _smallest_rectangle(as_complex(course))
    metre = max(METRE_CARS * car_length, size.max() / MAX_COURSE_SIDE)
    half_sides = size / metre / 2 + BOARD_MARGIN
    thickness = (course[:, 2].min() + BOARD_TOP_CARS * car_length - floor) / metre
    parts = list(_board(half_sides, thickness)) if has_board else []
    random = np.random.default_rng(seed)
    for side in range(4):
        half_length, reach = np.roll(half_sides, side)
        things = [
            *_fence(half_length + FENCE_DISTANCE, reach + FENCE_DISTANCE),
            *_onlookers(half_length + FENCE_DISTANCE, reach + FENCE_DISTANCE + 0.6, random),
            *_pits(half_length + WALL_DISTANCE / 2, reach + WALL_DISTANCE - 2, random),
            *_wall(half_length + WALL_DISTANCE, reach + WALL_DISTANCE),
        ]
        parts.append(placed(things, 1j**side, (0, 0, 0)))
    return flat_shaded(placed(parts, metre * heading, (centre.real, centre.imag, floor)))


def _smallest_rectangle(places: Array) -> tuple[complex, complex, Array]:
    """Its centre, the heading of its first side, and the lengths of both sides; to the nearest degree."""
    headings = np.exp(1j * np.radians(np.arange(90)))
    turned = places / headings[:, None]
    low, high = (np.c_[end(turned.real, axis=1), end(turned.imag, axis=1)] for end in (np.min, np.max))
    best = (high - low).prod(axis=1).argmin()
    return complex(*(low + high)[best] / 2) * headings[best], headings[best], (high - low)[best]


def _bays(half_length: float, spacing: float) -> Iterator[tuple[float, float]]:
    """The ends of equal parts of a side."""
    return pairwise(np.linspace(-half_length, half_length, max(round(2 * half_length / spacing), 1) + 1))


def _board(half_sides: Array, thickness: float) -> Iterator[Mesh]:
    columns, rows = (enumerate(_bays(half_side, BOARD_SHEET)) for half_side in half_sides)
    for (column, (left, right)), (row, (near, far)) in product(columns, rows):
        foot = (left + right) / 2, (near + far) / 2, 0
        yield box(foot, (right - left, far - near, thickness), BLACKS[(column + row) % 2])


# Each of these furnishes one side of the hall: along x, at `y`, and facing −y.


def _fence(half_length: float, y: float) -> Iterator[Mesh]:
    for index, (left, right) in enumerate(_bays(half_length, 1.1)):
        middle, length = (left + right) / 2, right - left - 0.04
        yield box((middle, y, 0), (length, 0.03, 0.34), "#f4f4f1" if index % 2 else "#24549c")
        yield box(
            (middle, y, 0.13), (0.6 * length, 0.05, 0.09), BANNERS[index // 2 % 4] if index % 2 else "white"
        )


def _onlookers(half_length: float, y: float, random: np.random.Generator) -> Iterator[Mesh]:
    for left, right in _bays(half_length, 0.75):
        if random.random() < 0.6:
            place = (left + right) / 2 + random.uniform(-0.1, 0.1), y + random.uniform(0, 1.1), 0
            yield placed(_person(random), random.uniform(0.7, 1), place)


def _person(random: np.random.Generator) -> Iterator[Mesh]:
    """A peg figure."""
    shirt, skin, hair = (paint(random.choice(colours)) for colours in (SHIRTS, SKINS, HAIR))
    section = regular_polygon(8)
    for x in (-0.09, 0.09):
        yield loft(
            section, [(0, 0.06, 0.08, 0), (0.75, 0.09, 0.1, 0)], paint("#333b4f"), axis=Z, at=(x, 0, 0)
        )
    yield loft(section, [(0.72, 0.21, 0.13, 0), (1.2, 0.25, 0.15, 0), (1.31, 0.13, 0.09, 0)], shirt, axis=Z)
    profile = [(1.32, 0.06), (1.39, 0.125), (1.52, 0.14), (1.6, 0.115), (1.64, 0.05)]
    yield loft(section, [(z, radius, radius, 0) for z, radius in profile], [skin, skin, hair, hair], axis=Z)


def _pits(half_length: float, y: float, random: np.random.Generator) -> Iterator[Mesh]:
    """The teams' tables, each with a cloth, a laptop and a tool box."""
    for left, right in _bays(half_length, 2.8):
        x = (left + right) / 2
        yield box((x, y, 0), (1.8, 0.7, 0.7), "#2f4a78")
        yield box((x, y, 0.7), (1.86, 0.76, 0.03), "#f1eee6")
        yield box((x - 0.4, y, 0.73), (0.36, 0.03, 0.25), "#aeb4bd")
        yield box((x + 0.45, y, 0.73), (0.4, 0.22, 0.16), random.choice(BANNERS))


def _wall(half_length: float, y: float) -> Iterator[Mesh]:
    def panel(left: float, right: float, low: float, high: float, colour: str, layer: int = 0) -> Mesh:
        corners = [(left, low), (right, low), (right, high), (left, high)]
        return flat_polygon([(x, y - layer * LAYER, z) for x, z in corners], paint(colour))

    for index, (left, right) in enumerate(_bays(half_length, BAY)):
        middle = (left + right) / 2
        yield panel(left, right, 0, 1.7, "#b98c5a")
        yield panel(left, right, 1.7, 1.8, "#7d5a38")
        yield panel(left, right, 1.8, WALL_HEIGHT - 0.4, "#efe9dc")
        yield panel(left, right, WALL_HEIGHT - 0.4, WALL_HEIGHT, "#8d97a3")
        yield panel(left, left + 0.3, 0, WALL_HEIGHT, "#d6cfc0", layer=1)
        for start, (low, high) in product((-0.72, 0.18), ((3.7, 4.6), (4.68, 5.6))):
            yield panel(middle + start, middle + start + 0.82, low, high, "#bfe2ff", layer=1)
        if index % 2:
            yield panel(middle - 0.7, middle + 1, 2.2, 3.2, BANNERS[index // 2 % 4], layer=1)
            yield panel(middle - 0.45, middle + 0.75, 2.62, 2.78, "white", layer=2)
