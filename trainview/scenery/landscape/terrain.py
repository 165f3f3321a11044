"""The lie of the land: a height field that rises to meet the tracks, with hills, lakes and far ranges."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from trainview.arrays import Array, as_points, smoothstep, unit_circle
from trainview.scenery.landscape.corridor import Corridor
from trainview.scenery.landscape.noise import Noise

MARGIN = 14  # of even cells round the tracks
MIN_CELL, MAX_CELLS = 2.2, 64
OUTER_RINGS = np.array([3, 8, 15, 25, 40, 62, 95, 140, 200, 280, 400, 4000])  # beyond those; an even number
EMBANKMENT = 0.22  # how far the land usually lies below a deck
BASE_SIGMAS = (3.5, 14, 60)  # the land follows near tracks closely, and far ones loosely
HILL_HEIGHT, HILL_WAVELENGTH = 1.25, 42
HILL_BIAS = 0.35  # there are more hills than hollows
HILL_RAMP = (1.5, 16)  # from the tracks: hills grow over this distance
PAD_RAMP = (2, 6)  # from a pad: it blends into the land over this distance
CUTTING_SLOPE = 0.2  # no steeper than the lowest camera looks down, so that the land never hides the train
RANGE_HEIGHT, RANGE_WAVELENGTH = 13, 150
RIDGE_RELIEF, MIN_RIDGE = 0.45, 0.15  # of that height
RANGE_RAMP = (45, 200)  # beyond the even cells
RANGE_END = (280, 400)
FIT_SAMPLES_PER_CELL = 8  # along the tracks
FIT_LIFT_SHARES = np.linspace(1, 0, 12)  # of the gap, in each round; they dwindle so that the cuts settle

LAKE_RADIUS, LAKE_DEPTH = 9.0, 1.5
LAKE_SPACING = 380  # of track, for each lake
MAX_LAKES = 6
LAKE_ROUNDING = 0.3  # added to their count, so that a short lap has one
LAKE_TRIALS = 60  # sites, of which the best are taken
LAKE_ASIDE_RADII = 0.55  # from the track to a lake's centre
LAKE_SURVEY_SAMPLES = 1500  # of the corridor, by which a site is judged
MIN_LAKE_DEPTH = 0.6  # under the lowest deck in its valley
MIN_LAKE_SEPARATION = 2.2  # in valleys' radii, so that two valleys do not meet
VALLEY_RADII = 2.1  # the land falls toward a lake from this far
MAX_LAKE_CELLS = 1.3  # in its radius: a coarser grid has no room for one
END_CLEARANCE = 28  # from the ends of a track, so that no station or buffer stop is on a bridge
SHORE_WAVELENGTH, SHORE_RELIEF = 2.3, 0.2  # in the lake's radii


@dataclass(frozen=True, eq=False)
class HeightField:
    """Heights (rows, columns) on a grid whose lines need not be evenly spaced."""

    xs: Array
    ys: Array
    heights: Array

    @property
    def nodes(self) -> Array:
        """(rows, columns) x + iy."""
        return self.xs + 1j * self.ys[:, None]

    def indices(self, places: Array) -> Array:
        """Fractional rows and columns (2, ...) of places (...) as x + iy."""
        axes = ((places.imag, self.ys), (places.real, self.xs))
        return np.array([np.interp(values, lines, np.arange(len(lines))) for values, lines in axes])

    def __call__(self, places: Array) -> Array:
        """The height at places (...), on the two triangles into which each cell is cut."""
        row, column, down, across = self._cells(np.asarray(places))
        first, last = self.heights[row, column], self.heights[row + 1, column + 1]
        middle = np.where(across > down, self.heights[row, column + 1], self.heights[row + 1, column])
        return (
            first + (middle - first) * np.maximum(across, down) + (last - middle) * np.minimum(across, down)
        )

    def under(self, corridor: Corridor) -> Self:
        """Lowered wherever it would come through a deck."""
        edges = corridor.places + np.outer([-1, 0, 1], corridor.lefts * (corridor.half_widths + 0.1))
        field = replace(self, heights=self.heights.copy())
        rows, columns = np.minimum(self.indices(edges).astype(int).T, np.subtract(self.heights.shape, 2)).T
        excess = np.maximum(self(edges) - corridor.heights + EMBANKMENT / 4, 0)
        cuts = np.zeros(self.heights.shape)
        for row, column in np.ndindex(2, 2):
            np.maximum.at(cuts, (rows + row, columns + column), excess)
        field.heights[:] -= cuts
        return field

    def fitted_to(self, corridor: Corridor) -> Self:
        """Brought up close under the decks, by alternating projections. `under` must follow, to clear them fully.

        Each round lifts the nodes by the mean gap over them, and then cuts away most of what stands too high.
        """
        stride = max(int(np.diff(self.xs).min() / corridor.spacing / FIT_SAMPLES_PER_CELL), 1)
        row, column, down, across = self._cells(corridor.places[::stride])
        columns = len(self.xs)
        steps = np.broadcast_arrays(0, np.where(across > down, 1, columns), columns + 1)
        corners = row * columns + column + np.array(steps)  # (3, samples)
        weights = np.array([1 - np.maximum(across, down), np.abs(across - down), np.minimum(across, down)])
        totals = np.bincount(corners.ravel(), weights.ravel(), self.heights.size) + 1
        beds = corridor.heights[::stride] - EMBANKMENT
        is_grounded = ~corridor.is_overpass[::stride]
        heights = self.heights.flatten()
        for lift_share in FIT_LIFT_SHARES:
            gaps = (beds - (weights * heights[corners]).sum(axis=0)) * is_grounded
            heights += (
                lift_share * np.bincount(corners.ravel(), (weights * gaps).ravel(), heights.size) / totals
            )
            excess = (weights * heights[corners]).sum(axis=0) - beds
            cuts = np.zeros(heights.size)
            np.maximum.at(cuts, corners.ravel(), (excess * weights / (weights**2).sum(axis=0)).ravel())
            heights -= cuts
        return replace(self, heights=heights.reshape(self.heights.shape))

    def _cells(self, places: Array) -> tuple[Array, Array, Array, Array]:
        """The row and column of each place's cell, and the shares of the way down and across it."""
        indices = self.indices(places)
        row, column = (
            np.minimum(index.astype(int), size - 2) for index, size in zip(indices, self.heights.shape)
        )
        return row, column, indices[0] - row, indices[1] - column

    def coarsened(self) -> Self:
        return replace(self, xs=self.xs[::2], ys=self.ys[::2], heights=self.heights[::2, ::2])


@dataclass(frozen=True, eq=False)
class Lake:
    """Water at one level, inside a wavy shore."""

    centre: complex
    level: float
    shore: Noise

    def radii(self, places: Array) -> Array:
        """How far each place is from the centre: 1 at the shore."""
        offsets = places - self.centre
        return np.abs(offsets) / self.reach(np.exp(1j * np.angle(offsets)))

    def reach(self, directions: Array) -> Array:
        return LAKE_RADIUS * np.exp(SHORE_RELIEF * self.shore(directions))


@dataclass(frozen=True, eq=False)
class Terrain:
    """The land's heights, and its lakes."""

    field: HeightField
    cell: float
    """The side of the even cells, which cover the tracks."""
    lakes: tuple[Lake, ...]

    @classmethod
    def from_corridor(cls, corridor: Corridor, random: np.random.Generator) -> Self:
        low, high = corridor.points[:, :2].min(axis=0) - MARGIN, corridor.points[:, :2].max(axis=0) + MARGIN
        cell = max((high - low).max() / MAX_CELLS, MIN_CELL)
        xs, ys = (_grid_lines(start, stop, cell) for start, stop in zip(low, high))
        nodes = xs + 1j * ys[:, None]
        clearances, _ = corridor.clearance(nodes)
        beyond = np.abs(nodes - np.clip(xs, low[0], high[0]) - 1j * np.clip(ys, low[1], high[1])[:, None])
        beyond /= max(cell / OUTER_RINGS[0], 1)
        heights = _base(corridor, HeightField(xs, ys, np.zeros(nodes.shape)), cell) - EMBANKMENT
        hills = Noise.from_random(random, HILL_WAVELENGTH)(nodes) + HILL_BIAS
        heights += HILL_HEIGHT * hills * _ramp(clearances, HILL_RAMP)
        ridges = np.maximum(1 + RIDGE_RELIEF * Noise.from_random(random, RANGE_WAVELENGTH)(nodes), MIN_RIDGE)
        range_height = RANGE_HEIGHT * (cell / MIN_CELL) ** 0.7  # round a larger course they are further off
        heights += range_height * ridges * _ramp(beyond, RANGE_RAMP) * (1 - _ramp(beyond, RANGE_END))
        is_near = clearances < 2 * MARGIN
        ceilings = corridor.ceiling(nodes[is_near], CUTTING_SLOPE, cell / 2) - EMBANKMENT / 2
        heights[is_near] = np.minimum(heights[is_near], ceilings)

        land = HeightField(xs, ys, heights)
        if MAX_LAKE_CELLS * cell >= LAKE_RADIUS:
            # Such wide cells span the line's own ups and downs, and would leave much of it on piers.
            return cls(land.fitted_to(corridor).under(corridor), float(cell), ())
        lakes = _lakes(corridor, land, random)
        for lake in lakes:
            share = _ramp(lake.radii(nodes), (1 + cell / LAKE_RADIUS / 2, VALLEY_RADII))
            heights = lake.level + (heights - lake.level) * share
        return cls(HeightField(xs, ys, heights).under(corridor), float(cell), lakes)

    def levelled_to(self, places: Array, heights: Array) -> Self:
        """With pads of earth at `heights` (N,) round `places` (N,). The valleys of lakes stay as they are."""
        if not len(places):
            return self
        nodes = self.field.nodes
        distances, nearest = KDTree(as_points(places)).query(as_points(nodes))
        shares = (1 - _ramp(np.asarray(distances), PAD_RAMP)) * (self.shore_radii(nodes) > VALLEY_RADII)
        levelled = self.field.heights + shares * (heights[nearest] - self.field.heights)
        return replace(self, field=replace(self.field, heights=levelled))

    def shore_radii(self, places: Array) -> Array:
        """How far each place is from the nearest lake's centre: under 1 in the water."""
        return np.min([np.full(places.shape, np.inf), *(lake.radii(places) for lake in self.lakes)], axis=0)


def _grid_lines(start: float, stop: float, cell: float) -> Array:
    """An even number of even cells, and ever wider ones on both sides."""
    half = np.ceil((stop - start) / cell / 2)
    even = (start + stop) / 2 + cell * np.arange(-half, half + 1)
    rings = OUTER_RINGS * max(cell / OUTER_RINGS[0], 1)
    return np.r_[even[0] - rings[::-1], even, even[-1] + rings]


def _ramp(values: Array, ends: tuple[float, float]) -> Array:
    return smoothstep((values - ends[0]) / (ends[1] - ends[0]))


def _base(corridor: Corridor, grid: HeightField, cell: float) -> Array:
    """The decks' heights spread over the grid, by normalised convolution at several scales. Overpasses do not count."""
    is_grounded = corridor.is_level & ~corridor.is_overpass
    is_grounded |= not is_grounded.any()
    nodes = tuple(grid.indices(corridor.places[is_grounded]).round().astype(int))
    lowest = np.full(grid.heights.shape, np.inf)
    np.minimum.at(lowest, nodes, corridor.heights[is_grounded])
    is_known = np.isfinite(lowest)
    weights = np.full(lowest.shape, 1e-9)  # far from all tracks, the land is as low as the lowest
    sums = weights * lowest.min()
    for rank, sigma in enumerate(BASE_SIGMAS):
        sigma, weight = max(sigma / cell, 0.7 * 3**rank), 0.04**rank
        sums += weight * ndimage.gaussian_filter(np.where(is_known, lowest, 0), sigma, mode="constant")
        weights += weight * ndimage.gaussian_filter(is_known.astype(float), sigma, mode="constant")
    return np.asarray(sums / weights)


def _lakes(corridor: Corridor, land: HeightField, random: np.random.Generator) -> tuple[Lake, ...]:
    """Each reaches under a stretch of track that is alone and high, so that a viaduct crosses it."""
    count = min(round(corridor.length / LAKE_SPACING + LAKE_ROUNDING), MAX_LAKES)
    samples = random.integers(len(corridor), size=LAKE_TRIALS)
    asides = LAKE_RADIUS * random.choice([-LAKE_ASIDE_RADII, LAKE_ASIDE_RADII], LAKE_TRIALS)
    centres = corridor.places[samples] + corridor.lefts[samples] * asides
    sparse = slice(None, None, len(corridor) // LAKE_SURVEY_SAMPLES + 1)
    is_within = np.abs(corridor.places[sparse] - centres[:, None]) < VALLEY_RADII * LAKE_RADIUS
    lowest = np.where(is_within, corridor.heights[sparse], np.inf).min(axis=1)
    scores = is_within.sum(axis=1) / is_within.sum(axis=1).mean() + (corridor.heights[samples] - lowest) / 2
    scores[np.abs(centres[:, None] - corridor.ends).min(axis=1) < END_CLEARANCE] = np.inf
    lakes: list[Lake] = []
    while len(lakes) < count and np.isfinite(scores.min()):
        best = scores.argmin()
        rim = centres[best] + VALLEY_RADII * LAKE_RADIUS * unit_circle(12)
        level = min(
            corridor.heights[samples[best]] - LAKE_DEPTH, lowest[best] - MIN_LAKE_DEPTH, land(rim).min()
        )
        lakes.append(Lake(centres[best], float(level), Noise.from_random(random, SHORE_WAVELENGTH)))
        scores[np.abs(centres - centres[best]) < MIN_LAKE_SEPARATION * VALLEY_RADII * LAKE_RADIUS] = np.inf
    return tuple(lakes)
