"""Measuring a chart's labels, and placing them clear of each other. Lengths are in inches."""

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from trainview.arrays import Array

INK, GREY, FAINT = "#30343c", "#9aa0aa", "#e3e5ea"
POINTS_PER_INCH = 72
HINTING_GROWTH = 1.06  # text that is fitted to the pixels comes out wider than its outlines
MAX_CHARACTERS = 200


def text_width(text: str, font: FontProperties) -> float:
    width, _, _ = text_to_path.get_text_width_height_descent(text, font, ismath=False)
    return HINTING_GROWTH * width / POINTS_PER_INCH


def fitted(text: str, font: FontProperties, room: float) -> str:
    """The text on one line. If it is too wide its middle is left out, since names differ at their ends."""
    text = text.replace("\n", " ").replace("\r", " ").replace("\t", " ")
    shown, count = text, min(len(text), MAX_CHARACTERS)
    while count > 2 and (width := text_width(shown, font)) > room:
        count = min(count - 1, int(count * room / width))
        shown = f"{text[: count // 2]}…{text[-max(count // 2, 1) :]}"
    return shown


def spread_in_row(wanted: Array, widths: Array, room: float) -> Array:
    """The middles of labels in a row, in their order, as near to the `wanted` ones as they can be without touching."""
    if not len(wanted):
        return wanted
    packed = np.cumsum(widths) - widths / 2
    slack = wanted - packed
    pushed_right = np.maximum.accumulate(slack)
    pushed_left = np.minimum.accumulate(slack[::-1])[::-1]
    return packed + np.clip((pushed_left + pushed_right) / 2, 0, room - widths.sum())
