"""Writing one frame as a picture."""

from pathlib import Path

from PIL import Image

from trainview.arrays import Array

COMPRESS_LEVEL = 3  # zlib's default of 6 is much slower, and saves little


def write_png(path: Path, pixels: Array) -> None:
    """`pixels` are as OpenGL leaves them: (height, width, 4) uint8 RGBA, bottom row first."""
    height, width = pixels.shape[:2]
    packed_rows = 0
    bottom_row_first = -1
    image = Image.frombuffer("RGB", (width, height), pixels, "raw", "RGBX", packed_rows, bottom_row_first)
    image.convert("RGB").save(path, compress_level=COMPRESS_LEVEL)
