"""The lines themselves: decks, rails and barriers, or lines of light among stars."""

import numpy as np

from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.ribbons import Ribbon
from trainview.drawing.space import Space
from trainview.geometry.sweeps import SweptMesh

# Pixels to a car length. Further off, the rails and the kerbs that are painted on the deck are enough.
MIN_RAIL_SCALE = 100
MIN_BARRIER_SCALE = 22


class TrackSolid:
    """A deck, its rails or a barrier. Unless it is `always_shown`, it is hidden with the lines."""

    def __init__(
        self,
        canvas: Canvas,
        mesh: SweptMesh,
        space: Space,
        min_scale: float = 0,
        *,
        always_shown: bool = False,
    ) -> None:
        self._min_scale = min_scale
        self._always_shown = always_shown
        grid = space(mesh.grid)
        longest_lap = mesh.uvs[:, 0].max()
        surfaces = sum(1 << int(surface) for surface in np.unique(mesh.attributes["style"][:, 1]))
        self._batch = Batch(
            canvas, mesh.material, define=f"SURFACES={surfaces}", laps=(1 / longest_lap, 0, 0, 0)
        )
        self._batch.load(grid, normal=mesh.normals, uv=mesh.uvs, **mesh.attributes)
        self._ribbon = Ribbon(self._batch, grid)

    def update(self, frame: FrameContext) -> None:
        if self._always_shown or frame.view_state.shows_lines(frame.scene):
            self._ribbon.draw(frame.frusta, self._min_scale)
        else:
            self._batch.hide()


class LightLines:
    """The shader turns each strip to face the camera, so both of its edges are uploaded on its centre line."""

    def __init__(self, canvas: Canvas, mesh: SweptMesh, space: Space) -> None:
        right, left = space(mesh.grid).transpose(2, 0, 1, 3)
        grid = ((right + left) / 2)[:, :, None].repeat(2, axis=2)
        self._batch = Batch(canvas, mesh.material)
        self._batch.load(grid, uv=mesh.uvs, colour=mesh.colours[:, :3], **mesh.attributes)
        self._ribbon = Ribbon(self._batch, grid)

    def update(self, frame: FrameContext) -> None:
        if frame.view_state.shows_lines(frame.scene):
            self._ribbon.draw(frame.frusta)
        else:
            self._batch.hide()
