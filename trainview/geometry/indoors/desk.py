"""What lies on a desk beside a drawing. Sizes are in centimetres, as if the drawing were on A4 paper."""

from collections.abc import Iterator

import numpy as np

from trainview.geometry.indoors.furniture import Furnishing, box, paint, placed
from trainview.geometry.lofting import Z, loft, regular_polygon
from trainview.geometry.mesh import Mesh
from trainview.geometry.placement import Placement

PAPER_LENGTH = 29.7
PENCIL_RADIUS = 0.4


def centimetre(placement: Placement) -> float:
    """In the world's metres."""
    return abs(placement.pixel) * max(placement.size) / PAPER_LENGTH


def stationery(placement: Placement, level: float) -> Furnishing:
    """Pencils and an eraser near the paper, which are too low to hide a train; and tall things well away."""
    right, top = np.array(placement.size) / max(placement.size) * PAPER_LENGTH / 2
    eraser = [box((0, 0, 0), (4.2, 1.8, 0.9), "#f6f3ec"), box((0.7, 0, 0), (3, 1.9, 0.95), "#2b5fb4")]
    parts = [
        placed(_pencil("#f2b51d", "#3a3a40"), np.exp(1.7j), (right + 3.4, 0, 0)),
        placed(_pencil("#d9483b", "#d9483b"), np.exp(3.06j), (-2, top + 3, 0)),
        placed(_pencil("#2f9e78", "#2f9e78"), np.exp(3.12j), (-0.5, top + 4.6, 0)),
        placed(eraser, np.exp(1.1j), (-right - 3.6, -top / 2, 0)),
        placed(_mug(), 1, (right + 20, top + 9, 0)),
        placed(_books(), np.exp(0.2j), (-right - 26, top + 8, 0)),
        placed(_books(), np.exp(-1.3j), (right + 12, -top - 28, 0)),
    ]
    factor = centimetre(placement) * placement.pixel / abs(placement.pixel)
    origin = placement.centre.real, placement.centre.imag, level
    return Furnishing([placed([part], factor, origin) for part in parts], level)


def _mug() -> Iterator[Mesh]:
    profile = [(0, 3.6), (0.6, 4), (6, 4), (7.4, 4), (9, 4), (9, 3.6), (8, 3.6), (8, 0.01)]
    white, blue, coffee = map(paint, ("#f6f3ec", "#2b5fb4", "#4a2e1c"))
    rings = [(z, radius, radius, 0) for z, radius in profile]
    yield loft(regular_polygon(24), rings, [white, white, blue, white, white, white, coffee], axis=Z)
    yield from (box((5, 0, z), (2.6, 1.2, 0.7), "#f6f3ec") for z in (2, 6.8))
    yield box((6.3, 0, 2.3), (0.7, 1.2, 4.9), "#f6f3ec")


def _books() -> Iterator[Mesh]:
    for index, cover in enumerate(("#28506e", "#c8553d", "#e3b341")):
        length, width = 22 - 2 * index, 16 - index
        book = [
            *(box((0, 0, z), (length, width, 0.25), cover) for z in (0, 2.25)),
            box((0, width / 2, 0), (length, 0.3, 2.5), cover),
            box((0, 0.2, 0.25), (length - 0.8, width - 0.4, 2), "#f3ecd9"),
        ]
        yield placed(book, np.exp(0.17j * index * (-1) ** index), (0, 0, 2.5 * index))


def _pencil(barrel: str, lead: str) -> Iterator[Mesh]:
    profile = [(-8, PENCIL_RADIUS), (6, PENCIL_RADIUS), (7.4, 0.12), (8, 0.01)]
    rings = [(x, radius, radius, PENCIL_RADIUS) for x, radius in profile]
    yield loft(regular_polygon(6), rings, [paint(barrel), paint("#ecd2a6"), paint(lead)])
