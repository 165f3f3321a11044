"""Stage 6: a route, good to a pixel or so, is moved to the true middle of the ink.

The ink is sampled across the line at every step. Where both its edges are found the usual distance
apart, their midpoint is trusted; at crossings and blots the curve glides through on its own bend.
"""

import numpy as np
from scipy import ndimage

from trainview.arrays import Array
from trainview.track import polyline

STEP = 0.25  # line widths between samples, though never under a pixel
LOOK = 1.1  # line widths searched on either side for an edge
EVEN = 0.12  # share by which a width may differ from its neighbours' and still be the line's own
REACH = 1.7  # samples over which the curve is smoothed


def centred(points: Array, closed: bool, width: float, ink: Array) -> tuple[Array, float]:
    """The centre line, evenly sampled, and the line's median width."""
    step, edge = max(STEP * width, 1.5), "wrap" if closed else "reflect"
    points = polyline.smooth(polyline.resample(points, closed, step), closed, REACH)
    for _ in range(2):
        across = polyline.tangents(points, closed) @ [[0, 1], [-1, 0]]
        left, right = (_edge(ink, points, way * across, LOOK * width + 1.5) for way in (1, -1))
        found = np.isfinite(left + right)
        if found.mean() < 0.2:
            break
        width = float(np.median((left + right)[found]))
        widths = np.where(found, left + right, width)
        usual = ndimage.median_filter(widths, min(41, len(points)), mode=edge)
        trusted = found & (np.abs(widths - usual) < EVEN * usual + 0.3)
        trusted = ndimage.minimum_filter1d(trusted, 3, mode=edge)
        points = points + across * np.where(trusted, (left - right) / 2, 0)[:, None]
        points = polyline.smooth(points, closed, REACH, np.where(trusted, 1, 0.01))
        points = polyline.resample(points, closed, step)
    if not closed:
        tips, outward = points[[0, -1]], polyline.tangents(points, closed)[[0, -1]] * [[-1], [1]]
        beyond = np.nan_to_num(_edge(ink, tips, outward, 2 * width + 2)) - width / 2
        tips = tips + outward * np.maximum(beyond, 0)[:, None]
        points = polyline.resample(np.vstack([tips[0], points, tips[1]]), closed, step)
    return points, width


def _edge(ink: Array, points: Array, outward: Array, limit: float) -> Array:
    """How far from each point the ink falls through one half; NaN if it never does, or none is there."""
    offsets = np.linspace(0, limit, 24)
    x, y = (points[:, None] + outward[:, None] * offsets[:, None]).transpose(2, 0, 1)
    profile = ndimage.map_coordinates(ink, [y, x], np.float32, order=1) - 0.5
    out = (profile < 0).argmax(axis=1)
    before, after = (profile[np.arange(len(points)), out - back] for back in (1, 0))
    return np.where(out > 0, (out + after / np.maximum(before - after, 1e-6)) * offsets[1], np.nan)
