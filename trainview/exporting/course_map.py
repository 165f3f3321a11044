"""Laying out a comparison's map: the course in the colours of the time lost, with its corners numbered.

The chart and the report both draw it. Places on the page are in inches, as x + iy with y up.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from trainview.analysis.comparison import Comparison
from trainview.arrays import Array, as_complex, unit_circle
from trainview.formats.logs.units import Unit

STRIDE = 4  # of the comparison's distances, for each coloured segment
SMOOTHING_SEGMENTS = 2
MIN_RATE_RANGE = 0.01  # of the mean pace, so that equal laps stay pale
# In inches:
MARGIN = 0.38
LABEL_REACHES = (0.17, 0.23, 0.3)  # from its place on the course
LABEL_CLEARANCE = 0.23  # between the middles of two labels
LINE_CLEARANCE = 0.14
START_WIDTH = 0.3  # that the word "start" has more than a number
LABEL_DIRECTIONS = 16


@dataclass(frozen=True, eq=False)
class Shading:
    """A value for each segment of the course, or NaN; and the scale that gives them their colours."""

    values: Array
    low: float
    high: float
    ramp: str
    label: str


def course_on_page(comparison: Comparison, size: Array) -> Array:
    """The ends of the course's segments, in the middle of a page of this width and height."""
    points = comparison.points[::STRIDE]
    zoom = np.min((size - 2 * MARGIN) / np.maximum(np.ptp(points, axis=0), 1e-9))
    return as_complex((points - (points.min(axis=0) + points.max(axis=0)) / 2) * zoom + size / 2)


def shading_of(comparison: Comparison, speed_unit: Unit) -> Shading:
    """By the time that the second lap loses. A lap alone is coloured by its speed."""
    reference = comparison.entries[0]
    if len(comparison.entries) == 1:
        speeds = reference.speeds[:-1:STRIDE] / speed_unit.size
        low, high = np.nanmin(speeds), np.nanmax(speeds)
        return Shading(speeds, min(low, 0.95 * high), high, "speed", f"speed ({speed_unit.symbol})")
    rates = 1000 * np.diff(comparison.gaps[1].seconds[::STRIDE]) / np.diff(comparison.distances[::STRIDE])
    is_known = np.isfinite(rates)
    rates = np.where(is_known, gaussian_filter1d(np.nan_to_num(rates), SMOOTHING_SEGMENTS), np.nan)
    least = MIN_RATE_RANGE * 1000 * reference.lap.time / comparison.length
    limit = max(np.percentile(np.abs(np.nan_to_num(rates)), 98), least)
    return Shading(rates, -limit, limit, "gap", "milliseconds lost in a metre")


def start_arrow(course: Array) -> Array:
    """The corners of a triangle on the start, that points the way round."""
    return np.asarray(course[0] + 0.085 * _forward(course) * np.array([1.3, -0.8 + 0.9j, -0.8 - 0.9j]))


def place_labels(comparison: Comparison, course: Array) -> dict[str, complex]:
    """The middles of the word "start" and of each corner's number. One that finds no room is left out."""
    apexes = np.searchsorted(comparison.distances[::STRIDE], [corner.apex for corner in comparison.corners])
    labels = [("start", 0, _forward(course) * 1j)]
    for corner, index in zip(comparison.corners, apexes):
        heading = np.gradient(course)[index]
        outward = heading / max(abs(heading), 1e-9) * (-1j if corner.direction == "left" else 1j)
        labels.append((str(corner.number), index, outward))
    taken: list[complex] = []
    places = {}
    for text, index, outward in labels:
        extent = np.linspace(-0.5, 0.5, 3) * START_WIDTH if text == "start" else np.zeros(1)
        place = _clear_place(course, int(index), outward, extent, np.array(taken))
        if place is not None:
            taken += (place + extent).tolist()
            places[text] = place
    return places


def _forward(course: Array) -> complex:
    step = complex(course[2] - course[0])
    return step / max(abs(step), 1e-9)


def _clear_place(course: Array, index: int, outward: complex, extent: Array, taken: Array) -> complex | None:
    """Beside a point of the course: off the line, nearer to that point than to the rest, and best on its outside."""
    turns = unit_circle(LABEL_DIRECTIONS)
    offsets = np.outer(LABEL_REACHES, outward * turns).ravel()
    places = course[index] + offsets + np.ptp(extent) / 2 * offsets.real / np.abs(offsets)
    covered = (places[:, None] + extent)[..., None]
    from_line = np.abs(covered - course).min(axis=(1, 2))
    from_labels = np.abs(covered - taken).min(axis=(1, 2), initial=np.inf)
    costs = np.abs(offsets) - 0.04 * (offsets / np.abs(offsets) * np.conj(outward)).real
    costs += 2 * np.maximum(np.abs(offsets) - from_line, 0) + 10 * np.maximum(LINE_CLEARANCE - from_line, 0)
    costs[from_labels < LABEL_CLEARANCE] = np.inf
    return complex(places[costs.argmin()]) if np.isfinite(costs.min()) else None
