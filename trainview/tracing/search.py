"""Running every guess at the ink through to judged routes, and choosing among them."""

from collections.abc import Iterable, Iterator

import numpy as np

from trainview.arrays import Array
from trainview.tracing.ink import Ink, Palette
from trainview.tracing.judging import Candidate
from trainview.tracing.roads import road_inks
from trainview.tracing.routes import find_routes
from trainview.tracing.scales import layers
from trainview.track import polyline

SHORTEST = 0.3  # of the picture's longer side
KEPT = 4  # the longest routes of each layer that are judged
EXCELLENT = 0.8  # a loop of this quality with no rival in its ink ends the search
MENDING = 0.6  # a route of this quality may be a road's edge, and closes the gaps that it bridged
AIM = 0.012  # of the longer side: how far from a line a user's point may fall


def search(palette: Palette, through: Array, colour: Array | None) -> list[Candidate]:
    """Every route worth judging, best first."""
    found: list[Candidate] = []
    for ink in _distinct(palette.inks() if colour is None else [palette.of_colour(colour)]):
        first, new = not found, list(candidates(ink, palette, through))
        found += new
        if not len(through) and first and _settles(new):
            break
        if first:
            lines = [polyline.joined(line.points, line.closed) for line in new if line.quality > MENDING]
            found += (road for roads in road_inks(ink, lines) for road in candidates(roads, palette, through))
    return sorted(found, key=lambda candidate: -candidate.rank)


def widest_around(best: Candidate, found: list[Candidate]) -> Candidate:
    """The road of which `best` is only an edge, a lane or a stripe, if there is one."""
    for other in sorted(found, key=lambda candidate: -candidate.quality):
        if (
            other.width > 1.5 * best.width
            and other.closed >= best.closed
            and other.quality > 0.7 * best.quality
            and other.length > 0.7 * best.length
            and np.mean(other.distances(best.points) < 0.75 * other.width + best.width) > 0.9
        ):
            return widest_around(other, found)
    return best


def candidates(ink: Ink, palette: Palette, through: Array, dashes: bool = False) -> Iterator[Candidate]:
    side = max(ink.mask.shape)
    for layer in layers(ink.mask, dashes):
        reach = AIM * side / layer.factor
        routes = find_routes(layer.pieces, layer.mask, layer.to_cells(through), reach)
        routes = [route for route in routes if route.length * layer.factor > SHORTEST * side]
        for closed in (True, False):
            kind = (Candidate(route, layer, ink, palette) for route in routes if route.closed == closed)
            passing = (
                c for c in kind if not len(through) or c.distances(through).max() < AIM * side + c.width / 2
            )
            yield from sorted(passing, key=lambda candidate: -candidate.length)[:KEPT]


def _distinct(inks: Iterable[Ink]) -> Iterator[Ink]:
    seen: list[Array] = []
    for ink in inks:
        sample = ink.mask[::3, ::3]
        if all(np.count_nonzero(sample ^ old) > 0.03 * np.count_nonzero(sample) for old in seen):
            seen.append(sample)
            yield ink


def _settles(found: list[Candidate]) -> bool:
    """Whether one flawless loop is most of its ink, with no twin that would make it a road's edge."""
    if not found:
        return False
    best = max(found, key=lambda candidate: candidate.rank)
    share = best.route.length * (best.route.width + 0.5) / np.count_nonzero(best.layer.mask)
    twins = (c for c in found if c.length > 0.4 * best.length and not c.rectilinear)
    alone = all(np.median(best.distances(twin.points)) < best.width for twin in twins)
    return (
        best.closed
        and best.quality * best.purity > EXCELLENT
        and share > 0.7
        and alone
        and not best.rectilinear
    )
