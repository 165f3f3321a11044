"""Stage 2: how much of each pixel the line covers, from 0 to 1."""

import numpy as np

from trainview.arrays import Array


def coverage(picture: Array) -> Array:
    """Contrast with the ground, which is whatever most of the picture shows."""
    ground = np.median(picture[::7, ::7], axis=(0, 1)).astype(np.float32)
    contrast = np.abs(picture - ground).mean(axis=2)
    marked = contrast[contrast > contrast.max() / 3]
    return contrast / np.percentile(marked, 75) if len(marked) else contrast
