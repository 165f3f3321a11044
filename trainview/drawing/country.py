"""What stands on the landscape's ground: the earthworks under the tracks, and its features."""

import numpy as np

from trainview.arrays import ragged
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.land import GroundMap
from trainview.drawing.ribbons import Ribbon
from trainview.drawing.space import Space
from trainview.geometry.sweeps import SweptMesh
from trainview.scene.country.features import FeatureMesh

MAX_EARTHWORKS_ERROR_PX = 2
MIN_EARTHWORKS_SCALE = 4  # pixels to a car length
LEVEL_RADII_PX = np.array([32, 10])  # a feature that is smaller on screen takes the next level of detail
MIN_FEATURE_RADIUS_PX = 4


class Earthworks:
    """Embankments and viaducts. They are hidden with the lines."""

    def __init__(self, canvas: Canvas, mesh: SweptMesh, ground_map: GroundMap, space: Space) -> None:
        grid = space(mesh.grid)
        self._batch = Batch(canvas, mesh.material)
        self._ground_map = ground_map
        self._batch.load(grid, normal=mesh.normals, uv=mesh.uvs, colour=mesh.colours, **mesh.attributes)
        self._ribbon = Ribbon(self._batch, grid, MAX_EARTHWORKS_ERROR_PX, whole_section=True)

    def update(self, frame: FrameContext) -> None:
        if frame.view_state.shows_lines(frame.scene):
            self._ground_map.paint(self._batch, frame.frusta)
            self._ribbon.draw(frame.frusta, MIN_EARTHWORKS_SCALE)
        else:
            self._batch.hide()


class FeatureLayer:
    """Trees and buildings, each culled and at its own level of detail."""

    def __init__(self, canvas: Canvas, features: FeatureMesh, space: Space) -> None:
        mesh = features.mesh
        self._batch = Batch(canvas, mesh.material)
        self._batch.load(
            space(mesh.vertices), normal=mesh.normals, colour=mesh.colours[:, :3], **mesh.attributes
        )
        self._centres = space(features.centres).astype(np.float32)
        self._radii = (features.radii / space.unit).astype(np.float32)
        self._first_vertices = features.first_vertices.astype(np.int32)
        shapes = [faces for levels in features.levels for faces in levels]
        self._faces = np.vstack(shapes).astype(np.int32)
        self._face_counts = np.array(list(map(len, shapes)))
        self._first_faces = np.cumsum(self._face_counts) - self._face_counts
        self._first_shapes = features.models * (len(LEVEL_RADII_PX) + 1)

    def update(self, frame: FrameContext) -> None:
        radii_px = frame.frusta.scales(self._centres, self._radii) * self._radii
        panes, seen = np.nonzero(radii_px > MIN_FEATURE_RADIUS_PX)
        shapes = self._first_shapes[seen] + (radii_px[panes, seen, None] < LEVEL_RADII_PX).sum(axis=1)
        owners, ranks = ragged(self._face_counts[shapes])
        faces = self._faces.take(self._first_faces[shapes][owners] + ranks, axis=0)
        faces += self._first_vertices[seen][owners, None]
        self._batch.draw_rows(faces, panes[owners], len(frame.frusta))
