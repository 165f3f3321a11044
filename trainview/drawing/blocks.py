"""Pillars, walls and gates, culled box by box."""

import numpy as np

from trainview.arrays import norm
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.space import Space
from trainview.geometry.mesh import Mesh
from trainview.scenery.boxes import Boxes

MIN_THICKNESS_PX = 0.25  # a thinner box would only flicker


class Blocks:
    """The mesh of some `boxes`. Unless it is `always_shown`, it is hidden with the lines."""

    def __init__(
        self, canvas: Canvas, mesh: Mesh, boxes: Boxes, space: Space, *, always_shown: bool = False
    ) -> None:
        self._always_shown = always_shown
        self._batch = Batch(canvas, mesh.material)
        self._batch.load(space(mesh.vertices), normal=mesh.normals, uv=mesh.uvs, **mesh.attributes)
        self._box_faces = mesh.faces[: len(mesh.faces) // len(boxes)]
        self._box_vertex_count = len(mesh.vertices) // len(boxes)
        half_extents = boxes.half_extents / space.unit
        self._centres = space(boxes.centres)
        self._radii = norm(half_extents)
        self._thicknesses = 2 * np.sort(half_extents)[:, 1]

    def update(self, frame: FrameContext) -> None:
        if not (self._always_shown or frame.view_state.shows_lines(frame.scene)):
            self._batch.hide()
            return
        thicknesses_px = frame.frusta.scales(self._centres, self._radii) * self._thicknesses
        self._batch.draw_instances(thicknesses_px > MIN_THICKNESS_PX, self._box_faces, self._box_vertex_count)
