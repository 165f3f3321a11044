"""The landscape: its ground, the earthworks under the tracks, and its features."""

import numpy as np
from PIL import Image

from trainview.arrays import Array, norm, ragged
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.frusta import Frusta
from trainview.drawing.ribbons import Ribbon
from trainview.drawing.space import Space
from trainview.drawing.textures import texture
from trainview.geometry.mesh import Mesh
from trainview.geometry.sweeps import SweptMesh
from trainview.scene.country.features import FeatureMesh

MIN_FINE_PANE_PX = 300  # the shorter side of a pane that gets the fine ground
SMALL_PANE_REDUCTION = 2
MAX_EARTHWORKS_ERROR_PX = 2
MIN_EARTHWORKS_SCALE = 4  # pixels to a car length
LEVEL_RADII_PX = np.array([32, 10])  # a feature that is smaller on screen takes the next level of detail
MIN_FEATURE_RADIUS_PX = 4


class Land:
    """The ground, culled cell by cell. Small panes get the coarse one."""

    def __init__(
        self, canvas: Canvas, fine: Mesh, coarse: Mesh, ground_map: "GroundMap", space: Space
    ) -> None:
        vertices = space(np.vstack([fine.vertices, coarse.vertices]))
        uvs, colours, normals = (
            np.vstack([getattr(mesh, name) for mesh in (fine, coarse)])
            for name in ("uvs", "colours", "normals")
        )
        self._batch = Batch(canvas, fine.material)
        self._ground_map = ground_map
        self._batch.load(vertices, normal=normals, uv=uvs, colour=colours)
        cells = fine.faces.reshape(-1, 6), len(fine.vertices) + coarse.faces.reshape(-1, 6)
        self._levels = [_Cells(indices, vertices) for indices in cells]

    def update(self, frame: FrameContext) -> None:
        frusta = frame.frusta
        is_small = _are_small(frusta)
        self._ground_map.paint(self._batch, frusta)
        for level, cells in enumerate(self._levels):
            panes = np.flatnonzero(is_small == level)
            if len(panes):
                for pane, is_seen in zip(panes.tolist(), frusta.see(cells.centres, cells.radii, panes)):
                    self._batch.draw(pane, cells.indices.compress(is_seen, axis=0))


class _Cells:
    """The six indices and the bounding sphere of each cell of a ground."""

    def __init__(self, indices: Array, vertices: Array) -> None:
        corners = vertices[indices]
        self.indices = indices.astype(np.int32)
        self.centres = corners.mean(axis=1).astype(np.float32)
        self.radii = norm(corners - self.centres[:, None]).max(axis=1).astype(np.float32)


class Earthworks:
    """Embankments and viaducts. They are hidden with the lines."""

    def __init__(self, canvas: Canvas, mesh: SweptMesh, ground_map: "GroundMap", space: Space) -> None:
        grid = space(mesh.grid)
        self._batch = Batch(canvas, mesh.material)
        self._ground_map = ground_map
        self._batch.load(grid, normal=mesh.normals, uv=mesh.uvs, colour=mesh.colours)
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


class GroundMap:
    """The painted map as textures. Mipmaps cost a fifth of a live frame, so there a small pane gets a smaller map."""

    def __init__(self, image: Image.Image, is_mipmapped: bool) -> None:
        whole = texture(np.asarray(image), mipmap=is_mipmapped)
        self._textures = (
            whole,
            whole if is_mipmapped else texture(np.asarray(_reduced(image))),
        )
        self._painted: dict[tuple[Batch, int], bool] = {}

    def paint(self, batch: Batch, frusta: Frusta) -> None:
        for pane, is_small in enumerate(_are_small(frusta).tolist()):
            if self._painted.get((batch, pane)) != is_small:
                self._painted[batch, pane] = is_small
                batch.paint(pane, self._textures[is_small])


def _reduced(image: Image.Image) -> Image.Image:
    """Band by band, because Pillow would weight the colours by alpha, and turn the water black."""
    return Image.merge(image.mode, [band.reduce(SMALL_PANE_REDUCTION) for band in image.split()])


def _are_small(frusta: Frusta) -> Array:
    return frusta.sizes.min(axis=1) < MIN_FINE_PANE_PX
