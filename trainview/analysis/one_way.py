"""Runs that come back along an open course, as from a hill climb."""

import numpy as np

from trainview.analysis.matching import extent_of
from trainview.analysis.stints import Stint
from trainview.arrays import Array, as_complex
from trainview.track.map_matching import map_match
from trainview.track.spline import Track

MIN_RETURN = 0.3  # of the course: a shorter way back may be a spin or a wrong turn
RETRACED_SAMPLES = 1000
RETRACED_EXTENTS = 0.01  # the way back lies this near to the way out,
RETRACED_SHARE = 0.9  # over this much of the course


def outward_legs(stint: Stint, track: Track) -> list[Stint]:
    """The parts of a stint between its drives back along an open track. With no such parts, it is the whole."""
    along = map_match(track, stint.plan)
    reach = MIN_RETURN * track.length
    legs = []
    start = 0
    while start < len(along) - 1:
        top = start + _first_peak(along[start:], reach)
        if along[top] - along[start] > reach:
            legs.append(stint.part(start, top + 1))
        start = top + _first_peak(-along[top:], reach)
    return legs or [stint]


def _first_peak(values: Array, fall: float) -> int:
    """The index of the highest value before they first drop by `fall`; or the last index, if they never do."""
    has_dropped = np.maximum.accumulate(values) - values > fall
    return int(values[: has_dropped.argmax()].argmax()) if has_dropped.any() else len(values) - 1


def is_out_and_back(track: Track) -> bool:
    """Whether nearly every place on it is passed in both directions."""
    stations = np.linspace(0, track.length, RETRACED_SAMPLES)
    places, directions = as_complex(track.position(stations)), as_complex(track.tangent(stations))
    is_near = np.abs(places[:, None] - places) < RETRACED_EXTENTS * extent_of(track)
    is_opposed = (directions[:, None] * directions.conj()).real < 0
    return bool((is_near & is_opposed).any(axis=1).mean() > RETRACED_SHARE)
