"""Smooth curves of one value for each x, drawn by touching only the pixels that they cover.

A curve is its envelope: its lowest and highest value in each narrow column. So it costs the same for any number of
samples, and no spike is lost. The envelope is widened by a round pen, and each pixel is covered exactly from top to
bottom, and by `SUBCOLUMNS` samples from left to right.
"""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from trainview.arrays import Array
from trainview.hud.axes import Axis

SUBCOLUMNS = 3
MAX_SAMPLES_PER_SUBCOLUMN = 40  # which is every row of the longest log, in a plot 1,000 pixels wide


class Envelope(NamedTuple):
    """Two arrays (width × SUBCOLUMNS,), which are NaN where the curve has no value."""

    lows: Array
    highs: Array


def envelopes_of(values_at: Callable[[Array], Array], x_axis: Axis, sample_count: int) -> list[Envelope]:
    """Of curves that were logged in about this many samples along the axis. N places give values (curves, N)."""
    columns = SUBCOLUMNS * round(x_axis.stop - x_axis.start)
    per_column = min(sample_count // columns + 1, MAX_SAMPLES_PER_SUBCOLUMN)
    values = values_at(np.linspace(x_axis.low, x_axis.high, columns * per_column + 1))
    # A column's last sample is the next one's first, so that the curve is unbroken.
    samples = [values[:, offset::per_column][:, :columns] for offset in range(per_column + 1)]
    lows, highs = reduce(np.minimum, samples), reduce(np.maximum, samples)
    return list(map(Envelope, lows, highs))


def draw_curve(
    pixels: Array, left: int, envelope: Envelope, y_axis: Axis, rgb: tuple[int, ...], width: float
) -> None:
    """Into opaque, contiguous (rows, columns, 4) uint8 pixels, from the column `left` on."""
    tops, bottoms = _stroked(y_axis.pixels(envelope.highs), y_axis.pixels(envelope.lows), width / 2)
    tops, bottoms = (np.clip(edge, 0, len(pixels)).reshape(-1, SUBCOLUMNS).T for edge in (tops, bottoms))
    first_rows = reduce(np.minimum, tops).astype(np.intp)
    counts = np.maximum(np.ceil(reduce(np.maximum, bottoms)).astype(np.intp) - first_rows, 0)
    columns = np.repeat(np.arange(len(counts)), counts)
    rows = np.arange(len(columns)) + np.repeat(first_rows - (np.cumsum(counts) - counts), counts)

    upper_edges = rows.astype(np.float32)
    overlaps = np.minimum(bottoms.take(columns, axis=1), upper_edges + 1)
    overlaps -= np.maximum(tops.take(columns, axis=1), upper_edges)
    coverage = np.maximum(overlaps, 0).sum(axis=0) / SUBCOLUMNS
    _blend(pixels, rows * pixels.shape[1] + columns + left, rgb, coverage)


def _stroked(tops: Array, bottoms: Array, radius: float) -> tuple[Array, Array]:
    """Dilation by a disc. A column with nothing in it gets a top below its bottom."""
    reach = int(radius * SUBCOLUMNS)
    count = len(tops)
    padded = np.full((2, count + 2 * reach), np.inf, np.float32)
    padded[:, reach : reach + count] = tops, -bottoms
    edges = np.full((2, count), np.inf, np.float32)
    for shift in range(2 * reach + 1):
        half_chord = (radius**2 - ((shift - reach) / SUBCOLUMNS) ** 2) ** 0.5
        np.fmin(edges, padded[:, shift : shift + count] - half_chord, out=edges)
    return edges[0], -edges[1]


def _blend(pixels: Array, indices: Array, rgb: tuple[int, ...], coverage: Array) -> None:
    """Each pixel is moved as one 32-bit word, which is several times faster than as four bytes."""
    words = pixels.view(np.uint32).reshape(-1)
    behind = words[indices].view(np.uint8).reshape(-1, 4)
    for channel, level in enumerate(rgb):
        old = behind[:, channel].astype(np.float32)
        behind[:, channel] = old + (level - old) * coverage + 0.5
    words[indices] = behind.view(np.uint32).reshape(-1)
