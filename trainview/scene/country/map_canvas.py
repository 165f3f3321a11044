"""Where places in a landscape fall on the painted map of its ground."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from trainview.arrays import Array
from trainview.scene.country.ground import map_uvs
from trainview.scenery.landscape.terrain import HeightField, Terrain

MAP_PIXELS = 1_700_000
MIN_BLUR_PX = 0.5  # Pillow's shapes have hard edges, and this smooths them

Ink = str | int | tuple[int, ...]


@dataclass(frozen=True, eq=False)
class MapCanvas:
    """Each cell of the height field has an equal square of pixels."""

    field: HeightField
    size: tuple[int, int]
    scale: float
    """Pixels to a car length, near the tracks."""

    @classmethod
    def from_terrain(cls, terrain: Terrain) -> Self:
        rows, columns = terrain.field.heights.shape
        cell_px = int(np.sqrt(MAP_PIXELS / (rows * columns)) / 2) * 2  # even, so that the map can be halved
        return cls(terrain.field, ((columns - 1) * cell_px, (rows - 1) * cell_px), cell_px / terrain.cell)

    def pixels(self, places: Array) -> list[list[float]]:
        """Outlines (N, corners) as x + iy, as Pillow takes them."""
        points = map_uvs(self.field, places) * self.size - 0.5
        outlines: list[list[float]] = points.reshape(len(places), 2 * places.shape[1]).tolist()
        return outlines

    def places(self, stride: int) -> Array:
        """Of the middle of each square of `stride` pixels: (rows, columns) x + iy."""
        xs, ys = (
            np.interp((np.arange(count) + 0.5) / count, np.linspace(0, 1, len(lines)), lines)
            for count, lines in zip(np.floor_divide(self.size, stride), (self.field.xs, self.field.ys))
        )
        return (xs + 1j * ys[:, None]).astype(np.complex64)

    def fill(self, image: Image.Image, outlines: Array, ink: Ink) -> None:
        draw = ImageDraw.Draw(image)
        for outline in self.pixels(outlines):
            draw.polygon(outline, ink)

    def stroke(self, image: Image.Image, lines: Array, ink: Ink, width: float) -> None:
        """Polylines (N, points) as x + iy, `width` car lengths wide."""
        draw = ImageDraw.Draw(image)
        for line in self.pixels(lines):
            draw.line(line, ink, self.width_px(width))

    def width_px(self, width: float) -> int:
        return max(round(width * self.scale), 1)

    def blurred(self, image: Image.Image, radius: float = 0) -> Image.Image:
        return image.filter(ImageFilter.BoxBlur(max(radius * self.scale, MIN_BLUR_PX)))

    def enlarged(self, values: Array) -> Image.Image:
        """Values from 0 to 255 on a coarser grid, as a picture of the map's size."""
        coarse = Image.fromarray(np.clip(values, 0, 255).astype(np.uint8))
        return coarse.resize(self.size, Image.Resampling.BILINEAR)
