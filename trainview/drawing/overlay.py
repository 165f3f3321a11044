"""What is laid over all the panes: the supersampled picture, and the HUD's cards."""

import numpy as np

from trainview.drawing.batch import overlay_batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.sprites import CardSprite
from trainview.drawing.supersampling import SupersampledTarget
from trainview.geometry.primitives import SQUARE, SQUARE_TRIANGLES
from trainview.hud.context import HudContext
from trainview.hud.display import Hud
from trainview.scene.scene import Scene


class Resolve:
    """Averages the supersampled picture, and blends it over the backdrop."""

    def __init__(self, canvas: Canvas, target: SupersampledTarget) -> None:
        self._batch = overlay_batch(canvas, "resolve")
        self._batch.load(np.c_[SQUARE, np.zeros(len(SQUARE))])
        self._batch.paint(0, target.texture)
        self._batch.draw(0, SQUARE_TRIANGLES)

    def update(self, frame: FrameContext) -> None:
        """It is the same in every frame."""


class Overlay:
    """The layer that shows the HUD. It knows nothing of what each widget is."""

    def __init__(self, canvas: Canvas, scene: Scene) -> None:
        self._canvas = canvas
        self._lead_cars = scene.fleet.lead_cars
        self._hud = Hud()
        self._sprites: list[CardSprite] = []  # drawn in the order in which they were made

    def update(self, frame: FrameContext) -> None:
        cards = [card for _, card in self._hud.layout(self._context(frame))]
        while len(self._sprites) < len(cards):
            self._sprites.append(CardSprite(self._canvas))
        for sprite, card in zip(self._sprites, cards):
            sprite.show(card)
        for sprite in self._sprites[len(cards) :]:
            sprite.hide()

    def _context(self, frame: FrameContext) -> HudContext:
        return HudContext(
            scene=frame.scene,
            t=frame.t,
            view_state=frame.view_state,
            messages=frame.messages,
            size=frame.size,
            panes=frame.panes,
            rectangles=frame.rectangles,
            cameras=frame.cameras,
            vehicle_positions=frame.cars.positions[self._lead_cars] * frame.space.unit + frame.space.origin,
        )
