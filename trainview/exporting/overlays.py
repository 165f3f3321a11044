"""Pictures for checking: a track's line, direction, start and crossings; or where tracing gave up."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from trainview.arrays import Array, unit
from trainview.loading.track_source import TrackSource
from trainview.outputs import atomic_write
from trainview.tracing.picture import read_picture
from trainview.tracing.trace import TraceError
from trainview.track.crossings import find_crossings

SIDE = 1600  # pixels along the longer side
FINE = 2  # drawn this many times as large and then reduced, for smooth edges
LINE, START, CROSSING = "#ff2d78", "#00b35a", "#1f6fd0"


def write_overlay(draft: TrackSource, page: int, path: Path) -> None:
    track = draft.track
    if draft.picture:
        canvas, zoom = _faded(draft.picture.path, page)
    else:
        low, high = track.points[:, :2].min(axis=0), track.points[:, :2].max(axis=0)
        zoom = 0.9 * FINE * SIDE / max((high - low).max(), 1e-9)
        size = (high - low) * zoom + 0.1 * FINE * SIDE
        canvas = Image.new("RGB", tuple(size.round().astype(int)), "white")

    def pixels(s: Array) -> Array:
        if draft.picture:
            return (draft.picture.to_pixels(track.position(s)) + 0.5) * zoom - 0.5
        return (track.position(s)[..., :2] - (low + high) / 2) * [zoom, -zoom] + size / 2

    pen = ImageDraw.Draw(canvas)
    pen.line(pixels(np.linspace(0, track.length, 6000)).ravel().tolist(), LINE, 2 * FINE)
    for s in (np.arange(32) + 0.5) * track.length / 32:
        _arrow(pen, pixels(np.array([s, s + track.length / 1e4])), 10 * FINE, LINE)
    font = ImageFont.load_default(17 * FINE)
    for number, crossing in enumerate(find_crossings(track), 1):
        x, y = pixels(np.array(crossing.first))
        pen.circle((x, y), 13 * FINE, CROSSING, "white", FINE)
        pen.text((x, y), str(number), "white", font, anchor="mm")
    start = pixels(np.array([0, track.length / 1e4]))
    pen.circle(tuple(start[0]), 18 * FINE, START, "white", 2 * FINE)
    _arrow(pen, start, 11 * FINE, "white")
    with atomic_write(path) as file:
        canvas.reduce(FINE).save(file)


def write_refusal(refusal: TraceError, path: Path) -> None:
    canvas, zoom = _faded(refusal.path, refusal.page)
    for x, y in (refusal.spots + 0.5) * zoom:
        for radius, colour, thickness in ((58, "white", 12), (55, LINE, 6)):
            ImageDraw.Draw(canvas).circle((x, y), radius * FINE, outline=colour, width=thickness * FINE)
    with atomic_write(path) as file:
        canvas.reduce(FINE).save(file)


def _faded(source: Path, page: int) -> tuple[Image.Image, float]:
    """The user's picture as a ground to draw on, and its pixels to one of the file's."""
    picture = read_picture(source, page=page)
    zoom = FINE * SIDE / max(picture.size)
    canvas = picture.image.resize((round(picture.size[0] * zoom), round(picture.size[1] * zoom)))
    return Image.blend(canvas, Image.new("RGB", canvas.size, "#909090"), 0.35), zoom


def _arrow(pen: ImageDraw.ImageDraw, step: Array, size: float, colour: str) -> None:
    corners = complex(*step[0]) + size * complex(*unit(step[1] - step[0])) * np.array(
        [1, -0.7 + 0.7j, -0.3, -0.7 - 0.7j]
    )
    pen.polygon([(corner.real, corner.imag) for corner in corners], colour)
