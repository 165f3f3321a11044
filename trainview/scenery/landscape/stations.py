"""What marks the start of the first track: a station for rails, or a stand for a road."""

from dataclasses import replace

import numpy as np

from trainview.arrays import Array
from trainview.scenery.landscape.features import Features, Kind
from trainview.scenery.landscape.site import Site
from trainview.scenery.landscape.ways import Sections

LENGTH = 6
PIECES = 12  # of a platform, which follows the line's curve
OVERLAP = 0.05  # of two pieces, which closes the gap on the outside of a curve
MAX_SHIFT, SHIFT_STEP = 45, 1.5  # along the line, to find room where the start is on or under a bridge

PLATFORM_GAP = 0.02  # from the deck's edge
PLATFORM_WIDTH, PLATFORM_HEIGHT = 0.5, 0.13
CANOPY_GAP, CANOPY_SECTION = 0.3, (0.34, 0.42)
CANOPY_PIECES = slice(3, -3)
FORECOURT_SIZE = (2.3, 1.1, PLATFORM_HEIGHT - 0.01)  # lower, so that the two do not z-fight
HOUSE_SIZE, HOUSE_SETBACK = (1.9, 0.7, 0.7), 0.05
LAMP_SIZE, LAMP_JOINTS = (0.05, 0.05, 0.42), [1, PIECES - 1]
PERSON_SIZE = (0.045, 0.06, 0.17)
PASSENGERS = 9  # on each platform
PASSENGER_GAPS = (0.22, 0.46)  # from the deck's edge, behind the safety line

STAND_GAP, STAND_SECTION = 1.7, (1.1, 0.8)
STAND_PIECES = 6


def stations(site: Site) -> list[Features]:
    """One at the start and, on an open line, one at the finish."""
    depth = PLATFORM_GAP + PLATFORM_WIDTH + FORECOURT_SIZE[1]
    groups = []
    for end in site.corridor.ways[0].ends:
        if found := _find_room(site, end, PIECES, depth):
            joints, side = found
            groups += [*_platform(site, joints, side), *_building(joints, side)]
            if _has_room(site, joints, -side, PLATFORM_GAP + PLATFORM_WIDTH):
                groups += _platform(site, joints, -side)
    return groups


def stand(site: Site) -> list[Features]:
    found = _find_room(site, 0, STAND_PIECES, STAND_GAP + STAND_SECTION[0])
    return [_row(Kind.STAND, *found, STAND_GAP, STAND_SECTION)] if found else []


def _find_room(site: Site, end: float, pieces: int, depth: float) -> tuple[Sections, int] | None:
    """The joints of the stretch nearest to `end` that is on the ground with `depth` free on a side; and that side."""
    way = site.corridor.ways[0]
    length = LENGTH * way.unit
    shifts = np.arange(0, MAX_SHIFT, SHIFT_STEP) * way.unit
    if way.track.closed:
        starts = way.unit - length + np.outer(shifts, [-1, 1]).ravel()  # a train at the start stands in it
    else:
        shifts = shifts[shifts < way.track.length / 2 - length]
        starts = end - length - shifts if end else shifts
    for start in starts:
        distances = np.linspace(start, start + length, pieces + 1)
        if site.spans[0].is_embanked_at(distances).all():
            joints = way.sections(distances)
            for side in (1, -1):
                if _has_room(site, joints, side, depth):
                    return joints, side
    return None


def _has_room(site: Site, joints: Sections, side: int, depth: float) -> bool:
    gaps = depth * np.array([[1 / 3], [2 / 3], [1]])
    places = joints.beside(side, gaps)
    return bool((site.has_room(places, gaps) & site.is_undriven(places, 0)).all())


def _row(
    kind: Kind, joints: Sections, side: int, gap: float, section: tuple[float, float], lift: float = 0
) -> Features:
    """Pieces at the deck's level, `gap` from its edge, each with its left away from the track."""
    places = joints.beside(side, gap + section[0] / 2)
    return Features.from_row(kind, places[::side], joints.heights[::side] + lift, section, OVERLAP)


def _platform(site: Site, joints: Sections, side: int) -> list[Features]:
    """With its lamps and passengers."""
    tops = joints.heights + PLATFORM_HEIGHT
    lamps = joints.beside(side, PLATFORM_WIDTH - LAMP_SIZE[1])[LAMP_JOINTS]
    spots = site.random.uniform(0.5, PIECES - 0.5, PASSENGERS)

    def at_spots(values: Array) -> Array:
        return np.interp(spots, np.arange(len(joints)), values)

    outward = side * at_spots(joints.lefts)
    waiting = at_spots(joints.beside(side, 0)) + outward * site.random.uniform(*PASSENGER_GAPS, PASSENGERS)
    clothes = site.random.random(PASSENGERS)
    return [
        _row(Kind.PLATFORM, joints, side, PLATFORM_GAP, (PLATFORM_WIDTH, PLATFORM_HEIGHT)),
        Features.from_broadcast(Kind.LAMP, lamps, tops[LAMP_JOINTS], 1, LAMP_SIZE),
        Features.from_broadcast(Kind.PERSON, waiting, at_spots(tops), -outward, PERSON_SIZE, clothes),
    ]


def _building(joints: Sections, side: int) -> list[Features]:
    """A canopy over the platform's middle, and a house on a forecourt behind it."""
    middle = [PIECES // 2]
    place = joints.beside(side, PLATFORM_WIDTH + FORECOURT_SIZE[1] / 2)[middle]
    outward = side * joints.lefts[middle]
    court = Features.from_broadcast(
        Kind.PLATFORM, place, joints.heights[middle], -1j * outward, FORECOURT_SIZE
    )
    house = replace(
        court,
        kind=Kind.HOUSE,
        places=place + HOUSE_SETBACK * outward,
        feet=court.feet + FORECOURT_SIZE[2],
        sizes=np.array([HOUSE_SIZE]),
    )
    canopy = _row(Kind.CANOPY, joints, side, CANOPY_GAP, CANOPY_SECTION, PLATFORM_HEIGHT)
    return [canopy[CANOPY_PIECES], court, house]
