"""Stage 8: a route, good to a pixel or so, is moved to the true middle of the ink.

The ink is sampled across the line at every step. Where both its edges are found the usual distance
apart, their midpoint is trusted; at crossings and blots the curve glides through on its own bend.
"""

import numpy as np
from scipy import ndimage

from trainview.arrays import Array
from trainview.tracing.ink import HALF
from trainview.track import polyline

STEP = 0.18  # line widths between samples, though never under 1.5 pixels
LOOK = 1.1  # line widths searched on either side for an edge
EVEN = 0.12  # share by which a width may differ from its neighbours' and still be the line's own
REACH = 1.7  # samples over which the curve is smoothed
DOUBTED = 0.02  # the weight of a point whose edges are not both found, in the first pass
HAIRPIN = np.radians(110)  # turned within two widths either way
PASSES = 8  # at most; a hairpin's tip moves half a width in each


def centred(points: Array, closed: bool, width: float, ink: Array) -> tuple[Array, float]:
    """The centre line, evenly sampled, and the line's median width."""
    step, edge = max(STEP * width, 1.5), "wrap" if closed else "reflect"
    points = polyline.smooth(polyline.resample(points, closed, step), closed, REACH)
    for done in range(PASSES):
        heading = polyline.tangents(points, closed)
        across = heading @ [[0, 1], [-1, 0]]
        left, right = (_edge(ink, points, way * across, width / 2, LOOK * width + 1.5) for way in (1, -1))
        found = np.isfinite(left + right)
        if found.mean() < 0.2:
            break
        width = float(np.median((left + right)[found]))
        widths = np.where(found, left + right, width)
        usual = ndimage.median_filter(widths, min(round(14 * width / step) | 1, len(points)), mode=edge)
        trusted = found & (np.abs(widths - usual) < EVEN * usual + 0.3)
        trusted = ndimage.minimum_filter1d(trusted, 3, mode=edge)
        shift = np.where(trusted, (left - right) / 2, 0)

        # In a hairpin the two legs merge, and only the outer edge tells where the middle is.
        bend = np.angle((np.roll(heading, -1, axis=0) @ [1, 1j]) * (heading @ [1, -1j]))
        bend[-1] *= closed
        turned = ndimage.convolve1d(bend, np.ones(round(4 * width / step) | 1), mode=edge)
        outward = np.where(turned > 0, usual / 2 - right, left - usual / 2)
        merged = (np.abs(turned) > HAIRPIN) & ~trusted & np.isfinite(outward)
        shift[merged] = outward[merged]

        # Where another run lies alongside, so does the one edge that there is.
        lone = np.where(np.isfinite(left), left - usual / 2, usual / 2 - right)
        beside = (np.isfinite(left) ^ np.isfinite(right)) & ~merged
        beside = ndimage.minimum_filter1d(beside, round(1.5 * width / step) | 1, mode=edge)
        shift[beside], merged = lone[beside], merged | beside

        points = polyline.smooth(
            points + across * shift[:, None],
            closed,
            REACH,
            np.where(trusted | merged, 1, 1.0 if done else DOUBTED),
        )
        points = polyline.resample(points, closed, step)
        if done and np.abs(shift[merged]).max(initial=0) < 0.1 * width:
            break
    if not closed:
        tips, outward = points[[0, -1]], polyline.tangents(points, closed)[[0, -1]] * [[-1], [1]]
        beyond = np.nan_to_num(_edge(ink, tips, outward, width / 2, 2 * width + 2)) - width / 2
        tips = tips + outward * np.maximum(beyond, 0)[:, None]
        points = polyline.resample(np.vstack([tips[0], points, tips[1]]), closed, step)
    return points, width


def _edge(ink: Array, points: Array, outward: Array, expected: float, limit: float) -> Array:
    """How far from each point the ink falls through a half, nearest to where `expected`; NaN if it never does."""
    offsets = np.linspace(0, limit, 24)
    x, y = (points[:, None] + outward[:, None] * offsets[:, None]).transpose(2, 0, 1)
    profile = ndimage.map_coordinates(ink, [y, x], np.float32, order=1) - (HALF - 0.5)
    before, after = profile[:, :-1], profile[:, 1:]
    falls = (before >= 0) & (after < 0)
    places = offsets[:-1] + offsets[1] * before / np.where(falls, before - after, 1)
    nearest = np.where(falls, np.abs(places - expected), np.inf).argmin(axis=1)
    return np.where(falls.any(axis=1), places[np.arange(len(points)), nearest], np.nan)
