"""Wordless logos for hoardings and banners. Each is convex outlines as x + iy, one unit high and about four wide."""

from collections.abc import Iterator, Sequence

import numpy as np

from trainview.arrays import Array, unit_circle
from trainview.geometry.lofting import Paint, flat_polygon
from trainview.geometry.mesh import Mesh


def _bar(left: float, right: float, low: float, high: float, slant: float = 0) -> Array:
    """A parallelogram, whose top is `slant` to the right of its bottom."""
    return np.array([left + 1j * low, right + 1j * low, right + slant + 1j * high, left + slant + 1j * high])


_WORDS = [_bar(-0.6, 1.8, 0.02, 0.36), _bar(-0.6, 1.1, -0.36, -0.18)]
_CHEQUERS = [
    _bar(x / 3, (x + 1) / 3, y / 3 - 0.5, (y + 1) / 3 - 0.5)
    for x in range(-6, 6)
    for y in range(3)
    if (x + y) % 2
]
_CHEVRONS = [
    half
    for x in (-1.5, -0.65, 0.2, 1.05)
    for half in (_bar(x, x + 0.4, -0.5, 0, 0.4), _bar(x + 0.4, x + 0.8, 0, 0.5, -0.4))
]
LOGOS = (
    [unit_circle(10) / 2 - 1.35, *_WORDS],
    _CHEVRONS,
    [0.62j * unit_circle(3) - 1.35 - 0.14j, *_WORDS],
    _CHEQUERS,
    [*(_bar(x, x + 0.2, -0.5, 0.5, 0.3) for x in (-2, -1.65, -1.3)), *_WORDS],
)
LOGO_COUNT = len(LOGOS)


def logo(number: int, middle: Sequence[float], height: float, paint: Paint) -> Iterator[Mesh]:
    """Upright, and facing −y."""
    x, y, z = middle
    for outline in LOGOS[number % LOGO_COUNT]:
        yield flat_polygon([(x + point.real, y, z + point.imag) for point in height * outline], paint)
