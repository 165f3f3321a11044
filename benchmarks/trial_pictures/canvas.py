"""Anti-aliased drawing, and the random choices that all kinds of picture share."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from .courses import Course, arc_lengths, resampled

SUPERSAMPLING = 2

T = TypeVar("T")
Colour = str | tuple[int, ...]
Size = tuple[int, int]
Trial = tuple[Image.Image, Course]


def pick(rng: Generator, choices: Sequence[T]) -> T:
    return choices[rng.integers(len(choices))]


def random_size(rng: Generator) -> Size:
    width = int(rng.triangular(640, 850, 1600))
    return width, int(width * pick(rng, [0.62, 0.67, 0.75, 0.75, 0.85]))


def near_colour(rng: Generator, colour: Sequence[float], spread: float = 12) -> tuple[int, ...]:
    """A colour that differs a little in lightness, and less in hue."""
    varied = np.add(colour, rng.uniform(-spread, spread) + rng.uniform(-spread, spread, 3) / 3)
    return tuple(varied.clip(0, 255).astype(int).tolist())


def value_noise(rng: Generator, size: Size, cell: tuple[float, float]) -> np.ndarray:
    """Smooth noise, (H, W), of about unit deviation, whose features are `cell` pixels wide and high."""
    coarse = rng.standard_normal((int(size[1] / cell[1]) + 2, int(size[0] / cell[0]) + 2), np.float32)
    return np.asarray(Image.fromarray(coarse).resize(size, Image.Resampling.BICUBIC))


def shaded(colours: Image.Image | Sequence[int], gain: np.ndarray) -> Image.Image:
    """A picture, or one colour, multiplied by an (H, W) gain."""
    values = np.asarray(colours, np.float32) * gain[..., None]
    return Image.fromarray(values.clip(0, 255).astype(np.uint8))


def mottled(rng: Generator, size: Size, colour: Sequence[int], strength: float) -> Image.Image:
    """Ground with patches and grit, such as grass or concrete."""
    noise = value_noise(rng, size, (70, 70)) + value_noise(rng, size, (4, 4))
    return shaded(near_colour(rng, colour), 1 + strength * noise)


class Canvas:
    """A supersampled picture that is drawn on in the finished picture's pixels."""

    def __init__(self, size: Size, ground: Colour | Image.Image) -> None:
        self.size = size
        large = (size[0] * SUPERSAMPLING, size[1] * SUPERSAMPLING)
        if isinstance(ground, Image.Image):
            self._image = ground.resize(large, Image.Resampling.NEAREST)
        else:
            self._image = Image.new("RGB", large, ground)
        self._draw = ImageDraw.Draw(self._image)

    @staticmethod
    def _scaled(points: np.ndarray | Sequence) -> list:
        return ((np.asarray(points) + 0.5) * SUPERSAMPLING).tolist()

    def disc(self, centre: np.ndarray | Sequence[float], radius: float, colour: Colour) -> None:
        self._draw.circle(self._scaled(centre), max(radius * SUPERSAMPLING - 0.5, 0.5), colour)

    def polygon(self, corners: np.ndarray | Sequence, colour: Colour) -> None:
        self._draw.polygon(self._scaled(corners), colour)

    def rectangle(self, box: Sequence[float], colour: Colour) -> None:
        self._draw.rectangle(self._scaled(box), colour)

    def line(self, points: np.ndarray | Sequence, width: float, colour: Colour) -> None:
        """A thin or straight polyline with square ends."""
        self._draw.line(self._scaled(points), colour, max(round(width * SUPERSAMPLING), 1))

    def stroke(self, points: np.ndarray, width: float | np.ndarray, colour: Colour) -> None:
        """A polyline with round joints and ends. The width may be one for each point."""
        widths = np.resize(width, len(points))
        for index, point in enumerate(points):
            self.disc(point, widths[index] / 2, colour)
            self.line(points[index : index + 2], widths[index], colour)

    def dashes(self, points: np.ndarray, width: float, colour: Colour, period: float, duty: float) -> None:
        """Square-ended dashes, which cover the share `duty` of each period."""
        count = max(round(arc_lengths(points)[-1] / period), 1)
        path = Course(resampled(points, closed=False, step=1.5), False, width)
        left, right = path.offset(-0.5), path.offset(0.5)
        for start, end in pairwise(np.linspace(0, len(left), count + 1)):
            dash = slice(int(start), int(start + duty * (end - start)) + 1)
            self.polygon(np.concatenate([left[dash], right[dash][::-1]]), colour)

    def text(
        self, at: np.ndarray | Sequence[float], words: str, size: float, colour: Colour, anchor: str = "mm"
    ) -> None:
        font = ImageFont.load_default(round(size * SUPERSAMPLING))
        self._draw.text(self._scaled(at), words, colour, font, anchor)

    def finished(self) -> Image.Image:
        return self._image.reduce(SUPERSAMPLING)


def free_spots(rng: Generator, size: Size, course: Course, clearance: float, count: int) -> np.ndarray:
    """Up to `count` random points that are at least `clearance` from the centre line."""
    spots = rng.uniform(0.04, 0.96, (count * 8, 2)) * size
    return spots[course.distance(spots) > clearance][:count]
