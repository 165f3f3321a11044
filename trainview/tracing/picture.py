"""Stage 1: a file becomes an upright array of colours."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from trainview.arrays import Array
from trainview.errors import InputError


def read_picture(path: Path) -> Array:
    """The picture as (rows, columns, 3) uint8, with anything transparent laid on white."""
    try:
        with Image.open(path) as file:
            image = ImageOps.exif_transpose(file).convert("RGBA")
    except UnidentifiedImageError:
        raise InputError("it is not a picture that can be read. Save it as PNG or JPEG.") from None
    return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB"))
