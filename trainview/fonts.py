"""Choosing a font that has the characters of a text. Latin and Japanese need no font on the system."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib.metadata import distribution
from itertools import chain
from pathlib import Path

import matplotlib
from matplotlib.ft2font import FT2Font
from PIL import ImageFont

DEFAULT_FONT = str(Path(matplotlib.get_data_path()) / "fonts" / "ttf" / "DejaVuSans.ttf")


def font_for(text: str, size: int) -> ImageFont.FreeTypeFont:
    """A Pillow font for the text, `size` pixels high."""
    return _load(font_file(text), size)


def font_file(text: str) -> str:
    """The first font that has all the text's characters; or else the bundled one that lacks fewest."""
    return _best_font(frozenset(character for character in text if not character.isascii()))


@lru_cache(maxsize=16)
def _load(file: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, size)


@lru_cache(maxsize=64)
def _best_font(characters: frozenset[str]) -> str:
    for file in chain(_bundled_fonts(), _system_fonts()):
        if _has(file, characters):
            return file
    return max(_bundled_fonts(), key=lambda file: sum(_has(file, character) for character in characters))


def _bundled_fonts() -> Iterator[str]:
    yield DEFAULT_FONT
    # IPAexGothic. Importing its package would change Matplotlib's global settings.
    yield str(distribution("matplotlib-fontja").locate_file("matplotlib_fontja/fonts/ipaexg.ttf"))


def _system_fonts() -> Iterator[str]:
    """A generator, so that the slow search runs only for other scripts, such as Korean."""
    from matplotlib.font_manager import findSystemFonts

    yield from sorted(findSystemFonts())


def _has(file: str, characters: Iterable[str]) -> bool:
    """Whether a font can write these characters, and Latin letters too, at any size."""
    try:
        font = FT2Font(file)
    except (OSError, RuntimeError):  # one damaged font on the system is no reason to stop
        return False
    return font.scalable and all(font.get_char_index(ord(character)) for character in ("A", *characters))
