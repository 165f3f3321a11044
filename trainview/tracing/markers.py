"""Robotrace's start and goal markers: a pair on the right of a straight, the goal 1 m before the start.

They give a loop's start, direction and scale. Sizes are in line widths, which the rules fix at 19 mm.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from trainview.arrays import Array, norm, true_spans
from trainview.tracing.sampling import profile_points, right_normals, sample_bilinear
from trainview.tracing.segmentation import EDGE_COVERAGE
from trainview.track import polyline

SPACING_WIDTHS = 1000 / 19
SPACING_TOLERANCE = 0.25  # the share by which a drawn line may be wider or thinner than the rule's
MARKER_OFFSETS_WIDTHS = np.linspace(3.1, 4.2, 5)  # from the line's middle: a marker spans 2.6 to 4.7
GAP_OFFSETS_WIDTHS = np.linspace(1.3, 1.9, 3)  # clear beside a marker, but not at a crossing or a gate
MIN_MARKER_FILL = 0.7  # four of the five samples
MAX_GAP_FILL = 0.4  # one of the three samples
THICKNESS_RANGE_WIDTHS = (0.5, 2.2)  # along the line: a marker is one width thick
MAX_MARKERS = 4  # corner markers are on the left, so the right has the pair and few strays from other runs
MIN_STRAIGHTNESS = 0.99  # the chord over the arc between the pair
STEP_WIDTHS = 0.1  # between samples: ten to a marker


@dataclass(frozen=True, eq=False)
class Start:
    """A loop as its markers orient and scale it."""

    points: Array
    """(N, 2), from the start marker, in the driving direction."""
    pixels_per_metre: float


@dataclass(frozen=True)
class _MarkerPair:
    """A possible start and goal. Positions count samples along the loop."""

    direction: int
    """1 if driving follows the order of the samples, and -1 if it goes against it."""
    start: float
    spacing_widths: float
    marker_count: int
    """Of all the markers on the pair's side."""


def find_start(points: Array, width: float, coverage: Array) -> Start | None:
    """The start of an evenly sampled loop (N, 2), if exactly one pair fits on the side with fewest markers."""
    samples = polyline.resample(points, True, STEP_WIDTHS * width)
    pairs = [pair for direction in (1, -1) for pair in _marker_pairs(samples, direction, width, coverage)]
    fewest = min((pair.marker_count for pair in pairs), default=0)
    pairs = [pair for pair in pairs if pair.marker_count == fewest]
    if len(pairs) != 1:
        return None
    pair = pairs[0]
    along = polyline.distances(points, True)
    length = along[-1]
    lap_fractions = (pair.start / len(samples) + pair.direction * np.arange(len(points)) / len(points)) % 1
    from_start = polyline.interpolate(
        lap_fractions * length, along, polyline.with_closing_point(points, True)
    )
    return Start(from_start, pair.spacing_widths / STEP_WIDTHS * length / len(samples))


def _marker_pairs(samples: Array, direction: int, width: float, coverage: Array) -> Iterator[_MarkerPair]:
    """The pairs that are about 1 m apart on a straight, on the right when driving in `direction`."""
    markers = _find_markers(samples, direction * right_normals(samples, True) * width, coverage)
    if len(markers) > MAX_MARKERS:
        return
    for goal, start in product(markers, repeat=2):
        arc = (direction * (start - goal)) % len(samples) * STEP_WIDTHS
        chord = norm(samples[int(start)] - samples[int(goal)]) / width
        if abs(arc / SPACING_WIDTHS - 1) < SPACING_TOLERANCE and chord > MIN_STRAIGHTNESS * arc:
            yield _MarkerPair(direction, start, arc, len(markers))


def _find_markers(samples: Array, sideways: Array, coverage: Array) -> Array:
    """The fractional sample index of each marker's middle. `sideways` (N, 2) are normals, one line width long."""

    def fill(offsets: Array) -> Array:
        profiles = sample_bilinear(coverage, profile_points(samples, sideways, offsets), np.uint8)
        return np.mean(profiles >= EDGE_COVERAGE, axis=1)

    is_marked = (fill(MARKER_OFFSETS_WIDTHS) > MIN_MARKER_FILL) & (fill(GAP_OFFSETS_WIDTHS) < MAX_GAP_FILL)
    first_clear = int(is_marked.argmin())  # counting from here, no marker is cut by the loop's seam
    spans = true_spans(np.roll(is_marked, -first_clear))
    thicknesses = STEP_WIDTHS * (spans[:, 1] - spans[:, 0])
    thinnest, thickest = THICKNESS_RANGE_WIDTHS
    spans = spans[(thicknesses > thinnest) & (thicknesses < thickest)]
    return (spans.mean(axis=1) - 0.5 + first_clear) % len(samples)
