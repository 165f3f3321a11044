"""A font that has the letters of a given text."""

import re
from functools import lru_cache
from pathlib import Path

import matplotlib
from matplotlib.ft2font import FT2Font
from PIL import ImageFont

USUAL = str(Path(matplotlib.get_data_path()) / "fonts" / "ttf" / "DejaVuSans.ttf")
PREFERRED = re.compile(
    r"Sans.*(CJK|JP).*Regular|YuGothM|meiryo\.|ヒラギノ角ゴシック W3|ipa.*g", re.IGNORECASE
)


def font_for(text: str, size: int) -> ImageFont.FreeTypeFont:
    return _sized(font_file(text), size)


def font_file(text: str) -> str:
    """The usual font or, for Japanese and other scripts that it lacks, the system's best."""
    return _file_with("".join(sorted(letter for letter in set(text) if not letter.isascii())))


@lru_cache(maxsize=16)
def _sized(file: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, size)


@lru_cache(maxsize=64)
def _file_with(letters: str) -> str:
    if _has(USUAL, letters):
        return USUAL
    from matplotlib.font_manager import findSystemFonts

    files = sorted(findSystemFonts(), key=lambda file: (not PREFERRED.search(file), file))
    return next((file for file in files if _has(file, letters + "A")), USUAL)


def _has(file: str, letters: str) -> bool:
    try:
        font = FT2Font(file)
    except (OSError, RuntimeError):  # one damaged font on the system is no reason to stop
        return False
    return font.scalable and all(font.get_char_index(ord(letter)) for letter in letters)
