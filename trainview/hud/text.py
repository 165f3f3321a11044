"""The HUD's images of text, drawn with Pillow at the size at which they are shown.

`size` is pixels to an em. The images are cached, so the same text is the same object: do not change one.
"""

from functools import lru_cache
from math import ceil

from PIL import Image, ImageColor, ImageDraw, ImageFont

from trainview.colours import RAMPS, Colour
from trainview.fonts import font_for
from trainview.options.bounds import MAX_PANES

PLATE_RGBA = (12, 15, 24, 150)
TABLE_PLATE_RGBA = (12, 15, 24, 225)
TEXT_RGBA = (255, 255, 255, 245)
DIM_TEXT_RGBA = (196, 205, 222, 245)
SUPERSAMPLING = 3  # of a plate's corners

PADDING_EM = 0.6
CORNER_RADIUS_EM = 0.4
LABEL_LEADING_EM = 1.35
LABEL_VERTICAL_PADDING_EM = 0.22
SWATCH_EM = 0.62
LEGEND_HEIGHT_EM = 1.8
LEGEND_BAR_EM = 6
TABLE_LEADING_EM = 1.5
TABLE_PADDING_EM = 1.75
TABLE_GAP_EM = 1.5

CLAUSE_ENDS = (", ", "; ", ": ", "· ")
MIN_CLAUSE_SHARE = 0.4  # of a line: it ends after a clause only if it is then this full
MAX_LINES = 5  # a longer message is cut short; the terminal has all of it
MAX_CHARACTERS = 1000  # more than those lines hold, which bounds the time spent on wrapping
CACHED_LABELS = MAX_PANES + 8  # all of one frame's, so that only those that change are drawn again


def plate(width: int, height: int, radius: float, rgba: tuple[int, ...] = PLATE_RGBA) -> Image.Image:
    """A new rounded rectangle with smooth corners."""
    image = Image.new("RGBA", (width, height), rgba)
    image.putalpha(_rounded_mask(width, height, radius, rgba[3]))
    return image


@lru_cache(maxsize=CACHED_LABELS)
def label(text: str, size: int, max_width: int, swatch: Colour | None = None) -> Image.Image:
    """Text on a plate, wrapped to `max_width` pixels, after a dot of colour if one is given."""
    font = font_for(text, size)
    padding = round(PADDING_EM * size)
    indent = padding + (size if swatch else 0)
    lines = _wrap(text, font, max_width - indent - padding)
    leading = round(LABEL_LEADING_EM * size)
    width = indent + ceil(max(map(font.getlength, lines))) + padding
    height = leading * len(lines) + 2 * round(LABEL_VERTICAL_PADDING_EM * size)
    image = plate(width, height, CORNER_RADIUS_EM * size)
    pen = ImageDraw.Draw(image)
    for index, line in enumerate(lines):
        middle = height / 2 + leading * (index - (len(lines) - 1) / 2)
        pen.text((indent, middle), line, TEXT_RGBA, font, anchor="lm")
    if swatch:
        diameter = round(SWATCH_EM * size)
        rgba = tuple(round(255 * channel) for channel in (*swatch, 1))
        image.alpha_composite(
            plate(diameter, diameter, diameter / 2, rgba), (padding, (height - diameter) // 2)
        )
    return image


@lru_cache(maxsize=2)
def legend(ramp: str, low: str, high: str, size: int) -> Image.Image:
    """One of `RAMPS` as a bar, between the words for its ends."""
    font = font_for(low + high, size)
    padding = round(PADDING_EM * size)
    bar_left = ceil(font.getlength(low)) + 2 * padding
    bar_right = bar_left + LEGEND_BAR_EM * size
    width = bar_right + ceil(font.getlength(high)) + 2 * padding
    height = round(LEGEND_HEIGHT_EM * size)
    image = plate(width, height, CORNER_RADIUS_EM * size)
    image.paste(_gradient(RAMPS[ramp], bar_right - bar_left, padding), (bar_left, (height - padding) // 2))
    pen = ImageDraw.Draw(image)
    pen.text((padding, height / 2), low, TEXT_RGBA, font, anchor="lm")
    pen.text((bar_right + padding, height / 2), high, TEXT_RGBA, font, anchor="lm")
    return image


@lru_cache(maxsize=2)
def table(rows: tuple[tuple[str, str], ...], size: int) -> Image.Image:
    """Two columns, which are aligned on the gap between them. The second is dimmer."""
    font = font_for("".join(map("".join, rows)), size)
    leading = round(TABLE_LEADING_EM * size)
    first_width, second_width = (ceil(max(map(font.getlength, column))) for column in zip(*rows))
    first_right = TABLE_PADDING_EM * size + first_width
    second_left = first_right + TABLE_GAP_EM * size
    width = round(second_left + second_width + TABLE_PADDING_EM * size)
    image = plate(width, leading * len(rows) + 2 * size, 2 * CORNER_RADIUS_EM * size, TABLE_PLATE_RGBA)
    pen = ImageDraw.Draw(image)
    for index, (first, second) in enumerate(rows):
        middle = size + leading * (index + 0.5)
        pen.text((first_right, middle), first, TEXT_RGBA, font, anchor="rm")
        pen.text((second_left, middle), second, DIM_TEXT_RGBA, font, anchor="lm")
    return image


@lru_cache(maxsize=32)
def _rounded_mask(width: int, height: int, radius: float, alpha: int) -> Image.Image:
    mask = Image.new("L", (SUPERSAMPLING * width, SUPERSAMPLING * height))
    box = (0, 0, mask.width - 1, mask.height - 1)
    ImageDraw.Draw(mask).rounded_rectangle(box, round(SUPERSAMPLING * radius), alpha)
    return mask.reduce(SUPERSAMPLING)


def _gradient(colours: tuple[str, ...], width: int, height: int) -> Image.Image:
    stops = Image.new("RGB", (len(colours), 1))
    stops.putdata([ImageColor.getrgb(colour) for colour in colours])
    between_end_centres = (0.5, 0, stops.width - 0.5, 1)
    return stops.resize((width, height), Image.Resampling.BILINEAR, between_end_centres)


def _wrap(text: str, font: ImageFont.FreeTypeFont, max_width: int) -> list[str]:
    """Lines end after clauses, if that takes no more of them."""
    plain = _greedy_lines(text, font, max_width, ())
    if not 1 < len(plain) < MAX_LINES:
        return plain
    return min(_greedy_lines(text, font, max_width, CLAUSE_ENDS), plain, key=len)


def _greedy_lines(
    text: str, font: ImageFont.FreeTypeFont, max_width: int, clause_ends: tuple[str, ...]
) -> list[str]:
    """Each line breaks after a clause, or else at a space, or else anywhere, as Japanese needs."""
    lines: list[str] = []
    rest = " ".join(text.split())[:MAX_CHARACTERS]
    while rest and len(lines) < MAX_LINES:
        end = len(rest)
        while end > 1 and font.getlength(rest[:end]) > max_width:
            space = _last_space(rest, end)
            step = 1 + end // 16  # long text is shortened faster, because each measurement is slow
            end = space if space > 0 else end - step
        if clause_ends and end < len(rest):
            clause = max(rest.rfind(mark, 0, end + 1) for mark in clause_ends) + 1
            end = clause if clause > MIN_CLAUSE_SHARE * end else end
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return lines or [""]


def _last_space(text: str, end: int) -> int:
    """The index of the last space before `end`, or −1. If it can, it is not between a number and its unit."""
    space = text.rfind(" ", 1, end)
    earlier = text.rfind(" ", 1, max(space, 0))
    return earlier if earlier > 0 and text[space - 1].isdigit() else space
