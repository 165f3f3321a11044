"""Scenery that is drawn as the plain boxes that it is: pillars, walls and start gates."""

import numpy as np

from trainview.arrays import norm
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext, Space
from trainview.geometry.primitives import CUBE, CUBE_NORMALS, CUBE_TRIANGLES, placed
from trainview.scenery.boxes import Boxes

PILLAR, GATE, WALL = 0, 1, 3  # as block.glsl knows them
SIDES = CUBE_TRIANGLES[CUBE_NORMALS[CUBE_TRIANGLES, 2] == 0]  # a pillar's ends are never seen
THINNEST = 0.25  # pixels: a thinner block would only flicker


class Blocks:
    def __init__(self, canvas: Canvas, boxes: Boxes, space: Space, kind: int) -> None:
        self._kind, self._batch = kind, Batch(canvas, "block", "solid")
        self._centres, half_extents = space(boxes.centres), boxes.half_extents / space.unit
        self._radii, self._thickness = norm(half_extents), 2 * np.sort(half_extents)[:, 1]
        corners = CUBE * half_extents[:, None]
        # Heights count from a block's foot, where the ground shades it. A gate's beam is its widest block.
        surface = np.broadcast_to(
            (kind + (kind == GATE) * (half_extents[:, 1] > half_extents[:, 2]))[:, None], corners.shape[:2]
        )
        across = corners[..., 0] + corners[..., 1] if kind == WALL else corners[..., 1]
        place = np.stack([across, corners[..., 2] + half_extents[:, 2:], surface], axis=-1)
        facing = placed(CUBE_NORMALS, 0, boxes.axes)
        self._batch.load(placed(corners, self._centres, boxes.axes), facing=facing, place=place)

    def update(self, frame: FrameContext) -> None:
        wanted = self._kind != PILLAR or frame.view_state.shows_lines(frame.scene)
        seen = frame.frusta.scales(self._centres, self._radii) * self._thickness > THINNEST
        self._batch.draw_items(seen & wanted, SIDES if self._kind == PILLAR else CUBE_TRIANGLES, len(CUBE))
