"""Stage 6: pieces and links become routes.

Choosing links is a matching problem: each piece earns its length, each link has its cost, and both
ends of a used piece must be linked. It is solved for loops alone, so that a decoy that leads
straight on cannot break one open: thriftily, which never strays onto a grid, and generously, which
pays for sharp corners and gaps. Then it is solved with loose ends allowed.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from trainview.arrays import Array, norm
from trainview.tracing.links import THINNEST, Links, propose_links
from trainview.tracing.pieces import Piece
from trainview.tracing.scales import Layer
from trainview.track import polyline

LOOSE_END = 12  # in the units of link costs: a pair of them is dearer than a turn of 70 degrees
THRIFT = 30  # earned by a piece as long as the picture: less than one turn at a junction costs
DASH_WORTH = 5  # a dash must pay for the gap and the bend that follow it
INSISTENT = 60  # where the user has marked the way, it is dearer than any one turn
AIM = 0.012  # of the picture's side: how far from a line a user's point may fall
WANTED = 1000  # earned by a piece that the user has marked
MAX_PIECES = 900  # the longest are kept; a picture with more is texture


@dataclass(frozen=True, eq=False)
class Route:
    points: Array
    """Pixel x, y in order, unevenly spaced."""
    closed: bool
    pieces: tuple[Piece, ...]
    gap: float
    """Its length with no ink under it, in pixels."""
    turns: float
    """The part of its cost that is for turning."""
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


def find_routes(pieces: list[Piece], layer: Layer, through: Array) -> list[Route]:
    """The routes that use the pieces at the pixels `through`."""
    routes = [Route(piece.points, True, (piece,), 0, 0, 0) for piece in pieces if piece.ring]
    pieces = sorted((piece for piece in pieces if not piece.ring), key=lambda piece: -piece.length)[
        :MAX_PIECES
    ]
    if pieces:
        links = propose_links(pieces, layer)
        wanted = np.zeros(len(pieces), bool)
        for point in layer.to_cells(through):
            apart = np.array([norm(piece.points - point).min() - piece.width / 2 for piece in pieces])
            wanted[apart.argmin()] |= apart.min() < AIM * layer.side
        generous = np.array([piece.length / max(piece.width, THINNEST) for piece in pieces])
        generous *= DASH_WORTH if layer.dashed else 1
        thrifty = np.minimum(generous, [THRIFT * piece.length / max(layer.mask.shape) for piece in pieces])
        loose_end = LOOSE_END if wanted.sum() < 2 else INSISTENT
        for earnings, fee in ((thrifty, None), (generous, None), (generous, loose_end)):
            routes += _follow(pieces, links, *_match(earnings + WANTED * wanted, links, fee))
        used = {piece for route in routes if not route.closed for piece in route.pieces}
        routes += (Route(piece.points, False, (piece,), 0, 0, 0) for piece in pieces if piece not in used)
    return list({(route.closed, frozenset(route.pieces)): route for route in routes}.values())


def _match(earnings: Array, links: Links, loose_end: float | None) -> tuple[Array, Array]:
    """The indices of the pieces and of the links that together earn most."""
    count, choices = len(earnings), len(links.costs)
    entries = np.ones(2 * choices), (links.ends.ravel(), np.arange(choices).repeat(2))
    linked = sparse.csr_array(entries, (2 * count, choices))
    needed = sparse.kron(sparse.eye_array(count), [[1], [1]])
    fee = loose_end or 0  # a piece pays for two loose ends, and each link refunds two
    costs = np.r_[2 * fee - earnings, links.costs - 2 * fee]
    rule = LinearConstraint(sparse.hstack([needed, -linked]), 0, int(loose_end is not None))
    chosen = milp(costs, constraints=rule, bounds=Bounds(0, 1)).x
    # A matching's relaxation is whole nearly everywhere. Only round the rest are other links tried.
    if (split := np.abs(chosen - chosen.round()) > 0.01).any():
        near = linked.T @ (linked @ split[count:]) > 0
        allowed = Bounds(0, np.r_[np.ones(count), near | (chosen[count:] > 0.01)])
        chosen = milp(costs, constraints=rule, bounds=allowed, integrality=1, options={"node_limit": 5}).x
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
            gap, turns, cost = (float(part[taken].sum()) for part in (links.gaps, links.turns, links.costs))
            yield Route(np.vstack(path), first in onward, tuple(visited), gap, turns, cost)
