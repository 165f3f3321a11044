"""The ground, and the pictures that lie on it."""

import numpy as np

from trainview.drawing.batch import Batch
from trainview.drawing.canvas import OVERLAY, Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.quads import CulledQuads
from trainview.drawing.space import Space
from trainview.drawing.textures import texture
from trainview.geometry.mesh import Mesh
from trainview.geometry.sheet import sharply_enlarged


class Ground:
    """A plane with no edge. Nothing is ever below it, so it is part of the background."""

    def __init__(self, canvas: Canvas, mesh: Mesh, space: Space, plank_width: float) -> None:
        level = space.height(mesh.vertices[0, 2])
        self._batch = Batch(
            canvas,
            mesh.material,
            level=(level, plank_width / space.unit, 0, 0),
            paint=mesh.material.base_colour,
        )
        self._batch.load(mesh.attributes["direction"])
        for pane in range(OVERLAY):
            self._batch.draw(pane, mesh.faces)

    def update(self, frame: FrameContext) -> None:
        """It is the same in every frame."""


class Sheet:
    """The picture that a line was traced from, culled tile by tile."""

    def __init__(self, canvas: Canvas, mesh: Mesh, space: Space) -> None:
        vertices = space(mesh.vertices)
        batch = Batch(canvas, mesh.material, in_backdrop=True)
        batch.load(vertices, uv=mesh.uvs)
        assert mesh.material.texture is not None
        picture = texture(np.asarray(sharply_enlarged(mesh.material.texture).convert("RGBA")), mipmap=True)
        for pane in range(OVERLAY):
            batch.paint(pane, picture)
        self._tiles = CulledQuads(batch, vertices)

    def update(self, frame: FrameContext) -> None:
        self._tiles.draw(frame.frusta)
