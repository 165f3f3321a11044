"""The cheapest route through a user's points along the middle of a mask (a minimal path, after Cohen and Kimmel).

Nodes lie on the ridge of the mask's distance transform, about half a line width apart. Dijkstra's search runs over
the directed steps between near nodes, not over the nodes, so that it can charge for turning.
"""

from functools import cached_property

import numpy as np
from scipy import ndimage, sparse
from scipy.spatial import Delaunay, KDTree

from trainview.arrays import Array, as_complex, as_points, norm, unit_circle
from trainview.tracing.sampling import profile_points, right_normals, sample_bilinear, sample_nearest
from trainview.track import polyline

RADIUS_RANGE = (0.55, 1.9)  # of the line's radius at the user's points: it is the same line within these
MAX_RIDGE_SLOPE = 0.55  # of the clearance: 0 between parallel edges, 0.71 into a square corner, 1 by one edge
MIN_SPACING_PX = 4  # between nodes; closer ones would only follow the pixel grid
MAX_NODES = 12_000  # a mask with more is a texture
NEIGHBOURS = 12  # of each node: from the end of a dash, they reach over the gap
MAX_JUMP_SIDES = 0.1  # the longest step over a gap, such as glare or a label
STEP_SAMPLES = 16
ARM_SPACINGS = 4.5  # what leads this far from a node is an arm of a junction, not the tip of a hairpin
OFF_CENTRE_COST = 15  # for each pixel that is on the line, but off its ridge
FLAW_COST = 400  # for each pixel off the line, where one on it costs 1: a short cut must never pay
JUMP_COST_SPACINGS = 1200  # for each step that leaves the line, since even a thin wall is not to be crossed
RETRACE_COST = 400  # for each pixel along an earlier leg
MAX_TURN_RAD = np.radians(140)
# Turns cost so much for each squared radian beyond a free angle. A swerve is a turn at a junction or over a gap.
BEND_COST_SPACINGS, FREE_BEND_RAD = 100, np.radians(28)
SWERVE_COST_SPACINGS, FREE_SWERVE_RAD = 7000, np.radians(12)
OUT_OF_ORDER_FACTOR = 3  # the points are taken in the given order, unless another is this much nearer
END_REWARD = 60  # for each pixel that an open line goes on: it pays for small flaws, but not for a turning


class Ridge:
    """The middle of the parts of a mask that are as wide as it is at the `waypoints` (K, 2)."""

    def __init__(self, mask: Array, waypoints: Array, slack: float) -> None:
        self.clearance = ndimage.distance_transform_edt(mask).astype(np.float32)
        self.is_empty_ground = bool(mask.mean() > 0.5)
        """The line is a space between marks, and looks like the ground outside them."""
        radii = [self._radius_at(point, slack) for point in waypoints]
        thin, self.radius, thick = np.maximum(np.quantile(radii, [0.25, 0.5, 0.75]), 1)
        self.limits = RADIUS_RANGE[0] * thin, RADIUS_RANGE[1] * thick + 1
        self.spacing = max(self.radius, MIN_SPACING_PX)
        self.nearby_clearance = ndimage.maximum_filter(self.clearance, 3)  # a step may stray by a pixel

    def _radius_at(self, point: Array, slack: float) -> float:
        """The radius of the largest disc in the mask that holds the point well inside, or nearly touches it."""
        x, y = np.clip(point, 0, np.subtract(self.clearance.shape[::-1], 1)).round().astype(int)
        reach = int(3 * self.clearance[y, x] + 2 * slack)
        patch = self.clearance[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]
        rows, columns = np.indices(patch.shape)
        distances = np.hypot(columns - min(x, reach), rows - min(y, reach))
        allowance = 1 if self.clearance[y, x] else slack
        return float(patch[distances <= 0.6 * patch + allowance].max(initial=0))

    def flaws(self, points: Array) -> Array:
        """How unlike the line's middle each of `points` (..., 2) is, from 0 to 1."""
        clearance = sample_nearest(self.nearby_clearance, points)
        low, high = self.limits
        return np.clip(2 * np.maximum(1 - clearance / low, clearance / high - 1), 0, 1)

    def slopes(self, points: Array) -> Array:
        """The clearance's gradient at `points` (..., 2), over a third of the radius."""
        offsets = max(round(self.radius / 3), 1) * np.eye(2)
        ahead, behind = (
            sample_nearest(self.clearance, points[..., None, :] + way) for way in (offsets, -offsets)
        )
        return norm(ahead - behind) / (2 * offsets[0, 0])

    def junctions(self) -> Array:
        """The nodes (J, 2) where three or more arms meet. Empty ground has none: any gap in an edge would be one."""
        points = self.nodes[:0] if self.is_empty_ground else self.nodes
        directions = as_points(unit_circle(32))
        spokes = np.linspace(directions, ARM_SPACINGS * self.spacing * directions, STEP_SAMPLES)
        clearance = sample_nearest(self.nearby_clearance, points[:, None, None] + spokes)
        is_open = ((clearance > 0.45 * self.radius) & (clearance < self.limits[1] + 1)).all(axis=1)
        return points[np.count_nonzero(is_open & ~np.roll(is_open, 1, axis=1), axis=1) > 2]

    def climbed(self, points: Array, closed: bool) -> Array:
        """A route (N, 2), moved sideways to the top of the ridge, and smoothed."""
        offsets = np.linspace(-0.25, 0.25, 21) * self.radius
        for _ in range(5):
            points = polyline.resample(points, closed, max(self.spacing / 4, 2))
            profiles = profile_points(points, right_normals(points, closed), offsets)
            heights = sample_bilinear(self.clearance, profiles, np.float32) - np.abs(offsets) / 3
            points = polyline.smooth(profiles[np.arange(len(points)), heights.argmax(axis=1)], closed, 1.5)
        return points

    @cached_property
    def nodes(self) -> Array:
        """The centroids (N, 2) of the ridge's pixels in each cell of a grid."""
        low, high = self.limits
        pixels = np.argwhere((self.clearance >= low / 2) & (self.clearance <= high))[:, ::-1]
        pixels = pixels[self.slopes(pixels) < MAX_RIDGE_SLOPE]
        cells = np.unique(as_complex(pixels // self.spacing), return_inverse=True)[1]
        sums = np.column_stack([np.bincount(cells, column) for column in pixels.T])
        return sums / np.bincount(cells)[:, None]


class StepGraph:
    """Steps between near `nodes` (N, 2). A route is an array of step numbers, and step `i ^ 1` is `i` reversed."""

    def __init__(self, nodes: Array, ridge: Ridge) -> None:
        self.nodes = nodes
        self.ridge = ridge
        pairs = _near_pairs(nodes, ridge)
        self.tails = pairs.ravel()
        self.heads = pairs[:, ::-1].ravel()
        self.lengths = norm(nodes[self.heads] - nodes[self.tails])
        samples = np.linspace(nodes[pairs[:, 0]], nodes[pairs[:, 1]], STEP_SAMPLES)
        least_clearance = sample_nearest(ridge.nearby_clearance, samples).min(axis=0)
        self._is_jump = least_clearance.repeat(2) < ridge.radius / 5
        at_junction = distances_to(ridge.junctions(), nodes) < 2 * ridge.spacing
        self._at_junction = at_junction[self.tails] | at_junction[self.heads]

        # On empty ground, only the ridge tells the road from the outside of its edge.
        off_centre_cost = FLAW_COST if ridge.is_empty_ground else OFF_CENTRE_COST
        rates = 1 + FLAW_COST * ridge.flaws(samples) + off_centre_cost * ridge.slopes(samples) ** 2
        self.costs = self.lengths * rates.mean(axis=0).repeat(2)
        self.costs += JUMP_COST_SPACINGS * ridge.spacing * self._is_jump
        self._turns = self._turn_costs()

    def _turn_costs(self) -> sparse.csr_array:
        """The cost of turning from each step (row) into each that can follow it (column)."""
        steps = np.arange(len(self.heads))
        arrives = sparse.csr_array((np.ones(len(steps)), (steps, self.heads)), (len(steps), len(self.nodes)))
        before, after = (arrives @ arrives[steps ^ 1].T).nonzero()
        vectors = as_complex(self.nodes[self.heads] - self.nodes[self.tails])
        turns = np.abs(np.angle(vectors[after] / vectors[before]))
        goes_straight = self._is_jump | self._at_junction
        costs = self.ridge.spacing * np.where(
            goes_straight[before] | goes_straight[after],
            SWERVE_COST_SPACINGS * np.maximum(turns - FREE_SWERVE_RAD, 0) ** 2,
            BEND_COST_SPACINGS * np.maximum(turns - FREE_BEND_RAD, 0) ** 2,
        )
        allowed = turns < MAX_TURN_RAD
        entries = costs[allowed] + 1e-6, (before[allowed], after[allowed])  # a zero would be no entry
        return sparse.csr_array(entries, (len(steps), len(steps)))

    def points(self, route: Array) -> Array:
        return self.nodes[np.r_[self.tails[route[:1]], self.heads[route]]]

    def swerves(self, route: Array) -> float:
        """How far the route turns at junctions and over gaps, in right angles."""
        excess = polyline.turn_angles(self.points(route), False)[1:-1] - FREE_SWERVE_RAD
        at_junction, at_jump = (
            flags[route[1:]] | flags[route[:-1]] for flags in (self._at_junction, self._is_jump)
        )
        turns = np.maximum(at_junction * excess, at_jump * (excess - FREE_BEND_RAD))  # dashes may well bend
        turns = np.maximum(turns, (excess - FREE_BEND_RAD) / 4)  # any corner may be at a faint junction
        return float(np.maximum(turns, 0).sum() / (np.pi / 2))

    def through(self, waypoints: Array) -> Array:
        """A route that passes `waypoints` (K, 2), grown leg by leg at either end. It omits those out of reach."""
        distances = norm(self.nodes - waypoints[:, None])
        nearest = distances.min(axis=1, keepdims=True)
        stops = distances < nearest + self.ridge.spacing  # (K, N): the nodes that will do for each point
        route = np.empty(0, int)
        starts = np.flatnonzero(stops[0, self.heads])  # a search's first step is free, so these only lead in
        stops = stops[~(stops & stops[0]).any(axis=1)]
        while len(stops) and len(starts):
            costs, previous = self._search(starts, route)
            factors = np.where(stops[0], 1, np.where(stops.any(axis=0), OUT_OF_ORDER_FACTOR, np.inf))
            costs = (costs + 1) * factors[self.heads]
            if not np.isfinite(costs).any():
                break
            leg = _unwind(previous, int(costs.argmin()))
            route = self._joined(route, leg) if len(route) else leg[1:]
            starts = np.array([route[-1], route[0] ^ 1])
            stops = stops[~(stops & self._is_on(route)).any(axis=1)]
        return route

    def closed(self, route: Array) -> Array:
        """The route, with the cheapest way on from its end to its start; empty if there is none."""
        costs, previous = self._search(route[-1:], route)
        if not np.isfinite(costs[route[0]]):
            return route[:0]
        return np.r_[route, _unwind(previous, route[0])[1:-1]]

    def extended(self, route: Array) -> Array:
        """The route, carried on from its last step for as long as the line goes on."""
        costs, previous = self._search(route[-1:], route)
        by_cost = np.argsort(costs)[: np.isfinite(costs).sum()]
        lengths = np.zeros(len(costs))
        for step in by_cost[1:]:
            lengths[step] = lengths[previous[step]] + self.lengths[step]
        first_arrivals = by_cost[np.unique(self.heads[by_cost], return_index=True)[1]]
        reward = END_REWARD + self.costs[route].sum() / self.lengths[route].sum()  # dashes cost more
        gains = reward * lengths[first_arrivals] - costs[first_arrivals]
        return self._joined(route, _unwind(previous, first_arrivals[gains.argmax()]))

    def _is_on(self, route: Array) -> Array:
        """Whether each node (N,) is on the route, or is stepped over by it."""
        samples = np.linspace(self.nodes[self.tails[route]], self.nodes[self.heads[route]], STEP_SAMPLES)
        return distances_to(samples.reshape(-1, 2), self.nodes) < self.ridge.spacing / 2

    def _search(self, starts: Array, route: Array) -> tuple[Array, Array]:
        """The cost of reaching each step from any of `starts`, and the step before it, keeping off `route`."""
        is_used = self._is_on(route)
        costs = self.costs + RETRACE_COST * self.lengths * (is_used[self.tails] & is_used[self.heads])
        graph = self._turns.copy()
        graph.data += costs[graph.indices]
        return sparse.csgraph.dijkstra(graph, indices=starts, min_only=True, return_predecessors=True)[:2]

    @staticmethod
    def _joined(route: Array, leg: Array) -> Array:
        """The route with a leg that begins with its last step, or with its first step reversed."""
        if len(route) and leg[0] != route[-1]:
            route = route[::-1] ^ 1
        return np.r_[route[:-1], leg]


def distances_to(targets: Array, points: Array) -> Array:
    """From each of `points` (N, 2) to the nearest of `targets` (M, 2)."""
    return np.asarray(KDTree(targets).query(points)[0])


def _near_pairs(nodes: Array, ridge: Ridge) -> Array:
    """Each node with its nearest neighbours, and with those that face it across a gap: (P, 2) node numbers."""
    neighbours = KDTree(nodes).query(nodes, min(NEIGHBOURS + 1, len(nodes)))[1]
    pairs = np.column_stack([np.arange(len(nodes)).repeat(neighbours.shape[1]), neighbours.ravel()])
    triangles = Delaunay(nodes, qhull_options="QJ").simplices
    pairs = np.vstack([pairs, triangles[:, :2], triangles[:, 1:], triangles[:, ::2]])
    lengths = norm(nodes[pairs[:, 0]] - nodes[pairs[:, 1]])
    longest = max(MAX_JUMP_SIDES * max(ridge.clearance.shape), 3 * ridge.spacing)
    return np.unique(np.sort(pairs[(lengths > ridge.spacing / 2) & (lengths < longest)]), axis=0)


def _unwind(previous: Array, step: int) -> Array:
    steps = [step]
    while previous[steps[-1]] >= 0:
        steps.append(previous[steps[-1]])
    return np.array(steps[::-1])
