"""The report's map, in the units of its SVG picture: hundredths of an inch, with y down."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from trainview import formatting
from trainview.analysis.comparison import Comparison
from trainview.arrays import Array, as_points
from trainview.colours import RAMPS
from trainview.exporting import course_map
from trainview.exporting.course_map import MARGIN, Shading
from trainview.formats.logs.units import Unit
from trainview.scene.line_colours import ramp_colours

UNITS_PER_INCH = 100
WIDTH_INCHES = 4.8
SIDE_INCHES = 0.2  # more margin on each side, for the word "start"
HEIGHTS_INCHES = (1.8, 4.2)  # the least and the most
UNKNOWN_COLOUR = "#9aa0aa"

Point = list[float]


@dataclass(frozen=True, kw_only=True)
class SvgMap:
    """It holds the course's shape alone: nothing in it is a coordinate of the logs."""

    size: list[int]
    course: list[Point]
    """At even distances from the start line to the finish."""
    pieces: list[tuple[str, list[Point]]]
    """Stretches of the course, each after its colour."""
    arrow: list[Point]
    labels: dict[str, Point]
    ramp: tuple[str, ...]
    ends: tuple[str, str]
    """The values at the two ends of the ramp."""
    quantity: str


def svg_map(comparison: Comparison, speed_unit: Unit) -> SvgMap:
    across, along = np.maximum(np.ptp(comparison.points, axis=0), 1e-9)
    height = float(np.clip((WIDTH_INCHES - 2 * MARGIN) * along / across + 2 * MARGIN, *HEIGHTS_INCHES))
    size = np.array([WIDTH_INCHES, height])
    course = course_map.course_on_page(comparison, size)
    labels = course_map.place_labels(comparison, course)
    shading = course_map.shading_of(comparison, speed_unit)

    def in_picture(places: Array) -> list[Point]:
        return list((UNITS_PER_INCH * as_points(places.conj() + SIDE_INCHES + 1j * height)).round(1).tolist())

    points = in_picture(course)
    return SvgMap(
        size=[round(UNITS_PER_INCH * side) for side in (WIDTH_INCHES + 2 * SIDE_INCHES, height)],
        course=points,
        pieces=_pieces(points, _colours(shading)),
        arrow=in_picture(course_map.start_arrow(course)),
        labels=dict(zip(labels, in_picture(np.array(list(labels.values()), complex)))),
        ramp=RAMPS[shading.ramp],
        ends=formatting.range_ends(shading.low, shading.high),
        quantity=shading.label,
    )


def _colours(shading: Shading) -> list[str]:
    """For each segment."""
    colours = (255 * ramp_colours(shading.ramp, shading.values, shading.low, shading.high)).round()
    return [
        UNKNOWN_COLOUR if np.isnan(colour).any() else f"#{colour.astype(np.uint8).tobytes().hex()}"
        for colour in colours
    ]


def _pieces(points: list[Point], colours: list[str]) -> list[tuple[str, list[Point]]]:
    pieces = []
    first = 0
    for colour, segments in groupby(colours):
        last = first + len(list(segments))
        pieces.append((colour, points[first : last + 1]))
        first = last
    return pieces
