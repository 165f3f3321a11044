"""Decode a file to an upright, opaque picture, at a size that suits the later stages."""

import warnings
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.tracing.flattening import Homography, Lens, box_corners
from trainview.tracing.rasterisation import RASTERISERS, rasterise

# EPS is left out on purpose: it is a program, and Pillow would run it.
RASTER_FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "BMP", "GIF", "AVIF", "PPM", "TGA")
MAX_PIXELS = 120_000_000  # about 500 MB when decoded
MAX_WORKING_PIXELS = 4_900_000  # a larger picture is reduced; few lines are under a pixel wide at this size
MIN_WORKING_SIDE_PX = 700  # a smaller picture is enlarged, so that a thin line has a middle and two edges
MIN_CROP_PX = 8  # a smaller box cannot show a line
DRAFT_MARGIN = 0.8  # a JPEG shrinks only by halves, so it may come out this much smaller than was asked
MIN_SOLID_ALPHA = 0.9  # of the highest alpha: such a pixel is part of the drawing, not its soft edge
MAX_SOLID_SAMPLES = 5000  # enough to choose among eight colours
FOCAL_LENGTH_RANGE_MM = (8, 600)  # of real lenses; a camera that does not know its own writes 0
UNKNOWN_SHADE = 205  # of a robot's map


@dataclass(frozen=True, eq=False)
class Picture:
    """A picture at the working size, and the map between its working pixels and the file's own."""

    image: Image.Image
    """RGB, at the working size."""
    size: tuple[int, int]
    """The whole upright picture's width and height, in its own pixels."""
    box: tuple[float, float, float, float]
    """The left, top, right and bottom of the part that `image` shows, in the picture's own pixels."""
    focal_length_mm: float | None = None
    """In terms of 35 mm film, if the file states it."""

    @property
    def zoom(self) -> Array:
        """The picture's own pixels per working pixel, (2,): across and down."""
        return np.subtract(self.box[2:], self.box[:2]) / self.image.size

    @property
    def to_source(self) -> Homography:
        """From working pixels to the picture's own."""
        return Homography.from_scale(self.zoom, np.array(self.box[:2]))

    @property
    def corners(self) -> Array:
        """Of the part that `image` shows, (4, 2) in the picture's own pixels."""
        return box_corners(*np.reshape(self.box, (2, 2)) - 0.5)

    @property
    def lens(self) -> Lens:
        return Lens(box_corners(np.zeros(2), np.array(self.size)) - 0.5, self.focal_length_mm)


def read_picture(
    path: Path, crop: tuple[int, int, int, int] | None = None, page: int = 1, shades: Array | None = None
) -> Picture:
    """Read a raster, SVG or PDF file. `crop` is left, top, right and bottom in the upright picture.

    For a robot's map, `shades` (256,) is the grey that replaces each mean of red, green and blue.
    """
    image, size = open_upright(path, page, None if crop else MAX_WORKING_PIXELS)
    focal_length = _focal_length(image)
    box = (0, 0, *size)
    if crop:
        box = _clip_crop(crop, size)
        image = image.crop(box)
    image = _to_eight_bits(image)
    if shades is not None:
        image = _in_shades(image, shades)
    return Picture(_flatten_alpha(_to_working_size(image)), size, box, focal_length)


def open_upright(path: Path, page: int = 1, enough: int | None = None) -> tuple[Image.Image, tuple[int, int]]:
    """The decoded picture with its EXIF orientation applied, and its full width and height.

    A JPEG may be decoded smaller than that, down to about `enough` pixels, which is faster.
    """
    if path.suffix.lower() in RASTERISERS:
        image = rasterise(path, page)
        return image, image.size
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            return _decode_upright(Image.open(file, formats=_formats(file.peek())), enough)
        except Image.DecompressionBombError:
            raise InputError(f"it has more than {MAX_PIXELS // 10**6} megapixels. Save it smaller.") from None
        except UnidentifiedImageError:
            raise InputError("it is not a picture that can be read. Save it as PNG or JPEG.") from None
        except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
            raise InputError(f"it is damaged ({str(error).strip()}). Save or copy it again.") from None


def _formats(header: bytes) -> tuple[str, ...]:
    """The formats to try. HEIC is known by its header, since such photos often come named as JPEG."""
    if header[4:8] != b"ftyp":
        return RASTER_FORMATS
    import pi_heif

    pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    return (*RASTER_FORMATS, "HEIF")


def _decode_upright(image: Image.Image, enough: int | None) -> tuple[Image.Image, tuple[int, int]]:
    width, height = image.size
    if width * height > MAX_PIXELS:
        raise Image.DecompressionBombError
    if enough:
        scale = min((enough / (width * height)) ** 0.5, 1) * DRAFT_MARGIN
        image.draft(None, (round(width * scale), round(height * scale)))
    stored_size = image.size  # a TIFF or a HEIC is upright already, whatever its tag says
    ImageOps.exif_transpose(image, in_place=True)
    return image, (width, height) if image.size == stored_size else (height, width)


def _focal_length(image: Image.Image) -> float | None:
    with warnings.catch_warnings(action="ignore"), suppress(OSError, SyntaxError, ValueError, TypeError):
        stated = image.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.FocalLengthIn35mmFilm, 0)
        shortest, longest = FOCAL_LENGTH_RANGE_MM
        if shortest <= stated <= longest:
            return float(stated)
    return None


def _clip_crop(crop: tuple[int, int, int, int], size: tuple[int, int]) -> tuple[int, int, int, int]:
    width, height = size
    left = max(crop[0], 0)
    top = max(crop[1], 0)
    right = min(crop[2], width)
    bottom = min(crop[3], height)
    if min(right - left, bottom - top) < MIN_CROP_PX:
        raise InputError(
            f"the crop leaves too little of its {width}x{height} pixels. Give left,top,right,bottom."
        )
    return left, top, right, bottom


def _to_eight_bits(image: Image.Image) -> Image.Image:
    """Convert to L, RGB or RGBA. Deeper greys are stretched so that their range fills 0 to 255."""
    if image.mode.startswith(("I", "F")):
        values = np.nan_to_num(np.asarray(image, np.float32))
        gain = 255 / (np.ptp(values) or 1)
        return Image.fromarray(((values - values.min()) * gain).astype(np.uint8))
    if image.has_transparency_data:
        mode = "RGBA"
    elif image.mode in ("1", "L"):
        mode = "L"
    else:
        mode = "RGB"
    return image if image.mode == mode else image.convert(mode)


def _in_shades(image: Image.Image, shades: Array) -> Image.Image:
    """As map_server reads a picture: by the mean of its colours, and as unknown where it is not opaque."""
    grey = image.convert("RGB").convert("L", (1 / 3, 1 / 3, 1 / 3, 0)).point(shades.tolist())
    if image.mode == "RGBA":
        grey.paste(UNKNOWN_SHADE, image.getchannel("A").point(lambda alpha: 255 * (alpha < 255)))
    return grey


def _to_working_size(image: Image.Image) -> Image.Image:
    """Reduce a large picture, or enlarge a small one by a whole factor."""
    max_scale = (MAX_WORKING_PIXELS / (image.width * image.height)) ** 0.5
    enlargement = np.ceil(MIN_WORKING_SIDE_PX / max(image.size))
    scale = min(max_scale, enlargement)
    if scale == 1:
        return image
    width = max(round(image.width * scale), 1)
    height = max(round(image.height * scale), 1)
    resampling = Image.Resampling.BICUBIC if scale > 1 else Image.Resampling.BOX
    return image.resize((width, height), resampling)


def _flatten_alpha(image: Image.Image) -> Image.Image:
    """Convert to RGB, over a background on which whatever is opaque stands out."""
    if image.mode == "RGBA" and image.getchannel("A").getextrema() != (255, 255):
        background = Image.new("RGBA", image.size, (*_contrasting_colour(image), 255))
        image = Image.alpha_composite(background, image)
    return image.convert("RGB")


def _contrasting_colour(image: Image.Image) -> tuple[int, ...]:
    """The corner of the RGB cube that is farthest from the nearest tenth of an RGBA image's solid pixels."""
    sample = np.asarray(image)[::3, ::3].reshape(-1, 4)
    alpha = sample[:, 3]
    solid = sample[alpha >= alpha.max() * MIN_SOLID_ALPHA, :3].astype(float)
    solid = solid[:: len(solid) // MAX_SOLID_SAMPLES + 1]
    corners = list(product((255, 0), repeat=3))
    distances = np.linalg.norm(solid[:, None] - np.array(corners), axis=2)
    return corners[np.percentile(distances, 10, axis=0).argmax()]
