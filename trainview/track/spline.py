"""A track: a cubic spline whose parameter is the distance along it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import CubicSpline

from trainview.arrays import Array, axes_from, cross, dot, norm, ragged, unit
from trainview.errors import InputError
from trainview.formatting import metres
from trainview.plan_view import sketch
from trainview.track import polyline
from trainview.track.frames import up_vectors

SPAN_TURN = np.radians(3)  # spans that turn less than this are travelled at very nearly unit speed
TABLE_ROWS = 40_000
SAME_POINT = 1e-9  # of the length: points closer than this are one point


@dataclass(frozen=True, eq=False, repr=False)
class Track:
    """A smooth line in metres, z up.

    Methods take a distance `s`, or an array of them of any shape. A closed track repeats for ever
    in both directions; an open one carries straight on past its ends.
    """

    knots: Array
    spline: CubicSpline
    closed: bool
    width: float | None = None
    """A road's width. A drawn stroke has none, and becomes rails."""
    banking: Array | None = None
    """Up vectors at the knots, where a file gives them. Otherwise cars stay as level as they can."""

    @classmethod
    def from_points(
        cls, points: ArrayLike, closed: bool, width: float | None = None, ups: Array | None = None
    ) -> Self:
        """The spline through (N, 2) or (N, 3) points, in order, banked by an up vector for each if given."""
        points = np.asarray(points, float)
        points = polyline.joined(np.pad(points, ((0, 0), (0, 3 - points.shape[1]))), closed)
        along = polyline.distances(points)
        distinct = np.r_[True, np.diff(along) > SAME_POINT * along[-1]]
        points = points[distinct]
        if len(points) < (4 if closed else 2):
            raise InputError("there are too few different points. A line needs two, and a loop three.")
        if closed:
            points[-1] = points[0]

        chords = polyline.distances(points)
        draft = CubicSpline(chords, points, bc_type="periodic" if closed else "natural")
        at = _subdivided(draft, chords)
        points = np.vstack([draft(at[:-1]), points[-1]])
        knots = _arc_lengths(draft, at)
        if ups is not None:
            ups = polyline.interpolate(at, chords, polyline.joined(ups, closed)[distinct])
            ups = axes_from(draft(at, 1), ups)[..., 2]
        return cls(knots, _through(knots, points, closed), closed, width, ups)

    def resampled(self, at: Array, points: Array | None = None) -> "Track":
        """The same kind of track through its places `at`, in that order, or through `points` instead of them."""
        ups = None if self.banking is None else self.up(at)
        return Track.from_points(
            self.position(at) if points is None else points, self.closed, self.width, ups
        )

    def moved(self, to: Callable[[Array], Array], scale: float = 1) -> "Track":
        """With its points moved by a function, which makes it `scale` times as large."""
        track = self.resampled(self.nodes, to(self.points))
        return replace(track, width=self.width and self.width * scale)

    @property
    def length(self) -> float:
        return float(self.knots[-1])

    @property
    def plan_length(self) -> float:
        """The length seen from above."""
        return float(_arc_lengths(self.spline, self.knots, dimensions=2)[-1])

    @property
    def nodes(self) -> Array:
        """The distances of `points`."""
        return self.knots[:-1] if self.closed else self.knots

    @property
    def points(self) -> Array:
        """The points that define the spline, (N, 3); a loop's first is not repeated."""
        return self.spline(self.nodes)

    def position(self, s: ArrayLike) -> Array:
        if self.closed:
            return self.spline(s)
        inside = self._inside(s)
        return self.spline(inside) + (s - inside)[..., None] * self.spline(inside, 1)

    def tangent(self, s: ArrayLike) -> Array:
        return unit(self.spline(self._inside(s), 1))

    def up(self, s: ArrayLike) -> Array:
        return self.up_spline(self._inside(s))

    def axes(self, s: ArrayLike) -> Array:
        """Rotation matrices (..., 3, 3) whose columns are forward, left and up."""
        return axes_from(self.tangent(s), self.up(s))

    def frames(self, s: ArrayLike) -> tuple[Array, Array]:
        """`position` and `axes` from a table: a little less exact, and ten times as quick for a few places."""
        table, share = self._table, np.asarray(s) / self.length
        share = (share % 1 if self.closed else share) * TABLE_ROWS
        row = np.minimum(np.maximum(share.astype(int), 0), TABLE_ROWS - 1)
        values = table[row, 0] + table[row, 1] * (share - row)[..., None, None]
        return values[..., 0], values[..., 1:]

    def curvature(self, s: ArrayLike) -> Array:
        velocity, acceleration = (self.spline(self._inside(s), order) for order in (1, 2))
        return norm(cross(velocity, acceleration)) / norm(velocity) ** 3

    def stations(self, step: float) -> Array:
        """Even distances, about `step` apart, that cover the track once."""
        return polyline.stations(self.length, step, self.closed)

    def __repr__(self) -> str:
        return f"<Track: {'closed' if self.closed else 'open'}, {metres(self.length)}>"

    def _repr_png_(self) -> bytes:
        return sketch([self.position(np.linspace(0, self.length, 8000))])

    def _inside(self, s: ArrayLike) -> Array:
        return np.asarray(s) if self.closed else np.clip(s, 0, self.length)

    @cached_property
    def _table(self) -> Array:
        at = np.linspace(0, self.length, TABLE_ROWS + 1)
        rows = np.concatenate([self.position(at)[..., None], self.axes(at)], axis=-1)
        steps = np.diff(rows, axis=0)
        steps[[0, -1], :, 1:] *= self.closed  # so that an open track carries straight on
        return np.stack([rows[:-1], steps], axis=1)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_table"}

    @cached_property
    def up_spline(self) -> CubicSpline:
        given = self.banking
        up = up_vectors(self.tangent(self.knots), self.knots, self.closed) if given is None else given.copy()
        if self.closed:
            up[-1] = up[0]
        return _through(self.knots, up, self.closed)


def _through(knots: Array, values: Array, closed: bool) -> CubicSpline:
    return CubicSpline(knots, values, bc_type="periodic" if closed else "not-a-knot")


def _subdivided(spline: CubicSpline, knots: Array) -> Array:
    """The knots, with more of them inside spans that turn far."""
    spans = np.diff(knots)
    heading = unit(spline(knots[:-1, None] + spans[:, None] * [0, 0.5, 1], 1))
    turn = np.arccos(np.clip(dot(heading[:, 1:], heading[:, :-1]), -1, 1)).sum(axis=1)
    parts = (turn // SPAN_TURN).astype(int) + 1
    span, part = ragged(parts)
    return np.r_[knots[span] + spans[span] * part / parts[span], knots[-1]]


def _arc_lengths(spline: CubicSpline, at: Array, dimensions: int = 3) -> Array:
    nodes, weights = np.polynomial.legendre.leggauss(3)
    half = np.diff(at) / 2
    speed = norm(spline(at[:-1, None] + half[:, None] * (1 + nodes), 1)[..., :dimensions])
    return np.r_[0, np.cumsum(half * (speed @ weights))]
