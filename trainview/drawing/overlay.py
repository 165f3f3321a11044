"""What is written over the panes: labels, the subject's figures, the minimap, notices and help."""

from trainview.cameras.layouts import MAX_PANES
from trainview.drawing import lettering
from trainview.drawing.canvas import Canvas
from trainview.drawing.minimap import Minimap
from trainview.drawing.shot import Shot
from trainview.drawing.sprites import Sprite
from trainview.scene.scene import Scene

NOTICE, MAP = 26, 150  # reference pixels


class Overlay:
    def __init__(self, canvas: Canvas, scene: Scene) -> None:
        self._minimap = Minimap(canvas, scene)
        self._sprites = [Sprite(canvas) for _ in range(MAX_PANES + 4)]

    def update(self, shot: Shot) -> None:
        for sprite in self._sprites:
            sprite.hide()
        *labels, figures, headline, notice, keys = self._sprites
        choices, (width, height) = shot.choices, shot.size
        text, inset, (left, top, right, bottom) = shot.text_size, shot.inset, shot.main_area
        self._minimap.hide()
        if choices.overlay:
            names = (
                rig if rig == pane.rig else f"{pane.rig}: {rig}" for pane, rig in zip(shot.panes, shot.rigs)
            )
            for sprite, name, (x, y, far, low) in zip(labels, names, shot.rectangles):
                if far - x > 7 * text and low - y > 5 * text:
                    sprite.show(lettering.label, name, text, far - x).at(x + inset, y + inset)
            if right - left > 22 * text:
                figures.show(lettering.label, _figures(shot), text, right - left, shot.subject.colour)
                figures.at(left + inset, bottom - inset, (0, 1))
            if choices.headline:
                headline.show(lettering.label, choices.headline, round(1.7 * text), right - left)
                headline.at((left + right) / 2, top + inset, (0.5, 0))
            side = round(MAP * shot.pixel)
            if side > 5 * text and right - left > figures.size[0] + side + 3 * inset:
                self._minimap.show(shot, right - inset, bottom - inset, side)
        if choices.notice and choices.notice_opacity > 0:
            size = round(NOTICE * shot.pixel) if len(choices.notice) < 40 else text + 2
            notice.show(lettering.label, choices.notice, max(size, text), round(0.9 * (right - left)))
            notice.at((left + right) / 2, top + 0.2 * (bottom - top), (0.5, 0.5), choices.notice_opacity)
        if choices.help:
            size = max(min(text + 1, int(height / (1.5 * len(choices.help) + 4)), width // 40), 5)
            keys.show(lettering.table, choices.help, size).at(width / 2, height / 2, (0.5, 0.5))


def _figures(shot: Shot) -> str:
    trains, index, figures = shot.scene.trains, shot.choices.subject, shot.subject.figures(shot.t)
    if index < len(trains):  # a loop has no lap number, which would give its seam away
        figures = [f"train {index + 1} of {len(trains)}", *figures[: 1 if shot.scene.loop else None]]
    return "  ·  ".join(filter(None, [*figures, shot.choices.status]))
