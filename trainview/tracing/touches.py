"""Telling two runs that touch from two that cross.

Both leave one merged stretch of ink. Where runs really cross at a shallow angle, that stretch narrows to
a single line's width. If it never does, they only lean on each other, and each keeps to its own side.
"""

import numpy as np

from trainview.arrays import Array, dot, unit
from trainview.tracing.masks import look_up
from trainview.track import polyline
from trainview.track.crossings import find_crossings
from trainview.track.spline import Track

SHALLOW = np.radians(80)
BENT = np.radians(35)  # within five widths: a run that turns less goes straight
ABREAST = 1.1  # times the waist that a true crossing of the same angle would have
CLEARLY_ABREAST = 1.45  # or this, for runs that both go straight


def untangled(points: Array, closed: bool, width: float, mask: Array) -> Array:
    """The route with any false crossing between opposing runs undone, by reversing the loop between."""
    for _ in range(4):
        points = polyline.resample(points, closed, max(width / 4, 1.5))
        track = Track.from_points(points, closed)
        passes = ((c.first, c.second) for c in find_crossings(track) if c.angle < SHALLOW)
        false = next((both for both in passes if _lean(track, both, width, mask)), None)
        if false is None:
            break
        first, second = np.searchsorted(polyline.distances(points), false)
        points[first:second] = points[first:second][::-1].copy()
    return points


def _lean(track: Track, passes: tuple[float, float], width: float, mask: Array) -> bool:
    one, other = track.tangent(passes)[:, :2]
    before, after = (track.tangent(np.add(passes, way * 2.5 * width)) for way in (-1, 1))
    abreast = ABREAST if dot(before, after).min() < np.cos(BENT) else CLEARLY_ABREAST
    if one @ other > 0:
        return False
    along = unit(one - other)
    steps = np.arange(-2 * width, 2 * width, 0.5)
    # Sections across both runs together, taken midway between them.
    onward = np.linspace(-3 * width, 3 * width, 25)
    middles = (track.position(passes[0] + onward) + track.position(passes[1] - onward))[:, :2] / 2
    inked = look_up(mask, middles[:, None] + steps[:, None] * [-along[1], along[0]])
    return bool(inked.sum(axis=1).min() / 2 > abreast * width / (one @ along) + 1)
