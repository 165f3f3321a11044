"""A small picture of a track from above, for notebooks."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw

from trainview.arrays import Array

SIDE, MARGIN, FINE = 480, 16, 3  # pixels; and drawn this many times as large, for smooth edges
LOW, HIGH = np.array([40, 80, 170]), np.array([250, 170, 40])


def sketch(lines: Sequence[Array]) -> bytes:
    """A PNG of a line through many points (N, 3). Higher parts are warmer and lie on top, and a dot marks the start."""
    points = np.vstack(lines)
    low, spans = points.min(axis=0), np.ptp(points, axis=0)
    zoom = FINE * SIDE / max(spans[:2].max(), 1e-12)
    pixels = ((points[:, :2] - low[:2] - [0, spans[1]]) * [zoom, -zoom] + FINE * MARGIN).tolist()
    picture = Image.new("RGB", tuple((spans[:2] * zoom + 2 * FINE * MARGIN).astype(int)), "white")
    pen, shares = ImageDraw.Draw(picture), (points[:, 2] - low[2]) / max(spans[2], 1e-9 * spans.max(), 1e-12)
    for index in np.argsort(shares, kind="stable"):
        pen.circle(pixels[index], 2 * FINE, tuple((LOW + shares[index] * (HIGH - LOW)).astype(int)))
    pen.circle(pixels[0], 7 * FINE, "#00b35a", "white", 2 * FINE)
    picture.reduce(FINE).save(file := BytesIO(), "PNG")
    return file.getvalue()
