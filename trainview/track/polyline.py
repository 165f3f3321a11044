"""Ordered points (N, D) as a curve: measuring, resampling and smoothing.

A closed polyline does not repeat its first point.
"""

from typing import Literal

import numpy as np
import scipy

from trainview.arrays import Array, dot, norm, unit

MIN_INTERVALS = 4  # between stations, so that even a tiny line has enough points for a cubic spline


def with_closing_point(points: Array, closed: bool) -> Array:
    """The points, with the first repeated at the end if they form a loop."""
    return np.concatenate([points, points[:1]]) if closed else points


def distances(points: Array, closed: bool = False) -> Array:
    """The cumulative chord length at each of `with_closing_point(points, closed)`, from 0."""
    chords = norm(np.diff(with_closing_point(points, closed), axis=0))
    return np.r_[0, np.cumsum(chords)]


def interpolate(at: Array, known: Array, values: Array) -> Array:
    """`np.interp` for each column: `values` (N, D) at `known` (N,) give (..., D) at `at` (...)."""
    return np.stack([np.interp(at, known, column) for column in values.T], axis=-1)


def stations(length: float, step: float, closed: bool) -> Array:
    """Even distances, about `step` apart, that cover a line once. A loop's end is its start, and is left out."""
    intervals = max(round(length / step), MIN_INTERVALS)
    if closed:
        return np.linspace(0, length, intervals, endpoint=False)
    return np.linspace(0, length, intervals + 1)


def resample(points: Array, closed: bool, step: float) -> Array:
    """Evenly spaced points on the polyline, about `step` apart."""
    known = distances(points, closed)
    return interpolate(stations(known[-1], step, closed), known, with_closing_point(points, closed))


def tangents(points: Array, closed: bool) -> Array:
    """Unit tangents (N, D), by central differences."""
    if closed:
        return unit(np.roll(points, -1, axis=0) - np.roll(points, 1, axis=0))
    return unit(np.gradient(points, axis=0))


def turn_angles(points: Array, closed: bool) -> Array:
    """The unsigned angle (N,) turned at each point, in radians. It is 0 at the ends of an open line."""
    outgoing = unit(np.roll(points, -1, axis=0) - points)
    incoming = np.roll(outgoing, 1, axis=0)
    angles = np.arccos(np.clip(dot(outgoing, incoming), -1, 1))
    if not closed:
        angles[[0, -1]] = 0
    return angles


def filter_mode(closed: bool) -> Literal["wrap", "nearest"]:
    """How a `scipy.ndimage` filter should extend values along a line past its ends."""
    return "wrap" if closed else "nearest"


def differences(count: int, order: int, closed: bool) -> "scipy.sparse.csr_array":
    """The matrix that takes finite differences of `count` values, round the seam if closed."""
    rows = np.arange(count if closed else count - order)
    columns = (rows[:, None] + np.arange(order + 1)) % count
    stencil = np.diff(np.eye(order + 1), order, axis=0)[0]
    values = np.tile(stencil, len(rows))
    indices = rows.repeat(order + 1), columns.ravel()
    return scipy.sparse.csr_array((values, indices), shape=(len(rows), count))


def smooth(points: Array, closed: bool, reach: float, trust: Array | None = None, order: int = 3) -> Array:
    """Evenly spaced points through a Whittaker smoother (Eilers, "A perfect smoother", 2003).

    It minimises the squared distance from the points, weighted by `trust` (N,), plus the squared
    differences of this `order`. Order 3 resists changes of curvature, so arcs keep their radius;
    order 2 resists curvature. `reach` is the bandwidth, in points.
    """
    weights = np.ones(len(points)) if trust is None else trust
    roughness = differences(len(points), order, closed)
    system = scipy.sparse.diags_array(weights) + reach ** (2 * order) * (roughness.T @ roughness)
    centroid = points.mean(axis=0)  # far from the origin, the solution would lose its precision
    solution = scipy.sparse.linalg.spsolve(system.tocsc(), weights[:, None] * (points - centroid))
    return solution.reshape(points.shape) + centroid
