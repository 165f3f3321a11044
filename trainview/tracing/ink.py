"""Stage 2: guesses at which pixels are the line.

No one test finds every line, so there are three: what differs from the ground, what is darker or
lighter than its surroundings, and what has one of the picture's main colours. Later stages find out
which guess, if any, holds a track.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image, ImageFilter
from scipy import ndimage

from trainview.arrays import Array, dot, norm
from trainview.tracing.masks import enlarged, grown, reduced, shrunk

HALF = 128  # coverage runs from 0 to 255, and a line's edge is where it passes this
SAME = 22  # colours nearer than this, in RGB, are one colour to the eye and to JPEG
ROUGHLY = 130  # and nearer than this, they go by the same name
PLAIN = 0.8  # share of a drawing that its few commonest colours cover
FAINT = 50  # coverage that is still a trace of the line
COLOURS = 6  # main colours tried, besides the ground's
WIDEST = 0.03  # of the longer side: the widest line that local contrast sees
FAINTEST = 0.3  # of the strong marks' contrast: a fainter mark is not raised to full ink

_LEVELS = np.arange(64, dtype=np.float32) * (255 / 63)
_CUBE = np.stack(np.meshgrid(_LEVELS, _LEVELS, _LEVELS, indexing="ij"), axis=-1).reshape(-1, 3)


@dataclass(frozen=True, eq=False)
class Ink:
    name: str
    coverage: Array
    """uint8: how much of each pixel it covers."""
    mask: Array
    traces: Array
    """Where the line may be, though faint or hidden under other ink. A gap is cheap to bridge there."""
    edges: Array | None = None
    """If it is the space between drawn edges, their mask."""
    hollow: bool = False
    """It leaves those edges out, and they must keep parting it from its neighbours."""


class Palette:
    """A picture's ground and main colours. A function of colour is a table over 64 levels a channel."""

    def __init__(self, image: Image.Image) -> None:
        self.image, self.pixels = image, np.asarray(image)
        step = max(round((image.width * image.height / 250_000) ** 0.5), 1)
        self._sample = self.pixels[::step, ::step].reshape(-1, 3).astype(np.float32)
        self.ground = _commonest(self._sample)
        self._from_ground = norm(self._sample - self.ground)
        cells = np.sort(np.unique((self._sample.astype(int) >> 2) @ [4096, 64, 1], return_counts=True)[1])
        self.plain = bool(cells[-COLOURS:].sum() > PLAIN * len(self._sample))
        """It is drawn in flat colours, not photographed."""

    @cached_property
    def colours(self) -> list[Array]:
        """The commonest colours, leaving out blends of those already found, such as smooth edges have."""
        colours, rest = [self.ground], self._sample[self._from_ground > SAME]
        least = max(len(rest) / 300, 30)
        while len(rest) > least and len(colours) <= COLOURS:
            colours.append(new := _commonest(rest))
            rest = rest[norm(rest - new) > SAME * (1 if self.plain else 1.6)]
            for old in colours[:-1]:
                blend = distance_to_blends(rest, old, new) < SAME
                solid = blend.any() and np.mean(norm(rest[blend] - _commonest(rest[blend])) < SAME / 3) > 0.4
                rest = rest if solid else rest[~blend]
        return colours[1:]

    def inks(self) -> Iterator[Ink]:
        """The likeliest first."""
        if self.plain:
            yield self.contrast
        else:
            yield from self.local_contrasts()
        for colour in self.colours if self.plain else [*self.colours, self.ground]:
            yield self.of_colour(colour)

    @cached_property
    def contrast(self) -> Ink:
        distance = np.minimum(norm(_CUBE - self.ground) * (255 / 442), 255).astype(np.uint8)
        return _levelled("contrast", distance[self._cells], SAME * 0.6)

    def local_contrasts(self) -> Iterator[Ink]:
        """Marks darker, and marks lighter, than what is round them: in proportion, so that shade does not matter."""
        grey = np.asarray(self.image.convert("L").filter(ImageFilter.BoxBlur(0.6)))
        coarse, reach = reduced(grey, 4), max(round(WIDEST * max(grey.shape) / 4), 3)
        inks = []
        for name, envelope in (("dark", ndimage.grey_closing), ("light", ndimage.grey_opening)):
            ground = enlarged(envelope(coarse, reach), 4, grey.shape)
            high, low = (ground, grey) if name == "dark" else (grey, ground)
            contrast = ((high - np.minimum(low, high)) * (255 / (high + np.float32(24)))).astype(np.uint8)
            noise = np.percentile(contrast[::5, ::5], [50, 80]) @ [-2.5, 3.5] + 4
            inks.append((np.percentile(contrast[::3, ::3], 99.7), _levelled(name, contrast, noise)))
        yield from (ink for _, ink in sorted(inks, key=lambda pair: -pair[0]))

    def meant_by(self, colour: Array) -> Array:
        """The main colour that a user's rough one stands for, if any is near."""
        nearest = min(self.colours, key=lambda main: norm(main - colour), default=colour)
        return nearest if norm(nearest - colour) < ROUGHLY else colour

    def of_colour(self, colour: Array) -> Ink:
        """What is more this colour than any other main one."""
        rivals = [other for other in (self.ground, *self.colours) if norm(other - colour) > SAME]
        rivals = [
            o
            for o in rivals
            if distance_to_blends(o, self.ground, colour) > SAME or norm(o - colour) > 3 * SAME
        ]
        shares = [
            (_CUBE - other) @ ((colour - other) / dot(colour - other, colour - other)) for other in rivals
        ]
        share = np.min([*shares, np.ones(len(_CUBE))], axis=0)
        coverage = (255 * np.maximum(share, 0)).astype(np.uint8)[self._cells]
        mask, traces = coverage >= HALF, coverage >= FAINT
        if self.plain:
            # Ink that touches this colour belongs to it, which mends a line that another is printed over.
            inked = self.contrast
            mask, traces = mask | (grown(mask, 2) & inked.mask), traces | inked.mask
        name = "#{:02x}{:02x}{:02x}".format(*colour.astype(int))
        return Ink(name, coverage, shrunk(grown(mask, 1), 1), traces)

    @cached_property
    def _cells(self) -> Array:
        red, green, blue = (np.asarray(band) >> 2 for band in self.image.split())
        return red.astype(np.int32) << 12 | green.astype(np.uint16) << 6 | blue


def distance_to_blends(colours: Array, a: Array, b: Array) -> Array:
    """How far each colour is from being a mixture of `a` and `b`."""
    share = np.clip(dot(colours - a, b - a) / np.maximum(dot(b - a, b - a), 1e-6), 0, 1)
    return norm(colours - a - share[..., None] * (b - a))


def _commonest(colours: Array) -> Array:
    cells = (colours.astype(int) >> 4) @ [256, 16, 1]
    return np.median(colours[cells == np.bincount(cells).argmax()], axis=0)


def _levelled(name: str, contrast: Array, noise: float) -> Ink:
    """Contrast as a share of the strongest near by, so that faint and strong lines both end at their true edges."""
    rows, columns = (side // 4 * 4 for side in contrast.shape)
    peaks = np.maximum.reduce([contrast[i:rows:4] for i in range(4)])
    peaks = np.pad(np.maximum.reduce([peaks[:, i:columns:4] for i in range(4)]), (0, 1), mode="edge")
    marks = peaks[peaks > 2 * noise]
    floor = max(FAINTEST * np.percentile(marks, 80) if len(marks) else 255, 2 * noise)
    full = ndimage.uniform_filter(np.maximum(ndimage.maximum_filter(peaks, 3), np.float32(floor)), 2)
    coverage = np.minimum(contrast * enlarged(255 / full, 4, contrast.shape), 255).astype(np.uint8)
    return Ink(name, coverage, coverage >= HALF, coverage >= FAINT)
