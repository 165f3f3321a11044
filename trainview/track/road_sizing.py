"""Widening a line into a road to drive on, with a car small enough that neighbouring parts stay apart."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from trainview.track import car
from trainview.track.crossings import Crossing, find_crossings
from trainview.track.spline import Track

ROAD_WIDTH_CARS = 2.4  # five car widths, which leaves room to slide and to turn round
NARROWS_CARS = 1.8  # where a road narrows, the car still has room to turn round
VERGE_CARS = 0.3  # between neighbouring parts of the road
CAR_SCALE = 1.3  # times the default car: one car takes a tighter curve than a train, and a lap is over sooner
SHRINK_FACTORS = 0.9 ** np.arange(16)  # tried in turn, down to a fifth
MAX_LAP_CARS = 6000  # a longer lap takes too long to drive
MAX_PITCH_SINE = 0.6  # a steeper line cannot be driven in plan
MIN_TILT_COSINE = 0.7  # nor can one that leans by more than about 45°
MIN_CROSSING_RAD = 0.15  # a shallower crossing is taken as this, or its overlap would have no end
OVERLAP_MARGIN = 1.5  # allows for roads that curve as they cross


def widened(track: Track, car_length: float) -> Track:
    """The road to drive on: the track's own, made wider where this car needs it."""
    needed = ROAD_WIDTH_CARS * car_length
    if track.edge_shares is None:
        return replace(track, width=max(track.width or 0, needed))
    shortfall = max(needed - (track.width or 0), 0)
    return track.with_edges(
        np.maximum(track.edges(track.knots) + shortfall / 2, NARROWS_CARS * car_length / 2)
    )


def is_drivable(track: Track) -> bool:
    """Whether the track is level enough for physics that works in plan."""
    pitch_sine = np.abs(track.tangent(track.knots)[:, 2]).max()
    tilt_cosine = track.up(track.knots)[:, 2].min()
    return bool(pitch_sine < MAX_PITCH_SINE and tilt_cosine > MIN_TILT_COSINE)


def driving_length(track: Track) -> float:
    """The default car's length for driving, in metres.

    Where parts of the road touch whatever the car's size, as in a GPS log, they are left to merge.
    """
    preferred = CAR_SCALE * car.default_length(track)
    if track.width:
        return min(preferred, track.width / ROAD_WIDTH_CARS, (track.narrow_width or np.inf) / NARROWS_CARS)
    crossings = find_crossings(track)
    for car_length in preferred * SHRINK_FACTORS:
        if car_length * MAX_LAP_CARS > track.length and not _road_merges(track, car_length, crossings):
            return car_length
    return preferred


def _road_merges(track: Track, car_length: float, crossings: Sequence[Crossing]) -> bool:
    """Whether the road for this car would touch itself anywhere but at a crossing."""
    min_spacing = (ROAD_WIDTH_CARS + VERGE_CARS) * car_length
    s = track.stations(car_length / 2)
    pairs = s[KDTree(track.position(s)).query_pairs(min_spacing, output_type="ndarray")]
    # Places that are nearer than this along the line are in the same bend.
    pairs = pairs[track.separation(pairs[:, 0], pairs[:, 1]) > np.pi * min_spacing]
    for crossing in crossings:
        overlap = OVERLAP_MARGIN * min_spacing / np.sin(max(crossing.angle, MIN_CROSSING_RAD))
        passes = np.array([crossing.first, crossing.second])
        for ordered in (passes, passes[::-1]):
            pairs = pairs[track.separation(pairs, ordered).max(axis=1) > overlap]
    return len(pairs) > 0
