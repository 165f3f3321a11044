"""Frustum culling of a mesh that is made of quadrilaterals."""

from trainview.arrays import Array, norm
from trainview.drawing.batch import Batch
from trainview.drawing.frusta import Frusta
from trainview.geometry.primitives import SQUARE, SQUARE_TRIANGLES


class CulledQuads:
    """Draws the quadrilaterals of a batch that each pane sees. Each four of `vertices` (V, 3) are one."""

    def __init__(self, batch: Batch, vertices: Array) -> None:
        quads = vertices.reshape(-1, len(SQUARE), 3)
        self._batch = batch
        self._centres, self._radii = bounding_spheres(quads)

    def draw(self, frusta: Frusta, min_scale: float = 0) -> None:
        """`min_scale` is in pixels to a car length."""
        visible = frusta.scales(self._centres, self._radii) > min_scale
        self._batch.draw_instances(visible, SQUARE_TRIANGLES, len(SQUARE))


def bounding_spheres(polygons: Array) -> tuple[Array, Array]:
    """Centres (N, 3) and radii (N,) for polygons (N, corners, 3)."""
    centres = polygons.mean(axis=1)
    return centres, norm(polygons - centres[:, None]).max(axis=1)
