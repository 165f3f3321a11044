"""Taking a GPS receiver's offset and slow drift out of its positions.

An offset moves a whole lap one way, so it shows on both sides of the course at once. A change of line moves one
corner. The drift is fitted to how far the path lies from the usual line, and what only one corner shows is left.
"""

from collections.abc import Sequence

import numpy as np

from trainview.analysis.matching import Match
from trainview.analysis.slow_fit import fit_slow_errors
from trainview.analysis.usual_lap import UsualLap
from trainview.arrays import as_complex, as_points
from trainview.track import polyline
from trainview.track.spline import Track

ROUNDS = 3  # the usual line and the drift each depend on the other
SAMPLES_PER_LAP = 100
OBSERVATIONS_PER_LAP = 25  # a line changes about once between corners
KNOTS_PER_LAP = 5
KNOT_SPACING_RANGE_S = (6, 120)
STEP_RANGE_M = (np.full(2, 0.03), np.full(2, 4.0))  # of the drift, from one knot to the next
MIN_SIGMA_M = 0.05
MAX_DRIFT_M = 20  # further from the usual line, it is on another road
MIN_LAP_SHARE = 0.3  # less does not face enough ways to show an offset


def without_drift(matches: Sequence[Match], track: Track) -> tuple[list[Match], UsualLap]:
    """The matches in one frame, and their usual lap. Positions that are not from GPS stay as they are."""
    matches = list(matches)
    usual = UsualLap.from_matches(matches, track)
    for _ in range(ROUNDS if any(match.stint.is_gps for match in matches) else 0):
        matches = [_corrected(match, usual) if match.stint.is_gps else match for match in matches]
        usual = UsualLap.from_matches(matches, track)
    return matches, usual


def _corrected(match: Match, usual: UsualLap) -> Match:
    track = usual.track
    spacing = track.length / SAMPLES_PER_LAP
    _, firsts = np.unique(match.along[match.arrivals] // spacing, return_index=True)
    samples = match.arrivals[firsts]
    normals = match.normals[samples]
    strays = usual.strays(match)[samples] + (match.drift[samples] * normals.conj()).real
    is_near = np.abs(strays) < MAX_DRIFT_M
    if is_near.sum() < MIN_LAP_SHARE * SAMPLES_PER_LAP:
        return match

    clock = np.r_[0, np.cumsum(np.minimum(np.diff(match.times), usual.time))]  # with long pauses cut short
    knots = polyline.stations(clock[-1], np.clip(usual.time / KNOTS_PER_LAP, *KNOT_SPACING_RANGE_S), False)
    drift = fit_slow_errors(
        clock[samples][is_near],
        as_points(normals[is_near]),
        strays[is_near],
        knots,
        step_range=STEP_RANGE_M,
        min_sigma=MIN_SIGMA_M,
        samples_per_observation=SAMPLES_PER_LAP / OBSERVATIONS_PER_LAP,
    )
    return match.without_drift(track, as_complex(polyline.interpolate(clock, knots, drift)))
