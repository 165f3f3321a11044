"""The colours and textures that every model reader gives to the parts of a file."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from trainview.arrays import Array
from trainview.geometry.mesh import Mesh

BODY_COLOUR = (1, 1, 1, 1)  # for a model with no colour at all: white, fully tinted by its car or flock
GREY = (0.7, 0.7, 0.7, 0)  # for a part with no colour, among parts that have one

KEPT_TEXELS = 4096**2  # a model's textures are reduced to share about this many: 64 MB
KEPT_TEXTURE_RANGE_PX = (512, 2048)  # the side that each may keep, however many or few there are


def kept_texture(image: Image.Image, texture_count: int, has_alpha: bool) -> Image.Image:
    """One of a model's textures as RGBA, reduced to its share of `KEPT_TEXELS`."""
    side = int(np.clip(np.sqrt(KEPT_TEXELS / texture_count), *KEPT_TEXTURE_RANGE_PX))
    kept = image.convert("RGBA")
    if not has_alpha:
        kept.putalpha(255)
    kept.thumbnail((side, side))
    return kept


def vertex_colours(rgb: Array | None, vertex_count: int) -> Array:
    """A part's `Mesh.colours`, (vertices, 4), from one sRGB colour (3,) or one for each vertex (vertices, 3).

    A part with no colour gets NaN, because its colour depends on whether the model's other parts have any.
    """
    colours = np.zeros((vertex_count, 4))
    colours[:, :3] = np.nan if rgb is None else rgb
    return colours


def with_default_colours(parts: Sequence[Mesh]) -> list[Mesh]:
    """A whole model's parts, with the NaNs of `vertex_colours` filled in."""
    default = BODY_COLOUR if all(np.isnan(part.colours[:, 0]).all() for part in parts) else GREY
    return [
        replace(part, colours=np.where(np.isnan(part.colours[:, :1]), default, part.colours))
        for part in parts
    ]
