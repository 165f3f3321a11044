"""The overlay's cards of text, drawn with Pillow at the size at which they are shown."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil

from PIL import Image, ImageColor, ImageDraw, ImageFont

from trainview.colours import RAMPS, Colour
from trainview.fonts import font_for

PLATE = (12, 15, 24, 150)
INK, DIM = (255, 255, 255, 245), (196, 205, 222, 245)


@lru_cache(maxsize=32)
def _rounded(width: int, height: int, radius: float, opacity: int) -> Image.Image:
    mask = Image.new("L", (3 * width, 3 * height))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, 3 * width - 1, 3 * height - 1), round(3 * radius), opacity)
    return mask.reduce(3)


def plate(width: int, height: int, radius: float, colour: tuple[int, ...] = PLATE) -> Image.Image:
    """A rounded rectangle with smooth corners."""
    card = Image.new("RGBA", (width, height), colour)
    card.putalpha(_rounded(width, height, radius, colour[3]))
    return card


def label(text: str, size: int, widest: int, chip: Colour | None = None) -> Image.Image:
    """Text on a plate, wrapped to `widest` pixels, after a dot of colour if one is given."""
    font, pad = font_for(text, size), round(0.6 * size)
    indent = pad + (size if chip else 0)
    lines = _wrapped(text, font, widest - indent - pad)
    leading = round(1.35 * size)
    height = leading * len(lines) + 2 * round(0.22 * size)
    card = plate(ceil(max(map(font.getlength, lines))) + indent + pad, height, 0.4 * size)
    for index, line in enumerate(lines):
        middle = height / 2 + leading * (index - (len(lines) - 1) / 2)
        ImageDraw.Draw(card).text((indent, middle), line, INK, font, anchor="lm")
    if chip:
        side = round(0.62 * size)
        dot = plate(side, side, side / 2, (*(round(255 * part) for part in chip), 255))
        card.alpha_composite(dot, (pad, (height - side) // 2))
    return card


def legend(ramp: str, low: str, high: str, size: int) -> Image.Image:
    """A ramp of colours, between the words for its ends."""
    font, pad, length = font_for("", size), round(0.6 * size), 6 * size
    left, height = ceil(font.getlength(low)) + 2 * pad, round(1.8 * size)
    card = plate(left + length + ceil(font.getlength(high)) + 2 * pad, height, 0.4 * size)
    stops = Image.new("RGB", (len(RAMPS[ramp]), 1))
    stops.putdata([ImageColor.getrgb(colour) for colour in RAMPS[ramp]])
    bar = stops.resize((length, pad), Image.Resampling.BILINEAR, (0.5, 0, stops.width - 0.5, 1))
    card.paste(bar, (left, (height - pad) // 2))
    for x, text in ((pad, low), (left + length + pad, high)):
        ImageDraw.Draw(card).text((x, height / 2), text, INK, font, anchor="lm")
    return card


def table(rows: Sequence[tuple[str, str]], size: int) -> Image.Image:
    font, leading = font_for("", size), round(1.5 * size)
    first, second = (ceil(max(map(font.getlength, column))) for column in zip(*rows))
    card = plate(first + second + 5 * size, leading * len(rows) + 2 * size, 0.8 * size, (*PLATE[:3], 225))
    for index, (keys, meaning) in enumerate(rows):
        middle = size + leading * (index + 0.5)
        ImageDraw.Draw(card).text((1.75 * size + first, middle), keys, INK, font, anchor="rm")
        ImageDraw.Draw(card).text((3.25 * size + first, middle), meaning, DIM, font, anchor="lm")
    return card


def _wrapped(text: str, font: ImageFont.FreeTypeFont, widest: int, most: int = 5) -> list[str]:
    lines, rest = list[str](), " ".join(text.split())[:1000]
    while rest and len(lines) < most:
        fits = len(rest)
        while fits > 1 and font.getlength(rest[:fits]) > widest:
            fits = space if (space := rest.rfind(" ", 1, fits)) > 0 else fits - 1 - fits // 16
        lines.append(rest[:fits])
        rest = rest[fits:].lstrip()
    return lines or [""]
