"""A track: a cubic spline with an arc-length parametrisation."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

from trainview.arrays import Array, axes_from, cross, dot, norm, ragged, unit
from trainview.errors import InputError
from trainview.formatting import metres
from trainview.plan_view import sketch
from trainview.track import polyline
from trainview.track.frames import up_vectors

MAX_SPAN_TURN_RAD = np.radians(3)  # spans that turn less than this are travelled at very nearly unit speed
MIN_SPACING_SHARE = 1e-9  # of the length: points closer than this are one point
MIN_CURVATURE = 1e-12  # per metre: stands in for that of a straight line, whose radius is infinite
FRAME_TABLE_ROWS = 40_000  # so close together that linear interpolation cannot be seen
QUADRATURE_POINTS = 3  # for each span; the speed hardly changes within one
WIDTH_SAMPLES = 4001  # evenly spaced, for a median by distance; an odd number has a middle one
SAME_EDGE_SHARE = 1e-9  # of the width: edges that differ by less differ only by rounding
NARROW_PERCENTILE = 5  # of the widths; above 0, so that one pinch does not count
SIDES = np.array([1, -1])  # the direction of each of `Track.edges` along the left axis


@dataclass(frozen=True, eq=False, repr=False)
class Track:
    """A smooth line in metres, z up.

    Methods take a distance `s`, or an array of them of any shape (...). A closed track repeats for
    ever in both directions; an open one carries straight on past its ends.
    """

    knots: Array
    """(N,) distances of the spline's knots, from 0 to the length."""
    spline: "scipy.interpolate.CubicSpline"
    """Position as a function of distance."""
    closed: bool
    width: float | None = None
    """A road's median width. A drawn stroke has none, and becomes rails."""
    banking: Array | None = None
    """(N, 3) up vectors at the knots, where a file gives them. Otherwise cars stay as level as they can."""
    edge_shares: Array | None = None
    """(N, 2) `edges` at the knots, as shares of `width`. None where both are a half all the way."""

    @classmethod
    def from_points(
        cls, points: ArrayLike, closed: bool, width: ArrayLike | None = None, ups: Array | None = None
    ) -> Self:
        """The spline through (N, 2) or (N, 3) points, in order, banked by up vectors (N, 3) if given.

        A road's `width` is one number, widths (N,), or distances (N, 2) to its left and right edges.

        A first spline is parametrised by chord length. It is sampled finely, and the samples are
        fitted again at their arc lengths.
        """
        points = np.asarray(points, float)
        points = np.pad(points, ((0, 0), (0, 3 - points.shape[1])))
        edges = None if width is None else _as_edges(width, len(points))
        points = polyline.with_closing_point(points, closed)
        is_distinct = _is_distinct(points)
        points = points[is_distinct]
        if len(points) < (4 if closed else 2):
            raise InputError("there are too few different points. A line needs two, and a loop three.")
        if closed:
            points[-1] = points[0]

        chord_lengths = polyline.distances(points)
        chord_spline = scipy.interpolate.CubicSpline(
            chord_lengths, points, bc_type="periodic" if closed else "natural"
        )
        parameters = _subdivided(chord_spline, chord_lengths)
        samples = np.vstack([chord_spline(parameters[:-1]), points[-1]])
        knots = _arc_lengths(chord_spline, parameters)

        def at_knots(values: Array) -> Array:
            values = polyline.with_closing_point(values, closed)[is_distinct]
            if closed:
                values[-1] = values[0]
            return polyline.interpolate(parameters, chord_lengths, values)

        banking = None if ups is None else axes_from(chord_spline(parameters, 1), at_knots(ups))[..., 2]
        track = cls(knots, _interpolating_spline(knots, samples, closed), closed, banking=banking)
        return track if edges is None else track.with_edges(at_knots(edges))

    def with_edges(self, edges: Array) -> Self:
        """The same line as a road with these `edges` (N, 2) at its knots."""
        s = np.linspace(0, self.length, WIDTH_SAMPLES)
        width = float(np.median(np.interp(s, self.knots, edges.sum(axis=1))))
        if not width:
            return replace(self, width=None, edge_shares=None)
        shares = edges / width
        is_even = np.abs(shares - 0.5).max() < SAME_EDGE_SHARE
        return replace(self, width=width, edge_shares=None if is_even else shares)

    def resampled(self, at: Array, points: Array | None = None) -> "Track":
        """A track through this one's points at distances `at`, in that order, with its edges and banking.

        If `points` are given, they replace those points. Where `at` runs backward, left and right change places.
        """
        if points is None:
            points = self.position(at)
        ups = None if self.banking is None else self.up(at)
        is_backward = np.median(np.diff(at)) < 0
        edges = self.edges(at)[:, ::-1] if is_backward else self.edges(at)
        return Track.from_points(points, self.closed, edges, ups)

    def transformed(self, to: Callable[[Array], Array], scale: float = 1) -> "Track":
        """The track with its points (N, 3) transformed by a function, which makes it `scale` times as large."""
        track = self.resampled(self.nodes, to(self.points))
        return track if self.width is None else replace(track, width=self.width * scale)

    @property
    def length(self) -> float:
        return float(self.knots[-1])

    @property
    def plan_length(self) -> float:
        """The length seen from above."""
        return float(_arc_lengths(self.spline, self.knots, dimensions=2)[-1])

    @property
    def narrow_width(self) -> float:
        """The width of the road's narrow parts. A stroke's is 0."""
        widths = self.edges(np.linspace(0, self.length, WIDTH_SAMPLES)).sum(axis=1)
        return float(np.percentile(widths, NARROW_PERCENTILE))

    @property
    def widest_edge(self) -> float:
        """The furthest that an edge lies from the line. A stroke's is 0."""
        return float(self.edges(self.knots).max())

    @property
    def nodes(self) -> Array:
        """The distances of `points`."""
        return self.knots[:-1] if self.closed else self.knots

    @property
    def points(self) -> Array:
        """The points that define the spline, (N, 3); a loop's first is not repeated."""
        return self.spline(self.nodes)

    def position(self, s: ArrayLike) -> Array:
        """Points (..., 3)."""
        s = np.asarray(s)
        if self.closed:
            return self.spline(s)
        clamped = self._clamped(s)
        overrun = s - clamped
        return self.spline(clamped) + overrun[..., None] * self.spline(clamped, 1)

    def tangent(self, s: ArrayLike) -> Array:
        """Unit forward vectors (..., 3)."""
        return unit(self.spline(self._clamped(s), 1))

    def up(self, s: ArrayLike) -> Array:
        """Up vectors (..., 3). Between knots they are only nearly of unit length."""
        return self.up_spline(self._clamped(s))

    def axes(self, s: ArrayLike) -> Array:
        """Rotation matrices (..., 3, 3) whose columns are forward, left and up."""
        return axes_from(self.tangent(s), self.up(s))

    def edges(self, s: ArrayLike) -> Array:
        """Distances (..., 2) from the line to the road's left edge and to its right edge. A stroke's are 0."""
        width = self.width or 0
        if self.edge_shares is None:
            return np.full((*np.shape(s), 2), width / 2)
        within_lap = np.asarray(s) % self.length if self.closed else np.asarray(s)
        return width * polyline.interpolate(within_lap, self.knots, self.edge_shares)

    def frames(self, s: ArrayLike) -> tuple[Array, Array]:
        """`position` and `axes` from a lookup table: a little less exact, and ten times as quick for a few places."""
        table = self._frame_table
        share = np.asarray(s) / self.length
        if self.closed:
            share = share % 1
        index = share * FRAME_TABLE_ROWS
        row = np.minimum(np.maximum(index.astype(int), 0), FRAME_TABLE_ROWS - 1)  # quicker than np.clip
        frames = table[row, 0] + table[row, 1] * (index - row)[..., None, None]
        return frames[..., 0], frames[..., 1:]

    def curvature(self, s: ArrayLike) -> Array:
        """Unsigned curvature (...) in three dimensions: one over the radius in metres."""
        s = self._clamped(s)
        velocity = self.spline(s, 1)
        acceleration = self.spline(s, 2)
        return norm(cross(velocity, acceleration)) / norm(velocity) ** 3

    def stations(self, step: float) -> Array:
        """Even distances, about `step` apart, that cover the track once."""
        return polyline.stations(self.length, step, self.closed)

    def separation(self, a: Array, b: Array) -> Array:
        """How far apart two distances within a lap are, by the shorter way round a loop."""
        direct = np.abs(a - b)
        return np.minimum(direct, self.length - direct) if self.closed else direct

    @cached_property
    def up_spline(self) -> "scipy.interpolate.CubicSpline":
        """The up vector as a function of distance."""
        if self.banking is None:
            ups = up_vectors(self.tangent(self.knots), self.knots, self.closed)
        else:
            ups = self.banking.copy()
        if self.closed:
            ups[-1] = ups[0]
        return _interpolating_spline(self.knots, ups, self.closed)

    def __repr__(self) -> str:
        return f"<Track: {'closed' if self.closed else 'open'}, {metres(self.length)}>"

    def _repr_png_(self) -> bytes:
        return sketch([self.position(np.linspace(0, self.length, 8000))])

    def __getstate__(self) -> dict[str, object]:
        """Leave the frame table out of a pickle: it is large, and quick to rebuild."""
        return {name: value for name, value in vars(self).items() if name != "_frame_table"}

    def _clamped(self, s: ArrayLike) -> Array:
        """Distances held within an open track's ends. A closed track's spline is periodic, and needs no help."""
        return np.asarray(s) if self.closed else np.clip(s, 0, self.length)

    @cached_property
    def _frame_table(self) -> Array:
        """(rows, 2, 3, 4): each row's frame and the step to the next. A frame is a position and three axes."""
        s = np.linspace(0, self.length, FRAME_TABLE_ROWS + 1)
        frames = np.concatenate([self.position(s)[..., None], self.axes(s)], axis=-1)
        steps = np.diff(frames, axis=0)
        if not self.closed:
            steps[[0, -1], :, 1:] = 0  # past the ends, the position carries on and the axes stay
        return np.stack([frames[:-1], steps], axis=1)


def _as_edges(width: ArrayLike, count: int) -> Array:
    """A number, widths (count,) or edges (count, 2), as edges (count, 2)."""
    width = np.asarray(width, float)
    if width.shape not in {(), (count,), (count, 2)}:
        raise InputError(f"width has the shape {width.shape}. Give a number, ({count},) or ({count}, 2).")
    if not (np.isfinite(width) & (width >= 0)).all():
        raise InputError("a width is negative or not finite. Give metres, from 0 up.")
    return np.broadcast_to(width if width.ndim == 2 else width[..., None] / 2, (count, 2))


def _is_distinct(points: Array) -> Array:
    """Whether each point differs from the one before it."""
    distances = polyline.distances(points)
    return np.r_[True, np.diff(distances) > MIN_SPACING_SHARE * distances[-1]]


def _interpolating_spline(knots: Array, values: Array, closed: bool) -> "scipy.interpolate.CubicSpline":
    return scipy.interpolate.CubicSpline(knots, values, bc_type="periodic" if closed else "not-a-knot")


def _subdivided(spline: "scipy.interpolate.CubicSpline", knots: Array) -> Array:
    """The knots, with each span divided evenly into parts that turn by less than `MAX_SPAN_TURN_RAD`."""
    spans = np.diff(knots)
    ends_and_middles = knots[:-1, None] + spans[:, None] * [0, 0.5, 1]
    tangents = unit(spline(ends_and_middles, 1))
    cosines = np.clip(dot(tangents[:, 1:], tangents[:, :-1]), -1, 1)
    turns = np.arccos(cosines).sum(axis=1)
    part_counts = (turns // MAX_SPAN_TURN_RAD).astype(int) + 1
    span, part = ragged(part_counts)
    return np.r_[knots[span] + spans[span] * part / part_counts[span], knots[-1]]


def _arc_lengths(spline: "scipy.interpolate.CubicSpline", parameters: Array, dimensions: int = 3) -> Array:
    """The arc length (N,) up to each parameter, by Gauss–Legendre quadrature. Two `dimensions` measure in plan."""
    nodes, weights = np.polynomial.legendre.leggauss(QUADRATURE_POINTS)
    half_spans = np.diff(parameters) / 2
    velocities = spline(parameters[:-1, None] + half_spans[:, None] * (1 + nodes), 1)
    speeds = norm(velocities[..., :dimensions])
    return np.r_[0, np.cumsum(half_spans * (speeds @ weights))]
