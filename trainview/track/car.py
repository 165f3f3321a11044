"""A car's proportions, in car lengths, and the size of car that suits a track."""

import numpy as np

from trainview.track.spline import Track

WIDTH = 0.25
HEIGHT = 0.25
PITCH = 1.1  # from one car's centre to the next: a car and its gap
BOGIE = 0.35  # from the centre to each bogie
DECK_WIDTH = 0.5
DECK_DEPTH = 0.08

MIN_RADIUS = 1.8  # in a tighter curve than about 1.5, the inner corners of coupled cars meet
USUAL_RADIUS = 2.5  # the default car takes the track's tight curves at this radius
TIGHT = 2  # the percentile of radius that counts as "the tight curves", so that one kink does not
LAP_RANGE = (60, 3000)  # a lap, in default cars: room for a train, and no speck on a jittery line
LONGEST = 5.0  # metres: on a full-size circuit the default car is a full-size one
ROAD_SHARE = 1.0  # of a road's width: the longest default car, which then takes a quarter of the road


def default_length(track: Track) -> float:
    """The default car's length in metres, to two significant figures."""
    bend = np.percentile(track.curvature(track.stations(track.length / 8000)), 100 - TIGHT)
    length = min(1 / (USUAL_RADIUS * max(bend, 1e-12)), ROAD_SHARE * (track.width or np.inf), LONGEST)
    return float(f"{np.clip(length, track.length / LAP_RANGE[1], track.length / LAP_RANGE[0]):.2g}")


def deck_width(track: Track, car_length: float) -> float:
    return max(track.width or 0, DECK_WIDTH * car_length)
