"""The guide: one lap of one run, as a track that all the runs can be matched to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trainview.analysis.circuits import Loop, find_loop
from trainview.analysis.stints import Stint, split_stints
from trainview.motion.trajectory import Trajectory
from trainview.track.centre_line import fit_centre_line
from trainview.track.spline import Track

NEARLY_LONGEST = 0.99  # of equally long stints, the first guides
MAX_POINTS = 20_000
GPS_NOISE_M = 0.3  # the least that a lap is smoothed by, before others are matched to it
MAX_GPS_NOISE_EXTENTS = 0.001


@dataclass(frozen=True, eq=False)
class Guide:
    """A typical lap; or where there is no circuit, the longest stint, there and back."""

    track: Track
    index: int
    """Of the trajectory that it comes from."""


def find_guide(trajectories: Sequence[Trajectory], closed: bool | None = None) -> Guide:
    """With `closed` None, the paths decide."""
    owners = {stint: index for index, own in enumerate(map(split_stints, trajectories)) for stint in own}
    loop = None if closed is False else find_loop(list(owners))
    if loop is None:
        stint = longest_stint(list(owners))
        loop = Loop(stint, 0, stint.travelled[-1], has_returned=False)
        return Guide(track_along(loop, bool(closed)), owners[stint])
    return Guide(track_along(loop, True), owners[loop.stint])


def longest_stint(stints: Sequence[Stint]) -> Stint:
    longest = max(stint.travelled[-1] for stint in stints)
    return next(stint for stint in stints if stint.travelled[-1] >= NEARLY_LONGEST * longest)


def track_along(loop: Loop, closed: bool) -> Track:
    """A receiver's heights are too poor to guide, and are left out."""
    stint = loop.stint
    points, times = loop.samples()
    kept = np.unique(np.linspace(0, len(times) - 1, MAX_POINTS).astype(int))
    points = points[kept, :2] if stint.is_gps else points[kept]
    accuracy = min(GPS_NOISE_M, MAX_GPS_NOISE_EXTENTS * stint.extent) if stint.is_gps else 0
    return Track.from_points(
        fit_centre_line(points, times[kept], closed, accuracy, one_way=False).points, closed
    )
