"""The HUD's cards as textured quads and point sprites."""

import numpy as np
from PIL import Image

from trainview.drawing.batch import overlay_batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.textures import texture
from trainview.geometry.primitives import SQUARE, SQUARE_TRIANGLES
from trainview.hud.widget import Card, Dots


class CardSprite:
    """Shows one card at a time. Its image is uploaded only when it is not the one that is there."""

    def __init__(self, canvas: Canvas) -> None:
        self._quad = overlay_batch(canvas, "sprite")
        self._quad.load(np.c_[SQUARE, np.zeros(4)])
        self._dots = overlay_batch(canvas, "dot", points=True)
        self._image: Image.Image | None = None

    def show(self, card: Card) -> None:
        if card.image is not self._image:
            self._image = card.image
            premultiplied = card.premultiplied
            if premultiplied is None:
                premultiplied = np.asarray(card.image.convert("RGBa"))
            self._quad.paint(0, texture(premultiplied, smooth=False))
        self._quad.uniforms = {
            "area": (card.left, card.top, *card.size),
            "opacity": (card.opacity,) * 4,
        }
        self._quad.draw(0, SQUARE_TRIANGLES)
        if card.dots:
            self._show_dots(card.dots, card.left, card.top)
        else:
            self._dots.hide()

    def hide(self) -> None:
        self._quad.hide()
        self._dots.hide()

    def _show_dots(self, dots: Dots, left: int, top: int) -> None:
        vertices = np.column_stack([dots.centres + (left, top), dots.diameters])
        self._dots.load(vertices, paint=np.column_stack([dots.colours, dots.rims]))
        self._dots.draw(0, np.arange(len(vertices)))
