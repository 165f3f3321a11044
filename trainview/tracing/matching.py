"""Join branches into routes, by a prize-collecting matching of their ends.

Each branch that is used earns a prize for its length, each link has a cost, and an end takes at most one link.
This is an integer linear programme, and it is solved three times:

1. For loops only, with small prizes. Such a route never strays onto a grid.
2. For loops only, with full prizes, which pay for sharp corners and gaps.
3. With free ends allowed. Only here can a decoy that leads straight on break a loop open.

Prizes are in the units of link costs, and lengths are in the layer's cells.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from trainview.arrays import Array, norm
from trainview.tracing.layers import Layer
from trainview.tracing.links import MIN_WIDTH_CELLS, Links, propose_links
from trainview.tracing.skeleton import Branch
from trainview.track import polyline

FREE_END_COST = 12  # two free ends cost more than a turn of 70 degrees
GUIDED_FREE_END_COST = 60  # where the user's waypoints mark the way, more than any one turn
SMALL_PRIZE = 30  # for a branch as long as the layer: less than one turn at a junction costs
DASH_PRIZE_FACTOR = 5  # a dash must pay for the gap and the bend that follow it
WAYPOINT_PRIZE = 1000  # more than any links cost, so that a branch with a waypoint is always used
WAYPOINT_TOLERANCE_SIDES = 0.012  # how far from the line a user's point may fall
MAX_BRANCHES = 900  # the longest are kept; a picture with more is texture
INTEGER_TOLERANCE = 0.01  # a variable this near to 0 or 1 is decided
MAX_SOLVER_NODES = 5  # of branch and bound, which limits the time spent on texture


@dataclass(frozen=True, eq=False)
class Route:
    """A chain of branches and the links between them."""

    points: Array
    """(N, 2) in order, unevenly spaced."""
    closed: bool
    branches: tuple[Branch, ...]
    gap: float = 0
    """Its length over bare background."""
    turn_cost: float = 0
    """The part of `cost` that is for turning."""
    cost: float = 0
    """The sum of its links' costs."""

    @classmethod
    def from_branch(cls, branch: Branch) -> Self:
        return cls(branch.points, branch.closed, (branch,))

    @property
    def length(self) -> float:
        return float(polyline.distances(self.points, self.closed)[-1])

    @property
    def widths(self) -> Array:
        """At every point of its branches."""
        return np.concatenate([branch.widths for branch in self.branches])

    @property
    def width(self) -> float:
        return float(np.median(self.widths))


def find_routes(branches: list[Branch], layer: Layer, waypoints: Array) -> list[Route]:
    """The distinct routes that `branches` make. Those at the `waypoints` (K, 2), in pixels, are favoured."""
    routes = [Route.from_branch(branch) for branch in branches if branch.closed]
    open_branches = [branch for branch in branches if not branch.closed]
    open_branches.sort(key=lambda branch: branch.length, reverse=True)
    if open_branches:
        routes += _join(open_branches[:MAX_BRANCHES], layer, waypoints)
    distinct = {(route.closed, frozenset(route.branches)): route for route in routes}
    return list(distinct.values())


def _join(branches: list[Branch], layer: Layer, waypoints: Array) -> list[Route]:
    """The routes of all three matchings, and then each branch that no open route uses, by itself."""
    links = propose_links(branches, layer)
    lengths = np.array([branch.length for branch in branches])
    widths = np.array([branch.width for branch in branches])
    full_prizes = lengths / np.maximum(widths, MIN_WIDTH_CELLS)
    if layer.allows_dashes:
        full_prizes *= DASH_PRIZE_FACTOR
    small_prizes = np.minimum(full_prizes, SMALL_PRIZE * lengths / max(layer.mask.shape))
    has_waypoint = _at_waypoints(branches, layer, waypoints)
    free_end_cost = FREE_END_COST if has_waypoint.sum() < 2 else GUIDED_FREE_END_COST

    routes: list[Route] = []
    for prizes, end_cost in ((small_prizes, None), (full_prizes, None), (full_prizes, free_end_cost)):
        used_branches, used_links = _solve_matching(prizes + WAYPOINT_PRIZE * has_waypoint, links, end_cost)
        routes += _walk_matching(branches, links, used_branches, used_links)
    in_open_routes = {branch for route in routes if not route.closed for branch in route.branches}
    return routes + [Route.from_branch(branch) for branch in branches if branch not in in_open_routes]


def _at_waypoints(branches: list[Branch], layer: Layer, waypoints: Array) -> Array:
    """Whether each branch (B,) is the nearest to some waypoint, and near enough to it."""
    has_waypoint = np.zeros(len(branches), bool)
    for point in layer.to_cells(waypoints):
        distances = np.array([norm(branch.points - point).min() - branch.width / 2 for branch in branches])
        if distances.min() < WAYPOINT_TOLERANCE_SIDES * layer.longer_side:
            has_waypoint[distances.argmin()] = True
    return has_waypoint


def _solve_matching(prizes: Array, links: Links, free_end_cost: float | None) -> tuple[Array, Array]:
    """The indices of the branches and of the links that together earn most.

    There is a 0/1 variable for each of the B branches, and then one for each of the L links.
    If `free_end_cost` is None, both ends of every used branch must be linked.
    """
    branch_count = len(prizes)
    link_count = len(links.costs)
    # Incidence matrices, with a row for each end: (2B, B) and (2B, L).
    branch_ends = sparse.kron(sparse.eye_array(branch_count), np.ones((2, 1)))
    entries = (links.ends.ravel(), np.arange(link_count).repeat(2))
    link_ends = sparse.csr_array((np.ones(2 * link_count), entries), shape=(2 * branch_count, link_count))
    # At each end, its branch's variable less its links' is 1 if the end is free, and otherwise 0.
    max_free = 0 if free_end_cost is None else 1
    constraint = LinearConstraint(sparse.hstack([branch_ends, -link_ends], format="csc"), 0, max_free)
    # A branch pays for two free ends, and each link refunds two.
    two_ends = 2 * (free_end_cost or 0)
    costs = np.concatenate([two_ends - prizes, links.costs - two_ends])

    # The linear relaxation is integral nearly everywhere. Other links are tried only round where it is not.
    solution = milp(costs, constraints=constraint, bounds=Bounds(0, 1)).x
    if solution is not None:
        is_fractional = np.abs(solution - solution.round()) > INTEGER_TOLERANCE
        if is_fractional.any():
            undecided_ends = links.ends[is_fractional[branch_count:]]
            shares_an_end = np.isin(links.ends, undecided_ends).any(axis=1)
            is_allowed = shares_an_end | (solution[branch_count:] > INTEGER_TOLERANCE)
            solution = milp(
                costs,
                constraints=constraint,
                bounds=Bounds(0, np.concatenate([np.ones(branch_count), is_allowed])),
                integrality=np.ones(len(costs), int),
                options={"node_limit": MAX_SOLVER_NODES},
            ).x
    is_used = np.zeros(len(costs), bool) if solution is None else solution > 0.5
    return np.flatnonzero(is_used[:branch_count]), np.flatnonzero(is_used[branch_count:])


def _walk_matching(
    branches: list[Branch], links: Links, used_branches: Array, used_links: Array
) -> Iterator[Route]:
    """Follow a matching's links into routes: first the open ones, each from a free end, and then the loops."""
    link_at = {int(links.ends[link, side]): (link, side) for link in used_links for side in (0, 1)}
    ends = [int(2 * branch + side) for branch in used_branches for side in (0, 1)]
    visited: set[int] = set()
    for start in sorted(ends, key=lambda end: end in link_at):
        parts = []
        route_branches = []
        route_links = []
        entry = start
        while entry // 2 not in visited:
            index, is_backwards = divmod(entry, 2)
            visited.add(index)
            branch = branches[index]
            route_branches.append(branch)
            parts.append(branch.points[::-1] if is_backwards else branch.points)
            far_end = entry ^ 1
            if far_end not in link_at:
                break
            link, side = link_at[far_end]
            route_links.append(link)
            interior = links.curves[link, 1:-1]
            parts.append(interior[::-1] if side else interior)
            entry = int(links.ends[link, 1 - side])
        if parts:
            yield Route(
                points=np.vstack(parts),
                closed=start in link_at,
                branches=tuple(route_branches),
                gap=float(links.gaps[route_links].sum()),
                turn_cost=float(links.turn_costs[route_links].sum()),
                cost=float(links.costs[route_links].sum()),
            )
