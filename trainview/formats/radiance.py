"""Radiance `.hdr` pictures, tone-mapped for a screen."""

from pathlib import Path

import numpy as np
from PIL import Image

from trainview.errors import InputError
from trainview.geometry.light import LUMINANCE

MAX_PIXELS = 34_000_000  # just over 8192 × 4096, which takes 400 MB as floats
SKY_EXPOSURE = 0.62  # the median luminance of the upper half, before the shoulder: a clear sky's on a screen
GAMMA = 2.2
SAMPLE_STEP = 4  # pixels between those that set the exposure


def read_radiance(file: Path) -> Image.Image:
    """A panorama as RGB, exposed for its sky. Reinhard's curve keeps the sun brighter than its glare."""
    import av  # slow to import

    decoder = av.VideoCodecContext.create("hdr", "r")
    decoder.options = {"max_pixels": str(MAX_PIXELS)}
    try:
        radiance = decoder.decode(av.Packet(file.read_bytes()))[0].to_ndarray()
    except (av.FFmpegError, IndexError):
        raise InputError(
            "it is not a Radiance picture of up to 8192 × 4096 pixels. Save it again, smaller or as JPEG."
        ) from None
    sky = radiance[: len(radiance) // 2 + 1 : SAMPLE_STEP, ::SAMPLE_STEP]
    radiance *= SKY_EXPOSURE / (np.median(sky @ LUMINANCE) or 1)
    radiance /= 1 + radiance
    radiance **= 1 / GAMMA
    return Image.fromarray((255 * radiance + 0.5).astype(np.uint8))
