"""A car's proportions, and the size of car that suits a track."""

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array
from trainview.track.spline import MIN_CURVATURE, Track

# In car lengths:
WIDTH = 0.25
HEIGHT = 0.25
PITCH = 1.1  # from one car's centre to the next: a car and its gap
BOGIE = 0.35  # from the centre to each bogie
DECK_WIDTH = 0.5
DECK_DEPTH = 0.08
MIN_RADIUS = 1.8  # in a tighter curve than about 1.5, the inner corners of coupled cars meet
DEFAULT_RADIUS = 2.5  # the default car takes the track's tight curves at this radius

TIGHT_CURVE_PERCENTILE = 98  # of curvature; below 100, so that one kink does not set the size
CURVATURE_SAMPLES = 8000
MIN_LAP_CARS = 60  # leaves room for a train
MAX_LAP_CARS = 3000  # on a jittery line the car would otherwise be too small to see
MAX_DEFAULT_LENGTH_M = 5.0  # on a full-size circuit the default car is a full-size one
MAX_LENGTH_ROAD_WIDTHS = 1.0  # a car this long takes a quarter of the road's width


def default_length(track: Track) -> float:
    """The default car's length in metres, to two significant figures: the longest that suits the curves."""
    curvatures = track.curvature(track.stations(track.length / CURVATURE_SAMPLES))
    tight_curvature = max(np.percentile(curvatures, TIGHT_CURVE_PERCENTILE), MIN_CURVATURE)
    fits_curves = 1 / (DEFAULT_RADIUS * tight_curvature)
    fits_road = MAX_LENGTH_ROAD_WIDTHS * (track.narrow_width or track.width or np.inf)
    length = min(fits_curves, fits_road, MAX_DEFAULT_LENGTH_M)
    length = np.clip(length, track.length / MAX_LAP_CARS, track.length / MIN_LAP_CARS)
    return float(f"{length:.2g}")


def deck_edges(track: Track, car_length: float, s: ArrayLike) -> Array:
    """The left and right edges (..., 2) in metres of the surface under the cars: the road's, or enough for rails."""
    return np.maximum(track.edges(s), DECK_WIDTH * car_length / 2)


def deck_span(track: Track, car_length: float, s: ArrayLike) -> tuple[Array, Array]:
    """How far to the left of the line the deck's middle is, and the deck's half width: each (...), in metres."""
    left, right = np.moveaxis(deck_edges(track, car_length, s), -1, 0)
    return (left - right) / 2, (left + right) / 2
