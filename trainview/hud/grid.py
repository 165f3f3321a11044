"""A shot's table as an image. Lengths are in ems."""

from collections.abc import Sequence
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
FOLDED_LEADING_EM = 1.1  # between the two lines of one cell
FOLD_MARK = " ("  # a cell may be folded before a unit or a difference in brackets
PADDING_EM = 0.8
COLUMN_GAP_EM = 1.1
BAND_INSET_EM = 0.3
BAND_RGBA = (62, 76, 112, 240)
HEADING_RGBA = (150, 162, 188, 245)

Rows = Sequence[Sequence[str]]


@lru_cache(maxsize=1)
def fitted_grid(table: TableSpec, size: int, room: tuple[int, int]) -> Image.Image:
    """With text of `size` pixels; or smaller, if the table would not fit in `room`.

    Cells are folded onto two lines if that lets the text be larger, as in a tall picture.
    """
    plain = [[printable(" ".join(cell.split())) for cell in row] for row in table.rows]
    folded = [[cell.replace(FOLD_MARK, f"\n{FOLD_MARK.lstrip()}", 1) for cell in row] for row in plain]
    fits = (_fitted(rows, table.bright, size, room) for rows in (plain, folded))
    _, image = max(fits, key=lambda fit: fit[0])
    return image


def _fitted(rows: Rows, bright: Sequence[int], size: int, room: tuple[int, int]) -> tuple[int, Image.Image]:
    """The size of text that fits, and the image."""
    image = _grid(rows, bright, size)
    while size > 1 and (excess := max(image.width / room[0], image.height / room[1])) > 1:
        size = max(int(size / excess), 1)
        image = _grid(rows, bright, size)
    return size, image


def _grid(rows: Rows, bright: Sequence[int], size: int) -> Image.Image:
    """The first column to the left, and the others to the right. A cell's second line is dimmer."""
    font = font_for("".join(map("".join, rows)).replace("\n", ""), size)
    columns = ("\n".join(column).split("\n") for column in zip_longest(*rows, fillvalue=""))
    widths = np.array([max(map(font.getlength, lines)) for lines in columns])
    padding, leading, fold, inset = (
        round(ems * size) for ems in (PADDING_EM, LEADING_EM, FOLDED_LEADING_EM, BAND_INSET_EM)
    )
    heights = [leading + fold * any("\n" in cell for cell in row) for row in rows]
    rights = padding + widths.cumsum() + COLUMN_GAP_EM * size * np.arange(len(widths))
    width, radius = ceil(rights[-1]) + padding, text.CORNER_RADIUS_EM * size
    image = text.plate(width, sum(heights) + padding, radius, text.TABLE_PLATE_RGBA)
    pen = ImageDraw.Draw(image)
    top = padding // 2
    for index, (row, height) in enumerate(zip(rows, heights)):
        ink = text.DIM_TEXT_RGBA if index else HEADING_RGBA
        if index in bright:
            ink = text.TEXT_RGBA
            image.alpha_composite(text.plate(width - 2 * inset, height - 1, radius, BAND_RGBA), (inset, top))
        for column, cell in enumerate(row):
            x, anchor = (rights[column], "rm") if column else (padding, "lm")
            first, _, second = cell.partition("\n")
            pen.text((x, top + leading / 2), first, ink, font, anchor=anchor)
            second_ink = ink if index in bright else HEADING_RGBA
            pen.text((x, top + leading / 2 + fold), second, second_ink, font, anchor=anchor)
        top += height
    return image
