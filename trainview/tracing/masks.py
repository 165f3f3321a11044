"""Operations on masks, chosen for their speed on pictures of several megapixels."""

import numpy as np
from PIL import Image
from scipy import ndimage

from trainview.arrays import Array

EIGHT = np.ones((3, 3), bool)


def reduced(values: Array, factor: int) -> Array:
    """The means of square blocks of uint8 values; of a mask, from 0 to 255."""
    values = values.view(np.uint8) * np.uint8(255) if values.dtype == bool else values
    return np.asarray(Image.fromarray(values).reduce(factor)) if factor > 1 else values


def enlarged(values: Array, factor: int, shape: tuple[int, ...]) -> Array:
    """The smooth inverse of `reduced`, for uint8 or float32 values."""
    box = 0, 0, shape[1] / factor, shape[0] / factor
    return np.asarray(Image.fromarray(values).resize((shape[1], shape[0]), Image.Resampling.BILINEAR, box))


def grown(mask: Array, reach: int) -> Array:
    """Dilation by a square, in steps that treble."""
    done = 0
    while done < reach:
        step = min(2 * done + 1, reach - done)
        for before, after in ((np.s_[:-step], np.s_[step:]), (np.s_[:, :-step], np.s_[:, step:])):
            source, mask = mask, mask.copy()
            mask[before] |= source[after]
            mask[after] |= source[before]
        done += step
    return mask


def shrunk(mask: Array, reach: int) -> Array:
    return ~grown(~mask, reach)


def bounds(mask: Array) -> tuple[slice, slice]:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] if len(rows) else np.s_[:1, :1]


def without_specks(mask: Array, extent: float) -> Array:
    """The mask without the parts whose bounding box has a diagonal under `extent`."""
    labels, count = ndimage.label(mask, EIGHT)
    cells = np.flatnonzero(mask)
    owner = labels.ravel()[cells]
    spans = []
    for place in np.divmod(cells, mask.shape[1]):
        low, high = np.full(count + 1, mask.size), np.zeros(count + 1, int)
        np.minimum.at(low, owner, place)
        np.maximum.at(high, owner, place)
        spans.append(high - low)
    kept = np.zeros(mask.size, bool)
    kept[cells[(np.hypot(*spans) >= extent)[owner]]] = True
    return kept.reshape(mask.shape)


def look_up(values: Array, points: Array) -> Array:
    """The pixels nearest to points given as x, y."""
    x, y = np.moveaxis(np.clip(points, 0, np.array(values.shape[1::-1]) - 1).round().astype(int), -1, 0)
    return values[y, x]
