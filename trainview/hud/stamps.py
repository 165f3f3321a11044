"""Writing on opaque images with cached masks. Pillow's own text is too slow for what changes in every frame."""

from functools import lru_cache
from math import ceil

from PIL import Image, ImageDraw

from trainview.colours import Colour
from trainview.fonts import font_for
from trainview.hud.text import plate

Ink = tuple[int, int, int]
LINE_EM = 1.4  # the height of a mask, which holds accents and descenders
BASELINE_EM = 1.06  # so that digits and capitals are in the middle
MAX_CHARACTERS = 200  # more than any plot has room for
MIN_LUMA = 0.5  # a darker colour is hard to see as a thin line on a dark ground
LUMA_WEIGHTS = (0.299, 0.587, 0.114)


def bright(colour: Colour) -> Ink:
    """A car's colour, with as much white in it as it needs."""
    luma = sum(weight * part for weight, part in zip(LUMA_WEIGHTS, colour))
    white = (MIN_LUMA - luma) / (1 - luma) if luma < MIN_LUMA else 0
    red, green, blue = (round(255 * (part + white * (1 - part))) for part in colour)
    return red, green, blue


def write(
    image: Image.Image, text: str, size: int, ink: Ink, x: float, y: float, room: float, align: float = 0
) -> int:
    """Words, centred on `y` and cut short to `room` pixels. `align` is the share left of `x`. Returns their width."""
    mask = _fitted_mask(text, size, int(room))
    image.paste(ink, (round(x - align * mask.width), round(y - mask.height / 2)), mask)
    return mask.width


def write_figures(
    image: Image.Image, text: str, size: int, ink: Ink, x: float, y: float, align: float
) -> None:
    """A number, from a mask for each character, so that no number is new."""
    masks = [_mask(character, size) for character in text]
    left = round(x - align * sum(mask.width for mask in masks))
    top = round(y - masks[0].height / 2)
    for mask in masks:
        image.paste(ink, (left, top), mask)
        left += mask.width


def write_numbered(
    image: Image.Image, text: str, size: int, ink: Ink, x: float, y: float, room: float
) -> int:
    """The same as `write`, for words that end in a number which changes often."""
    words, _, figures = text.rpartition(" ")
    figures_width = sum(width_of(character, size) for character in f" {figures}")
    if not (words and figures.isdecimal() and figures_width < room):
        return write(image, text, size, ink, x, y, room)
    width = write(image, words, size, ink, x, y, room - figures_width)
    write_figures(image, f" {figures}", size, ink, x + width, y, 0)
    return width + figures_width


def width_of(text: str, size: int) -> int:
    return _mask(text[:MAX_CHARACTERS], size).width


def fill_rounded(image: Image.Image, box: tuple[int, int, int, int], radius: float, ink: Ink) -> None:
    """`box` is left, top, right and bottom."""
    left, top, right, bottom = box
    if right > left and bottom > top:
        shape = plate(right - left, bottom - top, radius, (*ink, 255))
        image.paste(ink, (left, top), shape)


@lru_cache(maxsize=512)
def _fitted_mask(text: str, size: int, room: int) -> Image.Image:
    """The middle is left out, since names of laps and of channels differ most at their ends."""
    text = " ".join(text.split())[:MAX_CHARACTERS]
    font = font_for(text + "…", size)
    fitted, kept = text, len(text)
    while kept and font.getlength(fitted) > room:
        kept -= 1 + kept // 16
        fitted = f"{text[: kept // 2]}…{text[len(text) - (kept + 1) // 2 :]}" if kept else ""
    return _mask(fitted, size)


@lru_cache(maxsize=512)
def _mask(text: str, size: int) -> Image.Image:
    font = font_for(text, size)
    mask = Image.new("L", (max(ceil(font.getlength(text) - 0.5), 1), round(LINE_EM * size)))
    ImageDraw.Draw(mask).text((0, round(BASELINE_EM * size)), text, 255, font, anchor="ls")
    return mask
