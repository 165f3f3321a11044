"""Sub-pixel refinement: move a route, good to about a pixel, to the true middle of the line.

Both edges are located on a profile across the line at every point. Where they are the usual distance apart, the point
moves to their midpoint. Whittaker smoothing then carries the curve through crossings and blots, where they are not.
"""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from scipy import ndimage

from trainview.arrays import Array, as_complex
from trainview.tracing.sampling import profile_points, right_normals, sample_bilinear
from trainview.tracing.segmentation import EDGE_COVERAGE
from trainview.track import polyline

STEP_WIDTHS = 0.18  # between points: fine enough for the tightest bend
MIN_STEP_PX = 1.5  # closer points would only follow the pixel grid
SMOOTHING_POINTS = 1.7  # the smoother's half-width: it removes noise, and keeps corners
EDGE_SEARCH_WIDTHS = 1.1  # to each side, so that a point on one edge still finds the other
EDGE_SEARCH_MARGIN_PX = 1.5  # added to that, for blur
TIP_SEARCH_WIDTHS = 2  # beyond an open line's end, which the skeleton stops short of
TIP_SEARCH_MARGIN_PX = 2
PROFILE_SAMPLES = 24  # about twenty to a line width
MIN_MEASURED_SHARE = 0.2  # if fewer points have both edges, the route is left as it is
WIDTH_WINDOW_WIDTHS = 14  # the usual width is a median over this length, which is longer than a crossing
WIDTH_TOLERANCE = 0.12  # of the usual width: a section that differs more includes something else
WIDTH_TOLERANCE_PX = 0.3  # added to that, for thin lines
UNMEASURED_WEIGHT = 0.02  # in the first pass, so that the curve glides past the skeleton's bends at junctions
HAIRPIN_WINDOW_WIDTHS = 4
MIN_HAIRPIN_RAD = np.radians(110)  # within that window: the two legs of such a bend merge
MIN_ALONGSIDE_WIDTHS = 1.5  # an edge that is missing for longer is hidden by another run, not by a crossing
CONVERGED_WIDTHS = 0.1  # a smaller shift is noise
MAX_PASSES = 8  # a hairpin's tip moves half a width in each


def refine_centre_line(points: Array, closed: bool, width: float, coverage: Array) -> tuple[Array, float]:
    """The centre line (N, 2), evenly sampled, and the line's median width. `coverage` is (H, W) uint8."""
    step = max(STEP_WIDTHS * width, MIN_STEP_PX)
    points = polyline.smooth(polyline.resample(points, closed, step), closed, SMOOTHING_POINTS)
    for iteration in range(MAX_PASSES):
        sections = _Sections.from_coverage(coverage, points, closed, step, width)
        if sections.has_both_edges.mean() < MIN_MEASURED_SHARE:
            break
        width = sections.median_width
        shifts, by_both_edges, by_one_edge = sections.shifts_to_middle()
        weights = np.where(by_both_edges | by_one_edge, 1.0, UNMEASURED_WEIGHT) if iteration == 0 else None
        shifted = points + right_normals(points, closed) * shifts[:, None]
        points = polyline.resample(polyline.smooth(shifted, closed, SMOOTHING_POINTS, weights), closed, step)
        # A point between two edges arrives in one pass. Only the others need more.
        if iteration > 0 and np.abs(shifts[by_one_edge]).max(initial=0) < CONVERGED_WIDTHS * width:
            break
    if not closed:
        points = polyline.resample(_extend_to_tips(points, width, coverage), closed, step)
    return points, width


@dataclass(frozen=True, eq=False)
class _Sections:
    """The line's two edges, as measured across each of N points that are `step` pixels apart."""

    points: Array
    closed: bool
    step: float
    left: Array
    """(N,): the distance to the left edge, or NaN where none was found."""
    right: Array
    """(N,): likewise."""

    @classmethod
    def from_coverage(cls, coverage: Array, points: Array, closed: bool, step: float, width: float) -> Self:
        normals = right_normals(points, closed)
        limit = EDGE_SEARCH_WIDTHS * width + EDGE_SEARCH_MARGIN_PX
        left = edge_distances(coverage, points, -normals, width / 2, limit)
        right = edge_distances(coverage, points, normals, width / 2, limit)
        return cls(points, closed, step, left, right)

    @property
    def has_both_edges(self) -> Array:
        return np.isfinite(self.left + self.right)

    @property
    def median_width(self) -> float:
        return float(np.median((self.left + self.right)[self.has_both_edges]))

    def shifts_to_middle(self) -> tuple[Array, Array, Array]:
        """How far right each point must move; which shifts come from both edges; and which from one. Each (N,)."""
        widths = np.where(self.has_both_edges, self.left + self.right, self.median_width)
        window = min(self._window(WIDTH_WINDOW_WIDTHS), len(widths))
        usual_widths = ndimage.median_filter(widths, window, mode=self._boundary)
        is_usual = np.abs(widths - usual_widths) < WIDTH_TOLERANCE * usual_widths + WIDTH_TOLERANCE_PX
        by_both_edges = self._erode(self.has_both_edges & is_usual, 3)
        shifts = np.where(by_both_edges, (self.right - self.left) / 2, 0)
        from_left = usual_widths / 2 - self.left
        from_right = self.right - usual_widths / 2

        # In a hairpin the two legs merge, and only the outer edge shows where the middle is.
        turning = self._right_turning()
        from_outer = np.where(turning > 0, from_left, from_right)
        in_hairpin = (np.abs(turning) > MIN_HAIRPIN_RAD) & ~by_both_edges & np.isfinite(from_outer)
        shifts[in_hairpin] = from_outer[in_hairpin]

        # Where another run lies alongside, only the far edge can be seen.
        has_one_edge = np.isfinite(self.left) ^ np.isfinite(self.right)
        alongside = self._erode(has_one_edge & ~in_hairpin, self._window(MIN_ALONGSIDE_WIDTHS))
        shifts[alongside] = np.where(np.isfinite(self.right), from_right, from_left)[alongside]
        return shifts, by_both_edges, in_hairpin | alongside

    @property
    def _boundary(self) -> Literal["wrap", "reflect"]:
        return "wrap" if self.closed else "reflect"

    def _window(self, length_widths: float) -> int:
        """The odd number of points that spans this many line widths."""
        return round(length_widths * self.median_width / self.step) | 1

    def _erode(self, flags: Array, window: int) -> Array:
        return ndimage.minimum_filter1d(flags, window, mode=self._boundary)

    def _right_turning(self) -> Array:
        """The radians (N,) turned to the right within the hairpin window round each point."""
        headings = as_complex(polyline.tangents(self.points, self.closed))
        turns = np.angle(np.roll(headings, -1) * headings.conj())
        if not self.closed:
            turns[-1] = 0
        return ndimage.convolve1d(turns, np.ones(self._window(HAIRPIN_WINDOW_WIDTHS)), mode=self._boundary)


def _extend_to_tips(points: Array, width: float, coverage: Array) -> Array:
    """An open line (N + 2, 2), continued straight on to half a width from where its coverage ends."""
    ends = points[[0, -1]]
    tangents = polyline.tangents(points, False)
    outward = np.stack([-tangents[0], tangents[-1]])
    limit = TIP_SEARCH_WIDTHS * width + TIP_SEARCH_MARGIN_PX
    to_edge = np.nan_to_num(edge_distances(coverage, ends, outward, width / 2, limit))
    first, last = ends + outward * np.maximum(to_edge - width / 2, 0)[:, None]
    return np.vstack([first, points, last])


def edge_distances(coverage: Array, points: Array, outward: Array, expected: float, limit: float) -> Array:
    """How far (N,) along `outward` from each point the coverage falls through a half; NaN if not within `limit`.

    The place is interpolated between samples. Of several, the one nearest to `expected` is taken.
    """
    offsets = np.linspace(0, limit, PROFILE_SAMPLES)
    profiles = sample_bilinear(coverage, profile_points(points, outward, offsets), np.float32)
    above_half = profiles - (EDGE_COVERAGE - 0.5)
    inner = above_half[:, :-1]
    outer = above_half[:, 1:]
    is_edge = (inner >= 0) & (outer < 0)
    distances = offsets[:-1] + offsets[1] * inner / np.where(is_edge, inner - outer, 1)
    nearest = np.where(is_edge, np.abs(distances - expected), np.inf).argmin(axis=1)
    return np.where(is_edge.any(axis=1), distances[np.arange(len(points)), nearest], np.nan)
