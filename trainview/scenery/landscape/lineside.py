"""What follows a track: poles, signals and fences, the walls at a bridge's ends, and buffer stops."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import ndimage

from trainview.scenery.landscape.features import Features, Kind
from trainview.scenery.landscape.site import Site, away_from
from trainview.scenery.landscape.ways import BANK_SLOPE, Spans, Way
from trainview.track import car

POLE_SIZE, POLE_GAP = (0.025, 0.2, 0.62), 0.52  # the gap is from the deck's edge
POLE_SPACING, MAX_POLES = 4.5, 3000
SIGNAL_SIZE, SIGNAL_GAP = (0.03, 0.2, 0.66), 0.36
POLES_PER_SIGNAL = 9
FENCE_SECTION = (0.022, 0.15)
FENCE_GAP = 1.05  # beyond the foot of a usual embankment
FENCE_PANEL, MAX_FENCE_PANELS = 0.9, 1400
MAX_FENCE_DROP = 0.6  # under the deck; lower down, it would be inside the embankment
MIN_FENCE_PANELS = 5  # in a row

WING_WALL_THICKNESS = 0.12
WING_WALL_RISE = 0.05  # over the slope that it holds
WING_WALL_INSET = 0.05  # into the pier
BUFFER_STOP_SIZE = (0.3, 0.54, car.DECK_DEPTH + 0.13)


def lineside(site: Site, taken: Sequence[Features]) -> Iterator[Features]:
    """For every way. Nothing comes near what is `taken`."""
    for way, spans in zip(site.corridor.ways, site.spans):
        yield from _wing_walls(site, way, spans)
        loose = list(_fences(site, way, spans))
        if not way.is_road:
            loose += _poles_and_signals(site, way, spans)
            yield _buffer_stops(site, way)
        yield from (away_from(taken, features) for features in loose)


def _poles_and_signals(site: Site, way: Way, spans: Spans) -> Iterator[Features]:
    """Telegraph poles are on the right, and signals on the left."""
    poles = way.track.stations(max(POLE_SPACING * way.unit, way.track.length / MAX_POLES))[1:-1]
    for kind, distances, side, gap, size in (
        (Kind.POLE, poles, -1, POLE_GAP, POLE_SIZE),
        (Kind.SIGNAL, poles[1::POLES_PER_SIGNAL], 1, SIGNAL_GAP, SIGNAL_SIZE),
    ):
        sections = way.sections(distances)
        places = sections.beside(side, gap)
        features = Features.from_broadcast(kind, places, sections.heights, -1j * sections.lefts, size)
        yield features[spans.is_embanked_at(distances) & site.has_room(places, gap)]


def _fences(site: Site, way: Way, spans: Spans) -> Iterator[Features]:
    """They keep the animals on a pasture off the track."""
    distances = way.track.stations(FENCE_PANEL * way.unit)[:MAX_FENCE_PANELS]
    sections = way.sections(distances)
    for side in (1, -1):
        posts = sections.beside(side, FENCE_GAP)
        ground = site.terrain.field(posts)
        stands = spans.is_embanked_at(distances) & (sections.heights - ground < MAX_FENCE_DROP)
        stands &= site.land_use.is_pasture(posts) & site.has_room(posts, FENCE_GAP)
        is_kept = ndimage.binary_opening(stands[:-1] & stands[1:], np.ones(MIN_FENCE_PANELS, bool))
        yield Features.from_row(Kind.FENCE, posts, ground, FENCE_SECTION)[is_kept]


def _wing_walls(site: Site, way: Way, spans: Spans) -> Iterator[Features]:
    """They hold an embankment's two slopes where it stops at a bridge."""
    sections = way.sections(spans.abutments)
    tops = sections.heights + WING_WALL_RISE
    heights = np.maximum(tops - site.terrain.field(sections.places), WING_WALL_RISE)
    sizes = np.c_[np.full(len(heights), WING_WALL_THICKNESS), BANK_SLOPE * heights, heights]
    for side in (1, -1):
        places = sections.beside(side, sizes[:, 1] / 2 - WING_WALL_INSET)
        yield Features.from_broadcast(
            Kind.WING_WALL, places, tops - heights, -1j * side * sections.lefts, sizes
        )


def _buffer_stops(site: Site, way: Way) -> Features:
    """Just beyond each end of an open line, and facing it."""
    ends = way.sections(np.array([0, way.track.length]))
    inward = -1j * ends.lefts * [1, -1]
    size = np.multiply(BUFFER_STOP_SIZE, way.car_length / way.unit)
    stops = Features.from_broadcast(
        Kind.BUFFER_STOP, ends.places - inward * size[0] / 2, ends.heights, inward, size
    )
    backs = ends.places - inward * 2 * site.corridor.spacing
    is_clear = site.corridor.clearance(backs)[0] > 0  # of any deck that passes behind it
    return stops[is_clear & (not way.track.closed)]
