"""How much a route looks like a track.

`quality` says whether it is a line at all: even in width, smooth, unbroken, and distinct from both its sides.
`score` says which of several lines is the track: one that is long, closed and bold, and not a frame or a grid.
"""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, norm, unit
from trainview.tracing.descriptors import circular_share, rectilinear_share
from trainview.tracing.layers import Layer
from trainview.tracing.matching import Route
from trainview.tracing.palette import Palette, distance_to_blends
from trainview.tracing.sampling import profile_points, right_normals, sample_nearest
from trainview.tracing.segmentation import Foreground
from trainview.tracing.skeleton import smooth_pixel_steps
from trainview.track import polyline

# Quality. Each `HALF_` value is the size of a flaw that halves it.
HALF_LOG_WIDTH_RATIO = 0.3  # a road's width may stray about a third from its median
HALF_TURNING_RAD = 0.6  # for each width of travel: more is a scribble
HALF_TURN_COST = 0.3  # at junctions, for each width of travel: more is a path through a maze
HALF_GAP_SHARE = 0.65  # of the length: more than a dashed line has
HALF_MISSED_SHARE = 0.07  # of a road's area: more means that a bend has been cut off
HALF_LENGTH_WIDTHS = 9  # a shorter route is a blot, not a line
FULL_CONTRAST = 14  # the RGB distance from its sides at which a line is plainly visible
MIN_FILLED_PX = 14  # a narrower band of one colour is a stroke, not a filled road
WIDTH_NOISE_CELLS = 3  # added to widths before they are compared, so that thin lines may vary more
TURN_ALLOWANCE_WIDTHS = 200  # added to the length, so that a short route may have a few corners
MISSED_RANGE_WIDTHS = (0.9, 3)  # from the route: nearer road is under it, and farther road is another run

# Purity.
PURITY_COST_SCALE = 160  # the turn cost that takes off two thirds: four or five right angles
LINK_COST_WEIGHT = 1 / 6  # gaps and changes of width are weaker evidence than turns
BRANCH_COST = 1 / 3  # so that of two like routes, the one with fewer joins wins
SAME_HUE_RAD = 0.35  # between two colours, seen from the background's colour
MIN_HUE_PURITY = 0.3  # a loop of many colours, such as sectors, must still beat any one of them

# Score. The exponents are under 1, so that length counts most.
WIDTH_EXPONENT = 0.5
CONTRAST_EXPONENT = 0.3
WINDING_EXPONENT = 0.6
WINDING_RANGE_TURNS = (0.3, 4)  # a straight line keeps some score, and a scribble gains no more
MAX_BOLD_SIDES = 0.04  # a wider band is no likelier for that: it may be the desk round a sheet
OPEN_WEIGHT = 0.45  # an open route scores as a loop of this share of its length
GUIDE_WEIGHT = 0.15  # and a frame, a path on a grid or a compass circle as this share
MAX_CIRCULAR_SHARE = 0.75  # a route with more is a compass circle
MAX_RECTILINEAR_SHARE = 0.86  # a route with more is a frame or a grid; rounded corners leave a track less

# Measuring.
MIN_SCALE_PX = 4  # a thinner line's shape is measured at this scale, so that pixel steps are not turns
MAX_WINDING_SAMPLES = 250  # about the detail that the eye sees in a whole course
MAX_PROFILES = 400  # across a route; more would change no mean
MAX_AREA_SAMPLES = 2000  # of a road's cells, likewise
SAME_COLOUR_TOLERANCE = 0.35  # of a line's distance from the background's colour


class Criterion(Enum):
    """The factors of a route's quality."""

    EVEN_WIDTH = auto()
    SMOOTHNESS = auto()
    CONTINUITY = auto()
    COMPLETENESS = auto()
    ELONGATION = auto()
    VISIBILITY = auto()


@dataclass(frozen=True, eq=False)
class Candidate:
    """A route that may be the track, and its measurements. These are in working pixels; `route` is in cells."""

    route: Route
    layer: Layer
    palette: Palette

    @property
    def foreground(self) -> Foreground:
        return self.layer.foreground

    @property
    def closed(self) -> bool:
        return self.route.closed

    @cached_property
    def width(self) -> float:
        return self.route.width * self.layer.cell_px

    @cached_property
    def length(self) -> float:
        return self.route.length * self.layer.cell_px

    @property
    def gap(self) -> float:
        """Its length over bare background."""
        return self.route.gap * self.layer.cell_px

    @cached_property
    def points(self) -> Array:
        """(N, 2), smoothed, about half a width apart."""
        step = max(self.width, MIN_SCALE_PX) / 2
        points = polyline.resample(self.layer.to_pixels(self.route.points), self.closed, step)
        return smooth_pixel_steps(points, self.closed)

    @property
    def midpoint(self) -> Array:
        """The point half way along, as (1, 2)."""
        return self.points[[len(self.points) // 2]]

    @cached_property
    def total_turning(self) -> float:
        """Radians turned, left or right."""
        return float(polyline.turn_angles(self.points, self.closed).sum())

    @cached_property
    def layer_share(self) -> float:
        """The share of its layer's foreground that it explains."""
        area = self.route.length * (self.route.width + 0.5)
        return float(area / np.count_nonzero(self.layer.mask))

    @cached_property
    def criteria(self) -> dict[Criterion, float]:
        """How well it meets each criterion, from 0 to 1."""
        route = self.route
        length_widths = self.length / max(self.width, MIN_SCALE_PX)
        width_ratios = (route.widths + WIDTH_NOISE_CELLS) / (route.width + WIDTH_NOISE_CELLS)
        width_errors = np.abs(np.log(width_ratios)) / HALF_LOG_WIDTH_RATIO
        turning_rate = max(self.total_turning - 2 * np.pi, 0) / length_widths  # every loop turns once
        turn_cost_rate = route.turn_cost / (length_widths + TURN_ALLOWANCE_WIDTHS)
        few_turns = _roll_off(turn_cost_rate / HALF_TURN_COST)
        few_gaps = _roll_off(route.gap / route.length / HALF_GAP_SHARE)
        return {
            Criterion.EVEN_WIDTH: float(np.mean(1 / (1 + width_errors**4))),
            Criterion.SMOOTHNESS: _roll_off(turning_rate / HALF_TURNING_RAD),
            Criterion.CONTINUITY: few_turns * few_gaps,
            Criterion.COMPLETENESS: _roll_off(self._missed_share() / HALF_MISSED_SHARE),
            Criterion.ELONGATION: _roll_off(HALF_LENGTH_WIDTHS * self.width / self.length),
            Criterion.VISIBILITY: float(np.mean(np.minimum(self._contrasts / FULL_CONTRAST, 1))),
        }

    @cached_property
    def quality(self) -> float:
        """From 0 to 1: the product of the criteria, so that one bad flaw is enough to lower it."""
        return float(np.prod(list(self.criteria.values())))

    @cached_property
    def purity(self) -> float:
        """From 0 to 1: low for a route that is patched from several lines, as its joins or its hues show."""
        route = self.route
        join_cost = route.turn_cost + LINK_COST_WEIGHT * route.cost + BRANCH_COST * len(route.branches)
        join_purity = float(np.exp(-join_cost / PURITY_COST_SCALE))
        if self.foreground.is_between_edges or not self.palette.is_drawing:
            return join_purity
        hues = unit(self._colours)
        same_hue = hues @ hues.T > np.cos(SAME_HUE_RAD)
        main_hue_share = float(same_hue.mean(axis=0).max())
        return join_purity * max(main_hue_share**3, MIN_HUE_PURITY)

    @cached_property
    def score(self) -> float:
        """Higher for a likelier track. Only its ratio to another score in the same picture has meaning."""
        width = min(self.width, MAX_BOLD_SIDES * self.foreground.longer_side)
        boldness = width**WIDTH_EXPONENT * self.contrast**CONTRAST_EXPONENT
        winding = np.clip(self._winding_turns(), *WINDING_RANGE_TURNS) ** WINDING_EXPONENT
        irregularity = GUIDE_WEIGHT if self.is_guide else 1 - self._circular_share
        closure = 1 if self.closed else OPEN_WEIGHT
        prominence = self.length * boldness * winding * irregularity * closure
        return float(self.quality**2 * self.purity * prominence)

    @cached_property
    def contrast(self) -> float:
        """How far it stands out, as an RGB distance. A road that is drawn by its edges does so as far as they do."""
        if self.foreground.edge_mask is None or self.foreground.joins_marks:
            return float(np.median(self._contrasts))
        offsets = np.linspace(-1, 1, 31) * (0.75 * self.width + self.layer.cell_px + 3)
        colours = self.profiles(self.palette.pixels, offsets).astype(float)
        return float(np.median(norm(colours - np.median(colours, axis=1, keepdims=True)).max(axis=1)))

    @property
    def chroma(self) -> float:
        """How far its colour is from grey, from 0 to 255."""
        return float(np.ptp(np.median(self._colours, axis=0) + self.palette.background))

    @cached_property
    def is_guide(self) -> bool:
        """Whether it has the shape of a drawing aid: a compass circle, a frame or a grid."""
        if self._circular_share > MAX_CIRCULAR_SHARE:
            return True
        return rectilinear_share(self.points) > MAX_RECTILINEAR_SHARE

    def distances(self, points: Array) -> Array:
        """From each of `points` (K, 2) to the route, (K,)."""
        distances, _ = self._tree.query(points)
        return np.asarray(distances)

    def has_colour_of(self, other: "Candidate") -> bool:
        """Whether the two are drawn in much the same colour."""
        ours = np.median(self._colours, axis=0)
        theirs = np.median(other._colours, axis=0)
        return bool(norm(ours - theirs) < SAME_COLOUR_TOLERANCE * norm(ours) + FULL_CONTRAST)

    def runs_between(self, edge_mask: Array) -> Array:
        """For each profile (P,), whether the mask has an edge on both sides of the route, and a space inside."""
        half_width = self.width / 2
        margin = self.layer.cell_px + 3  # the route is only as exact as its layer's grid
        edge_offsets = np.maximum(np.arange(0.5 * half_width - margin, 1.5 * half_width + margin), 1)
        has_right_edge = self.profiles(edge_mask, edge_offsets).any(axis=1)
        has_left_edge = self.profiles(edge_mask, -edge_offsets).any(axis=1)
        is_clear = ~self.profiles(edge_mask, half_width * np.linspace(-0.6, 0.6, 5))
        has_space = is_clear.sum(axis=1) >= 2  # lane markings may cover the other three
        return has_right_edge & has_left_edge & has_space

    def is_flanked(self, mask: Array, band_width: float) -> bool:
        """Whether the mask has a band of this width along both its sides."""
        offsets = (self.width + band_width) / 2 * np.array([-1, 1])
        return bool(self.profiles(mask, offsets).all(axis=1).mean() > 0.5)

    def _winding_turns(self) -> float:
        """Whole turns as the eye sees them, without the jitter that a thin line's pixels add."""
        step = max(self.width, self.length / MAX_WINDING_SAMPLES)
        points = polyline.resample(self.points, self.closed, step)
        return float(polyline.turn_angles(points, self.closed).sum()) / (2 * np.pi)

    def _missed_share(self) -> float:
        """For a road that includes its edges, the share of the foreground near the route that is not under it."""
        if not self.foreground.is_between_edges or self.foreground.excludes_edges:
            return 0
        cells = np.argwhere(self.layer.mask[::2, ::2])[:, ::-1] * 2
        cells = cells[:: len(cells) // MAX_AREA_SAMPLES + 1]
        distances = self.distances(self.layer.to_pixels(cells)) / self.width
        inner, outer = MISSED_RANGE_WIDTHS
        is_near = distances < outer
        is_missed = is_near & (distances > inner)
        return float(is_missed.sum() / (is_near.sum() + 1))

    @cached_property
    def _circular_share(self) -> float:
        return circular_share(self.points, self.closed, self.length)

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(polyline.resample(self.points, self.closed, max(self.width / 8, 1)))

    @cached_property
    def _colours(self) -> Array:
        """The line's colour less the background's, at each profile, (P, 3)."""
        inside = self.profiles(self.palette.pixels, self.width * np.array([-0.3, 0, 0.3]))
        return inside.mean(axis=1) - self.palette.background

    @cached_property
    def _contrasts(self) -> Array:
        """How far the line's colour is from any blend of its two sides' colours, at each profile outside a gap.

        So a mere boundary between two regions has no contrast. A road between edges has it where they show,
        or where it is filled with a colour of its own.
        """
        half_width = self.width / 2
        clear_of_line = 1.2 * half_width + self.layer.cell_px + 1.5  # past its blurred edge
        sides = self.profiles(self.palette.pixels, np.array([clear_of_line, -clear_of_line])).astype(float)
        inside = self.profiles(self.palette.pixels, half_width * np.array([-0.5, 0, 0.5]))
        contrasts = distance_to_blends(inside, sides[:, :1], sides[:, 1:]).max(axis=1)
        if self.foreground.edge_mask is not None:
            is_plain = np.median(np.ptp(inside, axis=1)) < FULL_CONTRAST
            is_filled = is_plain and self.width > MIN_FILLED_PX and np.median(contrasts) > 3 * FULL_CONTRAST
            return np.maximum(255.0 * self.runs_between(self.foreground.edge_mask), contrasts * is_filled)
        on_mask = self.profiles(self.foreground.mask, np.zeros(1))[:, 0]
        if self.foreground.joins_marks:
            on_mask = contrasts >= np.percentile(contrasts, 60)
        return contrasts[on_mask] if on_mask.any() else contrasts

    def profiles(self, image: Array, offsets: Array) -> Array:
        """An image's values (P, K, ...) at `offsets` (K,) to the right of P points spread along the route."""
        stride = len(self.points) // MAX_PROFILES + 1
        normals = right_normals(self.points, self.closed)
        return sample_nearest(image, profile_points(self.points[::stride], normals[::stride], offsets))


def _roll_off(flaw: float) -> float:
    """1 for a small flaw, a half at 1, and nearly 0 soon after."""
    return float(1 / (1 + flaw**3))
