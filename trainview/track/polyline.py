"""Ordered points as a curve: measuring, resampling and smoothing.

A closed polyline does not repeat its first point.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from trainview.arrays import Array, dot, norm, unit


def joined(points: Array, closed: bool) -> Array:
    """The points, with the first repeated at the end if they form a loop."""
    return np.concatenate([points, points[:1]]) if closed else points


def distances(points: Array, closed: bool = False) -> Array:
    """The distance along the line to each of `joined(points, closed)`."""
    return np.r_[0, np.cumsum(norm(np.diff(joined(points, closed), axis=0)))]


def interpolate(at: Array, known: Array, values: Array) -> Array:
    """`np.interp` for each column of `values`."""
    return np.stack([np.interp(at, known, column) for column in values.T], axis=-1)


def stations(length: float, step: float, closed: bool) -> Array:
    """Even distances, about `step` apart, that cover a line once."""
    return np.linspace(0, length, max(round(length / step), 4) + (not closed), endpoint=not closed)


def resample(points: Array, closed: bool, step: float) -> Array:
    along = distances(points, closed)
    return interpolate(stations(along[-1], step, closed), along, joined(points, closed))


def tangents(points: Array, closed: bool) -> Array:
    if closed:
        return unit(np.roll(points, -1, axis=0) - np.roll(points, 1, axis=0))
    return unit(np.gradient(points, axis=0))


def turns(points: Array, closed: bool) -> Array:
    """The unsigned angle turned at each point; none at the ends of an open line."""
    heading = unit(np.roll(points, -1, axis=0) - points)
    angles = np.arccos(np.clip(dot(heading, np.roll(heading, 1, axis=0)), -1, 1))
    if not closed:
        angles[[0, -1]] = 0
    return angles


def differences(count: int, order: int, closed: bool) -> sparse.csr_array:
    """The matrix that takes finite differences of `count` values, round the seam if closed."""
    rows = np.arange(count if closed else count - order)
    stencil = np.diff(np.eye(order + 1), order, axis=0)[0]
    columns = (rows[:, None] + np.arange(order + 1)) % count
    entries = np.tile(stencil, len(rows)), (rows.repeat(order + 1), columns.ravel())
    return sparse.csr_array(entries, shape=(len(rows), count))


def smooth(points: Array, closed: bool, reach: float, trust: Array | None = None, order: int = 3) -> Array:
    """The curve that best trades closeness to evenly spaced points against roughness (Whittaker).

    `reach` is the smoothing's half-width in points. The curve glides past points of low `trust`.
    Order 3 resists changes of curvature, so arcs keep their radius; order 2 resists curvature.
    """
    trust = np.ones(len(points)) if trust is None else trust
    rough = differences(len(points), order, closed)
    system = sparse.diags_array(trust) + reach ** (2 * order) * (rough.T @ rough)
    middle = points.mean(axis=0)
    return spsolve(system.tocsc(), trust[:, None] * (points - middle)).reshape(points.shape) + middle
