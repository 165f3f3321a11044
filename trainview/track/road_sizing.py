"""Widening a line into a road to drive on, with a car small enough that neighbouring runs stay apart."""

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array
from trainview.track import car
from trainview.track.crossings import find_crossings
from trainview.track.spline import Track

# In car lengths:
WIDTH = 2.4  # five car widths, which leaves room to slide and to turn round
VERGE = 0.3  # between neighbouring runs
ROOMY = 1.3  # times the default car: one car takes a tighter curve than a train, and a lap is over sooner
MAX_LAP_CARS = 6000
STEEPEST = 0.6  # a steeper line cannot be driven in plan
SHRINKS = 0.9 ** np.arange(16)


def road_width(track: Track, car_length: float) -> float:
    return max(track.width or 0, WIDTH * car_length)


def is_drivable(track: Track) -> bool:
    return bool(
        np.abs(track.tangent(track.knots)[:, 2]).max() < STEEPEST and track.up(track.knots)[:, 2].min() > 0.7
    )


def driving_length(track: Track) -> float:
    """The default car for driving. Where runs touch whatever its size, as in a GPS log, they are left to merge."""
    usual = min(ROOMY * car.default_length(track), (track.width or np.inf) / WIDTH)
    sizes = (size for size in usual * SHRINKS if size * MAX_LAP_CARS > track.length)
    passes = np.reshape([(c.first, c.second, c.angle) for c in find_crossings(track)], (-1, 3))
    return usual if track.width else next((size for size in sizes if not _merges(track, size, passes)), usual)


def _merges(track: Track, size: float, passes: Array) -> bool:
    reach = (WIDTH + VERGE) * size
    at = track.stations(size / 2)
    pairs = at[KDTree(track.position(at)).query_pairs(reach, output_type="ndarray")]

    def apart(a: Array, b: Array | float) -> Array:
        return np.minimum(np.abs(a - b), track.length - np.abs(a - b) if track.closed else np.inf)

    pairs = pairs[apart(*pairs.T) > np.pi * reach]  # nearer along the line than that is the same bend
    for first, second, angle in passes:
        overlap = 1.5 * reach / np.sin(max(angle, 0.15))
        for a, b in ((first, second), (second, first)):
            pairs = pairs[np.maximum(apart(pairs[:, 0], a), apart(pairs[:, 1], b)) > overlap]
    return bool(len(pairs))
