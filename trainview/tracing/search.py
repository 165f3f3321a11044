"""Running every guess at the ink through to judged routes, and choosing among them."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np

from trainview.arrays import Array
from trainview.tracing.ink import Ink, Palette
from trainview.tracing.judging import Candidate
from trainview.tracing.roads import road_inks
from trainview.tracing.routes import AIM, find_routes
from trainview.tracing.scales import layers
from trainview.track import polyline

SHORTEST = 0.3  # of the picture's longer side
KEPT = 4  # the longest routes of each layer that are judged
EXCELLENT = 0.8  # a loop of this quality with no rival in its ink ends the search
MENDING = 0.6  # a route of this quality may be a road's edge, and closes the gaps that it bridged


def search(palette: Palette, through: Array, colour: Array | None) -> list[Candidate]:
    """Every route worth judging, best first. It stops early where one guess leaves no room for doubt."""
    found: list[Candidate] = []

    def look(ink: Ink) -> list[Candidate]:
        return list(candidates(ink, palette, through))

    inks = _distinct(palette.inks() if colour is None else [palette.of_colour(colour)])
    found += look(first := next(inks))
    if not len(through) and _settles(found):
        return _ranked(found)
    with ThreadPoolExecutor(2) as pool:  # thinning, labelling and matching all release the GIL
        roads = pool.submit(_roads, first, found.copy(), palette, through)
        found += [*chain.from_iterable(pool.map(look, inks)), *roads.result()]
    if colour is None and not any(c.closed and c.quality > EXCELLENT and not c.furniture for c in found):
        if palette.plain:
            found += (c for ink in palette.local_contrasts() for c in candidates(ink, palette, through))
        found += candidates(first, palette, through, dashes=True)
    if found and _has_twin(best := _ranked(found)[0], found) and widest_around(best, found) is best:
        found += _roads(best.ink, found, palette, through) if best.ink is not first else []
    return _ranked(found)


def widest_around(best: Candidate, found: list[Candidate]) -> Candidate:
    """The road of which `best` is only an edge, a lane or a stripe, if there is one."""
    for other in sorted(found, key=lambda candidate: -candidate.quality):
        is_edge = other.ink.edges is not None and best.ink.edges is None
        reach = 0.75 * other.width + best.width if is_edge else 0.55 * other.width
        if (
            other.width > (0.4 if is_edge else 1.5) * best.width
            and other.closed >= best.closed
            and other.quality > 0.7 * best.quality
            and other.length > 0.7 * best.length
            and np.mean(other.distances(best.points) < reach) > 0.9
        ):
            return widest_around(other, [candidate for candidate in found if candidate is not best])
    return best


def candidates(ink: Ink, palette: Palette, through: Array, dashes: bool = False) -> Iterator[Candidate]:
    side = max(ink.mask.shape)
    for layer in layers(ink, dashes):
        routes = find_routes(layer.pieces, layer, through)
        routes = [route for route in routes if route.length > SHORTEST * layer.side]
        for closed in (True, False):
            kind = (Candidate(route, layer, palette) for route in routes if route.closed == closed)
            passing = (
                c for c in kind if not len(through) or c.distances(through).max() < AIM * side + c.width / 2
            )
            yield from sorted(passing, key=lambda candidate: -candidate.length)[:KEPT]


def _roads(ink: Ink, found: list[Candidate], palette: Palette, through: Array) -> list[Candidate]:
    if ink.edges is not None:
        return []
    lines = [polyline.joined(c.points, c.closed) for c in found if c.ink is ink and c.quality > MENDING]
    return [road for roads in road_inks(ink, lines) for road in candidates(roads, palette, through)]


def _ranked(found: list[Candidate]) -> list[Candidate]:
    return sorted(found, key=lambda candidate: -candidate.rank)


def _distinct(inks: Iterable[Ink]) -> Iterator[Ink]:
    seen: list[Array] = []
    for ink in inks:
        sample = ink.mask[::3, ::3]
        if all(np.count_nonzero(sample ^ old) > 0.03 * np.count_nonzero(sample) for old in seen):
            seen.append(sample)
            yield ink


def _settles(found: list[Candidate]) -> bool:
    """Whether one flawless loop is most of its ink."""
    if not found:
        return False
    best = _ranked(found)[0]
    share = best.route.length * (best.route.width + 0.5) / np.count_nonzero(best.layer.mask)
    flawless = best.closed and best.quality * best.purity > EXCELLENT and not best.furniture
    return bool(flawless and share > 0.7 and not _has_twin(best, found))


def _has_twin(best: Candidate, found: list[Candidate]) -> bool:
    """Whether its ink holds another long line, which could be a road's other edge."""
    others = (c for c in found if c.ink is best.ink and c.length > 0.4 * best.length and not c.furniture)
    return any(np.median(best.distances(other.points)) > best.width for other in others)
