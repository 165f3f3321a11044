"""Foreground masks: several guesses at which pixels are the line.

No single test finds every line, so there are three: global contrast with the background, local contrast
(a top-hat transform), and nearness to one of the main colours. Scoring decides later which mask holds a track.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from PIL import ImageFilter
from scipy import ndimage

from trainview.arrays import Array, dot, norm
from trainview.tracing.morphology import closing, dilate, downsample, upsample
from trainview.tracing.palette import SAME_COLOUR_DISTANCE, Palette, distance_to_blends

EDGE_COVERAGE = 128  # of 255: a line's edge is where it covers half a pixel
WEAK_COVERAGE = 50  # of 255: this much may still be a faint part of the line
MIN_FULL_CONTRAST = 0.3  # of the strong marks' contrast: a fainter mark is not raised to full coverage
STRONG_MARK_PERCENTILE = 80  # of the marks' contrasts; the maximum would be one speck's
MIN_SIGNAL_TO_NOISE = 2  # so that noise stays under `EDGE_COVERAGE`
DRAWING_NOISE = 0.6 * SAME_COLOUR_DISTANCE  # the same distance, on the contrast's scale of 0 to 255
MAX_LOCAL_WIDTH_SIDES = 0.03  # local contrast takes a wider mark for a shadow
DARK_OFFSET = 24  # grey levels added to the divisor, so that noise in dark areas is not contrast
DENOISE_RADIUS_PX = 0.6  # small enough to keep a one-pixel line
MAX_SHADE_DISTANCE = 3 * SAME_COLOUR_DISTANCE  # a paler shade this near to a colour is the same ink
OVERPRINT_RADIUS_PX = 2  # how far a colour is grown under other ink that is printed over it
BLOCK_PX = 4  # backgrounds and peaks vary slowly, so they are measured on blocks of this side

# A function of colour is computed once for each entry of this table, and then looked up for each pixel.
_LEVELS = np.arange(64, dtype=np.float32) * (255 / 63)
_COLOUR_TABLE = np.stack(np.meshgrid(_LEVELS, _LEVELS, _LEVELS, indexing="ij"), axis=-1).reshape(-1, 3)
_RGB_DIAGONAL = 442  # the distance from black to white


@dataclass(frozen=True, eq=False)
class Foreground:
    """One guess at the line's pixels. Each array is (H, W), at the working size."""

    coverage: Array
    """How much of each pixel the line covers, as uint8."""
    mask: Array
    """Where the line is."""
    weak_mask: Array
    """Where the line may be, though faint or hidden under other ink. A gap is cheap to bridge there."""
    edge_mask: Array | None = None
    """For a road that is drawn by its edges, the mask of those edges."""
    excludes_edges: bool = False
    """`mask` leaves the edges out, and they must keep it apart from its neighbours."""
    joins_marks: bool = False
    """It is made by joining separate marks, such as cones or fat dashes, so much of it is bare background."""

    @classmethod
    def from_contrast(cls, contrast: Array, noise: float) -> Self:
        """Divide uint8 `contrast` by its local maximum, so that faint and strong lines both keep their width."""
        peaks = _block_maxima(contrast)
        min_signal = MIN_SIGNAL_TO_NOISE * noise
        marks = peaks[peaks > min_signal]
        faintest = MIN_FULL_CONTRAST * np.percentile(marks, STRONG_MARK_PERCENTILE) if len(marks) else 255
        floor = max(float(faintest), min_signal)
        local_maximum = np.maximum(ndimage.maximum_filter(peaks, 3), np.float32(floor))
        gain = upsample(255 / ndimage.uniform_filter(local_maximum, 2), BLOCK_PX, contrast.shape)
        coverage = np.minimum(contrast * gain, 255).astype(np.uint8)
        return cls(coverage, coverage >= EDGE_COVERAGE, coverage >= WEAK_COVERAGE)

    @property
    def is_between_edges(self) -> bool:
        return self.edge_mask is not None

    @property
    def longer_side(self) -> int:
        """Of the picture, in pixels."""
        return max(self.mask.shape)


@dataclass(frozen=True, eq=False)
class Segmenter:
    """Makes the foregrounds of one picture, and keeps what they share."""

    palette: Palette

    def foregrounds(self) -> Iterator[Foreground]:
        """The guesses that suit this kind of picture, the likeliest first. Each is made when it is asked for."""
        if self.palette.is_drawing:
            yield self.global_contrast
            yield from map(self.by_colour, self.palette.main_colours)
        else:
            yield from self.local_contrasts()
            # A photograph's commonest colour may be the road itself.
            yield from map(self.by_colour, [*self.palette.main_colours, self.palette.background])
            yield self.global_contrast  # for a road of several shades on a ground of one

    @cached_property
    def global_contrast(self) -> Foreground:
        """Whatever differs from the background colour."""
        distance = norm(_COLOUR_TABLE - self.palette.background) * (255 / _RGB_DIAGONAL)
        contrast = np.minimum(distance, 255).astype(np.uint8)
        contrast = contrast[self._table_indices]
        texture = 0 if self.palette.is_drawing else _noise_level(contrast) / MIN_SIGNAL_TO_NOISE
        return Foreground.from_contrast(contrast, max(texture, DRAWING_NOISE))

    def local_contrasts(self) -> list[Foreground]:
        """Marks darker than their surroundings (black top-hat) and lighter (white top-hat), the stronger first."""
        grey = np.asarray(self.palette.image.convert("L").filter(ImageFilter.BoxBlur(DENOISE_RADIUS_PX)))
        coarse = downsample(grey, BLOCK_PX)
        side = max(round(MAX_LOCAL_WIDTH_SIDES * max(grey.shape) / BLOCK_PX), 3)
        upper_envelope = upsample(ndimage.grey_closing(coarse, (side, side)), BLOCK_PX, grey.shape)
        lower_envelope = upsample(ndimage.grey_opening(coarse, (side, side)), BLOCK_PX, grey.shape)
        contrasts = [_relative_contrast(upper_envelope, grey), _relative_contrast(grey, lower_envelope)]
        contrasts.sort(key=_peak_level, reverse=True)
        return [Foreground.from_contrast(contrast, _noise_level(contrast)) for contrast in contrasts]

    def by_colour(self, colour: Array) -> Foreground:
        """Whatever is nearer to `colour` than to any other main colour."""
        # Linear unmixing: how much of `colour` each table entry holds, if it is a mixture with one rival.
        fraction = np.ones(len(_COLOUR_TABLE))
        for rival in self._rivals(colour):
            axis = colour - rival
            fraction = np.minimum(fraction, (_COLOUR_TABLE - rival) @ (axis / dot(axis, axis)))
        coverage = (255 * np.maximum(fraction, 0)).astype(np.uint8)[self._table_indices]
        mask = coverage >= EDGE_COVERAGE
        weak_mask = coverage >= WEAK_COVERAGE
        if self.palette.is_drawing:
            # Ink that touches this colour joins it, which repairs a line that another is printed over.
            any_ink = self.global_contrast.mask
            mask |= dilate(mask, OVERPRINT_RADIUS_PX) & any_ink
            weak_mask |= any_ink
        return Foreground(coverage, closing(mask, 1), weak_mask)

    def _rivals(self, colour: Array) -> Iterator[Array]:
        """The palette's colours, except `colour` and its slightly paler shades."""
        background = self.palette.background
        for other in (background, *self.palette.main_colours):
            distance = norm(other - colour)
            is_blend = distance_to_blends(other, background, colour) <= SAME_COLOUR_DISTANCE
            if distance > (MAX_SHADE_DISTANCE if is_blend else SAME_COLOUR_DISTANCE):
                yield other

    @cached_property
    def _table_indices(self) -> Array:
        """Each pixel's row in `_COLOUR_TABLE`, (H, W)."""
        red, green, blue = (np.asarray(band) >> 2 for band in self.palette.image.split())
        return red.astype(np.int32) << 12 | green.astype(np.uint16) << 6 | blue


def _relative_contrast(lighter: Array, darker: Array) -> Array:
    """The difference of two uint8 images as a share of the lighter, from 0 to 255, so that shade cancels."""
    difference = lighter - np.minimum(darker, lighter)
    gain = 255 / (lighter + np.float32(DARK_OFFSET))
    return (difference * gain).astype(np.uint8)


def _peak_level(contrast: Array) -> float:
    """The contrast of the strongest marks. A thin line covers only a few thousandths of a picture."""
    return float(np.percentile(contrast[::3, ::3], 99.7))


def _noise_level(contrast: Array) -> float:
    """About three standard deviations above the median, from percentiles that the marks do not reach."""
    median, upper = np.percentile(contrast[::5, ::5], [50, 80])
    quantisation_noise = 4
    return float(median + 3.5 * (upper - median) + quantisation_noise)


def _block_maxima(image: Array) -> Array:
    """The maximum of each whole block, with a last row and column repeated to stand for the partial blocks."""
    height, width = (side // BLOCK_PX * BLOCK_PX for side in image.shape)
    rows = np.maximum.reduce([image[i:height:BLOCK_PX] for i in range(BLOCK_PX)])
    blocks = np.maximum.reduce([rows[:, i:width:BLOCK_PX] for i in range(BLOCK_PX)])
    return np.pad(blocks, (0, 1), mode="edge")
