"""Running every guess at the ink through to judged routes, and choosing among them."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array
from trainview.tracing.ink import Ink, Palette
from trainview.tracing.road_edges import road_inks
from trainview.tracing.routes import AIM, find_routes
from trainview.tracing.scales import layers
from trainview.tracing.scoring import Candidate
from trainview.track import polyline

SHORTEST = 0.3  # of the picture's longer side
KEPT = 4  # the longest routes of each layer that are judged
EXCELLENT = 0.8  # a loop of this quality with no rival in its ink ends the search
DASHED = 0.6  # a dashed line must be this share of the ink, or any row of letters would be one
MENDING = 0.6  # a route of this quality may be a road's edge, and closes the gaps that it bridged


def search(palette: Palette, through: Array, colour: Array | None) -> list[Candidate]:
    """Every route worth judging, best first. It stops early where one guess leaves no room for doubt."""
    found: list[Candidate] = []

    def look(ink: Ink) -> list[Candidate]:
        return list(candidates(ink, palette, through))

    inks = _distinct(palette.inks() if colour is None else [palette.of_colour(palette.meant_by(colour))])
    found += look(first := next(inks))
    if not len(through) and _settles(found):
        return _ranked(found)
    with ThreadPoolExecutor(2) as pool:  # thinning, labelling and matching all release the GIL
        roads = pool.submit(_roads, first, found.copy(), palette, through)
        found += [*chain.from_iterable(pool.map(look, inks)), *roads.result()]
    if colour is None and not any(c.closed and c.quality > EXCELLENT and not c.furniture for c in found):
        if palette.plain:
            found += chain.from_iterable(map(look, palette.local_contrasts()))
        found += (c for c in candidates(first, palette, through, dashes=True) if c.share > DASHED)
    if found and _has_twin(best := _ranked(found)[0], found) and whole_of(best, found) is best:
        found += _roads(best.ink, found, palette, through) if best.ink is not first else []
    return _ranked(found)


def whole_of(best: Candidate, found: list[Candidate]) -> Candidate:
    """The loop or road of which `best` is only a stretch, an edge, a lane or a stripe; or else itself."""
    for other in sorted(found, key=lambda candidate: (not candidate.closed, -candidate.quality)):
        if other is not best and (_closes(other, best) or _surrounds(other, best)):
            return whole_of(other, [candidate for candidate in found if candidate is not best])
    return best


def _closes(loop: Candidate, line: Candidate) -> bool:
    """An open line whose ends are joined by ink, however awkwardly, is a loop."""
    return bool(
        loop.closed > line.closed
        and loop.width > 0.5 * line.width
        and loop.quality > 0.5 * line.quality
        and loop.route.gap * loop.layer.factor < line.route.gap * line.layer.factor + 3 * line.width
        and np.mean(loop.distances(line.points) < line.width) > 0.9
    )


def _surrounds(road: Candidate, line: Candidate) -> bool:
    is_edge = line.ink.edges is None and (
        road.ink.edges is not None or road.flanked(line.ink.mask).mean() > 0.9
    )
    reach = 0.75 * road.width + line.width if is_edge else 0.55 * road.width
    # One line runs all round an open road.
    outlined = is_edge and abs(road.length / line.length - 0.47) < 0.05
    return bool(
        road.width > (0.3 if is_edge else 1.5) * line.width
        and road.quality > 0.65 * line.quality
        and (
            outlined
            or (road.closed >= line.closed and road.length > (0.2 if road.closed else 0.7) * line.length)
        )
        and np.mean(road.distances(line.points) < reach) > 0.9
    )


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
    flawless = best.closed and best.quality * best.purity > EXCELLENT and not best.furniture
    return bool(flawless and best.share > 0.7 and not _has_twin(best, found))


def _has_twin(best: Candidate, found: list[Candidate]) -> bool:
    """Whether a road's other edge could be another long line in its ink, or its own way back."""
    if best.closed and np.mean(_hugging(best.points, best.length)) > 0.8:
        return True
    others = (c for c in found if c.ink is best.ink and c.length > 0.4 * best.length and not c.furniture)
    return any(np.median(best.distances(other.points)) > best.width for other in others)


def _hugging(loop: Array, length: float) -> Array:
    """Whether each point has, on one side, the loop itself at just its mean breadth."""
    z = loop @ [1, 1j]
    breadth = abs((z.conj() * np.roll(z, -1)).imag.sum()) / length
    across = polyline.tangents(loop, True) @ [[0, breadth], [-breadth, 0]]
    apart = KDTree(loop).query([loop + across, loop - across])[0].min(axis=0)
    return apart < 0.25 * breadth
