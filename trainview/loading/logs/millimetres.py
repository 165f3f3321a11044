"""Telling when points with no unit and no times may be a floor's course in millimetres, and not a circuit in metres."""

from typing import NamedTuple

import numpy as np

from trainview.arrays import Array
from trainview.formatting import metres
from trainview.loading.logs.roles import Placing
from trainview.track import polyline

MIN_EXTENT = 1000  # of the longer side. As millimetres, a smaller course would not hold a robot's lap
MAX_COORDINATE = 50_000  # as millimetres, a hall. Larger ones are a map's metres
# A circuit has a bend of under 57 m. A robot's course has none under 100 mm. So, between two chords of:
CHORD = 40  # this length,
MIN_CIRCUIT_TURN_RAD = 0.7  # only a circuit turns by this much


class ScaleDoubt(NamedTuple):
    """What to tell the user. At most one is given."""

    fault: str = ""
    remark: str = ""


def scale_doubt(placing: Placing, points: Array) -> ScaleDoubt:
    """Whether untimed `points` (N, 2) may be millimetres. Metres are the default, so only strong signs refuse them.

    A course on a floor has no heights. An exported track has, so it always opens again.
    """
    fields = placing.fields
    if "x" not in placing.needed or "z" in fields or fields["x"].unit or fields["y"].unit:
        return ScaleDoubt()
    extent = float(np.ptp(points, axis=0).max())
    if extent < MIN_EXTENT or np.abs(points).max() > MAX_COORDINATE:
        return ScaleDoubt()
    is_dense = np.median(np.diff(polyline.distances(points))) <= CHORD
    if is_dense and _has_circuit_bend(points):
        return ScaleDoubt()
    x, y = (fields[axis].label for axis in "xy")
    ways = " or ".join(
        f"--columns x={x}:{unit},y={y}:{unit} ({metres(extent * size)} across)"
        for unit, size in (("mm", 1e-3), ("m", 1))
    )
    if is_dense and not (points % 1).any():  # whole metres would be too coarse for points so close together
        return ScaleDoubt(
            fault=f"its positions state no unit, and may be millimetres or metres. Choose {ways}."
        )
    return ScaleDoubt(remark=f"taken as metres (for millimetres, add --columns x={x}:mm,y={y}:mm)")


def _has_circuit_bend(points: Array) -> bool:
    distances = polyline.distances(points)
    even = polyline.interpolate(np.arange(0, distances[-1], CHORD), distances, points)
    return bool(polyline.turn_angles(even, False).max() > MIN_CIRCUIT_TURN_RAD)
