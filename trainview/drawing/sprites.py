"""Flat pictures laid over the panes."""

from collections.abc import Callable, Hashable

import numpy as np
from PIL import Image

from trainview.drawing.batch import Batch
from trainview.drawing.canvas import OVERLAY, Canvas
from trainview.drawing.textures import texture
from trainview.geometry.primitives import SQUARE, SQUARE_TRIANGLES


class Sprite:
    """A picture on the overlay, which is drawn again only when what it shows has changed."""

    def __init__(self, canvas: Canvas) -> None:
        self._batch = Batch(canvas, "sprite", "decal", panes=slice(OVERLAY, None))
        self._batch.load(np.c_[SQUARE, np.zeros(4)])
        self._content: Hashable = None
        self.size = (0, 0)

    def show(self, draw: Callable[..., Image.Image], *arguments: Hashable) -> "Sprite":
        if self._content != (draw, arguments):
            self._content, picture = (draw, arguments), draw(*arguments)
            self._batch.paint(0, texture(np.asarray(picture.convert("RGBa")), smooth=False))
            self.size = picture.size
        self._batch.draw(0, SQUARE_TRIANGLES)
        return self

    def at(
        self, x: float, y: float, anchor: tuple[float, float] = (0, 0), opacity: float = 1
    ) -> tuple[int, int]:
        """Put the point `anchor`, in shares of the picture, at x and y. Returns its top left corner."""
        corner = round(x - anchor[0] * self.size[0]), round(y - anchor[1] * self.size[1])
        self._batch.uniforms = {"area": (*corner, *self.size), "opacity": (opacity,) * 4}
        return corner

    def hide(self) -> None:
        self._batch.hide()
