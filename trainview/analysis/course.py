"""The course that runs were driven on: the middle of their valid laps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from trainview.analysis.circuits import find_loop
from trainview.analysis.guides import track_along
from trainview.analysis.laps import LapTrace
from trainview.analysis.stints import Stint, split_stints
from trainview.analysis.timing import Timing, time_runs
from trainview.arrays import Array
from trainview.motion.trajectory import Trajectory
from trainview.track import polyline

POINT_RANGE = (1000, 20_000)
MAX_AVERAGED_LAPS = 200
MAX_SINGLE_LAPS = 1.5  # with fewer, most of the lap has nothing to be averaged with
MIN_REMARKED_LAPS = 1.05  # less is only an overlap at the seam


@dataclass(frozen=True, eq=False)
class Course:
    """Points (N, 2 or 3) from the start line on, which are not yet smoothed."""

    points: Array
    closed: bool
    remark: str = ""
    """What was done to get them, in words for the user."""
    laps: int = 1
    """How many it is the mean of."""


def find_circuit(trajectory: Trajectory, is_drawn: bool = False) -> Course | None:
    """One lap of the circuit, if it passes any place twice. Drawn points repeat a lap exactly, or not at all."""
    stints = [Stint.as_drawn(trajectory)] if is_drawn else split_stints(trajectory)
    loop = find_loop(stints, is_drawn)
    if loop is None or (len(stints) == 1 and not loop.has_returned):
        return None
    laps = sum(stint.travelled[-1] for stint in stints) / loop.length
    if laps > MAX_SINGLE_LAPS and not is_drawn:
        timing = time_runs([trajectory], track_along(loop, True))
        if timing.valid_laps:
            return course_of(timing, trajectory)
    return Course(loop.samples()[0], True, f"{laps:.1f} laps made one" if laps > MIN_REMARKED_LAPS else "")


def course_of(timing: Timing, logged: Trajectory | None = None) -> Course:
    """The middle of the valid laps; or with none, the track that they were timed on.

    It is in the frame of the aligned laps. Given the one trajectory that was timed, it is the mean of what was
    `logged` at each distance, which is nearer to the truth.
    """
    count = len(timing.valid_laps)
    if not count:
        return Course(timing.track.points[:, :2], timing.track.closed)
    remark = f"{count} valid laps made one" if count > 1 else ""
    return Course(_middle_of_laps(timing, logged), timing.track.closed, remark, count)


def _middle_of_laps(timing: Timing, logged: Trajectory | None) -> Array:
    """The mean of the valid laps at each distance, leaving out what was not logged."""
    traces = [lap.trace for lap in timing.valid_laps[:: len(timing.valid_laps) // MAX_AVERAGED_LAPS + 1]]
    if logged:
        axes = logged.points.shape[1]
        traces = [replace(trace, points=logged.position(trace.log_times)[:, :axes]) for trace in traces]
    with_heights = [trace for trace in traces if trace.points.shape[1] == 3]
    count = int(np.clip(len(timing.track.knots), *POINT_RANGE))
    at = np.linspace(0, timing.line.lap_length, count + 1)
    points = _mean(traces, at, slice(0, 2))
    if with_heights:
        points = np.c_[points, _mean(with_heights, at, slice(2, 3))]
    if timing.track.closed and timing.line.lap_length == timing.track.length:
        # Laps end on another line than they began on. That is shared out, so that the seam has no step.
        return (points + np.outer(at / at[-1], points[0] - points[-1]))[:-1]
    return points


def _mean(traces: Sequence[LapTrace], at: Array, axes: slice) -> Array:
    points = np.array([polyline.interpolate(at, trace.distances, trace.points[:, axes]) for trace in traces])
    weights = np.array([trace.saw(at) for trace in traces]) + 1e-6
    return np.einsum("ln,lnd->nd", weights / weights.sum(axis=0), points)
