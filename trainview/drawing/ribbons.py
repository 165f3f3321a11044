"""Frustum culling and level of detail for meshes that are swept along tracks.

For each chunk and each power-of-two stride, the error of skipping samples is known. So a pane takes the
longest stride whose screen-space error is within a tolerance.
"""

import numpy as np

from trainview.arrays import Array, norm, ragged
from trainview.drawing.batch import Batch
from trainview.drawing.frusta import Frusta
from trainview.geometry.sweeps import CHUNK_SAMPLES, CHUNK_STEPS, strip_indices

STRIDES = 2 ** np.arange(CHUNK_STEPS.bit_length())  # from every sample, to a chunk's two ends alone
MAX_ERROR_PX = 0.7  # at a chunk's nearest point
BOUNDS_MARGIN = 0.3  # car lengths; bounds come from a section's first strip, and this holds the others


class Ribbon:
    """Draws a batch that holds a swept mesh, whose vertices are `grid`: (chunks, CHUNK_SAMPLES, S, 3)."""

    def __init__(
        self, batch: Batch, grid: Array, max_error_px: float = MAX_ERROR_PX, whole_section: bool = False
    ) -> None:
        """Bounds and errors come from the section's first strip, unless the `whole_section` is much larger."""
        self._batch = batch
        self._section_size = grid.shape[2]
        first_strip = grid if whole_section else grid[:, :, :2]
        self._centres = first_strip[:, CHUNK_STEPS // 2].mean(axis=1)
        radii = norm(first_strip - self._centres[:, None, None]).max(axis=(1, 2))
        self._radii = radii.astype(np.float32) + BOUNDS_MARGIN
        errors = np.maximum.accumulate([_chord_errors(first_strip, stride) for stride in STRIDES[1:]])
        max_error_px /= batch.samples_per_px
        self._max_scales = (max_error_px / np.maximum(errors, 1e-9)).T.astype(np.float32)
        """(chunks, strides after the first): the pixels to a unit up to which each stride is good enough."""

    def draw(self, frusta: Frusta, min_scale: float = 0) -> None:
        """Draw the chunks that are seen at more than `min_scale` pixels to a unit."""
        scales = frusta.scales(self._centres, self._radii)
        panes, chunks = np.nonzero(scales > min_scale)
        levels = (scales[panes, chunks, None] < self._max_scales[chunks]).sum(axis=1)
        chunk_strides = STRIDES[levels]
        owners, steps = ragged(CHUNK_STEPS // chunk_strides)
        strides = chunk_strides[owners]
        samples = chunks[owners] * CHUNK_SAMPLES + steps * strides
        self._batch.draw_rows(strip_indices(samples, strides, self._section_size), panes[owners], len(frusta))


def _chord_errors(strip: Array, stride: int) -> Array:
    """(chunks,): how far the samples midway between those that a stride keeps lie from their chords."""
    midpoints = (strip[:, :-stride:stride] + strip[:, stride::stride]) / 2
    return norm(strip[:, stride // 2 :: stride] - midpoints).max(axis=(1, 2))
