"""Stage 5: pieces and links become routes.

Choosing links is a matching problem: each piece earns its length, each link has its cost, and both
ends of a used piece must be linked. It is solved twice, once for loops alone and once with loose
ends allowed, so that a decoy that leads straight on cannot break a loop open.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from trainview.arrays import Array
from trainview.tracing.links import Links, propose_links
from trainview.tracing.pieces import Piece
from trainview.track import polyline

LOOSE_END = 12  # in the units of link costs: a pair of them is dearer than a turn of 70 degrees


@dataclass(frozen=True, eq=False)
class Route:
    points: Array
    """Pixel x, y in order, unevenly spaced."""
    closed: bool
    pieces: tuple[Piece, ...]
    gap: float
    """Its length with no ink under it, in pixels."""
    cost: float
    """The sum of its links' costs."""

    @property
    def length(self) -> float:
        return float(polyline.distances(self.points, self.closed)[-1])

    @property
    def widths(self) -> Array:
        return np.concatenate([piece.widths for piece in self.pieces])

    @property
    def width(self) -> float:
        return float(np.median(self.widths))


def find_routes(pieces: list[Piece], mask: Array) -> list[Route]:
    routes = [Route(piece.points, True, (piece,), 0, 0) for piece in pieces if piece.ring]
    pieces = [piece for piece in pieces if not piece.ring]
    if pieces:
        links = propose_links(pieces, mask)
        for loose_ends in (False, True):
            routes += _follow(pieces, links, *_match(pieces, links, loose_ends))
    return routes


def _match(pieces: list[Piece], links: Links, loose_ends: bool) -> tuple[Array, Array]:
    """The indices of the pieces and of the links that together earn most."""
    count, choices = len(pieces), len(links.costs)
    entries = np.ones(2 * choices), (links.ends.ravel(), np.arange(choices).repeat(2))
    linked = sparse.csr_array(entries, (2 * count, choices))
    needed = sparse.kron(sparse.eye_array(count), [[1], [1]])
    earnings = np.array([piece.length / piece.width for piece in pieces])
    fee = LOOSE_END * loose_ends  # a piece pays for two loose ends, and each link refunds two
    chosen = milp(
        np.r_[2 * fee - earnings, links.costs - 2 * fee],
        constraints=LinearConstraint(sparse.hstack([needed, -linked]), 0, int(loose_ends)),
        integrality=1,
        bounds=Bounds(0, 1),
        options={"node_limit": 20},
    ).x
    if chosen is None:
        chosen = np.zeros(count + choices)
    return np.flatnonzero(chosen[:count] > 0.5), np.flatnonzero(chosen[count:] > 0.5)


def _follow(pieces: list[Piece], links: Links, used: Array, chosen: Array) -> Iterator[Route]:
    """Walk the matching into routes: open ones from a loose end, and then the loops."""
    onward = {int(links.ends[link, side]): (link, side) for link in chosen for side in (0, 1)}
    ends = [int(2 * piece + side) for piece in used for side in (0, 1)]
    seen: set[int] = set()
    for first in sorted(ends, key=lambda end: end in onward):
        path, visited, taken, end = [], [], [], first
        while end // 2 not in seen:
            seen.add(end // 2)
            visited.append(pieces[end // 2])
            path.append(visited[-1].points[:: -1 if end % 2 else 1])
            if end ^ 1 in onward:
                link, side = onward[end ^ 1]
                taken.append(link)
                path.append(links.curves[link, 1:-1][:: -1 if side else 1])
                end = int(links.ends[link, 1 - side])
        if path:
            gap, cost = links.gaps[taken].sum(), links.costs[taken].sum()
            yield Route(np.vstack(path), first in onward, tuple(visited), gap, cost)
