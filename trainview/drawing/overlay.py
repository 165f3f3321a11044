"""What is written over the panes: labels, the subject's figures, the minimap, notices and help."""

from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.minimap import Minimap
from trainview.drawing.sprites import Sprite
from trainview.hud import text as lettering
from trainview.options.bounds import MAX_PANES
from trainview.scene.scene import Scene

NOTICE, MAP = 26, 150  # reference pixels


class Overlay:
    def __init__(self, canvas: Canvas, scene: Scene) -> None:
        self._minimap = Minimap(canvas, scene)
        self._sprites = [Sprite(canvas) for _ in range(MAX_PANES + 4)]

    def update(self, frame: FrameContext) -> None:
        for sprite in self._sprites:
            sprite.hide()
        *labels, figures, headline, notice, keys = self._sprites
        view_state, (width, height) = frame.view_state, frame.size
        text, inset, (left, top, right, bottom) = frame.text_size, frame.inset, frame.main_area
        self._minimap.hide()
        if view_state.overlay:
            names = (
                rig if rig == pane.rig else f"{pane.rig}: {rig}" for pane, rig in zip(frame.panes, frame.rigs)
            )
            for sprite, name, (x, y, far, low) in zip(labels, names, frame.rectangles):
                if far - x > 7 * text and low - y > 5 * text:
                    sprite.show(lettering.label, name, text, far - x).at(x + inset, y + inset)
            if right - left > 22 * text:
                figures.show(lettering.label, _figures(frame), text, right - left, frame.subject.colour)
                figures.at(left + inset, bottom - inset, (0, 1))
            if frame.messages.headline:
                headline.show(lettering.label, frame.messages.headline, round(1.7 * text), right - left)
                headline.at((left + right) / 2, top + inset, (0.5, 0))
            side = round(MAP * frame.pixel)
            if side > 5 * text and right - left > figures.size[0] + side + 3 * inset:
                self._minimap.show(frame, right - inset, bottom - inset, side)
        if frame.messages.notice and frame.messages.notice_opacity > 0:
            size = round(NOTICE * frame.pixel) if len(frame.messages.notice) < 40 else text + 2
            notice.show(lettering.label, frame.messages.notice, max(size, text), round(0.9 * (right - left)))
            notice.at(
                (left + right) / 2, top + 0.2 * (bottom - top), (0.5, 0.5), frame.messages.notice_opacity
            )
        if frame.messages.help:
            size = max(min(text + 1, int(height / (1.5 * len(frame.messages.help) + 4)), width // 40), 5)
            keys.show(lettering.table, frame.messages.help, size).at(width / 2, height / 2, (0.5, 0.5))


def _figures(frame: FrameContext) -> str:
    trains, index, figures = frame.scene.trains, frame.view_state.subject, frame.subject.readout(frame.t)
    if index < len(trains):  # a loop has no lap number, which would give its seam away
        figures = [f"train {index + 1} of {len(trains)}", *figures[: 1 if frame.scene.loop else None]]
    return "  ·  ".join(filter(None, [*figures, frame.messages.status]))
