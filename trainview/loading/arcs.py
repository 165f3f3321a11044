"""A line from a log of lengths and curvatures."""

import numpy as np

from trainview.arrays import Array, as_points, ragged
from trainview.errors import InputError
from trainview.loading.logs.log import Log
from trainview.track.centre_line import MAX_AIMED_GAP_SHARE

ARC_STEP_RAD = np.radians(4)
MIN_LINE_POINTS = 200  # along arcs, so that straights have some too
MAX_ARC_POINTS = 1_000_000


def along_arcs(log: Log) -> Array:
    """Points (N, 2) along a list of arcs that sets out east from the origin. If it all but closes, it is made to."""
    lengths = log["length"] if "length" in log else np.diff(log["distance"])
    curvatures = log["curvature"][: len(lengths)]
    total = lengths.sum()
    counts: Array = np.ceil(
        np.abs(lengths * curvatures) / ARC_STEP_RAD + MIN_LINE_POINTS * lengths / max(total, 1e-30)
    )
    if lengths.min() < 0 or not 0 < counts.sum() < MAX_ARC_POINTS:
        raise InputError(
            "its lengths are negative, or it winds too far. Give metres, and curvatures in rad/m."
        )
    arc, _ = ragged(counts.astype(int))
    steps: Array = lengths[arc] / counts[arc]
    turns = steps * curvatures[arc]
    chords = steps * np.sinc(turns / (2 * np.pi)) * np.exp(1j * (np.cumsum(turns) - turns / 2))
    points = np.r_[0, np.cumsum(chords)]
    gap = points[-1]
    faces_start = np.cos(turns.sum()) > 0.9
    is_beside_start = abs(gap.imag) > abs(gap.real) / 4  # a gap straight ahead is a robot's stop at its goal
    if faces_start and is_beside_start and abs(gap) < MAX_AIMED_GAP_SHARE / 3 * total:
        points -= gap * np.r_[0, np.cumsum(steps)] / total
    return as_points(points)
