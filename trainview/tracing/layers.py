"""Split a foreground mask by line width (a granulometry), into layers whose lines are a few cells wide.

Thinning then takes a few passes, whatever the line's width. The split also parts a wide road from the thin
clutter that touches it, and a thin line from the blots on it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import skimage as ski

from trainview.arrays import Array
from trainview.tracing.morphology import (
    as_grey,
    bounding_box,
    dilate,
    downsample,
    erode,
    opening,
    remove_small_components,
    without_pinholes,
)
from trainview.tracing.sampling import sample_nearest
from trainview.tracing.segmentation import EDGE_COVERAGE, Foreground
from trainview.tracing.skeleton import Branch, skeleton_branches


@dataclass(frozen=True)
class WidthBand:
    """The lines that one layer keeps. A radius is the distance from a line's middle to its edge, in cells."""

    cell_px: int
    min_radius: int
    max_radius: int


# The bands overlap by a factor of two, so that a road of varying width lies whole in one of them.
WIDTH_BANDS = (WidthBand(1, 0, 9), WidthBand(3, 1, 14), WidthBand(8, 2, 22))
MIN_COMPONENT_SIDES = 0.025  # smaller components are markers, lettering or noise
MIN_DASH_CELLS = 3  # instead of that, where the line may be dashed
MAX_HOLE_CELLS = 30  # in area: a smaller hole in a wide line is noise or lettering
BLOT_MARGIN_CELLS = 4  # a blot's ragged rim is removed with it
MIN_LAYER_SIDES = 0.3  # a layer with fewer cells than this length cannot hold a track
MAX_DENSITY = 0.4  # thin lines that cover more of their bounding box are texture
FULL_COVERAGE = 251  # of 255: a cell that an edge crosses has less, so the edge still divides the mask
WEAK_SUPPORT = 0.85  # the weak mask supports a link nearly as well as the mask does


@dataclass(frozen=True, eq=False)
class Layer:
    """The lines of one width band, on a grid of cells that is cropped to them."""

    foreground: Foreground
    mask: Array
    """(rows, columns) of cells."""
    cell_px: int
    origin: Array
    """The x and y of the first cell in the uncropped grid."""
    allows_dashes: bool

    @cached_property
    def branches(self) -> list[Branch]:
        return skeleton_branches(self.mask)

    @property
    def longer_side(self) -> float:
        """Of the whole picture, in cells."""
        return self.foreground.longer_side / self.cell_px

    def to_pixels(self, cells: Array) -> Array:
        """Points (..., 2) in cells, converted to working pixels."""
        return (cells + self.origin + 0.5) * self.cell_px - 0.5

    def to_cells(self, pixels: Array) -> Array:
        """The inverse of `to_pixels`."""
        return (pixels + 0.5) / self.cell_px - 0.5 - self.origin

    def support(self, cells: Array) -> Array:
        """The evidence for a line at points (..., 2): 1 on the mask, less on the weak mask, and 0 elsewhere."""
        pixels = self.to_pixels(cells)
        strong = sample_nearest(self.foreground.mask, pixels)
        weak = sample_nearest(self.foreground.weak_mask, pixels)
        return np.maximum(strong, WEAK_SUPPORT * weak)


def split_by_width(foreground: Foreground, allow_dashes: bool = False) -> Iterator[Layer]:
    """The layers that could hold a track. `allow_dashes` keeps small components, in case the line is made of them."""
    for band in WIDTH_BANDS:
        mask = _band_mask(foreground, band)
        if not mask.any():
            continue
        longer_side = max(mask.shape)
        rows, columns = bounding_box(mask)
        min_diagonal = MIN_DASH_CELLS if allow_dashes else MIN_COMPONENT_SIDES * longer_side
        mask = remove_small_components(mask[rows, columns], min_diagonal)
        is_texture = band.cell_px == 1 and mask.mean() >= MAX_DENSITY
        if np.count_nonzero(mask) > MIN_LAYER_SIDES * longer_side and not is_texture:
            origin = np.array([columns.start, rows.start])
            yield Layer(foreground, mask, band.cell_px, origin, allow_dashes)


def _band_mask(foreground: Foreground, band: WidthBand) -> Array:
    """The mask on the band's grid, without the parts that are too thin or too thick for it."""
    mask = foreground.mask
    if band.cell_px > 1:
        threshold = FULL_COVERAGE if foreground.excludes_edges else EDGE_COVERAGE
        mask = downsample(as_grey(mask), band.cell_px) >= threshold
    if band.min_radius:
        mask = ski.morphology.remove_small_holes(mask, max_size=MAX_HOLE_CELLS)
        mask = opening(mask, band.min_radius)
    else:
        mask = without_pinholes(mask)
    blot_cores = erode(mask, band.max_radius)
    if blot_cores.any():
        mask = mask & ~dilate(blot_cores, band.max_radius + BLOT_MARGIN_CELLS)
    return mask
