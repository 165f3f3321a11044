"""The ways in which one branch's end could continue into another's, and the cost of each.

A crossing, a gate across the line and a gap in it are all the same problem here. A link is cheap if it goes straight
on, keeps the line's width, and has foreground under it (the rule of good continuation). Costs have no unit, and
lengths are in the layer's cells. End `2 * k` is the first point of branch k, and end `2 * k + 1` is its last.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, dot, norm, unit
from trainview.tracing.layers import Layer
from trainview.tracing.sampling import turn_right
from trainview.tracing.skeleton import Branch

MIN_WIDTH_CELLS = 3.0  # a thinner line is measured as if it were this wide, since its flaws are no smaller
# A link may be as long as the greater of these two.
MAX_LINK_WIDTHS = 14  # enough to pass through a crossing of 10 degrees
MAX_LINK_SIDES = 0.1  # enough to pass under a label
MAX_GAP_WIDTHS = 9  # over bare background, a longer link would be an invention
MAX_GAP_RANGE_SIDES = (0.025, 0.06)  # that limit stays in this range, for very thin and very wide lines
# An end's heading is measured over the sum of these, which evens out pixel steps.
HEADING_WIDTHS = 2.0
HEADING_CELLS = 3
FREE_TURN_RAD = 0.35  # a curve or noise explains this much
TURN_COST = 22  # for each squared radian beyond that, so that a right angle costs 35
MAX_REPORTED_TURN_COST = 40  # in scoring, a hairpin counts as little more than a right angle
GAP_COST = 2.5  # for each line width of bare background
DASH_GAP_COST = 0.15  # instead of that, where the line may be dashed
LENGTH_COST = 0.1  # for each line width, so that the shorter of two equal links wins
WIDTH_COST = 25  # for the squared logarithm of the ratio of the two widths
MAX_COST = 250  # a hairpin whose legs merge costs less than this
MIN_CORNER_COSINE = -0.2  # between two outward headings: a turn of over 78 degrees may be a sharp corner
MAX_APEX_CHORDS = 8  # ends that meet farther off are within 7 degrees of parallel
# These two keep the matching problem small.
MAX_NEIGHBOURS = 24
MAX_LINKS_PER_END = 6
_CURVE_PARAMETERS = np.linspace(0, 1, 25)


@dataclass(frozen=True, eq=False)
class Links:
    """L possible links."""

    ends: Array
    """(L, 2): the two ends that each link joins."""
    curves: Array
    """(L, samples, 2): its path from the first end to the second."""
    gaps: Array
    """(L,): its length over bare background."""
    turn_costs: Array
    """(L,): the part of its cost that is for turning, up to `MAX_REPORTED_TURN_COST`."""
    costs: Array
    """(L,)."""


@dataclass(frozen=True, eq=False)
class _Ends:
    """N ends of branches."""

    points: Array
    """(N, 2)."""
    headings: Array
    """(N, 2): unit vectors that point out of the branch."""
    widths: Array
    """(N,)."""

    @classmethod
    def from_branches(cls, branches: list[Branch]) -> Self:
        tips = []
        inner_points = []
        for branch in branches:
            inset = min(round(HEADING_WIDTHS * branch.width + HEADING_CELLS), len(branch.points) - 1)
            tips.append(branch.points[[0, -1]])
            inner_points.append(branch.points[[inset, -1 - inset]])
        points = np.vstack(tips)
        headings = unit(points - np.vstack(inner_points))
        return cls(points, headings, np.repeat([branch.width for branch in branches], 2))

    def take(self, indices: Array) -> "_Ends":
        return _Ends(self.points[indices], self.headings[indices], self.widths[indices])


def propose_links(branches: list[Branch], layer: Layer) -> Links:
    """The cheapest few links from each end of the open `branches`."""
    ends = _Ends.from_branches(branches)
    pairs = _nearby_pairs(ends, layer)
    a = ends.take(pairs[:, 0])
    b = ends.take(pairs[:, 1])
    lengths = norm(b.points - a.points)
    widths = np.maximum((a.widths + b.widths) / 2, MIN_WIDTH_CELLS)
    curves = _link_curves(a, b, layer)
    gaps = lengths * (1 - layer.support(curves).mean(axis=1))

    turn_costs = _turn_costs(a, b, widths)
    width_costs = WIDTH_COST * log_width_ratio(a.widths, b.widths) ** 2
    gap_cost = DASH_GAP_COST if layer.allows_dashes else GAP_COST
    length_costs = (gap_cost * gaps + LENGTH_COST * lengths) / widths
    costs = turn_costs + width_costs + length_costs
    low, high = np.multiply(MAX_GAP_RANGE_SIDES, layer.longer_side)
    costs[gaps > np.clip(MAX_GAP_WIDTHS * widths, low, high)] = np.inf

    kept = _among_cheapest(pairs, costs) & (costs < MAX_COST)
    turn_costs = np.minimum(turn_costs, MAX_REPORTED_TURN_COST)
    return Links(pairs[kept], curves[kept], gaps[kept], turn_costs[kept], costs[kept])


def log_width_ratio(a: Array | float, b: Array | float) -> Array:
    """How unlike two widths are. A cell is added to each, so that rounding does not dominate thin lines."""
    return np.log((a + 1) / (b + 1))


def _nearby_pairs(ends: _Ends, layer: Layer) -> Array:
    """The pairs (L, 2) of ends that are near enough to link. Each appears once, with its lower index first."""
    distances, neighbours = KDTree(ends.points).query(ends.points, k=min(len(ends.points), MAX_NEIGHBOURS))
    max_lengths = np.maximum(MAX_LINK_WIDTHS * ends.widths, MAX_LINK_SIDES * layer.longer_side)
    first, rank = np.nonzero(distances < max_lengths[:, None])
    second = np.asarray(neighbours)[first, rank]
    pairs = np.column_stack([first, second])[first != second]
    return np.unique(np.sort(pairs, axis=1), axis=0)


def _link_curves(a: _Ends, b: _Ends, layer: Layer) -> Array:
    """Each link's path (L, samples, 2): a sharp corner where the mask shows one, and otherwise a smooth curve."""
    curves = _hermite_curves(a, b)
    corners = _corner_paths(a, b)
    turns_sharply = dot(a.headings, b.headings) > MIN_CORNER_COSINE
    is_corner = turns_sharply & (layer.support(corners).min(axis=1) == 1)
    curves[is_corner] = corners[is_corner]
    return curves


def _hermite_curves(a: _Ends, b: _Ends) -> Array:
    """Cubic Hermite curves (L, samples, 2) that leave `a` and enter `b` along their headings."""
    u = _CURVE_PARAMETERS
    basis = np.stack([(1 + 2 * u) * (1 - u) ** 2, u * (1 - u) ** 2, u**2 * (3 - 2 * u), u**2 * (u - 1)], 1)
    lengths = norm(b.points - a.points)[:, None]
    return basis @ np.stack([a.points, a.headings * lengths, b.points, -b.headings * lengths], axis=1)


def _corner_paths(a: _Ends, b: _Ends) -> Array:
    """Paths (L, samples, 2) that go straight on from both ends until they meet; or straight across, if they don't."""
    chords = b.points - a.points
    normals = turn_right(b.headings)
    approach = dot(a.headings, normals)
    to_apex = dot(chords, normals) / np.where(approach == 0, np.inf, approach)
    apexes = a.points + a.headings * to_apex[:, None]
    ahead_of_a = (to_apex > 0) & (to_apex <= MAX_APEX_CHORDS * norm(chords))
    ahead_of_b = dot(apexes - b.points, b.headings) > 0
    apexes = np.where((ahead_of_a & ahead_of_b)[:, None], apexes, (a.points + b.points) / 2)
    linear_basis = np.maximum(1 - np.abs(2 * _CURVE_PARAMETERS[:, None] - np.arange(3)), 0)
    return linear_basis @ np.stack([a.points, apexes, b.points], axis=1)


def _turn_costs(a: _Ends, b: _Ends, widths: Array) -> Array:
    """The cost (L,) of turning from `a`'s heading to the link's direction, and from that into `b`."""
    # Over a very short link the chord's direction is noise, so the two headings are mixed into it.
    directions = unit(b.points - a.points + (a.headings - b.headings) * widths[:, None] / 4)
    turns = _angle_between(a.headings, directions) + _angle_between(-b.headings, directions)
    # The last term makes the straighter of two free turns win.
    return TURN_COST * np.maximum(turns - FREE_TURN_RAD, 0) ** 2 + turns**2


def _angle_between(a: Array, b: Array) -> Array:
    return np.arccos(np.clip(dot(a, b), -1, 1))


def _among_cheapest(pairs: Array, costs: Array) -> Array:
    """Whether each link (L,) is one of the `MAX_LINKS_PER_END` cheapest at either of its ends."""
    ends = pairs.T.ravel()
    order = np.lexsort((np.tile(costs, 2), ends))
    sorted_ends = ends[order]
    ranks = np.empty(len(order), int)
    ranks[order] = np.arange(len(order)) - np.searchsorted(sorted_ends, sorted_ends)
    return np.any(ranks.reshape(2, -1) < MAX_LINKS_PER_END, axis=0)
