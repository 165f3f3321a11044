"""Telling when points with no unit and no times may be a floor's course in millimetres, and not a circuit in metres."""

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


def scale_fault(placing: Placing, points: Array) -> str:
    """A refusal's text, if nothing tells whether untimed `points` (N, 2) are metres or millimetres.

    A course on a floor has no heights. An exported track has, so it always opens again.
    """
    fields = placing.fields
    if "x" not in placing.needed or "z" in fields or fields["x"].unit or fields["y"].unit:
        return ""
    extent = float(np.ptp(points, axis=0).max())
    if extent < MIN_EXTENT or np.abs(points).max() > MAX_COORDINATE:
        return ""
    if (points % 1).any() and _has_circuit_bend(points):
        return ""
    x, y = (fields[axis].label for axis in "xy")
    ways = " or ".join(
        f"--columns x={x}:{unit},y={y}:{unit} ({metres(extent * size)} across)"
        for unit, size in (("mm", 1e-3), ("m", 1))
    )
    return f"its positions state no unit, and may be millimetres or metres. Choose {ways}."


def _has_circuit_bend(points: Array) -> bool:
    distances = polyline.distances(points)
    if np.median(np.diff(distances)) > CHORD:  # too sparse to show one
        return False
    even = polyline.interpolate(np.arange(0, distances[-1], CHORD), distances, points)
    return bool(polyline.turn_angles(even, False).max() > MIN_CIRCUIT_TURN_RAD)
