"""Stage 1: a file becomes an upright, opaque picture of a size that suits the later stages."""

import warnings
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.tracing.vectors import VECTORS, rasterise

# And never EPS, which is a program.
KINDS = (
    "PNG",
    "JPEG",
    "WEBP",
    "TIFF",
    "BMP",
    "GIF",
    "AVIF",
    "PPM",
    "TGA",
)
MAX_PIXELS = 120_000_000
WORKING_AREA = 4_900_000  # pixels: larger pictures are reduced, as a line under a pixel wide there is rare
SMALLEST_SIDE = 700  # smaller pictures are enlarged, so that a one-pixel line has a middle and two edges


@dataclass(frozen=True, eq=False)
class Picture:
    image: Image.Image
    """RGB, at the working size."""
    size: tuple[int, int]
    """The whole upright picture's own size."""
    box: tuple[float, float, float, float]
    """The part of that which `image` shows."""

    @property
    def zoom(self) -> Array:
        """The picture's own pixels to a working pixel, across and down."""
        return np.subtract(self.box[2:], self.box[:2]) / self.image.size

    def to_own(self, points: Array) -> Array:
        return (points + 0.5) * self.zoom + self.box[:2] - 0.5

    def to_working(self, points: Array) -> Array:
        return (points + 0.5 - self.box[:2]) / self.zoom - 0.5


def read_picture(path: Path, crop: tuple[int, int, int, int] | None = None, page: int = 1) -> Picture:
    image, size = open_upright(path, page, None if crop else WORKING_AREA)
    box = (0, 0, *size)
    if crop:
        box = (max(crop[0], 0), max(crop[1], 0), min(crop[2], size[0]), min(crop[3], size[1]))
        if min(box[2] - box[0], box[3] - box[1]) < 8:
            raise InputError(
                f"the crop leaves too little of its {size[0]}x{size[1]} pixels. Give left,top,right,bottom."
            )
        image = image.crop(box)
    image = _eight_bit(image)
    zoom = min(
        (WORKING_AREA / (image.width * image.height)) ** 0.5, max(np.ceil(SMALLEST_SIDE / max(image.size)), 1)
    )
    if zoom != 1:
        working = max(round(image.width * zoom), 1), max(round(image.height * zoom), 1)
        image = image.resize(working, Image.Resampling.BICUBIC if zoom > 1 else Image.Resampling.BOX)
    return Picture(_opaque(image), size, box)


def open_upright(path: Path, page: int = 1, enough: int | None = None) -> tuple[Image.Image, tuple[int, int]]:
    """The decoded picture and its own size. A JPEG may be decoded smaller, down to `enough` pixels."""
    if path.suffix.lower() in VECTORS:
        image = rasterise(path, page)
        return image, image.size
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(file, formats=KINDS)
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            size = image.size
            if enough:
                shrink = min((enough / (size[0] * size[1])) ** 0.5, 1) * 0.8
                image.draft(None, (round(size[0] * shrink), round(size[1] * shrink)))
            turned = image.getexif().get(ExifTags.Base.Orientation, 1) in (5, 6, 7, 8)
            ImageOps.exif_transpose(image, in_place=True)
        except Image.DecompressionBombError:
            raise InputError(f"it has more than {MAX_PIXELS // 10**6} megapixels. Save it smaller.") from None
        except UnidentifiedImageError:
            raise InputError("it is not a picture that can be read. Save it as PNG or JPEG.") from None
        except (OSError, SyntaxError, ValueError) as error:
            raise InputError(f"it is damaged ({error}). Save or copy it again.") from None
    return image, (size[1], size[0]) if turned else size


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        values = np.nan_to_num(np.asarray(image, np.float32))
        return Image.fromarray(((values - values.min()) * (255 / (np.ptp(values) or 1))).astype(np.uint8))
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
    return image if image.mode == mode else image.convert(mode)


def _opaque(image: Image.Image) -> Image.Image:
    """Anything transparent is laid on the colour least like what is opaque, so that alpha becomes contrast."""
    if image.mode == "RGBA" and image.getchannel("A").getextrema() != (255, 255):
        sample = np.asarray(image)[::3, ::3].reshape(-1, 4)
        solid = sample[sample[:, 3] >= sample[:, 3].max() * 0.9, :3].astype(float)
        grounds = np.array(list(product((255, 0), repeat=3)))
        apart = np.linalg.norm(solid[:: len(solid) // 5000 + 1, None] - grounds, axis=2)
        ground = grounds[np.percentile(apart, 10, axis=0).argmax()]
        image = Image.alpha_composite(Image.new("RGBA", image.size, (*ground.tolist(), 255)), image)
    return image.convert("RGB")
