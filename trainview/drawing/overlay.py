"""What is written over the panes: labels, the subject's figures, notices and help."""

from collections.abc import Callable, Hashable

import numpy as np
from PIL import Image

from trainview.cameras.layouts import MAX_PANES
from trainview.drawing import lettering
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import OVERLAY, Canvas
from trainview.drawing.meshes import SQUARE, SQUARE_TRIANGLES
from trainview.drawing.shot import Shot
from trainview.drawing.textures import texture

TEXT, NOTICE, INSET = 13, 26, 7  # reference pixels
SMALLEST_TEXT = 10  # real pixels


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
            self._batch.paint(0, texture(picture.convert("RGBa"), smooth=False))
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


class Overlay:
    def __init__(self, canvas: Canvas) -> None:
        self._sprites = [Sprite(canvas) for _ in range(MAX_PANES + 3)]

    def update(self, shot: Shot) -> None:
        for sprite in self._sprites:
            sprite.hide()
        *labels, figures, notice, keys = self._sprites
        choices, (width, height) = shot.choices, shot.size
        text, inset = max(round(TEXT * shot.pixel), SMALLEST_TEXT), round(INSET * shot.pixel)
        left, top, right, bottom = shot.rectangles[0]
        if choices.overlay:
            for sprite, rig, (x, y, far, _) in zip(labels, shot.rigs, shot.rectangles):
                if far - x > 7 * text:
                    sprite.show(lettering.label, rig, text, far - x).at(x + inset, y + inset)
            if right - left > 20 * text:
                colour = shot.scene.trains[choices.subject].colour
                figures.show(lettering.label, _figures(shot), text, right - left, colour)
                figures.at(left + inset, (bottom if len(shot.rigs) != 4 else height) - inset, (0, 1))
        if choices.notice and choices.notice_opacity > 0:
            size = round(NOTICE * shot.pixel) if len(choices.notice) < 40 else text + 2
            notice.show(lettering.label, choices.notice, max(size, text), round(0.8 * width))
            middle = (
                (left + right) / 2 if notice.size[0] < right - left and len(shot.rigs) != 4 else width / 2
            )
            notice.at(middle, top + 0.2 * (bottom - top), (0.5, 0.5), choices.notice_opacity)
        if choices.help:
            size = max(min(text + 1, int(height / (1.5 * len(choices.help) + 4)), width // 40), 5)
            keys.show(lettering.table, choices.help, size).at(width / 2, height / 2, (0.5, 0.5))


def _figures(shot: Shot) -> str:
    trains, index = shot.scene.trains, shot.choices.subject
    train = trains[index]
    top = train.schedule.speed
    speed = f"{train.speed(shot.t):.{2 if top < 10 else 1}f} m/s"
    lap = f"lap {int(max(shot.t, 0) // train.schedule.period) + 1}"
    return "  ·  ".join(
        filter(None, [f"train {index + 1} of {len(trains)}", speed, lap, shot.choices.status])
    )
