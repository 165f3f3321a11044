"""A shot's table as an image. Lengths are in ems."""

from functools import lru_cache
from itertools import zip_longest
from math import ceil

import numpy as np
from PIL import Image, ImageDraw

from trainview.errors import printable
from trainview.fonts import font_for
from trainview.hud import text
from trainview.options.cameras import TableSpec

LEADING_EM = 1.55
PADDING_EM = 0.8
COLUMN_GAP_EM = 1.1
BAND_INSET_EM = 0.3
BAND_RGBA = (62, 76, 112, 240)
HEADING_RGBA = (150, 162, 188, 245)


@lru_cache(maxsize=1)
def fitted_grid(table: TableSpec, size: int, room: tuple[int, int]) -> Image.Image:
    """With text of `size` pixels; or smaller, if the table would not fit in `room`."""
    image = _grid(table, size)
    while size > 1 and (excess := max(image.width / room[0], image.height / room[1])) > 1:
        size = max(int(size / excess), 1)
        image = _grid(table, size)
    return image


def _grid(table: TableSpec, size: int) -> Image.Image:
    """The first column to the left, and the others to the right."""
    rows = [[printable(" ".join(cell.split())) for cell in row] for row in table.rows]
    font = font_for("".join(map("".join, rows)), size)
    widths = np.array([max(map(font.getlength, column)) for column in zip_longest(*rows, fillvalue="")])
    padding, leading, inset = (round(ems * size) for ems in (PADDING_EM, LEADING_EM, BAND_INSET_EM))
    rights = padding + widths.cumsum() + COLUMN_GAP_EM * size * np.arange(len(widths))
    width, radius = ceil(rights[-1]) + padding, text.CORNER_RADIUS_EM * size
    image = text.plate(width, leading * len(rows) + padding, radius, text.TABLE_PLATE_RGBA)
    pen = ImageDraw.Draw(image)
    for index, (first, *others) in enumerate(rows):
        top = padding // 2 + leading * index
        ink = text.DIM_TEXT_RGBA if index else HEADING_RGBA
        if index in table.bright:
            ink = text.TEXT_RGBA
            image.alpha_composite(text.plate(width - 2 * inset, leading - 1, radius, BAND_RGBA), (inset, top))
        pen.text((padding, top + leading / 2), first, ink, font, anchor="lm")
        for right, cell in zip(rights[1:], others):
            pen.text((right, top + leading / 2), cell, ink, font, anchor="rm")
    return image
