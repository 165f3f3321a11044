"""Stage 2, continued: guesses at a road that is drawn by its edges.

Where ink runs beside ink at a steady distance, the space between may be the track. It is offered both
alone, which keeps near-touching runs apart, and together with the ink, which joins lanes into one road.
"""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from trainview.arrays import Array
from trainview.tracing.ink import HALF, Ink
from trainview.tracing.masks import enlarged, reduced, without_specks
from trainview.track import polyline

GRID = 750  # cells along the longer side on which spaces are measured
WIDEST = 0.09  # of the longer side: half the width of the widest road
SLACK = 1.55  # times the usual half-width that a road may have at a corner
DASH = 0.05  # of the longer side: smaller marks are lettering or dashes, not edges
ENCLOSED = 0.45  # of the widest enclosed space: narrower ones are lanes, stripes or chequers, not infields


def road_inks(ink: Ink, lines: list[Array]) -> Iterator[Ink]:
    """`lines` are routes already found in the ink, which mend the gaps in it."""
    shape, factor = ink.mask.shape, max(round(max(ink.mask.shape) / GRID), 1)
    marks = reduced(ink.mask, factor) > 255 / 4 / factor
    side = max(marks.shape)
    for line in lines:
        x, y = ((polyline.resample(line, False, factor / 2) + 0.5) // factor).astype(int).T
        marks[np.clip(y, 0, marks.shape[0] - 1), np.clip(x, 0, marks.shape[1] - 1)] = True
    edges = without_specks(marks, DASH * side)
    if not edges.any():
        edges = marks
    room = ndimage.distance_transform_edt(~np.pad(edges, 2))[2:-2, 2:-2]

    def offer(name: str, coarse: Array, hollow: bool = False) -> Ink:
        coverage = enlarged(coarse.view(np.uint8) * np.uint8(255), factor, shape)
        return Ink(f"{name} {ink.name}", coverage, coverage >= HALF, coverage > 0, ink.mask, hollow)

    lanes = _enclosed(edges, room)
    if lanes.sum() > 0.02 * edges.sum():
        yield offer("filled", lanes | edges)
    if half_width := _usual_half_width(room, WIDEST * side):
        reach = SLACK * half_width + 1
        padded = np.pad(marks, int(reach) + 2)
        open_ground = ndimage.distance_transform_edt(~padded) > reach
        band = (ndimage.distance_transform_edt(~open_ground) > reach)[
            (np.s_[int(reach) + 2 : -int(reach) - 2],) * 2
        ]
        yield offer("between", (band | lanes) & ~edges, hollow=True)
        if (band & ~lanes & ~edges).sum() > 0.5 * lanes.sum():
            yield offer("closed", band | lanes)


def _enclosed(edges: Array, room: Array) -> Array:
    spaces, count = ndimage.label(~edges)
    widest = np.zeros(count + 1)
    np.maximum.at(widest, spaces.ravel(), room.ravel())
    widest[np.r_[0, spaces[0], spaces[-1], spaces[:, 0], spaces[:, -1]]] = 0
    return ((widest > 0) & (widest < min(ENCLOSED * widest.max(), WIDEST * max(edges.shape))))[spaces]


def _usual_half_width(room: Array, widest: float) -> float | None:
    """The commonest distance from the middle of a space to its sides, if a long stretch has it."""
    middle = room[1:-1, 1:-1]
    crest = (2 * middle - room[:-2, 1:-1] - room[2:, 1:-1] > 0.9) | (
        2 * middle - room[1:-1, :-2] - room[1:-1, 2:] > 0.9
    )
    found = np.sort(middle[crest & (middle > 1) & (middle < widest)])
    alike = np.searchsorted(found, 1.2 * found + 0.5) - np.searchsorted(found, found / 1.2 - 0.5)
    return float(found[alike.argmax()]) if len(found) and alike.max() > max(room.shape) else None
