"""Stage 3: a mask is sorted by thickness into layers, each on a grid where its lines are a few cells wide.

Thinning then takes a few passes whatever the line's width. It also parts a wide road from the thin
clutter that touches it, and a thin line from the blots on it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import skimage as ski

from trainview.arrays import Array
from trainview.tracing.ink import Ink
from trainview.tracing.masks import bounds, grown, look_up, reduced, shrunk, without_specks
from trainview.tracing.pieces import Piece, cut_pieces

# Pixels to a cell; and the least and the most cells from a line's middle to its edge. Layers overlap by
# a factor of two, so that a road of varying width lies whole in one of them.
LAYERS = ((1, 0, 9), (3, 1, 14), (8, 2, 22))
SPECK = 0.025  # of the longer side: smaller parts are markers, lettering or noise
PINHOLE = 30  # cells
CROWDED = 0.4  # a layer that covers more of its bounds than this is texture


@dataclass(frozen=True, eq=False)
class Layer:
    ink: Ink
    mask: Array
    factor: int
    corner: Array
    """The x and y of its first cell, in cells."""
    dashed: bool

    @cached_property
    def pieces(self) -> list[Piece]:
        return cut_pieces(self.mask)

    def to_pixels(self, cells: Array) -> Array:
        return (cells + self.corner + 0.5) * self.factor - 0.5

    @property
    def side(self) -> float:
        """The picture's longer side, in cells."""
        return max(self.ink.mask.shape) / self.factor

    def support(self, cells: Array) -> Array:
        """At places given in cells: 1 on the ink, a little less on its traces, and 0 on the ground."""
        return np.maximum(
            look_up(self.ink.mask, pixels := self.to_pixels(cells)), 0.85 * look_up(self.ink.traces, pixels)
        )

    def to_cells(self, pixels: Array) -> Array:
        return (pixels + 0.5) / self.factor - 0.5 - self.corner


def layers(ink: Ink, dashes: bool = False) -> Iterator[Layer]:
    """With `dashes`, small parts are kept, in case the line is made of them."""
    for factor, thinnest, thickest in LAYERS:
        cells = ink.mask if factor == 1 else reduced(ink.mask, factor) > (250 if ink.hollow else 127)
        side = max(cells.shape)
        if thinnest:
            cells = grown(
                shrunk(ski.morphology.remove_small_holes(cells, max_size=PINHOLE), thinnest), thinnest
            )
        if (cores := shrunk(cells, thickest)).any():
            cells = cells & ~grown(cores, thickest + 4)
        if not cells.any():
            continue
        rows, columns = bounds(cells)
        cells = without_specks(cells[rows, columns], 3 if dashes else SPECK * side)
        if np.count_nonzero(cells) > 0.3 * side and (cells.mean() < CROWDED or factor > 1):
            yield Layer(ink, cells, factor, np.array([columns.start, rows.start]), dashes)
