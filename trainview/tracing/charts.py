"""Taking a chart's frame, grid and labels out of a drawing, so that only what is plotted is left."""

import numpy as np
from PIL import Image

from trainview.arrays import Array, true_spans
from trainview.tracing.morphology import bounding_box, closing
from trainview.tracing.palette import Palette

MIN_INK_DIFFERENCE = 14  # from the background, in any one channel: grids are faint
MIN_FRAME_SIDES = 0.35
MAX_RULE_SIDES = 0.005  # a thicker line is part of the drawing
MIN_RULE_PX = 4
MIN_SIDE_COVER = 0.97  # of the frame's side
MAX_OVERHANG_SIDES = 0.04  # ticks and labels that lie in line with a side
MIN_GRID_COVER = 0.85  # of the way across the frame. A legend may hide the rest
MIN_PLOTTED_SIDES = 0.5  # of ink, in pixels: with less inside it, the frame itself may be the track
MAX_RULED_SHARE = 0.7  # of what is plotted: with more along it, the frame is a square road's outer edge
MIN_AXIS_SHARE = 0.6  # of the ink's extent: a shorter axis belongs to one of several charts
MAX_TINT = 40  # between a panel and its page, in any one channel: a darker panel is a mat or a map


def without_axes(palette: Palette) -> Image.Image | None:
    """The image with only what lies inside its frame, less the grid; or None if it has no frame round anything."""
    background = palette.background.round().astype(np.uint8)
    ink = _ink(palette.image, background)
    thickest = max(MAX_RULE_SIDES * max(ink.shape), MIN_RULE_PX)
    rows, columns = _rules(ink, MIN_FRAME_SIDES, thickest), _rules(ink.T, MIN_FRAME_SIDES, thickest)
    whole_frame = _frame(ink, rows, columns)
    page = palette.pixels[0, 0]
    frame = whole_frame or _open_frame(_ink(palette.image, page), round(thickest))
    if frame is None:
        return None
    if not whole_frame:
        background = np.median(palette.pixels[frame][::5, ::5], axis=(0, 1)).astype(np.uint8)
        if np.abs(background - page.astype(int)).max() > MAX_TINT:
            return None
        ink = _ink(palette.image, background)
    pixels = np.full_like(palette.pixels, background)
    pixels[frame] = palette.pixels[frame]
    for plot, plot_ink in ((pixels[frame], ink[frame]), (pixels[frame].swapaxes(0, 1), ink[frame].T)):
        for first, stop in _rules(plot_ink, MIN_GRID_COVER, thickest):
            if plot_ink[first:stop, [0, -1]].any(axis=0).all():  # a long straight stops short of the frame
                _paint_over(plot, first, stop, background)
    image = Image.fromarray(pixels)
    plotted = _ink(image, background)
    if np.count_nonzero(plotted) < MIN_PLOTTED_SIDES * max(ink.shape):
        return None
    if not whole_frame and (plotted[frame][[0, -1]].any() or plotted[frame][:, [0, -1]].any()):
        return None  # those were no axes, but two straights of the line
    plotted = plotted[bounding_box(plotted)]
    ruled = sum(lines[lines.mean(axis=1) > MIN_GRID_COVER].sum() for lines in (plotted, plotted.T))
    return image if ruled < MAX_RULED_SHARE * plotted.sum() else None


def _ink(image: Image.Image, background: Array) -> Array:
    is_ink = np.abs(np.arange(256) - background[:, None].astype(int)) > MIN_INK_DIFFERENCE
    return np.asarray(image.point((255 * is_ink).ravel().tolist()).convert("L")) > 0


def _rules(ink: Array, min_cover: float, thickest: float) -> Array:
    """The first and the stop (K, 2) of each thin band of rows that are mostly ink."""
    spans = true_spans(np.count_nonzero(ink, axis=1) > min_cover * ink.shape[1])
    return spans[spans[:, 1] - spans[:, 0] <= thickest]


def _frame(ink: Array, rows: Array, columns: Array) -> tuple[slice, slice] | None:
    """The inside of the outermost rules, if they are four whole sides."""
    if len(rows) < 2 or len(columns) < 2:
        return None
    down, across = slice(rows[0, 1] + 1, rows[-1, 0] - 1), slice(columns[0, 1] + 1, columns[-1, 0] - 1)
    if min(down.stop - down.start, across.stop - across.start) < MIN_FRAME_SIDES / 2 * max(ink.shape):
        return None
    sides: list[Array] = [ink[slice(*span), across].max(axis=0) for span in rows[[0, -1]]]
    sides += [ink[down, slice(*span)].max(axis=1) for span in columns[[0, -1]]]
    bands = [
        *(ink[slice(*span)] for span in rows[[0, -1]]),
        *(ink.T[slice(*span)] for span in columns[[0, -1]]),
    ]
    beyond = [band.any(axis=0).sum() - len(side) for band, side in zip(bands, sides)]
    ends_at_corners = np.median(beyond) < MAX_OVERHANG_SIDES * max(ink.shape)  # a grid with no frame runs on
    return (down, across) if ends_at_corners and min(side.mean() for side in sides) > MIN_SIDE_COVER else None


def _open_frame(ink: Array, margin: int) -> tuple[slice, slice] | None:
    """The box that a left and a bottom axis span, less a margin. They may be the edges of a tinted panel."""
    if not ink.any():
        return None
    ink = closing(ink, margin // 2)  # a white grid cuts a panel up
    height, width = ink[bounding_box(ink)].shape
    y_axis = _first_long_run(ink.T, MIN_AXIS_SHARE * height)
    x_axis = _first_long_run(ink[::-1], MIN_AXIS_SHARE * width)
    if not (y_axis and x_axis):
        return None
    left, top, y_stop = y_axis
    rows_below, x_first, right = x_axis
    bottom = len(ink) - rows_below
    meet = max(abs(y_stop - bottom), abs(x_first - left)) < MAX_OVERHANG_SIDES * max(ink.shape)
    has_room = min(bottom - top, right - left) > MIN_FRAME_SIDES / 2 * max(ink.shape)
    return (
        np.s_[top + margin : bottom - margin, left + margin : right - margin] if meet and has_room else None
    )


def _first_long_run(ink: Array, min_length: float) -> tuple[int, int, int] | None:
    """The first row with an unbroken run of ink that is this long, and that run's first and stop."""
    for row in np.flatnonzero(np.count_nonzero(ink, axis=1) > min_length):
        for first, stop in true_spans(ink[row]):
            if stop - first > min_length:
                return int(row), first, stop
    return None


def _paint_over(plot: Array, first: int, stop: int, background: Array) -> None:
    """Give a grid line's rows the paler of the pixels above and below them, so that what crosses it stays whole."""
    first, stop = max(first - 1, 0), stop + 1
    beside = plot.take([first - 1, stop], axis=0, mode="clip")
    paler = np.abs(beside - background.astype(int)).sum(axis=2).argmin(axis=0)
    band = plot[first:stop]
    is_grid = (
        np.abs(band - np.median(band[:, [0, 1, 2, -3, -2, -1]], axis=1, keepdims=True)).max(axis=2)
        <= 2 * MIN_INK_DIFFERENCE
    )
    band[:] = np.where(is_grid[..., None], beside[paler, np.arange(len(paler))], band)
