"""The sea: its bed, its islands, and its surface."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from trainview.arrays import Array, norm
from trainview.drawing.batch import NO_INDICES, Batch
from trainview.drawing.canvas import Canvas, Uniform
from trainview.drawing.frame import FrameContext
from trainview.drawing.quads import bounding_spheres
from trainview.drawing.space import Space
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh
from trainview.geometry.primitives import SQUARE_TRIANGLES
from trainview.geometry.sea import ISLAND_SECTORS, polar_quads
from trainview.scenery.sea import Sea

MIN_FINE_ISLAND_SCALE = 70  # pixels to a car length; below it, an island has half as many bearings
MIN_SHORE_DISTANCE = 1  # car lengths; this bounds the scale for a camera over an island


class _SeaBatches:
    """Two variants of one shader: for cameras above the water, and for those under it."""

    def __init__(self, canvas: Canvas, material: Material, **uniforms: Uniform) -> None:
        self.above = Batch(canvas, material, define="UNDERWATER=false")
        self.below = Batch(canvas, material, define="UNDERWATER=true")
        self.above.uniforms = self.below.uniforms = uniforms

    def load(self, position: Array, **attributes: Array) -> None:
        self.above.load(position, **attributes)
        self.below.load(position, **attributes)

    def draw(self, pane: int, is_submerged: bool, faces: Array) -> None:
        self.above.draw(pane, NO_INDICES if is_submerged else faces)
        self.below.draw(pane, faces if is_submerged else NO_INDICES)


class SeaBed:
    """The `bed` from above the water. From under it, the `underwater` background, which replaces the sky too."""

    def __init__(self, canvas: Canvas, bed: Mesh, underwater: Mesh, space: Space) -> None:
        level = space.height(bed.vertices[0, 2])
        self._batches = _SeaBatches(canvas, bed.material, level=(level, 0, 0, 0))
        self._batches.above.load(bed.attributes["direction"])
        self._batches.below.load(underwater.attributes["direction"])
        self._bed_faces = bed.faces
        self._underwater_faces = underwater.faces

    def update(self, frame: FrameContext) -> None:
        for pane, is_submerged in enumerate(frame.frusta.submerged.tolist()):
            self._batches.draw(
                pane, is_submerged, self._underwater_faces if is_submerged else self._bed_faces
            )


@dataclass(frozen=True, eq=False)
class _IslandLevel:
    """One level of detail of all islands: their grids' cells, island by island."""

    faces: Array
    """(cells, 6)"""
    centres: Array
    radii: Array

    @classmethod
    def from_stride(cls, vertices: Array, sea: Sea, stride: int) -> Self:
        quads = polar_quads(len(sea.mesh_rings), ISLAND_SECTORS * sea.subdivisions, stride, len(sea.islands))
        return cls(quads[:, SQUARE_TRIANGLES], *bounding_spheres(vertices[quads]))

    def visible(self, frame: FrameContext, islands: Array) -> Array:
        """(panes, cells): the cells that pass frustum culling, of the `islands` (panes, islands) chosen."""
        cells_per_island = len(self.centres) // islands.shape[1]
        return (frame.frusta.scales(self.centres, self.radii) > 0) & islands.repeat(cells_per_island, axis=1)


class Islands:
    """Each pane picks a level of detail for each island, and culls it cell by cell."""

    def __init__(self, canvas: Canvas, mesh: Mesh, sea: Sea, space: Space) -> None:
        vertices = space(mesh.vertices)
        count = len(sea.islands)
        self._batches = _SeaBatches(canvas, mesh.material)
        self._batches.load(vertices, normal=mesh.normals, **mesh.attributes)
        self._peaks = vertices.reshape(count, -1, 3)[:, 0]
        self._shore_radii = sea.islands[:, 2] / space.unit
        self._coarse = _IslandLevel.from_stride(vertices, sea, stride=2)
        self._fine = _IslandLevel.from_stride(vertices, sea, stride=1)

    def update(self, frame: FrameContext) -> None:
        frusta = frame.frusta
        to_shores = norm(frusta.eyes[:, None] - self._peaks) - self._shore_radii
        is_fine = frusta.focal[:, None] / np.maximum(to_shores, MIN_SHORE_DISTANCE) > MIN_FINE_ISLAND_SCALE
        coarse_cells = self._coarse.visible(frame, ~is_fine)
        fine_cells = self._fine.visible(frame, is_fine)
        for pane, is_submerged in enumerate(frusta.submerged.tolist()):
            faces = np.vstack([self._coarse.faces[coarse_cells[pane]], self._fine.faces[fine_cells[pane]]])
            self._batches.draw(pane, is_submerged, faces)


class WaterSurface:
    """It is blended over all that lies beyond it. The shader centres it on each camera."""

    def __init__(self, canvas: Canvas, mesh: Mesh, space: Space) -> None:
        self._batches = _SeaBatches(canvas, mesh.material)
        self._batches.load(space(mesh.vertices))
        self._faces = mesh.faces

    def update(self, frame: FrameContext) -> None:
        for pane, is_submerged in enumerate(frame.frusta.submerged.tolist()):
            self._batches.draw(pane, is_submerged, self._faces)
