"""The landscape's ground. It is part of the backdrop, so it has its own ways to hide things and to be smooth."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from PIL import Image

from trainview.arrays import Array, as_complex, cross, dot
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import OVERLAY, Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.frusta import Frusta
from trainview.drawing.quads import bounding_spheres
from trainview.drawing.space import Space
from trainview.drawing.textures import texture
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh

MIN_FINE_PANE_PX = 300  # the shorter side of a pane that gets the fine ground
SMALL_PANE_REDUCTION = 2
HOLDOUT_MARGIN = 15  # car lengths; it holds a tree's crown, and a walker who has left the rest behind

TERRAIN = Material("terrain")
FIN = Material.blended("terrain")
HOLDOUT = Material("holdout", double_sided=True)


class GroundMap:
    """The painted map as textures. Mipmaps cost a fifth of a live frame, so there a small pane gets a smaller map."""

    def __init__(self, image: Image.Image, is_mipmapped: bool) -> None:
        whole = texture(np.asarray(image), mipmap=is_mipmapped)
        self.textures = (
            whole,
            whole if is_mipmapped else texture(np.asarray(_reduced(image))),
        )
        """For large panes, and for small ones."""
        self.size = image.size
        self._painted: dict[tuple[Batch, int], bool] = {}

    def paint(self, batch: Batch, frusta: Frusta) -> None:
        for pane, is_small in enumerate(_are_small(frusta).tolist()):
            if self._painted.get((batch, pane)) != is_small:
                self._painted[batch, pane] = is_small
                batch.paint(pane, self.textures[is_small])


class Land:
    """The ground, culled triangle by triangle: the fine one in large panes, or the coarse one in small panes.

    `standing` (N, 3) are points round which all is that the ground may have to hide.
    """

    def __init__(
        self,
        canvas: Canvas,
        mesh: Mesh,
        ground_map: GroundMap,
        space: Space,
        standing: Array,
        *,
        is_coarse: bool,
        in_backdrop: bool,
    ) -> None:
        vertices = space(mesh.vertices)
        attributes = {"uv": mesh.uvs}
        if canvas.supersampled:
            attributes["texel"] = _texels(mesh, ground_map.size, space)
        self._is_coarse = is_coarse
        define = "MIPMAPPED" if canvas.supersampled else ""
        self._batch = Batch(canvas, TERRAIN, in_backdrop=in_backdrop, define=define)
        self._batch.load(vertices, **attributes)
        self._cells = _Cells(mesh.faces, vertices)
        self._ridges = _Ridges(canvas, vertices, attributes, space(standing)) if canvas.supersampled else None
        for pane in range(OVERLAY):
            self._batch.paint(pane, ground_map.textures[is_coarse])
            if self._ridges:
                self._ridges.fins.paint(pane, ground_map.textures[is_coarse])

    def update(self, frame: FrameContext) -> None:
        frusta = frame.frusta
        panes = np.flatnonzero(_are_small(frusta) == self._is_coarse)
        self._batch.hide(but=panes.tolist())
        if self._ridges:
            self._ridges.hide(but=panes.tolist())
        if not len(panes):
            return
        faces, facings, bounds = self._cells.seen_from(frusta, panes)
        for pane, start, stop in zip(panes.tolist(), bounds, bounds[1:]):
            fronts = faces[start:stop].compress(facings[start:stop] > 0, axis=0)
            self._batch.draw(pane, fronts)
            if self._ridges:
                backs = faces[start:stop].compress(facings[start:stop] < 0, axis=0)
                self._ridges.draw(pane, frusta.eyes[pane], fronts, backs)


class _Cells:
    """The two triangles of each cell of a ground, with their normals and their bounding sphere."""

    def __init__(self, faces: Array, vertices: Array) -> None:
        first, second, third = vertices[faces.T]
        normals = cross(second - first, third - first)
        self._normals = normals.reshape(-1, 2, 3)
        self._faces = faces.reshape(-1, 2, 3).astype(np.int32)
        corners = vertices[faces.reshape(-1, 6)]
        self._origins = corners[:, 0]  # both triangles have this corner
        self._centres, self._radii = bounding_spheres(corners.astype(np.float32))

    def seen_from(self, frusta: Frusta, panes: Array) -> tuple[Array, Array, list[int]]:
        """The triangles (N, 3) that each pane sees, the nearest first, so that what they hide is never shaded.

        Also their facings (N,), positive toward the eye; and where each pane's rows start and the last end.
        """
        owners, cells = np.nonzero(frusta.see(self._centres, self._radii, panes))
        to_eyes = frusta.eyes[panes].take(owners, axis=0) - self._origins.take(cells, axis=0)
        facings = np.einsum("nij,nj->ni", self._normals.take(cells, axis=0), to_eyes)
        order = (owners - 1 / (2 + dot(to_eyes, to_eyes))).argsort()
        bounds = 2 * np.searchsorted(owners, np.arange(len(panes) + 1))
        faces = self._faces.take(cells[order], axis=0)
        return faces.reshape(-1, 3), facings.take(order, axis=0).ravel(), bounds.tolist()


class _Ridges:
    """What a ground in the backdrop needs where it folds out of sight.

    A ray that enters a height field can leave it only through a back face. So those few faces hide all that the
    whole ground would, except what is buried. Each silhouette gets a fin one pixel high that fades out, as in
    Sander et al., "Discontinuity edge overdraw" (2001).
    """

    def __init__(
        self, canvas: Canvas, vertices: Array, attributes: dict[str, Array], standing: Array
    ) -> None:
        self._low, self._high = standing[:, :2].min(axis=0), standing[:, :2].max(axis=0)
        self._vertices = vertices
        self._vertex_count = len(vertices)
        self._holdout = Batch(canvas, HOLDOUT)
        self._holdout.load(vertices)
        self.fins = Batch(canvas, FIN, in_backdrop=True, define="FIN MIPMAPPED")
        is_tip = np.repeat([[0], [1]], len(vertices), axis=0)
        twice = {name: np.tile(values, (2, 1)) for name, values in attributes.items()}
        self.fins.load(np.tile(vertices, (2, 1)), is_tip=is_tip, **twice)

    def draw(self, pane: int, eye: Array, fronts: Array, backs: Array) -> None:
        self._holdout.draw(pane, self._before_something(eye, backs))
        # A front face and a back face run along their common edge in opposite directions.
        front_edges = self._edge_keys(fronts, fronts[:, [1, 2, 0]])
        back_edges = self._edge_keys(backs[:, [1, 2, 0]], backs)
        starts, ends = np.divmod(
            np.intersect1d(front_edges, back_edges, assume_unique=True), self._vertex_count
        )
        # Along a crest the front face is below, so its edge runs from right to left. The others are in hollows.
        to_starts, to_ends = (as_complex(self._vertices[corners] - eye) for corners in (starts, ends))
        is_crest = (to_ends * to_starts.conj()).imag > 0
        starts, ends = starts[is_crest], ends[is_crest]
        start_tips, end_tips = starts + self._vertex_count, ends + self._vertex_count
        self.fins.draw(pane, np.column_stack([starts, ends, end_tips, starts, end_tips, start_tips]))

    def hide(self, but: Collection[int]) -> None:
        self._holdout.hide(but)
        self.fins.hide(but)

    def _before_something(self, eye: Array, faces: Array) -> Array:
        """The faces in the box round the eye and all that stands. The far ranges have nothing behind them."""
        low = np.minimum(self._low, eye[:2]) - HOLDOUT_MARGIN
        high = np.maximum(self._high, eye[:2]) + HOLDOUT_MARGIN
        corners = self._vertices[faces.T, :2]
        return faces[((corners.max(axis=0) > low) & (corners.min(axis=0) < high)).all(axis=1)]

    def _edge_keys(self, starts: Array, ends: Array) -> Array:
        return (starts.astype(np.int64) * self._vertex_count + ends).ravel()


def _texels(ground: Mesh, map_size: tuple[int, int], space: Space) -> Array:
    """(V, 4): the normal at each vertex, and the side of a texel there, as a mean over the vertex's faces."""
    first, second, third = as_complex(ground.uvs * map_size)[ground.faces.T]
    texel_counts = np.abs(((third - first) * (second - first).conj()).imag) / 2
    areas, counts = (
        np.bincount(ground.faces.ravel(), each.repeat(3)) for each in (ground.areas, texel_counts)
    )
    sides = np.sqrt(areas / counts)
    return np.column_stack([replace(ground, given_normals=None).normals, sides / space.unit])


def _reduced(image: Image.Image) -> Image.Image:
    """Band by band, because Pillow would weight the colours by alpha, and turn the water black."""
    return Image.merge(image.mode, [band.reduce(SMALL_PANE_REDUCTION) for band in image.split()])


def _are_small(frusta: Frusta) -> Array:
    return frusta.sizes.min(axis=1) < MIN_FINE_PANE_PX
