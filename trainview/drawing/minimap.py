"""The minimap: all lines from above, with a dot for each train and a ring for each camera."""

import numpy as np
from PIL import Image, ImageDraw

from trainview.arrays import Array
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import OVERLAY, Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.sprites import Sprite
from trainview.hud import text as lettering
from trainview.scene.scene import Scene

MARGIN = 0.07  # of the longer side
FINE = 3


class Minimap:
    def __init__(self, canvas: Canvas, scene: Scene) -> None:
        self._sprite = Sprite(canvas)
        self._dots = Batch(canvas, "dot", "decal", points=True, panes=slice(OVERLAY, None))
        self._lines = [
            line.track.position(np.linspace(0, line.track.length, 1200))[:, :2] for line in scene.lines
        ]
        low, high = np.min(self._lines, axis=(0, 1)), np.max(self._lines, axis=(0, 1))
        self._middle, self._side = (low + high) / 2, max((high - low).max(), 1e-9) / (1 - 2 * MARGIN)
        self._shape = np.maximum((high - low) / self._side + 2 * MARGIN, 0.4)
        self._line_of = dict(enumerate(scene.fleet.line_index.tolist()))

    def show(self, frame: FrameContext, right: int, bottom: int, side: int) -> None:
        subject = frame.view_state.subject
        corner = self._sprite.show(self._plan, side, self._line_of.get(subject, 0)).at(right, bottom, (1, 1))
        fleet = frame.scene.fleet
        shown = fleet.leads[frame.car_opacities[fleet.leads] > 0]
        leads = frame.cars.positions[shown] * frame.space.unit + frame.space.origin
        car = frame.cars.positions[frame.followed_car] * frame.space.unit + frame.space.origin
        followed = car if frame.followed_car >= 0 else frame.subject.lead_pose(frame.t).positions
        places = np.vstack([[camera.position for camera in frame.cameras], leads, followed])
        pixels = np.clip(self._pixels(places[:, :2], side), 3, np.subtract(self._sprite.size, 3)) + corner
        cameras, dot = len(frame.cameras), max(side / 24, 4)
        sizes = np.r_[[dot] * (cameras + len(leads)), 1.6 * dot]
        fills = np.vstack([np.full((cameras, 3), 0.08), fleet.colours()[shown], frame.subject.colour])
        rims = np.r_[[0.8] * cameras, [0] * len(leads), 1]
        self._dots.load(np.c_[pixels, sizes], paint=np.c_[fills, rims])
        self._dots.draw(0, np.arange(len(pixels)))

    def hide(self) -> None:
        self._sprite.hide()
        self._dots.hide()

    def _pixels(self, points: Array, side: int) -> Array:
        return ((points - self._middle) * [1, -1] / self._side + self._shape / 2) * side

    def _plan(self, side: int, chosen: int) -> Image.Image:
        width, height = (self._shape * side).round().astype(int).tolist()
        ink = Image.new("L", (FINE * width, FINE * height))
        for index in sorted(range(len(self._lines)), key=chosen.__eq__):
            points = self._pixels(self._lines[index], FINE * side).ravel().tolist()
            ImageDraw.Draw(ink).line(
                points, 215 if index == chosen else 50, max(round(FINE * side / 120), FINE)
            )
        plan, lines = lettering.plate(width, height, side / 24), Image.new("RGBA", (width, height), "white")
        lines.putalpha(ink.reduce(FINE))
        return Image.alpha_composite(plan, lines)
