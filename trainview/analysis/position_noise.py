"""How far out a lap's distances may be, once the drift has been taken out."""

import math

import numpy as np

from trainview.analysis.gaps import without_jitter
from trainview.analysis.laps import LapTrace
from trainview.analysis.matching import Match
from trainview.analysis.slow_fit import MAD_TO_SIGMA
from trainview.arrays import Array
from trainview.motion.trajectory import Trajectory
from trainview.track import polyline

SAMPLES = 1000
CHECK_SAMPLES = 80  # about a corner's length, over which positions are checked against the logged speed
LINE_LEAK = 0.3  # of a lap's distance from the usual line: so much of a change of line is taken for drift
DRIFT_LEAK = 0.5  # of the drift's change in a lap: so much is missed, since it does not show along a straight


def position_noise(trace: LapTrace, trajectory: Trajectory, match: Match, strays: Array) -> float:
    """A standard deviation in metres. `strays` are the match's distances from the usual line.

    A receiver errs as much along the course as across it, so the distance from the usual line is an upper limit.
    Much of that may be a real change of line, and a logged speed tells the two apart.
    """
    if not match.stint.is_gps:
        return trajectory.noise
    start, stop = max(trace.windows, key=np.ptp)
    times = np.linspace(start, stop, SAMPLES)
    across = _sigma(np.interp(times, match.times, strays))
    along = across
    if trajectory.speeds is not None:
        first, last = np.searchsorted(match.times, [start, stop])
        part = slice(max(first - 1, 0), last + 1)
        speeds = trajectory.speed(match.times[part])
        counted = np.r_[0, np.cumsum((speeds[1:] + speeds[:-1]) / 2 * np.diff(match.times[part]))]
        errors = np.interp(times, match.times[part], polyline.distances(match.points[part, :2]) - counted)
        errors = without_jitter(errors)
        changes = errors[CHECK_SAMPLES:] - errors[:-CHECK_SAMPLES]
        along = min(_sigma(changes - np.median(changes)) / np.sqrt(2), across)
    wander = np.std(np.interp(times, match.times, match.drift))
    return math.hypot(max(along, trajectory.noise), LINE_LEAK * across, DRIFT_LEAK * wander)


def _sigma(values: Array) -> float:
    return MAD_TO_SIGMA * float(np.median(np.abs(values)))
