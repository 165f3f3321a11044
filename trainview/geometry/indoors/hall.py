"""A sports hall that is set out for a contest. Sizes are in the hall's own metres, which scale with the course."""

from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np

from trainview.arrays import Array, as_complex
from trainview.geometry.indoors.furniture import Furnishing, box, paint, placed, smallest_rectangle
from trainview.geometry.indoors.logos import LOGO_COUNT, logo
from trainview.geometry.lofting import Z, flat_polygon, loft, regular_polygon
from trainview.geometry.mesh import Mesh
from trainview.geometry.primitives import SQUARE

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

HOARDING_LENGTH, HOARDING_HEIGHT, HOARDING_THICKNESS = 0.8, 0.24, 0.03
PRINT_LAYER = 0.012  # between a hoarding and what is printed on it
ONLOOKER_SPACING, ONLOOKER_SHARE = 0.62, 0.6  # of the places along the fence
SEATED_SHARE = 0.45  # of the onlookers: they sit on the floor at the front, where low cameras see their faces

BLACKS = ("#1e1f24", "#24262b")
BANNERS = ("#d9483b", "#2b6cc4", "#f0b429", "#2f9e78")
SHIRTS = (*BANNERS, "#f2f0ea", "#39455e", "#8a63b8", "#e8834a")
SKINS = ("#f0c8a4", "#dba97e", "#a9744f")
TROUSERS = "#333b4f"
HAIR = ("#2b2422", "#4a3426", "#8c8a88")


def hall(course: Array, car_length: float, floor: float, seed: int, *, has_board: bool) -> Furnishing:
    """Round the points (N, 3) of a course. Walls face inward only, so a camera outside sees in."""
    centre, heading, size = smallest_rectangle(as_complex(course))
    metre = max(METRE_CARS * car_length, size.max() / MAX_COURSE_SIDE)
    half_sides = size / metre / 2 + BOARD_MARGIN
    thickness = (course[:, 2].min() + BOARD_TOP_CARS * car_length - floor) / metre
    origin = centre.real, centre.imag, floor
    backdrop = [placed(_board(half_sides, thickness), metre * heading, origin)] if has_board else []
    solids = []
    random = np.random.default_rng(seed)
    for side in range(4):
        half_length, reach = np.roll(half_sides, side)
        things = [
            *_fence(half_length + FENCE_DISTANCE, reach + FENCE_DISTANCE, random),
            *_onlookers(half_length + FENCE_DISTANCE, reach + FENCE_DISTANCE + 0.45, random),
            *_pits(half_length + WALL_DISTANCE / 2, reach + WALL_DISTANCE - 2, random),
        ]
        factor = metre * heading * 1j**side
        solids += [placed([thing], factor, origin) for thing in things]
        backdrop.append(placed(_wall(half_length + WALL_DISTANCE, reach + WALL_DISTANCE), factor, origin))
    return Furnishing(solids, floor, backdrop)


def _bays(half_length: float, spacing: float) -> Iterator[tuple[float, float]]:
    """The ends of equal parts of a side."""
    return pairwise(np.linspace(-half_length, half_length, max(round(2 * half_length / spacing), 1) + 1))


def _board(half_sides: Array, thickness: float) -> Iterator[Mesh]:
    columns, rows = (enumerate(_bays(half_side, BOARD_SHEET)) for half_side in half_sides)
    for (column, (left, right)), (row, (near, far)) in product(columns, rows):
        foot = (left + right) / 2, (near + far) / 2, 0
        yield box(foot, (right - left, far - near, thickness), BLACKS[(column + row) % 2])


# Each of these furnishes one side of the hall: along x, at `y`, and facing −y.


def _fence(half_length: float, y: float, random: np.random.Generator) -> Iterator[Mesh]:
    """Sponsors' hoardings, which are pale and dark in turn."""
    for index, (left, right) in enumerate(_bays(half_length, HOARDING_LENGTH)):
        colour = random.choice(BANNERS)
        ground, ink = ("#f4f4f1", colour) if index % 2 else (random.choice(["#24549c", colour]), "white")
        middle = (left + right) / 2
        board = box((middle, y, 0), (right - left - 0.02, HOARDING_THICKNESS, HOARDING_HEIGHT), ground)
        face = (middle, y - HOARDING_THICKNESS / 2 - PRINT_LAYER, HOARDING_HEIGHT / 2)
        yield Mesh.join(
            board, *logo(int(random.integers(LOGO_COUNT)), face, 0.6 * HOARDING_HEIGHT, paint(ink))
        )


def _onlookers(half_length: float, y: float, random: np.random.Generator) -> Iterator[Mesh]:
    for left, right in _bays(half_length, ONLOOKER_SPACING):
        if random.random() < ONLOOKER_SHARE:
            is_seated = random.random() < SEATED_SHARE
            row = random.uniform(0, 0.15) if is_seated else random.uniform(0.6, 1.5)
            place = (left + right) / 2 + random.uniform(-0.06, 0.06), y + row, 0
            size = random.uniform(0.6, 0.85) if is_seated else random.uniform(0.8, 1)
            yield placed(_person(random, is_seated), size * np.exp(0.3j * random.normal()), place)


def _person(random: np.random.Generator, is_seated: bool) -> Iterator[Mesh]:
    """A peg figure with two eyes."""
    shirt, skin, hair = (paint(random.choice(colours)) for colours in (SHIRTS, SKINS, HAIR))
    section = regular_polygon(8)
    hips = 0 if is_seated else 0.72
    if is_seated:
        yield loft(
            section, [(0, 0.33, 0.24, 0), (0.16, 0.3, 0.2, 0)], paint(TROUSERS), axis=Z, at=(0, -0.08, 0)
        )
    else:
        for x in (-0.09, 0.09):
            yield loft(
                section, [(0, 0.06, 0.08, 0), (0.75, 0.09, 0.1, 0)], paint(TROUSERS), axis=Z, at=(x, 0, 0)
            )
    torso = [(0, 0.21, 0.13, 0), (0.48, 0.25, 0.15, 0), (0.59, 0.13, 0.09, 0)]
    yield loft(section, torso, shirt, axis=Z, at=(0, 0, hips))
    head = [(z, radius, radius, 0) for z, radius in ((0.6, 0.06), (0.67, 0.13), (0.82, 0.14), (0.93, 0.08))]
    yield loft(section, head, [skin, skin, hair], axis=Z, at=(0, 0, hips))
    for x in (-0.05, 0.05):
        corners = [(x + dx, -0.142, hips + 0.76 + dz) for dx, dz in SQUARE * (0.012, 0.017)]
        yield flat_polygon(corners, paint(HAIR[0]))


def _pits(half_length: float, y: float, random: np.random.Generator) -> Iterator[Mesh]:
    """The teams' tables, each with a cloth, a laptop and a tool box."""
    for left, right in _bays(half_length, 2.8):
        x = (left + right) / 2
        yield Mesh.join(
            box((x, y, 0), (1.8, 0.7, 0.7), "#2f4a78"),
            box((x, y, 0.7), (1.86, 0.76, 0.03), "#f1eee6"),
            box((x - 0.4, y, 0.73), (0.36, 0.03, 0.25), "#aeb4bd"),
            box((x + 0.45, y, 0.73), (0.4, 0.22, 0.16), random.choice(BANNERS)),
        )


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
            yield from logo(index // 2, (middle + 0.15, y - 2 * LAYER, 2.7), 0.36, paint("white"))
