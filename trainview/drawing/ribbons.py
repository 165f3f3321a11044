"""Cross-sections swept along tracks, drawn in each pane only as finely as that pane can tell.

Tracks are cut into chunks of equally many samples. For each chunk and each power-of-two stride the
error of skipping samples is known, so a pane takes the longest stride that is off by less than a pixel.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from trainview.arrays import Array, norm, ragged
from trainview.drawing.batch import Batch
from trainview.drawing.frame import Frusta, Space
from trainview.scene.scene import Line
from trainview.track import car
from trainview.track.spline import Track

CHUNK = 32  # samples
STRIDES = 2 ** np.arange(6)
STEP = 0.25  # car lengths between samples: 0.004 off the tightest curve
MAX_CHUNKS = 4000  # for each line
TOLERANCE = 0.7  # pixels, at a chunk's nearest point


@dataclass(frozen=True, eq=False)
class Spine:
    """Samples of all lines in drawing's coordinates, as (chunks, CHUNK + 1, ...). Neighbours share an end."""

    points: Array
    axes: Array
    """Scaled by the line's car length."""
    along: Array
    """In the line's car lengths, stretched so that a lap is a whole number of them."""
    half_width: Array
    """Of the deck, in the line's car lengths."""
    line: Array
    """For each chunk, its line's index."""

    @classmethod
    def of(cls, lines: Sequence[Line], space: Space) -> Self:
        parts = []
        for index, line in enumerate(lines):
            track, size = line.track, line.car_length
            chunks = int(np.clip(track.length / (size * STEP * CHUNK), 2, MAX_CHUNKS))
            share = (np.arange(chunks)[:, None] + np.linspace(0, 1, CHUNK + 1)) / chunks
            at = share * track.length
            half_width = np.full(at.shape, car.deck_width(track, size) / size / 2)
            along, axes = share * round(track.length / size), track.axes(at) * size / space.unit
            parts.append((space(track.position(at)), axes, along, half_width, np.full(chunks, index)))
        return cls(*map(np.concatenate, zip(*parts)))

    def of_line(self, index: int) -> "Spine":
        return Spine(*(getattr(self, field.name)[self.line == index] for field in fields(self)))

    def distances(self, track: Track) -> Array:
        """For the spine of one line, each sample's metres along its track."""
        return self.along / self.along.max() * track.length

    def swept(self, aside: Array, above: Array) -> Array:
        """A cross-section's points at every sample, (chunks, CHUNK + 1, points, 3)."""
        left, up = self.axes[:, :, None, :, 1], self.axes[:, :, None, :, 2]
        return self.points[:, :, None] + left * aside[..., None] + up * above[..., None]


class Ribbon:
    def __init__(
        self, batch: Batch, vertices: Array, tolerance: float = TOLERANCE, **attributes: Array
    ) -> None:
        """`vertices` are (chunks, CHUNK + 1, 2 * faces, 3): each face's right and left edge, seen from outside."""
        self._batch, self._across = batch, vertices.shape[2]
        shape = vertices.shape[:3]
        batch.load(
            vertices, **{name: np.broadcast_to(a, (*shape, a.shape[-1])) for name, a in attributes.items()}
        )
        outline = vertices[:, :, :2]
        self._centres = outline[:, CHUNK // 2].mean(axis=1)
        self._radii = norm(outline - self._centres[:, None, None]).max(axis=(1, 2)).astype(np.float32) + 0.3
        errors = np.maximum.accumulate([_error(outline, stride) for stride in STRIDES[1:]])
        self._finest_scale = (tolerance / np.maximum(errors, 1e-9)).T.astype(np.float32)
        edges = np.arange(0, self._across, 2)[:, None]
        self._offsets = (edges + [0, 0, 1, 0, 1, 1]).ravel()
        self._onward = np.tile([0, 1, 1, 0, 1, 0], len(edges))

    def draw(self, frusta: Frusta, least_scale: float = 0) -> None:
        """Draw the chunks that are seen at more than `least_scale` pixels to a unit."""
        scales = frusta.scales(self._centres, self._radii)
        pane, chunk = np.nonzero(scales > least_scale)
        stride = STRIDES[(scales[pane, chunk, None] < self._finest_scale[chunk]).sum(axis=1)]
        owner, step = ragged(CHUNK // stride)
        first = (chunk[owner] * (CHUNK + 1) + step * stride[owner]) * self._across
        indices = first[:, None] + self._offsets + (stride[owner] * self._across)[:, None] * self._onward
        self._batch.draw_each(indices, pane[owner], len(frusta))

    def hide(self) -> None:
        self._batch.hide()


def _error(outline: Array, stride: int) -> Array:
    """For each chunk, how far the samples half a stride between those that are kept lie from their chord."""
    chords = (outline[:, :-stride:stride] + outline[:, stride::stride]) / 2
    return norm(outline[:, stride // 2 :: stride] - chords).max(axis=(1, 2))
