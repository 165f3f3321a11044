"""Binary morphology and resizing, written for speed on masks (H, W) of several megapixels."""

import numpy as np
from PIL import Image
from scipy import ndimage

from trainview.arrays import Array

_EIGHT_CONNECTED = np.ones((3, 3), bool)


def as_grey(mask: Array) -> Array:
    """A boolean mask as uint8 values of 0 and 255."""
    return mask.view(np.uint8) * np.uint8(255)


def downsample(image: Array, factor: int) -> Array:
    """The mean of each `factor` × `factor` block of a uint8 image."""
    if factor == 1:
        return image
    return np.asarray(Image.fromarray(image).reduce(factor))


def upsample(image: Array, factor: int, shape: tuple[int, ...]) -> Array:
    """Undo `downsample` by bilinear interpolation, back to `shape`. For uint8 or float32 values."""
    height, width = shape
    box = (0, 0, width / factor, height / factor)
    return np.asarray(Image.fromarray(image).resize((width, height), Image.Resampling.BILINEAR, box))


def dilate(mask: Array, radius: int) -> Array:
    """Dilation by a square of side 2 × `radius` + 1.

    The square is separable, and each pass trebles its side, so the time grows with log(radius).
    Foreground within `radius` / 2 of the border may grow less than it should.
    """
    done = 0
    while done < radius:
        step = min(2 * done + 1, radius - done)
        vertical = (np.s_[:-step, :], np.s_[step:, :])
        horizontal = (np.s_[:, :-step], np.s_[:, step:])
        for before, after in (vertical, horizontal):
            source = mask
            mask = source.copy()
            mask[before] |= source[after]
            mask[after] |= source[before]
        done += step
    return mask


def erode(mask: Array, radius: int) -> Array:
    """Erosion by a square. What lies outside the mask counts as foreground."""
    return ~dilate(~mask, radius)


def opening(mask: Array, radius: int) -> Array:
    """Remove the parts that a square of this radius does not fit in."""
    return dilate(erode(mask, radius), radius)


def closing(mask: Array, radius: int) -> Array:
    """Fill the gaps that a square of this radius does not fit in."""
    return erode(dilate(mask, radius), radius)


def without_pinholes(mask: Array) -> Array:
    """Fill each lone cell that has foreground on all four sides. A skeleton would make a loop round it."""
    filled = mask.copy()
    filled[1:-1, 1:-1] |= mask[:-2, 1:-1] & mask[2:, 1:-1] & mask[1:-1, :-2] & mask[1:-1, 2:]
    return filled


def closing_by_disc(mask: Array, radius: float) -> Array:
    """Fill the gaps that a disc does not fit in. Two distance transforms take the same time at any radius."""
    margin = int(radius) + 2
    disc_centres = ndimage.distance_transform_edt(~np.pad(mask, margin)) > radius
    closed = ndimage.distance_transform_edt(~disc_centres) > radius
    return closed[margin:-margin, margin:-margin]


def bounding_box(mask: Array) -> tuple[slice, slice]:
    """The rows and the columns that hold the foreground, which must not be empty."""
    rows = np.flatnonzero(mask.any(axis=1))
    columns = np.flatnonzero(mask.any(axis=0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def remove_small_components(mask: Array, min_diagonal: float) -> Array:
    """Keep the 8-connected components whose bounding box has a diagonal of at least `min_diagonal`."""
    labels, count = ndimage.label(mask, _EIGHT_CONNECTED)
    indices = np.flatnonzero(mask)
    components = labels.ravel()[indices]

    def extents(coordinates: Array) -> Array:
        low = np.full(count + 1, mask.size)
        high = np.zeros(count + 1, int)
        np.minimum.at(low, components, coordinates)
        np.maximum.at(high, components, coordinates)
        return high - low

    rows, columns = np.divmod(indices, mask.shape[1])
    is_large = np.hypot(extents(rows), extents(columns)) >= min_diagonal
    kept = np.zeros(mask.size, bool)
    kept[indices[is_large[components]]] = True
    return kept.reshape(mask.shape)
