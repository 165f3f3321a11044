"""Robotrace's start and goal markers: a pair on the right of a straight, the goal 1 m before the start.

Sizes are in line widths, which the rules fix at 19 mm.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from trainview.arrays import Array, norm, true_spans
from trainview.tracing.ink import HALF
from trainview.track import polyline

APART = 1000 / 19
SLACK = 0.25  # share by which a drawn line may be wider or thinner than the rule's
BODY = np.linspace(3.1, 4.2, 5)  # from the line's middle: a marker spans 2.6 to 4.7
MOAT = np.linspace(1.3, 1.9, 3)  # clear between the line and a marker, unlike at a crossing or a gate
STEP = 0.1


@dataclass(frozen=True, eq=False)
class Start:
    points: Array
    """The loop, from the start marker, in the driving direction."""
    metre: float
    """In pixels."""


def find_start(points: Array, width: float, ink: Array) -> Start | None:
    """The start of a loop whose picture has exactly one pair that fits."""
    line = polyline.resample(points, True, STEP * width)
    right = polyline.tangents(line, True) @ [[0, 1], [-1, 0]]  # as seen in a picture, whose y is down
    pairs = []
    for way in (1, -1):
        body, moat = (_inked(ink, line, way * right * width, offsets) for offsets in (BODY, MOAT))
        marked = (body.mean(axis=1) > 0.7) & (moat.mean(axis=1) < 0.4)
        first = int(marked.argmin())
        runs = true_spans(np.roll(marked, -first))
        sizes = STEP * (runs[:, 1] - runs[:, 0])
        markers = (runs[(sizes > 0.5) & (sizes < 2.2)].mean(axis=1) - 0.5 + first) % len(line)
        # Corner markers are on the left, so the right has these two and at most a stray from a neighbouring run.
        for goal in markers if len(markers) <= 4 else ():
            for start in markers:
                run = (way * (start - goal)) % len(line) * STEP
                chord = norm(line[int(start)] - line[int(goal)]) / width
                if abs(run / APART - 1) < SLACK and chord > 0.99 * run:
                    pairs.append((len(markers), way, start, run))
    pairs.sort()
    if not pairs or (len(pairs) > 1 and pairs[0][0] == pairs[1][0]):
        return None
    _, way, start, run = pairs[0]
    along = polyline.distances(points, True)
    at = (start / len(line) + way * np.arange(len(points)) / len(points)) % 1 * along[-1]
    return Start(
        polyline.interpolate(at, along, polyline.joined(points, True)), run / STEP * along[-1] / len(line)
    )


def _inked(ink: Array, line: Array, sideways: Array, offsets: Array) -> Array:
    x, y = (line[:, None] + sideways[:, None] * offsets[:, None]).transpose(2, 0, 1)
    return ndimage.map_coordinates(ink, [y, x], order=1) >= HALF
