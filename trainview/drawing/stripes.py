"""A stripe along the track, coloured by the followed run's speed, its gap or one of its channels."""

from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.ribbons import Ribbon
from trainview.drawing.space import Space
from trainview.geometry.sweeps import SweptMesh
from trainview.motion.subjects import Subject
from trainview.scene.line_colours import ColourScale


class Stripe:
    """Its colours are uploaded again only when the subject or the kind of colouring changes."""

    def __init__(self, canvas: Canvas, mesh: SweptMesh, space: Space) -> None:
        grid = space(mesh.grid)
        self._batch = Batch(canvas, mesh.material)
        self._batch.load(grid, uv=mesh.uvs)
        self._ribbon = Ribbon(self._batch, grid)
        self._distances = mesh.attributes["distance"][::2, 0]  # a sample's two vertices have the same
        self._colouring: tuple[Subject, str] | None = None
        self._has_colours = False

    def update(self, frame: FrameContext) -> None:
        colouring = (frame.subject, frame.view_state.colouring(frame.scene))
        if colouring != self._colouring:
            self._colouring = colouring
            scale = ColourScale.from_subject(*colouring)
            self._has_colours = scale is not None
            if scale is not None:
                self._batch.set_attributes(colour=scale.colours(self._distances).repeat(2, axis=0))
        if self._has_colours:
            self._ribbon.draw(frame.frusta)
        else:
            self._batch.hide()
