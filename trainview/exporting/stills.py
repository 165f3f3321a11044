"""Writing one frame, as OpenGL leaves it: RGBA, bottom row first."""

from pathlib import Path

from PIL import Image

from trainview.arrays import Array


def write_png(path: Path, pixels: Array) -> None:
    height, width = pixels.shape[:2]
    Image.frombuffer("RGB", (width, height), pixels, "raw", "RGBX", 0, -1).convert("RGB").save(
        path, compress_level=3
    )
