"""Furniture, and the tape of a contest's course."""

from trainview.drawing.batch import Batch
from trainview.drawing.canvas import OVERLAY, Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.quads import CulledQuads
from trainview.drawing.ribbons import Ribbon
from trainview.drawing.space import Space
from trainview.geometry.mesh import Mesh
from trainview.geometry.sweeps import SweptMesh


class Furniture:
    """A few thousand triangles, which are drawn whole."""

    def __init__(self, canvas: Canvas, mesh: Mesh, space: Space) -> None:
        self._batch = Batch(canvas, mesh.material)
        self._batch.load(space(mesh.vertices), normal=mesh.normals, colour=mesh.colours[:, :3])
        for pane in range(OVERLAY):
            self._batch.draw(pane, mesh.faces)

    def update(self, frame: FrameContext) -> None:
        """It is the same in every frame."""


class Tape:
    """The white line, or its markers. They are hidden with the lines."""

    def __init__(self, canvas: Canvas, mesh: Mesh, space: Space) -> None:
        self._batch = Batch(canvas, mesh.material, paint=mesh.material.base_colour)
        extents = mesh.attributes["extents"] / space.unit
        self._batch.load(space(mesh.vertices), edge=mesh.attributes["edge"], extents=extents)
        self._parts = (
            Ribbon(self._batch, space(mesh.grid))
            if isinstance(mesh, SweptMesh)
            else CulledQuads(self._batch, space(mesh.vertices))
        )

    def update(self, frame: FrameContext) -> None:
        if frame.view_state.shows_lines(frame.scene):
            self._parts.draw(frame.frusta)
        else:
            self._batch.hide()
