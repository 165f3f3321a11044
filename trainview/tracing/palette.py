"""A picture's background and main colours, found as the modes of its colour histogram.

A colour is (3,) RGB from 0 to 255, and distances between colours are Euclidean.
"""

from functools import cached_property

import numpy as np
from PIL import Image

from trainview.arrays import Array, dot, norm

SAME_COLOUR_DISTANCE = 22  # nearer colours are one colour, to the eye and to JPEG
PHOTO_TOLERANCE = 1.6  # times that distance, since shading spreads each colour of a photograph
MAX_HINT_DISTANCE = 130  # nearer colours go by the same name, such as "red"
MAX_COLOURS = 6  # besides the background; each one costs a search
MIN_DRAWING_SHARE = 0.8  # of the pixels: a drawing's few commonest colours cover this, and a photo's do not
MIN_PEAK_SHARE = 0.4  # blends spread evenly, so if this share of them is alike, that is a colour of its own
SAMPLE_PIXELS = 250_000  # enough for a thin line to show in the histogram
# Fewer remaining samples than either of these are noise.
MIN_COLOUR_SAMPLES = 30
MIN_COLOUR_SHARE = 1 / 300


class Palette:
    """The colours of an RGB image."""

    def __init__(self, image: Image.Image) -> None:
        self.image = image
        self.pixels = np.asarray(image)
        """(H, W, 3) uint8."""
        stride = max(round((image.width * image.height / SAMPLE_PIXELS) ** 0.5), 1)
        self._sample = self.pixels[::stride, ::stride].reshape(-1, 3).astype(np.float32)
        self.background = _mode(self._sample)
        self.is_drawing = _has_flat_colours(self._sample)
        """It is drawn in flat colours, not photographed."""

    @cached_property
    def main_colours(self) -> list[Array]:
        """The commonest colours after the background. Blends, such as anti-aliased edges, are left out."""
        tolerance = SAME_COLOUR_DISTANCE * (1 if self.is_drawing else PHOTO_TOLERANCE)
        remaining = self._sample[norm(self._sample - self.background) > SAME_COLOUR_DISTANCE]
        min_samples = max(len(remaining) * MIN_COLOUR_SHARE, MIN_COLOUR_SAMPLES)
        colours: list[Array] = []
        while len(remaining) > min_samples and len(colours) < MAX_COLOURS:
            colour = _mode(remaining)
            remaining = remaining[norm(remaining - colour) > tolerance]
            for earlier in (self.background, *colours):
                remaining = _without_blends(remaining, earlier, colour)
            colours.append(colour)
        return colours

    def snap(self, colour: Array) -> Array:
        """The main colour that a user's rough `colour` stands for; or `colour` itself, if none is near."""
        nearest = min(self.main_colours, key=lambda main: norm(main - colour), default=colour)
        return nearest if norm(nearest - colour) < MAX_HINT_DISTANCE else colour


def distance_to_blends(colours: Array, a: Array, b: Array) -> Array:
    """The distance from `colours` (..., 3) to the segment from `a` to `b`, on which all their mixtures lie."""
    segment = b - a
    squared_length = np.maximum(dot(segment, segment), 1e-6)
    fraction = np.clip(dot(colours - a, segment) / squared_length, 0, 1)
    return norm(colours - a - fraction[..., None] * segment)


def _histogram_bins(colours: Array, levels: int) -> Array:
    """The bin (N,) of each of `colours` (N, 3), in a histogram with `levels` bins for each channel."""
    quantised = colours.astype(int) // (256 // levels)
    return quantised @ np.array([levels**2, levels, 1])


def _mode(colours: Array) -> Array:
    """The commonest of `colours` (N, 3): the median of the fullest bin of a coarse histogram."""
    bins = _histogram_bins(colours, 16)
    return np.median(colours[bins == np.bincount(bins).argmax()], axis=0)


def _has_flat_colours(colours: Array) -> bool:
    _, counts = np.unique(_histogram_bins(colours, 64), return_counts=True)
    commonest = np.sort(counts)[-MAX_COLOURS:]
    return bool(commonest.sum() > MIN_DRAWING_SHARE * len(colours))


def _without_blends(colours: Array, a: Array, b: Array) -> Array:
    """Drop the mixtures of `a` and `b`, unless they cluster, as a grey line does between black and white."""
    is_blend = distance_to_blends(colours, a, b) < SAME_COLOUR_DISTANCE
    if not is_blend.any():
        return colours
    blends = colours[is_blend]
    peak_share = np.mean(norm(blends - _mode(blends)) < SAME_COLOUR_DISTANCE / 3)
    return colours if peak_share > MIN_PEAK_SHARE else colours[~is_blend]
