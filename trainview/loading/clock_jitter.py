"""Some loggers stamp a GPS fix when it arrives, not when it was taken. The path is right, but the car lurches."""

import numpy as np
import scipy

from trainview.analysis.odometry import integrate
from trainview.arrays import Array
from trainview.track import polyline

JITTER_S = 0.25  # the width of a Gaussian. Slower differences between speed and position are left alone
MIN_ROWS = 200  # fewer do not tell jitter from driving
ROUGH_PERCENTILE = 99  # of the accelerations: jitter may come in bursts, and one bad fix is not jitter
MIN_GAIN = 5  # times smoother. A logged speed that is coarse or late gains nothing, and is not trusted


def without_clock_jitter(times: Array, points: Array, speeds: Array) -> Array:
    """Points (N, 2 or 3) with no gap, slid along their own path so that they keep pace with the logged speeds (N,).

    This is a complementary filter: the distance's slow part is the positions', and its quick part is the speeds'.
    The points are left as they are unless that makes the motion far smoother.
    """
    if len(times) < MIN_ROWS:
        return points
    distances = polyline.distances(points[:, :2])
    counted = integrate(speeds, times)
    sigma = JITTER_S / np.median(np.diff(times))
    steady = counted + scipy.ndimage.gaussian_filter1d(distances - counted, sigma, mode="nearest")
    if _roughness(times, distances) <= MIN_GAIN * _roughness(times, steady):
        return points
    return polyline.interpolate(steady, distances, points)


def _roughness(times: Array, distances: Array) -> float:
    """A large change of speed from one step to the next."""
    speeds = np.diff(distances) / np.diff(times)
    return float(np.percentile(np.abs(np.diff(speeds)), ROUGH_PERCENTILE))
