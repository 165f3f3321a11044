"""Furniture, and the tape of a contest's course."""

import numpy as np

from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.quads import CulledQuads, bounding_spheres
from trainview.drawing.ribbons import Ribbon
from trainview.drawing.space import Space
from trainview.geometry.mesh import Mesh
from trainview.geometry.sweeps import SweptMesh

CLUSTER_FACES = 48  # about one hoarding or half an onlooker


class Furniture:
    """Culled in clusters of consecutive faces, which lie together because they are of one thing or its neighbour."""

    def __init__(self, canvas: Canvas, mesh: Mesh, space: Space) -> None:
        self._batch = Batch(canvas, mesh.material)
        self._batch.load(space(mesh.vertices), normal=mesh.normals, colour=mesh.colours[:, :3])
        padding = np.full((-len(mesh.faces) % CLUSTER_FACES, 3), mesh.faces[-1, 0])  # with no area
        self._clusters = np.vstack([mesh.faces, padding]).reshape(-1, 3 * CLUSTER_FACES).astype(np.int32)
        self._centres, self._radii = bounding_spheres(space(mesh.vertices)[self._clusters].astype(np.float32))

    def update(self, frame: FrameContext) -> None:
        panes, seen = np.nonzero(frame.frusta.scales(self._centres, self._radii))
        self._batch.draw_rows(self._clusters[seen], panes, len(frame.frusta))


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
