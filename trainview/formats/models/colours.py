"""The colours that every model reader gives to the parts of a file."""

import numpy as np

from trainview.arrays import Array

BODY_COLOUR = (1, 1, 1, 1)  # for a model with no colour at all: white, fully tinted by its car or flock
GREY = (0.7, 0.7, 0.7, 0)  # for a part with no colour, among parts that have one


def vertex_colours(rgb: Array | None, vertex_count: int) -> Array:
    """A part's `Mesh.colours`, (vertices, 4), from one sRGB colour (3,) or one for each vertex (vertices, 3).

    A part with no colour gets NaN, because its colour depends on whether the model's other parts have any.
    """
    colours = np.zeros((vertex_count, 4))
    colours[:, :3] = np.nan if rgb is None else rgb
    return colours


def with_default_colours(colours: Array) -> Array:
    """A whole model's (vertices, 4) colours, with the NaNs of `vertex_colours` filled in."""
    uncoloured = np.isnan(colours).any(axis=1, keepdims=True)
    return np.where(uncoloured, BODY_COLOUR if uncoloured.all() else GREY, colours)
